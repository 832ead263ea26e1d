//! The bounds found so far, by position.

use std::fmt;
use std::hint::black_box;

use super::span::Span;
use crate::SearchError;
use crate::error::bad_setting;

/// The low bits of a hash pick its bucket, so an entry can use them to note its work.
const WORK_MASK: u64 = 63;
const FEWEST_BUCKETS: usize = WORK_MASK as usize + 1;
/// The most memory that a table may be given.
const MOST_BYTES: u64 = 1 << 36;

#[derive(Clone, Copy)]
struct Entry {
    /// The hash, with the bit length of the nodes spent in place of its low bits; 0 if unused.
    tag: u64,
    span: Span,
}

impl Entry {
    const UNUSED: Self = Self { tag: 0, span: Span::ANY };

    #[inline]
    fn holds(&self, hash: u64) -> bool {
        self.tag ^ hash <= WORK_MASK
    }
}

/// One cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Bucket([Entry; 4]);

impl Bucket {
    const EMPTY: Self = Self([Entry::UNUSED; 4]);
}

/// A hash table that starts small, so that easy positions stay in the cache, and doubles up to its
/// size. The hash is a bijection and is kept whole, so different keys are never confused.
#[derive(Clone, Default)]
pub(super) struct Table {
    buckets: Vec<Bucket>,
    most_buckets: usize,
    used: usize,
}

#[inline]
fn hash(key: u64) -> u64 {
    let mixed = (key ^ key >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mixed ^ mixed >> 32
}

impl Table {
    /// Empties the table and sets its size. Memory is reserved, but not touched until needed.
    pub(super) fn reset(&mut self, bytes: usize) -> Result<(), SearchError> {
        let fitting = bytes / size_of::<Bucket>();
        self.most_buckets = if fitting < FEWEST_BUCKETS { 0 } else { 1 << fitting.ilog2() };
        self.buckets.clear();
        self.used = 0;
        if bytes as u64 > MOST_BYTES || self.buckets.try_reserve_exact(self.most_buckets).is_err() {
            return Err(bad_setting("table_bytes", bytes, "at most 64 GiB, and available"));
        }
        self.buckets.resize(FEWEST_BUCKETS.min(self.most_buckets), Bucket::EMPTY);
        Ok(())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.used == 0
    }

    /// How many positions fit.
    pub(super) fn capacity(&self) -> usize {
        4 * self.most_buckets
    }

    #[inline]
    fn index(&self, hash: u64) -> usize {
        hash as usize & self.buckets.len().wrapping_sub(1)
    }

    /// Loads the keys' buckets, so that their cache misses overlap.
    #[inline]
    pub(super) fn warm(&self, keys: impl Iterator<Item = u64>) {
        let buckets = keys.filter_map(|key| self.buckets.get(self.index(hash(key))));
        black_box(buckets.fold(0, |sum, bucket| sum ^ bucket.0[0].tag));
    }

    #[inline]
    pub(super) fn get(&self, key: u64) -> Span {
        let hash = hash(key);
        let Some(bucket) = self.buckets.get(self.index(hash)) else { return Span::ANY };
        let found = bucket.0.iter().find(|entry| entry.holds(hash));
        found.map_or(Span::ANY, |entry| entry.span)
    }

    /// Notes an answer that took `nodes` to find, in place of the bucket's cheapest one.
    #[inline]
    pub(super) fn learn(&mut self, key: u64, threshold: i32, bound: i32, nodes: u64) {
        if self.used > 2 * self.buckets.len() && self.buckets.len() < self.most_buckets {
            self.double();
        }
        let hash = hash(key);
        let index = self.index(hash);
        let Some(Bucket(entries)) = self.buckets.get_mut(index) else { return };
        let worth = |entry: &&mut Entry| (!entry.holds(hash), entry.tag & WORK_MASK);
        let Some(entry) = entries.iter_mut().min_by_key(worth) else { return };
        self.used += usize::from(entry.tag == 0);
        if !entry.holds(hash) {
            *entry = Entry::UNUSED;
        }
        let work = u64::from((nodes / 2 + 1).ilog2() + 1).max(entry.tag & WORK_MASK);
        entry.tag = hash & !WORK_MASK | work.min(WORK_MASK);
        entry.span.learn(threshold, bound);
    }

    /// Splits every bucket in two, by the next bit of its entries' hashes.
    #[cold]
    fn double(&mut self) {
        let half = self.buckets.len();
        self.buckets.resize(2 * half, Bucket::EMPTY);
        let (lower, upper) = self.buckets.split_at_mut(half);
        for (old, new) in lower.iter_mut().zip(upper) {
            for (old, new) in old.0.iter_mut().zip(&mut new.0) {
                let moves = old.tag & half as u64 != 0;
                (*old, *new) = if moves { (Entry::UNUSED, *old) } else { (*old, Entry::UNUSED) };
            }
        }
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").field("used", &self.used).finish_non_exhaustive()
    }
}
