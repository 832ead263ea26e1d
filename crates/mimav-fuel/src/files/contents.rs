//! What a reader is asked for, and what it makes of a file.

use std::collections::BTreeMap;
use std::sync::Arc;

use mimav_core::Scalar;
use mimav_core::text::excerpt;

use super::error::{LineFault, ReadError};
use crate::process::Moves;

/// How far from 1 the rounded probabilities of a file may add up.
pub(super) const ROW_TOLERANCE: f64 = 1e-5;

/// The states that carry each label.
pub(super) type Labels = BTreeMap<String, Vec<usize>>;

/// The settings that all formats share.
#[derive(Clone, Debug, Default)]
pub(super) struct Request {
    /// The name of the rewards to read.
    pub(super) reward: Option<String>,
    pub(super) normalises: bool,
}

impl Request {
    pub(super) fn row_tolerance(&self) -> f64 {
        if self.normalises { f64::INFINITY } else { ROW_TOLERANCE }
    }
}

/// Why a file's arcs have rewards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rewards {
    None,
    /// They were asked for.
    Chosen,
    /// A table has a column `reward`.
    Titled,
    /// A table has a column `cost`, and they are losses unless the process minimises.
    Costs,
}

#[derive(Clone, Debug)]
pub(super) struct Contents<S> {
    pub(super) moves: Moves<S>,
    /// It is empty if the nodes go by their numbers.
    pub(super) names: Arc<Vec<String>>,
    /// It is empty if the format has none.
    pub(super) payoffs: Vec<Option<S>>,
    pub(super) labels: Labels,
    pub(super) rewards: Rewards,
    /// Whether the arcs came without weights, and so are all equally likely.
    pub(super) is_unweighted: bool,
}

impl<S: Scalar> Contents<S> {
    pub(super) fn new(moves: Moves<S>, names: Vec<String>) -> Self {
        Self {
            moves,
            names: Arc::new(names),
            payoffs: Vec::new(),
            labels: Labels::new(),
            rewards: Rewards::None,
            is_unweighted: false,
        }
    }

    /// Gives the sinks their payoffs. Each comes with the row that states it, and `locate` turns a
    /// fault in such a row into an error.
    pub(super) fn with_payoffs<R>(
        mut self,
        sinks: Vec<(u32, S, R)>,
        locate: impl Fn(LineFault, R) -> ReadError,
    ) -> Result<Self, ReadError> {
        let (moves, nodes) = (&self.moves, self.names.len());
        // For each node, whether one of its actions leads to another node.
        let mut action_leaves = vec![false; nodes];
        for row in nodes..moves.arcs.len() {
            action_leaves[moves.node(row)] |= moves.leaves(row);
        }
        self.payoffs = vec![None; nodes];
        for (sink, payoff, row) in sinks {
            let sink = sink as usize;
            let conflict = match self.payoffs[sink].replace(payoff.clone()) {
                Some(known) if !known.equals(&payoff) => "another payoff",
                None if moves.leaves(sink) || action_leaves[sink] => "arcs to other nodes",
                _ => continue,
            };
            return Err(locate(LineFault::Conflict(excerpt(&self.names[sink]), conflict), row));
        }
        Ok(self)
    }
}
