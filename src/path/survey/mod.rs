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

#[cfg(gba)]
mod asm;
#[cfg(not(gba))]
mod rows;

#[cfg(gba)]
use asm::{read_plain, write_nodes};
#[cfg(not(gba))]
use rows::{read_plain, write_nodes};

use super::area::{Area, Traveller};
use super::cost::{Budget, WINDOW_CELLS, cycles};
use super::site::Site;
use super::window::{PLANE, SIDE, TILE, UNREACHED, Window};
use crate::motion::{Edge, Walker};
use crate::terrain::{Floor, Level, Side, Terrain, bits, limit};

const TILE_CELLS: i32 = TILE as i32 / 2;
pub(crate) const MAX_CELLS: usize = 12;
/// Sub-cells before the tile's first.
const MARGIN: usize = 2;

/// The cells along a survey's side, for a block of `size`.
const fn count(size: i32) -> i32 {
    TILE_CELLS + 2 + (size - 1) / 2
}

/// One row of cells. Each cell has two bits of each mask.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Row {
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
    const SOLID: Self = Self {
        solid: [!0; 2],
        ..Self::OPEN
    };
}

/// What `read_plain` needs to know of the map and the walker. `survey.s` knows this layout.
#[repr(C)]
pub(crate) struct Plain {
    /// Cells in a row of the map.
    pub stride: usize,
    /// The cells to read in each row, and the first one's place in a [`Row`].
    pub columns: usize,
    pub first_column: usize,
    /// The flags that keep the walker out, and its drop and climb in whole steps.
    barred_by: u16,
    drop: u8,
    climb: u8,
}

pub(super) struct Survey {
    tile: usize,
    /// The map's cell at bit 0 of the first row.
    origin: [i32; 2],
    /// The first row that is inside both the map and the window, and the cells of a row that are.
    first_row: usize,
    inside: u32,
    /// The rows before this one are still to be mended.
    unmended: usize,
    /// The next cell to mend in the last of them.
    column: i32,
    has_decks: bool,
    /// The obstructions before this one have been closed.
    obstructed: u16,
    rows: [Row; MAX_CELLS],
}

impl Survey {
    pub const EMPTY: Self = Self {
        tile: 0,
        origin: [0; 2],
        first_row: 0,
        inside: 0,
        unmended: 0,
        column: 0,
        has_decks: false,
        obstructed: 0,
        rows: [Row::OPEN; MAX_CELLS],
    };

    pub fn choose(&mut self, tile: usize) {
        (self.tile, self.column, self.obstructed) = (tile, 0, 0);
    }

    #[inline(always)]
    pub const fn needs_mending(&self) -> bool {
        self.unmended > self.first_row
    }

    fn is_top(&self) -> bool {
        self.tile >= 16
    }

    /// Fills the rows as if no cell had details.
    #[inline(never)]
    pub fn read(&mut self, terrain: &Terrain<'_>, traveller: &Traveller) {
        let count = count(traveller.size);
        let clip = |axis: usize, tile: usize, map: i32| {
            let corner = traveller.corner[axis];
            let origin = corner + (tile % 4) as i32 * TILE_CELLS - 1;
            let first = limit(corner.max(0) - origin, 0, count);
            let end = limit(map.min(corner + WINDOW_CELLS) - origin, first, count);
            (origin, first as usize, end as usize)
        };
        let (x, first_column, end_column) = clip(0, self.tile, terrain.width);
        let (y, first_row, mut end_row) = clip(1, self.tile / 4, terrain.height);
        let first = terrain.index(x + first_column as i32, y + first_row as i32);
        let mut detailed = false;
        if let Some(first) = first.filter(|_| first_column < end_column && first_row < end_row) {
            let plain = Plain {
                stride: terrain.width as usize,
                columns: end_column - first_column,
                first_column,
                barred_by: traveller.walker.barred_by() as u16,
                drop: traveller.drop_steps,
                climb: traveller.climb_steps,
            };
            let quarters = terrain.quarters().get(first..).unwrap_or(&[]);
            detailed = read_plain(
                &mut self.rows[first_row..end_row],
                &terrain.buffer[first..],
                quarters,
                &plain,
            );
        } else {
            end_row = first_row;
        }
        if end_row - first_row != count as usize {
            self.rows[..first_row].fill(Row::SOLID);
            self.rows[end_row..count as usize].fill(Row::SOLID);
        }
        self.inside = (1 << (2 * end_column)) - (1 << (2 * first_column));
        (self.origin, self.first_row, self.has_decks) = ([x, y], first_row, false);
        self.unmended = if detailed || traveller.is_home_closed {
            end_row
        } else {
            first_row
        };
    }

    /// Corrects the cells with details and the walker's own, from the last row to the first.
    #[inline(never)]
    pub fn mend(
        &mut self,
        terrain: &Terrain<'_>,
        traveller: &Traveller,
        budget: &mut Budget,
    ) -> Option<()> {
        while self.needs_mending() {
            let index = self.unmended - 1;
            if self.column == 0 {
                budget.spend(cycles::MEND_ROW)?;
                if traveller.is_home_closed {
                    self.open_own_cells(traveller, index);
                }
            }
            let mut cells = self.rows[index].special >> (2 * self.column);
            while cells != 0 {
                if cells & 1 != 0 {
                    budget.spend(cycles::MEND_CELL)?;
                    self.mend_cell(terrain, traveller, index);
                }
                (cells, self.column) = (cells >> 2, self.column + 1);
            }
            (self.unmended, self.column) = (index, 0);
        }
        Some(())
    }

    /// Closes the sub-cells that obstructions stand on.
    #[inline(never)]
    pub fn obstruct(
        &mut self,
        site: &Site<'_>,
        traveller: &Traveller,
        budget: &mut Budget,
    ) -> Option<()> {
        let first = self.origin.map(|cell| 2 * cell);
        let surveyed = Area {
            first,
            last: first.map(|at| at + 2 * count(traveller.size) - 1),
        };
        while let Some(obstruction) = site.obstructions.get(usize::from(self.obstructed)) {
            let area = obstruction.area();
            let clip = |axis: usize| {
                area.first[axis].max(first[axis])..area.last[axis].min(surveyed.last[axis]) + 1
            };
            let (columns, rows) = (clip(0), clip(1));
            budget.spend(
                cycles::OBSTRUCTION
                    + (columns.len() * rows.len()).min(25) as i32 * cycles::OBSTRUCTED_SUB_CELL,
            )?;
            for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
                let floor = site.terrain.floor(x >> 1, y >> 1, self.is_top());
                if floor.is_some_and(|floor| obstruction.bars(&floor, &traveller.walker)) {
                    let row = (y - first[1]) as usize;
                    self.rows[row / 2].solid[row % 2] |= 1 << (x - first[0]);
                }
            }
            self.obstructed += 1;
        }
        Some(())
    }

    /// The cells of a row that an area touches, and that are not wholly open.
    fn closed_cells(&self, area: Area, index: usize) -> u32 {
        let (Area { first, last }, y) = (area, self.origin[1] + index as i32);
        if y < first[1] >> 1 || y > last[1] >> 1 {
            return 0;
        }
        let bit = |x: i32| 1u32 << (2 * limit(x - self.origin[0], 0, MAX_CELLS as i32));
        let solid = self.rows[index].solid[0] | self.rows[index].solid[1];
        let closed = ((solid | solid >> 1) & 0x5555_5555) * 3;
        (bit((last[0] >> 1) + 1) - bit(first[0] >> 1)) & closed & self.inside
    }

    /// Has the walker's own cells and its goal's mended, since they are closed to everyone else.
    #[cold]
    fn open_own_cells(&mut self, traveller: &Traveller, index: usize) {
        let goal = traveller.taken_goal.map(|at| 2 * i32::from(at));
        let goal = Area {
            first: goal,
            last: goal,
        };
        self.rows[index].special |=
            self.closed_cells(traveller.home_area, index) | self.closed_cells(goal, index);
    }

    /// Redoes the current cell of a row, and its edges.
    #[inline(never)]
    fn mend_cell(&mut self, terrain: &Terrain<'_>, traveller: &Traveller, index: usize) {
        let (x, y, top) = (
            self.origin[0] + self.column,
            self.origin[1] + index as i32,
            self.is_top(),
        );
        let (half, both) = (1 << (2 * self.column), 3 << (2 * self.column));
        let floor = terrain.floor(x, y, top);
        let row = &mut self.rows[index];
        // A deck with no ground under it still needs its portals.
        let has_deck = match &floor {
            Some(floor) => floor.level != Level::Ground || floor.is_under_deck(),
            None => terrain.floor(x, y, true).is_some(),
        };
        self.has_decks |= has_deck;
        put(&mut row.special, both, has_deck);
        let floor = floor.filter(|floor| traveller.may_stand_on([x, y], floor));
        put(&mut row.solid[0], both, floor.is_none());
        put(&mut row.solid[1], both, floor.is_none());
        let Some(floor) = floor else { return };
        if terrain.has_blocked_quarter(x, y) {
            for (right, lower) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
                let free =
                    traveller.is_sub_cell_free(terrain, x * 2 + right, y * 2 + lower, floor.level);
                put(&mut row.solid[lower as usize], half << right, !free);
            }
        }

        let walker = &traveller.walker;
        let (west, east) = refusals(terrain, walker, &floor, Side::West, [x - 1, y], top);
        put(&mut row.no_west, half, west);
        put(&mut row.no_east, half, east);
        let (north, south) = refusals(terrain, walker, &floor, Side::North, [x, y - 1], top);
        put(&mut row.no_north, both, north);
        put(&mut row.no_south, both, south);
        // A neighbour with details mends its own west and north edges.
        if terrain.raw(x + 1, y) & bits::DETAIL == 0 {
            let (east, west) = refusals(terrain, walker, &floor, Side::East, [x + 1, y], top);
            put(&mut row.no_east, half << 2, east);
            put(&mut row.no_west, half << 2, west);
        }
        if terrain.raw(x, y + 1) & bits::DETAIL == 0
            && let Some(row) = self.rows.get_mut(index + 1)
        {
            let (south, north) = refusals(terrain, walker, &floor, Side::South, [x, y + 1], top);
            put(&mut row.no_south, both, south);
            put(&mut row.no_north, both, north);
        }
    }

    /// Writes the tile's nodes, and its portals.
    #[inline(never)]
    pub fn write(&mut self, window: &mut Window, size: i32, budget: &mut Budget) -> Option<()> {
        let marks_decks = self.has_decks || self.is_top();
        budget.spend(cycles::WRITE_TILE + if marks_decks { cycles::MARK_DECKS } else { 0 })?;
        let (column, first_row) = (self.tile % 4, self.tile / 4 % 4 * TILE);
        let first = self.tile / 16 * PLANE + first_row * SIDE + column * TILE;
        write_nodes(&self.rows, size as usize, &mut window.nodes[first..]);
        window.surveyed |= 1 << self.tile;
        if marks_decks {
            self.mark_decks(window, size, [column, first_row, first]);
        }
        Some(())
    }

    /// `first` is the tile's first node.
    #[inline(never)]
    fn mark_decks(&self, window: &mut Window, size: i32, [column, first_row, first]: [usize; 3]) {
        // The nodes whose blocks touch a deck, in the tile's rows and one more on each side.
        let mut touching = [0; TILE + 2];
        for (index, row) in self.rows.iter().enumerate().take(count(size) as usize) {
            if row.special != 0 {
                let wide = (0..size).fold(0, |wide, shift| wide | row.special >> shift);
                let first = (2 * index + 2).saturating_sub(MARGIN + size as usize);
                let end = (2 * index + 3 - MARGIN).min(TILE + 2);
                touching[first..end]
                    .iter_mut()
                    .for_each(|nodes| *nodes |= wide);
            }
        }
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
    }
}

#[inline(always)]
const fn put(mask: &mut u32, bits: u32, set: bool) {
    *mask = if set { *mask | bits } else { *mask & !bits };
}

/// Whether the walker is refused on its way from `floor` to the cell on `side`, and on its way back.
#[inline(always)]
fn refusals(
    terrain: &Terrain<'_>,
    walker: &Walker,
    floor: &Floor,
    side: Side,
    [x, y]: [i32; 2],
    top: bool,
) -> (bool, bool) {
    let judge = |other: &Floor| {
        let edge = Edge::new(floor, side, other);
        (!walker.crosses(&edge), !walker.crosses(&edge.reversed()))
    };
    match terrain.raw(x, y) {
        h @ 1..=bits::HEIGHT => judge(&Floor::open([h as i32 * terrain.step_height, 0, 0])),
        _ => terrain
            .floor(x, y, top)
            .map_or((true, true), |other| judge(&other)),
    }
}
