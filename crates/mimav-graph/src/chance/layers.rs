//! Solving the components layer by layer, each by the cheapest method whose result can be proved.
//!
//! Play meets at most one component of each layer. So the errors that the layers add, each the
//! worst of its components, sum to a bound on the whole.

use std::borrow::Cow;

use mimav_core::Side;
use mimav_core::work::{Meter, SizeLimit};

use super::backup::size;
use super::component::{Component, Failure, SOLVED, Terms, extract, is_huge};
use super::precision::Precision;
use super::solution::{NO_CHOICE, Solution};
use crate::components::Components;
use crate::graph::{Graph, Kind};
use crate::solver::Solver;
use crate::threads;

/// The nodes that a thread takes at a time.
const BATCH: usize = 1_024;
/// A layer with fewer nodes is not worth starting a thread for.
const WORTH_THREADS: usize = 4 * BATCH;
const DIGITS: SizeLimit = SizeLimit::new(1 << 28, "bytes of exact values").instead("use f64");

/// What solving some components has found: each node's value and choice, and the worst error.
struct Found<T> {
    nodes: Vec<(u32, u32, T)>,
    error: f64,
}

/// Solves a graph in which all values are bounded. `values` brings a guess for each node.
pub(super) fn solve<T: Precision>(
    solver: &Solver<'_>,
    graph: &Graph<T>,
    must_end: Option<Side>,
    tolerance: f64,
    values: Vec<T>,
) -> Result<Solution<T>, Failure> {
    let nodes = graph.node_count();
    let survey = || {
        let loops = (0..nodes as u32).map(|node| graph.successors(node).contains(&node));
        let stakes = (0..nodes).filter_map(|node| graph.payoff(node as u32).or(graph.reward(node)));
        (Vec::from_iter(loops), size(stakes))
    };
    let (components, (loops, scale)) = threads::join(
        if nodes < WORTH_THREADS { 1 } else { solver.threads },
        || Components::on_threads(&graph.arcs, solver.threads),
        survey,
    );
    let cyclic_nodes = |layer: &mut dyn Iterator<Item = &[u32]>| -> usize {
        layer.filter(|members| is_cyclic(&loops, members)).map(<[u32]>::len).sum()
    };
    let sizes =
        components.layers().map(|mut layer| cyclic_nodes(&mut layer)).filter(|&size| size > 0);
    let (cyclic_layers, all_cyclic) =
        sizes.fold((0, 0), |(layers, all), size| (layers + 1, all + size));

    let mut run = Run {
        graph,
        loops: &loops,
        terms: Terms { must_end, tolerance, scale, threads: solver.threads, stop: &solver.stop },
        positions: Vec::new(),
        solution: Solution {
            values,
            unbounded: Vec::new(),
            choices: vec![NO_CHOICE; nodes],
            error_bound: 0.0,
        },
        digits: Meter::new(DIGITS),
    };
    let (mut solved, mut layer_members) = (0, Vec::new());
    for layer in components.layers() {
        // Half of the tolerance is for the cyclic layers, which share it by number and by size.
        let share = 1.0 / f64::from(cyclic_layers)
            + cyclic_nodes(&mut layer.clone()) as f64 / all_cyclic as f64;
        run.terms.tolerance = tolerance * share / 4.0;
        let before = solved;
        solved += layer.clone().map(<[u32]>::len).sum::<usize>();
        let threads = if solved - before < WORTH_THREADS { 1 } else { solver.threads };
        layer_members.extend(layer);
        run.solution.error_bound += run.solve_layer(&mut layer_members, threads)?;
        solver.advance(before, solved, nodes).map_err(|_| Failure::Stopped)?;
    }
    let Run { solution, terms, .. } = run;
    let holds = T::EPSILON == 0.0
        || terms.scale.is_finite() && solution.error_bound <= tolerance * terms.scale;
    if holds { Ok(solution) } else { Err(Failure::Unproved) }
}

/// `loops` says which nodes have an arc to themselves.
fn is_cyclic(loops: &[bool], members: &[u32]) -> bool {
    members.len() > 1 || loops[members[0] as usize]
}

struct Run<'a, T> {
    graph: &'a Graph<T>,
    loops: &'a [bool],
    terms: Terms<'a>,
    /// For the nodes of the present layer, the position within their component. It is empty
    /// until a component is copied.
    positions: Vec<u32>,
    solution: Solution<T>,
    digits: Meter,
}

impl<T: Precision> Run<'_, T> {
    /// Solves and drains the components of one layer, and returns their worst error.
    fn solve_layer(&mut self, layer: &mut Vec<&[u32]>, threads: usize) -> Result<f64, Failure> {
        let (mut error, mut largest) = (0.0, 0.0);
        for members in Vec::from_iter(layer.extract_if(.., |members| is_huge(members))) {
            match self.solve_in_place(members) {
                Err(Failure::Unproved) => layer.push(members),
                result => error = result?.max(error),
            }
            largest =
                size(members.iter().map(|&node| &self.solution.values[node as usize])).max(largest);
        }
        for members in layer.iter().filter(|members| is_cyclic(self.loops, members)) {
            self.positions.resize(self.graph.node_count(), SOLVED);
            members.iter().zip(0..).for_each(|(&node, at)| self.positions[node as usize] = at);
        }
        let mut nodes = 0;
        let is_full = |members: &&[u32]| {
            nodes = if nodes >= BATCH { 0 } else { nodes } + members.len();
            nodes >= BATCH
        };
        let mut batches: Vec<_> =
            layer.split_inclusive(is_full).map(|batch| (batch, Err(Failure::Stopped))).collect();
        let known = Known {
            graph: self.graph,
            loops: self.loops,
            terms: self.terms,
            positions: &self.positions,
            values: &self.solution.values,
        };
        threads::for_each(threads, batches.iter_mut(), |(batch, found)| {
            *found = known.solve(batch);
        });
        for (_, found) in batches {
            let found = found?;
            error = found.error.max(error);
            largest = size(found.nodes.iter().map(|(.., value)| value)).max(largest);
            for (node, choice, value) in found.nodes {
                let node = node as usize;
                self.digits.spend(value.digit_bytes())?;
                (self.solution.values[node], self.solution.choices[node]) = (value, choice);
                if let Some(position) = self.positions.get_mut(node) {
                    *position = SOLVED;
                }
            }
        }
        layer.clear();
        self.terms.scale = self.terms.scale.max(largest);
        Ok(error)
    }

    fn solve_in_place(&mut self, members: &[u32]) -> Result<f64, Failure> {
        // In this order a sweep streams through the arcs, and most graphs list successors later.
        let mut members = Cow::from(members);
        if !members.is_sorted_by(|a, b| a > b) {
            members.to_mut().sort_unstable_by(|a, b| b.cmp(a));
        }
        let component = Component { graph: self.graph, members: &members, terms: self.terms };
        T::solve_in_place(&component, &mut self.solution.values, &mut self.solution.choices)
    }
}

/// What the threads share while they work on one layer.
struct Known<'a, T> {
    graph: &'a Graph<T>,
    loops: &'a [bool],
    terms: Terms<'a>,
    positions: &'a [u32],
    values: &'a [T],
}

impl<T: Precision> Known<'_, T> {
    fn solve(&self, batch: &[&[u32]]) -> Result<Found<T>, Failure> {
        let mut found =
            Found { nodes: Vec::with_capacity(batch.iter().map(|m| m.len()).sum()), error: 0.0 };
        for &members in batch {
            let error = if is_cyclic(self.loops, members) {
                let (graph, mut values) = extract(self.graph, members, self.positions, self.values);
                let (local, mut choices) =
                    (Vec::from_iter(0..members.len() as u32), vec![NO_CHOICE; members.len()]);
                let component = Component { graph: &graph, members: &local, terms: self.terms };
                let error = T::solve(&component, &mut values, &mut choices)?;
                found
                    .nodes
                    .extend(members.iter().zip(choices).zip(values).map(|((&n, c), v)| (n, c, v)));
                error
            } else {
                let (choice, value, error) = self.back_up(members[0]);
                found.nodes.push((members[0], choice, value));
                error
            };
            found.error = error.max(found.error);
        }
        Ok(found)
    }

    /// The choice, the value and the rounding error of a node whose successors are all solved.
    fn back_up(&self, node: u32) -> (u32, T, f64) {
        let (graph, values) = (self.graph, self.values);
        if let Some(payoff) = graph.payoff(node) {
            return (NO_CHOICE, payoff.clone(), 0.0);
        } else if let Kind::Decision(side) = graph.kinds[node as usize] {
            let arc = graph.best_arc(node as usize, side, values, |_| true).unwrap_or(0);
            return (arc, values[graph.successors(node)[arc as usize] as usize].clone(), 0.0);
        }
        let mean = graph.mean(node as usize, values);
        match mean.range {
            Some((least, most)) if least == most => (NO_CHOICE, least, 0.0),
            _ => (NO_CHOICE, mean.value, mean.rounding),
        }
    }
}
