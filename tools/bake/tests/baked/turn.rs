//! The turn's steps against the ROM budget, and the report.

use crate::{YARD, bake, bake_at, bake_exact, flat, scene};
use dimetric::internal::prelude::*;
use dimetric_bake::internal::{Stage, bake_scene, bake_scene_watched, report};
use dimetric_bake::{Options, TurnQuality};

#[test]
fn the_default_turn_loses_quality_then_steps_to_fit_the_budget_and_says_so() {
    let mut scene = scene(YARD);
    let full = bake_scene(&scene, &Options::default()).unwrap();
    assert_eq!((report(&full).turn_steps, full.warnings()), (12, &[][..]));
    let size = |steps| bake_at(&scene, steps, TurnQuality::Coarse).bytes().len();
    for (budget, steps, message) in [
        (size(12) + 1000, 12..=12, "is coarse, not normal, to fit"),
        (size(8), 6..=8, "not 12, to fit"),
        (size(4) - 1, 0..=0, "fades"),
    ] {
        scene.rom_budget = Some(budget as u64);
        let baked = bake_scene(&scene, &Options::default()).unwrap();
        let found = report(&baked);
        assert!(
            found.rom.used <= budget && steps.contains(&found.turn_steps),
            "{found}"
        );
        assert!(
            baked.warnings()[0].contains(message),
            "{:?}",
            baked.warnings()
        );
        assert!(baked.bytes() == bake_at(&scene, found.turn_steps, TurnQuality::Coarse).bytes());
    }
}

#[test]
fn steps_that_the_author_chose_are_kept_with_a_warning() {
    let scene = scene(&format!("turn_steps = 5\nrom_budget_kb = 20\n{}", flat(4)));
    let baked = bake_scene(&scene, &Options::default()).unwrap();
    assert_eq!(report(&baked).turn_steps, 5);
    assert!(baked.warnings()[1].contains("more than its ROM budget of 20 KB"));
}

#[test]
fn under_four_steps_is_a_fade_and_over_sixteen_an_error() {
    let scene = scene(&flat(2));
    let baked = bake(&scene, 3);
    assert_eq!(baked.map().header().turn_steps, 1);
    assert!(baked.warnings()[0].contains("fades"));
    let error = bake_scene(&scene, &Options::default().turn_steps(17)).unwrap_err();
    assert!(error.cause().contains("0 to 16 steps"));
}

#[test]
fn the_report_accounts_for_the_rom_and_prices_the_turn() {
    let scene = scene(YARD);
    let [four, eight] = [4, 8].map(|steps| report(&bake(&scene, steps)));
    assert_eq!(
        four.parts.iter().map(|part| part.1).sum::<usize>(),
        four.rom.used
    );
    assert!(four.parts.last().unwrap().1 < 4096, "{four}");
    let docks = report(&bake(&scene, 0)).rom.used;
    for turning in [four, eight, report(&bake_exact(&scene, 4))] {
        assert_eq!(turning.turn_bytes, turning.rom.used - docks);
    }
    let large = report(&bake(&crate::scene(&flat(20)), 0));
    assert_eq!((large.vram.used, large.turn_bytes), (31 * 21 * 64, 0));
}

#[test]
fn a_bake_tells_its_stages_and_counts_every_view() {
    let heard = std::sync::Mutex::new(Vec::new());
    let hear = |stage| heard.lock().unwrap().push(stage);
    bake_scene_watched(&scene(&flat(2)), &Options::default().turn_steps(4), &hear).unwrap();
    let heard = heard.into_inner().unwrap();
    assert_eq!(heard[..2], [Stage::Terrain, Stage::Light]);
    assert!((0..=4).all(|done| heard.contains(&Stage::Docks { done, total: 4 })));
    assert!((0..=12).all(|done| heard.contains(&Stage::Views { done, total: 12 })));
    assert_eq!(heard.last(), Some(&Stage::Packing));
}
