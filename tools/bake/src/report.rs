//! What a baked map takes of the console's ROM, video memory, RAM and palette.

use crate::turn::{Turn, TurnQuality};
use dimetric::Map;
use dimetric::internal::format::{
    Bucket, Group, LiveTile, Mask, Obstacle, PALETTE_LEN, Pattern, Quad, Relief, Span, Split, Tile,
    TileNumber, TileRow, TileSet, Variant, ViewHeader,
};
use dimetric::internal::prelude::*;
use dimetric::internal::terrain::{CellDetail, StackEntry};
use dimetric::space::Dock;
use dimetric::terrain::Terrain;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

/// The largest ROM.
pub(crate) const CARTRIDGE: usize = 32 << 20;
/// Video memory for backgrounds.
const BACKGROUND_VRAM: usize = 64 << 10;
const EWRAM: usize = 256 << 10;
/// Tiles across and down that a scrolled screen touches.
const SCREEN_TILES: [usize; 2] = [31, 21];

/// Bytes, for people.
pub struct Size(pub usize);

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (unit, name) = match self.0 {
            ..1024 => return f.pad(&format!("{} B", self.0)),
            1024..0x10_0000 => (1024.0, "KB"),
            _ => (1024.0 * 1024.0, "MB"),
        };
        let number = format!("{:.1}", self.0 as f64 / unit);
        f.pad(&format!("{} {name}", number.trim_end_matches(".0")))
    }
}

/// An amount against its limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Usage {
    /// What the map takes.
    pub used: usize,
    /// What there is.
    pub limit: usize,
}

/// A map's price. `Display` gives the table that `dimetric check` prints.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    /// Cells along x and y.
    pub size: (u16, u16),
    /// Angles in a quarter turn; 0 if the view fades from dock to dock.
    pub turn_steps: u8,
    /// That of the views between docks.
    pub turn_quality: TurnQuality,
    /// The one dock of a map for a fixed camera.
    pub only_dock: Option<Dock>,
    /// Bytes of ROM, against the map's budget; for an opened `.dmap`, against a cartridge.
    pub rom: Usage,
    /// The name and the bytes of each part of the ROM. They add up to all of it.
    pub parts: Vec<(&'static str, usize)>,
    /// The bytes of all parts that only the views between docks need.
    pub turn_bytes: usize,
    /// The tiles of a dock's picture, on average.
    pub(crate) dock_tiles: usize,
    /// Bytes of tiles on the fullest screen, against the video memory for backgrounds.
    pub vram: Usage,
    /// Bytes of the unpacked terrain, against all of EWRAM.
    pub ram: Usage,
    /// Colours, against the palette entries that a map owns.
    pub palette: Usage,
}

const VIEW_PARTS: [&str; 4] = ["pictures", "relief", "masks", "live tiles"];

/// An array's place in [`VIEW_PARTS`], its offset and its bytes.
type Array = (usize, u32, usize);

fn array<T>(part: usize, span: Span) -> Array {
    (part, span.offset, span.count as usize * size_of::<T>())
}

/// All that a view reads, whether or not it shares it.
fn arrays(view: &ViewHeader, map: Map<'_>) -> Vec<Array> {
    let mut arrays = vec![
        array::<TileRow>(0, view.tile_rows),
        match map.packing() {
            Some(_) => array::<Split>(1, view.indices_or_splits),
            None => array::<u32>(0, view.indices_or_splits),
        },
        array::<Tile>(0, view.tiles),
        array::<Relief>(1, view.relief),
        array::<Pattern>(1, view.patterns),
        array::<Bucket>(2, view.buckets),
        array::<Mask>(2, view.masks),
        array::<LiveTile>(3, view.live_tiles),
        array::<Variant>(3, view.variants),
    ];
    let Some(packing) = map.packing() else {
        return arrays;
    };
    if view.relief.count == 0 {
        arrays.extend([
            array::<u8>(1, packing.height_numbers),
            array::<u32>(1, packing.height_starts),
            array::<Relief>(1, packing.common_heights),
            match packing.shape_bits {
                16 => array::<u32>(1, packing.rare_heights),
                _ => array::<u16>(1, packing.rare_heights),
            },
            array::<Relief>(1, packing.shapes),
        ]);
    }
    let sets: &[TileSet] = packing.tile_sets.get(map.as_bytes()).unwrap_or(&[]);
    let rows: &[TileRow] = view.tile_rows.get(map.as_bytes()).unwrap_or(&[]);
    let variants: &[Variant] = view.variants.get(map.as_bytes()).unwrap_or(&[]);
    let numbers = (rows.iter().map(|it| it.start)).chain(variants.iter().map(|it| it.tile));
    let used = BTreeSet::from_iter(numbers.map(|number| TileNumber(number).set()));
    for set in used.into_iter().filter_map(|set| sets.get(set)) {
        arrays.extend([
            array::<Group>(0, set.groups),
            array::<u32>(0, set.own),
            array::<u8>(0, set.common),
            array::<Quad>(0, set.quads),
            array::<u32>(0, set.blocks),
        ]);
    }
    arrays
}

/// The bytes of each of [`VIEW_PARTS`]. Shared arrays start at one offset, and count once.
fn view_bytes<'a>(views: impl Iterator<Item = &'a ViewHeader>, map: Map<'_>) -> [usize; 4] {
    let mut longest = BTreeMap::new();
    for (part, offset, bytes) in views.flat_map(|view| arrays(view, map)) {
        let known = longest.entry((part, offset)).or_insert(0);
        *known = bytes.max(*known);
    }
    let mut totals = [0; 4];
    for ((part, _), bytes) in longest {
        totals[part] += bytes;
    }
    totals
}

/// The most tiles of a view that one screen shows.
fn fullest_screen(view: &ViewHeader, blob: &[u8]) -> usize {
    let rows: &[TileRow] = view.tile_rows.get(blob).unwrap_or(&[]);
    let rows = &rows[..rows.len().min(view.rows.into())];
    let [across, down] = SCREEN_TILES;
    let in_screen = |rows: &[TileRow], left: usize| -> usize {
        let overlap = |row: &TileRow| {
            let first = usize::from(row.first);
            (first + usize::from(row.count))
                .min(left + across)
                .saturating_sub(first.max(left))
        };
        rows.iter().map(overlap).sum()
    };
    let screens = rows.windows(down.min(rows.len()).max(1));
    let counts =
        screens.flat_map(|rows| (0..view.columns.into()).map(move |left| in_screen(rows, left)));
    counts.max().unwrap_or(0)
}

impl Report {
    pub(crate) fn new(map: Map<'_>, budget: usize) -> Self {
        let (header, blob) = (map.header(), map.as_bytes());
        let views: &[ViewHeader] = header.views.get(blob).unwrap_or(&[]);
        let dock_views = views.iter().step_by(header.turn_steps.into());
        let (all, docks) = (
            view_bytes(views.iter(), map),
            view_bytes(dock_views.clone(), map),
        );
        let dock_rows = dock_views.flat_map(|view| view.tile_rows.get::<TileRow>(blob));
        let dock_tiles = dock_rows.flatten().map(|row| usize::from(row.count));
        let quality = map
            .packing()
            .and_then(|it| TurnQuality::ALL.get(usize::from(it.quality)));
        let count = |span: Span| span.count as usize;
        let mut parts: Vec<_> = VIEW_PARTS.into_iter().zip(all).collect();
        parts.extend([
            (
                "terrain",
                count(header.heights)
                    + count(header.details) * size_of::<CellDetail>()
                    + count(map.storeys().stacks) * size_of::<StackEntry>(),
            ),
            (
                "obstacles",
                count(header.obstacles) * size_of::<Obstacle>() + count(header.obstacle_starts) * 4,
            ),
        ]);
        let listed = parts.iter().map(|(_, bytes)| bytes).sum();
        parts.push(("other", blob.len().saturating_sub(listed)));

        // Entries are in rising order and then zero, so only the first can be a black in use.
        let entries: &[u16] = header.palette.get(blob).unwrap_or(&[]);
        let colours = entries.iter().skip(1).rposition(|&colour| colour != 0);
        let tiles = views.iter().map(|view| fullest_screen(view, blob)).max();
        let usage = |used, limit| Usage { used, limit };
        Self {
            size: map.size(),
            turn_steps: if header.turn_steps > 1 {
                header.turn_steps
            } else {
                0
            },
            turn_quality: *quality.unwrap_or(&TurnQuality::Exact),
            only_dock: map.only_dock(),
            dock_tiles: dock_tiles.sum::<usize>() / 4,
            rom: usage(blob.len(), budget),
            parts,
            turn_bytes: match map.packing() {
                Some(packing) => blob.len().min(packing.turn_bytes as usize),
                // In version 1 the turn shares no tiles with the docks.
                None => all.iter().sum::<usize>() - docks.iter().sum::<usize>(),
            },
            vram: usage(tiles.unwrap_or(0) * size_of::<Tile>(), BACKGROUND_VRAM),
            ram: usage(Terrain::words(header.width, header.height) * 4, EWRAM),
            palette: usage(colours.map_or(1, |last| last + 1), PALETTE_LEN - 1),
        }
    }

    /// Its turn.
    pub fn turn(&self) -> Turn {
        match self.turn_steps {
            0 => Turn::FADE,
            steps => Turn {
                steps,
                quality: self.turn_quality,
            },
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = |f: &mut fmt::Formatter<'_>, name: &str, usage: Usage, note: &str| {
            let (used, limit) = (Size(usage.used), Size(usage.limit));
            writeln!(f, "{name:<13}{used:>9} of {limit} {note}")
        };
        writeln!(f, "{}×{} cells", self.size.0, self.size.1)?;
        let limit = if self.rom.limit == CARTRIDGE {
            "in a cartridge"
        } else {
            "in the map's budget"
        };
        line(f, "ROM", self.rom, limit)?;
        for &(name, bytes) in self.parts.iter().filter(|(_, bytes)| *bytes > 0) {
            writeln!(f, "  {name:<11}{:>9}", Size(bytes))?;
        }
        let turn = match (self.only_dock, self.turn_steps) {
            (Some(dock), _) => format!("{:>9}: only dock {} is baked", "none", dock.index()),
            (None, 0) => format!("{:>9}: the view fades from dock to dock", "none"),
            (None, steps) => format!(
                "{:>9} of that, for {steps} steps a quarter at {} quality",
                Size(self.turn_bytes),
                self.turn_quality
            ),
        };
        writeln!(f, "{:<13}{turn}", "turn")?;
        line(
            f,
            "VRAM",
            self.vram,
            "for backgrounds, on the fullest screen",
        )?;
        line(f, "RAM", self.ram, "of EWRAM, for the terrain")?;
        let Usage { used, limit } = self.palette;
        write!(f, "{:<13}{used:>9} of {limit} colours", "palette")
    }
}
