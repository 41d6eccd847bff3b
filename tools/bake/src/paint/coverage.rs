//! Where the geometry and the painting disagree about what is there at all.

use dimetric::space::ViewPos;
use glam::IVec2;

use super::chart::spots;
use super::survey::depths;
use crate::scene::{Painting, Scene};

/// Everything is in the image's own coordinates.
pub(super) struct Coverage {
    /// Painted pixels that no face covers.
    pub missed: Vec<[u32; 2]>,
    /// Pixels of painted faces where the painting is clear.
    bare: Vec<IVec2>,
    /// Another origin, under which the outlines of the two would be the same rectangle.
    better_origin: Option<IVec2>,
}

fn rectangle(pixels: impl Iterator<Item = IVec2>) -> Option<(IVec2, IVec2)> {
    let both = pixels.map(|at| (at, at));
    both.reduce(|(min, max), (at, _)| (min.min(at), max.max(at)))
}

fn describe(pixels: impl ExactSizeIterator<Item = IVec2>) -> Option<(usize, String)> {
    let (count, (min, max)) = (pixels.len(), rectangle(pixels)?);
    let place = format!("between ({}, {}) and ({}, {})", min.x, min.y, max.x, max.y);
    Some((count, place))
}

impl Coverage {
    pub fn new(scene: &Scene, painting: &Painting) -> Self {
        let ((picture, _), image) = (depths(scene, |_| true), &painting.image);
        let corner = IVec2::new(painting.corner.x, painting.corner.y);
        let size = IVec2::new(image.width() as i32, image.height() as i32);
        let painted = || spots(IVec2::ZERO, size).filter(|at| image.get(at.x, at.y).is_some());
        let is_missed = |at: &IVec2| {
            let pixel = ViewPos::new(at.x + corner.x, at.y + corner.y);
            picture.at(pixel).is_none()
        };
        let in_image = |pixel: ViewPos| IVec2::new(pixel.x, pixel.y) - corner;
        let bare = picture.pixels().filter(|(at, pixel)| {
            scene.faces[pixel.face as usize].surface.is_some() && painting.color_at(*at).is_none()
        });
        let drawn = rectangle(picture.pixels().map(|it| in_image(it.0)));
        let shifts = (rectangle(painted()).zip(drawn)).map(|(a, b)| (a.0 - b.0, a.1 - b.1));
        let shift = shifts.filter(|(min, max)| min == max && *min != IVec2::ZERO);
        Self {
            missed: (painted().filter(is_missed).map(|at| at.as_uvec2().into())).collect(),
            bare: bare.map(|it| in_image(it.0)).collect(),
            better_origin: shift.map(|shift| shift.0 - corner),
        }
    }

    pub fn advice(&self) -> Option<String> {
        let IVec2 { x, y } = self.better_origin?;
        Some(format!("the painting would fit with `origin = [{x}, {y}]`"))
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let missed = self
            .missed
            .iter()
            .map(|&at| glam::UVec2::from(at).as_ivec2());
        let missed = describe(missed)
            .map(|(count, place)| format!("no face covers {count} painted pixels, {place}"));
        let bare = describe(self.bare.iter().copied()).map(|(count, place)| {
            format!("faces cover {count} pixels that the painting leaves clear, {place}")
        });
        [missed, bare, self.advice()].into_iter().flatten()
    }
}
