//! The transposition table, which threads share without locks.
//!
//! It reserves its whole size as untouched memory, and uses a part that grows with the work. So it
//! costs next to nothing to create, and a short search stays in the processor's cache.

use std::fmt;
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize, Ordering::Relaxed};

use mimav_core::Score;
use mimav_graph::Memory;
use zerocopy::FromBytes;

use super::entry::Entry;

const WAYS: usize = 3;
const FEWEST_BUCKETS: usize = 64;
const GROWTH: usize = 4;
/// A table of fewer buckets lies in the nearest caches, where room costs nothing.
const CACHED_BUCKETS: usize = 1 << 12;
/// Up to this size, zeroing the buckets in use is quicker than mapping new memory.
const MOST_BYTES_TO_ZERO: usize = 1 << 20;

/// One cache line, with three entries: their checks, their values, and their details in half words.
///
/// A check is the position's hash XOR the rest of its entry. So the hash is kept whole, and an
/// entry that two threads wrote at once matches no position.
type Bucket = [AtomicU64; 8];

#[inline]
fn read(bucket: &Bucket, way: usize) -> (u64, u64, u32) {
    let value = bucket[WAYS + way].load(Relaxed);
    let details = (bucket[2 * WAYS + way / 2].load(Relaxed) >> (way % 2 * 32)) as u32;
    (bucket[way].load(Relaxed) ^ value ^ u64::from(details), value, details)
}

#[inline]
fn write(bucket: &Bucket, way: usize, (hash, value, details): (u64, u64, u32)) {
    let (word, shift) = (&bucket[2 * WAYS + way / 2], way % 2 * 32);
    let others = word.load(Relaxed) & !(u64::from(u32::MAX) << shift);
    word.store(others | u64::from(details) << shift, Relaxed);
    bucket[WAYS + way].store(value, Relaxed);
    bucket[way].store(hash ^ value ^ u64::from(details), Relaxed);
}

/// Spreads a key over the high bits, which pick its bucket. No two keys share a hash.
#[inline]
pub(crate) fn hash(key: u64) -> u64 {
    (key ^ key >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

#[inline]
pub(crate) fn index(hash: u64, len: usize) -> usize {
    ((u128::from(hash) * len as u128) >> 64) as usize
}

/// How much of the table is in use. Threads write to it only a few times for each growth.
#[derive(Default)]
struct Usage {
    buckets: AtomicUsize,
    entries: AtomicUsize,
    /// The passes of all searches so far.
    passes: AtomicU32,
}

impl Usage {
    fn next_generation(&self) -> u32 {
        self.passes.fetch_add(1, Relaxed).wrapping_add(1) % Entry::GENERATIONS
    }
}

/// The owner of a table's memory. Searches use it through a [`TableView`]. A clone is empty.
#[derive(Default)]
pub(crate) struct Table {
    memory: Memory,
    usage: Usage,
    /// What the entries are true for, if they may be kept.
    context: Option<u64>,
}

impl Table {
    /// Starts a search with up to `bytes` of memory. The entries are kept only if the last search
    /// had the same `context`, and that is not `None`.
    pub(crate) fn open(&mut self, bytes: usize, context: Option<u64>) -> TableView<'_> {
        let used = *self.usage.buckets.get_mut() * size_of::<Bucket>();
        let is_kept = context.is_some() && context == self.context;
        if bytes != self.memory.wanted() || !is_kept && used > MOST_BYTES_TO_ZERO {
            *self = Self::default();
            self.memory = Memory::zeroed(bytes);
        } else if !is_kept {
            self.memory.bytes()[..used].fill(0);
            self.usage = Usage::default();
        }
        self.context = context;

        let buckets = <[Bucket]>::mut_from_prefix(self.memory.bytes()).map(|(buckets, _)| buckets);
        let (buckets, usage) = (&*buckets.unwrap_or_default(), &self.usage);
        let generation = usage.next_generation();
        let mut view = TableView { buckets, usage, generation, passes: 0, room: 0 };
        view.reserve(WAYS * FEWEST_BUCKETS / 2);
        view
    }

    /// Makes the next search start afresh.
    pub(crate) fn forget(&mut self) {
        self.context = None;
    }
}

impl Clone for Table {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").field("buckets", &self.usage.buckets).finish_non_exhaustive()
    }
}

/// One thread's access to a [`Table`].
#[derive(Clone)]
pub(crate) struct TableView<'a> {
    buckets: &'a [Bucket],
    usage: &'a Usage,
    /// The mark of new entries, and how many earlier marks belong to this search.
    generation: u32,
    passes: u32,
    /// How many more entries this thread may add before it checks the table's load.
    room: usize,
}

impl TableView<'_> {
    /// Begins the next pass of a search that deepens.
    pub(crate) fn next_pass(&mut self) {
        self.generation = self.usage.next_generation();
        self.passes += 1;
    }

    /// The bytes that are in use, and those that it may grow to.
    pub(crate) fn bytes(&self) -> [usize; 2] {
        [self.usage.buckets.load(Relaxed), self.buckets.len()].map(|n| n * size_of::<Bucket>())
    }

    /// Whether an earlier pass of this search wrote the entry.
    #[inline]
    pub(crate) fn is_from_earlier_pass(&self, entry: Entry) -> bool {
        (1..=self.passes).contains(&self.age(entry))
    }

    #[inline]
    fn age(&self, entry: Entry) -> u32 {
        self.generation.wrapping_sub(entry.generation()) % Entry::GENERATIONS
    }

    #[inline]
    fn bucket(&self, hash: u64) -> Option<&Bucket> {
        self.buckets.get(index(hash, self.usage.buckets.load(Relaxed)))
    }

    /// Starts to load a position's bucket, so that the wait overlaps with other work.
    #[inline]
    pub(crate) fn prefetch(&self, key: u64) {
        let index = index(hash(key), self.usage.buckets.load(Relaxed));
        prefetch_index::prefetch_index(self.buckets, index);
    }

    #[inline]
    pub(crate) fn get(&self, key: u64) -> Option<Entry> {
        let (hash, bucket) = (hash(key), self.bucket(hash(key))?);
        let (_, value, details) = (0..WAYS).map(|way| read(bucket, way)).find(|e| e.0 == hash)?;
        Some(Entry { value: Score::from_bits(value), details })
    }

    #[inline]
    pub(crate) fn store(&mut self, key: u64, entry: Entry) {
        let details = entry.with_generation(self.generation).details;
        if self.insert((hash(key), entry.value.to_bits(), details)) {
            self.room -= 1;
            if self.room == 0 {
                self.check_load();
            }
        }
    }

    /// Replaces the position's own entry, or else one of an earlier search, or else that of least
    /// effort. Says whether the position is new to the table.
    #[inline]
    fn insert(&self, new: (u64, u64, u32)) -> bool {
        let Some(bucket) = self.bucket(new.0) else { return false };
        let worth = |way: usize| {
            let (hash, _, details) = read(bucket, way);
            let held = Entry { value: Score::ZERO, details };
            let is_current = details != 0 && self.age(held) <= self.passes;
            let worth = 1 + held.effort() + (u32::from(is_current) << 16);
            (if hash == new.0 { 0 } else { worth }) << 2 | way as u32
        };
        let least = worth(0).min(worth(1)).min(worth(2));
        write(bucket, (least as usize & 3).min(WAYS - 1), new);
        least >> 2 != 0
    }

    #[cold]
    fn check_load(&mut self) {
        let added = self.share();
        let entries = self.usage.entries.fetch_add(added, Relaxed) + added;
        self.reserve(entries);
    }

    /// How many entries a thread adds between two checks of the load.
    fn share(&self) -> usize {
        self.usage.buckets.load(Relaxed) / 4 + 1
    }

    /// Grows the table for `entries`, as far as its memory goes. A small one stays half empty. A
    /// large one first gives up its cheapest entries, which costs less than fresh memory does.
    pub(crate) fn reserve(&mut self, entries: usize) {
        let (old, roomy) = (self.usage.buckets.load(Relaxed), entries / WAYS * 2);
        let wanted = if old < CACHED_BUCKETS { roomy } else { roomy / 3 };
        let new = wanted.max(old.saturating_mul(GROWTH)).min(self.buckets.len());
        let grows = wanted > old && new > old;
        if grows && self.usage.buckets.compare_exchange(old, new, Relaxed, Relaxed).is_ok() {
            // An entry only ever moves up, so from the top down none is moved twice. Meanwhile
            // other threads may miss entries, which costs them only time.
            for bucket in self.buckets[..old].iter().rev() {
                let held = [read(bucket, 0), read(bucket, 1), read(bucket, 2)];
                bucket.iter().for_each(|word| word.store(0, Relaxed));
                for entry in held.into_iter().filter(|entry| entry.2 != 0) {
                    self.insert(entry);
                }
            }
        }
        self.room = self.share();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(key: u64) -> Entry {
        Entry::new(Score::new(key as i32), true, false, key as u32 % 9)
    }

    #[test]
    fn it_grows_with_the_work_and_never_confuses_two_keys() {
        for (bytes, least_found, most_buckets) in [(1 << 30, 9_500, 30_000), (6_400, 290, 100)] {
            let mut table = Table::default();
            let mut view = table.open(bytes, None);
            (1..=10_000).for_each(|key| view.store(key, entry(key)));
            let found: Vec<_> = (1..20_000).filter_map(|key| Some((key, view.get(key)?))).collect();
            assert!(found.iter().all(|(key, found)| found.value == entry(*key).value));
            assert!(found.len() >= least_found && *table.usage.buckets.get_mut() <= most_buckets);
        }
    }

    #[test]
    fn entries_are_kept_only_within_one_context() {
        let mut table = Table::default();
        for (context, is_kept) in
            [(Some(1), false), (Some(1), true), (Some(2), false), (None, false), (None, false)]
        {
            let mut view = table.open(1 << 20, context);
            assert_eq!(view.get(7).is_some(), is_kept);
            view.store(7, entry(7));
        }
    }
}
