//! The buttons, the same on the console and on the host.

/// Frames before a held direction first repeats, and between repeats.
const DELAY: u8 = 14;
const REPEAT: u8 = 5;

/// A set of buttons. Join them with `|`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Buttons(pub u16);

#[expect(missing_docs, reason = "they are named after the buttons")]
impl Buttons {
    pub const NONE: Self = Self(0);
    pub const A: Self = Self(1);
    pub const B: Self = Self(1 << 1);
    pub const SELECT: Self = Self(1 << 2);
    pub const START: Self = Self(1 << 3);
    pub const RIGHT: Self = Self(1 << 4);
    pub const LEFT: Self = Self(1 << 5);
    pub const UP: Self = Self(1 << 6);
    pub const DOWN: Self = Self(1 << 7);
    pub const R: Self = Self(1 << 8);
    pub const L: Self = Self(1 << 9);
    pub const ALL: Self = Self(0x3FF);
}

impl Buttons {
    /// Whether it has any of these.
    pub const fn any(self, buttons: Self) -> bool {
        self.0 & buttons.0 != 0
    }

    const fn arrows(self) -> (i32, i32) {
        (
            self.any(Self::RIGHT) as i32 - self.any(Self::LEFT) as i32,
            self.any(Self::DOWN) as i32 - self.any(Self::UP) as i32,
        )
    }
}

impl core::ops::BitOr for Buttons {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// What is held and what has just been pressed, with a D-pad that repeats for menus.
#[derive(Clone, Debug, Default)]
pub struct Pad {
    held: Buttons,
    pressed: Buttons,
    /// Frames until the held direction repeats.
    wait: u8,
    step: (i32, i32),
    is_deferred: bool,
}

impl Pad {
    /// Takes the buttons that are held in a new frame.
    pub fn update(&mut self, held: Buttons) {
        let fresh = Buttons(held.0 & !core::mem::replace(&mut self.held, held).0);
        let step;
        (step, self.wait) = match fresh.arrows() {
            (0, 0) if self.wait == 0 => (held.arrows(), REPEAT),
            (0, 0) => ((0, 0), self.wait - 1),
            fresh => (fresh, DELAY),
        };
        let keep = core::mem::take(&mut self.is_deferred);
        if !keep || step != (0, 0) {
            self.step = step;
        }
        let answers = Buttons::A | Buttons::B | Buttons::SELECT;
        self.pressed = fresh | Buttons(if keep { self.pressed.0 & answers.0 } else { 0 });
    }

    /// Keeps this frame's step, A, B and SELECT for the next, because nothing was listening.
    pub fn defer(&mut self) {
        self.is_deferred = true;
    }

    /// Forgets this frame's presses, because they have been answered.
    pub fn consume(&mut self) {
        (self.pressed, self.step) = (Buttons::NONE, (0, 0));
    }

    /// Whether any of these went down in this frame.
    pub const fn pressed(&self, buttons: Buttons) -> bool {
        self.pressed.any(buttons)
    }

    /// Whether any of these is down.
    pub const fn held(&self, buttons: Buttons) -> bool {
        self.held.any(buttons)
    }

    /// The direction that is held: right and down are positive.
    pub const fn arrows(&self) -> (i32, i32) {
        self.held.arrows()
    }

    /// The direction for a cursor to step in, in this frame.
    pub const fn step(&self) -> (i32, i32) {
        self.step
    }
}
