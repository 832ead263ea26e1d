//! Rewards beside a `.tra` file: `.srew` for states, and `.trew` for transitions.
//!
//! PRISM's files begin with comments that name the rewards, and then with counts. Storm's have
//! neither.

use mimav_core::Scalar;
use mimav_core::text::excerpt;

use super::error::{AtLine, LineFault, ReadError, first_names};
use super::lines::opening_comments;
use super::numbers::{digit_allowance, number};
use super::states::{check_count, known_state, whole};
use super::words::{Row, Words};
use crate::process::Moves;

/// What to call rewards that have no name.
const UNNAMED: &str = "(unnamed)";

/// The name in PRISM's opening comment, `# Reward structure "energy"`.
pub(super) fn name(text: &str) -> Option<&str> {
    let mut comments = opening_comments(text).map(|(_, comment)| comment);
    let title = comments.find(|line| line.to_ascii_lowercase().contains("reward structure"));
    title?.split('"').nth(1).filter(|name| !name.is_empty())
}

/// Which of a model's rewards is `wanted`. If it has only one and that has no name, any name will do.
pub(super) fn select(wanted: &str, names: &[&str]) -> Result<usize, ReadError> {
    let shown = names.iter().map(|&name| if name.is_empty() { UNNAMED } else { name });
    let found =
        names.iter().position(|&name| name == wanted || name.is_empty() && wanted == UNNAMED);
    found.or((names == [""]).then_some(0)).ok_or_else(|| ReadError::UnknownReward {
        reward: excerpt(wanted),
        known: first_names(shown),
    })
}

/// Adds each state's reward to all arcs that leave it.
pub(super) fn add_for_states<S: Scalar>(text: &str, moves: &mut Moves<S>) -> Result<(), ReadError> {
    let (states, digits) = (moves.node_count(), digit_allowance(text));
    let mut by_state = vec![None::<S>; states];
    for_each_row(text, states, 2, |row| {
        let [state, reward] = *row.cells() else { return Err(row.unexpected("`STATE REWARD`")) };
        let state = known_state(state, states as u64)? as usize;
        let earlier = by_state[state].replace(number(reward, &digits)?);
        earlier.map_or(Ok(()), |_| Err(row.unexpected("one reward for each state")))
    })?;
    moves.rewards.resize(moves.arcs.arc_count(), S::zero());
    for row in 0..moves.arcs.len() {
        let Some(reward) = &by_state[moves.node(row)] else { continue };
        for arc in moves.arcs.span(row) {
            digits.spend(reward.digit_bytes()).map_err(LineFault::from).at(1)?;
            moves.rewards[arc] = moves.rewards[arc].plus(reward);
        }
    }
    Ok(())
}

/// Adds each transition's reward to its arc. Parallel arcs are one transition, and all get it.
pub(super) fn add_for_transitions<S: Scalar>(
    text: &str,
    moves: &mut Moves<S>,
) -> Result<(), ReadError> {
    let (states, has_choices) = (moves.node_count(), !moves.interventions.is_empty());
    // Each row's targets with their arcs, sorted, so that a transition is found by bisection.
    let mut sorted = Vec::with_capacity(moves.arcs.arc_count());
    for row in 0..moves.arcs.len() {
        let span = moves.arcs.span(row);
        sorted.extend(moves.arcs.target_ids(row).iter().copied().zip(span.start as u32..));
        sorted[span].sort_unstable();
    }
    let (digits, mut is_paid) = (digit_allowance(text), vec![false; sorted.len()]);
    moves.rewards.resize(sorted.len(), S::zero());
    for_each_row(text, states, 2 + usize::from(has_choices), |row| {
        let (from, choice, to, reward) = match *row.cells() {
            [from, to, reward] if !has_choices => (from, None, to, reward),
            [from, choice, to, reward] if has_choices => (from, Some(choice), to, reward),
            _ if has_choices => return Err(row.unexpected("`FROM CHOICE TO REWARD`")),
            _ => return Err(row.unexpected("`FROM TO REWARD`")),
        };
        let from = known_state(from, states as u64)? as usize;
        let to = known_state(to, states as u64)? as u32;
        let choice = choice.map(|choice| whole(choice, "a choice's number")).transpose()?;
        let arcs = row_of(moves, from, choice).map_or(&[][..], |row| &sorted[moves.arcs.span(row)]);
        let arcs = &arcs[arcs.partition_point(|&(target, _)| target < to)..];
        let reward: S = match arcs.first() {
            Some(&(target, _)) if target == to => S::parse(reward)?,
            _ => return Err(row.unexpected("a transition that the model has")),
        };
        for arc in arcs.iter().map_while(|&(target, arc)| (target == to).then_some(arc as usize)) {
            if std::mem::replace(&mut is_paid[arc], true) {
                return Err(row.unexpected("one reward for each transition"));
            }
            digits.spend(reward.digit_bytes())?;
            moves.rewards[arc] = moves.rewards[arc].plus(&reward);
        }
        Ok(())
    })
}

/// The row of a state's choice, or without a choice that of its drift.
fn row_of<S: Scalar>(moves: &Moves<S>, state: usize, choice: Option<u64>) -> Option<usize> {
    let Some(choice) = choice else { return Some(state) };
    let first = moves.interventions.partition_point(|listed| (listed.node as usize) < state);
    let row = (moves.node_count() + first).saturating_add(choice as usize);
    (row < moves.arcs.len() && moves.node(row) == state).then_some(row)
}

/// Reads all rows but PRISM's first, which holds this many `counts`. They begin with the number of
/// states, which is the number of no state, and end with the number of further rows.
fn for_each_row(
    text: &str,
    states: usize,
    counts: usize,
    mut read: impl FnMut(&Row) -> Result<(), LineFault>,
) -> Result<(), ReadError> {
    let (mut declared, mut found) = (None, 0);
    for (index, row) in Words::new(text).enumerate() {
        let row = row?;
        if index == 0 && row.cells().len() == counts && row.cells()[0].parse() == Ok(states) {
            declared = Some(whole(row.cells()[counts - 1], "the number of rewards").at(row.line)?);
        } else {
            read(&row).at(row.line)?;
            found += 1;
        }
    }
    check_count("rewards", declared, found)
}
