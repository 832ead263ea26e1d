//! The transposition table, which threads share without locks.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::window::{Finding, Window, hasten_win};

/// What is remembered of a position, packed into one word. From the low bits up: the depth (13),
/// three flags, the best move's place in the game's list plus one (12), the age (4), the value.
///
/// A place in the list is legal whatever position wrote it, so a collision cannot play a bad move.
#[derive(Clone, Copy)]
pub(super) struct Entry(u64);

impl Entry {
    const DEPTH: u64 = (1 << 13) - 1;
    const AT_LEAST: u64 = 1 << 13;
    const AT_MOST: u64 = 1 << 14;
    const CERTAIN: u64 = 1 << 15;
    const PLACES: u64 = (1 << 12) - 1;
    const AGES: u64 = 16;

    /// The entry for what a search with this window and depth found at `ply`.
    #[inline]
    pub(super) fn new(
        found: Finding,
        window: Window,
        (depth, ply): (i32, u16),
        best: Option<u16>,
    ) -> Self {
        // A value that rests on repeating an earlier position is true only on this line.
        let sound = found.repeats >= ply;
        let flags = (Self::AT_LEAST * u64::from(sound && found.value > window.alpha))
            | (Self::AT_MOST * u64::from(sound && found.value < window.beta))
            | (Self::CERTAIN * u64::from(!found.estimated));
        let place = best.map(|index| u64::from(index) + 1).filter(|&place| place <= Self::PLACES);
        let value = hasten_win(found.value, ply.into());
        Self(u64::from(value as u32) << 32 | place.unwrap_or(0) << 16 | flags | depth as u64)
    }

    #[inline]
    pub(super) fn best(self) -> Option<u16> {
        ((self.0 >> 16 & Self::PLACES) as u16).checked_sub(1)
    }

    #[inline]
    fn depth(self) -> i32 {
        (self.0 & Self::DEPTH) as i32
    }

    #[inline]
    fn age(self) -> u64 {
        (self.0 >> 28) % Self::AGES
    }

    /// The finding, if it makes a search with this window and depth needless. With `exact_depth`
    /// it must be what that search would find, and not something better informed.
    #[inline]
    pub(super) fn answer(
        self,
        window: Window,
        (depth, ply): (i32, u16),
        exact_depth: bool,
    ) -> Option<Finding> {
        let has = |flag| self.0 & flag != 0;
        let deep_enough = match (exact_depth, has(Self::CERTAIN)) {
            (true, false) => self.depth() == depth,
            (true, true) => self.depth() <= depth,
            (false, false) => self.depth() >= depth,
            (false, true) => true,
        };
        let value = hasten_win((self.0 >> 32) as i32, -i32::from(ply));
        let decides = has(Self::AT_LEAST) && (value >= window.beta || has(Self::AT_MOST))
            || has(Self::AT_MOST) && value <= window.alpha;
        (deep_enough && decides)
            .then_some(Finding { estimated: !has(Self::CERTAIN), ..Finding::certain(value) })
    }
}

/// An entry beside its hash XOR itself, so that a pair torn by two writers matches no hash.
#[derive(Default)]
struct Slot {
    check: AtomicU64,
    entry: AtomicU64,
}

impl Slot {
    #[inline]
    fn read(&self) -> (u64, Entry) {
        let entry = self.entry.load(Relaxed);
        (self.check.load(Relaxed) ^ entry, Entry(entry))
    }

    #[inline]
    fn write(&self, hash: u64, entry: Entry) {
        self.check.store(hash ^ entry.0, Relaxed);
        self.entry.store(entry.0, Relaxed);
    }
}

/// A handle on the table; clones share the entries. It starts empty and grows with the work, so
/// short searches neither fault in memory nor leave the cache.
#[derive(Clone, Default)]
pub(super) struct Table {
    slots: Option<Arc<Vec<Slot>>>,
    age: u64,
}

impl Table {
    /// Spreads a key, one to one, over the high bits. Searches to an exact depth must not meet
    /// the entries of other searches, so they use other hashes.
    #[inline]
    pub(super) fn hash(key: u64, exact_depth: bool) -> u64 {
        let spread = (key ^ key >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        if exact_depth { spread ^ 0x6a09_e667_f3bc_c908 } else { spread }
    }

    /// Marks the entries so far as the first to be replaced.
    pub(super) fn begin_search(&mut self) {
        self.age = (self.age + 1) % Entry::AGES;
    }

    /// Makes room for about `entries`, as far as `most_bytes` and the system allow.
    pub(super) fn reserve(&mut self, entries: u64, most_bytes: usize) {
        let wanted = entries.checked_next_power_of_two().and_then(|len| len.try_into().ok());
        let len = wanted.unwrap_or(usize::MAX).min(most_bytes / size_of::<Slot>());
        let mut slots = Vec::new();
        if len <= self.slots().len() || slots.try_reserve_exact(len).is_err() {
            return;
        }
        slots.resize_with(len, Slot::default);
        let Some(old) = self.slots.replace(Arc::new(slots)) else { return };
        for (hash, entry) in old.iter().map(Slot::read).filter(|(_, entry)| entry.0 != 0) {
            self.put(hash, entry);
        }
    }

    #[inline]
    fn slots(&self) -> &[Slot] {
        self.slots.as_ref().map_or(&[], |slots| slots)
    }

    /// The two neighbouring slots in which a hash may lie.
    #[inline]
    fn homes(&self, hash: u64) -> Option<[&Slot; 2]> {
        let slots = self.slots();
        let index = ((u128::from(hash) * slots.len() as u128) >> 64) as usize;
        let first = slots.get(index)?;
        Some([first, slots.get(index ^ 1).unwrap_or(first)])
    }

    #[inline]
    pub(super) fn get(&self, hash: u64) -> Option<Entry> {
        let found = self.homes(hash)?.into_iter().map(Slot::read).find(|&(held, _)| held == hash);
        found.map(|(_, entry)| entry)
    }

    #[inline]
    pub(super) fn store(&self, hash: u64, entry: Entry) {
        self.put(hash, Entry(entry.0 | self.age << 28));
    }

    /// Replaces the position's own entry, or else the older, or else the shallower of the two.
    #[inline]
    fn put(&self, hash: u64, entry: Entry) {
        let Some([first, second]) = self.homes(hash) else { return };
        let worth = |slot: &Slot| match slot.read() {
            (held, _) if held == hash => -1,
            (_, entry) if entry.age() == self.age => entry.depth() << 13,
            (_, entry) => entry.depth(),
        };
        if worth(first) <= worth(second) { first } else { second }.write(hash, entry);
    }
}
