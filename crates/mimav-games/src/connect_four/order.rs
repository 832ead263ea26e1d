//! Which move to try first. The weights were tuned for the fewest nodes in solving.

use mimav_core::Side;

use super::bitboard::{BOARD, BOTTOM, ODD_ROWS, ROWS, above, playable, several};
use super::completions::completions;
use super::position::ConnectFour;

const TOP_ROW: u64 = BOTTOM << (ROWS - 1);

impl ConnectFour {
    /// How promising a stone in `column` is for the mover.
    #[inline(always)]
    pub(super) fn promise(&self, column: u8) -> i32 {
        let (cell, [ours, theirs]) = (self.landing(column), self.threats());
        let occupied = self.occupied | cell;
        let made = completions(self.own | cell, cell) & (BOARD ^ occupied) & !ours;
        let mut sum = -i32::from(column.abs_diff(4));
        let mut add = |weight: i32, cells: u64| sum += weight * i32::from(cells != 0);
        if (ours | theirs | theirs >> 1) & cell != 0 {
            // It wins, blocks, or lets the opponent win.
            add(3_000, ours & cell);
            add(2_000, theirs & cell);
            return sum - 1_000;
        }
        // A stone below one's own threat gives it away.
        add(-16, ours >> 1 & cell);
        add(2, (TOP_ROW | ours >> 2) & cell);
        if made != 0 {
            // As the board fills up, the first player gets the odd rows and the second the even.
            let own_rows = if self.mover() == Side::Max { ODD_ROWS } else { !ODD_ROWS };
            let (open, shadowed) = (playable(occupied), above(theirs));
            add(14, made & open);
            add(8, made & !open);
            add(6, several(made).into());
            add(2, made & !open & own_rows & !shadowed);
            add(-8, made & shadowed);
        }
        sum
    }
}
