//! The reference: rays cast in `f64` at a scene's triangles. It takes the scene and the camera's
//! two coefficients as data, and uses nothing of the rasteriser, the masks or the relief.

use dimetric_bake::internal::scene::{DVec2, DVec3, Face, Scene, Vertex};
use std::collections::HashMap;

/// Faces are sorted into squares of this many pixels, so that a ray tries only a few.
const SQUARE: i32 = 8;
/// A ray that meets the very edge of a triangle or a texel counts as inside it.
const EDGE: f64 = 1e-6;

pub struct Rays<'a> {
    scene: &'a Scene,
    a: f64,
    b: f64,
    squares: HashMap<[i32; 2], Square<'a>>,
}

#[derive(Default)]
struct Square<'a> {
    faces: Vec<&'a Face>,
    /// The height of each ray's first hit, once they have been cast.
    hits: Vec<Option<f64>>,
}

impl<'a> Rays<'a> {
    /// `states` has the state of each switch. Rays pass through the faces that are `gone`.
    pub fn new(
        scene: &'a Scene,
        coefficients: [i32; 2],
        states: &[u8],
        gone: &dyn Fn(&Face) -> bool,
    ) -> Self {
        let [a, b] = coefficients.map(|fixed| f64::from(fixed) / 16384.0);
        let squares = HashMap::new();
        let mut rays = Self {
            scene,
            a,
            b,
            squares,
        };
        for face in &scene.faces {
            if gone(face)
                || face
                    .state
                    .is_some_and(|it| states[usize::from(it.switch)] != it.state)
            {
                continue;
            }
            let corners: Vec<DVec2> = face
                .vertices
                .iter()
                .map(|it| rays.on_screen(it.position))
                .collect();
            let square = |at: DVec2| (at / f64::from(SQUARE)).floor().as_ivec2();
            let min = square(corners.iter().fold(DVec2::MAX, |min, &at| min.min(at)) - 1.0);
            let max = square(corners.iter().fold(DVec2::MIN, |max, &at| max.max(at)) + 1.0);
            for key in (min.y..=max.y).flat_map(|y| (min.x..=max.x).map(move |x| [x, y])) {
                rays.squares.entry(key).or_default().faces.push(face);
            }
        }
        rays
    }

    pub fn on_screen(&self, at: DVec3) -> DVec2 {
        let right = DVec3::new(self.a, -self.b, 0.0);
        let down = DVec3::new(self.b / 2.0, self.a / 2.0, -1.0);
        DVec2::new(at.dot(right), at.dot(down))
    }

    /// The height of the nearest scenery through the centre of a pixel.
    pub fn hit(&mut self, x: i32, y: i32) -> Option<f64> {
        let key = [x.div_euclid(SQUARE), y.div_euclid(SQUARE)];
        let index = (y.rem_euclid(SQUARE) * SQUARE + x.rem_euclid(SQUARE)) as usize;
        let square = self.squares.get(&key)?;
        if let Some(&hit) = square.hits.get(index) {
            return hit;
        }
        let cast = |n: i32| {
            self.cast(
                &square.faces,
                key[0] * SQUARE + n % SQUARE,
                key[1] * SQUARE + n / SQUARE,
            )
        };
        self.squares.get_mut(&key)?.hits = (0..SQUARE * SQUARE).map(cast).collect();
        self.hit(x, y)
    }

    /// Whether a pixel's ray passes within half a pixel of the edge of a face, above `height`.
    pub fn grazes(&self, x: i32, y: i32, height: f64) -> bool {
        let centre = DVec2::new(x.into(), y.into()) + 0.5;
        let is_near = |from: &Vertex, to: &Vertex| {
            let (start, end) = (self.on_screen(from.position), self.on_screen(to.position));
            let along = (centre - start).dot(end - start) / start.distance_squared(end);
            let nearest = from.position.lerp(to.position, along.clamp(0.0, 1.0));
            self.on_screen(nearest).distance(centre) <= 0.5 && nearest.z >= height - 0.5
        };
        let square = self
            .squares
            .get(&[x.div_euclid(SQUARE), y.div_euclid(SQUARE)]);
        square.into_iter().flat_map(|it| &it.faces).any(|face| {
            let corners = &face.vertices;
            (0..corners.len()).any(|n| is_near(&corners[n], &corners[(n + 1) % corners.len()]))
        })
    }

    fn cast(&self, faces: &[&Face], x: i32, y: i32) -> Option<f64> {
        // The ray rises one pixel for each unit of its parameter, from the ground to the camera.
        let (right, down) = (
            DVec2::new(self.a, -self.b),
            DVec2::new(self.b, self.a) / 2.0,
        );
        let forward = down / down.length_squared();
        let start =
            right / right.length_squared() * (f64::from(x) + 0.5) + forward * (f64::from(y) + 0.5);
        let (start, direction) = (start.extend(0.0), forward.extend(1.0));
        let heights = faces.iter().filter_map(|face| {
            let mut fan = face.vertices[1..].windows(2);
            fan.find_map(|pair| {
                self.meet(
                    face,
                    [&face.vertices[0], &pair[0], &pair[1]],
                    start,
                    direction,
                )
            })
        });
        heights.reduce(f64::max)
    }

    /// Möller and Trumbore's test, then the texture's holes.
    fn meet(
        &self,
        face: &Face,
        [p, q, r]: [&Vertex; 3],
        start: DVec3,
        direction: DVec3,
    ) -> Option<f64> {
        let (to_q, to_r) = (q.position - p.position, r.position - p.position);
        let across = direction.cross(to_r);
        let determinant = to_q.dot(across);
        let is_back = determinant > 0.0;
        if determinant.abs() < 1e-9 || (is_back && !face.two_sided) {
            return None;
        }
        let offset = start - p.position;
        let u = offset.dot(across) / determinant;
        let v = direction.dot(offset.cross(to_q)) / determinant;
        if u.min(v).min(1.0 - u - v) < -EDGE {
            return None;
        }
        let texture = &self.scene.textures[face.texture];
        let texel = (p.uv + (q.uv - p.uv) * u + (r.uv - p.uv) * v + EDGE)
            .floor()
            .as_ivec2();
        let (width, height) = (texture.width() as i32, texture.height() as i32);
        texture.get(texel.x.rem_euclid(width), texel.y.rem_euclid(height))?;
        Some(to_r.dot(offset.cross(to_q)) / determinant)
    }
}
