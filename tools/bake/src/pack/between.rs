//! The views between docks, packed with loss. Each is rendered, packed and dropped, so that memory
//! holds only one for each thread.

use super::capture::{Capture, Live};
use super::codebook::Codebook;
use super::envelope::Envelopes;
use super::exposure::{Exposure, Weights, importance};
use super::palette::Palette;
use super::relief::{Heights, Shape};
use super::tile_set::Entry;
use crate::scene::Color;
use crate::turn::Recipe;
use dimetric::internal::format::{Relief, Strip, Tile, TileRow, ViewHeader};
use dimetric::space::ViewPos;

/// A tile's heights, and what an error in each counts for; `None` for a live tile.
fn weighed(
    view: &Capture,
    exposure: &Exposure,
    (corner, shape): (ViewPos, Shape),
) -> Option<(Heights, Weights)> {
    let heights = view.shapes.heights(shape)?;
    Some((heights, exposure.weights(view.projection, corner, &heights)))
}

/// Some tiles of some views, to learn from.
#[derive(Default)]
pub(super) struct Examples {
    tiles: Vec<Tile>,
    heights: Vec<(Heights, Weights)>,
}

impl Examples {
    /// At most about `count` of a view's tiles, spread evenly.
    pub fn of(view: &Capture, palette: &Palette, exposure: &Exposure, count: usize) -> Self {
        let grid = view.tiles.iter().zip(view.tile_shapes());
        let looks = view.looks().flat_map(|(corner, looks)| {
            looks
                .iter()
                .map(move |(tile, shape)| (tile, (corner, *shape)))
        });
        let stride = (view.tiles.len() + view.variants.len()) / count.max(1);
        let mut examples = Self::default();
        // An odd stride does not fall in step with the cells.
        for (tile, place) in grid.chain(looks).step_by(stride | 1) {
            examples.tiles.push(palette.apply(tile));
            examples.heights.extend(weighed(view, exposure, place));
        }
        examples
    }

    pub fn add(mut self, more: Self) -> Self {
        self.tiles.extend(more.tiles);
        self.heights.extend(more.heights);
        self
    }
}

/// How one look of a live tile is stored.
pub(super) enum Look {
    /// As this one of its view's `entries`.
    Packed(usize),
    Exact(Tile),
}

/// A view, all but its place in the blob.
pub(super) struct PackedView {
    pub header: ViewHeader,
    /// They count in `entries`.
    pub tile_rows: Vec<TileRow>,
    pub entries: Vec<Entry>,
    /// One for each entry.
    pub heights: Vec<u32>,
    pub live: Live,
    pub strips: Vec<Strip>,
    pub variants: Vec<(Look, Relief)>,
}

/// What all of a map's packed views share.
pub(super) struct Packer {
    pub codebook: Codebook,
    pub envelopes: Envelopes,
}

impl Packer {
    /// `colours` are the palette's, from the backdrop on. No scenery is higher than `top`.
    pub fn learn(examples: &Examples, colours: &[Color], top: u16, recipe: &Recipe) -> Self {
        let (codebook, envelopes) = rayon::join(
            || Codebook::learn(colours, &examples.tiles, recipe.blocks, recipe.own),
            || Envelopes::learn(&examples.heights, recipe.shapes.clone(), top),
        );
        Self {
            codebook,
            envelopes,
        }
    }

    /// A share `own` of its tiles get quads of their own.
    pub fn pack(
        &self,
        view: Capture,
        palette: &Palette,
        exposure: &Exposure,
        own: f64,
    ) -> PackedView {
        let tiles = Vec::from_iter(view.tiles.iter().map(|tile| palette.apply(tile)));
        let packed = |weighed: Option<(Heights, Weights)>| match weighed {
            Some((heights, weights)) => self.envelopes.pack(&heights, &weights),
            None => self.envelopes.live(),
        };
        let (mut heights, importance): (Vec<_>, Vec<_>) = (view.tile_shapes())
            .map(|place| weighed(&view, exposure, place))
            .map(|it| {
                (
                    packed(it),
                    it.map_or(1, |(_, weights)| importance(&weights)),
                )
            })
            .unzip();
        let mut entries = self.codebook.pack(&tiles, &importance, own);

        let mut variants = Vec::new();
        for (corner, looks) in view.looks() {
            let tiles = Vec::from_iter(looks.iter().map(|(tile, _)| palette.apply(tile)));
            let stored: Vec<Look> = match self.codebook.pack_looks(&tiles) {
                Some(more) => {
                    let first = entries.len();
                    entries.extend(more);
                    (first..entries.len()).map(Look::Packed).collect()
                }
                None => tiles.into_iter().map(Look::Exact).collect(),
            };
            let reliefs = looks.iter().map(|it| {
                self.envelopes
                    .relief(packed(weighed(&view, exposure, (corner, it.1))))
            });
            variants.extend(stored.into_iter().zip(reliefs));
        }
        heights.resize(entries.len(), 0);
        PackedView {
            header: view.header(),
            tile_rows: view.tile_rows,
            entries,
            heights,
            live: view.live,
            strips: view.strips,
            variants,
        }
    }
}
