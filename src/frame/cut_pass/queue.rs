//! The order of the cuts: by falling urgency, and within one the nearest first.
//!
//! A crowd has no memory for a second copy of each sprite, but once the beam has passed a sprite, its
//! tiles can be written over. So where it may hope to cut them all, it takes the furthest sprite whenever
//! the beam has passed that, and the nearest only to fill the time.

use super::update::Tools;
use super::waiting::Waiting;
use super::{CutPass, Work};
use crate::frame::lists::Due;
use crate::frame::pace::{A_FEW, Change, Clock, FEWEST_CUTS};
use crate::occlusion::{Coverage, Stencil, Workshop};
use crate::sprites::sprite::{Sprite, flag};

/// With fewer free tiles, a sprite that has a copy of its own has that replaced in vblank. They are kept
/// for sprites that have none yet.
pub(super) const SPARE_TILES: i32 = 64;
/// A `top` that the beam never gets anywhere from.
const NEVER: i32 = -(1 << 20);
/// The beam goes no further than this during a cut.
const LINES_AHEAD: i32 = 12;
/// So many sprites can be put off in the time of a scanline.
#[cfg(gba)]
const WAITS_A_LINE: usize = 13;
/// And so many pixels of a box's picture can be cut, at worst.
#[cfg(gba)]
const BOX_PIXELS_A_LINE: i32 = 26;

/// The sprites of one urgency that are still to be looked at. The assembly knows this layout.
#[repr(C)]
pub(super) struct Queue {
    /// Places in the list of changed sprites.
    pub first: usize,
    pub end: usize,
    pub urgency: u32,
    /// The view row of the screen's top, for choosing the next sprite; or [`NEVER`].
    pub top_for_order: i32,
    /// The time from which no cut starts, after the first few.
    pub deadline: i32,
    /// The sprites that have been traced or uploaded in this frame.
    pub cuts: u32,
    /// The same row, for telling whether a sprite's tiles can be written over.
    pub top_for_tiles: i32,
    /// In mid-turn, a copy that the beam is still above this row plus the time may be written over too.
    /// It then shows for one frame in the old place, where it is less stale than what it replaces.
    pub top_for_early: i32,
    /// [`flag::CUT`] if memory is then so short that a sprite with a copy keeps it even when it is clear.
    pub keeps_copies: u32,
    pub clock: Clock,
}

/// Why the queue has stopped.
#[derive(Clone, Copy)]
pub(super) enum Stop {
    Empty,
    OutOfTime,
    /// This sprite is next. The assembly may have traced it already.
    At(usize, Option<Coverage>),
}

impl Queue {
    #[inline(always)]
    pub fn now(&self) -> i32 {
        self.clock.read(self.cuts)
    }

    /// Whether the beam has passed a picture of this height at this [`Sprite::placed`].
    #[inline(always)]
    pub fn has_passed(&self, top: i32, placed: i32, height: u8) -> bool {
        i32::from(placed as i16) + i32::from(height) <= top + self.now()
    }

    /// The readable twin of how the second routine of the console's `pass.s` chooses.
    fn next(&mut self, sprites: &[Sprite], list: &mut [Due; 256]) -> Stop {
        let urgency = self.urgency;
        let is_due = |place: &usize| u32::from(list[place & 255].urgency) == urgency;
        let Some(mut place) = (self.first..self.end).find(is_due) else {
            return Stop::Empty;
        };
        self.first = place;
        if self.now() >= self.deadline && self.cuts >= FEWEST_CUTS {
            return Stop::OutOfTime;
        }
        let furthest = &sprites[usize::from(list[place & 255].number)];
        if !self.has_passed(self.top_for_order, furthest.placed, furthest.size[1]) {
            place = (place..self.end).rfind(is_due).unwrap_or(place);
            self.end = place;
        }
        list[place & 255].urgency = Due::TAKEN;
        Stop::At(list[place & 255].number.into(), None)
    }
}

impl CutPass<'_> {
    /// `urgencies` is what `find_masks` returned.
    #[inline(never)]
    pub fn run(&mut self, urgencies: u32) {
        let mut stencil = Stencil::new();
        if self.has_silhouettes {
            self.run_with_workshop(urgencies, &mut stencil);
        } else {
            self.run_with(urgencies, &mut Tools::new(&mut stencil, None));
        }
    }

    /// Not inlined, so that only a game with silhouettes gives them room on the stack.
    #[inline(never)]
    fn run_with_workshop(&mut self, urgencies: u32, stencil: &mut Stencil) {
        self.run_with(
            urgencies,
            &mut Tools::new(stencil, Some(&mut Workshop::new())),
        );
    }

    #[inline(never)]
    fn run_with(&mut self, mut urgencies: u32, tools: &mut Tools) {
        let count = self.changed.count as i32;
        let (clock, deadline) = self.pace.deadline(count, self.stats, self.view);
        let may_wait = self.changed.count > A_FEW && self.pace.change != Change::Replaced;
        // A cut of the usual size takes up to three lines, and eight tiles.
        let time_needed = if clock == Clock::Cuts {
            count
        } else {
            3 * count
        };
        let is_pressed = may_wait && clock.read(0) + time_needed > deadline;
        let is_tight = clock != Clock::Cuts && self.allocator.free - 8 * count < SPARE_TILES;
        let top = if is_tight { self.pace.last_top } else { NEVER };
        let mut work = Work {
            queue: Queue {
                first: 0,
                end: 0,
                urgency: 0,
                top_for_order: NEVER,
                deadline: i32::MAX,
                cuts: 0,
                top_for_tiles: NEVER,
                top_for_early: -NEVER,
                keeps_copies: 0,
                clock,
            },
            waiting: Waiting::new(may_wait, is_pressed),
            kept: None,
            pass: self,
        };
        while let Some(urgency) = urgencies.checked_ilog2() {
            urgencies ^= 1 << urgency;
            // In a frame that is behind, the last to be cut are those that will have waited least.
            let is_last = urgencies == 0;
            let own_deadline = work.deadline_for_the_rest(deadline);
            let queue = &mut work.queue;
            (queue.first, queue.end, queue.urgency) = (0, work.pass.changed.count, urgency);
            // Only a frame that will be on time may write over what is on screen.
            if urgency < Sprite::HURRIED_URGENCY && work.waiting.is_allowed() {
                queue.top_for_tiles = top;
                if is_tight && is_pressed && work.pass.view.is_packed() {
                    queue.top_for_early = top + LINES_AHEAD;
                    if work.pass.allocator.free < SPARE_TILES / 2 {
                        queue.keeps_copies = flag::CUT.into();
                    }
                }

                // A sprite may have been a line or two lower when it was drawn.
                queue.top_for_order = if is_last && work.pass.pace.is_behind {
                    NEVER
                } else {
                    top - 2
                };
                queue.deadline = own_deadline;
            }
            if !work.empty_queue(deadline, tools) {
                work.waiting.has_stragglers = true;
                break;
            }
        }
        work.close(tools);
        #[cfg(gba)]
        {
            self.pace.boxless = self.pace.boxless.saturating_add(1) * u8::from(self.pace.is_behind);
        }
    }
}

impl Work<'_, '_> {
    /// A deadline that leaves time to put off all the sprites that are still stale.
    fn deadline_for_the_rest(&self, deadline: i32) -> i32 {
        match self.queue.clock {
            Clock::Cuts => deadline,
            #[cfg(gba)]
            Clock::Beam => {
                let left = self
                    .pass
                    .changed
                    .count
                    .saturating_sub(self.queue.cuts as usize);
                deadline - (left / WAITS_A_LINE) as i32
            }
        }
    }

    /// Returns whether there was time.
    fn empty_queue(&mut self, deadline: i32, tools: &mut Tools) -> bool {
        loop {
            if !self.waiting.is_allowed() {
                self.queue.deadline = i32::MAX;
                (self.queue.top_for_order, self.queue.top_for_tiles) = (NEVER, NEVER);
                self.queue.top_for_early = -NEVER;
            }
            match self.advance(tools) {
                Stop::Empty => return true,
                Stop::OutOfTime => {
                    self.queue.deadline = self.deadline_for_the_rest(deadline);
                    if self.queue.now() >= self.queue.deadline {
                        return false;
                    }
                }
                #[cfg(gba)]
                Stop::At(number, None) if self.is_too_dear(number) => {
                    // Asking each of many boxes would itself take a cut's time.
                    if core::mem::replace(&mut self.waiting.has_stragglers, true) {
                        return false;
                    }
                }
                Stop::At(number, traced) => {
                    if self.update(number, traced, tools).is_none() {
                        self.go_without(number);
                        // Those that the beam has passed need no more memory.
                        self.queue.top_for_order = self.queue.top_for_tiles - 2;
                    }
                }
            }
        }
    }

    /// A box takes as long as ten actors, so it may not fit where they do. Some frame in every few cuts
    /// one all the same.
    #[cfg(gba)]
    fn is_too_dear(&mut self, number: usize) -> bool {
        const DEAR: u8 = flag::BOX | flag::MASKED;
        let (sprite, pace) = (&self.pass.sprites[number], &mut *self.pass.pace);
        if sprite.flags() & DEAR != DEAR || self.queue.clock == Clock::Cuts {
            return false;
        }
        let lines = i32::from(sprite.size[0]) * i32::from(sprite.size[1]) / BOX_PIXELS_A_LINE;
        let is_too_dear = self.queue.now() + lines > self.queue.deadline && pace.boxless < 8;
        if !is_too_dear {
            pace.boxless = 0;
        }
        is_too_dear
    }

    /// Goes on to the next sprite that needs [`Self::update`]. The console cuts the usual ones on the way.
    #[cfg_attr(not(gba), expect(unused_variables))]
    fn advance(&mut self, tools: &mut Tools) -> Stop {
        // It would give up on each sprite in a cutaway, having found its floor for nothing.
        #[cfg(gba)]
        if self.kept.is_none() && self.pass.view.strip.count == 0 {
            return super::asm::cut_queue(self.pass, &mut self.queue, tools);
        }
        self.queue
            .next(self.pass.sprites, &mut self.pass.changed.list)
    }
}
