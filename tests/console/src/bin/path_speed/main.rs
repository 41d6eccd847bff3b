//! Times searches beside a textbook A*, and the movement of a crowd.
#![no_std]
#![no_main]

extern crate alloc;

use dimetric::internal::prelude::*;
use scenarios::grid;
mod textbook;

use alloc::{vec, vec::Vec};
use core::hint::black_box;

use dimetric::motion::{Body, Walker};
use dimetric::path::{Follower, PathFinder, Progress, Search};
use dimetric::space::{Facing, Fx, SubCell, WorldPos, WorldVec};
use dimetric::terrain::{Level, Terrain};
use static_cell::ConstStaticCell;
use stopwatch::time;

use grid::{Grid, Rng, STEP, cell};

const CROWD: usize = 96;

static FINDER: ConstStaticCell<PathFinder> = ConstStaticCell::new(PathFinder::new());

/// Corner to corner through random obstacles. Maps that have no way through are timed apart.
fn scattered(finder: &mut PathFinder) {
    let stored = Grid::flat(32, 32).stored();
    let mut buffer = vec![0; Terrain::words_with_sub_cells(32, 32)];
    let walker = Walker::DEFAULT.with_radius(4);
    for seed in 0..10 {
        let mut rng = Rng::new(seed);
        let mut terrain = Terrain::new(stored.source(), &mut buffer).unwrap();
        let mut solid = vec![false; 64 * 64];
        for (x, y) in (0..64).flat_map(|y| (0..64).map(move |x| (x, y))) {
            // The corners are kept clear, but in the last two maps the goal is walled in.
            let walled = seed >= 8 && x.min(y) == 61;
            if walled || rng.percent(25) && (4..123).contains(&(x + y)) {
                solid[(y * 64 + x) as usize] = true;
                terrain
                    .set_sub_cell_blocked(SubCell::new(x, y), Level::Ground, true)
                    .unwrap();
            }
        }
        let (from, to) = (
            SubCell::new(0, 0).centre(STEP),
            SubCell::new(63, 63).centre(STEP),
        );
        let reachable = finder.find(&terrain, walker, from, to).is_ok();
        let names = if reachable {
            ["across", "textbook across"]
        } else {
            ["no way", "textbook no way"]
        };
        let found = time(names[0], || {
            finder.find(
                black_box(&terrain),
                black_box(walker),
                black_box(from),
                black_box(to),
            )
        });
        let expected = time(names[1], || {
            textbook::find(black_box(&solid), black_box((0, 0)), black_box((63, 63)))
        });
        assert_eq!(
            found.ok().map(|route| route.cost()),
            expected.map(|way| way.0)
        );

        finder.start(&terrain, walker, from, to).unwrap();
        while time("resume", || finder.resume(&terrain, black_box(50_000))) == Ok(Search::Pending) {
        }
    }
}

/// A few cells of open ground, anywhere on a map larger than the window.
fn nearby(finder: &mut PathFinder) {
    let stored = Grid::flat(40, 40).stored();
    let mut buffer = vec![0; Terrain::words(40, 40)];
    let terrain = Terrain::new(stored.source(), &mut buffer).unwrap();
    for at in 0..37 {
        let (from, to) = (
            cell(at, 36 - at).centre(STEP),
            cell(at + 3, 38 - at).centre(STEP),
        );
        time("open", || {
            finder.find(black_box(&terrain), black_box(Walker::DEFAULT), from, to)
        })
        .unwrap();
    }
}

struct Actor {
    pos: WorldPos,
    body: Body,
    follower: Follower,
}

#[inline(never)]
fn follow(actors: &mut [Actor], terrain: &Terrain) -> usize {
    let mut walking = 0;
    for actor in actors {
        let progress = actor.follower.advance(&mut actor.pos, &actor.body, terrain);
        actor.body.tick(&mut actor.pos, terrain);
        walking += usize::from(progress == Progress::Walking);
    }
    walking
}

#[inline(never)]
fn steer(actors: &mut [Actor], terrain: &Terrain, turns: usize, speed: Fx) {
    for (index, actor) in actors.iter_mut().enumerate() {
        actor.body.walk(
            &mut actor.pos,
            Facing::ALL[(index + turns) % 8].vector(speed),
            terrain,
        );
        actor.body.tick(&mut actor.pos, terrain);
    }
}

#[inline(never)]
fn rest(actors: &mut [Actor], terrain: &Terrain) {
    for actor in actors {
        actor.body.tick(&mut actor.pos, terrain);
    }
}

/// A crowd on a map with plateaus, ramps, bridges, fences and water.
fn town(finder: &mut PathFinder) {
    let mut rng = Rng::new(3);
    let stored = Grid::seeded(&mut rng, 24, 24, 15).stored();
    let mut buffer = vec![0; Terrain::words(24, 24)];
    let terrain = Terrain::new(stored.source(), &mut buffer).unwrap();
    let (terrain, walker) = (black_box(&terrain), black_box(Walker::DEFAULT));
    let mut actors = Vec::with_capacity(CROWD);
    while actors.len() < CROWD {
        let (x, y) = (rng.below(24), rng.below(24));
        let (mut pos, mut body) = (cell(x, y).centre(60), Body::new(walker));
        let (near, far) = (
            cell(x + 3, y + 2).centre(60),
            cell(23 - x, 23 - y).centre(60),
        );
        // Only long routes are kept, so that everybody walks throughout.
        let Some(route) = finder
            .find(terrain, walker, pos, far)
            .ok()
            .filter(|route| route.cost() > 44)
        else {
            continue;
        };
        body.place(&mut pos, terrain);
        let speed = Fx::from_bits(192 + rng.below(128));
        actors.push(Actor {
            pos,
            body,
            follower: Follower::new(route, speed),
        });
        if actors.len() % 4 == 0 {
            if finder.find(terrain, walker, pos, near).is_ok() {
                time("short", || finder.find(terrain, walker, pos, near)).unwrap();
            }
            let aside = near + WorldVec::new(3, -3, 0);
            if finder.find(terrain, walker, pos, aside).is_ok() {
                time("off centre", || finder.find(terrain, walker, pos, aside)).unwrap();
            }
            time("field", || {
                finder.start_field(terrain, walker, pos, 16)?;
                finder.resume(terrain, u32::MAX)
            })
            .unwrap();
        }
    }
    for _ in 0..120 {
        assert_eq!(time("follow", || follow(&mut actors, terrain)), CROWD);
    }
    time("z_occ", || {
        actors
            .iter()
            .map(|actor| terrain.z_occ(actor.pos, 6))
            .sum::<i32>()
    });
    for tick in 0..120 {
        time("steer", || {
            steer(&mut actors, terrain, tick / 30, black_box(Fx::ONE))
        });
    }
    (0..60).for_each(|_| rest(&mut actors, terrain));
    time("rest", || rest(&mut actors, terrain));
}

#[agb::entry]
fn main(_gba: agb::Gba) -> ! {
    let finder = FINDER.take();
    scattered(finder);
    nearby(finder);
    town(finder);
    stopwatch::finish()
}
