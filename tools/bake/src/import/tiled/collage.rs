//! The map as Tiled draws it: pictures laid over each other in order. Each pixel is worked out
//! once, however many faces lie on it.

use glam::IVec2;
use rayon::prelude::*;

use super::art::{Art, Stuff, color};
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

pub(super) struct Collage {
    /// The squares that it has.
    area: Rect,
    squares: Vec<Square>,
}

/// A part of the collage. Its lists are empty if nothing is drawn there.
#[derive(Default)]
struct Square {
    /// Phase after phase.
    colors: Vec<Option<Color>>,
    /// The last stamp with matter at each pixel.
    owners: Vec<Option<u32>>,
    /// Where that is water, the stamp that shows through it. Empty if there is no water.
    sunken: Vec<Option<u32>>,
}

/// The squares of an index that a rectangle reaches into.
pub(super) fn bins(rect: Rect) -> impl Iterator<Item = IVec2> {
    let [min, last] = [rect.min, rect.max - 1].map(|at| at.div_euclid(IVec2::splat(BIN)));
    Rect { min, max: last + 1 }.pixels()
}

impl Collage {
    /// The stamps for which `whole` holds, and only the shadows of the others.
    pub fn new(arts: &[Art], stamps: &[Stamp], whole: impl Fn(usize) -> bool + Sync) -> Self {
        let reach = |stamp: &Stamp| bins(arts[stamp.art].rect.moved(stamp.at));
        let area = Rect::around(stamps.iter().flat_map(reach));
        let mut lists: Vec<_> = area.pixels().map(|bin| (bin, Vec::new())).collect();
        for (number, stamp) in stamps.iter().enumerate() {
            for index in reach(stamp).filter_map(|bin| area.index(bin)) {
                lists[index].1.push(number);
            }
        }
        let square = |(bin, list): &(IVec2, Vec<usize>)| {
            let layers = list.iter().map(|&number| {
                let stamp = stamps[number];
                (
                    number,
                    &arts[stamp.art],
                    stamp.at - bin * BIN,
                    whole(number),
                )
            });
            match list.is_empty() {
                true => Square::default(),
                false => Square::new(layers),
            }
        };
        Self {
            area,
            squares: lists.par_iter().map(square).collect(),
        }
    }

    /// The square that holds a pixel, and the pixel's index in it.
    #[inline]
    fn find(&self, at: IVec2) -> Option<(&Square, usize)> {
        let square = &self.squares[self.area.index(at >> BIN.ilog2())?];
        let within = at & (BIN - 1);
        Some((square, (within.y * BIN + within.x) as usize))
    }

    /// How many phases it takes to show everything in a rectangle.
    pub fn phases(&self, rect: Rect) -> usize {
        let squares = bins(rect).filter_map(|bin| self.area.index(bin));
        let lengths = squares.map(|it| self.squares[it].colors.len() / Square::AREA);
        lengths.fold(1, usize::max)
    }

    pub fn owner(&self, at: IVec2) -> Option<usize> {
        let (square, index) = self.find(at)?;
        square.owners.get(index)?.map(|it| it as usize)
    }

    /// The stamp that is seen through water at a pixel.
    pub fn under_water(&self, at: IVec2) -> Option<usize> {
        let (square, index) = self.find(at)?;
        square.sunken.get(index)?.map(|it| it as usize)
    }

    /// Nothing where there is no matter. The console cannot blend with the sky, so translucent
    /// matter over empty space has its full colour.
    #[inline]
    pub fn color(&self, at: IVec2, phase: usize) -> Option<Color> {
        let (Square { colors, .. }, index) = self.find(at)?;
        *colors
            .get(phase * Square::AREA + index)
            .or(colors.get(index))?
    }
}

impl Square {
    const AREA: usize = (BIN * BIN) as usize;

    /// Each layer is a stamp's number, its picture, its place in the square, and whether more than
    /// its shadows are drawn.
    fn new<'a>(layers: impl Iterator<Item = (usize, &'a Art, IVec2, bool)>) -> Self {
        let rect = Rect {
            min: IVec2::ZERO,
            max: IVec2::splat(BIN),
        };
        let mut frames = vec![vec![[0u8; 4]; Self::AREA]];
        let (mut owners, mut dry) = (vec![None; Self::AREA], vec![None; Self::AREA]);
        for (number, art, at, whole) in layers {
            let placed = art.rect.moved(at);
            let shared = placed.overlap(rect);
            if art.frames.len() > frames.len() {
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
                        owners[to] = Some(number as u32);
                        dry[to] = if art.watery { dry[to] } else { owners[to] };
                    }
                }
            }
        }
        let pixels = frames.iter().flat_map(|frame| frame.iter().zip(&owners));
        let colors =
            pixels.map(|(&paint, owner)| (owner.is_some() && paint[3] > 0).then(|| color(paint)));
        let sunken = dry
            .iter()
            .zip(&owners)
            .map(|(dry, owner)| dry.filter(|_| dry != owner));
        Self {
            colors: colors.collect(),
            sunken: if dry == owners {
                Vec::new()
            } else {
                sunken.collect()
            },
            owners,
        }
    }
}
