//! What one new stone does for the lines through it, found by table.

use super::bitboard::{BOARD, SIDEWAYS};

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

/// What a stone is worth in a group of four cells, by the mover's other stones there, and by the
/// opponent's. A group that holds both is dead, and a third stone is counted as a threat.
const JOINING: [u8; 4] = [7, 22, 8, 0];
const SPOILING: [u8; 4] = [0, 12, 17, 0];

/// The worth of a line's four groups, by the mover's stones and the opponent's. A cell off the
/// board counts as both.
static WORTH: [[u8; 128]; 128] = {
    let (mut table, mut code) = ([[0; 128]; 128], 0usize);
    while code < 128 * 128 * 4 {
        let (own, other, group) = (code >> 9, code >> 2 & 127, 0b1111 << (code & 3) & !0b1000);
        table[own][other] += match ((own & group).count_ones(), (other & group).count_ones()) {
            (own, 0) => JOINING[own as usize],
            (0, other) => SPOILING[other as usize],
            _ => 0,
        };
        code += 1;
    }
    table
};

/// The seven bits around `cell` along a row and the two diagonals.
#[inline(always)]
fn lines_through(stones: u64, cell: u64) -> [usize; 3] {
    const LINES: [(u64, u64); 3] = [line(SIDEWAYS[0]), line(SIDEWAYS[1]), line(SIDEWAYS[2])];
    let around = stones.rotate_right(rotation(cell));
    let along = |(bits, factor): (u64, u64)| ((around & bits).wrapping_mul(factor) >> 57) as usize;
    [along(LINES[0]), along(LINES[1]), along(LINES[2])]
}

/// The rotation that brings `cell` to the [`CENTRE`].
#[inline(always)]
fn rotation(cell: u64) -> u32 {
    cell.trailing_zeros().wrapping_sub(CENTRE)
}

/// The bits, empty cells or not, that make four in line with `cell` and two more of the `stones`,
/// which include it.
#[inline(always)]
pub(super) fn completions(stones: u64, cell: u64) -> u64 {
    let [a, b, c] = lines_through(stones, cell);
    let sideways = COMPLETIONS[0][a] | COMPLETIONS[1][b] | COMPLETIONS[2][c];
    sideways.rotate_left(rotation(cell)) | (cell & stones << 1 & stones << 2) << 1
}

/// How much the empty `cell` helps the groups of the `own` stones, and harms those of the `other`.
#[inline(always)]
pub(super) fn groups_worth(own: u64, other: u64, cell: u64) -> i32 {
    let (own, other) = (lines_through(own | !BOARD, cell), lines_through(other | !BOARD, cell));
    (0..3).map(|line| i32::from(WORTH[own[line]][other[line]])).sum()
}

#[cfg(test)]
mod tests {
    use mimav_core::SeededRng;

    use super::*;

    #[test]
    fn a_cell_is_worth_the_sum_of_its_groups() {
        let bit = |x: i32, y: i32| {
            ((0..7).contains(&x) && (0..6).contains(&y)).then(|| 1u64 << (7 * x + y))
        };
        let mut rng = SeededRng::new(1);
        for (x, y) in (0..42 * 50).map(|index| (index % 7, index / 7 % 6)) {
            let cell = bit(x, y).unwrap();
            let (filled, sides) = (rng.bits() & BOARD & !cell, rng.bits());
            let (own, other) = (filled & sides, filled & !sides);
            let group = |(slope, first): (i32, i32)| {
                (first..first + 4).map(|k| bit(x + k, y + k * slope)).sum::<Option<u64>>()
            };
            let groups = (-1..=1).flat_map(|slope| (-3..=0).map(move |first| (slope, first)));
            let worth = |group: u64| match [own, other].map(|s| (s & group).count_ones() as usize) {
                [own, 0] => i32::from(JOINING[own]),
                [0, other] => i32::from(SPOILING[other]),
                _ => 0,
            };
            let expected: i32 = groups.filter_map(group).map(worth).sum();
            assert_eq!(groups_worth(own, other, cell), expected);
        }
    }
}
