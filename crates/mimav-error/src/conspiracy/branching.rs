//! The search with chance: branch and bound on the leaves with the greatest gains.

use super::progress::{Conspiracy, Wanted};
use crate::count::IMPOSSIBLE;
use crate::graph::{Change, Condition, Evaluation, Gain, Goal, Id, Step, Work};

/// The search recurses once for each change.
const MOST_CHANGES: u32 = 1_000;
/// Sums of gains are widened by this factor, so that their rounding cuts off no attack.
const SLACK: f64 = 1.0 + 1e-9;

pub(super) fn search(
    values: &mut Evaluation<'_>,
    goal: &Goal,
    wanted: Wanted,
    work: &Work,
    found: &mut Conspiracy,
) -> Step<()> {
    let mut ways = goal.conditions();
    ways.retain(|way| !way.iter().any(|condition| condition.is_out_of_reach(values)));
    let leaves = values.graph.fallible().count() as u32;
    let mut search = Search::new(values, work, 1);
    for way in &ways {
        found.offer_quickly(work, || search.greedily(way))?;
        search.changes.clear();
        search.is_fixed.fill(false);
    }
    while found.open_up_to(wanted).is_some() && found.floor <= MOST_CHANGES {
        for way in &ways {
            search.extend(way, found.floor as usize)?;
            if let Some(changes) = search.attacks.pop() {
                found.offer(changes);
                return Ok(());
            }
        }
        let is_exhausted = ways.is_empty() || found.floor >= leaves;
        found.floor = if is_exhausted { IMPOSSIBLE } else { found.floor + 1 };
    }
    Ok(())
}

/// Up to `count` attacks of at most `size` changes, as many as the work allows. If neither runs
/// out, every minimal one is among them.
pub(crate) fn attacks_within(
    values: &mut Evaluation<'_>,
    goal: &Goal,
    size: usize,
    count: usize,
    work: &Work,
) -> Vec<Vec<Change>> {
    let mut search = Search::new(values, work, count);
    _ = goal
        .conditions()
        .iter()
        .try_for_each(|way| search.extend(way, size.min(MOST_CHANGES as usize)));
    search.attacks
}

struct Search<'a, 'g> {
    values: &'a mut Evaluation<'g>,
    work: &'a Work,
    changes: Vec<Change>,
    /// By leaf, whether it is changed, or barred from changing in this branch.
    is_fixed: Vec<bool>,
    /// The attacks so far. The search ends once it has `count` of them.
    attacks: Vec<Vec<Change>>,
    count: usize,
}

impl<'a, 'g> Search<'a, 'g> {
    fn new(values: &'a mut Evaluation<'g>, work: &'a Work, count: usize) -> Self {
        let is_fixed = vec![false; values.graph.len()];
        Self { values, work, changes: Vec::new(), is_fixed, attacks: Vec::new(), count }
    }

    /// The first condition that the changes miss.
    fn missed<'c>(&mut self, way: &'c [Condition]) -> Step<Option<&'c Condition>> {
        self.work.spend(self.values.read(&self.changes))?;
        Ok(way.iter().find(|condition| condition.deficit(self.values) > 0.0))
    }

    fn gains(&self, condition: &Condition, most: usize) -> Step<Vec<Gain>> {
        condition.gains(self.values, &|leaf: Id| !self.is_fixed[leaf as usize], most, self.work)
    }

    /// Looks for up to `more` further changes that meet the conditions.
    fn extend(&mut self, way: &[Condition], more: usize) -> Step<()> {
        if self.attacks.len() >= self.count {
            return Ok(());
        }
        let Some(condition) = self.missed(way)? else {
            self.attacks.push(self.changes.clone());
            return Ok(());
        };
        if more == 0 {
            return Ok(());
        }
        let deficit = condition.deficit(self.values) - self.values.graph.tolerance() / 2.0;
        let gains = self.gains(condition, more)?;
        let mut tried = 0;
        // Some leaf with a gain must change. Each branch bars those of the branches before it.
        while let Some(&Gain { leaf, level, .. }) = gains.get(tried)
            && gains[tried..].iter().take(more).map(|gain| gain.amount).sum::<f64>() * SLACK
                >= deficit
        {
            self.is_fixed[leaf as usize] = true;
            let graph = self.values.graph;
            let others =
                graph.wrong_levels(leaf).map(|wrong| wrong.0).filter(|&other| other != level);
            for level in [level].into_iter().chain(others) {
                self.changes.push((leaf, level));
                self.extend(way, more - 1)?;
                self.changes.pop();
            }
            tried += 1;
        }
        gains[..tried].iter().for_each(|gain| self.is_fixed[gain.leaf as usize] = false);
        Ok(())
    }

    /// Takes the greatest gains until the conditions are met, and then drops what is not needed.
    fn greedily(&mut self, way: &[Condition]) -> Step<Option<Vec<Change>>> {
        while let Some(condition) = self.missed(way)? {
            let gains = self.gains(condition, usize::MAX)?;
            if gains.is_empty() {
                return Ok(None);
            }
            // Far from the goal, many changes can be made before the gains are computed again.
            let mut room = condition.deficit(self.values) / 4.0;
            for (index, gain) in gains.iter().enumerate() {
                room -= gain.amount;
                if index > 0 && room < 0.0 {
                    break;
                }
                self.is_fixed[gain.leaf as usize] = true;
                self.changes.push((gain.leaf, gain.level));
            }
        }
        let mut kept = self.changes.clone();
        for index in (0..kept.len()).rev() {
            self.changes.clone_from(&kept);
            self.changes.remove(index);
            match self.missed(way) {
                Ok(None) => kept.clone_from(&self.changes),
                Ok(Some(_)) => {}
                Err(_) => break,
            }
        }
        Ok(Some(kept))
    }
}
