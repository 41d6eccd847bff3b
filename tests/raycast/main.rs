//! The whole path from a scene to a cut sprite, against rays cast at the scene's faces.

use dimetric::internal::prelude::*;
use dimetric_test_support as support;

mod hard_scenes;
mod packed;
mod rays;
mod rooms;
mod trial;

use dimetric::space::{ViewPos, WorldPos};
use dimetric_bake::internal::scene::{DVec2, DVec3};
use fastrand::Rng;
use std::sync::LazyLock;
use trial::{Sprite, Tally, World};

/// Between them, the turns have angles of every kind: multiples of 7.5°, 12.9°, 18° and 22.5°.
static WORLDS: LazyLock<[World; 5]> = LazyLock::new(|| {
    [
        ("tests/raycast/scenes/gorge.toml", 5),
        ("tests/raycast/scenes/village.toml", 12),
        ("tests/raycast/scenes/towers.toml", 4),
        ("tests/raycast/scenes/gates.toml", 7),
        ("maps/schoolyard.toml", 4),
    ]
    .map(|(path, steps)| World::bake(path, steps))
});

const SIZES: [[i32; 2]; 12] = [
    [8, 8],
    [8, 16],
    [8, 32],
    [16, 8],
    [16, 16],
    [16, 32],
    [32, 8],
    [32, 16],
    [32, 32],
    [32, 64],
    [64, 32],
    [64, 64],
];

/// Any size, anywhere that can be stood on or in the air above it.
fn random_sprite(world: &World, random: &mut Rng) -> Option<Sprite> {
    let (width, depth) = world.map.size();
    let at = DVec2::new(
        random.f64() * f64::from(width),
        random.f64() * f64::from(depth),
    ) * 16.0;
    let mut sprite = world.stand(at, random.bool())?;
    let [width, height] = SIZES[random.usize(..SIZES.len())];
    let mut margin = |side: i32| random.i32(-side / 2..side / 2).max(0) / 2;
    sprite.size = [width, height];
    sprite.opaque = [
        margin(width),
        margin(height),
        width - 1 - margin(width),
        height - 1 - margin(height),
    ];
    sprite.lying = random.u8(..4) == 0;
    let foot_row = if sprite.lying {
        height / 2
    } else {
        height - random.i32(0..3)
    };
    sprite.corner = [random.i32(-3..=3) - width / 2, -foot_row];
    if !sprite.lying && random.u8(..5) == 0 {
        let reach = if random.u8(..4) == 0 { 600 } else { 40 };
        sprite.foot.z += f64::from(random.i32(0..reach * 256)) / 256.0;
    }
    Some(sprite)
}

/// About `count` placements in each world, spread over its docks or over its other views.
fn scatter(at_docks: bool, count: usize) {
    let (mut random, mut tally) = (Rng::with_seed(at_docks.into()), Tally::default());
    for world in &*WORLDS {
        let steps = world.views().len() / 4;
        let views: Vec<usize> = world
            .views()
            .filter(|view| (view % steps == 0) == at_docks)
            .collect();
        let rounds = if world.scene.switches.is_empty() {
            1
        } else {
            6
        };
        for &view in views.iter().cycle().take(views.len() * rounds) {
            let switches = world.scene.switches.iter();
            let states: Vec<u8> = switches
                .map(|it| random.u8(..it.states.len() as u8))
                .collect();
            let mut trial = world.trial(view, &states);
            let goal = tally.placements + count.div_ceil(views.len() * rounds);
            while tally.placements < goal {
                if let Some(sprite) = random_sprite(world, &mut random) {
                    trial.place(&sprite, &mut tally);
                }
            }
        }
    }
    println!("{tally:?}");
    tally.assert_agreement();
    // Heights that were all half a pixel out would still pass that, so hold it to 0.01% too.
    assert!(tally.differing * 10_000 <= tally.pixels, "{tally:?}");
    assert!(tally.placements >= 20_000);
    assert!(
        tally.partly_hidden * 10 >= tally.placements * 3,
        "{tally:?}"
    );
    // A stage 1 that always said yes would never miss either.
    assert!(tally.spared * 5 >= tally.placements, "{tally:?}");
}

#[test]
fn at_the_docks_the_cut_equals_the_ray_cast() {
    scatter(true, 4_000);
}

#[test]
fn between_docks_the_cut_equals_the_ray_cast() {
    scatter(false, 4_000);
}

#[test]
fn each_view_is_at_its_angle() {
    for world in &*WORLDS {
        for index in world.views() {
            let angle = std::f64::consts::TAU * index as f64 / world.views().len() as f64;
            let [a, b] = world.map.view(index).unwrap().projection().coefficients();
            let found = DVec2::new(a.into(), b.into()) / 16384.0;
            let exact = DVec2::new(angle.cos() + angle.sin(), angle.cos() - angle.sin());
            assert!(
                found.distance(exact) < 0.005,
                "view {index}: {found} for {exact}"
            );
        }
    }
}

#[test]
fn through_a_turn_feet_stay_within_a_pixel_of_their_spot() {
    let world = &WORLDS[1];
    for index in world.views() {
        let (trial, view) = (world.trial(index, &[]), world.map.view(index).unwrap());
        for (x, y, z) in [(0, 0, 0), (77, 141, 13), (2047, 2047, 1023), (3, 2040, 6)] {
            let anchor = view.projection().project(WorldPos::new(x, y, z));
            let spot = trial
                .rays
                .on_screen(DVec3::new(x.into(), y.into(), z.into()));
            assert!(spot.distance(DVec2::new(anchor.x.into(), anchor.y.into())) <= 1.0);
        }
    }
}

#[test]
fn every_raised_pixel_has_a_mask_that_reaches_it() {
    for world in &*WORLDS {
        for (index, state) in world.views().zip([0, 1, 2].into_iter().cycle()) {
            let view = world.map.view(index).unwrap();
            let scenery = (0..15).fold(world.map.first_state(), |all, switch| {
                all.with(switch, state)
            });
            let (origin, (width, height)) = (view.origin(), view.size());
            for n in 0..(width * height) as i32 {
                let at = ViewPos::new(origin.x + n % width as i32, origin.y + n / width as i32);
                let z = view.height_at(at, &scenery);
                let (corner, masks) = view.masks_at(at);
                let within = |[first, last]: [i32; 2], at: i32| (first..=last).contains(&at);
                let is_covered = || {
                    masks.iter().any(|mask| {
                        within(mask.columns(), at.x - corner.x)
                            && within(mask.rows(), at.y - corner.y)
                            && z <= mask.top()
                            && mask.reaches(at.x, at.x, at.y + z)
                    })
                };
                assert!(
                    z == 0 || is_covered(),
                    "{:?}, view {index}, {at:?}",
                    world.map
                );
            }
        }
    }
}
