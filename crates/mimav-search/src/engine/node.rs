//! What is passed down to a node of the search, and what comes back up.
//!
//! Inside the search a value is from one side's view, and wins are counted from the root.

use std::num::NonZeroU32;
use std::ops::Neg;

use mimav_core::{Score, Side};

use crate::error::MAX_DEPTH;

/// Depth is counted in eighths of a ply, so that a move can cost a fraction of one.
pub(super) const PLY: i32 = 8;

/// No position below the root is worth as much.
pub(super) const INFINITY: Score = Score::win(Side::Max, 0);

/// Where a position lies in the search.
#[derive(Clone, Copy)]
pub(super) struct Node {
    /// What remains, in parts of a ply. Below one ply the position is at or past the horizon.
    pub(super) depth: i16,
    pub(super) ply: u16,
    /// The ply after the last move of chance. Only a return to a position since then is a draw.
    pub(super) since_chance: u16,
    /// Whether it may lie on the principal variation, which the table cannot supply.
    pub(super) is_pv: bool,
}

impl Node {
    pub(super) fn root(plies: u32) -> Self {
        Self { depth: (plies as i32 * PLY) as i16, ply: 0, since_chance: 0, is_pv: true }
    }

    #[inline]
    pub(super) fn depth(self) -> i32 {
        self.depth.into()
    }

    #[inline]
    pub(super) fn ply(self) -> u32 {
        self.ply.into()
    }

    #[inline]
    pub(super) fn child(self) -> Self {
        Self { ply: self.ply + 1, ..self.with_depth(self.depth() - PLY) }
    }

    #[inline]
    pub(super) fn with_depth(self, depth: i32) -> Self {
        Self { depth: depth as i16, ..self }
    }

    #[inline]
    pub(super) fn off_pv(self) -> Self {
        Self { is_pv: false, ..self }
    }

    /// The value of winning with the next move.
    #[inline]
    pub(super) fn quickest_win(self) -> Score {
        Score::win(Side::Max, self.ply() + 1)
    }

    #[inline]
    pub(super) fn is_inside_horizon(self) -> bool {
        self.depth() >= PLY && self.ply() < MAX_DEPTH
    }
}

/// The values that matter: those strictly between `alpha` and `beta`.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub(super) alpha: Score,
    pub(super) beta: Score,
}

impl Window {
    pub(super) const FULL: Self = Self { alpha: Score::win(Side::Min, 0), beta: INFINITY };

    /// The null window that only asks whether a value beats `alpha`.
    #[inline]
    pub(super) fn null(self) -> Self {
        Self { alpha: self.alpha, beta: self.alpha.next_up() }
    }

    #[inline]
    pub(super) fn contains(self, value: Score) -> bool {
        self.alpha < value && value < self.beta
    }
}

impl Neg for Window {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}

/// A position's value, or a bound on it if it lies outside the window, with what it rests on.
#[derive(Clone, Copy)]
pub(super) struct Finding {
    pub(super) value: Score,
    /// From bit 2 up, the lowest ply whose repetition it counts as a draw. Bit 1 is set if it rests
    /// on no estimate. Bit 0 is always set, which lets a `Step<Finding>` fit in two registers.
    basis: NonZeroU32,
}

impl Finding {
    /// What is known before any move has been tried.
    pub(super) const NOTHING: Self = Self::certain(Window::FULL.alpha);
    const CERTAIN: u32 = 2;

    #[inline]
    const fn with_basis(value: Score, basis: u32) -> Self {
        Self { value, basis: NonZeroU32::new(basis | 1).expect("the lowest bit is set") }
    }

    #[inline]
    pub(super) const fn new(value: Score, is_estimated: bool) -> Self {
        Self::with_basis(value, !(Self::CERTAIN * is_estimated as u32))
    }

    #[inline]
    pub(super) const fn certain(value: Score) -> Self {
        Self::new(value, false)
    }

    #[inline]
    pub(super) const fn estimate(value: Score) -> Self {
        Self::new(value, true)
    }

    /// The draw by a return to the position at `ply`.
    #[inline]
    pub(super) const fn repetition(ply: u32) -> Self {
        Self::with_basis(Score::ZERO, ply << 2 | Self::CERTAIN)
    }

    /// Whether it rests on an estimate, so that a deeper search might change it.
    #[inline]
    pub(super) fn is_estimated(self) -> bool {
        self.basis.get() & Self::CERTAIN == 0
    }

    /// Whether it counts a return to a position above `node` as a draw, and so holds only on the
    /// current line.
    #[inline]
    pub(super) fn depends_on_line(self, node: Node) -> bool {
        self.basis.get() >> 2 < node.ply()
    }

    #[inline]
    pub(super) fn with_value(self, value: Score) -> Self {
        Self { value, ..self }
    }

    /// The better of two findings, which rests on both.
    #[inline]
    pub(super) fn max(self, other: Self) -> Self {
        let (this, that) = (self.basis.get(), other.basis.get());
        Self::with_basis(
            self.value.max(other.value),
            this.min(that) & (this & that | !Self::CERTAIN),
        )
    }

    /// The finding of `side`, as `view` sees it.
    #[inline]
    pub(super) fn seen_by(self, view: Side, side: Side) -> Self {
        if view == side { self } else { Self { value: -self.value, ..self } }
    }
}
