//! A TOML scene: its settings, grids and switches, and the order in which it is built.

use std::path::Path;
use std::rc::Rc;

use dimetric::space::{Cell, ViewPos};
use glam::{DAffine3, DVec3};
use toml::Spanned;

mod lamps;
mod places;
mod rooms;

pub(super) use places::Which;
pub(super) use rooms::Plan;

use super::builder::Builder;
use super::builtin;
use super::grid_text::GridText;
use super::material::Material;
use super::schema::{self, Document, PropKinds};
use super::solids::Group;

use crate::files::{Files, Text};
use crate::scene::{DEFAULT_STEP, MAX_STATES, MAX_SWITCHES, Painting, Scene, State, Switch};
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
    use crate::import::height_map;
    let heights = &document.grid.heights;
    let (grid, warnings) = match height_map::is_image(Path::new(heights.get_ref())) {
        true => height_map::read(&Files::resolve(path, heights.get_ref()), files, step)?,
        false => with_grid(&text, files, heights, |it| {
            Ok((it.heights(step)?, Vec::from_iter(it.title_warning())))
        })?,
    };
    let mut builder = Builder::new(Scene::new(path, grid), &text, files, &document.materials);
    builder.scene.step = step;
    builder.scene.warnings.extend(warnings);
    builder.read_settings(&document)?;
    for switch in &document.switch {
        builder.add_switch(switch)?;
    }
    let mut materials = builder.read_grids(&document)?;
    for ramp in &document.ramp {
        builder.add_ramp(ramp)?;
    }
    for room in &document.room {
        builder.plan_room(room, &mut materials)?;
    }
    builder.add_ground(&materials);
    builder.add_scenery(&document, &kinds)?;
    builder.add_lamps(&document)?;
    for marker in &document.marker {
        builder.add_marker(marker)?;
    }
    for region in &document.region {
        builder.add_region(region)?;
    }
    if let Some(painting) = &document.painting {
        let details: Vec<[i32; 4]> = painting.details.iter().map(|rect| rect.get()).collect();
        let (scene, origin) = (&mut builder.scene, painting.origin.span());
        paint::apply(scene, &builder.surfaces, &details, &text, origin)?;
    }
    builder.split_walls();
    Ok(builder.scene)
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
        scene.interior = document.interior;
        scene.rom_budget = document.rom_budget_kb.map(|kb| kb.0 as u64 * 1024);
        if let Some(ticks) = document.animation_ticks {
            scene.clock.ticks = ticks.0 as u8;
        }
        if let Some(source) = &document.light {
            let light = &mut scene.light;
            light.shadows = source.shadows.unwrap_or(light.shadows);
            light.cool = source.cool.map_or(light.cool, |color| color.0);
            light.warm = source.warm.map_or(light.warm, |color| color.0);
            light.ambient = source.ambient.map_or(light.ambient, |color| color.0);
            light.glow = source.glow.iter().map(|color| color.0).collect();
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
        self.scene.switches.push(Switch {
            name,
            states,
            shadows: source.shadows,
        });
        Ok(())
    }

    /// The cells that a grid of yes and no marks.
    fn marked(&mut self, grid: Option<&Spanned<String>>) -> Result<Vec<[i32; 2]>> {
        let Some(grid) = grid else {
            return Ok(Vec::new());
        };
        let flags = with_grid(self.text, self.files, grid, |it| it.flags(&self.scene.grid))?;
        let cells = self.scene.grid.places().zip(flags);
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
        for ((at, cell), name) in grid.places().zip(grid.cells()).zip(names) {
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
        self.add_rooms(&document.room)?;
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
        let own_solids = footings.len();
        for fence in &document.fence {
            self.add_fence(fence)?;
        }
        for prop in &document.prop {
            for footing in self.add_prop(prop.get_ref(), kinds)? {
                self.stand_on(&footing)?;
                footings.push(footing);
            }
        }
        for footing in &footings {
            self.block(footing)?;
        }
        footings[..own_solids]
            .iter()
            .for_each(|footing| self.advise_on(footing));
        Ok(())
    }
}
