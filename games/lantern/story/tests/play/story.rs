//! The game on the host.

use crate::bot::Bot;
use crate::{PLAYTHROUGH, finish, mash, play};
use dimetric_kit::host::Sram;
use dimetric_kit::{Buttons, Key, Prompt};
use lantern_story::{EMBERS, KEYS, MAPS, tag};
use std::collections::BTreeSet;
use std::path::Path;

#[test]
fn the_story_is_played_to_its_end_through_every_map_and_every_chest() {
    let played = &*PLAYTHROUGH;
    println!(
        "{} frames, {} pages, {} visits",
        played.frames,
        played.pages.len(),
        played.visits.len()
    );
    assert_eq!(
        BTreeSet::from_iter(played.visits.iter().map(|it| it.map)),
        BTreeSet::from_iter(MAPS.iter().map(|it| it.name()))
    );
    assert!(MAPS.iter().filter(|it| it.only_dock().is_none()).count() >= 20);
    assert_eq!([EMBERS, KEYS].map(|key| played.progress.count(key)), [3, 0]);
    for map in MAPS {
        for marker in map
            .markers()
            .filter(|it| ["chest", "spark"].contains(&it.name))
        {
            assert!(
                played.progress.has(Key::of(map, &marker)),
                "{map:?}: {marker:?} was not reached"
            );
        }
    }
    assert!(played.frames >= 30_000, "{}", played.frames);
}

/// Set `MASHES` to try more than one seed from each map.
#[test]
fn after_random_buttons_on_any_map_the_story_can_go_on() {
    let (mut seen, seeds) = (
        BTreeSet::new(),
        std::env::var("MASHES").map_or(1, |it| it.parse().unwrap()),
    );
    for arrival in PLAYTHROUGH.visits.iter().filter(|it| seen.insert(it.map)) {
        for seed in 0..seeds {
            println!("{}, seed {seed}", arrival.map);
            let (mut random, mut bot, leg) = (
                fastrand::Rng::with_seed(seed + arrival.reads as u64),
                Bot::new(arrival.leg),
                arrival.leg,
            );
            play(&Sram::new(&arrival.sram), move |sight| match sight.prompt {
                // It keeps to this game.
                Prompt::Menu(..) if sight.backdrop.is_some() => Some(sight.read_on()),
                _ if sight.frames < 5000 => Some(mash(&mut random, sight.held)),
                Prompt::Menu(labels, 1..) if labels[0] == "Go on" => Some(sight.tap(Buttons::B)),
                // Having done this leg and the next, it is back on the way that the whole story took.
                _ if bot.leg == leg + 2 => None,
                _ => finish(&mut bot, sight),
            });
        }
    }
}

#[test]
fn skipping_the_opening_leaves_her_where_watching_it_does() {
    let [watched, skipped] = [false, true].map(|skips| {
        let console = play(&Sram::new(&[]), move |sight| match sight.prompt {
            Prompt::Play => None,
            Prompt::Page(_) if skips => Some(Buttons::START),
            _ => Some(sight.read_on()),
        });
        let her = console
            .stage
            .actors()
            .find(|it| it.tag() == tag::TILLY)
            .unwrap();
        (
            (
                her.position(),
                her.facing(),
                console.stage.dock(),
                console.progress.clone(),
            ),
            console.machine.frames,
        )
    });
    assert_eq!(watched.0, skipped.0);
    assert_eq!(
        watched.0.0,
        lantern_story::maps::SQUARE
            .marker("lookout")
            .unwrap()
            .position
    );
    assert!(
        watched.1 > 4 * skipped.1,
        "{} and {} frames",
        watched.1,
        skipped.1
    );
}

#[test]
fn its_own_code_is_short_and_plain() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = ["src", "../src"]
        .into_iter()
        .flat_map(|it| std::fs::read_dir(folder.join(it)).unwrap())
        .map(|it| it.unwrap().path());
    let code = String::from_iter(
        files
            .chain([folder.join("build.rs")])
            .map(|it| std::fs::read_to_string(it).unwrap()),
    );
    println!("{} lines", code.lines().count());
    assert!(code.lines().count() <= 2000);
    assert_eq!(
        ["unsafe", "internal", "cycles_left", "commit_with"].map(|word| code.contains(word)),
        [false; 4]
    );
}
