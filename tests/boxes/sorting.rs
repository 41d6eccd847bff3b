//! The sorter without a stage.

use crate::rays::{Block, Camera, intersect};
use dimetric::Error;
use dimetric::boxes::{Bounds, BoxId, CAPACITY, Sorter};
use dimetric::internal::prelude::*;
use dimetric::space::{Projection, WorldPos, WorldVec};
use fastrand::Rng;
use std::collections::BTreeSet;

fn bounds(([x, y, z], [length, breadth, height]): Block) -> Bounds {
    Bounds::new(
        WorldPos::new(x, y, z),
        WorldVec::new(length, breadth, height),
    )
}

fn sorted(blocks: &[Block], projection: Projection) -> (Box<Sorter>, Vec<BoxId>) {
    let mut sorter = Box::new(Sorter::new());
    sorter.set_projection(projection);
    let ids = blocks
        .iter()
        .map(|&block| sorter.insert(bounds(block)).unwrap())
        .collect();
    sorter.sort();
    (sorter, ids)
}

fn order(blocks: &[Block]) -> Vec<usize> {
    sorted(blocks, Projection::at_step(0, 1))
        .0
        .order()
        .map(BoxId::index)
        .collect()
}

fn any_block(random: &mut Rng, spread: i32) -> Block {
    (
        [spread, spread, 12].map(|most| random.i32(0..most) * 2),
        [0; 3].map(|_| random.i32(1..10) * 2),
    )
}

/// Each pair in which a ray meets the first box before the second.
fn coverings(blocks: &[Block], camera: Camera, least: f64) -> BTreeSet<(usize, usize)> {
    let mut pairs = BTreeSet::new();
    for (front, block) in blocks.iter().enumerate() {
        let [x, y] = camera.project(block.0).map(|at| at as i32);
        for pixel in (-38..38).flat_map(|across| (-38..20).map(move |down| [x + across, y + down]))
        {
            if let Some(z) = camera.hit(pixel, block, least) {
                let under = |&back: &usize| {
                    camera
                        .hit(pixel, &blocks[back], least)
                        .is_some_and(|it| it < z)
                };
                pairs.extend((0..blocks.len()).filter(under).map(|back| (front, back)));
            }
        }
    }
    pairs
}

fn has_cycle(mut pairs: BTreeSet<(usize, usize)>) -> bool {
    loop {
        let (fronts, count): (BTreeSet<_>, _) =
            (pairs.iter().map(|pair| pair.0).collect(), pairs.len());
        pairs.retain(|pair| fronts.contains(&pair.1));
        if pairs.len() == count {
            return count > 0;
        }
    }
}

#[test]
fn every_pixel_agrees_with_a_depth_buffer_unless_there_is_a_cycle() {
    let (mut clean, mut cyclic) = (0, 0);
    for seed in 0..96 {
        let (mut random, mut blocks) = (Rng::with_seed(seed), Vec::new());
        while blocks.len() < 48 {
            let block = any_block(&mut random, 24);
            if !blocks.iter().any(|other| intersect(other, &block)) {
                blocks.push(block);
            }
        }
        let step = seed as u32 % 16;
        let (sorter, _) = sorted(&blocks, Projection::at_step(step, 4));
        let at_dock = step.is_multiple_of(4);
        // Between docks the engine rounds to a quarter of a unit, so a ray must do more than graze.
        let pairs = coverings(
            &blocks,
            Camera::after(f64::from(step) / 4.0),
            if at_dock { 0.0 } else { 0.4 },
        );
        let place = |index| sorter.order().position(|id| id.index() == index).unwrap();
        let broken: Vec<_> = sorter
            .broken()
            .map(|(front, back)| (front.index(), back.index()))
            .collect();
        assert!(pairs.len() > blocks.len());
        for pair @ &(front, back) in &pairs {
            assert!(
                place(front) > place(back) || broken.contains(pair),
                "seed {seed}: {pair:?}"
            );
        }
        if at_dock {
            assert_eq!(has_cycle(pairs), !broken.is_empty(), "seed {seed}");
        }
        *if broken.is_empty() {
            &mut clean
        } else {
            &mut cyclic
        } += 1;
    }
    assert!(
        clean >= 48 && cyclic > 0,
        "{clean} clean, {cyclic} with cycles"
    );
}

#[test]
fn of_two_stacked_unit_cubes_the_upper_is_drawn_last() {
    let [lower, upper] = [0, 1].map(|z| ([0, 0, z], [1; 3]));
    assert_eq!(order(&[lower, upper]), [0, 1]);
    assert_eq!(order(&[upper, lower]), [1, 0]);
}

#[test]
fn a_long_box_goes_between_two_that_its_centre_would_misorder() {
    let (behind, beam, in_front) = (
        ([44, -8, 0], [8; 3]),
        ([0, 0, 0], [64, 8, 8]),
        ([0, 8, 0], [8; 3]),
    );
    assert_eq!(order(&[in_front, beam, behind]), [2, 1, 0]);
}

#[test]
fn intersecting_boxes_go_by_the_axis_of_least_penetration() {
    let slab = ([0, 0, 0], [32, 32, 8]);
    // Sunk into its top, near the far corner; then into its far side, and taller than it.
    assert_eq!(order(&[([2, 2, 7], [8; 3]), slab]), [1, 0]);
    assert_eq!(order(&[slab, ([20, -7, 2], [8, 8, 20])]), [1, 0]);
    assert_eq!(order(&[slab, slab]), [0, 1]);
}

#[test]
fn the_ring_of_three_has_one_picture_and_is_reported() {
    let ring = [
        ([0, 8, 0], [8, 8, 16]),
        ([8, 0, 0], [8, 16, 8]),
        ([0, 0, 8], [16, 8, 8]),
    ];
    assert!(has_cycle(coverings(&ring, Camera::after(0.0), 0.0)));
    let mut pictures = BTreeSet::new();
    for turn in [
        [0, 1, 2],
        [0, 2, 1],
        [1, 0, 2],
        [1, 2, 0],
        [2, 0, 1],
        [2, 1, 0],
    ] {
        let (mut sorter, ids) = sorted(&turn.map(|index| ring[index]), Projection::at_step(0, 1));
        let passer = sorter.insert(Bounds::default()).unwrap();
        for x in -20..40 {
            sorter.set(passer, bounds(([x, 20, 0], [8; 3])));
            assert_eq!((sorter.sort().broken, sorter.broken().count()), (1, 1));
            pictures.insert(
                sorter
                    .order()
                    .filter_map(|id| turn.get(id.index()).copied())
                    .collect::<Vec<_>>(),
            );
        }
        sorter.remove(ids[0]);
        assert_eq!((sorter.sort().broken, sorter.broken().count()), (0, 0));
    }
    assert_eq!(pictures.len(), 1, "{pictures:?}");
}

#[test]
fn any_history_ends_as_a_fresh_sort_would() {
    let mut random = Rng::with_seed(7);
    let mut blocks: Vec<_> = (0..CAPACITY).map(|_| any_block(&mut random, 50)).collect();
    let mut projection = Projection::at_step(0, 1);
    let (mut sorter, ids) = sorted(&blocks, projection);
    let mut broken = 0;
    for round in 0..300 {
        for _ in 0..8 {
            let index = random.usize(..CAPACITY);
            blocks[index].0[random.usize(..3)] += random.i32(-6..=6);
            if random.bool() {
                sorter.set(ids[index], bounds(blocks[index]));
            } else {
                sorter.remove(ids[index]);
                assert_eq!(sorter.insert(bounds(blocks[index])), Ok(ids[index]));
            }
        }
        if round % 20 == 0 {
            projection = Projection::at_step(random.u32(..48), 12);
            sorter.set_projection(projection);
        }
        broken += sorter.sort().broken;
        let (fresh, _) = sorted(&blocks, projection);
        assert!(
            sorter.order().eq(fresh.order()) && sorter.broken().eq(fresh.broken()),
            "round {round}"
        );
        assert_eq!(sorter.order().collect::<BTreeSet<_>>().len(), CAPACITY);
    }
    assert!(broken > 0);
}

#[test]
fn only_what_moved_is_looked_at() {
    let row: Vec<Block> = (0..64).map(|n| ([n * 16, 0, 0], [16; 3])).collect();
    let (mut sorter, ids) = sorted(&row, Projection::at_step(0, 1));
    sorter.set(ids[9], bounds(row[9]));
    assert_eq!(sorter.sort(), Default::default());
    sorter.set(ids[9], bounds(([144, 1, 0], [16; 3])));
    let work = sorter.sort();
    assert!(
        work.relinked == 1 && (2..=3).contains(&work.compared),
        "{work:?}"
    );
}

#[test]
fn a_full_sorter_refuses_and_absurd_boxes_do_no_harm() {
    let far = [-8_000_000, -1, 0, 8_000_000];
    let mut random = Rng::with_seed(3);
    let mut corner = || [0; 3].map(|_| far[random.usize(..4)]);
    let blocks: Vec<Block> = (0..CAPACITY).map(|_| (corner(), corner())).collect();
    for step in 0..8 {
        let (mut sorter, _) = sorted(&blocks, Projection::at_step(step, 2));
        assert_eq!(sorter.order().len(), CAPACITY);
        assert!(matches!(
            sorter.insert(Bounds::default()),
            Err(Error::Full { .. })
        ));
    }
}
