//! A smallest set of leaf changes that breaks an event.

use mimav_core::{Scalar, Side};
use mimav_tree::{Kind, NodeId};

use super::bound::Bound;
use crate::analysis::Claim;
use crate::circuit::Decision;
use crate::conspiracy::smallest_in;
use crate::count::{IMPOSSIBLE, INSTEAD};
use crate::error::Result;
use crate::model::Threshold;
use crate::{Analysis, Event};

/// The leaves of an attack, each with the side in whose favour it errs.
type Pushes = Vec<(NodeId, Side)>;

/// Leaf changes that break an event, made by [`Analysis::smallest_attack`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attack<S = f64> {
    pub(crate) changes: Vec<(NodeId, S)>,
}

impl<S> Attack<S> {
    /// Each leaf with the wrong value that it gets, from left to right. There are κ of them.
    /// A shared leaf is listed once, and all its [`copies`](Analysis::copies) change with it.
    pub fn changes(&self) -> &[(NodeId, S)] {
        &self.changes
    }

    /// The leaves alone.
    pub fn leaves(&self) -> impl ExactSizeIterator<Item = NodeId> {
        self.changes.iter().map(|change| change.0)
    }
}

impl<S: Scalar> Analysis<'_, S> {
    /// A smallest set of leaf changes that breaks the event; `None` if nothing can.
    ///
    /// ```
    /// use mimav_error::{Analysis, Event};
    ///
    /// let tree: mimav_tree::Tree = "max(min(a = 1, 1), b = 0.75, 0.25)".parse()?;
    /// let attack = Analysis::new(&tree)?.smallest_attack(&Event::AtLeast(0.5))?.unwrap();
    /// let labels: Vec<_> = attack.leaves().filter_map(|leaf| tree.label(leaf)).collect();
    /// assert_eq!(labels, ["a", "b"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`kappa`](Self::kappa).
    pub fn smallest_attack(&self, event: &Event<S>) -> Result<Option<Attack<S>>> {
        if self.has_shared_errors() {
            let (graph, goal) = self.breaking(event)?;
            let found = smallest_in(graph, &goal, &self.work())?;
            self.exactly(found.bounds(), "`kappa_bounds` would serve")?;
            let merged = self.merged()?;
            return Ok(found.changes.map(|changes| Attack { changes: merged.in_tree(&changes) }));
        }
        let pushes = match self.claim(event)? {
            Claim::Value(interval) => self.attack_on_cheapest(&interval.thresholds)?,
            Claim::Move(decision) => self.attack_on_decision(&decision)?,
        };
        let change = |(leaf, side): (NodeId, Side)| {
            let list = &self.model.lists[self.model.list_of(self.model.tree.leaf_index(leaf)?)];
            Some((leaf, list.best_for(side)?.clone()))
        };
        Ok(pushes.map(|mut pushes| {
            pushes.sort_unstable();
            Attack { changes: pushes.into_iter().filter_map(change).collect() }
        }))
    }

    fn attack_on_decision(&self, decision: &Decision) -> Result<Option<Pushes>> {
        let Some(bound) = Bound::decision(decision) else { return Ok(None) };
        let cost = bound.cost(&self.meter(INSTEAD))?;
        (cost != IMPOSSIBLE).then(|| bound.attack(cost, &self.meter(INSTEAD))).transpose()
    }

    fn attack_on_cheapest(&self, thresholds: &[Threshold<S>]) -> Result<Option<Pushes>> {
        let (meter, mut cheapest, mut least) = (self.meter(INSTEAD), None, IMPOSSIBLE);
        for threshold in thresholds {
            let mut costs = vec![IMPOSSIBLE; self.model.tree.node_count()];
            let note = |node: NodeId, cost: &u32| costs[node.index()] = *cost;
            let cost = self.cost_to_cross(threshold, threshold.ties.opponent(), &meter, note)?;
            if cost < least {
                (least, cheapest) = (cost, Some((threshold, costs)));
            }
        }
        cheapest.map(|(threshold, costs)| self.follow_costs(threshold, &costs)).transpose()
    }

    fn follow_costs(&self, threshold: &Threshold<S>, costs: &[u32]) -> Result<Pushes> {
        let (attacker, meter) = (threshold.ties.opponent(), self.meter(INSTEAD));
        let (mut pushes, mut open) = (Vec::new(), vec![self.model.top]);
        while let Some(node) = open.pop() {
            let (cost, children) = (costs[node.index()], self.model.tree.children(node));
            match self.model.tree.kind(node) {
                _ if cost == 0 => {}
                Kind::Leaf => pushes.push((node, attacker)),
                Kind::Avg => {
                    let bound = self.bound_below(node, threshold, threshold.ties)?;
                    pushes.extend(bound.attack(cost, &meter)?);
                }
                kind if kind == attacker.into() => {
                    open.extend(children.min_by_key(|child| costs[child.index()]));
                }
                _ => open.extend(children),
            }
        }
        Ok(pushes)
    }
}
