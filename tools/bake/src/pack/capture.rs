//! Cuts one rendered view into tiles of colours and heights. The palette comes later.

use super::masks::MaskIndex;
use super::relief::{Shape, Shapes, TOLERANCE, height};
use super::switch_sets::SwitchSets;
use crate::render::{self, Cycle, Layer, Pixel};
use crate::scene::Scene;
use crate::{Error, Result};
use dimetric::internal::format::{LiveTile, Strip, TileRow, ViewHeader};
use dimetric::internal::prelude::*;
use dimetric::space::{Projection, ViewPos};
use std::ops::Range;

/// Set in a pixel of a [`ColourTile`] that shows something.
pub(super) const OPAQUE: u16 = 1 << 15;
/// The most combinations of switch states that one tile may have.
const MAX_LOOKS: usize = 1024;

/// RGB555 with [`OPAQUE`], or 0.
pub(super) type ColourTile = [u16; 64];
type Seen<'a> = [Option<&'a Pixel>; 64];

/// A view's live tiles, and the sets of switches that they name.
#[derive(Clone, Default)]
pub(super) struct Live {
    pub tiles: Vec<LiveTile>,
    pub switch_sets: SwitchSets,
}

/// A view, all but its palette indices and its place in the blob.
pub(super) struct Capture {
    pub projection: Projection,
    pub origin: ViewPos,
    pub columns: usize,
    pub rows: usize,
    pub tile_rows: Vec<TileRow>,
    /// The rows' stretches, one after another.
    pub tiles: Vec<ColourTile>,
    pub relief: Vec<Shape>,
    pub shapes: Shapes,
    /// The greatest height, in any state of the switches.
    pub top: u16,
    /// Empty, unless the view is to be exact.
    pub masks: MaskIndex,
    pub live: Live,
    /// One for each of the scene's cutaways. Their rows follow the `rows` of the whole map.
    pub strips: Vec<Strip>,
    pub variants: Vec<(ColourTile, Shape)>,
}

impl Capture {
    /// `cycles` are the inks' colours if this view is to be animated.
    pub fn new(
        scene: &Scene,
        projection: Projection,
        view: &render::View,
        cycles: Option<&[Cycle]>,
    ) -> Result<Self> {
        let picture = &view.picture;
        let mut capture = Self {
            projection,
            origin: picture.origin,
            columns: picture.width / 8,
            rows: picture.height / 8,
            tile_rows: Vec::new(),
            tiles: Vec::new(),
            relief: Vec::new(),
            shapes: Shapes::default(),
            top: 0,
            masks: MaskIndex::default(),
            live: Live::default(),
            strips: Vec::new(),
            variants: Vec::new(),
        };
        for _ in 0..capture.rows {
            capture.add_row(scene, view, cycles)?;
        }
        capture.tiles.shrink_to_fit();
        Ok(capture)
    }

    /// Adds the next row, with the stretch of it that has anything in it.
    fn add_row(
        &mut self,
        scene: &Scene,
        view: &render::View,
        cycles: Option<&[Cycle]>,
    ) -> Result<()> {
        let row = self.tile_rows.len();
        let mut tiles = Vec::with_capacity(self.columns);
        let mut used: Option<[usize; 2]> = None;
        for column in 0..self.columns {
            let live_before = self.live.tiles.len();
            let tile = self.tile(scene, view, cycles, [column, row])?;
            if tile != [0; 64] || self.live.tiles.len() > live_before {
                used = Some([used.map_or(column, |[first, _]| first), column + 1]);
            }
            tiles.push(tile);
        }
        let [first, end] = used.unwrap_or_default();
        self.tile_rows.push(TileRow {
            first: first as u16,
            count: (end - first) as u16,
            start: self.tiles.len() as u32,
        });
        self.tiles.extend(&tiles[first..end]);
        Ok(())
    }

    /// Adds the strip of a cutaway, which is seen as `view`. `changed` has the columns that it changes
    /// in each row, from row `first`.
    pub fn add_strip(
        &mut self,
        scene: &Scene,
        view: &render::View,
        cycles: Option<&[Cycle]>,
        first: usize,
        changed: &[Range<usize>],
    ) -> Result<()> {
        let stored = self.tile_rows.len();
        if stored + changed.len() > usize::from(u16::MAX) {
            let cause = format!("a view and its rooms may have {} rows of tiles", u16::MAX);
            return Err(Error::new(&scene.source, cause).with_help("split the map"));
        }
        // Where nothing but the building stood against the sky, the sky that it leaves takes no tiles.
        let is_all_changed = |(columns, row): &(&Range<usize>, &TileRow)| {
            columns.start <= usize::from(row.first)
                && usize::from(row.first + row.count) <= columns.end
        };
        let whole = changed
            .iter()
            .zip(&self.tile_rows[first..])
            .take_while(is_all_changed)
            .count();
        self.strips.push(Strip {
            first: first as u16,
            count: changed.len() as u16,
            stored: stored as u16,
            whole: whole as u16,
        });
        for (index, columns) in changed.iter().enumerate() {
            if index < whole {
                self.add_row(scene, view, cycles)?;
                continue;
            }
            self.tile_rows.push(TileRow {
                first: columns.start as u16,
                count: columns.len() as u16,
                start: self.tiles.len() as u32,
            });
            for column in 0..self.columns {
                if columns.contains(&column) {
                    let tile = self.tile(scene, view, cycles, [column, stored + index])?;
                    self.tiles.push(tile);
                } else {
                    // With the heights of whole rows, a sprite at the room's edge is traced in one grid.
                    self.relief
                        .push(self.relief[(first + index) * self.columns + column]);
                }
            }
        }
        Ok(())
    }

    /// Records one tile's relief and variants, and returns its first look.
    fn tile(
        &mut self,
        scene: &Scene,
        view: &render::View,
        cycles: Option<&[Cycle]>,
        [column, row]: [usize; 2],
    ) -> Result<ColourTile> {
        let corner = self.corner(column, row);
        let (switches, looks) = looks(scene, view, corner)?;
        let depends = self.live.switch_sets.depends(switches);
        let mut depends = depends.ok_or_else(|| SwitchSets::too_many(scene))?;
        let first = colours(&looks[0], |pixel| pixel.color.0);
        let phases = usize::from(scene.clock.phases);
        let moves = |cycles: &&[Cycle]| {
            let mut pixels = looks.iter().flatten().flatten();
            pixels.any(|it| {
                cycles[usize::from(it.ink)][..phases]
                    .iter()
                    .any(|&c| c != it.color)
            })
        };
        let cycles = cycles.filter(moves);
        if cycles.is_some() {
            depends |= LiveTile::CLOCK;
        }
        let heights = |seen: &Seen| seen.map(|pixel| pixel.map_or(0, height));
        let tops = looks.iter().flatten().flatten().map(|pixel| height(pixel));
        self.top = tops.fold(self.top, u16::max);
        let shape = self.shapes.add(&heights(&looks[0]));
        if depends == 0 {
            self.relief.push(shape);
            return Ok(first);
        }

        let start = self.variants.len();
        for seen in &looks {
            let shape = self.shapes.add(&heights(seen));
            match cycles {
                Some(cycles) => self.variants.extend((0..phases).map(|phase| {
                    let colour = |pixel: &Pixel| cycles[usize::from(pixel.ink)][phase].0;
                    (colours(seen, colour), shape)
                })),
                None => self.variants.push((colours(seen, |it| it.color.0), shape)),
            }
        }
        // A tile whose heights never change stays on the cut's fast path.
        let is_steady = self.variants[start..].iter().all(|look| look.1 == shape);
        self.relief
            .push(match u16::try_from(self.live.tiles.len()) {
                _ if is_steady => shape,
                Ok(index) => Shape::Live(index),
                Err(_) => {
                    let cause = "a view with switches can have 65,536 animated or switched tiles";
                    return Err(
                        Error::new(&scene.source, cause).with_help("animate less of the map")
                    );
                }
            });
        self.live.tiles.push(LiveTile {
            column: column as u16,
            row: row as u16,
            depends,
            first: start as u32,
        });
        Ok(first)
    }

    /// Its header, with no arrays yet.
    pub fn header(&self) -> ViewHeader {
        ViewHeader {
            projection: self.projection.coefficients(),
            origin: [self.origin.x as i16, self.origin.y as i16],
            columns: self.columns as u16,
            rows: self.rows as u16,
            top: self.top.into(),
            ..ViewHeader::default()
        }
    }

    fn corner(&self, column: usize, row: usize) -> ViewPos {
        let in_strip = self
            .strips
            .iter()
            .rfind(|strip| usize::from(strip.stored) <= row);
        let row = in_strip.map_or(row, |strip| {
            row - usize::from(strip.stored) + usize::from(strip.first)
        });
        ViewPos::new(
            self.origin.x + column as i32 * 8,
            self.origin.y + row as i32 * 8,
        )
    }

    /// The top-left pixel and the shape of each of [`Self::tiles`].
    pub fn tile_shapes(&self) -> impl Iterator<Item = (ViewPos, Shape)> {
        self.tile_rows
            .iter()
            .enumerate()
            .flat_map(move |(row, stretch)| {
                let columns =
                    usize::from(stretch.first)..usize::from(stretch.first + stretch.count);
                columns.map(move |column| {
                    (
                        self.corner(column, row),
                        self.relief[row * self.columns + column],
                    )
                })
            })
    }

    /// For each live tile, its top-left pixel and its variants.
    pub fn looks(&self) -> impl Iterator<Item = (ViewPos, &[(ColourTile, Shape)])> {
        let ends = self
            .live
            .tiles
            .iter()
            .skip(1)
            .map(|tile| tile.first as usize);
        let tiles = self
            .live
            .tiles
            .iter()
            .zip(ends.chain([self.variants.len()]));
        tiles.map(|(tile, end)| {
            let corner = self.corner(tile.column.into(), tile.row.into());
            (corner, &self.variants[tile.first as usize..end])
        })
    }
}

fn colours(seen: &Seen, colour: impl Fn(&Pixel) -> u16) -> ColourTile {
    seen.map(|pixel| pixel.map_or(0, |pixel| colour(pixel) | OPAQUE))
}

/// A bit for each switch that shows in a tile, and what is seen in each combination of their
/// states; the last switch changes fastest.
fn looks<'a>(
    scene: &Scene,
    view: &'a render::View,
    corner: ViewPos,
) -> Result<(u64, Vec<Seen<'a>>)> {
    let place = |n: usize| ViewPos::new(corner.x + n as i32 % 8, corner.y + n as i32 / 8);
    let shows = |layer: &&Layer| {
        let picture = &layer.picture;
        ((corner.x - picture.origin.x) as usize) < picture.width
            && ((corner.y - picture.origin.y) as usize) < picture.height
            && (0..64).any(|n| picture.at(place(n)).is_some())
    };
    let layers = view.layers.iter().filter(shows);
    let depends = layers.fold(0, |bits, layer| bits | 1 << layer.state.switch);
    let mut looks = vec![std::array::from_fn(|n| view.picture.at(place(n)))];
    for (number, switch) in (0..).zip(&scene.switches) {
        if depends & 1 << number == 0 {
            continue;
        }
        if looks.len() * switch.states.len() > MAX_LOOKS {
            let cause = format!(
                "switch `{}` and those that overlap it on screen have more than {MAX_LOOKS} \
                 combinations of states",
                switch.name
            );
            return Err(Error::new(&scene.source, cause).with_help("move the switches apart"));
        }
        let layers = || view.layers.iter().filter(|it| it.state.switch == number);
        let cover = |below: Seen<'a>, layer: &'a Layer| -> Seen<'a> {
            std::array::from_fn(|n| {
                let is_nearer = |it: &&Pixel| below[n].is_none_or(|b| it.z >= b.z - TOLERANCE);
                layer.picture.at(place(n)).filter(is_nearer).or(below[n])
            })
        };
        looks = (looks.into_iter())
            .flat_map(|below| layers().map(move |layer| (below, layer)))
            .map(|(below, layer)| cover(below, layer))
            .collect();
    }
    Ok((depends, looks))
}
