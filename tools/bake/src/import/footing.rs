//! What solids do to the walk grid: they block cells, fence their edges, or give them a new floor.

use std::ops::Range;

use dimetric::space::Cell;
use glam::{DVec2, DVec3};

use super::builder::{Builder, cells};
use super::schema::Walk;
use super::terrain::cell_corner;
use crate::geometry::{bounds, bounds_3d};
use crate::scene::{CELL, Deck, Direction, Face, Floor, HEADROOM, Ramp, Side, SwitchState};
use crate::{Place, Result};

/// A solid counts in a cell once it is this far inside it.
const INSET: f64 = CELL / 4.0 + 0.01;
/// Nobody expects to be stopped by anything lower than this, in pixels.
const KERB: f64 = 8.0;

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
}

/// Whether something between two heights is in the way of a walker on a floor.
fn is_in_the_way([low, high]: [f64; 2], floor: &Floor) -> bool {
    high > f64::from(floor.z) + 1.0 && low < f64::from(floor.top() + HEADROOM) - 1e-6
}

/// A solid taken as a wall: its length lies along x or y.
struct Line {
    /// The side of a cell that it runs along.
    side: Side,
    min: DVec3,
    max: DVec3,
}

impl Line {
    fn of(faces: &[Face]) -> Self {
        let (min, max) = bounds_3d(faces.iter().flat_map(Face::positions));
        let side = if max.x - min.x >= max.y - min.y {
            Side::South
        } else {
            Side::East
        };
        Self { side, min, max }
    }

    /// The cells before the edge that it lies on, unless it is too far from any.
    fn cells(&self) -> Vec<[i32; 2]> {
        let (across, along) = if self.side == Side::East {
            (0, 1)
        } else {
            (1, 0)
        };
        let edge = ((self.min[across] + self.max[across]) / 2.0 / CELL).round();
        let is_on_it = self.min[across] > edge * CELL - CELL / 2.0 - 1e-6
            && self.max[across] < edge * CELL + CELL / 2.0 + 1e-6;
        let run = (self.min[along] / CELL).round() as i32..(self.max[along] / CELL).round() as i32;
        let cell = |at: i32| {
            if across == 0 {
                [edge as i32 - 1, at]
            } else {
                [at, edge as i32 - 1]
            }
        };
        run.filter(|_| is_on_it).map(cell).collect()
    }
}

impl Builder<'_> {
    /// Makes floors of a solid that can be stood on.
    pub fn stand_on(&mut self, footing: &Footing) -> Result<()> {
        if footing.walk != Walk::Top {
            return Ok(());
        }
        for cover in footing.covers() {
            let Some(&cell) = self.scene.grid.get(cover.cell[0], cover.cell[1]) else {
                continue;
            };
            let (floor, underside) = (cover.floor(), cover.low.round() as u16);
            let storeys = self.scene.grid.storeys(cover.cell);
            let carrier = storeys
                .iter()
                .rfind(|it| it.state.is_none() && it.underside.is_some_and(|it| it <= underside));
            if footing.state.is_some() {
                // What comes and goes is a deck, even where it rests on the floor.
                if storeys.iter().all(|it| {
                    it.state.is_some() || it.floor.z > underside || it.floor.top() < floor.top()
                }) {
                    self.lay_deck(
                        cover.cell,
                        Deck { floor, underside },
                        footing.state,
                        footing.span.clone(),
                    )?;
                }
            } else if let Some(deck) = carrier.filter(|it| underside < it.floor.top() + HEADROOM) {
                self.scene.grid.raise(cover.cell, deck, floor);
            } else if carrier.is_some()
                || cell
                    .ground
                    .is_some_and(|it| underside >= it.top() + HEADROOM)
            {
                self.lay_deck(
                    cover.cell,
                    Deck { floor, underside },
                    None,
                    footing.span.clone(),
                )?;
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
    pub fn block(&mut self, footing: &Footing) -> Result<()> {
        if footing.walk == Walk::Wall {
            return self.fence_along(footing);
        } else if footing.walk != Walk::Blocked {
            return Ok(());
        }
        for Cover {
            cell, low, high, ..
        } in footing.covers()
        {
            for storey in self
                .scene
                .grid
                .storeys(cell)
                .iter()
                .filter(|it| is_in_the_way([low, high], &it.floor))
            {
                let (Some(SwitchState { switch, state }), None) = (footing.state, storey.underside)
                else {
                    self.scene.grid.bar(cell, storey, None, footing.state);
                    continue;
                };
                // The ground under a door stays a plain cell, which is quicker to walk and search.
                let blocks =
                    &mut self.scene.switches[usize::from(switch)].states[usize::from(state)].blocks;
                let at = Cell::new(cell[0] as i16, cell[1] as i16);
                if !blocks.contains(&at) {
                    blocks.push(at);
                }
            }
        }
        Ok(())
    }

    fn fence_along(&mut self, footing: &Footing) -> Result<()> {
        let line = Line::of(&footing.faces);
        let mut fenced = false;
        for cell in line.cells() {
            fenced |= self.fence_line(cell, line.side, [line.min.z, line.max.z], footing.state);
        }
        if !fenced {
            let error = self.text.error(
                footing.span.clone(),
                "this wall stands between no cells that can be walked on",
            );
            let help = "a wall runs along x or y for a cell or more, within half a cell of the line between cells; \
                    `walk = \"blocked\"` closes whole cells";
            return Err(error.with_help(help));
        }
        Ok(())
    }

    /// Fences a side of a cell, and the same edge of its neighbour, on each floor that something between
    /// two heights is in the way of. Returns whether there was any.
    pub fn fence_line(
        &mut self,
        [x, y]: [i32; 2],
        side: Side,
        heights: [f64; 2],
        state: Option<SwitchState>,
    ) -> bool {
        let ((dx, dy), mut fenced) = (side.step(), false);
        for (cell, side) in [([x, y], side), ([x + dx, y + dy], side.reversed())] {
            for storey in self
                .scene
                .grid
                .storeys(cell)
                .iter()
                .filter(|it| is_in_the_way(heights, &it.floor))
            {
                self.scene.grid.bar(cell, storey, Some(side), state);
                fenced = true;
            }
        }
        fenced
    }

    /// Notes a solid that is meant to block, but that walkers pass through. Every solid must have
    /// blocked what it does by now.
    pub fn advise_on(&mut self, footing: &Footing) {
        if footing.walk != Walk::Blocked || footing.faces.is_empty() {
            return;
        }
        let (grid, Line { side, min, max }) = (&self.scene.grid, Line::of(&footing.faces));
        let meets = |cell: [i32; 2]| {
            grid.storeys(cell)
                .into_iter()
                .filter(move |it| is_in_the_way([min.z, max.z - KERB], &it.floor))
        };
        if footing.covers().iter().any(|cover| {
            grid.storeys(cover.cell)
                .iter()
                .any(|it| is_in_the_way([cover.low, cover.high], &it.floor))
        }) {
            return;
        }
        // Trim on a building has a closed cell on one side, and a rail has its fence.
        let across = side.vector() * ((max - min).dot(side.vector()) / 2.0 + 1.0);
        let is_passed = |part: f64| {
            let middle = min.lerp(max, 0.5) + (max - min) * (DVec3::ONE - side.vector()) * part;
            let [before, after]: [[i32; 2]; 2] = [middle - across, middle + across]
                .map(|at| (at.truncate() / CELL).floor().as_ivec2().into());
            let is_fenced = |it: &Floor| {
                before != after
                    && if side == Side::East {
                        it.fence_x
                    } else {
                        it.fence_y
                    }
            };
            meets(before).any(|it| !it.floor.blocked && !is_fenced(&it.floor))
                && meets(after).any(|it| !it.floor.blocked)
        };
        if [-0.3, 0.0, 0.3].into_iter().any(is_passed) {
            let line = match self.text.error(footing.span.clone(), "").place() {
                Some(Place::Text { line, .. }) => format!("line {line}: "),
                _ => String::new(),
            };
            self.scene.advice.push(format!(
            "{line}this solid blocks nothing, because it covers the middle of no cell; \
             `walk = \"wall\"` makes it a wall along its line, and `walk = \"through\"` says that it is meant"
        ));
        }
    }
}
