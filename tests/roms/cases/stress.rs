//! Hard scripts, run on the console and the host at once. The console's assembly must draw what
//! the host's readable twins do.

use super::{assert_same, assert_written_in_vblank};
use dimetric::internal::prelude::*;
use dimetric::{Map, Stats};
use dimetric_emulator::{FRAME_CYCLES, Gba, Keys, Region};
use dimetric_fuzz::dmap;
use dimetric_rom_tests::{
    ON_TIME, Scenario, grid, project_sheet, scene, sheets_of_every_size, unique_map,
};
use scenarios::stress::Script;

/// Runs both for `frames` of the script. Every picture that the console shows, even while it is
/// late with the next, must be the host's.
pub(super) fn compare(scenario: &Scenario, frames: u32) -> (Gba, Vec<Stats>) {
    let (mut gba, mut host, mut stats) = (scenario.console(), scenario.host(), Vec::new());
    let reported = |gba: &Gba| gba.values_so_far("shown").len();
    gba.run_until(400, |gba| reported(gba) > 0);
    gba.watch_writes();
    let mut expected = host.step();
    stats.push(host.stage.stats());
    while stats.len() < frames as usize {
        let frame = gba.step(Keys::NONE);
        if reported(&gba) > stats.len() {
            expected = host.step();
            stats.push(host.stage.stats());
        }
        for (name, figure) in [
            ("recut", host.stage.stats().recut),
            ("put off", host.stage.stats().put_off),
        ] {
            if let Some(&reported) = gba.values_so_far(name).get(stats.len() - 1) {
                assert_eq!(
                    reported,
                    u32::from(figure),
                    "{name} in frame {}: {:?}",
                    stats.len(),
                    host.stage.stats()
                );
            }
        }
        assert_same(
            gba.screen(),
            &expected,
            &format!("frame {}", stats.len()),
            |_, _| true,
        );
        assert!(!frame.overloaded && gba.frames_run() < 20 * frames as usize);
    }
    assert_written_in_vblank(&gba.take_writes());
    (gba, stats)
}

/// Cliffs, water, a tower too tall for a pattern, trees, a thin wall, a bridge and a gate.
pub(super) fn rough_map(side: usize, turn_steps: u8) -> Vec<u8> {
    let height = |x: usize, y: usize| match (x * 7 + y * y * 3 + x * y) % 11 {
        0 => "1~".into(),
        1 => "6".into(),
        n => (2 + n % 2).to_string(),
    };
    let things = r#"
        solid = [
            { shape = "box", at = [1, 1], height = 170 },
            { shape = "box", at = [0, 5], size = [8, 0.125], height = 30, walk = "through" },
            { shape = "box", at = [4, 3], height = 30, switch = "gate", state = "shut" },
        ]
        prop = [{ kind = "tree", at = [[2, 6], [6, 2]] }]
        bridge = [{ at = [1, 7], size = [6, 1], height = 12 }]
        switch = [{ name = "gate", states = ["shut", "open"] }]
    "#;
    scene(
        &format!(
            "turn_steps = {turn_steps}\n{things}\n{}",
            grid(side, height)
        ),
        1,
    )
}

#[test]
fn chaos_looks_the_same_on_the_console_and_the_host() {
    let blobs = [
        vec![rough_map(9, 6), rough_map(24, 0)],
        sheets_of_every_size(),
    ]
    .concat();
    let (gba, stats) = compare(&Scenario::new(Script::Chaos, &blobs), 900);
    let total = |figure: fn(&Stats) -> u16| {
        stats
            .iter()
            .map(|stats| u32::from(figure(stats)))
            .sum::<u32>()
    };
    assert!(total(|stats| stats.recut) > 3000);
    assert!(total(|stats| stats.arbitrated) > 0);
    assert!(total(|stats| stats.put_off) > 1000);
    assert!(total(|stats| stats.shed_for_scanlines) > 0);
    assert!(total(|stats| stats.shed_for_memory) > 0);
    assert!(gba.frames_since(0).most(|frame| frame.scanline_load) <= 1210 - 780);
}

#[test]
fn a_cut_among_towers_too_tall_for_a_pattern_is_the_hosts_and_fits_in_a_frames_margin() {
    // Such a tile has a tower's side against ground far behind it, so the towers ring the walkers.
    let towers = grid(34, |x, y| {
        let is_in_ring = x.abs_diff(17).max(y.abs_diff(17)) > 10;
        if is_in_ring && (3 * x + 7 * y) % 31 == 0 {
            "40"
        } else {
            "1"
        }
        .into()
    });
    let blobs = [
        scene(&format!("turn_steps = 0\n{towers}"), 1),
        project_sheet("kid"),
    ];
    let (gba, _) = compare(&Scenario::new(Script::Scatter, &blobs), 160);
    let mut cycles = gba.spans("trace").to_vec();
    cycles.sort_unstable();
    // An interrupt falls in a few. Those that meet no tall tile take under 3,000.
    let slow = cycles[cycles.len() * 49 / 50];
    println!("{slow} cycles");
    assert!((4000..FRAME_CYCLES - ON_TIME).contains(&slow), "{slow}");
}

#[test]
fn every_stored_version_looks_the_same_on_the_console_and_the_host() {
    for stored in dmap::STORED {
        let (_, stats) = compare(
            &Scenario::new(Script::Swarm, &[stored.to_vec(), project_sheet("kid")]),
            40,
        );
        assert!(stats.iter().map(|stats| stats.recut).sum::<u16>() > 40);
    }
}

#[test]
fn a_turn_of_each_quality_looks_the_same_and_drops_no_frame() {
    let maps = ["coarse", "normal", "fine", "exact"].map(|quality| {
        // Two bytes have no room for the heights of a map with a tall tower.
        let tower = if quality == "normal" { 1 } else { 50 };
        let height = |x, y| {
            if (x, y) == (4, 4) {
                tower
            } else {
                1 + (x * 7 + y * y) % 4
            }
        };
        let hills = grid(12, |x, y| height(x, y).to_string());
        scene(
            &format!("turn_steps = 6\nturn_quality = '{quality}'\n{hills}"),
            1,
        )
    });
    let scenario = Scenario::new(
        Script::Visit,
        &[&maps[..], &[project_sheet("kid")]].concat(),
    );
    let (gba, _) = compare(&scenario, 4 * scenarios::stress::VISIT_FRAMES);
    assert_eq!(gba.frames_since(gba.frames_run() - 96).never_idle(), 0);
}

#[test]
fn agb_never_hands_out_the_screenblock_that_holds_map_tiles() {
    let mut gba = Scenario::new(Script::Greedy, &[rough_map(9, 0)]).console();
    gba.allow_errors();
    gba.run_until(60, |gba| !gba.errors().is_empty());
    assert_eq!(gba.values("screenblocks"), [1, 2, 3, 4, 5, 6]);
}

#[test]
fn a_late_frame_waits_for_vblank() {
    let (gba, _) = compare(
        &Scenario::new(Script::Late, &[rough_map(16, 0), project_sheet("kid")]),
        130,
    );
    // Five frames in thirteen are late, and each costs one more frame and no more.
    let first = gba
        .frames_since(0)
        .iter()
        .position(|frame| frame.objects > 0)
        .unwrap();
    assert!(
        (178..=181).contains(&(gba.frames_run() - first)),
        "{}",
        gba.frames_run() - first
    );
}

#[test]
fn the_largest_map_streams_with_every_tile_unique_in_96_kb() {
    let scenario = Scenario::new(Script::Scroll, &[unique_map(128)]);
    let (gba, stats) = compare(&scenario, 90);
    assert!(
        stats[1..]
            .iter()
            .all(|stats| stats.background_tiles == 31 + 21 - 1)
    );
    assert_eq!(gba.frames_since(gba.frames_run() - 80).never_idle(), 0);
    assert!(gba.bios_calls(0x11) > 0, "the BIOS unpacks the heights");

    // A stage of 128 sprites, a path finder, and agb's own statics; then as much as its heap has ever held.
    let statics = gba.symbols().bytes_in(Region::Ewram) as usize;
    assert!(gba.symbols().bytes_named(Region::Ewram, "FINDER") > 20_000);
    let [noise, now] = [&scenario.console(), &gba].map(|it| it.read(0x0200_0000, 256 << 10));
    let heap = 1 + (0..now.len()).rfind(|&at| now[at] != noise[at]).unwrap() - statics;
    println!("EWRAM: {statics} bytes of statics, and {heap} of heap");
    assert!(statics <= 96 * 1024 && (2048..=5 * 1024).contains(&heap));
}

/// The assembly does its own bounds checks. The map ends the cartridge, so mGBA calls a read past
/// it a game error, as it does one of unmapped memory.
#[test]
fn a_damaged_map_is_never_read_out_of_bounds() {
    let kid = project_sheet("kid");
    let (mut random, mut played, mut cuts) = (fastrand::Rng::with_seed(2), 0, 0);
    let parts = |which| (0..dmap::part_count(which) as u8).map(move |part| (which, part));
    let parts = [0, 1, 2, 3].into_iter().flat_map(parts);
    for ((which, part), kind) in parts.flat_map(|part| [0, 1, 2].map(|kind| (part, kind))) {
        // Every word of one part has the same bits flipped. Indices lie in the upper ones.
        let flips = [0xFFFF_0000, random.u32(..), 1 << random.u8(..32)][kind];
        let input = [[which, part, 0, 0, 3].as_slice(), &flips.to_le_bytes()].concat();
        let words = dmap::damaged(&input);
        let opens = |map: Map| map.terrain().is_ok_and(|source| source.validate().is_ok());
        if Map::from_bytes(bytemuck::cast_slice(&words)).is_ok_and(opens) {
            let blobs = [kid.clone(), bytemuck::cast_slice(&words).to_vec()];
            let mut gba = Scenario::new(Script::Swarm, &blobs).console();
            gba.stop_drawing();
            gba.run_until(400, |gba| gba.values_so_far("shown").len() >= 24);
            cuts += gba.values("recut").iter().sum::<u32>();
            played += 1;
        }
    }
    assert!(played > 150 && cuts > 6000, "{played} maps, {cuts} cuts");
}
