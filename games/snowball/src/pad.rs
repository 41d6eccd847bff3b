//! The buttons, with a D-pad that repeats when it is held.

use agb::input::{Button, ButtonController, ButtonState};

/// Frames before a held direction first repeats, and between repeats.
const DELAY: u8 = 14;
const REPEAT: u8 = 5;
/// The buttons whose presses are kept while the game is busy.
const ANSWERS: [Button; 3] = [Button::A, Button::B, Button::Select];

pub struct Pad {
    buttons: ButtonController,
    /// Frames until the held direction repeats.
    wait: u8,
    step: (i32, i32),
    /// For each of [`ANSWERS`], whether it counts as just pressed.
    answers: [bool; 3],
    is_deferred: bool,
}

impl Pad {
    pub fn new() -> Self {
        Self {
            buttons: ButtonController::new(),
            wait: DELAY,
            step: (0, 0),
            answers: [false; _],
            is_deferred: false,
        }
    }

    pub fn update(&mut self) {
        self.buttons.update();
        let (fresh, held) = (
            self.buttons.just_pressed_vector::<i32>(),
            self.buttons.vector::<i32>(),
        );
        let step;
        (step, self.wait) = match (fresh.x, fresh.y) {
            (0, 0) if self.wait == 0 => ((held.x, held.y), REPEAT),
            (0, 0) => ((0, 0), self.wait - 1),
            fresh => (fresh, DELAY),
        };
        let keep = core::mem::take(&mut self.is_deferred);
        if !keep || step != (0, 0) {
            self.step = step;
        }
        for (answer, button) in self.answers.iter_mut().zip(ANSWERS) {
            *answer = (keep && *answer) || self.buttons.is_just_pressed(button);
        }
    }

    /// Keeps this frame's presses for the next, because nothing was listening.
    pub fn defer(&mut self) {
        self.is_deferred = true;
    }

    /// Whether any of these went down in this frame.
    pub fn pressed(&self, buttons: impl Into<ButtonState>) -> bool {
        let buttons = buttons.into();
        self.buttons.is_just_pressed(buttons)
            || ANSWERS
                .iter()
                .zip(self.answers)
                .any(|(&button, kept)| kept && buttons.is_pressed(button))
    }

    pub fn held(&self, button: Button) -> bool {
        self.buttons.is_pressed(button)
    }

    /// The direction to step in, in this frame: right and down are positive.
    pub const fn step(&self) -> (i32, i32) {
        self.step
    }
}
