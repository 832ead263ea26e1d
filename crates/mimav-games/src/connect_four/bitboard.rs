//! Sets of cells as bits.
//!
//! A column takes seven bits, from the bottom up. The seventh is never set, so a shift cannot
//! carry a run of stones from one column into the next.

pub(super) const COLUMNS: u8 = 7;
pub(super) const ROWS: u32 = 6;
pub(super) const CELLS: u32 = COLUMNS as u32 * ROWS;
pub(super) const STRIDE: u32 = ROWS + 1;

/// The lowest cell of each column.
pub(super) const BOTTOM: u64 = ((1 << (STRIDE * COLUMNS as u32)) - 1) / ((1 << STRIDE) - 1);
const FIRST_COLUMN: u64 = (1 << ROWS) - 1;
pub(super) const BOARD: u64 = BOTTOM * FIRST_COLUMN;
/// The first, third and fifth rows.
pub(super) const ODD_ROWS: u64 = BOTTOM * 0b01_0101;

/// The steps along a row and the two diagonals.
pub(super) const SIDEWAYS: [u32; 3] = [STRIDE, STRIDE - 1, STRIDE + 1];

/// The cells of a column, from 1 to 7.
#[inline]
pub(super) const fn column_cells(column: u8) -> u64 {
    FIRST_COLUMN.wrapping_shl((column as u32).wrapping_sub(1).wrapping_mul(STRIDE))
}

/// The cells in which a stone would land.
#[inline]
pub(super) const fn playable(occupied: u64) -> u64 {
    (occupied + BOTTOM) & BOARD
}

/// Whether the set holds two cells or more.
#[inline]
pub(super) const fn several(cells: u64) -> bool {
    cells & cells.wrapping_sub(1) != 0
}

/// Whether four of the stones are in line.
#[inline]
pub(super) fn has_four(stones: u64) -> bool {
    let fours = |step: u32| {
        let pairs = stones & stones >> step;
        pairs & pairs >> (2 * step)
    };
    SIDEWAYS.into_iter().fold(fours(1), |found, step| found | fours(step)) != 0
}

/// The cells that lie higher than one of `cells`, in its column.
#[inline]
pub(super) const fn above(cells: u64) -> u64 {
    // With the spare bit as a stop, the subtraction marks each column up to its lowest cell.
    let stopped = cells | BOTTOM << ROWS;
    !(stopped ^ (stopped - BOTTOM)) & BOARD
}

/// The bits with the columns in reverse order.
pub(super) fn mirrored(bits: u64) -> u64 {
    let column = |index: u32| bits >> (index * STRIDE) & ((1 << STRIDE) - 1);
    (0..COLUMNS.into()).fold(0, |image, index| image << STRIDE | column(index))
}
