//! How long a frame's cuts may go on, so that a crowd never makes it late.
//!
//! Time is told in scanlines: −68 as vblank starts, 0 at the screen's top, and 160 when the frame is
//! due. The host has no beam to watch, so there a cut takes one unit of time, and a model of the
//! console says how many fit.

use super::budget::Stats;
use crate::map::View;
use crate::space::SCREEN_HEIGHT;

/// So many cuts are made in any frame, so that every sprite gets its turn in the end.
pub(super) const FEWEST_CUTS: u32 = 2;
/// With no more sprites to cut than this, a frame that is late is not late for the crowd, and none waits.
pub(super) const A_FEW: usize = 8;
/// The lines in a frame and its vblank.
pub(super) const LINES: i32 = 228;
/// The lines left idle. A stricter emulator counts up to 4% more cycles, and some frames cost more
/// after the cuts than the last did.
#[cfg(gba)]
pub(crate) const MARGIN: i32 = 12;
/// The last line on which the engine chooses to do any work.
#[cfg(gba)]
pub(crate) const LAST_LINE: i32 = SCREEN_HEIGHT - MARGIN - 2;
/// The lines for a cut that starts just in time.
#[cfg(gba)]
const LAST_CUT: i32 = 4;
/// The same where a room is cut away, whose heights have to be gathered first.
#[cfg(gba)]
const LAST_CUT_IN_A_ROOM: i32 = 8;

/// The lines that it takes to measure the load on each.
#[cfg(gba)]
const MEASURING: u32 = 8;
/// The lines that it takes to write half of the background's tiles.
#[cfg(gba)]
const HALF_A_SCREEN: i32 = 46;

/// What has happened to the scenery since the last frame.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Change {
    /// Nothing: a sprite that waits stays where it was, and so is still rightly hidden.
    #[default]
    None,
    /// A step of a turn: it moves with its spot of ground.
    Turned,
    /// Anything else. An old cut would be plainly wrong, so none waits.
    Replaced,
}

/// The most scanlines that something has lately taken. It forgets one in every eight times.
#[cfg(gba)]
#[derive(Clone, Copy, Default)]
pub(crate) struct Longest {
    eighths: u16,
}

#[cfg(gba)]
impl Longest {
    #[inline(always)]
    pub fn note(&mut self, lines: u32) {
        self.eighths = self.eighths.saturating_sub(1).max(8 * lines as u16 + 7);
    }

    #[inline(always)]
    pub fn lines(self) -> u32 {
        u32::from(self.eighths / 8)
    }
}

/// The lines that have passed since the beam was on this one, if that is less than a frame ago.
#[cfg(gba)]
#[inline(always)]
pub(crate) fn lines_since(line: u32) -> u32 {
    let lines = crate::kernel::scanline() as i32 - line as i32;
    (lines + if lines < 0 { LINES } else { 0 }) as u32
}

/// Whether the console's beam has yet to reach a line. The host has all the time that it needs.
#[cfg_attr(not(gba), expect(unused_variables))]
#[inline(always)]
pub(crate) fn is_before(line: i32) -> bool {
    #[cfg(gba)]
    return Clock::Beam.read(0) < line;
    #[cfg(not(gba))]
    true
}

/// What the frames so far say about the next.
#[derive(Default)]
pub(crate) struct Pace {
    /// The view row that was at the screen's top.
    pub(super) last_top: i32,
    pub change: Change,
    /// Whether cuts were put off, when there last were any.
    pub(super) is_behind: bool,
    /// For tests: so many cuts in a frame, in place of the beam or the model.
    pub fixed_cuts: Option<u8>,
    /// What frames take after their cuts: those that do not have to measure the load on each scanline,
    /// and those that do.
    #[cfg(gba)]
    tails: [Longest; 2],
    /// What the last frame's scanlines were sure to have to spare.
    #[cfg_attr(not(gba), allow(dead_code))]
    pub(super) spare_on_lines: i32,
    /// The scanline on which the last tick began.
    #[cfg(gba)]
    pub ticked_on: u8,
    /// The frames running that have been behind, and have cut no box.
    #[cfg(gba)]
    pub(super) boxless: u8,
    /// The background tiles that the last vblank wrote.
    #[cfg(not(gba))]
    pub(super) tiles_written: u16,
}

/// What tells the time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Clock {
    #[cfg(gba)]
    Beam,
    Cuts,
}

impl Clock {
    #[inline(always)]
    pub fn read(self, cuts: u32) -> i32 {
        let count = match self {
            #[cfg(gba)]
            Self::Beam => crate::kernel::scanline() as i32,
            Self::Cuts => cuts as i32,
        };
        count - if count >= SCREEN_HEIGHT { LINES } else { 0 }
    }
}

impl Pace {
    /// The clock for a frame that has `count` sprites to cut, and the time by which the last must start.
    #[expect(
        unused_variables,
        reason = "the beam and the model need different things"
    )]
    pub(super) fn deadline(&self, count: i32, stats: &Stats, view: &View) -> (Clock, i32) {
        if let Some(cuts) = self.fixed_cuts {
            return (Clock::Cuts, cuts.into());
        }
        #[cfg(gba)]
        {
            let [usual, measuring] = self.tails.map(Longest::lines);
            // A few sprites more on a line, and this frame will have to measure.
            let tail = match self.spare_on_lines {
                ..48 => measuring.max(usual + MEASURING),
                _ => usual,
            };
            let last_cut = match view.strip.count {
                0 => LAST_CUT,
                _ => LAST_CUT_IN_A_ROOM,
            };
            let deadline = LAST_LINE - last_cut - tail as i32;
            // The next frame will have a whole screen of tiles to write, and hardly time for a cut. If
            // some must wait anyway, they wait less when this one leaves time for half of those tiles.
            let is_hopeless = Clock::Beam.read(0) + 2 * count > deadline;
            let for_tiles = if self.change == Change::Turned && is_hopeless {
                HALF_A_SCREEN
            } else {
                0
            };
            (Clock::Beam, deadline - for_tiles)
        }
        // These cycles are fitted to profiles of the benchmark's town, which has sound and sprites of 16×32.
        #[cfg(not(gba))]
        {
            let left =
                223_000 - 665 * i32::from(stats.in_sight) - 165 * i32::from(self.tiles_written);
            (
                Clock::Cuts,
                left / if view.is_packed() { 3100 } else { 1900 },
            )
        }
    }

    /// Notes that the frame is ready, and that its cuts ended on this scanline.
    #[cfg(gba)]
    pub(super) fn learn_tail(&mut self, cuts_ended: u32) {
        self.tails[usize::from(self.spare_on_lines < 0)].note(lines_since(cuts_ended).min(64));
    }
}
