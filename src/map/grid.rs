//! What the assembly reads of a view. It cannot rely on how a slice is laid out, so these hold
//! addresses and lengths. Fields that it loads with one instruction are in that order.

use super::format::{Bucket, Mask, Pattern, Relief, Split, Strip, TileRow, ViewHeader};
use super::heights::PackedRelief;

fn address<T>(items: &[T]) -> usize {
    items.as_ptr().expose_provenance()
}

/// A view's relief and masks.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Grid {
    pub origin: [i32; 2],
    pub size: [usize; 2],
    pub relief: usize,
    pub patterns: usize,
    pub pattern_count: usize,
    pub splits: usize,
    pub split_count: usize,
    pub buckets: usize,
    pub masks: usize,
    pub mask_count: usize,
    pub packed: PackedGrid,
    /// The routines for this kind of view. Choosing by address costs a dock next to nothing.
    pub find_mask: FindMask,
    pub trace: Trace,
}

/// The routines of `occlusion`, which knows their arguments.
type FindMask = unsafe extern "C" fn(*const (), &Grid) -> u32;
pub(crate) type Trace = unsafe extern "C" fn(*const (), &Grid, *mut (), i32) -> u32;

#[expect(unsafe_code, reason = "names the assembly's routines")]
unsafe extern "C" {
    fn dimetric_find_mask(card: *const (), grid: &Grid) -> u32;
    fn dimetric_assume_mask(card: *const (), grid: &Grid) -> u32;
    fn dimetric_trace(card: *const (), grid: &Grid, columns: *mut (), corner: i32) -> u32;
    fn dimetric_trace_packed(card: *const (), grid: &Grid, columns: *mut (), corner: i32) -> u32;
}

impl Grid {
    /// `relief` and `buckets` cover `size` tiles.
    pub fn new(
        header: &ViewHeader,
        size: [usize; 2],
        relief: &[Relief],
        (patterns, splits): (&[Pattern], &[Split]),
        buckets: &[Bucket],
        masks: &[Mask],
        packed: Option<PackedGrid>,
    ) -> Self {
        let (find_mask, trace): (FindMask, Trace) = match packed {
            Some(_) => (dimetric_assume_mask, dimetric_trace_packed),
            None => (dimetric_find_mask, dimetric_trace),
        };
        Self {
            origin: header.origin.map(i32::from),
            size,
            relief: address(relief),
            patterns: address(patterns),
            pattern_count: patterns.len(),
            splits: address(splits),
            split_count: splits.len(),
            buckets: address(buckets),
            masks: address(masks),
            mask_count: masks.len(),
            packed: packed.unwrap_or_default(),
            find_mask,
            trace,
        }
    }

    /// The same, with a `trace` that gives up at once, or else with its own again.
    #[inline(always)]
    pub fn declining(self, declines: bool) -> Self {
        extern "C" fn decline(_: *const (), _: &Grid, _: *mut (), _: i32) -> u32 {
            u32::MAX
        }
        let trace: Trace = match self.packed.rows {
            _ if declines => decline,
            0 => dimetric_trace,
            _ => dimetric_trace_packed,
        };
        Self { trace, ..self }
    }

    /// The grid of a strip's rows, which the view's arrays must hold. It is only for tracing.
    pub fn of_strip(mut self, strip: Strip) -> Self {
        let (stored, count) = (usize::from(strip.stored), usize::from(strip.count));
        self.origin[1] += i32::from(strip.first) * 8;
        if self.packed.rows == 0 {
            self.relief += stored * self.size[0] * size_of::<Relief>();
            self.size[1] = count;
        } else {
            self.packed.rows += stored * size_of::<TileRow>();
            self.packed.row_count = count;
        }
        self
    }
}

/// The relief of a packed view.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct PackedGrid {
    pub rows: usize,
    pub row_count: usize,
    pub numbers: usize,
    pub number_count: usize,
    pub common: usize,
    pub starts: usize,
    pub rare: usize,
    pub rare_count: usize,
    pub shapes: usize,
    pub shape_count: usize,
    pub shape_bits: u32,
}

impl PackedGrid {
    pub fn new(rows: &[TileRow], relief: &PackedRelief) -> Self {
        Self {
            rows: address(rows),
            row_count: rows.len(),
            numbers: address(relief.numbers),
            number_count: relief.numbers.len(),
            common: address(relief.common),
            starts: address(relief.starts),
            rare: address(relief.rare),
            rare_count: relief.rare.len() >> (relief.shape_bits / 16),
            shapes: address(relief.shapes),
            shape_count: relief.shapes.len(),
            shape_bits: relief.shape_bits,
        }
    }
}
