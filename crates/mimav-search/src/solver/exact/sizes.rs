//! How large a search below a position is likely to be, learned as the solver goes.
//!
//! Sorting, the table and threads each pay only from some size on, and games differ too much for
//! a fixed depth to tell.

use mimav_core::Game;

const LEVELS: usize = 128;
/// A new size moves the mean by one part in this many, which is also the means' fixed point.
const INERTIA: u64 = 32;

/// The class of positions whose searches should be of like size: those with as many plies left, or
/// else those at the same ply.
#[inline]
pub(super) fn level<G: Game>(game: &G, ply: u32) -> usize {
    (game.plies_left().unwrap_or(ply) as usize).min(LEVELS - 1)
}

/// A running mean of the nodes for each level, or 0 before the first search there has ended.
#[derive(Clone)]
pub(super) struct Sizes([u64; LEVELS]);

impl Sizes {
    pub(super) fn new() -> Self {
        Self([0; LEVELS])
    }

    /// An unknown size counts as large.
    #[inline]
    pub(super) fn expected(&self, level: usize) -> u64 {
        self.0[level].wrapping_sub(1) / INERTIA
    }

    #[inline]
    pub(super) fn learn(&mut self, level: usize, nodes: u64) {
        let mean = &mut self.0[level];
        *mean = if *mean == 0 { nodes * INERTIA + 1 } else { *mean - *mean / INERTIA + nodes };
    }
}
