//! The listed positions, and the graph that they form.

use mimav_core::{Rational, Scalar};
use mimav_graph::{Graph, GraphError, UNREACHED, threads};
use prefetch_index::prefetch_index;
use rustc_hash::FxHashMap;

use super::records::{Census, Record, Records};
use crate::whole_game::table::Index;

/// The place of a number that no position got.
const NOWHERE: (u32, u32) = (u32::MAX, 0);

/// The nodes that a thread turns into a graph at a time.
const PART: usize = 1 << 12;

/// Each position's node.
pub(super) struct Directory {
    pub(super) index: Index,
    /// The node of each row of the index.
    pub(super) nodes: Vec<u32>,
}

impl Directory {
    /// The narrowed key of each of so many nodes.
    pub(super) fn keys(&self, nodes: usize) -> Vec<u64> {
        let mut keys = vec![0; nodes];
        self.index.keys().zip(&self.nodes).for_each(|(key, &node)| keys[node as usize] = key);
        keys
    }
}

pub(super) struct Listing {
    pub(super) directory: Directory,
    pub(super) census: Census,
    pub(super) roots: Vec<u32>,
    chunks: Vec<Vec<u32>>,
    /// For each node, the chunk of its record and where it begins.
    places: Vec<(u32, u32)>,
    fractions: FxHashMap<u32, Rational>,
    /// Whether threads had a say in the numbers of the nodes.
    had_helpers: bool,
    has_images: bool,
}

impl Listing {
    pub(super) fn new(
        mut records: Vec<Records>,
        census: Census,
        (index, nodes): (Index, Vec<u32>),
        roots: Vec<u32>,
        has_images: bool,
    ) -> Self {
        let chunks: Vec<_> = records.iter_mut().flat_map(Records::take_chunks).collect();
        let mut places = vec![NOWHERE; nodes.iter().max().map_or(0, |&last| last as usize + 1)];
        for (number, chunk) in (0..).zip(&chunks) {
            let mut start = 0;
            while start < chunk.len() {
                let (_, node, length) = Record::read(&chunk[start..]);
                places[node as usize] = (number, start as u32);
                start += length;
            }
        }
        let had_helpers = records[1..].iter().any(|records| records.census.nodes > 0);
        let fractions = records.into_iter().flat_map(|records| records.fractions).collect();
        let directory = Directory { index, nodes };
        Self { directory, census, roots, chunks, places, fractions, had_helpers, has_images }
    }

    /// One more than the highest node.
    pub(super) fn len(&self) -> usize {
        self.places.len()
    }

    /// The record of a node. A number without one counts as a draw, which nothing leads to.
    #[inline]
    pub(super) fn record(&self, node: u32) -> Record<'_> {
        let (chunk, start) = self.places[node as usize];
        let chunk = self.chunks.get(chunk as usize);
        chunk.map_or(Record::End(0.0), |chunk| Record::read(&chunk[start as usize..]).0)
    }

    /// Asks for the records of two nodes: one that is read `soon`, and one that is read `later`.
    #[inline]
    fn prefetch(&self, soon: u32, later: u32) {
        prefetch_index(&self.places, later as usize);
        let (chunk, start) = self.places[soon as usize];
        if let Some(chunk) = self.chunks.get(chunk as usize) {
            prefetch_index(chunk, start as usize);
            prefetch_index(chunk, start as usize + 16);
        }
    }

    /// The graph, in which a finished position is worth `end` of its points.
    pub(super) fn into_graph<S: Scalar>(
        mut self,
        threads: usize,
        end: impl Fn(f64) -> S + Sync,
    ) -> Result<(Graph<S>, Directory), GraphError> {
        let is_reordered = self.census.chances > 0 && (self.had_helpers || self.has_images);
        let (order, numbers) = match is_reordered {
            true => self.canonical_order(),
            false => (Vec::from_iter(0..self.len() as u32), Vec::new()),
        };
        let mut graph = Graph::with_capacity(order.len(), self.census.arcs as usize);
        let mut built = Ok(());
        threads::in_order(
            threads,
            order.chunks(PART),
            |nodes| self.part(nodes, &numbers, &end),
            |part| built = built.clone().and_then(|()| graph.append(part?)),
        );
        if is_reordered {
            threads::for_each(threads, self.directory.nodes.chunks_mut(PART), |nodes| {
                nodes.iter_mut().for_each(|node| *node = numbers[*node as usize]);
            });
        }
        built.map(|()| (graph, self.directory))
    }

    /// Some nodes of the graph. Their successors get new `numbers`, if there are any.
    fn part<S: Scalar>(
        &self,
        nodes: &[u32],
        numbers: &[u32],
        end: impl Fn(f64) -> S,
    ) -> Result<Graph<S>, GraphError> {
        let mut part = Graph::with_capacity(nodes.len(), 8 * nodes.len());
        let (number, mut arcs) = (|node| *numbers.get(node as usize).unwrap_or(&node), Vec::new());
        for (index, &node) in nodes.iter().enumerate() {
            if let Some(ahead) = nodes.get(index..=index + 24) {
                let [next, soon, later] = [4, 12, 24].map(|by| ahead[by]);
                self.prefetch(soon, later);
                if !numbers.is_empty() {
                    let targets = self.record(next).targets();
                    targets.iter().for_each(|&target| prefetch_index(numbers, target as usize));
                }
            }
            match self.record(node) {
                Record::End(points) => {
                    let exact = self.fractions.get(&node).and_then(S::from_exact);
                    part.push_terminal(exact.unwrap_or_else(|| end(points)))
                }
                Record::Decision(side, targets) if numbers.is_empty() || !self.has_images => {
                    part.push_decision(side, targets.iter().copied().map(number))
                }
                record => {
                    arcs.clear();
                    arcs.extend(record.outcomes().map(|(target, weight)| (number(target), weight)));
                    if self.has_images {
                        arcs.sort_unstable();
                    }
                    match record {
                        Record::Decision(side, _) => {
                            part.push_decision(side, arcs.iter().map(|&(target, _)| target))
                        }
                        _ => part.push_chance(&arcs),
                    }
                }
            }?;
        }
        Ok(part)
    }

    /// The nodes in the order in which one thread would find them, and each one's place in it.
    ///
    /// With chance, rounding depends on that order, and no result may depend on the threads. Which
    /// image of a position is expanded depends on them too, so images take their moves by key.
    fn canonical_order(&self) -> (Vec<u32>, Vec<u32>) {
        let keys = if self.has_images { self.directory.keys(self.len()) } else { Vec::new() };
        let (mut order, mut is_found) = (Vec::with_capacity(self.len()), vec![false; self.len()]);
        let mut pending = Vec::new();
        for root in self.roots.chunks(1) {
            let mut targets = root;
            loop {
                let known = order.len();
                for &target in targets {
                    if !std::mem::replace(&mut is_found[target as usize], true) {
                        prefetch_index(&self.places, target as usize);
                        order.push(target);
                    }
                }
                if self.has_images {
                    order[known..].sort_unstable_by_key(|&node| keys[node as usize]);
                }
                pending.extend_from_slice(&order[known..]);
                if let Some(top) = pending.last_chunk::<8>() {
                    self.prefetch(top[4], top[0]);
                }
                let Some(node) = pending.pop() else { break };
                targets = self.record(node).targets();
            }
        }
        let mut numbers = vec![UNREACHED; self.len()];
        (0..).zip(&order).for_each(|(number, &node)| numbers[node as usize] = number);
        (order, numbers)
    }
}
