//! Solid walkers, queries, and the searches that are not the window's, from the ROM `bodies`.

use dimetric_emulator::Gba;

use crate::row::Row;

/// The least budget of a search's slice, and the most that it may go over that.
const SLICE: u32 = dimetric::path::MIN_BUDGET + dimetric::path::STOREYS_OVERRUN;

fn mean(spans: &[u32]) -> u32 {
    spans.iter().sum::<u32>() / spans.len() as u32
}

pub fn measure() -> Vec<Row> {
    let mut gba = Gba::boot("bodies");
    gba.stop_drawing();
    gba.run_to_finish(30_000);
    let mut rows = Vec::new();
    for kind in ["steered", "routed"] {
        let mut extras = Vec::new();
        for count in [16, 32, 64, 128] {
            let [plain, solid] = [false, true].map(|it| format!("{count} {kind} {it}"));
            // Each run reports its touches, and then its arrivals.
            let total = |name, first| gba.values(name)[first..].iter().step_by(2).sum::<u32>();
            let (touches, extra) = (
                total(&solid, 0),
                mean(gba.spans(&solid)) - mean(gba.spans(&plain)),
            );
            println!(
                "bodies: {count} {kind}: {extra} cycles more; {touches} touches; arrivals {} for {}",
                total(&solid, 1),
                total(&plain, 1)
            );
            let runs = gba.values(&solid).len() as u32 / 2;
            assert!(touches >= runs * 2 * count, "the walkers hardly meet");
            extras.push(extra);
            rows.push(Row {
                name: format!("{count} solid walkers, {kind}"),
                engine: Some(gba.spans(&solid).into()),
                baseline: Some(gba.spans(&plain).into()),
                target: (count == 32).then(|| mean(gba.spans(&plain)) + 20_000),
            });
        }
        // They meet by chance, so four times the walkers may cost a tenth more than four times as much.
        // Only the 128 are as crowded as the 32: in a larger square each meets more.
        assert!(extras[3] * 10 <= extras[1] * 44, "{kind}: {extras:?}");
    }
    let slice = gba.spans("a slice").iter().max();
    assert!(slice <= Some(&SLICE), "a slice took {slice:?}");
    let row = |(name, span, target): (&str, _, _)| Row {
        name: name.into(),
        engine: Some(gba.spans(span).into()),
        target,
        ..Row::default()
    };
    let others = [
        ("who is near a point, of 128", "near", Some(3_000)),
        ("who is in a volume, of 128", "in", Some(3_000)),
        ("who is in front, of 128", "in front", Some(3_000)),
        (
            "a path across one storey of the tower",
            "across a storey",
            None,
        ),
        ("a path up its four storeys", "up the tower", None),
        ("a journey across 128×128 cells", "across the map", None),
        ("the same, round the end of a wall", "round the wall", None),
        (
            "one resume of those, with a budget of 24,000",
            "a slice",
            None,
        ),
    ];
    rows.extend(others.map(row));
    rows
}
