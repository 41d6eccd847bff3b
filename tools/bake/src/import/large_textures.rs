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
        let (mut faces, old): (Vec<&mut Face>, _) = (faces.collect(), &scene.textures[number]);
        let used = faces.iter().map(|face| Use::of(face)).reduce(Use::with);
        let Some(used) = used else {
            scene.textures[number] = Texture::from_fn(1, 1, |_, _| old.get(0, 0));
            continue;
        };
        let whole = DVec2::new(old.width().into(), old.height().into());
        // Along each axis, keep the stretch that is used, or else one whole repeat.
        let (first, last) = (used.min.floor() - 1.0, used.max.ceil() + 1.0);
        let is_part = (last - first).cmplt(whole);
        let corner = DVec2::select(is_part, first, DVec2::ZERO);
        let extent = DVec2::select(is_part, last - first, whole);
        let size = (extent / (used.density / DETAIL).floor().max(1.0)).ceil();
        if size == whole {
            continue;
        }
        let (apart, [width, height]) = (extent / size, size.as_uvec2().to_array());
        let texel = |x: i32, y: i32, frame| {
            old.sample(
                corner + (DVec2::new(x.into(), y.into()) + 0.5) * apart,
                frame,
            )
        };
        scene.textures[number] = Texture::animated(width, height, old.frames(), texel);
        for vertex in faces.iter_mut().flat_map(|face| &mut face.vertices) {
            vertex.uv = (vertex.uv - corner) / apart;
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

    fn with(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
            density: self.density.min(other.density),
        }
    }
}
