//! Plays the `stacks` room by its buttons, in mGBA and on the host at once.

use dimetric::internal::prelude::*;
use scenarios::warehouse;

use dimetric::boxes::Sorter;
use dimetric::host::Renderer;
use dimetric::space::{Projection, Turn, WorldPos};
use dimetric::{Reserve, Stage};
use dimetric_emulator::{Gba, Keys, Region, Rom, Screen};
use room::{Controls, Progress, Room, Sheets};

/// Rows at the top of the screen, where the console also shows text.
const CAPTION: usize = 28;
/// The D-pad for each of the world's directions, from dock 0.
const EAST: [i32; 2] = [1, 1];
const WEST: [i32; 2] = [-1, -1];
const NORTH: [i32; 2] = [1, -1];
const SOUTH: [i32; 2] = [-1, 1];

struct Player {
    gba: Gba,
    stage: Stage,
    renderer: Box<Renderer>,
    sheets: Sheets,
    room: Room,
    ticks: u32,
    /// The host's picture of the last tick.
    expected: Option<Screen>,
}

impl Player {
    fn new() -> Self {
        let root = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
        let sheet = |name| {
            dimetric_bake::bake_sheet(format!("{root}/gfx/{name}.toml"))
                .unwrap()
                .leak()
        };
        let [kid, shadow, effects, crates, cart, lift] =
            ["kid", "shadow", "effects", "crate", "cart", "lift"].map(sheet);
        let sheets = Sheets {
            kid,
            shadow,
            effects,
            crates,
            cart,
            lift,
        };
        let map = dimetric_bake::bake_map(format!("{root}/maps/wharf.toml"), &Default::default());
        let mut stage = dimetric::stage!(&map.unwrap().leak(), sprites: 8).unwrap();
        stage.enable_boxes(dimetric::box_memory!()).unwrap();
        let room = Room::start(&mut stage, &sheets).unwrap();
        stage.snap_camera();
        let renderer = Box::new(Renderer::new(Reserve::NONE).unwrap());
        let mut gba = Gba::boot("stacks");
        // Until the ROM has cleared its memory, the counter means nothing.
        gba.run(1);
        Self {
            gba,
            stage,
            renderer,
            sheets,
            room,
            ticks: 0,
            expected: None,
        }
    }

    /// One tick on both, with `extra` held beside the pad. Their pictures must be the same.
    fn press(&mut self, pad: [i32; 2], extra: Keys) {
        let arrows = [
            (pad[0] < 0, Keys::LEFT),
            (pad[0] > 0, Keys::RIGHT),
            (pad[1] < 0, Keys::UP),
            (pad[1] > 0, Keys::DOWN),
        ];
        let keys = arrows
            .into_iter()
            .filter(|it| it.0)
            .fold(extra, |keys, it| keys | it.1);
        let (counter, start) = (self.gba.address_of("STACKS_TICKS"), self.gba.frames_run());
        self.ticks += 1;
        while self.gba.read_u32(counter) != self.ticks {
            self.gba.step(keys);
            assert!(
                self.gba.frames_run() < start + 30,
                "tick {} never came",
                self.ticks
            );
        }
        if self.ticks > 3
            && let Some(expected) = &self.expected
        {
            assert_eq!(
                self.gba.frames_run(),
                start + 1,
                "tick {} was late",
                self.ticks
            );
            let mut wrong = self.gba.screen().differences(expected);
            wrong.retain(|&(_, y)| y >= CAPTION);
            assert!(
                wrong.is_empty(),
                "tick {}: {} pixels differ, from {:?}",
                self.ticks,
                wrong.len(),
                wrong[0]
            );
        }
        if extra == Keys::START {
            self.room = Room::start(&mut self.stage, &self.sheets).unwrap();
        }
        let turn = (extra == Keys::R).then_some(Turn::Right);
        self.room
            .tick(
                &mut self.stage,
                Controls {
                    pad,
                    jump: extra == Keys::A,
                    turn,
                },
            )
            .unwrap();
        self.expected = Some(Screen::from_pixels(self.renderer.draw(&mut self.stage)));
    }

    fn kid(&self) -> WorldPos {
        self.stage.position(self.room.kid).unwrap()
    }

    fn hold(&mut self, pad: [i32; 2], ticks: usize) {
        (0..ticks).for_each(|_| self.press(pad, Keys::NONE));
    }

    fn hold_until(&mut self, pad: [i32; 2], done: impl Fn(&Self) -> bool) {
        let start = self.ticks;
        while !done(self) {
            self.press(pad, Keys::NONE);
            assert!(self.ticks < start + 400, "stuck at {:?}", self.kid());
        }
    }

    /// Walks each way in turn, to the middle of that column or row, pushing what is in the way.
    fn go(&mut self, legs: &[([i32; 2], i32)]) {
        for &(pad, line) in legs {
            self.hold_until(pad, |this| {
                let at = if pad[0] == pad[1] {
                    this.kid().x
                } else {
                    this.kid().y
                };
                (at.to_num::<i32>() - line * 16 - 8) * pad[1] >= 0
            });
            self.hold([0, 0], 4);
        }
    }

    fn jump(&mut self, pad: [i32; 2]) {
        self.press(pad, Keys::A);
        self.hold(pad, 24);
    }

    fn turn_right_round(&mut self) {
        for _ in 0..4 {
            self.press([0, 0], Keys::R);
            self.hold([0, 0], 26);
        }
    }
}

#[test]
fn the_room_is_solved_by_its_buttons_and_mgba_shows_what_the_host_draws() {
    let mut player = Player::new();
    player.hold([0, 0], 10);
    let start = player.kid();

    // Too soon: the cart drops into the gap, and the dock is too high to jump onto.
    player.go(&[
        (SOUTH, 5),
        (WEST, 0),
        (SOUTH, 6),
        (EAST, 1),
        (NORTH, 5),
        (EAST, 4),
        (NORTH, 2),
    ]);
    player.jump(NORTH);
    assert_eq!(
        (player.room.progress, player.kid().z),
        (Progress::Unpowered, start.z)
    );
    player.press([0, 0], Keys::START);
    assert_eq!(player.kid(), start);

    // One crate into the gap, and the cart over it.
    player.go(&[
        (WEST, 1),
        (SOUTH, 4),
        (EAST, 3),
        (NORTH, 3),
        (EAST, 4),
        (SOUTH, 5),
    ]);
    player.go(&[(WEST, 0), (SOUTH, 6), (EAST, 1), (NORTH, 5)]);
    player.hold_until([0, 0], |it| it.room.progress == Progress::Powered);
    // The other to the dock, and up.
    player.go(&[
        (EAST, 5),
        (NORTH, 4),
        (EAST, 7),
        (WEST, 6),
        (NORTH, 2),
        (EAST, 8),
        (SOUTH, 3),
    ]);
    player.go(&[(WEST, 6), (SOUTH, 4), (WEST, 5), (NORTH, 3)]);
    player.jump(NORTH);
    assert_eq!(player.kid().z, 32);
    player.turn_right_round();
    player.jump(NORTH);
    player.go(&[(NORTH, 1), (WEST, 3)]);
    assert_eq!(player.kid().z, 48);
    player.hold_until([0, 0], |it| {
        it.stage.position(it.room.lift).unwrap().z == 40
    });
    player.go(&[(NORTH, 0)]);
    player.hold_until([0, 0], |it| it.kid().z == 80);
    player.go(&[(WEST, 1)]);
    player.hold_until(SOUTH, |it| it.room.progress == Progress::Solved);
    player.turn_right_round();
}

#[test]
fn the_kid_slips_round_the_corner_of_a_crate() {
    let mut player = Player::new();
    player.hold([0, 0], 120);
    player.hold(WEST, 28);
    let before = player.kid();
    player.hold(SOUTH, 60);
    assert!(
        player.kid().y > before.y + dimetric::space::Fx::from_num(32),
        "from {before:?} to {:?}",
        player.kid()
    );
}

#[test]
fn only_a_game_with_boxes_has_their_code() {
    let bytes = |rom, region| {
        let symbols = Rom::named(rom).symbols().clone();
        [
            "dimetric::boxes",
            "stage::boxes",
            "occlusion::solid",
            "BOX_MEMORY",
        ]
        .map(|name| symbols.bytes_named(region, name))
        .iter()
        .sum::<u32>()
    };
    assert!((1000..=3072).contains(&bytes("stacks", Region::Iwram)));
    assert_eq!(
        bytes("hello", Region::Iwram) + bytes("hello", Region::Ewram),
        0
    );
}

#[test]
fn the_console_sorts_as_the_host_does() {
    let mut gba = Gba::boot("sorter");
    gba.run_to_finish(1000);
    let mut sorter = Box::new(Sorter::new());
    let ids: Vec<_> = (0..warehouse::BOXES)
        .map(|n| sorter.insert(warehouse::bounds(n, 0)).unwrap())
        .collect();
    let mut orders = Vec::new();
    for frame in 1..=warehouse::FRAMES + 48 {
        match frame - warehouse::FRAMES {
            ..=0 => {
                (0..warehouse::MOVING).for_each(|n| sorter.set(ids[n], warehouse::bounds(n, frame)))
            }
            step => sorter.set_projection(Projection::at_step(step as u32, 12)),
        }
        sorter.sort();
        orders.push(warehouse::digest(&sorter));
    }
    assert_eq!(gba.values("order"), orders);
}
