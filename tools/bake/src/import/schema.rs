//! The keys of a scene file, as docs/scene-format.md describes them.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use super::values::{
    Compass, Corner, Extent, Hex, List, Pixels, Point, Points, Real, Rect, Short, Textures, Value,
    Whole,
};
use crate::TurnQuality;

pub(super) type Name = Spanned<String>;
type Steps = Whole<0, 1023>;
/// A storey of a room, or a level of a cell, from 0.
pub(super) type Nth = Spanned<Whole<0, 7>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Document {
    pub step: Option<Whole<1, 64>>,
    pub sky: Option<List<Hex, 2>>,
    pub turn_steps: Option<Whole<0, 16>>,
    pub turn_quality: Option<TurnQuality>,
    pub only_dock: Option<Whole<0, 3>>,
    pub rom_budget_kb: Option<Whole<1, 32768>>,
    pub animation_ticks: Option<Whole<1, 255>>,
    #[serde(default)]
    pub interior: bool,
    pub grid: Grid,
    pub light: Option<Light>,
    pub painting: Option<Painting>,
    #[serde(default)]
    pub legend: BTreeMap<Name, Name>,
    #[serde(default)]
    pub materials: BTreeMap<String, Spanned<Material>>,
    #[serde(default)]
    pub ramp: Vec<Spanned<Ramp>>,
    #[serde(default)]
    pub bridge: Vec<Spanned<Bridge>>,
    #[serde(default)]
    pub room: Vec<Spanned<Room>>,
    #[serde(default)]
    pub fence: Vec<Spanned<Fence>>,
    #[serde(default)]
    pub solid: Vec<Spanned<Solid>>,
    #[serde(default)]
    pub props: PropKinds,
    #[serde(default)]
    pub prop: Vec<Spanned<Prop>>,
    #[serde(default)]
    pub switch: Vec<Switch>,
    #[serde(default)]
    pub marker: Vec<Marker>,
    #[serde(default)]
    pub region: Vec<Region>,
}

pub(super) type PropKinds = BTreeMap<String, Vec<Spanned<Solid>>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Grid {
    pub heights: Spanned<String>,
    pub materials: Option<Spanned<String>>,
    pub blocked: Option<Spanned<String>>,
    pub water: Option<Spanned<String>>,
    #[serde(default)]
    pub tags: BTreeMap<Name, Spanned<String>>,
    pub material: Option<Name>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Light {
    pub sun: Option<Spanned<List<Real<-1000, 1000>, 3>>>,
    pub shadows: Option<bool>,
    pub cool: Option<Hex>,
    pub warm: Option<Hex>,
    pub ambient: Option<Hex>,
    #[serde(default)]
    pub glow: Vec<Hex>,
    #[serde(default)]
    pub lamp: Vec<Lamp>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Lamp {
    pub at: Spanned<Point>,
    pub height: Option<Pixels>,
    pub z: Option<Pixels>,
    #[serde(default)]
    pub deck: bool,
    pub level: Option<Nth>,
    pub storey: Option<Nth>,
    #[serde(alias = "color")]
    pub colour: Option<Hex>,
    pub radius: Option<Real<1, 16>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Material {
    pub top: Option<Spanned<Textures>>,
    pub side: Option<Spanned<Textures>>,
    pub strata: Option<Spanned<Textures>>,
    pub lip: Option<Spanned<Textures>>,
    pub border: Option<bool>,
    #[serde(default)]
    pub tags: Vec<Name>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Ramp {
    pub at: Spanned<Corner>,
    pub size: Option<Extent>,
    pub up: Compass,
    pub rise: Option<Whole<1, 1023>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Bridge {
    pub at: Spanned<Corner>,
    pub size: Option<Extent>,
    pub height: Spanned<Steps>,
    pub up: Option<Compass>,
    pub rise: Option<Whole<1, 1023>>,
    pub thickness: Option<Whole<1, 255>>,
    pub material: Option<Name>,
    #[serde(default)]
    pub blocked: bool,
    pub switch: Option<Name>,
    pub state: Option<Name>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Fence {
    pub from: Spanned<Corner>,
    pub to: Spanned<Corner>,
    pub image: Option<Spanned<Textures>>,
    #[serde(default)]
    pub deck: bool,
    pub height: Option<Whole<1, 255>>,
    pub level: Option<Nth>,
    pub storey: Option<Nth>,
    pub visible: Option<bool>,
    pub switch: Option<Name>,
    pub state: Option<Name>,
    #[serde(default)]
    pub without: Vec<Hex>,
    pub painted: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Room {
    pub name: Option<String>,
    pub at: Spanned<Corner>,
    pub size: Extent,
    pub storeys: Option<Whole<1, 8>>,
    pub height: Option<Whole<32, 127>>,
    pub floor: Option<Name>,
    pub walls: Option<Name>,
    pub trim: Option<Name>,
    pub roof: Option<Name>,
    pub roof_shape: Option<RoofShape>,
    pub roof_height: Option<Whole<1, 255>>,
    pub ridge: Option<Axis>,
    #[serde(default)]
    pub doors: Vec<Spanned<Short<Opening>>>,
    #[serde(default)]
    pub windows: Vec<Spanned<Short<Opening>>>,
    pub window: Option<Spanned<Textures>>,
    pub stairs: Option<Spanned<Vec<Spanned<Flight>>>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum RoofShape {
    Gable,
    Flat,
    None,
}

/// A door or a window.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Opening {
    pub side: Compass,
    pub at: Option<Whole<0, 127>>,
    pub width: Option<Whole<1, 128>>,
    pub storey: Option<Whole<0, 7>>,
    pub switch: Option<Name>,
    pub state: Option<Name>,
}

impl From<Compass> for Opening {
    fn from(side: Compass) -> Self {
        Self {
            side,
            at: None,
            width: None,
            storey: None,
            switch: None,
            state: None,
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Flight {
    pub at: Corner,
    pub up: Compass,
    pub length: Option<Whole<1, 16>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Shape {
    #[default]
    Box,
    Gable,
    Shed,
    Cylinder,
    Dome,
    Ball,
    Canopy,
    Cross,
    Panel,
    Polygon,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Axis {
    X,
    Y,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Walk {
    Blocked,
    Top,
    Through,
    Wall,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Solid {
    pub shape: Shape,
    pub name: Option<Name>,
    pub at: Option<Point>,
    pub centre: Option<Point>,
    pub size: Option<Spanned<List<Real<0, 128>, 2>>>,
    pub z: Option<Pixels>,
    pub on: Option<Name>,
    pub storey: Option<Nth>,
    pub visible: Option<bool>,
    pub height: Option<Pixels>,
    pub material: Option<Name>,
    pub image: Option<Spanned<Textures>>,
    #[serde(default)]
    pub faces: BTreeMap<Name, Look>,
    pub outline: Option<Hex>,
    pub walk: Option<Walk>,
    pub switch: Option<Name>,
    pub state: Option<Name>,
    pub ridge: Option<Axis>,
    pub up: Option<Compass>,
    pub facing: Option<Compass>,
    pub overhang: Option<Real<0, 4>>,
    pub thickness: Option<Pixels>,
    pub taper: Option<Real<0, 1>>,
    pub points: Option<Spanned<Vec<List<Real<-1023, 1023>, 3>>>>,
    pub outward: Option<List<Real<-1000, 1000>, 3>>,
    pub donor: Option<Name>,
    pub painted: Option<bool>,
    pub trace: Option<Spanned<Vec<List<Real<0, 8192>, 2>>>>,
    #[serde(default)]
    pub without: Vec<Hex>,
}

/// What one face of a solid shows.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Look {
    pub material: Option<Name>,
    pub image: Option<Spanned<Textures>>,
    pub donor: Option<Name>,
    pub painted: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Prop {
    pub kind: Name,
    pub at: Spanned<Points>,
    pub z: Option<Pixels>,
    pub level: Option<Nth>,
    pub storey: Option<Nth>,
    pub turn: Option<Whole<-3, 3>>,
    pub scale: Option<Real<0, 1024>>,
    pub walk: Option<Walk>,
    pub switch: Option<Name>,
    pub state: Option<Name>,
    pub painted: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Switch {
    pub name: Name,
    pub states: Spanned<Vec<Name>>,
    #[serde(default)]
    pub shadows: bool,
    #[serde(default)]
    pub blocks: BTreeMap<Name, Vec<Spanned<Corner>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Marker {
    pub name: String,
    pub at: Spanned<Point>,
    pub z: Option<Pixels>,
    #[serde(default)]
    pub deck: bool,
    pub level: Option<Nth>,
    pub storey: Option<Nth>,
    #[serde(default)]
    pub properties: BTreeMap<String, Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Region {
    pub name: String,
    pub at: Spanned<Corner>,
    pub size: Option<Extent>,
    pub level: Option<Nth>,
    pub storey: Option<Nth>,
    pub heights: Option<Spanned<List<Whole<0, 1023>, 2>>>,
    #[serde(default)]
    pub properties: BTreeMap<String, Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Painting {
    pub image: Name,
    pub origin: Spanned<List<Whole<-8192, 8192>, 2>>,
    #[serde(default)]
    pub details: Vec<Rect>,
}
