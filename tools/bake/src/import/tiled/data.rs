//! A tile layer's numbers, in every encoding that Tiled has written.

use std::io::Read;

use base64::Engine;
use glam::IVec2;

use super::tree::{Document, Element};
use crate::Result;

/// The most places for tiles, empty ones too, over all of a map's layers. At four bytes each,
/// this bounds what compressed data may unpack to.
const MAX_SLOTS: u64 = 1 << 22;
/// The farthest that a chunk may be from the origin, in tiles.
const MAX_COORDINATE: u32 = 1 << 20;

/// The tiles of a layer that are not empty: column and row, and the global id with its flip bits.
/// `slots` counts the places read so far.
pub(super) fn read(file: &Document, layer: &Element, slots: &mut u64) -> Result<Vec<(IVec2, u32)>> {
    let mut tiles = Vec::new();
    let Some(data) = layer.child("data") else {
        return Ok(tiles);
    };
    let mut parts: Vec<(&Element, &Element)> = data.all("chunk").map(|it| (it, it)).collect();
    if parts.is_empty() && (data.child("tile").is_some() || !data.text.trim().is_empty()) {
        let sized = [layer, &file.root]
            .into_iter()
            .find(|it| it.get("width").is_some());
        parts.push((sized.unwrap_or(layer), data));
    }
    for (frame, content) in parts {
        let (width, height) = (file.size(frame, "width")?, file.size(frame, "height")?);
        let corner = IVec2::new(file.or_zero(frame, "x")?, file.or_zero(frame, "y")?);
        let count = u64::from(width) * u64::from(height);
        *slots = slots.saturating_add(count);
        if *slots > MAX_SLOTS {
            let cause = format!("a map's layers may have at most {MAX_SLOTS} places for tiles");
            return Err(file.error(layer, cause));
        }
        if corner.x.unsigned_abs().max(corner.y.unsigned_abs()) > MAX_COORDINATE {
            let cause = format!("tiles may be at most {MAX_COORDINATE} from the origin");
            return Err(file.error(layer, cause));
        }
        let ids = decode(data, content, count as usize).map_err(|it| file.error(layer, it))?;
        if ids.len() as u64 != count {
            let found = match ids.len() as u64 > count {
                true => "more".to_owned(),
                false => ids.len().to_string(),
            };
            let cause = format!("{width}×{height} is {count} tiles, but its data has {found}");
            return Err(file.error(layer, cause));
        }
        let place =
            |index: u32| corner + IVec2::new((index % width) as i32, (index / width) as i32);
        let used = (0..).zip(ids).filter(|&(_, id)| id != 0);
        tiles.extend(used.map(|(index, id)| (place(index), id)));
    }
    Ok(tiles)
}

/// At most one id more than `count`.
fn decode(data: &Element, content: &Element, count: usize) -> Result<Vec<u32>, String> {
    let id = |text: &str| {
        text.parse()
            .map_err(|_| format!("{text:?} is not a tile's number"))
    };
    match data.get("encoding").unwrap_or("csv") {
        _ if content.child("tile").is_some() => (content.all("tile"))
            .map(|tile| id(tile.get("gid").unwrap_or("0")))
            .collect(),
        "csv" => (content.text.split([',', '\n']).map(str::trim))
            .filter(|field| !field.is_empty())
            .take(count + 1)
            .map(id)
            .collect(),
        "base64" => {
            let text: String = content.text.split_whitespace().collect();
            let packed = base64::engine::general_purpose::STANDARD_NO_PAD
                .decode(text.trim_end_matches('='))
                .map_err(|error| format!("its data is not base64: {error}"))?;
            let method = data.get("compression").unwrap_or_default();
            let damaged =
                |error: &dyn std::fmt::Display| format!("its {method} data is damaged: {error}");
            let reader: Box<dyn Read> = match method {
                "" => Box::new(&*packed),
                "zlib" => Box::new(flate2::read::ZlibDecoder::new(&*packed)),
                "gzip" => Box::new(flate2::read::GzDecoder::new(&*packed)),
                "zstd" => Box::new(
                    ruzstd::decoding::StreamingDecoder::new(&*packed).map_err(|it| damaged(&it))?,
                ),
                other => return Err(format!("unknown compression {other:?}")),
            };
            let mut bytes = Vec::new();
            let mut reader = reader.take(4 * (count as u64 + 1));
            reader.read_to_end(&mut bytes).map_err(|it| damaged(&it))?;
            Ok(bytes
                .as_chunks()
                .0
                .iter()
                .copied()
                .map(u32::from_le_bytes)
                .collect())
        }
        other => Err(format!("unknown encoding {other:?}")),
    }
}
