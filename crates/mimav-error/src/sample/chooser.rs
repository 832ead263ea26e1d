//! Drawing the reason why a demand is met: one child at each node of the attacker, and all
//! children at each node of the defender.
//!
//! A child is drawn in proportion to its chance of meeting the demand, computed as if no leaf were
//! shared but given the errors that are drawn already. That overlooks what a shared leaf will save
//! later, so each edge also has a factor that is learnt from the hits.

use mimav_core::{SeededRng, Wide};
use mimav_tree::Kind;

use super::noise::pick;
use crate::graph::{Change, Demand, Evaluation, Graph, Id};

/// The share of draws that ignore what was learnt, and treat the children more alike.
const EXPLORING: f64 = 0.06;
/// What is possible keeps at least this chance, so that underflow hides no reason.
const LEAST: f64 = 1e-200;
/// A node's factors move as if this many hits had agreed with the old ones.
const CAUTION: f64 = 3.0;

/// What has been learnt about an edge of the attacker.
#[derive(Clone, Copy)]
struct Edge {
    factor: f64,
    /// The weight of the hits that took it, and of those that were expected to.
    taken: f64,
    expected: f64,
}

/// What was learnt for one demand: edges with their factors.
pub(super) type Factors = Vec<(usize, f64)>;

/// The error rate of each leaf, and the *heat*: a factor by which the draws take the rates to be
/// greater, so that learning also meets the longer attacks.
pub(super) type Rates<'a> = (&'a [f64], f64);

/// The chance that each node meets a demand, if no leaf were shared. It is 1 at nodes that meet it
/// without errors, and 0 at those that are of no use to the top.
pub(super) fn tree_chances(
    values: &Evaluation<'_>,
    demand: Demand,
    (rates, heat): Rates<'_>,
) -> Vec<f64> {
    let graph = values.graph;
    let mut chances = vec![0.0; graph.len()];
    let is_met = |node| demand.is_met_by(values.right_value(node));
    chances[demand.node as usize] = 1.0;
    for &node in values.order().iter().rev() {
        if chances[node as usize] > 0.0 && !is_met(node) {
            graph.children(node).iter().for_each(|&child| chances[child as usize] = 1.0);
        }
    }
    for &node in values.order() {
        if chances[node as usize] == 0.0 || is_met(node) {
            continue;
        }
        chances[node as usize] = if graph.kind(node) == Kind::Leaf {
            let rate = rates[node as usize];
            let useful: f64 = useful_errors(graph, demand, node).map(|wrong| wrong.1).sum();
            if useful > 0.0 {
                (rate * heat).min(rate.max(0.5)) * useful / graph.total_weight(node)
            } else {
                0.0
            }
        } else {
            combined(demand.chooses_at(graph, node), graph.children(node), &chances)
        };
    }
    chances
}

/// The wrong levels of a leaf that meet the demand, with their weights.
fn useful_errors(graph: &Graph, demand: Demand, leaf: Id) -> impl Iterator<Item = (f64, f64)> {
    graph.wrong_levels(leaf).filter(move |wrong| demand.is_met_by(wrong.0))
}

/// The chance that one of the children meets a demand, or that all do.
#[inline]
fn combined(one_is_enough: bool, children: &[Id], chances: &[f64]) -> f64 {
    let chances = children.iter().map(|&child| chances[child as usize]);
    if one_is_enough {
        return chances.fold(0.0, |any, chance| any + chance - any * chance);
    }
    chances.fold(
        1.0,
        |all, chance| if all == 0.0 || chance == 0.0 { 0.0 } else { (all * chance).max(LEAST) },
    )
}

/// A reason that is being drawn, with its chance and the chance of having drawn it.
pub(super) struct Reason {
    pub(super) changes: Vec<Change>,
    pub(super) chance: Wide,
    pub(super) drawn: Wide,
}

/// Draws reasons for one demand at a time, and learns from them.
pub(super) struct Chooser {
    demand: Demand,
    /// By node: the tree chances without errors, and given those drawn so far.
    prior: Vec<f64>,
    chances: Vec<f64>,
    is_stale: Vec<bool>,
    is_drawn: Vec<bool>,
    /// The nodes whose entries must be reset for the next trial.
    touched: Vec<Id>,
    /// The attacker's nodes in this trial, each with the edge that was taken.
    choices: Vec<(Id, usize)>,
    /// For each edge of those nodes, its share of the draws that do not explore.
    shares: Vec<f64>,
    edges: Vec<Edge>,
    /// By node: the sum of the squared weights of the hits that passed through it.
    squares: Vec<f64>,
}

impl Chooser {
    pub(super) fn new(
        values: &Evaluation<'_>,
        demand: Demand,
        rates: Rates<'_>,
        factors: &Factors,
    ) -> Self {
        let (prior, nodes) = (tree_chances(values, demand, rates), values.graph.len());
        let mut edges =
            vec![Edge { factor: 1.0, taken: 0.0, expected: 0.0 }; values.graph.edge_count()];
        factors.iter().for_each(|&(edge, factor)| edges[edge].factor = factor);
        Self {
            demand,
            chances: prior.clone(),
            prior,
            is_stale: vec![false; nodes],
            is_drawn: vec![false; nodes],
            touched: Vec::new(),
            choices: Vec::new(),
            shares: Vec::new(),
            edges,
            squares: vec![0.0; nodes],
        }
    }

    /// Draws a reason, and returns the ticks that it took. If `is_guided`, it is one that the
    /// changes last read by `values` bear out.
    pub(super) fn draw(
        &mut self,
        values: &Evaluation<'_>,
        rates: &[f64],
        is_guided: bool,
        rng: &mut SeededRng,
        reason: &mut Reason,
    ) -> usize {
        for node in self.touched.drain(..).map(|node| node as usize) {
            (self.chances[node], self.is_stale[node], self.is_drawn[node]) =
                (self.prior[node], false, false);
        }
        self.choices.clear();
        self.shares.clear();
        let (graph, demand) = (values.graph, self.demand);
        let (mut open, mut weights) = (vec![demand.node], Vec::new());
        while let Some(node) = open.pop() {
            if demand.is_met_by(values.right_value(node))
                || std::mem::replace(&mut self.is_drawn[node as usize], true)
            {
                continue;
            }
            self.touched.push(node);
            weights.clear();
            if graph.kind(node) == Kind::Leaf {
                let useful = || useful_errors(graph, demand, node);
                weights.extend(useful().map(|wrong| wrong.1));
                reason
                    .changes
                    .extend(useful().nth(pick(&weights, rng)).map(|wrong| (node, wrong.0)));
                let share = weights.iter().sum::<f64>() / graph.total_weight(node);
                reason.chance = reason.chance * Wide::from(rates[node as usize] * share);
                self.make_certain(values, node);
            } else if demand.chooses_at(graph, node) {
                self.weigh(values, node, &mut weights);
                for (weight, &child) in weights.iter_mut().zip(graph.children(node)) {
                    *weight *= f64::from(!is_guided || demand.is_met_by(values.value(child)));
                }
                let index = pick(&weights, rng);
                reason.drawn = reason.drawn * Wide::from(weights[index]);
                self.choices.push((node, graph.edges(node).start + index));
                open.push(graph.children(node)[index]);
            } else {
                open.extend(graph.children(node));
            }
        }
        4 * (self.touched.len() + self.shares.len())
    }

    /// The chance of drawing each child of an attacker's node.
    fn weigh(&mut self, values: &Evaluation<'_>, node: Id, weights: &mut Vec<f64>) {
        let first = self.shares.len();
        for edge in values.graph.edges(node) {
            let chance = self.refreshed(values, values.graph.target(edge));
            self.shares.push(chance * self.edges[edge].factor);
            weights.push(chance.sqrt().sqrt());
        }
        let shares = &mut self.shares[first..];
        let [learnt, flat] = [&*shares, weights.as_slice()]
            .map(|parts| parts.iter().sum::<f64>().max(f64::MIN_POSITIVE));
        for (share, weight) in shares.iter_mut().zip(weights) {
            *share /= learnt;
            *weight = (1.0 - EXPLORING) * *share + EXPLORING * *weight / flat;
        }
    }

    /// Notes that a leaf errs. The nodes above it are computed again when they are next needed.
    fn make_certain(&mut self, values: &Evaluation<'_>, leaf: Id) {
        self.chances[leaf as usize] = 1.0;
        let mut next = self.touched.len() - 1;
        while let Some(&node) = self.touched.get(next) {
            for &parent in values.parents(node) {
                let is_open = self.prior[parent as usize] > 0.0
                    && !self.demand.is_met_by(values.right_value(parent));
                if is_open && !std::mem::replace(&mut self.is_stale[parent as usize], true) {
                    self.touched.push(parent);
                }
            }
            next += 1;
        }
    }

    fn refreshed(&mut self, values: &Evaluation<'_>, node: Id) -> f64 {
        if std::mem::take(&mut self.is_stale[node as usize]) {
            let children = values.graph.children(node);
            for &child in children {
                self.refreshed(values, child);
            }
            self.chances[node as usize] =
                combined(self.demand.chooses_at(values.graph, node), children, &self.chances);
        }
        self.chances[node as usize]
    }

    /// The reason's share of the trial that `values` has read. Each of the attacker's nodes divides
    /// it evenly among the children that meet the demand, so all reasons for a trial add up to 1.
    pub(super) fn share_of_trial(&self, values: &Evaluation<'_>) -> f64 {
        let is_met = |node: Id| self.demand.is_met_by(values.value(node));
        let share = |&(node, edge): &(Id, usize)| {
            let met = values.graph.children(node).iter().filter(|&&child| is_met(child)).count();
            if is_met(values.graph.target(edge)) { 1.0 / met as f64 } else { 0.0 }
        };
        self.choices.iter().map(share).product()
    }

    /// Notes that the last reason was a hit of this weight.
    pub(super) fn credit(&mut self, values: &Evaluation<'_>, weight: f64) {
        let mut shares = self.shares.iter();
        for &(node, taken) in &self.choices {
            self.squares[node as usize] += weight * weight;
            self.edges[taken].taken += weight;
            for (edge, share) in values.graph.edges(node).zip(&mut shares) {
                self.edges[edge].expected += weight * share;
            }
        }
    }

    /// Moves each factor toward the one at which an edge is drawn as often as the hits take it.
    pub(super) fn learnt(mut self, values: &Evaluation<'_>) -> Factors {
        for (node, &squares) in (0..).zip(&self.squares).filter(|entry| *entry.1 > 0.0) {
            let edges = &mut self.edges[values.graph.edges(node)];
            let total: f64 = edges.iter().map(|edge| edge.taken).sum();
            let hits = total * total / squares;
            for Edge { factor, taken, expected } in
                edges.iter_mut().filter(|edge| edge.expected > 0.0)
            {
                let [taken, expected] = [*taken, *expected].map(|weight| weight / total);
                // An edge that few hits were expected to take is not refuted by their absence.
                let ratio = if taken > expected {
                    (hits * taken / expected + CAUTION) / (hits + CAUTION)
                } else {
                    (hits * taken + CAUTION) / (hits * expected + CAUTION)
                };
                *factor = (*factor * ratio).clamp(1e-40, 1e40);
            }
        }
        self.edges
            .iter()
            .map(|edge| edge.factor)
            .enumerate()
            .filter(|entry| entry.1 != 1.0)
            .collect()
    }
}
