//! Turns a [`Panel`] into sprites, in steps of a few thousand cycles.

use super::canvas::Canvas;
use super::panel::{Mark, Panel};
use super::text::{LINE, Pen};
use agb::ExternalAllocator;
use agb::display::Priority;
use agb::display::object::{DynamicSprite16, Object, PaletteVramSingle, Size};
use alloc::vec::Vec;

/// One of a window's sprites, and its place in the window.
pub struct Piece {
    pub object: Object,
    pub offset: (i32, i32),
}

#[derive(Clone, Copy)]
enum Step {
    Clear {
        strip: usize,
    },
    /// `done` counts a picture's strips or a text's bytes.
    Mark {
        index: usize,
        done: usize,
        pen: Option<Pen>,
    },
    Upload {
        x: i32,
        y: i32,
    },
}

/// A panel that is being painted.
pub struct Job {
    panel: Panel,
    step: Step,
    pub pieces: Vec<Piece>,
}

pub struct Painter {
    canvas: Canvas,
    palette: PaletteVramSingle,
    /// Where a piece is put together: for 32×8, 32×16 and 32×32 pixels.
    staging: [DynamicSprite16<ExternalAllocator>; 3],
}

impl Painter {
    pub fn new() -> Self {
        let mut canvas = Canvas::default();
        // Growing it later would take most of a frame.
        canvas.resize(240, 160);
        Self {
            canvas,
            palette: PaletteVramSingle::new(&super::PALETTE),
            staging: [Size::S32x8, Size::S32x16, Size::S32x32]
                .map(|size| DynamicSprite16::new_in(size, ExternalAllocator)),
        }
    }

    pub fn start(&mut self, panel: Panel) -> Job {
        self.canvas.resize(panel.width, panel.height);
        Job {
            panel,
            step: Step::Clear { strip: 0 },
            pieces: Vec::with_capacity(8),
        }
    }

    /// Does a little more. Returns whether the job's pieces are complete.
    pub fn advance(&mut self, job: &mut Job) -> bool {
        let panel = &job.panel;
        job.step = match job.step {
            Step::Clear { strip } if strip < self.canvas.strips() => {
                self.canvas.clear(strip, panel.window, panel.height);
                Step::Clear { strip: strip + 1 }
            }
            Step::Clear { .. } => Step::Mark {
                index: 0,
                done: 0,
                pen: None,
            },
            Step::Mark { index, done, pen } => match panel.marks.get(index) {
                Some(mark) => match self.draw(mark, done, pen) {
                    Some((done, pen)) => Step::Mark { index, done, pen },
                    None => Step::Mark {
                        index: index + 1,
                        done: 0,
                        pen: None,
                    },
                },
                None => Step::Upload { x: 0, y: 0 },
            },
            Step::Upload { y, .. } if y >= panel.height => return true,
            Step::Upload { x, y } if x >= panel.width => Step::Upload { x: 0, y: y + 32 },
            Step::Upload { x, y } => {
                job.pieces.extend(self.upload(x, y, panel.height - y));
                Step::Upload { x: x + 32, y }
            }
        };
        false
    }

    /// Draws part of a mark, and returns how far it got unless it is complete.
    fn draw(&mut self, mark: &Mark, done: usize, pen: Option<Pen>) -> Option<(usize, Option<Pen>)> {
        match *mark {
            Mark::Fill([x, y, width, height], ink) => {
                self.canvas.fill(x, y, width, height, ink);
                None
            }
            Mark::Strip(x, y, pixels) => {
                self.canvas.stamp(x, y, pixels);
                None
            }
            Mark::Picture(x, y, picture) => {
                self.canvas
                    .stamp(x + 8 * done as i32, y, picture.strip(done));
                (8 * (done as i32 + 1) < picture.width).then_some((done + 1, None))
            }
            Mark::Text(start, ref text) => {
                let (mut pen, mut rest) = (pen.unwrap_or(start), text[done..].chars());
                for letter in rest.by_ref().take(4) {
                    match letter {
                        '\n' => (pen.x, pen.y) = (start.x, pen.y + LINE),
                        _ => pen.draw(&mut self.canvas, letter),
                    }
                }
                let left = rest.as_str().len();
                (left > 0).then_some((text.len() - left, Some(pen)))
            }
        }
    }

    /// Makes a sprite of the canvas at `x`, `y`. With sprite memory full, the piece is left out.
    fn upload(&mut self, x: i32, y: i32, rows_left: i32) -> Option<Piece> {
        let sprite = &mut self.staging[usize::from(rows_left > 8) + usize::from(rows_left > 16)];
        let tile_rows: &mut [[[u32; 8]; 4]] = bytemuck::cast_slice_mut(sprite.data_mut());
        for column in 0..4 {
            let strip = self.canvas.strip(x as usize / 8 + column);
            let mut tiles = strip
                .get(y as usize..)
                .unwrap_or_default()
                .as_chunks()
                .0
                .iter();
            for row in tile_rows.iter_mut() {
                row[column] = *tiles.next().unwrap_or(&[0; 8]);
            }
        }
        let mut object = Object::new(sprite.try_to_vram(self.palette.clone()).ok()?);
        object.set_priority(Priority::P0);
        Some(Piece {
            object,
            offset: (x, y),
        })
    }
}
