//! A map's grid: where Tiled's tiles, objects and pixels are in the view from dock 0.

use glam::{DMat2, DVec2, IVec2};

use super::tree::Document;
use crate::scene::{CELL, MAX_CELLS};
use crate::{Error, Result};

#[derive(Clone, Copy)]
pub(super) struct Grid {
    /// A tile's diamond or square, in Tiled's pixels.
    pub tile: DVec2,
    /// World units along a tile's side. Its diamond is twice that wide, and that tall.
    pub span: i32,
    layout: Layout,
}

#[derive(Clone, Copy)]
enum Layout {
    /// Tiled's picture starts at the left corner, so the map's `rows` say where its top one is.
    Isometric {
        rows: u32,
    },
    Staggered {
        along_x: bool,
        even: bool,
    },
    /// Seen from straight above. `order` has −1 for an axis whose tiles are drawn last to first.
    Orthogonal {
        order: IVec2,
    },
}

impl Grid {
    pub fn read(file: &Document, cells_per_tile: u8) -> Result<Self> {
        let map = &file.root;
        let backwards = |word: &str| {
            1 - 2 * i32::from(map.get("renderorder").is_some_and(|it| it.contains(word)))
        };
        let layout = match map.get("orientation") {
            Some("isometric") => Layout::Isometric {
                rows: file.or_zero(map, "height")?,
            },
            Some("staggered") => Layout::Staggered {
                along_x: map.get("staggeraxis") == Some("x"),
                even: map.get("staggerindex") == Some("even"),
            },
            Some("orthogonal") => Layout::Orthogonal {
                order: IVec2::new(backwards("left"), backwards("up")),
            },
            Some(other) => {
                let help =
                    "choose Isometric, Isometric (Staggered) or Orthogonal in Map Properties";
                let cause = format!("the map is {other}, and its tiles are not square cells");
                return Err(file.error(map, cause).with_help(help));
            }
            None => return Err(file.error(map, "this is not a Tiled map: it has no orientation")),
        };
        let (width, height) = (file.size(map, "tilewidth")?, file.size(map, "tileheight")?);
        Ok(Self {
            tile: DVec2::new(width.into(), height.into()),
            span: CELL as i32 * i32::from(cells_per_tile),
            layout,
        })
    }

    pub fn too_large(self, file: &Document, cells: IVec2) -> Error {
        let (x, y) = (cells.x, cells.y);
        let cause = format!("the map is {x}×{y} cells, and may be at most {MAX_CELLS}×{MAX_CELLS}");
        let help = match f64::from(self.span) > CELL {
            true => "use fewer cells for each tile, or split the map",
            false => "split it into several maps",
        };
        file.error(&file.root, cause).with_help(help)
    }

    /// Whether the map is seen from straight above, so that all of it is a floor.
    pub fn is_flat(self) -> bool {
        matches!(self.layout, Layout::Orthogonal { .. })
    }

    pub fn is_isometric(self) -> bool {
        matches!(self.layout, Layout::Isometric { .. })
    }

    /// Pixels of the view in one of Tiled's; world units, if the map is flat.
    pub fn scale(self) -> DVec2 {
        DVec2::new(if self.is_flat() { 1.0 } else { 2.0 }, 1.0) * f64::from(self.span) / self.tile
    }

    /// From a step on Tiled's screen to one in the view.
    pub fn to_view(self) -> DMat2 {
        let scale = DMat2::from_diagonal(self.scale());
        match self.is_flat() {
            true => DMat2::from_cols_array(&[1.0, 0.5, -1.0, 0.5]) * scale,
            false => scale,
        }
    }

    /// From a tile's least corner to the bottom-left corner of its image, on Tiled's screen.
    pub fn to_image_corner(self) -> DVec2 {
        self.tile * DVec2::new(if self.is_flat() { 0.0 } else { -0.5 }, 1.0)
    }

    /// Where the top vertex of a tile's diamond is drawn.
    pub fn tile_top(self, IVec2 { x, y }: IVec2) -> IVec2 {
        let halves = match self.layout {
            Layout::Staggered { along_x, even } => {
                let shifted = |index: i32| (index & 1) ^ i32::from(even);
                // An even stagger moves as a whole, so that its diamonds fall on cells.
                match along_x {
                    true => IVec2::new(x + i32::from(even), 2 * y + shifted(x)),
                    false => IVec2::new(2 * x + shifted(y) + i32::from(even), y),
                }
            }
            _ => IVec2::new(x - y, x + y),
        };
        halves * IVec2::new(self.span, self.span / 2)
    }

    /// Tiled draws a layer's tiles in the order of this key.
    pub fn order(self, cell: IVec2) -> (i32, i32) {
        let at = match self.layout {
            Layout::Orthogonal { order } => cell * order,
            _ => self.tile_top(cell),
        };
        (at.y, at.x)
    }

    /// The column and the row of about the tile that a point of an object layer is on.
    pub fn cell_of(self, at: DVec2) -> IVec2 {
        let pitch = match self.layout {
            Layout::Isometric { .. } => DVec2::splat(self.tile.y),
            Layout::Staggered { along_x: true, .. } => self.tile * DVec2::new(0.5, 1.0),
            Layout::Staggered { .. } => self.tile * DVec2::new(1.0, 0.5),
            Layout::Orthogonal { .. } => self.tile,
        };
        (at / pitch).floor().as_ivec2()
    }

    /// A step on an object layer, after the turn that Tiled makes on the screen.
    pub fn turned(self, step: DVec2, turn: DVec2) -> DVec2 {
        if !self.is_isometric() {
            return turn.rotate(step);
        }
        let drawn =
            turn.rotate(DVec2::new(step.x - step.y, step.x + step.y) * self.tile) / self.tile;
        DVec2::new(drawn.y + drawn.x, drawn.y - drawn.x) / 2.0
    }

    /// Where a point of an object layer is drawn.
    pub fn object_point(self, at: DVec2) -> DVec2 {
        match self.is_isometric() {
            true => {
                DVec2::new(at.x - at.y, (at.x + at.y) / 2.0) * f64::from(self.span) / self.tile.y
            }
            false => self.to_view() * at + self.screen_corner(),
        }
    }

    /// Where the top-left corner of Tiled's picture is drawn.
    pub fn screen_corner(self) -> DVec2 {
        let spans = match self.layout {
            Layout::Isometric { rows } => f64::from(rows),
            Layout::Staggered { even, .. } => f64::from(!even),
            Layout::Orthogonal { .. } => 0.0,
        };
        DVec2::NEG_X * spans * f64::from(self.span)
    }
}
