//! A tile's picture at the size at which it is drawn, and which of its pixels are matter.

use glam::IVec2;

use super::animation::frames_by_phase;
use super::blend::Blend;
use super::laid::{Laid, Pose};
use super::rect::Rect;
use super::tilesets::Tile;
use crate::Result;
use crate::scene::{Clock, Color};

/// The most pixels of scaled pictures, each counted once for every phase in which it differs.
const MAX_PIXELS: usize = 1 << 25;
/// The most that they may have before they are scaled.
const MAX_SOURCE_PIXELS: usize = 1 << 27;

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
    /// A translucent darkness or a glaze, which belongs on what is under it.
    Shadow,
    Matter,
}

/// A picture, placed from the top vertex of its tile's diamond.
pub(super) struct Art {
    pub rect: Rect,
    /// The whole of the tile's image, with the clear pixels around it.
    pub frame: Rect,
    /// One, or one for each phase of the clock.
    pub frames: Vec<Vec<Paint>>,
    pub stuff: Vec<Stuff>,
    /// Whether most of it is a translucent blue.
    pub watery: bool,
    pub blend: Blend,
}

/// The pixels of all pictures so far, before and after scaling.
#[derive(Default)]
pub(super) struct Budget {
    read: usize,
    made: usize,
}

/// A picture that is measured and not yet drawn, so that a map with too many is refused at once.
pub(super) struct Sketch<'a> {
    /// One, or one for each phase of the clock.
    laid: Vec<Laid<'a>>,
    rect: Rect,
}

impl<'a> Sketch<'a> {
    pub fn new(tile: &'a Tile, pose: &Pose, clock: Clock, budget: &mut Budget) -> Result<Self> {
        let clips = || frames_by_phase(tile, clock);
        let laid: Vec<Laid> = clips().map(|clip| Laid::new(clip, tile, pose)).collect();
        let corners = || laid.iter().flat_map(Laid::corners);
        let refuse = |cause: String| Err(tile.file.error(tile.elements[0], cause));
        if !corners().all(|at| at.abs().max_element() <= pose.reach()) {
            let (name, most) = (&tile.name, pose.reach());
            return refuse(format!("{name} reaches more than {most} px from its cell"));
        }
        let rect = Rect::holding(corners());
        budget.made += rect.area() * laid.len();
        budget.read += clips()
            .map(|it| it.size.element_product() as usize)
            .sum::<usize>();
        if budget.made > MAX_PIXELS || budget.read > MAX_SOURCE_PIXELS {
            return refuse(format!(
                "a map's different tiles may have at most {MAX_PIXELS} pixels, and \
                 {MAX_SOURCE_PIXELS} before they are scaled"
            ));
        }
        Ok(Self { laid, rect })
    }

    /// The picture, in a layer's tint.
    pub fn draw(self, tint: [f64; 4]) -> Art {
        let Self { laid, rect } = self;
        let sample = |laid: &Laid| rect.pixels().map(|at| laid.sample(at)).collect();
        let frames: Vec<Vec<[u8; 4]>> = laid.iter().map(sample).collect();
        let stuff = classify(&frames[0], rect);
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
        let art = Art {
            rect,
            frame: rect,
            blend: Blend::Normal,
            watery: wet.count() * 2 > matter().count(),
            frames: (frames
                .iter()
                .map(|it| it.iter().copied().map(paint).collect()))
            .collect(),
            stuff,
        };
        Art::joined(&[(&art, IVec2::ZERO)], |_| true)
    }
}

impl Art {
    /// Pictures as one, each at its place and the first in front; only where `keep` holds.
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
            frame: (parts.iter().map(|it| it.0.frame.moved(it.1))).fold(rect, Rect::union),
            frames: vec![vec![[0; 4]; rect.area()]; phases],
            stuff: vec![Stuff::Air; rect.area()],
            watery: parts.iter().all(|it| it.0.watery),
            blend: Blend::Normal,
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

    /// The same as mere colour, which has no body and tints whatever it is drawn over.
    pub fn into_glaze(mut self, blend: Blend) -> Self {
        self.stuff.fill(Stuff::Shadow);
        Self { blend, ..self }
    }

    #[inline]
    pub fn frame(&self, phase: usize) -> &[Paint] {
        &self.frames[phase % self.frames.len()]
    }

    pub fn is_black(&self, at: IVec2) -> bool {
        let paint = self.rect.index(at).map(|it| self.frames[0][it]);
        self.is_matter(at) && paint.map(color) == Some(Color::BLACK)
    }

    #[inline]
    pub fn is_matter(&self, at: IVec2) -> bool {
        self.rect
            .index(at)
            .is_some_and(|index| self.stuff[index] == Stuff::Matter)
    }

    pub fn matter(&self) -> impl Iterator<Item = IVec2> + Clone + '_ {
        self.rect.pixels().filter(|&at| self.is_matter(at))
    }
}

fn classify(pixels: &[[u8; 4]], rect: Rect) -> Vec<Stuff> {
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
    let all: Vec<Stuff> = pixels.iter().map(stuff).collect();
    // The soft edge of something black is no shadow: on the ground behind, it would be specks.
    let is_edge = |at: IVec2| {
        let around = Rect::around([at].into_iter()).grown(1).pixels();
        let around = around.filter_map(|it| rect.index(it));
        let is_black =
            |it: usize| all[it] == Stuff::Matter && pixels[it][..3].iter().all(|&it| it < 20);
        around.clone().any(is_black) && around.filter(|&it| all[it] == Stuff::Shadow).count() <= 3
    };
    let settled = |(index, at): (usize, IVec2)| match all[index] {
        Stuff::Shadow if pixels[index][3] >= least && is_edge(at) => Stuff::Matter,
        other => other,
    };
    rect.pixels().enumerate().map(settled).collect()
}
