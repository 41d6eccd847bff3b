//! The frames of an image file, and how they play.

use super::picture::Picture;
use super::views::Lists;
use std::rc::Rc;

/// Ticks in a step when nothing says otherwise.
pub(super) const DEFAULT_TICKS: u8 = 8;

/// Numbered frames, and whatever their file says about playing them.
#[derive(Clone, Debug, Default)]
pub(super) struct Timeline {
    /// At least one.
    pub frames: Vec<Rc<Picture>>,
    /// For each frame.
    pub ticks: Vec<u8>,
    /// The frames in a row, if they were cut from a grid; else 0.
    pub columns: usize,
    pub clips: Vec<Clip>,
    pub layout: Option<Layout>,
    pub anchor: Option<[i32; 2]>,
    /// What was guessed or left out.
    pub warnings: Vec<String>,
}

impl Timeline {
    /// Frames of which nothing more is known.
    pub fn of(frames: impl IntoIterator<Item = Picture>) -> Self {
        let frames: Vec<_> = frames.into_iter().map(Rc::new).collect();
        Self {
            ticks: vec![DEFAULT_TICKS; frames.len()],
            frames,
            ..Self::default()
        }
    }

    /// Gives each frame the nearest number of ticks to its milliseconds.
    pub fn set_durations(&mut self, milliseconds: impl Iterator<Item = u32>) {
        let ticks: Vec<u32> = milliseconds.map(|time| (time * 60 + 500) / 1000).collect();
        if let Some(frame) = ticks.iter().position(|&ticks| ticks > 255) {
            let warning = format!("cut frame {frame} short to 255 ticks, the longest step");
            self.warnings.push(warning);
        }
        self.ticks = ticks.iter().map(|&it| it.clamp(1, 255) as u8).collect();
    }

    /// The file's pivot, or else the middle of the frame, just under the lowest opaque pixel.
    pub fn default_anchor(&self) -> [i32; 2] {
        self.anchor.unwrap_or_else(|| {
            let [width, height] = self.frames[0].size;
            let bottoms = self.frames.iter().filter_map(|frame| frame.opaque());
            let bottom = bottoms.map(|[.., last_row]| last_row + 1).max();
            [width / 2, bottom.unwrap_or(height)].map(|at| at as i32)
        })
    }

    /// Its grid with a view in each row from `first` on, or in each column.
    pub fn lines(
        &self,
        views: &[&'static str],
        first: usize,
        are_rows: bool,
    ) -> Result<Layout, String> {
        let kind = if are_rows { "rows" } else { "columns" };
        if self.columns == 0 {
            return Err(format!("`{kind}` needs one picture that is cut by `size`"));
        }
        let (across, down) = (self.columns, self.frames.len() / self.columns);
        let (lines, length, apart, stride) = match are_rows {
            true => (down, across, across, 1),
            false => (across, down, 1, across),
        };
        let wanted = first.saturating_add(views.len());
        if wanted > lines {
            return Err(format!(
                "it needs {wanted} {kind}, and the image has {lines}"
            ));
        }
        let firsts = (first..wanted).map(|line| line * apart);
        Ok(Layout {
            views: views.iter().copied().zip(firsts).collect(),
            stride,
            length,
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

/// Runs of frames that show the same poses from several sides: rows, columns or layers.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    /// Each view, and its first frame.
    pub views: Vec<(&'static str, usize)>,
    /// From one frame of a run to the next.
    pub stride: usize,
    pub length: usize,
}

impl Layout {
    /// The frames of each view at these places along its run.
    pub fn lists(&self, places: &[usize]) -> Lists {
        let frames = |first: usize| places.iter().map(|at| first + at * self.stride).collect();
        let views = self.views.iter();
        views.map(|&(view, first)| (view, frames(first))).collect()
    }

    /// Every place, but for the blank ones that pad the runs out to the sheet's width.
    pub fn drawn_places(&self, frames: &[Rc<Picture>]) -> Vec<usize> {
        let is_drawn = |&place: &usize| {
            let mut numbers = self.lists(&[place]).into_values().flatten();
            numbers.any(|number| frames[number].opaque().is_some())
        };
        (0..=(0..self.length).rfind(is_drawn).unwrap_or(0)).collect()
    }
}
