//! What a search counts: the cost of a step, its reach, and the cycles that it may spend.

/// Cells along each side of the window that a search covers.
pub(super) const WINDOW_CELLS: i32 = 32;

/// The cost of a step to the next sub-cell along x or y.
pub(super) const STRAIGHT_COST: u16 = 2;

/// The cost of a diagonal step.
pub(super) const DIAGONAL_COST: u16 = 3;

/// The greatest cost that a search can count to.
pub(super) const MAX_COST: u16 = 4094;

/// Upper bounds on the cycles that each piece of work takes on the console.
pub(super) mod cycles {
    pub const CALL: i32 = 1500;
    pub const SURVEY: i32 = 8500;
    pub const MEND_ROW: i32 = 300;
    pub const MEND_CELL: i32 = 2600;
    pub const WRITE_TILE: i32 = 6500;
    pub const MARK_DECKS: i32 = 9000;
    pub const EXPAND: i32 = 800;
    /// For each node taken from the queue, and for each put in.
    pub const NODE: i32 = 176;
    pub const OFFER: i32 = 44;
    pub const RECOVER_ROW: i32 = 4000;
    pub const TRACE_TRY: i32 = 160;
    pub const STRAIGHTEN: i32 = 12_000;
    pub const OBSTRUCTION: i32 = 300;
    pub const OBSTRUCTED_SUB_CELL: i32 = 600;

    /// From cell to cell: each call, each node taken from the queue, each node's links, each clearing
    /// of more rows, and what is kept in hand for one node.
    pub const CELLS_CALL: i32 = 3000;
    pub const CELL: i32 = 560;
    pub const CELL_LINKS: i32 = 640;
    pub const CLEAR_CELLS: i32 = 2000;
    pub const CELL_RESERVE: i32 = 5120;
    /// Each move traced back, and its check for blocked sub-cells and for each obstruction.
    pub const TRACE_CELL: i32 = 1800;
    pub const CHECK_CELLS: i32 = 700;
    pub const CHECK_OBSTRUCTION: i32 = 80;

    /// On a lattice: each node expanded or traced, each move tried, and each floor looked at for
    /// the first time, plain or not.
    pub const LATTICE_NODE: i32 = 2600;
    pub const LATTICE_MOVE: i32 = 1100;
    pub const PLAIN_LINKS: i32 = 700;
    pub const LINKS: i32 = 4500;
    /// A page of nodes cleared or scanned.
    pub const PAGE: i32 = 3000;
    /// What is kept in hand before a node is begun, since its cost is known only afterwards.
    pub const LATTICE_RESERVE: i32 = 20_000;
}

/// The cycles left for one call.
pub(super) struct Budget(pub i32);

impl Budget {
    /// What is left for the work of a call that is given `budget`.
    pub fn of_call(budget: u32) -> Self {
        Self(budget.clamp(super::MIN_BUDGET, i32::MAX as u32) as i32 - cycles::CALL)
    }
    #[inline(always)]
    pub fn spend(&mut self, cycles: i32) -> Option<()> {
        (self.0 >= cycles).then(|| self.0 -= cycles)
    }
}
