//! The fewest leaves of a graph that reach a goal by erring together.
//!
//! With shared leaves this is NP-hard, but searches of real games are easy cases. Without chance,
//! disjoint proofs rule out most of the graph ([`floors`]), a SAT solver settles the rest
//! ([`maxsat`]), and a contest of two moves is split by the value at which they meet ([`cases`]).
//! With chance, the search branches on leaves and is bounded by their gains ([`branching`]).
//!
//! A *floor* is a proved lower bound on the number of changes. The *cap* is the greatest number
//! that the search is trying for now. It grows as in iterative deepening.

mod branching;
mod cases;
mod floors;
mod greedy;
mod maxsat;
mod progress;

pub(crate) use branching::attacks_within;
pub(crate) use progress::{Conspiracy, Wanted};

use crate::error::Result;
use crate::graph::{Complete, Evaluation, Explorer, Goal, Graph, Step, Work, unless_spent};

/// [`smallest`] in a graph that has no unseen edge.
pub(crate) fn smallest_in(mut graph: Graph, goal: &Goal, work: &Work) -> Result<Conspiracy> {
    let found =
        smallest(&mut Explorer::new(&mut graph, &mut Complete, work), goal, Wanted::Smallest);
    found.map_err(|halt| halt.into_error(work))
}

/// Searches until it knows what is wanted, or the work is spent.
pub(crate) fn smallest(
    explorer: &mut Explorer<'_>,
    goal: &Goal,
    wanted: Wanted,
) -> Step<Conspiracy> {
    let mut found = Conspiracy::default();
    let outcome = if explorer.graph.is_averaged() {
        let mut values = Evaluation::new(explorer.graph);
        branching::search(&mut values, goal, wanted, explorer.work, &mut found)
    } else {
        cases::search(explorer, goal, wanted, &mut found)
    };
    unless_spent(outcome).map(|_| found)
}
