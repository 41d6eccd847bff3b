//! The house and the tower, from outside and from inside each storey.

use crate::trial::{Sprite, Tally, World};
use dimetric::internal::prelude::*;
use dimetric_bake::Options;
use dimetric_bake::internal::scene::{DVec2, DVec3, Face};
use fastrand::Rng;

/// A building as its scene has it: the lines of its walls in world units, its first floor's height,
/// and its storeys of 42 px.
struct Building {
    min: DVec2,
    max: DVec2,
    z: f64,
    storeys: usize,
}

impl Building {
    /// Whether a face should be missing from inside `storey`, with the camera off `towards`: all that
    /// is above that storey, and above their plinths its partitions and the walls that face the camera.
    fn is_gone(&self, world: &World, face: &Face, storey: usize, towards: DVec2) -> bool {
        let piece = &world.scene.pieces[face.piece];
        let (middle, floor) = (
            (piece.min + piece.max).truncate() / 2.0,
            self.z + 42.0 * storey as f64,
        );
        if (middle.cmplt(self.min - 3.0) | middle.cmpgt(self.max + 3.0)).any() {
            return false;
        }
        let outward = [0, 1].map(|axis| {
            f64::from(
                i8::from(middle[axis] > self.max[axis] - 1.0)
                    - i8::from(middle[axis] < self.min[axis] + 1.0),
            )
        });
        // A corner post belongs to both of its walls, and stays while either does.
        let is_near =
            (0..2).all(|axis| outward[axis] == 0.0 || outward[axis] * towards[axis] > 0.0);
        let is_wall = ["wall", "box"].contains(&&*piece.name);
        piece.name == "roof"
            || piece.min.z >= floor + 38.0
            || is_wall && is_near && piece.min.z >= floor + 6.0
    }

    fn compare(&self, world: &World, tally: &mut Tally) {
        let (mut random, steps) = (Rng::with_seed(7), world.views().len() / 4);
        for (view, inside) in world
            .views()
            .flat_map(|view| (0..=self.storeys).map(move |it| (view, it.checked_sub(1))))
        {
            let [a, b] = world.map.view(view).unwrap().projection().coefficients();
            let gone = |face: &Face| {
                inside.is_some_and(|storey| {
                    self.is_gone(world, face, storey, DVec2::new(b.into(), a.into()))
                })
            };
            let states = Vec::from_iter(world.scene.switches.iter().map(|_| random.u8(..2)));
            let mut trial = world.trial_inside(view, &states, inside, &gone);
            for _ in 0..if view % steps == 0 { 150 } else { 30 } {
                let at = self.min - 14.0
                    + (self.max - self.min + 28.0) * DVec2::new(random.f64(), random.f64());
                let z = self.z + 42.0 * random.usize(..self.storeys) as f64;
                let foot = (DVec3::new(at.x, at.y, z) * 256.0).round() / 256.0;
                trial.place(
                    &Sprite {
                        foot,
                        floor: z as i32,
                        size: [16, 32],
                        corner: [-8, -32],
                        opaque: [0, 0, 15, 31],
                        lying: false,
                    },
                    tally,
                );
            }
        }
    }
}

#[test]
fn in_a_house_and_a_tower_the_cut_equals_the_ray_cast_inside_and_out() {
    let house = Building {
        min: DVec2::splat(32.0),
        max: DVec2::new(112.0, 96.0),
        z: 12.0,
        storeys: 1,
    };
    let tower = Building {
        min: DVec2::splat(16.0),
        max: DVec2::splat(144.0),
        z: 12.0,
        storeys: 4,
    };
    for (path, building) in [("maps/hamlet.toml", house), ("maps/tower.toml", tower)] {
        let (mut exact, mut packed) = (Tally::default(), Tally::default());
        building.compare(&World::bake(path, 5), &mut exact);
        building.compare(
            &World::bake_with(path, &Options::default().turn_steps(5)),
            &mut packed,
        );
        println!("{path}: exact {exact:?}; packed {packed:?}");
        for tally in [exact, packed] {
            tally.assert_agreement();
            assert!(
                tally.partly_hidden * 8 >= tally.placements
                    && tally.wrongly_hidden * 25 <= tally.pixels,
                "{tally:?}"
            );
        }
    }
}
