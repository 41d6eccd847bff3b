//! What becomes of the sprites that a frame has no time for, or no memory.

use super::Work;
#[cfg(gba)]
use super::asm::put_off;
use super::update::Tools;
use crate::frame::pace::Change;
use crate::sprites::sprite::{Lack, RANKS, flag};

/// A sprite that has moved more pixels than this does not wait: OAM could not say where it was.
pub(super) const FURTHEST_LAG: u32 = 32;
/// One that finds no memory after waiting for so many frames is shed.
const LONGEST_FOR_MEMORY: u32 = 2;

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
        if self.waits_for_memory(number) && self.pass.sprites[number].waits() < LONGEST_FOR_MEMORY {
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
                let number = self.pass.changed.number_at(place);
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
        let mut rest = Rest {
            place: 0,
            count: 0,
            longest: 0,
            has_turned: self.pass.pace.change == Change::Turned,
        };
        while let Some(number) = put_off(self.pass, &mut rest) {
            self.update_or_shed(number, tools);
        }
        (self.pass.stats.put_off, self.pass.stats.longest_wait) =
            (rest.count as u16, rest.longest as u16);
    }
}

/// A walk through the list of changed sprites, for those that are still stale.
#[repr(C)] // The assembly knows this layout.
pub(super) struct Rest {
    pub place: usize,
    /// How many have been put off, and the longest wait among them.
    pub count: u32,
    pub longest: u32,
    pub has_turned: bool,
}

/// Puts off one after another, until it comes to one that cannot wait.
///
/// This is the readable twin of the last routine of the console's `pass.s`.
#[cfg(not(gba))]
fn put_off(pass: &mut super::CutPass, rest: &mut Rest) -> Option<usize> {
    const NEAR: u32 = (2 * FURTHEST_LAG - 1) * 0x1_0001;
    while rest.place < pass.changed.count {
        let number = pass.changed.number_at(rest.place);
        rest.place += 1;
        let (sprite, shown) = (
            &mut pass.sprites[number],
            &mut pass.appearances[number].shown,
        );
        let flags = sprite.flags();
        if flags & flag::STALE == 0 || sprite.is_shed() {
            continue;
        }
        // Above all scenery, its old picture is right wherever it is.
        let is_low = crate::space::round(sprite.position.z) < pass.view.top;
        if flags & flag::CUT != 0 || flags & flag::ABSENT == 0 && is_low {
            // The scanlines' load is reckoned by its new size.
            if !shown.outline.fits_in(sprite.outline()) {
                return Some(number);
            }
            if rest.has_turned {
                let moved = shown.outline.corner() - sprite.outline().corner();
                shown.placed = sprite.placed.wrapping_add(moved);
            }
            let lag = shown.placed.wrapping_sub(sprite.placed) as u32;
            if lag.wrapping_add(FURTHEST_LAG * 0x1_0001) & !NEAR != 0 {
                return Some(number);
            }
            sprite.placed = shown.placed;
        }
        sprite.put_off();
        (rest.count, rest.longest) = (rest.count + 1, rest.longest.max(sprite.waits()));
    }
    None
}
