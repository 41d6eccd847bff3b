//! The box sorter on the workload in `tests/scenarios/src/warehouse.rs`.

use dimetric_emulator::Gba;
use dimetric_rom_tests::ON_TIME;

use scenarios::warehouse::CIRCLE_FRAMES;

use crate::row::Row;

pub fn measure() -> Vec<Row> {
    let mut gba = Gba::boot("sorter");
    let circles = [0, 1].map(|map| circle(&mut gba, map));
    gba.run_to_finish(60);
    assert!(gba.values("relinked").iter().all(|&boxes| boxes == 8));
    assert!(gba.values("compared").iter().all(|&pairs| pairs >= 32));
    let row = |(name, span, target): (&str, _, _)| Row {
        name: name.into(),
        engine: Some(gba.spans(span).into()),
        target,
        ..Row::default()
    };
    [
        ("64 boxes, 8 moving", "moving", Some(40_000)),
        ("64 boxes, still", "still", None),
        ("64 boxes, a new angle", "turning", None),
    ]
    .map(row)
    .into_iter()
    .chain(circles)
    .collect()
}

/// The whole frames in which a stage with those boxes turns right round.
fn circle(gba: &mut Gba, map: usize) -> Row {
    let name = format!(
        "64 boxes turning, {}",
        ["on open ground", "in the town"][map]
    );
    let reports = CIRCLE_FRAMES as usize + 1;
    // The frame of the last report also sets up the next scene.
    let [_, frames] = [map * reports + 1, (map + 1) * reports - 1]
        .map(|count| gba.run_until(1000, |gba| gba.values_so_far("in sight").len() >= count));
    assert!(
        frames.worst() <= ON_TIME && frames.len() == reports - 2,
        "{name}: {frames}"
    );
    assert!(gba.values("in sight").iter().all(|&boxes| boxes == 64));
    Row {
        name,
        engine: Some((&frames).into()),
        ..Row::default()
    }
}
