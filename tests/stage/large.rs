//! Sprites over 64 px, which the hardware shows in pieces.

use super::{BLUE, GREEN, RED, Random, Set, count, field, grid, support};
use dimetric::internal::prelude::*;
use dimetric::space::{Dock, Facing, ViewPos, WorldPos};
use dimetric::{Bucket, Importance, Reserve};
use support::plain_sheet;

/// A picture with no symmetry and some holes.
fn speckle(x: i32, y: i32) -> Option<u16> {
    [Some(RED), Some(BLUE), None, Some(RED | BLUE), Some(RED)]
        [((x * x + 3 * y + x * y + x / 7 + y / 11) % 5) as usize]
}

#[test]
fn scenery_hides_them_to_the_pixel_on_and_off_every_edge_of_the_screen() {
    let things = "prop = [{ kind = 'tree', at = [[2, 2], [5, 3], [3, 6]] }]\n\
        solid = [{ shape = 'box', at = [5, 5], size = [3, 3], height = 150 }]";
    let hills = grid(8, |x, y| 1 + 4 * usize::from((x * 3 + y * 5) % 7 == 0));
    let map = support::map_from_toml(&format!("turn_steps = 0\n{things}\n{hills}"));
    let sizes = [
        [128, 128],
        [96, 96],
        [65, 65],
        [20, 65],
        [32, 128],
        [64, 90],
        [128, 9],
        [100, 64],
    ];
    let (mut set, mut random, mut cut, mut whole) = (Set::new(&map), Random(2), 0, 0);
    for ([width, height], dock) in sizes
        .into_iter()
        .flat_map(|it| Dock::ALL.map(|dock| (it, dock)))
    {
        let anchor = [width / 2 - 1, height - 2];
        let size = [width as u32, height as u32];
        let toml = "animations.idle.side = [0]";
        let sheet = support::sheet_from_pixels(size, anchor, 1, toml, |_, x, y| {
            speckle(x as i32, y as i32)
        });
        for _ in 0..20 {
            set.stage.despawn_all();
            set.look(
                dock,
                WorldPos::new(random.below(128), random.below(128), random.below(200) - 60),
            );
            let mut expected = set.draw();
            // No floor is within a step of these heights, so the foot's own is the one that counts.
            let z = [8, 15, 33, 160][random.below(4) as usize];
            let (flipped, lying) = (random.below(2) == 1, random.below(4) == 0);
            let foot = WorldPos::new(random.below(128), random.below(128), z);
            let facing = if flipped { Facing::East } else { Facing::South };
            let actor = set.spawn(&sheet, foot);
            set.actor(actor)
                .set_facing(facing.rotated(2 * i32::from(dock.index())))
                .set_bucket(if lying {
                    Bucket::Item
                } else {
                    Bucket::Standing
                });
            let pixels = set.draw();
            let ((view, corner), at) = (set.stage.view(), set.stage.to_screen(foot));
            for (x, y) in (0..width).flat_map(|x| (0..height).map(move |y| (x, y))) {
                let across = if flipped {
                    anchor[0] - 1 - x
                } else {
                    x - anchor[0]
                };
                let (column, row) = (at.x + across, at.y + y - anchor[1]);
                let seen = ViewPos::new(column + corner.x, row + corner.y);
                let relief = view.height_at(seen, &map.first_state());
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
            whole += set.stage.stats().drawn - set.stage.stats().recut;
        }
    }
    assert!(cut > 200 && whole > 50, "{cut} were cut, and {whole} whole");
}

#[test]
fn one_takes_a_single_slot_and_is_sorted_as_one() {
    let map = field(9, "");
    let mut stage = dimetric::stage!(&map, sprites: 1).unwrap();
    let giant = plain_sheet([96, 96], RED);
    stage.spawn(&giant, WorldPos::default()).unwrap();

    let mut set = Set::new(&map);
    set.look(Dock::ALL[0], WorldPos::new(72, 72, 40));
    set.spawn(&giant, WorldPos::new(72, 72, 6));
    // This one overlaps all four pieces.
    let other = set.spawn(&plain_sheet([32, 64], BLUE), WorldPos::new(79, 63, 6));
    assert_eq!([RED, BLUE].map(|it| set.count(it)), [96 * 96, 0]);
    set.actor(other).set_position(WorldPos::new(81, 65, 6));
    assert_eq!(set.count(BLUE), 32 * 64);
    assert_eq!(
        (set.stage.stats().in_sight, set.stage.stats().drawn),
        (2, 2)
    );
}

#[test]
fn a_wholly_hidden_one_takes_nothing_and_can_show_as_a_silhouette() {
    let wall = "[[solid]]\nshape = 'box'\nat = [3, 3]\nsize = [6, 6]\nheight = 200\n";
    let mut set = Set::new(&field(9, wall));
    set.look(Dock::ALL[0], WorldPos::new(40, 40, 40));
    let actor = set.spawn(&plain_sheet([96, 96], RED), WorldPos::new(40, 40, 6));
    assert_eq!((set.count(RED), set.stage.stats().drawn), (0, 0));
    set.actor(actor).set_silhouette(true);
    assert_eq!(set.count(RED), 96 * 96);
}

#[test]
fn the_largest_walks_behind_scenery_among_a_crowd_and_is_never_shed() {
    let mut set = Set::new(&field(
        9,
        "[[solid]]\nshape = 'box'\nat = [5, 5]\nheight = 30\n",
    ));
    set.look(Dock::ALL[0], WorldPos::new(56, 56, 50));
    let giant = set.spawn(&plain_sheet([128, 128], RED), WorldPos::default());
    let (small, mut random) = (plain_sheet([16, 32], BLUE), Random(3));
    let crowd = Vec::from_iter((0..24).map(|_| set.spawn(&small, WorldPos::default())));
    let mut cuts = 0;
    for frame in 0..100 {
        set.actor(giant)
            .set_position(WorldPos::new(50 + frame % 20, 60, 6));
        for &id in &crowd {
            set.actor(id)
                .set_position(WorldPos::new(random.below(60), random.below(45), 6));
        }
        let pixels = set.step();
        assert_eq!(set.stage.stats().shed(), 0, "frame {frame}");
        cuts += usize::from((120 * 128..128 * 128).contains(&count(&pixels, RED)));
    }
    assert_eq!(cuts, 100);
}

#[test]
fn one_that_does_not_fit_is_shed_whole_and_counted() {
    let sheets = [RED, GREEN, BLUE].map(|colour| plain_sheet([70, 100], colour));
    for (reserve, wanted) in [
        (Reserve::NONE.objects(117), [1, 0, 0]),
        (Reserve::NONE.scanline_cycles(1000), [0, 1, 0]),
        (Reserve::NONE.sprite_bytes(16_000), [0, 0, 1]),
    ] {
        let mut set = Set::reserving(&field(9, ""), reserve);
        set.look(Dock::ALL[0], WorldPos::new(72, 72, 50));
        let ids = [0, 1, 2].map(|n| {
            let aside = 40 * (n as i32 - 1);
            set.spawn(&sheets[n], WorldPos::new(72 + aside, 72 - aside, 6))
        });
        set.actor(ids[1]).set_importance(Importance::Low);
        for _ in 0..3 {
            let (pixels, stats) = (set.draw(), set.stage.stats());
            assert_eq!(
                [RED, GREEN, BLUE].map(|it| count(&pixels, it)),
                [7000, 0, 7000]
            );
            assert_eq!(
                [
                    stats.shed_for_objects,
                    stats.shed_for_scanlines,
                    stats.shed_for_memory
                ],
                wanted
            );
        }
    }
}
