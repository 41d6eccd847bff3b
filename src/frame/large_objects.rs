//! The last pass on a stage that has had a sprite of several [`Piece`]s. It sheds as
//! [`objects`](super::objects) does, always a whole sprite, and writes an entry for each piece.

use super::budget::{Limits, Stats};
use super::lists::Entries;
use super::objects::{shed_for_objects, shed_for_scanlines};
use crate::sheet::format::{Piece, Step};
use crate::space::{SCREEN_HEIGHT, ViewPos};
use crate::sprites::sprite::{FLIP, Sprite, flag};

/// Fills `entries` from `keys`, the sorted sprites in sight, and returns how many it used.
#[inline(never)]
pub(crate) fn fit(
    sprites: &mut [Sprite],
    keys: &[u32],
    camera: ViewPos,
    limits: &Limits,
    entries: &mut Entries,
    stats: &mut Stats,
) -> usize {
    let (room, budget) = (usize::from(limits.objects), i32::from(limits.line_cycles));
    let mut used = emit(sprites, keys, camera, entries);
    let shed_before = stats.shed();
    if used.entries > room {
        let pieces = |sprite: &Sprite| Piece::count(sprite.size);
        stats.shed_for_objects += shed_for_objects(sprites, keys, room, pieces);
    }
    if used.width > budget {
        stats.shed_for_scanlines += shed_for_scanlines(sprites, keys, camera.y, budget);
    }
    if stats.shed() > shed_before {
        used = emit(sprites, keys, camera, entries);
    }
    stats.drawn = used.sprites;
    used.entries
}

#[derive(Default)]
struct Used {
    sprites: u16,
    /// It counts on past the end of OAM.
    entries: usize,
    /// Of all the sprites side by side.
    width: i32,
}

#[inline(never)]
fn emit(sprites: &[Sprite], keys: &[u32], camera: ViewPos, entries: &mut Entries) -> Used {
    let mut used = Used::default();
    let mut push = |shape: u32, x: i32, y: i32, tiles: u32| {
        if let Some(entry) = entries.get_mut(used.entries) {
            *entry = [shape | (x as u32 & 0x1FF) << 16 | y as u32 & 0xFF, tiles];
        }
        used.entries += 1;
    };
    let nearest_first = keys.iter().rev().map(|&key| &sprites[key as u8 as usize]);
    for sprite in nearest_first.filter(|sprite| sprite.flags() & flag::ABSENT == 0) {
        used.sprites += 1;
        used.width += i32::from(sprite.size[0]);
        let (at, tiles) = (sprite.top_left(), sprite.second_word());
        let (left, top) = (at.x - camera.x, at.y - camera.y);
        if sprite.flags() & flag::LARGE == 0 {
            push(sprite.shape, left, top, tiles);
            continue;
        }
        let flip = sprite.shape & FLIP;
        for piece in Piece::all(sprite.size) {
            let ([x, y], [width, height]) = (piece.corner, piece.size);
            let x = match flip {
                0 => x,
                _ => sprite.size[0] - x - width,
            };
            // Rows wrap at 256, so a piece far off one edge would show at the other. It waits just
            // under the screen instead: the pool keeps only tiles that have an entry.
            let y = Some(top + i32::from(y))
                .filter(|y| (1 - i32::from(height)..SCREEN_HEIGHT).contains(y))
                .unwrap_or(SCREEN_HEIGHT);
            let shape = Step::attributes_of(Step::shape_of(piece.size).unwrap_or(0).into());
            push(
                shape | flip,
                left + i32::from(x),
                y,
                tiles + piece.first_tile,
            );
        }
    }
    used
}
