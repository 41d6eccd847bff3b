//! The interface's pictures, in the layout of `dimetric_kit::ui::Picture`.

use crate::{Log, Names, colour, stem};
use anyhow::{Context, Result, bail, ensure};
use image::RgbaImage;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;

const DEFAULT_PALETTE: &[u8] = include_bytes!("../art/palette.png");
const DEFAULTS: [(&str, &[u8]); 9] = [
    ("window", include_bytes!("../art/window.png")),
    ("pointer", include_bytes!("../art/pointer.png")),
    ("more", include_bytes!("../art/more.png")),
    ("a", include_bytes!("../art/a.png")),
    ("b", include_bytes!("../art/b.png")),
    ("l", include_bytes!("../art/l.png")),
    ("r", include_bytes!("../art/r.png")),
    ("start", include_bytes!("../art/start.png")),
    ("pad", include_bytes!("../art/pad.png")),
];

type Palette = [u16; 16];

struct Picture {
    size: (u32, u32),
    strips: Vec<u32>,
    own_palette: Option<Palette>,
}

pub struct Art {
    pub palette: Palette,
    /// By name, in lower case.
    pictures: BTreeMap<String, Picture>,
}

fn palette_of(image: &RgbaImage) -> Result<Palette> {
    let colours = Vec::from_iter(image.pixels().map(|pixel| colour(pixel).unwrap_or(0)));
    Palette::try_from(colours)
        .ok()
        .context("a palette is 16 pixels, of which the first is not used")
}

impl Picture {
    fn new(image: &RgbaImage, palette: &Palette) -> Result<Self> {
        let (width, height) = image.dimensions();
        ensure!(
            width <= 240 && height <= 160,
            "it is {width}×{height} px, and the screen is 240×160"
        );
        let colours = BTreeSet::from_iter(image.pixels().filter_map(colour));
        ensure!(
            colours.len() <= 15,
            "it has {} colours, and may have 15",
            colours.len()
        );
        let own_palette = colours
            .iter()
            .any(|it| !palette[1..].contains(it))
            .then(|| {
                let mut colours = [0].into_iter().chain(colours);
                [(); 16].map(|()| colours.next().unwrap_or(0))
            });
        let (palette, mut strips) = (
            own_palette.unwrap_or(*palette),
            vec![0; (width.div_ceil(8) * height) as usize],
        );
        for (x, y, pixel) in image.enumerate_pixels() {
            let index = (1..16).find(|&index| Some(palette[index as usize]) == colour(pixel));
            strips[(x / 8 * height + y) as usize] |= index.unwrap_or(0) << (x % 8 * 4);
        }
        Ok(Self {
            size: (width, height),
            strips,
            own_palette,
        })
    }
}

impl Art {
    /// The default pictures keep their places in the palette, so a game's palette recolours them.
    pub fn read(folder: Option<&Path>, log: &mut Log) -> Result<Self> {
        let open = |bytes| image::load_from_memory(bytes).map(|it| it.to_rgba8());
        let mut art = Self {
            palette: palette_of(&open(DEFAULT_PALETTE)?)?,
            pictures: BTreeMap::new(),
        };
        for (name, bytes) in DEFAULTS {
            art.pictures
                .insert(name.into(), Picture::new(&open(bytes)?, &art.palette)?);
        }
        let Some(folder) = folder else { return Ok(art) };
        log.read.push(folder.into());
        let mut files = BTreeMap::new();
        for entry in std::fs::read_dir(folder)
            .with_context(|| format!("cannot read {}", folder.display()))?
        {
            let path = entry?.path();
            let is_png = path
                .extension()
                .is_some_and(|it| it.eq_ignore_ascii_case("png"));
            if is_png
                && !stem(&path).starts_with('.')
                && let Some(other) = files.insert(stem(&path).to_lowercase(), path)
            {
                bail!(
                    "{}: another picture has that name, in another case",
                    other.display()
                );
            }
        }
        if let Some(path) = files.remove("palette") {
            art.palette =
                palette_of(&log.image(&path)?).with_context(|| path.display().to_string())?;
        }
        for (name, path) in files {
            let picture = Picture::new(&log.image(&path)?, &art.palette)
                .with_context(|| path.display().to_string())?;
            ensure!(
                name != "window" || picture.size == (24, 24),
                "{}: a window is 24×24 px",
                path.display()
            );
            art.pictures.insert(name, picture);
        }
        Ok(art)
    }

    /// The constant of a picture that is drawn among text, and so must be in the theme's colours.
    pub fn in_the_palette(&self, name: &str) -> Result<String> {
        let picture = self
            .pictures
            .get(&name.to_lowercase())
            .with_context(|| format!("the interface has no picture {name}.png"))?;
        ensure!(
            picture.own_palette.is_none(),
            "{name}.png has a colour that is not in palette.png"
        );
        Names::default().add(name)
    }

    pub fn source(&self) -> Result<String> {
        let (mut source, mut names) = (
            String::from("use ::dimetric_kit::ui::Picture;\n"),
            Names::default(),
        );
        for (
            name,
            Picture {
                size: (width, height),
                strips,
                own_palette,
            },
        ) in &self.pictures
        {
            let (word, palette) = (
                names.add(name)?,
                own_palette.map_or("None".into(), |it| format!("Some(&{it:?})")),
            );
            writeln!(
                source,
                "pub static {word}: Picture = Picture {{ width: {width}, height: {height}, strips: &{strips:?}, palette: {palette} }};"
            )?;
        }
        Ok(source)
    }
}
