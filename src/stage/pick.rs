//! From a pixel of a view back to the world.

use crate::map::ShownMap;
use crate::space::{Cell, Fx, ViewPos, WorldPos, whole};
use crate::terrain::{Level, Terrain, offset};

/// What is seen at a pixel of the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pick {
    /// The cell that drew it; for a cliff, the cell on top.
    pub cell: Cell,
    /// Whether that is the cell's ground or one of its decks.
    pub level: Level,
    /// The point on the surface, to within half a pixel of height.
    pub position: WorldPos,
}

/// The scenery seen at a pixel, or `None` for the sky.
pub(super) fn pick(shown: &ShownMap, terrain: &Terrain, pixel: ViewPos) -> Option<Pick> {
    let (view, state) = (&shown.view, &shown.state);
    if view.colour_at(pixel, state) == 0 {
        return None;
    }
    // The relief is rounded, and a cliff is exactly between two cells. So follow the ray
    // down through the rounding's pixel, in eighths, until it is inside the terrain.
    let z = whole(view.height_at(pixel, state));
    let ray = |eighths: i32| {
        view.projection
            .unproject(pixel, z + Fx::from_bits(eighths * 32))
    };
    let inside = (-5..=4)
        .rev()
        .map(ray)
        .find_map(|point| Some((point, solid_at(terrain, point)?)));
    let (position, level) = inside.unwrap_or((ray(0), terrain.level_at(ray(0))));
    Some(Pick {
        cell: position.cell(),
        level,
        position,
    })
}

/// The level whose floor, or the ground below it, holds a point.
fn solid_at(terrain: &Terrain, point: WorldPos) -> Option<Level> {
    let (x, y) = (point.cell().x.into(), point.cell().y.into());
    let (across, down) = offset(point, x, y);
    let floor = terrain.floor_where(x, y, |_, underside| point.z >= whole(underside))?;
    (point.z.to_bits() <= floor.height(across, down)).then_some(floor.level)
}
