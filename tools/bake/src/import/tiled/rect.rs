//! Rectangles of pixels or of cells.

use glam::{DVec2, IVec2};

/// `max` is outside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Rect {
    pub min: IVec2,
    pub max: IVec2,
}

impl Rect {
    /// The least rectangle around some pixels; empty if there are none.
    pub fn around(pixels: impl Iterator<Item = IVec2>) -> Self {
        let rects = pixels.map(|min| Self { min, max: min + 1 });
        rects.reduce(Self::union).unwrap_or(Self {
            min: IVec2::ZERO,
            max: IVec2::ZERO,
        })
    }

    /// The pixels that some points touch.
    pub fn holding(points: impl Iterator<Item = DVec2>) -> Self {
        Self::around(points.map(|at| at.floor().as_ivec2()))
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    pub fn overlap(self, other: Self) -> Self {
        Self {
            min: self.min.max(other.min),
            max: self.max.min(other.max),
        }
    }

    pub fn moved(self, by: IVec2) -> Self {
        Self {
            min: self.min + by,
            max: self.max + by,
        }
    }

    pub fn grown(self, by: i32) -> Self {
        Self {
            min: self.min - by,
            max: self.max + by,
        }
    }

    pub fn size(self) -> IVec2 {
        (self.max - self.min).max(IVec2::ZERO)
    }

    pub fn area(self) -> usize {
        self.size().x as usize * self.size().y as usize
    }

    /// In reading order.
    pub fn pixels(self) -> impl Iterator<Item = IVec2> + Clone {
        let row = move |y| (self.min.x..self.max.x).map(move |x| IVec2::new(x, y));
        (self.min.y..self.max.y).flat_map(row)
    }

    #[inline]
    pub fn index(self, at: IVec2) -> Option<usize> {
        let (within, size) = (at - self.min, self.max - self.min);
        let inside = within.cmpge(IVec2::ZERO).all() && within.cmplt(size).all();
        inside.then(|| (within.y * size.x + within.x) as usize)
    }
}
