//! Turns the interface's PNGs and the font into Rust source, in the layout of `ui::Picture`.

use anyhow::{Context, Result};
use image::{Rgba, RgbaImage};
use std::fmt::Write;
use std::path::Path;

/// The font's sheet has 16 cells a row, from `!` to `~`.
const CELL: (u32, u32) = (8, 10);
const SPACE_WIDTH: u32 = 2;

fn open(path: &Path) -> Result<RgbaImage> {
    println!("cargo::rerun-if-changed={}", path.display());
    Ok(image::open(path)
        .with_context(|| path.display().to_string())?
        .to_rgba8())
}

/// A `static` for each PNG in `folder`. They all take their colours from its `palette.png`.
pub fn convert_all(folder: &str) -> Result<String> {
    println!("cargo::rerun-if-changed={folder}");
    let palette: Vec<Rgba<u8>> = open(&Path::new(folder).join("palette.png"))?
        .pixels()
        .copied()
        .collect();
    let rgb15 = |&Rgba([red, green, blue, _]): &Rgba<u8>| {
        u16::from(red >> 3) | u16::from(green >> 3) << 5 | u16::from(blue >> 3) << 10
    };
    let colours: Vec<_> = palette
        .iter()
        .map(|colour| format!("Rgb15({})", rgb15(colour)))
        .collect();
    let mut source = format!(
        "pub static PALETTE: Palette16 = Palette16::new([{}]);\n",
        colours.join(", ")
    );

    let mut paths = std::fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<Vec<_>>>()?;
    paths.retain(|path| {
        path.extension().is_some_and(|end| end == "png") && !path.ends_with("palette.png")
    });
    paths.sort();
    for path in paths {
        let image = open(&path)?;
        let (width, height) = image.dimensions();
        let mut strips = vec![0_u32; (width.div_ceil(8) * height) as usize];
        for (x, y, pixel) in image.enumerate_pixels().filter(|(.., pixel)| pixel[3] != 0) {
            let index = palette.iter().position(|colour| colour == pixel);
            let index = index.with_context(|| {
                format!(
                    "{}: the colour at {x}, {y} is not in palette.png",
                    path.display()
                )
            })?;
            strips[(x / 8 * height + y) as usize] |= (index as u32) << (x % 8 * 4);
        }
        let name = path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .to_uppercase()
            .replace('-', "_");
        writeln!(
            source,
            "pub static {name}: Picture = Picture {{ width: {width}, height: {height}, strips: &{strips:?} }};"
        )?;
    }
    Ok(source)
}

/// A `Glyph` for each character from the space to `~`.
pub fn convert_font(path: &str) -> Result<String> {
    let image = open(Path::new(path))?;
    let mut source = format!("[Glyph {{ width: {SPACE_WIDTH}, top: 0, rows: &[] }},\n");
    for index in 0..u32::from(b'~' - b' ') {
        let (left, top) = (index % 16 * CELL.0, index / 16 * CELL.1);
        let is_ink =
            |x: u32, y: u32| matches!(image[(left + x, top + y)], Rgba([_, 0..128, _, 128..=255]));
        let row = |y| {
            (0..CELL.0)
                .filter(|&x| is_ink(x, y))
                .map(|x| 0xF_u32 << (x * 4))
                .sum()
        };
        let rows: Vec<u32> = (0..CELL.1).map(row).collect();
        let width = 8 - rows.iter().fold(0, |all, row| all | row).leading_zeros() / 4;
        let first = rows
            .iter()
            .position(|&row| row != 0)
            .context("a glyph of the font is empty")?;
        let rows = &rows[first..=rows.iter().rposition(|&row| row != 0).unwrap_or(first)];
        writeln!(
            source,
            "Glyph {{ width: {width}, top: {first}, rows: &{rows:?} }},"
        )?;
    }
    Ok(source + "]")
}
