//! Finds flights of steps in a model. Walkers know only floors and ramps, so each cell of a
//! flight becomes the ramp from the foot of its first riser to its last tread.
//!
//! ```text
//!            ┌──        ╱
//!         ┌──┘        ╱
//!      ┌──┘         ╱
//!   ───┘       ───╱
//! ```

use dimetric::internal::terrain::MAX_RISE;
use glam::DVec2;

use crate::scene::{CELL, Direction, Floor, Ramp, Side};

/// The least and the greatest height of a riser, in pixels. Anything taller is a ledge.
const RISERS: (f64, f64) = (0.75, 10.5);
/// Points between a cell's middle and its edge at which treads are looked for.
const SAMPLES: usize = 8;

/// The floor of a cell whose middle is on a tread at height `z`, if it is part of a flight.
/// `treads` gives the heights of the level faces over a point, in this cell or the next.
pub(super) fn flight<I: Iterator<Item = f64>>(
    middle: DVec2,
    z: f64,
    treads: impl Fn(DVec2) -> I,
) -> Option<Floor> {
    // The treads that one meets in walking from the middle to just past an edge. Steps are often
    // boxes that run on under the next, so the highest within reach counts.
    let walks = Side::ALL.map(|side| {
        let (mut heights, apart) = (vec![z], CELL / 2.0 / SAMPLES as f64);
        for sample in 0..=SAMPLES {
            let at = middle + side.vector().truncate() * apart * (sample as f64 + 0.5);
            let last = heights[sample];
            let near = treads(at).filter(|it| (it - last).abs() <= RISERS.1);
            match near.reduce(f64::max) {
                Some(height) => heights.push(height),
                None if sample == SAMPLES => heights.push(last),
                None => return None,
            }
        }
        Some(heights)
    });
    let towards = |side: usize| {
        let (below, above) = (walks[(side + 2) % 4].as_ref()?, walks[side].as_ref()?);
        let profile: Vec<f64> = below.iter().rev().chain(above).copied().collect();
        let rises: Vec<f64> = profile.windows(2).map(|it| it[1] - it[0]).collect();
        let inside = &rises[1..rises.len() - 1];
        let risers = |rises: &[f64]| rises.iter().filter(|&&rise| rise >= RISERS.0).count();
        // One riser alone is a kerb, and steps a cell deep are floors of their own.
        if inside.iter().any(|&rise| rise < -0.1) || risers(inside) == 0 || risers(&rises) < 2 {
            return None;
        }
        let low = profile[0].min(profile[1]).round();
        let rise = profile[profile.len() - 2].round() - low;
        (2.0..=f64::from(MAX_RISE)).contains(&rise).then(|| Floor {
            z: low as u16,
            ramp: Some(Ramp {
                uphill: Side::ALL[side],
                rise: rise as u8,
            }),
            ..Floor::default()
        })
    };
    (0..4).filter_map(towards).max_by_key(|it| it.top() - it.z)
}
