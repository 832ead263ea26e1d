//! What listing has found at each node, packed into words.
//!
//! A record is the node, a word with its kind and its number of arcs, the nodes that those lead
//! to, and then any weights or the payoff.

use mimav_core::{Rational, Score, Side};
use mimav_graph::Array;

/// Max's win among plain numbers: more than any payoff.
pub(super) const WIN: f64 = 2.0 * Score::MAX_POINTS;

const KIND_BITS: u32 = 3;
const MAX: u32 = 0;
const MIN: u32 = 1;
const END: u32 = 2;
/// Chance. The words of each weight are added to this kind: none if the weights are equal.
const CHANCE: u32 = 3;

/// The first chunk has so many words, and each further one twice as many, up to the last size.
const CHUNK_WORDS: [usize; 2] = [1 << 12, 1 << 23];

/// One node.
#[derive(Clone, Copy)]
pub(super) enum Record<'a> {
    Decision(Side, &'a [u32]),
    /// The successors, and the words of their weights.
    Chance(&'a [u32], &'a [u32]),
    /// A payoff, or ±[`WIN`].
    End(f64),
}

impl<'a> Record<'a> {
    /// The record at the start of `words`, with its node and its length.
    #[inline]
    pub(super) fn read(words: &'a [u32]) -> (Self, u32, usize) {
        let (kind, arcs) = (words[1] % (1 << KIND_BITS), (words[1] >> KIND_BITS) as usize);
        let (targets, rest) = words[2..].split_at(arcs);
        let (record, extra) = match kind {
            MAX => (Self::Decision(Side::Max, targets), 0),
            MIN => (Self::Decision(Side::Min, targets), 0),
            END => (Self::End(f64::from_bits(number(&rest[..2]))), 2),
            _ => {
                let extra = arcs * (kind - CHANCE) as usize;
                (Self::Chance(targets, &rest[..extra]), extra)
            }
        };
        (record, words[0], 2 + arcs + extra)
    }

    pub(super) const GROUPS: usize = 4;

    /// A number that the nodes of one kind share.
    #[inline]
    pub(super) fn group(self) -> u8 {
        match self {
            Self::Decision(side, _) => u8::from(side == Side::Min),
            Self::Chance(..) => 2,
            Self::End(_) => 3,
        }
    }

    #[inline]
    pub(super) fn targets(self) -> &'a [u32] {
        match self {
            Self::Decision(_, targets) | Self::Chance(targets, _) => targets,
            Self::End(_) => &[],
        }
    }

    /// Each successor with its weight.
    #[inline]
    pub(super) fn outcomes(self) -> impl Iterator<Item = (u32, u64)> {
        let weights = if let Self::Chance(_, weights) = self { weights } else { &[] };
        let width = weights.len() / self.targets().len().max(1);
        let weight =
            move |arc| if width == 0 { 1 } else { number(&weights[arc * width..][..width]) };
        self.targets().iter().enumerate().map(move |(arc, &target)| (target, weight(arc)))
    }
}

#[inline]
fn number(words: &[u32]) -> u64 {
    words.iter().rfold(0, |number, &word| number << 32 | u64::from(word))
}

#[inline]
fn words(number: u64) -> [u32; 2] {
    [number as u32, (number >> 32) as u32]
}

/// How many things of each kind the records hold.
#[derive(Clone, Copy, Default)]
pub(super) struct Census {
    pub(super) nodes: u64,
    pub(super) arcs: u64,
    pub(super) words: u64,
    /// The bytes that a graph needs for the weights.
    pub(super) weight_bytes: u64,
    pub(super) chances: u64,
    pub(super) wins: u64,
    pub(super) draws: u64,
    pub(super) payoffs: u64,
}

impl Census {
    pub(super) fn plus(self, other: Self) -> Self {
        Self {
            nodes: self.nodes + other.nodes,
            arcs: self.arcs + other.arcs,
            words: self.words + other.words,
            weight_bytes: self.weight_bytes + other.weight_bytes,
            chances: self.chances + other.chances,
            wins: self.wins + other.wins,
            draws: self.draws + other.draws,
            payoffs: self.payoffs + other.payoffs,
        }
    }
}

/// Room for records, of which the first words are `used`.
#[derive(Default)]
pub(super) struct Chunk {
    pub(super) words: Array<u32>,
    pub(super) used: usize,
}

/// The records that one thread has written. They lie in chunks, so that none is ever moved.
#[derive(Default)]
pub(super) struct Records {
    full: Vec<Chunk>,
    chunk: Chunk,
    pub(super) census: Census,
    /// The payoffs that an `f64` rounds, with their nodes.
    pub(super) fractions: Vec<(u32, Rational)>,
}

impl Records {
    #[inline]
    pub(super) fn push_decision(&mut self, node: u32, side: Side, targets: &[u32]) {
        self.push(node, if side == Side::Max { MAX } else { MIN }, targets, 0);
    }

    #[inline]
    pub(super) fn push_chance(&mut self, node: u32, targets: &[u32], weights: &[u64]) {
        self.census.chances += 1;
        if weights.iter().all(|&weight| weight == weights[0]) {
            self.push(node, CHANCE, targets, 0);
            return;
        }
        let bits = weights.iter().fold(0, |bits, weight| bits | weight);
        let width = if bits >> 32 == 0 { 1 } else { 2 };
        self.census.weight_bytes += if bits >> 8 == 0 { 1 } else { 8 } * (weights.len() as u64 + 1);
        let room = self.push(node, CHANCE + width as u32, targets, width * weights.len());
        for (room, &weight) in room.chunks_exact_mut(width).zip(weights) {
            room.iter_mut().zip(words(weight)).for_each(|(room, word)| *room = word);
        }
    }

    pub(super) fn push_end(&mut self, node: u32, points: f64) {
        let Census { wins, draws, payoffs, .. } = &mut self.census;
        *match points.abs() {
            WIN => wins,
            0.0 => draws,
            _ => payoffs,
        } += 1;
        self.push(node, END, &[], 2).copy_from_slice(&words(points.to_bits()));
    }

    /// Writes a record but for its `extra` words, and returns the room for those.
    #[inline]
    fn push(&mut self, node: u32, kind: u32, targets: &[u32], extra: usize) -> &mut [u32] {
        let (length, size) = (2 + targets.len() + extra, self.chunk.words.len());
        if size - self.chunk.used < length {
            let size = (2 * size).clamp(CHUNK_WORDS[0], CHUNK_WORDS[1]).max(length);
            let next = Chunk { words: Array::zeroed(size), used: 0 };
            self.full.push(std::mem::replace(&mut self.chunk, next));
        }
        self.census.nodes += 1;
        self.census.arcs += targets.len() as u64;
        self.census.words += length as u64;
        self.chunk.used += length;
        let record = &mut self.chunk.words[self.chunk.used - length..self.chunk.used];
        (record[0], record[1]) = (node, (targets.len() as u32) << KIND_BITS | kind);
        let (arcs, rest) = record[2..].split_at_mut(targets.len());
        arcs.copy_from_slice(targets);
        rest
    }

    pub(super) fn take_chunks(&mut self) -> impl Iterator<Item = Chunk> {
        self.full.drain(..).chain([std::mem::take(&mut self.chunk)])
    }
}
