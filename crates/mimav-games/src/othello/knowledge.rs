//! What solvers can know of a position without search.

use super::bitboard::{CORNERS, INNER_FILES, NOT_FILE_A, NOT_FILE_H, flips};
use super::position::{Board, final_margin};
use crate::bits::count;

/// With fewer empty squares, a search is quicker than counting the stable discs.
const FEWEST_EMPTIES: u8 = 6;
const INNER_ROWS: u64 = 0x00ff_ffff_ffff_ff00;

/// For each step, the squares that cannot be enclosed along it: those on a full line, and those
/// at a line's end.
#[inline(always)]
fn unenclosable(empty: u64) -> [(u32, u64); 4] {
    let on_open_line = |step: u32, mut upward: u64, mut downward: u64| {
        let (mut up, mut down) = (empty, empty);
        for shift in [step, 2 * step, 4 * step] {
            (up, down) = (up | upward & up << shift, down | downward & down >> shift);
            (upward, downward) = (upward & upward << shift, downward & downward >> shift);
        }
        up | down
    };
    let inner = INNER_FILES & INNER_ROWS;
    [
        (1, !(on_open_line(1, NOT_FILE_A, NOT_FILE_H) & INNER_FILES)),
        (8, !(on_open_line(8, u64::MAX, u64::MAX) & INNER_ROWS)),
        (7, !(on_open_line(7, NOT_FILE_H, NOT_FILE_A) & inner)),
        (9, !(on_open_line(9, NOT_FILE_A, NOT_FILE_H) & inner)),
    ]
}

/// Discs that can never be turned: along every line they cannot be enclosed, or lean on another.
#[inline(always)]
fn stable(discs: u64, safe: &[(u32, u64); 4]) -> u64 {
    let mut stable = 0;
    loop {
        let holds =
            |all, &(step, safe): &(u32, u64)| all & (safe | stable << step | stable >> step);
        let more = safe.iter().fold(discs, holds);
        if more == stable {
            return stable;
        }
        stable = more;
    }
}

impl Board {
    /// The least and the most that the mover can end up ahead by.
    #[inline(always)]
    pub(super) fn margin_bounds(&self) -> (i32, i32) {
        if self.empties == 1 {
            let margin = self.margin_after_last_square();
            (margin, margin)
        } else if self.empties < FEWEST_EMPTIES || self.empty() & CORNERS == CORNERS {
            (-64, 64)
        } else {
            self.stable_bounds()
        }
    }

    fn stable_bounds(&self) -> (i32, i32) {
        let safe = unenclosable(self.empty());
        let sure = |discs| 2 * count(stable(discs, &safe)) - 64;
        (sure(self.own), -sure(self.other))
    }

    /// The game is not over, so one of the players can take the square.
    #[inline(always)]
    fn margin_after_last_square(&self) -> i32 {
        let square = self.empty().trailing_zeros() as u8;
        let own = match self.legal {
            0 => self.own ^ flips(self.other, self.own, square),
            _ => self.discs_after(square).0,
        };
        final_margin(own, 0)
    }
}
