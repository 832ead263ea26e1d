//! The fewest leaves of a graph that reach a goal by erring together.
//!
//! With shared leaves this is NP-hard, but searches of real games are easy cases. Without chance,
//! disjoint proofs rule out most of the graph ([`floors`]), a SAT solver settles the rest
//! ([`maxsat`]), and a contest of two moves is split by the value at which they meet ([`cases`]).
//! With chance, the search branches on leaves and is bounded by their gains ([`branching`]).

mod branching;
mod cases;
mod floors;
mod greedy;
mod maxsat;
mod progress;

pub(crate) use branching::attacks_within;
pub(crate) use progress::{Conspiracy, Wanted};

use crate::error::Result;
use crate::graph::{Complete, Evaluation, Explorer, Goal, Graph, Halt, Step, Work};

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
        branching::search(
            &mut Evaluation::new(explorer.graph),
            goal,
            wanted,
            explorer.work,
            &mut found,
        )
    } else {
        cases::search(explorer, goal, wanted, &mut found)
    };
    match outcome {
        Ok(()) | Err(Halt::Spent) => Ok(found),
        Err(halt) => Err(halt),
    }
}
