//! What was measured in each frame, and over a run of them.

use std::fmt;
use std::ops::Deref;

/// The cycles in one frame.
pub const FRAME_CYCLES: u32 = 280_896;

/// One frame, from the start of a vertical blank to the end of the picture that follows it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Frame {
    /// Cycles in which the CPU was not halted, its waits for DMA included.
    pub busy: u32,
    /// The CPU did not halt again once it woke: a dropped frame, or a busy wait.
    pub never_idle: bool,
    /// The picture differs from the one before.
    pub changed: bool,
    /// Enabled OAM entries.
    pub objects: u32,
    /// Sprite cycles that the fullest scanline asks for.
    pub scanline_load: u32,
    /// That load is more than the hardware has: 1,210, or 954 with H-blank access.
    pub overloaded: bool,
}

/// Consecutive frames; also a slice of them.
#[derive(Clone, Debug, Default)]
pub struct Frames(Vec<Frame>);

impl Frames {
    /// Mean busy cycles a frame, rounded.
    pub fn mean(&self) -> u32 {
        let sum: u64 = self.iter().map(|frame| u64::from(frame.busy)).sum();
        (sum as f64 / self.len() as f64).round() as u32
    }

    /// Busy cycles of the busiest frame.
    pub fn worst(&self) -> u32 {
        self.most(|frame| frame.busy)
    }

    /// How many frames had no time to spare.
    pub fn never_idle(&self) -> usize {
        self.iter().filter(|frame| frame.never_idle).count()
    }

    /// How many frames showed a new picture.
    pub fn changed(&self) -> usize {
        self.iter().filter(|frame| frame.changed).count()
    }

    /// How many frames asked too much of a scanline.
    pub fn overloaded(&self) -> usize {
        self.iter().filter(|frame| frame.overloaded).count()
    }

    /// The greatest of any figure, as in `most(|frame| frame.objects)`.
    pub fn most(&self, figure: impl Fn(&Frame) -> u32) -> u32 {
        self.iter().map(figure).max().unwrap_or(0)
    }
}

impl Deref for Frames {
    type Target = [Frame];

    fn deref(&self) -> &[Frame] {
        &self.0
    }
}

impl FromIterator<Frame> for Frames {
    fn from_iter<I: IntoIterator<Item = Frame>>(frames: I) -> Self {
        Self(frames.into_iter().collect())
    }
}

impl fmt::Display for Frames {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "{} frames: mean {} cycles ({:.1}%), worst {}, {} never idle; \
             up to {} sprites, {} cycles on a scanline, {} frames overloaded",
            self.len(),
            self.mean(),
            100.0 * f64::from(self.mean()) / f64::from(FRAME_CYCLES),
            self.worst(),
            self.never_idle(),
            self.most(|frame| frame.objects),
            self.most(|frame| frame.scanline_load),
            self.overloaded(),
        )
    }
}
