//! What a stage keeps of each actor: its animation, how it moves, and whom it goes with.

use crate::motion::{Body, Walker};
use crate::order::Bucket;
use crate::path::Follower;
use crate::sheet::format::{Animation, Header, NO_ANIMATION, Step};
use crate::space::{Facing, Fx};

/// What a stage keeps of an actor, beside its sprite.
pub(in crate::stage) struct ActorState {
    pub playing: Playing,
    pub facing: Facing,
    /// The animation that suits how it is moving.
    pub gait: Role,
    pub bucket: Bucket,
    pub link: Link,
    pub motion: Motion,
}

impl ActorState {
    pub const EMPTY: Self = Self {
        playing: Playing::EMPTY,
        facing: Facing::South,
        gait: Role::Idle,
        bucket: Bucket::Standing,
        link: Link::None,
        motion: Motion::STILL,
    };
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

/// Where an actor is in its animation.
pub(in crate::stage) struct Playing {
    /// The steps for the facing that the camera sees.
    pub steps: &'static [Step],
    pub source: &'static Animation,
    pub header: &'static Header,
    pub index: u8,
    pub looping: bool,
    /// There are no more steps to show.
    pub still: bool,
    pub animation: u8,
    pub mode: Mode,
    /// Added to the picture's corner, for an attached sprite.
    pub offset: [i8; 2],
}

impl Playing {
    pub const EMPTY: Self = Self {
        steps: &[],
        source: &bytemuck::zeroed(),
        header: &bytemuck::zeroed(),
        index: 0,
        looping: false,
        still: true,
        animation: NO_ANIMATION,
        mode: Mode::Automatic,
        offset: [0; 2],
    };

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

/// Ticks of a route that only go straight on over one flat cell, worked out ahead: twelve bits
/// each of x and y for a tick, then eight of ticks left.
#[derive(Clone, Copy)]
pub(super) struct Coast(pub i32);

/// Where an actor has been told to go.
pub(in crate::stage) enum Command {
    None,
    /// This far along x and y, in the next tick.
    Step([Fx; 2]),
    Route(Follower),
}

impl Motion {
    pub const STILL: Self = Self {
        body: Body::new(Walker::DEFAULT),
        speed: Fx::from_bits(192),
        command: Command::None,
        coast: Coast(0),
    };

    /// Changes the command, and ends any coasting.
    pub fn set_command(&mut self, command: Command) {
        (self.command, self.coast) = (command, Coast(0));
    }

    /// Ends any coasting, so that the next tick looks at the route afresh.
    pub fn stop_coasting(&mut self) {
        let ticks = core::mem::replace(&mut self.coast, Coast(0)).0 as u8;
        if let Command::Route(follower) = &mut self.command {
            follower.give_back(ticks);
        }
    }

    /// Ends its route, and returns whether it had one.
    pub fn give_up_route(&mut self) -> bool {
        let on_route = matches!(self.command, Command::Route(_));
        self.set_command(Command::None);
        on_route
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
