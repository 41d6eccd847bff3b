//! Back-projection: which face each pixel of the painting belongs to.

use super::surface::Sample;
use std::collections::{BTreeMap, HashSet};

use dimetric::space::ViewPos;
use glam::IVec2;

use super::chart::Chart;
use super::pool::Pool;
use super::{Kind, Surface};
use crate::geometry::{Camera, Linear, centre};
use crate::render::Picture;
use crate::render::light::{LightMap, light_maps};
use crate::render::outline::outline_pixels;
use crate::render::raster::scan;
use crate::scene::{Color, Face, Painting, Scene};

/// A pool while its samples are coming in.
type Gathering = (Chart, Kind, Vec<(IVec2, Sample)>);

/// What the painting shows of one face.
#[derive(Default)]
pub(super) struct Sighting {
    /// Its pixels; `None` where a face that is cut out has a hole.
    pub pixels: Vec<(ViewPos, Option<Color>)>,
    /// Counts in [`Survey::pools`].
    pub pool: usize,
}

pub(super) struct Survey {
    /// For each of the scene's faces.
    pub sightings: Vec<Sighting>,
    pub light: Vec<[LightMap; 2]>,
    pub pools: Vec<Pool>,
}

/// The faces for which `wanted` holds, from dock 0, with switches in their first states.
pub(super) fn depths(scene: &Scene, wanted: impl Fn(&Face) -> bool) -> (Picture, Vec<usize>) {
    let there = |face: &Face| wanted(face) && face.state.is_none_or(|it| it.state == 0);
    let mut faces: Vec<usize> = (0..scene.faces.len())
        .filter(|&i| there(&scene.faces[i]))
        .collect();
    // As in a view, switches are laid over the fixed scenery.
    faces.sort_by_key(|&index| scene.faces[index].state);
    let mut picture = Picture::around(scene.faces.iter(), Camera::DOCK_0);
    for &index in &faces {
        picture.draw(scene, index, Camera::DOCK_0, |_, _| {});
    }
    (picture, faces)
}

/// The faces of a pool share a surface and, unless that is curved, a plane.
fn pool_key(face: &Face, surface: usize, kind: Kind) -> (usize, [i64; 4]) {
    let plane = face.plane();
    let plane = plane.normal.extend(plane.offset).to_array();
    let plane = plane.map(|it| (it * 64.0).round() as i64);
    (surface, if kind == Kind::Curved { [0; 4] } else { plane })
}

/// The pixels at which nothing nearer hides a hole in a face.
fn holes(face: &Face, index: usize, picture: &Picture) -> Vec<ViewPos> {
    let corners: Vec<_> = face
        .positions()
        .map(|at| Camera::DOCK_0.project(at))
        .collect();
    let mut found = Vec::new();
    if let Some(z) = Linear::through(&corners, |i| face.vertices[i].position.z) {
        scan(&corners, |at| {
            let behind = |it: &crate::render::Pixel| {
                it.face as usize != index && f64::from(it.z) <= z.at(centre(at))
            };
            if picture.at(at).is_none_or(behind) {
                found.push(at);
            }
        });
    }
    found
}

impl Survey {
    /// `details` are rectangles of the painting that must not be copied.
    pub fn new(
        scene: &Scene,
        painting: &Painting,
        surfaces: &[Surface],
        details: &[[i32; 4]],
    ) -> Self {
        let light = light_maps(scene, |face| face.surface.is_some() && face.lit);
        let (picture, faces) = depths(scene, |face| face.surface.is_some());
        // Outlines are drawn afresh at each angle, so the painted ones belong on no face.
        let outlines = outline_pixels(scene, &faces, Camera::DOCK_0, &picture);
        let outlines: HashSet<ViewPos> = outlines.into_iter().map(|it| it.0).collect();

        let mut sightings: Vec<Sighting> =
            scene.faces.iter().map(|_| Sighting::default()).collect();
        let mut numbers = BTreeMap::new();
        let mut gathered: Vec<Gathering> = Vec::new();
        for (face, sighting) in scene.faces.iter().zip(&mut sightings) {
            let Some((surface, kind)) = face.surface.map(|it| (it, surfaces[it].kind)) else {
                continue;
            };
            sighting.pool = *numbers
                .entry(pool_key(face, surface, kind))
                .or_insert_with(|| {
                    let chart = match kind {
                        Kind::Curved => Chart::UNSLANTED,
                        _ => Chart::of_plane(face.plane().normal),
                    };
                    gathered.push((chart, kind, Vec::new()));
                    gathered.len() - 1
                });
        }

        for (at, pixel) in picture.pixels().filter(|it| !outlines.contains(&it.0)) {
            let Some(color) = painting.color_at(at) else {
                continue;
            };
            let (index, face) = (pixel.face as usize, &scene.faces[pixel.face as usize]);
            // A painter's line is often a pixel wider than the thing; that must not be copied.
            let fringe = [(-1, 0), (1, 0), (0, -1), (0, 1)]
                .into_iter()
                .any(|(x, y)| {
                    picture
                        .at(ViewPos::new(at.x + x, at.y + y))
                        .is_some_and(|near| {
                            let other = &scene.faces[near.face as usize];
                            near.z > pixel.z + 2.0
                                && other.piece != face.piece
                                && other.surface != face.surface
                        })
                });
            let (x, y) = (at.x - painting.corner.x, at.y - painting.corner.y);
            let within = |&[left, top, width, height]: &[i32; 4]| {
                (left..left + width).contains(&x) && (top..top + height).contains(&y)
            };
            let position = Camera::DOCK_0.unproject(centre(at), pixel.z.into());
            let sample = Sample {
                color: Some(color),
                level: light[index][0].level(position),
                plain: !fringe && !details.iter().any(within),
            };
            let (chart, _, samples) = &mut gathered[sightings[index].pool];
            samples.push((chart.of_pixel(at), sample));
            sightings[index].pixels.push((at, Some(color)));
        }

        for &index in &faces {
            let face = &scene.faces[index];
            let is_fence = |it: usize| surfaces[it].kind == Kind::Cutout && surfaces[it].is_cut();
            if face.surface.is_some_and(is_fence) {
                let (chart, _, samples) = &mut gathered[sightings[index].pool];
                for at in holes(face, index, &picture) {
                    let hole = Sample {
                        color: None,
                        level: 0,
                        plain: true,
                    };
                    samples.push((chart.of_pixel(at), hole));
                    sightings[index].pixels.push((at, None));
                }
            }
        }
        let pool = |(chart, kind, mut samples): Gathering| {
            // What is cut out keeps the light that it was painted in.
            if kind == Kind::Cutout {
                samples.iter_mut().for_each(|it| it.1.level = 0);
            }
            Pool::new(chart, kind, samples)
        };
        Self {
            sightings,
            light,
            pools: gathered.into_iter().map(pool).collect(),
        }
    }
}
