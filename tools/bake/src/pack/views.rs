//! Writes the captured views into the blob.

use super::capture::Capture;
use super::palette::Palette;
use super::relief::{MAX_PATTERNS, Pool, Shape};
use crate::blob::Blob;
use crate::scene::Scene;
use crate::{Error, Result};
use dimetric::map::format::{Relief, Span, Tile, Variant, ViewHeader};
use indexmap::IndexSet;

/// Returns the span of the views' headers.
pub(super) fn write(
    scene: &Scene,
    views: &[Capture],
    palette: &Palette,
    blob: &mut Blob,
) -> Result<Span> {
    let (patterns, places) = write_patterns(scene, views, blob)?;
    // A turn copies whole rows by DMA, so only a map without one can look its tiles up.
    let is_deduplicated = views.len() == 4;
    let mut shared = IndexSet::<Tile>::new();
    let mut headers = Vec::new();
    for ((view, patterns), places) in views.iter().zip(patterns).zip(places) {
        let grid = view.tiles.iter().map(|tile| palette.apply(tile));
        let looks = view.variants.iter().map(|(tile, _)| palette.apply(tile));
        let (mut tiles, mut indices) = (Vec::new(), Vec::new());
        let numbers: Vec<u32> = if is_deduplicated {
            let mut number = |tile| shared.insert_full(tile).0 as u32;
            indices.extend(grid.map(&mut number));
            looks.map(number).collect()
        } else {
            tiles.extend(grid);
            let mut extra = IndexSet::<Tile>::new();
            let number = |tile| (tiles.len() + extra.insert_full(tile).0) as u32;
            let numbers = looks.map(number).collect();
            tiles.extend(extra);
            numbers
        };
        let variants: Vec<Variant> = (numbers.into_iter().zip(&view.variants))
            .map(|(tile, (_, shape))| Variant {
                tile,
                relief: shape.relief(&places),
            })
            .collect();
        let relief: Vec<Relief> = view
            .relief
            .iter()
            .map(|it| Shape::relief(*it, &places))
            .collect();
        let tops = view.masks.buckets.iter().map(|bucket| bucket.top());
        headers.push(ViewHeader {
            projection: view.projection.coefficients(),
            origin: [view.origin.x as i16, view.origin.y as i16],
            columns: view.columns as u16,
            rows: view.rows as u16,
            top: tops.max().unwrap_or(0) as u32,
            tile_rows: blob.push(&view.tile_rows),
            tile_indices: blob.push(&indices),
            tiles: blob.push(&tiles),
            relief: blob.push(&relief),
            patterns,
            buckets: blob.push(&view.masks.buckets),
            masks: blob.push(&view.masks.masks),
            live_tiles: blob.push(&view.live_tiles),
            variants: blob.push(&variants),
        });
    }
    if is_deduplicated {
        let tiles = blob.push(&Vec::from_iter(shared));
        headers.iter_mut().for_each(|header| header.tiles = tiles);
    }
    Ok(blob.push(&headers))
}

/// For each view, its patterns and where each of its forms is among them.
fn write_patterns(
    scene: &Scene,
    views: &[Capture],
    blob: &mut Blob,
) -> Result<(Vec<Span>, Vec<Vec<u16>>)> {
    let steps = views.len() / 4;
    let (mut spans, mut places) = (
        vec![Span::default(); views.len()],
        vec![Vec::new(); views.len()],
    );
    // Views a quarter turn apart see the same slopes, so they go into a pool together.
    let in_order = (0..views.len()).map(|n| n % 4 * steps + n / 4);
    let mut waiting = in_order.peekable();
    while let Some(&first) = waiting.peek() {
        let (mut pool, mut members) = (Pool::default(), Vec::new());
        while let Some(&index) = waiting.peek()
            && let Some(found) = pool.add(&views[index].shapes)
        {
            places[index] = found;
            spans[index].count = pool.patterns.len() as u32;
            members.push(index);
            waiting.next();
        }
        if members.is_empty() {
            let cause = format!(
                "seen from {}°, the scenery has {} different 8×8 px patterns of height; a view \
                 holds {MAX_PATTERNS}",
                first * 90 / steps,
                views[first].shapes.patterns()
            );
            let help = "split the map, or give it fewer different slopes and shapes";
            return Err(Error::new(&scene.source, cause).with_help(help));
        }
        let offset = blob.push(&pool.patterns).offset;
        members
            .into_iter()
            .for_each(|index| spans[index].offset = offset);
    }
    Ok((spans, places))
}
