//! The nodes from which the player can keep clear of something for ever. One search over the arcs
//! settles them, and in a question about avoiding a target they are often most of the process.

use super::block::Block;
use crate::process::Pick;

/// A search that needs more passes over the nodes is left to the components.
const MOST_PASSES: usize = 6;

impl Block<'_> {
    /// Gives those nodes their values, and returns which they are. The list may be empty for none.
    pub(super) fn settle_avoiders(&mut self) -> Vec<bool> {
        let model = self.model;
        let only_loses =
            || model.payoffs.iter().flatten().chain(&model.moves.rewards).all(|&x| x <= 0.0);
        let settled = if self.endless > 0.0 && model.discount == 1.0 {
            self.settle_endless()
        } else if self.endless == 0.0 && only_loses() {
            self.settle_lossless()
        } else {
            None
        };
        settled.unwrap_or_default()
    }

    /// Where nothing can be gained, a node is worth 0 if every loss can be avoided.
    fn settle_lossless(&mut self) -> Option<Vec<bool>> {
        let (model, picks) = (self.model, &mut self.picks);
        let mut is_safe = Vec::from_iter(model.payoffs.iter().map(|x| x.is_none_or(|x| x == 0.0)));
        let stays = |node: usize, is_safe: &[bool]| {
            let is_free = |&row: &usize| {
                model
                    .moves
                    .outcomes(row)
                    .all(|(target, _, reward)| is_safe[target] && reward == 0.0)
            };
            let row = model.free_rows(node).find(is_free);
            picks[node] = row.map_or(Pick::Nothing, |row| Pick::Row(row as u32));
            row.is_some() || model.payoffs[node].is_some()
        };
        shrink(&mut is_safe, stays).then_some(is_safe)
    }

    /// Where an endless walk is worth +∞, so is every node that has a chance of one.
    fn settle_endless(&mut self) -> Option<Vec<bool>> {
        let model = self.model;
        let options = |node| model.free_rows(node).map(|row| model.moves.arcs.targets(row));
        let mut is_trap = Vec::from_iter(model.payoffs.iter().map(Option::is_none));
        let stays = |node, is_trap: &[bool]| options(node).any(|mut to| to.all(|to| is_trap[to]));
        if !shrink(&mut is_trap, stays) || !is_trap.contains(&true) {
            return None;
        }
        // Whatever this search leaves undone, the components will find.
        let mut is_clear = Vec::from_iter(is_trap.iter().map(|is_trap| !is_trap));
        shrink(&mut is_clear, |node, is_clear| options(node).flatten().all(|to| is_clear[to]));
        let values = self.values.iter_mut().zip(&is_clear);
        values.filter(|(_, is_clear)| !**is_clear).for_each(|(value, _)| *value = f64::INFINITY);
        Some(is_clear.iter().map(|is_clear| !is_clear).collect())
    }
}

/// Takes the nodes that do not stay out of a set, and says whether all that are left do. It goes
/// from the last node to the first, since most files list successors later. Unlike `close` it keeps
/// no list and never turns round, which makes it up to three times quicker on a whole process.
fn shrink(set: &mut [bool], mut stays: impl FnMut(usize, &[bool]) -> bool) -> bool {
    (0..MOST_PASSES).any(|_| {
        let mut is_stable = true;
        for node in (0..set.len()).rev() {
            if set[node] && !stays(node, set) {
                (set[node], is_stable) = (false, false);
            }
        }
        is_stable
    })
}
