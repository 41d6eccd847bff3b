//! A dot in the middle of each highlighted cell. Dots take a part of one frame at any angle, so they
//! stand in for the highlights during a turn and while those are built. Scenery does not hide them.

use super::build::Entry;
use super::canvas::{BLANK_ROW, FIRST_TILE, MAP_ROWS, TILES};
use super::stamps::{self, ENTRIES, IN_A_COLOUR, STAMPS};
use super::tiles::{BANK, FLIP_SHIFT, Tile, Tiles, write_tiles};
use crate::kernel::copy_words;
use crate::space::{Projection, ViewPos};

/// The height of a spot whose floor a switch has taken away.
pub(super) const NO_FLOOR: i16 = i16::MIN;

/// The tile map has a spare row above and below, and its last column is never on screen. So a dot
/// that is partly off screen needs no clipping. This is the word at which the screen's rows begin.
const FIRST_WORD: usize = 17;
const WORDS: usize = FIRST_WORD + (MAP_ROWS + 1) * 16;
const SHARED: usize = TILES - stamps::COUNT;
/// How many pairs of parts are remembered, each with the tile map's entry for the two together.
const KNOWN: usize = 1 << 6;

/// What the work is reckoned to cost on the console, in cycles.
mod cost {
    pub const START: u32 = 7_000;
    pub const DOT: u32 = 240;
    pub const SHARED_TILE: u32 = 420;
    /// Of one colour.
    pub const STAMPS: u32 = 1_700;
}

pub(super) struct Dots {
    /// Called through a pointer, so that a game without highlights links none of it.
    draw: fn(&mut Self, &[Entry], Projection, [i32; 2]),
    /// Likewise.
    stamps: &'static [Tile],
    /// The view's tile at the top-left of the tile map, if that is up to date.
    corner: Option<[i32; 2]>,
    /// A bit for each colour that is shown, and for each whose stamps video memory holds.
    colours: u8,
    has_stamps: u8,
    must_write: bool,
    /// Parts of dots that there was no room for.
    pub dropped: u16,
    map: [u32; WORDS],
    /// Tiles that have parts of several dots.
    shared: [Tile; SHARED],
    shared_count: usize,
}

impl Dots {
    pub const fn new() -> Self {
        Self {
            draw: Self::draw,
            stamps: &STAMPS[0],
            corner: None,
            colours: 0,
            has_stamps: 0,
            must_write: false,
            dropped: 0,
            map: [0; _],
            shared: [[0; 8]; _],
            shared_count: 0,
        }
    }

    /// The view or the marks have changed.
    pub fn forget(&mut self) {
        self.corner = None;
    }

    /// Something else has used the layer's video memory.
    pub fn forget_tiles(&mut self) {
        (self.corner, self.has_stamps, self.must_write) = (None, 0, false);
    }

    /// Draws them again if it must, and returns the cost.
    pub fn update(&mut self, entries: &[Entry], projection: Projection, camera: ViewPos) -> u32 {
        let corner = [camera.x >> 3, camera.y >> 3];
        if self.corner.replace(corner) == Some(corner) {
            return 0;
        }
        (self.draw)(self, entries, projection, corner);
        self.must_write = true;
        cost::START
            + cost::STAMPS * (self.colours & !self.has_stamps).count_ones()
            + cost::DOT * entries.len() as u32
            + cost::SHARED_TILE * self.shared_count as u32
    }

    fn draw(&mut self, entries: &[Entry], projection: Projection, corner: [i32; 2]) {
        for piece in self.map.chunks_mut(BLANK_ROW.len()) {
            copy_words(&BLANK_ROW, piece);
        }
        // What rounds a point, and gives its dot's corner from that of the spare row and column.
        let offset = [
            ((8 - 4 - corner[0] * 8) << 11) + (1 << 10),
            ((8 - 3 - corner[1] * 8) << 12) + (1 << 11),
        ];
        let map = bytemuck::cast_mut(&mut self.map);
        let wanted;
        (wanted, self.colours) = stamp_all(
            entries,
            projection.coefficients(),
            offset,
            map,
            &mut self.shared,
            &mut [[0; 2]; KNOWN],
        );
        self.shared_count = wanted.min(SHARED);
        self.dropped = (wanted - self.shared_count) as u16;
    }

    /// Writes what has changed to the layer's tile map and tiles, in vblank.
    pub fn write(&mut self, map: &mut [u32], tiles: &mut [u32]) {
        if !core::mem::take(&mut self.must_write) {
            return;
        }
        write_tiles(&self.stamps[..1], tiles);
        for (colour, stamps) in self.stamps[1..].chunks(IN_A_COLOUR).enumerate() {
            if (self.colours & !self.has_stamps) >> colour & 1 != 0 {
                write_tiles(stamps, &mut tiles[8 * (1 + colour * IN_A_COLOUR)..]);
            }
        }
        self.has_stamps |= self.colours;
        write_tiles(
            &self.shared[..self.shared_count],
            &mut tiles[8 * stamps::COUNT..],
        );
        copy_words(&self.map[FIRST_WORD..], map);
    }
}

hot!(
    /// Puts each entry's dot in the tile map. Returns how many shared tiles that asks for, and a bit
    /// for each colour.
    fn stamp_all(
        entries: &[Entry],
        [a, b]: [i32; 2],
        [across, down]: [i32; 2],
        map: &mut [u16; 2 * WORDS],
        shared: &mut [Tile; SHARED],
        known: &mut [[u32; 2]; KNOWN],
    ) -> (usize, u8) {
        let (mut index, mut wanted, mut colours) = (0, 0, 0);
        while index < entries.len() {
            let entry = &entries[index];
            index += 1;
            // `Projection::project` takes 64-bit products. A cell's middle is a whole number of half
            // cells from the origin, so here 32 bits will do.
            let cell = entry.mark.spot.cell;
            let (x, y) = (2 * cell.x as i32 + 1, 2 * cell.y as i32 + 1);
            let left = ((x * a - y * b + across) >> 11) as usize;
            let top = (((x * b + y * a + down) >> 12) - entry.z as i32) as usize;
            if left >= 32 * 8 || top >= (MAP_ROWS + 1) * 8 || entry.z == NO_FLOOR {
                continue;
            }
            let parts = &ENTRIES[top % 8 * 4 + left % 8 / 2];
            let colour = entry.mark.colour as usize * IN_A_COLOUR;
            colours |= 1 << entry.mark.colour as u8;
            let mut quarter = 0;
            while quarter < 4 {
                let place = 1 + top / 8 * 32 + left / 8 + quarter % 2 + quarter / 2 * 32;
                let part = parts[quarter] as usize;
                quarter += 1;
                if part != 0 && place < 2 * WORDS {
                    put(&mut map[place], part + colour, shared, known, &mut wanted);
                }
            }
        }
        (wanted, colours)
    }
);

/// Lays a part of a dot over what a place in the tile map holds.
#[inline(always)]
fn put(
    place: &mut u16,
    part: usize,
    shared: &mut [Tile; SHARED],
    known: &mut [[u32; 2]; KNOWN],
    wanted: &mut usize,
) {
    let held = *place as usize;
    if held == Tiles::BLANK as usize {
        *place = part as u16;
        return;
    }
    // Along a terrace the same two parts meet again and again.
    let pair = (held << 16 | part) as u32;
    let [last_pair, entry] =
        &mut known[pair.wrapping_mul(0x9E37_79B1) as usize >> (32 - KNOWN.ilog2())];
    if *last_pair == pair {
        *place = *entry as u16;
        return;
    }
    let (under, over) = ((held & 0x3FF) - FIRST_TILE, (part & 0x3FF) - FIRST_TILE);
    let (old, slot) = (under.wrapping_sub(stamps::COUNT), *wanted);
    *wanted += 1;
    if slot >= SHARED || over >= stamps::COUNT {
        return;
    }
    *place = BANK as u16 | (FIRST_TILE + stamps::COUNT + slot) as u16;
    (*last_pair, *entry) = (pair, *place as u32);
    let mut row = 0;
    while row < 8 {
        let below = if old < SHARED {
            shared[old][row]
        } else if under < stamps::COUNT {
            STAMPS[held >> FLIP_SHIFT & 3][under][row]
        } else {
            0
        };
        let pixels = STAMPS[part >> FLIP_SHIFT & 3][over][row];
        // Every ink has its top bit set.
        shared[slot][row] = below & !((pixels >> 3 & 0x1111_1111) * 15) | pixels;
        row += 1;
    }
}
