//! The pixels that the painting shows of one surface, and where to find a stand-in for any other.
//!
//! A stand-in is the plain pixel that lies a likely shift away. Shifts are ranked by how well the
//! surface matches itself under them, so that bricks and tiles carry on in step.

use super::surface::Sample;
use glam::IVec2;

use super::chart::{Chart, around};
use super::{Kind, details};

/// Shifts shorter than this smear a pattern into streaks, however well they match.
const SHORT: i32 = 8;
/// How many cells away the ground looks for stand-ins before it leaves the grid of cells.
const NEIGHBOURHOOD: i32 = 8;
/// The most pixels that are compared to rank a shift.
const COMPARED: usize = 2000;

pub(super) struct Pool {
    pub chart: Chart,
    /// How many samples are plain.
    pub plain: usize,
    corner: IVec2,
    size: IVec2,
    samples: Vec<Option<Sample>>,
    /// Whether each row has a plain sample.
    useful_rows: Vec<bool>,
    /// The levels that a fair share of the plain samples have, commonest first.
    levels: Vec<i8>,
    /// Along each axis: 0, then every shift, likeliest first.
    shifts: [Vec<i32>; 2],
    /// For the ground: shifts by whole cells, nearest first.
    cell_shifts: Vec<IVec2>,
}

impl Pool {
    pub fn new(chart: Chart, kind: Kind, mut samples: Vec<(IVec2, Sample)>) -> Self {
        let details = details::find(&samples, kind);
        for (at, sample) in &mut samples {
            sample.plain &= !details.contains(at);
        }
        let places = || samples.iter().map(|it| it.0);
        let corner = places().reduce(IVec2::min).unwrap_or_default();
        let size = places().reduce(IVec2::max).unwrap_or_default() - corner + 1;
        let mut pool = Self {
            chart,
            plain: 0,
            corner,
            size,
            samples: vec![None; size.element_product() as usize],
            useful_rows: vec![false; size.y as usize],
            levels: Vec::new(),
            shifts: Default::default(),
            cell_shifts: Vec::new(),
        };
        for &(at, sample) in &samples {
            let at = at - corner;
            pool.samples[(at.y * size.x + at.x) as usize] = Some(sample);
            pool.useful_rows[at.y as usize] |= sample.plain;
        }
        samples.retain(|it| it.1.plain);
        pool.plain = samples.len();
        let count = |level: i8| samples.iter().filter(|it| it.1.level == level).count();
        pool.levels = (-4..=1).filter(|&it| count(it) * 25 > pool.plain).collect();
        (pool.levels).sort_by_cached_key(|&level| std::cmp::Reverse(count(level)));
        pool.shifts = [IVec2::X, IVec2::Y].map(|axis| pool.rank(axis, &samples));
        if kind == Kind::Ground {
            let mut cells: Vec<IVec2> = around(IVec2::ZERO, NEIGHBOURHOOD).collect();
            cells.sort_by_key(|cell| cell.length_squared());
            let on_screen = |cell: IVec2| IVec2::new(cell.x - cell.y, cell.x + cell.y);
            pool.cell_shifts = (cells
                .into_iter()
                .map(|it| on_screen(it) * IVec2::new(16, 8)))
            .collect();
        }
        pool
    }

    /// What the painting shows at a spot, detail or not.
    pub fn get(&self, at: IVec2) -> Option<Sample> {
        let at = at - self.corner;
        let inside = at.cmpge(IVec2::ZERO).all() && at.cmplt(self.size).all();
        inside.then(|| self.samples[(at.y * self.size.x + at.x) as usize])?
    }

    fn plain_at(&self, at: IVec2) -> Option<Sample> {
        self.get(at).filter(|sample| sample.plain)
    }

    fn rank(&self, axis: IVec2, plain: &[(IVec2, Sample)]) -> Vec<i32> {
        let unlikeness = |shift: i32| {
            let compared = plain.iter().step_by(plain.len() / COMPARED + 1);
            let pairs =
                compared.filter_map(|(at, it)| Some((it, self.plain_at(at + axis * shift)?)));
            // Begun as a toss-up, so that a few lucky pairs prove nothing.
            let (unlike, all) = pairs.fold((4, 8), |(unlike, all), (a, b)| {
                (unlike + i32::from(a.color != b.color), all + 1)
            });
            1000 * unlike / all + 40 * (SHORT - shift).max(0) + shift
        };
        let mut shifts: Vec<i32> = (1..self.size.dot(axis)).collect();
        shifts.sort_by_cached_key(|&shift| unlikeness(shift));
        let both_ways = shifts.into_iter().flat_map(|shift| [-shift, shift]);
        [0].into_iter().chain(both_ways).collect()
    }

    /// A spot moved into the pool's rectangle, by whole periods of its pattern.
    fn brought_inside(&self, at: IVec2) -> IVec2 {
        let along = |axis: usize| {
            let period = self.shifts[axis].get(1).map_or(1, |shift| shift.abs());
            let (at, size) = (at[axis] - self.corner[axis], self.size[axis]);
            match at {
                ..0 => at.rem_euclid(period),
                _ if at >= size => size - 1 - (size - 1 - at).rem_euclid(period),
                _ => at,
            }
        };
        self.corner + IVec2::new(along(0), along(1))
    }

    /// A plain sample to stand in at a spot, in the same light if there is one near.
    pub fn stand_in(&self, at: IVec2, level: i8) -> Option<Sample> {
        let usual = self.levels.first().copied().unwrap_or(level);
        let level = if self.levels.contains(&level) {
            level
        } else {
            usual
        };
        let best = |shifts: &mut dyn Iterator<Item = IVec2>| {
            let mut found = shifts.filter_map(|at| self.plain_at(at)).peekable();
            let first = *found.peek()?;
            Some(found.find(|it| it.level == level).unwrap_or(first))
        };
        best(&mut self.cell_shifts.iter().map(|shift| at + shift)).or_else(|| {
            let at = self.brought_inside(at);
            let rows = self.shifts[1].iter().map(|dy| at.y + dy);
            let useful =
                |y: &i32| self.useful_rows.get((y - self.corner.y) as usize) == Some(&true);
            let in_row = |y| best(&mut self.shifts[0].iter().map(|dx| IVec2::new(at.x + dx, y)));
            rows.filter(useful).find_map(in_row)
        })
    }
}
