//! Moving actors over the terrain: steps, routes and jumps.

use super::events::Event;
use super::state::{Coast, Command, Mode, Motion, Role};
use super::table::Actors;
use crate::motion::{Body, Walker};
use crate::path::Progress;
use crate::space::{Facing, Fx, WorldVec};
use crate::terrain::Terrain;

impl Actors {
    pub fn set_walker(&mut self, number: usize, walker: Walker) {
        self.states[number].motion.body.set_walker(walker);
        self.sprites.set_radius(number, walker.radius);
    }

    /// Ends every walk and every fall.
    pub fn halt_all(&mut self) {
        let moving = self.moving;
        moving.for_each(|number| self.halt(number.into()));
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
        motion.body = Body::new(motion.body.walker());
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

    hot!(
        /// Most of a crowd is coasting, which takes two additions here. The rest take the general
        /// code in ROM.
        fn move_actors(&mut self, terrain: &Terrain) {
            let mut number = 0;
            loop {
                let (actors, sprites, mut due) = (&mut *self.states, self.sprites.all_mut(), false);
                while !due && number < actors.len() && number < sprites.len() {
                    let (coast, position) = (
                        &mut actors[number].motion.coast,
                        &mut sprites[number].position,
                    );
                    let word = coast.0;
                    if word & 0xFF != 0 {
                        coast.0 = word - 1;
                        position.x = Fx::from_bits(position.x.to_bits().wrapping_add(word >> 20));
                        position.y =
                            Fx::from_bits(position.y.to_bits().wrapping_add(word << 12 >> 20));
                    } else {
                        due = self.moving.contains(number as u8);
                    }
                    number += 1;
                }
                if !due {
                    return;
                }
                self.move_actor(number - 1, terrain);
            }
        }
    );

    #[inline(never)]
    fn move_actor(&mut self, number: usize, terrain: &Terrain) {
        let (motion, position) = (
            &mut self.states[number].motion,
            &mut self.sprites[number].position,
        );
        let (mut heading, mut progress) = (None, Progress::Walking);
        match &mut motion.command {
            Command::None => {}
            &mut Command::Step([x, y]) => {
                let by = WorldVec { x, y, z: Fx::ZERO };
                motion.body.walk(position, by, terrain);
                (heading, motion.command) = (Facing::along(by), Command::None);
            }
            Command::Route(follower) => {
                progress = follower.advance(position, &motion.body, terrain);
                heading = follower.facing();
                if progress != Progress::Walking {
                    motion.command = Command::None;
                }
            }
        }
        let busy = heading.is_some() || matches!(motion.command, Command::Route(_));
        let before = position.z;
        let landed = motion.body.tick(position, terrain);
        let airborne = motion.body.is_airborne();
        if let Command::Route(follower) = &mut motion.command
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
            self.report(number, Event::Landed);
        }
        match progress {
            Progress::Walking => {}
            Progress::Arrived => self.report(number, Event::Arrived),
            _ => self.report(number, Event::Stopped),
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
