//! What solvers can know of a position without search.

use mimav_core::{Score, Side};

use super::bitboard::{
    BOARD, CELLS, ODD_ROWS, STRIDE, above, column_cells, has_four, playable, several,
};
use super::position::ConnectFour;

/// The playable cells after which the opponent, who has these threats, cannot win at once.
#[inline]
fn safe_cells(open: u64, theirs: u64) -> u64 {
    let urgent = open & theirs;
    let choices = if urgent == 0 { open } else { urgent };
    if several(urgent) { 0 } else { choices & !(theirs >> 1) }
}

impl ConnectFour {
    /// The wins, or else the moves that do not lose at once, or else all.
    #[inline(always)]
    pub(super) fn sensible_cells(&self) -> u64 {
        let open = playable(self.occupied);
        let [ours, theirs] = self.threats();
        [ours & open, safe_cells(open, theirs)]
            .into_iter()
            .find(|&cells| cells != 0)
            .unwrap_or(open)
    }

    /// The worst and the best that the value can be, from the mover's view.
    #[inline(always)]
    pub(super) fn value_bounds(&self) -> (Score, Score) {
        let left = CELLS - self.stones();
        let win = |plies| if plies <= left { Score::win(Side::Max, plies) } else { Score::ZERO };
        let open = playable(self.occupied);
        let [ours, theirs] = self.threats();
        if ours & open != 0 {
            return (win(1), win(1));
        }
        if safe_cells(open, theirs) == 0 {
            return (-win(2), -win(2));
        }
        let best = match self.follower_wins(open, theirs) {
            Some(true) => -win(left),
            Some(false) => Score::ZERO,
            None => win(3),
        };
        (-win(4), best)
    }

    /// If the opponent can keep the mover from winning just by following, whether that also wins.
    ///
    /// The follower pairs the empty cells, and answers each stone with its partner (Allis, 1988).
    /// In a pair of one cell above another the follower gets the upper; playable cells that are
    /// left over pair with each other, and may all go to the mover. Min takes the even rows in
    /// this way. Max, who faces an odd number of empty cells, needs a threat on an odd row, and
    /// takes the odd rows of its column.
    #[inline(always)]
    fn follower_wins(&self, open: u64, theirs: u64) -> Option<bool> {
        let empty = BOARD ^ self.occupied;
        let mut rows = !ODD_ROWS;
        if self.mover() == Side::Min {
            let odd_threats = theirs & ODD_ROWS & !open;
            if odd_threats == 0 {
                return None;
            }
            rows ^= column_cells((odd_threats.trailing_zeros() / STRIDE) as u8 + 1);
        }
        let claimed = empty & rows & !open;
        let within_reach = empty & !claimed & !above(theirs & claimed);
        (!has_four(self.own | within_reach)).then(|| has_four(self.other() | claimed))
    }
}
