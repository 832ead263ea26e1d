//! Sets of squares as bits: a1 is bit 0, h1 is bit 7, and h8 is bit 63.

use crate::bits::delta_swap;

pub(super) const NOT_FILE_A: u64 = 0xfefe_fefe_fefe_fefe;
pub(super) const NOT_FILE_H: u64 = 0x7f7f_7f7f_7f7f_7f7f;
pub(super) const CORNERS: u64 = 0x8100_0000_0000_0081;
/// Files b to g. A run of discs that stays on them cannot wrap round to the next row.
pub(super) const INNER_FILES: u64 = 0x7e7e_7e7e_7e7e_7e7e;
/// The steps along a row, a file and the two diagonals, with the squares that a run may use.
const STEPS: [(u32, u64); 4] =
    [(1, INNER_FILES), (8, u64::MAX), (7, INNER_FILES), (9, INNER_FILES)];

/// From each square, the four rays toward higher bits, and then the four toward lower ones.
static RAYS: [[u64; 8]; 64] = {
    const DIRECTIONS: [[i32; 2]; 8] =
        [[1, 0], [-1, 1], [0, 1], [1, 1], [-1, 0], [1, -1], [0, -1], [-1, -1]];
    let (mut rays, mut code) = ([[0; 8]; 64], 0);
    while code < 64 * 8 * 7 {
        let (square, direction, distance) = (code / 56, code / 7 % 8, (code % 7 + 1) as i32);
        let file = (square % 8) as i32 + distance * DIRECTIONS[direction][0];
        let row = (square / 8) as i32 + distance * DIRECTIONS[direction][1];
        if 0 <= file && file < 8 && 0 <= row && row < 8 {
            rays[square][direction] |= 1 << (8 * row + file);
        }
        code += 1;
    }
    rays
};

/// The squares on which the owner of `own` may put a disc.
#[inline(always)]
pub(super) fn legal_squares(own: u64, other: u64) -> u64 {
    let ends = |(step, usable): (u32, u64)| {
        let other = other & usable;
        let pairs = other & other << step;
        let (mut up, mut down) = (other & own << step, other & own >> step);
        (up, down) = (up | other & up << step, down | other & down >> step);
        for _ in 0..2 {
            (up, down) = (up | pairs & up << (2 * step), down | pairs >> step & down >> (2 * step));
        }
        up << step | down >> step
    };
    (ends(STEPS[0]) | ends(STEPS[1]) | ends(STEPS[2]) | ends(STEPS[3])) & !(own | other)
}

/// The discs that a new one on `square` turns over.
#[inline(always)]
pub(super) fn flips(own: u64, other: u64, square: u8) -> u64 {
    let (rays, mut flips) = (&RAYS[usize::from(square % 64)], 0);
    for ray in &rays[..4] {
        // The carry runs through the opponent's discs, and stops at the first other square.
        let end = (other | !ray).wrapping_add(1) & ray & own;
        flips |= end.saturating_sub(1) & ray;
    }
    for ray in &rays[4..] {
        let end = 1 << (ray & !other | 1).ilog2() & ray & own;
        flips |= end.wrapping_neg() << 1 & ray;
    }
    flips
}

/// The squares next to one of the set.
#[inline(always)]
pub(super) fn neighbours(set: u64) -> u64 {
    let beside = set << 1 & NOT_FILE_A | set >> 1 & NOT_FILE_H;
    beside | (set | beside) << 8 | (set | beside) >> 8
}

/// The eight reflections and rotations of a set, the identity first.
pub(super) fn images(set: u64) -> [u64; 8] {
    let swaps = [(0xf0f0_f0f0, 28), (0xcccc_0000_cccc, 14), (0x00aa_00aa_00aa_00aa, 7)];
    let transposed = swaps.into_iter().fold(set, |set, (mask, by)| delta_swap(set, mask, by));
    std::array::from_fn(|index| {
        let set = if index & 4 == 0 { set } else { transposed };
        let set = if index & 2 == 0 { set } else { set.reverse_bits() };
        if index & 1 == 0 { set } else { set.swap_bytes() }
    })
}
