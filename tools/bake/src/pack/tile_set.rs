//! Writes tiles as a `TileSet`: a quad of blocks for each, either its own or a common one.

use crate::blob::Blob;
use dimetric::internal::format::{Group, Quad, TileSet};

/// The palette indices of 4×4 pixels, row by row.
pub(super) type Block = [u8; 16];

/// A tile's blocks, in reading order.
pub(super) fn blocks_of(pixels: &[u8; 64]) -> [Block; 4] {
    [0, 4, 32, 36].map(|corner| std::array::from_fn(|n| pixels[corner + n / 4 * 8 + n % 4]))
}

/// One tile of a set.
#[derive(Clone, Copy)]
pub(super) enum Entry {
    Common(u8),
    Own(Quad),
}

/// Writes a set whose `entries` name the common `quads`, and whose quads point into `words`.
pub(super) fn write(entries: &[Entry], quads: &[Quad], words: &[u32], blob: &mut Blob) -> TileSet {
    let fits = |&start: &u16| start % 4 == 0 && usize::from(start / 4) < TileSet::SHORT_BLOCKS;
    let is_short = entries.iter().all(|entry| match entry {
        Entry::Common(_) => true,
        Entry::Own(quad) => quad.iter().all(fits),
    });
    let quad_length = if is_short { 1 } else { 2 };
    let (mut groups, mut own, mut common) = (Vec::new(), Vec::new(), Vec::new());
    for group in entries.chunks(32) {
        let (mut bits, own_before) = (0, (own.len() / quad_length) as u32);
        for (bit, entry) in group.iter().enumerate() {
            bits |= u32::from(matches!(entry, Entry::Own(_))) << bit;
            match *entry {
                Entry::Common(number) => common.push(number),
                Entry::Own(quad) if is_short => {
                    let (word, byte) = shortened(quad);
                    own.push(word);
                    common.push(byte);
                }
                Entry::Own(quad) => own.extend(bytemuck::cast::<_, [u32; 2]>(quad)),
            }
        }
        groups.push(Group {
            own: bits,
            own_before,
        });
    }
    groups.push(Group::default());
    own.resize(own.len() + TileSet::PADDING * quad_length, 0);
    common.extend([0; TileSet::PADDING]);
    let mut quads = quads.to_vec();
    quads.resize(TileSet::COMMON_QUADS, Quad::default());
    TileSet {
        groups: blob.push(&groups),
        own: blob.push(&own),
        common: blob.push(&common),
        quads: blob.push(&quads),
        blocks: blob.push(words),
        quad_length: quad_length as u32,
    }
}

/// The reverse of `TileSet::short_quad`.
fn shortened(quad: Quad) -> (u32, u8) {
    let [upper, lower]: [u32; 2] = bytemuck::cast(quad);
    let tops = quad[2] >> 8 | quad[3] >> 8 << 4;
    (upper | (lower & 0x00FC_00FC).rotate_left(10), tops as u8)
}
