//! A map's grid, and its layers with their groups flattened.

use crate::Error;
use glam::{DVec2, IVec2};

use super::data;
use super::tree::{Document, Element};
use crate::Result;
use crate::scene::{CELL, MAX_CELLS, MAX_Z};

pub(super) fn too_large(file: &Document, cells: IVec2, grid: Grid) -> Error {
    let cause = format!(
        "the map is {}×{} cells, and may be at most {MAX_CELLS}×{MAX_CELLS}",
        cells.x, cells.y
    );
    let help = match f64::from(grid.span) > CELL {
        true => "use fewer cells for each tile, or split the map",
        false => "split it into several maps",
    };
    file.error(&file.root, cause).with_help(help)
}

/// The most tiles over all of a map's layers.
const MAX_TILES: usize = 1 << 17;
/// The most tile layers.
const MAX_LAYERS: usize = 256;

/// How Tiled's places become pixels of the view from dock 0.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    /// A tile's diamond in Tiled's pixels.
    pub tile: DVec2,
    /// World units along a tile's side. Its diamond is twice that wide, and that tall.
    pub span: i32,
    stagger: Option<Stagger>,
}

#[derive(Clone, Copy)]
struct Stagger {
    along_x: bool,
    even: bool,
}

impl Grid {
    pub fn read(file: &Document, cells_per_tile: u8) -> Result<Self> {
        let map = &file.root;
        let stagger = match map.get("orientation") {
            Some("isometric") => None,
            Some("staggered") => Some(Stagger {
                along_x: map.get("staggeraxis") == Some("x"),
                even: map.get("staggerindex") == Some("even"),
            }),
            Some(other) => {
                let help = "choose Isometric or Isometric (Staggered) in Map Properties";
                let cause = format!("the map is {other}, not isometric");
                return Err(file.error(map, cause).with_help(help));
            }
            None => return Err(file.error(map, "this is not a Tiled map: it has no orientation")),
        };
        let (width, height) = (file.size(map, "tilewidth")?, file.size(map, "tileheight")?);
        Ok(Self {
            tile: DVec2::new(width.into(), height.into()),
            span: CELL as i32 * i32::from(cells_per_tile),
            stagger,
        })
    }

    /// Pixels of the view in one of Tiled's.
    pub fn scale(self) -> DVec2 {
        DVec2::new(2.0, 1.0) * f64::from(self.span) / self.tile
    }

    /// Where the top vertex of a tile's diamond is drawn.
    fn tile_top(self, IVec2 { x, y }: IVec2) -> IVec2 {
        let halves = match self.stagger {
            None => IVec2::new(x - y, x + y),
            Some(Stagger { along_x, even }) => {
                let shifted = |index: i32| (index & 1) ^ i32::from(even);
                // An even stagger moves as a whole, so that its diamonds fall on cells.
                match along_x {
                    true => IVec2::new(x + i32::from(even), 2 * y + shifted(x)),
                    false => IVec2::new(2 * x + shifted(y) + i32::from(even), y),
                }
            }
        };
        halves * IVec2::new(self.span, self.span / 2)
    }

    /// From a tile object's place to the middle of its diamond, in its layer's coordinates.
    pub fn to_tile_centre(self) -> DVec2 {
        match self.stagger {
            None => DVec2::splat(-self.tile.y / 2.0),
            Some(_) => self.tile * DVec2::new(0.5, -0.5),
        }
    }

    /// A step on an object layer, after the turn that Tiled makes on the screen.
    pub fn turned(self, step: DVec2, turn: DVec2) -> DVec2 {
        if self.stagger.is_some() {
            return turn.rotate(step);
        }
        let drawn =
            turn.rotate(DVec2::new(step.x - step.y, step.x + step.y) * self.tile) / self.tile;
        DVec2::new(drawn.y + drawn.x, drawn.y - drawn.x) / 2.0
    }

    /// Where a point of an object layer is drawn.
    pub fn object_point(self, at: DVec2) -> DVec2 {
        let span = f64::from(self.span);
        match self.stagger {
            None => DVec2::new(at.x - at.y, (at.x + at.y) / 2.0) * span / self.tile.y,
            Some(stagger) => at * self.scale() - DVec2::X * span * f64::from(!stagger.even),
        }
    }
}

/// What a layer has from itself and the groups around it.
#[derive(Clone, Copy)]
pub(super) struct Setting {
    /// In pixels of the view.
    pub offset: DVec2,
    /// Factors for red, green, blue and alpha: the tint and the opacity.
    pub tint: [f64; 4],
    /// The height in pixels that a property gives it.
    pub z: Option<f64>,
    visible: bool,
    collision: bool,
}

pub(super) struct TileLayer<'a> {
    pub element: &'a Element,
    pub setting: Setting,
    /// In the order of drawing: where each top vertex is, offset included, and the global id.
    pub tiles: Vec<(IVec2, u32)>,
}

#[derive(Default)]
pub(super) struct Layers<'a> {
    /// Lowest first; none is empty. Offsets are measured from the first one's.
    pub drawn: Vec<TileLayer<'a>>,
    pub collision: Vec<TileLayer<'a>>,
    pub objects: Vec<(&'a Element, Setting)>,
    pub notes: Vec<String>,
    slots: u64,
    tiles: usize,
}

impl<'a> Layers<'a> {
    pub fn read(file: &'a Document, grid: Grid) -> Result<Self> {
        let mut layers = Self::default();
        let setting = Setting {
            offset: DVec2::ZERO,
            tint: [1.0; 4],
            z: None,
            visible: true,
            collision: false,
        };
        layers.gather(file, grid, &file.root, setting)?;
        let Some(first) = layers.drawn.first().map(|layer| layer.setting.offset) else {
            return Err(file.error(&file.root, "the map has no visible tiles"));
        };
        let places = layers.drawn.iter().flat_map(|layer| &layer.tiles);
        let places = places.map(|(at, _)| IVec2::new(2 * at.y + at.x, 2 * at.y - at.x) / 2);
        let (min, max) = places.fold((IVec2::MAX, IVec2::MIN), |(a, b), at| {
            (a.min(at), b.max(at))
        });
        let cells = (max - min + grid.span) / CELL as i32;
        // Raised tiles are drawn up to a full height away from their cells.
        if cells.max_element() > MAX_CELLS as i32 + (i32::from(MAX_Z) + 1) / CELL as i32 {
            return Err(too_large(file, cells, grid));
        }
        for layer in layers.drawn.iter_mut().chain(&mut layers.collision) {
            layer.setting.offset = (layer.setting.offset - first).round();
            for (at, _) in &mut layer.tiles {
                *at += layer.setting.offset.as_ivec2();
            }
        }
        for (_, setting) in &mut layers.objects {
            setting.offset -= first;
        }
        Ok(layers)
    }

    fn gather(
        &mut self,
        file: &'a Document,
        grid: Grid,
        group: &'a Element,
        outer: Setting,
    ) -> Result<()> {
        for element in &group.children {
            let (tag, name) = (element.tag.as_str(), element.name());
            if !matches!(tag, "group" | "layer" | "objectgroup" | "imagelayer") {
                continue;
            }
            if tag == "imagelayer" {
                self.notes.push(format!("ignored the image layer {name:?}"));
                continue;
            }
            let setting = Setting::read(file, grid, element, outer)?;
            match tag {
                "group" => self.gather(file, grid, element, setting)?,
                "objectgroup" => self.objects.push((element, setting)),
                _ if setting.collision || setting.visible => {
                    self.add(file, grid, element, setting)?
                }
                _ => self
                    .notes
                    .push(format!("ignored the hidden layer {name:?}")),
            }
        }
        Ok(())
    }

    fn add(
        &mut self,
        file: &Document,
        grid: Grid,
        element: &'a Element,
        setting: Setting,
    ) -> Result<()> {
        let mut tiles = data::read(file, element, &mut self.slots)?;
        self.tiles += tiles.len();
        if self.tiles > MAX_TILES || self.drawn.len() + self.collision.len() >= MAX_LAYERS {
            let cause = format!("a map may have at most {MAX_TILES} tiles in {MAX_LAYERS} layers");
            return Err(file.error(element, cause));
        }
        for (at, _) in &mut tiles {
            *at = grid.tile_top(*at);
        }
        tiles.sort_by_key(|(at, _)| (at.y, at.x));
        let layer = TileLayer {
            element,
            setting,
            tiles,
        };
        if setting.collision {
            let note = format!(
                "the layer {:?} blocks cells and is not drawn",
                element.name()
            );
            self.notes.push(note);
            self.collision.push(layer);
        } else if !layer.tiles.is_empty() && setting.tint[3] > 0.0 {
            self.drawn.push(layer);
        }
        Ok(())
    }
}

impl Setting {
    fn read(file: &Document, grid: Grid, layer: &Element, outer: Self) -> Result<Self> {
        let own = DVec2::new(
            file.or_zero(layer, "offsetx")?,
            file.or_zero(layer, "offsety")?,
        );
        let offset = outer.offset + own * grid.scale();
        let level = file.number_property(layer, "level")?;
        let z = file
            .number_property(layer, "z")?
            .map(|z| z * grid.scale().y);
        let z = z
            .or(level.map(|level| level * f64::from(grid.span)))
            .or(outer.z);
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
        tint[3] *= file
            .optional(layer, "opacity")?
            .unwrap_or(1.0f64)
            .clamp(0.0, 1.0);
        let named = layer.name().to_lowercase().contains("collision");
        Ok(Self {
            offset,
            tint,
            z: z.map(f64::round),
            visible: outer.visible && !matches!(layer.get("visible"), Some("0" | "false")),
            collision: layer.flag("collision").unwrap_or(named || outer.collision),
        })
    }

    /// The height that the author gave the layer, by a property or by shifting it up or down.
    pub fn stated_z(self) -> Option<f64> {
        self.z.or((self.offset.y != 0.0).then_some(-self.offset.y))
    }

    pub fn is_collision(self) -> bool {
        self.collision
    }
}

/// Reads `#rrggbb` or `#aarrggbb` as red, green, blue and alpha.
pub(super) fn argb(text: &str) -> Option<[u8; 4]> {
    let digits = text.trim().trim_start_matches('#');
    let [a, r, g, b] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some([r, g, b, if digits.len() > 6 { a } else { 255 }])
}
