//! The BIOS against the engine's decoder, and the pathfinder's assembly against its twins.

use scenarios::trials;

use dimetric::path::PathFinder;
use dimetric_emulator::Gba;

#[test]
fn the_console_agrees_with_the_host_and_keeps_to_its_budgets() {
    let mut gba = Gba::boot("path_twins");
    gba.run_to_finish(3000);

    let mut streams = Vec::new();
    trials::streams(&mut |digest| streams.push(digest));
    assert_eq!(gba.values("stream"), streams);
    assert!(gba.bios_calls(0x11) >= trials::STREAMS);

    let mut searches = Vec::new();
    trials::searches(
        &mut PathFinder::new(),
        &mut PathFinder::resume,
        &mut |digest| searches.push(digest),
    );
    assert_eq!(gba.values("search"), searches);
    let found = searches
        .iter()
        .filter(|&&digest| digest != trials::FAILED)
        .count();
    assert!(found > 50, "{found}");

    let calls = || gba.spans("resume").iter().zip(gba.values("budget"));
    let over: Vec<_> = calls().filter(|(spent, budget)| spent > budget).collect();
    assert!(over.is_empty(), "{over:?}");
    // A search that did next to nothing in each call would keep to any budget.
    let (spent, given) = calls().fold((0, 0), |sum, call| (sum.0 + call.0, sum.1 + call.1));
    assert!(
        calls().count() > 500 && spent > given / 2,
        "{spent} of {given}"
    );
}
