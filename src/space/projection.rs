//! The one place where the world is rotated into a view.

use super::{Dock, Fx, ViewPos, WorldPos, round};

/// 1.0 in the matrix's fixed point.
const ONE: i32 = 1 << 14;

/// An orthographic camera at 30° pitch, turned about the world's origin.
///
/// A point on the ground is drawn at `sx = x·a − y·b`, `sy = (x·b + y·a) / 2`, with
/// `a = cos θ + sin θ` and `b = cos θ − sin θ`; dock `n` is at `θ = n · 90°`. That `sy` is also
/// the point's *depth*, which grows towards the camera.
///
/// ```
/// use dimetric::space::{Dock, Projection, ViewPos, WorldPos};
///
/// let corner = WorldPos::new(16, 0, 6);
/// assert_eq!(Projection::dock(Dock::new(0)).project(corner), ViewPos::new(16, 2));
/// assert_eq!(Projection::dock(Dock::new(1)).project(corner), ViewPos::new(16, -14));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Projection {
    pub(crate) a: i32,
    pub(crate) b: i32,
}

impl Projection {
    /// The camera at rest.
    pub const fn dock(dock: Dock) -> Self {
        Self { a: ONE, b: ONE }.quarter_turned(dock.index() as u32)
    }

    /// The camera `step` steps round from dock 0, with `per_quarter` steps between docks.
    ///
    /// It takes a sine and a cosine, so call it during set-up, not in every frame.
    pub(crate) fn at_step(step: u32, per_quarter: u32) -> Self {
        use micromath::F32;
        let per_quarter = per_quarter.max(1);
        let part = step % per_quarter;
        if part == 0 {
            return Self { a: ONE, b: ONE }.quarter_turned(step / per_quarter);
        }
        let angle = F32(part as f32 / per_quarter as f32 * core::f32::consts::FRAC_PI_2);
        let (sin, cos) = (angle.sin().0, angle.cos().0);
        // One Newton step restores unit length, so that the map does not breathe as it turns.
        let scale = (3.0 - (sin * sin + cos * cos)) / 2.0 * ONE as f32;
        let (a, b) = (((cos + sin) * scale) as i32, ((cos - sin) * scale) as i32);
        Self { a, b }.quarter_turned(step / per_quarter)
    }

    const fn quarter_turned(self, quarters: u32) -> Self {
        let Self { a, b } = self;
        match quarters % 4 {
            0 => self,
            1 => Self { a: b, b: -a },
            2 => Self { a: -a, b: -b },
            _ => Self { a: -b, b: a },
        }
    }

    /// `a` and `b` of the formulas above, with 14 bits of fraction.
    pub(crate) const fn coefficients(self) -> [i32; 2] {
        [self.a, self.b]
    }

    /// The unrounded `sx` and twice the depth of the ground under a point.
    #[inline(always)]
    pub(crate) const fn rotate(self, point: WorldPos) -> (Fx, Fx) {
        let (x, y) = (point.x.to_bits() as i64, point.y.to_bits() as i64);
        let (a, b) = (self.a as i64, self.b as i64);
        (
            Fx::from_bits(((x * a + y * -self.b as i64) >> 14) as i32),
            Fx::from_bits(((x * b + y * a) >> 14) as i32),
        )
    }

    /// The pixel corner nearest to where a point is drawn: a sprite's anchor.
    #[inline(always)]
    pub const fn project(self, point: WorldPos) -> ViewPos {
        Self::lift(self.rotate(point), point.z)
    }

    /// The same in more code, which at a dock needs no 64-bit product.
    #[inline(always)]
    pub(crate) const fn project_quickly(self, point: WorldPos) -> ViewPos {
        if self.a.unsigned_abs() != ONE as u32 || self.b.unsigned_abs() != ONE as u32 {
            return self.project(point);
        }
        let (x, y, a, b) = (
            point.x.to_bits(),
            point.y.to_bits(),
            self.a >> 14,
            self.b >> 14,
        );
        let across = x.wrapping_mul(a).wrapping_sub(y.wrapping_mul(b));
        let twice_depth = x.wrapping_mul(b).wrapping_add(y.wrapping_mul(a));
        Self::lift((Fx::from_bits(across), Fx::from_bits(twice_depth)), point.z)
    }

    #[inline(always)]
    const fn lift((across, twice_depth): (Fx, Fx), z: Fx) -> ViewPos {
        let down = (twice_depth.to_bits() >> 1).wrapping_sub(z.to_bits());
        ViewPos::new(round(across), round(Fx::from_bits(down)))
    }

    /// The point at height `z` that is seen through the centre of `pixel`.
    pub const fn unproject(self, pixel: ViewPos, z: Fx) -> WorldPos {
        let across = ((pixel.x as i64) << 8) + 128;
        let twice_depth = (((pixel.y as i64) << 8) + 128 + z.to_bits() as i64) * 2;
        let (a, b) = (self.a as i64, self.b as i64);
        // The matrix is a rotation scaled by √2, so its inverse is half its transpose.
        WorldPos {
            x: Fx::from_bits(((across * a + twice_depth * b) >> 15) as i32),
            y: Fx::from_bits(((twice_depth * a - across * b) >> 15) as i32),
            z,
        }
    }
}
