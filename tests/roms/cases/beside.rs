//! The engine beside a game's own use of agb, and its colours, against the host.

use super::{assert_same, assert_written_in_vblank};
use dimetric::host::Renderer;
use dimetric::{Map, Stage};
use dimetric_bake::{Options, bake_map, bake_sheet};
use dimetric_emulator::{Area, Gba, Keys, Screen};
use dimetric_toolchain::Checkout;
use scenarios::beside::{BOX_ROWS, COLOUR_FRAMES, Order, Play, RESERVE, Script};
use std::sync::LazyLock;

const GREEN: u16 = 0x03E0;
const RED: u16 = 0x001F;
const BLUE: u16 = 0x7C00;
const IN_THE_BOX: (usize, usize) = (120, 150);

static MAP: LazyLock<Map> = LazyLock::new(|| {
    let source = Checkout::root().join("tests/console/dusk.toml");
    (bake_map(source, &Options::default().turn_steps(0)).unwrap()).leak()
});

/// The ROM, and its stage on the host.
struct Pair {
    gba: Gba,
    stage: Stage,
    play: Play,
    renderer: Box<Renderer>,
    played: usize,
    expected: Screen,
}

fn everywhere(_: usize, _: usize) -> bool {
    true
}

fn above_the_box(_: usize, y: usize) -> bool {
    y < BOX_ROWS.start as usize * 8
}

/// One of the ROM's pictures: its width, and its opaque pixels.
fn art(name: &str) -> (usize, Vec<Option<u16>>) {
    let path = Checkout::root().join(format!("tests/console/art/{name}.png"));
    let decoder = png::Decoder::new(std::fs::File::open(path).unwrap());
    let mut reader = decoder.read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size()];
    let width = reader.next_frame(&mut bytes).unwrap().width as usize;
    let pixel =
        |&[r, g, b, alpha]: &[u8; 4]| (alpha > 0).then(|| dimetric::Colour::rgb(r, g, b).into());
    (width, bytes.as_chunks().0.iter().map(pixel).collect())
}

impl Pair {
    fn new() -> Self {
        let kid = bake_sheet(Checkout::root().join("gfx/kid.toml")).unwrap();
        let mut stage = dimetric::stage!(&MAP, sprites: 8, highlights: 4).unwrap();
        let mut gba = Gba::boot("beside");
        gba.run_until(60, |gba| !gba.values_so_far("obeyed").is_empty());
        Self {
            expected: gba.screen().clone(),
            gba,
            play: Play::new(&mut stage, &kid.leak()).unwrap(),
            stage,
            renderer: Box::new(Renderer::new(RESERVE.highlights()).unwrap()),
            played: 0,
        }
    }

    fn open() -> Self {
        let mut pair = Self::new();
        pair.order(Order::Open);
        pair
    }

    /// Runs a frame, and the host as far as the console has come.
    fn step(&mut self) {
        self.gba.step(Keys::NONE);
        while self.played < self.gba.values_so_far("cycles left").len() {
            self.play.step(&mut self.stage, &MAP).unwrap();
            self.expected = Screen::from_pixels(self.renderer.draw(&mut self.stage));
            self.played += 1;
        }
    }

    /// Runs until the result of an order is on screen, and calls `each` after every frame.
    fn order_and(&mut self, order: Order, awaited: Order, each: impl Fn(&Self)) {
        let start = self.gba.values("obeyed").len();
        self.gba.write(self.gba.address_of("ORDER"), &[order as u8]);
        for _ in 0..90 {
            self.step();
            each(self);
            if self.gba.values("obeyed")[start..].contains(&(awaited as u32)) {
                return;
            }
        }
        panic!("{order:?} was not obeyed");
    }

    fn order(&mut self, order: Order) {
        self.order_and(order, order, |_| {});
    }

    /// Drops the title, and makes a screen before any commit.
    fn drop_all_and_open(&mut self) {
        self.order_and(Order::DropAll, Order::OpenWithHighlights, |_| {});
        assert!(self.has_opened());
    }

    fn has_opened(&self) -> bool {
        self.gba.values("opened").last() == Some(&1)
    }

    #[track_caller]
    fn check(&self, counts: impl Fn(usize, usize) -> bool) {
        let when = format!("frame {}", self.gba.frames_run());
        assert_same(self.gba.screen(), &self.expected, &when, counts);
    }

    #[track_caller]
    fn compare(&mut self, frames: usize, counts: impl Fn(usize, usize) -> bool) {
        for _ in 0..frames {
            self.step();
            self.check(&counts);
        }
    }

    fn pixel(&self, (x, y): (usize, usize)) -> u16 {
        self.gba.screen().pixel(x, y)
    }

    /// A picture is on screen with its corner at a pixel. What shows through it is the stage.
    #[track_caller]
    fn assert_shows(&mut self, name: &str, (left, top): (usize, usize)) {
        self.step();
        let (width, pixels) = art(name);
        for (index, pixel) in pixels.into_iter().enumerate() {
            let (x, y) = (left + index % width, top + index / width);
            let expected = pixel.unwrap_or(self.expected.pixel(x, y));
            assert_eq!(self.pixel((x, y)), expected, "{name} at ({x}, {y})");
        }
    }
}

#[test]
fn a_full_screen_picture_shows_before_between_and_after_stages() {
    let mut pair = Pair::new();
    for round in 0..4 {
        pair.order(Order::ShowTitle);
        pair.assert_shows("title", (0, 0));
        // One stays in agb's cache of sprites; the others leave its memory in pieces.
        pair.order([Order::ShowBadge, Order::FillSpriteMemory][round % 2]);
        pair.drop_all_and_open();
        pair.compare(12, everywhere);
        pair.order(Order::PutAside);
    }
    pair.order(Order::ShowTitle);
    pair.assert_shows("title", (0, 0));
    assert!(pair.played > 48, "the same stage has carried on");
}

#[test]
fn what_was_made_beside_one_screen_lasts_to_the_next() {
    let mut pair = Pair::open();
    for order in [Order::SetLastBank, Order::OpenBox, Order::ShowBadge] {
        pair.order(order);
    }
    pair.order(Order::PutAside);
    pair.order(Order::Open);
    assert!(pair.has_opened());
    pair.compare(8, |x, y| above_the_box(x, y) && x < 200);
    assert_eq!(pair.pixel(IN_THE_BOX), GREEN);
    pair.assert_shows("badge", (200, 40));
}

#[test]
fn a_screen_that_cannot_be_made_changes_nothing() {
    for obstacle in [Order::ShowTitle, Order::ShowBadge, Order::AddLayer] {
        let mut pair = Pair::new();
        pair.order(Order::SetUsualPalettes);
        pair.order(obstacle);
        pair.step();
        let state = |gba: &Gba| (gba.screen().clone(), gba.read(0x0500_0000, 512));
        let before = state(&pair.gba);
        for _ in 0..3 {
            pair.order_and(
                Order::OpenWithHighlights,
                Order::OpenWithHighlights,
                |pair| {
                    assert!(obstacle != Order::ShowTitle || *pair.gba.screen() == before.0);
                },
            );
            pair.step();
            assert!(
                !pair.has_opened() && state(&pair.gba) == before,
                "{obstacle:?}"
            );
        }
        // Nothing has been kept, or there would be no room for this.
        pair.drop_all_and_open();
        pair.compare(4, everywhere);
    }

    let mut pair = Pair::open();
    pair.order_and(Order::Open, Order::Open, |pair| pair.check(everywhere));
    assert!(!pair.has_opened());
}

#[test]
fn closing_a_text_box_does_not_tear_the_picture() {
    let mut pair = Pair::open();
    pair.order(Order::SetLastBank);
    pair.order(Order::PlaySound);
    // In a frame with a whole new view, and in one without.
    for phase in 0..4 {
        pair.order(Order::OpenBox);
        while pair.played % 4 != phase {
            pair.step();
        }
        assert_eq!(pair.pixel(IN_THE_BOX), GREEN);
        let top = |screen: &Screen| Vec::from_iter((0..240).map(|x| screen.pixel(x, 8)));
        assert!(top(&pair.expected).windows(2).any(|two| two[0] != two[1]));

        pair.gba.watch_writes();
        pair.order_and(Order::DropAll, Order::DropAll, |it| it.check(above_the_box));
        // A commit that outlasts a frame is reported after its picture has been drawn.
        let (mut seen, mut whole) = (Vec::new(), vec![pair.expected.clone()]);
        for _ in 0..6 {
            pair.step();
            seen.push(pair.gba.screen().clone());
            whole.push(pair.expected.clone());
        }
        for picture in &seen {
            let nearest = whole.iter().min_by_key(|it| it.differences(picture).len());
            assert_same(picture, nearest.unwrap(), "closing", everywhere);
        }
        let writes = pair.gba.take_writes();
        assert_written_in_vblank(&writes);
        // agb did go on collecting after vblank: it links each tile through its first word.
        let is_the_games = |address| matches!(address & 0xFFFF, 0x40..0x1800 | 0x4000..0x4800);
        let mut links = writes.iter().filter(|it| it.area == Area::BackgroundMemory);
        assert!(links.any(|write| is_the_games(write.address) && !write.in_vblank()));
    }
}

#[test]
fn the_map_survives_agbs_palettes() {
    let mut pair = Pair::open();
    pair.order(Order::SetUsualPalettes);
    pair.check(everywhere);
    pair.compare(4, everywhere);

    pair.order(Order::SetOneOfTheMapsBanks);
    (0..16).for_each(|_| pair.step());
    pair.compare(4, everywhere);
}

#[test]
fn the_games_banks_are_its_own_and_setting_one_leaves_the_sky_alone() {
    let mut pair = Pair::new();
    for order in [Order::SetLastBank, Order::Open, Order::OpenBox] {
        pair.order(order);
    }
    assert_eq!(pair.pixel(IN_THE_BOX), GREEN);
    let order = Order::SetLastBankInFrame;
    pair.order_and(order, order, |pair| pair.check(above_the_box));
    assert_eq!(pair.pixel(IN_THE_BOX), RED);
}

#[test]
fn art_of_16_and_of_256_colours_shows_beside_the_map() {
    for (order, name) in [
        (Order::DrawPanel, "panel"),
        (Order::DrawPortrait, "portrait"),
        (Order::DrawOpaque, "badge"),
    ] {
        let mut pair = Pair::open();
        pair.order(order);
        pair.assert_shows(name, (16, 24));
        pair.compare(4, |x, y| !((16..48).contains(&x) && (24..40).contains(&y)));
    }
    let mut pair = Pair::open();
    pair.order(Order::DrawTooMuch);
    assert_eq!(pair.gba.values("refused"), [1; 6]);
}

#[test]
fn the_frame_after_a_late_one_has_its_cycles() {
    let mut pair = Pair::open();
    pair.order_and(Order::MissAFrame, Order::MissAFrame, |pair| {
        pair.check(everywhere)
    });
    pair.compare(4, everywhere);
    let left = pair.gba.values("cycles left");
    assert!(left.iter().all(|&cycles| cycles > 100_000), "{left:?}");
}

#[test]
fn a_fade_takes_the_games_layers_and_objects_only_if_asked() {
    let mut pair = Pair::open();
    for order in [Order::SetLastBank, Order::OpenBox, Order::ShowBadge] {
        pair.order(order);
    }
    let fade = |pair: &mut Pair, order| {
        pair.order(order);
        let frames = (0..10).map(|_| {
            pair.step();
            pair.pixel(IN_THE_BOX)
        });
        Vec::from_iter(frames)
    };
    assert_eq!(fade(&mut pair, Order::FadeToBlue), [GREEN; 10]);
    assert_eq!(pair.pixel((120, 60)), BLUE);
    pair.assert_shows("badge", (200, 40));
    fade(&mut pair, Order::FadeIn);

    pair.order(Order::FadeEverything);
    let steps = fade(&mut pair, Order::FadeToBlue);
    assert!(steps[..7].is_sorted_by(|a, b| a < b), "{steps:x?}");
    let is_blue = |pair: &Pair| assert!(pair.gba.screen().pixels().iter().all(|&it| it == BLUE));
    is_blue(&pair);
    // A colour that is set behind the fade is the one that comes back.
    pair.order_and(
        Order::SetLastBankInFrame,
        Order::SetLastBankInFrame,
        is_blue,
    );
    assert_eq!(fade(&mut pair, Order::FadeIn)[9], RED);
    pair.assert_shows("badge", (200, 40));

    // Aside, the backdrop keeps the fade's colour, and the game has its own again.
    fade(&mut pair, Order::FadeToBlue);
    pair.order(Order::PutAside);
    pair.step();
    assert_eq!([pair.pixel((120, 60)), pair.pixel(IN_THE_BOX)], [BLUE, RED]);
}

/// `-- --nocapture` prints the figures in `docs/colour.md`.
#[test]
fn every_effect_of_colour_is_the_same_on_console_and_host() {
    let mut pair = Pair::new();
    pair.order(Order::PlayColours);
    pair.play.script = Script::Colours;
    pair.order(Order::OpenWithHighlights);
    pair.gba.watch_writes();
    let start = pair.gba.frames_run();
    pair.compare(COLOUR_FRAMES as usize, everywhere);
    assert_written_in_vblank(&pair.gba.take_writes());
    assert!(pair.gba.frames_since(start).changed() > 90);
    assert!(
        pair.played >= COLOUR_FRAMES as usize - 2,
        "frames were late"
    );

    // Of a range of the script's frames.
    let least =
        |frames: std::ops::Range<usize>| *pair.gba.spans("commit")[frames].iter().min().unwrap();
    let rest = least(195..198);
    for (name, frames) in [
        ("tint", 12..24),
        ("fade", 88..98),
        ("translucent", 130..135),
        ("flash", 45..50),
    ] {
        println!("{name}: {} cycles more than {rest}", least(frames) - rest);
    }
}
