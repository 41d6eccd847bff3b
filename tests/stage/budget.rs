//! What happens when the sprite hardware is not enough.

use super::{BLUE, GREEN, RED, Random, Set, count, field, support};
use dimetric::internal::prelude::*;
use dimetric::space::{Dock, WorldPos};
use dimetric::{Bucket, Error, Importance, Reserve};
use support::plain_sheet;

/// High above the field, at these pixels from the camera's focus.
fn aloft(right: i32, down: i32) -> WorldPos {
    WorldPos::new(down + right / 2, down - right / 2, 300)
}

fn in_the_sky(reserve: Reserve) -> Set {
    let mut set = Set::reserving(&field(1, ""), reserve);
    set.look(Dock::new(0), aloft(0, 0));
    set
}

#[test]
fn a_scanline_takes_eighteen_wide_sprites_and_sheds_the_least_important() {
    for (sprites, shed) in [(18, 0), (19, 1), (20, 2)] {
        let mut set = in_the_sky(Reserve::NONE);
        // The red one is nearest, but the least important. Next to go is the furthest, the green.
        let low = set.spawn(&plain_sheet([64, 32], RED), aloft(-80, 4));
        set.actor(low).set_importance(Importance::Low);
        set.spawn(&plain_sheet([64, 32], GREEN), aloft(80, -4));
        for _ in 2..sprites {
            set.spawn(&plain_sheet([64, 32], BLUE), aloft(0, 0));
        }
        // Less important still, but not on those lines.
        let elsewhere = set.spawn(&plain_sheet([8, 8], 0x7FFF), aloft(0, -60));
        set.actor(elsewhere).set_importance(Importance::Low);
        for _ in 0..3 {
            let pixels = set.step();
            assert_eq!(set.stage.stats().shed_for_scanlines, shed);
            assert_eq!(
                [RED, GREEN, 0x7FFF].map(|colour| count(&pixels, colour) > 0),
                [shed < 1, shed < 2, true]
            );
        }
    }
}

#[test]
fn reserved_cycles_come_off_every_scanline() {
    let mut set = in_the_sky(Reserve::NONE.scanline_cycles(1210 - 128));
    for _ in 0..3 {
        set.spawn(&plain_sheet([64, 32], BLUE), aloft(0, 0));
    }
    set.draw();
    assert_eq!(
        (
            set.stage.stats().drawn,
            set.stage.stats().shed_for_scanlines
        ),
        (2, 1)
    );
}

#[test]
fn shadows_go_first_when_oam_is_full() {
    let mut set = Set::reserving(&field(12, ""), Reserve::NONE.objects(8));
    let (body, shadow) = (
        plain_sheet([8, 8], RED),
        support::sheet_from_pixels([8, 8], [4, 0], 1, "", |_, _, _| Some(BLUE)),
    );
    for n in 0..100 {
        let (right, down) = (n % 20 * 10 - 100, n / 20 * 18 - 40);
        let actor = set.spawn(
            &body,
            WorldPos::new(96 + down + right / 2, 96 + down - right / 2, 6),
        );
        set.actor(actor).set_shadow(Some(&shadow)).unwrap();
    }
    for _ in 0..3 {
        let (pixels, stats) = (set.step(), set.stage.stats());
        assert_eq!(
            (stats.in_sight, stats.drawn, stats.shed_for_objects),
            (200, 120, 80)
        );
        assert_eq!(
            (count(&pixels, RED), count(&pixels, BLUE)),
            (100 * 64, 20 * 64)
        );
    }
}

#[test]
fn an_important_sprite_takes_memory_from_lesser_ones_at_once() {
    // Room for two pictures of 64×64.
    let mut set = in_the_sky(Reserve::NONE.sprite_bytes(32_767 - 4096));
    set.spawn(&plain_sheet([64, 64], BLUE), aloft(-80, 0));
    let low = set.spawn(&plain_sheet([64, 64], GREEN), aloft(0, 0));
    set.actor(low).set_importance(Importance::Low);
    assert_eq!(set.count(GREEN), 4096);
    let late = set.spawn(&plain_sheet([64, 64], RED), aloft(80, 0));
    for _ in 0..3 {
        let pixels = set.step();
        assert_eq!(
            [RED, GREEN, BLUE].map(|colour| count(&pixels, colour)),
            [4096, 0, 4096]
        );
        assert_eq!(set.stage.stats().shed_for_memory, 1);
    }
    set.stage.despawn(late);
    // It stays away for half a second, in case the other comes back.
    (0..30).for_each(|_| _ = set.step());
    assert_eq!((set.count(GREEN), set.stage.stats().shed()), (4096, 0));
}

#[test]
fn palettes_go_to_the_important_and_equal_ones_are_shared() {
    let mut set = in_the_sky(Reserve::NONE.palettes(14));
    for (right, colour) in [(-60, BLUE), (-40, BLUE), (-20, GREEN)] {
        let actor = set.spawn(&plain_sheet([8, 8], colour), aloft(right, 0));
        set.actor(actor).set_importance(if colour == GREEN {
            Importance::Low
        } else {
            Importance::Normal
        });
    }
    assert_eq!((set.count(BLUE), set.count(GREEN)), (128, 64));
    set.spawn(&plain_sheet([8, 8], RED), aloft(0, 0));
    let pixels = set.draw();
    assert_eq!(
        [RED, GREEN, BLUE].map(|colour| count(&pixels, colour)),
        [64, 0, 128]
    );
}

/// A second stage is drawn afresh in each frame, so it has no history to get wrong.
#[test]
fn a_thousand_frames_of_cuts_and_the_largest_effect_leak_nothing() {
    let walls: String = (1..7)
        .map(|y| {
            format!("[[solid]]\nshape = \"box\"\nat = [0, {y}]\nsize = [7, 0.2]\nheight = 12\n")
        })
        .collect();
    let (map, kid) = (field(7, &walls), support::project_sheet("kid"));
    let blast = support::sheet_from_pixels(
        [64, 64],
        [32, 60],
        3,
        "[animations.idle]\nframes = [0, 1, 2]\nticks = 3",
        |frame, x, y| ((x + y) as usize % 3 == frame).then_some(RED),
    );
    let (mut sets, mut random) = ([Set::new(&map), Set::new(&map)], Random(3));
    let mut actors = Vec::new();
    for set in &mut sets {
        set.stage.fix_cuts(u8::MAX);
        actors = (0..64)
            .map(|_| set.spawn(&kid, WorldPos::default()))
            .collect();
        for &actor in &actors {
            set.actor(actor).play("walk").unwrap();
        }
        let effect = set.spawn(&blast, WorldPos::new(56, 58, 6));
        set.actor(effect).set_bucket(Bucket::Effect);
    }
    let mut recut = 0;
    for frame in 0..1000 {
        let places: Vec<_> = (0..64)
            .map(|n| WorldPos::new(10 + random.below(92), n % 6 * 16 + 8 + random.below(4), 6))
            .collect();
        for set in &mut sets {
            for (&actor, &place) in actors.iter().zip(&places) {
                set.actor(actor).set_position(place);
            }
            set.stage.tick();
        }
        let pixels = sets[0].draw();
        assert_eq!(sets[0].stage.stats().shed(), 0, "frame {frame}");
        recut += u32::from(sets[0].stage.stats().recut);
        if frame % 7 == 0 {
            *sets[1].renderer = dimetric::host::Renderer::new(Reserve::NONE).unwrap();
            assert!(pixels == sets[1].draw(), "frame {frame}");
        }
    }
    // More than fit twice over in sprite memory, so some were written in vblank.
    assert!(recut > 58 * 1000, "{recut}");
}

#[test]
fn a_full_stage_refuses_and_an_old_id_names_nobody() {
    let (map, sheet) = (field(2, ""), plain_sheet([8, 8], RED));
    let mut stage = dimetric::stage!(&map, sprites: 1, cells: (2, 2)).unwrap();
    let first = stage.spawn(&sheet, WorldPos::default()).unwrap();
    let full = Error::Full {
        what: "sprites",
        capacity: 1,
    };
    assert_eq!(stage.spawn(&sheet, WorldPos::default()), Err(full.clone()));
    assert_eq!(
        stage.actor(first).unwrap().set_shadow(Some(&sheet)).err(),
        Some(full)
    );
    stage.despawn(first);
    let second = stage.spawn(&sheet, WorldPos::default()).unwrap();
    assert_eq!(stage.actor(first).err(), Some(Error::NoSuchActor));
    stage.despawn(first);
    assert!(stage.actor(second).is_ok());
    assert!(stage.change_map(&field(9, "")).is_err() && !stage.is_fading());
    assert!(dimetric::host::Renderer::new(Reserve::NONE.objects(129)).is_err());
}

#[test]
fn despawning_everyone_frees_every_slot() {
    let (map, sheet) = (field(2, ""), plain_sheet([8, 8], RED));
    let mut stage = dimetric::stage!(&map, sprites: 4).unwrap();
    for _ in 0..3 {
        for _ in 0..2 {
            let actor = stage.spawn(&sheet, WorldPos::default()).unwrap();
            stage
                .actor(actor)
                .unwrap()
                .set_shadow(Some(&sheet))
                .unwrap();
        }
        assert!(stage.spawn(&sheet, WorldPos::default()).is_err());
        stage.despawn_all();
    }
}
