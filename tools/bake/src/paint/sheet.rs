//! A new texture for one face, laid out like a chart.

use dimetric::space::ViewPos;
use glam::{DVec2, DVec3, IVec2};

use super::chart::{Chart, spot};
use super::cutout::encloses;
use crate::render::raster::{Linear, bounds, centre};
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

pub(super) struct Sheet {
    /// The face's corners in the chart.
    corners: Vec<DVec2>,
    position: Linear<DVec3>,
    old_uv: Linear<DVec2>,
    corner: IVec2,
    /// Texels in a spot.
    density: IVec2,
    size: IVec2,
}

impl Sheet {
    /// For a face as the painting shows it. If `refined`, one that it shows nearly edge-on gets
    /// several texels for each of its pixels.
    pub fn new(face: &Face, chart: Chart, refined: bool) -> Option<Self> {
        Self::laid_out(face, |at| chart.of_world(at), refined)
    }

    /// For a face whose points go to a chart by any linear rule; `None` if they go to a line.
    pub fn laid_out(face: &Face, place: impl Fn(DVec3) -> DVec2, refined: bool) -> Option<Self> {
        let corners: Vec<DVec2> = face.positions().map(place).collect();
        let position = Linear::through(&corners, |i| face.vertices[i].position)?;
        let density = [DVec2::X, DVec2::Y].map(|axis| {
            match position.at(axis).distance(position.at(DVec2::ZERO)) {
                stretch if refined && stretch > GRAZING => stretch.min(31.0) as i32 | 1,
                _ => 1,
            }
        });
        let (min, max) = bounds(corners.iter().copied());
        let (corner, density) = (spot(min - 1e-3), IVec2::from(density));
        Some(Self {
            old_uv: Linear::through(&corners, |i| face.vertices[i].uv)?,
            size: (spot(max + 1e-3) - corner + 1) * density,
            corners,
            position,
            corner,
            density,
        })
    }

    /// Whether the painting shows the face nearly edge-on.
    pub fn is_refined(&self) -> bool {
        self.density != IVec2::ONE
    }

    /// Whether the face holds the middle of a spot.
    pub fn covers(&self, spot: IVec2) -> bool {
        encloses(&self.corners, spot.as_dvec2() + 0.5)
    }

    fn uv(&self, at: DVec2) -> DVec2 {
        (at - self.corner.as_dvec2()) * self.density.as_dvec2()
    }

    /// The texel that dock 0 sees through a pixel.
    pub fn texel_of(&self, chart: Chart, pixel: ViewPos) -> IVec2 {
        spot(self.uv(chart.of_screen(centre(pixel))))
    }

    /// A texture from the colour of each texel, which are asked for row after row.
    pub fn texture(&self, mut color: impl FnMut(&Texel) -> Option<Color>) -> Texture {
        self.texture_by_place(|_, texel| color(texel))
    }

    /// The same, with each texel's place in the texture.
    pub fn texture_by_place(
        &self,
        mut color: impl FnMut(IVec2, &Texel) -> Option<Color>,
    ) -> Texture {
        Texture::from_fn(self.size.x as u32, self.size.y as u32, |x, y| {
            let place = IVec2::new(x, y);
            let at = self.corner.as_dvec2() + (place.as_dvec2() + 0.5) / self.density.as_dvec2();
            let texel = Texel {
                spot: self.corner + place / self.density,
                position: self.position.at(at),
                old_uv: self.old_uv.at(at),
            };
            color(place, &texel)
        })
    }

    /// Puts a texture of this sheet on its face.
    pub fn fit(&self, scene: &mut Scene, face: usize, texture: Texture) {
        let texture = scene.add_texture(texture);
        let face = &mut scene.faces[face];
        face.texture = texture;
        for (vertex, &corner) in face.vertices.iter_mut().zip(&self.corners) {
            vertex.uv = self.uv(corner);
        }
    }
}
