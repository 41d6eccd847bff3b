//! The reference: a ray through each pixel, in floating point, with nothing of the engine's.

/// A box's least corner and its size.
pub type Block = ([i32; 3], [i32; 3]);

#[derive(Clone, Copy)]
pub struct Camera {
    a: f64,
    b: f64,
}

impl Camera {
    pub fn after(quarter_turns: f64) -> Self {
        let (sin, cos) = (quarter_turns * std::f64::consts::FRAC_PI_2).sin_cos();
        Self {
            a: cos + sin,
            b: cos - sin,
        }
    }

    pub fn project(self, [x, y, z]: [i32; 3]) -> [f64; 2] {
        let [x, y, z] = [x, y, z].map(f64::from);
        [x * self.a - y * self.b, (x * self.b + y * self.a) / 2.0 - z]
    }

    /// The greatest height at which a pixel's ray is in a block, if it is for more than `least`.
    pub fn hit(self, pixel: [i32; 2], (min, size): &Block, least: f64) -> Option<f64> {
        let [across, down] = pixel.map(|at| f64::from(at) + 0.5);
        let ground = [
            across * self.a / 2.0 + down * self.b,
            down * self.a - across * self.b / 2.0,
            0.0,
        ];
        let (mut enters, mut leaves) = (f64::MIN, f64::MAX);
        for (axis, direction) in [self.b, self.a, 1.0].into_iter().enumerate() {
            let [from, to] = [min[axis], min[axis] + size[axis]]
                .map(|at| (f64::from(at) - ground[axis]) / direction);
            (enters, leaves) = (enters.max(from.min(to)), leaves.min(from.max(to)));
        }
        (leaves - enters > least).then_some(leaves)
    }
}

pub fn intersect(a: &Block, b: &Block) -> bool {
    (0..3).all(|axis| a.0[axis] < b.0[axis] + b.1[axis] && b.0[axis] < a.0[axis] + a.1[axis])
}
