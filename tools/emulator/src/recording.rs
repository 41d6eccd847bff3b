//! Turns screens into an animated GIF.

use std::collections::HashMap;
use std::path::Path;

use dimetric_toolchain::write_atomically;

use crate::screen::rgb;
use crate::{FRAME_CYCLES, HEIGHT, Screen, WIDTH};

const CYCLES_A_SECOND: f64 = 16_777_216.0;

/// The screens kept since [`Gba::start_recording`](crate::Gba::start_recording).
#[derive(Debug)]
pub struct Recording {
    every: usize,
    frames_seen: usize,
    screens: Vec<Screen>,
}

impl Recording {
    pub(crate) fn new(every: usize) -> Self {
        assert!(every > 0, "cannot keep every 0th frame");
        Self {
            every,
            frames_seen: 0,
            screens: Vec::new(),
        }
    }

    pub(crate) fn offer(&mut self, screen: &Screen) {
        if self.frames_seen.is_multiple_of(self.every) {
            self.screens.push(screen.clone());
        }
        self.frames_seen += 1;
    }

    /// The screens, in order.
    pub fn screens(&self) -> &[Screen] {
        &self.screens
    }

    /// Writes a looping GIF at the console's speed, each pixel `scale` wide. Browsers slow down
    /// a GIF of more than 50 pictures a second, so record at most every second frame.
    pub fn save_gif(&self, path: impl AsRef<Path>, scale: usize) {
        let save = || {
            let size = [WIDTH, HEIGHT].map(|side| u16::try_from(side * scale));
            let mut encoder = gif::Encoder::new(Vec::new(), size[0]?, size[1]?, &[])?;
            encoder.set_repeat(gif::Repeat::Infinite)?;
            let (mut shown, mut previous) = (0, None);
            for same in self.screens.chunk_by(|a, b| a == b) {
                let mut frame = picture(&same[0], previous, scale);
                frame.delay = (self.hundredths(shown + same.len()) - self.hundredths(shown)) as u16;
                encoder.write_frame(&frame)?;
                shown += same.len();
                previous = Some(&same[0]);
            }
            write_atomically(path.as_ref(), &encoder.into_inner()?)
        };
        crate::rom::or_fail(save());
    }

    /// When screen `index` appears. Rounding times, not delays, keeps the speed exact.
    fn hundredths(&self, index: usize) -> u32 {
        let cycles = (index * self.every) as f64 * f64::from(FRAME_CYCLES);
        (100.0 * cycles / CYCLES_A_SECOND).round() as u32
    }
}

/// Leaves unchanged pixels transparent, which makes the file much smaller.
fn picture(screen: &Screen, previous: Option<&Screen>, scale: usize) -> gif::Frame<'static> {
    let (width, height) = (WIDTH * scale, HEIGHT * scale);
    let places = (0..width * height).map(|at| (at % width / scale, at / width / scale));
    let mut palette = vec![0; 3];
    let mut indices = HashMap::new();
    let indexed: Option<Vec<u8>> = places
        .clone()
        .map(|(x, y)| {
            let colour = screen.pixel(x, y);
            if previous.is_some_and(|previous| previous.pixel(x, y) == colour) {
                return Some(0);
            }
            let index = *indices.entry(colour).or_insert_with(|| {
                palette.extend(rgb(colour));
                palette.len() / 3 - 1
            });
            u8::try_from(index).ok()
        })
        .collect();
    let (width, height) = (width as u16, height as u16);
    match indexed {
        Some(pixels) => gif::Frame::from_palette_pixels(width, height, pixels, palette, Some(0)),
        None => {
            let pixels: Vec<u8> = places.flat_map(|(x, y)| rgb(screen.pixel(x, y))).collect();
            gif::Frame::from_rgb_speed(width, height, &pixels, 10)
        }
    }
}
