//! Which way the camera looks, as far as choosing a sprite's picture goes.

use crate::space::Dock;

/// A quarter turn, in the units of an [`Angle`].
const QUARTER: u32 = 1 << 12;

#[derive(Clone, Copy, Default)]
pub(super) struct Angle {
    /// From dock 0; under four [`QUARTER`]s.
    turned: u32,
    /// It changes halfway through a turn.
    pub nearest_dock: Dock,
}

impl Angle {
    /// That of view `number`, with `steps` views in a quarter turn.
    pub fn of_view(number: u8, steps: u8) -> Self {
        let mut angle = Self {
            turned: u32::from(number) * QUARTER / u32::from(steps),
            nearest_dock: Dock::default(),
        };
        angle.nearest_dock = Dock::new(angle.nearest_of(4) as u8);
        angle
    }

    /// Which of `count` evenly spaced angles is nearest to this.
    pub fn nearest_of(&self, count: u8) -> usize {
        let nearest = (self.turned * u32::from(count) + 2 * QUARTER) / (4 * QUARTER);
        if nearest == u32::from(count) {
            0
        } else {
            nearest as usize
        }
    }
}
