//! `check` and `preview` on sprite sheets.

use std::path::Path;
use std::process::Command;

/// Runs the tool, with `CASES` standing for the baker's test files. Gives its status and its words.
fn run(folder: &Path, arguments: &str) -> (i32, String) {
    let cases = concat!(env!("CARGO_MANIFEST_DIR"), "/../bake/tests/sources/cases");
    let arguments = arguments.split(' ').map(|it| it.replace("CASES", cases));
    let mut command = Command::new(env!("CARGO_BIN_EXE_dimetric"));
    let output = command
        .args(arguments)
        .current_dir(folder)
        .output()
        .unwrap();
    let words = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), words)
}

#[test]
fn check_tells_a_sheet_from_a_map_and_lists_what_it_holds() {
    let folder = tempfile::tempdir().unwrap();
    for (arguments, status, part) in [
        (
            "check CASES/sheet-three-views/three.toml",
            0,
            "walk       4      32     3, mirrored  16×16  loops, the engine's walk",
        ),
        (
            "check CASES/ase-compass-tags/compass.aseprite",
            0,
            "Walk_NW",
        ),
        ("check CASES/sheet-65-px/pine.png", 0, "32×96 in 2 objects"),
        (
            "check CASES/sheet-17-colours/flag.png",
            0,
            "flag.png: reduced 17 colours",
        ),
        (
            "check CASES/heightmap-png/hill.png --turn-steps 0",
            0,
            "8×8 cells",
        ),
        (
            "check CASES/heightmap-png/hill.png --as sheet",
            0,
            "colours   4 of 15",
        ),
        (
            "check CASES/sheet-65-px/pine.png --as map",
            1,
            "this pixel has a colour",
        ),
        (
            "check CASES/sheet-gif/kid.gif --turn-steps 4",
            1,
            "--turn-steps is for a map",
        ),
        (
            "preview CASES/sheet-gif/kid.gif -o a.png --dock 1",
            1,
            "--dock is for a map",
        ),
        (
            "preview CASES/sheet-gif/kid.gif -o a.jpg",
            1,
            "a preview is a .png or a .gif",
        ),
    ] {
        let (found, words) = run(folder.path(), arguments);
        assert!(
            found == status && words.contains(part),
            "{arguments}\n{words}"
        );
    }
}

#[test]
fn preview_shows_every_step_of_every_facing_and_spares_the_sheets_own_image() {
    let folder = tempfile::tempdir().unwrap();
    // Three frames: red, green and blue, each of 70×3 px.
    let art = image::RgbaImage::from_fn(70, 9, |_, y| {
        image::Rgba([0, 1, 2, y / 3].map(|channel| if channel == y / 3 { 255 } else { 0 }))
    });
    art.save(folder.path().join("a.png")).unwrap();
    let toml = "image = 'a.png'\nsize = [70, 3]\n\
        animations.walk = { side = [0, 1], up = [2, 2], ticks = [6, 12] }\nanimations.rest.frames = [2]";
    std::fs::write(folder.path().join("a.toml"), toml).unwrap();
    let frames_of = |rgba: &[u8]| {
        let pure = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]];
        pure.map(|colour| rgba.chunks(4).filter(|it| *it == colour).count() as f64 / 210.0)
    };

    assert_eq!(run(folder.path(), "preview a.toml -o all.png").0, 0);
    let all = image::open(folder.path().join("all.png"))
        .unwrap()
        .into_rgba8();
    assert_eq!(frames_of(&all), [7.0, 7.0, 3.0]);

    assert_eq!(run(folder.path(), "preview a.toml -o all.gif").0, 0);
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let file = std::fs::File::open(folder.path().join("all.gif")).unwrap();
    let frames = options
        .read_info(file)
        .unwrap()
        .into_iter()
        .map(Result::unwrap);
    let frames = Vec::from_iter(frames.map(|it| (it.delay, frames_of(&it.buffer))));
    assert_eq!(frames, [(10, [7.0, 0.0, 2.0]), (20, [0.0, 7.0, 2.0])]);

    let (status, words) = run(folder.path(), "preview a.toml -o a.png");
    assert!(
        status == 1 && words.contains("will not be overwritten"),
        "{words}"
    );
}
