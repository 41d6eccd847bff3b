//! Turns bodies into faces, and then makes dock 0 the very picture that Tiled draws.
//!
//! Art never fits its shape exactly, and Tiled's order and blending are not a depth buffer's. So
//! the faces are drawn from dock 0 and corrected: pixels that stray outside their shape get a
//! margin on its nearest face, and every texel that is seen takes the colour that Tiled has there.

use std::collections::{BTreeMap, HashMap};

use dimetric::space::ViewPos;
use glam::{DVec2, DVec3, IVec2};

use super::art::Art;
use super::bodies::{Bodies, Body};
use super::collage::{Collage, Stamp};
use super::facade::Facade;
use super::levels::Columns;
use super::rect::Rect;
use super::shape::{Form, project, unproject};
use super::skin::{Skin, unlit};
use crate::geometry::{Camera, Linear};
use crate::render::Picture;
use crate::scene::{Color, Face, Origin, Plane, Scene, Texture};

/// A stray pixel is painted on whatever is behind it, if that is no more than this far behind.
const TOUCHING: f64 = 2.0;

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
struct Draft {
    scene: Scene,
    /// For each face, where dock 0 draws the corner of its texture.
    corners: Vec<IVec2>,
    picture: Picture,
}

impl Model<'_> {
    /// Adds the faces and their textures to a scene that has none.
    pub fn build(&self, scene: &mut Scene) {
        let collage = Collage::new(self.arts, self.stamps);
        let mut draft = self.draft(scene.clone());
        self.add_margins(&mut draft, &collage);

        let mut pieces = vec![Vec::new(); self.bodies.all.len()];
        let mut painted: HashMap<(IVec2, Vec<Option<Color>>), usize> = HashMap::new();
        let mut borrowed: HashMap<usize, usize> = HashMap::new();
        for (index, face) in draft.scene.faces.iter().enumerate() {
            let mut face = face.clone();
            if face.origin == Origin::Painted {
                let rect = Rect::holding(face.positions().map(|at| self.drawn(at))).grown(1);
                let texels = self.repaint(&draft, index, rect, &collage);
                face.texture =
                    *painted
                        .entry((rect.size(), texels))
                        .or_insert_with_key(|(size, texels)| {
                            let (phases, size) = (texels.len() / rect.area(), size.as_uvec2());
                            let mut texels = texels.iter();
                            let next = |_, _, _| *texels.next()?;
                            scene.add_texture(Texture::animated(size.x, size.y, phases, next))
                        });
                for vertex in &mut face.vertices {
                    vertex.uv = self.drawn(vertex.position) - rect.min.as_dvec2();
                }
            } else {
                let add = || scene.add_texture(draft.scene.textures[face.texture].clone());
                face.texture = *borrowed.entry(face.texture).or_insert_with(add);
            }
            pieces[face.piece].push(face);
        }
        for (body, faces) in self.bodies.all.iter().zip(pieces) {
            scene.add_piece(self.names[body.layer], faces);
        }
    }

    /// Where a point of the scene is in the collage.
    fn drawn(&self, at: DVec3) -> DVec2 {
        project(at - self.shift)
    }

    fn seen<'a>(&self, draft: &'a Draft, at: IVec2) -> Option<&'a crate::render::Pixel> {
        let at = at + project(self.shift).as_ivec2();
        draft.picture.at(ViewPos::new(at.x, at.y))
    }

    fn draft(&self, mut scene: Scene) -> Draft {
        let mut skins: HashMap<(usize, bool, [u64; 6]), Skin> = HashMap::new();
        let mut corners = Vec::new();
        let facade = Facade::choose(self.arts, &self.bodies.all, self.span);
        for (piece, body) in self.bodies.all.iter().enumerate() {
            let (shape, art) = (&body.shape, &self.arts[body.art]);
            let [min, max] = [shape.min, shape.max].map(|at| at.to_array().map(f64::to_bits));
            let key = (
                body.art,
                shape.snug,
                [min[0], min[1], min[2], max[0], max[1], max[2]],
            );
            let skin = skins
                .entry(key)
                .or_insert_with(|| Skin::new(&mut scene, art, shape, facade.as_ref()));
            for face in skin.faces.iter().filter(|face| !self.is_buried(body, face)) {
                let mut face = Face {
                    piece,
                    ..face.clone()
                };
                for vertex in &mut face.vertices {
                    vertex.position += body.origin() + self.shift;
                }
                scene.faces.push(face);
                corners.push(body.at + skin.rect.min);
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
        let mut picture = Picture::around(scene.faces.iter().chain([&reach]), Camera::DOCK_0);
        for index in 0..scene.faces.len() {
            picture.draw(&scene, index, Camera::DOCK_0, |_, _| {});
        }
        Draft {
            scene,
            corners,
            picture,
        }
    }

    /// Whether a face lies against another block, where no angle can see it.
    fn is_buried(&self, body: &Body, face: &Face) -> bool {
        let shape = body.shape;
        let block = shape.snug && shape.form == Form::Block && shape.fills_tile(self.span);
        let step = face.plane().normal.truncate().round().as_ivec2();
        block && self.columns.covers(&body.placed(), step)
    }

    fn add_margins(&self, draft: &mut Draft, collage: &Collage) {
        let mut seen_faces = vec![Vec::new(); self.bodies.all.len()];
        for face in draft
            .scene
            .faces
            .iter()
            .filter(|it| it.origin == Origin::Painted)
        {
            seen_faces[face.piece].push((
                face.plane(),
                Outline::new(face.positions().map(|at| self.drawn(at))),
            ));
        }
        let first_margin = draft.scene.faces.len();
        for (number, stamp) in self.stamps.iter().enumerate() {
            let Some(piece) = self.bodies.of_stamp[number] else {
                continue;
            };
            let (art, faces) = (&self.arts[stamp.art], &seen_faces[piece]);
            let shape = self.bodies.all[piece].placed();
            let base = Plane {
                normal: DVec3::Z,
                offset: shape.min.z + self.shift.z,
            };
            let mut window = None;
            let mut strays: BTreeMap<Option<usize>, Vec<IVec2>> = BTreeMap::new();
            for at in art.matter().map(|at| at + stamp.at) {
                let behind = self.seen(draft, at);
                let behind =
                    behind.map(|it| (draft.scene.faces[it.face as usize].piece, f64::from(it.z)));
                if behind.is_some_and(|(owner, z)| {
                    owner == piece || z + TOUCHING >= shape.max.z + self.shift.z
                }) {
                    continue;
                }
                let window = window.get_or_insert_with(|| collage.window(art.rect.moved(stamp.at)));
                if window.owner(at) != Some(number) {
                    continue;
                }
                let centre = at.as_dvec2() + 0.5;
                let distance = |&face: &usize| faces[face].1.distance(centre);
                let nearest = (0..faces.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
                let nearest = nearest.filter(|&it| self.meet(faces[it].0, centre).z >= base.offset);
                let z = self.meet(nearest.map_or(base, |it| faces[it].0), centre).z;
                if behind.is_none_or(|behind| behind.1 + TOUCHING < z) {
                    strays.entry(nearest).or_default().push(at);
                }
            }
            for (face, mut pixels) in strays {
                let (plane, rect) = (
                    face.map_or(base, |it| faces[it].0),
                    Rect::around(pixels.iter().copied()),
                );
                let points = pixels
                    .iter()
                    .map(|at| self.meet(plane, at.as_dvec2() + 0.5));
                let (low, high) = points.fold((DVec3::MAX, DVec3::MIN), |(a, b), at| {
                    (a.min(at), b.max(at))
                });
                pixels.reverse();
                let (min, max, size) = (rect.min, rect.max, rect.size().as_uvec2());
                let texture = Texture::from_fn(size.x, size.y, |x, y| {
                    pixels
                        .pop_if(|at| *at == min + IVec2::new(x, y))
                        .map(|_| Color::default())
                });
                let corners = [min, IVec2::new(max.x, min.y), max, IVec2::new(min.x, max.y)];
                let corners = corners
                    .iter()
                    .map(|&at| (self.meet(plane, at.as_dvec2()), (at - min).as_dvec2()));
                let margin = unlit(
                    corners,
                    plane.normal,
                    draft.scene.add_texture(texture),
                    Origin::Painted,
                );
                // A piece's mask is the box around its faces, so empty corners are cut off.
                let trim = |face: Face, axis: DVec3| {
                    face.clipped(axis, low.dot(axis) - 1.0)?
                        .clipped(-axis, -high.dot(axis) - 1.0)
                };
                if let Some(margin) = DVec3::AXES.into_iter().try_fold(margin, trim) {
                    draft.scene.faces.push(Face { piece, ..margin });
                    draft.corners.push(min);
                }
            }
        }
        for index in first_margin..draft.scene.faces.len() {
            draft
                .picture
                .draw(&draft.scene, index, Camera::DOCK_0, |_, _| {});
        }
    }

    /// Where the ray through a point of the collage meets a plane of the scene.
    fn meet(&self, plane: Plane, at: DVec2) -> DVec3 {
        let start = unproject(at, 0.0) + self.shift;
        start - DVec3::ONE * plane.distance(start) / plane.normal.element_sum()
    }

    /// A face's own texels over `rect`, frame after frame.
    fn repaint(
        &self,
        draft: &Draft,
        index: usize,
        rect: Rect,
        collage: &Collage,
    ) -> Vec<Option<Color>> {
        let face = &draft.scene.faces[index];
        let (texture, corner) = (&draft.scene.textures[face.texture], draft.corners[index]);
        let (window, body) = (collage.window(rect), &self.bodies.all[face.piece]);
        let is_ground =
            |stamp: usize| self.bodies.of_stamp[stamp].is_some_and(|it| self.bodies.all[it].ground);
        // Where something stands in front of the ground, it has what Tiled drew underneath.
        let ground = (body.ground && face.plane().normal.z > 0.99)
            .then(|| collage.window_of(rect, is_ground));
        let corners: Vec<DVec2> = face.positions().map(|at| self.drawn(at)).collect();
        let height = Linear::through(&corners, |i| face.vertices[i].position.z);
        let outline = Outline::new(corners.into_iter());
        let texel = |at: IVec2, phase: usize| {
            let centre = at.as_dvec2() + 0.5;
            // Other angles reach a little way past the texels that dock 0 sees.
            let outside = Some(outline.distance(centre)).filter(|&it| it < 1.5)?;
            let within = (at - corner).as_dvec2() + 0.5;
            texture.get(at.x - corner.x, at.y - corner.y)?;
            let (painted, seen) = (window.color(at, phase), self.seen(draft, at));
            // Of faces in one plane any may be seen in the end, as margins join their pieces.
            let level = seen
                .zip(height)
                .is_some_and(|(it, z)| f64::from(it.z) < z.at(centre) + 0.01);
            if outside < 1e-6 && (level || painted.is_none()) {
                return painted;
            }
            let under = ground.as_ref().and_then(|it| it.color(at, phase));
            under.or(texture.sample(within, phase))
        };
        let phases = window.phases().max(texture.frames());
        let frame = |phase: usize| rect.pixels().map(move |at| texel(at, phase));
        let mut texels: Vec<Option<Color>> = (0..phases).flat_map(frame).collect();
        if texels
            .chunks(rect.area())
            .all(|frame| *frame == texels[..rect.area()])
        {
            texels.truncate(rect.area());
        }
        texels
    }
}

/// A convex figure, as the lines of its edges.
#[derive(Clone)]
struct Outline(Vec<(DVec2, f64)>);

impl Outline {
    fn new(corners: impl Iterator<Item = DVec2> + Clone) -> Self {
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
    fn distance(&self, at: DVec2) -> f64 {
        let beyond = self
            .0
            .iter()
            .map(|(normal, offset)| normal.dot(at) - offset);
        beyond.fold(f64::MIN, f64::max)
    }
}
