//! The frames of an image file, and how they play.

use super::facings::Lists;
use super::picture::Picture;

/// Ticks in a step when nothing says otherwise.
pub(super) const DEFAULT_TICKS: u8 = 8;

/// Numbered frames, and whatever their file says about playing them.
#[derive(Clone, Debug, Default)]
pub(super) struct Timeline {
    /// At least one.
    pub frames: Vec<Picture>,
    /// For each frame.
    pub ticks: Vec<u8>,
    pub clips: Vec<Clip>,
    pub anchor: Option<[i32; 2]>,
}

impl Timeline {
    /// The file's pivot, or else the middle of the frame, just under the lowest opaque pixel.
    pub fn default_anchor(&self) -> [i32; 2] {
        self.anchor.unwrap_or_else(|| {
            let [width, height] = self.frames[0].size;
            let bottoms = self.frames.iter().filter_map(Picture::opaque);
            let bottom = bottoms.map(|[.., last_row]| last_row + 1).max();
            [width / 2, bottom.unwrap_or(height)].map(|at| at as i32)
        })
    }
}

/// An animation that the image file itself names.
#[derive(Clone, Debug)]
pub(super) struct Clip {
    pub name: String,
    pub lists: Lists,
    pub looping: bool,
}
