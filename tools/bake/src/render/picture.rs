//! What the renderer yields: for each pixel a colour, a height and a face.

use dimetric::space::ViewPos;
use image::RgbaImage;

use crate::scene::{Color, SwitchState, rgba};

/// Heights closer than this are one plane, in which the later face is seen.
pub(super) const SAME_PLANE: f32 = 1e-3;

/// A colour, or a cycle of colours if it is animated. It counts in
/// [`Renderer::inks`](super::Renderer::inks), and means the same in every view of a scene.
pub type Ink = u16;

/// The surface seen through the centre of a pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pixel {
    /// Its colour in phase 0.
    pub color: Color,
    /// Its colour in every phase, in [`Style::Lit`](super::Style::Lit).
    pub ink: Ink,
    /// Its height in pixels, unrounded. Along a ray, higher is nearer.
    pub z: f32,
    /// Counts in [`Scene::faces`](crate::scene::Scene::faces), where its piece is found.
    pub face: u32,
}

impl Pixel {
    pub(super) const EMPTY: Self = Self {
        color: Color(0),
        ink: 0,
        z: f32::NEG_INFINITY,
        face: u32::MAX,
    };
}

/// A rectangle of a view, on the grid of 8×8 tiles.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    /// Its top-left pixel. Both coordinates are multiples of 8.
    pub origin: ViewPos,
    /// A multiple of 8.
    pub width: usize,
    /// A multiple of 8.
    pub height: usize,
    pub(super) pixels: Vec<Pixel>,
}

impl Picture {
    /// The pixel in column `x` and row `y` of the picture; `None` where it is empty, or outside.
    #[inline]
    pub fn get(&self, x: usize, y: usize) -> Option<&Pixel> {
        (x < self.width && y < self.height)
            .then(|| &self.pixels[y * self.width + x])
            .filter(|pixel| pixel.face != Pixel::EMPTY.face)
    }

    /// The same by its place in the view.
    #[inline]
    pub fn at(&self, pixel: ViewPos) -> Option<&Pixel> {
        let (x, y) = (pixel.x - self.origin.x, pixel.y - self.origin.y);
        self.get(x as usize, y as usize)
    }

    /// Every pixel that shows something, in reading order, with its place in the view.
    pub fn pixels(&self) -> impl Iterator<Item = (ViewPos, &Pixel)> {
        let rows = self.pixels.chunks(self.width.max(1)).zip(self.origin.y..);
        rows.flat_map(|(row, y)| {
            let places = (self.origin.x..).map(move |x| ViewPos::new(x, y));
            places.zip(row)
        })
        .filter(|(_, pixel)| pixel.face != Pixel::EMPTY.face)
    }

    /// The colours of phase 0, clear where the picture is empty.
    pub fn to_image(&self) -> RgbaImage {
        RgbaImage::from_fn(self.width as u32, self.height as u32, |x, y| {
            rgba(self.get(x as usize, y as usize).map(|pixel| pixel.color))
        })
    }
}

/// What one state of a switch adds to a view.
#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    /// Which state.
    pub state: SwitchState,
    /// Only the pixels that fixed scenery does not hide. It lies within the view's picture.
    /// Where the layers of two switches overlap, the greater `z` is seen.
    pub picture: Picture,
}

/// A scene from one angle.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    /// The fixed scenery, with room for every layer.
    pub picture: Picture,
    /// One for every state of every switch, in order. A state with no faces has an empty picture.
    pub layers: Vec<Layer>,
}

impl View {
    /// The picture with every switch in its first state.
    pub fn flattened(self) -> Picture {
        let mut picture = self.picture;
        for layer in self.layers.iter().filter(|layer| layer.state.state == 0) {
            for (at, pixel) in layer.picture.pixels() {
                let (x, y) = (at.x - picture.origin.x, at.y - picture.origin.y);
                let below = &mut picture.pixels[y as usize * picture.width + x as usize];
                if pixel.z >= below.z - SAME_PLANE {
                    *below = *pixel;
                }
            }
        }
        picture
    }
}
