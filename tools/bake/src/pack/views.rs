//! Writes the views into the blob.

use super::between::{Look, PackedView, Packer};
use super::capture::{Capture, Live};
use super::demand::in_demand;
use super::exact::{ExactTiles, Run};
use super::palette::Palette;
use super::relief::{MAX_PATTERNS, Pool};
use super::split::at_widest_gap;
use super::switch_sets::SwitchSets;
use super::tile_set;
use crate::blob::Blob;
use crate::scene::Scene;
use crate::{Error, Result};
use dimetric::internal::format::{
    Packing, Relief, Span, Strip, TileNumber, TileRow, Variant, ViewHeader,
};

/// Where a tile is. The exact ones have no number until all of them are known.
#[derive(Clone, Copy)]
enum Place {
    Packed(usize),
    Exact(Run),
}

/// Where a view's patterns are in the blob, and the splits of the first.
#[derive(Clone, Copy, Default)]
struct Patterns {
    all: Span,
    splits: Span,
}

/// A view that is in the blob, but for what names its tiles.
struct Draft {
    header: ViewHeader,
    tile_rows: Vec<(TileRow, Place)>,
    variants: Vec<(Place, Relief)>,
    live: Live,
    strips: Vec<Strip>,
}

/// A map's views, in the order of a turn, and what they share.
pub(super) struct Views {
    pub headers: Vec<ViewHeader>,
    /// For each view, those of the scene's cutaways.
    pub strips: Vec<Vec<Strip>>,
    pub packing: Packing,
    pub switch_sets: Span,
}

/// Writes the `exact` views, and any that are packed `between` those.
pub(super) fn write(
    scene: &Scene,
    exact: &[Capture],
    between: Option<(Packer, Vec<PackedView>)>,
    palette: &Palette,
    blob: &mut Blob,
) -> Result<Views> {
    let (mut tiles, mut packing, mut sets) =
        (ExactTiles::default(), Packing::default(), Vec::new());
    let (patterns, places) = write_patterns(scene, exact, blob)?;
    let exact = Vec::from_iter((exact.iter().zip(patterns).zip(places)).map(
        |((view, patterns), places)| {
            exact_draft(view, patterns, &places, palette, &mut tiles, blob)
        },
    ));

    let mut packed = Vec::new();
    if let Some((
        Packer {
            codebook,
            envelopes,
        },
        views,
    )) = between
    {
        let patterns = envelopes.patterns();
        let splits = Vec::from_iter(patterns.iter().map(at_widest_gap));
        let patterns = Patterns {
            all: blob.push(&patterns),
            splits: blob.push(&splits),
        };
        let (mut entries, mut heights) = (Vec::new(), Vec::new());
        for view in views {
            packed.push(packed_draft(&view, entries.len(), patterns, &mut tiles));
            entries.extend(view.entries);
            heights.extend(view.heights);
        }
        sets.push(tile_set::write(
            &entries,
            &codebook.quads,
            &codebook.words(),
            blob,
        ));
        envelopes.write(&heights, &mut packing, blob);
    }

    let places = tiles.write(&mut sets, blob);
    packing.tile_sets = blob.push(&sets);
    let number = |place| match place {
        Place::Packed(index) => TileNumber::new(0, index).0,
        Place::Exact(run) => places.of(run).0,
    };
    let (per_dock, mut packed) = (packed.len() / exact.len(), packed.into_iter());
    let (mut headers, mut strips, mut switch_sets) =
        (Vec::new(), Vec::new(), SwitchSets::default());
    for view in exact {
        for draft in [view].into_iter().chain(packed.by_ref().take(per_dock)) {
            let rows = draft.tile_rows.into_iter().map(|(row, place)| TileRow {
                start: number(place),
                ..row
            });
            let variants = draft.variants.into_iter().map(|(place, relief)| Variant {
                tile: number(place),
                relief,
            });
            let live_tiles = switch_sets.adopt(&draft.live.tiles, &draft.live.switch_sets);
            strips.push(draft.strips);
            headers.push(ViewHeader {
                live_tiles: blob.push(&live_tiles.ok_or_else(|| SwitchSets::too_many(scene))?),
                tile_rows: blob.push(&Vec::from_iter(rows)),
                variants: blob.push(&Vec::from_iter(variants)),
                ..draft.header
            });
        }
    }
    Ok(Views {
        headers,
        strips,
        packing,
        switch_sets: blob.push(&switch_sets.words()),
    })
}

/// `places` are where the view's forms are among its `patterns`.
fn exact_draft(
    view: &Capture,
    patterns: Patterns,
    places: &[u16],
    palette: &Palette,
    tiles: &mut ExactTiles,
    blob: &mut Blob,
) -> Draft {
    let tile_rows = Vec::from_iter(view.tile_rows.iter().map(|&row| {
        let stretch = &view.tiles[row.start as usize..][..row.count.into()];
        let stretch = Vec::from_iter(stretch.iter().map(|tile| palette.apply(tile)));
        (row, Place::Exact(tiles.add_row(&stretch)))
    }));
    let variants = (view.variants.iter()).map(|(tile, shape)| {
        (
            Place::Exact(tiles.add(palette.apply(tile))),
            shape.relief(places),
        )
    });
    let relief = Vec::from_iter(view.relief.iter().map(|shape| shape.relief(places)));
    Draft {
        header: ViewHeader {
            relief: blob.push(&relief),
            patterns: patterns.all,
            indices_or_splits: patterns.splits,
            buckets: blob.push(&view.masks.buckets),
            masks: blob.push(&view.masks.masks),
            ..view.header()
        },
        tile_rows,
        variants: variants.collect(),
        live: view.live.clone(),
        strips: view.strips.clone(),
    }
}

/// The view's entries will be in the first tile set, from `first` on.
fn packed_draft(
    view: &PackedView,
    first: usize,
    patterns: Patterns,
    tiles: &mut ExactTiles,
) -> Draft {
    let row = |&row: &TileRow| (row, Place::Packed(first + row.start as usize));
    let variant = |(look, relief): &(Look, Relief)| match *look {
        Look::Packed(index) => (Place::Packed(first + index), *relief),
        Look::Exact(tile) => (Place::Exact(tiles.add(tile)), *relief),
    };
    Draft {
        header: ViewHeader {
            patterns: patterns.all,
            indices_or_splits: patterns.splits,
            ..view.header
        },
        tile_rows: view.tile_rows.iter().map(row).collect(),
        variants: view.variants.iter().map(variant).collect(),
        live: view.live.clone(),
        strips: view.strips.clone(),
    }
}

/// For each view, its patterns and where each of its forms is among them.
fn write_patterns(
    scene: &Scene,
    views: &[Capture],
    blob: &mut Blob,
) -> Result<(Vec<Patterns>, Vec<Vec<u16>>)> {
    let (docks, steps) = (views.len().min(4), views.len().div_ceil(4));
    let (mut spans, mut places) = (
        vec![Patterns::default(); views.len()],
        vec![Vec::new(); views.len()],
    );
    // Views a quarter turn apart see the same slopes, so they go into a pool together.
    let in_order = (0..views.len()).map(|n| n % docks * steps + n / docks);
    let mut waiting = in_order.peekable();
    let mut wanted = in_demand(views.iter().step_by(steps), &scene.grid);
    // A view that nearly fills a pool by itself has no room for the other docks' patterns.
    wanted.truncate(MAX_PATTERNS.saturating_sub(views[0].shapes.patterns()));
    while let Some(&first) = waiting.peek() {
        let (first_patterns, splits): (_, Vec<_>) = wanted.drain(..).unzip();
        let (mut pool, mut members) = (Pool::starting_with(first_patterns), Vec::new());
        let splits = blob.push(&splits);
        while let Some(&index) = waiting.peek()
            && let Some(found) = pool.add(&views[index].shapes)
        {
            places[index] = found;
            (spans[index].all.count, spans[index].splits) = (pool.patterns.len() as u32, splits);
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
            .for_each(|index| spans[index].all.offset = offset);
    }
    Ok((spans, places))
}
