//! The cells that complete a line, found from one new stone by table.

use super::bitboard::SIDEWAYS;

/// The board is rotated to bring the new stone to this bit. Stones that wrap round cannot join its
/// lines, since the sixteen unused bits lie between.
const CENTRE: u32 = 24;

/// The seven bits of the line through the centre, and a factor that takes bit k to bit 63 − k.
const fn line(step: u32) -> (u64, u64) {
    let (mut bits, mut factor, mut k) = (0, 0, 0);
    while k < 7 {
        let bit = CENTRE + k * step - 3 * step;
        (bits, factor, k) = (bits | 1 << bit, factor | 1 << (63 - k - bit), k + 1);
    }
    (bits, factor)
}

/// For each direction and each way to fill its line, the cells that make four with three stones.
static COMPLETIONS: [[u64; 128]; 3] = {
    let (mut table, mut code) = ([[0; 128]; 3], 0);
    while code < 3 * 128 * 16 {
        let (direction, stones) = (code >> 11, code >> 4 & 127);
        let (first, missing) = (code >> 2 & 3, code & 3);
        let (window, gap) = (0b1111 << first, first + missing);
        if stones & window | 1 << gap == window {
            table[direction][stones] |=
                1 << (CENTRE + (6 - gap as u32) * SIDEWAYS[direction] - 3 * SIDEWAYS[direction]);
        }
        code += 1;
    }
    table
};

/// The bits, empty cells or not, that make four in line with `cell` and two more of the `stones`,
/// which include it.
#[inline(always)]
pub(super) fn completions(stones: u64, cell: u64) -> u64 {
    const LINES: [(u64, u64); 3] = [line(SIDEWAYS[0]), line(SIDEWAYS[1]), line(SIDEWAYS[2])];
    let turn = cell.trailing_zeros().wrapping_sub(CENTRE);
    let around = stones.rotate_right(turn);
    let along = |direction: usize| {
        let (bits, factor) = LINES[direction];
        COMPLETIONS[direction][((around & bits).wrapping_mul(factor) >> 57) as usize]
    };
    (along(0) | along(1) | along(2)).rotate_left(turn) | (cell & stones << 1 & stones << 2) << 1
}
