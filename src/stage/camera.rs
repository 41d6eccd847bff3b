//! Where the camera looks, and the way between the screen and the world.

use super::{ActorId, Stage};
use crate::space::{Cell, Fx, ScreenPos, ViewPos, WorldPos, WorldVec, whole};
use crate::terrain::Level;

/// Where on screen the camera holds its focus: low enough to centre someone standing there.
const FOCUS: ScreenPos = ScreenPos::new(120, 92);

/// The camera looks at `target + lag`, and the lag dies away. So it glides to a new target, yet
/// holds a walker exactly still on screen, without the shimmer of two roundings.
#[derive(Default)]
pub(super) struct Camera {
    followed: Option<ActorId>,
    target: WorldPos,
    lag: WorldVec,
}

/// What is seen at a pixel of the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pick {
    /// The cell that drew it; for a cliff, the cell on top.
    pub cell: Cell,
    /// Whether that is the cell's ground or its bridge.
    pub level: Level,
    /// The point on the surface, to within half a pixel of height.
    pub position: WorldPos,
}

impl Stage {
    /// Glides to an actor and stays with it. The world turns about it.
    pub fn follow(&mut self, actor: ActorId) {
        if let Some(position) = self.position(actor) {
            self.look_at(position);
            self.camera.followed = Some(actor);
        }
    }

    /// Glides to a point and stays there. The world turns about it.
    pub fn look_at(&mut self, point: impl Into<WorldPos>) {
        let (camera, target) = (&mut self.camera, point.into());
        *camera = Camera {
            followed: None,
            target,
            lag: camera.target + camera.lag - target,
        };
    }

    /// Ends a glide at once.
    pub fn snap_camera(&mut self) {
        self.track_followed();
        self.camera.lag = WorldVec::ZERO;
        self.aim();
    }

    /// Where a point is on screen, as of the last tick.
    pub fn to_screen(&self, point: WorldPos) -> ScreenPos {
        let at = self.shot.view.projection.project(point);
        ScreenPos::new(at.x - self.shot.corner.x, at.y - self.shot.corner.y)
    }

    /// The view on screen, and its pixel at the screen's top-left corner. For debugging overlays.
    #[doc(hidden)]
    pub fn view(&self) -> (&crate::map::View<'static>, ViewPos) {
        (&self.shot.view, self.shot.corner)
    }

    /// The scenery seen at a pixel, at its true height, or `None` for the sky.
    pub fn pick(&self, pixel: ScreenPos) -> Option<Pick> {
        let (view, scenery, corner) = (&self.shot.view, &self.shot.scenery, self.shot.corner);
        let pixel = ViewPos::new(
            pixel.x.wrapping_add(corner.x),
            pixel.y.wrapping_add(corner.y),
        );
        if view.colour_at(pixel, scenery) == 0 {
            return None;
        }
        // The relief is rounded, and a cliff is exactly between two cells. So follow the ray
        // down through the rounding's pixel, in eighths, until it is inside the terrain.
        let z = whole(view.height_at(pixel, scenery));
        let ray = |eighths: i32| {
            view.projection
                .unproject(pixel, z + Fx::from_bits(eighths * 32))
        };
        let inside = (-5..=4)
            .rev()
            .map(ray)
            .find_map(|point| Some((point, self.solid_at(point)?)));
        let (position, level) = inside.unwrap_or((ray(0), self.terrain.level_at(ray(0))));
        Some(Pick {
            cell: position.cell(),
            level,
            position,
        })
    }

    fn solid_at(&self, point: WorldPos) -> Option<Level> {
        let under = |level| {
            self.terrain
                .floor_at(point, level)
                .is_some_and(|floor| point.z <= floor)
        };
        if under(Level::Ground) {
            return Some(Level::Ground);
        }
        let deck = self.terrain.cell(point.cell()).deck?;
        (point.z >= whole(deck.underside) && under(Level::Deck)).then_some(Level::Deck)
    }

    pub(super) fn tick_camera(&mut self) {
        if self.camera.followed.is_none() && self.camera.lag == WorldVec::ZERO {
            return;
        }
        self.track_followed();
        let lag = &mut self.camera.lag;
        for part in [&mut lag.x, &mut lag.y, &mut lag.z] {
            // An eighth in each tick, but no less than a third of a pixel, so that it ends.
            let left = part.to_bits();
            let step = (left.saturating_abs() >> 3)
                .max(85)
                .min(left.saturating_abs());
            *part = Fx::from_bits(left - step * left.signum());
        }
        self.aim();
    }

    fn track_followed(&mut self) {
        let Some(actor) = self.camera.followed else {
            return;
        };
        let Some(mut position) = self.position(actor) else {
            return;
        };
        // The camera stays down during a jump, and takes changes of height gently.
        let before = self.camera.target.z;
        if self.is_airborne(actor.number() as u8) {
            position.z = position.z.min(before);
        }
        self.camera.lag.z = self
            .camera
            .lag
            .z
            .wrapping_add(before.wrapping_sub(position.z));
        self.camera.target = position;
    }

    pub(super) fn aim(&mut self) {
        let projection = self.shot.view.projection;
        let mut at = projection.project(self.camera.target);
        if self.camera.lag != WorldVec::ZERO {
            let lag = projection.project(WorldPos::default() + self.camera.lag);
            at = ViewPos::new(at.x + lag.x, at.y + lag.y);
        }
        // Far beyond any map, but within the sixteen bits that a sprite's place has.
        let within = |pixel: i32| pixel.clamp(-30_000, 30_000);
        self.shot.corner = ViewPos::new(within(at.x - FOCUS.x), within(at.y - FOCUS.y));
    }
}
