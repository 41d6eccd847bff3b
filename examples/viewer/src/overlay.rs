//! What the viewer draws over the stage with agb: captions, masks, the sub-grid and statistics.

use crate::canvas::Canvas;
use agb::display::{Graphics, GraphicsFrame};
use alloc::format;
use dimetric::Stage;
use dimetric::internal::View;
use dimetric::internal::prelude::*;
use dimetric::space::{Dock, SubCell, ViewPos, WorldPos};
use dimetric::terrain::Level;
use hud::{Caption, Ink};
use tour::{Overlay, Tour};

/// Frames for which the controls stay on screen.
const HELP_FRAMES: u32 = 420;

pub struct Overlays {
    caption: Caption,
    canvas: Option<Canvas>,
    /// What the caption is about, and for how many frames it has been.
    subject: Option<(Overlay, &'static str)>,
    age: u32,
    /// Where the canvas was drawn from.
    drawn_for: Option<(SubCell, Dock)>,
}

impl Overlays {
    pub fn new(graphics: &Graphics) -> Self {
        Self {
            caption: Caption::new(graphics),
            canvas: None,
            subject: None,
            age: 0,
            drawn_for: None,
        }
    }

    pub fn show(&mut self, tour: &Tour, frame: &mut GraphicsFrame) {
        let (stage, overlay, name) = (&tour.stage, tour.overlay, tour.map_name);
        // A frame that begins by writing a whole new view has no time for agb's text as well.
        let is_busy = stage.stats().background_tiles > 300;
        self.age += 1;
        if self.subject.replace((overlay, name)) != Some((overlay, name)) {
            // agb frees tiles only at a commit, so the next overlay starts a frame later.
            self.caption.clear();
            (self.drawn_for, self.age) = (None, 0);
        }
        if !matches!(overlay, Overlay::Masks | Overlay::SubGrid) && self.canvas.is_some() {
            // The next caption needs the canvas's tiles.
            self.canvas.take_if(Canvas::shrink);
            self.age = 0;
        }
        match (overlay, self.age) {
            (Overlay::None, 1) => {
                let start = if cfg!(feature = "appended") {
                    ""
                } else {
                    "   START next map"
                };
                self.caption.set(&format!(
                    "{name}\nL R turn   A jump   B cursor\nSELECT overlay{start}"
                ))
            }
            (Overlay::None, HELP_FRAMES) => self.caption.set(name),
            (Overlay::White, 1) => self.caption.set("White model"),
            (Overlay::Masks, 1) => self.caption.set("Masks"),
            (Overlay::SubGrid, 1) => self.caption.set("Sub-grid"),
            (Overlay::Statistics, 1..) if !self.caption.is_drawing() && !is_busy => {
                self.caption.set(&statistics(tour))
            }
            (Overlay::Masks | Overlay::SubGrid, 2..) if !stage.is_turning() => {
                self.show_canvas(tour, frame)
            }
            _ => {}
        }
        if is_busy {
            self.caption.show_as_it_is(frame);
        } else {
            self.caption.show(frame);
        }
    }

    pub fn after_commit(&mut self) {
        if let Some(canvas) = &mut self.canvas {
            canvas.flush();
        }
    }

    fn show_canvas(&mut self, tour: &Tour, frame: &mut GraphicsFrame) {
        let (stage, foot) = (&tour.stage, tour.focus());
        let canvas = self.canvas.get_or_insert_with(Canvas::new);
        if !canvas.grow() {
            return;
        }
        let (view, camera) = stage.view();
        if self.drawn_for.replace((foot.sub_cell(), stage.dock()))
            != Some((foot.sub_cell(), stage.dock()))
        {
            let at = view.projection().project(foot);
            canvas.clear(ViewPos::new(at.x, at.y - 4));
            if tour.overlay == Overlay::Masks {
                draw_masks(canvas, view, foot);
            } else {
                draw_sub_grid(canvas, stage, view, foot);
            }
        }
        canvas.show(camera, frame);
    }
}

fn statistics(tour: &Tour) -> alloc::string::String {
    let stats = tour.stage.stats();
    format!(
        "Sprites {} of {}, shed {}\nRecut {}, uploaded {}\nTiles {}, walking {}",
        stats.drawn,
        stats.in_sight,
        stats.shed(),
        stats.recut,
        stats.uploaded,
        stats.background_tiles,
        tour.moving()
    )
}

/// The diamonds of the raised masks that a 16×32 sprite at `foot` looks up, at its own height:
/// red if they are in front of it.
fn draw_masks(canvas: &mut Canvas, view: &View, foot: WorldPos) {
    let (at, z) = (
        view.projection().project(foot),
        foot.z.round().to_num::<i32>(),
    );
    let mut drawn = alloc::vec::Vec::new();
    for (x, y) in [(-8, -30), (7, -30), (-8, 1), (7, 1)] {
        for mask in view.masks_at(ViewPos::new(at.x + x, at.y + y)).1 {
            if mask.top() <= z || drawn.len() == 10 || drawn.contains(&(mask.front, mask.sides)) {
                continue;
            }
            drawn.push((mask.front, mask.sides));
            let [left_run, left_rise, right_run, right_rise] = mask.sides.map(i32::from);
            let vertex = |x: i32, back: i32| {
                ViewPos::new(
                    i32::from(mask.front[0]) + x,
                    i32::from(mask.front[1]) - back - z,
                )
            };
            let diamond = [
                vertex(0, 0),
                vertex(-left_run, left_rise),
                vertex(right_run - left_run, left_rise + right_rise),
                vertex(right_run, right_rise),
            ];
            let ink = if mask.reaches(at.x - 8, at.x + 7, at.y + z) {
                Ink::Red
            } else {
                Ink::Cyan
            };
            for edge in 0..4 {
                canvas.line(diamond[edge], diamond[(edge + 1) % 4], ink);
            }
        }
    }
}

/// A mark on each sub-cell nearby: white if open, red if blocked, cyan for water, gold on a bridge.
fn draw_sub_grid(canvas: &mut Canvas, stage: &Stage, view: &View, foot: WorldPos) {
    let (terrain, middle) = (stage.terrain(), foot.cell());
    for (x, y) in (-2..=2).flat_map(|x| (-2..=2).map(move |y| (middle.x + x, middle.y + y))) {
        let info = terrain.cell(dimetric::space::Cell::new(x, y));
        let level = if info.deck.is_some() {
            Level::Deck
        } else {
            Level::Ground
        };
        let ink = match info.surface(level) {
            None => continue,
            Some(surface) if surface.blocked => Ink::Red,
            _ if level == Level::Deck => Ink::Gold,
            _ if info.water => Ink::Cyan,
            _ => Ink::White,
        };
        for quarter in 0..4 {
            let mut centre = SubCell::new(2 * x + quarter % 2, 2 * y + quarter / 2).centre(0);
            centre.z = terrain.floor_at(centre, level).unwrap_or_default();
            let at = view.projection().project(centre);
            for column in [at.x - 1, at.x] {
                canvas.plot(column, at.y - 1, ink);
                canvas.plot(column, at.y, Ink::Dark);
            }
        }
    }
}
