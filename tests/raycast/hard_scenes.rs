//! Small scenes of the kinds that isometric engines get wrong.

use crate::rays::Rays;
use crate::support::plain_sheet;
use crate::trial::{Tally, World};
use dimetric::internal::prelude::*;
use dimetric::space::{Dock, WorldPos};
use dimetric::terrain::Terrain;
use dimetric::{Reserve, host::Renderer};
use dimetric_bake::internal::scene::{DVec2, DVec3};

fn bake(name: &str) -> World {
    World::bake(&format!("tests/raycast/scenes/{name}.toml"), 4)
}

/// Points about a unit apart along a line, given in world units.
fn walk(from: [f64; 2], to: [f64; 2]) -> impl Iterator<Item = DVec2> {
    let (from, to) = (DVec2::from(from), DVec2::from(to));
    let steps = (from.distance(to) * 1.1) as u32;
    (0..=steps).map(move |step| from.lerp(to, f64::from(step) / f64::from(steps)))
}

#[test]
fn an_actor_beside_a_fence_on_a_ramps_tall_side_equals_the_rays() {
    let world = bake("fenced-ramp");
    let mut tally = Tally::default();
    for view in world.views() {
        let mut trial = world.trial(view, &[]);
        // Up the ramp, along its side below the fence, and past its high end.
        let lines = [
            ([8.0, 42.0], [58.0, 42.0]),
            ([8.0, 54.0], [88.0, 54.0]),
            ([70.0, 8.0], [70.0, 72.0]),
        ];
        for at in lines.into_iter().flat_map(|(from, to)| walk(from, to)) {
            trial.place(&world.stand(at, false).unwrap(), &mut tally);
        }
    }
    tally.assert_agreement();
    assert!(tally.partly_hidden * 5 > tally.placements, "{tally:?}");
}

#[test]
fn a_ramp_never_hides_its_walkers_feet() {
    let world = bake("four-ramps");
    let mut buffer = [0; Terrain::words(7, 7)];
    let terrain = Terrain::new(world.map.terrain().unwrap(), &mut buffer).unwrap();
    let mut tally = Tally::default();
    for view in world.views() {
        let mut trial = world.trial(view, &[]);
        for at in walk([6.0, 56.3], [106.0, 56.3]).chain(walk([56.3, 6.0], [56.3, 106.0])) {
            let mut sprite = world.stand(at, false).unwrap();
            sprite.floor = terrain.z_occ(sprite.position(), 6);
            // A walker is no wider than twice the radius that it keeps clear.
            sprite.opaque = [2, 0, 13, 31];
            let removed = trial.place(&sprite, &mut tally);
            assert_eq!(removed.unwrap_or(0), 0, "view {view}, at {at}");
        }
    }
    assert!(tally.placements > 3000 && tally.hidden == 0, "{tally:?}");
}

#[test]
fn a_lap_round_a_cart_and_a_wall_is_right_on_every_side() {
    let world = bake("cart-and-wall");
    let mut tally = Tally::default();
    for view in world.views() {
        let mut trial = world.trial(view, &[]);
        // The cart is 4×2 cells and the wall 1×5. The lap keeps 6 units from them.
        for [west, north, east, south] in [[26.0, 26.0, 102.0, 70.0], [170.0, 90.0, 198.0, 182.0]] {
            let corners = [[west, north], [east, north], [east, south], [west, south]];
            let removed = [0, 1, 2, 3].map(|side| {
                let sprites = walk(corners[side], corners[(side + 1) % 4])
                    .map(|at| world.stand(at, false).unwrap());
                sprites
                    .filter_map(|sprite| trial.place(&sprite, &mut tally))
                    .sum::<usize>()
            });
            if view % 4 == 0 {
                // From dock 0 the north and west sides are behind; each dock moves that on by one.
                let is_behind = [0, 1, 2, 3].map(|side| (side + 5 - view / 4) % 4 < 2);
                assert_eq!(
                    removed.map(|pixels| pixels > 0),
                    is_behind,
                    "dock {}",
                    view / 4
                );
            }
        }
    }
    tally.assert_agreement();
}

#[test]
fn two_actors_between_two_trees_equal_the_rays() {
    const COLOURS: [u16; 2] = [0x001F, 0x7C1F];
    let world = bake("two-trees");
    let mut stage = dimetric::stage!(&world.map, sprites: 2).unwrap();
    let mut renderer = Box::new(Renderer::new(Reserve::NONE).unwrap());
    let sheets = COLOURS.map(|colour| plain_sheet([16, 32], colour));
    let (mut pixels, mut differing, mut sandwiches) = (0, 0, 0);
    for dock in Dock::ALL {
        stage.despawn_all();
        stage.set_dock(dock);
        let empty = *renderer.draw(&mut stage);
        let (view, corner) = stage.view();
        let mut rays = Rays::new(&world.scene, view.projection().coefficients(), &[], &|_| {
            false
        });
        let bystander = WorldPos::new(56, 56, 6);
        let actors = sheets.map(|sheet| stage.spawn(&sheet, bystander).unwrap());
        for at in (0..49).map(|n| [44 + n % 7 * 4, 44 + n / 7 * 4]) {
            stage
                .actor(actors[1])
                .unwrap()
                .set_position(WorldPos::new(at[0], at[1], 6));
            let feet =
                [[56, 56], at].map(|[x, y]| rays.on_screen(DVec3::new(x.into(), y.into(), 6.0)));
            // The walker is behind a tree, is in front of one, and overlaps the bystander.
            let mut met = [false; 3];
            for (n, &shown) in renderer.draw(&mut stage).iter().enumerate() {
                let (x, y) = (corner.x + n as i32 % 240, corner.y + n as i32 / 240);
                let centre = DVec2::new(x.into(), y.into()) + 0.5;
                // The height at which the ray meets each actor's card.
                let cards = feet.map(|foot| {
                    let from = foot - centre;
                    (from.x.abs() < 8.0 && (0.0..32.0).contains(&from.y)).then_some(6.0 + from.y)
                });
                // Of two at one depth, the later spawned is on top.
                let nearest = usize::from(cards[1] >= cards[0]);
                let Some(card) = cards[nearest] else {
                    assert_eq!(shown, empty[n]);
                    continue;
                };
                let tree = rays.hit(x, y).filter(|&z| z > 6.5);
                let is_hidden = tree.is_some_and(|z| z >= card);
                pixels += 1;
                if shown
                    != if is_hidden {
                        empty[n]
                    } else {
                        COLOURS[nearest]
                    }
                {
                    let is_close =
                        |z: f64| cards.iter().flatten().any(|card| (z - card).abs() <= 0.5);
                    assert!(
                        tree.is_some_and(is_close) || rays.grazes(x, y, card),
                        "{dock:?}, {at:?}: {x}, {y}"
                    );
                    differing += 1;
                }
                if cards[1].is_some() {
                    met[0] |= is_hidden;
                    met[1] |= tree.is_some() && !is_hidden;
                    met[2] |= cards[0].is_some();
                }
            }
            sandwiches += usize::from(met == [true; 3]);
        }
    }
    assert!(
        sandwiches > 60 && differing * 200 <= pixels,
        "{sandwiches}, {differing} of {pixels}"
    );
}
