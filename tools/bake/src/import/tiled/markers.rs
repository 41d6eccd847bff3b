//! Objects become markers. Those with an area become regions too, and may be in walkers' way.

use std::collections::BTreeMap;

use dimetric::space::Cell;
use glam::DVec2;

use super::barriers;
use super::figure::Figure;
use super::objects::{Object, describe};
use super::pictures::ObjectTile;
use super::properties::{blocking, inherit};
use super::shape::unproject;
use super::solved::Solved;
use crate::geometry::bounds;
use crate::scene::{CELL, Marker, Property, Region, Scene};

impl Solved<'_> {
    pub fn add_objects(&self, scene: &mut Scene) {
        let (mut outside, mut texts) = (Vec::new(), Vec::new());
        for (object, tile) in self.objects.iter().zip(&self.pictures.objects) {
            if !self.add_object(scene, object, tile.as_ref()) {
                outside.push(describe(&object.element));
            } else if object.element.child("text").is_some() {
                texts.push(describe(&object.element));
            }
        }
        for (names, what) in [
            (outside, "ignored objects that are off the map"),
            (texts, "text objects are markers, and are not drawn"),
        ] {
            if let [first, ..] = &*names {
                scene
                    .warnings
                    .push(format!("{what} ({}), such as {first}", names.len()));
            }
        }
    }

    /// Whether it is on the map.
    fn add_object(&self, scene: &mut Scene, object: &Object, tile: Option<&ObjectTile>) -> bool {
        let (element, layer) = (&object.element, object.layer);
        let drawn = match tile {
            None => object
                .figure
                .mapped(|at| self.grid.object_point(at) + layer.setting.offset),
            Some(tile) => Figure {
                points: vec![tile.middle],
                closed: true,
            },
        };
        if drawn.points.iter().any(|at| at.abs().max_element() > 1e8) {
            return false;
        }
        // The author clicked on what was to be seen there. A collision shape lies on the grid.
        let body = tile.and_then(|it| self.bodies.of_stamp[it.stamp?]);
        let seen = match body {
            Some(body) => Some(self.bodies.all[body].lift),
            None => self
                .columns
                .hit(drawn.middle(), f64::MAX)
                .filter(|it| it.on_top)
                .map(|it| it.z),
        };
        let z = layer
            .setting
            .z
            .or(seen.filter(|_| !layer.setting.collision));
        let z = z.or(layer.told().z).unwrap_or(0.0);
        let ground = drawn.mapped(|at| (unproject(at, z) + self.shift).truncate());
        let map = barriers::whole(&scene.grid);
        let blocks = blocking(element)
            .or(layer.setting.blocking)
            .map(|it| it.blocked);
        let has_size = ground.points.len() > 1;
        if blocks.unwrap_or(layer.setting.collision)
            && (has_size || layer.setting.collision && tile.is_some())
        {
            let heights = layer
                .setting
                .z
                .map(|z| (z + self.shift.z, z + self.shift.z + self.span));
            barriers::add_figure(&mut scene.grid, &ground, map, heights);
        }
        if layer.setting.collision {
            return true;
        }
        let class = Some(element.class()).filter(|it| !it.is_empty());
        let class = class.or(tile.map(|it| it.class)).unwrap_or_default();
        let names = [element.name(), class, layer.element.name()];
        let name = names
            .into_iter()
            .find(|it| !it.is_empty())
            .unwrap_or("object")
            .to_owned();
        let mut properties = BTreeMap::new();
        for source in [element]
            .into_iter()
            .chain(tile.into_iter().flat_map(|it| it.entries.clone()))
        {
            inherit(&mut properties, source);
        }
        if !class.is_empty() {
            properties
                .entry("class".to_owned())
                .or_insert(Property::Text(class.to_owned()));
        }
        let (min, max) = bounds(ground.points.iter().copied());
        let area = barriers::cells(min, max, 0.0).overlap(map);
        if area.area() > 0 && ground.closed && element.child("text").is_none() {
            scene.regions.push(Region {
                name: name.clone(),
                corner: Cell::new(area.min.x as _, area.min.y as _),
                size: area.size().to_array().map(|side| side as u16),
                properties: properties.clone(),
            });
        }
        // Sums of sines leave the middle of an ellipse a hair off, which may be in the next cell.
        let place: DVec2 = (ground.middle() * 65536.0).round() / 65536.0;
        let (cell, z) = ((place / CELL).floor(), z + self.shift.z);
        let Some(found) = scene.grid.get(cell.x as i32, cell.y as i32) else {
            return area.area() > 0;
        };
        let floors = found
            .ground
            .into_iter()
            .chain(found.deck.map(|deck| deck.floor));
        let floors = floors.map(|floor| floor.z_at(place - cell * CELL));
        let nearest = floors.min_by(|a, b| (a - z).abs().total_cmp(&(b - z).abs()));
        scene.markers.push(Marker {
            name,
            position: place.extend(nearest.unwrap_or(z.max(0.0))),
            properties,
        });
        true
    }
}
