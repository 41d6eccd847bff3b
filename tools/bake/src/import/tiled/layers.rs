//! A map's layers, with their groups flattened.

use glam::{DVec2, IVec2};

use super::blend::Blend;
use super::data;
use super::grid::Grid;
use super::levels::Told;
use super::overrides::Overrides;
use super::properties::{Blocking, blocking};
use super::tree::{Document, Element};
use crate::Result;
use crate::scene::{CELL, MAX_CELLS, MAX_Z};

/// The most tiles over all of a map's layers.
const MAX_TILES: usize = 1 << 17;
/// The most layers that are drawn or that block cells.
const MAX_LAYERS: usize = 256;
/// Words that make the number after them in a layer's name its level.
const LEVEL_WORDS: [&str; 8] = [
    "level",
    "lvl",
    "floor",
    "storey",
    "story",
    "height",
    "elevation",
    "z",
];

/// What a layer has from itself and the groups around it.
#[derive(Clone, Copy)]
pub(super) struct Setting {
    /// In pixels of the view.
    pub offset: DVec2,
    /// Factors for red, green, blue and alpha: the tint and the opacity.
    pub tint: [f64; 4],
    pub blend: Blend,
    /// The height in pixels that a property gives it.
    pub z: Option<f64>,
    pub blocking: Option<Blocking>,
    pub water: Option<bool>,
    pub collision: bool,
    /// The level that its name tells.
    number: Option<i32>,
    visible: bool,
    parallax: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Tiles,
    Objects,
    Image,
}

/// A tile of a layer.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    /// Its column and row.
    pub cell: IVec2,
    /// Where its top vertex is drawn, the layer's offset included.
    pub at: IVec2,
    pub global: u32,
}

pub(super) struct Layer<'a> {
    pub element: &'a Element,
    pub setting: Setting,
    pub role: Role,
    /// In the order of drawing.
    pub tiles: Vec<Placed>,
}

#[derive(Default)]
pub(super) struct Layers<'a> {
    /// Lowest first; none is empty. Offsets are measured from that of the lowest layer of tiles.
    pub drawn: Vec<Layer<'a>>,
    pub collision: Vec<Layer<'a>>,
    /// The name of every layer and group, hidden or not.
    pub names: Vec<&'a str>,
    pub notes: Vec<String>,
    slots: u64,
    tiles: usize,
}

/// What every layer is read with.
#[derive(Clone, Copy)]
struct Reader<'a, 'o> {
    file: &'a Document,
    grid: Grid,
    overrides: &'o Overrides,
}

impl<'a> Layers<'a> {
    pub fn read(file: &'a Document, grid: Grid, overrides: &Overrides) -> Result<Self> {
        let mut layers = Self::default();
        let setting = Setting {
            offset: DVec2::ZERO,
            tint: [1.0; 4],
            blend: Blend::Normal,
            z: grid.is_flat().then_some(0.0),
            blocking: None,
            water: None,
            collision: false,
            number: None,
            visible: true,
            parallax: false,
        };
        let reader = Reader {
            file,
            grid,
            overrides,
        };
        layers.gather(reader, &file.root, setting)?;
        let places = layers.drawn.iter().flat_map(|layer| &layer.tiles);
        let places =
            places.map(|Placed { at, .. }| IVec2::new(2 * at.y + at.x, 2 * at.y - at.x) / 2);
        let bounds = places
            .map(|at| (at, at))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let cells = bounds.map_or(IVec2::ZERO, |(min, max)| {
            (max - min + grid.span) / CELL as i32
        });
        // Raised tiles are drawn up to a full height away from their cells.
        if cells.max_element() > MAX_CELLS as i32 + (i32::from(MAX_Z) + 1) / CELL as i32 {
            return Err(grid.too_large(file, cells));
        }
        let first = layers
            .lowest()
            .map_or(DVec2::ZERO, |it| layers.drawn[it].setting.offset);
        for layer in layers.drawn.iter_mut().chain(&mut layers.collision) {
            layer.setting.offset -= first;
            if layer.role == Role::Tiles {
                layer.setting.offset = layer.setting.offset.round();
            }
            layer
                .tiles
                .iter_mut()
                .for_each(|it| it.at += layer.setting.offset.as_ivec2());
        }
        Ok(layers)
    }

    /// The first of the drawn layers that is one of tiles.
    pub fn lowest(&self) -> Option<usize> {
        self.drawn.iter().position(|it| it.role == Role::Tiles)
    }

    fn gather(&mut self, reader: Reader<'a, '_>, group: &'a Element, outer: Setting) -> Result<()> {
        for element in &group.children {
            let role = match element.tag.as_str() {
                "layer" => Some(Role::Tiles),
                "objectgroup" => Some(Role::Objects),
                "imagelayer" => Some(Role::Image),
                "group" => None,
                _ => continue,
            };
            self.names.push(element.name());
            let setting = Setting::read(reader, element, outer, &mut self.notes)?;
            match role {
                None => self.gather(reader, element, setting)?,
                Some(role) => self.add(reader, element, setting, role)?,
            }
        }
        Ok(())
    }

    fn add(
        &mut self,
        reader: Reader,
        element: &'a Element,
        setting: Setting,
        role: Role,
    ) -> Result<()> {
        let (Reader { file, grid, .. }, name) = (reader, element.name());
        let repeats = ["repeatx", "repeaty"]
            .iter()
            .any(|it| matches!(element.get(it), Some("1" | "true")));
        let source = element.child("image").and_then(|it| it.get("source"));
        let left_out = match role {
            Role::Image if setting.collision => Some(format!(
                "the image layer {name:?}: an image cannot block cells"
            )),
            _ if !setting.visible && !setting.collision => {
                Some(format!("the hidden layer {name:?}"))
            }
            Role::Image if source.is_none_or(str::is_empty) => {
                Some(format!("the image layer {name:?}, which names no image"))
            }
            Role::Image if repeats || setting.parallax => Some(format!(
                "the image layer {name:?}, which is a backdrop: it repeats or has parallax"
            )),
            _ => None,
        };
        if let Some(what) = left_out {
            self.notes.push(format!("ignored {what}"));
            return Ok(());
        } else if setting.parallax {
            self.notes
                .push(format!("ignored the parallax of the layer {name:?}"));
        }
        let mut tiles = data::read(file, element, &mut self.slots)?;
        self.tiles += tiles.len();
        if self.tiles > MAX_TILES || self.drawn.len() + self.collision.len() >= MAX_LAYERS {
            let cause = format!("a map may have at most {MAX_TILES} tiles in {MAX_LAYERS} layers");
            return Err(file.error(element, cause));
        }
        tiles.sort_by_key(|it| grid.order(it.0));
        let place = |(cell, global)| Placed {
            cell,
            at: grid.tile_top(cell),
            global,
        };
        let layer = Layer {
            element,
            setting,
            role,
            tiles: tiles.into_iter().map(place).collect(),
        };
        let has_content = match role {
            Role::Tiles => !layer.tiles.is_empty() && setting.tint[3] > 0.0,
            Role::Objects => element.child("object").is_some(),
            Role::Image => setting.tint[3] > 0.0,
        };
        if setting.collision {
            self.notes
                .push(format!("the layer {name:?} blocks cells and is not drawn"));
            self.collision.push(layer);
        } else if has_content {
            self.drawn.push(layer);
        }
        Ok(())
    }
}

impl Layer<'_> {
    /// The height that the author gave it, by a property or by shifting it up or down.
    pub fn told(&self) -> Told {
        let Setting {
            offset, z, number, ..
        } = self.setting;
        let shifted = offset.y != 0.0 && self.role != Role::Image;
        Told {
            z: z.or(shifted.then_some(-offset.y)),
            number,
        }
    }
}

impl Setting {
    fn read(reader: Reader, layer: &Element, outer: Self, notes: &mut Vec<String>) -> Result<Self> {
        let (Reader { file, grid, .. }, name) = (reader, layer.name());
        let rule = reader.overrides.layer(name);
        // Before Tiled 0.15, an image layer's offset was its `x` and `y`.
        let keys = match layer.tag == "imagelayer"
            && layer.get("offsetx").or(layer.get("offsety")).is_none()
        {
            true => ["x", "y"],
            false => ["offsetx", "offsety"],
        };
        let own = DVec2::new(file.or_zero(layer, keys[0])?, file.or_zero(layer, keys[1])?);
        let offset = outer.offset + grid.to_view() * own;
        let height = |z: Option<f64>, level: Option<f64>| {
            z.map(|z| z * grid.scale().y)
                .or(level.map(|it| it * f64::from(grid.span)))
        };
        let stated = match height(rule.z.map(|it| it.0), rule.level.map(|it| it.0)) {
            None => height(
                file.number_property(layer, "z")?,
                file.number_property(layer, "level")?,
            ),
            overridden => overridden,
        };
        if stated.is_some() && grid.is_flat() {
            notes.push(format!(
                "ignored the height of the layer {name:?}: an orthogonal map is one floor"
            ));
        }
        let z = stated.filter(|_| !grid.is_flat()).or(outer.z);
        let shift = if layer.tag == "layer" {
            offset.abs().max_element()
        } else {
            0.0
        };
        if shift.max(z.unwrap_or(0.0).abs()) > f64::from(MAX_Z) {
            let cause = format!("a layer may be shifted or raised by at most {MAX_Z} px");
            return Err(file.error(layer, cause));
        }
        let color = layer.get("tintcolor").and_then(argb).unwrap_or([255; 4]);
        let mut tint: [f64; 4] =
            std::array::from_fn(|i| outer.tint[i] * f64::from(color[i]) / 255.0);
        tint[3] *= opacity(file, layer)?;
        let mode = layer.get("mode").filter(|&it| it != "normal");
        let blend = mode.and_then(Blend::named);
        if let (Some(mode), None) = (mode, blend) {
            notes.push(format!(
                "ignored the blend mode {mode:?} of the layer {name:?}"
            ));
        }
        let parallax = [
            file.optional(layer, "parallaxx")?,
            file.optional(layer, "parallaxy")?,
        ];
        let named = name.to_lowercase().contains("collision");
        Ok(Self {
            offset,
            tint,
            blend: blend.unwrap_or(outer.blend),
            z: z.map(f64::round),
            blocking: rule
                .blocked
                .map(Blocking::own)
                .or(blocking(layer))
                .or(outer.blocking),
            water: rule.water.or(layer.flag("water")).or(outer.water),
            collision: (rule.collision.or(layer.flag("collision")))
                .unwrap_or(named || outer.collision),
            number: level_in_name(name).or(outer.number),
            visible: rule.visible.unwrap_or(outer.visible && layer.is_visible()),
            parallax: outer.parallax || parallax.iter().flatten().any(|&it: &f64| it != 1.0),
        })
    }
}

/// That of a layer or an object, from 0 to 1.
pub(super) fn opacity(file: &Document, element: &Element) -> Result<f64> {
    Ok(file
        .optional(element, "opacity")?
        .unwrap_or(1.0f64)
        .clamp(0.0, 1.0))
}

/// 3 for `level 3`, `Floor_3` or `z3 roofs`.
fn level_in_name(name: &str) -> Option<i32> {
    let name = name.to_lowercase();
    let (before, rest) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
    let word = before
        .split(|c: char| !c.is_alphabetic())
        .rfind(|it| !it.is_empty())?;
    let number: u8 = rest
        .split(|c: char| !c.is_ascii_digit())
        .next()?
        .parse()
        .ok()?;
    LEVEL_WORDS.contains(&word).then_some(number.into())
}

/// Reads `#rrggbb` or `#aarrggbb` as red, green, blue and alpha.
pub(super) fn argb(text: &str) -> Option<[u8; 4]> {
    let digits = text.trim().trim_start_matches('#');
    let [a, r, g, b] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some([r, g, b, if digits.len() > 6 { a } else { 255 }])
}
