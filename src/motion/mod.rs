//! Walking, falling and jumping on a [`Terrain`](crate::terrain::Terrain).
//!
//! ```text
//!        ┌───────┐        A walker's footprint is a square, `radius` each way from its foot.
//!        │   •   │ 2r     Walls, fences and blocked cells stop the footprint. The floor is the
//!        └───────┘        one under the foot, but a ledge holds the walker up until the whole
//!    ────────┐            footprint has left it, so that nobody lands touching a wall.
//!      ledge └─────────
//! ```
//!
//! Each tick, call [`Body::walk`] if the actor moves, then [`Body::tick`].

mod collide;
mod vertical;

use crate::space::Fx;
use crate::terrain::{Floor, Level, Side, bits, limit};

/// The key of a cell 32,768 cells from any map.
const NOT_RESTING: u32 = 0x8000_8000;

/// The largest radius that is honoured.
const MAX_RADIUS: u8 = 24;
/// A quarter of a pixel a tick, each tick.
const GRAVITY: u8 = 64;

/// Where an actor can go.
///
/// ```
/// use dimetric::motion::Walker;
///
/// const DUCK: Walker = Walker::DEFAULT.with_radius(3).with_height(10).with_swims(true);
/// assert_eq!(DUCK.climb, Walker::DEFAULT.climb);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Walker {
    /// How far the foot keeps from walls and fences, in world units: 1 to 24.
    pub radius: u8,
    /// The highest step that it walks up, in pixels. More than its `height` counts as that.
    pub climb: u8,
    /// The deepest drop that it walks off, in pixels. A jump ignores this.
    pub drop: u8,
    /// The room that it needs under a bridge, in pixels.
    pub height: u8,
    /// Whether it enters water.
    pub swims: bool,
    /// Whether a jump or a fall can take it over holes and water, and so into them.
    pub leaps: bool,
}

impl Walker {
    /// A 16×32 character: one step up and two down, where steps are 6 to 8 pixels.
    pub const DEFAULT: Self = Self {
        radius: 6,
        climb: 8,
        drop: 16,
        height: 24,
        swims: false,
        leaps: false,
    };

    /// The default character on a map with this step: it climbs one step and drops two.
    pub const fn for_step(step_height: u8) -> Self {
        Self {
            climb: step_height,
            drop: step_height.saturating_mul(2),
            ..Self::DEFAULT
        }
    }

    /// The same with another [`radius`](Self::radius).
    #[must_use]
    pub const fn with_radius(self, radius: u8) -> Self {
        Self { radius, ..self }
    }

    /// The same with another [`climb`](Self::climb).
    #[must_use]
    pub const fn with_climb(self, climb: u8) -> Self {
        Self { climb, ..self }
    }

    /// The same with another [`drop`](Self::drop).
    #[must_use]
    pub const fn with_drop(self, drop: u8) -> Self {
        Self { drop, ..self }
    }

    /// The same with another [`height`](Self::height).
    #[must_use]
    pub const fn with_height(self, height: u8) -> Self {
        Self { height, ..self }
    }

    /// The same with another [`swims`](Self::swims).
    #[must_use]
    pub const fn with_swims(self, swims: bool) -> Self {
        Self { swims, ..self }
    }

    /// The same with another [`leaps`](Self::leaps).
    #[must_use]
    pub const fn with_leaps(self, leaps: bool) -> Self {
        Self { leaps, ..self }
    }

    /// The radius, in the bits of an [`Fx`].
    #[inline(always)]
    pub(crate) const fn reach(&self) -> i32 {
        limit(self.radius as i32, 1, MAX_RADIUS as i32) << 8
    }

    /// The cap means that no deck can be both climbed and walked under.
    #[inline(always)]
    pub(crate) const fn max_climb(&self) -> i32 {
        limit(self.climb as i32, 0, self.height as i32)
    }

    /// The flags of a floor that keep it out.
    #[inline(always)]
    pub(crate) const fn barred_by(&self) -> u32 {
        bits::BLOCKED | bits::OCCUPIED | if self.swims { 0 } else { bits::WATER }
    }

    #[inline(always)]
    pub(crate) const fn has_headroom(&self, z: i32, floor: &Floor) -> bool {
        z + self.height as i32 <= floor.ceiling
    }

    #[inline(always)]
    pub(crate) const fn may_stand_on(&self, floor: &Floor) -> bool {
        floor.flags & self.barred_by() == 0 && self.has_headroom(floor.top(), floor)
    }

    /// Whether it can walk over this edge, in the edge's direction.
    #[inline(always)]
    pub(crate) const fn crosses(&self, edge: &Edge) -> bool {
        self.passes(edge) && edge.rise <= self.max_climb() && edge.fall <= self.drop as i32
    }

    /// Whether the edge has no fence, and room overhead.
    #[inline(always)]
    pub(crate) const fn passes(&self, edge: &Edge) -> bool {
        !edge.fenced && edge.top + self.height as i32 <= edge.ceiling
    }
}

impl Default for Walker {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// Where two floors meet. A ramp's side is judged by the worse of its two ends.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    rise: i32,
    fall: i32,
    top: i32,
    ceiling: i32,
    fenced: bool,
}

impl Edge {
    /// The edge on `side` of `from`, which leads to `to`.
    #[inline(always)]
    pub(crate) fn new(from: &Floor, side: Side, to: &Floor) -> Self {
        let (near, far) = (from.edge(side), to.edge(side.opposite()));
        let (first, second) = (far.0 - near.0, far.1 - near.1);
        Self {
            rise: first.max(second),
            fall: -first.min(second),
            top: near.0.max(near.1).max(far.0).max(far.1),
            ceiling: from.ceiling.min(to.ceiling),
            fenced: from.flags & side.bit() | to.flags & side.opposite().bit() != 0,
        }
    }

    pub(crate) const fn reversed(self) -> Self {
        Self {
            rise: self.fall,
            fall: self.rise,
            ..self
        }
    }
}

/// Where a body has come down that it cannot walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fall {
    /// In water, though it does not swim.
    InWater,
    /// Through a hole, to 64 pixels below the map.
    OutOfWorld,
}

/// What holds a body up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stance {
    /// It has not looked for its floor yet.
    Unplaced,
    /// On the floor under its foot.
    Standing,
    /// On a ledge beside its foot, or on a platform.
    Perched,
    Falling,
    Jumping,
}

/// What an actor remembers between ticks. Its position is kept apart, and may be changed freely.
///
/// ```
/// use dimetric::motion::{Body, Walker};
/// use dimetric::space::{Cell, WorldVec};
///
/// # let yard = dimetric_bake::bake_map("tests/fixtures/version-1.dmap", &Default::default())?.leak();
/// # let mut buffer = [0; dimetric::terrain::Terrain::words(4, 3)];
/// # let terrain = dimetric::terrain::Terrain::new(yard.terrain()?, &mut buffer)?;
/// let (mut body, mut position) = (Body::new(Walker::DEFAULT), Cell::new(0, 0).centre(6));
/// for _ in 0..10 {
///     body.walk(&mut position, WorldVec::new(-1, 0, 0), &terrain);
///     body.tick(&mut position, &terrain);
/// }
/// assert_eq!(position.x, 6, "it stops its radius from the edge");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Body {
    /// While it rests on a flat floor, that cell's [`vertical::cell_key`]; otherwise no cell's.
    resting_in: u32,
    /// The height that it was left at, to notice when the game has moved it.
    z: i32,
    /// The height of what is under it.
    floor: i32,
    /// A surface of the game's own, or `i32::MIN`.
    platform: i32,
    /// The cell under its foot, and that cell's floor: its height, and its rise to the east and south.
    cell: [i16; 2],
    base: i16,
    slope: [i8; 2],
    /// Upward, in the bits of an [`Fx`] a tick.
    speed: i16,
    pub(crate) stance: Stance,
    level: Level,
    walker: Walker,
    /// What `speed` loses in a tick.
    gravity: u8,
    /// The bits of [`marks`].
    marks: u8,
}

/// What a [`Body`] keeps in one byte.
mod marks {
    /// The side that it went up its last step by.
    pub const STEP_SIDE: u8 = 3;
    /// A box is under it or just ahead, so that holes and water do not stop it.
    pub const RIDES: u8 = 4;
    /// The rest is that step's height in pixels.
    pub const STEP_SHIFT: u32 = 3;
}

impl Body {
    /// A body that finds its floor on the first tick: it falls to it, or is lifted onto it.
    pub const fn new(walker: Walker) -> Self {
        Self {
            resting_in: NOT_RESTING,
            z: 0,
            floor: 0,
            platform: i32::MIN,
            cell: [0; 2],
            base: 0,
            slope: [0; 2],
            speed: 0,
            stance: Stance::Unplaced,
            level: Level::Ground,
            walker,
            gravity: GRAVITY,
            marks: 0,
        }
    }

    /// The same body as it was made, with its walker and its gravity.
    pub(crate) const fn unplaced(&self) -> Self {
        Self {
            gravity: self.gravity,
            ..Self::new(self.walker)
        }
    }

    /// Sets how much faster it falls in each tick, in pixels a tick: at first ¼, and from 0 to just
    /// under 1. Jumps reach the same height, sooner or later. With 0 it keeps its height in the air.
    pub const fn set_gravity(&mut self, gravity: Fx) {
        self.gravity = limit(gravity.to_bits(), 0, 255) as u8;
    }

    /// Has the next tick look for its floor, which may have come or gone. Until it finds one, it is
    /// not standing on anything.
    pub(crate) const fn doubt_floor(&mut self) {
        self.resting_in = NOT_RESTING;
        if matches!(self.stance, Stance::Standing | Stance::Unplaced) {
            self.stance = Stance::Perched;
        }
    }

    #[inline(always)]
    pub(crate) const fn rides(&self) -> bool {
        self.marks & marks::RIDES != 0
    }

    pub(crate) const fn set_rides(&mut self, rides: bool) {
        self.marks = self.marks & !marks::RIDES | if rides { marks::RIDES } else { 0 };
    }

    /// Whether it may pass over holes and water just now.
    #[inline(always)]
    pub(crate) const fn spans_gaps(&self) -> bool {
        self.rides() || self.walker.leaps && self.is_airborne()
    }

    /// The game's own surface under it, if it has one.
    pub(crate) const fn platform(&self) -> Option<Fx> {
        if self.platform == i32::MIN {
            None
        } else {
            Some(Fx::from_bits(self.platform))
        }
    }

    /// Where it can go.
    #[inline(always)]
    pub const fn walker(&self) -> Walker {
        self.walker
    }

    /// Changes where it can go.
    pub const fn set_walker(&mut self, walker: Walker) {
        self.walker = walker;
    }

    /// The height of what it stands on or would land on: where its shadow lies.
    #[inline(always)]
    pub const fn floor(&self) -> Fx {
        Fx::from_bits(self.floor)
    }

    /// The level of the cell under its foot that it is on or over.
    #[inline(always)]
    pub const fn level(&self) -> Level {
        self.level
    }

    /// Whether it is jumping or falling.
    #[inline(always)]
    pub const fn is_airborne(&self) -> bool {
        matches!(self.stance, Stance::Falling | Stance::Jumping)
    }

    /// Gives it a floor that the terrain lacks, such as a crate's top, or takes that away.
    /// A body that stands on the platform rides up and down with it.
    pub const fn set_platform(&mut self, top: Option<Fx>) {
        let platform = match top {
            Some(top) => top.to_bits(),
            None => i32::MIN,
        };
        if platform != self.platform {
            self.platform = platform;
            self.resting_in = NOT_RESTING;
            if matches!(self.stance, Stance::Standing) {
                self.stance = Stance::Perched;
            }
        }
    }
}

impl Default for Body {
    fn default() -> Self {
        Self::new(Walker::DEFAULT)
    }
}
