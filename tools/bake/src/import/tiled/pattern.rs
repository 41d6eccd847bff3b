//! The sloping tops that a tile may have. Each is eight triangles round the tile's middle, so nine
//! heights describe it:
//!
//! ```text
//!   2 2 2     2 1 0     2 2 2     0 0 0     0 0 0
//!   1 1 1     1 1 0     2 1 1     2 2 2     0 2 2
//!   0 0 0     0 0 0     2 1 0     0 0 0     0 0 0
//!   ramp      corner    valley    ridge     hip end
//! ```

use std::sync::LazyLock;

use glam::{DVec2, DVec3};

use crate::scene::{Direction, Side};

/// The points round a tile's edge, clockwise from its north-west corner.
const RING: [(f64, f64); 8] = [
    (0.0, 0.0),
    (0.5, 0.0),
    (1.0, 0.0),
    (1.0, 0.5),
    (1.0, 1.0),
    (0.5, 1.0),
    (0.0, 1.0),
    (0.0, 0.5),
];

/// One of [`Pattern::all`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Pattern(u8);

/// Heights from 0 to 1.
struct Heights {
    ring: [f64; 8],
    middle: f64,
    /// The triangles, merged where they lie in one plane.
    facets: Vec<Vec<DVec3>>,
}

static PATTERNS: LazyLock<Vec<Heights>> = LazyLock::new(|| {
    let bit = |bits: u8, index: usize| f64::from(bits >> (index % 4) & 1);
    let mut all = Vec::new();
    for corners in 1..15u8 {
        let ring =
            std::array::from_fn(|i| (bit(corners, i / 2) + bit(corners, i.div_ceil(2))) / 2.0);
        // The top folds along one diagonal or the other. A ramp is the same either way.
        let folds = [0, 1].map(|first| (bit(corners, first) + bit(corners, first + 2)) / 2.0);
        all.push(Heights::new(ring, folds[0]));
        if folds[1] != folds[0] {
            all.push(Heights::new(ring, folds[1]));
        }
    }
    for ridges in 0..16u8 {
        let ring = std::array::from_fn(|i| if i % 2 == 1 { bit(ridges, i / 2) } else { 0.0 });
        all.push(Heights::new(ring, 1.0));
    }
    all
});

impl Heights {
    fn new(ring: [f64; 8], middle: f64) -> Self {
        let centre = DVec3::new(0.5, 0.5, middle);
        let point = |i: usize| DVec2::from(RING[i % 8]).extend(ring[i % 8]);
        let normal = |i: usize| (point(i) - centre).cross(point(i + 1) - centre);
        let creases: Vec<usize> = (0..8).filter(|&i| normal(i + 7) != normal(i)).collect();
        let facet = |(&from, &to): (&usize, &usize)| {
            let to = if to > from { to } else { to + 8 };
            let bends =
                |&i: &usize| i == from || i == to || point(i - 1) + point(i + 1) != 2.0 * point(i);
            let rim = (from..=to).filter(bends).map(point);
            rim.chain((to - from != 4).then_some(centre)).collect()
        };
        let facets = match creases.is_empty() {
            true => vec![[0, 2, 4, 6].map(point).to_vec()],
            false => (creases
                .iter()
                .zip(creases.iter().cycle().skip(1))
                .map(facet))
            .collect(),
        };
        Self {
            ring,
            middle,
            facets,
        }
    }
}

impl Pattern {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..PATTERNS.len() as u8).map(Self)
    }

    fn heights(self) -> &'static Heights {
        &PATTERNS[usize::from(self.0)]
    }

    /// Its flat parts, in a cube of 1 unit.
    pub fn facets(self) -> &'static [Vec<DVec3>] {
        &self.heights().facets
    }

    /// Whether all of a side is at the full height, or a ridge runs out to it.
    pub fn is_high(self, side: Side) -> bool {
        self.heights().ring[2 * side as usize + 1] == 1.0
    }

    /// The high side, if it is a plain ramp.
    pub fn uphill(self) -> Option<Side> {
        let high = Side::ALL.into_iter().find(|&side| self.is_high(side));
        high.filter(|_| self.facets().len() == 1)
    }

    /// Whether its corners are all low and its middle high, as on the top of a roof.
    pub fn is_ridge(self) -> bool {
        self.heights().ring.iter().step_by(2).all(|&it| it == 0.0)
    }

    /// Whether all of a side is at the least height.
    pub fn is_low(self, side: Side) -> bool {
        (0..3).all(|it| self.heights().ring[(2 * side as usize + it) % 8] == 0.0)
    }

    /// A corner of a facet, moved on down its slope by `reach` if it is on a low side.
    pub fn extended(self, at: DVec3, reach: f64) -> DVec3 {
        if reach == 0.0 {
            return at;
        }
        let sides = Side::ALL
            .into_iter()
            .filter(|&it| self.is_low(it) && (at - 0.5).dot(it.vector()) == 0.5);
        let out: DVec3 = sides.map(Side::vector).sum();
        let pitch = if self.is_ridge() { 2.0 } else { 1.0 };
        at + reach
            * if out == DVec3::ZERO {
                out
            } else {
                out.with_z(-pitch)
            }
    }

    /// Whether it folds along a diagonal into a level half and a steep one.
    pub fn is_half_level(self) -> bool {
        self.facets()
            .iter()
            .any(|facet| facet.iter().all(|at| at.z == facet[0].z))
    }

    /// Its height from 0 to 1, at a point of the unit square.
    pub fn at(self, at: DVec2) -> f64 {
        let (Heights { ring, middle, .. }, off) = (self.heights(), (at - 0.5) * 2.0);
        let corner = match (off.x > 0.0, off.y > 0.0) {
            (false, false) => 0,
            (true, false) => 2,
            (true, true) => 4,
            (false, true) => 6,
        };
        let edge = match off.x.abs() > off.y.abs() {
            true if off.x > 0.0 => 3,
            true => 7,
            false if off.y > 0.0 => 5,
            false => 1,
        };
        let (far, near) = (off.abs().max_element(), off.abs().min_element());
        middle + far * (ring[edge] - middle) + near * (ring[corner] - ring[edge])
    }
}
