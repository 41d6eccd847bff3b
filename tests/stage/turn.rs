//! Turning the camera.

use super::{BLUE, GREEN, RED, Set, count, field, grid, support};
use dimetric::space::{Dock, Facing, ScreenPos, Turn, WorldPos};
use dimetric::{Event, Map};

fn turning_field(steps: u8) -> Map<'static> {
    support::map_from_toml(&format!(
        "turn_steps = {steps}\n{}",
        grid(7, |x, y| 1 + usize::from(x == 1 && y < 3))
    ))
}

#[test]
fn a_quarter_turn_shows_every_angle_within_24_frames_and_four_come_back() {
    let mut set = Set::new(&turning_field(12));
    let actor = set.spawn(
        &support::plain_sheet([16, 32], RED),
        WorldPos::new(70, 50, 6),
    );
    set.stage.follow(actor);
    set.stage.snap_camera();
    let first = set.draw();
    for turn in [Turn::Right, Turn::Left] {
        for _ in 0..4 {
            let expected = set.stage.dock().turned(turn);
            set.stage.turn(turn);
            let mut pictures = Vec::new();
            while set.stage.is_turning() {
                pictures.push(set.step());
                assert_eq!(
                    set.stage.to_screen(WorldPos::new(70, 50, 6)),
                    ScreenPos::new(120, 92)
                );
            }
            assert!(pictures.len() <= 24);
            pictures.dedup();
            assert!(pictures.len() >= 12);
            assert_eq!(set.stage.next_event(), Some(Event::Turned(expected)));
        }
        assert!(set.draw() == first);
    }
}

#[test]
fn feet_stay_on_their_spot_of_ground() {
    let spot = "[[solid]]\nshape = \"cylinder\"\ncentre = [5.5, 1.25]\nsize = [0.5, 0.5]\nheight = 1\nmaterial = \"#00ff00\"\n[light]\nshadows = false\n";
    let mut set = Set::new(&support::map_from_toml(&format!(
        "turn_steps = 16\nturn_quality = \"exact\"\n{}{spot}",
        grid(7, |_, _| 1)
    )));
    // A red square of 2×2 pixels around the anchor.
    let dot = support::sheet_from_pixels([8, 8], [4, 4], 1, "", |_, x, y| {
        ((3..5).contains(&x) && (3..5).contains(&y)).then_some(RED)
    });
    set.spawn(&dot, WorldPos::new(88, 20, 7));
    for tick in 0..90 {
        set.stage.turn(Turn::Right);
        let pixels = set.step();
        let middle = |colours: &[u16]| {
            let places: Vec<_> = (0..pixels.len())
                .filter(|&index| colours.contains(&pixels[index]))
                .collect();
            assert!(places.len() >= 4 + 20 * (colours.len() - 1));
            [
                places.iter().map(|index| index % 240).sum::<usize>(),
                places.iter().map(|index| index / 240).sum(),
            ]
            .map(|sum| sum as f64 / places.len() as f64)
        };
        let (foot, ground) = (middle(&[RED]), middle(&[RED, GREEN]));
        assert!(
            (foot[0] - ground[0]).abs() <= 1.0 && (foot[1] - ground[1]).abs() <= 1.0,
            "tick {tick}: {foot:?}, {ground:?}"
        );
    }
}

#[test]
fn presses_queue_and_opposites_cancel() {
    let mut set = Set::new(&turning_field(4));
    for turn in [Turn::Right, Turn::Right, Turn::Right, Turn::Left] {
        set.stage.turn(turn);
        set.step();
    }
    while set.stage.is_turning() {
        set.step();
    }
    assert_eq!(set.stage.dock(), Dock::new(2));
}

#[test]
fn facing_switches_halfway_and_the_animation_runs_on() {
    // The front is red and the back blue; the number of green pixels gives the step.
    let animation = "[animations.idle]\nfront = [0, 1, 2, 3]\nback = [4, 5, 6, 7]\nticks = 5";
    let sheet = support::sheet_from_pixels([8, 8], [4, 8], 8, animation, |frame, x, y| {
        Some(if y == 0 && (x as usize) < frame % 4 {
            GREEN
        } else {
            [RED, BLUE][frame / 4]
        })
    });
    let mut set = Set::new(&turning_field(12));
    let actor = set.spawn(&sheet, WorldPos::new(70, 50, 6));
    set.actor(actor).set_facing(Facing::East);
    set.stage.turn(Turn::Right);
    let mut backs = Vec::new();
    while set.stage.is_turning() {
        let pixels = set.step();
        backs.push(count(&pixels, BLUE) > 0);
        assert_eq!(count(&pixels, GREEN), backs.len() / 5 % 4);
    }
    let switched = backs.iter().position(|&back| back).unwrap();
    assert!(
        backs[switched..].iter().all(|&back| back) && switched.abs_diff(backs.len() / 2) <= 1,
        "{backs:?}"
    );
}

#[test]
fn with_only_docks_the_view_changes_in_the_dark() {
    let mut set = Set::new(&field(7, "[[prop]]\nkind = \"tree\"\nat = [1, 2]\n"));
    set.stage.turn(Turn::Left);
    let mut before = set.draw();
    while set.stage.dock() == Dock::new(0) {
        before = set.draw();
        set.stage.tick();
    }
    assert!(before.iter().all(|&pixel| pixel == 0));
    while set.stage.is_fading() {
        set.step();
    }
    let mut direct = Set::new(&set.stage.map());
    direct.stage.set_dock(Dock::new(3));
    assert!(set.draw() == direct.draw());
}

/// How many ticks each view lasts through two turns to the left, from the first that differs.
fn holds(steps: u8) -> Vec<usize> {
    let mut set = Set::new(&turning_field(steps));
    let mut seen = Vec::new();
    for _ in 0..2 {
        set.stage.turn(Turn::Left);
        while set.stage.is_turning() {
            set.stage.tick();
            seen.push(set.stage.to_screen(WorldPos::new(900, 0, 0)));
        }
    }
    seen.chunk_by(PartialEq::eq).map(<[_]>::len).collect()
}

#[test]
fn every_view_is_held_equally_long_and_so_is_a_dock_between_two_turns() {
    for (steps, hold) in [(4, 6), (7, 3), (12, 2), (16, 2)] {
        // The turn ends on the tick that reaches the last dock.
        let mut expected = vec![hold; 2 * usize::from(steps) - 1];
        expected.push(1);
        assert_eq!(holds(steps), expected, "{steps} steps");
    }
}

#[test]
fn a_dock_is_exact_on_the_tick_that_ends_a_turn_and_after_a_jump() {
    let scene = grid(12, |x, y| 1 + (x * 7 + y * y) % 4);
    let [packed, docks] =
        ["", "turn_steps = 0\n"].map(|it| support::map_from_toml(&format!("{it}{scene}")));
    let (mut set, mut exact) = (Set::new(&packed), Set::new(&docks));
    set.stage.turn(Turn::Right);
    let mut last = set.step();
    while set.stage.next_event().is_none() {
        last = set.step();
    }
    exact.stage.set_dock(Dock::new(1));
    assert!(last == exact.draw());
    for set in [&mut set, &mut exact] {
        set.look(Dock::new(3), WorldPos::new(10, 180, 6));
    }
    assert!(set.draw() == exact.draw());
}

#[test]
fn even_a_tiny_switch_shows_its_true_state_in_every_view() {
    let lamps = r##"
        switch = [{ name = "lamp", states = ["red", "green", "out"] }]
        solid = [
            { shape = "box", at = [3.5, 3.5], size = [0.1, 0.1], z = 30, height = 2, material = "#ff0000", switch = "lamp", state = "red" },
            { shape = "box", at = [3.5, 3.5], size = [0.1, 0.1], z = 30, height = 2, material = "#00ff00", switch = "lamp", state = "green" },
        ]
    "##;
    let scene = grid(8, |x, y| 1 + (x * 7 + y * y) % 3);
    let mut set = Set::new(&support::map_from_toml(&format!("{lamps}\n{scene}")));
    let lit = |pixels: &[u16], channel: u16| {
        let is_pure = |pixel: u16| {
            [0, 5, 10].iter().all(|&at| {
                (pixel >> at & 31 > 15) == (at == channel)
                    && (at == channel || pixel >> at & 31 < 8)
            })
        };
        pixels.iter().any(|&pixel| is_pure(pixel))
    };
    for _ in 0..96 {
        set.stage.turn(Turn::Right);
        set.stage.tick();
        for (state, expected) in [
            ("green", [false, true]),
            ("out", [false; 2]),
            ("red", [true, false]),
        ] {
            set.stage.set_switch("lamp", state).unwrap();
            let pixels = set.draw();
            assert_eq!(
                [0, 5].map(|channel| lit(&pixels[..], channel)),
                expected,
                "{state}"
            );
        }
    }
}

#[test]
fn a_map_with_one_dock_holds_the_camera_there() {
    let scene = grid(7, |x, y| 1 + x * y % 3);
    let [one, all] = ["only_dock = 2", "turn_steps = 4"]
        .map(|it| support::map_from_toml(&format!("{it}\n{scene}")));
    let (mut set, mut reference) = (Set::new(&one), Set::new(&all));
    reference.stage.set_dock(Dock::new(2));
    set.stage.turn(Turn::Left);
    set.stage.set_dock(Dock::new(1));
    assert!(!set.stage.is_turning() && set.step() == reference.draw());

    // Entering it in the middle of a turn ends the turn, in the dark.
    (0..3).for_each(|_| reference.stage.turn(Turn::Right));
    reference.stage.change_map(&one).unwrap();
    while reference.stage.is_fading() {
        reference.step();
    }
    assert!(reference.stage.dock() == Dock::new(2) && reference.step() == set.draw());
}
