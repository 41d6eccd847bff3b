//! The heights of tiles as a base and a pattern, and the pools in which views share patterns.

use crate::render::Pixel;
use dimetric::internal::format::{MAX_HEIGHT, Pattern, Relief};
use indexmap::{IndexMap, IndexSet};

/// The patterns that a [`Relief`]'s index reaches.
pub(super) const MAX_PATTERNS: usize = 1 << 16;

/// Heights closer than this are equal, whatever the rasteriser's rounding.
pub(super) const TOLERANCE: f32 = 1e-3;

/// A pixel's height as the relief holds it: halves go up.
pub(super) fn height(pixel: &Pixel) -> u16 {
    ((pixel.z + (0.5 + TOLERANCE)) as u16).min(MAX_HEIGHT as u16)
}

/// A tile's heights, row by row.
pub(super) type Heights = [u16; 64];

/// Heights that are no more than a pattern's range above `base`.
pub(super) fn pattern_of(heights: &Heights, base: u16) -> Pattern {
    std::array::from_fn(|word| {
        let first = word / 2 * 8 + word % 2;
        u32::from_le_bytes([0, 2, 4, 6].map(|x| (heights[first + x] - base) as u8))
    })
}

/// A tile's heights, before its pattern has a place in a pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Flat(u16),
    /// `form` counts in its view's [`Shapes`].
    Uneven {
        base: u16,
        range: u16,
        form: u32,
    },
    Live(u16),
}

impl Shape {
    /// `places` are what [`Pool::add`] gave for its view.
    pub fn relief(self, places: &[u16]) -> Relief {
        match self {
            Self::Flat(height) => Relief::new(height.into(), 0, 0),
            Self::Uneven { base, range, form } => {
                Relief::new(base.into(), range.into(), places[form as usize])
            }
            Self::Live(index) => Relief::live(index),
        }
    }
}

/// One pattern, or the two of a tall tile.
type Form = Box<[Pattern]>;

/// The distinct forms of one view.
#[derive(Default)]
pub(super) struct Shapes(IndexSet<Form>);

impl Shapes {
    pub fn add(&mut self, heights: &Heights) -> Shape {
        let base = heights.iter().fold(u16::MAX, |least, &z| least.min(z));
        let range = heights.iter().fold(0, |most, &z| most.max(z)) - base;
        let form = if range == 0 {
            return Shape::Flat(base);
        } else if u32::from(range) > Relief::MAX_RANGE {
            self.number(&bytemuck::cast::<_, [Pattern; 2]>(*heights))
        } else {
            self.number(&[pattern_of(heights, base)])
        };
        Shape::Uneven { base, range, form }
    }

    fn number(&mut self, form: &[Pattern]) -> u32 {
        let known = self.0.get_index_of(form);
        known.unwrap_or_else(|| self.0.insert_full(form.into()).0) as u32
    }

    pub fn patterns(&self) -> usize {
        self.0.iter().map(|form| form.len()).sum()
    }

    /// The pattern of an uneven tile, unless it takes two.
    pub fn pattern(&self, shape: Shape) -> Option<&Pattern> {
        let Shape::Uneven { form, .. } = shape else {
            return None;
        };
        match &*self.0[form as usize] {
            [only] => Some(only),
            _ => None,
        }
    }

    /// What [`Self::add`] was given; `None` for a live tile.
    pub fn heights(&self, shape: Shape) -> Option<Heights> {
        match shape {
            Shape::Flat(height) => Some([height; 64]),
            Shape::Uneven { base, form, .. } => Some(match *self.0[form as usize] {
                [upper, lower] => bytemuck::cast([upper, lower]),
                ref one => std::array::from_fn(|n| {
                    let word = one[0][n / 8 * 2 + n % 2];
                    base + u16::from(word.to_le_bytes()[n % 8 / 2])
                }),
            }),
            Shape::Live(_) => None,
        }
    }
}

/// Patterns that several views share.
#[derive(Default)]
pub(super) struct Pool<'a> {
    places: IndexMap<&'a [Pattern], u16>,
    pub patterns: Vec<Pattern>,
}

impl<'a> Pool<'a> {
    /// A pool that starts with these patterns, which all differ.
    pub fn starting_with(first: Vec<&'a Pattern>) -> Self {
        Self {
            patterns: first.iter().map(|&&pattern| pattern).collect(),
            places: first
                .into_iter()
                .map(std::slice::from_ref)
                .zip(0..)
                .collect(),
        }
    }

    /// Takes in a view's forms and returns where each is; or, if they do not all fit, nothing.
    pub fn add(&mut self, shapes: &'a Shapes) -> Option<Vec<u16>> {
        let forms = || shapes.0.iter().map(|form| &**form);
        let new = forms().filter(|form| !self.places.contains_key(form));
        if self.patterns.len() + new.map(<[_]>::len).sum::<usize>() > MAX_PATTERNS {
            return None;
        }
        let place = |form: &'a [Pattern]| {
            *self.places.entry(form).or_insert_with(|| {
                self.patterns.extend(form);
                (self.patterns.len() - form.len()) as u16
            })
        };
        Some(forms().map(place).collect())
    }
}
