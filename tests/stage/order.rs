//! Which sprite covers which.

use super::{BLUE, GREEN, RED, Set, count, field, grid, support};
use dimetric::space::{Dock, WorldPos};
use dimetric::{Bucket, Event, Layer};
use support::plain_sheet;

const WHOLE: usize = 16 * 32;

#[test]
fn the_nearer_sprite_covers_even_when_it_is_higher_on_screen() {
    let mut set = Set::new(&field(6, ""));
    set.spawn(&plain_sheet([16, 32], RED), WorldPos::new(50, 50, 20));
    set.spawn(&plain_sheet([16, 32], BLUE), WorldPos::new(46, 46, 6));
    assert_eq!(set.count(RED), WHOLE);
    assert!(set.count(BLUE) < WHOLE);
}

#[test]
fn the_further_sprite_is_covered_even_when_it_is_higher_up() {
    let mut set = Set::new(&field(6, ""));
    set.spawn(&plain_sheet([16, 32], RED), WorldPos::new(50, 50, 6));
    set.spawn(&plain_sheet([16, 32], BLUE), WorldPos::new(48, 48, 20));
    assert_eq!(set.count(RED), WHOLE);
    assert!(set.count(BLUE) < WHOLE);
}

#[test]
fn of_three_things_on_one_spot_the_last_spawned_stays_on_top() {
    let (map, spot) = (field(6, ""), WorldPos::new(48, 48, 6));
    let orders = [
        [RED, GREEN, BLUE],
        [RED, BLUE, GREEN],
        [GREEN, RED, BLUE],
        [GREEN, BLUE, RED],
        [BLUE, RED, GREEN],
        [BLUE, GREEN, RED],
    ];
    for (colours, dock) in orders
        .into_iter()
        .flat_map(|order| Dock::ALL.map(|dock| (order, dock)))
    {
        let mut set = Set::new(&map);
        set.look(dock, spot);
        for colour in colours {
            set.spawn(&plain_sheet([16, 32], colour), spot);
        }
        assert_eq!(set.count(colours[2]), WHOLE);
        // A distant actor comes, passes them in depth, and goes.
        let passer = set.spawn(&plain_sheet([8, 8], 0x7FFF), spot);
        for along in 0..24 {
            let (x, y) = if dock.index() % 2 == 0 {
                (90, along - 6)
            } else {
                (90, along + 78)
            };
            set.actor(passer).set_position(WorldPos::new(x, y, 6));
            assert_eq!(count(&set.step(), colours[2]), WHOLE);
        }
        set.stage.despawn(passer);
        assert_eq!(set.count(colours[2]), WHOLE);
    }
}

#[test]
fn height_breaks_a_tie_before_age() {
    let mut set = Set::new(&field(6, ""));
    set.spawn(&plain_sheet([16, 32], RED), WorldPos::new(48, 48, 7));
    set.spawn(&plain_sheet([16, 32], BLUE), WorldPos::new(48, 48, 6));
    assert_eq!(set.count(RED), WHOLE);
}

#[test]
fn buckets_overrule_depth() {
    let buckets = [
        Bucket::Shadow,
        Bucket::Corpse,
        Bucket::Item,
        Bucket::Standing,
        Bucket::Effect,
    ];
    let map = field(6, "");
    for pair in buckets.windows(2) {
        let mut set = Set::new(&map);
        let upper = set.spawn(&plain_sheet([16, 32], RED), WorldPos::new(40, 40, 6));
        let lower = set.spawn(&plain_sheet([16, 32], BLUE), WorldPos::new(50, 50, 6));
        set.actor(upper).set_bucket(pair[1]);
        set.actor(lower).set_bucket(pair[0]);
        assert_eq!(
            (set.count(RED), set.count(BLUE)),
            (WHOLE, 16 * 10),
            "{pair:?}"
        );
    }
}

#[test]
fn the_dying_stand_until_their_fall_has_played() {
    let animations = "[animations.idle]\nframes = [0]\n[animations.fall]\nframes = [0, 0]\nticks = 5\nloop = false\n[animations.down]\nframes = [1]";
    let sheet = support::sheet_from_pixels([16, 32], [8, 32], 2, animations, |frame, _, _| {
        Some([RED, GREEN][frame])
    });
    let mut set = Set::new(&field(6, ""));
    let dying = set.spawn(&sheet, WorldPos::new(50, 50, 6));
    set.spawn(&plain_sheet([16, 32], BLUE), WorldPos::new(44, 44, 6));
    set.actor(dying).die();
    for _ in 0..9 {
        assert_eq!(count(&set.step(), RED), WHOLE);
    }
    let fallen = set.step();
    assert_eq!(
        (count(&fallen, BLUE), count(&fallen, GREEN)),
        (WHOLE, 16 * 6)
    );
    assert_eq!(set.stage.next_event(), Some(Event::Finished(dying)));
    set.actor(dying).play_automatically();
    assert_eq!(set.count(RED), WHOLE);
}

#[test]
fn attached_sprites_keep_next_to_their_owner() {
    let mut set = Set::new(&field(6, ""));
    let owner = set.spawn(&plain_sheet([16, 32], RED), WorldPos::new(48, 48, 6));
    set.actor(owner)
        .attach(&plain_sheet([8, 8], GREEN), [0, -8], Layer::InFront)
        .unwrap();
    let pack = set
        .actor(owner)
        .attach(&plain_sheet([8, 8], BLUE), [8, -8], Layer::Behind)
        .unwrap();
    for _ in 0..10 {
        set.actor(owner).steer(1, 1);
        let pixels = set.step();
        assert_eq!((count(&pixels, GREEN), count(&pixels, BLUE)), (64, 32));
    }
    let nearer = set.stage.position(owner).unwrap() + dimetric::space::WorldVec::new(1, 1, 0);
    set.spawn(&plain_sheet([16, 32], 0x7FFF), nearer);
    assert_eq!(set.count(GREEN), 0);
    set.stage.despawn(owner);
    assert_eq!((set.count(BLUE), set.stage.position(pack)), (0, None));
}

/// A wall 2 units thick and 10 px high, along x or y through the middle of a map of 8×8.
fn thin_wall(along_x: bool) -> String {
    let (at, size) = if along_x {
        ("[0, 3.9375]", "[8, 0.125]")
    } else {
        ("[3.9375, 0]", "[0.125, 8]")
    };
    format!(
        "[[solid]]\nshape = \"box\"\nat = {at}\nsize = {size}\nheight = 10\nwalk = \"through\"\n"
    )
}

#[test]
fn a_diamond_reverses_two_sprites_that_the_key_misorders() {
    for dock in Dock::ALL {
        // From the middle of the map as this dock sees it. Red is behind the wall, yet has the greater key.
        let world = |u: i32, v: i32| {
            let (x, y) = [(u, v), (-v, u), (-u, -v), (v, -u)][usize::from(dock.index())];
            WorldPos::new(64 + x, 64 + y, 6)
        };
        let top_of_overlap = |more: &str| {
            let mut set = Set::new(&field(8, more));
            set.look(dock, world(0, 0));
            set.spawn(&plain_sheet([64, 64], RED), world(12, -7));
            set.spawn(&plain_sheet([64, 64], BLUE), world(-12, 7));
            let (first, second) = (set.draw(), set.draw());
            assert_eq!(first, second);
            (first[60 * 240 + 120], set.stage.stats().arbitrated)
        };
        assert_eq!(top_of_overlap(""), (RED, 0), "{dock:?}");
        assert_eq!(
            top_of_overlap(&thin_wall(dock.index() % 2 == 0)),
            (BLUE, 1),
            "{dock:?}"
        );
    }
}

/// Beside this wall, a comparison that arbitrates is not antisymmetric for the first group, and
/// cycles for the second.
#[test]
fn arbitration_gives_one_picture_whatever_the_order_of_spawning() {
    let wall = |x: usize, y: usize| {
        if (2..10).contains(&x) && (2..4).contains(&y) {
            12
        } else {
            1
        }
    };
    let map = support::map_from_toml(&format!("turn_steps = 0\n{}", grid(12, wall)));
    for points in [
        &[(-36, 20), (52, 24)][..],
        &[(-28, 24), (-36, 28), (96, 36)],
    ] {
        let mut things: Vec<_> = points.iter().zip([RED, GREEN, BLUE]).collect();
        let mut pictures = Vec::new();
        for attempt in 0..6 {
            let mut set = Set::new(&map);
            set.look(Dock::new(0), WorldPos::new(70, 40, 6));
            for &(&(sx, depth), colour) in &things {
                set.spawn(
                    &plain_sheet([64, 64], colour),
                    WorldPos::new(32 + depth + sx / 2, 32 + depth - sx / 2, 6),
                );
            }
            pictures.extend([set.draw(), set.step(), set.step()]);
            if attempt == 2 {
                things.reverse()
            } else {
                things.rotate_left(1)
            }
        }
        assert!(count(&pictures[0], RED) > 0);
        assert!(pictures.iter().all(|picture| *picture == pictures[0]));
    }
}

#[test]
fn scene_and_camera_shifted_together_across_zero_give_the_same_frame() {
    let (map, sheets) = (
        field(1, ""),
        [RED, GREEN, BLUE].map(|colour| plain_sheet([16, 32], colour)),
    );
    for dock in Dock::ALL {
        let picture = |shift: i32| {
            let mut set = Set::new(&map);
            set.look(dock, WorldPos::new(shift, 2 * shift, 400));
            for (n, sheet) in (0..).zip(sheets.iter().cycle().take(12)) {
                let mut at =
                    WorldPos::new(shift + n * 3 - 17, 2 * shift + n * 7 % 11 - 5, 400 + n % 3);
                at.x += dimetric::space::Fx::from_bits(n * 64);
                set.spawn(sheet, at);
            }
            set.draw()
        };
        assert!(
            [-40, -6, 0, 2, 8]
                .iter()
                .all(|&shift| picture(shift) == picture(40)),
            "{dock:?}"
        );
    }
}
