//! The last pass: OAM entries, nearest first, within the hardware's limits.
//!
//! When there are too many sprites, or too many on a scanline, the least important go first:
//! shadows, then each [`Importance`](crate::Importance) in turn, and within one the furthest.
//! For a scanline, only sprites that cross an overloaded one go.

use super::budget::{Limits, Stats};
use super::lists::{Bands, Entries};
use crate::space::{SCREEN_HEIGHT, ViewPos};

use crate::sprites::sprite::{Lack, RANKS, Sprite, flag};

use crate::terrain::limit;

#[cfg(gba)]
use super::asm::emit;

/// Writes an entry for each sprite in `keys` that is not absent, and returns how many. There must be
/// room for them.
///
/// This is the readable twin of the console's `sprites.s`.
#[cfg(not(gba))]
fn emit(
    sprites: &[Sprite],
    keys: &[u32],
    camera: ViewPos,
    entries: &mut Entries,
    mut bands: Option<&mut Bands>,
) -> usize {
    let mut count = 0;
    let nearest_first = keys.iter().rev().map(|&key| &sprites[key as u8 as usize]);
    for sprite in nearest_first.filter(|sprite| sprite.flags() & flag::ABSENT == 0) {
        let at = sprite.top_left();
        let (x, y) = (
            (at.x - camera.x) as u32 & 0x1FF,
            (at.y - camera.y) as u32 & 0xFF,
        );
        entries[count] = [sprite.shape | x << 16 | y, sprite.second_word()];
        if let Some(bands) = &mut bands {
            bands.widths[y as usize >> 3] += u32::from(sprite.size[0]);
            bands.sizes |= u32::from(u16::from_le_bytes(sprite.size));
        }
        count += 1;
    }
    count
}

hot!(
    /// No scanline needs more cycles than this.
    fn line_bound(tally: &Bands) -> u32 {
        // A line is crossed by sprites that start in its own band and the `reach` before it.
        let (reach, bands) = (
            if tally.sizes >> 8 & 64 != 0 { 8 } else { 4 },
            &tally.widths,
        );
        let (mut sum, mut most) = (bands[28] + bands[29] + bands[30] + bands[31], 0);
        if reach == 8 {
            sum += bands[24] + bands[25] + bands[26] + bands[27];
        }
        // Four bands at a time, because looping costs as much as a band does.
        let mut band = 0;
        while band < SCREEN_HEIGHT as usize / 8 {
            let (new, gone) = (band & 28, band.wrapping_sub(reach) & 28);
            let first = sum + bands[new];
            let second = first - bands[gone] + bands[new + 1];
            let third = second - bands[gone + 1] + bands[new + 2];
            let fourth = third - bands[gone + 2] + bands[new + 3];
            sum = fourth - bands[gone + 3];
            most = if first > most { first } else { most };
            most = if second > most { second } else { most };
            most = if third > most { third } else { most };
            most = if fourth > most { fourth } else { most };
            band += 4;
        }
        most
    }
);

/// Fills `entries` from `keys`, the sorted sprites in sight, and returns how many it used.
pub(crate) fn fit(
    sprites: &mut [Sprite],
    keys: &[u32],
    camera: ViewPos,
    widest: u8,
    limits: &Limits,
    entries: &mut Entries,
    stats: &mut Stats,
) -> usize {
    if keys.len() > usize::from(limits.objects) {
        stats.shed_for_objects += shed_for_objects(sprites, keys, limits.objects.into(), |_| 1);
    }
    let budget = u32::from(limits.line_cycles);
    let mut count;
    if keys.len() as u32 * u32::from(widest) <= budget {
        count = emit(sprites, keys, camera, entries, None);
    } else {
        let mut bands = Bands::default();
        count = emit(sprites, keys, camera, entries, Some(&mut bands));
        if line_bound(&bands) > budget
            && let shed @ 1.. = shed_for_scanlines(sprites, keys, camera.y, budget as i32)
        {
            stats.shed_for_scanlines += shed;
            count = emit(sprites, keys, camera, entries, None);
        }
    }
    stats.drawn = count as u16;
    count
}

/// Sheds sprites until the rest fit `room` entries, and returns how many.
#[inline(never)]
pub(super) fn shed_for_objects(
    sprites: &mut [Sprite],
    keys: &[u32],
    room: usize,
    entries_of: impl Fn(&Sprite) -> usize,
) -> u16 {
    let in_sight = keys.iter().map(|&key| &sprites[key as u8 as usize]);
    let present = in_sight.filter(|sprite| sprite.flags() & flag::ABSENT == 0);
    let (mut wanted, mut shed) = (present.map(&entries_of).sum::<usize>(), 0);
    for rank in 0..RANKS {
        for &key in keys {
            if wanted <= room {
                return shed;
            }
            let sprite = &mut sprites[key as u8 as usize];
            if sprite.rank == rank && sprite.flags() & flag::ABSENT == 0 {
                sprite.shed(Lack::Objects);
                wanted -= entries_of(sprite);
                shed += 1;
            }
        }
    }
    shed
}

/// The cycles that each scanline needs, with a spare entry past the last.
type Loads = [i16; SCREEN_HEIGHT as usize + 1];

#[inline(always)]
fn lines_of(sprite: &Sprite, camera_y: i32) -> core::ops::Range<usize> {
    // One whose cut is put off may be just off the screen.
    let top = sprite.top_left().y - camera_y;
    limit(top, 0, SCREEN_HEIGHT) as usize
        ..limit(top + sprite.size[1] as i32, 0, SCREEN_HEIGHT) as usize
}

hot!(
    /// Fills `loads`, which starts at zero, and returns the greatest.
    fn measure_lines(sprites: &[Sprite], keys: &[u32], camera_y: i32, loads: &mut Loads) -> i32 {
        let mut index = 0;
        while index < keys.len() {
            let sprite = &sprites[keys[index] as u8 as usize];
            if sprite.flags() & flag::ABSENT == 0 {
                let lines = lines_of(sprite, camera_y);
                loads[lines.start] += sprite.size[0] as i16;
                loads[lines.end] -= sprite.size[0] as i16;
            }
            index += 1;
        }
        let (mut line, mut load, mut most) = (0, 0, 0);
        while line < SCREEN_HEIGHT as usize {
            load += loads[line] as i32;
            loads[line] = load as i16;
            most = crate::kernel::max(most, load);
            line += 1;
        }
        most
    }
);

#[inline(never)]
pub(super) fn shed_for_scanlines(
    sprites: &mut [Sprite],
    keys: &[u32],
    camera_y: i32,
    budget: i32,
) -> u16 {
    let mut loads: Loads = [0; _];
    if measure_lines(sprites, keys, camera_y, &mut loads) <= budget {
        return 0;
    }
    let over = |load: &i16| i32::from(*load) > budget;
    // Only lines in `first..end` are still overloaded, which spares most sprites a closer look.
    let (mut first, mut end, mut shed) = (0, SCREEN_HEIGHT as usize, 0);
    for rank in 0..RANKS {
        for &key in keys {
            while first < end && !over(&loads[first]) {
                first += 1;
            }
            while first < end && !over(&loads[end - 1]) {
                end -= 1;
            }
            if first == end {
                return shed;
            }
            let sprite = &mut sprites[key as u8 as usize];
            if sprite.rank != rank || sprite.flags() & flag::ABSENT != 0 {
                continue;
            }
            let lines = lines_of(sprite, camera_y);
            if let Some(crossed) = loads.get_mut(lines.start.max(first)..lines.end.min(end))
                && crossed.iter().any(over)
            {
                crossed
                    .iter_mut()
                    .for_each(|load| *load -= i16::from(sprite.size[0]));
                sprite.shed(Lack::Scanline);
                shed += 1;
            }
        }
    }
    shed
}
