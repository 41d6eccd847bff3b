//! The outline of a picture, and the measures of it that every family of solids needs.

use glam::{DVec3, IVec2};

use crate::import::tiled::art::Art;
use crate::import::tiled::rect::Rect;
use crate::import::tiled::shape::Shape;

/// The matter in one column of a picture.
#[derive(Clone, Copy)]
pub(in crate::import::tiled) struct Column {
    /// Its centre.
    pub x: f64,
    pub top: f64,
    pub bottom: f64,
}

/// The top and the bottom of a picture's matter, column by column.
pub(in crate::import::tiled) struct Silhouette {
    pub rect: Rect,
    /// Only those that have matter.
    pub columns: Vec<Column>,
    /// The part of the area between their tops and bottoms that is matter.
    pub density: f64,
    pub span: f64,
}

/// A shape, and the mean distance of the silhouette from its top and its bottom, in grains.
#[derive(Clone, Copy)]
pub(super) struct Fit {
    pub shape: Shape,
    pub above: f64,
    pub below: f64,
}

impl Fit {
    pub fn error(&self) -> f64 {
        self.above + self.below
    }
}

pub(super) fn quantile(values: impl Iterator<Item = f64>, part: f64) -> f64 {
    let mut values: Vec<f64> = values.collect();
    let Some(last) = values.len().checked_sub(1) else {
        return 0.0;
    };
    let at = ((values.len() as f64 * part) as usize).min(last);
    *values.select_nth_unstable_by(at, f64::total_cmp).1
}

pub(super) fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0), |(sum, count), it| (sum + it, count + 1));
    sum / f64::from(count.max(1))
}

/// The middle of some values and their mean distance from it. Pixel stairs put a straight edge's
/// values a quarter to either side, so the median alone would be biased.
pub(super) fn middle(values: impl Iterator<Item = f64> + Clone) -> (f64, f64) {
    let [low, median, high] = [0.3, 0.5, 0.7].map(|part| quantile(values.clone(), part));
    let middle = ((low + high) / 2.0).clamp(median - 0.5, median + 0.5);
    (middle, mean(values.map(|it| (it - middle).abs())))
}

impl Silhouette {
    /// Nothing for a picture with no matter.
    pub fn of(art: &Art, span: f64) -> Option<Self> {
        let rect = Rect::around(art.matter());
        let column = |x: i32| {
            let mut rows = (rect.min.y..rect.max.y).filter(|&y| art.is_matter(IVec2::new(x, y)));
            let top = rows.next()?;
            Some(Column {
                x: f64::from(x) + 0.5,
                top: top.into(),
                bottom: f64::from(rows.next_back().unwrap_or(top) + 1),
            })
        };
        let columns: Vec<_> = (rect.min.x..rect.max.x).filter_map(column).collect();
        let area: f64 = columns.iter().map(|it| it.bottom - it.top).sum();
        let density = art.matter().count() as f64 / area;
        (!columns.is_empty()).then_some(Self {
            rect,
            columns,
            density,
            span,
        })
    }

    /// A sixteenth of a tile's side: a pixel, at one cell a tile. Errors are measured in these.
    pub fn grain(&self) -> f64 {
        self.span / 16.0
    }

    pub fn width(&self) -> f64 {
        self.rect.size().x.into()
    }

    pub fn height(&self) -> f64 {
        self.rect.size().y.into()
    }

    /// Whether it is as wide as its tile, and over it.
    pub fn spans_tile(&self) -> bool {
        let off = |edge: i32, at: f64| (f64::from(edge) - at).abs() <= 2.0 * self.grain();
        off(self.rect.min.x, -self.span) && off(self.rect.max.x, self.span)
    }

    /// How far it rises over the back edges of its tile's diamond at height `z`.
    pub fn rise_over(&self, z: f64) -> f64 {
        let rises = self.columns.iter().map(|it| it.x.abs() / 2.0 - z - it.top);
        quantile(rises, 0.95)
    }

    /// Whether its top is a V.
    pub fn is_notched(&self) -> bool {
        let count = self.columns.len();
        let [left, middle, right] = [0, count / 2, count - 1].map(|at| self.columns[at].top);
        middle - left.max(right) >= (count as f64 / 6.0).max(1.0)
    }

    /// Whether it is a crown on a trunk: widest half way up, on a narrow foot under its middle.
    pub fn is_tree(&self) -> bool {
        let (grain, width, last) = (self.grain(), self.width(), self.columns.len() - 1);
        let bottom = f64::from(self.rect.max.y);
        let foot = self
            .columns
            .iter()
            .filter(|it| it.bottom > bottom - 3.0 * grain);
        let off = mean(foot.clone().map(|it| it.x)) - f64::from(self.rect.min.x) - width / 2.0;
        let narrow = foot.count() as f64 <= (0.6 * width).min((8.0 * grain).max(0.25 * width));
        let [left, middle, right] = [0, last / 2, last].map(|at| self.columns[at]);
        let bulges = |end: Column| {
            end.top - middle.top >= 0.2 * width && bottom - end.bottom >= 0.42 * width
        };
        narrow && off.abs() <= width / 6.0 && bulges(left) && bulges(right)
    }

    /// How tall it is within `reach` px of its left end, and of its right.
    pub fn ends(&self, reach: f64) -> [f64; 2] {
        [self.rect.min.x, self.rect.max.x].map(|edge| {
            let near = |it: &&Column| (it.x - f64::from(edge)).abs() <= reach;
            let columns = self.columns.iter().filter(near);
            columns.map(|it| it.bottom - it.top).fold(0.0, f64::max)
        })
    }

    /// The same with every dip in its top bridged.
    pub(super) fn with_convex_top(&self) -> Self {
        let (all, mut columns) = (&self.columns, self.columns.clone());
        let mut from = 0;
        while from + 1 < all.len() {
            let slope = |to: usize| (all[to].top - all[from].top) / (all[to].x - all[from].x);
            let next = (from + 1..all.len()).min_by(|&a, &b| slope(a).total_cmp(&slope(b)));
            let next = next.unwrap_or(all.len() - 1);
            for column in &mut columns[from..next] {
                column.top = all[from].top + slope(next) * (column.x - all[from].x);
            }
            from = next;
        }
        Self { columns, ..*self }
    }

    /// How far its top, and its bottom, are from half an ellipse, in grains.
    pub(super) fn roundness(&self) -> [f64; 2] {
        let radius = self.width() / 2.0;
        let centre = f64::from(self.rect.min.x) + radius;
        let bulge = |it: &Column| (radius.powi(2) - (it.x - centre).powi(2)).sqrt();
        let edges: [fn(&Column) -> f64; 2] = [|it| -it.top, |it| it.bottom];
        edges.map(|edge| {
            let columns = || self.columns.iter();
            let usual = mean(columns().map(bulge));
            let spread = mean(columns().map(|it| (bulge(it) - usual).powi(2))).max(1e-6);
            // A level circle is drawn half as high as it is wide, and nothing round is flatter.
            let tall = (mean(columns().map(|it| (bulge(it) - usual) * edge(it))) / spread).max(0.4);
            middle(columns().map(|it| edge(it) - tall * bulge(it))).1 / self.grain()
        })
    }

    /// Whether it keeps within its diamond and is as flat, as a patch of ground or a rug is.
    pub(super) fn lies_flat(&self) -> bool {
        let gaps = |it: &Column| {
            let inset = it.x.abs() / 2.0;
            [it.top - inset, self.span - inset - it.bottom]
        };
        let gaps = self.columns.iter().flat_map(gaps);
        let along = gaps.clone().filter(|&gap| gap < 1.0).count() as f64;
        let wide = self.columns.len() as f64 >= 0.9 * self.span;
        let low = self.height() <= 0.55 * self.width();
        let is_ball =
            self.height() > 0.75 * self.width() && self.roundness().iter().all(|&it| it < 0.5);
        wide && gaps.into_iter().all(|gap| gap > -1.5)
            && (low || along >= 0.9 * self.span && !is_ball)
    }

    /// A height as a whole number of pixels. Art is often half a pixel fat, and its heights are
    /// halves of a tile.
    pub(super) fn snapped(&self, z: f64) -> f64 {
        let half = (z / self.span * 2.0).round() * self.span / 2.0;
        if (z - half).abs() <= self.grain() {
            half
        } else {
            z
        }
    }

    /// The block that fits best with the whole tile for its footprint.
    pub(super) fn tile_block(&self) -> Fit {
        let columns = || self.columns.iter();
        let (base, below) = middle(columns().map(|it| self.span - it.x.abs() / 2.0 - it.bottom));
        let (top, above) = middle(columns().map(|it| it.x.abs() / 2.0 - it.top));
        let base = self.snapped((base - 0.3).ceil());
        let top = self.snapped((top + 0.3).floor()).max(base);
        Fit {
            shape: Shape::block(DVec3::Z * base, DVec3::new(self.span, self.span, top)),
            above: above / self.grain(),
            below: below / self.grain(),
        }
    }

    /// The block on the whole tile, if the silhouette is about that wide and stands like one.
    pub fn as_ground(&self) -> Option<Shape> {
        let fit = self.tile_block();
        (self.spans_tile() && fit.below < 1.5).then_some(fit.shape)
    }

    /// For each column that a shape covers: how far the silhouette's top is over the shape's.
    pub(super) fn over(&self, shape: &Shape) -> Vec<(f64, f64)> {
        let line = shape.edge(self.rect.min.x, self.rect.size().x as usize, 1.0);
        let over = |it: &Column| {
            let top = line[(it.x - f64::from(self.rect.min.x)) as usize];
            top.is_finite().then_some((it.x, top - it.top))
        };
        self.columns.iter().filter_map(over).collect()
    }
}
