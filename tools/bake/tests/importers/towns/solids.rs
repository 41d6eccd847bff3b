//! Solids that are known exactly, and a ray caster for them that shares nothing with the baker.

use dimetric_bake::internal::scene::{DVec2, DVec3};

/// Units along a tile's side, and pixels in a level.
pub const TILE: f64 = 16.0;

#[derive(Clone, PartialEq)]
enum Bounds {
    /// The points behind every plane, each a normal and an offset.
    Planes(Vec<(DVec3, f64)>),
    /// The ellipsoid in the part's box.
    Ball,
}

/// A convex part of a solid.
#[derive(Clone, PartialEq)]
pub struct Part {
    pub min: DVec3,
    pub max: DVec3,
    bounds: Bounds,
    pub color: [u8; 3],
}

/// A way of looking: where a unit along x, and one along y, goes on the screen.
#[derive(Clone, Copy)]
pub struct Eye(pub [DVec2; 2]);

impl Eye {
    pub const FRONT: Self = Self([DVec2::new(1.0, 0.5), DVec2::new(-1.0, 0.5)]);

    pub fn screen(self, at: DVec3) -> DVec2 {
        self.0[0] * at.x + self.0[1] * at.y - DVec2::Y * at.z
    }

    /// The point at height `z` that is seen at a place.
    pub fn point(self, at: DVec2, z: f64) -> DVec3 {
        let ([x, y], at) = (self.0, at + DVec2::Y * z);
        (DVec2::new(at.perp_dot(y), x.perp_dot(at)) / x.perp_dot(y)).extend(z)
    }
}

impl Part {
    pub fn cuboid(min: [f64; 3], max: [f64; 3], color: [u8; 3]) -> Self {
        let (min, max) = (DVec3::from(min), DVec3::from(max));
        let sides = DVec3::AXES
            .into_iter()
            .flat_map(|it| [(it, it.dot(max)), (-it, -it.dot(min))]);
        Self {
            min,
            max,
            bounds: Bounds::Planes(sides.collect()),
            color,
        }
    }

    pub fn ball(min: [f64; 3], max: [f64; 3], color: [u8; 3]) -> Self {
        Self {
            bounds: Bounds::Ball,
            ..Self::cuboid(min, max, color)
        }
    }

    /// Cuts off what is over a slope that climbs from the side of the tile that `down` points to.
    pub fn sloped(mut self, down: [i32; 2], pitch: f64) -> Self {
        let down = DVec2::from(down.map(f64::from));
        let (normal, edge) = (
            (down * pitch).extend(1.0),
            ((down + 1.0) * TILE / 2.0).extend(0.0),
        );
        if let Bounds::Planes(planes) = &mut self.bounds {
            planes.push((normal, normal.dot(edge)));
        }
        self
    }

    /// Keeps only what is within `thickness` under its one slope.
    pub fn thinned(mut self, thickness: f64) -> Self {
        if let Bounds::Planes(planes) = &mut self.bounds
            && let [.., (normal, offset)] = planes[6..]
        {
            planes.push((-normal, thickness - offset));
        }
        self
    }

    pub fn moved(&self, by: DVec3) -> Self {
        let bounds = match &self.bounds {
            Bounds::Planes(all) => {
                Bounds::Planes(all.iter().map(|it| (it.0, it.1 + it.0.dot(by))).collect())
            }
            Bounds::Ball => Bounds::Ball,
        };
        Self {
            min: self.min + by,
            max: self.max + by,
            bounds,
            color: self.color,
        }
    }

    /// The least and the greatest corner of where it may be seen.
    pub fn extent(&self, eye: Eye) -> (DVec2, DVec2) {
        let corner = |bits: usize| {
            DVec3::from([0, 1, 2].map(|axis| [self.min, self.max][bits >> axis & 1][axis]))
        };
        let corners = (0..8).map(|bits| eye.screen(corner(bits)));
        corners.fold((DVec2::MAX, DVec2::MIN), |(min, max), at| {
            (min.min(at), max.max(at))
        })
    }

    /// The highest point of it that is seen at a place: its height, and the normal there.
    pub fn hit(&self, eye: Eye, at: DVec2) -> Option<(f64, DVec3)> {
        let (start, way) = (eye.point(at, 0.0), eye.point(DVec2::ZERO, 1.0));
        let Bounds::Planes(planes) = &self.bounds else {
            let radii = (self.max - self.min) / 2.0;
            let (start, way) = ((start - self.min) / radii - 1.0, way / radii);
            let nearest = -start.dot(way) / way.length_squared();
            let room = 1.0 - (start + way * nearest).length_squared();
            let z = nearest + (room / way.length_squared()).sqrt();
            return (room >= 0.0).then(|| (z, start + way * z));
        };
        let (mut low, mut high) = (f64::MIN, (f64::MAX, DVec3::Z));
        for &(normal, offset) in planes {
            let (speed, room) = (normal.dot(way), offset - normal.dot(start));
            if speed.abs() < 1e-9 && room < 0.0 {
                return None;
            } else if speed < -1e-9 {
                low = low.max(room / speed);
            } else if speed > 1e-9 && room / speed < high.0 {
                high = (room / speed, normal.normalize());
            }
        }
        (low <= high.0 + 1e-9).then_some(high)
    }
}
