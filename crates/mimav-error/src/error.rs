//! Why an analysis is refused.

use mimav_core::text::{after_moves, excerpt};
use mimav_core::work::TooLarge;
use mimav_core::{BadSetting, Bounds, Scalar};
use mimav_tree::NodeId;

pub(crate) type Result<T, E = AnalysisError> = std::result::Result<T, E>;

/// The commonest reason for [`AnalysisError::NeedsBounds`].
pub(crate) const AVERAGED_ERROR: &str = "a wrong estimate must be averaged at a chance node";

/// Why a model or a question was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AnalysisError {
    /// A leaf, or a value that it may be misread as, is not in the stated range.
    #[error("the value {value}{} lies outside the range {low} to {high}", at(*.leaf))]
    #[non_exhaustive]
    OutOfRange {
        /// The leaf, unless the value was given for all leaves.
        leaf: Option<NodeId>,
        /// The value.
        value: String,
        /// The lower end of the range.
        low: String,
        /// The upper end of the range.
        high: String,
    },

    /// The best move was asked for at a leaf or an AVG node.
    #[error("no player chooses a move at node {0}")]
    NoDecision(NodeId),
    /// A move was named by a node that is no child of the root.
    #[error("node {0} is no child of the node at which the move is chosen")]
    NotAMove(NodeId),
    /// Two leaves were named as one, but their values differ.
    #[error("the leaves at nodes {0} and {1} are shared, but their values differ")]
    UnequalCopies(NodeId, NodeId),
    /// The game or the evaluator broke its contract, or a move was named that is not legal.
    #[error("{}{cause}", after_moves(.line))]
    #[non_exhaustive]
    Game {
        /// The moves that lead to the position, in the game's notation.
        line: Vec<String>,
        /// What is wrong there.
        cause: String,
    },
    /// A move was asked about where the game is over, or chance moves.
    #[error("no player is to move in this position")]
    NobodyToMove,
    /// A setting is out of its range, or so is a weight, an error rate, an end of an event or the
    /// argument of a polynomial.
    #[error(transparent)]
    BadSetting(#[from] BadSetting),
    /// Strategies were asked for an event with two ends.
    #[error("a strategy proves one bound: ask for `AtLeast` and `AtMost` in turn")]
    TwoBounds,
    /// The node belongs to another tree.
    #[error("the tree has no node {0}")]
    UnknownNode(NodeId),
    /// The answer depends on what a wrong estimate or a win is worth, which nobody has stated.
    #[error(
        "{0}, but the evaluator states no bounds: say what its estimates can be with \
         `evaluator.within(bounds)`"
    )]
    NeedsBounds(&'static str),
    /// The question is past a stated limit. The refusal names a cheaper one that would serve.
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
}

/// Where a number was given, for a message. `None` means that it was given for all leaves.
pub(crate) fn at(leaf: Option<NodeId>) -> String {
    leaf.map(|leaf| format!(" at node {leaf}")).unwrap_or_default()
}

/// A number as a message quotes it.
pub(crate) fn quoted<S: Scalar>(number: &S) -> String {
    excerpt(&number.display().to_string())
}

/// Accepts a finite number that is at least 0.
pub(crate) fn require_size<S: Scalar>(name: impl FnOnce() -> String, size: &S) -> Result<()> {
    if size.is_plain() && !S::zero().exceeds(size) {
        return Ok(());
    }
    Err(BadSetting::new(name(), quoted(size), "a finite number, at least 0").into())
}

/// Accepts the error rate of one leaf, or of all.
pub(crate) fn require_error_rate<P: Scalar>(rate: &P, leaf: Option<NodeId>) -> Result<()> {
    if Bounds::unit().contains(rate) {
        return Ok(());
    }
    let name = format!("the error rate{}", at(leaf));
    Err(BadSetting::new(name, quoted(rate), "between 0 and 1").into())
}
