//! Finds a doorway in a wall that is too thick to see the sky through. Only the floor shows in it,
//! as a notch in the picture's lower edge:
//!
//! ```text
//!   |  /\  |
//!   | | /| |     the far jamb runs back from the notch's point,
//!   \_|/ | |     and the near jamb cuts it off
//!        \_|
//! ```

use glam::IVec2;

use super::art::Art;
use super::shape::{Cuboid, project};

/// The part of a wall's height that its doorway is taken to have. The top of an arch is left painted.
const HEIGHT: f64 = 0.6;

/// An opening right through a wall.
pub(super) struct Tunnel {
    /// 0 if the wall runs along x, and 1 along y.
    pub axis: usize,
    pub opening: Cuboid,
}

impl Tunnel {
    pub fn find(art: &Art, wall: Cuboid, span: f64) -> Option<Self> {
        let (size, grain) = (wall.size(), span / 16.0);
        let through = |axis: usize| {
            // How much air there is over a point of the near side's foot.
            let air = |along: &usize| {
                let mut at = wall.max.with_z(wall.min.z + 0.5);
                at[axis] = wall.min[axis] + *along as f64 + 0.5;
                let foot = project(at).floor().as_ivec2();
                let column = (0..size.z as i32).map(|up| foot - IVec2::Y * up);
                column.take_while(|&it| !art.is_matter(it)).count() as f64
            };
            let places = Vec::from_iter(0..size[axis] as usize);
            let is_open = |it: &usize| air(it) >= 2.0 * grain;
            let stretches = places.chunk_by(|a, b| is_open(a) == is_open(b));
            let notch = stretches
                .filter(|it| is_open(&it[0]))
                .max_by_key(|it| it.len())?;
            let (width, near) = (notch.len() as f64, notch[notch.len() - 1]);
            let depth = air(&near.saturating_sub(grain as usize));
            // In a loose box, a jamb may be a pixel past the end of the side.
            let is_framed = air(&notch[0]).max(air(&(near + 1))) <= depth / 2.0;
            // A niche, or a door that is set back, leaves a notch that is lower than it is wide.
            let is_deep = depth >= 0.75 * width && air(&notch[notch.len() / 2]) < HEIGHT * size.z;
            (is_framed && is_deep && width >= 6.0 * grain).then(|| {
                let mut opening = wall;
                opening.min[axis] += (notch[0] as f64 - grain).max(1.0);
                opening.max[axis] = wall.min[axis] + (near as f64 + 1.0).min(size[axis] - 1.0);
                opening.max.z = wall.min.z + (HEIGHT * size.z).round();
                Self { axis, opening }
            })
        };
        // A table is lower, and a house is deeper.
        let is_wall = |&axis: &usize| size.z >= 1.25 * span && size[1 - axis] <= 1.25 * span;
        (0..2).filter(is_wall).find_map(through)
    }

    /// The two jambs of a wall, each no wider than `most`.
    pub fn jambs(&self, wall: Cuboid, most: f64) -> [Cuboid; 2] {
        let (axis, [mut far, mut near]) = (self.axis, [wall; 2]);
        far.max[axis] = self.opening.min[axis].min(wall.min[axis] + most);
        near.min[axis] = self.opening.max[axis].max(wall.max[axis] - most);
        [far, near]
    }

    pub fn lintel(&self, wall: Cuboid) -> Cuboid {
        let Cuboid { min, max } = self.opening;
        Cuboid {
            min: min.with_z(max.z),
            max: max.with_z(wall.max.z),
        }
    }
}
