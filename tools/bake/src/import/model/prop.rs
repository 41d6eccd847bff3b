//! Models as the props of a scene.

use std::rc::Rc;

use glam::{DAffine3, DVec2, DVec3};

use super::mesh::{MAX_TRIANGLES, Model, too_many_triangles};
use crate::Result;
use crate::files::Files;
use crate::geometry::bounds_3d;
use crate::import::builder::Builder;
use crate::import::footing::Footing;
use crate::import::schema::{Prop, Walk};
use crate::import::solids::Group;
use crate::scene::{CELL, Face, HEADROOM, Vertex};

impl Builder<'_> {
    /// Stands the model that is a prop's `kind` in the middle of its cell.
    pub(in crate::import) fn add_model(&mut self, prop: &Prop, group: &Group) -> Result<Footing> {
        let (name, span) = (prop.kind.get_ref(), prop.at.span());
        let path = Files::resolve(&self.text.path, name);
        if !self.models.models.contains_key(&path) {
            let mut model =
                Model::read(self.files, &path).map_err(|error| match path.exists() {
                    true => error,
                    false => (self.text).error(
                        prop.kind.span(),
                        format!("there is no model {}", path.display()),
                    ),
                })?;
            model.register(&mut self.scene);
            self.models.models.insert(path.clone(), Rc::new(model));
        }
        let model = self.models.models[&path].clone();
        self.models.triangles += model
            .faces
            .iter()
            .map(|it| it.vertices.len() - 2)
            .sum::<usize>();
        if self.models.triangles > MAX_TRIANGLES {
            return Err(self.text.error(span, too_many_triangles()));
        }
        let scale = prop.scale.map_or(1.0, |it| it.0);
        if scale == 0.0 {
            return Err(self
                .text
                .error(prop.kind.span(), "a `scale` must be more than 0"));
        }
        let (min, max) = model.bounds();
        let foot = ((min + max) / 2.0).with_z(min.z);
        let own = DAffine3::from_translation(DVec3::new(CELL, CELL, 0.0) / 2.0 - foot * scale);
        let placement = group.placement * own * DAffine3::from_scale(DVec3::splat(scale));
        let (min, max) = bounds_3d(
            [min, max]
                .into_iter()
                .map(|at| placement.transform_point3(at)),
        );
        for corner in [min, max] {
            self.within_reach(corner, span.clone())?;
        }
        let mut faces = model.placed(&path, placement)?;
        faces.iter_mut().for_each(|face| face.state = group.state);
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        model.add_pieces(&mut self.scene, &faces, Some(&stem));

        // Most models have no bottom, and would leave the cells inside them open.
        let knee = min.z + f64::from(HEADROOM) / 4.0;
        let (a, b) = bounds_3d(
            faces
                .iter()
                .flat_map(Face::positions)
                .filter(|at| at.z <= knee),
        );
        let walk = prop.walk.unwrap_or(Walk::Blocked);
        if walk == Walk::Blocked {
            let corners = [(a.x, a.y), (b.x, a.y), (b.x, b.y), (a.x, b.y)];
            let corners = corners
                .map(|(x, y)| Vertex::new(DVec3::new(x, y, b.z.max(min.z + 2.0)), DVec2::ZERO));
            faces.push(Face::new(corners.to_vec(), DVec3::Z, 0));
        }
        Ok(Footing {
            walk,
            faces,
            root: None,
            state: group.state,
            span,
        })
    }
}
