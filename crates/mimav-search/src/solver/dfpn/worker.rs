//! One thread of a prover, and what all of its threads share.

use std::sync::atomic::AtomicU64;

use mimav_core::{Game, OnProgress};

use super::forcing::Forcing;
use crate::solver::error::SolverWalk;
use crate::solver::progress::Progress;

/// What the threads of one call have in common, in the searches for both sides' wins.
pub(in crate::solver) struct Context<'a> {
    pub(in crate::solver) expansions: AtomicU64,
    pub(in crate::solver) most_expansions: u64,
    pub(in crate::solver) depth_limit: u32,
    /// The memory that one graph may take.
    pub(in crate::solver) most_bytes: usize,
    /// Whether [`Game::known_value`] may settle a position. A proof cannot rest on it.
    pub(in crate::solver) trusts_hints: bool,
    pub(in crate::solver) threads: usize,
    pub(in crate::solver) progress: &'a OnProgress<'static, Progress>,
}

pub(in crate::solver) struct Worker<'a, G: Game> {
    /// Its budget counts every position against the caller's clock and stop flag.
    pub(in crate::solver) walk: SolverWalk<'a, G>,
    pub(super) forcing: Forcing<G::Move>,
    pub(super) context: &'a Context<'a>,
    /// Its number, which is 0 for the main thread.
    pub(super) thread: usize,
    /// What its helpers have learned of forced wins, kept between rounds of the search.
    pub(super) helpers: Vec<Forcing<G::Move>>,
}

impl<'a, G: Game> Worker<'a, G> {
    pub(in crate::solver) fn new(walk: SolverWalk<'a, G>, context: &'a Context<'a>) -> Self {
        Self { walk, forcing: Forcing::new(), context, thread: 0, helpers: Vec::new() }
    }
}
