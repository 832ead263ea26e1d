//! Proofs that backing up cannot find, because they rest on a cycle: endless play is a draw.

use mimav_core::{Score, Side};
use mimav_graph::Solver;

use super::graph::Graph;
use crate::common::ScoreRange;

/// Each node stands three times in the graph that is solved: as the choice between what is already
/// proved of it and its moves, as the first, and as the second.
const COPIES: u32 = 3;

impl<M: Clone> Graph<M> {
    /// Raises each side's proved bounds to what retrograde analysis says that it can force.
    pub(super) fn prove_cycles(&mut self) {
        for side in [Side::Max, Side::Min] {
            let solved = self.assured(side).and_then(|graph| Solver::new().retrograde(&graph));
            let solved = solved.expect("the limit on a search's nodes keeps it within a graph's");
            let assured = |id: u32| {
                let plies = solved.distance(COPIES * id).unwrap_or(0) / 2;
                (solved.value(COPIES * id).later(plies).for_side(side), plies)
            };
            for id in 0..self.nodes.len() as u32 {
                let (node, (value, _)) = (&self[id], assured(id));
                let ScoreRange { low, high } = node.proved.for_side(side);
                if node.proved.is_exact() || value <= low || value.winner() == Some(Side::Min) {
                    continue;
                }
                let moves = self.opened(node).iter().map(|edge| edge.child).zip(0..=u16::MAX);
                let quickest = moves.max_by_key(|&(child, _)| {
                    let value = solved.value(COPIES * child).for_side(side);
                    (value, std::cmp::Reverse(solved.distance(COPIES * child)))
                });
                let node = &mut self[id];
                node.proved = ScoreRange { low: value, high: high.max(value) }.for_side(side);
                if node.mover == Some(side) {
                    node.secured_by = quickest.map(|(_, index)| index);
                }
            }
        }
    }

    /// The game in which whatever is not yet known goes against `side`.
    fn assured(&self, side: Side) -> Result<mimav_graph::Graph<Score>, mimav_graph::GraphError> {
        let mut graph = mimav_graph::Graph::new();
        for (node, id) in self.nodes.iter().zip((0..).step_by(COPIES as usize)) {
            let low = node.proved.for_side(side).low;
            let low = if low.winner() == Some(Side::Min) { Score::win(Side::Min, 0) } else { low };
            graph.push_decision(side, [id + 1, id + 2])?;
            graph.push_terminal(low.for_side(side))?;
            let is_listed = |mover| node.opened > 0 && (mover == side || !node.has_unopened());
            match node.mover.filter(|&mover| is_listed(mover) && !node.proved.is_exact()) {
                Some(mover) => {
                    graph.push_decision(mover, self.opened(node).iter().map(|e| COPIES * e.child))
                }
                None => graph.push_terminal(low.for_side(side)),
            }?;
        }
        Ok(graph)
    }
}
