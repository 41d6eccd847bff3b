//! What the player can see: no window covers the unit that acts, its target or the arc between them.

use super::battles::assert_smooth;
use super::player::{Player, Prompt};
use super::script::{self, MAPS};
use dimetric::tactics::Spot;
use dimetric_emulator::{Gba, Keys, Object};
use snowball_rules::{Battle, Command, Field, Lineup, Skill};

const SPRITE_TILES: u32 = 0x0601_0000;
/// The objects' priorities.
const WINDOW: u16 = 0;
const PIN: u16 = 1;
const ACTOR: u16 = 2;

fn objects(gba: &Gba, priority: u16) -> impl Iterator<Item = Object> {
    let all = gba.objects().into_iter();
    all.filter(move |object| object.attributes[2] >> 10 & 3 == priority)
}

/// The screen's pixels that a window is drawn on, read from OAM and sprite memory.
fn windows(gba: &Gba) -> Vec<[bool; 240]> {
    let mut covered = vec![[false; 240]; 160];
    for object in objects(gba, WINDOW) {
        let (width, height) = (object.width as usize, object.height as usize);
        let first = SPRITE_TILES + 32 * u32::from(object.attributes[2] & 0x3FF);
        let tiles = gba.read(first, width * height / 2);
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let pair = tiles[(y / 8 * (width / 8) + x / 8) * 32 + y % 8 * 4 + x % 8 / 2];
            let row = covered.get_mut((object.y + y as i32) as usize);
            if let Some(pixel) = row.and_then(|row| row.get_mut((object.x + x as i32) as usize)) {
                *pixel |= pair >> (x % 2 * 4) & 15 != 0;
            }
        }
    }
    covered
}

/// Requires room for a child on each spot, and for every dot and arrow, on screen and under no window.
/// The first `children` spots must have one drawn there.
#[track_caller]
fn assert_clear(player: &mut Player, field: &Field, spots: &[Spot], children: usize) {
    let dock = player.settle();
    let (covered, origin) = (windows(&player.gba), player.camera().1);
    let when = format!("{:?} from dock {dock}, {spots:?}", player.prompt());
    assert!(covered.as_flattened().iter().filter(|&&it| it).count() > 5000);
    let assert_free = |left: i32, top: i32, width: i32, height: i32| {
        for (x, y) in (top..top + height).flat_map(|y| (left..left + width).map(move |x| (x, y))) {
            let pixel = covered.get(y as usize).and_then(|row| row.get(x as usize));
            assert_eq!(pixel, Some(&false), "{x}, {y}: {when}");
        }
    };
    for (index, &spot) in spots.iter().enumerate() {
        let [x, y] = [spot.cell.x, spot.cell.y].map(|cell| 16 * i32::from(cell) + 8);
        let (x, y) = [(x, y), (y, -x), (-x, -y), (-y, x)][dock as usize];
        let left = origin[0] + x - y - 8;
        let top = origin[1] + (x + y) / 2 - field.height(spot) - 30;
        let is_there = |it: Object| (it.x, it.y, it.width, it.height) == (left, top, 16, 32);
        assert!(
            index >= children || objects(&player.gba, ACTOR).any(is_there),
            "{when}"
        );
        assert_free(left, top, 16, 32);
    }
    // The smallest of them is in the corner of its object.
    objects(&player.gba, PIN).for_each(|pin| assert_free(pin.x, pin.y, 5, 5));
}

/// Two players play so many turns. Each attack is seen from `docks` docks, and the map stays where
/// that leaves it.
fn watch(map: usize, turns: u16, docks: usize) {
    let mut player = Player::power_on(None);
    player.start(map as u32, None);
    let (field, start) = (script::field(MAPS[map]), player.gba.frames_run());
    let battle = Battle::new(&field, &Lineup::EVEN, player.telemetry().seed);
    let (steps, _) = script::play(&field, battle, [Skill::Hard; 2], 0);
    let mut seen = [0; 4];
    for step in steps.iter().take_while(|step| step.before.turn() <= turns) {
        let own = step.before.unit(step.before.active()).spot;
        if player.read_on() == Prompt::Orders {
            assert_clear(&mut player, &field, &[own], 1);
        }
        assert_eq!(player.telemetry().hash, step.before.hash());
        player.prepare(&step.before, step.command);
        player.asked();
        match step.command {
            Command::Move(spot) => assert_clear(&mut player, &field, &[own, spot], 0),
            Command::Attack(_, spot) => {
                let children = 1 + usize::from(step.before.standing_on(spot).is_some());
                for view in 0..docks {
                    if view > 0 || docks == 1 {
                        player.press(Keys::R);
                    }
                    assert_clear(&mut player, &field, &[own, spot], children);
                    seen[player.settle() as usize] += 1;
                }
            }
            _ => assert_clear(&mut player, &field, &[own], 1),
        }
        player.press(Keys::A);
    }
    assert!(seen.iter().all(|&attacks| attacks > 0), "{seen:?}");
    assert_smooth(&player, start, MAPS[map]);
}

#[test]
fn through_a_whole_battle_on_the_hill_every_attack_is_in_sight_from_every_dock() {
    watch(2, u16::MAX, 4);
}

#[test]
fn the_play_is_in_sight_in_a_room_by_drawbridges_and_on_storeys() {
    (3..6).for_each(|map| watch(map, 12, 1));
}

#[test]
#[ignore = "a soak"]
fn on_every_map_a_whole_battle_is_in_sight_from_every_dock() {
    (0..MAPS.len()).for_each(|map| watch(map, u16::MAX, 4));
}
