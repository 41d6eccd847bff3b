//! Objects become markers. Those with an area become regions too, or block cells on a collision
//! layer.

use std::collections::{BTreeMap, HashMap};

use dimetric::space::Cell;
use glam::{DVec2, DVec3, IVec2};

use super::layers::{Grid, Layers, Setting};
use super::levels::Columns;
use super::rect::Rect;
use super::shape::unproject;
use super::tree::{Document, Element};
use super::walk;
use crate::Result;
use crate::files::Files;
use crate::geometry::{bounds, encloses};
use crate::scene::{CELL, Marker, Property, Region, Scene};

/// The most objects in a map.
const MAX_OBJECTS: usize = 4096;

/// What places an object in the scene.
pub(super) struct Objects<'a> {
    pub file: &'a Document,
    pub grid: Grid,
    pub columns: &'a Columns,
    /// From the bodies' coordinates to the scene's.
    pub shift: DVec3,
}

impl Objects<'_> {
    pub fn add(&self, scene: &mut Scene, layers: &Layers, files: &mut Files) -> Result<()> {
        let mut templates: HashMap<String, Document> = HashMap::new();
        let (mut outside, mut pictures) = (0, 0);
        let all = layers.objects.iter().flat_map(|(layer, setting)| {
            layer
                .all("object")
                .map(move |object| (layer.name(), *setting, object))
        });
        if let Some((_, _, object)) = all.clone().nth(MAX_OBJECTS) {
            return Err(self.file.error(
                object,
                format!("a map may have at most {MAX_OBJECTS} objects"),
            ));
        }
        for (layer, setting, mut object) in all {
            let whole;
            if let Some(name) = object.get("template") {
                if !templates.contains_key(name) {
                    let path = Files::resolve(&self.file.text.path, name);
                    templates.insert(name.to_owned(), Document::read(files, &path, "template")?);
                }
                whole = object.inheriting(templates[name].root.child("object").unwrap_or(object));
                object = &whole;
            }
            pictures += usize::from(object.get("gid").is_some());
            outside += usize::from(!self.add_one(scene, object, layer, setting)?);
        }
        if pictures > 0 {
            scene.warnings.push(format!(
                "tile objects are markers, and are not drawn ({pictures})"
            ));
        }
        if outside > 0 {
            scene
                .warnings
                .push(format!("ignored objects that are off the map ({outside})"));
        }
        Ok(())
    }

    /// Whether it is on the map.
    fn add_one(
        &self,
        scene: &mut Scene,
        object: &Element,
        layer: &str,
        setting: Setting,
    ) -> Result<bool> {
        let outline = self.outline(object)?;
        let drawn = outline
            .iter()
            .map(|&at| self.grid.object_point(at) + setting.offset);
        let middle = drawn.clone().sum::<DVec2>() / outline.len() as f64;
        if drawn.clone().any(|at| at.abs().max_element() > 1e8) {
            return Ok(false);
        }
        // The author clicked on what was to be seen there. A collision shape lies on the grid.
        let seen = || {
            self.columns
                .hit(middle, f64::MAX)
                .filter(|hit| hit.1 && !setting.is_collision())
        };
        let z = setting
            .z
            .or_else(|| Some(seen()?.0))
            .or(setting.stated_z())
            .unwrap_or(0.0);
        let ground: Vec<DVec2> = drawn
            .map(|at| (unproject(at, z) + self.shift).truncate())
            .collect();
        let (min, max) = bounds(ground.iter().copied());
        let map = IVec2::new(scene.grid.width() as i32, scene.grid.depth() as i32);
        let area = walk::cells(min, max, 0.0).overlap(Rect {
            min: IVec2::ZERO,
            max: map,
        });
        if setting.is_collision() {
            for cell in area
                .pixels()
                .filter(|cell| encloses(&ground, (cell.as_dvec2() + 0.5) * CELL))
            {
                walk::block(&mut scene.grid, cell, None);
            }
            return Ok(true);
        }
        let names = [object.name(), object.class(), layer];
        let name = names
            .into_iter()
            .find(|it| !it.is_empty())
            .unwrap_or("object")
            .to_owned();
        let properties = properties(object);
        if area.area() > 0 && object.child("polyline").is_none() && object.child("text").is_none() {
            scene.regions.push(Region {
                name: name.clone(),
                corner: Cell::new(area.min.x as _, area.min.y as _),
                size: area.size().to_array().map(|side| side as u16),
                properties: properties.clone(),
            });
        }
        let mut position = unproject(middle, z) + self.shift;
        let cell = (position.truncate() / CELL).floor();
        let Some(found) = scene.grid.get(cell.x as i32, cell.y as i32) else {
            return Ok(area.area() > 0);
        };
        let floors = found
            .ground
            .into_iter()
            .chain(found.deck.map(|deck| deck.floor));
        let floors = floors.map(|floor| floor.z_at(position.truncate() - cell * CELL));
        let nearest =
            floors.min_by(|a, b| (a - position.z).abs().total_cmp(&(b - position.z).abs()));
        position.z = nearest.unwrap_or(position.z.max(0.0));
        scene.markers.push(Marker {
            name,
            position,
            properties,
        });
        Ok(true)
    }

    /// Its corners in the coordinates of its layer; just one for a point or a tile.
    fn outline(&self, object: &Element) -> Result<Vec<DVec2>> {
        let number = |key| self.file.or_zero::<f64>(object, key);
        let (at, size) = (
            DVec2::new(number("x")?, number("y")?),
            DVec2::new(number("width")?, number("height")?),
        );
        let line = object.child("polygon").or(object.child("polyline"));
        let point = |text: &str| {
            let (x, y) = text.split_once(',')?;
            Some(DVec2::new(x.parse().ok()?, y.parse().ok()?)).filter(|at| at.is_finite())
        };
        let mut corners: Vec<DVec2> = match line.and_then(|line| line.get("points")) {
            Some(points) => (points.split_whitespace().map(point).collect::<Option<_>>())
                .ok_or_else(|| {
                    self.file
                        .error(object, "its points are not pairs of numbers")
                })?,
            None if object.get("gid").is_some() || size == DVec2::ZERO => Vec::new(),
            None => vec![DVec2::ZERO, size.with_y(0.0), size, size.with_x(0.0)],
        };
        if corners.is_empty() {
            let back = if object.get("gid").is_some() {
                self.grid.to_tile_centre()
            } else {
                DVec2::ZERO
            };
            return Ok(vec![at + back]);
        }
        let turn = DVec2::from_angle(number("rotation")?.to_radians());
        for corner in &mut corners {
            *corner = at + self.grid.turned(*corner, turn);
        }
        Ok(corners)
    }
}

/// Its custom properties, and its class as `class`.
fn properties(object: &Element) -> BTreeMap<String, Property> {
    let mut all = BTreeMap::new();
    for property in object.properties() {
        let text = property.value();
        let value = match (property.get("type"), text.parse()) {
            (Some("bool"), _) => Property::Bool(text == "true"),
            (Some("int" | "object" | "float"), Ok(number)) => Property::Int(number),
            _ => Property::Text(text.to_owned()),
        };
        all.entry(property.name().to_owned()).or_insert(value);
    }
    if !object.class().is_empty() {
        let class = Property::Text(object.class().to_owned());
        all.entry("class".to_owned()).or_insert(class);
    }
    all
}
