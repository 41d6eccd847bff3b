//! Where Tilly can get to, a cell at a time. Each move is tried on a body like hers.

use dimetric::Stage;
use dimetric::motion::Body;
use dimetric::space::{Cell, Facing, WorldPos, WorldVec};
use dimetric::terrain::{Level, Terrain};
use lantern_story::tilly::{JUMP, SPEED, WALKER};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// A cell's column and row, and the height of the middle of one of its floors.
pub type Node = (i16, i16, i32);

pub const WAYS: [Facing; 4] = [Facing::North, Facing::East, Facing::South, Facing::West];

pub fn centre((x, y, z): Node) -> WorldPos {
    Cell::new(x, y).centre(z)
}

/// The floor whose middle is nearest in height to a point over its cell.
pub fn node_at(terrain: &Terrain, at: WorldPos) -> Option<Node> {
    let cell = at.cell();
    let floors = Level::ALL
        .into_iter()
        .filter_map(|level| terrain.floor_at(cell.centre(0), level));
    let z = floors
        .min_by_key(|z| z.abs_diff(at.z))
        .filter(|z| z.abs_diff(at.z) <= 12)?;
    Some((cell.x, cell.y, z.to_num()))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum How {
    Walk,
    Jump,
    /// The ferry's places at this bank and the other.
    Ferry(WorldPos, WorldPos),
}

#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub to: Node,
    pub how: How,
}

/// The moves from each floor of a map, in one state of its switches.
#[derive(Default)]
pub struct Moves(BTreeMap<Node, Vec<Move>>);

fn attempt(terrain: &Terrain, from: Node, way: Facing, cells: i16, how: How) -> Option<Move> {
    let (mut body, mut at, (dx, dy)) = (Body::new(WALKER), centre(from), way.step());
    let goal = centre((from.0 + dx * cells, from.1 + dy * cells, 0));
    body.place(&mut at, terrain);
    if how == How::Jump {
        body.jump(JUMP);
    }
    for _ in 0..70 {
        let is_there = at.is_within(goal, 1);
        if is_there && !body.is_airborne() {
            let to = node_at(
                terrain,
                WorldPos {
                    z: body.floor(),
                    ..goal
                },
            )
            .filter(|_| body.fall(terrain).is_none())?;
            return Some(Move { to, how });
        } else if !is_there {
            body.walk(&mut at, way.vector(SPEED), terrain);
        }
        body.tick(&mut at, terrain);
    }
    None
}

impl Moves {
    pub fn from(&mut self, stage: &Stage, node: Node) -> &[Move] {
        self.0.entry(node).or_insert_with(|| {
            let tries = [(1, How::Walk), (1, How::Jump), (2, How::Jump)];
            let first_that_works = |way| {
                tries
                    .into_iter()
                    .find_map(|(cells, how)| attempt(stage.terrain(), node, way, cells, how))
            };
            let mut moves = Vec::from_iter(WAYS.into_iter().filter_map(first_that_works));
            for ferry in stage.map().markers().filter(|it| it.name == "ferry") {
                let [x, y] = ["x", "y"].map(|axis| ferry.properties.integer(axis).unwrap_or(0));
                let (ends, on) = (
                    [
                        ferry.position,
                        ferry.position + WorldVec::new(x * 16, y * 16, 0),
                    ],
                    [x, y].map(|it| it.signum() * 16),
                );
                let banks = [
                    ends[0] + WorldVec::new(-on[0], -on[1], 6),
                    ends[1] + WorldVec::new(on[0], on[1], 6),
                ];
                let banks = banks.map(|at| node_at(stage.terrain(), at).expect("a bank"));
                let side = banks.iter().position(|&bank| bank == node);
                moves.extend(side.map(|side| Move {
                    to: banks[1 - side],
                    how: How::Ferry(ends[side], ends[1 - side]),
                }));
            }
            moves
        })
    }

    /// Every floor that can be reached past the `closed` ones, the nearest first, with the first move there.
    pub fn flood(
        &mut self,
        stage: &Stage,
        start: Node,
        closed: &BTreeSet<Node>,
        ends: &BTreeSet<Node>,
    ) -> Vec<(Node, Option<Move>)> {
        let (mut found, mut seen, mut next) = (vec![(start, None)], BTreeSet::from([start]), 0);
        while let Some(&(node, first)) = found.get(next) {
            next += 1;
            if node == start || !ends.contains(&node) {
                let moves = self
                    .from(stage, node)
                    .iter()
                    .filter(|it| !closed.contains(&it.to) && seen.insert(it.to));
                found.extend(moves.map(|&it| (it.to, first.or(Some(it)))));
            }
        }
        found
    }

    /// The first push of a way to get one of `crates` onto each plate: where to stand, and the crate.
    pub fn next_push(
        &mut self,
        stage: &Stage,
        her: Node,
        crates: &[Node],
        plates: &[Node],
        walls: &BTreeSet<Node>,
    ) -> Option<Option<(Node, Node)>> {
        let empty = Vec::from_iter(plates.iter().filter(|it| !crates.contains(it)));
        if empty.is_empty() {
            return Some(None);
        }
        for (&plate, index) in empty
            .into_iter()
            .flat_map(|plate| (0..crates.len()).map(move |index| (plate, index)))
        {
            let mut others = crates.to_vec();
            let moved = others.remove(index);
            let closed = walls | &BTreeSet::from_iter(others.iter().copied());
            if !plates.contains(&moved)
                && let Some((first, her)) = self.push_one(stage, her, moved, plate, &closed)
            {
                others.push(plate);
                if self.next_push(stage, her, &others, plates, walls).is_some() {
                    return Some(Some(first));
                }
            }
        }
        None
    }

    /// The first push of the fewest that get a crate to `goal`, and where she then is.
    fn push_one(
        &mut self,
        stage: &Stage,
        her: Node,
        start: Node,
        goal: Node,
        closed: &BTreeSet<Node>,
    ) -> Option<((Node, Node), Node)> {
        let (mut waiting, mut seen) = (VecDeque::from([(her, start, None)]), BTreeSet::new());
        while let Some((her, at, first)) = waiting.pop_front() {
            if at == goal {
                return Some((first?, her));
            }
            let reached = self.flood(
                stage,
                her,
                &(closed | &BTreeSet::from([at])),
                &BTreeSet::new(),
            );
            for (dx, dy) in WAYS.map(Facing::step) {
                let (behind, ahead) = ((at.0 - dx, at.1 - dy, at.2), (at.0 + dx, at.1 + dy, at.2));
                let mut is_level = |from, to| {
                    self.from(stage, from)
                        .iter()
                        .any(|it| it.to == to && it.how == How::Walk)
                };
                if reached.iter().any(|it| it.0 == behind)
                    && is_level(behind, at)
                    && is_level(at, ahead)
                    && !closed.contains(&ahead)
                    && seen.insert((at, ahead))
                {
                    waiting.push_back((at, ahead, first.or(Some((behind, at)))));
                }
            }
        }
        None
    }
}
