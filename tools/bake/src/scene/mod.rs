//! A map as every importer yields it: textured faces, a walk grid, and what the game looks up.
//!
//! Positions are in world units (16 a cell) along x and y, and in pixels along z.

mod color;
mod cutaway;
mod face;
mod interior;
mod texture;
mod walk;

pub use face::SwitchState;
use std::collections::BTreeMap;
use std::path::PathBuf;
pub use texture::Origin;
pub(crate) use walk::CELL;

use crate::turn::TurnChoice;
use dimetric::internal::format;
use dimetric::space::{Cell, ViewPos};
pub(crate) use dimetric::terrain::{Ramp, Side};
use glam::DVec3;

pub use color::Color;
pub use cutaway::Cutaway;
pub(crate) use cutaway::{SLAB, STUB, WALL_REACH, is_in, is_over};
pub use face::{Edge, Face, Plane, Vertex};
pub(crate) use face::{Z_SCALE, plane_axes, true_normal};
pub use texture::Texture;
pub(crate) use texture::{Note, rgba};
pub(crate) use walk::Direction;
pub(crate) use walk::MAX_LEVELS;
pub use walk::{Deck, Floor, Storey, WalkCell, WalkGrid};

/// The most cells along a map's side.
pub(crate) const MAX_CELLS: usize = format::MAX_CELLS;
/// The greatest height of anything, in pixels. The least is 0.
pub(crate) const MAX_Z: u16 = format::MAX_HEIGHT as u16;
/// Pixels in a step of height, unless the map says otherwise.
pub(crate) const DEFAULT_STEP: u8 = 6;
/// The most cells along a piece's side.
pub(crate) const MAX_PIECE_CELLS: usize = 8;
/// The clear height that a walker needs, in pixels.
pub(crate) const HEADROOM: u16 = 24;
/// The most phases of a map's animation clock.
pub(crate) const MAX_PHASES: usize = 8;
/// The most switches in a map.
pub(crate) const MAX_SWITCHES: usize = format::MAX_SWITCHES;
/// The most states of a switch.
pub(crate) const MAX_STATES: usize = 4;
/// The most tags in a map.
pub(crate) const MAX_TAGS: usize = 16;
/// The colours that a map may use over all its angles: all entries but the backdrop.
pub const MAX_COLORS: usize = format::PALETTE_LEN - 1;

/// Everything that is known about a map before it is baked.
#[derive(Clone, Debug)]
pub struct Scene {
    /// The file that the map came from.
    pub source: PathBuf,
    /// Every file that was read for it, the source first.
    pub files: Vec<PathBuf>,
    /// Things that did not stop the import but that the author should hear of.
    pub warnings: Vec<String>,
    /// What is probably a slip but may be meant, so that only `dimetric check` tells of it.
    pub advice: Vec<String>,
    /// What is drawn. Of two faces in one plane, the later is seen.
    pub faces: Vec<Face>,
    /// What [`Face::texture`] counts in.
    pub textures: Vec<Texture>,
    /// What [`Face::piece`] counts in.
    pub pieces: Vec<Piece>,
    /// The colour of each outlined thing: what [`Face::outline`] counts in.
    pub outlines: Vec<Color>,
    /// Where walkers may go.
    pub grid: WalkGrid,
    /// The names of the bits of [`WalkCell::tags`], lowest first.
    pub tags: Vec<String>,
    /// Named points.
    pub markers: Vec<Marker>,
    /// Named rectangles of cells.
    pub regions: Vec<Region>,
    /// The heights and the level of those regions that have any, by their places in `regions`.
    pub(crate) region_heights: BTreeMap<usize, format::RegionHeights>,
    /// Each storey of each building.
    pub cutaways: Vec<Cutaway>,
    /// The pieces that are the upper parts of walls, which a cutaway may take away.
    pub(crate) walls: Vec<usize>,
    /// Whether the whole map is to be an interior.
    pub interior: bool,
    /// Once it has been made one, what is cut down in every view.
    pub(crate) indoors: interior::Indoors,
    /// Scenery that the game changes.
    pub switches: Vec<Switch>,
    /// The clock of animated textures.
    pub clock: Clock,
    /// Pixels in one step of height.
    pub step: u8,
    /// The backdrop's colours at the top and at the bottom of the screen.
    pub sky: [Color; 2],
    /// What the author has asked of the turn.
    pub turn: TurnChoice,
    /// The most bytes of ROM that the map should take, if the author chose it.
    pub rom_budget: Option<u64>,
    /// The sun.
    pub light: Light,
    /// The picture that the faces took their pixels from, if any.
    pub painting: Option<Painting>,
}

impl Scene {
    /// A scene with no faces and the default settings, for an importer to fill.
    pub fn new(source: impl Into<PathBuf>, grid: WalkGrid) -> Self {
        Self {
            source: source.into(),
            files: Vec::new(),
            warnings: Vec::new(),
            advice: Vec::new(),
            region_heights: BTreeMap::new(),
            cutaways: Vec::new(),
            walls: Vec::new(),
            interior: false,
            indoors: Default::default(),
            faces: Vec::new(),
            textures: Vec::new(),
            pieces: Vec::new(),
            outlines: Vec::new(),
            grid,
            tags: Vec::new(),
            markers: Vec::new(),
            regions: Vec::new(),
            switches: Vec::new(),
            clock: Clock::STILL,
            step: DEFAULT_STEP,
            sky: [
                Color::from_rgb8([0x58, 0x88, 0xd0]),
                Color::from_rgb8([0xc8, 0xe0, 0xf0]),
            ],
            turn: TurnChoice::default(),
            rom_budget: None,
            light: Light::default(),
            painting: None,
        }
    }

    /// Adds a texture and returns its number.
    pub fn add_texture(&mut self, texture: Texture) -> usize {
        self.textures.push(texture);
        self.textures.len() - 1
    }

    /// Adds faces as one new piece, or as several if they reach further than a piece may. Faces
    /// are cut to fit, and at z = 0; those with no area are dropped.
    pub fn add_piece(&mut self, name: &str, faces: impl IntoIterator<Item = Face>) {
        let faces: Vec<Face> = faces
            .into_iter()
            .filter_map(|face| face.clipped(DVec3::Z, 0.0))
            .collect();
        let corners = || faces.iter().flat_map(Face::positions);
        let (Some(min), Some(max)) = (corners().reduce(DVec3::min), corners().reduce(DVec3::max))
        else {
            return;
        };
        let reach = MAX_PIECE_CELLS as f64 * CELL;
        for axis in [DVec3::X, DVec3::Y] {
            if (max - min).dot(axis) > reach + 1e-6 {
                let cut = ((min + max).dot(axis) / 2.0 / CELL).round() * CELL;
                let (mut near, mut far) = (Vec::new(), Vec::new());
                for face in &faces {
                    if face.positions().all(|at| at.dot(axis) <= cut) {
                        near.push(face.clone());
                    } else {
                        near.extend(face.clipped(-axis, -cut));
                        far.extend(face.clipped(axis, cut));
                    }
                }
                self.add_piece(name, near);
                self.add_piece(name, far);
                return;
            }
        }
        let piece = self.pieces.len();
        let name = name.to_owned();
        self.pieces.push(Piece { name, min, max });
        self.faces
            .extend(faces.into_iter().map(|face| Face { piece, ..face }));
    }
}

/// A compact part of the scenery, which becomes one diamond mask.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    /// What it is part of, for messages and exports. Not unique.
    pub name: String,
    /// The least corner of the box around its faces.
    pub min: DVec3,
    /// The greatest corner. A flat piece has no thickness.
    pub max: DVec3,
}

/// A value that the author attached to a marker or a region.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Property {
    /// A string.
    Text(String),
    /// A whole number.
    Int(i32),
    /// True or false.
    Bool(bool),
}

/// A named point. Several may share a name.
#[derive(Clone, Debug, PartialEq)]
pub struct Marker {
    /// What the game asks for.
    pub name: String,
    /// Where it is, on the floor unless the author gave a height.
    pub position: DVec3,
    /// The author's own values.
    pub properties: BTreeMap<String, Property>,
}

/// A named rectangle of cells. Several may share a name.
#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    /// What the game asks for.
    pub name: String,
    /// Its cell of least x and y.
    pub corner: Cell,
    /// Cells along x and y.
    pub size: [u16; 2],
    /// The author's own values.
    pub properties: BTreeMap<String, Property>,
}

/// Scenery with two to four baked states, such as a door. It starts in its first.
#[derive(Clone, Debug, PartialEq)]
pub struct Switch {
    /// What the game asks for.
    pub name: String,
    /// Its states.
    pub states: Vec<State>,
    /// Whether its scenery casts shadows.
    pub shadows: bool,
}

/// One state of a [`Switch`].
#[derive(Clone, Debug, PartialEq)]
pub struct State {
    /// What the game asks for.
    pub name: String,
    /// Cells whose ground is blocked while the switch is in this state.
    pub blocks: Vec<Cell>,
}

/// The one clock that all of a map's animated textures follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    /// From 1, for a still map, to [`MAX_PHASES`].
    pub phases: u8,
    /// 60ths of a second in each phase.
    pub ticks: u8,
}

impl Clock {
    /// That of a map with no animation.
    pub(crate) const STILL: Self = Self {
        phases: 1,
        ticks: 12,
    };
}

/// Different colours that a scene's lamps may have.
pub const MAX_LAMP_COLORS: usize = 8;

/// A point of light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lamp {
    /// In world units and pixels.
    pub position: DVec3,
    /// Its light.
    pub color: Color,
    /// How far it reaches, in world units.
    pub radius: f64,
}

/// The sun and the lamps, fixed in the world.
#[derive(Clone, Debug, PartialEq)]
pub struct Light {
    /// Towards the sun, which is above the horizon.
    pub sun: DVec3,
    /// Whether things cast shadows and darken the creases between them.
    pub shadows: bool,
    /// The hue that shade leans to.
    pub cool: Color,
    /// The hue that highlights lean to.
    pub warm: Color,
    /// It multiplies all that the sun lights or shades.
    pub ambient: Color,
    /// They add to that.
    pub lamps: Vec<Lamp>,
    /// Colours of the art that neither `ambient`, nor a lamp, nor a stage's tint changes.
    pub glow: Vec<Color>,
}

impl Light {
    /// Each colour that a lamp has, once.
    pub fn lamp_colors(&self) -> Vec<Color> {
        let mut colors = Vec::new();
        for lamp in &self.lamps {
            if !colors.contains(&lamp.color) {
                colors.push(lamp.color);
            }
        }
        colors
    }
}

impl Default for Light {
    fn default() -> Self {
        Self {
            sun: DVec3::new(-1.0, 2.0, 4.0),
            shadows: true,
            cool: Color::from_rgb8([0x28, 0x38, 0xa0]),
            warm: Color::from_rgb8([0xff, 0xf0, 0xb8]),
            ambient: Color::WHITE,
            lamps: Vec::new(),
            glow: Vec::new(),
        }
    }
}

/// A picture of the whole scene from dock 0.
#[derive(Clone, Debug)]
pub struct Painting {
    /// Its pixels.
    pub image: Texture,
    /// Where its top-left pixel lies in the view from dock 0.
    pub corner: ViewPos,
    /// Painted pixels that no face covers, in the image's own coordinates.
    pub missed: Vec<[u32; 2]>,
}

impl Painting {
    /// What is painted at a pixel of the view from dock 0.
    pub fn color_at(&self, pixel: ViewPos) -> Option<Color> {
        self.image
            .get(pixel.x - self.corner.x, pixel.y - self.corner.y)
    }
}
