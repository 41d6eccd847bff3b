//! Dijkstra's algorithm over a [`Model`], written from the rules in docs/paths.md. A state is a block of
//! sub-cells, with the floor under each.

use crate::model::{Model, WAYS};
use dimetric::motion::Walker;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

/// A sub-cell, and a floor's place among those that its cell has.
pub type Patch = ([i32; 2], usize);
/// The patches of a block, in reading order.
pub type State = Vec<Patch>;

pub struct Rules<'a> {
    pub model: &'a Model,
    pub walker: Walker,
    pub closed: &'a HashSet<Patch>,
}

pub fn cell_of(sub_cell: [i32; 2]) -> [i32; 2] {
    sub_cell.map(|at| at.div_euclid(2))
}

impl Rules<'_> {
    pub fn size(&self) -> usize {
        usize::from(self.walker.radius).div_ceil(4)
    }

    fn is_open(&self, patch @ (at, index): Patch) -> bool {
        let floor = self.model.floors(cell_of(at))[index];
        !floor.blocked
            && !floor.water
            && !self.closed.contains(&patch)
            && floor.top() + i32::from(self.walker.height) <= self.model.ceiling(cell_of(at), index)
    }

    /// The patch that a step from another leads to.
    fn step(&self, (at, index): Patch, way: usize) -> Option<Patch> {
        let next = [at[0] + WAYS[way][0], at[1] + WAYS[way][1]];
        let (here, there) = (cell_of(at), cell_of(next));
        if here == there {
            return Some((next, index)).filter(|&it| self.is_open(it));
        }
        let (from, walker) = (self.model.floors(here)[index], self.walker);
        let joins = |&other: &usize| {
            let to = self.model.floors(there)[other];
            let ceiling = self
                .model
                .ceiling(here, index)
                .min(self.model.ceiling(there, other));
            let corners = [0.0, 1.0].map(|end| {
                WAYS[way].map(|part| {
                    if part == 0 {
                        end
                    } else {
                        f64::from(part + 1) / 2.0
                    }
                })
            });
            let fits = |corner: [f64; 2]| {
                let (near, far) = (
                    from.height(corner),
                    to.height([0, 1].map(|axis| corner[axis] - f64::from(WAYS[way][axis]))),
                );
                far - near <= f64::from(walker.climb)
                    && near - far <= f64::from(walker.drop)
                    && near.max(far) + f64::from(walker.height) <= f64::from(ceiling)
            };
            self.is_open((next, other))
                && !self.model.is_fenced(from, way)
                && !self.model.is_fenced(to, (way + 2) % 4)
                && corners.into_iter().all(fits)
        };
        (0..self.model.floors(there).len())
            .find(joins)
            .map(|other| (next, other))
    }

    /// Whether each patch of a block is joined both ways to the next to its east (1) or south (2).
    fn holds_together(&self, state: &State, way: usize) -> bool {
        let (size, stride) = (self.size(), if way == 1 { 1 } else { self.size() });
        let mut pairs = (0..state.len())
            .filter(|n| n / stride % size + 1 < size)
            .map(|n| (state[n], state[n + stride]));
        pairs.all(|(a, b)| self.step(a, way) == Some(b) && self.step(b, (way + 2) % 4) == Some(a))
    }

    pub fn can_rest(&self, state: &State) -> bool {
        self.holds_together(state, 1) && self.holds_together(state, 2)
    }

    /// The block that starts on a patch, if the walker can rest there.
    pub fn block_from(&self, first: Patch) -> Option<State> {
        let mut state = vec![Some(first).filter(|&it| self.is_open(it))?];
        for n in 1..self.size().pow(2) {
            state.push(if n % self.size() == 0 {
                self.step(state[n - self.size()], 2)?
            } else {
                self.step(state[n - 1], 1)?
            });
        }
        self.can_rest(&state).then_some(state)
    }

    fn slide(&self, state: &State, way: usize) -> Option<State> {
        let next = state
            .iter()
            .map(|&patch| self.step(patch, way))
            .collect::<Option<State>>()?;
        let sideways = 1 + way % 2;
        (self.holds_together(state, sideways) && self.holds_together(&next, sideways))
            .then_some(next)
    }

    pub fn costs_from(&self, start: State) -> HashMap<State, u16> {
        let (mut costs, mut known) = (HashMap::new(), HashMap::new());
        let mut slide = |state: &State, way| {
            known
                .entry((state.clone(), way))
                .or_insert_with(|| self.slide(state, way))
                .clone()
        };
        let mut open = BinaryHeap::from([Reverse((0, start))]);
        while let Some(Reverse((cost, state))) = open.pop() {
            if costs.contains_key(&state) {
                continue;
            }
            for way in 0..4 {
                open.extend(slide(&state, way).map(|next| Reverse((cost + 2, next))));
                let [one, other] = [[way, (way + 1) % 4], [(way + 1) % 4, way]]
                    .map(|[a, b]| slide(&state, a).and_then(|it| slide(&it, b)));
                open.extend(
                    one.filter(|one| Some(one) == other.as_ref())
                        .map(|next| Reverse((cost + 3, next))),
                );
            }
            costs.insert(state, cost);
        }
        costs
    }
}
