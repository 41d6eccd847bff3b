//! Cuts very large textures down to what a scene's faces can show of them. The baker's work
//! grows with every texel, whether it is seen or not.

use glam::DVec2;

use crate::scene::{Face, Scene, Texture};

/// A texture with no more texels than this is left as it is.
const SMALL: usize = 1 << 20;
/// Texels that are kept along a world unit, which is at most 1.5 px on screen.
const DETAIL: f64 = 4.0;

/// What a texture's faces ask of it.
#[derive(Clone, Copy)]
struct Use {
    /// The bounds of their texture coordinates.
    min: DVec2,
    max: DVec2,
    /// The fewest texels in a world unit along any of their edges.
    density: f64,
}

pub(super) fn is_large(texture: &Texture) -> bool {
    texture.area() > SMALL
}

pub(super) fn trim(scene: &mut Scene) {
    for number in 0..scene.textures.len() {
        // A painting's textures have notes on each texel, and are made to measure.
        if !is_large(&scene.textures[number]) || !scene.textures[number].notes.is_empty() {
            continue;
        }
        let faces = scene.faces.iter_mut().filter(|it| it.texture == number);
        let mut faces: Vec<&mut Face> = faces.collect();
        let stub = Texture::plain(scene.textures[number].get(0, 0).unwrap_or_default());
        let old = std::mem::replace(&mut scene.textures[number], stub);
        let uses = Vec::from_iter(faces.iter().map(|face| Use::of(face)));
        let Some(all) = uses.iter().copied().reduce(Use::with) else {
            continue;
        };
        let shared = all.window(&old);
        let apart: f64 = uses.iter().map(|it| it.window(&old).area()).sum();
        if shared.area() > SMALL as f64 && apart < shared.area() / 2.0 {
            // The faces take far-flung patches of an atlas, or want very different detail.
            for (face, used) in faces.into_iter().zip(uses) {
                let window = used.window(&old);
                window.shift(face);
                face.texture = scene.textures.len();
                scene.textures.push(window.cut(&old));
            }
        } else if shared.area() < old.area() as f64 {
            faces.iter_mut().for_each(|face| shared.shift(face));
            scene.textures[number] = shared.cut(&old);
        } else {
            scene.textures[number] = old;
        }
    }
}

/// A part of a repeating texture, to be sampled at fewer points.
struct Window {
    corner: DVec2,
    /// From one sample to the next, in the old texels.
    apart: DVec2,
    /// The samples across and down.
    size: DVec2,
}

impl Window {
    fn area(&self) -> f64 {
        self.size.element_product()
    }

    fn cut(&self, old: &Texture) -> Texture {
        let [width, height] = self.size.as_uvec2().to_array();
        Texture::animated(width, height, old.frames(), |x, y, frame| {
            let within = (DVec2::new(x.into(), y.into()) + 0.5) * self.apart;
            old.sample(self.corner + within, frame)
        })
    }

    fn shift(&self, face: &mut Face) {
        for vertex in &mut face.vertices {
            vertex.uv = (vertex.uv - self.corner) / self.apart;
        }
    }
}

impl Use {
    fn of(face: &Face) -> Self {
        let uvs = || face.vertices.iter().map(|vertex| vertex.uv);
        let densities = face.edges().map(|(from, to)| {
            (to.uv - from.uv).length() / (to.position - from.position).length().max(1e-9)
        });
        Self {
            min: uvs().fold(DVec2::MAX, DVec2::min),
            max: uvs().fold(DVec2::MIN, DVec2::max),
            density: densities.fold(f64::from(u16::MAX), f64::min),
        }
    }

    /// Along each axis, it has the stretch that is used, or else one whole repeat.
    fn window(&self, texture: &Texture) -> Window {
        let whole = DVec2::new(texture.width().into(), texture.height().into());
        let (first, last) = (self.min.floor() - 1.0, self.max.ceil() + 1.0);
        let is_part = (last - first).cmplt(whole);
        let extent = DVec2::select(is_part, last - first, whole);
        let size = (extent / (self.density / DETAIL).floor().max(1.0)).ceil();
        Window {
            corner: DVec2::select(is_part, first, DVec2::ZERO),
            apart: extent / size,
            size,
        }
    }

    fn with(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
            density: self.density.min(other.density),
        }
    }
}
