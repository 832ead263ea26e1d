//! Which move to try first. The weights were tuned for the fewest nodes in solving.

use super::bitboard::{CORNERS, legal_squares, neighbours};
use super::position::Board;
use crate::bits::count;

/// The squares from a1 to d4.
const QUADRANT: u64 = 0x0f0f_0f0f;
const EDGES: u64 = 0xff81_8181_8181_81ff;
/// With more empty squares than this, a closer look at each move pays.
const NEAR_END: u8 = 9;

impl Board {
    /// The quadrants with an odd number of empty squares. Who moves there first may also move last.
    #[inline(always)]
    pub(super) fn odd_quadrants(&self) -> u64 {
        // Folding leaves each quadrant's parity in its lowest bit.
        let folded =
            [1, 2, 8, 16].into_iter().fold(self.empty(), |bits, shift| bits ^ bits >> shift);
        (folded & 0x11_0000_0011) * QUADRANT
    }

    /// How promising it is to take `square`: above all, how little choice that leaves.
    #[inline(always)]
    pub(super) fn priority(&self, square: u8) -> i32 {
        let (own, other) = self.discs_after(square);
        let (replies, empty, bit) = (legal_squares(other, own), !(own | other), 1 << square);
        let is_in = |set: u64| i32::from(set & bit != 0);
        let risky = neighbours(empty & CORNERS);
        let mut sum = -32 * count(replies) - 32 * i32::from(replies & CORNERS != 0)
            + 18 * is_in(CORNERS)
            - 30 * is_in(risky & !EDGES)
            - 10 * is_in(risky & EDGES)
            + 8 * is_in(self.odd_quadrants());
        if self.empties > NEAR_END {
            sum += 8 * count(legal_squares(own, other)) - 4 * count(neighbours(own) & empty);
        }
        sum
    }
}
