//! Whole battles: the console agrees with the host, and never drops a frame.

use super::player::{Player, Prompt, ROM};
use super::script::{self, MAPS, Step};
use dimetric::internal::prelude::*;
use dimetric_emulator::Keys;
use dimetric_rom_tests::ON_TIME;
use snowball_rules::{Battle, Command, Lineup, Skill, Team};

/// Frames that a decision may take.
const A_SECOND: usize = 60;

/// Gives blue's commands, and leaves red's to the console.
fn play_blue(player: &mut Player, steps: &[Step]) {
    for step in steps
        .iter()
        .filter(|step| step.before.active().team() == Team::Blue)
    {
        player.read_on();
        assert_eq!(
            player.telemetry().hash,
            step.before.hash(),
            "in turn {}",
            step.before.turn()
        );
        player.give(&step.before, step.command);
    }
}

#[track_caller]
pub fn assert_smooth(player: &Player, start: usize, what: &str) {
    let frames = player.gba.frames_since(start);
    println!(
        "{what}: {frames}; longest thought {} frames; stack {}",
        player.longest_thought,
        player.gba.stack_used()
    );
    let dropped: Vec<_> = (start..)
        .zip(frames.iter())
        .filter(|(_, frame)| frame.never_idle)
        .map(|(number, _)| number)
        .collect();
    assert!(dropped.is_empty(), "{what}: dropped frames {dropped:?}");
    // Under a roof, a turn with all eight children in sight leaves no margin for a stricter emulator.
    let has_rooms = ["icehouse", "keep"].contains(&what);
    assert!(has_rooms || frames.worst() <= ON_TIME, "{what}");
    assert_eq!(frames.overloaded(), 0, "{what}");
    assert!(player.longest_thought <= A_SECOND, "{what}");
}

#[test]
fn buttons_alone_win_the_first_battle_while_the_map_turns() {
    let mut player = Player::power_on(None);
    player.start(0, Some(Skill::Easy));
    let steps = script::victory(&script::field(MAPS[0]), player.telemetry().seed);
    let start = player.gba.frames_run();
    player.holding = Keys::R;
    play_blue(&mut player, &steps);
    while player.hashes.len() < steps.len() && player.gba.frames_run() < start + 60_000 {
        player.wait(1);
    }
    assert_eq!(player.hashes, script::hashes(&steps));
    player.wait(100);
    assert_smooth(&player, start, "first battle");
    assert!(player.longest_thought > 0);
    assert_eq!(player.read_on(), Prompt::Result);

    let mut end = steps[steps.len() - 1].before.clone();
    end.apply(&script::field(MAPS[0]), steps[steps.len() - 1].command)
        .unwrap();
    let progress = super::saves::save_in(player.gba.sram()).progress;
    assert_eq!(progress.scores[0], end.score(Team::Blue).total());

    // The victory is on the cartridge, and opens the second battle but not the third.
    let mut player = player.power_cycle();
    player.choose(Prompt::Title, 0);
    player.choose(Prompt::Battles, 2);
    player.choose(Prompt::Battles, 1);
    assert_eq!(player.asked(), Prompt::Skill);
}

#[test]
fn a_defeat_offers_a_rematch() {
    let mut player = Player::power_on(None);
    player.start(0, Some(Skill::Hard));
    let (field, seed) = (script::field(MAPS[0]), player.telemetry().seed);
    let (steps, winner) = script::play(
        &field,
        Battle::new(&field, &Lineup::EVEN, seed),
        [Skill::Hard; 2],
        u16::MAX,
    );
    assert_eq!(winner, Team::Red);
    play_blue(&mut player, &steps);
    assert_eq!(player.read_on(), Prompt::Result);
    assert_eq!(player.hashes, script::hashes(&steps));

    player.choose(Prompt::Result, 0);
    assert_eq!(player.asked(), Prompt::Page);
    let again = player.telemetry();
    assert_ne!(again.seed, seed);
    assert_eq!(
        again.hash,
        Battle::new(&field, &Lineup::EVEN, again.seed).hash()
    );
}

#[test]
fn two_players_command_both_teams_and_can_undo() {
    let mut player = Player::power_on(None);
    player.start(1, None);
    let (field, start) = (script::field(MAPS[1]), player.gba.frames_run());
    let (steps, _) = script::play(
        &field,
        Battle::new(&field, &Lineup::EVEN, player.telemetry().seed),
        [Skill::Hard; 2],
        0,
    );
    player.holding = Keys::L;
    for (step, next) in steps
        .iter()
        .zip(&steps[1..])
        .take_while(|(step, _)| step.before.turn() <= 12)
    {
        if matches!(step.command, Command::Move(_))
            && !step.before.has_acted()
            && step.before.turn() <= 2
        {
            player.give(&step.before, step.command);
            player.give(&step.before, Command::Undo);
            player.asked();
            assert_eq!(player.telemetry().hash, step.before.hash());
        }
        player.give(&step.before, step.command);
        // The console is asked for when, and only when, the other team is next.
        let is_theirs = next.before.active().team() != step.before.active().team();
        assert_eq!(player.asked() == Prompt::Page, is_theirs);
        player.read_on();
        assert_eq!(player.telemetry().hash, step.hash);
    }
    assert_eq!(player.longest_thought, 0);
    assert_smooth(&player, start, "two players");
}

#[test]
fn the_demo_plays_each_map_after_ten_idle_seconds() {
    let mut player = Player::power_on(None);
    for map in MAPS {
        assert_eq!(player.asked(), Prompt::Title);
        for _ in 0..590 {
            player.wait(1);
            // The other two docks are behind the school.
            assert!(matches!(player.camera().0, None | Some(0 | 1)));
        }
        assert_eq!(player.prompt(), Prompt::Title);
        player.wait(12);
        assert_eq!(player.prompt(), Prompt::None);
        // It skips the opening turns, and changes the map, before the opponent is seen to think.
        for _ in 0..300 {
            if player.prompt() != Prompt::Thinking {
                player.wait(1);
            }
        }
        let (field, start) = (script::field(map), player.gba.frames_run());
        let (steps, _) = script::play(
            &field,
            Battle::new(&field, &Lineup::EVEN, player.telemetry().seed),
            [Skill::Hard; 2],
            0,
        );
        player.longest_thought = 0;
        let mut has_turned = false;
        for _ in 0..500 {
            player.wait(1);
            has_turned |= player.camera().0.is_some_and(|dock| dock != 0);
        }
        assert!(
            has_turned,
            "{map}: the demo does not turn the map by itself"
        );
        player.holding = Keys::R;
        player.wait(2000);
        assert!(player.hashes.len() > 40, "{map}");
        assert_eq!(
            player.hashes,
            script::hashes(&steps[..player.hashes.len()]),
            "{map}"
        );
        assert_smooth(&player, start, map);
        player.holding = Keys::NONE;
        player.press(Keys::START);
    }
}

#[test]
fn eight_megabytes_hold_twelve_angles_a_quarter_of_every_map() {
    assert!(ROM.image().len() <= 8 << 20);
    for name in MAPS {
        assert!(script::map(name).header().turn_steps >= 12, "{name}");
    }
}
