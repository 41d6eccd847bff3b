//! What solids do to the walk grid: they block cells, or give them a new floor.

use std::ops::Range;

use dimetric::space::Cell;
use glam::{DVec2, DVec3};

use super::builder::{Builder, cells};
use super::schema::Walk;
use super::terrain::cell_corner;
use crate::Result;
use crate::geometry::bounds;
use crate::scene::{CELL, Deck, Direction, Face, Floor, HEADROOM, Ramp, Side, SwitchState};

/// A solid counts in a cell once it is this far inside it.
const INSET: f64 = CELL / 4.0 + 0.01;

/// A solid, as far as walking goes.
pub(super) struct Footing {
    pub walk: Walk,
    pub faces: Vec<Face>,
    /// For planes, which have no inside: the point whose cell they count in.
    pub root: Option<DVec3>,
    pub state: Option<SwitchState>,
    pub span: Range<usize>,
}

/// The part of a solid over the middle of one cell.
struct Cover {
    cell: [i32; 2],
    low: f64,
    high: f64,
    faces: Vec<Face>,
}

impl Footing {
    fn covers(&self) -> Vec<Cover> {
        let cover = |cell: [i32; 2], faces: Vec<Face>| {
            let heights = || faces.iter().flat_map(Face::positions).map(|at| at.z);
            let (low, high) = (heights().reduce(f64::min)?, heights().reduce(f64::max)?);
            Some(Cover {
                cell,
                low,
                high,
                faces,
            })
        };
        let cell_of = |at: DVec2| (at / CELL).floor().as_ivec2();
        if let Some(root) = self.root {
            return Vec::from_iter(cover(cell_of(root.truncate()).into(), self.faces.clone()));
        } else if self.faces.is_empty() {
            return Vec::new();
        }
        let corners = self.faces.iter().flat_map(Face::positions);
        let (min, max) = bounds(corners.map(DVec3::truncate));
        let area = [
            cell_of(min).into(),
            (cell_of(max) - cell_of(min) + 1).into(),
        ];
        let middle = |cell: [i32; 2]| {
            let (min, max) = (cell_corner(cell) + INSET, cell_corner(cell) + CELL - INSET);
            let clip = |face: &Face| {
                let face = face.clipped(DVec3::X, min.x)?.clipped(-DVec3::X, -max.x)?;
                face.clipped(DVec3::Y, min.y)?.clipped(-DVec3::Y, -max.y)
            };
            cover(cell, self.faces.iter().filter_map(clip).collect())
        };
        cells(area).filter_map(middle).collect()
    }
}

impl Cover {
    /// A ramp if one plane slopes along an axis over the whole cell; else level, at the highest.
    fn floor(&self) -> Floor {
        let level = Floor {
            z: self.high.round() as u16,
            ..Floor::default()
        };
        let planes = self.faces.iter().map(Face::plane);
        let tops: Vec<_> = planes.filter(|plane| plane.normal.z > 0.1).collect();
        let [plane] = tops[..] else {
            return level;
        };
        let z_at = |side: Side, reach: f64| {
            let at = cell_corner(self.cell) + (side.vector().truncate() * reach + 0.5) * CELL;
            (-plane.distance(at.extend(0.0)) / plane.normal.z).round()
        };
        let downhill = plane.normal.with_z(0.0).normalize_or_zero();
        let ramp = |up: Side| {
            let (z, rise) = (z_at(up, -0.5), z_at(up, 0.5) - z_at(up, -0.5));
            let fits = up.vector().dot(downhill) < -0.999 && z >= 0.0 && z + rise <= 1023.0;
            (fits && (1.0..256.0).contains(&rise)).then_some(Floor {
                z: z as u16,
                ramp: Some(Ramp {
                    uphill: up,
                    rise: rise as u8,
                }),
                ..level
            })
        };
        Side::ALL.into_iter().find_map(ramp).unwrap_or(level)
    }

    fn is_in_the_way(&self, floor: &Floor) -> bool {
        self.high > f64::from(floor.z) + 1.0 && self.low < f64::from(floor.top() + HEADROOM) - 1e-6
    }
}

impl Builder<'_> {
    /// Makes floors of a solid that can be stood on.
    pub fn stand_on(&mut self, footing: &Footing) -> Result<()> {
        if footing.walk != Walk::Top {
            return Ok(());
        } else if footing.state.is_some() {
            let cause = "the top of a switch cannot be stood on: states only block cells";
            return Err(self.text.error(footing.span.clone(), cause));
        }
        for cover in footing.covers() {
            let Some(&cell) = self.scene.grid.get(cover.cell[0], cover.cell[1]) else {
                continue;
            };
            let (floor, underside) = (cover.floor(), cover.low.round() as u16);
            if cell
                .ground
                .is_some_and(|it| underside >= it.top() + HEADROOM)
            {
                self.lay_deck(cover.cell, Deck { floor, underside }, footing.span.clone())?;
            } else if cell.ground.is_none_or(|it| floor.top() > it.top()) {
                let (z, ramp) = (floor.z, floor.ramp);
                let blocked = cell
                    .deck
                    .is_some_and(|it| it.underside < floor.top() + HEADROOM);
                let under = cell.ground.unwrap_or_default();
                let blocked = blocked || under.blocked;
                self.change(cover.cell, |cell| {
                    cell.water = false;
                    cell.ground = Some(Floor {
                        z,
                        ramp,
                        blocked,
                        ..under
                    });
                });
            }
        }
        Ok(())
    }

    /// Blocks the floors that a solid is in the way of. Every floor must be there by now.
    pub fn block(&mut self, footing: &Footing) {
        if footing.walk != Walk::Blocked {
            return;
        }
        for cover in footing.covers() {
            let [x, y] = cover.cell;
            let Some(cell) = self.scene.grid.get_mut(x, y) else {
                continue;
            };
            if let Some(SwitchState { switch, state }) = footing.state {
                let states = &mut self.scene.switches[usize::from(switch)].states;
                let blocks = &mut states[usize::from(state)].blocks;
                let at = Cell::new(x as i16, y as i16);
                if cell.ground.is_some_and(|it| cover.is_in_the_way(&it)) && !blocks.contains(&at) {
                    blocks.push(at);
                }
                continue;
            }
            let deck = cell.deck.as_mut().map(|deck| &mut deck.floor);
            for floor in cell.ground.iter_mut().chain(deck) {
                floor.blocked |= cover.is_in_the_way(floor);
            }
        }
    }
}
