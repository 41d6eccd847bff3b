//! Stands models and a scene's solids where the overrides have them replace tiles.

use glam::DVec2;
use toml::Spanned;

use super::overrides::Overrides;
use super::pictures::place;
use super::shape::unproject;
use super::solved::Solved;
use crate::Result;
use crate::files::{Files, Text};
use crate::import::builder::Builder;
use crate::import::schema::{Prop, PropKinds};
use crate::import::values::{List, Points, Real};
use crate::import::{builtin, model};
use crate::scene::{CELL, Scene};

impl Solved<'_> {
    pub fn add_replacements(
        &self,
        scene: Scene,
        overrides: &Overrides,
        own: PropKinds,
        files: &mut Files,
    ) -> Result<Scene> {
        if self.pictures.replaced.is_empty() {
            return Ok(scene);
        }
        let mut kinds: PropKinds = Text::new("props.toml", builtin::PROPS).toml()?;
        kinds.extend(own);
        let mut builder = Builder::new(scene, &overrides.text, files, &overrides.rules.materials);
        let mut footings = Vec::new();
        for stamp in &self.pictures.replaced {
            let (rule, layer) = (
                overrides.rules.tile[stamp.art].get_ref(),
                &self.layers.drawn[stamp.layer],
            );
            let Some(kind) = rule.prop.clone() else {
                continue;
            };
            let middle = stamp.at.as_dvec2() + DVec2::Y * self.span / 2.0;
            let foot = unproject(middle, self.lift_of_unseen(stamp)) + self.shift;
            let (at, cell) = (
                foot.truncate() / CELL - 0.5,
                (foot / CELL).floor().as_ivec3(),
            );
            let Some(under) = builder.scene.grid.get(cell.x, cell.y) else {
                let note = format!(
                    "ignored a `{}` that is off the map, {}",
                    kind.get_ref(),
                    place(stamp.cell, layer)
                );
                builder.scene.warnings.push(note);
                continue;
            };
            let on_ground = under
                .ground
                .is_some_and(|it| f64::from(it.top()) + self.span / 2.0 > foot.z);
            let is_model = model::is_model(kind.get_ref().as_ref());
            let prop = Prop {
                at: Spanned::new(kind.span(), Points::One(List([Real(at.x), Real(at.y)]))),
                kind,
                z: (!on_ground).then_some(Real(foot.z.max(0.0))),
                turn: rule.turn,
                scale: rule.scale.or(is_model.then_some(Real(self.span / CELL))),
                walk: rule.walk,
                switch: None,
                state: None,
                painted: None,
                level: None,
                storey: None,
            };
            for footing in builder.add_prop(&prop, &kinds)? {
                builder.stand_on(&footing)?;
                footings.push(footing);
            }
        }
        footings
            .iter()
            .try_for_each(|footing| builder.block(footing))?;
        Ok(builder.scene)
    }
}
