//! What can come of the best strategy.

use mimav_core::Scalar;

use super::distribution::collected;
use super::error::{DecisionError, Steps};
use crate::tree::Choices;
use crate::{NodeId, Tree};

impl<S: Scalar> Tree<S> {
    /// The *risk profile*: each payoff that best play can end in, in rising order, with its
    /// probability. Of equal moves, each player takes the first.
    ///
    /// ```
    /// let tree: mimav_tree::Tree = "max(avg(0.25: -4, 0.75: max(4, 1)), 1)".parse()?;
    /// assert_eq!(tree.risk_profile()?, [(-4.0, 0.25), (4.0, 0.75)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If thousands of nested AVG nodes make exact probabilities too long.
    pub fn risk_profile(&self) -> Result<Vec<(S, S)>, DecisionError> {
        let (choices, steps) = (Choices::new(self), Steps::for_nodes(self.node_count()));
        let (mut outcomes, mut open) = (Vec::new(), vec![(NodeId::ROOT, S::one())]);
        while let Some((node, chance)) = open.pop() {
            if let Some(payoff) = self.leaf_value(node) {
                outcomes.push((payoff.clone(), chance));
            } else if self.kind(node).side().is_some() {
                open.extend(choices.best_child(node).map(|child| (child, chance)));
            } else {
                for (child, weight) in self.children(node).zip(self.weights(node).iter()) {
                    open.push((child, steps.paid(chance.times(weight))?));
                }
            }
        }
        collected(outcomes, &steps)
    }
}
