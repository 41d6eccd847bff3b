//! Pictures that repeat over faces. A texel is a colour or a hole; nothing is translucent.

use glam::DVec2;
use image::{DynamicImage, Rgba};
use rayon::prelude::*;

use super::Color;

/// Where pixels came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// The painting, at the place where it shows them.
    Painted,
    /// The clean part of the same surface, because something nearer covers them in the painting.
    Filled,
    /// Another surface of the painting.
    Donor,
    /// A material or an image of their own.
    Patch,
}

/// Rays through pixel centres often meet a texel's very edge. This settles which side they take,
/// whatever the rounding.
const NUDGE: f64 = 1e-6;

/// A texel with no colour. An `Option` would take twice the memory.
const HOLE: Color = Color(u16::MAX);

/// The texels that one core takes at a time.
const PART: usize = 1 << 18;

#[inline]
fn unless_hole(texel: Color) -> Option<Color> {
    (texel != HOLE).then_some(texel)
}

/// What back-projection knows about one texel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Note {
    pub origin: Origin,
    /// Levels of light to add, for a colour that was borrowed from where the light differs.
    pub relight: i8,
}

/// A repeating picture, still or animated.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Texture {
    width: u32,
    height: u32,
    /// Frame after frame, each row after row.
    texels: Vec<Color>,
    /// One for each texel of a frame, or none at all.
    pub(crate) notes: Vec<Note>,
}

impl Texture {
    /// A still texture of at least one texel, from the colour at each `(x, y)`.
    pub fn from_fn(
        width: u32,
        height: u32,
        mut texel: impl FnMut(i32, i32) -> Option<Color>,
    ) -> Self {
        Self::animated(width, height, 1, |x, y, _| texel(x, y))
    }

    /// A texture from the colour at each `(x, y, frame)`. Every frame has the first one's holes.
    pub fn animated(
        width: u32,
        height: u32,
        frames: usize,
        mut texel: impl FnMut(i32, i32, usize) -> Option<Color>,
    ) -> Self {
        let (width, height) = (width.max(1), height.max(1));
        let area = width as usize * height as usize;
        let mut texels: Vec<Color> = Vec::with_capacity(area * frames);
        for frame in 0..frames.max(1) {
            for y in 0..height as i32 {
                for x in 0..width as i32 {
                    let color = texel(x, y, frame);
                    texels.push(match frame {
                        0 => color.unwrap_or(HOLE),
                        _ => unless_hole(texels[texels.len() - frame * area])
                            .map_or(HOLE, |first| color.unwrap_or(first)),
                    });
                }
            }
        }
        Self {
            width,
            height,
            texels,
            notes: Vec::new(),
        }
    }

    /// One colour all over.
    pub fn plain(color: Color) -> Self {
        Self::from_fn(1, 1, |_, _| Some(color))
    }

    /// An image's pixels. Those less than half opaque are holes.
    pub fn from_image(image: DynamicImage) -> Self {
        Self::from_pixels(image, |[r, g, b, alpha]| {
            (alpha >= 128).then(|| Color::from_rgb8([r, g, b]))
        })
    }

    /// An image, with what `texel` makes of each pixel's red, green, blue and alpha.
    pub(crate) fn from_pixels(
        image: DynamicImage,
        texel: impl Fn([u8; 4]) -> Option<Color> + Sync,
    ) -> Self {
        fn each<const N: usize>(
            bytes: &[u8],
            texel: impl Fn([u8; N]) -> Color + Sync,
        ) -> Vec<Color> {
            let pixels = bytes.as_chunks().0;
            let mut texels = vec![HOLE; pixels.len()];
            let parts = texels.par_chunks_mut(PART).zip(pixels.par_chunks(PART));
            parts.for_each(|(texels, pixels)| {
                for (slot, &pixel) in texels.iter_mut().zip(pixels) {
                    *slot = texel(pixel);
                }
            });
            texels
        }
        let (width, height) = (image.width(), image.height());
        let texel = |pixel| texel(pixel).unwrap_or(HOLE);
        // The usual kinds are not widened first: a large image has hundreds of megabytes.
        let texels = match image {
            _ if width == 0 || height == 0 => return Self::from_fn(1, 1, |_, _| None),
            DynamicImage::ImageLuma8(it) => each(&it, |[grey]| texel([grey, grey, grey, 255])),
            DynamicImage::ImageRgb8(it) => each(&it, |[r, g, b]| texel([r, g, b, 255])),
            other => each(&crate::files::rgba8(other), texel),
        };
        Self {
            width,
            height,
            texels,
            notes: Vec::new(),
        }
    }

    /// Texels in a row.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Rows in a frame.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// 1 for a still texture.
    pub fn frames(&self) -> usize {
        self.texels.len() / self.area()
    }

    /// The first frame's texel at `x`, `y`; nothing outside the picture.
    pub fn get(&self, x: i32, y: i32) -> Option<Color> {
        let inside = (x as u32) < self.width && (y as u32) < self.height;
        inside.then(|| self.texel(y as usize * self.width as usize + x as usize, 0))?
    }

    /// The colour at `uv`, in texels, in a phase of the clock; `None` in a hole. The picture and
    /// its frames repeat. A point on the line between two texels belongs to the later one.
    pub fn sample(&self, uv: DVec2, phase: usize) -> Option<Color> {
        self.texel(self.index(uv), phase)
    }

    /// Whether it has no holes.
    pub fn is_opaque(&self) -> bool {
        !self.texels.par_chunks(PART).any(|part| {
            // Without an early exit, the compiler compares many at once.
            part.iter().fold(false, |found, &it| found | (it == HOLE))
        })
    }

    /// With each hole filled from the texel before it in reading order; `None` if it is all hole.
    pub(crate) fn smeared(&self) -> Option<Self> {
        let mut filled = self.clone();
        for frame in filled.texels.chunks_mut(self.area()) {
            let mut last = frame.iter().copied().find_map(unless_hole)?;
            for texel in frame {
                last = unless_hole(*texel).unwrap_or(last);
                *texel = last;
            }
        }
        Some(filled)
    }

    pub(crate) fn area(&self) -> usize {
        self.width as usize * self.height as usize
    }

    pub(crate) fn texel(&self, index: usize, phase: usize) -> Option<Color> {
        unless_hole(match phase {
            0 => self.texels[index],
            _ => self.texels[phase % self.frames() * self.area() + index],
        })
    }

    #[inline]
    pub(crate) fn index(&self, uv: DVec2) -> usize {
        let wrap = |at: f64, size: u32| match Self::whole(at) {
            at if (at as u32) < size => at as usize,
            at => at.rem_euclid(size as i32) as usize,
        };
        wrap(uv.y, self.height) * self.width as usize + wrap(uv.x, self.width)
    }

    /// The texel that holds a coordinate. `f64::floor` is a library call on baseline x86-64.
    #[inline]
    pub(crate) fn whole(at: f64) -> i32 {
        let at = at + NUDGE;
        let truncated = at as i32;
        truncated.saturating_sub(i32::from(f64::from(truncated) > at))
    }
}

/// A colour as an opaque pixel, or none as a clear one.
pub(crate) fn rgba(color: Option<Color>) -> Rgba<u8> {
    color.map_or(Rgba([0; 4]), |color| {
        let [r, g, b] = color.to_rgb8();
        Rgba([r, g, b, 255])
    })
}
