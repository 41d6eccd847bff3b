//! Works out, for one walker, the ways out of each node of a tile.
//!
//! The cells of the tile and its margin become rows of bits, one bit a sub-cell, so that a whole
//! row of nodes is tested against the walker's size at once. Plain cells take a fast loop; those
//! with details are then mended one by one, by the rules that movement uses.
//!
//! ```text
//!   bit    0 1 │ 2 … 17 │ 18 … 23
//!       margin │  tile  │ margin, as far as the walker's block reaches
//! ```

use super::area::Traveller;
use super::window::{EAST, NORTH, PLANE, SIDE, SOUTH, TILE, UNREACHED, WEST, Window};
use super::{Budget, WINDOW_CELLS, cycles};
use crate::motion::Edge;
use crate::terrain::{Floor, Level, Side, Terrain, bits};

const TILE_CELLS: i32 = TILE as i32 / 2;
const MAX_CELLS: usize = 12;
/// Sub-cells before the tile's first.
const MARGIN: usize = 2;

/// One row of cells. Each cell has two bits of each mask.
#[derive(Clone, Copy)]
#[repr(C)]
struct Row {
    /// Sub-cells that cannot be stood on, in the upper and the lower half of the row.
    solid: [u32; 2],
    /// Edges that cannot be crossed that way. Each is on the sub-cell just east of the edge.
    no_east: u32,
    no_west: u32,
    /// The same for the edges between this row and the one before.
    no_south: u32,
    no_north: u32,
    /// Cells with details; after mending, those with decks.
    special: u32,
}

impl Row {
    const OPEN: Self = Self {
        solid: [0; 2],
        no_east: 0,
        no_west: 0,
        no_south: 0,
        no_north: 0,
        special: 0,
    };
}

pub(super) struct Survey {
    tile: usize,
    /// The map's cell at bit 0 of the first row.
    origin: [i32; 2],
    /// The rows that are inside both the map and the window, and their cells that are.
    first_row: usize,
    end_row: usize,
    inside: u32,
    /// How many rows, from the last, have been mended.
    mended: usize,
    has_decks: bool,
    rows: [Row; MAX_CELLS],
}

impl Survey {
    pub const EMPTY: Self = Self {
        tile: 0,
        origin: [0; 2],
        first_row: 0,
        end_row: 0,
        inside: 0,
        mended: 0,
        has_decks: false,
        rows: [Row::OPEN; MAX_CELLS],
    };

    pub fn choose(&mut self, tile: usize) {
        self.tile = tile;
    }

    fn is_top(&self) -> bool {
        self.tile >= 16
    }

    /// Fills the rows as if no cell had details.
    pub fn read(&mut self, terrain: &Terrain<'_>, traveller: &Traveller) {
        let count = TILE_CELLS + 2 + (traveller.size - 1) / 2;
        let clip = |axis: usize, tile: usize, map: i32| {
            let corner = traveller.corner[axis];
            let origin = corner + (tile % 4) as i32 * TILE_CELLS - 1;
            let first = (corner.max(0) - origin).clamp(0, count);
            let end = (map.min(corner + WINDOW_CELLS) - origin).clamp(first, count);
            (origin, first as usize, end as usize)
        };
        let (x, first_column, end_column) = clip(0, self.tile, terrain.width);
        let (y, first_row, end_row) = clip(1, self.tile / 4, terrain.height);
        (self.origin, self.first_row, self.end_row) = ([x, y], first_row, end_row);
        self.inside = (1 << (2 * end_column)) - (1 << (2 * first_column));
        (self.mended, self.has_decks) = (0, false);
        let first = terrain.index(x + first_column as i32, y + first_row as i32);
        let Some(first) = first.filter(|_| self.inside != 0) else {
            self.end_row = first_row;
            return;
        };
        let walker = traveller.walker;
        read_plain(
            &mut self.rows[first_row..end_row],
            &terrain.buffer[first..],
            terrain.quarters().get(first..).unwrap_or(&[]),
            &Plain {
                stride: terrain.width as usize,
                first_column,
                columns: end_column - first_column,
                step: terrain.step_height,
                climb: walker.max_climb(),
                drop: walker.drop.into(),
                barred_by: walker.barred_by(),
            },
        );
    }

    /// Corrects the cells with details and the walker's own, from the last row to the first.
    pub fn mend(
        &mut self,
        terrain: &Terrain<'_>,
        traveller: &Traveller,
        budget: &mut Budget,
    ) -> Option<()> {
        while self.first_row + self.mended < self.end_row {
            let index = self.end_row - 1 - self.mended;
            let y = self.origin[1] + index as i32;
            let detailed = self.rows[index].special;
            let above = if index > self.first_row {
                self.rows[index - 1].special
            } else {
                0
            };
            let home = self.home_cells(terrain, traveller, y);
            let mut cells = (detailed | detailed << 2 | above | home) & self.inside;
            if cells != 0 {
                budget
                    .spend(cycles::MEND_ROW + cells.count_ones() as i32 / 2 * cycles::MEND_CELL)?;
                self.rows[index].special = 0;
                let mut column = 0;
                while cells != 0 {
                    if cells & 1 != 0 {
                        self.mend_cell(terrain, traveller, column, index);
                    }
                    (cells, column) = (cells >> 2, column + 1);
                }
            }
            self.mended += 1;
        }
        Some(())
    }

    /// The cells of row `y` where the walker starts, if something there might be closed.
    #[inline(always)]
    fn home_cells(&self, terrain: &Terrain<'_>, traveller: &Traveller, y: i32) -> u32 {
        let area = &traveller.home_area;
        if y < area.first[1] >> 1 || y > area.last[1] >> 1 {
            return 0;
        }
        let row = &self.rows[(y - self.origin[1]) as usize];
        let solid = row.solid[0] | row.solid[1];
        let columns = match terrain.has_sub_cells {
            true => area.first[0] >> 1..=area.last[0] >> 1,
            false => traveller.home[0]..=traveller.home[0],
        };
        columns
            .map(|x| x - self.origin[0])
            .filter(|column| (0..MAX_CELLS as i32).contains(column))
            .map(|column| 3 << (2 * column))
            .filter(|cell| cell & solid != 0)
            .sum()
    }

    /// Redoes one cell, and its edges with the cells to the west and the north.
    fn mend_cell(
        &mut self,
        terrain: &Terrain<'_>,
        traveller: &Traveller,
        column: i32,
        index: usize,
    ) {
        let (x, y, top) = (
            self.origin[0] + column,
            self.origin[1] + index as i32,
            self.is_top(),
        );
        let (half, both) = (1 << (2 * column), 3 << (2 * column));
        let row = &mut self.rows[index];
        let set =
            |mask: &mut u32, bits: u32, on: bool| *mask = *mask & !bits | if on { bits } else { 0 };
        row.solid = row.solid.map(|solid| solid | both);
        let Some(floor) = terrain.floor(x, y, top) else {
            // A deck with no ground under it still needs its portals.
            if terrain.floor(x, y, true).is_some() {
                row.special |= both;
                self.has_decks = true;
            }
            return;
        };
        if floor.level == Level::Deck || floor.is_under_deck() {
            row.special |= both;
            self.has_decks = true;
        }
        if traveller.may_stand_on([x, y], &floor) {
            for (lower, solid) in row.solid.iter_mut().enumerate() {
                *solid &= !both;
                for right in (0..2).take_while(|_| terrain.has_sub_cells) {
                    if !traveller.is_sub_cell_free(
                        terrain,
                        x * 2 + right,
                        y * 2 + lower as i32,
                        floor.level,
                    ) {
                        *solid |= half << right;
                    }
                }
            }
        }
        let crossings = |from: Option<Floor>, side| {
            from.map_or((false, false), |from| {
                let edge = Edge::new(&from, side, &floor);
                (
                    traveller.walker.crosses(&edge),
                    traveller.walker.crosses(&edge.reversed()),
                )
            })
        };
        let (east, west) = crossings(terrain.floor(x - 1, y, top), Side::East);
        set(&mut row.no_east, half, !east);
        set(&mut row.no_west, half, !west);
        let (south, north) = crossings(terrain.floor(x, y - 1, top), Side::South);
        set(&mut row.no_south, both, !south);
        set(&mut row.no_north, both, !north);
    }

    /// Writes the tile's nodes, and its portals.
    pub fn write(&mut self, window: &mut Window, size: i32, budget: &mut Budget) -> Option<()> {
        let marks_decks = self.has_decks || self.is_top();
        budget.spend(cycles::WRITE_TILE + if marks_decks { cycles::MARK_DECKS } else { 0 })?;
        for (index, row) in self.rows.iter_mut().enumerate() {
            if (self.first_row..self.end_row).contains(&index) {
                row.solid = [row.solid[0] | !self.inside, row.solid[1] | !self.inside];
            } else {
                (row.solid, row.special) = ([!0; 2], 0);
            }
        }
        let (column, first_row) = (self.tile % 4, self.tile / 4 % 4 * TILE);
        let first = self.tile / 16 * PLANE + first_row * SIDE + column * TILE;
        write_nodes(&self.rows, size as usize, &mut window.nodes[first..]);
        window.surveyed |= 1 << self.tile;
        if !marks_decks {
            return Some(());
        }

        // The nodes whose blocks touch a deck, in the tile's rows and one more on each side.
        let touching: [u32; TILE + 2] = core::array::from_fn(|y| {
            let rows = (y + MARGIN - 1) / 2..=(y + MARGIN + size as usize - 2) / 2;
            let decks = self.rows[rows]
                .iter()
                .fold(0, |decks, row| decks | row.special);
            (1..size).fold(decks, |wide, shift| wide | decks >> shift)
        });
        for y in 0..TILE {
            let near = touching[y] | touching[y + 1] | touching[y + 2];
            let near = (near | near << 1 | near >> 1) >> MARGIN;
            window.portals[first_row + y][column] = (near & !(touching[y + 1] >> MARGIN)) as u16;
            // Beyond the portals the upper plane only repeats the lower one.
            if self.is_top() {
                let nodes = &mut window.nodes[first + y * SIDE..][..TILE];
                for (x, node) in nodes.iter_mut().enumerate() {
                    if near >> x & 1 == 0 {
                        *node = UNREACHED as u16;
                    }
                }
            }
        }
        window.bridged |= 1 << (self.tile % 16);
        Some(())
    }
}

/// What [`read_plain`] needs to know of the map and the walker.
struct Plain {
    stride: usize,
    first_column: usize,
    columns: usize,
    step: i32,
    climb: i32,
    drop: i32,
    barred_by: u32,
}

/// `cells` and `quarters` start at the first row's first cell; `quarters` may be empty.
fn read_plain(rows: &mut [Row], cells: &[u16], quarters: &[u8], plain: &Plain) {
    let closed = |from: u32, fence: u32, to: u32| {
        let rise = ((to & bits::HEIGHT) as i32 - (from & bits::HEIGHT) as i32) * plain.step;
        let refuses = |rise: i32| from & fence != 0 || rise > plain.climb || -rise > plain.drop;
        (u32::from(refuses(rise)), u32::from(refuses(-rise)))
    };
    for (y, row) in rows.iter_mut().enumerate() {
        *row = Row::OPEN;
        for x in 0..plain.columns {
            let (at, shift) = (y * plain.stride + x, 2 * (plain.first_column + x));
            let cell = u32::from(cells[at]);
            let barred = cell & plain.barred_by != 0 || cell & bits::HEIGHT == 0;
            let solid = if barred {
                15
            } else {
                quarters.get(at).map_or(0, |&it| u32::from(it))
            };
            row.solid[0] |= (solid & 3) << shift;
            row.solid[1] |= (solid >> 2 & 3) << shift;
            row.special |= (u32::from(cell & bits::DETAIL != 0) * 3) << shift;
            if x > 0 {
                let (east, west) = closed(cells[at - 1].into(), bits::FENCE_EAST, cell);
                row.no_east |= east << shift;
                row.no_west |= west << shift;
            }
            if y > 0 {
                let (south, north) =
                    closed(cells[at - plain.stride].into(), bits::FENCE_SOUTH, cell);
                row.no_south |= (south * 3) << shift;
                row.no_north |= (north * 3) << shift;
            }
        }
    }
}

/// Writes a tile's nodes, from the first of `nodes` on, for a block of `size` sub-cells.
///
/// A block can move if every edge that it and its next place hold can be crossed: those across
/// the move in its direction, and those along it both ways, so that nobody walks astride a cliff.
fn write_nodes(rows: &[Row; MAX_CELLS], size: usize, nodes: &mut [u16]) {
    let solid = |y: usize| rows[y / 2].solid[y % 2];
    // The steps that fail between each sub-cell of row `y` and the next: forwards, and back.
    let across = |y: usize| {
        let row = &rows[y / 2];
        [row.no_east, row.no_west].map(|closed| solid(y) | (solid(y) | closed) >> 1)
    };
    let down = |y: usize| {
        let next = if y % 2 == 1 {
            &rows[y / 2 + 1]
        } else {
            &Row::OPEN
        };
        [next.no_south, next.no_north].map(|closed| solid(y) | solid(y + 1) | closed)
    };
    // Whether any step fails in a rectangle of them.
    let any = |steps: &dyn Fn(usize) -> [u32; 2], y: usize, wide: usize, high: usize| {
        let mut failed = [0; 2];
        for row in (y..y + high).map(steps) {
            for shift in 0..wide {
                failed = [failed[0] | row[0] >> shift, failed[1] | row[1] >> shift];
            }
        }
        failed
    };
    let moves = |[forwards, back]: [u32; 2], along: [u32; 2]| {
        [forwards, back].map(|failed| !(failed | along[0] | along[1]))
    };
    let vertical = |y| {
        moves(
            any(&down, y, size, size),
            any(&across, y, size - 1, size + 1),
        )
    };
    let mut north = vertical(MARGIN - 1)[1];
    for y in 0..TILE {
        let at = y + MARGIN;
        let [east, west] = moves(
            any(&across, at, size, size),
            any(&down, at, size + 1, size - 1),
        );
        let [south, next_north] = vertical(at);
        for (x, node) in nodes[y * SIDE..][..TILE].iter_mut().enumerate() {
            let exit = |open: u32, bit: u32| (open >> (x + MARGIN) & 1) * bit;
            let exits =
                exit(north, NORTH) | exit(east, EAST) | exit(south, SOUTH) | exit(west << 1, WEST);
            *node = (UNREACHED | exits) as u16;
        }
        north = next_north;
    }
}
