//! What the two stages fill in, for the assembly and its twins alike.

/// One of a view's masks, and the corner of its square of the grid.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct MaskPlace {
    pub(super) index: u32,
    /// x above y.
    pub(super) corner: i32,
}

impl MaskPlace {
    pub const NONE: Self = Self {
        index: u32::MAX,
        corner: 0,
    };
}

/// Rows in a column of the stencil: a 64 px picture straddles nine tiles.
pub(crate) const STENCIL_ROWS: usize = 72;

/// A word for each row of each column of tiles, with all four bits set for a hidden pixel.
pub(crate) type Columns = [[u32; STENCIL_ROWS]; 9];
