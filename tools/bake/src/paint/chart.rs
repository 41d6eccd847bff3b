//! A face's picture from dock 0, with its columns slid up or down until level lines run straight.
//!
//! ```text
//!   in the painting      in its chart
//!     aa                   aabbcc        Sliding whole columns loses no pixel and doubles none,
//!     ddbb                 ddeeff        so the face is exact from dock 0, and its courses are
//!       eecc                             still straight from every other angle.
//!         ff
//! ```

use dimetric::space::ViewPos;
use glam::{DVec2, DVec3, IVec2};

use crate::geometry::{Camera, centre};
use crate::scene::{Texture, plane_axes};

#[derive(Clone, Copy, Debug)]
pub(super) struct Chart {
    /// Rows that a level line drops in each column of the painting.
    slant: f64,
}

impl Chart {
    /// The painting's own rows.
    pub const UNSLANTED: Self = Self { slant: 0.0 };

    pub fn of_plane(normal: DVec3) -> Self {
        let level = Camera::DOCK_0.project(plane_axes(normal)[0]);
        match normal.truncate().length() > 1e-6 && level.y.abs() <= level.x.abs() {
            true => Self {
                slant: level.y / level.x,
            },
            false => Self::UNSLANTED,
        }
    }

    pub fn of_screen(self, at: DVec2) -> DVec2 {
        DVec2::new(at.x, at.y - self.slant * at.x)
    }

    pub fn of_world(self, at: DVec3) -> DVec2 {
        self.of_screen(Camera::DOCK_0.project(at))
    }

    pub fn of_pixel(self, pixel: ViewPos) -> IVec2 {
        spot(self.of_screen(centre(pixel)))
    }

    /// The one pixel whose centre is in a spot.
    pub fn pixel(self, at: IVec2) -> ViewPos {
        let slid = self.of_pixel(ViewPos::new(at.x, 0)).y;
        ViewPos::new(at.x, at.y - slid)
    }
}

/// The whole spot that holds a point.
pub(super) fn spot(at: DVec2) -> IVec2 {
    IVec2::new(Texture::whole(at.x), Texture::whole(at.y))
}

/// Every spot of a rectangle, row after row.
pub(super) fn spots(corner: IVec2, size: IVec2) -> impl Iterator<Item = IVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| corner + IVec2::new(x, y)))
}

/// A spot and those within `reach` of it.
pub(super) fn around(at: IVec2, reach: i32) -> impl Iterator<Item = IVec2> {
    spots(at - reach, IVec2::splat(2 * reach + 1))
}
