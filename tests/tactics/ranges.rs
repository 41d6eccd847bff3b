//! Movement ranges, against relaxation over the documented rule for one step.

use crate::ground::{Dice, Ground, height};
use dimetric::internal::prelude::*;
use dimetric::space::Cell;
use dimetric::tactics::{Board, Mobility, Obstacles, Passage, Range, Spot};
use dimetric::terrain::{Deck, Level, Surface};
use std::collections::HashMap;

fn may_step(ground: &Ground, from: Spot, to: Spot, mobility: &Mobility) -> bool {
    let (dx, dy) = (to.cell.x - from.cell.x, to.cell.y - from.cell.y);
    let side = [(0, -1), (1, 0), (0, 1), (-1, 0)]
        .iter()
        .position(|&step| step == (dx, dy));
    let (Some(side), Some(here), Some(there)) = (side, ground.surface(from), ground.surface(to))
    else {
        return false;
    };
    let ceiling = |spot: Spot| match ground.cell(spot.cell.x, spot.cell.y).deck {
        Some(deck) if spot.level == Level::Ground => f64::from(deck.underside),
        _ => f64::INFINITY,
    };
    let (east, south) = (f64::from(dx) / 2.0, f64::from(dy) / 2.0);
    let (leaving, arriving) = (
        height(&here, 0.5 + east, 0.5 + south),
        height(&there, 0.5 - east, 0.5 - south),
    );
    let wet = to.level == Level::Ground && ground.cell(to.cell.x, to.cell.y).water;
    let top = f64::from(there.z + there.ramp.map_or(0, |ramp| ramp.rise.into()));
    !(there.blocked || here.fences[side] || there.fences[(side + 2) % 4] || wet && !mobility.wades)
        && (-f64::from(mobility.drop)..=f64::from(mobility.climb)).contains(&(arriving - leaving))
        && ceiling(to) - top >= f64::from(mobility.headroom)
        && ceiling(from).min(ceiling(to)) - leaving.max(arriving) >= f64::from(mobility.headroom)
}

#[test]
fn ranges_and_ways_equal_the_reference() {
    let mut dice = Dice(1);
    let (mut reached, mut decks) = (0, 0);
    for _ in 0..400 {
        let ground = Ground::random(&mut dice);
        let mut terrain = ground.terrain();
        let spots: Vec<Spot> = (0..144)
            .flat_map(|n| [Spot::ground(n % 12, n / 12), Spot::deck(n % 12, n / 12)])
            .filter(|&spot| ground.surface(spot).is_some())
            .collect();
        let [from, friend, rival, occupied] =
            [(); 4].map(|()| spots[dice.below(spots.len() as i32) as usize]);
        terrain
            .set_occupied(occupied.cell, occupied.level, true)
            .unwrap();
        let mut mobility = Mobility::new(
            dice.below(16) as u8,
            dice.below(30) as u16,
            dice.below(40) as u16,
        );
        (mobility.wades, mobility.headroom) = (dice.below(2) == 0, 10 + dice.below(15) as u16);

        let mut expected = HashMap::from([(from, 0)]);
        for steps in 1..=usize::from(mobility.steps) {
            let edge: Vec<Spot> = expected
                .iter()
                .filter(|(_, far)| **far == steps - 1)
                .map(|(spot, _)| *spot)
                .collect();
            for &to in spots.iter().filter(|&&to| to != rival && to != occupied) {
                if edge
                    .iter()
                    .any(|&from| may_step(&ground, from, to, &mobility))
                {
                    expected.entry(to).or_insert(steps);
                }
            }
        }
        expected.retain(|&spot, _| spot != friend || spot == from);

        let mut range = Range::<288>::new();
        range.search(
            &Board::new(&terrain, Obstacles::default()),
            from,
            mobility,
            |spot| match spot {
                _ if spot == rival => Passage::Closed,
                _ if spot == friend => Passage::Through,
                _ => Passage::Open,
            },
        );
        assert_eq!(range.spots().count(), expected.len());
        for &spot in &spots {
            assert_eq!(
                range.way_to(spot).map(|way| way.len()),
                expected.get(&spot).copied()
            );
            assert_eq!(range.contains(spot), expected.contains_key(&spot));
        }
        for spot in range.spots() {
            let end = range.way_to(spot).unwrap().fold(from, |at, next| {
                assert!(may_step(&ground, at, next, &mobility) && next != rival);
                next
            });
            assert_eq!(end, spot);
            (reached, decks) = (reached + 1, decks + usize::from(spot.level == Level::Deck));
        }
    }
    assert!(reached > 5000 && decks > 500, "{reached} {decks}");
}

#[test]
fn a_bridge_is_crossed_above_and_passed_below() {
    let mut ground = Ground::of(&[[0, 1, 0], [6, 1, 6], [0, 1, 0]]);
    ground.at(1, 1).deck = Some(Deck {
        surface: Surface::flat(36),
        underside: 32,
    });
    let terrain = ground.terrain();
    let reach = |from| {
        let mut range: Range = Range::new();
        range.search(
            &Board::new(&terrain, Obstacles::default()),
            from,
            Mobility::new(4, 6, 6),
            |_| Passage::Open,
        );
        range.spots().skip(1).collect::<Vec<_>>()
    };
    assert_eq!(
        reach(Spot::ground(0, 1)),
        [Spot::deck(1, 1), Spot::ground(2, 1)]
    );
    assert_eq!(
        reach(Spot::ground(1, 0)),
        [Spot::ground(1, 1), Spot::ground(1, 2)]
    );
    assert_eq!(
        reach(Spot {
            cell: Cell::new(i16::MAX, i16::MIN),
            level: Level::Deck
        }),
        []
    );
}

#[test]
fn a_full_range_keeps_the_nearest_spots_and_says_so() {
    let terrain = Ground::of(&[[1; 32]; 32]).terrain();
    let (board, from) = (
        Board::new(&terrain, Obstacles::default()),
        Spot::ground(16, 16),
    );
    let mut small = Range::<13>::new();
    small.search(&board, from, Mobility::new(3, 0, 0), |_| Passage::Open);
    assert!(small.overflowed() && small.spots().all(|spot| spot.distance(from) <= 2));
    small.search(&board, from, Mobility::new(2, 0, 0), |_| Passage::Open);
    assert!(!small.overflowed());

    let mut large = Range::<500>::new();
    large.search(&board, from, Mobility::new(200, 0, 0), |_| Passage::Open);
    assert_eq!(large.spots().count(), 2 * 15 * 16 + 1);
}
