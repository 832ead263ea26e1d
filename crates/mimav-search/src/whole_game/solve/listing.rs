//! The listed positions, and the graph that they form.

use mimav_core::{Rational, Scalar};
use mimav_graph::{Array, Graph, GraphError, branches_like_a_tree, threads};
use prefetch_index::prefetch_index;
use rustc_hash::FxHashMap;

use super::records::{Census, Chunk, Record, Records};
use crate::whole_game::table::Index;

/// Where a node's record lies: its chunk above its [`Record::group`], and then where it begins. The
/// chunks count from 1, so that a number that no position got has none.
type Address = [u32; 2];

const GROUPS: u32 = Record::GROUPS as u32;

/// The values of fewer positions stay in the cache in any order.
const LARGE: usize = 1 << 19;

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
    pub(super) fn keys(&self, nodes: usize) -> Array<u64> {
        let mut keys = Array::zeroed(nodes);
        self.index.keys().zip(&self.nodes).for_each(|(key, &node)| keys[node as usize] = key);
        keys
    }
}

pub(super) struct Listing {
    pub(super) directory: Directory,
    pub(super) census: Census,
    pub(super) roots: Vec<u32>,
    chunks: Vec<Chunk>,
    addresses: Array<Address>,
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
        let mut addresses = Array::zeroed(nodes.iter().max().map_or(0, |&last| last as usize + 1));
        for (number, Chunk { words, used }) in (1..).zip(&chunks) {
            let mut start = 0;
            while start < *used {
                let (record, node, length) = Record::read(&words[start..]);
                addresses[node as usize] =
                    [number * GROUPS + u32::from(record.group()), start as u32];
                start += length;
            }
        }
        let had_helpers = records[1..].iter().any(|records| records.census.nodes > 0);
        let fractions = records.into_iter().flat_map(|records| records.fractions).collect();
        let directory = Directory { index, nodes };
        Self { directory, census, roots, chunks, addresses, fractions, had_helpers, has_images }
    }

    /// One more than the highest node.
    pub(super) fn len(&self) -> usize {
        self.addresses.len()
    }

    /// The record of a node. A number without one counts as a draw, which nothing leads to.
    #[inline]
    pub(super) fn record(&self, node: u32) -> Record<'_> {
        self.words(node).map_or(Record::End(0.0), |words| Record::read(words).0)
    }

    /// The words from the start of a node's record on.
    #[inline]
    fn words(&self, node: u32) -> Option<&[u32]> {
        let [chunk, start] = self.addresses[node as usize];
        let chunk = self.chunks.get((chunk / GROUPS).wrapping_sub(1) as usize)?;
        Some(&chunk.words[start as usize..])
    }

    /// Asks for the records of two nodes: one that is read `soon`, and one that is read `later`.
    #[inline]
    fn prefetch(&self, soon: u32, later: u32) {
        prefetch_index(&*self.addresses, later as usize);
        if let Some(words) = self.words(soon) {
            prefetch_index(words, 0);
            prefetch_index(words, 16);
        }
    }

    /// The graph, in which a finished position is worth `end` of its points.
    pub(super) fn into_graph<S: Scalar>(
        mut self,
        threads: usize,
        end: impl Fn(f64) -> S + Sync,
    ) -> Result<(Graph<S>, Directory), GraphError> {
        let order = self.canonical_order();
        let is_reordered = order.is_some();
        let mut numbers = Array::zeroed(if is_reordered { self.len() } else { 0 });
        (0..).zip(order.iter().flatten()).for_each(|(new, &node)| numbers[node as usize] = new);
        let order = order.unwrap_or_else(|| Vec::from_iter(0..self.len() as u32));
        let mut graph = Graph::with_capacity(order.len(), self.census.arcs as usize);
        let mut built = Ok(());
        if threads == 1 {
            built = self.add_nodes(&mut graph, &order, &numbers, &end);
        } else {
            let make = |nodes: &[u32]| {
                let mut part = Graph::with_capacity(nodes.len(), 8 * nodes.len());
                self.add_nodes(&mut part, nodes, &numbers, &end).map(|()| part)
            };
            threads::in_order(threads, order.chunks(PART), make, |part| {
                built = built.clone().and_then(|()| graph.append(part?));
            });
        }
        if is_reordered {
            threads::for_each(threads, self.directory.nodes.chunks_mut(PART), |nodes| {
                nodes.iter_mut().for_each(|node| *node = numbers[*node as usize]);
            });
        }
        built.map(|()| (graph, self.directory))
    }

    /// Adds some nodes to a graph. Their successors get new `numbers`, if there are any.
    fn add_nodes<S: Scalar>(
        &self,
        graph: &mut Graph<S>,
        nodes: &[u32],
        numbers: &[u32],
        end: impl Fn(f64) -> S,
    ) -> Result<(), GraphError> {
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
                    graph.push_terminal(exact.unwrap_or_else(|| end(points)))
                }
                Record::Decision(side, targets) if numbers.is_empty() || !self.has_images => {
                    graph.push_decision(side, targets.iter().copied().map(number))
                }
                Record::Chance(targets, []) if !self.has_images => {
                    graph.push_uniform(targets.iter().copied().map(number))
                }
                record => {
                    arcs.clear();
                    arcs.extend(record.outcomes().map(|(target, weight)| (number(target), weight)));
                    if self.has_images {
                        arcs.sort_unstable();
                    }
                    match record {
                        Record::Decision(side, _) => {
                            graph.push_decision(side, arcs.iter().map(|&(target, _)| target))
                        }
                        _ => graph.push_chance(&arcs),
                    }
                }
            }?;
        }
        Ok(())
    }

    /// The order of the graph's nodes, unless that of the listing serves. With chance, rounding
    /// depends on it, and no result may depend on the threads.
    fn canonical_order(&self) -> Option<Vec<u32>> {
        if self.census.chances == 0 {
            None
        } else if self.is_scattered() {
            Some(self.order_by_kind())
        } else {
            (self.had_helpers || self.has_images).then(|| self.order_of_discovery())
        }
    }

    /// Whether there are many positions, and no order keeps neighbours together.
    fn is_scattered(&self) -> bool {
        let (nodes, successors) = (&self.directory.nodes, |node| self.record(node).targets());
        let mut sample = nodes.iter().filter(|&&node| !successors(node).is_empty()).take(4);
        nodes.len() >= LARGE && sample.all(|&node| branches_like_a_tree(node, successors))
    }

    /// The nodes kind by kind, which is how such a graph is swept, and otherwise by their hashes.
    fn order_by_kind(&self) -> Vec<u32> {
        let nodes = &self.directory.nodes;
        let groups =
            Vec::from_iter(nodes.iter().map(|&node| self.addresses[node as usize][0] as u8));
        let mut sorted = [const { Vec::new() }; Record::GROUPS];
        groups
            .iter()
            .zip(nodes)
            .for_each(|(&group, &node)| sorted[usize::from(group) % Record::GROUPS].push(node));
        sorted.concat()
    }

    /// The nodes in the order in which one thread would find them. Which image of a position is
    /// expanded depends on the threads too, so images take their moves by key.
    fn order_of_discovery(&self) -> Vec<u32> {
        let keys = if self.has_images { self.directory.keys(self.len()) } else { Array::default() };
        let (mut order, mut is_found) = (Vec::with_capacity(self.len()), vec![false; self.len()]);
        let mut pending = Vec::new();
        for root in self.roots.chunks(1) {
            let mut targets = root;
            loop {
                let known = order.len();
                for &target in targets {
                    if !std::mem::replace(&mut is_found[target as usize], true) {
                        prefetch_index(&*self.addresses, target as usize);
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
        order
    }
}
