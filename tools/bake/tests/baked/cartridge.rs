//! A game's maps as a whole: found in a folder, cached, and fitted to a cartridge.

use crate::{flat, run};
use dimetric_bake::internal::{Outcome, report, write_file};
use dimetric_bake::{BakedMap, Build, Options, TurnQuality, bake_map};
use image::{Rgba, RgbaImage};
use std::fs;
use std::path::PathBuf;

struct Game(tempfile::TempDir);

impl Game {
    fn with(files: &[(&str, &str)]) -> Self {
        let game = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| game.write(name, text));
        game
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        write_file(self.path(name), text.as_bytes()).unwrap();
    }

    fn paint(&self, name: &str, red: u8) {
        let image = RgbaImage::from_pixel(16, 16, Rgba([red, 0, 0, 255]));
        image.save(self.path(name)).unwrap();
    }

    fn build(&self) -> Build {
        Build::new().maps(self.path("maps"))
    }

    fn run(&self, build: &Build) -> Outcome {
        run(build, &self.path("out"))
    }

    fn map(&self, name: &str) -> BakedMap {
        BakedMap::open(self.path(&format!("out/{name}.dmap"))).unwrap()
    }
}

fn stems(paths: &[PathBuf]) -> Vec<&str> {
    paths
        .iter()
        .map(|it| it.file_stem().unwrap().to_str().unwrap())
        .collect()
}

fn hills(side: usize) -> String {
    let row =
        |y: usize| Vec::from_iter((0..side).map(|x| ((x * 7 + y * y) % 4).to_string())).join(",");
    Vec::from_iter((0..side).map(row)).join("\n")
}

#[test]
fn a_folder_gives_its_maps_but_not_their_parts() {
    let game = Game::with(&[
        ("maps/yard.toml", "[grid]\nheights = 'Yard.csv'"),
        ("maps/yard.csv", "1,2"),
        ("maps/Cave.CSV", "3"),
        ("maps/hall.csv", "1,1"),
        ("maps/.yard.toml", "an editor's"),
        ("maps/notes.txt", "no map"),
        ("maps/old/pit.csv", "1"),
    ]);
    let build = game.build().map_as(
        "hall",
        game.path("maps/hall.csv"),
        Options::default().turn_steps(0),
    );
    let outcome = game.run(&build);
    assert_eq!(
        (&outcome.errors, stems(&outcome.baked)),
        (&vec![], vec!["Cave", "yard", "hall"])
    );
    assert_eq!(report(&game.map("hall")).turn_steps, 0);
    // So that a new map is noticed.
    assert!(outcome.inputs.contains(&game.path("maps")));
    for (folder, cause) in [
        ("out/none", "cannot list it"),
        ("", "no map in this folder"),
    ] {
        let errors = game.run(&Build::new().maps(game.path(folder))).errors;
        assert!(errors[0].contains(cause), "{errors:?}");
    }
}

#[test]
fn an_edit_rebakes_only_the_maps_that_read_the_file() {
    let textured = format!("{}material = 'a'\n[materials.a]\ntop = 'a.png'", flat(1));
    let game = Game::with(&[("maps/a.toml", &textured), ("maps/b.csv", "1")]);
    game.paint("maps/a.png", 100);
    game.paint("kid.png", 100);
    let build = game.build().sheet(game.path("kid.png"));
    let rebaked = || stems(&game.run(&build).baked).join(" ");
    assert_eq!(rebaked(), "a b");

    let sheet = fs::read(game.path("out/kid.dsheet")).unwrap();
    game.paint("kid.png", 200);
    // The same bytes, saved again.
    game.write("maps/b.csv", "1");
    assert_eq!(rebaked(), "");
    assert!(fs::read(game.path("out/kid.dsheet")).unwrap() != sheet);

    game.paint("maps/a.png", 200);
    assert_eq!((rebaked(), rebaked()), ("a".into(), String::new()));
    let direct = bake_map(game.path("maps/a.toml"), &Options::default()).unwrap();
    assert!(game.map("a").bytes() == direct.bytes());
    assert!(game.run(&build).inputs.contains(&game.path("maps/a.png")));

    for entry in fs::read_dir(game.path("cache"))
        .unwrap()
        .map(|it| it.unwrap().path())
    {
        if entry.extension().unwrap() == "dmap" {
            fs::write(entry, &direct.bytes()[..99]).unwrap();
        }
    }
    assert_eq!(rebaked(), "a b");
    fs::remove_file(game.path("maps/b.csv")).unwrap();
    assert_eq!(
        (rebaked(), fs::read_dir(game.path("cache")).unwrap().count()),
        (String::new(), 2)
    );
}

#[test]
fn the_dearest_maps_give_way_to_fit_and_the_build_says_so() {
    let game = Game::with(&[
        ("maps/large.csv", &hills(10)),
        ("maps/small.csv", &hills(3)),
    ]);
    let white = Options::default().white(true);
    let build = game
        .build()
        .map_as("white", game.path("maps/large.csv"), white)
        .cartridge_mb(1);
    let total = || {
        ["large", "small", "white"]
            .map(|it| game.map(it).bytes().len())
            .iter()
            .sum::<usize>()
    };
    let roomy = game.run(&build.clone().program_kb(0));
    assert!(
        roomy.warnings.is_empty() && roomy.errors.is_empty(),
        "{roomy:?}"
    );
    for row in [
        "map large",
        "10×10 cells; 12 steps, normal",
        "of a cartridge of 1 MB",
    ] {
        assert!(roomy.table.contains(row), "{}", roomy.table);
    }

    let room = total() * 7 / 10 / 1024;
    let build = build.program_kb(1024 - room as u32);
    let tight = game.run(&build);
    let [large, small, white] = ["large", "small", "white"].map(|it| report(&game.map(it)));
    assert!(
        tight.errors.is_empty() && total() <= room * 1024,
        "{tight:?}"
    );
    assert!(
        (4..12).contains(&large.turn_steps) && white.turn_steps == large.turn_steps,
        "{large}"
    );
    assert_eq!(
        (small.turn_steps, small.turn_quality),
        (12, TurnQuality::Normal)
    );
    let said = format!(
        "large.csv: the turn is coarse and has {} steps",
        large.turn_steps
    );
    assert!(
        tight.warnings.len() == 1 && tight.warnings[0].contains(&said),
        "{tight:?}"
    );
    let again = game.run(&build);
    assert!(again.baked.is_empty() && again.warnings == tight.warnings);
}

#[test]
fn what_cannot_fit_is_named_with_the_remedy() {
    let kept = "turn_steps = 12\nturn_quality = 'fine'\n[grid]\nheights = 'h.csv'";
    let game = Game::with(&[
        ("maps/keep.toml", kept),
        ("maps/h.csv", &hills(4)),
        ("maps/hut.csv", "1"),
    ]);
    let errors = game
        .run(&game.build().cartridge_mb(1).program_kb(1000))
        .errors;
    let parts = [
        "more than a cartridge of 1 MB",
        "`keep` takes",
        "12 steps, fine",
        "`hut`",
        "help: raise `cartridge_mb`",
    ];
    let places = parts.map(|part| errors[0].find(part));
    assert!(places[0].is_some() && places.is_sorted(), "{}", errors[0]);

    // With no cartridge named, the maps may be for several ROMs.
    let unnamed = game.run(&game.build().program_kb(32 * 1024));
    assert!(
        unnamed.errors.is_empty()
            && unnamed
                .warnings
                .iter()
                .any(|it| it.contains("`keep` takes"))
    );
    assert!(game.run(&game.build().cartridge_mb(3)).errors[0].contains("not 3"));
}
