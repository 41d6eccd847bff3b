//! Art never fits its solid exactly. The pixels that stray outside it get faces of their own:
//!
//! - a fringe of a pixel or two stands on cards that face dock 0, which no other dock sees;
//! - what rises over the top, such as a statue or a chimney, stands there as a prop does;
//! - the rest, such as eaves, widens the nearest face.

use std::collections::{BTreeMap, HashMap, HashSet};

use glam::{DVec2, DVec3, IVec2};
use rayon::prelude::*;

use super::art::color;
use super::bodies::Body;
use super::collage::{Collage, Stamp};
use super::faces::{Draft, Model, Outline};
use super::rect::Rect;
use super::shape::{Form, turned, unproject};
use super::skin::{Patch, corners, unlit};
use crate::scene::{Face, Origin, Plane, Texture};

/// A stray pixel is painted on whatever is behind it, if that is no more than this far behind.
const TOUCHING: f64 = 2.0;
/// The width of a fringe's cards. Narrow ones keep close to an edge that runs away from the eye.
const STRIP: i32 = 4;

/// Stray pixels that are near one face, or else under the base.
struct Strays {
    plane: Plane,
    pixels: Vec<IVec2>,
    /// How far the furthest is outside the face.
    reach: f64,
}

/// Upright, and facing dock 0.
fn card_through(at: DVec3) -> Plane {
    let normal = DVec3::new(1.0, 1.0, 0.0).normalize();
    Plane {
        normal,
        offset: normal.dot(at),
    }
}

impl Model<'_> {
    pub(super) fn add_margins(&self, draft: &mut Draft, collage: &Collage) {
        let mut seen_faces = vec![Vec::new(); self.bodies.all.len()];
        for face in draft
            .scene
            .faces
            .iter()
            .filter(|it| it.origin == Origin::Painted)
        {
            let outline = Outline::new(face.positions().map(|at| self.drawn(at)));
            seen_faces[face.piece].push((face.plane(), outline));
        }
        let first = draft.scene.faces.len();
        // Of copies in one place, only the last is seen.
        let places = self.stamps.iter().map(|it| (it.art, it.at));
        let last: HashMap<_, usize> = places.zip(0..).collect();
        let strays = |number: usize| {
            let Stamp { art, at, .. } = self.stamps[number];
            let own = self.bodies.of_stamp[number].filter(|_| last[&(art, at)] == number)?;
            let piece = self.bodies.all[own].host.unwrap_or(own);
            let strays = self.strays(draft, collage, number, piece, &seen_faces[piece]);
            (!strays.is_empty()).then_some((number, piece, strays))
        };
        let all: Vec<_> = (0..self.stamps.len())
            .into_par_iter()
            .filter_map(strays)
            .collect();
        for (number, piece, strays) in all {
            self.place(draft, &self.stamps[number], piece, strays);
        }
        draft.draw_from(first);
    }

    /// Where the ray through a point of the collage meets a plane of the scene.
    fn meet(&self, plane: Plane, at: DVec2) -> DVec3 {
        let start = unproject(at, 0.0) + self.shift;
        start - DVec3::ONE * plane.distance(start) / plane.normal.element_sum()
    }

    /// The pixels of a stamp that dock 0 should show and does not, by their face and their strip.
    fn strays(
        &self,
        draft: &Draft,
        collage: &Collage,
        number: usize,
        piece: usize,
        faces: &[(Plane, Outline)],
    ) -> BTreeMap<(Option<usize>, i32), Strays> {
        let (stamp, shape) = (
            self.stamps[number],
            self.bodies.all[piece].placed().moved(self.shift),
        );
        let base = Plane {
            normal: DVec3::Z,
            offset: shape.min.z,
        };
        let (art, mut strays) = (&self.arts[stamp.art], BTreeMap::new());
        for at in art.matter().map(|at| at + stamp.at) {
            if collage.owner(at) != Some(number) {
                continue;
            }
            let behind = self.seen(draft, at);
            let behind =
                behind.map(|it| (draft.scene.faces[it.face as usize].piece, f64::from(it.z)));
            if behind.is_some_and(|(owner, z)| owner == piece || z + TOUCHING >= shape.max.z) {
                continue;
            }
            let centre = at.as_dvec2() + 0.5;
            let distances = faces.iter().map(|it| it.1.distance(centre)).enumerate();
            let nearest = distances.min_by(|a, b| a.1.total_cmp(&b.1));
            let face = nearest.map(|it| it.0);
            let face = face.filter(|&it| self.meet(faces[it].0, centre).z >= base.offset);
            let plane = face.map_or(base, |it| faces[it].0);
            if behind.is_none_or(|behind| behind.1 + TOUCHING < self.meet(plane, centre).z) {
                let strip = strays
                    .entry((face, at.x.div_euclid(STRIP)))
                    .or_insert(Strays {
                        plane,
                        pixels: Vec::new(),
                        reach: 0.0,
                    });
                strip.pixels.push(at);
                strip.reach = strip.reach.max(nearest.map_or(f64::MAX, |it| it.1));
            }
        }
        strays
    }

    fn place(
        &self,
        draft: &mut Draft,
        stamp: &Stamp,
        piece: usize,
        strays: BTreeMap<(Option<usize>, i32), Strays>,
    ) {
        let body: &Body = &self.bodies.all[piece];
        let shape = body.placed().moved(self.shift);
        let is_solid = shape.size().z > 0.0 && shape.form != Form::Prop;
        let point = |plane: Plane, at: &IVec2| {
            let z = self.meet(plane, at.as_dvec2() + 0.5).z.min(shape.max.z);
            unproject(at.as_dvec2() + 0.5, z - self.shift.z) + self.shift
        };
        let by_depth = |a: &DVec3, b: &DVec3| (a.x + a.y).total_cmp(&(b.x + b.y));
        let mut wide: BTreeMap<Option<usize>, Strays> = BTreeMap::new();
        let mut standing: Vec<IVec2> = Vec::new();
        for ((face, _), strip) in strays {
            let nearest = strip
                .pixels
                .iter()
                .map(|at| point(strip.plane, at))
                .max_by(by_depth);
            // What is over stairs is the corner of their landing, which artists fill in.
            let is_level = body.ground || matches!(shape.form, Form::Stairs { .. });
            let is_over = face.is_some() && strip.plane.normal.z > 0.99 && !is_level;
            if let Some(nearest) =
                nearest.filter(|_| is_solid && strip.reach <= 1.0 + self.span / 16.0)
            {
                self.add_margin(
                    draft,
                    stamp,
                    piece,
                    card_through(nearest + 0.5),
                    &strip.pixels,
                );
            } else if is_solid && is_over {
                standing.extend(strip.pixels);
            } else if let Some(all) = wide.get_mut(&face) {
                all.pixels.extend(strip.pixels);
            } else {
                wide.insert(face, strip);
            }
        }
        for (
            face,
            Strays {
                plane, mut pixels, ..
            },
        ) in wide
        {
            // On the ground it reaches a pixel under its neighbour, or other docks would see a crack.
            if shape.size().z == 0.0 || face.is_none() {
                let around = |&at| Rect::around([at].into_iter()).grown(1).pixels();
                let beside = pixels.iter().flat_map(around);
                let art = &self.arts[stamp.art];
                pixels.extend(Vec::from_iter(
                    beside.filter(|&at| art.is_matter(at - stamp.at)),
                ));
            }
            self.add_margin(draft, stamp, piece, plane, &pixels);
        }
        standing.sort_by_key(|at| at.x);
        let top = Plane {
            normal: DVec3::Z,
            offset: shape.max.z,
        };
        for pixels in standing.chunk_by(|a, b| b.x - a.x <= 1) {
            let rect = Rect::around(pixels.iter().copied());
            // A long strip is a ragged edge, which turns with the solid.
            if rect.size().x > 3 * rect.size().y {
                self.add_margin(draft, stamp, piece, top, pixels);
                continue;
            }
            let root = DVec2::new(f64::from(rect.min.x + rect.max.x) / 2.0, rect.max.y.into());
            let root = self.meet(top, root.round());
            if let Some(Patch {
                face,
                corner,
                filled,
            }) = self.add_margin(draft, stamp, piece, card_through(root), pixels)
            {
                for quarters in 1..4 {
                    let mut face = Face {
                        origin: Origin::Donor,
                        ..face.clone()
                    };
                    for vertex in &mut face.vertices {
                        vertex.position = turned(vertex.position, root, quarters);
                    }
                    draft.add(Patch {
                        face,
                        corner,
                        filled,
                    });
                }
            }
        }
    }

    /// Adds a face in `plane` that has just these pixels of a stamp.
    fn add_margin(
        &self,
        draft: &mut Draft,
        stamp: &Stamp,
        piece: usize,
        plane: Plane,
        pixels: &[IVec2],
    ) -> Option<Patch> {
        let (art, rect) = (&self.arts[stamp.art], Rect::around(pixels.iter().copied()));
        let points = pixels
            .iter()
            .map(|at| self.meet(plane, at.as_dvec2() + 0.5));
        let (low, high) = crate::geometry::bounds_3d(points);
        let (size, pixels): (_, HashSet<&IVec2>) =
            (rect.size().as_uvec2(), pixels.iter().collect());
        let texture = Texture::from_fn(size.x, size.y, |x, y| {
            let at = **pixels.get(&(rect.min + IVec2::new(x, y)))?;
            Some(color(art.frames[0][art.rect.index(at - stamp.at)?]))
        });
        let corners =
            corners(rect).map(|at| (self.meet(plane, at.as_dvec2()), (at - rect.min).as_dvec2()));
        let texture = draft.scene.add_texture(texture);
        let margin = unlit(corners.into_iter(), plane.normal, texture, Origin::Painted);
        // A piece's mask is the box around its faces, so empty corners are cut off.
        let trim = |face: Face, axis: DVec3| {
            face.clipped(axis, low.dot(axis) - 1.0)?
                .clipped(-axis, -high.dot(axis) - 1.0)
        };
        let patch = Patch {
            face: Face {
                piece,
                ..DVec3::AXES.into_iter().try_fold(margin, trim)?
            },
            corner: rect.min,
            filled: None,
        };
        draft.add(patch.clone());
        Some(patch)
    }
}
