//! Numbering the nodes of a file in the order in which they are first named.

use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct Names {
    pub(super) list: Vec<String>,
    /// Names of up to eight bytes are their own keys, which saves a cache miss for each arc.
    short: FxHashMap<[u8; 8], u32>,
    long: FxHashMap<Box<str>, u32>,
}

impl Names {
    /// The number of a node, which is new if its name is.
    #[inline]
    pub(super) fn number(&mut self, name: &str) -> u32 {
        self.find(name).unwrap_or_else(|| self.add(name))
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

/// A short name, padded with a byte that no text has.
#[inline]
fn packed(name: &str) -> Option<[u8; 8]> {
    let pack = || name.bytes().fold(u64::MAX, |key, byte| key << 8 | u64::from(byte));
    (name.len() <= 8).then(|| pack().to_ne_bytes())
}
