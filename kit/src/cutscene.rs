//! The steps of a cutscene. Each returns when it is over, or goes straight to its end if the player is
//! skipping, so a scene leaves the world the same either way.

use crate::{Console, Prompt, Result};
use dimetric::space::{Facing, Turn, WorldPos};
use dimetric::{ActorId, Colour, Event};

/// An animation that has not finished after so many ticks is one that loops.
const LONGEST_ANIMATION: u32 = 600;

impl Console {
    /// Plays a scene that START skips. A question ends the skipping, since it needs an answer.
    pub fn cutscene<T>(&mut self, scene: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let was_in_one = core::mem::replace(&mut self.is_in_cutscene, true);
        let result = scene(self);
        if !was_in_one {
            self.is_in_cutscene = false;
            if core::mem::take(&mut self.is_skipping) {
                self.stage.snap_camera();
            }
            self.pad.consume();
        }
        result
    }

    /// Lets so many ticks pass.
    pub fn wait(&mut self, ticks: u32) -> Result {
        self.wait_until(ticks, |_| false)
    }

    fn wait_until(&mut self, most: u32, is_done: impl Fn(&Self) -> bool) -> Result {
        for _ in 0..most {
            if self.is_skipping {
                break;
            }
            self.frame_for(Prompt::Wait)?;
            if is_done(self) {
                break;
            }
        }
        Ok(())
    }

    /// Walks an actor to a point. If it finds no way it is put there, so that the story can go on. The
    /// stage needs room for `routes`.
    pub fn walk(&mut self, actor: ActorId, to: impl Into<WorldPos>) -> Result {
        let to = to.into();
        let from = self.stage.actor(actor)?.walk_to(to)?.position();
        let ends = [Event::Arrived(actor), Event::Stopped(actor)];
        self.wait_until(u32::MAX, |console| {
            console.events.iter().any(|it| ends.contains(it))
        })?;
        // The way that it faces must not depend on whether it has walked.
        let mut actor = self.stage.actor(actor)?;
        let facing = Facing::along(to - from).unwrap_or(actor.facing());
        actor.stop().set_position(to).set_facing(facing);
        Ok(())
    }

    /// Has an actor face another.
    pub fn face(&mut self, actor: ActorId, other: ActorId) -> Result {
        let towards = self.stage.actor(other)?.position();
        let mut actor = self.stage.actor(actor)?;
        actor.set_facing(Facing::along(towards - actor.position()).unwrap_or(actor.facing()));
        Ok(())
    }

    /// Plays an animation that does not loop to its end, and gives the actor back to the engine's own.
    pub fn act(&mut self, actor: ActorId, animation: &str) -> Result {
        self.stage.actor(actor)?.play(animation)?;
        self.wait_until(LONGEST_ANIMATION, |console| {
            console.events.contains(&Event::Finished(actor))
        })?;
        self.stage.actor(actor)?.play_automatically();
        Ok(())
    }

    /// Turns the camera by a quarter.
    pub fn turn(&mut self, turn: Turn) -> Result {
        self.wait_for(|console| !console.stage.is_turning())?;
        let dock = self.stage.dock().turned(turn);
        self.stage.turn(turn);
        self.click(self.clicks.turn);
        self.wait_until(u32::MAX, |console| !console.stage.is_turning())?;
        if self.is_skipping {
            self.stage.set_dock(dock);
        }
        Ok(())
    }

    /// Glides the camera to a point.
    pub fn pan_to(&mut self, point: impl Into<WorldPos>) -> Result {
        self.stage.pan_to(point);
        self.wait_until(u32::MAX, |console| {
            console.events.contains(&Event::CameraArrived)
        })
    }

    /// Glides the camera to an actor, and follows it.
    pub fn pan_to_actor(&mut self, actor: ActorId) -> Result {
        // The camera never arrives at one who has gone.
        self.stage.actor(actor)?;
        self.stage.pan_to_actor(actor);
        self.wait_until(u32::MAX, |console| {
            console.events.contains(&Event::CameraArrived)
        })
    }

    /// Fades the stage to a colour, where it stays.
    pub fn fade_to(&mut self, colour: Colour, ticks: u8) -> Result {
        self.stage
            .fade_to(colour, if self.is_skipping { 0 } else { ticks });
        self.wait(ticks.into())
    }

    /// Fades it back.
    pub fn fade_in(&mut self, ticks: u8) -> Result {
        self.stage.fade_in(if self.is_skipping { 0 } else { ticks });
        self.wait(ticks.into())
    }
}
