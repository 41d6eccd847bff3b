//! Packs a [`Scene`] into a `.dmap`. The same scene gives the same bytes, on any number of threads.
//!
//! ```text
//! docks → render → capture (relief, masks) → palette → exact tiles ───────────┐
//! some views between docks → render → capture → learn a codebook and envelopes ├→ views → blob
//! each view between docks → render → capture → pack ───────────────────────────┘
//! ```

mod angles;
mod between;
mod blocks;
mod capture;
mod cluster;
mod codebook;
mod demand;
mod envelope;
mod exact;
mod exposure;
mod masks;
mod obstacles;
mod palette;
mod relief;
mod split;
mod switch_sets;
mod tables;
mod terrain;
mod tile_set;
mod views;

use crate::blob::Blob;
use crate::progress::{Progress, Stage};
use crate::render::Style;
use crate::report::{CARTRIDGE, Size};
use crate::scene::{CELL, MAX_CELLS, Scene};
use crate::turn::{FEWEST_STEPS, Turn, TurnChoice, TurnQuality};
use crate::{Error, Options, Result};
use angles::Angles;
use capture::Capture;
use dimetric::internal::format::{
    Header, LiveTile, MAX_TURN_STEPS, PALETTE_LEN, Packing, SKY_LEN, Storeys,
};
use dimetric::space::Dock;
use palette::Palette;
use views::Views;

/// Half a cartridge.
const DEFAULT_BUDGET: usize = CARTRIDGE / 2;

/// A map of this many bytes bakes in some seconds.
const QUICK_TO_TRY: usize = 2 << 20;

/// The bytes of the header that the checksum does not cover.
pub(crate) const UNCHECKED: usize = std::mem::offset_of!(Header, checksum) + size_of::<u32>();

/// The bytes of ROM that a scene may take before its turn is lowered.
pub(crate) fn budget(scene: &Scene) -> usize {
    let chosen = scene.rom_budget.map(|bytes| bytes.min(CARTRIDGE as u64));
    chosen.map_or(DEFAULT_BUDGET, |bytes| bytes as usize)
}

pub(crate) fn pack(
    scene: &Scene,
    options: &Options,
    progress: Progress,
    warnings: &mut Vec<String>,
) -> Result<Blob> {
    check_reach(scene)?;
    let choice = options.turn.or(scene.turn);
    check_choice(scene, choice, warnings)?;
    let packer = MapPacker::new(scene, options.white, choice.only_dock, progress)?;
    warnings.extend(packer.angles.unused_glow().iter().map(|colour| {
        let [red, green, blue] = colour.to_rgb8();
        format!(
            "`glow` lists #{red:02x}{green:02x}{blue:02x}, but nothing on the map has that colour"
        )
    }));
    let (budget, wanted) = (budget(scene), choice.best());

    // The docks alone give the price of all but the turn, which can then be estimated.
    let docks = packer.pack(Turn::FADE, usize::MAX)?;
    let fixed = docks.0.bytes().len();
    let estimate = |turn: Turn| fixed + turn.estimate(packer.tiles, fixed);
    let mut turn = wanted;
    let (blob, palette) = loop {
        if turn == Turn::FADE {
            break docks;
        }
        let lowered = choice.lowered(turn);
        // An estimate can be too high. A small map is worth trying all the same, since that is
        // quick, and so is a turn that cannot be lowered, unless it is far out.
        let limit = match lowered {
            Some(_) if estimate(turn) < QUICK_TO_TRY => budget + budget / 8,
            Some(_) => budget,
            None => 2 * CARTRIDGE,
        };
        if estimate(turn) <= limit {
            let packed = packer.pack(turn, fixed)?;
            if packed.0.bytes().len() <= budget || lowered.is_none() {
                break packed;
            }
        }
        turn = lowered.ok_or_else(|| too_large(scene, turn, "would take about", estimate(turn)))?;
    };

    let size = blob.bytes().len();
    if size > CARTRIDGE {
        return Err(too_large(scene, turn, "takes", size));
    }
    warnings.extend(palette.warning);
    if turn != wanted {
        let (shortfall, budget) = (turn.shortfall(wanted), Size(budget));
        warnings.push(format!(
            "{shortfall}, to fit the map's ROM budget of {budget}"
        ));
    }
    if size > budget {
        let (size, budget) = (Size(size), Size(budget));
        warnings.push(format!(
            "the map takes {size}, more than its ROM budget of {budget}"
        ));
    }
    Ok(blob)
}

fn too_large(scene: &Scene, turn: Turn, takes: &str, size: usize) -> Error {
    let (size, cartridge) = (Size(size), Size(CARTRIDGE));
    let cause = format!("the map {takes} {size}; a cartridge holds {cartridge}");
    Error::new(&scene.source, cause).with_help(match turn {
        Turn::FADE => "split the map, or let its textures repeat more",
        _ => "choose fewer steps or a lower quality for its turn, or 0 steps for a fade",
    })
}

fn check_choice(scene: &Scene, choice: TurnChoice, warnings: &mut Vec<String>) -> Result<()> {
    match choice.steps {
        Some(steps) if steps > MAX_TURN_STEPS => {
            let cause = format!("a quarter turn has 0 to {MAX_TURN_STEPS} steps, not {steps}");
            return Err(Error::new(&scene.source, cause));
        }
        Some(steps @ FEWEST_STEPS..) if choice.only_dock.is_some() => warnings.push(format!(
            "a map with only one dock does not turn, so its {steps} steps are not baked"
        )),
        Some(steps @ 2..FEWEST_STEPS) => warnings.push(format!(
            "a turn needs {FEWEST_STEPS} steps a quarter; with {steps} the view fades from dock \
             to dock"
        )),
        _ => {}
    }
    Ok(())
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

/// The parts of a map that are the same whatever its turn.
struct MapPacker<'a> {
    scene: &'a Scene,
    progress: Progress<'a>,
    header: Header,
    storeys: Storeys,
    tables: Blob,
    angles: Angles<'a>,
    only_dock: Option<u8>,
    docks: Vec<Capture>,
    /// In a dock's view, on average.
    tiles: usize,
}

impl<'a> MapPacker<'a> {
    fn new(
        scene: &'a Scene,
        white: bool,
        only_dock: Option<u8>,
        progress: Progress<'a>,
    ) -> Result<Self> {
        progress(Stage::Terrain);
        let stem = scene.source.file_stem().unwrap_or_default();
        let mut tables = Blob::with_header::<Header>();
        tables.push(&[Packing::default()]);
        tables.push(&[Storeys::default()]);
        let (header, storeys) = tables::write(scene, &stem.to_string_lossy(), &mut tables)?;
        let style = if white { Style::White } else { Style::Lit };
        let angles = Angles::new(scene, style, progress);
        let docks = match only_dock {
            Some(dock) => angles.docks(&[Dock::new(dock)])?,
            None => angles.docks(&Dock::ALL)?,
        };
        Ok(Self {
            scene,
            progress,
            header,
            storeys,
            tables,
            angles,
            only_dock,
            tiles: docks.iter().map(|dock| dock.tiles.len()).sum::<usize>() / docks.len(),
            docks,
        })
    }

    /// Adds the palette and the views to the tables, and seals the blob. With only its docks it
    /// takes `without_turn` bytes.
    fn pack(&self, turn: Turn, without_turn: usize) -> Result<(Blob, Palette)> {
        let (scene, mut header, mut blob) = (self.scene, self.header, self.tables.clone());
        let is_exact_turn = turn.quality == TurnQuality::Exact && turn != Turn::FADE;
        let all = is_exact_turn.then(|| self.angles.exact(turn.steps));
        let all = all.transpose()?;
        let exact = all.as_deref().unwrap_or(&self.docks);

        let palette = Palette::new(exact, &self.angles.glowing());
        let mut colours = vec![tables::sky_at(scene, SKY_LEN / 2)];
        colours.extend(&palette.colours);
        colours.resize(PALETTE_LEN, Default::default());
        header.palette = blob.push(&Vec::from_iter(colours.iter().map(|colour| colour.0)));
        let between = turn.recipe(self.tiles).map(|recipe| {
            (self.angles).packed(turn.steps, self.tiles, &recipe, &palette, &colours)
        });
        let between = between.transpose()?;

        (self.progress)(Stage::Packing);
        let Views {
            mut headers,
            mut strips,
            mut packing,
            switch_sets,
        } = views::write(scene, exact, between, &palette, &mut blob)?;
        if self.only_dock.is_some() {
            (headers, strips) = (headers.repeat(4), vec![strips.remove(0); 4]);
        }
        let cutaways = tables::cutaways(scene, &strips, &mut blob);
        header.views = blob.push(&headers);
        packing.only_dock = self.only_dock.map_or(0, |dock| dock + 1);
        packing.quality = turn.quality as u8;

        let mut live_tiles = self.docks.iter().flat_map(|view| &view.live.tiles);
        let is_animated = live_tiles.any(|tile| tile.depends & LiveTile::CLOCK != 0);
        header.phases = if is_animated { scene.clock.phases } else { 1 };
        header.phase_ticks = scene.clock.ticks.max(1);
        header.turn_steps = turn.steps;
        header.length = blob.bytes().len() as u32;
        packing.turn_bytes = blob.bytes().len().saturating_sub(without_turn) as u32;
        blob.set(0, &header);
        blob.set(size_of::<Header>(), &packing);
        let storeys = Storeys {
            cutaways,
            switch_sets,
            ..self.storeys
        };
        blob.set(size_of::<Header>() + size_of::<Packing>(), &storeys);
        header.checksum = crc32fast::hash(&blob.bytes()[UNCHECKED..]);
        blob.set(0, &header);
        Ok((blob, palette))
    }
}
