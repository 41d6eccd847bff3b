//! Cuts a polygon of a mesh into the faces that the renderer can draw: flat and convex, with
//! texture coordinates that are linear over them.

use glam::{DVec2, DVec3};

use crate::geometry::{Linear, is_ear};
use crate::scene::Vertex;

/// How far a corner may be from where the others put it, in world units or texels.
const TOLERANCE: f64 = 1e-3;

/// The normal of the side from which the corners run as a face's do; zero if it has no area.
pub(super) fn normal(corners: &[Vertex]) -> DVec3 {
    let arms = corners.iter().map(|it| it.position - corners[0].position);
    let area: DVec3 = arms
        .clone()
        .zip(arms.skip(1))
        .map(|(a, b)| a.cross(b))
        .sum();
    area.normalize_or_zero()
}

/// The polygon itself if it will do, or else its triangles.
pub(super) fn split(corners: Vec<Vertex>) -> Vec<Vec<Vertex>> {
    let normal = normal(&corners);
    if normal == DVec3::ZERO {
        return Vec::new();
    } else if corners.len() == 3 {
        return vec![corners];
    }
    let across = normal.any_orthonormal_vector();
    let flatten = |it: &Vertex| {
        DVec2::new(
            it.position.dot(across),
            it.position.dot(normal.cross(across)),
        )
    };
    let flat: Vec<DVec2> = corners.iter().map(flatten).collect();
    let side = |a: usize, b: usize, at: usize| (flat[b] - flat[a]).perp_dot(flat[at] - flat[a]);
    let count = corners.len();
    let uv = Linear::through(&flat, |i| corners[i].uv);
    let will_do = (0..count).all(|i| {
        side(i, (i + 1) % count, (i + 2) % count) > -1e-6
            && normal.dot(corners[i].position - corners[0].position).abs() < TOLERANCE
            && uv.is_some_and(|uv| uv.at(flat[i]).distance(corners[i].uv) < TOLERANCE)
    });
    if will_do {
        return vec![corners];
    }
    let (mut left, mut triangles): (Vec<usize>, _) = ((0..count).collect(), Vec::new());
    let (mut at, mut tried) = (1, 0);
    while left.len() >= 3 {
        at %= left.len();
        let [a, b, c] = [left.len() - 1, 0, 1].map(|step| left[(at + step) % left.len()]);
        let bend = |[a, b, at]: [DVec2; 3]| (b - a).perp_dot(at - a);
        let others = left.iter().map(|&other| flat[other]);
        // A polygon that crosses itself may have no ear; then any corner must do.
        if tried >= count || is_ear([flat[a], flat[b], flat[c]], others, bend) {
            triangles.push(vec![corners[a], corners[b], corners[c]]);
            left.remove(at);
            tried = if tried >= count { tried } else { 0 };
        } else {
            (at, tried) = (at + 1, tried + 1);
        }
    }
    triangles
}
