//! One camera angle of a map, with its arrays found and checked.

use super::format::{
    Bucket, LiveTile, MAX_SWITCHES, Mask, Pattern, Relief, Tile, TileRow, Variant, ViewHeader,
};
use crate::space::{Projection, ViewPos};

/// The state of each switch of a map, and the phase of its animated tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(4))]
pub struct Scenery {
    /// The switches' states, then the phase.
    pub(crate) states: [u8; MAX_SWITCHES + 1],
    /// How many states each of those has.
    pub(crate) counts: [u8; MAX_SWITCHES + 1],
}

impl Scenery {
    /// Everything in its first state, given how many states each switch, then the clock, has.
    pub(crate) const fn new(counts: [u8; MAX_SWITCHES + 1]) -> Self {
        Self {
            states: [0; MAX_SWITCHES + 1],
            counts,
        }
    }

    /// The same with switch `index` in `state`. The index after the last switch is the clock.
    pub const fn with(mut self, index: usize, state: u8) -> Self {
        if index <= MAX_SWITCHES && state < self.counts[index] {
            self.states[index] = state;
        }
        self
    }

    /// Every switch and the clock in its first state.
    pub(crate) const FIRST: Self = Self::new([1; MAX_SWITCHES + 1]);

    /// A bit for each switch, and the clock, that stands differently in `other`.
    #[inline]
    pub(crate) fn differences(&self, other: &Self) -> u32 {
        let words = |scenery: &Self| bytemuck::cast::<_, [u32; 4]>(scenery.states);
        let mut bits = 0;
        for (word, (a, b)) in words(self).into_iter().zip(words(other)).enumerate() {
            if a != b {
                for (byte, difference) in (a ^ b).to_le_bytes().into_iter().enumerate() {
                    bits |= u32::from(difference != 0) << (word * 4 + byte);
                }
            }
        }
        bits
    }

    /// Which of a live tile's variants shows.
    #[inline(always)]
    pub(crate) fn variant(&self, mut depends: u32) -> usize {
        if depends == LiveTile::CLOCK {
            return self.states[MAX_SWITCHES] as usize;
        }
        let (mut variant, mut index) = (0_usize, 0);
        while depends != 0 && index <= MAX_SWITCHES {
            if depends & 1 != 0 {
                let shifted = variant.wrapping_mul(self.counts[index] as usize);
                variant = shifted.wrapping_add(self.states[index] as usize);
            }
            depends >>= 1;
            index += 1;
        }
        variant
    }
}

/// What the assembly reads of a view, in the order in which it loads them.
#[cfg(gba)]
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Grid {
    origin: [i32; 2],
    size: [i32; 2],
    relief: usize,
    patterns: usize,
    pattern_count: usize,
    buckets: usize,
    masks: usize,
    mask_count: usize,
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
    pub(crate) buckets: &'a [Bucket],
    pub(crate) masks: &'a [Mask],
    pub(crate) tile_rows: &'a [TileRow],
    pub(crate) tile_indices: &'a [u32],
    pub(crate) tiles: &'a [Tile],
    pub(crate) live_tiles: &'a [LiveTile],
    pub(crate) variants: &'a [Variant],
}

impl<'a> View<'a> {
    pub(super) fn open(header: &ViewHeader, blob: &'a [u8]) -> Option<Self> {
        let [a, b] = header.projection;
        let (relief, patterns): (&[Relief], &[Pattern]) =
            (header.relief.get(blob)?, header.patterns.get(blob)?);
        let (buckets, masks): (&[Bucket], &[Mask]) =
            (header.buckets.get(blob)?, header.masks.get(blob)?);
        let view = Self {
            #[cfg(gba)]
            grid: Grid {
                origin: header.origin.map(i32::from),
                size: [header.columns.into(), header.rows.into()],
                relief: relief.as_ptr().expose_provenance(),
                patterns: patterns.as_ptr().expose_provenance(),
                pattern_count: patterns.len(),
                buckets: buckets.as_ptr().expose_provenance(),
                masks: masks.as_ptr().expose_provenance(),
                mask_count: masks.len(),
            },
            projection: Projection { a, b },
            origin: ViewPos::new(header.origin[0].into(), header.origin[1].into()),
            columns: header.columns.into(),
            rows: header.rows.into(),
            top: header.top.min(super::format::MAX_HEIGHT) as i32,
            relief,
            patterns,
            buckets,
            masks,
            tile_rows: header.tile_rows.get(blob)?,
            tile_indices: header.tile_indices.get(blob)?,
            tiles: header.tiles.get(blob)?,
            live_tiles: header.live_tiles.get(blob)?,
            variants: header.variants.get(blob)?,
        };
        let (columns, rows) = (usize::from(header.columns), usize::from(header.rows));
        let sound = a.unsigned_abs() < 1 << 15
            && b.unsigned_abs() < 1 << 15
            && (view.origin.x | view.origin.y) & 7 == 0
            && view.tile_rows.len() == rows
            && view.relief.len() == columns * rows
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
    pub fn colour_at(&self, pixel: ViewPos, scenery: &Scenery) -> u8 {
        let look_up = || {
            let (x, y) = self.within(pixel)?;
            let key = ((y / 8) as u16, (x / 8) as u16);
            let number = match self
                .live_tiles
                .binary_search_by_key(&key, |live| (live.row, live.column))
            {
                Ok(live) => self.variant(live, scenery)?.tile as usize,
                Err(_) => {
                    let row = self.tile_rows.get(y / 8)?;
                    let along = (x / 8)
                        .checked_sub(row.first.into())
                        .filter(|&n| n < usize::from(row.count))?;
                    let place = (row.start as usize).checked_add(along)?;
                    if self.tile_indices.is_empty() {
                        place
                    } else {
                        *self.tile_indices.get(place)? as usize
                    }
                }
            };
            Some(bytemuck::bytes_of(self.tiles.get(number)?)[y % 8 * 8 + x % 8])
        };
        look_up().unwrap_or(0)
    }

    /// The height of the surface seen at a pixel; 0 where there is none.
    pub fn height_at(&self, pixel: ViewPos, scenery: &Scenery) -> i32 {
        let look_up = || {
            let (x, y) = self.within(pixel)?;
            let relief = *self.relief.get(y / 8 * self.columns as usize + x / 8)?;
            self.height_in(self.settled(relief, scenery), x % 8, y % 8)
        };
        look_up().unwrap_or(0)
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
    pub(crate) fn variant(&self, live_tile: usize, scenery: &Scenery) -> Option<&'a Variant> {
        let live = self.live_tiles.get(live_tile)?;
        self.variants
            .get((live.first as usize).wrapping_add(scenery.variant(live.depends)))
    }

    /// A tile's heights as the switches stand.
    pub(crate) fn settled(&self, relief: Relief, scenery: &Scenery) -> Relief {
        if relief.code() != Relief::LIVE {
            return relief;
        }
        self.variant(relief.index(), scenery)
            .map_or(Relief(0), |variant| variant.relief)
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
