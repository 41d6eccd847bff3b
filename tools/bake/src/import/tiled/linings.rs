//! Some pixels of a face are right only from dock 0: a hole where the art falls short of its solid,
//! a side that the artist blacked out, a bank that shows through water, or the foot of something
//! that is drawn over a floor. A lining lies on the face and has the solid's own colour at those
//! pixels. Every angle but dock 0 shows it.

use glam::IVec2;

use super::bodies::Body;
use super::collage::Collage;
use super::faces::{Collages, Model, Outline, RIM, Repainted};
use crate::scene::{Color, Face, Origin};

/// The most holes in one tile's own picture that are an accident, in pixels at one cell a tile.
const PINHOLES: f64 = 16.0;

impl Model<'_> {
    /// Nothing for a face that needs none. `own` gives the solid's colour at a pixel, in a phase.
    pub(super) fn lining(
        &self,
        shown: &Repainted,
        collages: &Collages,
        own: impl Fn(IVec2, usize) -> Option<Color>,
    ) -> Option<Repainted> {
        let (face, rect, collage) = (&shown.face, shown.rect, &collages.all);
        let body = &self.bodies.all[face.piece];
        let (art, is_flat) = (&self.arts[body.art], body.shape.size().z == 0.0);
        let is_top = body.shape.is_firm(self.span) && face.plane().normal.z > 0.99;
        let is_water = is_top && art.watery && !is_flat;
        let outline = Outline::new(face.positions().map(|at| self.drawn(at)));
        let within = |reach: f64| {
            let outline = &outline;
            rect.pixels()
                .filter(move |at| outline.distance(at.as_dvec2() + 0.5) < reach)
        };
        let is_grating = is_top && shown.has_holes && self.is_grating(body, within(0.0));
        let shows_banks = is_water && !self.has_bed(body, collage, within(0.0));
        let level = body.placed().max.z;
        let is_trodden = |at: IVec2| {
            // The rim of a solid's top has its own colours already.
            let counts = || is_flat || outline.distance(at.as_dvec2() + 0.5) < 0.0;
            is_top && self.stands_over(level, collage, at) && counts()
        };
        let bare = |at: IVec2, phase: usize| {
            let lies = body.ground && !art.watery && is_trodden(at);
            let under = lies.then(|| collages.ground.color(at, phase)).flatten();
            under.or(own(at, phase))
        };
        let is_wrong = |at: IVec2, color: Option<Color>| match color {
            // The ragged edge of a floor is meant, and a crack in it is not.
            None if is_flat => !is_grating && self.is_gap(at, |it| collage.owner(it).is_some()),
            None => !is_grating,
            Some(Color::BLACK) if art.is_black(at - body.at) => true,
            Some(_) => {
                is_trodden(at) || shows_banks && self.is_bank(body, collage, at) == Some(true)
            }
        };
        let mut texels = vec![None; rect.area() * art.frames.len()];
        for at in within(RIM) {
            let index = rect.index(at)?;
            if is_wrong(at, shown.texels[index]) && bare(at, 0) != shown.texels[index] {
                for (phase, frame) in texels.chunks_mut(rect.area()).enumerate() {
                    frame[index] = bare(at, phase);
                }
            }
        }
        texels.iter().any(Option::is_some).then(|| Repainted {
            face: Face {
                is_lining: true,
                origin: Origin::Filled,
                ..face.clone()
            },
            rect,
            texels,
            has_holes: false,
        })
    }

    /// Whether a pixel is of something that has faces of its own, and rises well over a height.
    fn stands_over(&self, level: f64, collage: &Collage, at: IVec2) -> bool {
        let owner = collage.owner(at).and_then(|it| self.bodies.of_stamp[it]);
        owner.map(|it| &self.bodies.all[it]).is_some_and(|it| {
            let is_tall = it.shape.size().z.min(it.lift + it.shape.max.z - level) > self.span / 4.0;
            is_tall && it.host.is_none()
        })
    }

    /// Whether there is matter a little way above a pixel, and below it too.
    fn is_gap(&self, at: IVec2, is_matter: impl Fn(IVec2) -> bool) -> bool {
        let meets =
            |way: i32| (1..=self.span as i32 / 4).any(|far| is_matter(at + IVec2::Y * way * far));
        meets(-1) && meets(1)
    }

    /// Whether a body's picture has so many holes among some pixels that they are meant.
    fn is_grating(&self, body: &Body, pixels: impl Iterator<Item = IVec2>) -> bool {
        let is_own = |at: IVec2| self.arts[body.art].is_matter(at - body.at);
        let holes = pixels.filter(|&at| !is_own(at) && self.is_gap(at, is_own));
        holes.count() as f64 > PINHOLES * (self.span / 16.0).powi(2)
    }

    /// Whether what shows through water at a pixel stands out of it. Nothing if nothing shows.
    fn is_bank(&self, water: &Body, collage: &Collage, at: IVec2) -> Option<bool> {
        let sunken = self.bodies.of_stamp[collage.under_water(at)?]?;
        Some(self.bodies.all[sunken].placed().max.z >= water.placed().max.z)
    }

    /// Whether a bed shows through most of some water, so that its own colour is seen nowhere.
    fn has_bed(&self, water: &Body, collage: &Collage, top: impl Iterator<Item = IVec2>) -> bool {
        let vote = |at| match self.is_bank(water, collage, at) {
            Some(true) => 0,
            Some(false) => 1,
            None => -1,
        };
        top.map(vote).sum::<i32>() > 0
    }
}
