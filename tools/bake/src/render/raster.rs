//! The rasteriser: which face each pixel's ray meets first, and how high.
//!
//! The camera is orthographic, so a height and a texture coordinate are each linear over a face's
//! picture. A face also takes the pixel centres a hair outside its edges: neighbours overlap by
//! that much, and no angle opens a crack between them, even at a T-junction.

use super::picture::SAME_PLANE;
use dimetric::space::ViewPos;
use glam::{DVec2, DVec3};

use super::{Picture, Pixel};
use crate::geometry::{Camera, Linear, bounds, centre};
use crate::scene::{Face, Scene, Texture};

/// How far outside a face a pixel centre may be, in pixels.
const HAIR: f64 = 1e-7;

/// Visits the pixels whose centres are in a convex figure.
pub(crate) fn scan(corners: &[DVec2], mut visit: impl FnMut(ViewPos)) {
    let span =
        |low: f64, high: f64| (low - 0.5 - HAIR).ceil() as i32..=(high - 0.5 + HAIR).floor() as i32;
    let (min, max) = bounds(corners.iter().copied());
    for y in span(min.y, max.y) {
        let row = f64::from(y) + 0.5;
        let (mut left, mut right) = (f64::INFINITY, f64::NEG_INFINITY);
        for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let (top, bottom) = (from.y.min(to.y), from.y.max(to.y));
            if bottom > top && row >= top - HAIR && row <= bottom + HAIR {
                let part = ((row - from.y) / (to.y - from.y)).clamp(0.0, 1.0);
                let x = from.x + (to.x - from.x) * part;
                (left, right) = (left.min(x), right.max(x));
            }
        }
        for x in span(left, right) {
            visit(ViewPos::new(x, y));
        }
    }
}

/// A point of a face, seen through a pixel.
pub(crate) struct Hit {
    pub pixel: ViewPos,
    pub position: DVec3,
    /// Counts in a frame of the face's texture.
    pub texel: usize,
    pub from_behind: bool,
}

/// Visits every pixel whose ray meets a face, holes excepted.
pub(crate) fn trace(face: &Face, texture: &Texture, camera: Camera, mut visit: impl FnMut(Hit)) {
    let from_behind = face.area_vector().dot(camera.ray()) < 0.0;
    if from_behind && !face.two_sided || face.is_lining && camera == Camera::DOCK_0 {
        return;
    }
    let corners: Vec<DVec2> = face.positions().map(|at| camera.project(at)).collect();
    let (Some(position), Some(uv)) = (
        Linear::through(&corners, |i| face.vertices[i].position),
        Linear::through(&corners, |i| face.vertices[i].uv),
    ) else {
        return;
    };
    scan(&corners, |pixel| {
        let texel = texture.index(uv.at(centre(pixel)));
        if texture.texel(texel, 0).is_some() {
            visit(Hit {
                pixel,
                position: position.at(centre(pixel)),
                texel,
                from_behind,
            });
        }
    });
}

impl Picture {
    /// An empty picture with room for these faces.
    pub(crate) fn around<'a>(faces: impl Iterator<Item = &'a Face>, camera: Camera) -> Self {
        let (min, max) = bounds(faces.flat_map(Face::positions).map(|at| camera.project(at)));
        let (min, max) = if min.x <= max.x {
            ((min / 8.0).floor() * 8.0, (max / 8.0).ceil() * 8.0)
        } else {
            (DVec2::ZERO, DVec2::ZERO)
        };
        Self::empty(
            ViewPos::new(min.x as i32, min.y as i32),
            (max - min).to_array().map(|side| side as usize),
        )
    }

    pub(super) fn empty(origin: ViewPos, [width, height]: [usize; 2]) -> Self {
        Self {
            origin,
            width,
            height,
            pixels: vec![Pixel::EMPTY; width * height],
        }
    }

    /// Whether any of a face may be drawn in it.
    pub(super) fn meets(&self, face: &Face, camera: Camera) -> bool {
        let (min, max) = bounds(face.positions().map(|at| camera.project(at)));
        let corner = DVec2::new(self.origin.x.into(), self.origin.y.into());
        max.cmpgt(corner).all()
            && min
                .cmplt(corner + DVec2::new(self.width as f64, self.height as f64))
                .all()
    }

    #[inline]
    fn holds(&self, pixel: ViewPos) -> bool {
        ((pixel.x - self.origin.x) as usize) < self.width
            && ((pixel.y - self.origin.y) as usize) < self.height
    }

    #[inline]
    pub(super) fn slot(&mut self, pixel: ViewPos) -> &mut Pixel {
        let (x, y) = (pixel.x - self.origin.x, pixel.y - self.origin.y);
        &mut self.pixels[y as usize * self.width + x as usize]
    }

    /// Draws a face where it is nearest. `shade` sets the colour of each pixel that it wins.
    pub(crate) fn draw(
        &mut self,
        scene: &Scene,
        index: usize,
        camera: Camera,
        mut shade: impl FnMut(&Hit, &mut Pixel),
    ) {
        let face = &scene.faces[index];
        trace(face, &scene.textures[face.texture], camera, |hit| {
            if !self.holds(hit.pixel) {
                return;
            }
            let (pixel, z) = (self.slot(hit.pixel), hit.position.z.max(0.0) as f32);
            if z >= pixel.z - SAME_PLANE {
                (pixel.z, pixel.face) = (z, index as u32);
                shade(&hit, pixel);
            }
        });
    }
}
