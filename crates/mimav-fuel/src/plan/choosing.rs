//! Stages that the graph layer solves: those with free choices, or with walks that never end.

use mimav_core::{Scalar, Side};
use mimav_graph::{Endless, Graph, GraphError, Objective, Rows, Solver};

use super::offers::Offer;
use super::stage::Stage;
use super::worth::Worth;
use crate::process::{Model, Pick};

/// How fuel enters a stage.
#[derive(Clone, Copy)]
pub(super) enum Fuel<'a, S> {
    None,
    /// The best offer at each node, and the stage with one unit less.
    Offers(&'a [Offer<S>], &'a Stage<S>),
    /// There is no limit, and each unit is charged so much.
    Priced(&'a S),
}

/// One stage as a graph. The nodes keep their numbers. A node with several options is a decision,
/// and its options come after all the nodes.
pub(super) struct Choosing<'a, S> {
    model: &'a Model<S>,
    fuel: Fuel<'a, S>,
    graph: Graph<S>,
    /// The options of each node.
    options: Rows<Pick>,
    /// For each node after those of the process, the node whose option it is.
    later: Vec<(u32, Pick)>,
}

impl<'a, S: Scalar> Choosing<'a, S> {
    pub(super) fn new(model: &'a Model<S>, fuel: Fuel<'a, S>) -> Result<Self, GraphError> {
        let (rows, arcs) = (model.rows.arc_count(), model.moves.arcs.arc_count());
        let graph = Graph::with_capacity(model.len() + rows, arcs + rows);
        let options = Rows::with_capacity(model.len(), rows);
        let mut stage = Self { model, fuel, graph, options, later: Vec::new() };
        let (mut picks, mut arcs) = (Vec::new(), Vec::new());
        for node in 0..model.len() {
            stage.list_options(node, &mut picks);
            for &pick in &picks {
                let target = stage.shortcut(pick).unwrap_or_else(|| {
                    stage.later.extend((picks.len() > 1).then_some((node as u32, pick)));
                    (model.len() + stage.later.len()).saturating_sub(1)
                });
                stage.options.push(target, pick);
            }
            stage.options.end_row();
            match (&model.payoffs[node], &picks[..]) {
                (Some(payoff), _) => stage.graph.push_terminal(payoff.clone()),
                (None, &[only]) => stage.push_option(node, only, &mut arcs),
                _ => stage
                    .graph
                    .push_decision(Side::Max, stage.options.target_ids(node).iter().copied()),
            }?;
        }
        for index in 0..stage.later.len() {
            let (node, pick) = stage.later[index];
            stage.push_option(node as usize, pick, &mut arcs)?;
        }
        Ok(stage)
    }

    /// The free moves come first, so that they win ties.
    fn list_options(&self, node: usize, picks: &mut Vec<Pick>) {
        let model = self.model;
        picks.clear();
        picks.extend(model.free_rows(node).map(|row| Pick::Row(row as u32)));
        match self.fuel {
            Fuel::None => {}
            Fuel::Offers(offers, previous) => {
                picks.extend(offers[node].if_useful(model, node, previous).map(|offer| offer.pick));
            }
            Fuel::Priced(_) => {
                let priced = model.rows.targets(node).filter(|&row| model.moves.price(row) > 0);
                picks.extend(priced.map(|row| Pick::Row(row as u32)));
                let mut targets: Vec<_> = model.forceable(node).map(|arc| arc.0 as u32).collect();
                targets.sort_unstable();
                targets.dedup();
                picks.extend(targets.into_iter().map(Pick::Force));
            }
        }
    }

    /// The target of a free move that is sure and pays nothing, and so needs no node of its own.
    fn shortcut(&self, pick: Pick) -> Option<usize> {
        let (Pick::Row(row), moves) = (pick, &self.model.moves) else { return None };
        let mut outcomes = moves.outcomes(row as usize);
        let (target, _, reward) = outcomes.next()?;
        let is_idle = reward.is_zero() && self.model.discount.is_one();
        (is_idle && outcomes.next().is_none() && moves.price(row as usize) == 0).then_some(target)
    }

    fn push_option(
        &mut self,
        node: usize,
        pick: Pick,
        arcs: &mut Vec<(u32, S, S)>,
    ) -> Result<u32, GraphError> {
        let (model, price) = (self.model, self.model.price_of(pick));
        let charge = match self.fuel {
            Fuel::Offers(offers, _) if price > 0 => {
                return match &offers[node].worth {
                    Worth::Finite(worth) => self.graph.push_terminal(worth.clone()),
                    _ => self.graph.push_unbounded(Side::Max),
                };
            }
            Fuel::Priced(each) => each.times(&S::from_ratio(price.into(), 1)),
            _ => S::zero(),
        };
        arcs.clear();
        model.visit_outcomes(node, pick, |target, probability, reward| {
            arcs.push((target as u32, probability.clone(), reward.minus(&charge)));
        });
        self.graph.push_transitions(arcs)
    }

    /// The node of the process to which a node of the graph belongs.
    pub(super) fn owner(&self, node: u32) -> usize {
        let index = (node as usize).checked_sub(self.model.len());
        index.map_or(node, |index| self.later[index].0) as usize
    }

    /// The stage, and a bound on the error that it adds.
    pub(super) fn solve(&self, tolerance: f64) -> Result<(Stage<S>, f64), GraphError> {
        let (model, guess) = (self.model, self.guess());
        let endless = match (model.endless_is_infinite, model.minimises) {
            (false, _) => Endless::Zero,
            (true, false) => Endless::Favours(Side::Max),
            (true, true) => Endless::Favours(Side::Min),
        };
        let mut objective =
            Objective::new().discount(model.discount.clone()).endless(endless).tolerance(tolerance);
        if let Some(guess) = &guess {
            objective = objective.start_from_values(guess);
        }
        let solution = Solver::new().solve_for(&self.graph, &objective)?;

        let nodes = 0..model.len() as u32;
        let entry = |node: u32| {
            let Some(value) = solution.value(node) else { return (S::zero(), Pick::Nothing) };
            let chosen = self.options.row(node as usize).nth(solution.best_move(node).unwrap_or(0));
            (value.clone(), chosen.map_or(Pick::Nothing, |option| *option.1))
        };
        let (values, picks) = nodes.clone().map(entry).unzip();
        let mut unbounded: Vec<_> = nodes.map(|node| solution.unbounded(node)).collect();
        if unbounded.iter().all(Option::is_none) {
            unbounded = Vec::new();
        }
        Ok((Stage { values, unbounded, picks }, solution.error_bound()))
    }

    fn guess(&self) -> Option<Vec<S>> {
        let Fuel::Offers(_, previous) = self.fuel else { return None };
        let nodes = 0..self.graph.node_count() as u32;
        Some(nodes.map(|node| previous.values[self.owner(node)].clone()).collect())
    }
}
