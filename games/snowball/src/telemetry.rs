//! What the game is doing, kept where the tests can read it from outside the ROM.
//! They press buttons like any player: nothing here affects the game.

use crate::console::{Console, Result};
use agb::external::portable_atomic::{AtomicU32, Ordering::Relaxed};
use dimetric::Stage;
use dimetric::space::WorldPos;
use dimetric::tactics::Spot;
use snowball_rules::Battle;

/// What the game is waiting for.
#[derive(Clone, Copy)]
pub enum Prompt {
    Title = 1,
    Battles,
    Skill,
    Page,
    Orders,
    Look,
    Move,
    Aim,
    Facing,
    Pause,
    Result,
    Question,
    /// The opponent, not the player.
    Thinking,
}

/// From the low end: six bits of prompt (0 for none), two of the dock, and what is selected.
#[unsafe(no_mangle)]
static SNOWBALL_PROMPT: AtomicU32 = AtomicU32::new(0);

/// Shows a frame whose buttons will answer `prompt`.
pub fn asking(console: &mut Console, prompt: Prompt, selected: u32) -> Result {
    during(
        prompt,
        selected << 2 | u32::from(console.stage.dock().index()),
        || console.frame(),
    )
}

pub fn during<T>(prompt: Prompt, detail: u32, wait: impl FnOnce() -> T) -> T {
    SNOWBALL_PROMPT.store(prompt as u32 | detail << 6, Relaxed);
    let result = wait();
    SNOWBALL_PROMPT.store(0, Relaxed);
    result
}

/// A spot as a selection: a byte each for its column, row and level.
pub const fn spot(spot: Spot) -> u32 {
    spot.cell.x as u8 as u32 | (spot.cell.y as u8 as u32) << 8 | (spot.level as u32) << 16
}

/// The battle's seed, the commands carried out in it, and a hash of its state.
#[unsafe(no_mangle)]
static SNOWBALL_BATTLE: [AtomicU32; 3] = [const { AtomicU32::new(0) }; _];

pub fn began(seed: u32, battle: &Battle) {
    for (word, value) in SNOWBALL_BATTLE.iter().zip([seed, 0, battle.hash()]) {
        word.store(value, Relaxed);
    }
}

pub fn changed(battle: &Battle) {
    let [_, commands, hash] = &SNOWBALL_BATTLE;
    hash.store(battle.hash(), Relaxed);
    commands.store(commands.load(Relaxed) + 1, Relaxed);
}

/// The dock, or 4 in a turn; and the world's origin on screen.
#[unsafe(no_mangle)]
static SNOWBALL_CAMERA: [AtomicU32; 3] = [const { AtomicU32::new(0) }; _];

pub fn camera(stage: &Stage) {
    let dock = if stage.is_turning() {
        4
    } else {
        stage.dock().index()
    };
    let origin = stage.to_screen(WorldPos::default());
    for (word, value) in SNOWBALL_CAMERA
        .iter()
        .zip([dock.into(), origin.x, origin.y])
    {
        word.store(value as u32, Relaxed);
    }
}
