//! The puzzle. It needs nothing of the console, so the tests play it on the host too.
//!
//! A crate fills the gap in the rails, the cart rolls over it onto the plate, the plate starts the
//! lift, and the other crate is the step up to the lift.
#![no_std]
#![allow(missing_docs, reason = "a part of one program")]

use dimetric::space::{Fx, Turn, WorldPos, WorldVec};
use dimetric::{ActorId, Error, Push, Sheet, Stage};

/// Enough for one crate, and not for two.
const JUMP: u8 = 16;
/// How far the lift rises, in pixels; it takes two ticks for each, and waits at both ends.
const LIFT_RISE: i32 = 32;
const LIFT_WAIT: i32 = 50;

pub struct Sheets {
    pub kid: Sheet<'static>,
    pub shadow: Sheet<'static>,
    pub effects: Sheet<'static>,
    pub crates: Sheet<'static>,
    pub cart: Sheet<'static>,
    pub lift: Sheet<'static>,
}

#[derive(Clone, Copy, Default)]
pub struct Controls {
    pub pad: [i32; 2],
    pub jump: bool,
    pub turn: Option<Turn>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Unpowered,
    Powered,
    Solved,
}

pub struct Room {
    pub kid: ActorId,
    pub progress: Progress,
    cart: ActorId,
    pub lift: ActorId,
    prize: ActorId,
    plate: WorldPos,
    shaft: WorldPos,
    goal: WorldPos,
    /// Ticks into the lift's round trip.
    lift_clock: i32,
    /// Ticks for which the camera still shows the goal.
    glimpse: u8,
}

impl Room {
    /// Puts everything in its first place.
    pub fn start(stage: &mut Stage, sheets: &Sheets) -> Result<Self, Error> {
        let map = stage.map();
        let place = |name| map.marker(name).map(WorldPos::from);
        stage.despawn_all();
        stage.set_switch("power", "off")?;
        for name in ["crate-1", "crate-2"] {
            stage.spawn_box(&sheets.crates, place(name)?, Push::ByCell)?;
        }
        let (shaft, goal) = (place("lift")?, place("goal")?);
        let room = Self {
            kid: stage.spawn(&sheets.kid, place("start")?)?,
            progress: Progress::Unpowered,
            cart: stage.spawn_box(&sheets.cart, place("cart")?, Push::Rolls)?,
            lift: stage.spawn_box(&sheets.lift, shaft, Push::Never)?,
            prize: stage.spawn(&sheets.effects, goal + WorldVec::new(0, 0, 4))?,
            plate: place("plate")?,
            shaft,
            goal,
            lift_clock: 0,
            glimpse: 70,
        };
        stage
            .actor(room.kid)?
            .set_shadow(Some(&sheets.shadow))?
            .set_silhouette(true);
        stage.actor(room.prize)?.play("balloon")?;
        stage.look_at(goal);
        Ok(room)
    }

    pub fn tick(&mut self, stage: &mut Stage, controls: Controls) -> Result<(), Error> {
        let was_turning = stage.is_turning();
        if let Some(turn) = controls.turn {
            stage.turn(turn);
        }
        if self.glimpse > 0 {
            self.glimpse = if controls.pad == [0, 0] {
                self.glimpse - 1
            } else {
                0
            };
            if self.glimpse == 0 {
                stage.follow(self.kid);
            }
        }
        if self.progress != Progress::Solved {
            let mut kid = stage.actor(self.kid)?;
            kid.steer(controls.pad[0], controls.pad[1]);
            if controls.jump {
                kid.jump(JUMP);
            }
            let away = kid.position() - self.goal;
            if away.x.abs() < 10 && away.y.abs() < 10 && away.z == 0 {
                self.progress = Progress::Solved;
                kid.play("cheer")?;
            } else {
                self.run_lift(stage)?;
            }
        } else {
            // The balloon goes up, until it is well out of sight.
            let mut prize = stage.actor(self.prize)?;
            if prize.position().z < 400 {
                prize.set_position(
                    prize.position()
                        + WorldVec {
                            z: Fx::ONE / 2,
                            ..WorldVec::ZERO
                        },
                );
            }
        }
        stage.tick();
        // A silhouette takes time, which a turn with boxes needs.
        let turning = stage.is_turning();
        if turning != was_turning {
            stage.actor(self.kid)?.set_silhouette(!turning);
        }
        Ok(())
    }

    fn run_lift(&mut self, stage: &mut Stage) -> Result<(), Error> {
        let powered = stage.position(self.cart) == Some(self.plate);
        if powered != (self.progress == Progress::Powered) {
            self.progress = if powered {
                Progress::Powered
            } else {
                Progress::Unpowered
            };
            stage.set_switch("power", if powered { "on" } else { "off" })?;
        }
        if powered {
            let one_way = 2 * LIFT_RISE + LIFT_WAIT;
            self.lift_clock = (self.lift_clock + 1) % (2 * one_way);
            let ticks_up = one_way - (self.lift_clock - one_way).abs() - LIFT_WAIT / 2;
            let z = Fx::from_num(ticks_up.clamp(0, 2 * LIFT_RISE)) / 2;
            stage.actor(self.lift)?.set_position(
                self.shaft
                    + WorldVec {
                        z,
                        ..WorldVec::ZERO
                    },
            );
        }
        Ok(())
    }
}
