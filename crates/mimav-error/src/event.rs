//! What may be true of the evaluated root.

use mimav_tree::NodeId;

/// Something that holds or fails once the leaves have been read, rightly or wrongly.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event<S = f64> {
    /// The root is evaluated as its true value τ.
    Correct,
    /// The player at the root chooses a truly best move. It is broken once a truly worse move ties
    /// or beats every best move; in probabilities, ties are split evenly.
    BestMove,
    /// The move to this child of the root is evaluated as a best one. It is broken only once
    /// another move beats it, so a tie does no harm.
    Move(NodeId),
    /// No move beats the one to this child of the root by more than this margin.
    MoveWithin(NodeId, S),
    /// The root is evaluated as this value or more.
    AtLeast(S),
    /// The root is evaluated as this value or less.
    AtMost(S),
    /// The root is evaluated as this value.
    Equal(S),
    /// The root is evaluated as one of these two values, or as one between them.
    Between(S, S),
}
