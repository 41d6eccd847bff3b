//! Small maps of things that are easily guessed wrong, each with its right result.

use std::collections::{BTreeMap, BTreeSet};

use dimetric::space::{Dock, Projection, WorldPos};
use dimetric_bake::internal::scene::Scene;

use crate::tiled_cases::{blocked, case, height, warnings};
use crate::{Pixels, assert_says, cropped, pixels, plan, view};

/// What a dock shows higher than `z`.
fn over(scene: &Scene, dock: usize, z: f32) -> Pixels {
    let picture = view(scene, dock);
    let high = picture.pixels().filter(|it| it.1.z > z);
    high.map(|(at, pixel)| ((at.x, at.y), pixel.color))
        .collect()
}

/// How many pixels a dock shows otherwise than a true shape would, and how many the shape covers.
/// The shape is the top of a solid over the ground: its height at each x and y.
fn misfit(scene: &Scene, dock: usize, top: impl Fn(f64, f64) -> f64) -> (usize, usize) {
    let (projection, picture) = (Projection::dock(Dock::ALL[dock]), view(scene, dock));
    let [x, y] = [(16, 0), (0, 16)].map(|(x, y)| projection.project(WorldPos::new(x, y, 0)));
    let [xx, xy, yx, yy] = [x.x, x.y, y.x, y.y].map(|it| f64::from(it) / 16.0);
    let (mut wrong, mut covered) = (0, 0);
    for row in -200..200 {
        for column in -200..200 {
            let meets = |&z: &f64| {
                let (u, v, area) = (
                    f64::from(column) + 0.5,
                    f64::from(row) + 0.5 + z,
                    xx * yy - xy * yx,
                );
                z <= top((u * yy - v * yx) / area, (v * xx - u * xy) / area)
            };
            let wanted = (1..=100)
                .rev()
                .map(|halves| f64::from(halves) / 2.0)
                .find(meets)
                .unwrap_or(0.0);
            let found = picture
                .at(dimetric::space::ViewPos::new(column, row))
                .map_or(0.0, |it| it.z);
            wrong += usize::from((f64::from(found) - wanted).abs() > 2.5);
            covered += usize::from(wanted > 0.0);
        }
    }
    (wrong, covered)
}

#[track_caller]
fn assert_shape(scene: &Scene, top: impl Fn(f64, f64) -> f64) {
    for dock in 0..4 {
        let (wrong, covered) = misfit(scene, dock, &top);
        assert!(
            covered > 300 && wrong * 25 < covered,
            "dock {dock}: {wrong} of {covered} px"
        );
    }
}

/// How far inside a rectangle a point is; negative outside.
fn inset([left, top, right, bottom]: [f64; 4], x: f64, y: f64) -> f64 {
    (x - left).min(right - x).min(y - top).min(bottom - y)
}

#[test]
fn a_hip_roof_is_closed_from_every_dock() {
    for file in ["hip-roof/map.tmx", "hip-roof/offsets.tmx"] {
        let scene = case(file);
        assert_shape(&scene, |x, y| {
            match inset([32.0, 32.0, 112.0, 80.0], x, y) {
                outside if outside < 0.0 => 0.0,
                inside => 16.0 + inside,
            }
        });
        for dock in 0..4 {
            let plaster = over(&scene, dock, 18.0)
                .into_values()
                .filter(|it| it.channels()[2] > 14);
            assert!(plaster.count() < 60, "{file}, dock {dock}");
        }
    }
}

#[test]
fn walls_meet_at_corners_and_joins_and_a_doorway_is_open() {
    let scene = case("wall-corners/map.tmx");
    let cells = (1..=5).flat_map(|y| (1..=7).map(move |x| (x, y)));
    let walls =
        cells.filter(|&(x, y)| ([1, 4, 7].contains(&x) || [1, 5].contains(&y)) && (x, y) != (2, 5));
    assert_eq!(blocked(&scene), walls.collect());
    assert_eq!(blocked(&scene).len(), 22);
    assert_eq!(
        plan(&scene)[4..=5],
        ["0 0# 0 0 0# 0 0 0# 0", "0 0# 0 0# 0# 0# 0# 0# 0"]
    );
    assert_shape(&scene, |x, y| {
        let ring = inset([22.0, 22.0, 122.0, 90.0], x, y);
        f64::from(ring >= 0.0 && (ring <= 4.0 || (x - 72.0).abs() <= 2.0)) * 32.0
    });
}

/// Fails unless every dock shows one and the same picture standing on a cell.
#[track_caller]
fn assert_stands_whole(scene: &Scene, (x, y): (i32, i32), reach: i32) {
    let around = |dock: usize| {
        let foot =
            Projection::dock(Dock::ALL[dock]).project(WorldPos::new(16 * x + 8, 16 * y + 8, 0));
        let pixels = over(scene, dock, 0.0)
            .into_iter()
            .map(|(at, it)| ((at.0 - foot.x, at.1 - foot.y), it));
        pixels
            .filter(|(at, _)| at.0.abs() <= reach && (-5 * reach / 2..8).contains(&at.1))
            .collect::<Pixels>()
    };
    assert!(around(0).len() > 500);
    for dock in 1..4 {
        assert!(around(dock) == around(0), "dock {dock}");
    }
}

#[test]
fn a_tree_in_slices_on_three_layers_is_one_tree() {
    let scene = case("sliced-tree/map.tmx");
    assert_eq!(blocked(&scene), [(6, 6)].into());
    assert_stands_whole(&scene, (6, 6), 200);
}

#[test]
fn round_plants_as_wide_as_a_tile_are_props() {
    let scene = case("round-tree/map.tmx");
    assert_eq!(blocked(&scene), [(1, 4), (4, 1)].into());
    assert_stands_whole(&scene, (4, 1), 16);
    let shapes = |dock| cropped(over(&scene, dock, 0.0)).len();
    assert_eq!([1, 2, 3].map(shapes), [shapes(0); 3]);
    assert_says(&warnings(&scene), "2 prop");
}

#[test]
fn open_stairs_lead_up_to_their_platform_from_every_dock() {
    let scene = case("thin-stairs/map.tmx");
    assert_eq!(plan(&scene)[2..=3], ["0 0 16 16 0 0", "0 0 0/N16 0 0 0"]);
    for dock in 0..4 {
        let (picture, projection) = (view(&scene, dock), Projection::dock(Dock::ALL[dock]));
        let is_wood = |[r, _, b]: [u8; 3]| r > b + 4;
        let wood: Vec<_> = picture
            .pixels()
            .filter(|it| it.1.z > 1.0 && is_wood(it.1.color.channels()))
            .collect();
        let on_slope = wood.iter().filter(|(at, pixel)| {
            let y: f32 = projection
                .unproject(*at, dimetric::space::Fx::from_num(pixel.z))
                .y
                .to_num();
            (pixel.z - (64.0 - y)).abs() < 6.0
        });
        assert!(
            wood.len() > 40 && on_slope.count() * 10 > wood.len() * 9,
            "dock {dock}"
        );
    }
}

#[test]
fn an_arch_stays_in_line_with_its_wall_and_is_open() {
    let scene = case("open-arch/map.tmx");
    assert_eq!(plan(&scene)[1..=2], ["0 0 0 0 0", "0# 0# 0 0# 0#"]);
    for dock in 0..4 {
        let (picture, projection) = (view(&scene, dock), Projection::dock(Dock::ALL[dock]));
        for (at, pixel) in picture.pixels().filter(|it| it.1.z > 0.5) {
            let y: f32 = projection
                .unproject(at, dimetric::space::Fx::from_num(pixel.z))
                .y
                .to_num();
            assert!((y - 40.0).abs() < 5.0, "dock {dock}: {at:?} is at y = {y}");
        }
        let through = picture.at(projection.project(WorldPos::new(40, 40, 12)));
        assert!(through.is_some_and(|it| it.z == 0.0), "dock {dock}");
    }
}

#[test]
fn blocks_a_pixel_too_short_or_too_tall_leave_no_slits() {
    for file in ["stack-seams/short.tmx", "stack-seams/tall.tmx"] {
        let scene = case(file);
        for dock in 0..4 {
            let mut columns: BTreeMap<i32, BTreeSet<i32>> = BTreeMap::new();
            for (x, y) in pixels(&scene, dock).into_keys() {
                columns.entry(x).or_default().insert(y);
            }
            let clear = |rows: &BTreeSet<i32>| {
                rows.last().unwrap() - rows.first().unwrap() + 1 - rows.len() as i32
            };
            assert_eq!(
                columns.values().map(clear).sum::<i32>(),
                0,
                "{file}, dock {dock}"
            );
        }
    }
}

#[test]
fn an_island_over_nothing_is_on_the_level_that_its_layer_is_named_for() {
    let scene = case("floating-island/map.tmx");
    let cells = (0..scene.grid.depth() as i32)
        .flat_map(|y| (0..scene.grid.width() as i32).map(move |x| (x, y)));
    let topped = |z: u16| {
        cells
            .clone()
            .filter(|&it| height(&scene, it) == Some(z))
            .collect::<Vec<_>>()
    };
    let [(x, y)] = topped(48)[..] else {
        panic!("there is not one tower");
    };
    let island: Vec<_> = (y - 4..=y - 2)
        .flat_map(|y| (x + 2..=x + 4).map(move |x| (x, y)))
        .collect();
    assert_eq!(topped(64), island);
    assert_says(
        &warnings(&scene),
        "\"level 3\" is drawn over nothing, so its level is unknown",
    );
}

#[test]
fn a_room_with_two_tall_walls_has_a_floor_between_them() {
    let scene = case("inward-room/map.tmx");
    let mut wanted = ["64 0 0 0 0"; 5];
    wanted[0] = "64 64 64 64 64";
    assert_eq!(plan(&scene), wanted);
}
