//! The turn's steps against the ROM budget, and the report.

use crate::{YARD, bake, flat, scene};
use dimetric_bake::Options;
use dimetric_bake::internal::{Stage, bake_scene, bake_scene_watched, report};

#[test]
fn the_default_turn_loses_steps_to_fit_the_budget_and_says_so() {
    let mut scene = scene(YARD);
    let full = bake_scene(&scene, &Options::default()).unwrap();
    assert_eq!((report(&full).turn_steps, full.warnings()), (12, &[][..]));
    for (twelfths, steps, message) in [(8, 6..=8, "not 12, to fit"), (3, 0..=0, "fades")] {
        let budget = full.bytes().len() * twelfths / 12;
        scene.rom_budget = Some(budget as u64);
        let baked = bake_scene(&scene, &Options::default()).unwrap();
        assert!(baked.bytes().len() <= budget);
        assert!(
            steps.contains(&report(&baked).turn_steps),
            "{}",
            report(&baked)
        );
        assert!(
            baked.warnings()[0].contains(message),
            "{:?}",
            baked.warnings()
        );
        assert!(baked.bytes() == bake(&scene, report(&baked).turn_steps).bytes());
    }
}

#[test]
fn steps_that_the_author_chose_are_kept_with_a_warning() {
    let scene = scene(&format!("turn_steps = 5\nrom_budget_kb = 20\n{}", flat(4)));
    let baked = bake_scene(&scene, &Options::default()).unwrap();
    assert_eq!(report(&baked).turn_steps, 5);
    assert!(baked.warnings()[0].contains("more than its ROM budget of 20 KB"));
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
    // Only the views' headers are outside the turn's price.
    let extra = eight.rom.used - four.rom.used - (eight.turn_bytes - four.turn_bytes);
    assert_eq!(extra, 16 * size_of::<dimetric::map::format::ViewHeader>());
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
    assert!((0..=16).all(|done| heard.contains(&Stage::Views { done, total: 16 })));
    assert_eq!(heard.last(), Some(&Stage::Packing));
}
