//! Some pixels of a level face are right only from dock 0: a crack between two tiles, or a bank
//! that shows through water. Slats a pixel high hide them from the other docks. They lean along dock
//! 0's rays, so that dock sees between them.
//!
//! ```text
//!   dock 2 ↘     ↙ dock 0
//!        __/_/_/__
//! ```

use glam::{DVec2, DVec3, IVec2};

use super::bodies::Body;
use super::collage::Collage;
use super::faces::{Model, Outline, Repainted};
use super::rect::Rect;
use super::shape::unproject;
use super::skin::unlit;
use crate::scene::{Color, Face, Origin};

/// The most holes in one tile's own picture that are an accident, in pixels at one cell a tile.
const PINHOLES: f64 = 16.0;

impl Model<'_> {
    /// The slats over a face. `own` gives the colour that its own picture has at a pixel, in a phase.
    pub(super) fn louvres(
        &self,
        face: &Face,
        collage: &Collage,
        own: impl Fn(IVec2, usize) -> Option<Color>,
    ) -> Vec<Repainted> {
        let body = &self.bodies.all[face.piece];
        let art = &self.arts[body.art];
        if !body.shape.is_firm(self.span) || face.plane().normal.z < 0.99 {
            return Vec::new();
        }
        let corners = || face.positions().map(|at| self.drawn(at));
        let outline = Outline::new(Vec::from_iter(corners()).into_iter());
        let inside = Rect::holding(corners()).pixels();
        let inside = inside.filter(|at| outline.distance(at.as_dvec2() + 0.5) < 0.0);
        let inside: Vec<IVec2> = inside.collect();
        let mut wrong = self.cracks(body, collage, &inside);
        if art.watery && body.shape.size().z > 0.0 {
            wrong.extend(self.banks(body, collage, &inside));
        }
        let level = body.placed().max.z;
        let slat = |run: &[IVec2]| {
            // Docks 1 and 3 see its top two pixels to the side, so it is wider there.
            let (from, width) = (run[0] - 2 * IVec2::X, run.len() as i32 + 4);
            let corners = [
                (1.5, 0.0),
                (f64::from(width) - 1.5, 0.0),
                (width.into(), 1.0),
                (0.0, 1.0),
            ];
            let corners = corners.map(|(along, up)| {
                let at = unproject(from.as_dvec2() + DVec2::X * along, level + up);
                (at + self.shift, DVec2::new(along, 0.5))
            });
            let texels = (0..art.frames.len()).flat_map(|phase| {
                let columns =
                    (0..width).map(|x| (from.x + x).clamp(run[0].x, run[run.len() - 1].x));
                Vec::from_iter(columns.map(|x| own(from.with_x(x), phase)))
            });
            Repainted {
                face: Face {
                    piece: face.piece,
                    ..unlit(
                        corners.into_iter(),
                        DVec3::new(-1.0, -1.0, 2.0),
                        0,
                        Origin::Donor,
                    )
                },
                size: IVec2::new(width, 1),
                texels: texels.collect(),
                has_holes: false,
            }
        };
        wrong
            .chunk_by(|&a, &b| b == a + IVec2::X)
            .map(slat)
            .collect()
    }

    /// Those of a face's pixels that are in a narrow gap of the map. A grating's holes are meant.
    fn cracks(&self, body: &Body, collage: &Collage, pixels: &[IVec2]) -> Vec<IVec2> {
        let is_between = |at: IVec2, is_matter: &dyn Fn(IVec2) -> bool| {
            let meets = |way: i32| {
                (1..=self.span as i32 / 4).any(|far| is_matter(at + IVec2::Y * way * far))
            };
            meets(-1) && meets(1)
        };
        let is_drawn = |at: IVec2| collage.owner(at).is_some();
        let mut cracks = pixels.to_vec();
        cracks.retain(|&at| !is_drawn(at) && is_between(at, &is_drawn));
        let is_own = |at: IVec2| self.arts[body.art].is_matter(at - body.at);
        let own = cracks.iter().filter(|&&at| is_between(at, &is_own));
        if own.count() as f64 > PINHOLES * (self.span / 16.0).powi(2) {
            cracks.clear();
        }
        cracks
    }

    /// Those pixels of the top of some water that show the side of what stands in it.
    fn banks(&self, water: &Body, collage: &Collage, pixels: &[IVec2]) -> Vec<IVec2> {
        let (mut banks, mut bed) = (Vec::new(), 0);
        for &at in pixels {
            match collage
                .under_water(at)
                .and_then(|it| self.bodies.of_stamp[it])
            {
                Some(it) if self.bodies.all[it].placed().max.z >= water.placed().max.z => {
                    banks.push(at)
                }
                Some(_) => bed += 1,
                None => {}
            }
        }
        // Over a bed, the water's own colour is seen nowhere.
        if 2 * bed > pixels.len() - banks.len() {
            banks.clear();
        }
        banks
    }
}
