//! The 192 ways to rearrange the cells that keep the lines.

use mimav_core::{SeededRng, Side};

use super::position::{Qubic, cells};

const COUNT: usize = 192;

/// Where each symmetry sends each cell. A symmetry orders the three axes, mirrors any of them,
/// and relabels all three in one of four ways: the inner two coordinates can be swapped, and the cube
/// can be turned inside out.
static IMAGES: [[u8; 64]; COUNT] = {
    const AXES: [[usize; 3]; 6] =
        [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    const LABELS: [[u8; 4]; 4] = [[0, 1, 2, 3], [0, 2, 1, 3], [1, 0, 3, 2], [1, 3, 0, 2]];
    let (mut images, mut pair) = ([[0; 64]; COUNT], 0);
    while pair < COUNT * 64 {
        let (symmetry, cell) = (pair / 64, pair % 64);
        let (labels, axes, mirrors) = (LABELS[symmetry / 48], AXES[symmetry / 8 % 6], symmetry % 8);
        let mut axis = 0;
        while axis < 3 {
            let coordinate = labels[cell >> (2 * axes[axis]) & 3];
            let coordinate = if mirrors >> axis & 1 == 1 { 3 - coordinate } else { coordinate };
            images[symmetry][cell] |= coordinate << (2 * axis);
            axis += 1;
        }
        pair += 1;
    }
    images
};

/// For each cell, a scrambled number for each of its images. So one pass adds a stone to the
/// checksums of all images of a position.
static MARKS: [[i16; COUNT]; 64] = {
    let (mut marks, mut pair) = ([[0; COUNT]; 64], 0);
    while pair < COUNT * 64 {
        marks[pair % 64][pair / 64] =
            SeededRng::derive(0, IMAGES[pair / 64][pair % 64] as u64) as i16;
        pair += 1;
    }
    marks
};

/// One of the 192 permutations of the cells that map lines to lines. The default is the identity.
///
/// ```
/// use mimav_games::qubic::Symmetry;
///
/// // A corner is as good as any of the eight central cells.
/// assert!(Symmetry::all().any(|symmetry| symmetry.cell(0) == 21));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Symmetry(u8);

impl Symmetry {
    /// Every symmetry, the identity first.
    pub fn all() -> impl ExactSizeIterator<Item = Self> {
        (0..COUNT as u8).map(Self)
    }

    /// The image of a cell, whose index is taken modulo 64.
    #[inline]
    pub fn cell(self, cell: u8) -> u8 {
        IMAGES[usize::from(self.0)][usize::from(cell % 64)]
    }

    /// The image of a set of cells.
    #[inline]
    pub fn cells(self, set: u64) -> u64 {
        cells(set).fold(0, |image, cell| image | 1 << self.cell(cell))
    }

    fn stones(self, game: &Qubic) -> [u64; 2] {
        [Side::Max, Side::Min].map(|side| self.cells(game.stones(side)))
    }
}

impl Qubic {
    /// The image of this position.
    #[must_use]
    pub fn transformed(&self, symmetry: Symmetry) -> Self {
        Self::with_stones(symmetry.stones(self))
    }

    /// The one position that stands for all the images of this one.
    #[must_use]
    pub fn canonical(&self) -> Self {
        Self::with_stones(self.canonical_stones())
    }

    /// Max's and Min's stones in the image of the greatest checksum. The stones break a tie.
    pub(super) fn canonical_stones(&self) -> [u64; 2] {
        let mut sums = [0i16; COUNT];
        for (side, factor) in [(Side::Max, 1), (Side::Min, 3)] {
            for cell in cells(self.stones(side)) {
                for (sum, mark) in sums.iter_mut().zip(&MARKS[usize::from(cell)]) {
                    *sum = sum.wrapping_add(mark.wrapping_mul(factor));
                }
            }
        }
        let greatest = sums.iter().copied().fold(i16::MIN, i16::max);
        let mut best = [0; 2];
        for (symmetry, &sum) in Symmetry::all().zip(&sums) {
            if sum == greatest {
                best = best.max(symmetry.stones(self));
            }
        }
        best
    }
}
