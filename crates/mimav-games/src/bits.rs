//! Sets of cells, with a bit for each cell.

use std::iter;

/// The members of a set, in ascending order.
#[inline(always)]
pub(crate) fn members(mut set: u64) -> impl Iterator<Item = u8> {
    iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros() as u8)?;
        set &= set - 1;
        Some(member)
    })
}

/// The number of members, signed so that it can be weighted.
#[inline(always)]
pub(crate) fn count(set: u64) -> i32 {
    set.count_ones() as i32
}

/// Swaps each bit of `mask` with the one `distance` higher. A few such swaps reflect a board.
#[inline(always)]
pub(crate) const fn delta_swap(set: u64, mask: u64, distance: u32) -> u64 {
    let differing = (set ^ set >> distance) & mask;
    set ^ differing ^ differing << distance
}
