//! What happens when a frame has no time for all of its cuts.

use super::{BLUE, GREEN, RED, Set, count, field, grid, support};
use dimetric::host::Pixels;
use dimetric::internal::prelude::*;
use dimetric::space::{Dock, Turn, WorldPos, WorldVec};
use dimetric::{ActorId, Importance, Map, Reserve};
use support::plain_sheet;

/// A low wall, which hides the feet of a row that stands behind it.
const WALL: &str = "[[solid]]\nshape = \"box\"\nat = [0, 6]\nsize = [12, 0.25]\nheight = 12\n";
const ROW: usize = 12;

/// Each has a colour of its own, and none covers another.
fn colour(number: usize) -> u16 {
    RED - number as u16
}

fn row(map: &Map<'static>, cuts: Option<u8>) -> (Set, Vec<ActorId>) {
    let mut set = Set::new(map);
    set.look(Dock::new(0), WorldPos::new(96, 92, 6));
    let place = |number| WorldPos::new(30 + 12 * number as i32, 92, 6);
    let actors = (0..ROW)
        .map(|number| set.spawn(&plain_sheet([8, 32], colour(number)), place(number)))
        .collect();
    set.draw();
    if let Some(cuts) = cuts {
        set.stage.fix_cuts(cuts);
    }
    (set, actors)
}

fn shift(set: &mut Set, actors: &[ActorId]) -> Box<Pixels> {
    for &actor in actors {
        let place = set.stage.position_mut(actor).unwrap();
        *place = *place + WorldVec::new(1, 0, 0);
    }
    set.step()
}

fn pixels_of(picture: &Pixels, number: usize) -> Vec<usize> {
    let places = 0..picture.len();
    places.filter(|&at| picture[at] == colour(number)).collect()
}

#[test]
fn one_that_waits_at_a_dock_is_just_as_it_was_and_all_take_turns() {
    let map = field(12, WALL);
    let ((mut slow, actors), (mut fast, _)) = (row(&map, Some(4)), row(&map, None));
    let mut pictures = vec![fast.draw()];
    let mut fresh_at = [0; ROW];
    for frame in 1..=9 {
        let (shown, right) = (shift(&mut slow, &actors), shift(&mut fast, &actors));
        assert_eq!(fast.stage.stats().put_off, 0);
        pictures.push(right);
        let fresh: Vec<_> = (0..ROW)
            .filter(|&it| pixels_of(&shown, it) == pixels_of(&pictures[frame], it))
            .collect();
        // The nearest go first, and then those that have waited longest.
        let last = ROW - 4 * ((frame - 1) % 3);
        assert_eq!(fresh, Vec::from_iter(last - 4..last), "frame {frame}");
        fresh.iter().for_each(|&it| fresh_at[it] = frame);
        for (number, &then) in fresh_at.iter().enumerate() {
            let pixels = pixels_of(&shown, number);
            assert!((100..256).contains(&pixels.len()));
            assert_eq!(pixels, pixels_of(&pictures[then], number));
        }
        let stats = slow.stage.stats();
        assert_eq!(
            (stats.recut, stats.put_off, stats.longest_wait),
            (4, 8, 2.min(frame as u16))
        );
    }
    // When they stop, all catch up.
    slow.step();
    assert!(slow.step() == fast.step() && slow.stage.stats().put_off == 0);
}

#[test]
fn the_followed_and_the_important_never_wait_and_the_unimportant_wait_most() {
    let map = field(12, WALL);
    let ((mut slow, actors), (mut fast, _)) = (row(&map, Some(5)), row(&map, None));
    for set in [&mut slow, &mut fast] {
        set.stage.follow(actors[5]);
        set.actor(actors[0]).set_importance(Importance::High);
        set.actor(actors[11]).set_importance(Importance::Low);
    }
    let mut fresh = [0; ROW];
    for _ in 0..24 {
        let (shown, right) = (shift(&mut slow, &actors), shift(&mut fast, &actors));
        for (number, fresh) in fresh.iter_mut().enumerate() {
            *fresh += usize::from(pixels_of(&shown, number) == pixels_of(&right, number));
        }
    }
    assert_eq!([fresh[0], fresh[5]], [24; 2]);
    assert!(
        fresh[11] > 0 && fresh[..11].iter().all(|&times| times > fresh[11]),
        "{fresh:?}"
    );
}

#[test]
fn one_that_waits_in_a_turn_stays_on_its_spot_of_ground() {
    let map = support::map_from_toml(&format!("turn_steps = 6\n{}{WALL}", grid(12, |_, _| 1)));
    let ((mut slow, _), (mut fast, _)) = (row(&map, Some(2)), row(&map, None));
    let mut put_off = 0;
    for set in [&mut slow, &mut fast] {
        set.stage.turn(Turn::Left);
    }
    // After that, the row is seen end on.
    for _ in 0..8 {
        let (shown, right) = (slow.step(), fast.step());
        put_off += slow.stage.stats().put_off;
        for number in 0..ROW {
            // Its head is above the wall.
            let [shown, right] = [&shown, &right].map(|it| pixels_of(it, number).first().copied());
            assert!(shown == right, "{number}: {shown:?}, {right:?}");
        }
    }
    assert!(put_off > 20, "{put_off}");
}

#[test]
fn nobody_waits_when_the_view_jumps() {
    let map = field(12, WALL);
    let ((mut slow, actors), (mut fast, _)) = (row(&map, Some(2)), row(&map, None));
    for set in [&mut slow, &mut fast] {
        shift(set, &actors);
        set.look(Dock::new(3), WorldPos::new(96, 92, 6));
    }
    assert!(slow.step() == fast.step() && slow.stage.stats().put_off == 0);
}

#[test]
fn the_host_puts_off_a_crowd_that_the_console_could_not_cut() {
    let mut set = Set::new(&field(12, WALL));
    set.look(Dock::new(0), WorldPos::new(96, 92, 6));
    let sheet = plain_sheet([8, 32], RED);
    let actors: Vec<_> = (0..128)
        .map(|n| set.spawn(&sheet, WorldPos::new(30 + n, 92, 6)))
        .collect();
    set.draw();
    set.draw();
    shift(&mut set, &actors[..50]);
    assert_eq!(
        (set.stage.stats().recut, set.stage.stats().put_off),
        (50, 0)
    );
    shift(&mut set, &actors);
    let stats = set.stage.stats();
    assert!(
        stats.put_off > 10 && stats.recut + stats.put_off == 128,
        "{stats:?}"
    );
}

#[test]
fn what_is_shed_stays_shed_while_the_load_comes_and_goes() {
    let mut set = Set::reserving(&field(1, ""), Reserve::NONE.objects(127));
    let aloft = |right| WorldPos::new(right, -right, 300);
    set.look(Dock::new(0), aloft(0));
    let low = set.spawn(&plain_sheet([8, 8], GREEN), aloft(-20));
    set.actor(low).set_importance(Importance::Low);
    let blinker = set.spawn(&plain_sheet([8, 8], BLUE), aloft(20));
    let mut shown = Vec::new();
    for frame in 0..80 {
        set.actor(blinker).set_visible(frame < 20 && frame % 2 == 0);
        let is_shown = count(&set.step(), GREEN) > 0;
        assert_eq!(set.stage.stats().shed_for_objects, u16::from(!is_shown));
        shown.push(is_shown);
    }
    let back = shown.iter().position(|&it| it).unwrap();
    assert!(
        (30..=32).contains(&back) && shown[back..].iter().all(|&it| it),
        "{shown:?}"
    );
}
