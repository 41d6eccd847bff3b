//! Between docks the relief is packed. It may hide a little too much, but never too little:
//! `Trial::place` fails on a pixel that is shown where the rays hide it.

use crate::random_sprite;
use crate::trial::{Sprite, Tally, World};
use dimetric_bake::Options;
use dimetric_bake::internal::scene::DVec2;
use fastrand::Rng;

/// Places 150 sprites in each view between docks, with the switches in random states.
fn scatter(world: &World, sprite: impl Fn(&World, &mut Rng) -> Option<Sprite>) -> Tally {
    let (mut random, mut tally) = (Rng::with_seed(3), Tally::default());
    for view in world.views().filter(|view| view % 12 != 0) {
        let switches = world.scene.switches.iter();
        let states = Vec::from_iter(switches.map(|it| random.u8(..it.states.len() as u8)));
        let (mut trial, goal) = (world.trial(view, &states), tally.placements + 150);
        while tally.placements < goal {
            if let Some(sprite) = sprite(world, &mut random) {
                trial.place(&sprite, &mut tally);
            }
        }
    }
    assert!(tally.partly_hidden * 10 > tally.placements, "{tally:?}");
    // What is left are rays that graze an edge, as at the docks.
    assert!(tally.differing * 10_000 <= tally.pixels, "{tally:?}");
    tally
}

/// A body of 12×28 px, anywhere that can be stood on.
fn walker(world: &World, random: &mut Rng) -> Option<Sprite> {
    let (width, depth) = world.map.size();
    let at = DVec2::new(
        random.f64() * f64::from(width),
        random.f64() * f64::from(depth),
    );
    let opaque = [2, 4, 13, 31];
    let sprite = world.stand(at * 16.0, random.bool())?;
    Some(Sprite { opaque, ..sprite })
}

#[test]
fn the_default_turn_is_a_tenth_of_the_size_and_hides_at_most_4_percent_of_a_walker_wrongly() {
    for (name, most_bytes) in [("schoolyard", 600_000), ("glen", 900_000)] {
        let world = World::bake_with(&format!("maps/{name}.toml"), &Options::default());
        let (bytes, tally) = (world.map.as_bytes().len(), scatter(&world, walker));
        let share = tally.wrongly_hidden as f64 / tally.pixels as f64;
        println!(
            "{name}: {bytes} bytes, {:.2}% hidden wrongly; {tally:?}",
            share * 100.0
        );
        assert!(
            world.views().len() == 48 && bytes <= most_bytes,
            "{name}: {bytes}"
        );
        assert!(share <= 0.04, "{name}: {share}");
    }
}

#[test]
fn no_sprite_shows_through_towers_bridges_or_switches() {
    for name in ["gorge", "towers", "gates", "village"] {
        let world = World::bake_with(
            &format!("tests/raycast/scenes/{name}.toml"),
            &Options::default(),
        );
        scatter(&world, random_sprite);
        let tally = scatter(&world, walker);
        println!("{name}: {tally:?}");
        assert!(
            tally.wrongly_hidden * 25 <= tally.pixels,
            "{name}: {tally:?}"
        );
    }
}
