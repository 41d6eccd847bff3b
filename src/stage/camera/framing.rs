//! What a game can ask of the camera besides where to look: bounds, a dead zone and shake.

use crate::map::Region;
use crate::space::{CELL_UNITS, Cell, Fx, Projection, ViewPos, WorldPos, WorldVec};

/// The screen's corners reach about this many world units from its middle, along x or along y.
const SCREEN_REACH: i32 = 140;
/// How far the camera looks inland from a target on an edge, in world units.
const INLAND: i32 = 96;
/// How far the focus may be right of the target or left of it, above it, and below it, in pixels.
/// That keeps a sprite of 32×32 on screen.
const SIDEWAYS: i32 = 100;
const ABOVE: i32 = 56;
const BELOW: i32 = 52;

/// The part of a map that the camera keeps its view on.
///
/// A map is a diamond on screen, so near its edge no view that shows the target is all map. The
/// camera looks inland instead, by as much as keeps the target well on screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum CameraBounds {
    /// The target is always in the middle.
    #[default]
    None,
    /// The whole of whichever map is on the stage.
    Map,
    /// The cells from the first, in the north-west, to the second.
    Cells(Cell, Cell),
}

impl From<Region<'_>> for CameraBounds {
    fn from(region: Region<'_>) -> Self {
        Self::Cells(region.first, region.last)
    }
}

#[derive(Default)]
pub(in crate::stage) struct Framing {
    is_on: bool,
    /// The first and the last cell along each axis, before they are fitted to the map.
    bounds: Option<[[u8; 2]; 2]>,
    map_size: [u8; 2],
    /// See [`Stage::set_camera_margin`](crate::Stage::set_camera_margin).
    pub margin: u8,
    /// Half the dead zone's width and height, and how far the focus is from the middle of it.
    dead_zone: [u8; 2],
    slack: [i8; 2],
    /// Where the focus would have been in the last tick with no slack, unless the view has changed.
    last: Option<[i16; 2]>,
    /// Pixels, and its ticks in all and those left.
    shake: u8,
    shake_ticks: [u8; 2],
}

impl Framing {
    #[inline(always)]
    pub fn is_on(&self) -> bool {
        self.is_on
    }

    pub fn set_bounds(&mut self, bounds: CameraBounds) {
        let span = |a: i16, b: i16| [a.min(b), a.max(b)].map(|at| at.clamp(0, 127) as u8);
        self.bounds = match bounds {
            CameraBounds::None => None,
            CameraBounds::Map => Some([[0, 127]; 2]),
            CameraBounds::Cells(first, last) => {
                Some([span(first.x, last.x), span(first.y, last.y)])
            }
        };
        self.is_on = true;
    }

    pub fn set_map_size(&mut self, (width, height): (u16, u16)) {
        self.map_size = [width as u8, height as u8];
    }

    pub fn set_dead_zone(&mut self, size: [u8; 2]) {
        (self.dead_zone, self.is_on) = (size.map(|side| side / 2), true);
    }

    pub fn shake(&mut self, pixels: u8, ticks: u8) {
        (self.shake, self.shake_ticks, self.is_on) = (pixels, [ticks; 2], true);
    }

    /// Puts the target back in the middle of the dead zone.
    pub fn centre(&mut self) {
        (self.slack, self.last) = ([0; 2], None);
    }

    /// The target's pixel is about to jump, though it has not moved.
    pub fn forget_view(&mut self) {
        self.last = None;
    }

    /// The dead zone is for an actor that the camera is with. In a glide its slack dies away.
    #[inline(never)]
    pub fn tick(&mut self, is_with_an_actor: bool) {
        if !is_with_an_actor {
            (self.slack, self.last) = (self.slack.map(|pixels| pixels - pixels.clamp(-2, 2)), None);
        }
        // One more tick of framing puts the camera back where it belongs.
        self.is_on = self.bounds.is_some()
            || self.dead_zone != [0; 2]
            || self.slack != [0; 2]
            || self.shake_ticks[1] != 0;
        self.shake_ticks[1] = self.shake_ticks[1].saturating_sub(1);
    }

    /// The pixel to hold at the screen's focus, for a `target` that is drawn at `pixel`.
    #[inline(never)]
    pub fn frame(&mut self, pixel: ViewPos, target: WorldPos, projection: Projection) -> ViewPos {
        let inland = self.inland(target);
        let bounded = if inland == WorldVec::ZERO {
            pixel
        } else {
            projection.project(target + inland)
        };
        let now = [bounded.x as i16, bounded.y as i16];
        let last = self.last.replace(now).unwrap_or(now);
        for axis in 0..2 {
            let (zone, moved) = (
                i32::from(self.dead_zone[axis]),
                now[axis].wrapping_sub(last[axis]),
            );
            self.slack[axis] =
                (i32::from(self.slack[axis]) - i32::from(moved)).clamp(-zone, zone) as i8;
        }
        let [right, down] = self.shaken();
        let margin = i32::from(self.margin);
        let sideways = (SIDEWAYS - 2 * margin).max(0);
        ViewPos::new(
            pixel.x
                + (bounded.x - pixel.x + i32::from(self.slack[0])).clamp(-sideways, sideways)
                + right,
            pixel.y
                + (bounded.y - pixel.y + i32::from(self.slack[1]))
                    .clamp((margin - ABOVE).min(0), (BELOW - margin).max(0))
                + down,
        )
    }

    /// How far to look away from the edges that are near. It is the same from every angle, so a turn
    /// is smooth.
    fn inland(&self, target: WorldPos) -> WorldVec {
        let Some(bounds) = self.bounds else {
            return WorldVec::ZERO;
        };
        // From −1 on the far edge to 1 on the near one, with twelve bits of fraction.
        let nearness = |axis: usize, at: Fx| {
            let [first, last] =
                bounds[axis].map(|cell| i32::from(cell.min(self.map_size[axis].saturating_sub(1))));
            let edges = [first, last + 1].map(|cell| (cell * CELL_UNITS) << 8);
            let at = at.to_bits().clamp(edges[0], edges[1]);
            let near = |distance: i32| {
                (((SCREEN_REACH << 8) - distance).max(0) * ((1 << 14) / SCREEN_REACH)) >> 10
            };
            near(at - edges[0]) - near(edges[1] - at)
        };
        let (x, y) = (nearness(0, target.x), nearness(1, target.y));
        // In a corner each axis gets half, and together they move the view as far as one does.
        let push = |own: i32, other: i32| {
            Fx::from_bits((((own * (8192 - other.abs())) >> 13) * INLAND) >> 4)
        };
        WorldVec {
            x: push(x, y),
            y: push(y, x),
            z: Fx::ZERO,
        }
    }

    /// A shake goes round an uneven star, and fades as it ends.
    fn shaken(&self) -> [i32; 2] {
        let [all, left] = self.shake_ticks.map(i32::from);
        if left == 0 {
            return [0; 2];
        }
        let size = (i32::from(self.shake) * left + all - 1) / all;
        [
            [2, 1],
            [-2, -2],
            [1, 2],
            [-1, -1],
            [2, -2],
            [-2, 1],
            [1, -1],
            [-1, 2],
        ][left as usize % 8]
            .map(|half| size * half / 2)
    }
}
