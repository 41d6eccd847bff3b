//! A raised piece of scenery, as one square of a view's mask index sees it.
//!
//! The diamond is the piece's footprint, drawn as if on the ground: x is the view's, and y is
//! depth. At a dock its edges have slope 1/2; between docks it is any parallelogram.
//!
//! ```text
//!               back
//!      behind   /\    behind
//!     ...left  /  \......
//!              \  / right
//!       front   \/    front
//!              front
//! ```

use bytemuck::{Pod, Zeroable};

/// Where a point on the ground is, relative to a mask's diamond.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiamondSide {
    /// Nearer to the camera.
    Front,
    /// On the footprint.
    Inside,
    /// Further from the camera.
    Behind,
}

/// What is seen of one piece within one 32×32 px square.
///
/// The baker guarantees, for every pixel `(x, y)` of the piece with relief `z > 0`, that the
/// pixel is inside the rectangle, that `z <= top()`, and that `reaches(x, x, y + z)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Mask {
    /// Bits 0–9: the top. Bit 10: last of its square. From bit 12, five bits each: the first
    /// column, last column, first row and last row within the square.
    pub area: u32,
    /// The x and depth of the diamond's front vertex.
    pub front: [i16; 2],
    /// From the front vertex, how far left and back the left vertex is; then the same for the right.
    pub sides: [u8; 4],
    /// The height of the piece's underside.
    pub bottom: u32,
}

impl Mask {
    /// Packs `area`. `columns` and `rows` are first and last, within the square.
    pub const fn pack_area(top: u32, last: bool, columns: [u32; 2], rows: [u32; 2]) -> u32 {
        top | (last as u32) << 10
            | columns[0] << 12
            | columns[1] << 17
            | rows[0] << 22
            | rows[1] << 27
    }

    /// The greatest height seen.
    #[inline(always)]
    pub const fn top(&self) -> i32 {
        (self.area & 0x3FF) as i32
    }

    /// Whether the square's run of masks ends here.
    #[inline(always)]
    pub const fn is_last(&self) -> bool {
        self.area & 1 << 10 != 0
    }

    /// The first and last column, within the square.
    #[inline(always)]
    pub const fn columns(&self) -> [i32; 2] {
        [(self.area >> 12 & 31) as i32, (self.area >> 17 & 31) as i32]
    }

    /// The first and last row, within the square.
    #[inline(always)]
    pub const fn rows(&self) -> [i32; 2] {
        [(self.area >> 22 & 31) as i32, (self.area >> 27) as i32]
    }

    /// Whether the diamond comes as near as `depth` anywhere in view columns `first..=last`.
    #[inline(always)]
    pub const fn reaches(&self, first: i32, last: i32, depth: i32) -> bool {
        let (x, margin) = (self.front[0] as i32, self.front[1] as i32 - depth);
        if margin < 0 {
            false
        } else if last + 1 < x {
            margin * self.sides[0] as i32 >= (x - last - 1) * self.sides[1] as i32
        } else if first > x {
            margin * self.sides[2] as i32 >= (first - x) * self.sides[3] as i32
        } else {
            true
        }
    }

    /// Classifies a point of the ground. Beside the diamond, the nearest side vertex decides.
    #[inline(always)]
    pub const fn side(&self, x: i32, depth: i32) -> DiamondSide {
        let [left_run, left_rise, right_run, right_rise] = self.sides;
        // Measure from the front vertex, mirrored so that the point is on the side called near.
        let (across, back) = (x - self.front[0] as i32, self.front[1] as i32 - depth);
        let (across, run, rise, far_run, far_rise) = if across < 0 {
            (
                -across,
                left_run as i32,
                left_rise as i32,
                right_run as i32,
                right_rise as i32,
            )
        } else {
            (
                across,
                right_run as i32,
                right_rise as i32,
                left_run as i32,
                left_rise as i32,
            )
        };
        if across >= run {
            if back <= rise {
                DiamondSide::Front
            } else {
                DiamondSide::Behind
            }
        } else if back * run <= across * rise {
            DiamondSide::Front
        } else if (back - rise) * far_run > (run - across) * far_rise
            || (back - far_rise) * run > (across + far_run) * rise
        {
            DiamondSide::Behind
        } else {
            DiamondSide::Inside
        }
    }
}
