//! The streamed background, against the baked picture read pixel by pixel.

use super::{RED, Random, Set, count, field, grid, support};
use dimetric::host::Pixels;
use dimetric::internal::MapState;
use dimetric::internal::prelude::*;
use dimetric::space::{Dock, Turn, ViewPos, WorldPos};
use dimetric::{Event, Map};

/// Random heights make nearly every tile unique. Every fifth cell is animated water.
fn noise(side: usize, turn_steps: u8) -> Map<'static> {
    let mut random = Random(side as u64);
    let mut cell = |_| {
        format!(
            "{}{}",
            1 + random.below(9),
            if random.below(5) == 0 { "~" } else { "" }
        )
    };
    let rows: Vec<String> = (0..side)
        .map(|_| (0..side).map(&mut cell).collect::<Vec<_>>().join(","))
        .collect();
    support::map_from_csv(&rows.join("\n"), turn_steps)
}

fn baked_picture(set: &Set, scenery: &MapState) -> Vec<u16> {
    let ((view, corner), map) = (set.stage.view(), set.stage.map());
    let [palette, sky] = [map.header().palette, map.header().sky]
        .map(|span| span.get::<u16>(map.as_bytes()).unwrap());
    let pixel = |(x, y): (i32, i32)| match view
        .colour_at(ViewPos::new(corner.x + x, corner.y + y), scenery)
    {
        0 => *sky.get(y as usize).unwrap_or(&palette[0]),
        index => palette[usize::from(index)],
    };
    (0..160)
        .flat_map(|y| (0..240).map(move |x| (x, y)))
        .map(pixel)
        .collect()
}

fn scenery_after(map: &Map, ticks: usize) -> MapState {
    let header = map.header();
    map.first_state()
        .at_phase((ticks / usize::from(header.phase_ticks) % usize::from(header.phases)) as u8)
}

#[test]
fn any_camera_path_over_noise_and_water_shows_the_baked_picture() {
    let map = noise(32, 0);
    assert!(map.header().phases > 1);
    let (mut set, mut random, mut at) = (Set::new(&map), Random(4), [256, 256]);
    for tick in 1..=600 {
        // Creeping, scrolling, leaping most of a screen, and far jumps; past the map's edges too.
        let reach = [2, 9, 20, 130, 600][tick / 10 % 5];
        at = at.map(|along| (along + random.below(2 * reach + 1) - reach).clamp(-100, 612));
        set.look(
            Dock::new((tick / 150) as u8),
            WorldPos::new(at[0], at[1], 0),
        );
        assert!(
            set.step()[..] == baked_picture(&set, &scenery_after(&map, tick)),
            "tick {tick}"
        );
    }
}

#[test]
fn with_a_limit_a_lake_catches_up_within_a_few_frames() {
    let map = support::map_from_csv(&vec![["1~"; 16].join(","); 16].join("\n"), 0);
    let (mut set, mut behind, mut longest) = (Set::new(&map), 0, 0);
    set.stage.set_animation_limit(120);
    for tick in 1..=200 {
        set.look(Dock::new(0), WorldPos::new(100 + tick as i32 / 4, 128, 0));
        let is_behind = set.step()[..] != baked_picture(&set, &scenery_after(&map, tick));
        behind = if is_behind { behind + 1 } else { 0 };
        longest = longest.max(behind);
        assert!(
            tick == 1 || set.stage.stats().background_tiles < 200,
            "tick {tick}"
        );
    }
    assert!((1..=6).contains(&longest), "{longest}");
}

#[test]
fn a_turn_over_noise_corrupts_no_tile() {
    let map = noise(12, 8);
    let mut set = Set::new(&map);
    for tick in 1..=120 {
        set.stage.turn(Turn::Left);
        assert!(
            set.step()[..] == baked_picture(&set, &scenery_after(&map, tick)),
            "tick {tick}"
        );
    }
}

fn brightest(pixels: &Pixels) -> u16 {
    pixels
        .iter()
        .flat_map(|pixel| [0, 5, 10].map(|at| pixel >> at & 31))
        .max()
        .unwrap()
}

#[test]
fn changing_map_fades_through_black_and_leaves_nothing_behind() {
    let maps = [
        field(6, ""),
        support::map_from_toml(&format!(
            "turn_steps = 4\nsky = [\"#804020\", \"#204080\"]\n{}",
            grid(9, |x, y| 1 + x * y % 3)
        )),
    ];
    let (sheet, spot) = (
        support::plain_sheet([16, 32], RED),
        WorldPos::new(40, 40, 20),
    );
    let fresh = |map| {
        let mut set = Set::new(map);
        set.look(Dock::new(0), spot);
        set.spawn(&sheet, spot);
        set
    };
    let mut set = fresh(&maps[0]);
    for round in 1..=40 {
        let mut last = brightest(&set.draw());
        set.stage.change_map(&maps[round % 2]).unwrap();
        while set.stage.next_event() != Some(Event::MapChanged) {
            let now = brightest(&set.step());
            assert!(now < last || last == 0);
            last = now;
        }
        assert_eq!(last, 0, "the game moves its actors in the dark");
        while set.stage.is_fading() {
            set.step();
        }
        let pixels = set.draw();
        assert!(pixels == fresh(&maps[round % 2]).draw() && count(&pixels, RED) == 512);
    }
}

#[test]
fn two_stages_can_take_turns_on_one_screen() {
    let mut sets = [field(6, ""), noise(8, 0)].map(|map| Set::new(&map));
    sets[0].spawn(
        &support::plain_sheet([16, 32], RED),
        WorldPos::new(40, 40, 6),
    );
    sets[1].spawn(&support::project_sheet("kid"), WorldPos::new(70, 70, 60));
    let pictures = sets.each_mut().map(Set::draw);
    let mut shared = dimetric::host::Renderer::new(dimetric::Reserve::NONE).unwrap();
    for which in [0, 1, 1, 0, 0, 1] {
        assert!(*shared.draw(&mut sets[which].stage) == *pictures[which]);
    }
}
