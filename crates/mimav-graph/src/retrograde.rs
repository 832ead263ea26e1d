//! Retrograde analysis: the values of a graph without chance, from the terminal nodes backward.
//!
//! The payoffs that favour a side are taken one by one, the best first. A node of that side gets
//! the payoff as soon as one successor has it, and a node of the opponent once no successor is
//! left open. The search is breadth first, so its layers are the distances. What neither side
//! claims is worth 0. Time and memory are linear, apart from sorting the payoffs.

use mimav_core::{Side, Value};

use crate::error::GraphError;
use crate::graph::{Graph, Kind};
use crate::rows::Rows;
use crate::solver::Solver;
use crate::threads;

/// The nodes that a layer must have for each thread that works on it.
const NODES_FOR_A_THREAD: usize = 4_096;

/// The value of every node of a graph without chance, and its distance to the end.
///
/// The methods that take a node panic if the graph does not have it.
#[derive(Clone, Debug)]
pub struct Retrograde<V> {
    layer_of: Vec<u32>,
    /// Layer 0 holds the nodes that are worth 0.
    layers: Vec<Layer>,
    payoffs: Vec<V>,
}

/// The nodes with one value and one distance.
#[derive(Clone, Copy, Debug, Default)]
struct Layer {
    /// An index into the payoffs.
    payoff: u32,
    distance: u32,
    /// Where the layer ends in the order of solving.
    end: u32,
}

impl<V> Retrograde<V> {
    /// The payoff with best play, exactly as a terminal node holds it. Endless play is worth 0.
    pub fn value(&self, node: u32) -> &V {
        &self.payoffs[self.layers[self.layer_of[node as usize] as usize].payoff as usize]
    }

    /// The fewest moves within which the side that the value favours can force it, against the
    /// longest resistance that concedes no more. A node that is worth 0 has no distance.
    pub fn distance(&self, node: u32) -> Option<u32> {
        let layer = self.layer_of[node as usize];
        (layer > 0).then(|| self.layers[layer as usize].distance)
    }

    /// The index among a node's successors of its first best move, unless it is terminal. The move
    /// keeps the value and shortens the distance by one. `graph` is the one that was analysed.
    pub fn best_move(&self, graph: &Graph<V>, node: u32) -> Option<usize> {
        let next = self.layer_of[node as usize].saturating_sub(1);
        graph.successors(node).iter().position(|&to| self.layer_of[to as usize] == next)
    }
}

impl Solver<'_> {
    /// Solves a graph without chance. Payoffs are only compared, so they may be of any
    /// [`Value`] type, and wins may be given as [`Score::win`](mimav_core::Score::win) or as
    /// infinite floats.
    ///
    /// # Errors
    /// If the graph has chance, an arc leads to a missing node, a setting is out of range, or
    /// solving is stopped.
    pub fn retrograde<V: Value>(&self, graph: &Graph<V>) -> Result<Retrograde<V>, GraphError> {
        self.check_settings()?;
        graph.check_complete()?;
        if !graph.has_only_decisions() {
            return Err(GraphError::Unsupported(
                "retrograde analysis takes only decisions and payoffs",
            ));
        }
        let mut payoffs = vec![V::from_points(0)];
        let mut search = Search::new(self, &graph.arcs, &graph.kinds);
        for side in [Side::Max, Side::Min] {
            let mut terminals: Vec<_> = (0..graph.node_count() as u32)
                .filter_map(|node| Some((node, graph.payoff(node)?)))
                .filter(|(_, payoff)| side.prefers(*payoff, &payoffs[0]))
                .collect();
            terminals.sort_by(|(_, a), (_, b)| side.prefers(*b, a).cmp(&side.prefers(*a, b)));
            search.favour(side);
            for equals in terminals.chunk_by(|(_, a), (_, b)| !side.prefers(*a, b)) {
                search.solved.extend(equals.iter().map(|(node, _)| node));
                search.spread(payoffs.len() as u32)?;
                payoffs.push(equals[0].1.clone());
            }
        }
        let (layer_of, layers) = search.finish()?;
        Ok(Retrograde { layer_of, layers, payoffs })
    }
}

struct Search<'a, 's> {
    solver: &'a Solver<'s>,
    arcs: &'a Rows<()>,
    kinds: &'a [Kind],
    predecessors: Rows<()>,
    /// How many more successors each node waits for. It is 0 once the node is solved.
    waiting: Vec<u32>,
    /// The solved nodes, layer by layer.
    solved: Vec<u32>,
    layers: Vec<Layer>,
}

impl<'a, 's> Search<'a, 's> {
    fn new(solver: &'a Solver<'s>, arcs: &'a Rows<()>, kinds: &'a [Kind]) -> Self {
        let (predecessors, waiting) = (arcs.reversed(solver.threads), vec![1; kinds.len()]);
        let (solved, layers) = (Vec::with_capacity(kinds.len()), vec![Layer::default()]);
        Self { solver, arcs, kinds, predecessors, waiting, solved, layers }
    }

    /// Prepares the open nodes for the payoffs that favour `side`.
    fn favour(&mut self, side: Side) {
        for (node, waiting) in self.waiting.iter_mut().enumerate() {
            let picks = self.kinds[node] == Kind::Decision(side);
            let needed = if picks { 1 } else { self.arcs.span(node).len() as u32 };
            *waiting = if *waiting == 0 { 0 } else { needed };
        }
    }

    /// Gives a payoff to the nodes that are in no layer yet, and to all that follow from them.
    fn spread(&mut self, payoff: u32) -> Result<(), GraphError> {
        let mut start = self.layers.last().map_or(0, |layer| layer.end as usize);
        let (mut distance, mut found) = (0, vec![Vec::new(); self.solver.threads.min(64)]);
        while start < self.solved.len() {
            let layer = &self.solved[start..];
            let threads = (layer.len() / NODES_FOR_A_THREAD).clamp(1, found.len());
            let share = self.waiting.len().div_ceil(threads);
            let tasks = self.waiting.chunks_mut(share).zip(&mut found).enumerate();
            threads::for_each(threads, tasks, |(index, (waiting, found))| {
                notify(&self.predecessors, layer, (index * share) as u32, waiting, found);
            });
            self.solver.advance(start, self.solved.len(), self.kinds.len())?;
            start = self.solved.len();
            self.layers.push(Layer { payoff, distance, end: start as u32 });
            found.iter_mut().for_each(|found| self.solved.append(found));
            distance += 1;
        }
        Ok(())
    }

    /// The layer of each node, and the layers.
    fn finish(self) -> Result<(Vec<u32>, Vec<Layer>), GraphError> {
        let Self { solver, waiting: mut layer_of, solved, layers, .. } = self;
        layer_of.fill(0);
        for (index, pair) in (1..).zip(layers.windows(2)) {
            let members = &solved[pair[0].end as usize..pair[1].end as usize];
            members.iter().for_each(|&node| layer_of[node as usize] = index);
        }
        solver.advance(solved.len(), layer_of.len(), layer_of.len())?;
        Ok((layer_of, layers))
    }
}

/// Tells the predecessors of a layer that it is solved, and notes those that wait no longer.
/// `waiting` covers the nodes from `first` on that are this thread's share.
fn notify(
    predecessors: &Rows<()>,
    layer: &[u32],
    first: u32,
    waiting: &mut [u32],
    found: &mut Vec<u32>,
) {
    const BATCH: usize = 64;
    // Each stage asks for the memory of a later one, so that many cache misses overlap.
    let mut own = Vec::new();
    for (index, &node) in layer.iter().enumerate() {
        if let Some(&[soon, .., later]) = layer.get(index + 8..index + 24) {
            predecessors.prefetch_span(later as usize);
            predecessors.prefetch(soon as usize);
        }
        let (row, mut kept) = (predecessors.target_ids(node as usize), own.len());
        own.extend_from_slice(row);
        for offset in row.iter().map(|predecessor| predecessor.wrapping_sub(first)) {
            own[kept] = offset;
            kept += usize::from((offset as usize) < waiting.len());
        }
        own.truncate(kept);
        if index % BATCH == BATCH - 1 || index + 1 == layer.len() {
            count_down(&mut own, waiting);
            found.extend(own.drain(..).map(|offset| first + offset));
        }
    }
}

/// Lowers the count at each of the `offsets`, and keeps those where that ends the wait.
fn count_down(offsets: &mut Vec<u32>, waiting: &mut [u32]) {
    let mut kept = 0;
    for index in 0..offsets.len() {
        if let Some(&later) = offsets.get(index + 48) {
            prefetch_index::prefetch_index(&*waiting, later as usize);
        }
        let left = &mut waiting[offsets[index] as usize];
        offsets[kept] = offsets[index];
        kept += usize::from(*left == 1);
        *left = left.saturating_sub(1);
    }
    offsets.truncate(kept);
}
