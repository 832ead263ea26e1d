//! Rewards beside a `.tra` file: `.srew` for states, and `.trew` for transitions.
//!
//! PRISM's files begin with comments that name the rewards, and then with counts. Storm's have
//! neither.

use mimav_core::Scalar;
use mimav_core::text::{excerpt, lines};
use mimav_graph::Rows;

use super::error::{LineFault, ReadError};
use super::numbers::{digit_allowance, number};
use super::states::{check_count, known_state, whole};
use super::words::{Row, Words};
use crate::process::Moves;

/// What to call rewards that have no name.
const UNNAMED: &str = "(unnamed)";

/// The name in PRISM's opening comment, `# Reward structure "energy"`.
pub(super) fn name(text: &str) -> Option<&str> {
    let mut comments = lines(text)
        .map(|(_, line)| line.trim())
        .take_while(|line| line.is_empty() || line.starts_with('#'));
    let title = comments.find(|line| line.to_ascii_lowercase().contains("reward structure"));
    title?.split('"').nth(1).filter(|name| !name.is_empty())
}

/// Which of a model's rewards is `wanted`. If it has only one and that has no name, any name will do.
pub(super) fn select(wanted: &str, names: &[&str]) -> Result<usize, ReadError> {
    let shown = |name: &&str| if name.is_empty() { UNNAMED.to_owned() } else { excerpt(name) };
    let found =
        names.iter().position(|&name| name == wanted || name.is_empty() && wanted == UNNAMED);
    found.or((names == [""]).then_some(0)).ok_or_else(|| ReadError::UnknownReward {
        reward: excerpt(wanted),
        known: names.iter().take(20).map(shown).collect(),
    })
}

/// Adds each state's reward to all arcs that leave it.
pub(super) fn add_for_states<S: Scalar>(text: &str, moves: &mut Moves<S>) -> Result<(), ReadError> {
    let (states, digits) = (moves.node_count(), digit_allowance(text));
    let mut by_state = vec![S::zero(); states];
    // The counts begin with the number of states, which is the number of no state.
    let is_counts = |cells: &[&str]| cells.len() == 2 && cells[0].parse() == Ok(states);
    for_each_row(text, is_counts, |row| {
        let [state, reward] = *row.cells() else { return Err(row.unexpected("`STATE REWARD`")) };
        by_state[known_state(state, states as u64)? as usize] = number(reward, &digits)?;
        Ok(())
    })?;
    moves.rewards.resize(moves.arcs.arc_count(), S::zero());
    for row in 0..moves.arcs.len() {
        let reward = &by_state[moves.node(row)];
        for arc in moves.arcs.span(row) {
            digits.spend(reward.digit_bytes()).map_err(|cause| LineFault::from(cause).at(1))?;
            moves.rewards[arc] = moves.rewards[arc].plus(reward);
        }
    }
    Ok(())
}

/// Adds rewards to single arcs.
pub(super) fn add_for_transitions<S: Scalar>(
    text: &str,
    moves: &mut Moves<S>,
) -> Result<(), ReadError> {
    let (states, has_choices) = (moves.node_count(), !moves.interventions.is_empty());
    let (digits, mut cursor) = (digit_allowance(text), 0);
    moves.rewards.resize(moves.arcs.arc_count(), S::zero());
    let is_counts = |cells: &[&str]| {
        cells.len() == 2 + usize::from(has_choices) && cells[0].parse() == Ok(states)
    };
    for_each_row(text, is_counts, |row| {
        let (from, choice, to, reward) = match *row.cells() {
            [from, to, reward] if !has_choices => (from, None, to, reward),
            [from, choice, to, reward] if has_choices => (from, Some(choice), to, reward),
            _ if has_choices => return Err(row.unexpected("`FROM CHOICE TO REWARD`")),
            _ => return Err(row.unexpected("`FROM TO REWARD`")),
        };
        let [from, to] = [known_state(from, states as u64)?, known_state(to, states as u64)?]
            .map(|s| s as usize);
        let of_choice = |choice: u64| {
            let first = moves.interventions.partition_point(|listed| (listed.node as usize) < from);
            (states + first).saturating_add(choice as usize)
        };
        let found = choice
            .map(|choice| whole(choice, "a choice's number"))
            .transpose()?
            .map_or(from, of_choice);
        let found =
            Some(found).filter(|&found| found < moves.arcs.len() && moves.node(found) == from);
        let arc = found.and_then(|found| find_arc(&moves.arcs, found, to, cursor));
        cursor = arc.ok_or_else(|| row.unexpected("a transition that the model has"))?;
        moves.rewards[cursor] = moves.rewards[cursor].plus(&number(reward, &digits)?);
        Ok(())
    })
}

/// The arc of a row that leads to `target`. Rewards come in the order of the arcs, so the search
/// begins at the `cursor`.
fn find_arc<S>(arcs: &Rows<S>, row: usize, target: usize, cursor: usize) -> Option<usize> {
    let (span, targets) = (arcs.span(row), arcs.target_ids(row));
    let first = if span.contains(&cursor) { cursor } else { span.start };
    (first..span.end)
        .chain(span.start..first)
        .find(|arc| targets[arc - span.start] as usize == target)
}

/// Reads all rows but a first one that holds counts, the last of which must be that of the rows.
fn for_each_row(
    text: &str,
    is_counts: impl Fn(&[&str]) -> bool,
    mut read: impl FnMut(&Row) -> Result<(), LineFault>,
) -> Result<(), ReadError> {
    let (mut declared, mut found) = (None, 0);
    for (index, row) in Words::new(text).enumerate() {
        let row = row?;
        if let (0, true, Some(count)) = (index, is_counts(row.cells()), row.cells().last()) {
            declared =
                Some(whole(count, "the number of rewards").map_err(|fault| fault.at(row.line))?);
        } else {
            read(&row).map_err(|fault| fault.at(row.line))?;
            found += 1;
        }
    }
    check_count("rewards", declared, found)
}
