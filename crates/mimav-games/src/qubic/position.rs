//! The stones on the board.

use mimav_core::Side;

use super::lines::{LineCounts, Tally};
use crate::bits::members;

/// A Qubic position. Max plays X and begins; a move is the index of a free cell.
///
/// Moves can still be listed, played and undone after a line is complete, so a wrapper can play on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Qubic {
    pub(super) stones: [u64; 2],
    pub(super) mover: Side,
    pub(super) lines: LineCounts,
}

impl Qubic {
    /// The empty board.
    pub const fn new() -> Self {
        Self { stones: [0; 2], mover: Side::Max, lines: LineCounts::EMPTY }
    }

    /// The position with these stones of Max and of Min, which are those of a real position.
    pub(super) fn with_stones(stones: [u64; 2]) -> Self {
        let mut lines = LineCounts::EMPTY;
        for side in [Side::Max, Side::Min] {
            members(stones[side as usize]).for_each(|cell| lines.add(side, cell));
        }
        let even = stones[0].count_ones() == stones[1].count_ones();
        Self { stones, mover: if even { Side::Max } else { Side::Min }, lines }
    }

    /// The cells that `side` holds, one bit a cell.
    #[inline]
    pub fn stones(&self, side: Side) -> u64 {
        self.stones[side as usize]
    }

    /// The free cells, one bit a cell.
    #[inline]
    pub fn free(&self) -> u64 {
        !(self.stones[0] | self.stones[1])
    }

    /// The side that places the next stone, or would if the game went on.
    #[inline]
    pub fn mover(&self) -> Side {
        self.mover
    }

    /// How many lines `side` has completed.
    #[inline]
    pub fn complete_lines(&self, side: Side) -> u32 {
        self.tally().fours(side).into()
    }

    /// Max's points minus Min's, where a line with 1, 2 or 3 stones of one side and none of the
    /// other is worth 1, 5 or 50 to that side. A complete line counts nothing here.
    #[inline]
    pub fn line_score(&self) -> i32 {
        self.tally().score()
    }

    #[inline]
    pub(super) fn tally(&self) -> Tally {
        self.lines.tally
    }

    /// The tally if the mover took the free `cell`.
    #[inline(always)]
    pub(super) fn tally_after(&self, cell: u8) -> Tally {
        self.lines.tally_after(self.mover, cell)
    }
}

impl Default for Qubic {
    fn default() -> Self {
        Self::new()
    }
}
