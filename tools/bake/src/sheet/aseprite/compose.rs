//! Draws a frame of an Aseprite file from its cels.

use super::blend::{Pixel, blend, scale};
use super::document::{Document, Frame, Layer};
use aseprite_loader::binary::chunks::cel::{CelChunk, CelContent};
use aseprite_loader::binary::chunks::tileset::TilesetChunk;
use flate2::read::ZlibDecoder;
use std::collections::HashMap;
use std::io::Read;

/// Pixels in all frames together. A damaged header can claim far more than memory holds.
const MAX_PIXELS: u64 = 1 << 26;
/// Pixels in one cel or in all tilesets, and in all cels and groups that are drawn.
const MAX_CEL_PIXELS: u64 = 1 << 26;
const MAX_DRAWN_PIXELS: u64 = 1 << 28;

/// Bits of the header's flags.
const LAYERS_HAVE_OPACITY: u32 = 1;
const GROUPS_ARE_COMPOSED: u32 = 2;

pub(super) struct Composer<'a> {
    document: &'a Document<'a>,
    /// Bytes in a stored pixel: 1 for an index, 2 for grey, or 4.
    depth: usize,
    /// By id: each with its tiles' pixels, one tile under another.
    tilesets: HashMap<u32, (&'a TilesetChunk<'a>, Vec<u8>)>,
}

/// A picture, and where its top-left corner lies on the canvas.
struct Patch {
    corner: [i32; 2],
    width: usize,
    pixels: Vec<Pixel>,
}

/// Exactly `length` bytes of zlib data.
fn inflate(data: &[u8], length: usize) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    // Asking for one more reaches the checksum.
    let mut decoder = ZlibDecoder::new(data).take(length as u64 + 1);
    decoder.read_to_end(&mut bytes).ok()?;
    (bytes.len() == length).then_some(bytes)
}

fn area(width: u16, height: u16) -> u64 {
    u64::from(width) * u64::from(height)
}

impl<'a> Composer<'a> {
    /// Refuses, before it draws anything, a file whose `views` would be too much to draw.
    pub fn new(document: &'a Document<'a>, views: &[Option<&str>]) -> Result<Self, String> {
        let header = &document.header;
        let (canvas, count) = (area(header.width, header.height), document.frames.len());
        if !(1..=MAX_PIXELS).contains(&(canvas * (count * views.len()) as u64)) {
            return Err(format!(
                "{count} frames of {}×{} px cannot be a sprite sheet, which has 1 to {MAX_PIXELS} px",
                header.width, header.height
            ));
        }
        let depth = header.color_depth.pixel_size();
        let mut composer = Self {
            document,
            depth: depth.ok_or("its colour mode is not known")?,
            tilesets: HashMap::new(),
        };
        let mut tile_pixels = 0;
        for tileset in &document.tilesets {
            let Some(tiles) = &tileset.tiles else {
                continue;
            };
            let pixels = area(tileset.width, tileset.height) * u64::from(tileset.number_of_tiles);
            tile_pixels = pixels.saturating_add(tile_pixels);
            if tile_pixels > MAX_CEL_PIXELS {
                return Err(format!("its tilesets may have at most {MAX_CEL_PIXELS} px"));
            }
            let bytes = inflate(tiles.data, pixels as usize * composer.depth);
            let bytes = bytes.ok_or_else(|| format!("tileset `{}` is damaged", tileset.name))?;
            composer.tilesets.insert(tileset.id, (tileset, bytes));
        }

        let mut drawn = 0;
        for (number, layer) in document.layers.iter().enumerate() {
            let times = views.iter().filter(|&&view| layer.shows_in(view)).count() as u64;
            for frame in document.frames.iter().filter(|_| times > 0) {
                let pixels = match composer.source(frame, number) {
                    _ if layer.is_group() && composer.composes_groups() => canvas,
                    Some(cel) => composer.area_of(cel, layer),
                    None => 0,
                };
                // Even a layer with nothing in it takes some time.
                drawn += times * pixels.clamp(16, MAX_DRAWN_PIXELS);
                if pixels > MAX_CEL_PIXELS || drawn > MAX_DRAWN_PIXELS {
                    return Err(format!(
                        "a cel may have at most {MAX_CEL_PIXELS} px, and all that are drawn \
                         {MAX_DRAWN_PIXELS}"
                    ));
                }
            }
        }
        Ok(composer)
    }

    /// The canvas, row by row.
    pub fn frame(&self, number: usize, view: Option<&str>) -> Result<Vec<Pixel>, String> {
        let drawn = self.group(None, &self.document.frames[number], view);
        drawn.map_err(|cause| format!("frame {number}: {cause}"))
    }

    /// Otherwise a group only shows or hides its layers, and its opacity means nothing.
    fn composes_groups(&self) -> bool {
        self.document.header.flags & GROUPS_ARE_COMPOSED != 0
    }

    /// What a group holds, or the whole file, on a clear canvas.
    fn group(
        &self,
        group: Option<usize>,
        frame: &Frame,
        view: Option<&str>,
    ) -> Result<Vec<Pixel>, String> {
        let (header, layers) = (&self.document.header, &self.document.layers);
        let members = (0..layers.len())
            .filter(|&number| !self.composes_groups() || layers[number].parent == group);
        let mut order: Vec<(i32, usize)> = (0..).zip(members).collect();
        // A cel's z-index moves it by that many layers, and past a layer that it comes level with.
        order.sort_by_key(|&(place, number)| {
            let z = frame.cels.get(&number).map_or(0, |cel| cel.z_index.into());
            (place + z, z)
        });
        let width = usize::from(header.width);
        let mut canvas = vec![[0; 4]; width * usize::from(header.height)];
        for (_, number) in order.into_iter().filter(|it| layers[it.1].shows_in(view)) {
            let layer = &layers[number];
            let (patch, mut opacity) = if layer.is_group() && self.composes_groups() {
                let (corner, pixels) = ([0; 2], self.group(Some(number), frame, view)?);
                (
                    Patch {
                        corner,
                        width,
                        pixels,
                    },
                    255,
                )
            } else if let Some(cel) = self.source(frame, number) {
                let fault = || {
                    format!(
                        "layer `{}` is damaged, or its tiles are in another file",
                        layer.chunk.name
                    )
                };
                (
                    self.patch(cel, layer, frame).ok_or_else(fault)?,
                    cel.opacity,
                )
            } else {
                continue;
            };
            if header.flags & LAYERS_HAVE_OPACITY != 0 {
                opacity = scale(opacity, layer.chunk.opacity);
            }
            let [left, top] = patch.corner;
            for (y, row) in (top..).zip(patch.pixels.chunks(patch.width.max(1))) {
                let Some(line) = canvas.chunks_mut(width).nth(y as usize) else {
                    continue;
                };
                for (x, &pixel) in (left..).zip(row).filter(|it| it.1[3] > 0) {
                    if let Some(under) = line.get_mut(x as usize) {
                        *under = blend(*under, pixel, opacity, layer.chunk.blend_mode);
                    }
                }
            }
        }
        Ok(canvas)
    }

    /// The cel that holds a layer's pixels in a frame, which is another frame's if it is linked.
    fn source(&self, frame: &'a Frame<'a>, layer: usize) -> Option<&'a CelChunk<'a>> {
        let cel = frame.cels.get(&layer)?;
        let CelContent::LinkedCel { frame_position } = cel.content else {
            return Some(cel);
        };
        let linked = self.document.frames.get(usize::from(frame_position));
        linked
            .and_then(|frame| frame.cels.get(&layer))
            .or(Some(cel))
    }

    fn tileset(&self, layer: &Layer) -> Option<&(&'a TilesetChunk<'a>, Vec<u8>)> {
        self.tilesets.get(&layer.chunk.tileset_index?)
    }

    fn area_of(&self, cel: &CelChunk, layer: &Layer) -> u64 {
        match cel.content {
            CelContent::Image(ref image) => area(image.width, image.height),
            CelContent::CompressedTilemap { width, height, .. } => {
                let tile = self.tileset(layer).map(|(it, _)| area(it.width, it.height));
                area(width, height) * tile.unwrap_or(1).max(1)
            }
            _ => 0,
        }
    }

    fn patch(&self, cel: &CelChunk, layer: &Layer, frame: &Frame) -> Option<Patch> {
        let clear = Some(self.document.header.transparent_index).filter(|_| !layer.is_background());
        let colour = |stored: &[u8]| match *stored {
            [red, green, blue, alpha] => [red, green, blue, alpha],
            [grey, alpha] => [grey, grey, grey, alpha],
            [index] if Some(index) != clear => frame.palette[usize::from(index)],
            _ => [0; 4],
        };
        let (width, pixels) = match cel.content {
            CelContent::Image(ref image) => {
                let length = area(image.width, image.height) as usize * self.depth;
                let bytes = match image.compressed {
                    true => inflate(image.data, length)?,
                    false => image.data.get(..length)?.to_vec(),
                };
                let pixels = match self.depth {
                    4 => bytes.as_chunks().0.to_vec(),
                    depth => bytes.chunks(depth).map(colour).collect(),
                };
                (image.width.into(), pixels)
            }
            _ => self.tilemap(&cel.content, layer, colour)?,
        };
        Some(Patch {
            corner: [cel.x.into(), cel.y.into()],
            width,
            pixels,
        })
    }

    /// The width and the pixels of a cel of tiles.
    fn tilemap(
        &self,
        content: &CelContent,
        layer: &Layer,
        colour: impl Fn(&[u8]) -> Pixel,
    ) -> Option<(usize, Vec<Pixel>)> {
        // The file has x's mask before y's, and the library reads them the other way round.
        let &CelContent::CompressedTilemap {
            width: columns,
            height: rows,
            bits_per_tile: 32,
            bitmask_tile_id: id,
            bitmask_y_flip: across,
            bitmask_x_flip: down,
            bitmask_diagonal_flip: diagonal,
            data,
        } = content
        else {
            return None;
        };
        let (tileset, art) = self.tileset(layer)?;
        let map = inflate(data, area(columns, rows) as usize * 4)?;
        let [columns, rows, wide, high] =
            [columns, rows, tileset.width, tileset.height].map(usize::from);
        let width = columns * wide;
        let pixel = |n: usize| {
            let (x, y) = (n % width, n / width);
            let tile = u32::from_le_bytes(map.as_chunks().0[y / high * columns + x / wide]);
            let flip = |mask, at, side| if tile & mask == 0 { at } else { side - 1 - at };
            let (x, y) = (flip(across, x % wide, wide), flip(down, y % high, high));
            let (x, y) = if tile & diagonal == 0 { (x, y) } else { (y, x) };
            let at = (((tile & id) as usize * high + y) * wide + x) * self.depth;
            let stored = art
                .get(at..at + self.depth)
                .filter(|_| x < wide && y < high);
            stored.map_or([0; 4], &colour)
        };
        Some((width, (0..width * rows * high).map(pixel).collect()))
    }
}
