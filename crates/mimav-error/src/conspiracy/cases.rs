//! The search without chance: cases of one or two demands, tried under a growing cap.
//!
//! Rivals overtake the chosen move at some value of that move. A case covers a span of such values,
//! and asks only that the move falls to the top of the span and a rival rises to its bottom. That
//! is a lower bound. If its cheapest changes do not win the contest, the span is split between the
//! two values that they lead to.

use super::greedy;
use super::maxsat::{Answer, meet};
use super::progress::{Conspiracy, Wanted};
use crate::count::IMPOSSIBLE;
use crate::graph::{Change, Contest, Demand, Explorer, Goal, Reading, Step, seen_by};

/// Past this cap, a quick attack is worth finding first: it may be all that the work allows.
const SMALL: u32 = 3;

#[derive(Clone)]
struct Case {
    demands: Vec<Demand>,
    floor: u32,
}

pub(super) fn search(
    explorer: &mut Explorer<'_>,
    goal: &Goal,
    wanted: Wanted,
    found: &mut Conspiracy,
) -> Step<()> {
    let mut cases: Vec<_> =
        goal.ways().into_iter().map(|demands| Case { demands, floor: 0 }).collect();
    let (mut cap, mut has_quick_attack) = (1, false);
    let enough = if let Wanted::AtMost(most) = wanted { most } else { 0 };
    loop {
        let cheapest = (0..cases.len()).min_by_key(|&index| cases[index].floor);
        found.floor = cheapest.map_or(IMPOSSIBLE, |index| cases[index].floor).min(found.size());
        let (Some(index), Some(most)) = (cheapest, found.open_up_to(wanted)) else { return Ok(()) };
        if found.floor > cap {
            cap = found.floor.max(cap.saturating_add(2 + cap / 2));
        }
        if cap.min(most) > SMALL && !std::mem::replace(&mut has_quick_attack, true) {
            found.offer_quickly(explorer.work, || greedy::attack(explorer, goal))?;
            continue;
        }
        let Case { demands, floor } = &mut cases[index];
        match meet(explorer, demands, (cap.min(most), enough), floor)? {
            // The floor of each of two demands counts leaves that the graph holds. A higher floor
            // is therefore not due to the cap, and no cap would admit an attack.
            Answer::AtLeast(least) if least as usize > 2 * explorer.graph.len() => {
                *floor = IMPOSSIBLE;
            }
            Answer::AtLeast(least) => *floor = least,
            Answer::Met(changes) => {
                if let Goal::Contest(contest) = goal
                    && let Some(at) = value_that_survives(explorer, contest, &changes)?
                {
                    let mut upper = cases[index].clone();
                    upper.demands[1].level = contest.need(at);
                    cases[index].demands[0].level = (-at).next_up();
                    cases.push(upper);
                } else {
                    found.offer(changes);
                }
            }
        }
    }
}

/// A value that the chosen move keeps under the changes, and that no rival then overtakes.
fn value_that_survives(
    explorer: &mut Explorer<'_>,
    contest: &Contest,
    changes: &[Change],
) -> Step<Option<f64>> {
    explorer.change(changes);
    let reading = if changes.is_empty() { Reading::Right } else { Reading::Changed };
    let chosen = seen_by(contest.mover, explorer.value(contest.chosen, reading)?);
    if explorer.meets(contest.demands(chosen, chosen)[1], reading)? {
        return Ok(None);
    }
    let rivals = seen_by(contest.mover, explorer.value(contest.rivals, reading)?);
    let middle = chosen - (contest.need(chosen) - rivals) / 2.0;
    Ok(Some(if middle <= chosen && contest.need(middle) > rivals { middle } else { chosen }))
}
