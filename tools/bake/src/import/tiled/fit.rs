//! Guesses a tile's shape from its silhouette.
//!
//! The lower edge of a silhouette is a V that gives the footprint and the base; the upper edge
//! tells a block from a ramp, stairs or a roof. What fits none of them is a prop.

use glam::{DVec2, DVec3, IVec2};

use super::art::Art;
use super::hints::{Hints, Kind};
use super::rect::Rect;
use super::shape::{Form, Shape, unproject};
use crate::scene::{Direction, Side};

/// The top and the bottom of a picture's matter, column by column.
pub(super) struct Silhouette {
    pub rect: Rect,
    /// The centre of each column that has matter, its top and its bottom.
    pub columns: Vec<(f64, f64, f64)>,
    /// The part of the area between them that is matter.
    pub density: f64,
    span: f64,
}

/// A shape, and how far the silhouette is from its top and its bottom, in mean pixels.
#[derive(Clone, Copy)]
struct Fit {
    shape: Shape,
    above: f64,
    below: f64,
}

impl Fit {
    fn error(&self) -> f64 {
        self.above + self.below
    }
}

fn quantile(values: impl Iterator<Item = f64>, part: f64) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    let at = (values.len() as f64 * part) as usize;
    values.get(at).or(values.last()).copied().unwrap_or(0.0)
}

/// The middle of some values and their mean distance from it. Pixel stairs put a straight edge's
/// values a quarter to either side, so the median alone would be biased.
fn middle(values: impl Iterator<Item = f64> + Clone) -> (f64, f64) {
    let middle = (quantile(values.clone(), 0.3) + quantile(values.clone(), 0.7)) / 2.0;
    let distance: f64 = values.clone().map(|it| (it - middle).abs()).sum();
    (middle, distance / values.count().max(1) as f64)
}

impl Silhouette {
    /// Nothing for a picture with no matter.
    pub fn of(art: &Art, span: f64) -> Option<Self> {
        let rect = Rect::around(art.matter());
        let column = |x: i32| {
            let mut rows = (rect.min.y..rect.max.y).filter(|&y| art.is_matter(IVec2::new(x, y)));
            let top = rows.next()?;
            let bottom = rows.next_back().unwrap_or(top) + 1;
            Some((f64::from(x) + 0.5, f64::from(top), f64::from(bottom)))
        };
        let columns: Vec<_> = (rect.min.x..rect.max.x).filter_map(column).collect();
        let area: f64 = columns.iter().map(|it| it.2 - it.1).sum();
        let density = art.matter().count() as f64 / area;
        (!columns.is_empty()).then_some(Self {
            rect,
            columns,
            density,
            span,
        })
    }

    /// A pixel of art at one cell a tile.
    fn grain(&self) -> f64 {
        self.span / 16.0
    }

    /// Whether it is as wide as its tile, and over it.
    pub fn spans_tile(&self) -> bool {
        let off = |edge: i32, at: f64| (f64::from(edge) - at).abs() <= 2.0 * self.grain();
        off(self.rect.min.x, -self.span) && off(self.rect.max.x, self.span)
    }

    /// How far it rises over the back edges of its tile's diamond at height `z`.
    pub fn rise_over(&self, z: f64) -> f64 {
        quantile(
            self.columns.iter().map(|it| it.0.abs() / 2.0 - z - it.1),
            0.95,
        )
    }

    /// Whether its top is a V.
    pub fn is_notched(&self) -> bool {
        let count = self.columns.len();
        let [left, middle, right] = [0, count / 2, count - 1].map(|at| self.columns[at].1);
        middle - left.max(right) >= (count as f64 / 6.0).max(1.0)
    }

    /// The best guess.
    pub fn shape(&self, hints: Hints) -> Shape {
        let slope = |stairs| self.slope(self.tile_block(), stairs, hints.up).shape;
        let mut shape = match hints.kind {
            None => self.guess(hints.up),
            Some(Kind::Floor) => {
                let block = self.tile_block();
                let flat = self.spans_tile() && block.below < self.grain();
                let z = if flat {
                    block.shape.min.z.max(0.0)
                } else {
                    0.0
                };
                Shape {
                    min: DVec3::Z * z,
                    max: block.shape.max.with_z(z),
                    ..block.shape
                }
            }
            Some(Kind::Slab | Kind::Block) => self.tile_block().shape,
            Some(Kind::Ramp) => slope(false),
            Some(Kind::Stairs) => slope(true),
            Some(Kind::Wall) => self.loosened(self.free_block().shape),
            Some(Kind::Prop) => self.prop(),
        };
        if let Some(height) = hints.height.filter(|_| shape.form != Form::Prop) {
            shape.max.z = shape.min.z + height.round();
            if let Form::Ramp { low, .. } = &mut shape.form {
                *low = low.min(shape.max.z);
            }
        }
        shape
    }

    fn guess(&self, up: Option<Side>) -> Shape {
        let (grain, tile) = (self.grain(), self.tile_block());
        if self.spans_tile() && tile.below < 0.9 * grain {
            if tile.above < 0.9 * grain {
                return tile.shape;
            }
            let [ramp, stairs] = [false, true].map(|stairs| self.slope(tile, stairs, up));
            let best = if stairs.above < (0.9 * ramp.above).min(0.6 * grain) {
                stairs
            } else {
                ramp
            };
            if best.above < (1.3 * grain).min(tile.above / 2.0)
                && best.shape.size().z > 0.45 * self.span
            {
                return best.shape;
            }
        }
        if self.lies_flat() {
            let max = tile.shape.max.with_z(0.0);
            return Shape {
                min: DVec3::ZERO,
                max,
                snug: false,
                form: Form::Block,
            };
        }
        let free = self.free_block();
        let size = free.shape.size();
        let (long, short) = (size.x.max(size.y), size.x.min(size.y));
        let width = long + short;
        if free.error() < 0.65 * grain && width >= 0.75 * self.span && self.density > 0.9 {
            return free.shape;
        }
        // A wall that goes on in the next tile ends in a long upright edge, or runs the tile's length.
        let tall = f64::from(self.rect.size().y);
        let ends = [self.columns[0], self.columns[self.columns.len() - 1]];
        let cut = ends
            .iter()
            .any(|it| it.2 - it.1 > 0.4 * tall && it.0.abs() > self.span - 2.0 * grain);
        let boxy = width > 1.5 * self.span && free.error() < 0.13 * tall && self.density > 0.9;
        let thin = long > 2.5 * short && long > 0.75 * self.span && free.error() < 0.16 * tall;
        if width <= 2.0 * self.span + 4.0 * grain && (cut || boxy || thin) {
            return self.loosened(free.shape);
        }
        self.prop()
    }

    /// Whether it keeps within its diamond and runs along the edge, as a patch of ground does.
    fn lies_flat(&self) -> bool {
        let gaps =
            |it: &(f64, f64, f64)| [it.1 - it.0.abs() / 2.0, self.span - it.0.abs() / 2.0 - it.2];
        let gaps = self.columns.iter().flat_map(gaps);
        let along = gaps.clone().filter(|&gap| gap < 1.0).count();
        let wide = self.columns.len() as f64 >= 0.9 * self.span;
        wide && gaps.into_iter().all(|gap| gap > -1.5) && along as f64 >= 0.9 * self.span
    }

    /// The block that fits best with the whole tile for its footprint.
    fn tile_block(&self) -> Fit {
        let columns = self.columns.iter();
        let (base, below) = middle(
            columns
                .clone()
                .map(|it| self.span - it.0.abs() / 2.0 - it.2),
        );
        let (top, above) = middle(columns.map(|it| it.0.abs() / 2.0 - it.1));
        // Art is often half a pixel fat, and its heights are halves of a tile.
        let snapped = |z: f64| {
            let half = (z / self.span * 2.0).round() * self.span / 2.0;
            if (z - half).abs() <= 1.0 { half } else { z }
        };
        let base = snapped((base - 0.3).ceil());
        let top = snapped((top + 0.3).floor()).max(base);
        let (min, max) = (DVec3::Z * base, DVec3::new(self.span, self.span, top));
        Fit {
            shape: Shape {
                form: Form::Block,
                min,
                max,
                snug: true,
            },
            above,
            below,
        }
    }

    /// The block on the whole tile, if the silhouette is about that wide and stands like one.
    pub fn as_ground(&self) -> Option<Shape> {
        let fit = self.tile_block();
        (self.spans_tile() && fit.below < 1.5 * self.grain()).then_some(fit.shape)
    }

    /// The block with any footprint that fits best, with its base at 0.
    fn free_block(&self) -> Fit {
        let (left, right) = (self.rect.min.x, self.rect.max.x);
        let stride = (right - left) as usize / 128 + 1;
        let fit = |front: i32| {
            let (bottom, below) = middle(self.bottoms(front));
            let (top, above) = middle(self.tops(front));
            let lacking = (f64::from(right - left) / 2.0 - (bottom - top)).max(0.0);
            let shape = self.block(front, bottom - 0.3, top + 0.3, true);
            Fit {
                shape,
                above: above + lacking,
                below,
            }
        };
        let fits = (left + 1..right).step_by(stride).map(fit);
        fits.min_by(|a, b| a.error().total_cmp(&b.error()))
            .unwrap_or_else(|| fit(right))
    }

    /// Where each column would put the lowest vertex of a block whose front edge is at `front`.
    fn bottoms(&self, front: i32) -> impl Iterator<Item = f64> + Clone + '_ {
        self.columns
            .iter()
            .map(move |it| it.2 + (it.0 - f64::from(front)).abs() / 2.0)
    }

    /// The same for the highest vertex.
    fn tops(&self, front: i32) -> impl Iterator<Item = f64> + Clone + '_ {
        let back = f64::from(self.rect.min.x + self.rect.max.x - front);
        self.columns
            .iter()
            .map(move |it| it.1 - (it.0 - back).abs() / 2.0)
    }

    fn block(&self, front: i32, bottom: f64, top: f64, snug: bool) -> Shape {
        let size = IVec2::new(front - self.rect.min.x, self.rect.max.x - front)
            .max(IVec2::ONE)
            .as_dvec2();
        let near = unproject(DVec2::new(front.into(), (bottom * 2.0).round() / 2.0), 0.0);
        let height = (bottom - top - size.element_sum() / 2.0).round().max(0.0);
        Shape {
            form: Form::Block,
            min: near - size.extend(0.0),
            max: near.with_z(height),
            snug,
        }
    }

    /// A block on the same footprint that holds nearly all of the picture.
    fn loosened(&self, block: Shape) -> Shape {
        let front = (block.max.x - block.max.y).round() as i32;
        let (bottom, top) = (
            quantile(self.bottoms(front), 0.6),
            quantile(self.tops(front), 0.1),
        );
        self.block(front, bottom, top, false)
    }

    /// The shape of a building that was cut into strips: a gable if its top is like one.
    pub fn building(&self) -> Shape {
        let front = self.rect.min.x + 1..self.rect.max.x;
        let spread = |front: &i32| middle(self.bottoms(*front)).1;
        let front = front.min_by(|a, b| spread(a).total_cmp(&spread(b)));
        let block = self.loosened(self.block(front.unwrap_or(self.rect.max.x), 0.0, 0.0, false));
        let roofs = [Side::East, Side::South].into_iter().flat_map(|side| {
            // A shallower far slope would be seen so flat that its pixels made only streaks.
            let least = block.size().dot(side.vector()) / 2.0;
            let eaves = (0..=block.max.z as u16)
                .step_by(self.grain() as usize)
                .map(f64::from);
            eaves.flat_map(move |eaves| {
                [1.0, 1.25, 1.5, 2.0].map(|pitch| Shape {
                    form: Form::Gable { side, eaves },
                    max: block.max.with_z(eaves + least * pitch),
                    ..block
                })
            })
        });
        let plain = middle(self.tops((block.max.x - block.max.y).round() as i32)).1;
        let roof = self.nearest(roofs).filter(|roof| roof.1 < 0.9 * plain);
        roof.map_or(block, |roof| roof.0)
    }

    /// The ramp or the stairs that fit best on a block's base.
    fn slope(&self, block: Fit, stairs: bool, up: Option<Side>) -> Fit {
        let (base, grain) = (block.shape.min.z, self.grain());
        let highest = -f64::from(self.rect.min.y);
        let mut shapes = Vec::new();
        for up in Side::ALL
            .into_iter()
            .filter(|&side| up.is_none_or(|up| up == side))
        {
            // Its highest point on the screen is the back corner, or else the left or right one.
            for top in (-2..=10).map(|more| (highest + f64::from(more) * grain).max(base + 2.0)) {
                let max = block.shape.max.with_z(top);
                let mut add = |form| {
                    shapes.push(Shape {
                        form,
                        max,
                        ..block.shape
                    })
                };
                if stairs {
                    (3..=6).for_each(|steps| add(Form::Stairs { up, steps }));
                } else {
                    let lows = (0..32).map(|step| base + f64::from(step) * 2.0 * grain);
                    let lows = lows.filter(|&low| low == base || low <= top - 4.0 * grain);
                    lows.for_each(|low| add(Form::Ramp { up, low }));
                }
            }
        }
        let Some((mut shape, above)) = self.nearest(shapes.into_iter()) else {
            return block;
        };
        let half = (shape.max.z / self.span * 2.0).round() * self.span / 2.0;
        if (shape.max.z - half).abs() <= grain && half > base {
            shape.max.z = half;
        }
        Fit {
            shape,
            above,
            ..block
        }
    }

    /// The shape whose top is nearest to the silhouette's, with the mean distance.
    fn nearest(&self, shapes: impl Iterator<Item = Shape>) -> Option<(Shape, f64)> {
        let measure = |shape: Shape| {
            let line = shape.skyline(self.rect.min.x, self.rect.size().x as usize);
            let top = |x: f64| line[(x - f64::from(self.rect.min.x)) as usize];
            // Only the side with the steps counts: artists fill the corner behind the top one.
            let counts = |x: f64| match shape.form {
                Form::Stairs {
                    up: Side::North, ..
                } => x < 0.0,
                Form::Stairs { up: Side::West, .. } => x > 0.0,
                _ => true,
            };
            let columns = self
                .columns
                .iter()
                .filter(|it| counts(it.0) && top(it.0).is_finite());
            let sum: f64 = columns
                .clone()
                .map(|it| (top(it.0) - 0.3 - it.1).abs())
                .sum();
            (shape, sum / columns.count().max(1) as f64)
        };
        shapes.map(measure).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Cards around the place where it touches the ground.
    pub fn prop(&self) -> Shape {
        let bottom = f64::from(self.rect.max.y);
        let low = self
            .columns
            .iter()
            .filter(|it| it.2 > bottom - 4.0 * self.grain());
        let (left, right) = low.fold((f64::MAX, f64::MIN), |(a, b), it| {
            (a.min(it.0), b.max(it.0))
        });
        let near = unproject(DVec2::new(((left + right) / 2.0).round(), bottom), 0.0);
        let side = ((right - left) / 2.0).round().clamp(1.0, self.span * 0.75);
        let (min, max) = (
            near - DVec3::new(side, side, 0.0),
            near.with_z(self.rect.size().y.into()),
        );
        Shape {
            form: Form::Prop,
            min,
            max,
            snug: false,
        }
    }
}
