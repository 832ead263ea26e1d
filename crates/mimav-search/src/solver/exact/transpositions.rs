//! What the solver keeps in the transposition table, and under which key.

use mimav_core::{Banked, Game, Score, Value};

use crate::common::{Entry, TableView, hash, index};

/// The entries of a thread's own table, which then fits in a core's cache.
const OWN: usize = 1 << 15;
/// A search of fewer nodes is not worth a trip to main memory.
const SMALL: u64 = 200;
/// One small search in so many uses the shared table all the same, to show what the own one misses.
const SAMPLED: u64 = 64;
/// The two tables are compared after so many probes of that sample.
const TRIAL: u64 = 2_048;
/// The own table is given up if it misses this many times as often.
const MOST_MISSES: f64 = 1.5;

/// Which table a position belongs to.
#[derive(Clone, Copy, PartialEq)]
enum Home {
    Own,
    /// The shared one, although its search is small.
    Sample,
    Shared,
}

/// Where a position is filed. The table holds its value less the banked `points`.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub(super) key: u64,
    points: i32,
    home: Home,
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
///
/// A large table costs a trip to main memory at each probe. A small search is not worth that, and is
/// met again soon if at all. So in a long solve those go to a table that stays in the cache.
///
/// But a search may be small only because the table answers its moves. Forgetting would then multiply
/// the work, so the own table is kept only while it answers nearly as often as the shared one.
pub(super) struct Transpositions<'a> {
    pub(super) shared: TableView<'a>,
    own: Vec<(u64, Entry)>,
    /// Searches of fewer nodes go to the own table. It is 0 while none is in use.
    small: u64,
    /// For each [`Home`], the probes that found no entry, and all probes.
    probes: [[u64; 2]; 3],
}

impl<'a> Transpositions<'a> {
    pub(super) fn new(shared: TableView<'a>) -> Self {
        let mut tables = Self { shared, own: Vec::new(), small: 0, probes: [[0; 2]; 3] };
        tables.adapt();
        tables
    }

    /// Makes the own table, once the shared one has outgrown it, or gives it up. A tight limit on
    /// memory allows none.
    pub(super) fn adapt(&mut self) {
        let (bytes, [used, most]) = (OWN * size_of::<(u64, Entry)>(), self.shared.bytes());
        if self.own.is_empty() && used > bytes && most > 16 * bytes {
            let blank = Entry::new(Score::ZERO, false, false, 0);
            (self.own, self.small) = (vec![(0, blank); OWN], SMALL);
        }
        if self.probes[Home::Sample as usize][1] >= TRIAL {
            let [own, sample, _] =
                std::mem::take(&mut self.probes).map(|[misses, all]| misses as f64 / all as f64);
            self.small = if own > MOST_MISSES * sample { 0 } else { self.small };
        }
    }

    /// The slot of a position whose search is expected to take `size` nodes.
    #[inline]
    pub(super) fn slot<G: Game>(&self, game: &G, size: u64) -> Option<Slot> {
        let banked = game.banked().filter(|_| game.plies_left().is_some());
        let Banked { points, key } =
            banked.or_else(|| Some(Banked { points: 0, key: game.key()? }))?;
        let small = if hash(key) >> 20 & (SAMPLED - 1) == 0 { Home::Sample } else { Home::Own };
        Some(Slot { key, points, home: if size < self.small { small } else { Home::Shared } })
    }

    #[inline]
    fn own_index(&self, slot: Slot) -> usize {
        index(hash(slot.key), self.own.len())
    }

    #[inline]
    pub(super) fn prefetch(&self, slot: Slot) {
        match slot.home == Home::Own {
            true => prefetch_index::prefetch_index(&self.own, self.own_index(slot)),
            false => self.shared.prefetch(slot.key),
        }
    }

    #[inline]
    pub(super) fn get(&self, slot: Slot) -> Option<Entry> {
        let mut entry = match slot.home == Home::Own {
            true => Some(self.own[self.own_index(slot)]).filter(|held| held.0 == slot.key)?.1,
            false => self.shared.get(slot.key)?,
        };
        entry.value = plus(entry.value, slot.points.into());
        Some(entry)
    }

    /// The same for a position that is about to be searched. Only these probes count toward the
    /// comparison of the two tables.
    #[inline]
    pub(super) fn probe(&mut self, slot: Slot) -> Option<Entry> {
        let (entry, [misses, all]) = (self.get(slot), &mut self.probes[slot.home as usize]);
        (*misses, *all) = (*misses + u64::from(entry.is_none()), *all + 1);
        entry
    }

    #[inline]
    pub(super) fn answer(&self, slot: Slot, threshold: Score) -> Option<Score> {
        answer_of(self.get(slot)?, threshold)
    }

    /// Stores the answer that took so many `nodes`, in place of the position's `old` entry.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn store(
        &mut self,
        (slot, old): (Slot, Option<Entry>),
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
        let entry = entry.with_move(best.or_else(|| old?.best_move()));
        if slot.home == Home::Own {
            let index = self.own_index(slot);
            self.own[index] = (slot.key, entry);
        } else {
            self.shared.store(slot.key, entry);
        }
    }
}
