//! Turns a [`Panel`] into sprites, in steps of a few thousand cycles.

use super::canvas::Canvas;
use super::panel::{Mark, Panel, Text};
use super::theme::{LINE, Pen, Theme};
use super::{Bank, Sprite, Uploader};
use alloc::vec::Vec;

/// One of a window's sprites, and its place in the window.
pub struct Piece {
    pub sprite: Sprite,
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
    pub panel: Panel,
    step: Step,
    /// `None` if there was no palette to spare.
    pub bank: Option<Bank>,
    pub pieces: Vec<Piece>,
}

/// A panel on screen whose text is still appearing.
pub struct Typing {
    pub pen: Pen,
    pub text: Text,
    pub bank: Option<Bank>,
    pub height: i32,
    /// Bytes and letters that have been drawn.
    pub done: [usize; 2],
    /// A bit for each piece that lacks some of them.
    pub stale: u64,
}

pub struct Painter {
    canvas: Canvas,
    /// The picture of the panel that is being typed on.
    page: Canvas,
    pub uploader: Uploader,
    /// Pieces that sprite memory had no room for.
    pub dropped: u32,
}

impl Painter {
    pub fn new() -> Self {
        let mut canvas = Canvas::default();
        // Growing it later would take most of a frame.
        canvas.resize(240, 160);
        Self {
            canvas,
            page: Canvas::default(),
            uploader: Uploader::new(),
            dropped: 0,
        }
    }

    pub fn start(&mut self, mut panel: Panel) -> Job {
        let least = if panel.frame.is_some() { 16 } else { 0 };
        (panel.width, panel.height) = (
            panel.width.clamp(least, 240),
            panel.height.clamp(least, 160),
        );
        if panel.typed.is_some() {
            &mut self.page
        } else {
            &mut self.canvas
        }
        .resize(panel.width, panel.height);
        let bank = self.uploader.bank(panel.theme, panel.palette);
        Job {
            panel,
            step: Step::Clear { strip: 0 },
            bank,
            pieces: Vec::with_capacity(8),
        }
    }

    /// Does a little more. Returns whether the job's pieces are complete.
    pub fn advance(&mut self, job: &mut Job) -> bool {
        let panel = &job.panel;
        let canvas = if panel.typed.is_some() {
            &mut self.page
        } else {
            &mut self.canvas
        };
        job.step =
            match job.step {
                Step::Clear { strip } if strip < canvas.strips() => {
                    canvas.clear(strip, panel.frame, panel.height);
                    Step::Clear { strip: strip + 1 }
                }
                Step::Clear { .. } => Step::Mark {
                    index: 0,
                    done: 0,
                    pen: None,
                },
                Step::Mark { index, done, pen } => match panel.marks.get(index) {
                    Some(mark) => match draw(canvas, panel.theme, mark, done, pen) {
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
                    match job.bank.as_ref().and_then(|bank| {
                        self.uploader.upload(canvas, (x, y), panel.height - y, bank)
                    }) {
                        Some(sprite) => job.pieces.push(Piece {
                            sprite,
                            offset: (x, y),
                        }),
                        None => self.dropped += 1,
                    }
                    Step::Upload { x: x + 32, y }
                }
            };
        false
    }

    /// Draws a few more letters, or once `letters` have been, shows one piece more of them. Returns
    /// `false` if there was nothing to do.
    pub fn type_on(
        &mut self,
        typing: &mut Typing,
        theme: &Theme,
        letters: usize,
        pieces: &mut [Piece],
    ) -> bool {
        let [bytes, drawn] = typing.done;
        for letter in typing.text[bytes..]
            .chars()
            .take(letters.saturating_sub(drawn).min(4))
        {
            let from = typing.pen;
            typing.pen.draw(&mut self.page, theme, letter);
            typing.done = [typing.done[0] + letter.len_utf8(), typing.done[1] + 1];
            for (index, Piece { offset: (x, y), .. }) in pieces.iter().enumerate() {
                // Accents and icons reach above a capital.
                let is_touched = *x < typing.pen.x
                    && from.x < x + 32
                    && *y < from.y + LINE
                    && from.y - 3 < y + 32;
                typing.stale |= u64::from(is_touched && letter != ' ') << index;
            }
        }
        if typing.done[1] != drawn {
            return true;
        }
        let (Some(piece), Some(bank)) = (
            pieces.get_mut(typing.stale.trailing_zeros() as usize),
            &typing.bank,
        ) else {
            return false;
        };
        typing.stale &= typing.stale - 1;
        match self.uploader.upload(
            &mut self.page,
            piece.offset,
            typing.height - piece.offset.1,
            bank,
        ) {
            Some(sprite) => piece.sprite = sprite,
            None => self.dropped += 1,
        }
        true
    }
}

/// Draws part of a mark, and returns how far it got unless it is complete.
fn draw(
    canvas: &mut Canvas,
    theme: &Theme,
    mark: &Mark,
    done: usize,
    pen: Option<Pen>,
) -> Option<(usize, Option<Pen>)> {
    match *mark {
        Mark::Fill([x, y, width, height], ink) => {
            canvas.fill(x, y, width, height, ink);
            None
        }
        Mark::Strip(x, y, pixels) => {
            canvas.stamp(x, y, pixels);
            None
        }
        Mark::Picture(x, y, picture) => {
            canvas.stamp(x + 8 * done as i32, y, picture.strip(done));
            (8 * (done as i32 + 1) < picture.width).then_some((done + 1, None))
        }
        Mark::Text(start, ref text) => {
            let (mut pen, mut rest) = (pen.unwrap_or(start), text[done..].chars());
            rest.by_ref()
                .take(4)
                .for_each(|letter| pen.draw(canvas, theme, letter));
            let left = rest.as_str().len();
            (left > 0).then_some((text.len() - left, Some(pen)))
        }
    }
}
