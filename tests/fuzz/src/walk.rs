//! Asks of a terrain, however odd, all that a game can.

use dimetric::internal::prelude::*;
use dimetric::motion::{Body, Walker};
use dimetric::path::{Follower, PathFinder};
use dimetric::space::{Cell, Dock, Facing, Fx};
use dimetric::tactics::{Board, Cursor, Flight, Mobility, Passage, Range, Spot};
use dimetric::terrain::Level;
use std::hint::black_box;

pub fn all_over(board: &Board<'_>) {
    let terrain = board.terrain();
    let cells = (0..3).flat_map(|y| (0..4).map(move |x| Cell::new(x, y)));
    let spots =
        cells.flat_map(|cell| [Level::Ground, Level::Deck].map(|level| Spot { cell, level }));
    let places: Vec<_> = spots
        .filter_map(|spot| Some((spot, board.position(spot)?)))
        .collect();
    let (mut finder, mut range) = (Box::new(PathFinder::new()), Range::<16>::new());
    let pairs = places.iter().zip(places.iter().rev());
    for ((&(spot, from), &(goal, to)), number) in pairs.zip(0_u8..) {
        black_box((
            terrain.cell(spot.cell),
            board.spot_at(from),
            board.sees(from, to),
        ));
        black_box(board.trace(&Flight::arc(from, to, 20), &[]));
        range.search(board, spot, Mobility::new(4, 12, 40), |_| Passage::Open);
        black_box(range.way_to(goal).map(Iterator::count));
        Cursor::new(spot).step(board, (1, 1), Dock::new(number));

        let walker = Walker::for_step(terrain.step_height())
            .with_radius(2 + number % 3 * 4)
            .with_swims(true);
        let (mut body, mut position) = (Body::new(walker), from);
        let mut follower = (finder.find(terrain, walker, from, to).ok())
            .map(|route| Follower::new(route, Fx::from_num(4)));
        for tick in 0..16 {
            if let Some(follower) = &mut follower {
                follower.advance(&mut position, &body, terrain);
            } else {
                let way = Facing::ALL[usize::from(number + tick / 8) % 8];
                body.walk(&mut position, way.vector(Fx::from_num(3)), terrain);
            }
            if tick == 12 {
                body.jump(20);
            }
            body.tick(&mut position, terrain);
            black_box(terrain.z_occ(position, walker.radius));
        }
    }
}
