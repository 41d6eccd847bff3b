//! Times solid walkers, queries, and searches among storeys and across a whole map.
#![no_std]
#![no_main]

extern crate alloc;

use alloc::{format, vec::Vec};
use core::hint::black_box;
use dimetric::motion::Walker;
use dimetric::path::{LongFinder, MIN_BUDGET, PathFinder, Search};
use dimetric::space::{Cell, Facing, Fx, WorldPos};
use dimetric::tactics::Hitbox;
use dimetric::terrain::Terrain;
use dimetric::{ActorId, Event, Map, Sheet, Stage, include_map, include_sheet};
use scenarios::grid::{Grid, Rng};
use static_cell::ConstStaticCell;

static PLAZA: Map = include_map!("plaza");
static TOWER: Map = include_map!("tower-docks");
static KID: Sheet = include_sheet!("kid");
static FINDER: ConstStaticCell<PathFinder> = ConstStaticCell::new(PathFinder::new());
static LONG_FINDER: ConstStaticCell<LongFinder> = ConstStaticCell::new(LongFinder::new());

/// A square part of the plaza, in cells.
#[derive(Clone, Copy)]
struct Square {
    corner: [i32; 2],
    side: i32,
}

impl Square {
    fn contains(self, cell: Cell) -> bool {
        let within = |at: i16, first| (first..first + self.side).contains(&i32::from(at));
        within(cell.x, self.corner[0]) && within(cell.y, self.corner[1])
    }
}

/// The middle of an open cell.
fn spot(stage: &Stage, random: &mut Rng, square: Square) -> WorldPos {
    loop {
        let [x, y] = square
            .corner
            .map(|first| (first + random.below(square.side)) as i16);
        let cell = Cell::new(x, y);
        if stage
            .terrain()
            .cell(cell)
            .ground
            .is_some_and(|it| !it.blocked)
        {
            return cell.centre(6);
        }
    }
}

/// Puts an actor in each square, and takes all others away.
fn spawn(stage: &mut Stage, random: &mut Rng, squares: &[Square]) -> Vec<ActorId> {
    stage.despawn_all();
    let spawn = |&square| loop {
        let spot = spot(stage, random, square);
        if stage.actors_near(spot, 8).next().is_none() {
            break stage.spawn(&KID, spot).unwrap();
        }
    };
    squares.iter().map(spawn).collect()
}

/// Everyone walks for 600 ticks, each with about six cells to itself. 128 keep to four squares of 32.
fn walk(
    stage: &mut Stage,
    finder: &mut PathFinder,
    mut random: Rng,
    count: usize,
    [is_routed, is_solid]: [bool; 2],
) {
    let in_each = if count == 128 { 32 } else { count };
    let side = (6 * in_each).isqrt() as i32 + 1;
    let squares = Vec::from_iter((0..count).map(|index| Square {
        corner: [index / in_each % 2, index / in_each / 2].map(|nth| nth as i32 * side),
        side,
    }));
    let walkers = spawn(stage, &mut random, &squares);
    let mut headings = Vec::from_iter(walkers.iter().map(|_| random.pick(&Facing::ALL)));
    let name = format!(
        "{count} {} {is_solid}",
        if is_routed { "routed" } else { "steered" }
    )
    .leak();
    let (mut touches, mut arrivals) = (0, 0);
    for tick in 0..600 {
        for ((&id, heading), &square) in walkers.iter().zip(&mut headings).zip(&squares) {
            let position = stage.position(id).unwrap();
            if tick == 0 {
                stage.actor(id).unwrap().set_solid(is_solid).unwrap();
            }
            if !is_routed {
                // They turn about once a second, and always at the edge of their part.
                let next = (position + heading.vector(Fx::from_num(8))).cell();
                if random.below(60) == 0 || !square.contains(next) {
                    *heading = random.pick(&Facing::ALL);
                }
                stage
                    .actor(id)
                    .unwrap()
                    .walk(heading.vector(const { Fx::lit("0.75") }));
            } else if !stage.is_moving(id) {
                let goal = spot(stage, &mut random, square);
                let route = finder
                    .find(stage.terrain(), Walker::DEFAULT, position, goal)
                    .unwrap();
                stage.actor(id).unwrap().follow(route);
            }
        }
        stopwatch::time(name, || stage.tick());
        while let Some(event) = stage.next_event() {
            touches += u32::from(matches!(event, Event::Touched(..)));
            arrivals += u32::from(matches!(event, Event::Arrived(_)));
        }
    }
    stopwatch::report(name, touches);
    stopwatch::report(name, arrivals);
}

fn ask(stage: &mut Stage) {
    let mut random = Rng::new(2);
    let plaza = Square {
        corner: [0; 2],
        side: 28,
    };
    let walkers = spawn(stage, &mut random, &alloc::vec![plaza; 128]);
    for &id in &walkers {
        let (stage, point) = (black_box(&*stage), spot(stage, &mut random, plaza));
        let found = stopwatch::time("near", || stage.actors_near(black_box(point), 24).count());
        stopwatch::report("near", found as u32);
        stopwatch::time("in", || {
            stage
                .actors_in(black_box(Hitbox::new(point, 8, 16)))
                .count()
        });
        stopwatch::time("in front", || {
            stage.actor_in_front(black_box(id), 8).map(|it| it.id())
        });
    }
}

/// Times a search in slices of the least budget, and reports their number.
fn in_slices(name: &'static str, mut resume: impl FnMut() -> Search) {
    let mut slices = 1;
    while stopwatch::time(name, &mut resume) == Search::Pending {
        slices += 1;
    }
    stopwatch::report(name, slices);
}

fn search(finder: &mut PathFinder) {
    let mut buffer = [0; Terrain::words(10, 10)];
    let tower = Terrain::new(TOWER.terrain().unwrap(), &mut buffer).unwrap();
    let [start, top] = ["start", "top"].map(|name| TOWER.marker(name).unwrap().position);
    let across = Cell::new(2, 3).centre(top.z.to_num());
    for (name, from, to) in [
        ("up the tower", start, top),
        ("across a storey", top, across),
    ] {
        let route = stopwatch::time(name, || finder.find(&tower, Walker::DEFAULT, from, to));
        stopwatch::report(name, route.unwrap().cost().into());
        stopwatch::time("a beginning", || {
            finder.start(&tower, Walker::DEFAULT, from, to)
        })
        .unwrap();
        in_slices("a slice", || finder.resume(&tower, MIN_BUDGET).unwrap());
    }

    // A tenth of the cells are blocked, and a wall across the middle has a gap at one end.
    let (mut random, far) = (Rng::new(3), LONG_FINDER.take());
    let is_wall = |x: i32, y: i32| y == 64 && x > 8 || (x + y) % 254 > 2 && random.percent(10);
    let terrain = Grid::walled(128, is_wall);
    let (from, to) = (Cell::new(127, 0).centre(6), Cell::new(127, 127).centre(6));
    for (name, from) in [
        ("across the map", Cell::new(0, 0).centre(6)),
        ("round the wall", from),
    ] {
        let journey = stopwatch::time(name, || far.find(&terrain, Walker::DEFAULT, from, to));
        stopwatch::report(name, journey.unwrap().cost().into());
    }
    far.start(&terrain, Walker::DEFAULT, Cell::new(0, 0).centre(6), to)
        .unwrap();
    in_slices("a slice", || far.resume(&terrain, MIN_BUDGET).unwrap());
}

#[agb::entry]
fn main(_gba: agb::Gba) -> ! {
    let mut stage = dimetric::stage!(&PLAZA, sprites: 128, cells: (28, 28), bodies: 128).unwrap();
    let finder = FINDER.take();
    for (count, runs) in [(16, 4), (32, 4), (64, 4), (128, 1)] {
        for kind in 0..4 {
            // How often they jam is a matter of chance, so one run says little.
            for seed in 1..=runs {
                walk(
                    &mut stage,
                    finder,
                    Rng::new(seed),
                    count,
                    [kind & 2 != 0, kind & 1 != 0],
                );
            }
        }
    }
    ask(&mut stage);
    search(finder);
    stopwatch::finish()
}
