//! The survey's two loops, as the host runs them. They are the readable twins of `survey.s`.

use super::{MARGIN, MAX_CELLS, Plain, Row};
use crate::path::window::{EAST, NORTH, SIDE, SOUTH, TILE, UNREACHED, WEST};
use crate::terrain::bits;

/// `cells` and `quarters` start at the first row's first cell; `quarters` may be empty.
/// Returns whether any cell has details.
pub(super) fn read_plain(rows: &mut [Row], cells: &[u16], quarters: &[u8], plain: &Plain) -> bool {
    let (climb, drop) = (i32::from(plain.climb), i32::from(plain.drop));
    let inside = ((1 << (2 * plain.columns)) - 1) << (2 * plain.first_column);
    let closed = |from: u32, fence: u32, to: u32| {
        let rise = (to & bits::HEIGHT) as i32 - (from & bits::HEIGHT) as i32;
        let refuses = |rise: i32| from & fence != 0 || rise > climb || -rise > drop;
        (u32::from(refuses(rise)), u32::from(refuses(-rise)))
    };
    for (y, row) in rows.iter_mut().enumerate() {
        *row = Row {
            solid: [!inside; 2],
            ..Row::OPEN
        };
        for x in 0..plain.columns {
            let (at, shift) = (y * plain.stride + x, 2 * (plain.first_column + x));
            let cell = u32::from(cells[at]);
            let barred = cell & u32::from(plain.barred_by) != 0 || cell & bits::HEIGHT == 0;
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
    rows.iter().any(|row| row.special != 0)
}

/// Writes a tile's nodes, from the first of `nodes` on, for a block of `size` sub-cells.
///
/// A block can move if every edge that it and its next place hold can be crossed: those across
/// the move in its direction, and those along it both ways, so that nobody walks astride a cliff.
pub(super) fn write_nodes(rows: &[Row; MAX_CELLS], size: usize, nodes: &mut [u16]) {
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
