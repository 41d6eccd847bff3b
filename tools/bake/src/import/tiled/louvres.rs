//! Some pixels of a level face are right only from dock 0: a pinhole between two tiles, or a bank
//! that shows through water. Slats a pixel high hide them from the other docks. They lean along dock
//! 0's rays, so that dock sees between them.
//!
//! ```text
//!   dock 2 ↘     ↙ dock 0
//!        __/_/_/__
//! ```

use glam::{DVec2, DVec3, IVec2};

use super::collage::Collage;
use super::faces::{Model, Outline, Repainted};
use super::rect::Rect;
use super::shape::unproject;
use super::skin::unlit;
use crate::scene::{Color, Face, Origin};

/// The most pixels of a hole that is an accident, at one cell a tile.
const PINHOLE: f64 = 8.0;

impl Model<'_> {
    /// The slats over a face. `own` gives the colour that its own picture has at a pixel, in a phase.
    pub(super) fn louvres(
        &self,
        face: &Face,
        collage: &Collage,
        own: impl Fn(IVec2, usize) -> Option<Color>,
    ) -> Vec<Repainted> {
        let body = &self.bodies.all[face.piece];
        let (art, is_floor) = (&self.arts[body.art], body.shape.size().z == 0.0);
        if !body.shape.is_firm(self.span)
            || face.plane().normal.z < 0.99
            || !(art.watery || is_floor)
        {
            return Vec::new();
        }
        let corners = || face.positions().map(|at| self.drawn(at));
        let outline = Outline::new(Vec::from_iter(corners()).into_iter());
        let inside = Rect::holding(corners()).pixels();
        let inside = inside.filter(|at| outline.distance(at.as_dvec2() + 0.5) < 0.0);
        let level = body.placed().max.z;
        let is_bank = |at: IVec2| {
            let seen = collage
                .under_water(at)
                .and_then(|it| self.bodies.of_stamp[it]);
            seen.is_some_and(|it| !is_floor && self.bodies.all[it].placed().max.z >= level)
        };
        let (mut wrong, rest): (Vec<IVec2>, Vec<IVec2>) =
            inside.partition(|&at| is_bank(at) || is_floor && collage.owner(at).is_none());
        if is_floor {
            // A grating has more holes than any accident would.
            let most = (PINHOLE * (self.span / 16.0).powi(2)) as usize;
            let is_grating = wrong.len() > 2 * most;
            wrong.retain(|&at| !is_grating && is_enclosed(collage, at, most));
        } else if 2 * rest
            .iter()
            .filter(|&&at| collage.under_water(at).is_some())
            .count()
            > rest.len()
        {
            // Over a bed, the water's own colour is seen nowhere.
            return Vec::new();
        }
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
}

/// Whether a clear pixel is in a hole of at most so many.
fn is_enclosed(collage: &Collage, at: IVec2, most: usize) -> bool {
    let (mut hole, mut next) = (vec![at], 0);
    while let Some(&from) = hole.get(next).filter(|_| hole.len() <= most) {
        for to in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| from + step) {
            if collage.owner(to).is_none() && !hole.contains(&to) {
                hole.push(to);
            }
        }
        next += 1;
    }
    hole.len() <= most
}
