//! Pictures of a whole sheet: each animation under its name, with a column for each facing.

use anyhow::{Result, ensure};
use dimetric::internal::sheet::{Animation, Step};
use dimetric_bake::internal::scene::Color;
use font8x8::{BASIC_FONTS, LATIN_FONTS, UnicodeFonts};
use image::{Rgba, RgbaImage};

use super::contents::Contents;

/// Arrows of 7×7 px for the engine's first two facings: up and right on screen, then right.
const ARROWS: [[u8; 7]; 2] = [
    [0x00, 0x1E, 0x06, 0x0A, 0x12, 0x20, 0x00],
    [0x00, 0x04, 0x02, 0x7F, 0x02, 0x04, 0x00],
];
/// Entries of the gallery's palette, after the sheet's own sixteen.
const PAPER: u8 = 0;
const CELL: u8 = 16;
const TEXT: u8 = 17;
const ANCHOR: u8 = 18;
/// The height of a line of text, and the space between things.
const LINE: i32 = 10;
const GAP: i32 = 2;
/// Animations are laid side by side up to this width.
const PAGE: i32 = 720;
const MAX_PIXELS: i64 = 1 << 26;
/// A GIF plays for as long as the longest animation, within these ticks.
const MAX_TICKS: u32 = 600;

/// Every step of every animation, a row for each.
pub fn every_step(sheet: &Contents) -> Result<RgbaImage> {
    let gallery = Gallery::new(sheet, |animation| animation.length.into())?;
    let (canvas, palette) = (gallery.draw(|_, row| row), palette(sheet));
    let [width, height] = gallery.size.map(|side| side as u32);
    Ok(RgbaImage::from_fn(width, height, |x, y| {
        let [red, green, blue] = palette[usize::from(canvas[(y * width + x) as usize])];
        Rgba([red, green, blue, 255])
    }))
}

/// A GIF in which every animation plays over and over, at its own speed.
pub fn playing(sheet: &Contents) -> Result<Vec<u8>> {
    let gallery = Gallery::new(sheet, |_| 1)?;
    let [width, height] = gallery.size.map(u16::try_from);
    let (width, height) = (width?, height?);
    let mut encoder = gif::Encoder::new(Vec::new(), width, height, palette(sheet).as_flattened())?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    // For each animation, the step that shows in each tick of one pass.
    let schedules = Vec::from_iter(sheet.animations.iter().map(|animation| {
        let steps = sheet.facings(animation).next().unwrap_or_default().iter();
        Vec::from_iter(
            steps
                .enumerate()
                .flat_map(|(n, it)| vec![n; it.ticks.into()]),
        )
    }));
    let longest = schedules.iter().map(|it| it.len() as u32).max();
    let end = longest.unwrap_or(1).min(MAX_TICKS);
    let shown = |tick: u32| Vec::from_iter(schedules.iter().map(|it| it[tick as usize % it.len()]));
    let hundredths = |tick: u32| (tick * 100 + 30) / 60;
    let mut tick = 0;
    while tick < end {
        let steps = shown(tick);
        // Viewers slow down a frame of under two hundredths, so each has at least two ticks.
        let next = (tick + 2..end).find(|&it| shown(it) != steps);
        let next = next.unwrap_or(end.max(tick + 2));
        encoder.write_frame(&gif::Frame {
            width,
            height,
            delay: (hundredths(next) - hundredths(tick)) as u16,
            buffer: gallery.draw(|animation, _| steps[animation]).into(),
            ..gif::Frame::default()
        })?;
        tick = next;
    }
    Ok(encoder.into_inner()?)
}

fn palette(sheet: &Contents) -> Vec<[u8; 3]> {
    let own = sheet.palettes[0].colours[1..]
        .iter()
        .map(|&it| Color(it).to_rgb8());
    // None of these is one of the console's colours, so they cannot be taken for art.
    let (paper, rest) = (
        [43, 47, 61],
        [[125, 135, 151], [233, 236, 242], [254, 70, 70]],
    );
    [paper].into_iter().chain(own).chain(rest).collect()
}

/// Where one animation is drawn.
struct Block {
    corner: [i32; 2],
    /// The size of each step's cell, and the anchor within it.
    cell: [i32; 2],
    anchor: [i32; 2],
    rows: i32,
    /// Facings in a row. A box has too many for one.
    columns: i32,
}

struct Gallery<'a> {
    sheet: &'a Contents<'a>,
    blocks: Vec<Block>,
    size: [i32; 2],
}

impl<'a> Gallery<'a> {
    fn new(sheet: &'a Contents, rows_of: impl Fn(&Animation) -> i32) -> Result<Self> {
        let (mut blocks, mut corner, mut size) = (Vec::new(), [2 * GAP; 2], [0; 2]);
        for animation in sheet.animations {
            let facings = i32::from(animation.facings);
            let (anchor, cell) = cell_around(sheet.facings(animation).flatten());
            let (rows, columns) = (
                rows_of(animation),
                if facings > 8 { facings / 4 } else { facings },
            );
            let title = 8 * sheet.text(animation.name).chars().count() as i32;
            let width = title.max(columns * (cell[0] + GAP)) + 4 * GAP;
            if corner[0] + width > PAGE && corner[0] > 2 * GAP {
                corner = [2 * GAP, size[1]];
            }
            let height = 2 * LINE + rows * facings / columns * (cell[1] + GAP) + 2 * GAP;
            size = [
                size[0].max(corner[0] + width),
                size[1].max(corner[1] + height),
            ];
            blocks.push(Block {
                corner,
                cell,
                anchor,
                rows,
                columns,
            });
            corner[0] += width;
        }
        ensure!(
            i64::from(size[0]) * i64::from(size[1]) <= MAX_PIXELS,
            "a picture of every step would be {}×{} px; a .gif shows them in turn",
            size[0],
            size[1]
        );
        Ok(Self {
            sheet,
            blocks,
            size,
        })
    }

    /// Palette entries row by row. `step_in` gives the step for an animation's number and a row.
    fn draw(&self, step_in: impl Fn(usize, usize) -> usize) -> Vec<u8> {
        let mut canvas = vec![PAPER; (self.size[0] * self.size[1]) as usize];
        let mut set = |x: i32, y: i32, entry| canvas[(y * self.size[0] + x) as usize] = entry;
        for (number, (animation, block)) in
            self.sheet.animations.iter().zip(&self.blocks).enumerate()
        {
            let ([left, top], [width, height]) = (block.corner, block.cell);
            lettering(self.sheet.text(animation.name))
                .for_each(|[x, y]| set(left + x, top + y, TEXT));
            for (facing, steps) in (0..).zip(self.sheet.facings(animation)) {
                let left = left + facing % block.columns * (width + GAP);
                if animation.facings == 8 {
                    let left = left + width / 2 - 3;
                    arrow(facing).for_each(|[x, y]| set(left + x, top + LINE + y, TEXT));
                }
                for row in 0..block.rows {
                    let down = facing / block.columns * block.rows + row;
                    let top = top + 2 * LINE + down * (height + GAP);
                    (0..width * height).for_each(|n| set(left + n % width, top + n / width, CELL));
                    // Marks on the cell's edges point at the anchor.
                    let [x, y] = [left + block.anchor[0], top + block.anchor[1]];
                    for (x, y) in [
                        (left, y),
                        (left + width - 1, y),
                        (x - 1, top + height - 1),
                        (x, top + height - 1),
                    ] {
                        set(x, y, ANCHOR);
                    }
                    for ([across, down], entry) in
                        self.sheet.pixels(&steps[step_in(number, row as usize)])
                    {
                        set(x + across, y + down, entry);
                    }
                }
            }
        }
        canvas
    }
}

/// The anchor in the least cell that holds it, some steps and an arrow; and that cell's size.
fn cell_around<'a>(steps: impl Iterator<Item = &'a Step>) -> ([i32; 2], [i32; 2]) {
    let (mut min, mut max) = ([-4, -1], [4, 0]);
    for (step, axis) in steps.flat_map(|step| [(step, 0), (step, 1)]) {
        let at = |side: usize| i32::from(step.corner[axis]) + i32::from(step.opaque[side]);
        (min[axis], max[axis]) = (min[axis].min(at(axis)), max[axis].max(at(axis + 2) + 1));
    }
    (
        min.map(|it| GAP - it),
        [0, 1].map(|axis| max[axis] - min[axis] + 2 * GAP),
    )
}

/// The pixels of the arrow that points the way a facing heads.
fn arrow(facing: i32) -> impl Iterator<Item = [i32; 2]> {
    let rows = ARROWS[facing as usize % 2];
    let inked = (0..49).filter(move |n| rows[*n as usize / 7] >> (6 - n % 7) & 1 != 0);
    // Every second facing is a quarter turn clockwise.
    inked.map(move |n| (0..facing / 2).fold([n % 7, n / 7], |[x, y], _| [6 - y, x]))
}

/// The pixels of a line of text.
fn lettering(text: &str) -> impl Iterator<Item = [i32; 2]> {
    (0..).zip(text.chars()).flat_map(|(place, letter)| {
        let glyph = BASIC_FONTS.get(letter).or(LATIN_FONTS.get(letter));
        let rows = glyph.or(BASIC_FONTS.get('?')).unwrap_or_default();
        let inked = (0..64).filter(move |n| rows[*n as usize / 8] >> (n % 8) & 1 != 0);
        inked.map(move |n| [8 * place + n % 8, n / 8])
    })
}
