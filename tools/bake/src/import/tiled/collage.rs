//! The map as Tiled draws it: pictures laid over each other in order. Only the part that is asked
//! for is ever worked out.

use std::collections::HashMap;

use glam::IVec2;

use super::art::{Art, Paint, Stuff, color};
use super::rect::Rect;
use crate::scene::Color;

/// The side of a square of the index, in pixels.
const BIN: i32 = 32;

/// One picture in its place: a tile of a layer, a tile object or an image.
#[derive(Clone, Copy)]
pub(super) struct Stamp {
    pub art: usize,
    /// Where the top vertex of its diamond is drawn.
    pub at: IVec2,
    pub layer: usize,
    /// Its column and row in Tiled, for messages.
    pub cell: IVec2,
}

pub(super) struct Collage<'a> {
    arts: &'a [Art],
    stamps: &'a [Stamp],
    bins: HashMap<IVec2, Vec<usize>>,
}

/// A part of the collage.
pub(super) struct Window {
    rect: Rect,
    frames: Vec<Vec<Paint>>,
    /// The last stamp with matter at each pixel.
    owners: Vec<Option<usize>>,
}

/// The squares of an index that a rectangle reaches into.
pub(super) fn bins(rect: Rect) -> impl Iterator<Item = IVec2> {
    let [min, last] = [rect.min, rect.max - 1].map(|at| at.div_euclid(IVec2::splat(BIN)));
    Rect { min, max: last + 1 }.pixels()
}

impl<'a> Collage<'a> {
    pub fn new(arts: &'a [Art], stamps: &'a [Stamp]) -> Self {
        let mut index: HashMap<IVec2, Vec<usize>> = HashMap::new();
        for (number, stamp) in stamps.iter().enumerate() {
            for bin in bins(arts[stamp.art].rect.moved(stamp.at)) {
                index.entry(bin).or_default().push(number);
            }
        }
        Self {
            arts,
            stamps,
            bins: index,
        }
    }

    /// Everything in a rectangle.
    pub fn window(&self, rect: Rect) -> Window {
        self.window_of(rect, |_| true)
    }

    /// The stamps for which `whole` holds, and only the shadows of the others.
    pub fn window_of(&self, rect: Rect, whole: impl Fn(usize) -> bool) -> Window {
        let near = bins(rect).filter_map(|bin| self.bins.get(&bin));
        let mut near: Vec<usize> = near.flatten().copied().collect();
        near.sort_unstable();
        near.dedup();
        let mut frames = vec![vec![[0u8; 4]; rect.area()]];
        let mut owners = vec![None; rect.area()];
        for number in near {
            let (stamp, whole) = (self.stamps[number], whole(number));
            let art = &self.arts[stamp.art];
            let placed = art.rect.moved(stamp.at);
            let shared = placed.overlap(rect);
            if art.frames.len() > frames.len() && shared.area() > 0 {
                frames.resize(art.frames.len(), frames[0].clone());
            }
            for y in shared.min.y..shared.max.y {
                let start = IVec2::new(shared.min.x, y);
                let (Some(from), Some(to)) = (placed.index(start), rect.index(start)) else {
                    continue;
                };
                for (from, to) in (from..).zip(to..).take(shared.size().x as usize) {
                    if !whole && art.stuff[from] != Stuff::Shadow {
                        continue;
                    }
                    for (phase, frame) in frames.iter_mut().enumerate() {
                        frame[to] = art.blend.mix(art.frame(phase)[from], frame[to]);
                    }
                    if art.stuff[from] == Stuff::Matter {
                        owners[to] = Some(number);
                    }
                }
            }
        }
        Window {
            rect,
            frames,
            owners,
        }
    }
}

impl Window {
    pub fn phases(&self) -> usize {
        self.frames.len()
    }

    pub fn owner(&self, at: IVec2) -> Option<usize> {
        self.owners[self.rect.index(at)?]
    }

    /// Nothing where there is no matter. The console cannot blend with the sky, so translucent
    /// matter over empty space has its full colour.
    pub fn color(&self, at: IVec2, phase: usize) -> Option<Color> {
        let index = self.rect.index(at)?;
        let paint = self.frames[phase % self.frames.len()][index];
        (self.owners[index].is_some() && paint[3] > 0).then(|| color(paint))
    }
}
