//! The model in a box sheet: solids as a scene has them, inside a box, with no ground.

use std::collections::BTreeMap;

use glam::DVec3;
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use super::builder::Builder;
use super::grid_text::GridText;
use super::schema::{Document, Light, Material, Solid};
use super::values::{List, Whole};
use crate::Result;
use crate::files::{Files, Text};
use crate::scene::{Face, Scene};
use dimetric::internal::sheet::MAX_BOX_SIDE;

/// The same as a map's, when that has room.
const DEFAULT_TURN_STEPS: u8 = 12;

#[derive(Deserialize)]
struct Kind {
    #[serde(rename = "box")]
    size: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Source {
    #[serde(rename = "box")]
    size: Spanned<List<Whole<1, { MAX_BOX_SIDE as i32 }>, 3>>,
    turn_steps: Option<Whole<3, 16>>,
    light: Option<Light>,
    #[serde(default)]
    materials: BTreeMap<String, Spanned<Material>>,
    #[serde(default)]
    solid: Vec<Spanned<Solid>>,
}

pub(crate) struct BoxModel {
    /// With the middle of the box's underside at the origin.
    pub scene: Scene,
    pub size: [u8; 3],
    pub turn_steps: u8,
}

impl BoxModel {
    /// The model of a sheet that has a `box` key.
    pub fn read(text: &Text, files: &mut Files) -> Result<Option<Self>> {
        if text.toml::<Kind>()?.size.is_none() {
            return Ok(None);
        }
        let source: Source = text.toml()?;
        let size = source.size.get_ref().0.map(|side| side.0 as u8);
        let fail = |cause: String| text.error(source.size.span(), cause);
        // The widest view is along the diagonal, which is √2 times as long on screen.
        let across = (f64::from(size[0]).hypot(size[1].into()) * 2_f64.sqrt() - 1e-9).ceil();
        let down = (across / 2.0).ceil() + f64::from(size[2]);
        if across.max(down) > 64.0 {
            let error = fail(format!(
                "from some angles this box is {across}×{down} px; the largest sprite is 64×64"
            ));
            return Err(error.with_help("build it from several smaller boxes"));
        }

        let own = |content: &str| Text::new(&text.path, content);
        let document = Document {
            light: source.light,
            solid: source.solid,
            ..own("grid.heights = ''").toml()?
        };
        let grid = GridText::whole(&own(&"0,0,0,0\n".repeat(4))).heights(1)?;
        let mut builder =
            Builder::new(Scene::new(&text.path, grid), text, files, &source.materials);
        builder.read_settings(&document)?;
        builder.add_scenery(&document, &BTreeMap::new())?;
        builder.add_lamps(&document)?;
        let mut scene = builder.scene;

        let whole = DVec3::from(size.map(f64::from));
        let corners = || scene.faces.iter().flat_map(Face::positions);
        if corners().next().is_none() {
            return Err(fail("a box needs a `[[solid]]` to show".into()));
        } else if let Some(at) =
            corners().find(|at| at.min_element() < -0.05 || (*at - whole).max_element() > 0.05)
        {
            let error = fail(format!(
                "a solid reaches ({:.1}, {:.1}, {:.1}), outside this box",
                at.x, at.y, at.z
            ));
            return Err(error.with_help(
                "`box` is in world units, 16 to a cell; a solid's `at` and `size` are in cells",
            ));
        }
        let middle = whole.with_z(0.0) / 2.0;
        for vertex in scene.faces.iter_mut().flat_map(|face| &mut face.vertices) {
            vertex.position -= middle;
        }
        for lamp in &mut scene.light.lamps {
            lamp.position -= middle;
        }
        let turn_steps = source
            .turn_steps
            .map_or(DEFAULT_TURN_STEPS, |steps| steps.0 as u8);
        Ok(Some(Self {
            scene,
            size,
            turn_steps,
        }))
    }
}
