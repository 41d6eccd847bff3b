//! Searches and movement, as `tests/console/src/bin/path_speed` times them.

use dimetric_emulator::{Gba, Region};

use crate::row::{Cost, Row};

const CROWD: u32 = 96;
const BUDGET: u32 = 50_000;

pub fn measure() -> Vec<Row> {
    let mut gba = Gba::boot("path_speed");
    gba.run_to_finish(3000);
    let cost = |span| Cost::from(gba.spans(span));
    assert!(
        gba.spans("across").len() >= 6,
        "too few maps have a way through"
    );
    assert!(cost("resume").worst <= BUDGET, "{:?}", cost("resume"));

    assert!(cost("short").worst <= 150_000, "{:?}", cost("short"));

    let iwram = [
        "dimetric_expand",
        "dimetric_read_rows",
        "dimetric_write_nodes",
        "dimetric::path",
        "dimetric::terrain",
        "dimetric::motion",
    ]
    .map(|name| gba.symbols().bytes_named(Region::Iwram, name));
    assert!(
        (2000..=3072).contains(&iwram.iter().sum::<u32>()),
        "{iwram:?}"
    );

    let row = |name: &str, span| Row {
        name: name.into(),
        engine: Some(cost(span)),
        ..Row::default()
    };
    let each = |name, span| {
        let Cost { mean, worst } = cost(span);
        Row {
            engine: Some(Cost {
                mean: mean / CROWD,
                worst: worst / CROWD,
            }),
            ..row(name, span)
        }
    };
    vec![
        Row {
            baseline: Some(cost("textbook across")),
            target: Some(cost("textbook across").mean / 8),
            ..row("64×64, 25% obstacles", "across")
        },
        Row {
            baseline: Some(cost("textbook no way")),
            ..row("the same, with no way through", "no way")
        },
        row("one resume, with a budget of 50,000", "resume"),
        row("a path 3 cells by 2, on open ground", "open"),
        row("the same, on rough ground", "short"),
        row("the same, to a point off a cell's middle", "off centre"),
        row("a field of 4 cells' range, on rough ground", "field"),
        Row {
            target: Some(350),
            ..each("a tick on a route", "follow")
        },
        each("a tick steered, with collision", "steer"),
        each("a tick at rest", "rest"),
        each("the floor under a footprint", "z_occ"),
    ]
}
