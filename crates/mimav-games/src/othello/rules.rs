//! The rules, and the hints that speed up search.

use std::iter;
use std::ops::RangeInclusive;

use mimav_core::{Game, Outcome, Score, SeededRng, Side, Turn};

use super::bitboard::{CORNERS, images};
use super::notation;
use super::position::{Othello, PASS, final_margin};

/// The squares of `first` and then of `later`, or else a pass.
#[inline(always)]
fn squares_or_pass(mut first: u64, mut later: u64) -> impl Iterator<Item = u8> {
    let mut must_pass = first | later == 0;
    iter::from_fn(move || {
        if first == 0 {
            first = std::mem::take(&mut later);
        }
        if first == 0 {
            return std::mem::take(&mut must_pass).then_some(PASS);
        }
        let square = first.trailing_zeros() as u8;
        first &= first - 1;
        Some(square)
    })
}

impl Game for Othello {
    type Move = u8;

    #[inline(always)]
    fn turn(&self) -> Turn {
        if !self.board.is_over {
            return self.board.mover.into();
        }
        Turn::Over(Outcome::Payoff(final_margin(self.discs(Side::Max), self.board.empties).into()))
    }

    #[inline]
    fn moves(&self) -> impl Iterator<Item = u8> + use<> {
        squares_or_pass(self.board.legal, 0)
    }

    #[inline(always)]
    fn play(&mut self, &mv: &u8) {
        self.earlier.push(self.board);
        self.board = self.board.after(mv);
    }

    #[inline(always)]
    fn undo(&mut self, _mv: &u8) {
        if let Some(board) = self.earlier.pop() {
            self.board = board;
        }
    }

    #[inline]
    fn key(&self) -> Option<u64> {
        Some(SeededRng::derive(!self.board.own, self.board.other) ^ self.board.mover as u64)
    }

    /// The fewest replies first, and corners before the squares that give one away.
    #[inline]
    fn priority(&self, &mv: &u8) -> i32 {
        if mv == PASS { 0 } else { self.board.priority(mv) }
    }

    #[inline]
    fn move_id(&self, &mv: &u8) -> Option<u16> {
        Some(mv.into())
    }

    /// Taking a corner.
    #[inline]
    fn is_tactical(&self, &mv: &u8) -> bool {
        mv != PASS && CORNERS >> mv & 1 == 1
    }

    /// All the moves, in an order that costs next to nothing: odd quadrants first.
    #[inline(always)]
    fn sensible_moves(&self) -> impl Iterator<Item = u8> + use<> {
        let odd = self.board.odd_quadrants();
        squares_or_pass(self.board.legal & odd, self.board.legal & !odd)
    }

    /// Discs that can never be turned bound the margin, and the last move needs no search.
    #[inline(always)]
    fn known_value(&self) -> RangeInclusive<Score> {
        let (least, most) = self.board.margin_bounds();
        let (low, high) = if self.mover() == Side::Max { (least, most) } else { (-most, -least) };
        Score::new(low)..=Score::new(high)
    }

    #[inline]
    fn plies_left(&self) -> Option<u32> {
        Some(self.board.empties.into())
    }

    /// A 128-bit hash of the least of the eight images.
    fn canonical_key(&self) -> Option<u128> {
        let (own, other) = iter::zip(images(self.board.own), images(self.board.other)).min()?;
        let low = SeededRng::derive(own, other) ^ self.board.mover as u64;
        Some(u128::from(!own) << 64 | u128::from(low))
    }

    fn format_move(&self, &mv: &u8) -> String {
        notation::name(mv)
    }
}
