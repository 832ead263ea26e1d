//! The 192 ways to rearrange the cells that keep the lines.

use super::position::Qubic;
use crate::bits::members;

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

/// The same by cell, as bits of the upper two layers, so that a stone is added to that half of all
/// the images in one pass.
static UPPER_BITS: [[u32; COUNT]; 64] = {
    let (mut bits, mut pair) = ([[0; COUNT]; 64], 0);
    while pair < COUNT * 64 {
        bits[pair % 64][pair / 64] = (1u64 << IMAGES[pair / 64][pair % 64] >> 32) as u32;
        pair += 1;
    }
    bits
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
        members(set).fold(0, |image, cell| image | 1 << self.cell(cell))
    }

    fn stones(self, game: &Qubic) -> [u64; 2] {
        game.stones.map(|set| self.cells(set))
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

    /// The least image of Max's and Min's stones. Stored fingerprints rest on that choice.
    pub(super) fn canonical_stones(&self) -> [u64; 2] {
        // Only the symmetries that make the upper half of Max's stones least are tried in full.
        let (max, mut halves) = (self.stones[0], [0; COUNT]);
        for cell in members(max) {
            let bits = &UPPER_BITS[usize::from(cell)];
            halves.iter_mut().zip(bits).for_each(|(half, bit)| *half |= bit);
        }
        let (least_half, mut least) =
            (halves.iter().copied().fold(u32::MAX, u32::min), [u64::MAX; 2]);
        for (symmetry, &half) in Symmetry::all().zip(&halves) {
            if half == least_half && symmetry.cells(max) <= least[0] {
                least = least.min(symmetry.stones(self));
            }
        }
        least
    }
}
