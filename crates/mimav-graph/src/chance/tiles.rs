//! A component's arcs cut into tiles, so that a sweep seldom waits for memory.
//!
//! Where arcs lead anywhere, a plain sweep misses the cache once an arc. Here the nodes of each
//! kind are cut into *windows*, and a window's arcs are sorted into *tiles* by the block of values
//! that they read. The window stays in the cache, and the blocks stream past it. That is quickest
//! if the graph numbers its nodes kind by kind, since all of a block is then of use.
//!
//! Several windows are swept at once, and read the values from before. The cuts do not depend on
//! the threads, so neither does any value.

use mimav_core::Side;
use prefetch_index::prefetch_index;

use super::backup::prefers;
use super::component::Component;
use crate::graph::{Graph, Kind};
use crate::memory::Array;
use crate::threads;

const BLOCK_BITS: u32 = 13;
const BLOCK: usize = 1 << BLOCK_BITS;
/// The most nodes in a window.
const WINDOW: usize = 1 << (u32::BITS - BLOCK_BITS);
/// The windows that are swept at once.
const LANES: usize = 8;
/// A result is asked for so many arcs before it is needed.
const AHEAD: usize = 64;

pub(super) struct Tiles {
    /// The windows that are swept at once.
    steps: Vec<Vec<Window>>,
    /// The new values of each of them.
    lanes: [Vec<f64>; LANES],
    threads: usize,
}

impl Tiles {
    /// The tiles of a huge component, whose members descend.
    pub(super) fn new(component: &Component<'_, f64>) -> Self {
        let (graph, threads) = (component.graph, component.terms.threads);
        let (first, mut steps) = (first_to_sweep(component), Vec::new());
        let groups: [&[Kind]; _] = [
            &[Kind::Uniform, Kind::SmallWeights],
            &[Kind::Transitions],
            &[Kind::Decision(first)],
            &[Kind::Decision(first.opponent())],
        ];
        for kinds in groups {
            let is_in_group = |&node: &u32| kinds.contains(&graph.kinds[node as usize]);
            let nodes = Vec::from_iter(component.members.iter().copied().rev().filter(is_in_group));
            let windows = nodes.len().div_ceil(WINDOW * LANES).max(1) * LANES;
            let size = nodes.len().div_ceil(windows).max(1);
            for nodes in nodes.chunks(size * LANES) {
                let (mut step, window) = (Vec::new(), |nodes| Window::new(graph, nodes));
                threads::in_order(threads, nodes.chunks(size), window, |made| step.push(made));
                steps.push(step);
            }
        }
        Self { steps, lanes: Default::default(), threads }
    }

    /// Sweeps once. `adjust` is given each new value, and whether it is a mean. Returns whether
    /// `differs` holds for a new value and the old one.
    pub(super) fn sweep(
        &mut self,
        values: &mut [f64],
        adjust: impl Fn(f64, bool) -> f64 + Sync,
        differs: impl Fn(f64, f64) -> bool + Sync,
    ) -> bool {
        let mut found = [false; LANES];
        for step in &self.steps {
            threads::for_each(self.threads, step.iter().zip(&mut self.lanes), |(window, new)| {
                window.back_up(values, new);
            });
            let (mut rest, mut start) = (&mut *values, 0);
            let tasks =
                step.iter().zip(&self.lanes).zip(&mut found).map(|((window, new), found)| {
                    let (own, end);
                    end = window.nodes.last().map_or(start, |&last| last as usize + 1);
                    (own, rest) = std::mem::take(&mut rest).split_at_mut(end - start);
                    (window, new, std::mem::replace(&mut start, end), own, found)
                });
            threads::for_each(self.threads, tasks, |(window, new, start, own, found)| {
                let is_mean = !matches!(window.rule, Rule::Best(_));
                *found = window.nodes.iter().zip(new).fold(*found, |found, (&node, &new)| {
                    let new = adjust(new, is_mean);
                    found | differs(new, std::mem::replace(&mut own[node as usize - start], new))
                });
            });
        }
        found.contains(&true)
    }

    /// Sets the `choices` of one side to moves that are best by these values.
    pub(super) fn choose(&self, graph: &Graph<f64>, side: Side, by: &[f64], choices: &mut [u32]) {
        let is_own = |window: &&Window| matches!(window.rule, Rule::Best(mover) if mover == side);
        let windows = Vec::from_iter(self.steps.iter().flatten().filter(is_own));
        threads::in_order(
            self.threads,
            windows.into_iter(),
            |window| (window, window.best_arcs(graph, side, by)),
            |(window, arcs)| {
                window.nodes.iter().zip(arcs).for_each(|(&node, arc)| choices[node as usize] = arc);
            },
        );
    }
}

/// The side that moves later in a round of play. With it first, one sweep covers the whole round.
fn first_to_sweep(component: &Component<'_, f64>) -> Side {
    let graph = component.graph;
    let hand_overs = |side: Side| {
        let sample = component.nodes().step_by(101);
        let own = sample.filter(|&node| graph.kinds[node] == Kind::Decision(side));
        let targets = own.flat_map(|node| graph.arcs.targets(node));
        targets.filter(|&target| graph.kinds[target] == Kind::Decision(side.opponent())).count()
    };
    if hand_overs(Side::Max) > hand_overs(Side::Min) { Side::Min } else { Side::Max }
}

/// Some nodes of one kind.
struct Window {
    /// They ascend.
    nodes: Vec<u32>,
    /// For each tile, the first node of its block, and how many arcs it has.
    tiles: Vec<(u32, u32)>,
    /// Each arc's source within the window, above its target within the block. At the end are
    /// [`AHEAD`] zeros.
    arcs: Array<u32>,
    rule: Rule,
}

/// How a node's value follows from those of its successors. Weights are in the order of the arcs.
enum Rule {
    Best(Side),
    Counts { weights: Vec<u8>, totals: Vec<f64> },
    Shares { weights: Vec<f64>, rewards: Vec<f64> },
}

impl Window {
    fn new(graph: &Graph<f64>, nodes: &[u32]) -> Self {
        let mut starts = vec![0; graph.node_count().div_ceil(BLOCK)];
        let targets = nodes.iter().flat_map(|&node| graph.arcs.targets(node as usize));
        targets.for_each(|target| starts[target / BLOCK] += 1);
        let blocks = (0..).step_by(BLOCK).zip(starts.iter().copied());
        let tiles = blocks.filter(|&(_, arcs)| arcs > 0).collect();
        let count = starts.iter_mut().fold(0, |sum, size| sum + std::mem::replace(size, sum));

        let (count, room) = (count as usize, || Vec::with_capacity(nodes.len()));
        let mut rule = match graph.kinds[nodes[0] as usize] {
            Kind::Decision(side) => Rule::Best(side),
            Kind::Transitions => Rule::Shares { weights: vec![0.0; count], rewards: room() },
            _ => Rule::Counts { weights: vec![0; count], totals: room() },
        };
        let mut array = Array::zeroed(count + AHEAD);
        let arcs = &mut array[..];
        for (source, node) in (0..).zip(nodes.iter().map(|&node| node as usize)) {
            let mut add_arc = |target: usize| {
                let next = &mut starts[target / BLOCK];
                arcs[*next as usize] = (source << BLOCK_BITS) | (target % BLOCK) as u32;
                std::mem::replace(next, *next + 1) as usize
            };
            match &mut rule {
                Rule::Best(_) => graph.arcs.targets(node).for_each(|target| _ = add_arc(target)),
                Rule::Counts { weights, totals } => {
                    let add = |target, &weight: &f64| weights[add_arc(target)] = weight as u8;
                    totals.push(graph.visit_outcomes(node, add));
                }
                Rule::Shares { weights, rewards } => {
                    let total = graph.visit_outcomes(node, |_, _| ());
                    graph.visit_outcomes(node, |to, weight| weights[add_arc(to)] = weight / total);
                    rewards.push(graph.reward(node).copied().unwrap_or(0.0));
                }
            }
        }
        Self { nodes: nodes.to_vec(), tiles, arcs: array, rule }
    }

    /// Sets `new` to the values that follow from the `old` ones.
    fn back_up(&self, old: &[f64], new: &mut Vec<f64>) {
        new.clear();
        match &self.rule {
            Rule::Best(Side::Max) => {
                new.resize(self.nodes.len(), f64::NEG_INFINITY);
                self.fold(
                    old,
                    new,
                    |best, Arc { value, .. }| if value > best { value } else { best },
                );
            }
            Rule::Best(Side::Min) => {
                new.resize(self.nodes.len(), f64::INFINITY);
                self.fold(
                    old,
                    new,
                    |best, Arc { value, .. }| if value < best { value } else { best },
                );
            }
            Rule::Counts { weights, totals } => {
                new.resize(self.nodes.len(), 0.0);
                self.fold(old, new, |sum, arc| sum + f64::from(weights[arc.index]) * arc.value);
                new.iter_mut().zip(totals).for_each(|(sum, total)| *sum /= total);
            }
            Rule::Shares { weights, rewards } => {
                new.extend(rewards);
                self.fold(old, new, |sum, arc| sum + weights[arc.index] * arc.value);
            }
        }
    }

    /// For each node, the index among its successors of one that `side` likes best.
    fn best_arcs(&self, graph: &Graph<f64>, side: Side, values: &[f64]) -> Vec<u32> {
        let worst = if side == Side::Max { f64::NEG_INFINITY } else { f64::INFINITY };
        let mut best = vec![(worst, 0); self.nodes.len()];
        self.fold(values, &mut best, |best, Arc { value, target, .. }| {
            std::hint::select_unpredictable(prefers(side, &value, &best.0), (value, target), best)
        });
        let arc = |(&node, (_, best))| graph.successors(node).iter().position(|&to| to == best);
        self.nodes.iter().zip(best).map(|pair| arc(pair).unwrap_or(0) as u32).collect()
    }

    /// Takes each arc into the result of its source.
    #[inline]
    fn fold<R: Copy>(&self, values: &[f64], results: &mut [R], take: impl Fn(R, Arc) -> R) {
        let (arcs, mut first) = (&self.arcs[..], 0);
        for &(start, count) in &self.tiles {
            let (block, count) = (&values[start as usize..], count as usize);
            let take_arc = |results: &mut [R], index: usize, arc: u32| {
                let (source, within) = ((arc >> BLOCK_BITS) as usize, arc % BLOCK as u32);
                let arc = Arc { index, target: start + within, value: block[within as usize] };
                results[source] = take(results[source], arc);
            };
            let (runs, rest) = arcs[first..][..count].as_chunks::<4>();
            let later_runs = arcs[first + AHEAD..].as_chunks::<4>().0;
            // The next block is asked for bit by bit, so that it is there when its turn comes.
            let stride = (BLOCK << 16) / runs.len().max(1);
            for (passed, (run, later)) in runs.iter().zip(later_runs).enumerate() {
                prefetch_index(block, BLOCK + ((passed * stride) >> 16));
                prefetch_index(arcs, first + 12 * AHEAD);
                for (&arc, later) in run.iter().zip(later) {
                    prefetch_index(&*results, (later >> BLOCK_BITS) as usize);
                    take_arc(results, first, arc);
                    first += 1;
                }
            }
            (first..).zip(rest).for_each(|(index, &arc)| take_arc(results, index, arc));
            first += rest.len();
        }
    }
}

/// An arc of a window, with the value of its target.
struct Arc {
    index: usize,
    target: u32,
    value: f64,
}
