//! Fades, tints, flashes and translucency.

use crate::{BLUE, GREEN, RED, Set, count, field, grid, support};
use dimetric::host::Pixels;
use dimetric::space::{Turn, WorldPos};
use dimetric::{ActorId, Colour, Event, Layer, Reserve};

const NIGHT: Colour = Colour::rgb(64, 128, 255);
const AT: WorldPos = WorldPos::new(48, 48, 6);

fn channels(colour: u16) -> [f64; 3] {
    [0, 5, 10].map(|at| f64::from(colour >> at & 31))
}

/// Each channel of each pixel is within a level of what `change` makes of it.
#[track_caller]
fn assert_changed(before: &Pixels, after: &Pixels, change: impl Fn(usize, f64) -> f64) {
    for (&from, &to) in before.iter().zip(after) {
        for (channel, level) in channels(from).into_iter().enumerate() {
            let error = change(channel, level) - channels(to)[channel];
            assert!(error.abs() <= 1.0, "{from:04x} became {to:04x}");
        }
    }
}

/// A field under a sky, with a white square on it.
fn with_actor() -> (Set, ActorId) {
    let mut set = Set::new(&field(6, ""));
    let actor = set.spawn(&support::plain_sheet([16, 16], 0x7FFF), AT);
    (set, actor)
}

#[test]
fn a_fade_goes_evenly_to_its_colour_stays_and_comes_back() {
    let (mut set, _) = with_actor();
    let (plain, colour) = (set.draw(), Colour::rgb(255, 128, 16));
    let target = channels(colour.into());
    set.stage.fade_to(colour, 10);
    for tick in 1..=10 {
        assert!(set.stage.is_fading());
        let share = f64::from(tick) / 10.0;
        assert_changed(&plain, &set.step(), |n, level| {
            level + (target[n] - level) * share
        });
    }
    assert!(!set.stage.is_fading());
    (0..300).for_each(|_| set.stage.tick());
    assert_eq!(set.count(colour.into()), plain.len());

    set.stage.fade_in(255);
    (0..255).for_each(|_| set.stage.tick());
    assert!(!set.stage.is_fading() && set.draw() == plain);
    set.stage.fade_to(Colour::BLACK, 0);
    assert!(!set.stage.is_fading() && set.count(0) == plain.len());
}

#[test]
fn a_change_of_map_fades_through_the_chosen_colour_or_hides_behind_a_fade() {
    let (mut set, _) = with_actor();
    let (plain, map) = (set.draw(), set.stage.map());
    let change = |set: &mut Set| {
        set.stage.change_map(&map).unwrap();
        (1..).find(|_| {
            set.stage.tick();
            set.stage.next_event() == Some(Event::MapChanged)
        })
    };
    set.stage.set_fade_colour(RED.into());
    assert_eq!(change(&mut set), Some(9));
    assert_eq!(set.count(RED), plain.len());
    (0..8).for_each(|_| set.stage.tick());
    assert!(set.draw() == plain);

    set.stage.fade_to(BLUE.into(), 0);
    assert_eq!(change(&mut set), Some(2));
    assert_eq!(set.count(BLUE), plain.len());
    set.stage.fade_in(0);
    assert!(!set.stage.is_fading() && set.draw() == plain);
}

#[test]
fn a_tint_glides_multiplies_everything_and_outlasts_a_change_of_map() {
    let (mut set, _) = with_actor();
    let (plain, tint) = (set.draw(), channels(NIGHT.into()));
    set.stage.set_tint(NIGHT, 4);
    for tick in 1..=4 {
        let gain = |n: usize| 1.0 + (tint[n] / 31.0 - 1.0) * f64::from(tick) / 4.0;
        assert_changed(&plain, &set.step(), |n, level| level * gain(n));
        assert!(!set.stage.is_fading());
    }
    let tinted = set.draw();
    assert_eq!(count(&tinted, NIGHT.into()), 256);
    set.stage.change_map(&set.stage.map()).unwrap();
    (0..20).for_each(|_| set.stage.tick());
    assert!(set.draw() == tinted);
    set.stage.set_tint(Colour::WHITE, 0);
    assert!(set.draw() == plain);
}

#[test]
fn only_what_glows_is_spared_by_a_tint_in_every_view_of_a_turn() {
    // The wall is one level from the lamp, so that some of their shades would be the same.
    let solid = |name, at, colour| {
        format!(
            "[[solid]]\nname = '{name}'\nshape = 'cylinder'\nat = {at}\nheight = 20\nmaterial = '{colour}'\n"
        )
    };
    let map = support::map_from_toml(&format!(
        "turn_steps = 4\n{}[light]\nglow = ['#f8d878']\n{}{}",
        grid(6, |_, _| 1),
        solid("lamp", "[0, 0]", "#f8d878"),
        solid("wall", "[5, 5]", "#f8d070"),
    ));
    let mut set = Set::new(&map);
    set.stage.set_tint(Colour::BLACK, 0);
    set.stage.turn(Turn::Right);
    while set.stage.is_turning() {
        let picture = set.step();
        let foot = set.stage.to_screen(WorldPos::new(8, 8, 6));
        let lit = (0..).zip(picture.iter()).filter(|(_, pixel)| **pixel != 0);
        let away = Vec::from_iter(lit.map(|(n, _)| (n % 240 - foot.x, n / 240 - foot.y)));
        assert!(away.len() > 450, "{}", away.len());
        assert!(
            away.iter()
                .all(|(x, y)| x.abs() <= 16 && (-32..=12).contains(y))
        );
    }

    // Each of its shades is as it was, and a fade still takes them.
    let dark = set.draw();
    set.stage.set_tint(Colour::WHITE, 0);
    let mut shades = std::collections::BTreeSet::new();
    for (&dark, &plain) in dark.iter().zip(set.draw().iter()).filter(|it| *it.0 != 0) {
        assert_eq!(dark, plain);
        shades.insert(dark);
    }
    assert!(shades.len() >= 3);
    set.stage.fade_to(Colour::BLACK, 0);
    assert_eq!(set.count(0), dark.len());
}

#[test]
fn a_sheets_glowing_colours_are_spared_in_each_of_its_palettes() {
    let toml = "glow = ['#ff0000']\n[palettes.other]\n'#ff0000' = '#0000ff'";
    let halves = |_, x, _| Some(if x < 8 { RED } else { GREEN });
    let sheet = support::sheet_from_pixels([16, 16], [8, 16], 1, toml, halves);
    let mut set = Set::new(&field(6, ""));
    let actor = set.spawn(&sheet, AT);
    set.stage.set_tint(Colour::BLACK, 0);
    assert_eq!([set.count(RED), set.count(0)], [128, 240 * 160 - 128]);
    set.actor(actor).set_palette("other").unwrap();
    assert_eq!([set.count(BLUE), set.count(0)], [128, 240 * 160 - 128]);
}

#[test]
fn a_flash_takes_one_actor_and_what_it_holds_for_its_ticks() {
    let mut set = Set::new(&field(6, ""));
    let [small, large] = [[8, 8], [80, 16]].map(|size| support::plain_sheet(size, GREEN));
    let actor = set.spawn(&large, AT);
    set.actor(actor)
        .attach(&small, [0, -20], Layer::Behind)
        .unwrap();
    set.spawn(&small, WorldPos::new(80, 80, 6));
    let plain = set.draw();
    set.actor(actor).flash(RED.into(), 3);
    for _ in 0..3 {
        let picture = set.step();
        assert_eq!(
            [RED, GREEN].map(|it| count(&picture, it)),
            [80 * 16 + 64, 64]
        );
    }
    assert!(set.step() == plain);

    set.stage.set_tint(NIGHT, 0);
    set.actor(actor).flash(RED.into(), 200);
    assert_eq!(set.count(RED), 80 * 16 + 64);
    set.actor(actor).flash(RED.into(), 0);
    assert_eq!(set.count(RED), 0);
}

#[test]
fn a_ninth_flash_ends_the_one_nearest_its_end_and_a_crowd_shares_one() {
    let mut set = Set::new(&field(6, ""));
    let sheet = support::plain_sheet([8, 8], GREEN);
    let actors = Vec::from_iter((0..12).map(|n| set.spawn(&sheet, WorldPos::new(8 * n, 40, 6))));
    for (ticks, &actor) in (10..).zip(&actors[..9]) {
        set.actor(actor)
            .flash((RED - u16::from(ticks)).into(), ticks);
    }
    let shown = Vec::from_iter((10..19).map(|ticks| set.count(RED - ticks)));
    assert_eq!(shown, [0, 64, 64, 64, 64, 64, 64, 64, 64]);
    for &actor in &actors {
        set.actor(actor).flash(BLUE.into(), 5);
    }
    assert_eq!(set.count(BLUE), 12 * 64);
}

#[test]
fn a_flash_borrows_only_a_free_palette_and_is_counted_if_there_is_none() {
    let mut set = Set::reserving(&field(6, ""), Reserve::NONE.palettes(14));
    let [green, blue] = [(GREEN, 20), (BLUE, 60)].map(|(colour, x)| {
        set.spawn(
            &support::plain_sheet([8, 8], colour),
            WorldPos::new(x, 40, 6),
        )
    });
    let seen = |set: &mut Set| {
        let picture = set.step();
        let counts = [RED, GREEN, BLUE].map(|colour| count(&picture, colour));
        (counts, set.stage.stats().flashes_dropped)
    };
    set.actor(green).flash(RED.into(), 50);
    assert_eq!(seen(&mut set), ([0, 64, 64], 1));
    set.actor(blue).set_visible(false);
    assert_eq!(seen(&mut set), ([64, 0, 0], 0));
    set.actor(blue).set_visible(true);
    assert_eq!(seen(&mut set), ([0, 64, 64], 1));
}

#[test]
fn the_map_shows_through_a_translucent_actor_and_not_through_its_successor() {
    let mut set = Set::new(&field(6, ""));
    let (empty, sheet) = (set.draw(), support::plain_sheet([16, 16], RED));
    let actor = set.spawn(&sheet, AT);
    let solid = set.draw();
    set.actor(actor).set_translucent(true);
    (0..5).for_each(|_| set.stage.tick());
    for ((&empty, &solid), &pixel) in empty.iter().zip(solid.iter()).zip(set.draw().iter()) {
        for n in 0..3 {
            let mean = (channels(empty)[n] + channels(solid)[n]) / 2.0;
            assert!((channels(pixel)[n] - mean).abs() <= 0.5);
        }
    }
    assert_eq!(set.count(RED), 0);
    set.actor(actor).set_translucent(false);
    assert!(set.draw() == solid);

    set.actor(actor)
        .set_translucent(true)
        .flash(BLUE.into(), 99);
    // Every slot is used once before the first is used again.
    set.stage.despawn(actor);
    for _ in 0..256 {
        set.stage.despawn_all();
        set.spawn(&sheet, AT);
    }
    assert!(set.draw() == solid);
}
