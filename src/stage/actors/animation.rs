//! Playing animations: the clock, the step that shows, and camera-relative facing.
//!
//! An actor costs nothing between steps: each has the tick at which its next is due, and a tick
//! looks for those four at a time.

use super::events::{Event, Queued};
use super::state::{Mode, Role};
use super::table::Actors;
use crate::kernel::part_mut;
use crate::order::Bucket;
use crate::sheet::format::{Animation, Step};
use crate::stage::angle::Angle;

impl Actors {
    hot!(
        /// Moves every animation that is due on to its next step.
        pub fn animate(&mut self) {
            let now = (self.clock & 0xFF).wrapping_mul(0x0101_0101);
            let mut word = 0;
            loop {
                // Any byte that equals the clock leaves a zero.
                let (due, mut waits) = (&*self.due, 0);
                while word < due.len() {
                    waits = due[word] ^ now;
                    if waits.wrapping_sub(0x0101_0101) & !waits & 0x8080_8080 != 0 {
                        break;
                    }
                    word += 1;
                }
                if word >= due.len() {
                    return;
                }
                let mut number = word * 4;
                word += 1;
                while number < word * 4 {
                    if waits & 0xFF == 0 {
                        self.next_step(number);
                    }
                    waits >>= 8;
                    number += 1;
                }
            }
        }
    );

    #[inline(always)]
    fn next_step(&mut self, number: usize) {
        if number >= self.states.len() {
            return;
        }
        let playing = &mut self.states[number].playing;
        let mut index = playing.index as usize + 1;
        if index >= playing.steps.len() && playing.looping {
            index = 0;
        }
        match at!(playing.steps, index) {
            _ if playing.still => {}
            Some(step) => {
                playing.index = index as u8;
                let offset = playing.offset;
                self.begin_step(number, step, offset);
            }
            None => self.finish_animation(number),
        }
    }

    #[inline(always)]
    fn begin_step(&mut self, number: usize, step: &'static Step, offset: [i8; 2]) {
        let [ticks, event, ..] = step.words()[3].to_le_bytes();
        self.sprites.show_step(number, step, offset);
        if let Some([due]) = part_mut(
            bytemuck::must_cast_slice_mut::<u32, u8>(&mut self.due),
            number,
            1,
        ) {
            *due = (self.clock as u8).wrapping_add(ticks);
        }
        if event != 0 {
            self.raise(number, event);
        }
    }

    #[inline(never)]
    fn raise(&mut self, number: usize, event: u8) {
        let (id, sheet) = (self.id_of(number), self.sprites.appearance(number).sheet);
        self.events.queue(Queued::Named(id, sheet, event));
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
        let list: &[Animation] = playing.header.animations.get(sheet.blob).unwrap_or(&[]);
        let Some(found) = list.get(usize::from(animation)) else {
            return;
        };
        playing.source = found;
        (playing.animation, playing.index) = (animation, 0);
        playing.looping = found.looping != 0;
        self.choose_facing(number);
        let playing = &mut self.states[number].playing;
        if let Some(step) = playing.steps.first() {
            playing.still = playing.looping && found.length == 1 && step.event == 0;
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
        if let Some(step) = playing.steps.get(usize::from(playing.index))
            && step != self.sprites.appearance(number).step
        {
            self.sprites.show_step(number, step, playing.offset);
        }
    }

    fn choose_facing(&mut self, number: usize) {
        let actor = &mut self.states[number];
        let playing = &mut actor.playing;
        let seen = match playing.source.facings {
            0 | 1 => 0,
            8 => actor.facing.seen_from(self.angle.nearest_dock) as usize,
            angles => self.angle.nearest_of(angles),
        };
        let (sheet, length) = (
            bytemuck::cast_slice(self.sprites.appearance(number).sheet),
            usize::from(playing.source.length),
        );
        let all_steps: &[Step] = playing.source.steps.get(sheet).unwrap_or(&[]);
        playing.steps = all_steps
            .get(seen * length..(seen + 1) * length)
            .unwrap_or(&[]);
    }
}
