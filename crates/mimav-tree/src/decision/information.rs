//! What it is worth to know the outcomes of chance before choosing.

use std::collections::BTreeMap;
use std::vec::Drain;

use mimav_core::{Scalar, Side};

use super::distribution::{Distribution, best_of, collected};
use super::error::{DecisionError, Result};
use super::events::{Event, Problem};
use crate::{Kind, NodeId, NodeValues, Tree};

/// One uncertain event, and what knowing its outcome beforehand is worth.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Information<S = f64> {
    /// The AVG nodes that show its outcome, from left to right. Several have the same label.
    pub nodes: Vec<NodeId>,
    /// What the player who chooses first gains, on average.
    pub worth: S,
}

impl<S: Scalar> Tree<S> {
    /// For each uncertain event, what it is worth to know its outcome before the first choice.
    ///
    /// AVG nodes with the same label are one event, and their children are matched by label or else
    /// by order. Their weights may differ after another AVG node, such as a test; that one is then
    /// weighed anew by Bayes' rule. They are separate events if one lies below the other, or if a
    /// player's choice changes the weights. An opponent learns the outcome too, so the worth can be
    /// negative where there is one.
    ///
    /// ```
    /// let oil = "max(drill = avg(0.5: -70, 0.3: 50, 0.2: 200), 0)";
    /// let tree: mimav_tree::Tree = oil.parse()?;
    /// assert_eq!(tree.information()?[0].worth, 35.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If it takes more than 2^22 steps, and 32 for each node. An event takes a step for each of
    /// its outcomes and each child of the nodes above it.
    pub fn information(&self) -> Result<Vec<Information<S>>> {
        let (problem, values, side) = (Problem::new(self), self.values(), self.first_chooser());
        let worth = |event: Event| {
            let informed = problem.value_knowing(&event, &values)?;
            let nodes = event.nodes.into_iter().map(|entry| entry.0).collect();
            Ok(Information { nodes, worth: gain(side, &informed, &values[NodeId::ROOT]) })
        };
        problem.events()?.into_iter().map(worth).collect()
    }

    /// The expected value of perfect information: what it is worth to know the outcomes of all the
    /// events of [`information`](Self::information) before the first choice.
    ///
    /// # Errors
    /// If it takes too many steps: events that show up under several options are tried in all
    /// combinations. Also if such events depend on each other, and some option lacks one of them.
    pub fn perfect_information(&self) -> Result<S> {
        if !self.has_chance() {
            return Ok(S::zero());
        }
        let problem = Problem::new(self);
        let mut linking = problem.events()?;
        linking.retain(|event| problem.links_options(event));
        // This also bounds the depth of the recursion.
        problem.steps.spend(
            linking
                .iter()
                .fold(self.node_count(), |steps, event| steps.saturating_mul(event.outcomes)),
        )?;
        let informed = problem.value_knowing_all(&linking, &problem.weights)?;
        Ok(gain(self.first_chooser(), &informed, &self.value()))
    }

    fn first_chooser(&self) -> Side {
        let choices = self.nodes().filter(|&node| self.children(node).len() > 1);
        choices.into_iter().find_map(|node| self.kind(node).side()).unwrap_or(Side::Max)
    }
}

/// What `side` gains as the value goes from `before` to `after`, which is 0 if only rounding differs.
fn gain<S: Scalar>(side: Side, after: &S, before: &S) -> S {
    match side {
        _ if after.is_within_rounding(before) => S::zero(),
        Side::Max => after.minus(before),
        Side::Min => before.minus(after),
    }
}

impl<S: Scalar> Problem<'_, S> {
    /// The mean value of the root if one outcome is known. Only the nodes above the event change.
    fn value_knowing(&self, event: &Event, values: &NodeValues<S>) -> Result<S> {
        let beliefs = self.beliefs(event, &self.weights)?.unwrap_or_default();
        let Some(prior) = beliefs.get(&NodeId::ROOT) else {
            return Ok(values[NodeId::ROOT].clone());
        };
        let mut mean = S::zero();
        for (outcome, chance) in prior.iter().enumerate() {
            let (weights, mut changed) =
                (self.given(event, outcome, &beliefs, &self.weights)?, BTreeMap::new());
            for &node in beliefs.keys().rev() {
                let value = |child| changed.get(&child).unwrap_or(&values[child]);
                let weight =
                    |child: NodeId| weights.get(&child).unwrap_or(&self.weights[child.index()]);
                let children = self.tree.children(node);
                let backed_up = match self.tree.kind(node) {
                    Kind::Avg => S::mean(children.map(|child| (weight(child), value(child)))),
                    _ => self.tree.back_up(node, children.map(value)),
                };
                changed.insert(node, self.steps.paid(backed_up)?);
            }
            mean.add_product(chance, &changed[&NodeId::ROOT]);
        }
        Ok(mean)
    }

    /// The mean value of the root if all outcomes are known. Once the events that link options are
    /// fixed, the options of a choice are independent.
    fn value_knowing_all(&self, linking: &[Event], weights: &[S]) -> Result<S> {
        let mut mean = S::zero();
        // Later events come first, since Bayes' rule carries their news up the tree and not down.
        let Some((event, earlier)) = linking.split_last() else {
            self.payoffs(weights)?
                .iter()
                .for_each(|(payoff, chance)| mean.add_product(chance, payoff));
            return Ok(mean);
        };
        let entangled = || {
            DecisionError::Entangled(
                self.tree.label(event.nodes[0].0).unwrap_or_default().to_owned(),
            )
        };
        let beliefs = self.beliefs(event, weights)?.ok_or_else(entangled)?;
        let Some(prior) = beliefs.get(&NodeId::ROOT) else {
            return self.value_knowing_all(earlier, weights);
        };
        for (outcome, chance) in prior.iter().enumerate().filter(|entry| !entry.1.is_zero()) {
            let mut known = weights.to_vec();
            for (node, weight) in self.given(event, outcome, &beliefs, weights)? {
                known[node.index()] = weight;
            }
            mean.add_product(chance, &self.value_knowing_all(earlier, &known)?);
        }
        Ok(mean)
    }

    /// The payoffs of players who know all outcomes, if the options of each choice are independent.
    fn payoffs(&self, weights: &[S]) -> Result<Distribution<S>> {
        let inner = |node, below: Drain<'_, Distribution<S>>| {
            if let Some(side) = self.tree.kind(node).side() {
                return best_of(side, &mut below.collect::<Vec<_>>(), &self.steps);
            }
            let mut outcomes = Vec::new();
            for (child, distribution) in self.tree.children(node).zip(below) {
                for (payoff, chance) in distribution {
                    outcomes
                        .push((payoff, self.steps.paid(chance.times(&weights[child.index()]))?));
                }
            }
            collected(outcomes, &self.steps)
        };
        self.tree.try_fold_subtree(
            NodeId::ROOT,
            |_, payoff| Ok(vec![(payoff.clone(), S::one())]),
            inner,
        )
    }
}
