//! The rules, and the hints that speed up search.

use std::iter;
use std::ops::RangeInclusive;

use mimav_core::{Game, Outcome, Score, Side, Turn};

use super::bitboard::{BOARD, BOTTOM, CELLS, ROWS, STRIDE, mirrored, playable};
use super::position::ConnectFour;

/// Central columns lie on more lines, so they are tried first.
const CENTRE_FIRST: [u8; 7] = [4, 3, 5, 2, 6, 1, 7];

/// Multiplying by this takes each column's lowest bit to bit 56 plus the column's rank.
const GATHER: u64 = {
    let (mut factor, mut rank) = (0, 0);
    while rank < CENTRE_FIRST.len() {
        factor |= 1 << (56 + rank as u32 - (CENTRE_FIRST[rank] as u32 - 1) * STRIDE);
        rank += 1;
    }
    factor
};

/// The columns that hold one of the cells, the central ones first.
#[inline]
fn columns(cells: u64) -> impl Iterator<Item = u8> {
    // A carry marks each column that is not empty.
    let marks = (cells + BOARD) >> ROWS & BOTTOM;
    let mut ranks = marks.wrapping_mul(GATHER) >> 56 & 0x7f;
    iter::from_fn(move || {
        let column = CENTRE_FIRST.get(ranks.trailing_zeros() as usize)?;
        ranks &= ranks - 1;
        Some(*column)
    })
}

impl Game for ConnectFour {
    type Move = u8;

    #[inline]
    fn turn(&self) -> Turn {
        if self.is_won() {
            Turn::Over(Outcome::Win(self.mover().opponent()))
        } else if self.stones() == CELLS {
            Turn::Over(Outcome::Draw)
        } else {
            self.mover().into()
        }
    }

    #[inline]
    fn moves(&self) -> impl Iterator<Item = u8> + use<> {
        columns(playable(self.occupied))
    }

    #[inline(always)]
    fn play(&mut self, column: &u8) {
        self.drop_stone(*column);
    }

    #[inline(always)]
    fn undo(&mut self, column: &u8) {
        self.lift_stone(*column);
    }

    /// No two positions share a key: the sum shows each column's height and its stones.
    #[inline]
    fn key(&self) -> Option<u64> {
        Some(self.own + self.occupied)
    }

    /// Wins first, then blocks, then by the threats that a move makes or gives away, and the groups
    /// of four cells that it joins or spoils.
    #[inline(always)]
    fn priority(&self, column: &u8) -> i32 {
        self.column_priority(*column)
    }

    /// The cell in which the stone lands.
    #[inline]
    fn move_id(&self, column: &u8) -> Option<u16> {
        Some(self.landing(*column).trailing_zeros() as u16)
    }

    /// Whether the move completes a line or blocks one.
    #[inline]
    fn is_tactical(&self, column: &u8) -> bool {
        let [ours, theirs] = self.threats();
        (ours | theirs) & self.landing(*column) != 0
    }

    #[inline]
    fn is_threatened(&self) -> bool {
        self.threats()[1] & playable(self.occupied) != 0
    }

    #[inline(always)]
    fn sensible_moves(&self) -> impl Iterator<Item = u8> + use<> {
        columns(self.sensible_cells())
    }

    #[inline(always)]
    fn known_value(&self) -> RangeInclusive<Score> {
        let (worst, best) = self.value_bounds();
        if self.mover() == Side::Max { worst..=best } else { -best..=-worst }
    }

    #[inline]
    fn plies_left(&self) -> Option<u32> {
        Some(CELLS - self.stones())
    }

    fn canonical_key(&self) -> Option<u128> {
        self.key().map(|key| key.min(mirrored(key)).into())
    }
}
