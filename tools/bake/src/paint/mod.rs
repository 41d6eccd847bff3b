//! Gives a scene's faces their pixels from one painting of it, as docs/painting.md describes.
//!
//! ```text
//!   cutout   holes, where things are traced or keyed out of the painting
//!   survey   each pixel goes to the nearest face on its ray, and into its surface's pool
//!   here     each face gets a texture: its own pixels, and stand-ins for the rest, from its own
//!            pool, from a donor's, or from its patch
//! ```

mod canvas;
mod chart;
mod coverage;
mod cutout;
mod details;
mod donor;
mod pool;
mod surface;
mod survey;

use std::collections::HashMap;
use std::ops::Range;
use surface::Sample;

use dimetric::space::ViewPos;
use glam::IVec2;

use crate::Result;
use crate::files::Text;
use crate::scene::{Color, Edge, Note, Origin, Scene, Texture};
use canvas::{Canvas, Texel};
use chart::{around, spot};
use coverage::Coverage;
use donor::{Donors, overlay};
pub(crate) use surface::{Kind, Surface};
use survey::Survey;

/// A surface with fewer plain pixels than this cannot fill its own gaps convincingly.
const SELF_SUFFICIENT: usize = 48;

/// Where a face gets the pixels that the painting does not show of it.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    OwnSurface,
    Donor(usize),
    Patch,
}

struct Painter<'a> {
    scene: &'a Scene,
    surfaces: &'a [Surface],
    survey: &'a Survey,
    donors: Donors<'a>,
}

impl Painter<'_> {
    fn source(&self, index: usize, number: usize, square_on: bool) -> Source {
        let (surface, sighting) = (&self.surfaces[number], &self.survey.sightings[index]);
        let (seen, plain) = (
            !sighting.pixels.is_empty(),
            self.survey.pools[sighting.pool].plain,
        );
        let has_holes = matches!(surface.kind, Kind::Cutout | Kind::Cross);
        // Cell after cell of ground is one surface, and so is a fence.
        let continues = surface.kind == Kind::Ground && !surface.has_patch || surface.is_cut();
        let own = square_on && (seen || continues) && plain > 0;
        if has_holes && !surface.is_cut() {
            Source::Patch
        } else if own && (plain >= SELF_SUFFICIENT || has_holes) {
            Source::OwnSurface
        } else if surface.has_patch && surface.donor.is_none() {
            Source::Patch
        } else if let Some(donor) = self.donors.choose(index, number) {
            Source::Donor(donor)
        } else if own {
            Source::OwnSurface
        } else {
            Source::Patch
        }
    }

    /// A face's new texture, unless it keeps its own.
    fn paint(&self, index: usize) -> Option<(Canvas, Texture, Origin)> {
        let (face, survey) = (&self.scene.faces[index], self.survey);
        let (number, sighting) = (face.surface?, &survey.sightings[index]);
        let (kind, own_pool) = (self.surfaces[number].kind, &survey.pools[sighting.pool]);
        let (chart, as_painted) = (own_pool.chart, Canvas::as_painted(face, own_pool.chart));
        let square_on = as_painted.is_some();
        let seen = square_on && !sighting.pixels.is_empty();
        let source = self.source(index, number, square_on);
        let loan = match source {
            Source::Donor(donor) => {
                let pool = &survey.pools[survey.sightings[donor].pool];
                let onto = overlay(face, &self.scene.faces[donor], kind);
                Some((pool, move |at| pool.chart.of_world(onto(at))))
            }
            _ => None,
        };
        let canvas = match &loan {
            Some((_, place)) if !seen => Canvas::laid_out(face, place)?,
            None if !seen && source == Source::Patch => return None,
            _ => as_painted?,
        };

        let stamp = |&(at, color): &(ViewPos, Option<Color>)| (chart.of_pixel(at), color);
        let painted = sighting.pixels.iter().filter(|_| seen);
        let painted: HashMap<IVec2, Option<Color>> = painted.map(stamp).collect();
        let old = &self.scene.textures[face.texture];
        let has_holes = matches!(kind, Kind::Cutout | Kind::Cross);
        // Behind something nearer, a fence's holes carry on in step; any other shape is kept.
        let keeps_shape = kind == Kind::Cross || has_holes && source == Source::Patch;
        let color_of = |texel: &Texel| {
            let exact = |color| (color, Origin::Painted, 0);
            if let Some(&color) = painted.get(&texel.spot) {
                return exact(color);
            } else if keeps_shape && old.sample(texel.old_uv, 0).is_none() {
                return exact(None);
            } else if seen && !has_holes && !canvas.covers(texel.spot) {
                // Other angles see a sliver of the texels along the face's edges.
                let beside = own_pool.get(texel.spot).map(|it| it.color);
                let inside = || around(texel.spot, 1).find_map(|at| painted.get(&at).copied());
                if let Some(color) = beside.or_else(inside) {
                    return exact(color);
                }
            }
            let level = survey.light[index][0].level(texel.position);
            let wanted = if has_holes { 0 } else { level };
            let (sample, origin) = match (&loan, source) {
                (Some((pool, place)), _) => {
                    let sample = pool.stand_in(spot(place(texel.position)), wanted);
                    (sample, Origin::Donor)
                }
                (_, Source::Patch) => (None, Origin::Patch),
                _ if seen => (own_pool.stand_in(texel.spot, wanted), Origin::Filled),
                _ => (own_pool.stand_in(texel.spot, wanted), Origin::Donor),
            };
            match sample {
                Some(Sample { color, level, .. }) => (color, origin, wanted - level),
                None => (old.sample(texel.old_uv, 0), Origin::Patch, level),
            }
        };
        let mut notes = Vec::new();
        let mut texture = canvas.texture(|texel| {
            let (color, origin, relight) = color_of(texel);
            notes.push(Note { origin, relight });
            color
        });
        texture.notes = notes;
        Some((
            canvas,
            texture,
            if seen { Origin::Painted } else { Origin::Donor },
        ))
    }
}

/// Paints every face that has a surface. `origin` is where `text` places the painting.
pub(crate) fn apply(
    scene: &mut Scene,
    surfaces: &[Surface],
    details: &[[i32; 4]],
    text: &Text,
    origin: Range<usize>,
) -> Result<()> {
    let Some(mut painting) = scene.painting.clone() else {
        return Ok(());
    };
    // The painter has drawn whatever lines the cells should have.
    for face in scene.faces.iter_mut().filter(|face| face.surface.is_some()) {
        face.vertices
            .iter_mut()
            .for_each(|it| it.edge = Edge::Plain);
    }
    cutout::cut(scene, surfaces);
    let survey = Survey::new(scene, &painting, surfaces, details);
    if survey.sightings.iter().all(|it| it.pixels.is_empty()) {
        let help = Coverage::new(scene, &painting).advice().unwrap_or_else(|| {
            "`origin` is the pixel of the image at which the corner (0, 0), z = 0 lies".into()
        });
        return Err((text.error(origin, "no face lies on the painting")).with_help(help));
    }
    let painter = Painter {
        donors: Donors::new(scene, surfaces, &survey, text)?,
        scene,
        surfaces,
        survey: &survey,
    };
    let faces = 0..scene.faces.len();
    let faces = faces.filter(|&index| !cutout::is_turned_away(&scene.faces[index], surfaces));
    let painted: Vec<_> = faces
        .filter_map(|index| Some((index, painter.paint(index)?)))
        .collect();
    for (face, sighting) in scene.faces.iter_mut().zip(&survey.sightings) {
        face.glimpsed = !sighting.pixels.is_empty()
            && Canvas::as_painted(face, survey.pools[sighting.pool].chart).is_none();
    }
    for (index, (canvas, texture, origin)) in painted {
        canvas.fit(scene, index, texture);
        (scene.faces[index].lit, scene.faces[index].origin) = (false, origin);
    }
    cutout::complete_crosses(scene, surfaces);

    let coverage = Coverage::new(scene, &painting);
    scene.warnings.extend(coverage.warnings());
    painting.missed = coverage.missed;
    scene.painting = Some(painting);
    Ok(())
}
