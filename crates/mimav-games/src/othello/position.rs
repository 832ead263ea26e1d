//! The discs on the board.

use mimav_core::Side;

use super::bitboard::{flips, legal_squares};

/// The move of a player who cannot put down a disc.
pub const PASS: u8 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Board {
    /// The discs of the player to move, and of the opponent.
    pub(super) own: u64,
    pub(super) other: u64,
    /// Where the player to move may put a disc.
    pub(super) legal: u64,
    pub(super) mover: Side,
    pub(super) empties: u8,
    pub(super) is_over: bool,
}

impl Board {
    #[inline(always)]
    fn new(own: u64, other: u64, mover: Side, empties: u8) -> Self {
        let legal = legal_squares(own, other);
        let is_over = legal == 0 && legal_squares(other, own) == 0;
        Self { own, other, legal, mover, empties, is_over }
    }

    /// The discs of the mover and of the opponent, once the mover has taken `square`.
    #[inline(always)]
    pub(super) fn discs_after(&self, square: u8) -> (u64, u64) {
        let flips = flips(self.own, self.other, square);
        (self.own | flips | 1 << (square % 64), self.other ^ flips)
    }

    #[inline(always)]
    pub(super) fn after(&self, mv: u8) -> Self {
        let (own, other) = if mv == PASS { (self.own, self.other) } else { self.discs_after(mv) };
        Self::new(other, own, self.mover.opponent(), self.empties - u8::from(mv != PASS))
    }

    #[inline(always)]
    pub(super) fn empty(&self) -> u64 {
        !(self.own | self.other)
    }
}

/// What the owner of `own` wins by, if the game ends with so many squares empty.
#[inline(always)]
pub(super) fn final_margin(own: u64, empties: u8) -> i32 {
    let lead = 2 * own.count_ones() as i32 + i32::from(empties) - 64;
    lead + lead.signum() * i32::from(empties)
}

/// A game of Othello. A move is a square, from 0 for a1 and 7 for h1 to 63 for h8, or [`PASS`].
///
/// A line of an `.obf` file parses to its position, and `Display` draws the board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Othello {
    pub(super) board: Board,
    pub(super) earlier: Vec<Board>,
}

impl Othello {
    /// The usual start: black on e4 and d5, and white on d4 and e5.
    pub fn new() -> Self {
        Self::with_discs([1 << 28 | 1 << 35, 1 << 27 | 1 << 36], Side::Max)
    }

    /// The position with these discs of Max and of Min, which share no square.
    pub(super) fn with_discs(discs: [u64; 2], mover: Side) -> Self {
        let (own, other) = (discs[mover as usize], discs[mover.opponent() as usize]);
        let board = Board::new(own, other, mover, (own | other).count_zeros() as u8);
        Self { board, earlier: Vec::new() }
    }

    /// The squares that `side` holds, one bit a square.
    #[inline]
    pub fn discs(&self, side: Side) -> u64 {
        if side == self.board.mover { self.board.own } else { self.board.other }
    }

    /// The side to move, or that would be if the game went on.
    #[inline]
    pub fn mover(&self) -> Side {
        self.board.mover
    }
}

impl Default for Othello {
    fn default() -> Self {
        Self::new()
    }
}
