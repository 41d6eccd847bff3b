//! The geometry drawn over the painting, to check that they line up.

use dimetric::space::{Dock, Projection, ViewPos};
use glam::{DVec2, DVec3};
use image::{Rgba, RgbaImage};

use super::{Renderer, Style};
use crate::geometry::Camera;
use crate::scene::{Scene, rgba};

const EDGE: [u8; 3] = [0xff, 0x20, 0x20];
const MISSED: Rgba<u8> = Rgba([0xff, 0x00, 0xff, 0xff]);
/// The longest side to which a picture is enlarged.
const LARGEST: i32 = 4096;

/// The painting, enlarged up to four times, under the edges of the faces that look towards dock 0;
/// edges that are hidden are faint. Painted pixels that no face covers are magenta. A scene with
/// no painting shows its own view instead.
pub fn wireframe(scene: &Scene) -> RgbaImage {
    let (camera, dock) = (Camera::DOCK_0, Projection::dock(Dock::new(0)));
    let view = Renderer::new(scene).render(dock, Style::Lit).flattened();
    let (corner, size) = match &scene.painting {
        Some(it) => (
            it.corner,
            [it.image.width() as i32, it.image.height() as i32],
        ),
        None => (view.origin, [view.width as i32, view.height as i32]),
    };
    let zoom = (LARGEST / size[0].max(size[1]).max(1)).clamp(1, 4);
    let pixel_of = |x: i32, y: i32| ViewPos::new(corner.x + x / zoom, corner.y + y / zoom);
    let [width, height] = size.map(|side| (side * zoom) as u32);
    let backdrop = RgbaImage::from_fn(width, height, |x, y| {
        let pixel = pixel_of(x as i32, y as i32);
        match (
            scene.painting.as_ref().map(|it| it.color_at(pixel)),
            view.at(pixel),
        ) {
            (Some(Some(_)), None) => MISSED,
            (Some(painted), _) => rgba(painted),
            (None, seen) => rgba(seen.map(|it| it.color)),
        }
    });

    let mut image = backdrop.clone();
    let shown = scene.faces.iter().filter(|face| {
        face.state.is_none_or(|it| it.state == 0)
            && (face.two_sided || face.area_vector().dot(camera.ray()) > 0.0)
    });
    let place = |at: DVec3| {
        (camera.project(at) - DVec2::new(corner.x.into(), corner.y.into())) * f64::from(zoom)
    };
    // Hidden edges go first, so that they never dim a seen one.
    for seen in [false, true] {
        for (from, to) in shown.clone().flat_map(|face| face.edges()) {
            let steps = (place(to.position) - place(from.position))
                .abs()
                .max_element()
                .ceil();
            for step in 0..=steps as u32 {
                let at = from
                    .position
                    .lerp(to.position, f64::from(step) / steps.max(1.0));
                let [x, y] = place(at).floor().as_ivec2().to_array();
                let Some(&Rgba(under)) = backdrop.get_pixel_checked(x as u32, y as u32) else {
                    continue;
                };
                let hidden =
                    (view.at(pixel_of(x, y))).is_some_and(|it| f64::from(it.z) > at.z + 2.0);
                if hidden != seen {
                    // The facets of round things are many, and matter less.
                    let strength = if hidden {
                        1
                    } else if from.normal == DVec3::ZERO {
                        8
                    } else {
                        3
                    };
                    let mix = |i: usize| {
                        (u32::from(EDGE[i]) * strength + u32::from(under[i]) * (8 - strength)) / 8
                    };
                    let [r, g, b] = [0, 1, 2].map(|i| mix(i) as u8);
                    image.put_pixel(x as u32, y as u32, Rgba([r, g, b, 0xff]));
                }
            }
        }
    }
    image
}
