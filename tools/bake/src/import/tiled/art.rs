//! A tile's picture at the size at which it is drawn, and which of its pixels are matter.

use glam::{DVec2, IVec2};

use super::animation::frames_by_phase;
use super::layers::Grid;
use super::rect::Rect;
use super::tilesets::{Clip, FLIPS, Tile};
use crate::Result;
use crate::scene::{Clock, Color};

/// The most pixels from a tile's cell to the far edge of its scaled picture.
const MAX_REACH: f64 = 1024.0;
/// The most pixels of scaled pictures, each counted once for every phase in which it differs.
const MAX_PIXELS: usize = 1 << 25;

/// Red, green and blue, already multiplied by the alpha that follows them.
pub(super) type Paint = [u8; 4];

/// The colour of paint at full strength.
pub(super) fn color([r, g, b, alpha]: Paint) -> Color {
    let alpha = u32::from(alpha).max(1);
    let full = |channel: u8| ((u32::from(channel) * 255 + alpha / 2) / alpha).min(255) as u8;
    Color::from_rgb8([r, g, b].map(full))
}

/// What a pixel of a picture shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stuff {
    /// Nothing, or too little to hide anything.
    Air,
    /// A translucent darkness, which belongs on the ground.
    Shadow,
    Matter,
}

/// A picture, placed from the top vertex of its tile's diamond.
pub(super) struct Art {
    pub rect: Rect,
    /// One, or one for each phase of the clock.
    pub frames: Vec<Vec<Paint>>,
    pub stuff: Vec<Stuff>,
    /// Whether most of it is a translucent blue.
    pub watery: bool,
}

impl Art {
    /// A tile with the flips of its global id, in a layer's tint. `budget` counts pixels made.
    pub fn new(
        tile: &Tile,
        global: u32,
        tint: [f64; 4],
        grid: Grid,
        clock: Clock,
        budget: &mut usize,
    ) -> Result<Self> {
        let flips = FLIPS.map(|bit| global & bit != 0);
        let laid: Vec<Laid> = frames_by_phase(tile, clock)
            .map(|clip| Laid::new(clip, tile, flips, grid))
            .collect();
        let corners = || {
            laid.iter()
                .flat_map(|it| [it.corner, it.corner + it.extent])
        };
        let refuse = |cause: String| Err(tile.file.error(tile.elements[0], cause));
        if corners().any(|at| at.abs().max_element() > MAX_REACH) {
            return refuse(format!(
                "{} reaches more than {MAX_REACH} px from its cell",
                tile.name
            ));
        }
        let rect = Rect::holding(corners());
        *budget += rect.area() * laid.len();
        if *budget > MAX_PIXELS {
            return refuse(format!(
                "a map's different tiles may have at most {MAX_PIXELS} pixels"
            ));
        }
        let sample = |laid: &Laid| rect.pixels().map(|at| laid.sample(at)).collect();
        let frames: Vec<Vec<[u8; 4]>> = laid.iter().map(sample).collect();
        let stuff = classify(&frames[0]);
        let matter = || {
            frames[0]
                .iter()
                .zip(&stuff)
                .filter(|it| *it.1 == Stuff::Matter)
        };
        let wet =
            matter().filter(|&(&[r, _, b, alpha], _)| alpha < 240 && b > r.saturating_add(40));
        let paint = |[r, g, b, alpha]: [u8; 4]| {
            let alpha = f64::from(alpha) * tint[3];
            let channel =
                |value: u8, tint: f64| (f64::from(value) * tint * alpha / 255.0).round() as u8;
            [
                channel(r, tint[0]),
                channel(g, tint[1]),
                channel(b, tint[2]),
                alpha.round() as u8,
            ]
        };
        let art = Self {
            rect,
            watery: wet.count() * 2 > matter().count(),
            frames: (frames
                .iter()
                .map(|it| it.iter().copied().map(paint).collect()))
            .collect(),
            stuff,
        };
        Ok(Self::joined(&[(&art, IVec2::ZERO)], |_| true))
    }

    /// Pictures that do not overlap, each at its place, as one; only where `keep` holds.
    pub fn joined(parts: &[(&Self, IVec2)], keep: impl Fn(IVec2) -> bool) -> Self {
        let pixels = || {
            let all = parts.iter().flat_map(|&(art, shift)| {
                (art.rect.pixels().enumerate()).map(move |(index, at)| (art, index, at + shift))
            });
            all.filter(|&(art, index, at)| art.frames.iter().any(|it| it[index][3] > 0) && keep(at))
        };
        let rect = Rect::around(pixels().map(|it| it.2));
        let phases = parts.iter().map(|it| it.0.frames.len()).max().unwrap_or(1);
        let mut whole = Self {
            rect,
            frames: vec![vec![[0; 4]; rect.area()]; phases],
            stuff: vec![Stuff::Air; rect.area()],
            watery: parts.iter().all(|it| it.0.watery),
        };
        for (art, from, at) in pixels() {
            if let Some(to) = rect
                .index(at)
                .filter(|&to| whole.stuff[to] != Stuff::Matter)
            {
                whole.stuff[to] = art.stuff[from];
                for (phase, frame) in whole.frames.iter_mut().enumerate() {
                    frame[to] = art.frame(phase)[from];
                }
            }
        }
        whole
    }

    pub fn frame(&self, phase: usize) -> &[Paint] {
        &self.frames[phase % self.frames.len()]
    }

    pub fn is_matter(&self, at: IVec2) -> bool {
        self.rect
            .index(at)
            .is_some_and(|index| self.stuff[index] == Stuff::Matter)
    }

    pub fn matter(&self) -> impl Iterator<Item = IVec2> + Clone + '_ {
        self.rect.pixels().filter(|&at| self.is_matter(at))
    }
}

fn classify(pixels: &[[u8; 4]]) -> Vec<Stuff> {
    let dark = |&[r, g, b, alpha]: &[u8; 4]| alpha < 232 && r.max(g).max(b) < 20;
    // Glass and water are matter too, however thin: judge by what is usual in this picture.
    let mut alphas: Vec<u8> = pixels
        .iter()
        .filter(|it| !dark(it))
        .map(|it| it[3])
        .collect();
    alphas.retain(|&alpha| alpha >= 32);
    alphas.sort_unstable();
    let least = alphas
        .get(alphas.len() / 2)
        .map_or(128, |usual| usual / 2 + 1);
    let stuff = |pixel: &[u8; 4]| match pixel[3] {
        0 => Stuff::Air,
        _ if dark(pixel) => Stuff::Shadow,
        alpha if alpha >= least => Stuff::Matter,
        _ => Stuff::Air,
    };
    pixels.iter().map(stuff).collect()
}

/// A clip, flipped and laid over a rectangle of the view.
struct Laid<'a> {
    clip: &'a Clip,
    flips: [bool; 3],
    /// Its pixels along x and y once flipped.
    size: IVec2,
    corner: DVec2,
    extent: DVec2,
}

impl<'a> Laid<'a> {
    /// As Tiled does, it puts the picture's bottom-left corner on that of the diamond's rectangle.
    fn new(clip: &'a Clip, tile: &Tile, flips: [bool; 3], grid: Grid) -> Self {
        let size = clip.size.as_ivec2();
        let size = if flips[2] {
            IVec2::new(size.y, size.x)
        } else {
            size
        };
        let drawn = if tile.fits_grid {
            grid.tile
        } else {
            size.as_dvec2()
        };
        let mut offset = tile.offset;
        // Large art often has a margin, which would put it a pixel or two off its cell.
        if grid.scale().x < 0.5 && offset.x == 0.0 && (drawn.x / grid.tile.x - 1.0).abs() < 0.15 {
            offset.x = (grid.tile.x - drawn.x) / 2.0;
        }
        let corner = DVec2::new(-grid.tile.x / 2.0, grid.tile.y - drawn.y) + offset;
        Self {
            clip,
            flips,
            size,
            corner: corner * grid.scale(),
            extent: drawn * grid.scale(),
        }
    }

    fn source(&self, mut at: IVec2) -> [u8; 4] {
        if self.flips[0] {
            at.x = self.size.x - 1 - at.x;
        }
        if self.flips[1] {
            at.y = self.size.y - 1 - at.y;
        }
        let at = if self.flips[2] {
            IVec2::new(at.y, at.x)
        } else {
            at
        };
        let at = self.clip.corner + at.as_uvec2();
        let pixel = self.clip.image.get_pixel(at.x, at.y).0;
        if self.clip.key == Some(pixel) {
            [0; 4]
        } else {
            pixel
        }
    }

    /// The mean colour under a pixel of the view. Edges stay hard: soft ones would let whatever
    /// is behind show along every seam between two tiles.
    fn sample(&self, pixel: IVec2) -> [u8; 4] {
        let per_pixel = self.size.as_dvec2() / self.extent;
        let from = (pixel.as_dvec2() - self.corner) * per_pixel;
        let to = from + per_pixel;
        let under = Rect {
            min: (from + 1e-9).floor().as_ivec2(),
            max: (to - 1e-9).ceil().as_ivec2(),
        };
        let (mut sum, mut densest) = ([0.0; 4], 0);
        for at in under
            .overlap(Rect {
                min: IVec2::ZERO,
                max: self.size,
            })
            .pixels()
        {
            let share = (to.min((at + 1).as_dvec2()) - from.max(at.as_dvec2())) / per_pixel;
            let [r, g, b, alpha] = self.source(at);
            let weight = share.x * share.y * f64::from(alpha);
            for (sum, value) in sum.iter_mut().zip([r, g, b, 1]) {
                *sum += weight * f64::from(value);
            }
            densest = densest.max(alpha);
        }
        if densest == 0 || sum[3] < 0.4 * f64::from(densest) {
            return [0; 4];
        }
        let [r, g, b] = [0, 1, 2].map(|channel| (sum[channel] / sum[3]).round() as u8);
        [r, g, b, densest]
    }
}
