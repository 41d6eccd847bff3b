//! Art that fits no solid exactly still turns whole.

use dimetric::space::{Dock, Projection, WorldPos};
use dimetric_bake::internal::render::Pixel;
use dimetric_bake::internal::scene::Scene;

use crate::kit::*;
use crate::{Folder, cropped, pixels, plan, red_pixels, view};

const RED: [u8; 4] = [255, 0, 0, 255];
const STONE: [u8; 4] = [120, 120, 130, 255];

/// A brush that draws the points of a tile for which `holds` is true.
fn solid(holds: impl Fn(f64, f64, f64) -> bool) -> impl Fn(f64, f64) -> Option<[u8; 4]> {
    move |sx, sy| {
        let meets = |z: f64| {
            let (x, y) = (sy + z + sx / 2.0, sy + z - sx / 2.0);
            (0.0..16.0).contains(&x) && (0.0..16.0).contains(&y) && holds(x, y, z)
        };
        (0..256)
            .any(|eighths| meets(f64::from(eighths) / 8.0))
            .then_some(STONE)
    }
}

/// A map of some tiles that are drawn anew, on a floor of 4×4.
fn on_floor<const W: usize>(tiles: &[(u32, Brush)], rows: &[[u32; W]]) -> Scene {
    let folder = Folder::new();
    redraw(&folder, tiles);
    folder.load(
        "a.tmx",
        map(&(layer("", &[[FLOOR; 4]; 4]) + &layer("", rows))),
    )
}

/// What a dock shows where it would draw a point.
fn seen(scene: &Scene, dock: usize, [x, y, z]: [i32; 3]) -> Option<Pixel> {
    let at = Projection::dock(Dock::ALL[dock]).project(WorldPos::new(x, y, z));
    view(scene, dock).at(at).copied()
}

/// A quarter of a pillar 30 px high with a wide foot, whose middle is at a corner of the tile.
fn quarter(cx: f64, cy: f64) -> impl Fn(f64, f64) -> Option<[u8; 4]> {
    solid(move |x, y, z| z < 30.0 && (x - cx).abs().max((y - cy).abs()) < 13.0 - z / 6.0)
}

#[test]
fn four_corners_that_taper_are_one_pillar_with_a_level_top() {
    let corners =
        [(16.0, 16.0), (0.0, 16.0), (16.0, 0.0), (0.0, 0.0)].map(|it| quarter(it.0, it.1));
    let tiles = [0, 1, 2, 3].map(|it| (it as u32 + 2, &corners[it] as Brush));
    let scene = on_floor(&tiles, &[[0; 3], [0, 2, 3], [0, 4, 5]]);
    for dock in 0..4 {
        for [x, y] in [[28, 28], [36, 28], [28, 36], [36, 36], [32, 32]] {
            let z = seen(&scene, dock, [x, y, 30]).unwrap().z;
            assert!((z - 30.0).abs() <= 2.0, "dock {dock}: {z} px at ({x}, {y})");
        }
    }
}

#[test]
fn cliffs_that_only_meet_at_a_corner_leave_no_gap() {
    let (west, east) = (quarter(16.0, 0.0), quarter(0.0, 0.0));
    let scene = on_floor(
        &[(2, &west), (3, &east)],
        &[[0; 4], [2, 3, 0, 0], [0, 0, 2, 3]],
    );
    for dock in 1..4 {
        for at in [[30, 30, 8], [34, 34, 8]] {
            assert!(
                seen(&scene, dock, at).unwrap().z >= 7.0,
                "dock {dock}: {at:?}"
            );
        }
    }
}

#[test]
fn a_statue_on_a_plinth_stands_up_from_every_dock() {
    let plinth = solid(|_, _, z| z < 16.0);
    let both = |x: f64, y: f64| {
        (x.abs() < 3.0 && (-28.0..-7.0).contains(&y))
            .then_some(RED)
            .or(plinth(x, y))
    };
    let scene = on_floor(&[(BLOCK, &both)], &[[0; 2], [0, BLOCK]]);
    assert_eq!(red_pixels(&scene), [6 * 21; 4]);
    for dock in 0..4 {
        let head = seen(&scene, dock, [24, 24, 34]).unwrap();
        assert_eq!(head.color.channels(), [31, 0, 0], "dock {dock}");
    }
}

#[test]
fn a_fence_that_is_cut_in_two_is_one_and_turns_with_the_map() {
    // It runs north along x = 8, from a post at y = 40 to one at y = 20, with a rail that sags.
    let fence = |sx: f64, sy: f64| {
        let y = 8.0 - sx;
        let z = (8.0 + y) / 2.0 - sy;
        let post = [20.0, 40.0].iter().any(|it| (y - it).abs() < 2.0) && (0.0..14.0).contains(&z);
        let rail = (20.0..40.0).contains(&y) && (z - 11.0 + (40.0 - y) * 0.3).abs() < 1.5;
        (post || rail).then_some(RED)
    };
    let (south, north) = (
        |x: f64, y: f64| fence(x - 32.0, y + 16.0),
        |x: f64, y: f64| fence(x - 16.0, y + 8.0).filter(|_| x > 0.0),
    );
    let scene = on_floor(&[(2, &south), (3, &north)], &[[0], [3], [2]]);
    for dock in 0..4 {
        for y in [20, 40] {
            let post = seen(&scene, dock, [8, y, 7]).unwrap();
            assert_eq!(post.color.channels(), [31, 0, 0], "dock {dock}, y = {y}");
        }
    }
}

#[test]
fn a_post_that_is_always_beside_the_same_rails_is_one_fence_with_them() {
    // It runs north along x = 8. The cut is right at the post, which is of another colour.
    let fence = |sx: f64, sy: f64| {
        let (y, z) = (8.0 - sx, 8.0 - sx / 2.0 - sy);
        let post = |at: f64, top: f64| (y - at).abs() < 2.0 && (0.0..top).contains(&z);
        let rail = (24.0..42.0).contains(&y) && (z - 2.0 - (y - 24.0) / 2.0).abs() < 1.5;
        let far = post(22.0, 8.0).then_some([0, 0, 255, 255]);
        far.or((post(42.0, 14.0) || rail).then_some(RED))
    };
    let (south, north) = (
        |x: f64, y: f64| fence(x - 32.0, y + 16.0),
        |x: f64, y: f64| fence(x - 16.0, y + 8.0).filter(|_| x > 0.0),
    );
    let rows = [[0; 4], [3, 0, 0, 3], [2, 0, 0, 2]];
    let scene = on_floor(&[(2, &south), (3, &north)], &rows);
    for dock in 0..4 {
        let colors = [[8, 22, 6], [8, 33, 7], [8, 42, 4]]
            .map(|at| seen(&scene, dock, at).map(|it| it.color.channels()));
        let wanted = [[0, 0, 31], [31, 0, 0], [31, 0, 0]];
        assert_eq!(colors, wanted.map(Some), "dock {dock}");
    }
}

#[test]
fn the_sides_of_hollow_water_are_whole_from_the_other_docks() {
    // Such a tile has a top and a line along its base, so that its sides do not show in a lake.
    let (folder, block) = (Folder::new(), solid(|_, _, z| z < 8.0));
    let hollow = |x: f64, y: f64| {
        let down = y - 8.0 + x.abs() / 2.0;
        block(x, y).filter(|_| !(0.0..7.0).contains(&down))
    };
    let [hollow, whole] = [&hollow as Brush, &block].map(|brush| {
        redraw(&folder, &[(SLAB, brush)]);
        folder.load("a.tmx", map(&layer("", &[[SLAB; 2]; 2])))
    });
    let missing = [0, 1, 2, 3].map(|dock| pixels(&whole, dock).len() - pixels(&hollow, dock).len());
    assert!(missing[0] > 300 && missing[1..] == [0; 3], "{missing:?}");
}

#[test]
fn the_back_of_a_cliff_that_tapers_has_no_streaks() {
    let rock = solid(|x, y, z| z < 30.0 && x.max(y) < 16.0 - z / 5.0);
    let speckled = |x: f64, y: f64| {
        let shade = (7.0 * x + 3.0 * y).rem_euclid(16.0) as u8 * 8;
        rock(x, y).map(|_| [128 + shade, 0, 0, 255])
    };
    let scene = on_floor(&[(2, &speckled)], &[[0; 4], [2; 4]]);
    for dock in 1..4 {
        let picture = view(&scene, dock);
        let sides = picture.pixels().filter(|it| (1.0..24.0).contains(&it.1.z));
        let sides: Vec<_> = sides.map(|(at, it)| (at.y, it.color)).collect();
        let longest = sides.chunk_by(|a, b| a == b).map(<[_]>::len).max();
        assert!(
            sides.len() > 1000 && longest < Some(4),
            "dock {dock}: {longest:?}"
        );
    }
}

#[test]
fn a_wall_that_is_drawn_from_the_foot_of_a_slab_leaves_no_stain_on_it() {
    let (folder, wall) = (Folder::new(), solid(|_, y, z| y < 4.0 && z < 28.0));
    redraw(&folder, &[(WALL, &|x, y| wall(x, y).map(|_| RED))]);
    let layers = layer("", &[[SLAB; 3]; 3]) + &layer("", &[[0; 3], [WALL; 3]]);
    let scene = folder.load("a.tmx", map(&layers));
    let stained = [0, 1, 2, 3].map(|dock| {
        let picture = view(&scene, dock);
        let floor = picture.pixels().map(|it| it.1).filter(|it| it.z == 8.0);
        floor.filter(|it| it.color.channels() == [31, 0, 0]).count()
    });
    assert!(stained[0] > 200 && stained[1..] == [0; 3], "{stained:?}");
}

#[test]
fn the_filled_corner_behind_stairs_does_not_stand_on_them() {
    let stairs = tile(STAIRS_NORTH, 1);
    let filled = |x: f64, y: f64| {
        let own = stairs.get_pixel((x + 16.0) as u32, (y + 32.0) as u32).0;
        let corner = (0.0..10.0).contains(&x) && (-16.0..-8.0).contains(&y);
        (own[3] > 0)
            .then_some(own)
            .or(corner.then_some([96, 200, 40, 255]))
    };
    let scene = on_floor(&[(2, &filled)], &[[0; 2], [0, 2]]);
    assert_eq!(plan(&scene)[1], "0 0/N16 0 0");
    for dock in 1..4 {
        let highest = view(&scene, dock)
            .pixels()
            .map(|it| it.1.z)
            .fold(0.0, f32::max);
        assert!((15.0..19.0).contains(&highest), "dock {dock}: {highest}");
    }
}

#[test]
fn a_bench_by_itself_is_no_wall_and_stays_whole() {
    let bench = solid(|x, y, z| {
        let (along, across) = ((x - 8.0).abs(), (y - 8.0).abs());
        let is_leg = across < 3.5 && along > 3.0 && along < 5.0;
        across < 4.5 && z < 9.0 && (z > 7.0 || is_leg)
    });
    let scene = on_floor(&[(2, &|x, y| bench(x, y).map(|_| RED))], &[[0; 2], [0, 2]]);
    let counts = red_pixels(&scene);
    assert!(counts[0] > 200 && counts == [counts[0]; 4], "{counts:?}");
}

#[test]
fn a_doorway_in_a_thick_wall_is_open_and_a_niche_is_not() {
    for (thickness, width) in [(10.0, 8.0), (12.0, 8.0), (16.0, 10.0), (16.0, 7.0)] {
        let wall = move |y: f64, z: f64| (y - 8.0).abs() < thickness / 2.0 && z < 30.0;
        let cut = |back: f64| {
            solid(move |x, y, z| {
                wall(y, z) && ((x - 8.0).abs() > width / 2.0 || z > 20.0 || y < back)
            })
        };
        let (plain, gate, niche) = (cut(16.0), cut(0.0), cut(5.0 + thickness / 2.0));
        let scene = on_floor(
            &[(2, &plain), (3, &gate), (4, &niche)],
            &[[0; 4], [2, 3, 2, 4]],
        );
        let row = &plan(&scene)[1];
        let open = Vec::from_iter(row.split(' ').map(|it| matches!(it, "0" | "0|")));
        assert_eq!(
            open,
            [false, true, false, false],
            "{thickness} thick: {row}"
        );
        // Each dock sees the floor just inside the mouth that faces it.
        let mouths = [-1, 1].map(|way| 24 + way * (thickness as i32 / 2 - 2));
        for dock in 0..4 {
            let inside = mouths.map(|y| seen(&scene, dock, [24, y, 0]));
            let is_floor = inside.iter().flatten().any(|it| it.z == 0.0);
            assert!(is_floor, "{thickness} thick, dock {dock}");
        }
    }
}

#[test]
fn a_bank_under_water_shows_only_from_dock_0() {
    let (folder, block) = (Folder::new(), solid(|_, _, z| z < 8.0));
    let bank = |x: f64, y: f64| {
        let is_side = y > 8.0 - x.abs() / 2.0;
        block(x, y).map(|top| if is_side { RED } else { top })
    };
    redraw(&folder, &[(SLAB, &bank)]);
    let rows = [[WATER; 3], [WATER, SLAB, WATER], [WATER; 3]];
    let scene = folder.load("a.tmx", map(&layer("", &rows)));
    let reddish = |dock| {
        let is_tinted = |[r, g, _]: [u8; 3]| r > g && r < 31;
        pixels(&scene, dock)
            .values()
            .filter(|it| is_tinted(it.channels()))
            .count()
    };
    let counts = [0, 1, 2, 3].map(reddish);
    assert!(counts[0] > 150 && counts[1..] == [0; 3], "{counts:?}");
}

#[test]
fn a_pinhole_in_a_floor_shows_only_from_dock_0() {
    let (folder, floor) = (Folder::new(), solid(|_, _, z| z == 0.0));
    let pierced = |x: f64, y: f64| floor(x, y).filter(|_| x.abs() > 1.0 || (y - 8.0).abs() > 1.0);
    redraw(&folder, &[(SLAB, &pierced)]);
    let rows = [[FLOOR; 3], [FLOOR, SLAB, FLOOR], [FLOOR; 3]];
    let scene = folder.load("a.tmx", map(&layer("", &rows)));
    let missing = [0, 1, 2, 3].map(|dock| 9 * 256 - pixels(&scene, dock).len());
    assert_eq!(missing, [4, 0, 0, 0]);
}

#[test]
fn a_crack_between_two_slabs_shows_only_from_dock_0() {
    let folder = Folder::new();
    // The tiles have no sides to speak of, and one has lost a strip along its far edge.
    let (whole, short) = (
        solid(|_, _, z| z < 1.0),
        solid(|x, y, z| z < 1.0 && (y > 4.0 || !(3.0..13.0).contains(&x))),
    );
    redraw(&folder, &[(FLOOR, &whole), (SLAB, &short)]);
    let with = |middle: u32| {
        let rows = [[FLOOR; 3], [FLOOR, middle, FLOOR], [FLOOR; 3]];
        folder.load("a.tmx", map(&layer("", &rows)))
    };
    let (sound, cracked) = (with(FLOOR), with(SLAB));
    let missing =
        [0, 1, 2, 3].map(|dock| pixels(&sound, dock).len() - pixels(&cracked, dock).len());
    assert!(missing[0] > 16 && missing[1..] == [0; 3], "{missing:?}");
}

#[test]
fn sunken_water_at_the_edge_of_the_ground_leaves_no_slit() {
    let (folder, floor) = (Folder::new(), solid(|_, _, z| z == 0.0));
    let ground = solid(|_, _, z| z < 2.0);
    let sunken = |x: f64, y: f64| floor(x, y - 4.0).filter(|_| y < 16.0);
    let bank = |x: f64, y: f64| if x < 0.0 { ground(x, y) } else { sunken(x, y) };
    redraw(&folder, &[(1, &ground), (2, &bank), (3, &sunken)]);
    let rows = [[1, 1, 1, 1], [1, 2, 3, 3], [1, 2, 3, 3]];
    let scene = folder.load("a.tmx", map(&layer("", &rows)));
    for dock in 1..4 {
        let all = pixels(&scene, dock);
        let is_slit = |&&(x, y): &&(i32, i32)| {
            let around = [(x + 2, y), (x + 1, y - 1), (x + 1, y + 1)];
            !all.contains_key(&(x + 1, y)) && around.iter().all(|it| all.contains_key(it))
        };
        assert_eq!(all.keys().filter(is_slit).count(), 0, "dock {dock}");
    }
}

#[test]
fn a_grating_keeps_its_holes() {
    let folder = Folder::new();
    let bars = solid(|x, y, z| z == 0.0 && ((x + 1.0) % 4.0 < 2.0 || (y + 1.0) % 4.0 < 2.0));
    redraw(&folder, &[(SLAB, &bars)]);
    let rows = [[FLOOR; 3], [FLOOR, SLAB, FLOOR], [FLOOR; 3]];
    let scene = folder.load("a.tmx", map(&layer("", &rows)));
    assert_eq!(
        [0, 1, 2, 3].map(|dock| 9 * 256 - pixels(&scene, dock).len()),
        [64; 4]
    );
}

#[test]
fn a_rock_of_two_tiles_in_a_wall_leaves_no_gap_in_it() {
    // A ragged mound along x = 0 to 32, cut down the middle of its second tile's picture.
    let mound = |sx: f64, sy: f64| {
        let holds = |z: f64| {
            let (x, y) = (sy + z + sx / 2.0, sy + z - sx / 2.0);
            let depth = if x % 16.0 < 6.0 { 14.0 } else { 6.0 };
            (x - 16.0).abs() < 16.0 - z / 3.0 && (0.0..depth - z / 6.0).contains(&y) && z < 28.0
        };
        (0..128).any(|it| holds(f64::from(it) / 4.0)).then_some(RED)
    };
    let (west, east) = (
        |x: f64, y: f64| mound(x, y).filter(|_| x < 0.0),
        |x: f64, y: f64| mound(x + 16.0, y + 8.0),
    );
    let scene = on_floor(&[(2, &west), (3, &east)], &[[0; 4], [WALL, 2, 3, WALL]]);
    for dock in 0..4 {
        // No dock sees the floor behind it, from the one wall to the other.
        for x in [21, 26, 32, 38, 43] {
            let z = seen(&scene, dock, [x, 20, 8]).map(|it| it.z);
            assert!(z > Some(0.0), "dock {dock}: {z:?} at x = {x}");
        }
    }
}

#[test]
fn the_soft_edge_of_a_black_wall_leaves_no_specks_on_the_floor() {
    let block = solid(|_, _, z| z < 24.0);
    let soft = |x: f64, y: f64| match block(x, y) {
        Some(_) if y < -23.0 + x.abs() / 2.0 && x.abs() % 4.0 < 1.0 => Some([0, 0, 0, 200]),
        other => other.map(|_| [0, 0, 0, 255]),
    };
    let scene = on_floor(&[(BLOCK, &soft)], &[[0; 3], [0; 3], [0, 0, BLOCK]]);
    let picture = view(&scene, 2);
    let mut floor = picture.pixels().map(|it| it.1).filter(|it| it.z == 0.0);
    assert!(floor.all(|it| it.color.channels()[1] > 20));
}

#[test]
fn a_lone_picture_in_the_lowest_layer_is_a_thing_and_no_floor() {
    let folder = Folder::new();
    let flag = |x: f64, y: f64| {
        ((2.0..14.0).contains(&x) && y > 2.0 && (x < 4.0 || y < 9.0)).then_some(RED)
    };
    redraw(&folder, &[(SLAB, &flag)]);
    let scene = folder.load("a.tmx", map(&layer("", &[[FLOOR, 0, SLAB]])));
    let red = |dock| {
        let all = pixels(&scene, dock).into_iter();
        cropped(all.filter(|it| it.1.channels() == [31, 0, 0]).collect())
    };
    assert!((1..4).all(|dock| red(dock) == red(0)));
}
