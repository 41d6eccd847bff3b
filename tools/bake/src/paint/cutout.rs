//! Shapes that are cut out of the painting by a trace, or by leaving colours out.

use glam::DVec3;

use super::canvas::Canvas;
use super::chart::Chart;
use super::{Kind, Surface};
use crate::geometry::{centre, encloses};
use crate::scene::{Face, Scene};

/// Whether a face is one of the three of a cross that dock 0 does not see.
pub(super) fn is_turned_away(face: &Face, surfaces: &[Surface]) -> bool {
    face.surface
        .is_some_and(|it| surfaces[it].kind == Kind::Cross)
        && face.plane().normal.dot(DVec3::ONE) < 1.0
}

/// Gives the other faces of each cross the picture of the one that dock 0 sees.
pub(super) fn complete_crosses(scene: &mut Scene, surfaces: &[Surface]) {
    let is_front = |face: &&Face| {
        face.surface
            .is_some_and(|it| surfaces[it].kind == Kind::Cross)
            && !is_turned_away(face, surfaces)
    };
    let fronts: Vec<Face> = scene.faces.iter().filter(is_front).cloned().collect();
    for front in fronts {
        for face in scene
            .faces
            .iter_mut()
            .filter(|it| it.surface == front.surface)
        {
            (face.texture, face.origin) = (front.texture, front.origin);
            for (vertex, like) in face.vertices.iter_mut().zip(&front.vertices) {
                vertex.uv = like.uv;
            }
        }
    }
}

/// Makes holes in the faces that are cut out, so that the painting shows others through them.
pub(super) fn cut(scene: &mut Scene, surfaces: &[Surface]) {
    for index in 0..scene.faces.len() {
        let (face, Some(painting)) = (&scene.faces[index], &scene.painting) else {
            return;
        };
        let Some(surface) = face.surface.map(|it| &surfaces[it]) else {
            continue;
        };
        if !surface.is_cut() || is_turned_away(face, surfaces) {
            continue;
        }
        let chart = Chart::of_plane(face.plane().normal);
        let Some(canvas) = Canvas::as_painted(face, chart) else {
            continue;
        };
        let own = &scene.textures[face.texture];
        let texture = canvas.texture(|texel| {
            let pixel = chart.pixel(texel.spot);
            let traced = surface.trace.is_empty() || encloses(&surface.trace, centre(pixel));
            let color = painting.color_at(pixel);
            let kept = traced && own.sample(texel.old_uv, 0).is_some();
            color.filter(|color| kept && !surface.without.contains(color))
        });
        canvas.fit(scene, index, texture);
    }
    complete_crosses(scene, surfaces);
}
