//! The fewest leaf changes that break an event.

use mimav_core::work::Meter;
use mimav_core::{Scalar, Side};
use mimav_tree::NodeId;

use super::bound::Bound;
use crate::analysis::Claim;
use crate::conspiracy::smallest_in;
use crate::count::{IMPOSSIBLE, INSTEAD, Order};
use crate::error::Result;
use crate::model::Threshold;
use crate::{Analysis, Bracket, Event};

impl<S: Scalar> Analysis<'_, S> {
    /// The order κ: the fewest wrong leaves that break the event, which is 0 if it fails without
    /// any. The event fails with probability Θ(ε^κ) as the error rate ε goes to 0 (Lemma 6).
    ///
    /// # Complexity
    /// Linear without AVG nodes. With them, and for the decision, at most the leaves times κ.
    /// With shared leaves it is NP-hard, but searches of real games take milliseconds.
    ///
    /// # Errors
    /// If the event is malformed, or the [`work_limit`](Self::work_limit) is reached. With shared
    /// leaves, [`kappa_bounds`](Self::kappa_bounds) then serves.
    pub fn kappa(&self, event: &Event<S>) -> Result<Order> {
        self.exactly(self.kappa_bounds(event)?, "`kappa_bounds` would serve")
    }

    /// Bounds on [`kappa`](Self::kappa), which meet whenever that has an answer. Past the work
    /// limit, `low` is what has been proved, and `high` is the size of the smallest attack found.
    ///
    /// # Errors
    /// If the event is malformed, or independent leaves reach the work limit.
    pub fn kappa_bounds(&self, event: &Event<S>) -> Result<Bracket<Order>> {
        if self.has_shared_errors() {
            let (graph, goal) = self.breaking(event)?;
            return Ok(smallest_in(graph, &goal, &self.work())?.bounds());
        }
        let meter = self.meter(INSTEAD);
        let cost = match self.claim(event)? {
            Claim::Value(interval) => {
                interval.thresholds.iter().try_fold(IMPOSSIBLE, |least, threshold| {
                    self.cost_to_cross(threshold, threshold.ties.opponent(), &meter, |_, _| {})
                        .map(|cost| cost.min(least))
                })?
            }
            Claim::Move(decision) => {
                Bound::decision(&decision).map_or(Ok(IMPOSSIBLE), |bound| bound.cost(&meter))?
            }
        };
        Ok(Bracket::at(Order::from_cost(cost)))
    }

    /// The fewest changes that bring the value to the attacker's side of a threshold. `seen` is
    /// shown the same for each node that has no AVG node above it.
    pub(super) fn cost_to_cross(
        &self,
        threshold: &Threshold<S>,
        attacker: Side,
        meter: &Meter,
        seen: impl FnMut(NodeId, &u32),
    ) -> Result<u32> {
        let can_cross =
            |best: Option<&S>| best.is_some_and(|best| threshold.favours(attacker, best));
        let lists = self.model.lists.iter().map(|list| can_cross(list.best_for(attacker)));
        let prices: Vec<u32> = lists.map(|can| if can { 1 } else { IMPOSSIBLE }).collect();
        self.model.scan(
            |_, leaf, value| {
                prices[self.model.list_of(leaf)] * u32::from(!threshold.favours(attacker, value))
            },
            |node| self.bound_below(node, threshold, attacker.opponent())?.cost(meter),
            |mover, cost, other| {
                *cost =
                    if mover == attacker { other.min(*cost) } else { other.saturating_add(*cost) };
            },
            seen,
        )
    }

    pub(super) fn bound_below(
        &self,
        node: NodeId,
        threshold: &Threshold<S>,
        defender: Side,
    ) -> Result<Bound> {
        self.circuit_below(node).map(|circuit| Bound::at_threshold(&circuit, threshold, defender))
    }
}
