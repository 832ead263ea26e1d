//! Orders where leaves are shared, which are found in the graph of the tree.

use mimav_core::Scalar;
use mimav_tree::NodeId;

use crate::error::Result;
use crate::graph::{Evaluation, Goal, seen_by};
use crate::{Analysis, Bracket, Event, Order};

impl<S: Scalar> Analysis<'_, S> {
    /// The order between bounds that meet, and otherwise a refusal.
    pub(super) fn exactly(&self, bounds: Bracket<Order>, instead: &'static str) -> Result<Order> {
        bounds.exact().copied().ok_or_else(|| self.work().refusal(instead))
    }

    /// A proof assumes the worst of a leaf that it leaves out: one end of the range for a move that
    /// must stay good, and the other for a move that must stay bad.
    pub(super) fn essential_shared_leaves(&self, event: &Event<S>) -> Result<Vec<NodeId>> {
        let ((graph, goal), merged, work) = (self.breaking(event)?, self.merged()?, self.work());
        let (mut values, tops) = (Evaluation::new(&graph), goal.tops());
        let mut essential = Vec::new();
        if values.score(&goal) > 0.0 {
            return Ok(essential);
        }
        let ends = [self.bounds().low(), self.bounds().high()].map(|end| merged.level_of(end));
        for leaf in merged.leaves() {
            let mut ticks = 0;
            let [lowest, highest] = ends.map(|end| {
                ticks += values.read(&[(leaf, end)]);
                tops.iter().map(|&top| values.value(top)).collect::<Vec<_>>()
            });
            work.spend(ticks).map_err(|halt| halt.into_error(&work))?;
            let breaks = match &goal {
                Goal::Contest(contest) => {
                    let worth = |top: usize| {
                        [lowest[top], highest[top]].map(|value| seen_by(contest.mover, value))
                    };
                    let ([a, b], [c, d]) = (worth(0), worth(1));
                    c.max(d) >= contest.need(a.min(b))
                }
                _ => [lowest, highest].iter().any(|end| goal.score(&graph, |_| end[0]) > 0.0),
            };
            essential.extend(breaks.then(|| merged.original(leaf)));
        }
        Ok(essential)
    }
}
