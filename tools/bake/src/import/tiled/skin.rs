//! Projects one picture onto its shape, and finds art for the faces that it does not show.

use std::collections::{BTreeMap, VecDeque};

use glam::{DVec2, DVec3, IVec2};

use super::art::{Art, color};
use super::carve::carve;
use super::donors::Donors;
use super::facade::Facade;
use super::rect::Rect;
use super::shape::{Cuboid, Form, Polygon, Shape, nearest_polygons, project, turned, unproject};
use crate::scene::{Color, Direction, Face, Origin, Scene, Texture, Vertex};

/// A face of a shape, in the shape's own coordinates. One of `Origin::Painted` shows each texel at
/// its own pixel from dock 0.
#[derive(Clone)]
pub(super) struct Patch {
    pub face: Face,
    /// Where its texture's first texel lies in the picture.
    pub corner: IVec2,
    /// If dock 0 sees it and no hole in it is meant: its texture with none.
    pub filled: Option<usize>,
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

/// The corners of a rectangle of the view, in order round it.
pub(super) fn corners(Rect { min, max }: Rect) -> [IVec2; 4] {
    [min, IVec2::new(max.x, min.y), max, IVec2::new(min.x, max.y)]
}

/// What the sides that a picture lacks may be taken from.
pub(super) struct Spares<'a> {
    /// Goes over the sides that the artist blacked out.
    pub facade: Option<Facade>,
    pub donors: Donors<'a>,
    pub span: f64,
}

/// A texture, and the pixels of the picture that it covers.
type Placed = (usize, Rect);

/// One picture, spread over the pixels around it too.
struct Spread<'a> {
    art: &'a Art,
    rect: Rect,
    /// For each pixel, the index in the picture of the nearest matter.
    sources: Vec<Option<usize>>,
}

impl<'a> Spread<'a> {
    fn new(art: &'a Art, rect: Rect) -> Self {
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
        Self { art, rect, sources }
    }

    /// With the picture mirrored in its outline. Over a wide gap, the outline alone would be streaks.
    fn mirrored(mut self) -> Self {
        let (art, width) = (self.art, self.art.rect.size().x);
        for (at, source) in self.rect.pixels().zip(&mut self.sources) {
            let Some(index) = source.map(|it| it as i32) else {
                continue;
            };
            let edge = art.rect.min + IVec2::new(index % width, index / width);
            let mut inside = [1, 2, 4].into_iter().map(|part| edge + (edge - at) / part);
            if let Some(found) = inside.find(|&it| art.is_matter(it)) {
                *source = art.rect.index(found);
            }
        }
        self
    }

    fn color(&self, at: IVec2, phase: usize) -> Option<Color> {
        let paint = self.art.frame(phase)[self.sources[self.rect.index(at)?]?];
        (paint[3] > 0).then(|| color(paint))
    }

    fn texture(
        &self,
        scene: &mut Scene,
        rect: Rect,
        texel: impl Fn(IVec2, usize) -> Option<Color>,
    ) -> Placed {
        let (size, frames) = (rect.size().as_uvec2(), self.art.frames.len());
        let texel = |x, y, phase| texel(rect.min + IVec2::new(x, y), phase);
        (
            scene.add_texture(Texture::animated(size.x, size.y, frames, texel)),
            rect,
        )
    }
}

/// What is done where a picture has no matter.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Gaps {
    /// They take the nearest colour.
    Filled,
    /// They are holes from dock 0, and filled from everywhere else.
    Lined,
    /// They are holes right through.
    Open,
}

struct Tailor<'a> {
    spread: Spread<'a>,
    shape: &'a Shape,
    spares: &'a Spares<'a>,
    facade: Option<&'a Facade>,
    polygons: &'a [Polygon],
    /// For each pixel of the spread, the polygon that is seen there and its height.
    nearest: Vec<Option<(usize, f64)>>,
    /// The pixels that show an upright face, by whether it faces east and by height.
    courses: BTreeMap<(bool, i32), Vec<IVec2>>,
    /// The whole picture, filled and with holes.
    whole: [Option<Placed>; 2],
}

/// The faces of a shape.
pub(super) fn dress(scene: &mut Scene, art: &Art, shape: &Shape, spares: &Spares) -> Vec<Patch> {
    let (polygons, gaps) = match shape.form {
        Form::Prop | Form::Sheet => (Vec::new(), Gaps::Open),
        _ if let Some(carved) = carve(art, shape, spares.span) => {
            let gaps = if carved.lacy { Gaps::Open } else { Gaps::Lined };
            (Cuboid::polygons(&carved.boxes), gaps)
        }
        _ if shape.is_open() => {
            let mut polygons = shape.polygons();
            polygons.retain(|it| Some(it.outward) != shape.uphill().map(Direction::vector));
            (polygons, Gaps::Open)
        }
        _ if shape.snug => (shape.polygons(), Gaps::Filled),
        Form::Block if shape.size().min_element() < spares.span / 4.0 => {
            (shape.polygons(), Gaps::Open)
        }
        _ => (shape.polygons(), Gaps::Lined),
    };
    let reach = polygons
        .iter()
        .flat_map(|it| &it.corners)
        .map(|&at| project(at));
    let margin = if polygons.is_empty() {
        1
    } else {
        2 + spares.span as i32 / 8
    };
    let rect = Rect::holding(reach.chain([art.rect.min.as_dvec2()]))
        .union(art.rect)
        .grown(margin);
    let mut tailor = Tailor {
        spread: match shape.snug {
            true => Spread::new(art, rect),
            false => Spread::new(art, rect).mirrored(),
        },
        facade: spares.facade.as_ref().filter(|it| it.suits(art, shape)),
        nearest: nearest_polygons(&polygons, rect),
        polygons: &polygons,
        courses: BTreeMap::new(),
        whole: [None; 2],
        shape,
        spares,
    };
    tailor.courses = tailor.find_courses();
    match shape.form {
        Form::Prop | Form::Sheet => tailor.cards(scene),
        _ => Vec::from_iter(polygons.iter().map(|it| tailor.patch(scene, it, gaps))),
    }
}

impl Tailor<'_> {
    /// A pixel of the picture, unless it was blacked out. `z` is its height, if that is known.
    fn color(&self, at: IVec2, z: Option<f64>, phase: usize) -> Option<Color> {
        let color = self.spread.color(at, phase)?;
        Some(
            self.facade
                .and_then(|it| it.over(self.shape, at, z, color))
                .unwrap_or(color),
        )
    }

    fn seen(&self, at: IVec2) -> Option<(usize, f64)> {
        self.nearest[self.spread.rect.index(at)?]
    }

    /// The pixels round the edge of a face are often its outline, and are left out.
    fn find_courses(&self) -> BTreeMap<(bool, i32), Vec<IVec2>> {
        let facing = |at: IVec2| {
            let (polygon, _) = self.seen(at).filter(|_| self.spread.art.is_matter(at))?;
            Some(self.polygons[polygon].outward).filter(|it| it.z == 0.0)
        };
        let mut courses: BTreeMap<_, Vec<IVec2>> = BTreeMap::new();
        for at in self
            .spread
            .art
            .matter()
            .filter(|_| !self.polygons.is_empty())
        {
            let around = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| at + step);
            if let Some((outward, (_, z))) = facing(at).zip(self.seen(at))
                && around.into_iter().all(|it| facing(it) == Some(outward))
            {
                courses
                    .entry((outward.x > 0.5, z.floor() as i32))
                    .or_default()
                    .push(at);
            }
        }
        courses
    }

    fn whole(&mut self, scene: &mut Scene, holes: bool) -> Placed {
        let placed = self.whole[usize::from(holes)].unwrap_or_else(|| {
            self.spread.texture(scene, self.spread.rect, |at, phase| {
                let z = self
                    .seen(at)
                    .filter(|it| self.polygons[it.0].is_upright())
                    .map(|it| it.1);
                self.color(at, z, phase)
                    .filter(|_| !holes || self.spread.art.is_matter(at))
            })
        });
        *self.whole[usize::from(holes)].insert(placed)
    }

    /// A prop's four cards, or the one that a sheet lies on.
    fn cards(&mut self, scene: &mut Scene) -> Vec<Patch> {
        let (texture, rect) = self.whole(scene, true);
        let (matter, foot) = (Rect::around(self.spread.art.matter()), self.shape.foot());
        let upright = self.shape.form == Form::Prop;
        let card = |quarters: u8| {
            let corners = corners(matter).map(|at| {
                let z = if upright { matter.max.y - at.y } else { 0 };
                let point = unproject(at.as_dvec2(), z.into());
                (turned(point, foot, quarters), (at - rect.min).as_dvec2())
            });
            let outward = match upright {
                true => turned(DVec3::X + DVec3::Y, DVec3::ZERO, quarters),
                false => DVec3::Z,
            };
            let origin = if quarters == 0 {
                Origin::Painted
            } else {
                Origin::Donor
            };
            Patch {
                face: unlit(corners.into_iter(), outward, texture, origin),
                corner: rect.min,
                filled: None,
            }
        };
        (0..if upright { 4 } else { 1 }).map(card).collect()
    }

    fn patch(&mut self, scene: &mut Scene, polygon: &Polygon, gaps: Gaps) -> Patch {
        let (seen, shape) = (polygon.is_seen(), self.shape);
        let symmetric = matches!(shape.form, Form::Block | Form::Roof { .. });
        // The place in the picture that stands for each corner.
        let source = |&at: &DVec3| match seen {
            true => at,
            // Holes go straight through, so the back of a fence is its front seen from behind.
            false if symmetric && gaps != Gaps::Open => turned(at, shape.foot(), 2),
            false => at - polygon.outward * polygon.depth,
        };
        let mut sources: Vec<DVec3> = polygon.corners.iter().map(source).collect();
        let holes = gaps == Gaps::Open || gaps == Gaps::Lined && seen;
        let is_whole = symmetric
            || match polygon.is_upright() {
                true => gaps == Gaps::Open,
                false => seen,
            };
        let (texture, rect) = if is_whole {
            self.whole(scene, holes)
        } else if polygon.is_upright() {
            self.upright(scene, &sources, polygon.outward.abs(), holes)
        } else if let Some((art, corners)) =
            self.spares.donors.find(self.spread.art, shape, polygon)
        {
            sources = corners;
            let rect = Rect::holding(sources.iter().map(|&at| project(at))).grown(2);
            let spread = Spread::new(art, rect.union(art.rect));
            spread.texture(scene, rect, |at, phase| spread.color(at, phase))
        } else {
            let plain = Texture::plain(commonest(self.spread.art));
            (scene.add_texture(plain), self.spread.rect)
        };
        let uvs = sources.iter().map(|&at| project(at) - rect.min.as_dvec2());
        let origin = if seen { Origin::Painted } else { Origin::Donor };
        let face = unlit(
            polygon.corners.iter().copied().zip(uvs),
            polygon.outward,
            texture,
            origin,
        );
        let filled = (seen && gaps != Gaps::Open).then(|| match gaps {
            Gaps::Filled => texture,
            _ if is_whole => self.whole(scene, false).0,
            _ => (self.upright(scene, &sources, polygon.outward.abs(), false)).0,
        });
        // From behind, a hole shows the inside of the far faces rather than the sky.
        let two_sided = seen && (shape.is_open() || polygon.is_upright() && gaps != Gaps::Open);
        Patch {
            face: Face { two_sided, ..face },
            corner: rect.min,
            filled,
        }
    }

    /// The texture of an upright face whose `corners` face dock 0. Where the picture shows another
    /// face instead, it takes the pixels that an upright face has at the same height.
    fn upright(&self, scene: &mut Scene, corners: &[DVec3], normal: DVec3, holes: bool) -> Placed {
        let rect = Rect::holding(corners.iter().map(|&at| project(at)));
        let rect = rect
            .grown(2 + self.spares.span as i32 / 8)
            .overlap(self.spread.rect);
        let (east, offset) = (normal.x > 0.5, normal.dot(corners[0]));
        // A face that looks the same way has the same light. Short rows are mostly outline.
        let east = east == self.courses.keys().any(|it| it.0 == east);
        let courses = self.courses.iter().filter(|it| it.0.0 == east);
        let longest = courses.clone().map(|it| it.1.len()).max().unwrap_or(0);
        let courses = courses.filter(|it| 3 * it.1.len() >= longest);
        let courses: Vec<_> = courses.map(|(key, course)| (key.1, course)).collect();
        self.spread.texture(scene, rect, |at, phase| {
            let z = offset - normal.dot(unproject(at.as_dvec2() + 0.5, 0.0));
            let shown = self.seen(at).map(|it| (it.1 - z).abs() < 0.01);
            if holes && shown != Some(false) && !self.spread.art.is_matter(at) {
                return None;
            }
            let row = z.clamp(self.shape.min.z, self.shape.max.z - 0.5).floor() as i32;
            let distance = |it: &&(i32, &Vec<IVec2>)| (it.0 - row).abs();
            let course = courses.iter().min_by_key(distance).map(|it| it.1);
            let course = course.filter(|_| shown != Some(true));
            let from = course.map_or(at, |it| it[at.x.rem_euclid(it.len() as i32) as usize]);
            self.color(from, Some(z), phase)
        })
    }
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
