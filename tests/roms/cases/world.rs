//! Plays the `world` example by its buttons in mGBA. Where no search decides when someone sets off, the
//! host plays it too, and every picture must be the same.

use dimetric::host::Renderer;
use dimetric::space::Turn;
use dimetric::{Reserve, Stage};
use dimetric_emulator::{Gba, Keys, Screen};
use std::sync::LazyLock;
use world_scenes::{Assets, Pad, Tour};

/// Rows at the top of the screen, where the console also shows text.
const CAPTION: usize = 28;

static ASSETS: LazyLock<Assets> = LazyLock::new(|| {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
    let map = |name| {
        dimetric_bake::bake_map(format!("{root}/maps/{name}.toml"), &Default::default())
            .unwrap()
            .leak()
    };
    let sheet = |name| {
        dimetric_bake::bake_sheet(format!("{root}/gfx/{name}.toml"))
            .unwrap()
            .leak()
    };
    let [kid, keeper, scout, shadow, items, lift] =
        ["kid", "keeper", "scout", "shadow", "items", "lift"].map(sheet);
    Assets {
        hamlet: map("hamlet"),
        tower: map("tower"),
        kid,
        keeper,
        scout,
        shadow,
        items,
        lift,
    }
});

/// The D-pad for each of the world's directions, from dock 0.
const NORTH: [Keys; 2] = [Keys::UP, Keys::RIGHT];
const EAST: [Keys; 2] = [Keys::DOWN, Keys::RIGHT];
const SOUTH: [Keys; 2] = [Keys::DOWN, Keys::LEFT];
const WEST: [Keys; 2] = [Keys::UP, Keys::LEFT];

struct Player {
    gba: Gba,
    stage: Stage,
    renderer: Box<Renderer>,
    tour: Tour,
    ticks: u32,
    held: Vec<Keys>,
    /// The host's picture of the last tick, while pictures are compared.
    expected: Option<Screen>,
    compares: bool,
    /// The cycles of the dearest frame, outside a change of map.
    worst: u32,
}

impl Player {
    fn new() -> Self {
        let mut stage =
            dimetric::stage!(&ASSETS.hamlet, sprites: 32, bodies: 16, routes: 8).unwrap();
        stage.enable_boxes(dimetric::box_memory!()).unwrap();
        let (tour, mut gba) = (
            Tour::start(&mut stage, &ASSETS).unwrap(),
            Gba::boot("world"),
        );
        // Until the ROM has cleared its memory, the counter means nothing.
        gba.run(1);
        let renderer = Box::new(Renderer::new(Reserve::NONE).unwrap());
        let mut player = Self {
            gba,
            stage,
            renderer,
            tour,
            ticks: 0,
            held: Vec::new(),
            expected: None,
            compares: true,
            worst: 0,
        };
        player.hold(&[], 8);
        player
    }

    fn tick(&mut self, keys: &[Keys]) {
        let (counter, start) = (self.gba.address_of("WORLD_TICKS"), self.gba.frames_run());
        self.ticks += 1;
        while self.gba.read_u32(counter) != self.ticks {
            self.gba
                .step(keys.iter().fold(Keys::NONE, |all, &key| all | key));
            assert!(
                self.gba.frames_run() < start + 30,
                "tick {} never came",
                self.ticks
            );
        }
        if self.ticks > 4 && !self.stage.is_fading() {
            assert_eq!(
                self.gba.frames_run(),
                start + 1,
                "tick {} was late",
                self.ticks
            );
            self.worst = self.worst.max(self.gba.frames_since(start).worst());
            if let Some(expected) = &self.expected {
                crate::assert_same(
                    self.gba.screen(),
                    expected,
                    &format!("tick {}", self.ticks),
                    |_, y| y >= CAPTION,
                );
            }
        }
        let (is_held, before) = (
            |key| keys.contains(&key),
            std::mem::replace(&mut self.held, keys.to_vec()),
        );
        let is_new = |key| is_held(key) && !before.contains(&key);
        let pad = Pad {
            x: i32::from(is_held(Keys::RIGHT)) - i32::from(is_held(Keys::LEFT)),
            y: i32::from(is_held(Keys::DOWN)) - i32::from(is_held(Keys::UP)),
            a: is_new(Keys::A),
            holds_a: is_held(Keys::A),
            b: is_new(Keys::B),
            next: is_new(Keys::SELECT),
            turn: is_new(Keys::R).then_some(Turn::Right),
        };
        self.tour.tick(&mut self.stage, &ASSETS, pad).unwrap();
        if !self.compares {
            self.renderer.commit(&mut self.stage);
        }
        self.expected = self
            .compares
            .then(|| Screen::from_pixels(self.renderer.draw(&mut self.stage)));
    }

    fn hold(&mut self, keys: &[Keys], ticks: usize) {
        (0..ticks).for_each(|_| self.tick(keys));
    }

    fn tap(&mut self, key: Keys, wait: usize) {
        self.tick(&[key]);
        self.hold(&[], wait);
    }

    fn circle(&mut self) {
        (0..4).for_each(|_| self.tap(Keys::R, 26));
    }

    /// Goes on by so many scenes. Pictures are compared only in the last.
    fn skip(&mut self, scenes: usize, compares: bool) {
        (self.compares, self.expected) = (false, None);
        (0..scenes).for_each(|_| self.tap(Keys::SELECT, 30));
        self.compares = compares;
    }

    fn storey(&self) -> Option<u8> {
        self.stage.room().map(|room| room.storey)
    }

    /// Waits until the console's picture is the host's: the two have come to the same place.
    fn catch_up(&mut self, most: usize) {
        self.hold(&[], most);
        let expected = Screen::from_pixels(self.renderer.draw(&mut self.stage));
        let wrong = self
            .gba
            .screen()
            .differences(&expected)
            .into_iter()
            .filter(|&(_, y)| y >= CAPTION)
            .count();
        // They may be at different steps of their idling.
        assert!(wrong < 400, "{wrong} pixels differ");
    }
}

#[test]
fn going_into_the_house_and_up_the_tower_drops_no_frame_and_looks_as_on_the_host() {
    let mut player = Player::new();
    player.gba.watch_writes();
    player.hold(&NORTH, 50);
    assert_eq!(player.storey(), Some(0));
    player.tap(Keys::A, 2);
    player.circle();
    player.hold(&SOUTH, 30);
    assert_eq!(player.storey(), Some(0), "the door is shut");
    player.tap(Keys::A, 2);
    player.hold(&SOUTH, 40);
    assert_eq!(player.storey(), None);
    crate::assert_written_in_vblank(&player.gba.take_writes());
    player.circle();

    player.skip(1, true);
    player.hold(&NORTH, 60);
    for storey in 1..4 {
        // Round by the wall, to the foot of the next flight.
        let ways = if storey % 2 == 1 {
            [EAST, NORTH, WEST]
        } else {
            [WEST, SOUTH, EAST]
        };
        ways.iter().for_each(|way| player.hold(way, 125));
        assert_eq!(player.storey(), Some(storey));
        player.circle();
    }
    assert_eq!(player.tour.caption, "The attic!\nA: all the way down");
    println!("the worst frame in and round the rooms: {}", player.worst);

    // A search down four storeys takes its time from what the frames have to spare.
    (player.compares, player.expected) = (false, None);
    player.tap(Keys::A, 0);
    player.catch_up(900);
    assert_eq!(player.storey(), None);
}

#[test]
fn bodies_leaps_and_the_camera_are_the_same_on_console_and_host() {
    let mut player = Player::new();
    player.skip(2, true);
    player.hold(&EAST, 22);
    player.tap(Keys::A, 2);
    assert_eq!(player.tour.caption, "There is an apple close by.");
    player.hold(&EAST, 50);
    assert_eq!(player.tour.caption, "An apple!");

    player.skip(2, true);
    player.hold(&EAST, 90);
    player.tick(&[Keys::A, Keys::DOWN, Keys::RIGHT]);
    player.hold(&EAST, 30);
    assert_eq!(player.tour.caption, "Splash!");
    player.tap(Keys::B, 30);
    player.circle();

    player.skip(2, true);
    player.hold(&WEST, 80);
    player.hold(&SOUTH, 80);
    player.circle();
    player.tap(Keys::B, 30);
    player.tap(Keys::A, 150);
    assert_eq!(player.tour.caption, "That was the meadow.");
    println!("the worst frame: {}", player.worst);
}

#[test]
fn errands_and_blows_drop_no_frame() {
    let mut player = Player::new();
    player.skip(3, false);
    player.tap(Keys::A, 300);
    assert_eq!(player.tour.caption, "Here I am!");
    player.circle();
    player.hold(&[], 600);

    player.skip(2, false);
    player.tap(Keys::A, 90);
    player.hold(&EAST, 1);
    (0..6).for_each(|_| player.tap(Keys::A, 60));
    assert_eq!(player.tour.caption, "Take that!");
    assert!(
        player.gba.stack_margin() >= 2048,
        "{}",
        player.gba.stack_margin()
    );
    println!("the worst frame: {}", player.worst);
}
