//! Colours what the rasteriser finds, in one of a few styles.

use super::inks::{Cycle, Inks};
use super::light::{self, LightMap};
use super::outline;
use super::picture::{Ink, Layer, Picture, Pixel, SAME_PLANE, View};
use super::raster::Hit;
use crate::geometry::Camera;
use crate::scene::{Color, Origin, Scene, SwitchState};
use dimetric::space::{Dock, Projection};

/// What the colours of a view show. Heights and faces are the same in every style.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    /// The map as the console shows it.
    #[default]
    Lit,
    /// The bare geometry: white, in the scene's light.
    White,
    /// Where pixels came from: painted is green, filled yellow, donor blue and patch red.
    Origin,
}

/// A scene with its light worked out. Threads may share it.
pub struct Renderer<'a> {
    scene: &'a Scene,
    light: Vec<[LightMap; 2]>,
    /// The light on every face, even those whose art has its own.
    model_light: std::sync::OnceLock<Vec<[LightMap; 2]>>,
    inks: Inks,
}

impl<'a> Renderer<'a> {
    /// Lights a scene. Do it once, and render every angle from it.
    pub fn new(scene: &'a Scene) -> Self {
        let light = light::light_maps(scene, |face| face.lit);
        Self {
            scene,
            inks: Inks::new(scene, &light),
            light,
            model_light: std::sync::OnceLock::new(),
        }
    }

    /// The colours of each `Ink`, by phase; no two are the same. Some may be seen in no view.
    /// They have at most [`MAX_COLORS`](crate::scene::MAX_COLORS) colours, unless the art has more.
    pub fn inks(&self) -> &[Cycle] {
        &self.inks.cycles
    }

    /// The scene from one angle.
    pub fn render(&self, projection: Projection, style: Style) -> View {
        let (scene, camera) = (self.scene, Camera::new(projection));
        let faces_in = |state: Option<SwitchState>| -> Vec<usize> {
            let indices = 0..scene.faces.len();
            indices.filter(|&i| scene.faces[i].state == state).collect()
        };
        let mut picture = Picture::around(scene.faces.iter(), camera);
        self.draw(&mut picture, &faces_in(None), projection, style);

        let states = scene.switches.iter().zip(0..).flat_map(|(it, switch)| {
            (0..it.states.len() as u8).map(move |state| SwitchState { switch, state })
        });
        let layer = |state: SwitchState| {
            let faces = faces_in(Some(state));
            let mut layer = Picture::around(faces.iter().map(|&i| &scene.faces[i]), camera);
            self.draw(&mut layer, &faces, projection, style);
            let hidden = layer.pixels().filter(|(at, pixel)| {
                let fixed = picture.at(*at);
                fixed.is_some_and(|fixed| pixel.z < fixed.z - SAME_PLANE)
            });
            for at in hidden.map(|(at, _)| at).collect::<Vec<_>>() {
                *layer.slot(at) = Pixel::EMPTY;
            }
            Layer {
                state,
                picture: layer,
            }
        };
        let layers = states.map(layer).collect();
        View { picture, layers }
    }

    fn draw(&self, picture: &mut Picture, faces: &[usize], projection: Projection, style: Style) {
        let (scene, camera) = (self.scene, Camera::new(projection));
        let light = match style {
            Style::Lit => &self.light,
            _ => (self.model_light).get_or_init(|| light::light_maps(scene, |_| true)),
        };
        let as_painted = projection == Projection::dock(Dock::new(0));
        let painting = scene.painting.as_ref().filter(|_| as_painted);
        let set = |pixel: &mut Pixel, ink: Ink| {
            (pixel.ink, pixel.color) = (ink, self.inks.cycles[usize::from(ink)][0]);
        };
        for &index in faces {
            let face = &scene.faces[index];
            let notes = &scene.textures[face.texture].notes;
            picture.draw(scene, index, camera, |hit: &Hit, pixel| {
                let level = light[index][usize::from(hit.from_behind)].level(hit.position);
                let note = notes.get(hit.texel);
                let glimpse = painting
                    .filter(|_| face.glimpsed)
                    .and_then(|it| it.color_at(hit.pixel));
                let origin = note.map_or(face.origin, |note| note.origin);
                let tint = match (style, glimpse.map_or(origin, |_| Origin::Painted)) {
                    (Style::Lit, _) if let Some(color) = glimpse => {
                        return set(pixel, self.inks.painted(color));
                    }
                    (Style::Lit, _) => {
                        let level = level + note.map_or(0, |note| note.relight);
                        return set(pixel, self.inks.texel(face.texture, hit.texel, level));
                    }
                    (Style::White, _) => [0xe8, 0xe8, 0xe8],
                    (_, Origin::Painted) => [0x58, 0xc8, 0x68],
                    (_, Origin::Filled) => [0xf0, 0xd0, 0x48],
                    (_, Origin::Donor) => [0x58, 0x98, 0xf0],
                    (_, Origin::Patch) => [0xe8, 0x68, 0x60],
                };
                pixel.color = light::shade(Color::from_rgb8(tint), level, &scene.light);
            });
        }
        if style != Style::Lit {
            return;
        }
        // From dock 0 the painting says what its own outlines look like.
        for (at, outline) in outline::outline_pixels(scene, faces, camera, picture) {
            let pixel = picture.slot(at);
            let painted = painting
                .filter(|_| scene.faces[pixel.face as usize].surface.is_some())
                .and_then(|painting| painting.color_at(at));
            let ink = painted.map(|color| self.inks.painted(color));
            set(pixel, ink.unwrap_or(self.inks.outlines[outline]));
        }
    }
}
