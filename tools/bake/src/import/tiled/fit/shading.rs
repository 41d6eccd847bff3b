//! Artists give each face of a solid a tone of its own. So of two solids with one outline, the
//! likelier is the one whose faces divide the picture into the evener patches.

use glam::DVec3;

use super::Candidate;
use crate::import::tiled::art::Art;
use crate::import::tiled::shape::{Shape, nearest_polygons};

/// What a candidate gains if its faces explain all of the picture's shading.
const WEIGHT: f64 = 0.5;

/// Lowers the cost of each candidate by how much of the shading it explains.
pub(super) fn weigh(art: &Art, candidates: &mut [Candidate]) {
    for candidate in candidates {
        candidate.cost -= WEIGHT * explained(art, &candidate.shape);
    }
}

/// The part of the variance of the picture's colours that lies between faces of different aspect.
fn explained(art: &Art, shape: &Shape) -> f64 {
    let polygons = shape.polygons();
    let alike = |normal: DVec3| {
        polygons
            .iter()
            .position(|it| it.outward.dot(normal) > 0.999)
    };
    let groups: Vec<usize> = polygons
        .iter()
        .map(|it| alike(it.outward).unwrap_or(0))
        .collect();
    let (mut sums, mut squares) = (vec![(DVec3::ZERO, 0.0); groups.len()], 0.0);
    let nearest = nearest_polygons(&polygons, art.rect);
    for (&[r, g, b, alpha], seen) in art.frames[0].iter().zip(nearest) {
        if let Some((polygon, _)) = seen.filter(|_| alpha > 0) {
            let color = DVec3::from([r, g, b].map(f64::from));
            let sum = &mut sums[groups[polygon]];
            *sum = (sum.0 + color, sum.1 + 1.0);
            squares += color.length_squared();
        }
    }
    let moment = |(sum, count): (DVec3, f64)| sum.length_squared() / count.max(1.0);
    let all = sums
        .iter()
        .fold((DVec3::ZERO, 0.0), |a, b| (a.0 + b.0, a.1 + b.1));
    let between = sums.into_iter().map(moment).sum::<f64>() - moment(all);
    between / (squares - moment(all)).max(1.0)
}
