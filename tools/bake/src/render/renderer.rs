//! Colours what the rasteriser finds, in one of a few styles.

use super::inks::{Cycle, Inks};
use super::lamps::lamp_maps;
use super::light::{self, DARKEST, LightMap};
use super::outline;
use super::picture::{Ink, Layer, Picture, Pixel, SAME_PLANE, View};
use super::raster::{Hit, trace};
use crate::geometry::{Camera, bounds_3d};
use crate::scene::{Color, Cutaway, Face, Origin, Scene, SwitchState, is_in};
use dimetric::space::{Dock, Projection, ViewPos};
use glam::DVec3;
use std::collections::{BTreeSet, HashMap};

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
    lamplight: Vec<[LightMap; 2]>,
    /// For each state that casts shadows, the fixed faces that they fall on, and the light on those.
    shaded: HashMap<SwitchState, Vec<(usize, [LightMap; 2])>>,
    /// The light on every face, even those whose art has its own.
    model_light: std::sync::OnceLock<Vec<[LightMap; 2]>>,
    inks: Inks,
}

impl<'a> Renderer<'a> {
    /// Lights a scene. Do it once, and render every angle from it.
    pub fn new(scene: &'a Scene) -> Self {
        let mut light = light::light_maps(scene, |face| face.lit);
        let mut shaded = HashMap::new();
        for state in states(scene).filter(|it| scene.switches[usize::from(it.switch)].shadows) {
            let relit = light::shaded_by(scene, state, &light).into_iter();
            let (fixed, own): (Vec<_>, Vec<_>) =
                relit.partition(|(face, _)| scene.faces[*face].state.is_none());
            own.into_iter()
                .for_each(|(face, sides)| light[face] = sides);
            shaded.insert(state, fixed);
        }
        let lamplight = lamp_maps(scene);
        let in_shade = states(scene)
            .flat_map(|state| shaded.get(&state))
            .flatten()
            .map(|(face, sides)| (&scene.faces[*face], [sides, &lamplight[*face]]));
        let unlit = [0; 2].map(LightMap::even);
        let (closed, dark) = (scene.closed_rooms(None), [DARKEST; 2].map(LightMap::even));
        let indoors = scene
            .faces
            .iter()
            .filter(|face| closed.iter().any(|room| may_be_in(face, room)));
        let all = scene
            .faces
            .iter()
            .zip(light.iter().zip(&lamplight).map(Into::into))
            .chain(in_shade)
            .chain(indoors.map(|face| (face, [&dark, &unlit])));
        Self {
            scene,
            inks: Inks::new(scene, all),
            light,
            lamplight,
            shaded,
            model_light: std::sync::OnceLock::new(),
        }
    }

    /// The colours of each `Ink`, by phase; no two are the same. Some may be seen in no view.
    /// They have at most [`MAX_COLORS`](crate::scene::MAX_COLORS) colours, unless the art has more.
    pub fn inks(&self) -> &[Cycle] {
        &self.inks.cycles
    }

    /// The colours of those inks that glow. No other ink has them.
    pub fn glowing(&self) -> &BTreeSet<Color> {
        &self.inks.glowing
    }

    /// The colours that the scene says glow, but does not have.
    pub(crate) fn unused_glow(&self) -> &[Color] {
        &self.inks.unused_glow
    }

    /// The scene from one angle.
    pub fn render(&self, projection: Projection, style: Style) -> View {
        let picture = Picture::around(self.scene.faces.iter(), Camera::new(projection));
        self.render_in(picture, None, projection, style)
    }

    /// A rectangle of the scene, from its corner and its size, as it looks from inside a cutaway.
    pub(crate) fn render_inside(
        &self,
        cutaway: &Cutaway,
        (corner, size): (ViewPos, [usize; 2]),
        projection: Projection,
        style: Style,
    ) -> View {
        self.render_in(
            Picture::empty(corner, size),
            Some(cutaway),
            projection,
            style,
        )
    }

    fn render_in(
        &self,
        mut picture: Picture,
        cutaway: Option<&Cutaway>,
        projection: Projection,
        style: Style,
    ) -> View {
        let (scene, camera) = (self.scene, Camera::new(projection));
        let (gone, closed) = (scene.cut_away(cutaway, camera), scene.closed_rooms(cutaway));
        let mut by_state: HashMap<Option<SwitchState>, Vec<usize>> = HashMap::new();
        for (index, face) in scene.faces.iter().enumerate() {
            // An outline goes round the whole of its thing, in the picture or not.
            if !gone[face.piece]
                && (cutaway.is_none() || face.outline.is_some() || picture.meets(face, camera))
            {
                by_state.entry(face.state).or_default().push(index);
            }
        }
        let faces_in = |state| by_state.get(&state).map_or(&[][..], Vec::as_slice);
        self.draw(&mut picture, faces_in(None), &closed, projection, style);
        let layer = |state: SwitchState| {
            let (faces, shaded) = (
                faces_in(Some(state)),
                self.shaded.get(&state).filter(|_| style == Style::Lit),
            );
            let shaded = shaded.map_or(&[][..], Vec::as_slice);
            let all = faces.iter().chain(shaded.iter().map(|(face, _)| face));
            let mut layer = Picture::around(all.map(|&i| &scene.faces[i]), camera);
            self.draw(&mut layer, faces, &closed, projection, style);
            let hidden = layer.pixels().filter(|(at, pixel)| {
                let fixed = picture.at(*at);
                fixed.is_some_and(|fixed| pixel.z < fixed.z - SAME_PLANE)
            });
            for at in hidden.map(|(at, _)| at).collect::<Vec<_>>() {
                *layer.slot(at) = Pixel::EMPTY;
            }
            self.cast_shadows(&mut layer, &picture, shaded, camera);
            Layer {
                state,
                picture: layer,
            }
        };
        let layers = states(scene).map(layer).collect();
        View { picture, layers }
    }

    /// Adds to a layer the pixels of the `fixed` picture that its scenery darkens.
    fn cast_shadows(
        &self,
        layer: &mut Picture,
        fixed: &Picture,
        shaded: &[(usize, [LightMap; 2])],
        camera: Camera,
    ) {
        for (index, light) in shaded {
            let face = &self.scene.faces[*index];
            let texture = &self.scene.textures[face.texture];
            trace(face, texture, camera, |hit| {
                let ink = |sides: &[LightMap; 2]| {
                    let relight = texture.notes.get(hit.texel).map_or(0, |note| note.relight);
                    self.inks.texel(
                        face.texture,
                        hit.texel,
                        sides[usize::from(hit.from_behind)].level(hit.position) + relight,
                        self.lamplight[*index][usize::from(hit.from_behind)].level(hit.position),
                    )
                };
                let (usual, ink) = (ink(&self.light[*index]), ink(light));
                // An outline, or a pixel straight from a painting, keeps its colour.
                let seen = fixed
                    .at(hit.pixel)
                    .filter(|it| it.face as usize == *index && it.ink == usual && ink != usual);
                if let Some(&pixel) = seen.filter(|_| layer.at(hit.pixel).is_none()) {
                    *layer.slot(hit.pixel) = Pixel {
                        ink,
                        color: self.inks.cycles[usize::from(ink)][0],
                        ..pixel
                    };
                }
            });
        }
    }

    /// What is in one of the `closed` rooms is dark.
    fn draw(
        &self,
        picture: &mut Picture,
        faces: &[usize],
        closed: &[[DVec3; 2]],
        projection: Projection,
        style: Style,
    ) {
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
            let closed = Vec::from_iter(closed.iter().filter(|room| may_be_in(face, room)));
            picture.draw(scene, index, camera, |hit: &Hit, pixel| {
                let [level, lamplight] = match closed.iter().any(|it| is_in(it, hit.position)) {
                    true => [DARKEST, 0],
                    false => [light, &self.lamplight]
                        .map(|maps| maps[index][usize::from(hit.from_behind)].level(hit.position)),
                };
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
                        let ink = self.inks.texel(face.texture, hit.texel, level, lamplight);
                        return set(pixel, ink);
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

/// Every state of every switch, in order.
fn states(scene: &Scene) -> impl Iterator<Item = SwitchState> {
    scene.switches.iter().zip(0..).flat_map(|(it, switch)| {
        (0..it.states.len() as u8).map(move |state| SwitchState { switch, state })
    })
}

/// Whether the box round a face reaches into a room.
fn may_be_in(face: &Face, [min, max]: &[DVec3; 2]) -> bool {
    let (low, high) = bounds_3d(face.positions());
    low.cmplt(*max).all() && high.cmpge(*min).all()
}
