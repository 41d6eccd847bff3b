//! Seeded work that must come out the same on the console and on the host.

use alloc::{vec, vec::Vec};

use dimetric::internal::terrain::lz77::Stream;
use dimetric::motion::Walker;
use dimetric::path::{MIN_BUDGET, PathError, PathFinder, Search};
use dimetric::space::{SubCell, WorldPos};
use dimetric::terrain::{Level, Terrain};

use super::grid::{Grid, Rng, cell};

pub const STREAMS: u32 = 40;
/// The digest of a search that failed.
pub const FAILED: u32 = 1;

fn digest(values: impl Iterator<Item = u32>) -> u32 {
    values.fold(0x811C_9DC5, |hash, value| {
        (hash ^ value).wrapping_mul(0x0100_0193)
    })
}

/// Unpacks streams of random literals and matches, and digests the output with the bytes after it.
pub fn streams(report: &mut dyn FnMut(u32)) {
    for seed in 0..STREAMS {
        let mut rng = Rng::new(seed.into());
        let size = 1 + rng.below(if seed < 8 { 9000 } else { 300 });
        let mut bytes = (0x10 | (size as u32) << 8).to_le_bytes().to_vec();
        let (mut done, mut items, mut flags) = (0, 0, 0);
        while done < size {
            if items % 8 == 0 {
                flags = bytes.len();
                bytes.push(0);
            }
            let length = (3 + rng.below(16)).min(size - done);
            if done > 0 && length >= 3 && rng.percent(40) {
                bytes[flags] |= 0x80 >> (items % 8);
                bytes.extend(
                    (((length - 3) << 12 | rng.below(done.min(4096))) as u16).to_be_bytes(),
                );
                done += length;
            } else {
                bytes.push(rng.below(256) as u8);
                done += 1;
            }
            items += 1;
        }
        let mut out = vec![0xA5; size as usize + 32];
        Stream::new(&bytes).unwrap().unpack(&mut out).unwrap();
        report(digest(out.into_iter().map(u32::from)));
    }
}

pub type Resume<'a> =
    &'a mut dyn FnMut(&mut PathFinder, &Terrain, u32) -> Result<Search, PathError>;

/// Searches maps with every feature, and digests each route or field, and the calls that it took.
pub fn searches(finder: &mut PathFinder, resume: Resume, report: &mut dyn FnMut(u32)) {
    for (seed, radius) in [6, 4, 6, 10, 8, 3, 16, 6, 20, 4, 24, 6]
        .into_iter()
        .enumerate()
    {
        let mut rng = Rng::new(seed as u64);
        let (width, height) = [(32, 32), (21, 13), (40, 35)][seed % 3];
        let stored = {
            let clutter = if radius <= 8 { 20 } else { 3 };
            let mut grid = Grid::seeded(&mut rng, width, height, clutter);
            // Heights between steps give every cell details, which is the survey's worst case.
            for ground in grid
                .cells
                .iter_mut()
                .filter_map(|cell| cell.ground.as_mut())
            {
                ground.z += i32::from(seed == 7 || seed == 10);
            }
            grid.stored()
        };
        let mut buffer = vec![0; Terrain::words_with_sub_cells(width as u16, height as u16)];
        let mut terrain = Terrain::new(stored.source(), &mut buffer).unwrap();
        for _ in 0..if seed % 4 == 3 {
            0
        } else {
            600 / i32::from(radius * 2)
        } {
            let at = SubCell::new(rng.below(width * 2) as i16, rng.below(height * 2) as i16);
            let _ = terrain.set_sub_cell_blocked(at, Level::Ground, true);
        }
        let walker = Walker::DEFAULT
            .with_radius(radius)
            .with_climb(rng.pick(&[6, 12]))
            .with_drop(rng.pick(&[6, 18]))
            .with_swims(rng.percent(50));
        for trial in 0..10 {
            let mut anywhere = || cell(rng.below(width), rng.below(height)).centre(60);
            let (from, to, is_field) = (anywhere(), anywhere(), trial < 2);
            let _ = match is_field {
                true => finder.start_field(&terrain, walker, from, [40, u16::MAX][trial]),
                false => finder.start(&terrain, walker, from, to),
            };
            let budget = rng.pick(&[MIN_BUDGET, 40_000, 150_000]);
            let mut seen = Vec::from([0]);
            let outcome = loop {
                match resume(finder, &terrain, budget) {
                    Ok(Search::Pending) => seen[0] += 1,
                    outcome => break outcome,
                }
            };
            if let Ok(route) = finder.route() {
                seen.extend(
                    route
                        .points()
                        .map(|at| (at.x.to_bits() << 12 ^ at.y.to_bits()) as u32),
                );
            } else if is_field {
                let points = (0..300)
                    .map(|_| WorldPos::new(rng.below(width * 16), rng.below(height * 16), 60));
                seen.extend(points.map(|to| finder.distance(&terrain, to).map_or(!0, u32::from)));
            }
            report(outcome.map_or(FAILED, |_| digest(seen.into_iter())));
        }
    }
}
