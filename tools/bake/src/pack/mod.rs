//! Packs a [`Scene`] into a `.dmap`. The same scene gives the same bytes, on any number of threads.
//!
//! ```text
//! turn → render → capture (relief, masks), a view to a thread → palette → views, tables → blob
//! ```

mod blocks;
mod capture;
mod masks;
mod obstacles;
mod palette;
mod relief;
mod tables;
mod turn;
mod views;

use crate::blob::Blob;
use crate::progress::{Progress, Stage};
use crate::render::Style;
use crate::report::{CARTRIDGE, Size};
use crate::scene::{CELL, MAX_CELLS, Scene};
use crate::{Error, Options, Result};
use capture::Capture;
use dimetric::map::format::{Header, LiveTile, PALETTE_LEN, SKY_LEN};
use palette::Palette;
use turn::Turn;

/// The bytes of the header that the checksum does not cover.
pub(crate) const UNCHECKED: usize = std::mem::offset_of!(Header, checksum) + size_of::<u32>();

/// The bytes of ROM that a scene may take before its turn loses steps.
pub(crate) fn budget(scene: &Scene) -> usize {
    let chosen = scene.rom_budget.map(|bytes| bytes.min(CARTRIDGE as u64));
    chosen.map_or(turn::DEFAULT_BUDGET, |bytes| bytes as usize)
}

pub(crate) fn pack(
    scene: &Scene,
    options: &Options,
    progress: Progress,
    warnings: &mut Vec<String>,
) -> Result<Blob> {
    check_reach(scene)?;
    progress(Stage::Terrain);
    let stem = scene.source.file_stem().unwrap_or_default();
    let mut tables = Blob::with_header::<Header>();
    let header = tables::write(scene, &stem.to_string_lossy(), &mut tables)?;

    let budget = budget(scene);
    let style = if options.white {
        Style::White
    } else {
        Style::Lit
    };
    let mut turn = Turn::new(scene, style, progress)?;
    let chosen = options.turn_steps.or(scene.turn_steps);
    let mut steps = match chosen {
        Some(steps) => turn.chosen_steps(steps, warnings)?,
        None => turn.affordable_steps(budget.saturating_sub(tables.bytes().len()))?,
    };
    let (blob, palette) = loop {
        let views = turn.views(steps)?;
        progress(Stage::Packing);
        let (blob, palette) = finish(scene, views, header, tables.clone())?;
        if chosen.is_some() || steps == 1 || blob.bytes().len() <= budget {
            break (blob, palette);
        }
        // The estimate fell short.
        steps = turn::playable(steps - 1);
    };

    let size = blob.bytes().len();
    if size > CARTRIDGE {
        let cause = format!(
            "the map takes {}; a cartridge holds {}",
            Size(size),
            Size(CARTRIDGE)
        );
        return Err(Error::new(&scene.source, cause).with_help(match steps {
            1 => "split the map, or let its textures repeat more",
            _ => "choose fewer steps for its turn, or 0 for a fade",
        }));
    }
    warnings.extend(palette.warning);
    warnings.extend(turn::lowered(steps, budget).filter(|_| chosen.is_none()));
    if size > budget {
        let (size, budget) = (Size(size), Size(budget));
        warnings.push(format!(
            "the map takes {size}, more than its ROM budget of {budget}"
        ));
    }
    Ok(blob)
}

/// Scenery far off the map would need a picture too large to hold.
fn check_reach(scene: &Scene) -> Result<()> {
    const MARGIN: f64 = 32.0;
    let allowed = -MARGIN * CELL..=(MAX_CELLS as f64 + MARGIN) * CELL;
    for piece in &scene.pieces {
        let corners = [piece.min, piece.max].map(|corner| corner.to_array());
        if !corners.as_flattened().iter().all(|at| allowed.contains(at)) {
            let cause = format!("`{}` lies more than {MARGIN} cells off the map", piece.name);
            return Err(Error::new(&scene.source, cause));
        }
    }
    Ok(())
}

/// Adds the palette and the views to the tables, and seals the blob.
fn finish(
    scene: &Scene,
    views: &[Capture],
    mut header: Header,
    mut blob: Blob,
) -> Result<(Blob, Palette)> {
    let palette = Palette::new(views);
    let mut entries = vec![tables::sky_at(scene, SKY_LEN / 2).0];
    entries.extend(palette.colours.iter().map(|colour| colour.0));
    entries.resize(PALETTE_LEN, 0);
    header.palette = blob.push(&entries);
    header.views = views::write(scene, views, &palette, &mut blob)?;

    let mut live_tiles = views.iter().flat_map(|view| &view.live_tiles);
    let is_animated = live_tiles.any(|tile| tile.depends & LiveTile::CLOCK != 0);
    header.phases = if is_animated { scene.clock.phases } else { 1 };
    header.phase_ticks = scene.clock.ticks.max(1);
    header.turn_steps = (views.len() / 4) as u8;
    header.length = blob.bytes().len() as u32;
    blob.set(&header);
    header.checksum = crc32fast::hash(&blob.bytes()[UNCHECKED..]);
    blob.set(&header);
    Ok((blob, palette))
}
