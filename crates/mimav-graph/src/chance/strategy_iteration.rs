//! Strategy iteration: one side improves its strategy against the other's best responses. It takes
//! no longer where exits are rare, because each pair of strategies is evaluated by elimination.

use mimav_core::Side;

use super::attractor::{attract, is_open};
use super::backup::{prefers, shifted, size};
use super::chain::Evaluation;
use super::component::{Component, Failure};
use super::response::Process;
use super::step::{Step, margin};
use crate::graph::Kind;
use crate::linear::Real;

/// The sweeps that a proposed bound gets to prove itself.
const SWEEPS: usize = 6;

/// Solves a component whose members are the nodes `0..n`, and returns the error. `values` brings a
/// guess, and is left with a better one if the proof fails.
pub(super) fn solve<T: Real>(
    component: &Component<'_, T>,
    values: &mut Vec<T>,
    choices: &mut [u32],
) -> Result<f64, Failure> {
    let Evaluation { values: found, moves } = optimise(component, values, choices)?;
    *values = found;
    let (allowance, feedback) = (component.allowance(values), component.feedback());
    let effort = (&feedback[..], SWEEPS);
    // A bound holds in spite of rounding if it has this much to spare at each random move.
    let means = component.nodes().filter(|&node| component.graph.is_chance(node)).map(|node| {
        let mean = component.graph.mean(node, values);
        mean.rounding + mean.value.minus(&values[node]).to_f64().abs()
    });
    let bonus = means.fold(0.0, f64::max) + 2.0 * margin(values);

    let mut error = 0.0;
    for side in [Side::Max, Side::Min] {
        let mut prove = |mut bound: Vec<T>, choices: &mut [u32]| match component
            .prove(side, &mut bound, values, effort, choices)?
        {
            gap if T::EPSILON == 0.0 || gap <= allowance => {
                error = gap.max(error);
                Ok(())
            }
            _ => Err(Failure::Unproved),
        };
        let spare = |(value, moves): (&T, &T)| shifted(value, side, bonus * moves.to_f64());
        let is_short = T::EPSILON == 0.0 || bonus * size(&moves) <= allowance;
        let direct =
            is_short.then(|| prove(values.iter().zip(&moves).map(spare).collect(), choices));
        if let None | Some(Err(Failure::Unproved)) = direct {
            // A move that ties may lead to longer play, so the side must be free to take it.
            component.stalling(side, values, margin(values), choices);
            prove(Process::new(component, side, choices, values, bonus).solve()?.values, choices)?;
        } else {
            direct.transpose()?;
        }
    }
    Ok(error)
}

/// The values of the best strategies, as far as rounding lets them be told apart.
pub(super) fn optimise<T: Real>(
    component: &Component<'_, T>,
    guess: &[T],
    choices: &mut [u32],
) -> Result<Evaluation<T>, Failure> {
    let graph = component.graph;
    let min_moves_alone = !graph.kinds.contains(&Kind::Decision(Side::Max));
    let responder =
        component.terms.must_end.unwrap_or(if min_moves_alone { Side::Min } else { Side::Max });
    let side = responder.opponent();
    let own = component.nodes().filter(|&node| graph.kinds[node] == Kind::Decision(side));
    own.clone()
        .for_each(|node| choices[node] = graph.best_arc(node, side, guess, |_| true).unwrap_or(0));
    let mut found = Process::new(component, responder, choices, guess, 0.0).solve()?;
    let (mut before, mut follows_ties) = (choices.to_vec(), true);
    while own.clone().next().is_some()
        && improve(component, side, &found.values, follows_ties, choices)
    {
        let next = Process::new(component, responder, choices, &found.values, 0.0).solve()?;
        match Step::of(side, &found.values, &next.values) {
            Step::Lost if std::mem::take(&mut follows_ties) => choices.copy_from_slice(&before),
            Step::Lost => break,
            Step::Stayed => return Ok(next),
            Step::Gained => {
                found = next;
                before.copy_from_slice(choices);
            }
        }
    }
    Ok(found)
}

/// Changes the strategy of `side` for the better, and says whether it did.
fn improve<T: Real>(
    component: &Component<'_, T>,
    side: Side,
    values: &[T],
    follows_ties: bool,
    choices: &mut [u32],
) -> bool {
    let (graph, margin) = (component.graph, margin(values));
    let own = component.nodes().filter(|&node| graph.kinds[node] == Kind::Decision(side));
    let mut unchanged = vec![true; graph.node_count()];
    for node in own.clone() {
        let best = graph.best_arc(node, side, values, |_| true).unwrap_or(0);
        let value_of = |arc: u32| &values[graph.successors(node as u32)[arc as usize] as usize];
        if prefers(side, value_of(best), &shifted(value_of(choices[node]), side, margin)) {
            (choices[node], unchanged[node]) = (best, false);
        }
    }
    if unchanged.contains(&false) {
        if !follows_ties {
            return true;
        }
        // A tie that surely leads to a switch will be a gain, so it is taken at once.
        let ties =
            |node, to| to < graph.node_count() && component.keeps_value(node, to, values, margin);
        let is_opponent = |node: usize| graph.kinds[node] == Kind::Decision(side.opponent());
        attract(&graph.arcs, &mut unchanged, &ties, &is_opponent, &mut |node, open| {
            if graph.kinds[node] == Kind::Decision(side) {
                let onward =
                    graph.best_arc(node, side, values, |to| !is_open(open, to) && ties(node, to));
                choices[node] = onward.unwrap_or(choices[node]);
            }
        });
        return true;
    }
    // No single move shows the gain of stalling: it only ties, until the whole cycle is closed.
    let Some(stalls) = component.stalling(side, values, margin, choices) else { return false };
    let mut changed = false;
    for node in own.filter(|&node| stalls[node]) {
        let staying = graph.best_arc(node, side, values, |target| is_open(&stalls, target));
        changed |= staying.is_some_and(|arc| std::mem::replace(&mut choices[node], arc) != arc);
    }
    changed
}
