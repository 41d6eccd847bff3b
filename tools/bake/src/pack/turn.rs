//! Decides how many angles a map's turn has, and renders them.

use super::capture::Capture;
use super::relief::Shapes;
use crate::progress::{Progress, Stage};
use crate::render::{Renderer, Style};
use crate::report::{CARTRIDGE, Size};
use crate::scene::Scene;
use crate::{Error, Result};
use dimetric::map::format::MAX_TURN_STEPS;
use dimetric::space::Projection;
use rayon::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Angles in a quarter turn, unless the author or the budget says otherwise.
const DEFAULT_STEPS: u8 = 12;
/// With fewer angles than this a turn would jerk, so the engine fades between docks.
const FEWEST_STEPS: u8 = 4;
/// Half a cartridge.
pub(super) const DEFAULT_BUDGET: usize = CARTRIDGE / 2;

/// The views of a scene, each rendered once.
pub(super) struct Turn<'a> {
    scene: &'a Scene,
    renderer: Renderer<'a>,
    style: Style,
    progress: Progress<'a>,
    /// From dock 0 round, after [`Self::views`].
    views: Vec<Capture>,
}

impl<'a> Turn<'a> {
    /// Renders the docks.
    pub fn new(scene: &'a Scene, style: Style, progress: Progress<'a>) -> Result<Self> {
        progress(Stage::Light);
        let mut turn = Self {
            scene,
            renderer: Renderer::new(scene),
            style,
            progress,
            views: Vec::new(),
        };
        turn.views(1)?;
        Ok(turn)
    }

    fn capture(&self, step: u32, steps: u8) -> Result<Capture> {
        let projection = Projection::at_step(step, steps.into());
        // Between docks the whole picture is on the move, and water may stand still.
        let is_animated = self.style == Style::Lit
            && self.scene.clock.phases > 1
            && step.is_multiple_of(steps.into());
        let view = self.renderer.render(projection, self.style);
        let cycles = is_animated.then(|| self.renderer.inks());
        Capture::new(self.scene, projection, &view, cycles)
    }

    /// The `4 × steps` views.
    pub fn views(&mut self, steps: u8) -> Result<&[Capture]> {
        let mut known = std::mem::take(&mut self.views);
        let kept = (0..4 * u32::from(steps)).map(|step| {
            let projection = Projection::at_step(step, steps.into());
            let index = known.iter().position(|it| it.projection == projection);
            (step, index.map(|index| known.swap_remove(index)))
        });
        let kept = Vec::from_iter(kept);
        let (done, total) = (AtomicUsize::new(0), kept.len());
        let tell = |done| (self.progress)(Stage::Views { done, total });
        tell(0);
        let views: Vec<Result<Capture>> = (kept.into_par_iter())
            .map(|(step, kept)| kept.map_or_else(|| self.capture(step, steps), Ok))
            .inspect(|_| tell(done.fetch_add(1, Ordering::Relaxed) + 1))
            .collect();
        self.views = views.into_iter().collect::<Result<_>>()?;
        Ok(&self.views)
    }

    /// No view between docks is smaller than this.
    fn least_view_bytes(&self) -> usize {
        let smallest = self.views.iter().map(Capture::picture_bytes).min();
        // The ground covers as much from any side, but walls can show as little as 1/√2.
        smallest.unwrap_or(0) * 7 / 10
    }

    /// The most steps, up to the default, that are likely to fit in `room` bytes. It measures two
    /// views between docks, which the turn then uses if its steps are a multiple of four.
    pub fn affordable_steps(&mut self, room: usize) -> Result<u8> {
        let docks = bytes(&self.views);
        let steps_at = |step_bytes: usize| {
            let between = room.saturating_sub(docks) / step_bytes.max(1);
            playable((between + 1).min(DEFAULT_STEPS.into()) as u8)
        };
        if steps_at(4 * self.least_view_bytes()) == 1 {
            return Ok(1);
        }
        let (first, second) = rayon::join(|| self.capture(1, 4), || self.capture(5, 4));
        let samples = [first?, second?];
        // A step has four views. The other two share patterns as the second does with the first.
        let pair = bytes(&samples);
        let steps = steps_at(2 * pair - (bytes(&samples[..1]) + bytes(&samples[1..]) - pair));
        self.views.extend(samples);
        Ok(steps)
    }

    /// The steps that an author asked for, unless they cannot be had.
    pub fn chosen_steps(&self, steps: u8, warnings: &mut Vec<String>) -> Result<u8> {
        let source = &self.scene.source;
        if steps > MAX_TURN_STEPS {
            let cause = format!("a quarter turn has 0 to {MAX_TURN_STEPS} steps, not {steps}");
            return Err(Error::new(source, cause));
        }
        if (2..FEWEST_STEPS).contains(&steps) {
            warnings.push(format!(
                "a turn needs {FEWEST_STEPS} steps a quarter; with {steps} the view fades from \
                 dock to dock"
            ));
        }
        let least = self.least_view_bytes() * 4 * usize::from(steps);
        if playable(steps) > 1 && least > CARTRIDGE {
            let cause = format!(
                "{steps} steps a quarter turn need more than {}; a cartridge holds {}",
                Size(least),
                Size(CARTRIDGE)
            );
            return Err(Error::new(source, cause).with_help("choose fewer steps, or 0 for a fade"));
        }
        Ok(playable(steps))
    }
}

fn bytes(views: &[Capture]) -> usize {
    let own: usize = views.iter().map(Capture::own_bytes).sum();
    own + Shapes::shared_bytes(views.iter().map(|view| &view.shapes))
}

/// The steps, or 1 (the docks alone) if they are too few for a turn.
pub(super) fn playable(steps: u8) -> u8 {
    if steps < FEWEST_STEPS { 1 } else { steps }
}

/// What to tell the author when the budget has cost steps.
pub(super) fn lowered(steps: u8, budget: usize) -> Option<String> {
    let budget = Size(budget);
    match steps {
        1 => Some(format!(
            "a turn would not fit the map's ROM budget of {budget}, so the view fades from dock \
             to dock"
        )),
        ..DEFAULT_STEPS => Some(format!(
            "the turn has {steps} steps a quarter, not {DEFAULT_STEPS}, to fit the map's ROM \
             budget of {budget}"
        )),
        _ => None,
    }
}
