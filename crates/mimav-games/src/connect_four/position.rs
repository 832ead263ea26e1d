//! The stones on the board.

use std::fmt;
use std::hash::{Hash, Hasher};

use mimav_core::Side;

use super::bitboard::{BOARD, CELLS, ODD_ROWS, column_cells, playable};
use super::completions::completions;

/// A position of Connect Four. Max plays X and begins. A move is a column, from 1 to 7.
///
/// A string of columns parses to the position that they lead to, and `Display` draws the board.
#[derive(Clone, Copy, Eq)]
pub struct ConnectFour {
    /// The stones of the player to move.
    pub(super) own: u64,
    pub(super) occupied: u64,
    played: u32,
    /// After each move so far, from index 2 on: the cells that complete a line for its player.
    /// Every hint needs these, and a move changes only one side's.
    completions: [u64; CELLS as usize + 2],
}

impl ConnectFour {
    /// The empty board.
    pub fn new() -> Self {
        Self { own: 0, occupied: 0, played: 0, completions: [0; _] }
    }

    /// How many stones have been played.
    #[inline]
    pub fn stones(&self) -> u32 {
        self.played
    }

    #[inline]
    pub(super) fn mover(&self) -> Side {
        if self.played.is_multiple_of(2) { Side::Max } else { Side::Min }
    }

    /// The stones of the player who has just moved.
    #[inline]
    pub(super) fn other(&self) -> u64 {
        self.own ^ self.occupied
    }

    /// The rows that fall to the mover as the board fills up: the odd ones to the first player, and
    /// the even ones to the second.
    #[inline]
    pub(super) fn own_rows(&self) -> u64 {
        if self.mover() == Side::Max { ODD_ROWS } else { !ODD_ROWS }
    }

    /// The cell in which a stone would land.
    #[inline]
    pub(super) fn landing(&self, column: u8) -> u64 {
        playable(self.occupied) & column_cells(column)
    }

    /// The empty cells that would complete a line: for the mover, and for the opponent.
    #[inline(always)]
    pub(super) fn threats(&self) -> [u64; 2] {
        let (at, empty) = (self.played as usize, BOARD ^ self.occupied);
        [self.completions[at] & empty, self.completions[at + 1] & empty]
    }

    /// Whether the player who has just moved has four in line.
    #[inline(always)]
    pub(super) fn is_won(&self) -> bool {
        self.completions[self.played as usize + 1] & self.other() != 0
    }

    #[inline(always)]
    pub(super) fn drop_stone(&mut self, column: u8) {
        let (cell, at) = (self.landing(column), self.played as usize);
        self.completions[at + 2] = self.completions[at] | completions(self.own | cell, cell);
        (self.own, self.occupied) = (self.other(), self.occupied | cell);
        self.played += 1;
    }

    #[inline(always)]
    pub(super) fn lift_stone(&mut self, column: u8) {
        let stack = self.occupied & column_cells(column);
        self.occupied ^= stack & !(stack >> 1);
        self.own = self.other();
        self.played -= 1;
    }
}

impl Default for ConnectFour {
    fn default() -> Self {
        Self::new()
    }
}

// The completions depend on the order of the moves, so a position is its stones alone.
impl PartialEq for ConnectFour {
    fn eq(&self, other: &Self) -> bool {
        (self.own, self.occupied) == (other.own, other.occupied)
    }
}

impl Hash for ConnectFour {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.own, self.occupied).hash(state);
    }
}

impl fmt::Debug for ConnectFour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ConnectFour {{ own: {:#x}, occupied: {:#x} }}", self.own, self.occupied)
    }
}
