//! Finds where walkers may go from faces alone.
//!
//! ```text
//!   ┌─────────┐    a floor is what looks up under the middle of a cell;
//!   │  · · ·  │    it is blocked if anything stands on the middle half,
//!   │  · · ·──┼─   and fenced if a face cuts the line to the next cell's middle
//!   │  · · ·  │
//!   └─────────┘
//! ```

use glam::{DVec2, DVec3, IVec2};

use super::stairs;
use crate::geometry::bounds_3d;
use crate::import::surfaces::{Slab, Surfaces};
use crate::scene::{CELL, Direction, Face, Floor, HEADROOM, Plane, Ramp, Scene, Side, WalkGrid};

/// A bump no higher than this is walked over, in pixels.
const BUMP: f64 = 5.0;
/// The steepest floor, in pixels for each world unit.
const STEEPEST: f64 = 1.3;
/// From a cell's middle to the points that tell its slope. It is off the lines of any grid.
const REACH: f64 = CELL / 4.0 - 0.01;

struct Part<'a> {
    face: &'a Face,
    plane: Plane,
}

impl Part<'_> {
    fn holds(&self, at: DVec3) -> bool {
        self.face.edges().all(|(from, to)| {
            let edge = to.position - from.position;
            self.plane.normal.cross(edge).dot(at - from.position) >= -1e-6 * edge.length()
        })
    }

    /// Its height over a point, if it is there.
    fn over(&self, at: DVec2) -> Option<f64> {
        let z = -self.plane.distance(at.extend(0.0)) / self.plane.normal.z;
        (self.plane.normal.z.abs() > 1e-3 && self.holds(at.extend(z))).then_some(z)
    }

    fn is_floor(&self) -> bool {
        self.plane.normal.truncate().length() <= STEEPEST * self.plane.normal.z
    }

    fn is_tread(&self) -> bool {
        self.plane.normal.z > 0.995
    }

    fn cuts(&self, from: DVec3, to: DVec3) -> bool {
        let (a, b) = (self.plane.distance(from), self.plane.distance(to));
        a * b < 0.0 && self.holds(from.lerp(to, a / (a - b)))
    }
}

fn middle(cell: IVec2) -> DVec2 {
    (cell.as_dvec2() + 0.5) * CELL + DVec2::new(0.003, 0.007)
}

pub(super) fn find(scene: &Scene, [width, depth]: [usize; 2]) -> WalkGrid {
    let parts: Vec<Part> = scene
        .faces
        .iter()
        .map(|face| Part {
            face,
            plane: face.plane(),
        })
        .collect();
    let last = IVec2::new(width as i32, depth as i32) - 1;
    let cells = |min: IVec2, max: IVec2| {
        (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| IVec2::new(x, y)))
    };
    let number = |cell: IVec2| cell.y as usize * width + cell.x as usize;
    let mut near: Vec<Vec<&Part>> = vec![Vec::new(); width * depth];
    for part in &parts {
        let (min, max) = bounds_3d(part.face.positions());
        let [min, max] = [min, max].map(|at| (at.truncate() / CELL).floor().as_ivec2());
        cells(min.max(IVec2::ZERO), max.min(last)).for_each(|cell| near[number(cell)].push(part));
    }
    let treads = near
        .iter()
        .map(|parts| parts.iter().filter(|it| it.is_tread()));
    let treads: Vec<Vec<&Part>> = treads.map(|parts| parts.copied().collect()).collect();
    let treads_over = |at: DVec2| {
        let cell = (at / CELL).floor().as_ivec2().clamp(IVec2::ZERO, last);
        treads[number(cell)]
            .iter()
            .filter_map(move |it| it.over(at))
    };
    let mut surfaces = Surfaces::new(width, depth);
    for cell in cells(IVec2::ZERO, last) {
        let own = treads[number(cell)]
            .iter()
            .map(|it| it.face.vertices[0].position.z);
        let is_level = own.clone().reduce(f64::min) == own.reduce(f64::max);
        let flight = |z| (!is_level).then(|| stairs::flight(middle(cell), z, treads_over))?;
        slabs(&near[number(cell)], middle(cell), flight).for_each(|slab| surfaces.add(cell, slab));
    }
    let mut grid = surfaces.into_grid();
    for (cell, axis) in
        cells(IVec2::ZERO, last).flat_map(|cell| IVec2::AXES.map(|axis| (cell, axis)))
    {
        let Some(&next) = grid.get((cell + axis).x, (cell + axis).y) else {
            continue;
        };
        let Some(here) = grid.get_mut(cell.x, cell.y) else {
            continue;
        };
        for floor in here
            .ground
            .iter_mut()
            .chain(here.deck.as_mut().map(|deck| &mut deck.floor))
        {
            let others = next
                .ground
                .into_iter()
                .chain(next.deck.map(|deck| deck.floor));
            let Some(other) = others.min_by_key(|other| other.z.abs_diff(floor.z)) else {
                continue;
            };
            let z = f64::from(floor.top().max(other.top())) + BUMP + 0.5;
            let (from, to) = (middle(cell).extend(z), middle(cell + axis).extend(z));
            let mut walls = near[number(cell)].iter().chain(&near[number(cell + axis)]);
            let fence = if axis == IVec2::X {
                &mut floor.fence_x
            } else {
                &mut floor.fence_y
            };
            *fence = walls.any(|part| part.cuts(from, to));
        }
    }
    grid
}

/// Every floor of one cell. `flight` gives the ramp of the stairs at some height, if there are any.
fn slabs<'a>(
    parts: &'a [&'a Part],
    middle: DVec2,
    flight: impl Fn(f64) -> Option<Floor> + 'a,
) -> impl Iterator<Item = Slab> + 'a {
    let heights = move |at: DVec2| {
        parts
            .iter()
            .filter(|it| it.is_floor())
            .filter_map(move |it| it.over(at))
    };
    let within = |part: &&Part| {
        let (min, max) = (middle - REACH, middle + REACH);
        let face = part
            .face
            .clipped(DVec3::X, min.x)?
            .clipped(-DVec3::X, -max.x)?;
        let (min, max) = bounds_3d(
            face.clipped(DVec3::Y, min.y)?
                .clipped(-DVec3::Y, -max.y)?
                .positions(),
        );
        Some((min.z, max.z))
    };
    let obstacles: Vec<(f64, f64)> = parts.iter().filter_map(within).collect();
    let mut levels: Vec<f64> = heights(middle).collect();
    levels.sort_by(|a, b| b.total_cmp(a));
    levels.dedup_by(|a, b| (*a - *b).abs() < 1.0);
    let mut above = f64::INFINITY;
    levels.into_iter().map(move |z| {
        let is_open = std::mem::replace(&mut above, z) - z >= f64::from(HEADROOM);
        let beside = Side::ALL.map(|side| {
            let all = heights(middle + side.vector().truncate() * REACH);
            let nearest = all.min_by(|a, b| (a - z).abs().total_cmp(&(b - z).abs()));
            nearest.filter(|it| (it - z).abs() <= REACH * STEEPEST + BUMP)
        });
        // A slope climbs on both sides of the middle; a kerb on only one.
        let climb = |side: usize| {
            let (up, down) = (beside[side]? - z, z - beside[(side + 2) % 4]?);
            (up > 0.1 && down > 0.1)
                .then_some((Side::ALL[side], (up + down) * CELL / (2.0 * REACH)))
        };
        let steepest = (0..4).filter_map(climb).max_by(|a, b| a.1.total_cmp(&b.1));
        let ramp = steepest
            .map(|(up, rise)| Ramp {
                uphill: up,
                rise: rise.round() as u8,
            })
            .filter(|it| it.rise > 1);
        let mut low = z - ramp.map_or(0.0, |ramp| f64::from(ramp.rise) / 2.0);
        let mut floor = Floor {
            z: low.round() as u16,
            ramp,
            ..Floor::default()
        };
        let stairs = is_open.then(|| flight(z)).flatten();
        if let Some(stairs) = stairs {
            (floor, low) = (stairs, stairs.z.into());
        }
        let (knee, head) = (
            f64::from(floor.top()) + BUMP,
            low + f64::from(HEADROOM) - 0.5,
        );
        floor.blocked =
            beside.contains(&None) || obstacles.iter().any(|it| it.1 > knee && it.0 < head);
        let undersides = parts
            .iter()
            .filter(|it| it.plane.normal.z < 0.0)
            .filter_map(|it| it.over(middle));
        let underside = undersides.filter(|&it| it < z - 0.01).reduce(f64::max);
        Slab {
            floor,
            // An open tread is higher than the foot of its flight.
            underside: underside
                .filter(|&it| stairs.is_none() || it < low)
                .unwrap_or(low - 1.0)
                .round() as u16,
            water: false,
        }
    })
}
