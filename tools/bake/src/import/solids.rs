//! Solids and props: checks their keys, places them, and hands them on to be textured.

use std::collections::HashMap;
use std::ops::Range;

use glam::{DAffine3, DVec2, DVec3, IVec2};
use toml::Spanned;

use super::builder::{Builder, cells};
use super::document::Which;
use super::footing::Footing;
use super::schema::{Axis, Prop, PropKinds, Shape, Solid, Walk};
use super::shapes::{self, Facet, Roof};
use crate::scene::{CELL, Direction, Side, SwitchState, WalkGrid};
use crate::{Error, Result};

/// How many cells a solid may reach past the map's edge.
const OVERHANG: f64 = 8.0;

/// The least corner and the size of the box that a solid is made in, by its name.
type Boxes = HashMap<String, (DVec3, DVec3)>;

/// What the solids of one group share: those of the scene, or the parts of one prop.
pub(super) struct Group<'a> {
    /// From the group's own space into the world.
    pub placement: DAffine3,
    /// The ground as the grid gave it, unless the group stands on a floor of its own.
    pub terrain: Option<&'a WalkGrid>,
    pub state: Option<SwitchState>,
    pub painted: Option<bool>,
    /// The kind of prop, and where the scene places it.
    pub prop: Option<(&'a str, Range<usize>)>,
    pub boxes: Boxes,
}

/// The first key that a solid has and its shape has no use for.
fn stray_key(solid: &Solid) -> Option<&'static str> {
    use Shape::{Cross, Cylinder, Dome, Gable, Panel, Polygon, Shed};
    let keys: [(&str, bool, &[Shape]); 10] = [
        ("ridge", solid.ridge.is_some(), &[Gable]),
        ("up", solid.up.is_some(), &[Shed]),
        ("facing", solid.facing.is_some(), &[Panel]),
        ("overhang", solid.overhang.is_some(), &[Gable, Shed]),
        ("thickness", solid.thickness.is_some(), &[Gable, Shed]),
        ("taper", solid.taper.is_some(), &[Cylinder, Dome]),
        ("points", solid.points.is_some(), &[Polygon]),
        ("outward", solid.outward.is_some(), &[Polygon]),
        ("trace", solid.trace.is_some(), &[Cross, Panel]),
        (
            "without",
            !solid.without.is_empty(),
            &[Cross, Panel, Polygon],
        ),
    ];
    let stray = |key: &(_, bool, &[Shape])| key.1 && !key.2.contains(&solid.shape);
    keys.into_iter().find(stray).map(|key| key.0)
}

/// The height of the lowest ground under a footprint.
fn lowest_ground(terrain: &WalkGrid, corner: DVec2, size: DVec2) -> f64 {
    let first = (corner / CELL + 1e-6).floor().as_ivec2();
    let count = ((corner + size) / CELL - 1e-6).ceil().as_ivec2() - first;
    let grounds =
        cells([first.into(), count.into()]).filter_map(|[x, y]| terrain.get(x, y)?.ground);
    grounds.map(|it| it.z).min().map_or(0.0, f64::from)
}

impl Builder<'_> {
    /// The least corner of a solid's box, in its group's space, and the size of its footprint.
    fn site(&self, solid: &Spanned<Solid>, group: &Group) -> Result<(DVec3, DVec2)> {
        let fault = |cause: &str| Err(self.text.error(solid.span(), cause));
        let solid = solid.get_ref();
        let mut under = None;
        if let Some(name) = &solid.on {
            let mut known: Vec<&str> = group.boxes.keys().map(String::as_str).collect();
            known.sort_unstable();
            self.find("earlier solid", name, known.into_iter())?;
            under = Some(group.boxes[name.get_ref()]);
        }
        let size = match (&solid.size, under) {
            (Some(size), _) if size.get_ref().get().iter().any(|&side| side < 0.01) => {
                return Err(self.text.error(size.span(), "a size must be more than 0"));
            }
            (Some(size), _) => DVec2::from(size.get_ref().get()) * CELL,
            (None, Some((_, size))) => size.truncate(),
            (None, None) => DVec2::splat(CELL),
        };
        let is_polygon = solid.shape == Shape::Polygon;
        let corner = match (solid.at, solid.centre, under) {
            (Some(_), Some(_), _) => return fault("a solid has `at` or `centre`, not both"),
            (Some(at), ..) => DVec2::from(at.get()) * CELL,
            (_, Some(centre), _) => DVec2::from(centre.get()) * CELL - size / 2.0,
            (.., Some((corner, under))) => (corner + under / 2.0).truncate() - size / 2.0,
            _ if is_polygon => DVec2::ZERO,
            _ if group.terrain.is_none() => (CELL - size) / 2.0,
            _ => return fault("this solid needs `at`, `centre` or `on`"),
        };
        let storey = solid.storey.as_ref().map(|storey| {
            let middle = ((corner + size / 2.0) / CELL).floor().as_ivec2();
            // A wall on a room's east or south line has its middle in the cell beyond.
            let mut cells = [[0, 0], [-1, 0], [0, -1]]
                .into_iter()
                .map(|by| (middle + IVec2::from(by)).into());
            let heights =
                cells.find_map(|cell| self.storey_heights(cell, storey.get_ref().0 as usize));
            let cause = format!(
                "this is in no room that has a storey {}",
                storey.get_ref().0
            );
            heights
                .filter(|_| group.terrain.is_some())
                .ok_or_else(|| self.text.error(storey.span(), cause))
        });
        let z = match (solid.z, under, group.terrain) {
            _ if let Some(heights) = storey => {
                f64::from(heights?.start) + solid.z.map_or(0.0, |z| z.0)
            }
            (Some(z), ..) => z.0,
            (_, Some((corner, size)), _) => corner.z + size.z,
            (.., Some(terrain)) if !is_polygon => lowest_ground(terrain, corner, size),
            _ => 0.0,
        };
        Ok((corner.extend(z), size))
    }

    /// A solid's facets and its height. `world` takes its own space into the world.
    fn facets(
        &mut self,
        solid: &Spanned<Solid>,
        footprint: DVec2,
        world: DAffine3,
    ) -> Result<(Vec<Facet>, f64)> {
        let (text, span, solid) = (self.text, solid.span(), solid.get_ref());
        let needs = |key: &str| -> Error {
            let shape = format!("{:?}", solid.shape).to_lowercase();
            text.error(span.clone(), format!("a {shape} needs {key}"))
        };
        let height = solid.height.map(|it| it.0).filter(|&it| it > 0.0);
        let size = || Ok(footprint.extend(height.ok_or_else(|| needs("a `height` above 0"))?));
        let roof = |up: Side| -> Result<Roof> {
            let overhang = solid.overhang.map_or(0.0, |it| it.0 * CELL);
            let (size, usual): (DVec3, f64) = (size()?, if overhang > 0.0 { 2.0 } else { 0.0 });
            let thickness = solid.thickness.map_or(usual.min(size.z), |it| it.0);
            if thickness > size.z {
                return Err(needs("a `thickness` no greater than its `height`"));
            }
            Ok(Roof {
                size,
                up,
                overhang,
                thickness,
            })
        };
        let taper = solid.taper.map(|it| it.0);
        let picture = match &solid.image {
            Some(image) => {
                let number = self.texture(image)?;
                let texture = &self.scene.textures[number];
                Some(DVec2::new(texture.width().into(), texture.height().into()))
            }
            None => None,
        };
        let facets = match solid.shape {
            Shape::Box => shapes::cuboid(size()?),
            Shape::Gable => match solid.ridge {
                Some(Axis::X) => roof(Side::South)?.gable(),
                None if footprint.x >= footprint.y => roof(Side::South)?.gable(),
                _ => roof(Side::East)?.gable(),
            },
            Shape::Shed => roof(solid.up.ok_or_else(|| needs("`up`"))?.0)?.shed(),
            Shape::Cylinder => shapes::cylinder(size()?, taper.unwrap_or(1.0)),
            Shape::Dome => shapes::dome(size()?, taper.unwrap_or(0.0)),
            Shape::Ball => shapes::ball(size()?),
            Shape::Canopy => shapes::canopy(size()?),
            Shape::Cross => {
                let centre = footprint / 2.0;
                let traced =
                    self.traced_reach(solid, world.transform_point3(centre.extend(0.0)))?;
                let drawn = picture.map(|it| ([-(it.x / 2.0).floor(), (it.x / 2.0).ceil()], it.y));
                let reach = drawn
                    .or(traced)
                    .ok_or_else(|| needs("an `image` or a `trace`"))?;
                shapes::cross(centre, reach.0, height.unwrap_or(reach.1))
            }
            Shape::Panel => {
                let facing = solid.facing.ok_or_else(|| needs("`facing`"))?.0;
                let side = footprint.dot(facing.vector().truncate().perp().abs());
                let height = height.or(picture.map(|it| it.y));
                let height = height.ok_or_else(|| needs("an `image` or a `height`"))?;
                shapes::panel(
                    footprint.extend(height),
                    facing,
                    picture.map_or(side, |it| it.x),
                )
            }
            Shape::Polygon => {
                let points = solid.points.as_ref().ok_or_else(|| needs("`points`"))?;
                let scale = DVec3::new(CELL, CELL, 1.0);
                let corners = points
                    .get_ref()
                    .iter()
                    .map(|it| DVec3::from(it.get()) * scale);
                let outward = solid.outward.map(|it| it.get().into());
                shapes::polygon(&corners.collect::<Vec<_>>(), outward)
                    .map_err(|cause| text.error(points.span(), cause))?
            }
        };
        let tallest = facets.iter().flat_map(|it| &it.points).map(|at| at.z);
        let height = height.unwrap_or_else(|| tallest.fold(0.0, f64::max));
        Ok((facets, height))
    }

    /// Adds a solid as a piece of its own, and returns what it does to the cells under it.
    pub fn add_solid(&mut self, source: &Spanned<Solid>, group: &mut Group) -> Result<Footing> {
        let solid = source.get_ref();
        if let Some(key) = stray_key(solid) {
            let shape = format!("{:?}", solid.shape).to_lowercase();
            return Err((self.text).error(source.span(), format!("a {shape} has no `{key}`")));
        }
        if !solid.without.is_empty() && self.scene.painting.is_none() {
            return Err((self.text).error(source.span(), "`without` needs a `[painting]`"));
        }
        let (corner, footprint) = self.site(source, group)?;
        let world = group.placement * DAffine3::from_translation(corner);
        let (facets, height) = self.facets(source, footprint, world)?;
        if let Some(name) = &solid.name
            && (group.boxes)
                .insert(name.get_ref().clone(), (corner, footprint.extend(height)))
                .is_some()
        {
            return Err((self.text).error(name.span(), "an earlier solid has this name"));
        }
        let span = group.prop.as_ref().map_or(source.span(), |it| it.1.clone());
        for at in facets.iter().flat_map(|facet| &facet.points) {
            self.within_reach(world.transform_point3(*at), span.clone())?;
        }
        let shape = format!("{:?}", solid.shape).to_lowercase();
        let name = match (&group.prop, &solid.name) {
            (None, Some(name)) => name.get_ref().clone(),
            (Some((kind, _)), _) => (*kind).to_owned(),
            (None, None) => shape,
        };
        let state = self.state([&solid.switch, &solid.state])?.or(group.state);
        let faces = self.dress(solid, &name, &facets, world, state, group)?;
        let first = self.scene.pieces.len();
        if solid.visible != Some(false) {
            self.scene.add_piece(&name, faces.iter().cloned());
        }
        if solid.walk == Some(Walk::Wall) {
            self.thin_walls.extend(first..self.scene.pieces.len());
        }
        let thin = matches!(solid.shape, Shape::Panel | Shape::Polygon);
        Ok(Footing {
            walk: (solid.walk).unwrap_or(if thin { Walk::Through } else { Walk::Blocked }),
            root: (thin || solid.shape == Shape::Cross)
                .then(|| world.transform_point3((footprint / 2.0).extend(0.0)))
                .filter(|_| solid.shape != Shape::Polygon),
            faces,
            state,
            span,
        })
    }

    /// Fails if a point is too high, or too far outside the map.
    pub fn within_reach(&self, at: DVec3, span: Range<usize>) -> Result<()> {
        self.low_enough(at.z, span.clone())?;
        let grid = &self.scene.grid;
        let reach = DVec2::new(grid.width() as f64, grid.depth() as f64);
        let at = at.truncate() / CELL;
        if at.min_element() < -OVERHANG || (at - reach).max_element() > OVERHANG {
            let cause = format!("this reaches more than {OVERHANG} cells outside the map");
            return Err(self.text.error(span, cause));
        }
        Ok(())
    }

    /// Adds every copy of a prop.
    pub fn add_prop(&mut self, prop: &Prop, kinds: &PropKinds) -> Result<Vec<Footing>> {
        let is_model = super::model::is_model(prop.kind.get_ref().as_ref());
        if !is_model {
            self.find("kind of prop", &prop.kind, kinds.keys().map(String::as_str))?;
            if prop.scale.is_some() || prop.walk.is_some() {
                let cause = "only a prop that is an .obj or a .vox has `scale` and `walk`";
                return Err(self.text.error(prop.kind.span(), cause));
            }
        }
        let mut footings = Vec::new();
        let which = self
            .which(false, &prop.level, &prop.storey)?
            .unwrap_or(Which::Lowest);
        for at in prop.at.get_ref().get() {
            let centre = (at + 0.5) * CELL;
            let z = self.height_of(
                at,
                prop.z.map(|z| z.0),
                which,
                "a prop; give it a `z`",
                prop.at.span(),
            )?;
            // From whole numbers, so that a turned prop stays exactly on the grid.
            let east =
                Side::ALL[(prop.turn.map_or(0, |it| it.0) + 1).rem_euclid(4) as usize].vector();
            let turned =
                DAffine3::from_cols(east, DVec3::Z.cross(east), DVec3::Z, centre.extend(z));
            let mut group = Group {
                placement: turned * DAffine3::from_translation(DVec3::new(-0.5, -0.5, 0.0) * CELL),
                terrain: None,
                state: self.state([&prop.switch, &prop.state])?,
                painted: prop.painted,
                prop: Some((prop.kind.get_ref(), prop.at.span())),
                boxes: Boxes::new(),
            };
            if is_model {
                footings.push(self.add_model(prop, &group)?);
                continue;
            }
            for part in &kinds[prop.kind.get_ref()] {
                footings.push(self.add_solid(part, &mut group)?);
            }
        }
        Ok(footings)
    }
}
