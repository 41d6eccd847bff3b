//! Stage 2 for a box. Its surface is not a card: it is its top, and its front faces, whose depth
//! changes from column to column.
//!
//! ```text
//!      /\
//!     |\/|      hidden(x, y) = relief(x, y) > max(floor, min(top, front(x) − y))
//!      \/
//! ```

use super::records::{align, bits_where};
use super::{Card, Coverage, Stencil};
use crate::kernel::{max, min};
use crate::map::format::{Pattern, Relief, TileBits};
use crate::map::{MapState, View};
use crate::space::ViewPos;

/// A box as placed in a view.
pub(crate) struct Solid {
    /// The opaque part of its picture, and the height of its underside.
    pub card: Card,
    /// The column and the depth of its centre.
    pub foot: [i32; 2],
    pub top: i32,
    /// Its length along x and y.
    pub sides: [u8; 2],
}

/// The depth of the plane of a front face in some column, and its change from one column to the
/// next, with 12 bits of fraction.
#[derive(Clone, Copy)]
struct Plane {
    depth: i32,
    slope: i32,
}

impl Solid {
    /// The face across an axis along which the ray towards the camera runs by `towards`, and
    /// screen x by `across` halves, from view column `column`.
    fn face(&self, side: u8, towards: i32, across: i32, column: i32) -> Plane {
        // Less half a row, since pixels are sampled at their centres.
        let centre = (self.foot[1] << 12) - (1 << 11);
        // Seen edge on, it is in front of nothing.
        if towards.abs() < 512 {
            return Plane {
                depth: centre + (1 << 24),
                slope: 0,
            };
        }
        let slope = -(across << 11) / towards;
        let from_centre = (slope * (2 * (column - self.foot[0]) + 1)) >> 1;
        Plane {
            depth: centre + (i32::from(side) << 24) / (towards.abs() >> 1) + from_centre,
            slope,
        }
    }
}

impl Stencil {
    /// Finds the hidden pixels of a box whose picture is at `corner`.
    pub(crate) fn trace_solid(
        &mut self,
        view: &View,
        state: &MapState,
        solid: &Solid,
        corner: ViewPos,
    ) -> Coverage {
        // With no masks to ask, the quick trace tells whether anything rises above its underside.
        if view.is_packed() && self.trace(view, state, &solid.card, corner) == Coverage::Clear {
            return Coverage::Clear;
        }
        self.move_to(corner);
        self.rows = u32::MAX;
        let (card, [a, b]) = (&solid.card, view.projection.coefficients());
        let mut faces = [
            solid.face(solid.sides[0], b, a, card.left & !7),
            solid.face(solid.sides[1], a, -b, card.left & !7),
        ];
        let mut strip = Strip {
            view,
            state,
            front: [0; 8],
            floor: card.floor,
            top: solid.top,
            eight: core::hint::black_box(8),
            any: 0,
            all: !0,
        };
        let rows = ((card.top >> 3) - (corner.y >> 3)) as usize
            ..((card.bottom >> 3) - (corner.y >> 3) + 1) as usize;
        for tile_x in card.left >> 3..(card.right >> 3) + 1 {
            if let Some(column) = self.columns.get_mut((tile_x - (corner.x >> 3)) as usize)
                && let Some(tiles) = column.as_chunks_mut().0.get_mut(rows.clone())
            {
                for front in &mut strip.front {
                    *front = faces[0].depth.min(faces[1].depth) >> 12;
                    faces[0].depth += faces[0].slope;
                    faces[1].depth += faces[1].slope;
                }
                strip.trace(tile_x, card.top & !7, tiles);
                align(column, rows.clone(), corner.y as u32);
            }
        }
        match (strip.any, strip.all) {
            (0, _) => Coverage::Clear,
            (_, u32::MAX) => Coverage::Hidden,
            _ => Coverage::Partial,
        }
    }
}

/// The work on one column of tiles.
struct Strip<'a> {
    view: &'a View<'a>,
    state: &'a MapState,
    /// The box's depth in each of its columns.
    front: [i32; 8],
    floor: i32,
    top: i32,
    /// As a constant, it would have loops unrolled into more IWRAM than they are worth.
    eight: usize,
    any: u32,
    all: u32,
}

impl Strip<'_> {
    hot!(
        /// Fills `tiles` downward from view row `y`.
        fn trace(&mut self, tile_x: i32, mut y: i32, tiles: &mut [TileBits]) {
            // Towards the corner between the faces it only comes nearer.
            let furthest = min(self.front[0], self.front[7]);
            let (view, mut index) = (self.view, 0);
            let column = tile_x - (view.origin.x >> 3);
            while index < tiles.len() {
                let relief = view.relief_at(column, (y - view.origin.y) >> 3, self.state);
                let (words, range) = (&mut tiles[index], relief.code() as i32 * 2);
                *words = [0; 2];
                let plain = range <= Relief::MAX_RANGE as i32;
                if plain && relief.base() + range <= self.threshold(furthest - y - 7) {
                    self.all = 0;
                } else {
                    match if range == 0 {
                        Some(&FLAT)
                    } else {
                        at!(view.patterns, relief.index())
                    } {
                        Some(pattern) if plain => self.plain_tile(pattern, relief.base(), y, words),
                        _ => self.tall_tile(relief, y, words),
                    }
                }
                y += 8;
                index += 1;
            }
        }
    );

    /// The greatest height that hides nothing, where the front faces' planes are at this one.
    #[inline(always)]
    fn threshold(&self, on_front: i32) -> i32 {
        max(self.floor, min(self.top, on_front))
    }

    hot!(
        fn plain_tile(&mut self, pattern: &Pattern, base: i32, top: i32, words: &mut TileBits) {
            let (floor, lid, mut y) = (self.floor - base, self.top - base, 0);

            while y < self.eight {
                let (mut even, mut odd) = (pattern[(y & 7) * 2], pattern[(y & 7) * 2 + 1]);
                let (mut word, mut x, row) = (0_u32, 0, top + y as i32 + base);
                while x < self.eight {
                    let z = (even & 0xFF) as i32;
                    (even, odd) = (odd, even >> 8);
                    word >>= 4;
                    if z > floor && (z > lid || z + row > self.front[x & 7]) {
                        word |= 1 << 28;
                    }
                    x += 1;
                }
                words[y >> 2 & 1] |= word << (y & 3);
                y += 1;
            }
            self.any |= words[0] | words[1];
            self.all &= words[0] & words[1];
        }
    );

    #[inline(never)]
    fn tall_tile(&mut self, relief: Relief, top: i32, words: &mut TileBits) {
        *words = bits_where(|x, y| {
            let z = self.view.height_in(relief, x, y).unwrap_or(0);
            z > self.threshold(self.front[x] - top - y as i32)
        });
        self.any |= words[0] | words[1];
        self.all &= words[0] & words[1];
    }
}

static FLAT: Pattern = [0; 16];
