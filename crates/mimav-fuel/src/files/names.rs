//! Numbering the nodes of a file in the order in which they are first named.

use prefetch_index::prefetch_index;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct Names {
    pub(super) list: Vec<String>,
    /// Names of up to eight bytes are their own keys, which saves a cache miss for each arc.
    short: FxHashMap<[u8; 8], u32>,
    long: FxHashMap<Box<str>, u32>,
    /// For small whole numbers that have been met as names, 1 more than the node. Large files
    /// number their nodes, and this stays in the cache when the maps do not.
    by_number: Vec<u32>,
}

impl Names {
    /// The number of a node, which is new if its name is.
    #[inline]
    pub(super) fn number(&mut self, name: &str) -> u32 {
        let index = whole_number(name).filter(|&index| index < 16 * self.list.len());
        if let Some(&known @ 1..) = index.and_then(|index| self.by_number.get(index)) {
            return known - 1;
        }
        let node = self.find(name).unwrap_or_else(|| self.add(name));
        if let Some(index) = index {
            self.by_number.resize(self.by_number.len().max(index + 1), 0);
            self.by_number[index] = node + 1;
        }
        node
    }

    /// Asks for the memory that numbering a name will soon read.
    #[inline]
    pub(super) fn prefetch(&self, name: &str) {
        whole_number(name).inspect(|&index| prefetch_index(&self.by_number, index));
    }

    #[inline]
    pub(super) fn find(&self, name: &str) -> Option<u32> {
        packed(name).map_or_else(|| self.long.get(name), |key| self.short.get(&key)).copied()
    }

    fn add(&mut self, name: &str) -> u32 {
        let node = self.list.len() as u32;
        match packed(name) {
            Some(key) => self.short.insert(key, node),
            None => self.long.insert(name.into(), node),
        };
        self.list.push(name.to_owned());
        node
    }
}

/// The number that a name spells in the one usual way: without a sign or a leading 0.
#[inline]
fn whole_number(name: &str) -> Option<usize> {
    name.starts_with(|first| ('1'..='9').contains(&first)).then(|| name.parse().ok())?
}

/// A short name, padded with a byte that no text has.
#[inline]
fn packed(name: &str) -> Option<[u8; 8]> {
    let pack = || name.bytes().fold(u64::MAX, |key, byte| key << 8 | u64::from(byte));
    (name.len() <= 8).then(|| pack().to_ne_bytes())
}
