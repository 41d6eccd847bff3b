//! A new texture for one face, laid out like a chart.

use glam::{DVec2, DVec3, IVec2};

use super::chart::{Chart, spot};
use crate::geometry::{Linear, bounds, encloses};
use crate::scene::{Color, Face, Scene, Texture};

/// A pixel that stretches over more world units than this is too coarse to show from elsewhere.
const GRAZING: f64 = 3.2;

/// What is known of a texel before it has a colour.
pub(super) struct Texel {
    /// The spot of the chart that it lies in.
    pub spot: IVec2,
    /// Its centre, in the face's plane.
    pub position: DVec3,
    /// The same point in the face's former texture.
    pub old_uv: DVec2,
}

pub(super) struct Canvas {
    /// The face's corners in the chart.
    corners: Vec<DVec2>,
    position: Linear<DVec3>,
    old_uv: Linear<DVec2>,
    corner: IVec2,
    size: IVec2,
}

impl Canvas {
    /// For a face as the painting shows it; `None` if that is edge-on, or too nearly so.
    pub fn as_painted(face: &Face, chart: Chart) -> Option<Self> {
        let canvas = Self::laid_out(face, |at| chart.of_world(at))?;
        let stretch = |axis| {
            canvas
                .position
                .at(axis)
                .distance(canvas.position.at(DVec2::ZERO))
        };
        (stretch(DVec2::X).max(stretch(DVec2::Y)) <= GRAZING).then_some(canvas)
    }

    /// For a face whose points go to a chart by any linear rule; `None` if they go to a line.
    pub fn laid_out(face: &Face, place: impl Fn(DVec3) -> DVec2) -> Option<Self> {
        let corners: Vec<DVec2> = face.positions().map(place).collect();
        let (min, max) = bounds(corners.iter().copied());
        let corner = spot(min - 1e-3);
        Some(Self {
            position: Linear::through(&corners, |i| face.vertices[i].position)?,
            old_uv: Linear::through(&corners, |i| face.vertices[i].uv)?,
            size: spot(max + 1e-3) - corner + 1,
            corners,
            corner,
        })
    }

    /// Whether the face holds the middle of a spot.
    pub fn covers(&self, spot: IVec2) -> bool {
        encloses(&self.corners, spot.as_dvec2() + 0.5)
    }

    /// A texture from the colour of each texel, which are asked for row after row.
    pub fn texture(&self, mut color: impl FnMut(&Texel) -> Option<Color>) -> Texture {
        Texture::from_fn(self.size.x as u32, self.size.y as u32, |x, y| {
            let spot = self.corner + IVec2::new(x, y);
            let at = spot.as_dvec2() + 0.5;
            color(&Texel {
                spot,
                position: self.position.at(at),
                old_uv: self.old_uv.at(at),
            })
        })
    }

    /// Puts a texture of this canvas on its face.
    pub fn fit(&self, scene: &mut Scene, face: usize, texture: Texture) {
        let texture = scene.add_texture(texture);
        let face = &mut scene.faces[face];
        face.texture = texture;
        for (vertex, &corner) in face.vertices.iter_mut().zip(&self.corners) {
            vertex.uv = corner - self.corner.as_dvec2();
        }
    }
}
