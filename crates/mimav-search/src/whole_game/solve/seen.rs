//! The positions that have been found: a hash table that threads fill together.
//!
//! It probes linearly from the slot that a hash's leading bits name. So the slots are nearly in
//! the order of their hashes, and growing and sorting both stream through memory.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use mimav_graph::{Memory, threads};
use zerocopy::FromBytes;

use crate::whole_game::table::{Index, hash_of, narrowed};

/// A position's hash, and a tag: its node above the 32 bits that check its key.
type Slot = [AtomicU64; 2];

const EMPTY: u64 = 0;
/// The tag of a slot that a thread is filling.
const CLAIMED: u64 = 1;
/// The slots of one cache line, at the start of which every probe begins.
const LINE: usize = 4;
/// The slots that a thread takes at a time while the table grows or is sorted.
const SHARE: usize = 1 << 16;

/// A canonical key, as the table compares it.
#[derive(Clone, Copy)]
pub(super) struct Hashed {
    hash: u64,
    check: u32,
}

impl Hashed {
    #[inline]
    pub(super) fn new(key: u128) -> Self {
        let (key, check) = narrowed(key);
        Self { hash: hash_of(key), check }
    }
}

#[derive(Default)]
pub(super) struct Seen {
    memory: Memory,
    slots: usize,
}

impl Seen {
    pub(super) const SLOT_BYTES: usize = size_of::<Slot>();

    pub(super) fn slots(&self) -> usize {
        self.slots
    }

    #[inline]
    pub(super) fn view(&mut self) -> SeenView<'_> {
        let slots = <[Slot]>::mut_from_bytes(self.memory.bytes()).unwrap_or_default();
        SeenView { slots, shift: 64 - self.slots.max(2).ilog2() }
    }

    /// Grows to a power of two of slots, and says whether the system had the memory.
    pub(super) fn grow(&mut self, slots: usize, threads: usize) -> bool {
        let mut grown = Self { memory: Memory::zeroed(slots * Self::SLOT_BYTES), slots };
        let view = grown.view();
        if view.slots.len() < slots {
            return false;
        }
        threads::for_each(threads, self.view().slots.chunks(SHARE), |share| {
            for [hash, tag] in share {
                let (hash, tag) = (hash.load(Relaxed), tag.load(Relaxed));
                if tag != EMPTY {
                    view.node(Hashed { hash, check: tag as u32 }, node_of(tag));
                }
            }
        });
        *self = grown;
        true
    }

    /// The index of the `len` positions, with the node of each of its rows.
    pub(super) fn sorted(mut self, len: usize, threads: usize) -> (Index, Vec<u32>) {
        let (mut index, mut nodes) = (Index::with_room(len), Vec::with_capacity(len));
        let view = self.view();
        let shares = (0..view.slots.len()).step_by(SHARE);
        let share = |first| view.sorted(first..view.slots.len().min(first + SHARE));
        threads::in_order(threads, shares, share, |entries| {
            for (hash, node) in entries {
                index.push(hash);
                nodes.push(node);
            }
        });
        (index, nodes)
    }
}

#[inline]
fn node_of(tag: u64) -> u32 {
    (tag >> 32) as u32 - 1
}

/// The table, for as long as it does not grow. Its user keeps some slots empty.
#[derive(Clone, Copy)]
pub(super) struct SeenView<'a> {
    slots: &'a [Slot],
    shift: u32,
}

impl SeenView<'_> {
    #[inline]
    fn home(&self, hash: u64) -> usize {
        (hash >> self.shift) as usize & !(LINE - 1)
    }

    #[inline]
    fn slot(&self, probe: usize) -> &Slot {
        &self.slots[probe & (self.slots.len() - 1)]
    }

    /// The hashes that belong to these slots, in ascending order and with their nodes.
    fn sorted(&self, homes: Range<usize>) -> Vec<(u64, u32)> {
        let mut entries: Vec<(u64, u32)> = Vec::with_capacity(homes.len());
        // They may lie beyond those slots, up to the next empty one.
        for probe in homes.start.. {
            let [hash, tag] = self.slot(probe).each_ref().map(|word| word.load(Relaxed));
            // A probe wraps round the end of the table, and its slot counts only when so reached.
            let is_reached = probe.wrapping_sub(self.home(hash)) < self.slots.len();
            if tag == EMPTY && probe >= homes.end {
                break;
            } else if tag != EMPTY && is_reached && homes.contains(&self.home(hash)) {
                entries.push((hash, node_of(tag)));
                // They come nearly in order, so each sinks only a few places.
                let mut at = entries.len() - 1;
                while at > 0 && entries[at - 1].0 > hash {
                    entries.swap(at - 1, at);
                    at -= 1;
                }
            }
        }
        entries
    }

    #[inline]
    pub(super) fn prefetch(&self, key: Hashed) {
        prefetch_index::prefetch_index(self.slots, self.home(key.hash));
        prefetch_index::prefetch_index(self.slots, self.home(key.hash) + LINE);
    }

    /// The node of a position, which is `new` if it had none. There is no answer if another key has
    /// the same hash.
    #[inline(always)]
    pub(super) fn node(&self, Hashed { hash, check }: Hashed, new: u32) -> Option<u32> {
        // The slots of the first line that hold other hashes are skipped without a branch.
        let home = self.home(hash);
        let line = self.slots[home..][..LINE].iter().enumerate();
        let mut probe = home
            + line.rfold(LINE, |first, (probe, [held, _])| {
                let held = held.load(Relaxed);
                std::hint::select_unpredictable((held == hash) | (held == 0), probe, first)
            });
        loop {
            let [slot_hash, tag] = self.slot(probe);
            match tag.load(Acquire) {
                EMPTY if tag.compare_exchange(EMPTY, CLAIMED, Relaxed, Relaxed).is_ok() => {
                    slot_hash.store(hash, Relaxed);
                    tag.store(u64::from(new + 1) << 32 | u64::from(check), Release);
                    return Some(new);
                }
                EMPTY | CLAIMED => std::thread::yield_now(),
                tag if slot_hash.load(Relaxed) == hash => {
                    return (tag as u32 == check).then(|| node_of(tag));
                }
                _ => probe += 1,
            }
        }
    }
}
