//! Every pattern of a few errors.

use super::arena::{Change, Id};
use super::evaluation::Evaluation;
use super::goal::Goal;
use super::work::{Step, Work};

/// About what one error in a pattern costs.
const TICKS_PER_ERROR: f64 = 16.0;

/// Roughly the ticks that [`each_hit`] takes.
pub(crate) fn ticks_for_patterns(values: &Evaluation<'_>, leaves: &[Id], errors: usize) -> u64 {
    let levels: usize = leaves.iter().map(|&leaf| values.graph.wrong_levels(leaf).count()).sum();
    let each = levels as f64 / leaves.len().max(1) as f64;
    let choices =
        |taken: usize| each * leaves.len().saturating_sub(taken) as f64 / (taken + 1) as f64;
    ((0..errors).map(choices).product::<f64>() * TICKS_PER_ERROR * errors as f64) as u64
}

/// Tries each pattern in which exactly so many of the leaves err. Those that reach the goal are
/// shown to `visit`, with their score.
pub(crate) fn each_hit(
    values: &mut Evaluation<'_>,
    goal: &Goal,
    leaves: &[Id],
    errors: usize,
    work: &Work,
    visit: &mut dyn FnMut(&[Change], f64),
) -> Step<()> {
    let graph = values.graph;
    let of_leaf = |&leaf: &Id| graph.wrong_levels(leaf).map(move |wrong| (leaf, wrong.0));
    let all: Vec<Change> = leaves.iter().flat_map(of_leaf).collect();
    let (mut taken, mut changes, mut next) = (Vec::new(), Vec::<Change>::new(), 0);
    loop {
        work.spend(1)?;
        if changes.len() == errors {
            work.spend(values.read(&changes))?;
            let score = values.score(goal);
            if score > 0.0 {
                visit(&changes, score);
            }
        } else if let Some(&change) = all.get(next) {
            if changes.last().is_none_or(|last| last.0 != change.0) {
                changes.push(change);
                taken.push(next);
            }
            next += 1;
            continue;
        }
        let Some(last) = taken.pop() else { return Ok(()) };
        changes.pop();
        next = last + 1;
    }
}
