//! A font: a PNG of glyphs in a grid, and a TOML file that says which they are.

use crate::{Log, colour};
use anyhow::{Context, Result, ensure};
use image::RgbaImage;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Layout {
    image: String,
    /// One cell of the grid.
    size: [u8; 2],
    /// The row of a cell at which capitals begin.
    #[serde(default)]
    top: u8,
    /// The width of a space, without the pixel that follows every letter.
    space: u8,
    /// The letters of each row of the grid.
    rows: Vec<String>,
}

struct Glyph {
    advance: u32,
    top: i32,
    rows: Vec<u32>,
}

pub struct Font(BTreeMap<char, Glyph>);

impl Font {
    pub fn read(file: Option<&Path>, log: &mut Log) -> Result<Self> {
        let Some(file) = file else {
            let image = image::load_from_memory(include_bytes!("../art/font.png"))?;
            return Self::new(
                &toml::from_str(include_str!("../art/font.toml"))?,
                &image.to_rgba8(),
            );
        };
        log.read.push(file.into());
        let mut read = || {
            let layout: Layout = toml::from_str(&std::fs::read_to_string(file)?)?;
            Self::new(&layout, &log.image(&file.with_file_name(&layout.image))?)
        };
        read().with_context(|| file.display().to_string())
    }

    fn new(layout: &Layout, image: &RgbaImage) -> Result<Self> {
        let [width, height] = layout.size.map(u32::from);
        ensure!(
            (1..=8).contains(&width) && (1..=14).contains(&height),
            "a glyph's `size` is at most [8, 14]"
        );
        ensure!(
            layout.top <= 3 && layout.space <= 8,
            "`top` is at most 3, and `space` at most 8"
        );
        // The ink is whatever differs from the commonest pixel: dark on light, light on dark, or anything on nothing.
        let mut counts = BTreeMap::<_, usize>::new();
        image
            .pixels()
            .for_each(|pixel| *counts.entry(colour(pixel)).or_default() += 1);
        let paper = counts.into_iter().max_by_key(|it| it.1).and_then(|it| it.0);
        let space = || Glyph {
            advance: u32::from(layout.space) + 1,
            top: 0,
            rows: Vec::new(),
        };
        let mut glyphs = BTreeMap::from([(' ', space()), ('\u{A0}', space())]);
        for (row, letters) in (0..).zip(&layout.rows) {
            for (column, letter) in (0..).zip(letters.chars()).filter(|it| it.1 != ' ') {
                let (left, top) = (column * width, row * height);
                ensure!(
                    left + width <= image.width() && top + height <= image.height(),
                    "{letter:?} is outside the image"
                );
                let is_ink =
                    |x, y| colour(&image[(left + x, top + y)]).is_some_and(|it| Some(it) != paper);
                let rows = Vec::from_iter((0..height).map(|y| {
                    (0..width)
                        .filter(|&x| is_ink(x, y))
                        .map(|x| 0xF_u32 << (x * 4))
                        .sum()
                }));
                let advance = 9 - rows
                    .iter()
                    .fold(0_u32, |all, row| all | row)
                    .leading_zeros()
                    / 4;
                let first = rows
                    .iter()
                    .position(|&row| row != 0)
                    .with_context(|| format!("the cell of {letter:?} is empty"))?;
                let rows =
                    rows[first..=rows.iter().rposition(|&row| row != 0).unwrap_or(first)].to_vec();
                let glyph = Glyph {
                    advance,
                    top: first as i32 - i32::from(layout.top),
                    rows,
                };
                ensure!(
                    glyphs.insert(letter, glyph).is_none(),
                    "{letter:?} is there twice"
                );
            }
        }
        Ok(Self(glyphs))
    }

    pub fn letters(&self) -> impl Iterator<Item = char> {
        self.0.keys().copied()
    }

    pub fn source(&self) -> Result<String> {
        let mut source = String::new();
        for (letter, Glyph { advance, top, rows }) in &self.0 {
            writeln!(
                source,
                "::dimetric_kit::ui::Glyph {{ letter: {letter:?}, advance: {advance}, top: {top}, rows: &{rows:?} }},"
            )?;
        }
        Ok(source)
    }
}
