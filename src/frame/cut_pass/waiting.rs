//! What becomes of the sprites that a frame has no time for, or no memory.

use super::Work;
use super::update::Tools;
use crate::frame::pace::Change;
use crate::space::round;
use crate::sprites::sprite::{Lack, MOST_WAITS, RANKS, flag};

/// A sprite that has moved more pixels than this does not wait: OAM could not say where it was.
const FURTHEST_LAG: u32 = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// Stale sprites may be left with their old tiles and palettes.
    Allowed,
    /// Those have been given away, or would be wrong, so every sprite must be updated.
    Forbidden,
    /// Some sprites have been left with theirs, which must now stay as they are.
    Begun,
}

pub(super) struct Waiting {
    phase: Phase,
    /// The frame has no time to make room in sprite memory.
    is_pressed: bool,
    /// The queue has left some sprites stale.
    pub has_stragglers: bool,
}

impl Waiting {
    pub fn new(is_allowed: bool, is_pressed: bool) -> Self {
        Self {
            phase: if is_allowed {
                Phase::Allowed
            } else {
                Phase::Forbidden
            },
            is_pressed,
            has_stragglers: false,
        }
    }

    #[inline(always)]
    pub fn is_allowed(&self) -> bool {
        self.phase == Phase::Allowed
    }
}

impl Work<'_, '_> {
    /// Whether a sprite that finds no memory is to wait for some, and not to make room.
    pub(super) fn waits_for_memory(&self, number: usize) -> bool {
        let sprite = &self.pass.sprites[number];
        self.waiting.is_allowed()
            && self.waiting.is_pressed
            && !sprite.is_important()
            && sprite.flags() & flag::LARGE == 0
            && self.pass.followed != Some(number)
    }

    /// Whether a sprite may take what stale ones have on screen. If so, none of those can wait.
    pub(super) fn take_from_the_stale(&mut self, number: usize) -> Option<()> {
        if self.waiting.phase == Phase::Begun || self.waits_for_memory(number) {
            return None;
        }
        self.waiting.phase = Phase::Forbidden;
        Some(())
    }

    /// There was no memory or no palette for a sprite.
    pub(super) fn go_without(&mut self, number: usize) {
        if self.waits_for_memory(number) && self.pass.sprites[number].waits() < MOST_WAITS {
            self.waiting.has_stragglers = true;
        } else {
            self.pass.sprites[number].shed(Lack::Memory);
            self.pass.stats.shed_for_memory += 1;
        }
    }

    /// Leaves no sprite in between: each that is still stale is put off, updated or shed.
    pub(super) fn close(&mut self, tools: &mut Tools) {
        if self.waiting.has_stragglers && self.waiting.is_allowed() {
            self.waiting.phase = Phase::Begun;
            self.put_off_the_rest(tools);
        } else if self.waiting.has_stragglers {
            self.update_the_rest(tools);
        }
        self.pass.pace.is_behind = self.pass.stats.put_off > 0;
    }

    /// The most important first, since each may take memory from the less.
    #[inline(never)]
    fn update_the_rest(&mut self, tools: &mut Tools) {
        for rank in (0..RANKS).rev() {
            for place in 0..self.pass.changed.count {
                let number = usize::from(self.pass.changed.numbers[place & 255]);
                let sprite = &self.pass.sprites[number];
                if sprite.rank == rank && sprite.flags() & flag::STALE != 0 && !sprite.is_shed() {
                    self.update_or_shed(number, tools);
                }
            }
        }
    }

    #[inline(never)]
    fn update_or_shed(&mut self, number: usize, tools: &mut Tools) {
        if self.update(number, None, tools).is_none() {
            self.go_without(number);
        }
    }

    #[inline(never)]
    fn put_off_the_rest(&mut self, tools: &mut Tools) {
        let (has_turned, top) = (self.pass.pace.change == Change::Turned, self.pass.view.top);
        let (mut count, mut longest) = (0, 0);
        for place in 0..self.pass.changed.count {
            let number = usize::from(self.pass.changed.numbers[place & 255]);
            let sprite = &mut self.pass.sprites[number];
            if sprite.flags() & flag::STALE == 0 || sprite.is_shed() {
                continue;
            }
            // Above all scenery, its old picture is right wherever it is.
            if sprite.flags() & flag::ABSENT == 0
                && (sprite.flags() & flag::CUT != 0 || round(sprite.position.z) < top)
            {
                let shown = &mut self.pass.appearances[number].shown;
                if has_turned {
                    let across = i32::from(shown.corner_x) - i32::from(sprite.corner_x);
                    let down = i32::from(shown.corner_y) - i32::from(sprite.corner_y);
                    shown.placed = sprite.placed.wrapping_add((across << 16) + down);
                }
                let lag = shown.placed.wrapping_sub(sprite.placed) as u32;
                let is_near = lag.wrapping_add(FURTHEST_LAG * 0x1_0001)
                    & !((2 * FURTHEST_LAG - 1) * 0x1_0001)
                    == 0;
                // The scanlines' load is reckoned by its new size.
                if !is_near || shown.size[0] > sprite.size[0] || shown.size[1] > sprite.size[1] {
                    self.update_or_shed(number, tools);
                    continue;
                }
                sprite.placed = shown.placed;
            }
            sprite.put_off();
            (count, longest) = (count + 1, sprite.waits().max(longest));
        }
        (self.pass.stats.put_off, self.pass.stats.longest_wait) = (count, longest as u16);
    }
}
