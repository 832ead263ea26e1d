//! Which move to try first. The weights were tuned for the fewest nodes in solving.

use super::bitboard::{BOARD, STRIDE, above, playable, several};
use super::completions::{completions, groups_worth};
use super::position::ConnectFour;

/// What each row is worth to Max and to Min, from the bottom up.
const ROW_WORTH: [[i8; STRIDE as usize]; 2] =
    [[4, 16, 8, 29, 1, 55, 0], [-35, -7, -11, 0, -29, 31, 0]];
const CENTRE_WORTH: i32 = 32;

impl ConnectFour {
    /// How promising a stone in `column` is for the mover.
    #[inline(always)]
    pub(super) fn column_priority(&self, column: u8) -> i32 {
        let (cell, [ours, theirs]) = (self.landing(column), self.threats());
        let row = cell.trailing_zeros() % STRIDE;
        let mut sum = groups_worth(self.own, self.other(), cell)
            + i32::from(ROW_WORTH[self.mover() as usize][row as usize])
            + CENTRE_WORTH * i32::from(column == 4);
        let mut add = |weight: i32, cells: u64| sum += weight * i32::from(cells != 0);
        if (ours | theirs | theirs >> 1) & cell != 0 {
            // It wins, blocks, or lets the opponent win.
            add(30_000, ours & cell);
            add(20_000, theirs & cell);
            return sum - 10_000;
        }
        // A stone just below one's own threat gives it away. One further below closes the column.
        add(-180, ours >> 1 & cell);
        add(128, ours >> 2 & cell);
        let occupied = self.occupied | cell;
        let made = completions(self.own | cell, cell) & (BOARD ^ occupied) & !ours;
        if made != 0 {
            let (open, shadowed) = (playable(occupied), above(theirs));
            add(170, made & open);
            add(72, made & cell << 1);
            add(104, made & !open);
            add(66, several(made).into());
            add(49, made & !open & self.own_rows() & !shadowed);
            add(-89, made & shadowed);
        }
        sum
    }
}
