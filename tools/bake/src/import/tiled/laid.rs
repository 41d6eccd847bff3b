//! Where a tile's image goes in the view, and its colours there.

use glam::{DAffine2, DMat2, DVec2, IVec2, Vec2Swizzles};

use super::grid::Grid;
use super::rect::Rect;
use super::tilesets::{Clip, FLIPS, Tile};

/// The most pixels from a tile's cell to the far edge of its scaled picture.
const MAX_REACH: f64 = 1024.0;
/// The same for an image layer, from its middle: half of the widest map.
const MAX_IMAGE_REACH: f64 = 2048.0;

/// How a tile is drawn.
#[derive(Clone, Copy)]
pub(super) struct Pose {
    pub grid: Grid,
    /// The tile's global id, for its flips.
    pub global: u32,
    pub mount: Mount,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mount {
    /// In a cell of a layer.
    Cell,
    /// As an object of a size in Tiled's pixels, turned by some degrees. It stands on the bottom of
    /// a diamond as a tile does, or on a flat map lies on its middle.
    Object { size: DVec2, degrees: f64 },
    /// As an image layer, with its middle on the top vertex.
    Image,
}

impl Pose {
    pub fn reach(&self) -> f64 {
        if self.mount == Mount::Image {
            MAX_IMAGE_REACH
        } else {
            MAX_REACH
        }
    }

    /// From the pixels of a tile's image, as it is stored, to the view from the top vertex of its
    /// diamond.
    pub fn placement(&self, tile: &Tile, stored: DVec2) -> DAffine2 {
        let (grid, flips) = (self.grid, FLIPS.map(|bit| self.global & bit != 0));
        let own = if flips[2] { stored.yx() } else { stored };
        let room = match self.mount {
            Mount::Cell => tile.drawn_size(own, grid.tile),
            Mount::Object { size, .. } => size,
            Mount::Image => own,
        };
        let zoom = match tile.tileset().get("fillmode") {
            Some("preserve-aspect-fit") => DVec2::splat((room / own).min_element()),
            _ => room / own,
        };
        let (mut offset, mut turn) = (tile.offset, DMat2::IDENTITY);
        // On Tiled's screen, from the tile's least corner to the middle of the image.
        let middle = match self.mount {
            Mount::Cell => {
                // Large art often has a margin, which would put it a pixel or two off its cell.
                if grid.scale().x < 0.5
                    && offset.x == 0.0
                    && (room.x / grid.tile.x - 1.0).abs() < 0.15
                {
                    offset.x = (grid.tile.x - room.x) / 2.0;
                }
                grid.to_image_corner() + room * DVec2::new(0.5, -0.5) + offset
            }
            Mount::Object { degrees, .. } => {
                turn = DMat2::from_angle(degrees.to_radians());
                match grid.is_flat() {
                    true => grid.tile / 2.0 + turn * (offset * zoom),
                    false => {
                        DVec2::Y * grid.tile.y + turn * (offset * zoom - DVec2::Y * room.y / 2.0)
                    }
                }
            }
            Mount::Image => DVec2::ZERO,
        };
        let mirror = DVec2::from([0, 1].map(|axis| if flips[axis] { -1.0 } else { 1.0 }));
        let swap = if flips[2] {
            DMat2::from_cols(DVec2::Y, DVec2::X)
        } else {
            DMat2::IDENTITY
        };
        let matrix = grid.to_view() * turn * DMat2::from_diagonal(zoom * mirror) * swap;
        let corner = grid.to_view() * middle - matrix * stored / 2.0;
        // What is placed freely is put on whole pixels, or it would blur.
        let free = self.mount != Mount::Cell && !grid.is_flat();
        DAffine2::from_mat2_translation(
            matrix,
            if free {
                (corner + 0.25).round()
            } else {
                corner
            },
        )
    }
}

/// A clip, laid over the view.
pub(super) struct Laid<'a> {
    clip: &'a Clip,
    to_view: DAffine2,
    to_image: DAffine2,
    /// Whether its rows and columns run along the view's.
    is_square: bool,
}

impl<'a> Laid<'a> {
    pub fn new(clip: &'a Clip, tile: &Tile, pose: &Pose) -> Self {
        let to_view = pose.placement(tile, clip.size.as_dvec2());
        let DMat2 { x_axis, y_axis } = to_view.matrix2;
        Self {
            clip,
            to_view,
            to_image: to_view.inverse(),
            is_square: x_axis.abs().min_element().max(y_axis.abs().min_element()) < 1e-9,
        }
    }

    pub fn corners(&self) -> [DVec2; 4] {
        let size = self.clip.size.as_dvec2();
        let corners = [DVec2::ZERO, size.with_y(0.0), size, size.with_x(0.0)];
        corners.map(|at| self.to_view.transform_point2(at))
    }

    fn source(&self, at: IVec2) -> [u8; 4] {
        if at.min_element() < 0 || at.as_uvec2().cmpge(self.clip.size).any() {
            return [0; 4];
        }
        let at = self.clip.corner + at.as_uvec2();
        let pixel = self.clip.image.get_pixel(at.x, at.y).0;
        if self.clip.key == Some(pixel) {
            [0; 4]
        } else {
            pixel
        }
    }

    /// The mean colour under a pixel of the view. Edges stay hard: soft ones would let whatever
    /// is behind show along every seam between two tiles.
    pub fn sample(&self, pixel: IVec2) -> [u8; 4] {
        let image_point = |within: DVec2| self.to_image.transform_point2(pixel.as_dvec2() + within);
        let (mut sum, mut densest) = ([0.0; 4], 0);
        let mut add = |at: IVec2, share: f64| {
            let [r, g, b, alpha] = self.source(at);
            for (sum, value) in sum.iter_mut().zip([r, g, b, 1]) {
                *sum += share * f64::from(alpha) * f64::from(value);
            }
            densest = densest.max(alpha);
        };
        if self.is_square {
            let [a, b] = [DVec2::ZERO, DVec2::ONE].map(image_point);
            let (from, to) = (a.min(b), a.max(b));
            let under = Rect {
                min: (from + 1e-9).floor().as_ivec2().max(IVec2::ZERO),
                max: (to - 1e-9).ceil().as_ivec2().min(self.clip.size.as_ivec2()),
            };
            for at in under.pixels() {
                let share = (to.min((at + 1).as_dvec2()) - from.max(at.as_dvec2())) / (to - from);
                add(at, share.element_product());
            }
        } else {
            // The centre alone says whether there is anything, so that slanted tiles meet exactly.
            let centre = (image_point(DVec2::splat(0.5)) + 1e-6).floor().as_ivec2();
            if self.source(centre)[3] == 0 {
                return [0; 4];
            }
            add(centre, 1.0);
            let across = self
                .to_image
                .matrix2
                .determinant()
                .abs()
                .sqrt()
                .round()
                .min(8.0);
            let points = Rect::around([IVec2::ZERO, IVec2::splat(across as i32 - 1)].into_iter());
            for at in points.pixels().filter(|_| across > 1.0) {
                add(
                    image_point((at.as_dvec2() + 0.5) / across)
                        .floor()
                        .as_ivec2(),
                    1.0,
                );
            }
        }
        if densest == 0 || sum[3] < 0.4 * f64::from(densest) {
            return [0; 4];
        }
        let [r, g, b] = [0, 1, 2].map(|channel| (sum[channel] / sum[3]).round() as u8);
        [r, g, b, densest]
    }
}
