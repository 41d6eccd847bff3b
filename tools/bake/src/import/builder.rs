//! A scene while it is being read, with what its parts need to share.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::PathBuf;
use std::rc::Rc;

use toml::Spanned;

use super::material::Material;
use super::schema::{self, Name};
use super::values::{Corner, Extent};
use crate::Result;
use crate::files::{Files, Text};
use crate::paint::Surface;
use crate::scene::{MAX_TAGS, MAX_Z, Scene, SwitchState, Texture};

pub(super) struct Builder<'a> {
    pub scene: Scene,
    pub text: &'a Text,
    pub files: &'a mut Files,
    /// The scene's `[materials]`.
    pub definitions: &'a BTreeMap<String, Spanned<schema::Material>>,
    pub materials: HashMap<String, Rc<Material>>,
    pub images: HashMap<PathBuf, Rc<Texture>>,
    /// The textures of `image` keys, by where the key is in the file.
    pub textures: HashMap<usize, usize>,
    /// What [`Face::surface`](crate::scene::Face) counts in. Empty without a painting.
    pub surfaces: Vec<Surface>,
    pub models: super::model::Library,
    pub rooms: Vec<super::document::Plan>,
    /// The pieces of the solids that are thin walls.
    pub thin_walls: Vec<usize>,
    surface_numbers: HashMap<(String, String), usize>,
}

impl<'a> Builder<'a> {
    pub fn new(
        scene: Scene,
        text: &'a Text,
        files: &'a mut Files,
        definitions: &'a BTreeMap<String, Spanned<schema::Material>>,
    ) -> Self {
        Self {
            scene,
            text,
            files,
            definitions,
            materials: HashMap::new(),
            images: HashMap::new(),
            textures: HashMap::new(),
            surfaces: Vec::new(),
            models: Default::default(),
            rooms: Vec::new(),
            thin_walls: Vec::new(),
            surface_numbers: HashMap::new(),
        }
    }

    /// The number of a surface that a painting may show, if the scene has a painting.
    pub fn surface(&mut self, surface: impl FnOnce() -> Surface) -> Option<usize> {
        self.scene.painting.as_ref()?;
        let surface = surface();
        let key = (surface.thing.clone(), surface.part.clone());
        Some(*self.surface_numbers.entry(key).or_insert_with(|| {
            self.surfaces.push(surface);
            self.surfaces.len() - 1
        }))
    }

    /// The bit of a tag.
    pub fn tag(&mut self, name: &Name) -> Result<u16> {
        let tags = &mut self.scene.tags;
        let bit = tags.iter().position(|tag| tag == name.get_ref());
        let bit = bit.unwrap_or(tags.len());
        if bit == MAX_TAGS {
            let cause = format!("a map may have {MAX_TAGS} tags");
            return Err(self.text.error(name.span(), cause));
        } else if bit == tags.len() {
            tags.push(name.get_ref().clone());
        }
        Ok(1 << bit)
    }

    /// Where `name` is among `known`, which are names of `what`.
    pub fn find<'n>(
        &self,
        what: &str,
        name: &Name,
        known: impl Iterator<Item = &'n str> + Clone,
    ) -> Result<usize> {
        let (span, name) = (name.span(), name.get_ref());
        known.clone().position(|it| it == name).ok_or_else(|| {
            let error = self.text.error(span, format!("unknown {what} `{name}`"));
            error.suggesting(name, known)
        })
    }

    /// The state that a pair of `switch` and `state` keys names.
    pub fn state(&self, keys: [&Option<Name>; 2]) -> Result<Option<SwitchState>> {
        let (switch, state) = match keys {
            [None, None] => return Ok(None),
            [Some(switch), Some(state)] => (switch, state),
            [Some(one), None] | [None, Some(one)] => {
                let cause = "`switch` and `state` go together";
                return Err(self.text.error(one.span(), cause));
            }
        };
        let switches = &self.scene.switches;
        let switch = self.find("switch", switch, switches.iter().map(|it| &*it.name))?;
        let states = switches[switch].states.iter().map(|it| &*it.name);
        Ok(Some(SwitchState {
            switch: switch as u8,
            state: self.find("state", state, states)? as u8,
        }))
    }

    /// Fails unless a cell is on the map.
    pub fn on_map(&self, [x, y]: [i32; 2], span: Range<usize>) -> Result<()> {
        let grid = &self.scene.grid;
        if grid.get(x, y).is_some() {
            return Ok(());
        }
        let (width, depth) = (grid.width(), grid.depth());
        let cause = format!("cell ({x}, {y}) is outside the map, which is {width}×{depth}");
        Err((self.text.error(span, cause)).with_help("cells are counted from 0"))
    }

    /// The corner and the size of a rectangle of cells, which must be on the map.
    pub fn area(&self, at: &Spanned<Corner>, size: Option<Extent>) -> Result<[[i32; 2]; 2]> {
        let ([x, y], size) = (at.get_ref().get(), size.map_or([1, 1], Extent::get));
        self.on_map([x + size[0] - 1, y + size[1] - 1], at.span())?;
        Ok([[x, y], size])
    }

    /// Fails if something reaches higher than anything may.
    pub fn low_enough(&self, z: f64, span: Range<usize>) -> Result<()> {
        if z > f64::from(MAX_Z) + 1e-6 {
            let cause = format!("this reaches {z:.0} px, and nothing may pass {MAX_Z}");
            return Err(self.text.error(span, cause));
        }
        Ok(())
    }
}

/// The cells of a rectangle, row after row.
pub(super) fn cells([[x, y], [width, depth]]: [[i32; 2]; 2]) -> impl Iterator<Item = [i32; 2]> {
    (y..y + depth).flat_map(move |y| (x..x + width).map(move |x| [x, y]))
}
