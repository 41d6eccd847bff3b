//! A found path, small enough for every actor to keep one.

use crate::space::{Facing, SUB_CELL_UNITS, WorldPos, WorldVec};

/// The most straight runs in a route.
pub(super) const MAX_RUNS: usize = 64;

/// Up to 31 steps in one direction. Zero is no run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Run(u8);

impl Run {
    pub const NONE: Self = Self(0);
    pub const MAX_STEPS: u8 = 31;

    /// `heading` is an index into [`Facing::ALL`].
    #[inline(always)]
    pub const fn new(heading: u32, steps: u8) -> Self {
        Self(steps << 3 | heading as u8)
    }

    #[inline(always)]
    pub const fn heading(self) -> u32 {
        self.0 as u32 & 7
    }

    #[inline(always)]
    pub const fn direction(self) -> Facing {
        Facing::ALL[self.heading() as usize]
    }

    #[inline(always)]
    pub const fn steps(self) -> u8 {
        self.0 >> 3
    }

    #[inline(always)]
    pub const fn shortened(self) -> Self {
        Self(self.0.saturating_sub(8))
    }
}

/// A way to a goal, which a [`Follower`](super::Follower) walks. It does not borrow the finder.
///
/// It holds 64 straight runs. A way with more turns is cut short there and [is
/// partial](Self::is_partial): walk it, then search for the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Route {
    pub(super) goal: WorldPos,
    /// The first point to walk to, in world units. The runs start there.
    pub(super) first: [i16; 2],
    pub(super) cost: u16,
    /// The cell at the window's corner, and the one that the walker started in.
    pub(super) window: [i8; 2],
    pub(super) home: [i8; 2],
    /// The goal is in plain reach, so `first` is not visited.
    pub(super) direct: bool,
    pub(super) partial: bool,
    pub(super) runs: [Run; MAX_RUNS],
}

impl Route {
    pub(super) const EMPTY: Self = Self {
        goal: WorldPos::new(0, 0, 0),
        first: [0; 2],
        cost: 0,
        window: [0; 2],
        home: [0; 2],
        direct: false,
        partial: false,
        runs: [Run::NONE; MAX_RUNS],
    };

    /// Where the way ends: the point asked for, put on the floor, and moved out from a wall if
    /// that was closer than the walker's radius.
    pub const fn goal(&self) -> WorldPos {
        self.goal
    }

    /// The cost of the whole way, between the nodes nearest to its ends.
    pub const fn cost(&self) -> u16 {
        self.cost
    }

    /// Whether it stops short of the goal. See [`start_rest`](super::PathFinder::start_rest).
    pub const fn is_partial(&self) -> bool {
        self.partial
    }

    /// The points that the foot passes, about a sub-cell apart, for drawing the way. Each has the
    /// goal's height; the terrain knows the true one.
    pub fn points(&self) -> impl Iterator<Item = WorldPos> + '_ {
        let first = WorldPos {
            z: self.goal.z,
            ..WorldPos::new(self.first[0].into(), self.first[1].into(), 0)
        };
        let steps = self
            .runs
            .iter()
            .flat_map(|run| core::iter::repeat_n(run.direction(), run.steps().into()));
        let later = steps.scan(first, |at, direction| {
            let (x, y) = direction.step();
            let step = |part: i16| i32::from(part) * SUB_CELL_UNITS;
            *at = *at + WorldVec::new(step(x), step(y), 0);
            Some(*at)
        });
        (!self.direct)
            .then_some(first)
            .into_iter()
            .chain(later)
            .chain((!self.partial).then_some(self.goal))
    }
}
