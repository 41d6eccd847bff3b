//! What a stage keeps of each actor: its animation, how it moves, and whom it goes with.

use super::slots::ActorId;
use crate::motion::{Body, Walker};
use crate::order::Bucket;
use crate::path::{Follower, Progress};
use crate::sheet::format::{Animation, Header, NO_ANIMATION, Step};
use crate::space::{Facing, Fx, WorldPos};

/// What a stage keeps of an actor, beside its sprite.
pub(in crate::stage) struct ActorState {
    pub playing: Playing,
    pub facing: Facing,
    /// The animation that suits how it is moving.
    pub gait: Role,
    pub bucket: Bucket,
    pub link: Link,
    /// The bits of [`traits`].
    pub traits: u8,
    /// The game's own.
    pub tag: u16,
    pub motion: Motion,
}

impl ActorState {
    pub const EMPTY: Self = Self {
        playing: Playing::EMPTY,
        facing: Facing::South,
        gait: Role::Idle,
        bucket: Bucket::Standing,
        link: Link::None,
        traits: 0,
        tag: 0,
        motion: Motion::STILL,
    };

    /// Where the count of its ticks to coast is, for the assembly.
    #[cfg(gba)]
    pub const COAST_OFFSET: usize = core::mem::offset_of!(Self, motion.coast);

    /// A corpse stops nobody.
    #[inline(always)]
    pub const fn is_solid(&self) -> bool {
        self.is(traits::SOLID) && !matches!(self.playing.mode, Mode::Dead)
    }

    /// About how far it goes in a tick, along x and y, in the bits of an [`Fx`].
    #[inline(always)]
    pub fn velocity(&self) -> [i32; 2] {
        let Coast(coast) = self.motion.coast;
        if coast & 0xFF != 0 {
            [coast >> 20, coast << 12 >> 20]
        } else if self.gait == Role::Walk {
            let step = self
                .facing
                .vector(self.motion.speed.clamp(Fx::ZERO, Fx::ONE));
            [step.x.to_bits(), step.y.to_bits()]
        } else {
            [0; 2]
        }
    }

    /// Whether it has any of these [`traits`].
    #[inline(always)]
    pub const fn is(&self, traits: u8) -> bool {
        self.traits & traits != 0
    }

    pub const fn set(&mut self, traits: u8, on: bool) {
        self.traits = self.traits & !traits | if on { traits } else { 0 };
    }
}

/// What else is so of an actor.
pub(in crate::stage) mod traits {
    /// Other solid actors cannot overlap it.
    pub const SOLID: u8 = 1;
    /// It raises an event when it touches another that is solid or touchable.
    pub const TOUCHABLE: u8 = 2;
    /// It raises an event when it enters or leaves a region.
    pub const WATCHES_REGIONS: u8 = 4;
    /// Any of those, for which it needs a body.
    pub const BODY: u8 = SOLID | TOUCHABLE | WATCHES_REGIONS;
    /// The game has hidden it.
    pub const HIDDEN: u8 = 8;
    /// It is on a storey that is cut away.
    pub const UPSTAIRS: u8 = 16;
    /// It is attached, and follows its owner's attachment point.
    pub const HELD: u8 = 32;
}

/// The animations that the engine plays by itself, in the order of `format::ROLES`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::stage) enum Role {
    Idle,
    Walk,
    Jump,
    Fall,
    Down,
}

/// Who chose the animation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::stage) enum Mode {
    /// The engine, from how the actor moves.
    Automatic,
    /// The game.
    Chosen,
    Dying,
    Dead,
}

/// Where an actor is in its animation. The assembly knows this layout.
#[repr(C)]
pub(in crate::stage) struct Playing {
    /// The steps of every facing.
    pub steps: &'static [Step],
    /// Where those for the facing that the camera sees start, and how many each facing has.
    pub first: u16,
    pub length: u8,
    /// There are no more steps to show.
    pub still: bool,
    pub index: u8,
    pub looping: bool,
    /// Added to the picture's corner, for an attached sprite.
    pub offset: [i8; 2],
    pub header: &'static Header,
    pub facings: u8,
    pub animation: u8,
    pub mode: Mode,
}

impl Playing {
    pub const EMPTY: Self = Self {
        steps: &[],
        first: 0,
        length: 0,
        still: true,
        index: 0,
        looping: false,
        offset: [0; 2],
        header: &bytemuck::zeroed(),
        facings: 0,
        animation: NO_ANIMATION,
        mode: Mode::Automatic,
    };

    /// The step that shows.
    #[inline(always)]
    pub fn step(&self) -> Option<&'static Step> {
        self.steps
            .get(usize::from(self.first) + usize::from(self.index))
    }

    /// An animation of its sheet, whose bytes are `blob`.
    pub fn find(&self, animation: u8, blob: &'static [u8]) -> Option<&'static Animation> {
        self.header
            .animations
            .get(blob)?
            .get(usize::from(animation))
    }

    pub fn role(&self, role: Role) -> Option<u8> {
        Some(self.header.roles[role as usize]).filter(|&number| number != NO_ANIMATION)
    }
}

/// How an actor moves.
pub(in crate::stage) struct Motion {
    pub body: Body,
    /// World units in a tick.
    pub(super) speed: Fx,
    pub(super) command: Command,
    pub(super) coast: Coast,
}

/// Ticks of a route that only go straight on over level ground, worked out ahead: twelve bits
/// each of x and y for a tick, then eight of ticks left.
#[derive(Clone, Copy)]
pub(super) struct Coast(pub i32);

impl Coast {
    #[inline(always)]
    pub const fn new([x, y]: [i32; 2], ticks: u8) -> Self {
        Self(x << 20 | (y & 0xFFF) << 8 | ticks as i32)
    }
}

/// Where an actor has been told to go.
pub(in crate::stage) enum Command {
    None,
    /// This far along x and y, in the next tick.
    Step([Fx; 2]),
    /// The first step, as it slides round a body, in place of the second, which it faces along.
    Slide([Fx; 2], [Fx; 2]),
    Route(Follower),
    /// On an errand, it waits for a route. The last one, if any, ended like this.
    Waiting(Option<Progress>),
    /// It has this much further to be thrown, and then perhaps an errand to go on with.
    Knocked {
        left: [i32; 2],
        on_errand: bool,
    },
}

/// Where `walk_to` is to take an actor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::stage) enum Goal {
    Point(WorldPos),
    Actor(ActorId),
}

impl Motion {
    pub const STILL: Self = Self {
        body: Body::new(Walker::DEFAULT),
        speed: Fx::from_bits(crate::path::USUAL_SPEED),
        command: Command::None,
        coast: Coast(0),
    };

    /// Changes the command, and ends any coasting.
    pub fn set_command(&mut self, command: Command) {
        (self.command, self.coast) = (command, Coast(0));
    }

    /// Has a follower that is off its route make the same step in each of the next ticks.
    #[inline(always)]
    pub const fn stride(&mut self, step: [i32; 2], ticks: u8) {
        self.coast = Coast::new(step, ticks);
    }

    #[cfg(not(gba))]
    pub const fn is_coasting(&self) -> bool {
        self.coast.0 & 0xFF != 0
    }

    /// Ends any coasting, so that the next tick looks at the route afresh.
    pub fn stop_coasting(&mut self) {
        let ticks = core::mem::replace(&mut self.coast, Coast(0)).0 as u8;
        if let Command::Route(follower) = &mut self.command {
            follower.give_back(ticks);
        }
    }

    #[inline(always)]
    pub const fn command(&self) -> &Command {
        &self.command
    }

    /// Has it take another step than the one that it was given.
    #[inline(always)]
    pub const fn slide(&mut self, step: [Fx; 2], wanted: [Fx; 2]) {
        self.command = Command::Slide(step, wanted);
    }

    /// The follower of its route, up to date with where the actor is.
    pub fn follower(&mut self) -> Option<&mut Follower> {
        self.stop_coasting();
        match &mut self.command {
            Command::Route(follower) => Some(follower),
            _ => None,
        }
    }

    /// The follower of a route that it is not coasting along, and its body.
    #[inline(always)]
    pub fn follower_and_body(&mut self) -> Option<(&mut Follower, &Body)> {
        match &mut self.command {
            Command::Route(follower) => Some((follower, &self.body)),
            _ => None,
        }
    }

    /// Tells its follower, if it has one, that the route can no longer be walked blindly.
    pub fn stray(&mut self) {
        if let Some(follower) = self.follower() {
            follower.stray();
        }
    }

    /// Whether `walk_to` is in charge of it.
    pub fn is_on_errand(&self) -> bool {
        match &self.command {
            Command::Route(follower) => follower.is_on_errand(),
            Command::Waiting(_) => true,
            Command::Knocked { on_errand, .. } => *on_errand,
            _ => false,
        }
    }

    /// Whether it owes the game an `Arrived` or a `Stopped`.
    pub fn is_on_its_way(&self) -> bool {
        matches!(self.command, Command::Route(_)) || self.is_on_errand()
    }

    pub fn is_knocked_back(&self) -> bool {
        matches!(self.command, Command::Knocked { .. })
    }

    /// World units in a tick.
    pub fn speed(&self) -> Fx {
        self.speed
    }

    pub fn set_speed(&mut self, speed: Fx) {
        self.stop_coasting();
        self.speed = speed;
        if let Command::Route(follower) = &mut self.command {
            follower.set_speed(speed);
        }
    }

    pub const fn radius(&self) -> u8 {
        self.body.walker().radius
    }
}

/// Which side of its owner an attached sprite is drawn on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    /// Just under it.
    Behind = -1,
    /// Just over it.
    InFront = 1,
}

/// Whom a sprite follows, by number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::stage) enum Link {
    None,
    Shadow(u8),
    /// The flag is false if the game has hidden this sprite itself.
    Attached(u8, Layer, bool),
}

impl Link {
    pub fn nudge(self) -> i32 {
        if let Self::Attached(_, layer, _) = self {
            layer as i32
        } else {
            0
        }
    }

    pub fn set_shown(&mut self, visible: bool) {
        if let Self::Attached(_, _, shown) = self {
            *shown = visible;
        }
    }
}
