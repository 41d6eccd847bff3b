//! The cut and the background, by the scripts of `scenarios::stress`.

use dimetric_emulator::{Frames, Gba};
use dimetric_rom_tests::{Scenario, grid, project_map, project_sheet, scene, unique_map};
use scenarios::stress::Script;

use crate::row::{Cost, Row};

fn started(scenario: &Scenario) -> Gba {
    let mut gba = scenario.console();
    gba.run_until(400, |gba| gba.values_so_far("shown").len() > 4);
    gba
}

/// The cycles of every trace and copy, and the count of copies, over all four docks.
fn cut_cost(map: &str) -> (u64, u64) {
    let blobs = [project_map(map), project_sheet("kid")];
    let mut gba = Scenario::new(Script::Scatter, &blobs).console();
    gba.start_profile();
    gba.run_until(600, |gba| gba.values_so_far("shown").len() > 160);
    let sum = |values: &[u32]| values.iter().copied().map(u64::from).sum();
    let (cuts, in_frames): (u64, u64) = (sum(gba.values("is cut")), sum(gba.values("recut")));
    // Actors that found no free spot stay where they were, and the frame does not cut those again.
    assert!(
        (in_frames * 9 / 10..2 * in_frames).contains(&cuts),
        "{map}: {cuts}, {in_frames}"
    );
    let caller = &gba
        .symbols()
        .at(gba.values("caller")[0])
        .expect("a function")
        .name;
    let functions = gba.profile().functions();
    let own = functions
        .iter()
        .find(|it| it.0 == *caller)
        .expect("a caller that has run")
        .1;
    (sum(gba.spans("trace")) - own, cuts)
}

pub fn cut() -> Vec<Row> {
    let maps = ["schoolyard", "glen", "town", "millpond", "hilltop"];
    let costs = maps.map(cut_cost);
    for (map, (cycles, cuts)) in maps.iter().zip(costs) {
        assert!(cuts > 300, "{map}: only {cuts} cuts");
        println!("{map}: {cuts} cuts of {} cycles", cycles / cuts);
    }
    let (cycles, cuts) = costs
        .iter()
        .fold((0, 0), |sum, cost| (sum.0 + cost.0, sum.1 + cost.1));
    let worst = costs
        .iter()
        .map(|(cycles, cuts)| cycles / cuts)
        .max()
        .unwrap_or(0);
    let engine = Some(Cost {
        mean: (cycles / cuts) as u32,
        worst: worst as u32,
    });
    vec![Row {
        name: "a 16×32 cut".into(),
        engine,
        target: Some(1725),
        ..Row::default()
    }]
}

fn frames(script: Script, blobs: &[Vec<u8>]) -> Frames {
    started(&Scenario::new(script, blobs)).run(240)
}

pub fn background() -> Vec<Row> {
    let row = |name: &str, frames: &Frames, target| Row {
        name: name.into(),
        engine: Some(frames.into()),
        target,
        ..Row::default()
    };
    // The same blocks around the middle of a small map and a large one.
    let [small, large] = [16, 128].map(|side| {
        let blocks = grid(side, |x, y| {
            if x % 4 == 1 && y % 2 == 1 { "4" } else { "1" }.into()
        });
        frames(
            Script::Pace,
            &[
                scene(&format!("turn_steps = 0\n{blocks}"), 1),
                project_sheet("kid"),
            ],
        )
    });
    vec![
        row(
            "scrolling 8 px diagonally, every tile unique",
            &frames(Script::Scroll, &[unique_map(56)]),
            Some(36_000),
        ),
        row("12 walkers on 16×16 cells", &small, None),
        row(
            "12 walkers on 128×128 cells",
            &large,
            Some(small.mean() * 11 / 10),
        ),
    ]
}
