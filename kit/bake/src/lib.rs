//! The part of `dimetric-kit` that runs in a game's `build.rs`, after its maps have been baked.
//!
//! ```no_run
//! dimetric_kit_bake::Build::new()
//!     .interface("gfx/ui")
//!     .icon('♥', "heart")
//!     .backdrop("gfx/title.png")
//!     .scores("sound/music.toml")
//!     .text("src")
//!     .run();
//! ```

mod backdrop;
mod font;
mod pictures;
mod score;
mod synth;
mod text;
mod world;

use anyhow::{Context, Result, ensure};
use image::RgbaImage;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::{Path, PathBuf};

/// The longest side of any image that is read.
const LARGEST_IMAGE: u32 = 4096;
/// The icons that every theme has.
const BUTTONS: [(char, &str); 6] = [
    ('Ⓐ', "a"),
    ('Ⓑ', "b"),
    ('Ⓛ', "l"),
    ('Ⓡ', "r"),
    ('Ⓢ', "start"),
    ('✚', "pad"),
];

/// What to make for `dimetric_kit::include_kit!`. With nothing added, that is the default theme and the
/// list of maps, whose doors are checked.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Build {
    interface: Option<PathBuf>,
    font: Option<PathBuf>,
    icons: Vec<(char, String)>,
    backdrops: Vec<PathBuf>,
    scores: Vec<PathBuf>,
    texts: Vec<PathBuf>,
}

/// What a build has read, and has to say.
#[derive(Default)]
struct Log {
    read: Vec<PathBuf>,
    warnings: Vec<String>,
}

impl Build {
    /// With nothing added.
    pub fn new() -> Self {
        Self::default()
    }

    /// A folder of PNGs, each of which becomes a picture in the module `art`. Those named as the default
    /// theme's replace them: `palette`, `window`, `pointer`, `more`, `a`, `b`, `l`, `r`, `start` and `pad`.
    pub fn interface(mut self, folder: impl Into<PathBuf>) -> Self {
        self.interface = Some(folder.into());
        self
    }

    /// The TOML file of a font, in place of the default.
    pub fn font(mut self, file: impl Into<PathBuf>) -> Self {
        self.font = Some(file.into());
        self
    }

    /// Has a letter outside ASCII stand for one of the interface's pictures, in any text.
    pub fn icon(mut self, letter: char, picture: &str) -> Self {
        self.icons.push((letter, picture.into()));
        self
    }

    /// A PNG of 240×160 pixels, for the module `backdrops`.
    pub fn backdrop(mut self, file: impl Into<PathBuf>) -> Self {
        self.backdrops.push(file.into());
        self
    }

    /// A TOML file of tunes or effects, which becomes a module of its name.
    pub fn scores(mut self, file: impl Into<PathBuf>) -> Self {
        self.scores.push(file.into());
        self
    }

    /// A Rust file, or a folder of them, whose strings may have only letters that the theme has. The
    /// maps' properties are always checked.
    pub fn text(mut self, path: impl Into<PathBuf>) -> Self {
        self.texts.push(path.into());
        self
    }

    /// Makes everything. A fault becomes an error of Cargo's, which fails the build.
    pub fn run(self) {
        let Some(out) = std::env::var_os("OUT_DIR") else {
            eprintln!("error: OUT_DIR is not set: call `Build::run` from a build script");
            std::process::exit(1);
        };
        let mut log = Log::default();
        let has_sound = std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|it| it == "none");
        let result = self.make(Path::new(&out), has_sound, &mut log);
        // Cargo takes each line for an instruction, so no file's name or text may begin one.
        let tell = |kind: &str, text: &str| {
            text.lines()
                .for_each(|line| println!("cargo::{kind}={line}"))
        };
        log.read
            .iter()
            .for_each(|path| tell("rerun-if-changed", &path.to_string_lossy()));
        log.warnings
            .iter()
            .for_each(|warning| tell("warning", warning));
        if let Err(error) = result {
            tell("error", &format!("{error:#}"));
        }
    }

    /// The same into any folder, with sound, returning the warnings. For tests.
    #[doc(hidden)]
    pub fn run_in(&self, out: &Path) -> Result<Vec<String>, String> {
        let mut log = Log::default();
        self.make(out, true, &mut log)
            .map(|()| log.warnings)
            .map_err(|error| format!("{error:#}"))
    }

    fn make(&self, out: &Path, has_sound: bool, log: &mut Log) -> Result<()> {
        let art = pictures::Art::read(self.interface.as_deref(), log)?;
        let font = font::Font::read(self.font.as_deref(), log)?;
        let icons = self.icons.iter().map(|(letter, name)| (*letter, &**name));
        let icons = BTreeMap::from_iter(BUTTONS.into_iter().chain(icons));
        let mut source = module("art", &art.source()?);
        let mut list = String::new();
        for (letter, name) in &icons {
            ensure!(
                !letter.is_ascii(),
                "the icon {letter:?} needs a letter outside ASCII"
            );
            write!(list, "({letter:?}, &art::{}), ", art.in_the_palette(name)?)?;
        }
        let [frame, pointer, more] =
            ["window", "pointer", "more"].map(|name| art.in_the_palette(name));
        writeln!(
            source,
            "/// The interface's font, frame and icons.\n\
             pub static THEME: ::dimetric_kit::ui::Theme = ::dimetric_kit::ui::Theme {{ palette: &{:?}, \
             frame: &art::{}, pointer: &art::{}, more: &art::{}, icons: &[{list}], glyphs: &[{}] }};",
            art.palette,
            frame?,
            pointer?,
            more?,
            font.source()?,
        )?;

        let letters = BTreeSet::from_iter(font.letters().chain(icons.into_keys()));
        let maps = world::Maps::read(out)?;
        let mut faults = maps.faults(&letters)?;
        for path in &self.texts {
            log.read.push(path.clone());
            text::check_sources(path, &letters, &mut faults)?;
        }
        ensure!(faults.is_empty(), "{}", faults.join("\n"));
        source += &maps.source();

        let mut names = Names::default();
        let backdrops = self.backdrops.iter().map(|path| {
            let name = stem(path);
            backdrop::source(path, &name, &names.add(&name)?, log)
                .with_context(|| path.display().to_string())
        });
        source += &module("backdrops", &backdrops.collect::<Result<String>>()?);
        let mut modules = Names::default();
        for name in ["art", "backdrops", "maps", "sheets"] {
            modules.add(name)?;
        }
        for path in &self.scores {
            log.read.push(path.clone());
            let mut make = || {
                let name = modules.add(&stem(path))?.to_lowercase();
                anyhow::Ok(module(
                    &name,
                    &score::render_all(path, &out.join(&name), has_sound)?,
                ))
            };
            source += &make().with_context(|| path.display().to_string())?;
        }
        Ok(std::fs::write(out.join("dimetric-kit.rs"), source)?)
    }
}

impl Log {
    fn image(&mut self, path: &Path) -> Result<RgbaImage> {
        self.read.push(path.into());
        let open = || {
            let (mut reader, mut limits) = (
                image::io::Reader::open(path)?.with_guessed_format()?,
                image::io::Limits::default(),
            );
            (limits.max_image_width, limits.max_image_height) =
                (Some(LARGEST_IMAGE), Some(LARGEST_IMAGE));
            reader.limits(limits);
            anyhow::Ok(reader.decode()?.to_rgba8())
        };
        open().with_context(|| {
            format!(
                "cannot read {} as a PNG of at most {LARGEST_IMAGE} px a side",
                path.display()
            )
        })
    }
}

/// The constants of one module.
#[derive(Default)]
struct Names(BTreeMap<String, String>);

impl Names {
    /// `face-gran` is `FACE_GRAN`. A letter outside ASCII is written as its code.
    fn add(&mut self, name: &str) -> Result<String> {
        let spell = |letter: char| match letter {
            _ if letter.is_ascii_alphanumeric() => letter.to_ascii_uppercase().to_string(),
            _ if letter.is_ascii() => "_".into(),
            _ => format!("U{:X}", u32::from(letter)),
        };
        let mut word = String::from_iter(name.chars().map(spell));
        if !word.starts_with(char::is_alphabetic) {
            word.insert_str(0, "N_");
        }
        let other = self.0.insert(word.clone(), name.into());
        ensure!(
            other.is_none(),
            "{:?} and {name:?} would both be called {word}",
            other.unwrap_or_default()
        );
        Ok(word)
    }
}

fn module(name: &str, items: &str) -> String {
    format!(
        "#[allow(dead_code, missing_docs, unsafe_code, clippy::all)]\npub mod r#{name} {{\n{items}}}\n"
    )
}

fn stem(path: &Path) -> String {
    path.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}

/// The console's form of a pixel, or `None` if it is transparent.
fn colour(&image::Rgba([red, green, blue, alpha]): &image::Rgba<u8>) -> Option<u16> {
    (alpha >= 128)
        .then(|| u16::from(red >> 3) | u16::from(green >> 3) << 5 | u16::from(blue >> 3) << 10)
}
