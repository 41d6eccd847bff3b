//! Going from dock to dock and from map to map: by the baked views between, or through black.

use super::{Event, Stage};
use crate::frame::BRIGHT;
use crate::space::{Dock, Turn};
use crate::{Error, Map};

/// The most ticks in a quarter turn of up to 12 views.
const TURN_TICKS: u32 = 24;
/// A new view is written in one frame and its sprites are cut in the one before, so views that
/// lasted a single tick would bring both costs together.
const SHORTEST_HOLD: u32 = 2;
/// A quarter turn, in the units of [`Turning::angle`].
const QUARTER: u32 = 1 << 12;
/// With fewer views in a quarter turn, a fade looks better.
const FEWEST_STEPS: u8 = 4;
/// The most turns that can wait.
const QUEUE: i8 = 4;
const FADE_STEP: u8 = 2;

pub(super) struct Turning {
    /// The dock that the camera is at, or is leaving.
    from: Dock,
    /// Turns to make after the present one; negative to the left.
    queued: i8,
    /// The turn under way, and its steps so far.
    current: Option<(Turn, u8)>,
    next_map: Option<Map<'static>>,
    /// The angle of the view on screen; it wraps at four [`QUARTER`]s.
    angle: u32,
    /// Facing switches when this does, halfway through a turn.
    pub nearest_dock: Dock,
    /// The stage's clock when a turn last moved on by a view.
    stepped_at: u32,
}

impl Turning {
    pub fn new() -> Self {
        let dock = Dock::default();
        Self {
            from: dock,
            queued: 0,
            current: None,
            next_map: None,
            angle: 0,
            nearest_dock: dock,
            stepped_at: u32::MAX / 2,
        }
    }

    /// Which of `count` evenly spaced angles is nearest to the camera's.
    pub fn nearest_of(&self, count: u8) -> usize {
        let nearest = (self.angle * u32::from(count) + 2 * QUARTER) / (4 * QUARTER);
        if nearest == u32::from(count) {
            0
        } else {
            nearest as usize
        }
    }
}

impl Stage {
    /// Turns the camera a quarter, after any turns already asked for. Opposite turns cancel.
    ///
    /// To keep turning while a key is held, call this again whenever [`Self::is_turning`] is false.
    /// A map with [only one dock](Map::only_dock) does not turn.
    pub fn turn(&mut self, turn: Turn) {
        if self.shot.map.only_dock().is_some() {
            return;
        }
        let change = if turn == Turn::Left { -1 } else { 1 };
        self.turning.queued = (self.turning.queued + change).clamp(-QUEUE, QUEUE);
    }

    /// Whether a turn is under way or waiting.
    pub fn is_turning(&self) -> bool {
        self.turning.current.is_some() || self.turning.queued != 0
    }

    /// The dock nearest to the camera.
    pub fn dock(&self) -> Dock {
        self.turning.nearest_dock
    }

    /// Puts the camera at a dock at once, ending any turn. A map with
    /// [only one dock](Map::only_dock) stays at that.
    pub fn set_dock(&mut self, dock: Dock) {
        let dock = self.shot.map.only_dock().unwrap_or(dock);
        (self.turning.from, self.turning.queued, self.turning.current) = (dock, 0, None);
        self.show_view(0);
    }

    /// Fades to black, changes the map, raises [`Event::MapChanged`], and fades in again.
    ///
    /// Actors stay where they are, and stop walking. After an error nothing has changed.
    pub fn change_map(&mut self, map: &Map<'static>) -> Result<(), Error> {
        // The stack is in IWRAM, and a game with sound cannot spare 4 KB of it.
        self.terrain
            .can_load(&map.terrain()?, self.frame.scratch())?;
        self.turning.next_map = Some(*map);
        Ok(())
    }

    /// Whether the screen is fading, between maps or between docks.
    pub fn is_fading(&self) -> bool {
        self.shot.brightness < BRIGHT || self.turning.next_map.is_some()
    }

    pub(super) fn tick_turn(&mut self) {
        if !self.is_turning() && !self.is_fading() {
            return;
        }
        let turning = &mut self.turning;
        if turning.current.is_none() && turning.queued != 0 {
            turning.current = Some((
                if turning.queued < 0 {
                    Turn::Left
                } else {
                    Turn::Right
                },
                0,
            ));
            turning.queued -= turning.queued.signum();
        }
        let (mut dark, black) = (turning.next_map.is_some(), self.shot.brightness == 0);
        if let Some((turn, step)) = turning.current {
            if self.steps >= FEWEST_STEPS {
                self.step_turn(turn, step + 1);
            } else if black {
                self.arrive(turn);
            } else {
                dark = true;
            }
        }
        if black && let Some(map) = self.turning.next_map.take() {
            self.enter(map);
            self.events.push(Event::MapChanged);
        }
        let brightness = self.shot.brightness;
        self.shot.brightness = if dark {
            brightness.saturating_sub(FADE_STEP)
        } else {
            (brightness + FADE_STEP).min(BRIGHT)
        };
    }

    /// Goes on to view `step` of a turn, once the present one has had its time. Every view is held
    /// equally long, and so is a dock between two turns.
    fn step_turn(&mut self, turn: Turn, step: u8) {
        // A view is held for `TURN_TICKS / steps`, rounded down; this spares the console a division.
        let held = self
            .clock
            .wrapping_sub(self.turning.stepped_at)
            .min(TURN_TICKS);
        if held < SHORTEST_HOLD || (held + 1) * u32::from(self.steps) <= TURN_TICKS {
            return;
        }
        self.turning.stepped_at = self.clock;
        if step >= self.steps {
            return self.arrive(turn);
        }
        self.turning.current = Some((turn, step));
        self.show_view(i32::from(step) * if turn == Turn::Left { -1 } else { 1 });
    }

    /// Shows the camera's angle of a map that has just replaced another.
    pub(super) fn show_new_map(&mut self) {
        // No view has this number, so the next is loaded whichever it is.
        self.shot.view_number = u8::MAX;
        let step = match self.turning.current {
            Some((Turn::Left, step)) => -i32::from(step),
            Some((Turn::Right, step)) => step.into(),
            None => 0,
        };
        match self.shot.map.only_dock() {
            Some(dock) => self.set_dock(dock),
            None if step.abs() < i32::from(self.steps) => self.show_view(step),
            None => self.show_view(0),
        }
    }

    fn arrive(&mut self, turn: Turn) {
        self.turning.from = self.turning.from.turned(turn);
        self.turning.current = None;
        self.show_view(0);
        self.events.push(Event::Turned(self.turning.from));
    }

    /// Shows the view `step` steps round from the dock.
    fn show_view(&mut self, step: i32) {
        let steps = i32::from(self.steps);
        let mut number = i32::from(self.turning.from.index()) * steps + step;
        if number < 0 {
            number += 4 * steps;
        }
        if number == i32::from(self.shot.view_number) {
            return;
        }
        let Some(view) = self.shot.map.view(number as usize) else {
            return;
        };
        (self.shot.view, self.shot.view_number) = (view, number as u8);
        self.frame.scenery_changed();
        self.aim();
        self.turning.angle = number as u32 * QUARTER / steps as u32;
        let nearest = Dock::new(self.turning.nearest_of(4) as u8);
        let switched = core::mem::replace(&mut self.turning.nearest_dock, nearest) != nearest;
        let affected = if switched { self.live } else { self.boxes };
        affected.for_each(|number| self.update_facing(number.into()));
    }
}
