//! Moving actors: steering, routes, jumps, and putting them where the game likes.

use super::animation::{Mode, Role};
use super::{Actor, ActorId, Event, Stage};
use crate::motion::{Body, Walker};
use crate::path::{Follower, Progress, Route};
use crate::space::{Facing, Fx, WorldPos, WorldVec};

/// How an actor moves.
pub(super) struct Motion {
    pub body: Body,
    /// World units in a tick.
    speed: Fx,
    errand: Errand,
    coast: Coast,
}

/// Ticks of a route that only go straight on over one flat cell, worked out ahead: twelve bits
/// each of x and y for a tick, then eight of ticks left.
#[derive(Clone, Copy)]
struct Coast(i32);

/// Where an actor has been told to go.
enum Errand {
    None,
    /// This far along x and y, in the next tick.
    Step([Fx; 2]),
    Route(Follower),
}

impl Motion {
    pub const STILL: Self = Self {
        body: Body::new(Walker::DEFAULT),
        speed: Fx::from_bits(192),
        errand: Errand::None,
        coast: Coast(0),
    };

    /// Changes the errand, and ends any coasting.
    fn set_errand(&mut self, errand: Errand) {
        (self.errand, self.coast) = (errand, Coast(0));
    }

    /// Ends any coasting, so that the next tick looks at the route afresh.
    pub fn stop_coasting(&mut self) {
        let ticks = core::mem::replace(&mut self.coast, Coast(0)).0 as u8;
        if let Errand::Route(follower) = &mut self.errand {
            follower.give_back(ticks);
        }
    }

    /// Ends its route, and returns whether it had one.
    pub fn give_up_route(&mut self) -> bool {
        let on_route = matches!(self.errand, Errand::Route(_));
        self.set_errand(Errand::None);
        on_route
    }

    pub const fn radius(&self) -> u8 {
        self.body.walker().radius
    }
}

impl Actor<'_> {
    /// Where its foot is.
    #[inline(always)]
    pub fn position(&self) -> WorldPos {
        self.stage.frame.sprites[self.number].position
    }

    /// Puts it anywhere, with no collision or gravity, and ends any walk or fall.
    #[inline(always)]
    pub fn set_position(&mut self, position: WorldPos) -> &mut Self {
        self.sprite().position = position;
        if self.stage.moving.contains(self.number as u8) {
            self.stage.halt(self.number);
        }
        self
    }

    /// Walks for the next tick as the D-pad would have it: `x` is rightward on screen and `y`
    /// downward, in any dock. Only their signs matter, and zeros do nothing.
    pub fn steer(&mut self, x: i32, y: i32) -> &mut Self {
        match Facing::on_screen(x, y, self.stage.dock()) {
            Some(facing) => self.walk(facing.vector(self.stage.actors[self.number].motion.speed)),
            None => self,
        }
    }

    /// Walks this far along the ground in the next tick, sliding along what is in the way.
    /// It gives up any route.
    pub fn walk(&mut self, by: WorldVec) -> &mut Self {
        if let Some(motion) = self.stage.set_moving(self.number) {
            motion.set_errand(Errand::Step([by.x, by.y]));
        }
        self
    }

    /// Walks a route that starts where it stands, then raises [`Event::Arrived`]. It raises
    /// [`Event::Stopped`] instead if the way closes, or at the end of a partial route.
    pub fn follow(&mut self, route: Route) -> &mut Self {
        if let Some(motion) = self.stage.set_moving(self.number) {
            motion.set_errand(Errand::Route(Follower::new(route, motion.speed)));
        }
        self
    }

    /// Jumps high enough to reach a ledge `height` pixels up, unless it is in the air already.
    pub fn jump(&mut self, height: u8) -> &mut Self {
        if let Some(motion) = self.stage.set_moving(self.number) {
            motion.body.jump(height);
        }
        self
    }

    /// Lets gravity take it down to the floor.
    pub fn let_fall(&mut self) -> &mut Self {
        self.stage.set_moving(self.number);
        self
    }

    /// Gives up its route. If it is in the air, it still lands.
    pub fn stop(&mut self) -> &mut Self {
        self.stage.actors[self.number]
            .motion
            .set_errand(Errand::None);
        self
    }

    /// Whether it is walking, on a route or in the air.
    pub fn is_moving(&self) -> bool {
        self.stage.moving.contains(self.number as u8)
    }

    /// Whether it is jumping or falling.
    pub fn is_airborne(&self) -> bool {
        self.stage.is_airborne(self.number as u8)
    }

    /// Sets how fast it is steered and follows routes, in world units a tick; at first ¾.
    pub fn set_speed(&mut self, speed: Fx) -> &mut Self {
        let motion = &mut self.stage.actors[self.number].motion;
        motion.stop_coasting();
        motion.speed = speed;
        if let Errand::Route(follower) = &mut motion.errand {
            follower.set_speed(speed);
        }
        self
    }

    /// Where it can go.
    pub fn walker(&self) -> Walker {
        self.stage.actors[self.number].motion.body.walker()
    }

    /// Changes its radius, climb and drop.
    pub fn set_walker(&mut self, walker: Walker) -> &mut Self {
        self.stage.actors[self.number]
            .motion
            .body
            .set_walker(walker);
        let frame = &mut self.stage.frame;
        frame.looks[self.number].radius = walker.radius;
        frame.extremes.radius = frame.extremes.radius.min(walker.radius);
        self
    }
}

impl Stage {
    /// As [`Actor::is_moving`], without borrowing the stage mutably.
    pub fn is_moving(&self, actor: ActorId) -> bool {
        self.number_of(actor)
            .is_some_and(|number| self.moving.contains(number as u8))
    }

    /// An actor's foot, to move in place: the cheapest way to move a crowd by rules of your own.
    /// Unlike [`Actor::set_position`] it does not end a route or a jump, so use it on actors that
    /// are on neither.
    #[inline(always)]
    pub fn position_mut(&mut self, actor: ActorId) -> Option<&mut WorldPos> {
        let (number, sprites) = (actor.number(), &mut *self.frame.sprites);
        // One bound for both, which a caller's loop works out once.
        let count = if sprites.len() < self.generations.len() {
            sprites.len()
        } else {
            self.generations.len()
        };
        if number < count && self.generations[number] == actor.generation() {
            Some(&mut sprites[number].position)
        } else {
            None
        }
    }

    /// Gives the actor to the physics, unless it is dead or attached.
    fn set_moving(&mut self, number: usize) -> Option<&mut Motion> {
        let actor = &mut self.actors[number];
        if matches!(actor.playing.mode, Mode::Dying | Mode::Dead)
            || self.attached.contains(number as u8)
        {
            return None;
        }
        self.moving.insert(number as u8);
        actor.motion.stop_coasting();
        Some(&mut actor.motion)
    }

    /// Takes the actor away from the physics, wherever it is.
    #[inline(never)]
    pub(super) fn halt(&mut self, number: usize) {
        let motion = &mut self.actors[number].motion;
        motion.body = Body::new(motion.body.walker());
        motion.set_errand(Errand::None);
        self.moving.remove(number as u8);
        self.set_gait(number, Role::Idle);
    }

    pub(super) fn is_airborne(&self, number: u8) -> bool {
        self.moving.contains(number) && self.actors[usize::from(number)].motion.body.is_airborne()
    }

    /// The height of what the actor stands on or would land on.
    #[inline]
    pub(super) fn floor_under(&self, number: usize) -> Option<Fx> {
        let (position, body) = (
            self.frame.sprites[number].position,
            &self.actors[number].motion.body,
        );
        if self.moving.contains(number as u8) {
            return Some(if body.is_airborne() {
                body.floor()
            } else {
                position.z
            });
        }
        self.terrain
            .floor_at(position, self.terrain.level_at(position))
    }

    #[inline(always)]
    pub(super) fn tick_movement(&mut self) {
        if !self.moving.is_empty() {
            self.move_actors();
        }
    }

    hot! {
        /// Most of a crowd is coasting, which takes two additions here. The rest take the general
        /// code in ROM.
        fn move_actors(&mut self) {
            let mut number = 0;
            loop {
                let (actors, sprites, mut due) = (&mut *self.actors, &mut *self.frame.sprites, false);
                while !due && number < actors.len() && number < sprites.len() {
                    let (coast, position) = (&mut actors[number].motion.coast, &mut sprites[number].position);
                    let word = coast.0;
                    if word & 0xFF != 0 {
                        coast.0 = word - 1;
                        position.x = Fx::from_bits(position.x.to_bits().wrapping_add(word >> 20));
                        position.y = Fx::from_bits(position.y.to_bits().wrapping_add(word << 12 >> 20));
                    } else {
                        due = self.moving.contains(number as u8);
                    }
                    number += 1;
                }
                if !due {
                    return;
                }
                self.move_actor(number - 1);
            }
        }
    }

    #[inline(never)]
    fn move_actor(&mut self, number: usize) {
        let (motion, position) = (
            &mut self.actors[number].motion,
            &mut self.frame.sprites[number].position,
        );
        let (mut heading, mut progress) = (None, Progress::Walking);
        match &mut motion.errand {
            Errand::None => {}
            &mut Errand::Step([x, y]) => {
                let by = WorldVec { x, y, z: Fx::ZERO };
                motion.body.walk(position, by, &self.terrain);
                (heading, motion.errand) = (Facing::along(by), Errand::None);
            }
            Errand::Route(follower) => {
                progress = follower.advance(position, &motion.body, &self.terrain);
                heading = follower.facing();
                if progress != Progress::Walking {
                    motion.errand = Errand::None;
                }
            }
        }
        let busy = heading.is_some() || matches!(motion.errand, Errand::Route(_));
        let before = position.z;
        let landed = motion.body.tick(position, &self.terrain);
        let airborne = motion.body.is_airborne();
        if let Errand::Route(follower) = &mut motion.errand
            && motion.body.is_resting(position)
            && motion.speed < 7
        {
            let (ticks, [x, y]) = follower.coast(position, 64);
            motion.coast =
                Coast(i32::from(x) << 20 | (i32::from(y) & 0xFFF) << 8 | i32::from(ticks));
        }
        if !busy && !airborne && position.z == before {
            self.moving.remove(number as u8);
        }
        if let Some(heading) = heading {
            self.face(number, heading);
        }
        self.set_gait(
            number,
            if airborne {
                Role::Jump
            } else if heading.is_some() {
                Role::Walk
            } else {
                Role::Idle
            },
        );
        if landed {
            self.events.push(Event::Landed(self.id_of(number)));
        }
        match progress {
            Progress::Walking => {}
            Progress::Arrived => self.events.push(Event::Arrived(self.id_of(number))),
            _ => self.events.push(Event::Stopped(self.id_of(number))),
        }
    }

    #[inline(always)]
    fn set_gait(&mut self, number: usize, gait: Role) {
        let actor = &mut self.actors[number];
        if actor.gait != gait {
            actor.gait = gait;
            if actor.playing.mode == Mode::Automatic {
                self.play_automatically(number);
            }
        }
    }

    #[inline(always)]
    pub(super) fn face(&mut self, number: usize, facing: Facing) {
        if self.actors[number].facing != facing {
            self.actors[number].facing = facing;
            self.update_facing(number);
        }
    }
}
