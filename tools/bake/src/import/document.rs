//! A TOML scene: its settings, grids, switches and places, and the order in which it is built.

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

use dimetric::space::{Cell, ViewPos};
use glam::{DAffine3, DVec2, DVec3};
use toml::Spanned;

use super::builder::Builder;
use super::builtin;
use super::grid_text::GridText;
use super::material::Material;
use super::schema::{self, Document, PropKinds};
use super::solids::Group;
use super::terrain::cell_corner;
use super::values::Value;
use crate::files::{Files, Text};
use crate::scene::{
    CELL, DEFAULT_STEP, MAX_STATES, MAX_SWITCHES, Marker, Painting, Property, Region, Scene, State,
    Switch, WalkGrid,
};
use crate::turn::TurnChoice;
use crate::{Result, paint};

/// Reads a grid that is either text in the scene or the name of a file.
fn with_grid<T>(
    text: &Text,
    files: &mut Files,
    grid: &Spanned<String>,
    read: impl FnOnce(&GridText) -> Result<T>,
) -> Result<T> {
    let content = grid.get_ref();
    let extension = Files::extension(Path::new(content));
    if content.contains('\n') || !["csv", "tsv", "txt"].contains(&&*extension) {
        return read(&GridText {
            file: text,
            content,
            span: grid.span(),
        });
    }
    let path = Files::resolve(&text.path, content);
    let file = files.text(&path).map_err(|error| {
        let cause = format!("{}: {}", path.display(), error.cause());
        text.error(grid.span(), cause)
    })?;
    read(&GridText::whole(&file))
}

pub(super) fn read(path: &Path, files: &mut Files) -> Result<Scene> {
    let text = files.text(path)?;
    let mut document: Document = text.toml()?;
    let mut kinds: PropKinds = Text::new("props.toml", builtin::PROPS).toml()?;
    kinds.append(&mut document.props);

    let step = document.step.map_or(DEFAULT_STEP, |step| step.0 as u8);
    let grid = with_grid(&text, files, &document.grid.heights, |it| it.heights(step))?;
    let mut builder = Builder::new(Scene::new(path, grid), &text, files, &document.materials);
    builder.scene.step = step;
    builder.read_settings(&document)?;
    for switch in &document.switch {
        builder.add_switch(switch)?;
    }
    let materials = builder.read_grids(&document)?;
    for ramp in &document.ramp {
        builder.add_ramp(ramp)?;
    }
    builder.add_ground(&materials);
    builder.add_scenery(&document, &kinds)?;
    for marker in &document.marker {
        builder.add_marker(marker)?;
    }
    for region in &document.region {
        let [[x, y], size] = builder.area(&region.at, region.size)?;
        builder.scene.regions.push(Region {
            name: region.name.clone(),
            corner: Cell::new(x as i16, y as i16),
            size: size.map(|side| side as u16),
            properties: properties(&region.properties),
        });
    }
    if let Some(painting) = &document.painting {
        let details: Vec<[i32; 4]> = painting.details.iter().map(|rect| rect.get()).collect();
        let (scene, origin) = (&mut builder.scene, painting.origin.span());
        paint::apply(scene, &builder.surfaces, &details, &text, origin)?;
    }
    Ok(builder.scene)
}

fn properties(values: &BTreeMap<String, Value>) -> BTreeMap<String, Property> {
    let property = |(name, value): (&String, &Value)| (name.clone(), value.into());
    values.iter().map(property).collect()
}

impl Builder<'_> {
    pub(super) fn read_settings(&mut self, document: &Document) -> Result<()> {
        let scene = &mut self.scene;
        scene.sky = document.sky.map_or(scene.sky, |sky| sky.0.map(|it| it.0));
        scene.turn = TurnChoice {
            steps: document.turn_steps.map(|steps| steps.0 as u8),
            quality: document.turn_quality,
            only_dock: document.only_dock.map(|dock| dock.0 as u8),
        };
        scene.rom_budget = document.rom_budget_kb.map(|kb| kb.0 as u64 * 1024);
        if let Some(ticks) = document.animation_ticks {
            scene.clock.ticks = ticks.0 as u8;
        }
        if let Some(source) = &document.light {
            let light = &mut scene.light;
            light.shadows = source.shadows.unwrap_or(light.shadows);
            light.cool = source.cool.map_or(light.cool, |color| color.0);
            light.warm = source.warm.map_or(light.warm, |color| color.0);
            if let Some(sun) = &source.sun {
                light.sun = DVec3::from(sun.get_ref().get());
                if light.sun.z <= light.sun.truncate().length() / 4.0 {
                    let cause = "the sun is too low: its third number must be more than a \
                                 quarter of its distance along the ground";
                    return Err(self.text.error(sun.span(), cause));
                }
            }
        }
        if let Some(painting) = &document.painting {
            let image = self.image(painting.image.get_ref(), painting.image.span())?;
            let [x, y] = painting.origin.get_ref().get();
            self.scene.painting = Some(Painting {
                image: (*image).clone(),
                corner: ViewPos::new(-x, -y),
                missed: Vec::new(),
            });
        }
        Ok(())
    }

    fn add_switch(&mut self, source: &schema::Switch) -> Result<()> {
        let (name, names) = (source.name.get_ref(), source.states.get_ref());
        let switches = &self.scene.switches;
        let repeated = (names.iter().enumerate()).find(|(i, name)| names[..*i].contains(name));
        if switches.len() == MAX_SWITCHES {
            let cause = format!("a map may have {MAX_SWITCHES} switches");
            return Err(self.text.error(source.name.span(), cause));
        } else if switches.iter().any(|switch| switch.name == *name) {
            return Err((self.text).error(source.name.span(), "an earlier switch has this name"));
        } else if !(2..=MAX_STATES).contains(&names.len()) {
            let cause = format!("a switch has 2 to {MAX_STATES} states");
            return Err(self.text.error(source.states.span(), cause));
        } else if let Some((_, name)) = repeated {
            return Err((self.text).error(name.span(), "an earlier state has this name"));
        }
        let state = |name: &schema::Name| State {
            name: name.get_ref().clone(),
            blocks: Vec::new(),
        };
        let mut states: Vec<State> = names.iter().map(state).collect();
        for (state, cells) in &source.blocks {
            let state = self.find("state", state, names.iter().map(|it| &**it.get_ref()))?;
            for cell in cells {
                let [[x, y], _] = self.area(cell, None)?;
                states[state].blocks.push(Cell::new(x as i16, y as i16));
            }
        }
        let name = name.clone();
        self.scene.switches.push(Switch { name, states });
        Ok(())
    }

    /// The cells that a grid of yes and no marks.
    fn marked(&mut self, grid: Option<&Spanned<String>>) -> Result<Vec<[i32; 2]>> {
        let Some(grid) = grid else {
            return Ok(Vec::new());
        };
        let flags = with_grid(self.text, self.files, grid, |it| it.flags(&self.scene.grid))?;
        let cells = all_cells(&self.scene.grid).zip(flags);
        Ok(cells.filter(|it| it.1).map(|it| it.0).collect())
    }

    /// Applies the grids other than the heights, and returns each cell's material.
    fn read_grids(&mut self, document: &Document) -> Result<Vec<Option<Rc<Material>>>> {
        let source = &document.grid;
        for cell in self.marked(source.blocked.as_ref())? {
            self.change(cell, |it| {
                it.ground.iter_mut().for_each(|it| it.blocked = true)
            });
        }
        for cell in self.marked(source.water.as_ref())? {
            self.change(cell, |cell| cell.water = cell.ground.is_some());
        }
        for (name, grid) in &source.tags {
            let bit = self.tag(name)?;
            for cell in self.marked(Some(grid))? {
                self.change(cell, |cell| cell.tags |= bit);
            }
        }
        for (symbol, name) in &document.legend {
            if symbol.get_ref().chars().count() != 1 || ". ,;".contains(symbol.get_ref()) {
                let cause = "a key of the legend is one character, and not `.`, `,` or `;`";
                return Err(self.text.error(symbol.span(), cause));
            }
            self.material(name.get_ref(), name.span())?;
        }
        let (grid, legend) = (self.scene.grid.clone(), &document.legend);
        let look_up = |text: &GridText, symbol: &str| {
            legend.get(symbol).ok_or_else(|| {
                let error = text.error(symbol, format!("`{symbol}` is not in the `[legend]`"));
                error.with_help(format!("add a line such as \"{symbol}\" = \"grass\" to it"))
            })
        };
        let names = match &source.materials {
            None => vec![None; grid.cells().len()],
            Some(materials) => with_grid(self.text, self.files, materials, |text| {
                let name = |it: Option<&str>| it.map(|it| look_up(text, it)).transpose();
                text.symbols(&grid)?.into_iter().map(name).collect()
            })?,
        };
        let mut materials = Vec::new();
        for ((at, cell), name) in all_cells(&grid).zip(grid.cells()).zip(names) {
            let material = match (cell.ground, cell.water) {
                (None, _) => None,
                (_, true) => Some(self.material_or(name, "water")?),
                _ => Some(self.material_or(name.or(source.material.as_ref()), "grass")?),
            };
            self.change(at, |cell| {
                cell.tags |= material.as_ref().map_or(0, |it| it.tags)
            });
            materials.push(material);
        }
        Ok(materials)
    }

    /// Everything that stands on the ground. Floors come before what may stand on them.
    pub(super) fn add_scenery(&mut self, document: &Document, kinds: &PropKinds) -> Result<()> {
        let terrain = self.scene.grid.clone();
        for bridge in &document.bridge {
            self.add_bridge(bridge)?;
        }
        let mut group = Group {
            placement: DAffine3::IDENTITY,
            terrain: Some(&terrain),
            state: None,
            painted: None,
            prop: None,
            boxes: Default::default(),
        };
        let mut footings = Vec::new();
        for solid in &document.solid {
            let footing = self.add_solid(solid, &mut group)?;
            self.stand_on(&footing)?;
            footings.push(footing);
        }
        for fence in &document.fence {
            self.add_fence(fence)?;
        }
        for prop in &document.prop {
            for footing in self.add_prop(prop.get_ref(), kinds)? {
                self.stand_on(&footing)?;
                footings.push(footing);
            }
        }
        footings.iter().for_each(|footing| self.block(footing));
        Ok(())
    }

    fn add_marker(&mut self, marker: &schema::Marker) -> Result<()> {
        let centre = (DVec2::from(marker.at.get_ref().get()) + 0.5) * CELL;
        let cell @ [x, y] = (centre / CELL).floor().as_ivec2().into();
        self.on_map(cell, marker.at.span())?;
        let here = self.scene.grid.get(x, y).copied().unwrap_or_default();
        let ground = here.ground.filter(|_| !marker.deck);
        let floor = ground.or(here.deck.map(|deck| deck.floor));
        let on_floor = floor.map(|floor| floor.z_at(centre - cell_corner(cell)));
        let Some(z) = marker.z.map(|z| z.0).or(on_floor) else {
            let what = if marker.deck { "bridge" } else { "floor" };
            let cause = format!("cell ({x}, {y}) has no {what} for this marker");
            return Err(self.text.error(marker.at.span(), cause));
        };
        self.scene.markers.push(Marker {
            name: marker.name.clone(),
            position: centre.extend(z),
            properties: properties(&marker.properties),
        });
        Ok(())
    }
}

fn all_cells(grid: &WalkGrid) -> impl Iterator<Item = [i32; 2]> + use<> {
    super::builder::cells([[0, 0], [grid.width() as i32, grid.depth() as i32]])
}
