//! A map's objects, each with what it takes from its template.

use std::collections::HashMap;

use glam::DVec2;

use super::figure::{Figure, pair};
use super::grid::Grid;
use super::laid::Mount;
use super::layers::{Layer, Layers};
use super::tilesets::{Tile, Tilesets};
use super::tree::{Document, Element};
use crate::Result;
use crate::files::Files;

/// The most objects in a map.
const MAX_OBJECTS: usize = 4096;
/// The most corners over all of their outlines.
const MAX_POINTS: usize = 1 << 18;

pub(super) struct Object<'a> {
    pub element: Element,
    pub layer: &'a Layer<'a>,
    /// Which of the drawn layers that is, unless it is a collision layer.
    pub drawn_in: Option<usize>,
    /// The global id of its tile, if it has one.
    pub global: Option<u32>,
    /// In the coordinates of its layer.
    pub figure: Figure,
}

/// Those that are not hidden, layer by layer in the order of the file.
pub(super) fn read<'a>(
    file: &Document,
    files: &mut Files,
    grid: Grid,
    (layers, tilesets): (&'a Layers<'a>, &Tilesets),
    notes: &mut Vec<String>,
) -> Result<Vec<Object<'a>>> {
    let drawn = layers
        .drawn
        .iter()
        .enumerate()
        .map(|(index, layer)| (Some(index), layer));
    let all = drawn.chain(layers.collision.iter().map(|layer| (None, layer)));
    let all = all.flat_map(|(index, layer)| {
        layer
            .element
            .all("object")
            .map(move |it| (index, layer, it))
    });
    if let Some((.., object)) = all.clone().nth(MAX_OBJECTS) {
        return Err(file.error(
            object,
            format!("a map may have at most {MAX_OBJECTS} objects"),
        ));
    }
    let mut templates: HashMap<&str, Document> = HashMap::new();
    let (mut objects, mut hidden, mut points) = (Vec::new(), Vec::new(), 0);
    for (drawn_in, layer, own) in all {
        let name = own.get("template");
        if let Some(name) = name.filter(|it| !templates.contains_key(it)) {
            let path = Files::resolve(&file.text.path, name);
            templates.insert(name, Document::read(files, &path, "template")?);
        }
        let template = name.map(|it| &templates[it]);
        let element = own.inheriting(
            template
                .and_then(|it| it.root.child("object"))
                .unwrap_or(&Element::default()),
        );
        if !element.is_visible() && drawn_in.is_some() {
            hidden.push(describe(&element));
            continue;
        }
        let mut global = file.optional(&element, "gid")?;
        if let Some((template, number)) = template.zip(global).filter(|_| own.get("gid").is_none())
        {
            global = tilesets.renumber(template, number);
            if global.is_none() {
                notes.push(format!(
                    "ignored the tile of {}: the map lacks its template's tileset",
                    describe(&element)
                ));
            }
        }
        let figure = Figure::read(file, &element, |step, turn| grid.turned(step, turn))?;
        points += figure.points.len();
        if points > MAX_POINTS {
            return Err(file.error(
                own,
                format!("a map's objects may have at most {MAX_POINTS} corners in all"),
            ));
        }
        objects.push(Object {
            element,
            layer,
            drawn_in,
            global,
            figure,
        });
    }
    if let [first, ..] = &*hidden {
        notes.push(format!(
            "ignored hidden objects ({}, such as {first})",
            hidden.len()
        ));
    }
    Ok(objects)
}

/// What a message calls an object.
pub(super) fn describe(object: &Element) -> String {
    match (object.name(), object.get("id")) {
        ("", Some(id)) => format!("object {id}"),
        ("", None) => "an object with no name".to_owned(),
        (name, _) => format!("{name:?}"),
    }
}

impl Object<'_> {
    /// How its tile is drawn, and where in the view the middle of the diamond under that is.
    pub fn mount(&self, file: &Document, grid: Grid, tile: &Tile) -> Result<(Mount, DVec2)> {
        let size = pair(file, &self.element, ["width", "height"])?;
        let size = match size.min_element() >= 0.01 {
            true => size,
            false => tile.drawn_size(tile.frames[0].0.size.as_dvec2(), grid.tile),
        };
        let usual = if grid.is_isometric() {
            "bottom"
        } else {
            "bottomleft"
        };
        let alignment = tile
            .tileset()
            .get("objectalignment")
            .filter(|&it| it != "unspecified");
        let part = |low: &str, high: &str| match alignment.unwrap_or(usual) {
            word if word.contains(low) => 0.0,
            word if word.contains(high) => 1.0,
            _ => 0.5,
        };
        let anchor = DVec2::new(part("left", "right"), part("top", "bottom"));
        let degrees: f64 = file.or_zero(&self.element, "rotation")?;
        let turned =
            |part: DVec2| DVec2::from_angle(degrees.to_radians()).rotate((part - anchor) * size);
        let step = match grid.is_flat() {
            true => turned(DVec2::splat(0.5)),
            false => turned(DVec2::new(0.5, 1.0)) - DVec2::Y * grid.tile.y / 2.0,
        };
        let place = grid.object_point(pair(file, &self.element, ["x", "y"])?);
        Ok((
            Mount::Object { size, degrees },
            place + grid.to_view() * step + self.layer.setting.offset,
        ))
    }
}
