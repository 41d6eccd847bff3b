//! The pixels of one highlight.
//!
//! ```text
//!         top            A cell's face is a parallelogram, a diamond if it is level. `u` and `v`
//!      v ↙ /\ ↘ u        say how far a pixel's centre is below its two upper edges, in 32nds of a
//!         /  \           pixel. Within half a pixel of an edge nothing is drawn, so neighbours
//!         \  /           stay apart; the next pixel is the rim, and the rest is the fill.
//!          \/
//! ```
//!
//! A pixel is hidden where the relief is a pixel or more above the face.

use super::mark::Highlight;
use super::tiles::Tile;
use crate::kernel::{max, min};
use crate::map::format::{Pattern, Relief};
use crate::map::{MapState, View};
use crate::space::{Cell, Projection};
use crate::terrain::Floor;

/// The index, in its palette bank, of the first colour's rim.
pub(super) const FIRST_INK: u32 = (crate::map::format::PALETTE_LEN % 16) as u32;

/// What the work is reckoned to cost on the console, in cycles.
mod cost {
    pub const LEVEL_ROW: u32 = 42;
    pub const COMPARED_ROW: u32 = 28;
    pub const GATHER: u32 = 1_400;
    pub const ANY_TILE: u32 = 400;
    pub const ANY_ROW: u32 = 260;
    pub const TALL_TILE: u32 = 5_000;
}

/// The nibble of a pixel, for the first colour: nothing, rim or fill. `side` is `u` and `v` at the
/// lower edges.
#[inline(always)]
const fn ink(u: i32, v: i32, side: i32) -> u32 {
    match min(min(u, side - u), min(v, side - v)) {
        ..16 => 0,
        16..48 => FIRST_INK,
        _ => FIRST_INK + 1,
    }
}

/// A level face, by tile and row.
static DIAMOND: [[u32; 16]; 4] = {
    let (mut rows, mut pixel) = ([[0; 16]; 4], 0);
    while pixel < 32 * 16 {
        let (x, y) = (pixel % 32, pixel / 32);
        let (across, down) = (8 * (2 * x as i32 - 31), 16 * (2 * y as i32 + 1));
        rows[x / 8][y] |= ink(down + across, down - across, 512) << (x % 8 * 4);
        pixel += 1;
    }
    rows
};

/// A cell's surface in a dock's view.
#[derive(Clone, Copy)]
pub(super) struct Face {
    /// The farthest corner: where it is drawn, and its height.
    x: i16,
    y: i16,
    z: i16,
    /// The rise from there to the right-hand corner, and to the left-hand one.
    rises: [i8; 2],
    colour: Highlight,
}

impl Face {
    pub const NONE: Self = Self {
        x: 0,
        y: 0,
        z: 0,
        rises: [0; 2],
        colour: Highlight::Blue,
    };

    /// `None` for a ramp so steep that it faces away from the camera.
    pub fn new(cell: Cell, floor: &Floor, dock: Projection, colour: Highlight) -> Option<Self> {
        let [a, b] = dock.coefficients().map(i32::signum);
        let (east, south) = (i32::from(b < 0), i32::from(a < 0));
        let (x, y) = (i32::from(cell.x) + east, i32::from(cell.y) + south);
        let z = floor.z + floor.east * east + floor.south * south;
        let (along_x, along_y) = (floor.east * b, floor.south * a);
        let rises = if a == b {
            [along_x, along_y]
        } else {
            [along_y, along_x]
        };
        (along_x + along_y < 16).then_some(Self {
            x: (16 * (x * a - y * b)) as i16,
            y: (8 * (x * b + y * a) - z) as i16,
            z: z as i16,
            rises: [rises[0] as i8, rises[1] as i8],
            colour,
        })
    }

    /// How near its cell is to the camera: a multiple of 8.
    pub const fn depth(&self) -> i16 {
        self.y + self.z
    }

    pub const fn is_level(&self) -> bool {
        matches!(self.rises, [0, 0])
    }

    /// The first of the four columns of tiles that it covers.
    #[inline(always)]
    pub const fn first_column(&self) -> i32 {
        (self.x as i32 - 16) >> 3
    }

    /// The first and last rows of tiles that it touches.
    pub fn tile_rows(&self) -> [i32; 2] {
        let (right, left) = (8 - i32::from(self.rises[0]), 8 - i32::from(self.rises[1]));
        let (top, bottom) = (right.min(left).min(0), (right + left).max(right).max(left));
        [
            (i32::from(self.y) + top) >> 3,
            (i32::from(self.y) + bottom - 1) >> 3,
        ]
    }

    /// Adds its visible pixels in one row of the view's tiles, and returns the cost.
    pub fn paint(&self, row: i32, view: &View, state: &MapState, tiles: &mut [Tile; 4]) -> u32 {
        let (left, y) = (
            self.first_column() - (view.origin.x >> 3),
            row - (view.origin.y >> 3),
        );
        let (first, top) = (y * view.columns + left, row * 8 - i32::from(self.y));
        let stored = view
            .relief
            .get(first as usize..)
            .and_then(<[Relief]>::first_chunk);
        if self.is_level()
            && (0..=view.columns - 4).contains(&left)
            && y < view.rows
            && view.cut_away(y).is_none()
            && let Some(reliefs) = stored
            && let Some(spent) = self.paint_level(top, reliefs, view.patterns, tiles)
        {
            return spent;
        }
        // A cutaway's tiles and a switch's are stored apart.
        let reliefs = [0, 1, 2, 3].map(|column| view.relief_at(left + column, y, state));
        let mut spent = cost::GATHER;
        if self.is_level()
            && let Some(more) = self.paint_level(top, &reliefs, view.patterns, tiles)
        {
            return spent + more;
        }
        for ((column, tile), relief) in (0..).zip(tiles).zip(reliefs) {
            spent += cost::ANY_TILE
                + match relief.code() {
                    Relief::TALL => {
                        cost::TALL_TILE + self.paint_tall(column, top, view, relief, tile)
                    }
                    code => {
                        let heights = view.patterns.get(relief.index()).filter(|_| code != 0);
                        self.paint_any(
                            column,
                            top,
                            relief.base(),
                            heights.unwrap_or(&[0; 16]),
                            tile,
                        )
                    }
                };
        }
        spent
    }

    /// Brings a tall tile's heights within a byte, which spans any face.
    #[cold]
    fn paint_tall(
        &self,
        column: i32,
        top: i32,
        view: &View,
        relief: Relief,
        tile: &mut Tile,
    ) -> u32 {
        let (base, mut heights) = (i32::from(self.z) - 127, [0; 16]);
        let tall = view
            .patterns
            .get(relief.index()..relief.index() + 2)
            .unwrap_or(&[]);
        for (pixel, &height) in bytemuck::cast_slice::<_, u16>(tall).iter().enumerate() {
            let byte = (i32::from(height) - base).clamp(0, 255) as u32;
            heights[pixel / 8 * 2 + pixel % 2] |= byte << (pixel % 8 / 2 * 8);
        }
        self.paint_any(column, top, base, &heights, tile)
    }

    /// Puts the inks of `pixels` over a row of a tile, in a colour.
    #[inline(always)]
    const fn lay(colour: u32, pixels: u32, row: &mut u32) {
        // Every ink has its top bit set.
        let drawn = pixels >> 3 & 0x1111_1111;
        *row = *row & !(drawn * 15) | (pixels + drawn * 2 * colour);
    }

    hot!(
        /// Paints a level face, eight pixels at a time, on four tiles whose first row is `top`
        /// pixels below its farthest corner. It gives up at a tall or a switched tile.
        fn paint_level(
            &self,
            top: i32,
            reliefs: &[Relief; 4],
            patterns: &[Pattern],
            tiles: &mut [Tile; 4],
        ) -> Option<u32> {
            const BYTES: u32 = 0x0101_0101;
            let (colour, mut spent, mut column) = (self.colour as u32, 0, 0);
            while column < 4 {
                let (relief, tile, shape) = (reliefs[column], &mut tiles[column], &DIAMOND[column]);
                // The outer tiles hold only the diamond's middle rows.
                let margin = if column == 0 || column == 3 { 4 } else { 0 };
                let (mut row, end) = (max(margin - top, 0), min(16 - margin - top, 8));
                let above = self.z as i32 - relief.base();
                column += 1;
                if relief.code() >= Relief::LIVE {
                    return None;
                }
                let mut heights = None;
                if above < 0 {
                    continue;
                } else if above < 2 * relief.code() as i32 {
                    heights = at!(patterns, relief.index());
                }
                // Adding this carries into a byte's top bit if its pixel is higher than the face.
                let carry = BYTES.wrapping_mul((127 - above) as u32);
                while row < end {
                    let (mut pixels, y) = (shape[(top + row) as usize & 15], row as usize & 7);
                    if let Some(heights) = heights {
                        let (even, odd) = (
                            heights[2 * y].wrapping_add(carry),
                            heights[2 * y + 1].wrapping_add(carry),
                        );
                        pixels &= !(((even >> 7 & BYTES) | (odd >> 3 & BYTES << 4)) * 15);
                        spent += cost::COMPARED_ROW;
                    }
                    Self::lay(colour, pixels, &mut tile[y]);
                    (row, spent) = (row + 1, spent + cost::LEVEL_ROW);
                }
            }
            Some(spent)
        }
    );

    hot!(
        /// Paints any face on its tile `column`, pixel by pixel. `heights` count from `base`.
        fn paint_any(
            &self,
            column: i32,
            top: i32,
            base: i32,
            heights: &Pattern,
            tile: &mut Tile,
        ) -> u32 {
            let (right, left) = (self.rises[0] as i32, self.rises[1] as i32);
            let (side, across) = (32 * (16 - right - left), 16 * column - 31);
            let (step_u, step_v) = (2 * (8 - left), -2 * (8 - right));
            let slope = right * step_u + left * step_v;
            let (mut row, mut spent) = (0, 0);
            while row < 8 {
                let down = 32 * (top + row as i32) + 16;
                let (mut u, mut v) = (down + across * (8 - left), down - across * (8 - right));
                if may_cross(u, step_u, side) && may_cross(v, step_v, side) {
                    // The pattern's height that would hide the pixel, times `side`.
                    let mut hiding = right * u + left * v + side * (self.z as i32 + 1 - base);
                    let (mut this, mut next) = (heights[2 * row], heights[2 * row + 1]);
                    let (mut pixels, mut x) = (0, 0);
                    while x < 8 {
                        pixels >>= 4;
                        if side * ((this & 0xFF) as i32) < hiding {
                            pixels |= ink(u, v, side) << 28;
                        }
                        (this, next) = (next, this >> 8);
                        (u, v, hiding, x) = (u + step_u, v + step_v, hiding + slope, x + 1);
                    }
                    Self::lay(self.colour as u32, pixels, &mut tile[row]);
                    spent += cost::ANY_ROW;
                }
                row += 1;
            }
            spent
        }
    );
}

/// Whether any of eight pixels, from `first` by `step`, can be between 0 and `side`.
#[inline(always)]
const fn may_cross(first: i32, step: i32, side: i32) -> bool {
    let last = first + 7 * step;
    (first > 0 || last > 0) && (first < side || last < side)
}
