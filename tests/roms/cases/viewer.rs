//! The viewer, played by button presses.

use super::{assert_same, assert_written_in_vblank};
use dimetric::host::Renderer;
use dimetric::internal::prelude::*;
use dimetric::space::Dock;
use dimetric::{Map, Sheet};
use dimetric_emulator::{FRAME_CYCLES, Frames, Gba, Keys, Region, Rom, Screen};
use tour::{Cast, Exhibit, Overlay, Tour};

/// The viewer on the console and on the host, in step.
struct Pair {
    gba: Gba,
    tour: Tour,
    renderer: Box<Renderer>,
    /// The console shows a frame's result in the next.
    next_picture: Screen,
}

/// The maps in the ROM, in the order of `names`. Each comes with its white model.
fn exhibits(rom: &Rom, names: &[&str]) -> Vec<Exhibit> {
    let words: &[u32] = bytemuck::pod_collect_to_vec(rom.image()).leak();
    let starts = (0..words.len()).filter(|&at| words[at] == u32::from_le_bytes(*b"DMAP"));
    let maps: Vec<_> = starts
        .filter_map(|at| Map::from_bytes(bytemuck::cast_slice(&words[at..])).ok())
        .collect();
    let exhibit = |name: &&str| {
        let mut both: Vec<_> = maps
            .iter()
            .filter(|map| map.name().starts_with(name))
            .copied()
            .collect();
        both.sort_by_key(|map| map.as_bytes().len());
        assert_eq!(both.len(), 2);
        Exhibit {
            map: both[1],
            white: Some(both[0]),
        }
    };
    names.iter().map(exhibit).collect()
}

fn sheet(name: &str) -> Sheet<'static> {
    dimetric_bake::bake_sheet(format!(
        "{}/../../gfx/{name}.toml",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
    .leak()
}

/// Everywhere but agb's compass.
fn is_the_engines(x: usize, y: usize) -> bool {
    !((220..236).contains(&x) && (4..20).contains(&y))
}

impl Pair {
    fn new() -> Self {
        let rom = Rom::named("viewer");
        let people = ["kid", "scout", "bruiser"].map(sheet);
        let cast = Cast {
            people,
            shadow: sheet("shadow"),
            items: sheet("items"),
            effects: sheet("effects"),
            cursor: sheet("cursor"),
        };
        let tour = Tour::new(
            exhibits(&rom, &["schoolyard", "glen"]),
            Box::leak(Box::new(cast)),
        )
        .unwrap();
        let mut gba = Gba::new(&rom);
        // The map is layer 0; the others are agb's.
        (1..4).for_each(|layer| gba.hide_background(layer));
        let next_picture = gba.screen().clone();
        let mut pair = Self {
            gba,
            tour,
            renderer: Box::new(Renderer::new(tour::RESERVE).unwrap()),
            next_picture,
        };
        pair.fall_in_step(40);
        pair
    }

    fn step_host(&mut self, keys: Keys) -> Screen {
        self.tour.update(keys.bits()).unwrap();
        let picture = Screen::from_pixels(self.renderer.draw(&mut self.tour.stage));
        std::mem::replace(&mut self.next_picture, picture)
    }

    /// Loading takes the console some frames. This runs the host on, and the console until it
    /// shows the same two pictures running.
    fn fall_in_step(&mut self, frames: usize) {
        let mut pictures: Vec<_> = (0..frames).map(|_| self.step_host(Keys::NONE)).collect();
        let last = pictures.pop().unwrap();
        assert!(
            !pictures.contains(&last),
            "the walkers should be moving by now"
        );
        self.gba.run_until(frames + 120, |gba| {
            gba.screen()
                .differences(&last)
                .into_iter()
                .all(|(x, y)| !is_the_engines(x, y))
        });
    }

    /// Holds `keys` on both, and compares every frame.
    fn hold(&mut self, keys: Keys, frames: usize) -> Vec<Screen> {
        let step = |_| {
            self.gba.step(keys);
            let expected = self.step_host(keys);
            assert_same(
                self.gba.screen(),
                &expected,
                &format!("frame {}", self.gba.frames_run()),
                is_the_engines,
            );
            expected
        };
        (0..frames).map(step).collect()
    }

    fn tap(&mut self, keys: Keys, frames: usize) -> Vec<Screen> {
        [self.hold(keys, 1), self.hold(Keys::NONE, frames - 1)].concat()
    }

    /// Walks every way, jumps, and follows the cursor somewhere. Returns those frames' costs.
    fn wander(&mut self) -> Frames {
        let start = self.gba.frames_run();
        for keys in [
            Keys::UP,
            Keys::RIGHT | Keys::DOWN,
            Keys::LEFT,
            Keys::DOWN | Keys::A,
            Keys::RIGHT | Keys::UP,
        ] {
            self.hold(keys, 36);
        }
        self.tap(Keys::B, 2);
        self.hold(Keys::LEFT | Keys::UP, 20);
        self.tap(Keys::A, 60);
        self.gba.frames_since(start)
    }

    fn next_map(&mut self) {
        self.tap(Keys::START, 8);
        self.fall_in_step(50);
    }
}

#[test]
fn a_walk_in_every_dock_of_every_map_equals_the_host_and_drops_no_frame() {
    let mut pair = Pair::new();
    pair.gba.watch_writes();
    for name in ["schoolyard", "glen"] {
        assert_eq!(pair.tour.map_name, name);
        for dock in Dock::ALL {
            assert_eq!(pair.tour.stage.dock(), dock);
            let walk = pair.wander();
            println!("{name}, {dock:?}: {walk}");
            assert!(
                walk.never_idle() + walk.overloaded() == 0 && walk.mean() < FRAME_CYCLES * 35 / 100,
                "{walk}"
            );

            let start = pair.gba.frames_run();
            let mut angles = vec![pair.tour.stage.view().0.projection()];
            for frame in 0..24 {
                pair.hold(if frame == 0 { Keys::R } else { Keys::LEFT }, 1);
                angles.push(pair.tour.stage.view().0.projection());
            }
            angles.dedup();
            let turn = pair.gba.frames_since(start);
            println!("turning: {turn}");
            assert!(
                angles.len() > 12 && !pair.tour.stage.is_turning() && turn.never_idle() == 0,
                "{turn}"
            );
        }
        pair.next_map();
    }
    assert_written_in_vblank(&pair.gba.take_writes());
}

#[test]
fn turns_begun_with_all_twelve_on_the_move_drop_no_frame() {
    let mut pair = Pair::new();
    for _ in 0..4 {
        let mut waited = 0;
        while pair.tour.moving() < 12 {
            pair.hold([Keys::LEFT, Keys::RIGHT][waited / 30 % 2], 1);
            waited += 1;
            assert!(waited < 2000, "they are never all on the move");
        }
        let start = pair.gba.frames_run();
        let mut pictures = [pair.hold(Keys::R | Keys::UP, 1), pair.hold(Keys::DOWN, 23)].concat();
        pictures.dedup();
        println!("after {waited} frames: {}", pair.gba.frames_since(start));
        assert!(pictures.len() > 12 && pair.gba.frames_since(start).never_idle() == 0);
    }
}

#[test]
fn holding_a_shoulder_button_keeps_turning() {
    let mut pair = Pair::new();
    let mut docks = Vec::new();
    for _ in 0..100 {
        pair.hold(Keys::L, 1);
        docks.push(pair.tour.stage.dock().index());
    }
    docks.dedup();
    assert_eq!(docks[..5], [0, 3, 2, 1, 0]);
}

#[test]
fn every_overlay_shows_and_none_drops_a_frame() {
    let mut pair = Pair::new();
    let mut seen = Gba::boot("viewer");
    seen.run(60);
    for overlay in [
        Overlay::White,
        Overlay::Masks,
        Overlay::SubGrid,
        Overlay::Statistics,
        Overlay::None,
    ] {
        pair.tap(Keys::SELECT, 20);
        assert_eq!(pair.tour.overlay, overlay);
        pair.hold(Keys::UP, 30);
        let picture = pair.tap(Keys::R, 40).pop().unwrap();
        let grey = |&&pixel: &&u16| {
            [5, 10]
                .iter()
                .all(|at| (pixel & 31).abs_diff(pixel >> at & 31) <= 6)
        };
        assert!(overlay != Overlay::White || picture.pixels().iter().filter(grey).count() > 20_000);

        // agb's text is white, and stands in the top-left corner.
        seen.tap(Keys::SELECT);
        seen.run(60);
        let lettering = (0..60)
            .flat_map(|x| (2..12).map(move |y| (x, y)))
            .filter(|&(x, y)| seen.screen().pixel(x, y) == 0x2865);
        assert!(lettering.count() > 20, "{overlay:?}");
    }
}

#[test]
fn a_caption_that_changes_is_never_corrupt() {
    let mut gba = Gba::boot("viewer");
    gba.run(90);
    gba.watch_writes();
    // To the statistics, which change all the time, and round again.
    for _ in 0..6 {
        gba.tap(Keys::SELECT);
        for _ in 0..70 {
            gba.take_writes();
            gba.step(Keys::NONE);
            // These are the layers of the picture that has just been drawn.
            let shown = (0..4).filter(|layer| gba.read_u16(0x0400_0000) >> (8 + layer) & 1 != 0);
            let block = |layer: u32| u32::from(gba.read_u16(0x0400_0008 + 2 * layer) >> 8 & 31);
            let maps = Vec::from_iter(
                shown
                    .skip(1)
                    .map(|layer| 0x0600_0000 + 0x800 * block(layer)),
            );
            // agb's allocator writes eight bytes at the start of a screenblock that it has back.
            let writes = gba.take_writes();
            let mut headers = writes.iter().filter(|write| write.length <= 8);
            assert_eq!(headers.find(|write| maps.contains(&write.address)), None);
        }
    }
}

#[test]
fn an_affine_object_of_agbs_survives_beside_the_engines_sprites() {
    let mut gba = Gba::boot("viewer");
    gba.run(60);
    let mut matrices = Vec::new();
    for _ in 0..4 {
        let objects = gba.objects();
        assert!(
            objects[0].affine
                && objects.len() > 4
                && objects[1..].iter().all(|object| !object.affine)
        );
        // Its matrix lies in the spare halves of its own entry and of three of the engine's.
        let [a, b, c, d] =
            [0, 1, 2, 3].map(|entry| i32::from(gba.read_u16(0x0700_0006 + entry * 8) as i16));
        assert!(
            a == d && b == -c && (a.abs() - 181).abs() <= 2 && (b.abs() - 181).abs() <= 2,
            "{a} {b} {c} {d}"
        );
        let needle = (220..236)
            .flat_map(|x| (4..20).map(move |y| (x, y)))
            .filter(|&(x, y)| gba.screen().pixel(x, y) == 0x295F);
        assert!(needle.count() > 12);
        assert!(!matrices.contains(&(a, b)));
        matrices.push((a, b));
        gba.tap(Keys::R);
        gba.run(30);
    }
}

#[test]
fn the_sort_and_the_cut_run_from_iwram() {
    let mut gba = Gba::boot("viewer");
    gba.run(60);
    gba.start_profile();
    gba.hold(Keys::R, 60);
    for name in ["dimetric_place", "dimetric_trace", "dimetric_apply"] {
        let instructions = gba.profile().instructions(name);
        let in_iwram = instructions
            .iter()
            .filter(|&&(address, ..)| Region::of(address) == Some(Region::Iwram));
        assert!(in_iwram.count() > 20, "{name}");
    }
}
