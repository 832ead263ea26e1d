//! What can go wrong in building a chain, and in computing on it.

use mimav_core::BadSetting;
use mimav_core::work::TooLarge;

/// Why a graph is not a chain or a process. A node is given by its name in a file, or else in
/// `Debug` form.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ChainError {
    /// The probabilities that leave a node are too far from adding up to 1.
    #[error("the probabilities that leave node {node} add up to {sum}, not 1")]
    #[non_exhaustive]
    RowSum {
        /// The node.
        node: String,
        /// Their sum, as a decimal where that shows the fault.
        sum: String,
    },
    /// A weight is negative, infinite or NaN.
    #[error("the arc from node {node} to {target} has weight {weight}: it must be finite and ≥ 0")]
    #[non_exhaustive]
    Weight {
        /// Where the arc begins.
        node: String,
        /// Where it ends.
        target: String,
        /// The weight.
        weight: String,
    },
    /// The exact weights of this node would be too long to add and to scale.
    #[error("at node {0}, over their common denominator, {1}")]
    WeightsTooLong(String, TooLarge),
    /// A sink has no payoff.
    #[error("node {node} has neither arcs nor a payoff")]
    #[non_exhaustive]
    MissingPayoff {
        /// The sink.
        node: String,
    },
    /// An `f64` payoff is NaN, or too large to compute with.
    #[error("node {node} has payoff {payoff}: it must be a number within ±1e300")]
    #[non_exhaustive]
    Payoff {
        /// The sink.
        node: String,
        /// The payoff.
        payoff: String,
    },
    /// A node lies in a closed class, and no payoff was set for those.
    #[error(
        "node {node} cannot reach a sink, so it has no value unless closed classes get a payoff"
    )]
    #[non_exhaustive]
    ClosedClass {
        /// The first such node.
        node: String,
    },
    /// Two nodes would be written alike.
    #[error("two nodes are both called {node}")]
    #[non_exhaustive]
    DuplicateName {
        /// The name.
        node: String,
    },
    /// An `f64` reward is NaN, or too large to compute with.
    #[error("the arc from node {node} to {target} has reward {reward}: it must be within ±1e300")]
    #[non_exhaustive]
    Reward {
        /// Where the arc begins.
        node: String,
        /// Where it ends.
        target: String,
        /// The reward.
        reward: String,
    },
    /// The probabilities of an intervention are too far from adding up to 1.
    #[error("the probabilities of the action `{action}` at node {node} add up to {sum}, not 1")]
    #[non_exhaustive]
    ActionSum {
        /// The node that it belongs to.
        node: String,
        /// Its name.
        action: String,
        /// Their sum, as a decimal where that shows the fault.
        sum: String,
    },
    /// An intervention cannot be used as it is.
    #[error("the action `{action}` at node {node} {fault}")]
    #[non_exhaustive]
    Intervention {
        /// The node that it belongs to.
        node: String,
        /// Its name.
        action: String,
        /// What is wrong with it.
        fault: &'static str,
    },
    /// All moves from a node cost fuel.
    #[error(
        "node {node} has no move for when the fuel has run out: \
         give it arcs without an action, or an action of price 0"
    )]
    #[non_exhaustive]
    NoFreeMove {
        /// The node.
        node: String,
    },
    /// An intervention mentions a node that the graph does not have.
    #[error("node {node} is not in the graph")]
    #[non_exhaustive]
    UnknownNode {
        /// The node.
        node: String,
    },
    /// A setting is out of range.
    #[error(transparent)]
    BadSetting(#[from] BadSetting),
    /// The graph is past a limit on size.
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
}

/// Why a question about a chain or a process has no answer.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum FuelError {
    /// The node is not in the chain.
    #[error("node {node} is not in the chain")]
    UnknownNode {
        /// The node, in `Debug` form.
        node: String,
    },
    /// The fuel level is above the budget, or was not kept.
    #[error("fuel level {fuel} is needed, but the solution holds only levels {first} to {last}")]
    MissingLevel {
        /// The level that the answer needs.
        fuel: u32,
        /// The lowest level held.
        first: u32,
        /// The highest level held.
        last: u32,
    },
    /// A policy steers along an arc that is missing or has weight 0.
    #[error("the policy steers from node {node} to {target}, but no arc of positive weight does")]
    #[non_exhaustive]
    IllegalSteering {
        /// Where it spends, in `Debug` form.
        node: String,
        /// Where it wants to go.
        target: String,
    },
    /// An `f64` result cannot be guaranteed to the chain's [tolerance](crate::Chain::tolerance).
    #[error(
        "rounding errors may reach {bound:.1e}, above the {allowed:.1e} allowed: \
         use exact numbers, or a wider tolerance"
    )]
    #[non_exhaustive]
    Inaccurate {
        /// The bound on the error. It is infinite if the result overflows, or none can be proved.
        bound: f64,
        /// The error that the tolerance allows.
        allowed: f64,
    },
    /// The question has no answer, because the value of this node is unbounded.
    #[error("the value of node {node} is unbounded, so no policy is given for it")]
    #[non_exhaustive]
    Unbounded {
        /// The node.
        node: String,
    },
    /// The best policy at a price never stops spending at this node.
    #[error("the policy spends without end at node {node}")]
    #[non_exhaustive]
    EndlessSpending {
        /// The node.
        node: String,
    },
    /// Walks through this node never end, and their rewards neither grow nor fall in the long run.
    #[error(
        "walks through node {node} never end and their rewards cancel, so they have no total: \
         use a discount"
    )]
    #[non_exhaustive]
    NoTotal {
        /// The node.
        node: String,
    },
    /// The work is past a limit on size.
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
    /// A simulated walk did not reach a sink.
    #[error("trial {trial} reached no sink in {moves} moves")]
    #[non_exhaustive]
    EndlessWalk {
        /// The trial's index.
        trial: u64,
        /// The limit on moves.
        moves: u64,
    },
    /// A setting or an argument is out of range.
    #[error(transparent)]
    BadSetting(#[from] BadSetting),
    /// A simulation's averages do not fit an `f64`.
    #[error("the payoffs or the steps of the walks are beyond the range of f64")]
    Overflow,
}
