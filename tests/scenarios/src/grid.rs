//! Small maps, drawn as text or made from a seed.

use alloc::{boxed::Box, vec, vec::Vec};
use dimetric::internal::prelude::*;

use dimetric::internal::terrain::CellDetail;
use dimetric::space::Cell;
use dimetric::terrain::{CellInfo, Deck, Ramp, Side, Surface, Terrain, TerrainSource};

pub const STEP: i32 = 6;

/// A xorshift generator.
pub struct Rng(u64);

impl Rng {
    pub fn new(seed: u64) -> Self {
        Self((seed + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15))
    }

    pub fn below(&mut self, bound: i32) -> i32 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (((self.0 >> 48) as u32 * bound as u32) >> 16) as i32
    }

    pub fn percent(&mut self, chance: i32) -> bool {
        self.below(100) < chance
    }

    pub fn pick<T: Copy>(&mut self, from: &[T]) -> T {
        from[self.below(from.len() as i32) as usize]
    }
}

/// A container whose LZ77 stream is all literals.
pub fn container(body: &[u8]) -> Vec<u8> {
    let mut bytes = vec![0x11, 0xFF, 0xFF, 0xFF];
    bytes.extend((0x10 | (body.len() as u32) << 8).to_le_bytes());
    bytes.reserve_exact(body.len() + body.len().div_ceil(8));
    for group in body.chunks(8) {
        bytes.push(0);
        bytes.extend(group);
    }
    bytes
}

#[derive(Clone)]
pub struct Grid {
    pub width: i32,
    pub height: i32,
    pub cells: Vec<CellInfo>,
}

impl Grid {
    /// Open ground, one step high.
    pub fn flat(width: i32, height: i32) -> Self {
        let mut cell = CellInfo::default();
        cell.ground = Some(Surface::flat(STEP));
        let cells = vec![cell; (width * height) as usize];
        Self {
            width,
            height,
            cells,
        }
    }

    /// The terrain of a flat square with blocked cells. It is made without a grid, for which a console
    /// would have no room.
    pub fn walled(side: u16, mut is_wall: impl FnMut(i32, i32) -> bool) -> Terrain<'static> {
        let cells = i32::from(side).pow(2);
        let [low, high] = (cells as u16 * 2).to_le_bytes();
        let mut body = Vec::with_capacity(cells as usize * 2 + 6);
        body.extend([0, 0, low, high]);
        body.extend(
            (0..cells).flat_map(|n| [1, is_wall(n % i32::from(side), n / i32::from(side)).into()]),
        );
        body.extend([0, 0]);
        let stored = Stored {
            size: [side; 2],
            heights: container(&body),
            details: Vec::new(),
        };
        drop(body);
        let buffer = vec![0; Terrain::words(side, side)].leak();
        Terrain::new(Box::leak(Box::new(stored)).source(), buffer).unwrap()
    }

    /// Rows apart by spaces. A digit is a height in steps and `.` is a hole; `#` is blocked and
    /// `~` is water, both one step high.
    pub fn drawn(picture: &str) -> Self {
        let rows: Vec<_> = picture.split_whitespace().collect();
        let mut grid = Self::flat(rows[0].len() as i32, rows.len() as i32);
        for (cell, letter) in grid.cells.iter_mut().zip(rows.concat().chars()) {
            let mut ground = Surface::flat(letter.to_digit(10).unwrap_or(1) as i32 * STEP);
            ground.blocked = letter == '#';
            cell.ground = (letter != '.').then_some(ground);
            cell.water = letter == '~';
        }
        grid
    }

    /// Plateaus, ramps, bridges, fences, holes, water and blocked cells; `clutter` is a percentage.
    pub fn seeded(rng: &mut Rng, width: i32, height: i32, clutter: i32) -> Self {
        let mut grid = Self::flat(width, height);
        let area = width * height;
        for _ in 0..area / 30 {
            let (left, top, z) = (
                rng.below(width),
                rng.below(height),
                rng.pick(&[6, 12, 12, 15, 18, 24]),
            );
            for y in top..(top + 2 + rng.below(4)).min(height) {
                for x in left..(left + 2 + rng.below(4)).min(width) {
                    grid.ground(x, y).z = z;
                }
            }
        }
        for _ in 0..area * clutter / 100 {
            let (x, y, side) = (rng.below(width), rng.below(height), rng.pick(&Side::ALL));
            match rng.below(7) {
                0 => grid.ground(x, y).blocked = true,
                1 => grid.at(x, y).water = true,
                2 => grid.ground(x, y).fences[Side::East as usize] = true,
                3 => grid.ground(x, y).fences[Side::South as usize] = true,
                4 => *grid.at(x, y) = CellInfo::default(),
                _ => grid.ramp(x, y, side, rng.pick(&[6, 12, 18])),
            }
        }
        for _ in 0..=area / 120 {
            grid.seeded_bridge(rng);
        }
        grid
    }

    /// Two ramps up, a span, and two ramps down; the ramps are of earth or are decks themselves.
    fn seeded_bridge(&mut self, rng: &mut Rng) {
        let (length, breadth, along_x) =
            (6 + rng.below(3), rng.pick(&[1, 1, 2, 3]), rng.percent(50));
        let (size_x, size_y) = if along_x {
            (length, breadth)
        } else {
            (breadth, length)
        };
        let (left, top) = (
            rng.below(self.width - size_x),
            rng.below(self.height - size_y),
        );
        let [up, down, rail, other_rail] = if along_x {
            [Side::East, Side::West, Side::North, Side::South]
        } else {
            [Side::South, Side::North, Side::West, Side::East]
        };
        let (earth, railed) = (rng.percent(50), rng.percent(50));
        for (along, across) in (0..length).flat_map(|i| (0..breadth).map(move |j| (i, j))) {
            let (x, y) = if along_x {
                (left + along, top + across)
            } else {
                (left + across, top + along)
            };
            let from_end = along.min(length - 1 - along).min(2);
            let mut surface = Surface::flat(STEP + from_end * 16);
            let uphill = if along < 2 { up } else { down };
            surface.ramp = (from_end < 2).then_some(Ramp { uphill, rise: 16 });
            *self.at(x, y) = CellInfo::default();
            if earth && from_end < 2 {
                self.at(x, y).ground = Some(surface);
                continue;
            }
            surface.fences[rail as usize] = railed && across == 0;
            surface.fences[other_rail as usize] = railed && across == breadth - 1;
            let underside = surface.z - 4;
            self.at(x, y).ground = rng.percent(90).then_some(Surface::flat(STEP));
            self.at(x, y).deck = Some(Deck { surface, underside });
        }
    }

    pub fn get(&self, x: i32, y: i32) -> CellInfo {
        let inside = (0..self.width).contains(&x) && (0..self.height).contains(&y);
        if inside {
            self.cells[(y * self.width + x) as usize]
        } else {
            CellInfo::default()
        }
    }

    pub fn at(&mut self, x: i32, y: i32) -> &mut CellInfo {
        &mut self.cells[(y * self.width + x) as usize]
    }

    pub fn ground(&mut self, x: i32, y: i32) -> &mut Surface {
        self.at(x, y).ground.get_or_insert(Surface::flat(STEP))
    }

    pub fn ramp(&mut self, x: i32, y: i32, uphill: Side, rise: u8) {
        self.ground(x, y).ramp = Some(Ramp { uphill, rise });
    }

    /// A flat deck, 4 px thick.
    pub fn deck(&mut self, x: i32, y: i32, z: i32) -> &mut Surface {
        let deck = Deck {
            surface: Surface::flat(z),
            underside: z - 4,
        };
        &mut self.at(x, y).deck.insert(deck).surface
    }

    pub fn stored(&self) -> Stored {
        let packed = self.cells.iter().map(|cell| cell.pack(STEP as u8));
        let (pairs, details): (Vec<_>, Vec<_>) = packed
            .map(|(pair, detail)| (pair, detail.unwrap_or_default()))
            .unzip();
        let length = (pairs.len() as u16 * 2).to_le_bytes();
        Stored {
            size: [self.width as u16, self.height as u16],
            heights: container(&[&[0, 0], &length, pairs.as_flattened(), &[0, 0]].concat()),
            details,
        }
    }

    pub fn source(&self) -> TerrainSource<'static> {
        Box::leak(Box::new(self.stored())).source()
    }

    /// The terrain, in a buffer that started full of noise.
    pub fn terrain(&self) -> Terrain<'static> {
        let words = Terrain::words_with_sub_cells(self.width as u16, self.height as u16);
        Terrain::new(self.source(), vec![0xDEAD_BEEF; words].leak()).unwrap()
    }
}

/// A grid as the baker would store it.
pub struct Stored {
    size: [u16; 2],
    heights: Vec<u8>,
    details: Vec<CellDetail>,
}

impl Stored {
    /// Keeps only the first `bytes` of its heights.
    pub fn cut_short(mut self, bytes: usize) -> Self {
        self.heights.truncate(bytes);
        self
    }

    pub fn source(&self) -> TerrainSource<'_> {
        dimetric::internal::TerrainParts {
            width: self.size[0],
            height: self.size[1],
            step_height: STEP as u8,
            heights: &self.heights,
            details: &self.details,
            stacks: &[],
        }
        .source()
    }
}

pub fn cell(x: i32, y: i32) -> Cell {
    Cell::new(x as i16, y as i16)
}
