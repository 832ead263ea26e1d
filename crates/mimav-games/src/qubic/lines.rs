//! The 76 lines, and a running count of the stones on each.

use mimav_core::Side;

/// The 76 winning lines, each as a set of four cells with one bit a cell.
pub const LINES: [u64; 76] = all_lines();

/// What a line with 0 to 4 stones of one side, and none of the other, is worth to that side.
/// A complete line ends the game, so it is counted apart.
const POINTS: [u64; 5] = [0, 1, 5, 50, 0];

/// Each coordinate of a line stays at one of 0 to 3, rises or falls: six ways, as base-6 digits.
const fn all_lines() -> [u64; 76] {
    const WALKS: [[usize; 4]; 6] = [[0; 4], [1; 4], [2; 4], [3; 4], [0, 1, 2, 3], [3, 2, 1, 0]];
    let (mut lines, mut found, mut code) = ([0; 76], 0, 0);
    while code < 216 {
        let (x, y, z) = (WALKS[code / 36], WALKS[code / 6 % 6], WALKS[code % 6]);
        let (mut cells, mut step) = ([0; 4], 0);
        while step < 4 {
            cells[step] = 16 * x[step] + 4 * y[step] + z[step];
            step += 1;
        }
        // Every line is walked in both directions; keep the rising one.
        if cells[0] < cells[3] {
            lines[found] = 1 << cells[0] | 1 << cells[1] | 1 << cells[2] | 1 << cells[3];
            found += 1;
        }
        code += 1;
    }
    lines
}

/// For each cell, the indices of its four or seven lines, and at index 7 their number.
static LINES_THROUGH: [[u8; 8]; 64] = {
    let (mut table, mut pair) = ([[0; 8]; 64], 0);
    while pair < 64 * 76 {
        let (cell, line) = (pair / 76, pair % 76);
        if LINES[line] >> cell & 1 == 1 {
            table[cell][table[cell][7] as usize] = line as u8;
            table[cell][7] += 1;
        }
        pair += 1;
    }
    table
};

/// Visits the lines through `cell`, in two loops of fixed length that the compiler unrolls.
#[inline(always)]
fn for_lines_through(cell: u8, mut visit: impl FnMut(usize)) {
    let lines = &LINES_THROUGH[usize::from(cell % 64)];
    lines[..4].iter().for_each(|&line| visit(line.into()));
    if lines[7] == 7 {
        lines[4..7].iter().for_each(|&line| visit(line.into()));
    }
}

/// Sums over all lines, packed so that one addition updates them all. Max has the low half and
/// Min the high one: 16 bits of points, 8 bits of open threes, and 8 bits of complete lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Tally(u64);

impl Tally {
    const fn of_line(max: usize, min: usize) -> u64 {
        let (stones, shift) = if min == 0 { (max, 0) } else { (min, 32) };
        if max > 0 && min > 0 || stones > 4 {
            return 0;
        }
        (POINTS[stones] | ((stones == 3) as u64) << 16 | ((stones == 4) as u64) << 24) << shift
    }

    #[inline]
    fn half(self, side: Side) -> u32 {
        (self.0 >> (32 * side as u32)) as u32
    }

    /// Max's points minus Min's.
    #[inline]
    pub(super) fn score(self) -> i32 {
        i32::from(self.half(Side::Max) as u16) - i32::from(self.half(Side::Min) as u16)
    }

    /// The lines on which `side` has three stones and the fourth cell is free.
    #[inline]
    pub(super) fn threes(self, side: Side) -> u8 {
        (self.half(side) >> 16) as u8
    }

    /// The lines that `side` has completed.
    #[inline]
    pub(super) fn fours(self, side: Side) -> u8 {
        (self.half(side) >> 24) as u8
    }
}

/// What a stone of each side adds to a line's state, which is Max's stones plus 5 times Min's.
pub(super) const STONE: [u8; 2] = [1, 5];

/// For each side and state of a line, how one more stone changes the tally.
static CHANGE: [[u64; 256]; 2] = {
    let (mut table, mut state) = ([[0; 256]; 2], 0);
    while state < 25 {
        let (max, min) = (state % 5, state / 5);
        table[0][state] = Tally::of_line(max + 1, min).wrapping_sub(Tally::of_line(max, min));
        table[1][state] = Tally::of_line(max, min + 1).wrapping_sub(Tally::of_line(max, min));
        state += 1;
    }
    table
};

#[inline(always)]
fn change(side: Side, state: u8) -> u64 {
    CHANGE[side as usize][usize::from(state)]
}

/// The state of every line, and their tally. The tables here are padded, so that any byte is
/// an index that needs no check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct LineCounts {
    pub(super) states: [u8; 256],
    pub(super) tally: Tally,
}

impl LineCounts {
    pub(super) const EMPTY: Self = Self { states: [0; 256], tally: Tally(0) };

    /// The tally if `side` took the free `cell`.
    #[inline(always)]
    pub(super) fn tally_after(&self, side: Side, cell: u8) -> Tally {
        let mut sum = self.tally.0;
        for_lines_through(cell, |line| sum = sum.wrapping_add(change(side, self.states[line])));
        Tally(sum)
    }

    #[inline(always)]
    pub(super) fn add(&mut self, side: Side, cell: u8) {
        let mut sum = self.tally.0;
        for_lines_through(cell, |line| {
            sum = sum.wrapping_add(change(side, self.states[line]));
            self.states[line] += STONE[side as usize];
        });
        self.tally = Tally(sum);
    }

    #[inline(always)]
    pub(super) fn remove(&mut self, side: Side, cell: u8) {
        let mut sum = self.tally.0;
        for_lines_through(cell, |line| {
            self.states[line] -= STONE[side as usize];
            sum = sum.wrapping_sub(change(side, self.states[line]));
        });
        self.tally = Tally(sum);
    }
}
