//! The stairs between a room's storeys. They are drawn as steps, and walked as a ramp.

use toml::Spanned;

use super::walls::Lines;
use super::{Finish, Plan, middle_of};
use crate::Result;
use crate::import::builder::Builder;
use crate::import::document::Which;
use crate::import::schema::{Flight, Room};
use crate::import::terrain::cell_corner;
use crate::scene::{CELL, Direction, Side};

/// Cells in a flight, where there is room.
const USUAL_LENGTH: i32 = 3;
const STEPS_IN_A_CELL: i32 = 3;

/// A straight flight, one cell wide.
#[derive(Clone, Copy)]
pub(super) struct Stairs {
    /// Its lowest cell.
    first: [i32; 2],
    up: Side,
    length: i32,
}

impl Stairs {
    fn cell(&self, index: i32) -> [i32; 2] {
        let (dx, dy) = self.up.step();
        [self.first[0] + dx * index, self.first[1] + dy * index]
    }

    pub fn cells(&self) -> impl Iterator<Item = [i32; 2]> + use<> {
        let stairs = *self;
        (0..self.length).map(move |index| stairs.cell(index))
    }

    /// Why it cannot go up from `storey`, given the flight that comes up to that.
    fn fault(
        &self,
        below: Option<&Self>,
        plan: &Plan,
        storey: usize,
        lines: &Lines,
    ) -> Option<&'static str> {
        let has_door = |cell| {
            [storey, storey + 1]
                .into_iter()
                .any(|it| lines.opens_onto(cell, plan.floor(it)))
        };
        let is_taken = |cell| below.is_some_and(|below| below.cells().any(|it| it == cell));
        if !plan.holds(self.cell(-1)) || !plan.holds(self.cell(self.length)) {
            Some("these stairs need a cell of the room before them, and one after")
        } else if self.cells().any(has_door) {
            Some("these stairs are in front of a door")
        } else if (-1..self.length).any(|index| is_taken(self.cell(index))) {
            Some("these stairs are over the well of those below")
        } else if below
            .is_some_and(|below| self.cells().any(|cell| cell == below.cell(below.length)))
        {
            Some("these stairs stand where those below come up")
        } else {
            None
        }
    }
}

impl Plan {
    /// A flight along the wall on `side`, which climbs anticlockwise: on the north wall, away from dock 0.
    fn stairs_along(&self, side: Side) -> Stairs {
        let ([x, y], [width, depth]) = (self.area[0], self.area[1]);
        let (first, room) = match side {
            Side::North => ([x + width - 2, y], width),
            Side::East => ([x + width - 1, y + depth - 2], depth),
            Side::South => ([x + 1, y + depth - 1], width),
            Side::West => ([x, y + 1], depth),
        };
        Stairs {
            first,
            up: Side::ALL[(side as usize + 3) % 4],
            length: (room - 2).clamp(2, USUAL_LENGTH),
        }
    }
}

impl Builder<'_> {
    /// The flight up from each storey but the top one; none at all if the scene says so.
    pub(super) fn flights(&self, room: &Room, plan: &Plan, lines: &Lines) -> Result<Vec<Stairs>> {
        let first_fault = |flights: &[Stairs]| {
            let fault = |storey: usize| {
                flights[storey].fault(flights[..storey].last(), plan, storey, lines)
            };
            (0..flights.len()).find_map(|storey| Some((storey, fault(storey)?)))
        };
        let Some(given) = &room.stairs else {
            // They go from one wall to the opposite one and back, with a way between the two.
            let is_roomy = |side: &Side| {
                plan.area[1][usize::from(side.step().0 == 0)] >= plan.storeys.min(3) as i32
            };
            let starting = |side: Side| {
                Vec::from_iter(
                    (1..plan.storeys).map(|it| plan.stairs_along([side.reversed(), side][it % 2])),
                )
            };
            let mut choices = [Side::North, Side::West, Side::South, Side::East]
                .into_iter()
                .filter(is_roomy)
                .map(starting);
            return choices
                .find(|flights| first_fault(flights).is_none())
                .ok_or_else(|| {
                    let error = self
                        .text
                        .error(room.at.span(), "this room has no wall free for its stairs");
                    error.with_help("it needs 4×3 cells, and no door along them; or give `stairs`")
                });
        };
        let flight = |it: &Spanned<Flight>| {
            let it = it.get_ref();
            Stairs {
                first: it.at.get(),
                up: it.up.0,
                length: it.length.map_or(USUAL_LENGTH, |it| it.0),
            }
        };
        let flights = Vec::from_iter(given.get_ref().iter().map(flight));
        if !flights.is_empty() && flights.len() != plan.storeys - 1 {
            let cause = format!(
                "{} storeys need {} flights of stairs, or none",
                plan.storeys,
                plan.storeys - 1
            );
            return Err(self.text.error(given.span(), cause));
        }
        match first_fault(&flights) {
            Some((storey, cause)) => Err(self.text.error(given.get_ref()[storey].span(), cause)),
            None => Ok(flights),
        }
    }

    pub(super) fn add_stairs(
        &mut self,
        stairs: &Stairs,
        plan: &Plan,
        storey: usize,
        finish: Finish,
    ) -> Result<()> {
        let (z, mut faces) = (plan.floor(storey), Vec::new());
        for (cell, index) in stairs.cells().zip(0..) {
            let ramp = self.slope(
                [z.into(), plan.height.into()],
                (index, stairs.length),
                stairs.up,
                plan.span.clone(),
            )?;
            if let Some(under) = self.floor_of(cell, Which::Storey(storey)) {
                self.scene.grid.raise(cell, &under, ramp);
            }
            let (foot, across) = middle_of(cell, stairs.up.reversed());
            let tread = stairs.up.vector().truncate() * CELL / f64::from(STEPS_IN_A_CELL);
            for step in (0..STEPS_IN_A_CELL).map(f64::from) {
                // The middle of each tread is on the ramp, so feet are never far from one.
                let middle = foot + tread * (step + 0.5);
                let top = ramp.z_at(middle - cell_corner(cell)).round();
                let size = tread.abs() + across * CELL;
                faces.extend(self.block_of(
                    (middle - size / 2.0).extend(z.into()),
                    size.extend(top - f64::from(z)),
                    &finish,
                    None,
                )?);
            }
        }
        self.scene.add_piece("stairs", faces);
        Ok(())
    }
}
