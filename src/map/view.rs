//! One camera angle of a map, with its arrays found and checked.

use super::format::{
    Bucket, LiveTile, Mask, Packing, Pattern, Relief, Split, Storeys, Strip, TileRow, TileSet,
    Variant, ViewHeader,
};
#[cfg(gba)]
use super::grid::{Grid, PackedGrid};
use super::heights::PackedRelief;
use super::state::MapState;
use super::tiles::Picture;
use crate::space::{Projection, ViewPos};
use core::ops::Range;

/// The arrays that all views of a map share, from version 2.
pub(super) struct Shared<'a> {
    pub sets: &'a [TileSet],
    relief: PackedRelief<'a>,
    switch_sets: &'a [[u32; 2]],
}

impl<'a> Shared<'a> {
    pub fn open(packing: &Packing, storeys: &Storeys, blob: &'a [u8]) -> Option<Self> {
        Some(Self {
            sets: packing.tile_sets.get(blob)?,
            relief: PackedRelief::open(packing, blob)?,
            switch_sets: storeys.switch_sets.get(blob)?,
        })
    }
}

/// The picture, relief and masks for one camera angle.
///
/// The grids have their declared sizes. What they point to is checked at each use, because
/// checking megabytes on the console would take seconds.
#[derive(Clone, Copy)]
pub struct View<'a> {
    #[cfg(gba)]
    pub(crate) grid: Grid,
    pub(crate) projection: Projection,
    pub(crate) origin: ViewPos,
    pub(crate) columns: i32,
    pub(crate) rows: i32,
    pub(crate) top: i32,
    pub(crate) relief: &'a [Relief],
    pub(crate) patterns: &'a [Pattern],
    pub(crate) splits: &'a [Split],
    pub(crate) buckets: &'a [Bucket],
    pub(crate) masks: &'a [Mask],
    /// Its own `rows`, and then those of its strips.
    pub(crate) tile_rows: &'a [TileRow],
    /// The strip of the cutaway that it is seen from; otherwise one of no rows.
    pub(crate) strip: Strip,
    pub(crate) picture: Picture<'a>,
    /// Takes the place of `relief` and the masks in a view between docks.
    pub(crate) packed: Option<PackedRelief<'a>>,
    pub(crate) live_tiles: &'a [LiveTile],
    pub(crate) variants: &'a [Variant],
    pub(crate) switch_sets: &'a [[u32; 2]],
}

impl<'a> View<'a> {
    /// A map of version 1 has no `shared` arrays. This is inlined so that a caller who only checks a
    /// view does not pay for building it.
    #[inline(always)]
    pub(super) fn open(
        header: &ViewHeader,
        shared: Option<&Shared<'a>>,
        strip: Strip,
        blob: &'a [u8],
    ) -> Option<Self> {
        let [a, b] = header.projection;
        let (relief, patterns): (&[Relief], &[Pattern]) =
            (header.relief.get(blob)?, header.patterns.get(blob)?);
        let (buckets, masks): (&[Bucket], &[Mask]) =
            (header.buckets.get(blob)?, header.masks.get(blob)?);
        let tile_rows: &[TileRow] = header.tile_rows.get(blob)?;
        let picture = match shared {
            Some(&Shared { sets, .. }) => Picture::Packed { sets, blob },
            None => Picture::Plain {
                indices: header.indices_or_splits.get(blob)?,
                tiles: header.tiles.get(blob)?,
            },
        };
        let splits: &[Split] = match shared {
            Some(_) => header.indices_or_splits.get(blob)?,
            None => &[],
        };
        let packed = shared.filter(|_| relief.is_empty()).map(|it| it.relief);
        // The tiles that have a word in `relief`, and a square in `buckets`.
        let [columns, rows] = match packed {
            Some(_) => [0; 2],
            None => [header.columns, header.rows].map(usize::from),
        };

        let last_row =
            (usize::from(strip.stored) + usize::from(strip.count)).max(header.rows.into());
        if tile_rows.len() < last_row {
            return None;
        }
        let view = Self {
            #[cfg(gba)]
            grid: Grid::new(
                header,
                [columns, rows],
                relief,
                (patterns, splits),
                buckets,
                masks,
                packed
                    .as_ref()
                    .map(|it| PackedGrid::new(&tile_rows[..header.rows.into()], it)),
            )
            .declining(strip.count != 0),
            projection: Projection { a, b },
            origin: ViewPos::new(header.origin[0].into(), header.origin[1].into()),
            columns: header.columns.into(),
            rows: header.rows.into(),
            top: header.top.min(super::format::MAX_HEIGHT) as i32,
            relief,
            patterns,
            splits,
            buckets,
            masks,
            tile_rows,
            picture,
            packed,
            live_tiles: header.live_tiles.get(blob)?,
            variants: header.variants.get(blob)?,
            switch_sets: shared.map_or(&[], |it| it.switch_sets),
            strip,
        };
        let sound = a.unsigned_abs() < 1 << 15
            && b.unsigned_abs() < 1 << 15
            && (view.origin.x | view.origin.y) & 7 == 0
            && Some(view.relief.len()) == columns.checked_mul(tile_rows.len())
            && view.buckets.len() == columns.div_ceil(4) * rows.div_ceil(4);
        sound.then_some(view)
    }

    /// The camera that this view was baked with.
    pub const fn projection(&self) -> Projection {
        self.projection
    }

    /// The top-left corner of the picture.
    pub const fn origin(&self) -> ViewPos {
        self.origin
    }

    /// The picture's width and height in pixels.
    pub const fn size(&self) -> (u32, u32) {
        (self.columns as u32 * 8, self.rows as u32 * 8)
    }

    /// The palette index of a pixel; 0 where there is no scenery.
    pub fn colour_at(&self, pixel: ViewPos, state: &MapState) -> u8 {
        let look_up = || {
            let (x, y) = self.within(pixel)?;
            let row = self.stored_row(x as i32 / 8, y as i32 / 8);
            let number = match self.live_tile_at(x as i32 / 8, row) {
                Some(live) => self.variant(live, state)?.tile,
                None => {
                    let row = self.tile_rows.get(row as usize)?;
                    let along = (x as u32 / 8)
                        .checked_sub(row.first.into())
                        .filter(|&n| n < u32::from(row.count))?;
                    self.picture.number(row.start.wrapping_add(along))?
                }
            };
            self.picture.pixel(number, x % 8, y % 8)
        };
        look_up().unwrap_or(0)
    }

    /// The height of the surface seen at a pixel; 0 where there is none. In a packed view it may
    /// be too high, but never too low.
    pub fn height_at(&self, pixel: ViewPos, state: &MapState) -> i32 {
        let look_up = || {
            let (x, y) = self.within(pixel)?;
            let relief = self.relief_at(x as i32 / 8, y as i32 / 8, state);
            self.height_in(relief, x % 8, y % 8)
        };
        look_up().unwrap_or(0)
    }

    /// Whether this is a view between docks that was packed with loss. It has no masks.
    #[inline(always)]
    pub const fn is_packed(&self) -> bool {
        self.packed.is_some()
    }

    /// The rows of the whole map's picture.
    #[inline(always)]
    pub(crate) fn own_rows(&self) -> &'a [TileRow] {
        self.tile_rows.get(..self.rows as usize).unwrap_or(&[])
    }

    /// The row of the arrays that holds the cutaway's part of `row`, and the columns of that part.
    #[inline(always)]
    pub(crate) fn cut_away(&self, row: i32) -> Option<(i32, Range<i32>)> {
        let within = row.wrapping_sub(self.strip.first.into()) as u32;
        if within >= u32::from(self.strip.count) {
            return None;
        }
        let stored = usize::from(self.strip.stored) + within as usize;
        if within < u32::from(self.strip.whole) {
            return Some((stored as i32, 0..self.columns));
        }
        let &TileRow { first, count, .. } = self.tile_rows.get(stored)?;
        Some((
            stored as i32,
            first.into()..i32::from(first) + i32::from(count),
        ))
    }

    /// The row of the arrays that holds a tile as it is seen.
    fn stored_row(&self, column: i32, row: i32) -> i32 {
        match self.cut_away(row) {
            Some((stored, columns)) if columns.contains(&column) => stored,
            _ => row,
        }
    }

    /// The heights of a tile of the grid as the switches stand; all 0 outside it.
    #[inline(always)]
    pub(crate) fn relief_at(&self, column: i32, row: i32, state: &MapState) -> Relief {
        if row as u32 >= self.rows as u32 {
            return Relief(0);
        }
        let stored = self.stored_relief(column, row);
        if stored.code() == Relief::LIVE || self.strip.count != 0 {
            self.changing_relief(stored, column, row, state)
        } else {
            stored
        }
    }

    #[inline(always)]
    fn stored_relief(&self, column: i32, row: i32) -> Relief {
        match (&self.packed, at!(self.tile_rows, row as usize)) {
            (Some(packed), Some(stretch)) => packed.tile(stretch, column - stretch.first as i32),
            (None, Some(_)) if (column as u32) < self.columns as u32 => {
                self.relief[row as usize * self.columns as usize + column as usize]
            }
            _ => Relief(0),
        }
    }

    /// The heights of a tile that a cutaway or a switch may have changed from `whole`.
    #[cold]
    #[inline(never)]
    fn changing_relief(&self, whole: Relief, column: i32, row: i32, state: &MapState) -> Relief {
        let (stored, row) = match self.stored_row(column, row) {
            other if other != row => (self.stored_relief(column, other), other),
            _ => (whole, row),
        };
        match stored.code() {
            Relief::LIVE => self.live_relief(stored, [column, row], state, &mut 0),
            _ => stored,
        }
    }

    /// The heights of a tile that is stored as live in this column and row. `next` is the number of the
    /// live tile to try first, and becomes that of the one after this, which is often its neighbour.
    #[inline(never)]
    pub(crate) fn live_relief(
        &self,
        stored: Relief,
        [column, row]: [i32; 2],
        state: &MapState,
        next: &mut usize,
    ) -> Relief {
        let is_here = |it: &LiveTile| (i32::from(it.column), i32::from(it.row)) == (column, row);
        let live = match self.packed {
            None => Some(stored.index()),
            // Two bytes have no room for the live tile's number.
            Some(_) if self.live_tiles.get(*next).is_some_and(is_here) => Some(*next),
            Some(_) => self.live_tile_at(column, row),
        };
        *next = live.map_or(0, |live| live + 1);
        let variant = live.and_then(|live| self.variant(live, state));
        variant.map_or(Relief(0), |variant| variant.relief)
    }

    /// From inside a cutaway, the grid in which the assembly can trace a rectangle of pixels: that
    /// of the whole map or that of the strip. There is none for one that needs both.
    #[cfg(gba)]
    pub(crate) fn grid_under(&self, first: ViewPos, last: ViewPos) -> Option<Grid> {
        let tile = |at: ViewPos| [(at.x - self.origin.x) >> 3, (at.y - self.origin.y) >> 3];
        let ([left, top], [right, bottom]) = (tile(first), tile(last));
        let (mut touches, mut is_within) = (false, true);
        for row in top..bottom + 1 {
            let Some((_, columns)) = self.cut_away(row) else {
                is_within = false;
                continue;
            };
            touches |= columns.start <= right && columns.end > left;
            // An exact strip has the heights of its whole rows.
            is_within &= !self.is_packed() || columns.start <= left && columns.end > right;
        }
        let grid = self.grid.declining(false);
        match touches {
            false => Some(grid),
            true => is_within.then(|| grid.of_strip(self.strip)),
        }
    }

    fn live_tile_at(&self, column: i32, row: i32) -> Option<usize> {
        let place = |live: &LiveTile| (i32::from(live.row), i32::from(live.column));
        self.live_tiles
            .binary_search_by_key(&(row, column), place)
            .ok()
    }

    /// The masks listed for the square of the index that holds `pixel`, and that square's corner.
    pub fn masks_at(&self, pixel: ViewPos) -> (ViewPos, &'a [Mask]) {
        let look_up = || {
            let (x, y) = self.within(pixel)?;
            let bucket = self
                .buckets
                .get(y / 32 * self.bucket_columns() as usize + x / 32)?;
            let run = self
                .masks
                .get(bucket.first()..)
                .filter(|_| bucket.top() > 0)?;
            run.get(..=run.iter().position(Mask::is_last)?)
        };
        let corner = |at: i32, origin: i32| (at.wrapping_sub(origin) & !31).wrapping_add(origin);
        let corner = ViewPos::new(
            corner(pixel.x, self.origin.x),
            corner(pixel.y, self.origin.y),
        );
        (corner, look_up().unwrap_or(&[]))
    }

    #[inline(always)]
    pub(crate) const fn bucket_columns(&self) -> i32 {
        (self.columns + 3) >> 2
    }

    #[inline(always)]
    pub(crate) fn variant(&self, live_tile: usize, state: &MapState) -> Option<&'a Variant> {
        let live = self.live_tiles.get(live_tile)?;
        self.variants
            .get((live.first as usize).wrapping_add(state.variant(live.depends, self.switch_sets)))
    }

    pub(crate) fn height_in(&self, relief: Relief, x: usize, y: usize) -> Option<i32> {
        Some(match relief.code() {
            0 => relief.base(),
            Relief::TALL => {
                let pair = self.patterns.get(relief.index() + y / 4)?;
                bytemuck::cast_ref::<Pattern, [u16; 32]>(pair)[y % 4 * 8 + x].into()
            }
            _ => {
                let word = self.patterns.get(relief.index())?[y * 2 + x % 2];
                relief.base() + i32::from(word.to_le_bytes()[x / 2])
            }
        })
    }

    fn within(&self, pixel: ViewPos) -> Option<(usize, usize)> {
        let (width, height) = self.size();
        let x = pixel.x.wrapping_sub(self.origin.x) as u32;
        let y = pixel.y.wrapping_sub(self.origin.y) as u32;
        (x < width && y < height).then_some((x as usize, y as usize))
    }
}
