//! Numbering the nodes of a file in the order in which they are first named.

use prefetch_index::prefetch_index;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct Names {
    pub(super) list: Vec<String>,
    /// Names of up to eight bytes are their own keys, which saves a cache miss for each arc.
    short: FxHashMap<[u8; 8], u32>,
    long: FxHashMap<Box<str>, u32>,
    /// For the names that are whole numbers below `numbers`, 1 more than the node. Large files
    /// number their nodes, and this stays in the cache when the maps do not.
    by_number: Vec<u32>,
    numbers: usize,
}

impl Names {
    /// For the nodes of this text. The table of numbers takes no more memory than the text does.
    pub(super) fn for_text(text: &str) -> Self {
        Self { numbers: text.len() / size_of::<u32>(), ..Self::default() }
    }

    /// The number of a node, which is new if its name is.
    #[inline]
    pub(super) fn number(&mut self, name: &str) -> u32 {
        self.find(name).unwrap_or_else(|| self.add(name))
    }

    /// Asks for the memory that numbering a name will soon read.
    #[inline]
    pub(super) fn prefetch(&self, name: &str) {
        whole_number(name).inspect(|&index| prefetch_index(&self.by_number, index));
    }

    #[inline]
    pub(super) fn find(&self, name: &str) -> Option<u32> {
        if let Some(index) = self.index(name) {
            return self.by_number.get(index)?.checked_sub(1);
        }
        packed(name).map_or_else(|| self.long.get(name), |key| self.short.get(&key)).copied()
    }

    #[inline]
    fn index(&self, name: &str) -> Option<usize> {
        whole_number(name).filter(|&index| index < self.numbers)
    }

    fn add(&mut self, name: &str) -> u32 {
        let node = self.list.len() as u32;
        if let Some(index) = self.index(name) {
            self.by_number.resize(self.by_number.len().max(index + 1), 0);
            self.by_number[index] = node + 1;
        } else if let Some(key) = packed(name) {
            self.short.insert(key, node);
        } else {
            self.long.insert(name.into(), node);
        }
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
