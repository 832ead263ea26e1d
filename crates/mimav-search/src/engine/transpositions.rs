//! When the engine may take a position's value from the table, and what it stores there.

use mimav_core::{Score, Side};

use super::node::{Finding, Node, Window};
use crate::common::{Entry, TableView};

/// One thread's use of the transposition table.
#[derive(Clone)]
pub(super) struct Transpositions<'a> {
    pub(super) table: TableView<'a>,
    /// Whether an entry may stand in only for a search of the same depth.
    pub(super) exact_depth: bool,
    /// Whether a position may come back with no move of chance in between.
    pub(super) may_cycle: bool,
}

impl Transpositions<'_> {
    /// The entry of a position where a player chooses, and its answer if that settles the node.
    #[inline]
    pub(super) fn probe(
        &self,
        key: u64,
        window: Window,
        node: Node,
    ) -> (Option<Entry>, Option<Finding>) {
        let entry = self.table.get(key);
        // An estimate from the last pass could stand in for the far side of a cycle at every
        // depth, and so hide the repetition for ever.
        let is_fresh = |entry: &Entry| {
            !(self.may_cycle && entry.is_estimated() && self.table.is_from_earlier_pass(*entry))
        };
        (entry, entry.filter(is_fresh).and_then(|entry| self.answer(entry, window, node)))
    }

    /// The entry's finding, if it makes a search with this window and depth needless.
    #[inline]
    pub(super) fn answer(&self, entry: Entry, window: Window, node: Node) -> Option<Finding> {
        let (stored, estimated) = (entry.effort() as i32, entry.is_estimated());
        // An estimate needs the depth that is asked for. A value without one holds at any greater
        // depth too, but a search to an exact depth must not see further than it would alone.
        let deep_enough = match (self.exact_depth, estimated) {
            (true, true) => stored == node.depth(),
            (true, false) => stored <= node.depth(),
            (false, true) => stored >= node.depth(),
            (false, false) => true,
        };
        let value = entry.value.later(node.ply());
        let decides = entry.is_lower_bound() && (value >= window.beta || entry.is_upper_bound())
            || entry.is_upper_bound() && value <= window.alpha;
        (deep_enough && decides && !node.is_pv).then_some(Finding::new(value, estimated))
    }

    /// The win or the loss that the entry proves, if a search that `found` less has missed it.
    /// Unlike an estimate, a win holds at every depth.
    #[inline]
    pub(super) fn missed_win(&self, entry: Entry, found: Finding, node: Node) -> Option<Score> {
        let value = entry.value.later(node.ply());
        let is_missed = match value.winner()? {
            Side::Max => entry.is_lower_bound() && found.value < value,
            Side::Min => entry.is_upper_bound() && found.value > value,
        };
        (is_missed && found.is_estimated() && !self.exact_depth).then_some(value)
    }

    /// Remembers what a search of this node with this window found.
    #[inline]
    pub(super) fn store(
        &mut self,
        key: u64,
        (window, node): (Window, Node),
        found: Finding,
        best: Option<u16>,
    ) {
        let is_sound = !found.depends_on_line(node);
        let at_least = is_sound && found.value > window.alpha;
        let at_most = is_sound && found.value < window.beta;
        let entry =
            Entry::new(found.value.sooner(node.ply()), at_least, at_most, node.depth() as u32);
        self.table.store(key, entry.with_move(best).with_estimate(found.is_estimated()));
    }
}
