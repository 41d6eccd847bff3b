//! The release archive, unpacked away from the checkout: its tool makes ROMs that run.

use std::fs;
use std::process::Command;

use dimetric_emulator::{Gba, Keys, Rom};
use dimetric_toolchain::{Checkout, RUST_VERSION};

use crate::{Desk, assert_mentions, exits_with};

/// The release's game optimises its baker, which would take far longer than its small bake saves.
const QUICK_TO_COMPILE: &str = "profile.release.package.dimetric-bake.opt-level = 0";

/// A desk whose tool has been through `scripts/dist` and back.
fn installed() -> Desk {
    let mut desk = Desk::new();
    desk.write("a.gba", "stands for a ROM");
    let mut dist = Command::new(Checkout::root().join("scripts/dist"));
    dist.args([&desk.tool, &desk.path("dist"), &desk.path("a.gba")]);
    let archive = exits_with(0, &mut dist);
    let mut tar = Command::new("tar");
    tar.args(["--strip-components=1", "-xzf", archive.trim()]);
    exits_with(0, tar.current_dir(desk.path("dist")));
    assert!(desk.read("dist/roms/a.gba") == desk.read("a.gba"));
    desk.tool = desk.path("dist/dimetric");
    fs::create_dir(desk.path(".cargo")).unwrap();
    desk.write(".cargo/config.toml", QUICK_TO_COMPILE);
    desk
}

/// Shares the checkout's build folder, so that `core` and agb are not compiled again.
fn build(mut command: Command, status: i32) -> String {
    let shared = Checkout::root().join("target/gba");
    exits_with(status, command.env("CARGO_BUILD_BUILD_DIR", shared))
}

/// Has clippy compile the game's own code, which is a template and so in no workspace to lint.
fn linted(mut command: Command) -> Command {
    command.env("RUSTC_WORKSPACE_WRAPPER", "clippy-driver");
    command.env("CLIPPY_ARGS", "-Dwarnings");
    command
}

/// Checks that a ROM shows a map and a sprite, and that it walks and turns.
fn play(image: Vec<u8>) -> Gba {
    assert!(image.len().is_power_of_two());
    let mut gba = Gba::new(&Rom::from_bytes(image).unwrap());
    gba.run(90);
    assert!(gba.screen().colours() > 20 && !gba.objects().is_empty());
    for (keys, least_change) in [(Keys::RIGHT, 100), (Keys::R, 3000)] {
        let before = gba.screen().clone();
        gba.hold(keys, 8);
        gba.run(60);
        assert!(gba.screen().differences(&before).len() > least_change);
    }
    gba
}

fn makes_a_rom_of_a_map(desk: &Desk) {
    build(desk.command("rom heights.csv -o x.gba"), 0);
    let image = desk.read("x.gba");
    assert_eq!(&image[0xa0..0xac], b"HEIGHTS\0\0\0\0\0");
    let mut gba = play(image);
    let textured = gba.screen().clone();
    gba.tap(Keys::SELECT);
    gba.run(30);
    let white = gba.screen().differences(&textured);
    assert!(white.len() > 3000, "SELECT shows no white model");

    // The viewer is cached now, so no compiler is needed. A baked map has no white model.
    desk.succeeds("bake heights.csv -o a.dmap");
    exits_with(0, desk.command("rom a.dmap -o y.gba").env("PATH", ""));
    play(desk.read("y.gba"));
}

fn in_game(desk: &Desk, arguments: &str) -> Command {
    let mut command = desk.command(arguments);
    command.current_dir(desk.path("g/src"));
    command
}

/// `cargo test` in the game, with settings under which most of what the baker needs is compiled already.
fn cargo_test(desk: &Desk) -> Command {
    let mut test = Command::new("cargo");
    test.args(["test", "--release", "--target=host-tuple"]);
    test.arg("--config=profile.release.opt-level=0");
    let path = std::env::var_os("PATH").unwrap();
    let folders = std::iter::once(desk.path("dist")).chain(std::env::split_paths(&path));
    test.env("PATH", std::env::join_paths(folders).unwrap());
    test.env("RUSTC_BOOTSTRAP", "1");
    test.env("CARGO_TARGET_DIR", desk.path("target"));
    test.current_dir(desk.path("g"));
    test
}

/// Names that no identifier can spell as they are. The game's tests say what each must become.
const ODD_NAMES: &str = r#"
[[marker]]
name = "frontDoor"
at = [5, 6]
[[marker]]
name = "2nd \"x\"; }"
at = [5, 6]
[[marker]]
name = "a-b"
at = [5, 6]
[[marker]]
name = "a b"
at = [5, 6]
"#;
const TEST_OF_NAMES: &str = r#"
use rules::{maps::yard::markers, sheets::kid};

#[test]
fn names_stay_text() {
    assert_eq!([markers::FRONT_DOOR, markers::_2ND_X], ["frontDoor", "2nd \"x\"; }"]);
    assert_eq!([kid::animations::WALK, kid::palettes::DEFAULT], ["walk", "default"]);
    assert!(std::any::type_name_of_val(&markers::A_B).ends_with("SeveralNamesAreSpeltLikeThis"));
}
"#;

fn starts_a_game(desk: &Desk) {
    desk.succeeds("new g");
    // The shared build folder may have the map from the last time that this test ran.
    for folder in ["target", "target/gba"] {
        let _ = fs::remove_dir_all(Checkout::root().join(folder).join("dimetric-cache/g"));
    }
    let in_game = |arguments| in_game(desk, arguments);
    let message = exits_with(1, in_game("build").env("PATH", ""));
    assert_mentions(&message, &[&format!("needs Rust {RUST_VERSION}"), "rustup"]);

    let edit = |name: &str, from: &str, to: &str| {
        let text = fs::read_to_string(desk.path(name)).unwrap();
        assert!(text.contains(from), "no `{from}` in {name}");
        desk.write(name, text.replace(from, to));
    };
    edit("g/maps/yard.toml", "[grid]", "turn_steps = 4\n[grid]");
    edit(
        "g/maps/yard.toml",
        "[[ramp]]",
        &format!("{ODD_NAMES}[[ramp]]"),
    );
    desk.write("g/tests/names.rs", TEST_OF_NAMES);
    edit(
        "g/src/lib.rs",
        "self.stage.tick();",
        "debug_assert!(self.apples.len() < 99, \"too many apples\"); self.stage.tick();",
    );
    let has_assertion = |image: &[u8]| image.windows(15).any(|text| text == b"too many apples");
    let messages = build(linted(in_game("build --debug")), 0);
    assert_mentions(
        &messages,
        &["Baking maps/yard.toml", "map yard", "sheet kid"],
    );
    assert!(has_assertion(&desk.read("g/target/roms/g.gba")));
    let is_watched = |image: &[u8]| {
        image
            .windows(21)
            .any(|text| text == b"the stack has run out")
    };
    assert!(is_watched(&desk.read("g/target/roms/g.gba")));
    play(desk.read("g/target/roms/g.gba"));

    let messages = build(in_game("build"), 0);
    assert!(!messages.contains("warning"), "{messages}");
    let first = desk.read("g/target/roms/g.gba");
    assert!(!has_assertion(&first) && !is_watched(&first));
    assert_mentions(&messages, &["IWRAM: g leaves"]);
    play(first.clone());

    // A sprite's edit bakes no map.
    edit("g/gfx/shadow.toml", "anchor", "# Edited.\nanchor");
    let table = build(in_game("check"), 0);
    assert_mentions(&table, &["map yard", "of a cartridge of 32 MB", "g takes"]);
    assert!(!table.contains("Baking"), "{table}");

    let tested = build(linted(cargo_test(desk)), 0);
    assert_mentions(
        &tested,
        &[
            "walking_over_an_apple_collects_it ... ok",
            "names_stay_text ... ok",
        ],
    );
    assert!(!tested.contains("warning"), "{tested}");

    edit(
        "g/src/console.rs",
        "input.update();",
        "input.update(); let _ = 1 == 1;",
    );
    assert_mentions(&build(in_game("clippy"), 1), &["src/console.rs", "eq_op"]);
    edit("g/src/console.rs", " let _ = 1 == 1;", "");

    edit("g/src/lib.rs", "markers::START", "markers::STRAT");
    assert_mentions(&build(in_game("build"), 1), &["`STRAT`"]);
    edit("g/src/lib.rs", "markers::STRAT", "markers::START");

    edit("g/maps/yard.toml", "\"crate\"", "\"crat\"");
    assert_mentions(&build(in_game("build"), 1), &["maps/yard.toml:", "`crate`"]);
    assert!(desk.read("g/target/roms/g.gba") == first);
    edit("g/maps/yard.toml", "\"crat\"", "\"rock\"");
    build(in_game("build"), 0);
    assert!(desk.read("g/target/roms/g.gba") != first);

    let profile = build(
        in_game("profile wait=60 mark hold=R:30 functions memory"),
        0,
    );
    assert_mentions(&profile, &["dimetric::", "IWRAM: ", "stack: "]);
}

/// Puts the game that the release started in the place of the new one, beside today's engine.
/// Its package has another name, so nothing that was baked for the new one can stand in for its own.
fn builds_a_game_of_the_release(desk: &Desk) {
    for folder in ["src", "tests", "maps", "gfx"] {
        fs::remove_dir_all(desk.path("g").join(folder)).unwrap();
    }
    let mut copy = Command::new("cp");
    copy.arg("-R")
        .arg(Checkout::root().join("tests/promise/game/."));
    exits_with(0, copy.arg(desk.path("g")));
    build(in_game(desk, "build"), 0);
    play(desk.read("g/target/roms/released.gba"));
}

/// Starts an adventure in the place of the last game, and does to it all that the tutorial says.
fn follows_the_tutorial(desk: &Desk) {
    fs::rename(desk.path("g"), desk.path("old")).unwrap();
    desk.succeeds("new g --template adventure");
    // With the engine's files as old as they were, only the kit and the game are compiled.
    fs::remove_dir_all(desk.path("g/engine")).unwrap();
    fs::rename(desk.path("old/engine"), desk.path("g/engine")).unwrap();
    let blocks = include_str!("../../../../docs/tutorial.md")
        .split("```")
        .skip(1)
        .step_by(2);
    let mut steps = 0;
    for (place, code) in blocks.filter_map(|block| block.split_once('\n')?.1.split_once('\n')) {
        let read = |name| fs::read_to_string(desk.path(format!("g/{name}"))).unwrap_or_default();
        let (name, text) = match place.split_once(" At the end of ") {
            Some((_, name)) => (name, read(name) + "\n" + code),
            None if let Some((name, anchor)) = place
                .strip_prefix("// In ")
                .and_then(|it| it.split_once(", before: ")) =>
            {
                assert!(read(name).contains(anchor), "{place}");
                (
                    name,
                    read(name).replacen(anchor, &format!("{code}{anchor}"), 1),
                )
            }
            None => continue,
        };
        desk.write(&format!("g/{name}"), text);
        steps += 1;
    }
    assert_eq!(steps, 9);
    let messages = build(linted(in_game(desk, "build")), 0);
    assert!(!messages.contains("warning"), "{messages}");
    play(desk.read("g/target/roms/g.gba"));
    let tested = build(linted(cargo_test(desk)), 0);
    assert_mentions(&tested, &["in_the_field ... ok", "ada_remembers ... ok"]);
}

// One test, because the builds would only wait for each other.
#[test]
fn the_archive_makes_roms_and_games() {
    let desk = installed();
    starts_a_game(&desk);
    builds_a_game_of_the_release(&desk);
    follows_the_tutorial(&desk);
    makes_a_rom_of_a_map(&desk);
}
