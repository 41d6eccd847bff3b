//! A game's long jobs, in steps that the engine times.

use dimetric_emulator::{Frames, Gba};
use dimetric_rom_tests::ON_TIME;

/// The next 93 frames, with so many scanlines spent by the game and by each step. Returns the steps
/// that they took, and in how many the game was told that it had time.
fn run(gba: &mut Gba, game: u8, step: u8) -> (Frames, u32, u32) {
    gba.write(gba.address_of("LINES"), &[game, step]);
    let start = gba.frames_run();
    gba.run(2);
    let sums = |gba: &Gba| ["steps", "has time"].map(|name| gba.values(name).iter().sum::<u32>());
    let before = sums(gba);
    gba.run(93);
    let after = sums(gba);
    (
        gba.frames_since(start),
        after[0] - before[0],
        after[1] - before[1],
    )
}

fn started() -> Gba {
    let mut gba = Gba::boot("steps");
    gba.run_until(200, |gba| gba.values_so_far("steps").len() > 60);
    gba
}

#[test]
fn steps_of_any_length_fill_each_frame_and_make_none_late() {
    let mut gba = started();
    for (lines, least) in [(2, 70), (20, 8), (45, 4), (90, 2)] {
        let (frames, steps, told) = run(&mut gba, 0, lines);
        assert!(frames.worst() <= ON_TIME, "{lines}: {frames}");
        assert!(
            steps >= 93 * least && told == 93,
            "{lines}: {steps}, {told}"
        );
    }
}

#[test]
fn a_game_with_no_time_is_told_so_and_its_job_still_goes_on() {
    let mut gba = started();
    let (frames, steps, told) = run(&mut gba, 190, 2);
    assert_eq!((frames.never_idle(), steps, told), (0, 3, 0));
}

#[test]
fn a_step_too_long_for_any_frame_holds_up_the_short_ones_for_only_half_a_second() {
    let mut gba = started();
    assert!(run(&mut gba, 0, 250).0.never_idle() > 0);
    let (_, steps, _) = run(&mut gba, 0, 2);
    assert!(steps >= (93 - 31) * 70, "{steps}");
}
