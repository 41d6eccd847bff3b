//! Scenery hiding actors on a live stage. `tests/raycast` checks the cut itself, pixel by pixel.

use super::{BLUE, RED, Random, Set, count, field, grid, support};
use dimetric::internal::prelude::*;
use dimetric::space::{Dock, Facing, ScreenPos, ViewPos, WorldPos};
use dimetric::{Bucket, Sheet};
use support::plain_sheet;

const PILLAR: &str = "[[solid]]\nshape = \"box\"\nat = [3, 3]\nheight = 20\n";

#[test]
fn a_sprite_with_no_mask_in_front_is_never_cut() {
    let mut set = Set::new(&field(7, PILLAR));
    let actor = set.spawn(&plain_sheet([16, 32], RED), WorldPos::default());
    for dock in Dock::ALL {
        set.look(dock, WorldPos::new(56, 56, 6));
        let mut visit = |u: i32, v: i32| {
            let (x, y) = [(u, v), (-v, u), (-u, -v), (v, -u)][usize::from(dock.index())];
            set.actor(actor)
                .set_position(WorldPos::new(56 + x, 56 + y, 6));
            (set.count(RED), set.stage.stats().recut)
        };
        // Along both of the pillar's near faces, overlapping it on screen.
        for along in -14..=14 {
            assert_eq!(
                [visit(along, 14), visit(14, along)],
                [(512, 0); 2],
                "{dock:?}, {along}"
            );
        }
        let (shown, recut) = visit(-14, -14);
        assert!(shown < 400 && recut == 1);
    }
}

#[test]
fn nothing_is_recut_or_uploaded_while_nothing_changes() {
    let (mut set, mut random) = (Set::new(&field(9, PILLAR)), Random(1));
    let sheet = plain_sheet([16, 32], RED);
    for n in 0..128 {
        set.spawn(
            &sheet,
            WorldPos::new(n % 12 * 11 + 6, n / 12 * 12 + random.below(6) + 6, 6),
        );
    }
    let first = set.draw();
    assert!(set.stage.stats().recut > 3);
    for _ in 0..300 {
        assert_eq!(set.step(), first);
        let stats = set.stage.stats();
        assert_eq!(
            (stats.recut, stats.uploaded, stats.background_tiles),
            (0, 0, 0)
        );
    }
}

#[test]
fn an_actor_under_a_bridge_never_changes_the_deck_or_whoever_is_on_it() {
    let map = field(7, "[[bridge]]\nat = [0, 3]\nsize = [7, 1]\nheight = 7\n");
    for dock in Dock::ALL {
        let mut set = Set::new(&map);
        set.look(dock, WorldPos::new(56, 56, 20));
        set.spawn(&plain_sheet([16, 32], RED), WorldPos::new(56, 56, 42));
        let alone = set.draw();
        let on_top = |index: &usize| {
            let pick = set
                .stage
                .pick(ScreenPos::new(*index as i32 % 240, *index as i32 / 240));
            alone[*index] == RED || pick.is_some_and(|pick| pick.position.z > 41)
        };
        let kept: Vec<_> = (0..alone.len()).filter(on_top).collect();
        let below = set.spawn(&plain_sheet([16, 32], BLUE), WorldPos::default());
        let mut least = usize::MAX;
        for y in 10..100 {
            set.actor(below).set_position(WorldPos::new(56, y, 6));
            let pixels = set.draw();
            assert!(
                kept.iter().all(|&index| pixels[index] == alone[index]),
                "{dock:?}, y = {y}"
            );
            least = least.min(count(&pixels, BLUE));
        }
        assert!(least < 256);
    }
}

/// A picture with no symmetry and some holes, facing four ways.
fn speckled(size: [u32; 2]) -> Sheet<'static> {
    let anchor = [size[0] as i32 / 2 - 1, size[1] as i32 - 2];
    support::sheet_from_pixels(
        size,
        anchor,
        1,
        "[animations.idle]\nfront = [0]\nback = [0]",
        move |_, x, y| speckle(x as i32, y as i32),
    )
}

fn speckle(x: i32, y: i32) -> Option<u16> {
    [Some(RED), Some(BLUE), None, Some(RED | BLUE), Some(RED)]
        [((x * x + 3 * y + x * y) % 5) as usize]
}

#[test]
fn the_screen_shows_the_relief_rule_for_every_size_flipped_or_not() {
    let trees = "[[prop]]\nkind = \"tree\"\nat = [[2, 2], [5, 3], [3, 6]]\n[[solid]]\nshape = \"box\"\nat = [6, 6]\nheight = 150\n";
    let map = support::map_from_toml(&format!(
        "turn_steps = 0\n{}{trees}",
        grid(8, |x, y| 1 + 4 * usize::from((x * 3 + y * 5) % 7 == 0))
    ));
    let sizes = [
        [8, 8],
        [16, 16],
        [32, 32],
        [64, 64],
        [16, 8],
        [32, 8],
        [32, 16],
        [64, 32],
        [8, 16],
        [8, 32],
        [16, 32],
        [32, 64],
    ];
    let (mut set, mut random, mut cut) = (Set::new(&map), Random(2), 0);
    for (size, dock) in sizes
        .into_iter()
        .flat_map(|size| Dock::ALL.map(|dock| (size, dock)))
    {
        set.look(dock, WorldPos::new(64, 64, 20));
        set.stage.despawn_all();
        let empty = set.draw();
        let actor = set.spawn(&speckled(size), WorldPos::default());
        for _ in 0..40 {
            // No floor is within a step of these heights, so the foot's own is the one that counts.
            let (z, flipped, lying) = (
                [8, 15, 33][random.below(3) as usize],
                random.below(2) == 1,
                random.below(3) == 0,
            );
            let foot = WorldPos::new(random.below(128), random.below(128), z);
            let facing = if flipped { Facing::East } else { Facing::South }
                .rotated(2 * i32::from(dock.index()));
            set.actor(actor)
                .set_position(foot)
                .set_facing(facing)
                .set_bucket(if lying {
                    Bucket::Item
                } else {
                    Bucket::Standing
                });
            let (pixels, mut expected) = (set.draw(), empty.clone());
            let ((view, corner), at) = (set.stage.view(), set.stage.to_screen(foot));
            let [width, height] = size.map(|side| side as i32);
            for (x, y) in (0..width).flat_map(|x| (0..height).map(move |y| (x, y))) {
                let (column, row) = (
                    if flipped {
                        at.x + width / 2 - 2 - x
                    } else {
                        at.x - width / 2 + 1 + x
                    },
                    at.y - height + 2 + y,
                );
                let relief = view.height_at(
                    ViewPos::new(column + corner.x, row + corner.y),
                    &map.first_state(),
                );
                let hidden = relief > z && (lying || relief > z + at.y - 1 - row);
                if let (Some(colour), false, 0..240, 0..160) = (speckle(x, y), hidden, column, row)
                {
                    expected[(row * 240 + column) as usize] = colour;
                }
            }
            assert!(
                pixels == expected,
                "{size:?}, {dock:?}, {foot:?}, flipped {flipped}, lying {lying}"
            );
            cut += set.stage.stats().recut;
        }
    }
    assert!(cut > 600, "{cut}");
}

#[test]
fn a_silhouette_shows_all_of_what_is_hidden() {
    let mut set = Set::new(&field(
        7,
        "[[solid]]\nshape = \"box\"\nat = [3, 3]\nsize = [2, 2]\nheight = 60\n",
    ));
    let actor = set.spawn(&plain_sheet([16, 32], RED), WorldPos::new(40, 40, 6));
    assert_eq!((set.count(RED), set.stage.stats().drawn), (0, 0));
    set.actor(actor).set_silhouette(true);
    assert_eq!(set.count(RED), 512);
}

#[test]
fn a_silhouette_takes_the_nearest_colour_of_its_palette() {
    let mut set = Set::new(&field(
        7,
        "[[solid]]\nshape = \"box\"\nat = [3, 3]\nsize = [2, 2]\nheight = 60\n",
    ));
    let stripes = support::sheet_from_pixels([16, 32], [8, 32], 1, "", |_, x, _| {
        Some([RED, BLUE][x as usize / 8])
    });
    let actor = set.spawn(&stripes, WorldPos::new(40, 40, 6));
    set.actor(actor).set_silhouette_colour(0x0C7A);
    assert_eq!((set.count(RED), set.count(BLUE)), (14 * 30, 512 - 14 * 30));
    set.actor(actor).set_silhouette_colour(0x6C63);
    assert_eq!((set.count(RED), set.count(BLUE)), (0, 512));
}

#[test]
fn a_silhouette_is_outlined_wherever_its_shape_ends() {
    let mut set = Set::new(&field(
        7,
        "[[solid]]\nshape = 'box'\nat = [3, 3]\nsize = [3, 3]\nheight = 90\n",
    ));
    let is_ink =
        |x: i32, y: i32| (0..32).contains(&x) && (0..32).contains(&y) && (x * 5 + y * y) % 23 > 2;
    let sheet = support::sheet_from_pixels([32, 32], [16, 32], 1, "", |_, x, y| {
        is_ink(x as i32, y as i32).then_some([RED, BLUE][x as usize % 2])
    });
    let actor = set.spawn(&sheet, WorldPos::new(40, 40, 6));
    set.actor(actor).set_silhouette(true);
    let pixels = Vec::from_iter(
        (0..32 * 32)
            .map(|at| (at % 32, at / 32))
            .filter(|&(x, y)| is_ink(x, y)),
    );
    let inside = pixels
        .iter()
        .filter(|&&(x, y)| {
            [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]
                .iter()
                .all(|&(x, y)| is_ink(x, y))
        })
        .count();
    assert!(inside > 200);
    assert_eq!(
        (set.count(RED), set.count(BLUE)),
        (inside, pixels.len() - inside)
    );
}

#[test]
fn a_switch_changes_the_picture_what_it_hides_and_what_it_blocks() {
    let gate = format!(
        "[[switch]]\nname = \"gate\"\nstates = [\"shut\", \"open\"]\n{PILLAR}switch = \"gate\"\nstate = \"shut\"\n"
    );
    let mut set = Set::new(&field(7, &gate));
    set.spawn(&plain_sheet([16, 32], RED), WorldPos::new(42, 42, 6));
    let blocked = |set: &Set| {
        set.stage
            .terrain()
            .cell(dimetric::space::Cell::new(3, 3))
            .ground
            .unwrap()
            .blocked
    };
    let shut = set.draw();
    assert!(count(&shut, RED) < 400 && blocked(&set));

    set.stage.set_switch("gate", "open").unwrap();
    let mut bare = Set::new(&field(7, ""));
    bare.spawn(&plain_sheet([16, 32], RED), WorldPos::new(42, 42, 6));
    assert!(set.draw() == bare.draw() && !blocked(&set));
    assert_eq!(set.stage.switch("gate"), Ok("open"));

    assert_eq!(
        set.stage
            .set_switch("gate", "ajar")
            .unwrap_err()
            .to_string(),
        "no state is called \"ajar\""
    );
    set.stage.set_switch("gate", "shut").unwrap();
    assert!(set.draw() == shut && blocked(&set));
}
