//! The box sorter on the workload in `tests/scenarios/src/warehouse.rs`.

use dimetric_emulator::Gba;

use crate::row::Row;

pub fn measure() -> Vec<Row> {
    let mut gba = Gba::boot("sorter");
    gba.run_to_finish(600);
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
    .into()
}
