//! The commands that take a map.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use crate::{Desk, HEIGHTS, assert_mentions, exits_with};

#[test]
fn check_reports_each_budget() {
    let report = Desk::new().succeeds("check heights.csv");
    assert_mentions(&report, &["6×4 cells", "ROM", "VRAM", "\nRAM", "palette"]);
}

#[test]
fn check_takes_a_folder_of_maps() {
    let desk = Desk::new();
    desk.write("hut.csv", "1");
    let mut check = desk.command("check . --cartridge-mb 1");
    let table = exits_with(0, check.env("XDG_CACHE_HOME", desk.path(".cache")));
    assert_mentions(
        &table,
        &[
            "map heights",
            "map hut",
            "12 steps, normal",
            "cartridge of 1 MB",
        ],
    );
}

#[test]
fn flags_choose_the_turn() {
    let desk = Desk::new();
    let report = desk.succeeds("check heights.csv --turn-steps 5 --turn-quality Fine");
    assert_mentions(&report, &["5 steps a quarter at fine quality"]);
    assert_mentions(
        &desk.succeeds("check heights.csv --only-dock 1"),
        &["only dock 1"],
    );
}

#[test]
fn a_baked_map_is_a_map_too() {
    let desk = Desk::new();
    desk.succeeds("bake heights.csv -o new/folder/a.dmap");
    desk.succeeds("preview new/folder/a.dmap -o baked.png --dock 2");
    desk.succeeds("preview heights.csv -o source.PNG --dock 2");
    assert!(desk.read("baked.png") == desk.read("source.PNG"));
    let message = desk.fails("check new/folder/a.dmap --cells-per-tile 2");
    assert_mentions(&message, &["a.dmap", "no tiles"]);
}

#[test]
fn each_preview_option_changes_the_picture() {
    let desk = Desk::new();
    let mut pictures = Vec::new();
    for option in [
        "dock 0",
        "dock 1",
        "dock 2",
        "dock 3",
        "white",
        "wireframe",
        "origin",
    ] {
        desk.succeeds(&format!("preview heights.csv -o a.png --{option}"));
        let picture = desk.read("a.png");
        assert!(picture.starts_with(b"\x89PNG") && !pictures.contains(&picture));
        pictures.push(picture);
    }
    desk.succeeds("preview heights.csv -o a.gif");
    assert!(desk.read("a.gif").starts_with(b"GIF89a"));
}

#[test]
fn an_export_is_three_files_that_name_each_other() {
    let desk = Desk::new();
    desk.succeeds("export heights.csv -o a.obj");
    assert_eq!(
        desk.names(),
        ["a-atlas.png", "a.mtl", "a.obj", "heights.csv"]
    );
    let text = |name| String::from_utf8(desk.read(name)).unwrap();
    assert_mentions(&text("a.obj"), &["mtllib a.mtl", "\nf "]);
    assert_mentions(&text("a.mtl"), &["map_Kd a-atlas.png"]);
}

#[test]
fn a_texture_is_never_overwritten() {
    let desk = Desk::new();
    desk.write("one.csv", "0");
    desk.succeeds("preview one.csv -o a-atlas.png");
    let texture = desk.read("a-atlas.png");
    let scene = "[grid]\nheights = 'one.csv'\nmaterial = 'm'\n[materials.m]\ntop = '#808080'\n";
    desk.write("a.toml", format!("{scene}side = 'a-atlas.png'\n"));
    for arguments in ["preview a.toml -o a-atlas.png", "export a.toml -o a.obj"] {
        assert_mentions(
            &desk.fails(arguments),
            &["a-atlas.png", "not be overwritten"],
        );
    }
    assert!(desk.read("a-atlas.png") == texture && !desk.path("a.obj").exists());
}

#[test]
fn a_broken_map_is_explained_and_changes_nothing() {
    let desk = Desk::new();
    desk.write("heights.csv", "0,0,0\n0,high,0\n");
    assert_mentions(
        &desk.fails("check heights.csv"),
        &["heights.csv:2:3", "high"],
    );
    for (command, output) in [
        ("bake", "a.dmap"),
        ("preview", "a.png"),
        ("rom", "a.gba"),
        ("export", "a.obj"),
    ] {
        desk.write(output, "earlier");
        let before = desk.names();
        let message = desk.fails(&format!("{command} heights.csv -o {output}"));
        assert_mentions(&message, &["heights.csv:2:3", "high"]);
        assert_eq!(
            (desk.read(output), desk.names()),
            (b"earlier".into(), before)
        );
    }
}

#[test]
fn a_damaged_blob_is_explained() {
    let desk = Desk::new();
    desk.succeeds("bake heights.csv -o a.dmap");
    let blob = desk.read("a.dmap");
    desk.write("a.dmap", &blob[..blob.len() / 2]);
    assert_mentions(&desk.fails("rom a.dmap -o a.gba"), &["a.dmap: byte "]);
}

#[test]
fn mistaken_commands_are_refused() {
    let desk = Desk::new();
    for (arguments, cause) in [
        ("check nowhere.csv", "nowhere.csv"),
        ("preview heights.csv -o a.jpg", "a .png or a .gif"),
        ("preview heights.csv -o a.png --dock 4", "--dock"),
        ("preview heights.csv -o a.gif --dock 1", "every dock"),
        ("bake heights.csv -o ./heights.csv", "not be overwritten"),
        ("bake heights.csv -o heights.csv/a.dmap", "cannot write"),
        (
            "preview heights.csv -o a.png --only-dock 1 --dock 2",
            "only dock 1",
        ),
        ("check heights.csv --cartridge-mb 8", "for a folder of maps"),
        ("check . --turn-steps 4", "for a single map"),
        ("check", "dimetric new"),
        ("build", "dimetric new"),
        ("new heights.csv", "already exists"),
        ("new .", "not an empty folder"),
        ("new game --engine nowhere", "not a checkout"),
    ] {
        assert_mentions(&desk.fails(arguments), &[cause]);
    }
    assert_eq!(desk.names(), ["heights.csv"]);
    assert_eq!(desk.read("heights.csv"), HEIGHTS.as_bytes());
}

struct KilledOnDrop(Child);

impl Drop for KilledOnDrop {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn watching_redraws_on_save_and_outlives_a_mistake() {
    let desk = Desk::new();
    let mut command = desk.command("preview heights.csv -o a.png --watch");
    let mut watcher = KilledOnDrop(command.stderr(Stdio::piped()).spawn().unwrap());
    let stderr = BufReader::new(watcher.0.stderr.take().unwrap());
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || stderr.lines().try_for_each(|line| sender.send(line)));
    let wait_for = |text| {
        let next = || {
            lines
                .recv_timeout(Duration::from_secs(120))
                .unwrap()
                .unwrap()
        };
        while !next().contains(text) {}
    };

    wait_for("Wrote a.png");
    let first = desk.read("a.png");
    desk.write("heights.csv", "0,oops\n");
    wait_for("heights.csv:1:3");
    assert!(desk.read("a.png") == first);
    desk.write("heights.csv", "0,5\n");
    wait_for("Wrote a.png");
    assert!(desk.read("a.png") != first);
}

#[test]
fn a_slip_in_the_output_overwrites_no_source() {
    let desk = Desk::new();
    for name in ["other.toml", "OTHER.TMX", "kid.png"] {
        desk.write(name, "mine");
        for command in ["bake", "rom"] {
            let message = desk.fails(&format!("{command} heights.csv -o {name}"));
            assert_mentions(&message, &[name, "will not be overwritten"]);
            assert_eq!(desk.read(name), b"mine");
        }
    }
}

#[test]
fn an_interrupted_new_can_be_tried_again() {
    let desk = Desk::new();
    std::fs::create_dir_all(desk.path("g/.dimetric-new/src")).unwrap();
    desk.write("g/.dimetric-new/src/half.rs", "fn");
    desk.succeeds("new g");
    assert!(desk.path("g/src/lib.rs").is_file());
    assert!(!desk.path("g/.dimetric-new").exists() && !desk.path("g/src/half.rs").exists());
}

#[test]
fn the_tool_bakes_nothing_for_another_version_of_the_baker() {
    let desk = Desk::new();
    let rest = r#""cache":"cache","source":"heights.csv","options":[false,{},null]"#;
    desk.fails(&format!(r#"bake-for-build {{"baker":"0",{rest}}}"#));
    assert_eq!(desk.names(), ["heights.csv"]);
}
