//! Dividing the ways to reach a goal into cases that exclude each other.

use super::chooser::{Rates, tree_chances};
use crate::graph::{Contest, Demand, Evaluation, Goal, seen_by};

/// Each case costs a few passes over the graph in every round.
const MOST_SPANS: usize = 40;
const NODES_IN_ALL_SPANS: usize = 1 << 21;
/// The chosen move may rise into a span with the very errors that raise a rival, which chances in
/// a tree do not show. So it counts as at least this likely to get there.
const LEAST_SHARE: f64 = 0.02;

/// A case, with the demands that it implies.
pub(super) struct Span {
    pub(super) demands: Vec<Demand>,
    /// A guess at its chance.
    pub(super) guess: f64,
    /// In a contest, the least and the most that the chosen move is worth in this case.
    values: [f64; 2],
}

impl Span {
    /// Whether a trial that reaches the goal belongs to this case.
    pub(super) fn holds(&self, goal: &Goal, values: &Evaluation<'_>) -> bool {
        match goal {
            Goal::Any(demands) => {
                let first =
                    demands.iter().find(|demand| demand.is_met_by(values.value(demand.node)));
                first.is_some_and(|first| first.side == self.demands[0].side)
            }
            Goal::All(_) => true,
            Goal::Contest(contest) => (self.values[0]..=self.values[1])
                .contains(&seen_by(contest.mover, values.value(contest.chosen))),
        }
    }
}

/// The cases that can happen.
pub(super) fn spans(goal: &Goal, values: &Evaluation<'_>, rates: Rates<'_>) -> Vec<Span> {
    let chance = |demand: Demand| tree_chances(values, demand, rates)[demand.node as usize];
    let whole = |demands: Vec<Demand>| {
        let guess = demands.iter().map(|&demand| chance(demand)).fold(1.0, product);
        Span { demands, guess, values: [f64::NEG_INFINITY, f64::INFINITY] }
    };
    let mut spans = match goal {
        Goal::Contest(contest) => split(contest, values, &chance),
        _ => goal.ways().into_iter().map(whole).collect(),
    };
    spans.retain(|span| span.guess > 0.0);
    spans
}

/// A product that is 0 only if a factor is.
fn product(a: f64, b: f64) -> f64 {
    if a > 0.0 && b > 0.0 { (a * b).max(1e-300) } else { 0.0 }
}

/// A run of the levels that the chosen move can take.
#[derive(Clone, Copy)]
struct Run {
    first: usize,
    last: usize,
    /// The chances that it falls below the run, that it falls into or below it, and that a rival
    /// overtakes the first level.
    below: f64,
    within: f64,
    rival: f64,
}

/// Halves the likeliest span of values, until each is one level or there are enough.
fn split(contest: &Contest, values: &Evaluation<'_>, chance: &dyn Fn(Demand) -> f64) -> Vec<Span> {
    let mut levels: Vec<_> =
        values.graph.all_levels().iter().map(|&level| seen_by(contest.mover, level)).collect();
    levels.sort_unstable_by(f64::total_cmp);
    let demands = |run: &Run| contest.demands(levels[run.first], levels[run.last]);
    let mut whole = Run { first: 0, last: levels.len() - 1, below: 0.0, within: 1.0, rival: 0.0 };
    whole.rival = chance(demands(&whole)[1]);
    let mut runs = vec![whole];
    let right = seen_by(contest.mover, values.right_value(contest.chosen));
    let guess =
        |run: &Run| product((run.within - run.below).max(LEAST_SHARE * run.within), run.rival);
    while runs.len() < (NODES_IN_ALL_SPANS / values.graph.len()).clamp(6, MOST_SPANS) {
        let divisible = runs.iter_mut().filter(|run| run.first < run.last && guess(run) > 0.0);
        let Some(lower) = divisible.max_by(|a, b| guess(a).total_cmp(&guess(b))) else { break };
        // The value without errors is by far the likeliest, so it gets a span of its own.
        let cut = match levels.partition_point(|&level| level < right) {
            at if at == lower.first => at + 1,
            at if at > lower.first && at <= lower.last => at,
            _ => (lower.first + lower.last).div_ceil(2),
        };
        let mut upper = Run { first: cut, ..*lower };
        lower.last = cut - 1;
        lower.within = chance(demands(lower)[0]);
        (upper.below, upper.rival) = (lower.within, chance(demands(&upper)[1]));
        runs.push(upper);
    }
    let span = |run: &Run| Span {
        demands: demands(run).into(),
        guess: guess(run),
        values: [levels[run.first], levels[run.last]],
    };
    runs.iter().map(span).collect()
}
