//! Turns bodies into faces, and then makes dock 0 the very picture that Tiled draws.
//!
//! Art never fits its shape exactly, and Tiled's order and blending are not a depth buffer's. So
//! the faces are drawn from dock 0 and corrected: pixels that stray outside their shape get
//! `margins`, and every texel that is seen takes the colour that Tiled has there. `linings` undo
//! for the other angles what is then right only from dock 0.

use std::collections::HashMap;

use dimetric::space::ViewPos;
use glam::{DVec2, DVec3, IVec2};
use rayon::prelude::*;

use super::art::Art;
use super::bodies::{Bodies, Body};
use super::collage::{Collage, Stamp};
use super::columns::Columns;
use super::donors::Donors;
use super::facade::Facade;
use super::rect::Rect;
use super::shape::{Form, project, unproject};
use super::skin::{Patch, Spares, dress, unlit};
use crate::geometry::{Camera, Linear};
use crate::render::{Picture, Pixel};
use crate::scene::{Color, Face, Origin, Scene, Texture};

/// Faces are repainted on all cores, this many at a time, so that few textures wait in memory.
const BATCH: usize = 2048;

/// How far outside a face its texture goes on, in pixels. Other angles reach a little way past the
/// texels that dock 0 sees.
pub(super) const RIM: f64 = 1.5;

/// What the faces are made from.
pub(super) struct Model<'a> {
    pub arts: &'a [Art],
    pub stamps: &'a [Stamp],
    pub bodies: &'a Bodies,
    pub columns: &'a Columns,
    pub names: Vec<&'a str>,
    pub span: f64,
    /// From the bodies' coordinates to the scene's.
    pub shift: DVec3,
}

/// The faces before they are corrected. `Face::piece` counts in the bodies.
pub(super) struct Draft {
    pub scene: Scene,
    /// For each face: where dock 0 draws the corner of its texture, and its `Patch::filled`.
    places: Vec<(IVec2, Option<usize>)>,
    picture: Picture,
}

impl Draft {
    pub fn add(&mut self, patch: Patch) {
        self.scene.faces.push(patch.face);
        self.places.push((patch.corner, patch.filled));
    }

    /// Draws the faces from this one on.
    pub fn draw_from(&mut self, first: usize) {
        for index in first..self.scene.faces.len() {
            self.picture
                .draw(&self.scene, index, Camera::DOCK_0, |_, _| {});
        }
    }
}

/// What Tiled draws, and the same without what stands on the ground.
pub(super) struct Collages {
    pub all: Collage,
    pub ground: Collage,
}

/// A face with the texels that it has in the end.
pub(super) struct Repainted {
    pub face: Face,
    /// The pixels of the collage that its texture covers.
    pub rect: Rect,
    /// Frame after frame.
    pub texels: Vec<Option<Color>>,
    pub has_holes: bool,
}

impl<'a> Spares<'a> {
    pub fn new(arts: &'a [Art], bodies: &[Body], span: f64) -> Self {
        Self {
            facade: Facade::choose(arts, bodies, span),
            donors: Donors::new(arts, bodies),
            span,
        }
    }
}

impl Model<'_> {
    /// Adds the faces and their textures to a scene that has none.
    pub fn build(&self, scene: &mut Scene) {
        let is_ground =
            |stamp: usize| self.bodies.of_stamp[stamp].is_some_and(|it| self.bodies.all[it].ground);
        let collages = Collages {
            all: Collage::new(self.arts, self.stamps, |_| true),
            ground: Collage::new(self.arts, self.stamps, is_ground),
        };
        let mut draft = self.draft(scene.clone());
        self.add_margins(&mut draft, &collages.all);

        let mut pieces = vec![Vec::new(); self.bodies.all.len()];
        let mut painted: HashMap<(IVec2, Vec<Option<Color>>), usize> = HashMap::new();
        let mut borrowed: HashMap<usize, usize> = HashMap::new();
        for (faces, places) in draft
            .scene
            .faces
            .chunks(BATCH)
            .zip(draft.places.chunks(BATCH))
        {
            let finish = |(face, &place)| self.finish(&draft, face, place, &collages);
            let finished: Vec<Vec<Repainted>> = faces.par_iter().zip(places).map(finish).collect();
            for (face, repainted) in faces.iter().zip(finished) {
                if face.origin != Origin::Painted {
                    let add = || scene.add_texture(draft.scene.textures[face.texture].clone());
                    let texture = *borrowed.entry(face.texture).or_insert_with(add);
                    pieces[face.piece].push(Face {
                        texture,
                        ..face.clone()
                    });
                }
                for Repainted {
                    face, rect, texels, ..
                } in repainted
                {
                    let texture = *painted.entry((rect.size(), texels)).or_insert_with_key(
                        |(size, texels)| {
                            let (phases, size) =
                                (texels.len() / (size.x * size.y) as usize, size.as_uvec2());
                            let mut texels = texels.iter();
                            scene.add_texture(Texture::animated(
                                size.x,
                                size.y,
                                phases,
                                |_, _, _| *texels.next()?,
                            ))
                        },
                    );
                    pieces[face.piece].push(Face { texture, ..face });
                }
            }
        }
        for (body, faces) in self.bodies.all.iter().zip(pieces) {
            scene.add_piece(self.names[body.layer], faces);
        }
    }

    /// Where a point of the scene is in the collage.
    pub(super) fn drawn(&self, at: DVec3) -> DVec2 {
        project(at - self.shift)
    }

    pub(super) fn seen<'a>(&self, draft: &'a Draft, at: IVec2) -> Option<&'a Pixel> {
        let at = at + project(self.shift).as_ivec2();
        draft.picture.at(ViewPos::new(at.x, at.y))
    }

    fn draft(&self, mut scene: Scene) -> Draft {
        let mut skins: HashMap<_, Vec<Patch>> = HashMap::new();
        let spares = Spares::new(self.arts, &self.bodies.all, self.span);
        let mut places = Vec::new();
        for (piece, body) in self
            .bodies
            .all
            .iter()
            .enumerate()
            .filter(|it| it.1.host.is_none())
        {
            let (shape, art) = (&body.shape, &self.arts[body.art]);
            let corners = shape.corners();
            let skin = skins.entry((body.art, shape.snug, corners));
            let skin = skin.or_insert_with(|| dress(&mut scene, art, shape, &spares));
            for patch in skin.iter().filter(|it| !self.is_buried(body, &it.face)) {
                let face = moved(&patch.face, body.origin() + self.shift);
                scene.faces.push(Face { piece, ..face });
                places.push((body.at + patch.corner, patch.filled));
            }
        }
        // Margins reach as far as the pictures do.
        let reach = self
            .stamps
            .iter()
            .map(|it| self.arts[it.art].rect.moved(it.at));
        let reach = reach
            .reduce(Rect::union)
            .into_iter()
            .flat_map(|it| [it.min, it.max]);
        let reach = reach.map(|at| (unproject(at.as_dvec2(), 0.0) + self.shift, DVec2::ZERO));
        let reach = unlit(reach, DVec3::Z, 0, Origin::Patch);
        let picture = Picture::around(scene.faces.iter().chain([&reach]), Camera::DOCK_0);
        let mut draft = Draft {
            scene,
            places,
            picture,
        };
        draft.draw_from(0);
        draft
    }

    /// Whether a face lies against another block, where no angle can see it.
    fn is_buried(&self, body: &Body, face: &Face) -> bool {
        let block = body.shape.form == Form::Block && body.shape.is_firm(self.span);
        let step = face.plane().normal.truncate().round().as_ivec2();
        block && self.columns.covers(&body.placed(), step)
    }

    /// A face that dock 0 sees, repainted, and then its lining; nothing for any other.
    fn finish(
        &self,
        draft: &Draft,
        face: &Face,
        (corner, filled): (IVec2, Option<usize>),
        collages: &Collages,
    ) -> Vec<Repainted> {
        if face.origin != Origin::Painted {
            return Vec::new();
        }
        let shown = self.repaint(draft, face.clone(), corner, collages);
        let lining = filled.and_then(|texture| {
            let texture = &draft.scene.textures[texture];
            let own = |at: IVec2, phase| texture.sample((at - corner).as_dvec2() + 0.5, phase);
            self.lining(&shown, collages, own)
        });
        [shown].into_iter().chain(lining).collect()
    }

    fn repaint(
        &self,
        draft: &Draft,
        mut face: Face,
        corner: IVec2,
        collages: &Collages,
    ) -> Repainted {
        let corners: Vec<DVec2> = face.positions().map(|at| self.drawn(at)).collect();
        let rect = Rect::holding(corners.iter().copied()).grown(1);
        let texture = &draft.scene.textures[face.texture];
        let (collage, body) = (&collages.all, &self.bodies.all[face.piece]);
        // Where something stands in front of the ground, it has what Tiled drew underneath.
        let lies = body.ground && face.plane().normal.z > 0.99 && !self.arts[body.art].watery;
        let height = Linear::through(&corners, |i| face.vertices[i].position.z);
        let outline = Outline::new(corners.iter().copied());
        let (is_flat, mut has_holes) = (body.shape.size().z == 0.0, false);
        let mut texel = |at: IVec2, phase: usize| {
            let centre = at.as_dvec2() + 0.5;
            let outside = Some(outline.distance(centre)).filter(|&it| it < RIM)?;
            let own = texture.get(at.x - corner.x, at.y - corner.y);
            let (painted, seen) = (collage.color(at, phase), self.seen(draft, at));
            has_holes |= own.is_none() || outside < 1e-6 && painted.is_none();
            own?;
            // Of faces in one plane any may be seen in the end, as margins join their pieces.
            let level = seen
                .zip(height)
                .is_some_and(|(it, z)| f64::from(it.z) < z.at(centre) + 0.01);
            if outside < 1e-6 && (level || painted.is_none()) {
                return painted;
            } else if is_flat && level && painted.is_some() {
                // A floor goes on in its neighbour, and so does whatever is painted over both.
                return painted;
            }
            // Just past its edge the picture shows the next face, which would be a dotted line.
            let steps = [IVec2::Y, IVec2::NEG_Y, IVec2::X, IVec2::NEG_X].map(|step| at + step);
            let is_inside = |at: &IVec2| outline.distance(at.as_dvec2() + 0.5) < 0.0;
            let inner = (outside > 0.0 && body.shape.snug)
                .then(|| steps.into_iter().find(is_inside))
                .flatten();
            if inner.is_some_and(|it| collage.color(it, phase).is_none()) {
                return None;
            }
            let sample = |at: IVec2| texture.sample((at - corner).as_dvec2() + 0.5, phase);
            let from = inner.filter(|_| !is_flat).unwrap_or(at);
            let under = lies.then(|| collages.ground.color(from, phase)).flatten();
            under.or(sample(from)).or(sample(at))
        };
        let phases = 0..collage.phases(rect).max(texture.frames());
        let places = phases.flat_map(|phase| rect.pixels().map(move |at| (at, phase)));
        let mut texels: Vec<Option<Color>> = places.map(|(at, phase)| texel(at, phase)).collect();
        if texels
            .chunks(rect.area())
            .all(|frame| *frame == texels[..rect.area()])
        {
            texels.truncate(rect.area());
        }
        for (vertex, at) in face.vertices.iter_mut().zip(corners) {
            vertex.uv = at - rect.min.as_dvec2();
        }
        Repainted {
            face,
            rect,
            texels,
            has_holes,
        }
    }
}

pub(super) fn moved(face: &Face, by: DVec3) -> Face {
    let mut face = face.clone();
    face.vertices.iter_mut().for_each(|it| it.position += by);
    face
}

/// A convex figure, as the lines of its edges.
#[derive(Clone)]
pub(super) struct Outline(Vec<(DVec2, f64)>);

impl Outline {
    pub fn new(corners: impl Iterator<Item = DVec2> + Clone) -> Self {
        let middle = corners.clone().sum::<DVec2>() / corners.clone().count() as f64;
        let line = |(from, to): (DVec2, DVec2)| {
            let normal = (to - from).perp().try_normalize()?;
            let normal = normal * normal.dot(from - middle).signum();
            Some((normal, normal.dot(from)))
        };
        Self(
            corners
                .clone()
                .zip(corners.cycle().skip(1))
                .filter_map(line)
                .collect(),
        )
    }

    /// About how far outside a point is; negative inside.
    pub fn distance(&self, at: DVec2) -> f64 {
        let beyond = self
            .0
            .iter()
            .map(|(normal, offset)| normal.dot(at) - offset);
        beyond.fold(f64::MIN, f64::max)
    }
}
