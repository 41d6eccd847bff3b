//! The search's inner loop on the console: `cells.s`, as an overlay. Its readable twin is `expand.rs`,
//! and a ROM test compares the two.
#![expect(unsafe_code, reason = "calls into assembly")]

use super::links::{BOTH_WAYS, CLOSED, KNOWN, OPEN, TO_DECK};
use super::{BUCKET_ROOM, BUCKETS, Cells, Outcome, Stop, Tables};
use crate::kernel::Overlay;
use crate::path::area::Traveller;
use crate::path::cost::{Budget, WINDOW_CELLS, cycles};
use crate::terrain::{CellDetail, Terrain, bits};
use core::mem::offset_of;

const CODE_WORDS: usize = 424;

assembly!(
    "cells.s",
    CELLS_BYTES = CODE_WORDS * 4,
    CELLS_OPEN = OPEN,
    CELLS_BOTH_WAYS = BOTH_WAYS,
    CELLS_TO_DECK = TO_DECK,
    CELLS_KNOWN = KNOWN,
    CELLS_CLOSED = CLOSED,
    CELLS_BUCKET_ROOM = BUCKET_ROOM,
    CELLS_RESERVE = cycles::CELL_RESERVE,
    CELLS_NODE_CYCLES = cycles::CELL,
    CELLS_LINK_CYCLES = cycles::CELL_LINKS,
    CELLS_TOTAL = offset_of!(Job, cells.total),
    CELLS_GOAL = offset_of!(Job, cells.goal),
    CELLS_ROWS = words_at!(Job: cells.goal, cells.rows) + 4,
    CELLS_BUDGET = offset_of!(Job, budget),
    CELLS_NODES = offset_of!(Job, nodes),
    CELLS_BUCKETS = offset_of!(Job, buckets),
    CELLS_STACK = offset_of!(Job, stack),
    CELLS_STOP = offset_of!(Job, stop),
    CELLS_WINDOW = words_at!(Job: left, right, top, bottom, corner, width, terrain),
    CELLS_WIDTH = offset_of!(Job, width),
    CELLS_TERRAIN = offset_of!(Job, terrain),
    CELLS_DETAILS = offset_of!(Job, details),
    CELLS_STEP = offset_of!(Job, step),
    CELLS_HEIGHT = offset_of!(Job, height),
    CELLS_BARRED = offset_of!(Job, barred_by),
    CELLS_CLIMB = offset_of!(Job, climb),
    CELLS_DROP = offset_of!(Job, drop),
);

// The routine has these in its instructions.
const _: () = {
    assert!(offset_of!(Job, cells.lengths) == 0 && BUCKETS == 16 && size_of::<CellDetail>() == 12);
    assert!(offset_of!(CellDetail, deck) == 4 && offset_of!(CellDetail, deck_bits) == 8);
    assert!(bits::DETAIL == 0x1000 && bits::BLOCKED | bits::WATER | bits::OCCUPIED == 0x2300);
};

unsafe extern "C" {
    safe static dimetric_expand_cells: [u32; CODE_WORDS];
}

#[repr(C)]
struct Job {
    cells: Cells,
    budget: i32,
    nodes: *mut u32,
    buckets: *mut u16,
    /// The routine's own.
    stack: usize,
    /// What it returns: a row, or from −1 down another reason.
    stop: i32,
    /// The first and the last column and row of the window that are on the map.
    left: i32,
    right: i32,
    top: i32,
    bottom: i32,
    /// The index in the terrain of the window's corner, which may be outside it.
    corner: i32,
    width: i32,
    terrain: *const u16,
    /// Null if there are none.
    details: *const CellDetail,
    step: i32,
    height: i32,
    barred_by: u32,
    climb: i32,
    drop: i32,
}

/// Room for the routine on the stack.
pub(super) struct Routine(Overlay<CODE_WORDS>);

impl Routine {
    pub const EMPTY: Self = Self(Overlay::EMPTY);

    #[inline(always)]
    pub fn load(&mut self) {
        self.0.load(&dimetric_expand_cells);
    }

    /// See the twin. It must have been loaded.
    #[inline(always)]
    pub fn expand(
        &self,
        cells: &mut Cells,
        tables: &mut Tables,
        terrain: &Terrain,
        traveller: &Traveller,
        budget: &mut Budget,
    ) -> Stop {
        let ([x, y], walker) = (traveller.corner, &traveller.walker);
        assert!(tables.buckets.len() >= BUCKETS * BUCKET_ROOM);
        let mut job = Job {
            cells: *cells,
            budget: budget.0,
            nodes: tables.nodes.as_mut_ptr(),
            buckets: tables.buckets.as_mut_ptr(),
            stack: 0,
            stop: 0,
            left: (-x).max(0),
            right: (terrain.width - x).min(WINDOW_CELLS) - 1,
            top: (-y).max(0),
            bottom: (terrain.height - y).min(WINDOW_CELLS) - 1,
            corner: y * terrain.width + x,
            width: terrain.width,
            terrain: terrain.buffer.as_ptr(),
            details: terrain
                .details
                .first()
                .map_or(core::ptr::null(), |first| first),
            step: terrain.step_height,
            height: walker.height.into(),
            barred_by: walker.barred_by(),
            climb: walker.max_climb(),
            drop: walker.drop.into(),
        };
        // SAFETY: it gives up at a node that is not on the map, and makes no link out of the window. A
        // terrain has an entry for each cell, and details for each or for none.
        unsafe { self.0.call(&mut job) };
        (*cells, budget.0) = (job.cells, job.budget);
        match job.stop {
            -1 => Stop::OutOfBudget,
            -2 => Stop::Ended(Outcome::Done),
            -3 => Stop::Ended(Outcome::Unreachable),
            ..0 => Stop::Ended(Outcome::GivesUp),
            row => Stop::NeedsRow(row as usize),
        }
    }
}
