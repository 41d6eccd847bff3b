//! Playing animations: the clock, the step that shows, and camera-relative facing.
//!
//! An actor costs nothing between steps: each has the tick at which its next is due, and a tick
//! looks for those four at a time.

use super::events::{Event, Queued};
use super::state::{Mode, Role};
use super::table::Actors;
use crate::order::Bucket;
use crate::sheet::format::Step;
use crate::stage::angle::Angle;

impl Actors {
    /// Moves every animation that is due on to its next step.
    #[inline(always)]
    pub fn animate(&mut self) {
        let mut next = 0;
        while let Some(number) = self.next_to_animate(next) {
            self.next_step(number);
            next = number + 1;
        }
    }

    /// The first actor from `first` on whose step is due. The console's takes the usual steps on the way.
    #[cfg(not(gba))]
    fn next_to_animate(&mut self, first: usize) -> Option<usize> {
        let due: &[u8] = bytemuck::must_cast_slice(&self.due);
        (first..self.states.len())
            .find(|&number| due[number] == self.clock as u8 && !self.states[number].playing.still)
    }

    #[inline(never)]
    fn next_step(&mut self, number: usize) {
        let playing = &mut self.states[number].playing;
        if playing.index + 1 < playing.length {
            playing.index += 1;
        } else if playing.looping {
            playing.index = 0;
        } else {
            return self.finish_animation(number);
        }
        if let Some(step) = playing.step() {
            let offset = playing.offset;
            self.begin_step(number, step, offset);
        }
    }

    #[inline(always)]
    fn begin_step(&mut self, number: usize, step: &'static Step, offset: [i8; 2]) {
        self.sprites.show_step(number, step, offset);
        let due: &mut [u8] = bytemuck::must_cast_slice_mut(&mut self.due);
        due[number] = (self.clock as u8).wrapping_add(step.ticks);
        if step.event != 0 {
            let (id, sheet) = (self.id_of(number), self.sprites.appearance(number).sheet);
            self.events.queue(Queued::Named(id, sheet, step.event));
        }
    }

    #[inline(never)]
    fn finish_animation(&mut self, number: usize) {
        let id = self.id_of(number);
        let playing = &mut self.states[number].playing;
        playing.still = true;
        match playing.mode {
            Mode::Automatic => return,
            Mode::Chosen if playing.role(Role::Idle).is_some() => self.play_automatically(number),
            Mode::Dying => self.lie_down(number),
            Mode::Chosen | Mode::Dead => {}
        }
        self.events.push(Event::Finished(id));
    }

    /// Sets who chooses its animation. A corpse gets back on its feet.
    pub fn set_mode(&mut self, number: usize, mode: Mode) {
        if core::mem::replace(&mut self.states[number].playing.mode, mode) == Mode::Dead {
            self.put_in_bucket(number, Bucket::Standing);
        }
    }

    /// Shows every actor as it is seen from `angle`.
    pub fn see_from(&mut self, angle: Angle) {
        let before = core::mem::replace(&mut self.angle, angle);
        let affected = if before.nearest_dock == angle.nearest_dock {
            self.boxes
        } else {
            self.live
        };
        affected.for_each(|number| self.update_facing(number.into()));
    }

    /// The dying rule: an actor stands, among the living, until its fall has played.
    pub fn start_dying(&mut self, number: usize) {
        let playing = &mut self.states[number].playing;
        match playing.role(Role::Fall) {
            Some(fall) => {
                playing.mode = Mode::Dying;
                self.start_animation(number, fall);
                let playing = &mut self.states[number].playing;
                (playing.looping, playing.still) = (false, false);
            }
            None => self.lie_down(number),
        }
    }

    pub fn lie_down(&mut self, number: usize) {
        let playing = &mut self.states[number].playing;
        playing.mode = Mode::Dead;
        if let Some(down) = playing.role(Role::Down) {
            self.start_animation(number, down);
        }
        self.put_in_bucket(number, Bucket::Corpse);
    }

    pub fn play_automatically(&mut self, number: usize) {
        let actor = &mut self.states[number];
        actor.playing.mode = Mode::Automatic;
        let wanted = actor
            .playing
            .role(actor.gait)
            .or(actor.playing.role(Role::Idle));
        if let Some(wanted) = wanted.filter(|&wanted| wanted != actor.playing.animation) {
            self.start_animation(number, wanted);
        }
    }

    /// Starts an animation of a sheet that has been checked.
    pub fn start_animation(&mut self, number: usize, animation: u8) {
        let sheet = self.sheet(number);
        let playing = &mut self.states[number].playing;
        let Some(found) = playing.find(animation, sheet.blob) else {
            return;
        };
        let (length, facings) = (found.length, found.facings);
        let steps = found.steps.get::<Step>(sheet.blob);
        // The assembly counts on there being a step for each place.
        let Some(steps) = steps.filter(|it| {
            length != 0 && it.len() >= usize::from(length) * usize::from(facings.max(1))
        }) else {
            return;
        };
        (playing.steps, playing.length, playing.facings) = (steps, length, facings);
        (playing.animation, playing.index) = (animation, 0);
        playing.looping = found.looping != 0;
        self.choose_facing(number);
        let playing = &mut self.states[number].playing;
        if let Some(step) = playing.step() {
            playing.still = playing.looping && length == 1 && step.event == 0;
            self.sprites.expect_width(step.size[0]);
            let offset = playing.offset;
            self.begin_step(number, step, offset);
        }
    }

    /// Shows the same step from the side that the camera now sees. The animation's clock runs on.
    #[inline(never)]
    pub fn update_facing(&mut self, number: usize) {
        self.choose_facing(number);
        let playing = &self.states[number].playing;
        if let Some(step) = playing.step()
            && !is_same(step, self.sprites.appearance(number).step)
        {
            self.sprites.show_step(number, step, playing.offset);
        }
    }

    #[inline(always)]
    fn choose_facing(&mut self, number: usize) {
        let actor = &mut self.states[number];
        let playing = &mut actor.playing;
        let seen = match playing.facings {
            0 | 1 => 0,
            8 => actor.facing.seen_from(self.angle.nearest_dock) as usize,
            angles => self.angle.nearest_of(angles).min(usize::from(angles) - 1),
        };
        playing.first = seen as u16 * u16::from(playing.length);
    }
}

/// Equality, without the call to `memcmp`.
#[inline(always)]
fn is_same(first: &Step, second: &Step) -> bool {
    first.pixels == second.pixels && (1..4).all(|word| first.words()[word] == second.words()[word])
}
