//! The kit on the console.

mod audio;
mod machine;
pub(crate) mod objects;
pub(crate) mod sram;

pub use audio::Audio;
pub use machine::Machine;

use crate::Buttons;
use agb::input::{Button, ButtonState};

impl Buttons {
    /// Those that are held now.
    pub fn held() -> Self {
        use Button::{A, B, Down, L, Left, R, Right, Select, Start, Up};
        let state = ButtonState::current();
        let all = [A, B, Select, Start, Right, Left, Up, Down, R, L];
        Self(
            all.into_iter()
                .filter(|&button| state.is_pressed(button))
                .fold(0, |held, button| held | button as u16),
        )
    }
}
