//! A picture that fills the screen, as tiles of 256 colours.

use crate::{Log, colour};
use anyhow::{Result, ensure};
use image::{Rgba, RgbaImage};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// All that agb has room for. The screen has 600 places.
const MOST_TILES: usize = 511;

type Tile = [u16; 64];

pub fn source(path: &Path, name: &str, word: &str, log: &mut Log) -> Result<String> {
    let mut image = log.image(path)?;
    let (width, height) = image.dimensions();
    ensure!(
        (width, height) == (240, 160),
        "it is {width}×{height} px, and the screen is 240×160"
    );
    let count = colours(&image).len();
    if count > 256 {
        let reducer = color_quant::NeuQuant::new(1, 256, &image);
        image
            .pixels_mut()
            .for_each(|Rgba(pixel)| reducer.map_pixel(pixel));
        log.warnings.push(format!(
            "{}: its {count} colours were reduced to 256",
            path.display()
        ));
    }
    let tile = |place: u32| -> Tile {
        std::array::from_fn(|at| {
            colour(
                &image[(
                    place % 30 * 8 + at as u32 % 8,
                    place / 30 * 8 + at as u32 / 8,
                )],
            )
            .unwrap_or(0)
        })
    };
    let mut screen = Vec::from_iter((0..600).map(tile));
    let merged = merge_alike(&mut screen);
    if merged > 0 {
        let cause = format!(
            "{merged} of its 8×8 tiles gave way to ones like them, since {MOST_TILES} different ones fit"
        );
        log.warnings.push(format!("{}: {cause}", path.display()));
    }
    let (mut palette, tiles) = (
        Vec::from_iter(colours(&image)),
        Vec::from_iter(BTreeSet::from_iter(&screen)),
    );
    let places = Vec::from_iter(
        screen
            .iter()
            .filter_map(|tile| tiles.binary_search(&tile).ok()),
    );
    let pixels = Vec::from_iter(
        tiles
            .into_iter()
            .flatten()
            .filter_map(|it| palette.binary_search(it).ok())
            .map(|it| it as u8),
    );
    let words = Vec::from_iter(pixels.as_chunks().0.iter().copied().map(u32::from_le_bytes));
    palette.resize(256, 0);
    Ok(format!(
        "pub static {word}: ::dimetric_kit::Backdrop = ::dimetric_kit::Backdrop {{ name: {name:?}, \
         palette: &{palette:?}, tiles: &{words:?}, places: &{places:?} }};\n"
    ))
}

/// What is transparent is black.
fn colours(image: &RgbaImage) -> BTreeSet<u16> {
    image
        .pixels()
        .map(|pixel| colour(pixel).unwrap_or(0))
        .collect()
}

/// Replaces the tiles that are missed least by their nearest, until the rest fit. Returns how many.
fn merge_alike(screen: &mut [Tile]) -> usize {
    let mut uses = BTreeMap::<Tile, u32>::new();
    screen
        .iter()
        .for_each(|tile| *uses.entry(*tile).or_default() += 1);
    let (tiles, uses): (Vec<_>, Vec<_>) = uses.into_iter().unzip();
    let excess = tiles.len().saturating_sub(MOST_TILES);
    if excess == 0 {
        return 0;
    }
    let channels = Vec::from_iter(
        tiles
            .iter()
            .map(|tile| tile.map(|it| [0, 5, 10].map(|shift| i32::from(it >> shift & 31)))),
    );
    let mut pairs = Vec::new();
    for (a, b) in (0..tiles.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
        // A build script is not optimised, and there a plain loop is many times quicker than an iterator.
        let (one, other, mut at, mut error) =
            (channels[a].as_flattened(), channels[b].as_flattened(), 0, 0);
        while at < one.len() {
            error += (one[at] - other[at]) * (one[at] - other[at]);
            at += 1;
        }
        pairs.extend([
            (error as u32 * uses[a], a, b),
            (error as u32 * uses[b], b, a),
        ]);
    }
    pairs.sort_unstable();
    // A tile that stands in for another stays, so that errors do not add up.
    let (mut gone, mut kept) = (BTreeMap::new(), BTreeSet::new());
    for (_, from, to) in pairs {
        if gone.len() < excess
            && !kept.contains(&from)
            && ![from, to].iter().any(|it| gone.contains_key(&tiles[*it]))
        {
            gone.insert(tiles[from], tiles[to]);
            kept.insert(to);
        }
    }
    screen
        .iter_mut()
        .for_each(|tile| *tile = *gone.get(tile).unwrap_or(tile));
    gone.len()
}
