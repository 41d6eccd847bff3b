//! How many steps each spot is from the nearest rival, so that the opponent finds its way round
//! walls and over bridges. The count spreads from the rivals until it has passed the unit.

use crate::battle::Battle;
use crate::drawbridges::Span;
use crate::field::Field;
use dimetric::tactics::{Mobility, Spot};

const SIDE: usize = Field::MAX_SIDE as usize;
const LEVELS: usize = Field::LEVELS;
/// How far the count goes on behind the unit.
const BEYOND: u8 = 3;

#[derive(Clone, Debug)]
pub(super) struct Approach {
    /// One more than the steps, by level, row and column; 0 where the count has not been.
    counts: [[[u8; SIDE]; SIDE]; LEVELS],
    frontier: heapless::Deque<Spot, 128>,
    backwards: Mobility,
    unit: Spot,
}

impl Approach {
    pub const fn new() -> Self {
        Self {
            counts: [[[0; SIDE]; SIDE]; LEVELS],
            frontier: heapless::Deque::new(),
            backwards: Mobility::new(0, 0, 0),
            unit: Spot::ground(0, 0),
        }
    }

    #[inline(always)]
    fn count(&self, spot: Spot) -> u8 {
        self.counts[spot.level.index().min(LEVELS - 1)][spot.cell.y as usize % SIDE]
            [spot.cell.x as usize % SIDE]
    }

    #[inline(always)]
    fn reach(&mut self, spot: Spot, count: u8) {
        // A spot that finds the frontier full may be reached again later, by a longer way.
        if self.count(spot) == 0 && self.frontier.push_back(spot).is_ok() {
            self.counts[spot.level.index().min(LEVELS - 1)][spot.cell.y as usize % SIDE]
                [spot.cell.x as usize % SIDE] = count;
        }
    }

    #[inline(never)]
    pub fn start(&mut self, battle: &Battle, field: &Field<'_>) {
        let unit = battle.unit(battle.active);
        let forwards = field.mobility(unit.kind);
        self.backwards = Mobility::new(0, forwards.drop, forwards.climb);
        self.unit = unit.spot;
        self.counts = [[[0; SIDE]; SIDE]; LEVELS];
        self.frontier.clear();
        for id in battle.active.team().other().members() {
            if battle.unit(id).is_standing() {
                self.reach(battle.unit(id).spot, 1);
            }
        }
    }

    /// Counts on from one spot. Returns `false` when there is no need to go on.
    #[inline(never)]
    pub fn spread(&mut self, field: &Field<'_>, gap: Span) -> bool {
        let Some(from) = self.frontier.pop_front() else {
            return false;
        };
        let (next, unit) = (self.count(from).saturating_add(1), self.count(self.unit));
        if unit != 0 && next > unit.saturating_add(BEYOND) {
            return false;
        }
        let backwards = self.backwards;
        field.board().neighbours(from, &backwards, |spot, _| {
            if !gap.holds(spot) {
                self.reach(spot, next);
            }
        });
        true
    }

    /// The steps from `spot` to a rival, or `None` if the unit cannot walk to any.
    pub fn steps_from(&self, spot: Spot) -> Option<u32> {
        match (self.count(self.unit), self.count(spot)) {
            (0, _) => None,
            (unit, 0) => Some(u32::from(unit) + u32::from(BEYOND)),
            (_, count) => Some(u32::from(count) - 1),
        }
    }
}
