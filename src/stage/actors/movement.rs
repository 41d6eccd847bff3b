//! Moving actors over the terrain: steps, routes and jumps.

use super::events::Event;
use super::state::{Coast, Command, Mode, Motion, Role};
use super::table::Actors;
use crate::motion::{Fall, Stance, Walker};
use crate::path::Progress;
use crate::space::{Facing, Fx, WorldPos, WorldVec, approximate_length};
use crate::terrain::{CELL, Terrain};

/// The furthest that an actor is knocked back along x or y, in the bits of an [`Fx`].
const FURTHEST_KNOCK: i32 = 255 << 8;

/// For so many ticks after a change to the terrain, followers look at it at every step. A game that
/// changes it all the time then does not have their long legs taken back all the time.
const CALM_TICKS: u32 = 120;

impl Actors {
    /// The terrain is about to change, so no follower may go further than its step without looking.
    pub fn doubt_the_way_ahead(&mut self) {
        let last = core::mem::replace(&mut self.terrain_changed_at, self.clock);
        if self.clock.wrapping_sub(last) > CALM_TICKS {
            self.moving
                .for_each(|number| self.states[usize::from(number)].motion.stop_coasting());
        }
    }

    pub fn set_walker(&mut self, number: usize, walker: Walker) {
        self.states[number].motion.body.set_walker(walker);
        self.sprites.set_radius(number, walker.radius);
        self.widest = self.widest.max(walker.radius);
    }

    /// Ends every walk and every fall. Those who were on their way report that they have stopped.
    pub fn halt_all(&mut self) {
        let moving = self.moving;
        moving.for_each(|number| {
            if self.states[usize::from(number)].motion.is_on_its_way() {
                self.report(number.into(), Event::Stopped);
            }
            self.halt(number.into());
        });
    }

    /// Ends an actor's route. The game hears of that, unless the route is part of an errand.
    #[inline(never)]
    pub fn end_route(&mut self, number: usize, how: Progress) {
        let motion = &mut self.states[number].motion;
        if motion.is_on_errand() {
            return motion.set_command(Command::Waiting(Some(how)));
        }
        motion.set_command(Command::None);
        self.report(
            number,
            if how == Progress::Arrived {
                Event::Arrived
            } else {
                Event::Stopped
            },
        );
    }

    /// A box has taken back some of an actor's move. That ends a route of the game's own, unless
    /// the actor has been pushed off it; the others find their way round.
    pub fn hold_back(&mut self, number: usize) {
        match self.states[number].motion.follower() {
            Some(follower) if follower.is_on_errand() || follower.is_steering() => follower.stray(),
            Some(_) => self.end_route(number, Progress::Blocked),
            None => {}
        }
    }

    /// Throws an actor along the ground, in place of whatever it was doing.
    pub fn knock_back(&mut self, number: usize, by: WorldVec) {
        let Some(motion) = self.set_moving(number) else {
            return;
        };
        let (on_errand, was_on_its_way) = (motion.is_on_errand(), motion.is_on_its_way());
        let left = [by.x, by.y].map(|part| part.to_bits().clamp(-FURTHEST_KNOCK, FURTHEST_KNOCK));
        motion.set_command(Command::Knocked { left, on_errand });
        if was_on_its_way && !on_errand {
            self.report(number, Event::Stopped);
        }
    }

    /// Has an actor look again at where it is, after a switch has changed the floors there. A floor
    /// that has appeared through it lifts it.
    pub fn unsettle(&mut self, number: usize, terrain: &Terrain) {
        let (motion, position) = (
            &mut self.states[number].motion,
            &mut self.sprites[number].position,
        );
        let feet = motion.body.standing_height(*position);
        let (cell, head) = (
            position.cell(),
            (feet >> 8) + i32::from(motion.body.walker().height),
        );
        let floor = terrain.floor_below(cell.x.into(), cell.y.into(), head);
        if let Some(top) = floor.and_then(|floor| terrain.floor_at(*position, floor.level))
            && top.to_bits() > feet
        {
            // Up there, the cells beside this one may be wall.
            let leeway = (CELL / 2 - motion.body.walker().reach()).max(0);
            let (middle, leeway) = (cell.centre(0), Fx::from_bits(leeway));
            position.x = position.x.clamp(middle.x - leeway, middle.x + leeway);
            position.y = position.y.clamp(middle.y - leeway, middle.y + leeway);
            position.z = floor
                .and_then(|floor| terrain.floor_at(*position, floor.level))
                .unwrap_or(top);
        }
        motion.stray();
        motion.body.doubt_floor();
        self.moving.insert(number as u8);
    }

    /// Whether an actor that is not moving is on the floor, and has not been put in the air.
    pub fn is_on_the_floor(&self, number: usize, terrain: &Terrain) -> bool {
        let (position, mut body) = (
            self.sprites[number].position,
            self.states[number].motion.body,
        );
        let mut placed = position;
        body.place(&mut placed, terrain);
        placed == position
    }

    /// Gives the actor to the physics, unless it is dead or attached.
    pub fn set_moving(&mut self, number: usize) -> Option<&mut Motion> {
        let actor = &mut self.states[number];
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
    pub fn halt(&mut self, number: usize) {
        let motion = &mut self.states[number].motion;
        motion.body = motion.body.unplaced();
        motion.set_command(Command::None);
        self.moving.remove(number as u8);
        self.set_gait(number, Role::Idle);
    }

    pub fn is_airborne(&self, number: u8) -> bool {
        self.moving.contains(number) && self.states[usize::from(number)].motion.body.is_airborne()
    }

    /// The height of what the actor stands on or would land on.
    #[inline]
    pub fn floor_under(&self, number: usize, terrain: &Terrain) -> Option<Fx> {
        let (position, body) = (
            self.sprites[number].position,
            &self.states[number].motion.body,
        );
        if self.moving.contains(number as u8) {
            return Some(if body.is_airborne() {
                body.floor()
            } else {
                position.z
            });
        }
        terrain.floor_at(position, terrain.level_at(position))
    }

    #[inline(always)]
    pub fn tick_movement(&mut self, terrain: &Terrain) {
        if !self.moving.is_empty() {
            self.move_actors(terrain);
        }
    }

    #[inline(never)]
    fn move_actors(&mut self, terrain: &Terrain) {
        let mut next = 0;
        while let Some(number) = self.coast_from(next) {
            self.move_actor(number, terrain);
            next = number + 1;
        }
    }

    /// Most of a crowd is coasting, which takes two additions a tick. This moves those, from slot
    /// `first` on, until it comes to one that moves in any other way.
    ///
    /// This is the readable twin of the console's `passes.s`.
    #[cfg(not(gba))]
    fn coast_from(&mut self, first: usize) -> Option<usize> {
        (first..self.states.len()).find(|&number| {
            let (coast, position) = (
                &mut self.states[number].motion.coast.0,
                &mut self.sprites[number].position,
            );
            if *coast & 0xFF == 0 {
                return self.moving.contains(number as u8);
            }
            position.x = position.x.wrapping_add(Fx::from_bits(*coast >> 20));
            position.y = position.y.wrapping_add(Fx::from_bits(*coast << 12 >> 20));
            *coast -= 1;
            false
        })
    }

    #[inline(always)]
    fn move_actor(&mut self, number: usize, terrain: &Terrain) {
        let (motion, position) = (
            &mut self.states[number].motion,
            &mut self.sprites[number].position,
        );
        let (mut heading, mut progress) = (None, Progress::Walking);
        match &mut motion.command {
            Command::None => {}
            &mut (Command::Step(step @ wanted) | Command::Slide(step, wanted)) => {
                let flat = |[x, y]: [Fx; 2]| WorldVec { x, y, z: Fx::ZERO };
                motion.body.walk(position, flat(step), terrain);
                (heading, motion.command) = (Facing::along(flat(wanted)), Command::None);
            }
            Command::Route(follower) => {
                progress = follower.advance(position, &motion.body, terrain);
                heading = follower.facing();
            }
            _ => motion.fly_back(position, terrain),
        }
        let busy = heading.is_some() || !matches!(motion.command, Command::None);
        let was_aloft = !matches!(motion.body.stance, Stance::Standing | Stance::Unplaced);
        let before = position.z;
        let landed = motion.body.tick(position, terrain);
        let airborne = motion.body.is_airborne();
        if let Command::Route(follower) = &mut motion.command
            && progress == Progress::Walking
            && motion.body.is_resting(position)
            && motion.speed < 7
        {
            let is_calm = self.clock.wrapping_sub(self.terrain_changed_at) > CALM_TICKS;
            let far = is_calm.then(|| follower.coast_far(position, &motion.body, terrain));
            let (ticks, [x, y]) = far
                .flatten()
                .unwrap_or_else(|| follower.coast(position, 64));
            motion.coast = Coast::new([x.into(), y.into()], ticks);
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
        if was_aloft && !airborne {
            self.come_down(number, landed, terrain);
        }
        if progress != Progress::Walking && self.states[number].motion.is_on_its_way() {
            self.end_route(number, progress);
        }
    }

    /// Reports where an actor has come to that was in the air, on a ledge or on a box.
    #[inline(never)]
    fn come_down(&mut self, number: usize, landed: bool, terrain: &Terrain) {
        let fall = self.states[number].motion.body.fall(terrain);
        if landed && fall != Some(Fall::OutOfWorld) {
            self.report(number, Event::Landed);
        }
        if let Some(fall) = fall {
            if self.states[number].motion.is_on_its_way() {
                self.states[number].motion.set_command(Command::None);
                self.report(number, Event::Stopped);
            }
            let id = self.id_of(number);
            self.events.push(Event::Fell(id, fall));
        }
    }

    #[inline(always)]
    fn set_gait(&mut self, number: usize, gait: Role) {
        let actor = &mut self.states[number];
        if actor.gait != gait {
            actor.gait = gait;
            if actor.playing.mode == Mode::Automatic {
                self.play_automatically(number);
            }
        }
    }

    #[inline(always)]
    pub fn face(&mut self, number: usize, facing: Facing) {
        if self.states[number].facing != facing {
            self.states[number].facing = facing;
            self.update_facing(number);
        }
    }
}

impl Motion {
    /// A tick of being knocked back.
    #[inline(never)]
    fn fly_back(&mut self, position: &mut WorldPos, terrain: &Terrain) {
        if let Command::Knocked { left, on_errand } = &mut self.command {
            // A fifth of the rest in each tick: from 5 units, which passes through nobody, down to ½.
            let far = approximate_length(left[0], left[1]).max(1);
            let share = (((far / 5).clamp(128, 5 << 8) << 12) / far).min(1 << 12);
            let [x, y] = left.map(|part| (part * share) >> 12);
            *left = [left[0] - x, left[1] - y];
            if share == 1 << 12 {
                self.command = if *on_errand {
                    Command::Waiting(None)
                } else {
                    Command::None
                };
            }
            let [x, y] = [x, y].map(Fx::from_bits);
            self.body
                .walk(position, WorldVec { x, y, z: Fx::ZERO }, terrain);
        }
    }
}
