//! Flights, against marching along them in floating point.

use crate::ground::{Dice, Ground, height};
use dimetric::internal::format::Obstacle;
use dimetric::internal::prelude::*;
use dimetric::space::{Cell, Fx, WorldPos};
use dimetric::tactics::{Board, Flight, Hitbox, Obstacles, Spot, Struck};

struct World {
    ground: Ground,
    boxes: Vec<Obstacle>,
    starts: Vec<u32>,
    bodies: Vec<Hitbox>,
}

fn floats(point: WorldPos) -> [f64; 3] {
    [point.x, point.y, point.z].map(Fx::to_num)
}

impl World {
    fn random(dice: &mut Dice) -> Self {
        let (mut boxes, mut starts) = (Vec::new(), vec![0]);
        for _ in 0..144 {
            for _ in 0..dice.below(12) - 9 {
                let [x, y] = [(); 2].map(|()| dice.below(14) as u8);
                let [east, south] = [x, y].map(|from| (from + 2 + dice.below(14) as u8).min(16));
                let (bottom, state) = (dice.below(50) as u16, dice.below(2) as u16);
                boxes.push(Obstacle {
                    area: [x, y, east, south],
                    bottom,
                    top: bottom + 2 + dice.below(30) as u16,
                    switch: dice.below(2) as u16,
                    state,
                });
            }
            starts.push(boxes.len() as u32);
        }
        let body = |_| {
            Hitbox::new(
                WorldPos::new(dice.below(192), dice.below(192), dice.below(50)),
                5,
                26 * dice.below(3) as u8,
            )
        };
        Self {
            bodies: (0..8).map(body).collect(),
            ground: Ground::random(dice),
            boxes,
            starts,
        }
    }

    /// Everything that holds the point, when each thing is grown by `margin`.
    fn holding(&self, [x, y, z]: [f64; 3], margin: f64) -> Vec<Struck> {
        let within = |at: f64, low: f64, high: f64| at > low - margin && at < high + margin;
        let near =
            |at: f64| ((at - 0.5) / 16.0).floor() as i16..=((at + 0.5) / 16.0).floor() as i16;
        let mut found = Vec::new();
        for (column, row) in near(x).flat_map(|column| near(y).map(move |row| (column, row))) {
            let (east, south) = (x - f64::from(column) * 16.0, y - f64::from(row) * 16.0);
            if !((0..12).contains(&column)
                && (0..12).contains(&row)
                && within(east, 0.0, 16.0)
                && within(south, 0.0, 16.0))
            {
                continue;
            }
            let cell = self.ground.cell(column, row);
            if cell
                .ground
                .is_some_and(|ground| within(z, -1e9, height(&ground, east / 16.0, south / 16.0)))
            {
                found.push(Struck::Surface(Spot::ground(column, row)));
            }
            if cell.deck.is_some_and(|deck| {
                within(
                    z - height(&deck.surface, east / 16.0, south / 16.0),
                    f64::from(deck.underside - deck.surface.z),
                    0.0,
                )
            }) {
                found.push(Struck::Surface(Spot::deck(column, row)));
            }
            let index = (row * 12 + column) as usize;
            for solid in &self.boxes[self.starts[index] as usize..self.starts[index + 1] as usize] {
                let area = solid.area.map(f64::from);
                if (solid.switch == 0 || solid.state == 0)
                    && within(east, area[0], area[2])
                    && within(south, area[1], area[3])
                    && within(z, solid.bottom.into(), solid.top.into())
                {
                    found.push(Struck::Obstacle(Cell::new(column, row)));
                }
            }
        }
        for (index, body) in self
            .bodies
            .iter()
            .enumerate()
            .filter(|(_, body)| body.height > 0)
        {
            let foot = floats(body.foot);
            if within(x - foot[0], -5.0, 5.0)
                && within(y - foot[1], -5.0, 5.0)
                && within(z - foot[2], 0.0, body.height.into())
            {
                found.push(Struck::Hitbox(index));
            }
        }
        found
    }
}

#[test]
fn a_flight_stops_at_the_first_thing_in_its_way() {
    const MARGIN: f64 = 0.3;
    let mut dice = Dice(2);
    let mut outcomes = [0; 4];
    for _ in 0..60 {
        let world = World::random(&mut dice);
        let terrain = world.ground.terrain();
        let board = Board::new(&terrain, Obstacles::from_parts(&world.boxes, &world.starts));
        for shot in 0..100 {
            let [from, to] = [(); 2].map(|()| {
                let [x, y, z] = [
                    dice.below(220) - 14,
                    dice.below(220) - 14,
                    25 + dice.below(50),
                ];
                // Half go from centre to centre, which gives exact diagonals and straight rows.
                if shot % 2 == 0 {
                    WorldPos::new(x, y, z)
                } else {
                    WorldPos::new(x, y, z).cell().centre(z)
                }
            });
            let lift = (dice.below(3) * dice.below(25)) as u8;
            let exact = |time: u16| {
                let t = f64::from(time) / f64::from(Flight::END);
                let [x, y, z] =
                    [0, 1, 2].map(|axis| floats(from)[axis] * (1.0 - t) + floats(to)[axis] * t);
                [x, y, z + 4.0 * f64::from(lift) * t * (1.0 - t)]
            };
            let hit = board.trace(&Flight::arc(from, to, lift), &world.bodies);
            for time in (0..hit.map_or(Flight::END, |hit| hit.time)).step_by(8) {
                assert_eq!(
                    world.holding(exact(time), -MARGIN),
                    [],
                    "{from:?} {to:?} {lift} at {time}: {hit:?}"
                );
            }
            if let Some(hit) = hit {
                assert!(
                    world.holding(exact(hit.time), MARGIN).contains(&hit.struck),
                    "{from:?} {to:?} {lift}: {hit:?}"
                );
                assert!(
                    exact(hit.time)
                        .iter()
                        .zip(floats(hit.position))
                        .all(|(a, b)| (a - b).abs() < MARGIN)
                );
            }
            outcomes[match hit.map(|hit| hit.struck) {
                None => 0,
                Some(Struck::Surface(_)) => 1,
                Some(Struck::Obstacle(_)) => 2,
                Some(_) => 3,
            }] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 300), "{outcomes:?}");
}

#[test]
fn a_diagonal_passes_one_corner_but_not_between_two() {
    let sees = |rows: &[[i32; 2]], a: (i16, i16), b: (i16, i16)| {
        let terrain = Ground::of(rows).terrain();
        let board = Board::new(&terrain, Obstacles::default());
        let [a, b] = [a, b].map(|(x, y)| Cell::new(x, y).centre(20));
        assert_eq!(board.sees(a, b), board.sees(b, a));
        board.sees(a, b)
    };
    assert!(sees(&[[1, 9], [1, 1]], (0, 0), (1, 1)) && sees(&[[1, 1], [9, 1]], (0, 0), (1, 1)));
    assert!(!sees(&[[1, 9], [9, 1]], (0, 0), (1, 1)) && !sees(&[[9, 1], [1, 9]], (1, 0), (0, 1)));
}

#[test]
fn any_flight_can_be_traced() {
    let terrain = Ground::random(&mut Dice(3)).terrain();
    let board = Board::new(&terrain, Obstacles::from_parts(&[], &[7, 3]));
    let values = [Fx::MIN, Fx::ZERO, Fx::from_num(100), Fx::MAX];
    let points = || {
        (0..64).map(|n| WorldPos {
            x: values[n & 3],
            y: values[n >> 2 & 3],
            z: values[n >> 4],
        })
    };
    for (from, to) in points().flat_map(|from| points().map(move |to| (from, to))) {
        let body = Hitbox::new(to, 255, 255);
        assert!(
            board
                .trace(&Flight::arc(from, to, 255), &[body])
                .is_none_or(|hit| hit.time <= Flight::END)
        );
    }
}

#[test]
fn baked_scenery_stops_sight_as_its_switch_stands() {
    let map = crate::support::map_from_toml(
        r#"turn_steps = 0
        grid.heights = "1 1 1"
        switch = [{ name = "gate", states = ["shut", "open"] }]
        solid = [{ shape = "box", at = [1, 0], size = [1, 1], height = 30, switch = "gate", state = "shut" }]"#,
    );
    let mut stage = dimetric::stage!(&map, sprites: 1).unwrap();
    let [from, to] = [0, 2].map(|x| Cell::new(x, 0).centre(20));
    let hit = stage.board().trace(&Flight::line(from, to), &[]).unwrap();
    assert_eq!(
        (hit.struck, hit.position.x.round()),
        (Struck::Obstacle(Cell::new(1, 0)), Fx::from_num(16))
    );
    assert_eq!(stage.board().trace(&Flight::arc(from, to, 30), &[]), None);
    stage.set_switch("gate", "open").unwrap();
    assert!(stage.board().sees(from, to));
}
