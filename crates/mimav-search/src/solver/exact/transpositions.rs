//! What the solver keeps in the transposition table, and under which key.

use mimav_core::{Banked, Game, Score, Value};

use crate::common::{Entry, TableView};

/// Where a position is filed. The table holds its value less the banked points.
#[inline]
pub(super) fn slot_of<G: Game>(game: &G) -> Option<Banked> {
    let banked = game.banked().filter(|_| game.plies_left().is_some());
    banked.or_else(|| Some(Banked { points: 0, key: game.key()? }))
}

#[inline]
fn plus(value: Score, points: f64) -> Score {
    if points != 0.0 && value.is_plain() { Score::nearest(value.as_f64() + points) } else { value }
}

/// The bound in an entry that answers the question, if there is one.
#[inline]
pub(super) fn answer_of(entry: Entry, threshold: Score) -> Option<Score> {
    let decides =
        if entry.value >= threshold { entry.is_lower_bound() } else { entry.is_upper_bound() };
    decides.then_some(entry.value)
}

/// What a search of a position found.
pub(super) struct Answer {
    pub(super) bound: Score,
    /// The index of the move that met the threshold.
    pub(super) best: Option<u16>,
}

/// One thread's use of the transposition table.
#[derive(Clone)]
pub(super) struct Transpositions<'a>(pub(super) TableView<'a>);

impl Transpositions<'_> {
    #[inline]
    pub(super) fn prefetch(&self, slot: Banked) {
        self.0.prefetch(slot.key);
    }

    #[inline]
    pub(super) fn get(&self, slot: Banked) -> Option<Entry> {
        let mut entry = self.0.get(slot.key)?;
        entry.value = plus(entry.value, slot.points.into());
        Some(entry)
    }

    #[inline]
    pub(super) fn answer(&self, slot: Banked, threshold: Score) -> Option<Score> {
        answer_of(self.get(slot)?, threshold)
    }

    /// Stores the answer that took so many `nodes`, in place of the position's `old` entry.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn store(
        &mut self,
        (slot, old): (Banked, Option<Entry>),
        threshold: Score,
        &Answer { bound, best }: &Answer,
        nodes: u64,
    ) {
        let effort = (nodes + 1).ilog2().max(old.map_or(0, Entry::effort));
        // An entry with the same value has the other bound, which makes the value exact.
        let same = old.filter(|entry| entry.value == bound);
        let at_least = bound >= threshold || same.is_some_and(Entry::is_lower_bound);
        let at_most = bound < threshold || same.is_some_and(Entry::is_upper_bound);
        let entry = Entry::new(plus(bound, -f64::from(slot.points)), at_least, at_most, effort);
        self.0.store(slot.key, entry.with_move(best.or_else(|| old?.best_move())));
    }
}
