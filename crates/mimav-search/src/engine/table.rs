//! The transposition table, which threads share without locks.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread;

use super::entry::Entry;

/// A part with fewer buckets is filled before a thread has started.
const LEAST_BUCKETS_PER_THREAD: usize = 1 << 12;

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

/// The two slots in which a hash may lie, within one cache line.
#[derive(Default)]
#[repr(align(32))]
struct Bucket([Slot; 2]);

/// The buckets of a range of hashes. Each thread has a part to grow, since touching fresh memory
/// is a good share of a short search.
#[derive(Default)]
struct Part(Vec<Bucket>);

impl Part {
    /// Moves to `len` buckets, if that is more and the system has them.
    fn grow(&mut self, len: usize, (parts, age): (usize, u64)) {
        let mut buckets = Vec::new();
        if len <= self.0.len() || buckets.try_reserve_exact(len).is_err() {
            return;
        }
        buckets.resize_with(len, Bucket::default);
        let old = std::mem::replace(&mut self.0, buckets);
        let entries = old.iter().flat_map(|bucket| &bucket.0).map(Slot::read);
        for (hash, entry) in entries.filter(|(_, entry)| entry.0 != 0) {
            if let Some(homes) = self.homes(scale(hash, parts).1) {
                put(homes, hash, entry, age);
            }
        }
    }

    /// The two slots for a `fraction` of the way through the part, the nearer first.
    #[inline]
    fn homes(&self, fraction: u64) -> Option<[&Slot; 2]> {
        let (index, _) = scale(fraction, 2 * self.0.len());
        let Bucket(slots) = self.0.get(index / 2)?;
        Some([&slots[index % 2], &slots[1 - index % 2]])
    }
}

/// Multiplies a fraction of 2^64 by `len`, and gives the whole number and the fraction left over.
#[inline]
fn scale(fraction: u64, len: usize) -> (usize, u64) {
    let product = u128::from(fraction) * len as u128;
    ((product >> 64) as usize, product as u64)
}

/// Replaces the position's own entry, or else the older, or else the shallower of the two.
#[inline]
fn put([first, second]: [&Slot; 2], hash: u64, entry: Entry, age: u64) {
    let worth = |slot: &Slot| match slot.read() {
        (held, _) if held == hash => -1,
        (_, entry) if entry.age() == age => entry.depth() << 13,
        (_, entry) => entry.depth(),
    };
    if worth(first) <= worth(second) { first } else { second }.write(hash, entry);
}

/// A handle on the table; clones share the entries. It starts empty and grows with the work, so
/// short searches neither fault in memory nor leave the cache.
#[derive(Clone, Default)]
pub(super) struct Table {
    parts: Option<Arc<[Part]>>,
    age: u64,
    /// Whether a search has met a repetition. Later ones may be spared that by the entries.
    pub(super) has_cycles: bool,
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
    pub(super) fn reserve(&mut self, entries: u64, most_bytes: usize, threads: usize) {
        let parts =
            self.parts.get_or_insert_with(|| (0..threads).map(|_| Part::default()).collect());
        // Between two depths no helper holds the table.
        let Some([own, others @ ..]) = Arc::get_mut(parts) else { return };
        let wanted = entries.checked_next_power_of_two().and_then(|len| len.try_into().ok());
        let slots = wanted.unwrap_or(usize::MAX).min(most_bytes / size_of::<Slot>());
        let table = (1 + others.len(), self.age);
        let len = slots.div_ceil(2 * table.0);
        if !others.is_empty() && len > own.0.len().max(LEAST_BUCKETS_PER_THREAD) {
            thread::scope(|scope| {
                for part in &mut *others {
                    // If a thread cannot start, its part is grown below.
                    let _ =
                        thread::Builder::new().spawn_scoped(scope, move || part.grow(len, table));
                }
                own.grow(len, table);
            });
        }
        others.iter_mut().chain([own]).for_each(|part| part.grow(len, table));
    }

    /// The two slots in which a hash may lie.
    #[inline]
    fn homes(&self, hash: u64) -> Option<[&Slot; 2]> {
        let parts = self.parts.as_deref()?;
        let (part, fraction) = scale(hash, parts.len());
        parts.get(part)?.homes(fraction)
    }

    #[inline]
    pub(super) fn get(&self, hash: u64) -> Option<Entry> {
        let found = self.homes(hash)?.into_iter().map(Slot::read).find(|&(held, _)| held == hash);
        found.map(|(_, entry)| entry)
    }

    #[inline]
    pub(super) fn store(&self, hash: u64, entry: Entry) {
        if let Some(homes) = self.homes(hash) {
            put(homes, hash, entry.with_age(self.age), self.age);
        }
    }
}
