//! Projects one picture onto its shape, and gives the sides that it does not show the same art.

use std::collections::{BTreeMap, VecDeque};

use glam::{DVec2, DVec3, IVec2};

use super::art::{Art, color};
use super::facade::Facade;
use super::rect::Rect;
use super::shape::{Donor, Form, Polygon, Shape, project, unproject};
use crate::scene::{Color, Face, Origin, Scene, Texture, Vertex};

/// The faces of a shape, in its own coordinates.
pub(super) struct Skin {
    /// The pixels that the textures cover, placed as the picture is.
    pub rect: Rect,
    /// Those of `Origin::Painted` show each texel at its own pixel from dock 0.
    pub faces: Vec<Face>,
}

/// A face of art that has its own light.
pub(super) fn unlit(
    corners: impl Iterator<Item = (DVec3, DVec2)>,
    outward: DVec3,
    texture: usize,
    origin: Origin,
) -> Face {
    let vertices = corners.map(|(at, uv)| Vertex::new(at, uv)).collect();
    Face {
        lit: false,
        origin,
        ..Face::new(vertices, outward, texture)
    }
}

impl Skin {
    /// `facade` goes over the sides that the artist blacked out.
    pub fn new(scene: &mut Scene, art: &Art, shape: &Shape, facade: Option<&Facade>) -> Self {
        let solid = shape.snug;
        let facade = facade.filter(|it| it.suits(art, shape));
        let polygons = shape.polygons();
        let corners = polygons
            .iter()
            .flat_map(|it| &it.corners)
            .map(|&at| project(at));
        let rect = Rect::holding(corners).union(art.rect).grown(2);
        let sources = nearest_matter(art, rect);
        let mut paint = |solid: bool| {
            let size = rect.size().as_uvec2();
            scene.add_texture(Texture::animated(
                size.x,
                size.y,
                art.frames.len(),
                |x, y, phase| {
                    let at = rect.min + IVec2::new(x, y);
                    let paint = art.frame(phase)[sources[rect.index(at)?]?];
                    let dressed = || facade.and_then(|it| it.over(shape, at, color(paint)));
                    (paint[3] > 0 && (solid || art.is_matter(at)))
                        .then(|| dressed().unwrap_or(color(paint)))
                },
            ))
        };
        let texture = paint(solid);
        let filled = if solid || shape.form == Form::Prop {
            texture
        } else {
            paint(true)
        };
        let uv = |at: DVec3| project(at) - rect.min.as_dvec2();
        let foot = shape.foot();
        let turned = |at: DVec3, quarters: u8| {
            foot + (0..quarters).fold(at - foot, |at, _| DVec3::new(-at.y, at.x, at.z))
        };
        let mut faces = Vec::new();
        if shape.form == Form::Prop {
            let Rect { min, max } = Rect::around(art.matter());
            let corners = [min, IVec2::new(max.x, min.y), max, IVec2::new(min.x, max.y)];
            let card = corners.map(|at| unproject(at.as_dvec2(), f64::from(max.y - at.y)));
            faces.extend((0..4).map(|quarters| {
                let corners = card.iter().map(|&at| (turned(at, quarters), uv(at)));
                let outward = turned(foot + DVec3::X + DVec3::Y, quarters) - foot;
                let origin = if quarters == 0 {
                    Origin::Painted
                } else {
                    Origin::Donor
                };
                unlit(corners, outward, texture, origin)
            }));
            return Self { rect, faces };
        }
        let reach = shape.size().truncate().min_element() / 2.0;
        if !solid && shape.form == Form::Block && reach >= 4.0 && shape.size().z > 0.0 {
            // From the side, the ragged ends of two faces meet in the middle. A plane that dock 0
            // sees edge-on closes the gap.
            let (end, up) = (DVec3::new(reach, reach, 0.0), DVec3::Z * shape.size().z);
            let corners = [foot - end, foot + end, foot + end + up, foot - end + up];
            let corners = corners.iter().map(|&at| (at, uv(turned(at, 1))));
            let core = unlit(corners, DVec3::X - DVec3::Y, filled, Origin::Donor);
            faces.push(Face {
                two_sided: true,
                ..core
            });
        }
        let mut plain = None;
        for polygon in &polygons {
            let Polygon {
                corners,
                outward,
                donor,
            } = polygon;
            let source = |at: DVec3| match donor {
                _ if polygon.is_seen() => at,
                Donor::Opposite => turned(at, 2),
                Donor::Across | Donor::Plain => at - *outward * shape.size(),
            };
            let (texture, origin) = match donor {
                _ if polygon.is_seen() => (texture, Origin::Painted),
                Donor::Plain => {
                    let add = || scene.add_texture(Texture::plain(commonest(art)));
                    (*plain.get_or_insert_with(add), Origin::Donor)
                }
                _ if facade.is_some() => (filled, Origin::Donor),
                _ => (texture, Origin::Donor),
            };
            let corners = corners.iter().map(|&at| (at, uv(source(at))));
            // From behind, holes in its top show the inside of these, rather than the sky.
            let two_sided = facade.is_some() && polygon.is_seen() && outward.z == 0.0 && !solid;
            faces.push(Face {
                two_sided,
                ..unlit(corners, *outward, texture, origin)
            });
        }
        Self { rect, faces }
    }
}

/// For each pixel of `rect`, the index in the picture of the nearest matter.
fn nearest_matter(art: &Art, rect: Rect) -> Vec<Option<usize>> {
    let own = |at: IVec2| art.rect.index(at).filter(|_| art.is_matter(at));
    let mut sources: Vec<Option<usize>> = rect.pixels().map(own).collect();
    let mut queue: VecDeque<_> = art.matter().map(|at| (at, own(at))).collect();
    while let Some((from, source)) = queue.pop_front() {
        for to in IVec2::AXES
            .into_iter()
            .flat_map(|axis| [from + axis, from - axis])
        {
            if let Some(index) = rect.index(to).filter(|&index| sources[index].is_none()) {
                sources[index] = source;
                queue.push_back((to, source));
            }
        }
    }
    sources
}

fn commonest(art: &Art) -> Color {
    let mut counts: BTreeMap<Color, usize> = BTreeMap::new();
    for index in art.matter().filter_map(|at| art.rect.index(at)) {
        *counts.entry(color(art.frames[0][index])).or_default() += 1;
    }
    counts
        .into_iter()
        .max_by_key(|it| it.1)
        .unwrap_or_default()
        .0
}
