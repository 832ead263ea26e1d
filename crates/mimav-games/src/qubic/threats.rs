//! What solvers can know of a position without search.

use mimav_core::{Score, Side};
use wide::u8x16;

use super::lines::{LINES, STONE};
use super::position::Qubic;
use crate::bits::members;

impl Qubic {
    /// The lines that hold `stones` stones of `side` and none of the opponent, one bit each.
    #[inline(always)]
    fn open_lines(&self, side: Side, stones: u8) -> [u64; 2] {
        let wanted = u8x16::splat(stones * STONE[side as usize]);
        let (chunks, _) = self.lines.states.as_chunks();
        let equal = |index: usize| u8x16::new(chunks[index]).cmp_eq(wanted).move_mask() as u64;
        [equal(0) | equal(1) << 16 | equal(2) << 32 | equal(3) << 48, equal(4)]
    }

    /// One win, or else one block, or else every free cell.
    #[inline(always)]
    pub(super) fn sensible_cells(&self) -> u64 {
        let sides = [self.mover(), self.mover().opponent()];
        let Some(side) = sides.into_iter().find(|&side| self.tally().threes(side) > 0) else {
            return self.free();
        };
        let [low, high] = self.open_lines(side, 3);
        let first = (u128::from(high) << 64 | u128::from(low)).trailing_zeros();
        LINES.get(first as usize).map_or(0, |line| line & self.free())
    }

    /// The cells that make two open threes or more, and those that make one.
    #[inline(always)]
    pub(super) fn forcing_cells(&self) -> [u64; 2] {
        let [low, high] = self.open_lines(self.mover(), 2);
        let (mut once, mut twice) = (0, 0);
        for (lines, set) in [(&LINES[..64], low), (&LINES[64..], high)] {
            for line in members(set).map(|index| lines[usize::from(index)]) {
                (once, twice) = (once | line, twice | once & line);
            }
        }
        [twice, once ^ twice].map(|cells| cells & self.free())
    }

    /// The best value that `side` can hope for.
    ///
    /// By Erdős and Selfridge's theorem, a blocker who moves first stops every line if the sum of
    /// 2^-(free cells) over the open lines is below 1; moving second, if it is below 1/2.
    pub(super) fn best_possible_value(&self, side: Side) -> Score {
        let (mut sixteenths, mut most) = (0, 0u32);
        for held in 0..=4 {
            let [low, high] = self.open_lines(side, held as u8);
            // The states after the last line are padding, which looks like empty lines.
            let lines = low.count_ones() + (high % (1 << (LINES.len() - 64))).count_ones();
            (sixteenths, most) =
                (sixteenths + (lines << held), if lines > 0 { held } else { most });
        }
        let moves_first = side == self.mover();
        if sixteenths < if moves_first { 8 } else { 16 } {
            return Score::ZERO;
        }
        Score::win(side, (2 * (4 - most)).saturating_sub(moves_first.into()))
    }
}
