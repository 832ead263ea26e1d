//! The engine's settings, and what one search of the root is asked to do.

use mimav_core::{Limits, Side};

use super::extensions::Extensions;
use super::node::Window;

#[derive(Clone, Debug)]
pub(super) struct Settings {
    pub(super) limits: Limits,
    /// Whether the user chose the limits. The default ones give way to a clock.
    pub(super) has_own_limits: bool,
    pub(super) table_bytes: usize,
    pub(super) keep_table: bool,
    pub(super) quiescence: u32,
    pub(super) extensions: Extensions,
    pub(super) reductions: bool,
    pub(super) aspiration: bool,
    pub(super) threads: usize,
    pub(super) seed: Option<u64>,
}

/// One search of the root.
#[derive(Clone)]
pub(super) struct Task<M> {
    pub(super) plies: u32,
    /// The side from whose view the window and the finding are.
    pub(super) side: Side,
    pub(super) window: Window,
    /// The root's moves that are left out, since better lines have taken them.
    pub(super) excluded: Vec<M>,
    /// The moves to try first: the last depth's principal variation, from its end to the root.
    pub(super) previous_pv: Vec<M>,
}

impl<M: Clone> Task<M> {
    pub(super) fn new(plies: u32, side: Side) -> Self {
        Self { plies, side, window: Window::FULL, excluded: Vec::new(), previous_pv: Vec::new() }
    }

    pub(super) fn follow(&mut self, line: &[M]) {
        self.previous_pv = line.iter().rev().cloned().collect();
    }
}
