//! What the prover found.

use mimav_core::Outcome;

use crate::solver::proof::Proof;

/// What came of trying to prove a goal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attempt<M> {
    pub(in crate::solver) holds: Option<bool>,
    pub(in crate::solver) proof: Option<Proof<M>>,
    pub(in crate::solver) expansions: u64,
}

impl<M> Attempt<M> {
    /// Whether the goal can be forced; `None` if the limits or the memory ran out first.
    pub fn holds(&self) -> Option<bool> {
        self.holds
    }

    /// The proof, if the goal holds.
    pub fn proof(&self) -> Option<&Proof<M>> {
        self.proof.as_ref()
    }

    /// The positions whose moves were added to the graph.
    pub fn expansions(&self) -> u64 {
        self.expansions
    }
}

/// Who wins a position.
#[derive(Clone, Debug, PartialEq)]
pub struct Decision<M> {
    pub(in crate::solver) outcome: Option<Outcome>,
    pub(in crate::solver) best_move: Option<M>,
    pub(in crate::solver) expansions: u64,
}

impl<M> Decision<M> {
    /// A win or a draw; `None` if the limits or the memory ran out first.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// A move that keeps the outcome, though maybe not by the shortest way, or a guess if that is
    /// not known. It is `None` only if the game is over.
    pub fn best_move(&self) -> Option<&M> {
        self.best_move.as_ref()
    }

    /// The positions whose moves were added to the graphs.
    pub fn expansions(&self) -> u64 {
        self.expansions
    }
}
