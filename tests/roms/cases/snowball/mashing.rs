//! Random buttons.

use super::player::{PATIENCE, Player, Prompt};
use dimetric_emulator::Keys;
use snowball_rules::Random;

/// The emulator itself fails the test on a panic or a game error.
#[test]
fn a_hundred_thousand_frames_of_random_buttons_do_no_harm() {
    // Out of 256. With even odds START would end every battle in its first turn.
    const ODDS: [u16; 10] = [110, 24, 12, 1, 40, 40, 40, 60, 6, 6];
    let (mut player, mut dice) = (Player::power_on(None), Random::new(5));
    let (mut seen, mut unasked, mut commands) = (Vec::new(), 0, 0);
    while player.gba.frames_run() < 100_000 {
        let wild = player.gba.frames_run() % 20_000 >= 18_000;
        let bits = (0..)
            .zip(ODDS)
            .map(|(bit, odds)| u32::from(dice.below(256) < if wild { 128 } else { odds }) << bit);
        let (keys, before) = (Keys::from_bits(bits.sum()), player.hashes.len());
        for _ in 0..=dice.below(4) {
            player.step(keys);
            let prompt = player.prompt();
            unasked = if matches!(prompt, Prompt::None | Prompt::Thinking) {
                unasked + 1
            } else {
                0
            };
            assert!(
                unasked < PATIENCE,
                "the game hangs at frame {}",
                player.gba.frames_run()
            );
            if !seen.contains(&prompt) {
                seen.push(prompt);
            }
        }
        commands += player.hashes.len().saturating_sub(before);
    }
    println!(
        "{commands} commands; {seen:?}; {} bytes of IWRAM are never used",
        player.gba.stack_margin()
    );
    assert!(player.gba.stack_margin() >= 2048);
    assert!(commands > 300, "only {commands} commands were carried out");
    for prompt in [
        Prompt::Look,
        Prompt::Move,
        Prompt::Aim,
        Prompt::Facing,
        Prompt::Pause,
        Prompt::Question,
    ] {
        assert!(seen.contains(&prompt), "{prompt:?} was never reached");
    }
    // A prompt that stays up for ever would be a hang too.
    player.wait(2);
    let mut answers = [Keys::B, Keys::START, Keys::A].into_iter().cycle().take(30);
    let before = player.asked();
    assert!(answers.any(|keys| {
        player.press(keys);
        player.asked() != before
    }));
}
