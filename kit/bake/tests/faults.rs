//! What a game's build is told of its doors, its text and its pictures.

use dimetric_bake::internal::run_build;
use dimetric_kit_bake::Build;
use image::{Rgba, RgbaImage};
use std::fs;
use std::path::{Path, PathBuf};

struct Game(tempfile::TempDir);

impl Game {
    /// Two maps: `hall`, and `yard` with these lines added.
    fn new(yard: &str) -> Self {
        let game = Self(tempfile::tempdir().unwrap());
        let scene =
            "only_dock = 0\n[grid]\nheights = '1 1'\n[[marker]]\nname = 'way in'\nat = [0, 0]\n";
        let maps = [
            game.write("hall.toml", scene),
            game.write("yard.toml", &format!("{scene}{yard}")),
        ];
        let build = maps
            .into_iter()
            .fold(dimetric_bake::Build::new(), |build, map| build.map(map));
        let outcome = run_build(&build, game.0.path(), &game.path("cache"), &|_, _| ());
        assert!(outcome.errors.is_empty(), "{:?}", outcome.errors);
        game.write("dimetric-assets.rs", &outcome.names);
        game
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) -> PathBuf {
        fs::write(self.path(name), text).unwrap();
        self.path(name)
    }

    fn draw(
        &self,
        name: &str,
        [width, height]: [u32; 2],
        pixel: impl FnMut(u32, u32) -> Rgba<u8>,
    ) -> PathBuf {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        RgbaImage::from_fn(width, height, pixel)
            .save_with_format(self.path(name), image::ImageFormat::Png)
            .unwrap();
        self.path(name)
    }

    #[track_caller]
    fn refuses(&self, build: Build, cause: &str) {
        let error = build.run_in(self.0.path()).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }

    fn source(&self, build: Build) -> (String, Vec<String>) {
        let warnings = build.run_in(self.0.path()).unwrap();
        (
            fs::read_to_string(self.path("dimetric-kit.rs")).unwrap(),
            warnings,
        )
    }
}

#[test]
fn a_door_must_lead_to_one_marker_of_a_map() {
    let door = |property| {
        Game::new(&format!(
            "[[region]]\nname = 'gate'\nat = [1, 0]\nproperties.{property}"
        ))
    };
    assert!(
        door("door = 'hall / way in'")
            .source(Build::new())
            .0
            .contains("&[&maps::HALL, &maps::YARD, ]")
    );
    for (property, cause) in [
        (
            "door = 'Hall/way in'",
            "region \"gate\" at (1, 0): its door leads to the map \"Hall\", and the maps are hall, yard",
        ),
        (
            "door = 'hall/out'",
            "the marker \"out\", and those of \"hall\" are way in",
        ),
        ("door = 'hall'", "a `door` is \"MAP/MARKER\""),
        ("Door = 'hall/way in'", "write `Door` as `door`"),
        ("facing = 'up'", "`facing` is north"),
        (
            "sign = 'naïve 雪'",
            "the font lacks '雪' (U+96EA), in \"naïve 雪\"",
        ),
    ] {
        door(property).refuses(Build::new(), cause);
    }
}

#[test]
fn a_letter_that_the_font_lacks_is_found_in_strings_and_not_in_comments() {
    let game = Game::new("");
    let fine = "//! 雪\n/// 雪\nfn a() { say(\"Ⓐ *déjà* vu…\\n\"); } // \"雪\"\n";
    game.source(Build::new().text(game.write("fine.rs", fine)));
    let bad = game.write(
        "bad.rs",
        &format!("{fine}const B: [&str; 1] = [\"\\u{{2665}}\"];"),
    );
    game.refuses(
        Build::new().text(game.0.path()),
        "bad.rs:4: the font lacks '♥'",
    );
    game.source(Build::new().icon('♥', "more").text(bad));
}

#[test]
fn a_font_reads_the_same_dark_on_light_light_on_dark_or_on_nothing() {
    let game = Game::new("");
    let file = game.write(
        "font.toml",
        "image = 'font.png'\nsize = [4, 4]\nspace = 1\nrows = ['wayin雪']",
    );
    let [black, white, clear] = [[0, 0, 0, 255], [255; 4], [0; 4]].map(Rgba);
    let sources = [(black, white), (white, black), (white, clear)].map(|(ink, paper)| {
        game.draw("font.png", [24, 4], |x, y| {
            if x % 4 == 1 && y > 0 { ink } else { paper }
        });
        game.source(Build::new().font(&file)).0
    });
    assert!(
        sources
            .iter()
            .all(|it| it.contains("letter: '雪', advance: 3, top: 1, rows: &[240, 240, 240]"))
    );
    game.draw(
        "font.png",
        [20, 4],
        |x, _| if x % 4 == 1 { black } else { white },
    );
    game.refuses(Build::new().font(file), "'雪' is outside the image");
}

#[test]
fn a_backdrop_of_noise_is_made_to_fit_with_warnings() {
    let (game, mut seed) = (Game::new(""), 1_u32);
    let noise = game.draw("Noise 1.PNG", [240, 160], |_, _| {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        Rgba((seed >> 8 | 0xFF << 24).to_le_bytes())
    });
    let (source, warnings) = game.source(Build::new().backdrop(noise));
    assert!(
        warnings[0].contains("reduced to 256") && warnings[1].contains("89 of its 8×8 tiles"),
        "{warnings:?}"
    );
    let words = source
        .split_once("NOISE_1")
        .unwrap()
        .1
        .split_once("tiles: &[")
        .unwrap()
        .1
        .split(']')
        .next()
        .unwrap();
    assert_eq!(words.split(',').count(), 511 * 16);
    game.refuses(
        Build::new().backdrop(game.draw("small.png", [24, 16], |_, _| Rgba([0; 4]))),
        "it is 24×16 px",
    );
    game.refuses(
        Build::new().backdrop(game.write("text.png", "hello")),
        "cannot read",
    );
}

#[test]
fn bad_pictures_and_scores_name_their_file_and_the_cause() {
    let game = Game::new("");
    let folder = |name: &str, size, colours: u32| {
        let path = game.draw(name, size, |x, _| {
            Rgba([(x % colours * 8) as u8, 99, 0, 255])
        });
        Build::new().interface(Path::new(&path).parent().unwrap())
    };
    game.refuses(
        folder("a/face.png", [32, 32], 16),
        "face.png: it has 16 colours",
    );
    game.refuses(folder("b/Window.png", [32, 32], 1), "a window is 24×24");
    game.refuses(
        folder("c/gem.png", [8, 8], 2).icon('◆', "gem"),
        "gem.png has a colour that is not in palette.png",
    );
    game.refuses(folder("d/palette.png", [8, 1], 8), "a palette is 16 pixels");
    let score = |step, notes| {
        Build::new().scores(game.write("tunes.toml", &format!("[air]\nstep = {step}\nvoice = [{{ instrument = 'bell', volume = 0.5, notes = '{notes}' }}]")))
    };
    game.refuses(score("0.1", "c4 h4"), "in [air]: `h4` is not a note");
    game.refuses(score("1e9", "c4"), "600 seconds");
    game.refuses(score("0.1", ""), "from one step");
    assert!(
        game.source(score("0.1", "C4 - e4"))
            .0
            .contains("pub static AIR")
    );
}
