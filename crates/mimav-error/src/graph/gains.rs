//! Linear bounds on how far errors can move a value through AVG nodes.
//!
//! Let the defender keep the moves that are best now. The attacker then faces a decision process,
//! whose value rises by no more than the sum, over the changed leaves, of each one's change times
//! the greatest chance of reaching it. That product is the leaf's *gain*.

use mimav_core::Side;
use mimav_tree::Kind;

use super::arena::{Id, seen_by};
use super::evaluation::Evaluation;
use super::goal::{Contest, Demand, Goal};
use super::work::{Step, Work};

/// The most that one leaf can add, and the wrong level at which it does.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gain {
    pub(crate) leaf: Id,
    pub(crate) level: f64,
    pub(crate) amount: f64,
}

/// That the values of one or two nodes, each in the view of a side, add up to at least `level`.
#[derive(Clone, Debug)]
pub(crate) struct Condition {
    terms: Vec<(Id, Side)>,
    level: f64,
}

impl Goal {
    /// The ways to reach the goal, each as conditions that must all hold.
    pub(crate) fn conditions(&self) -> Vec<Vec<Condition>> {
        if let Self::Contest(contest @ Contest { mover, chosen, rivals, .. }) = *self {
            let terms = vec![(rivals, mover), (chosen, mover.opponent())];
            return vec![vec![Condition { terms, level: contest.need(0.0) }]];
        }
        let of =
            |&Demand { node, side, level }: &Demand| Condition { terms: vec![(node, side)], level };
        self.ways().iter().map(|way| way.iter().map(of).collect()).collect()
    }
}

impl Condition {
    /// By how much the present values miss the condition. It is not positive if they meet it.
    pub(crate) fn deficit(&self, values: &Evaluation<'_>) -> f64 {
        self.level
            - self.terms.iter().map(|&(node, side)| seen_by(side, values.value(node))).sum::<f64>()
    }

    /// Whether the condition fails even if every leaf errs to suit each term.
    pub(crate) fn is_out_of_reach(&self, values: &mut Evaluation<'_>) -> bool {
        let graph = values.graph;
        let utmost = self.terms.iter().map(|&(node, side)| {
            let best =
                graph.fallible().filter_map(|leaf| Some((leaf, graph.best_error(leaf, side)?)));
            let helps = |&(leaf, level): &(Id, f64)| side.prefers(&level, &graph.level(leaf));
            values.read(&best.filter(helps).collect::<Vec<_>>());
            seen_by(side, values.value(node))
        });
        utmost.sum::<f64>() < self.level
    }

    /// The positive gains of the leaves that are free to change, from the greatest down. Any set
    /// of up to `most` changes makes up no more of the deficit than the sum of its gains.
    pub(crate) fn gains(
        &self,
        values: &Evaluation<'_>,
        is_free: &dyn Fn(Id) -> bool,
        most: usize,
        work: &Work,
    ) -> Step<Vec<Gain>> {
        let mut gains = Vec::new();
        for &(top, side) in &self.terms {
            let term = Term { values, side, most };
            let gain = |(leaf, amount)| {
                Some(Gain { leaf, level: values.graph.best_error(leaf, side)?, amount })
            };
            gains.extend(term.gains(top, is_free, work)?.into_iter().filter_map(gain));
        }
        // A leaf errs one way only, so it serves one term.
        gains.sort_by(|a, b| a.leaf.cmp(&b.leaf).then(b.amount.total_cmp(&a.amount)));
        gains.dedup_by_key(|gain| gain.leaf);
        gains.sort_by(|a, b| b.amount.total_cmp(&a.amount));
        Ok(gains)
    }
}

/// One term of a condition, whose gains are computed from the leaves up.
struct Term<'a> {
    values: &'a Evaluation<'a>,
    side: Side,
    most: usize,
}

impl Term<'_> {
    fn gains(&self, top: Id, is_free: &dyn Fn(Id) -> bool, work: &Work) -> Step<Vec<(Id, f64)>> {
        let (graph, order) = (self.values.graph, self.values.order());
        work.spend(graph.len() + graph.edge_count())?;
        // How many parents still need each node's gains.
        let mut users = vec![0_u32; graph.len()];
        users[top as usize] = 1;
        for &node in order.iter().rev() {
            if users[node as usize] > 0 {
                self.open_children(node).iter().for_each(|&child| users[child as usize] += 1);
            }
        }
        let mut gains: Vec<Vec<(Id, f64)>> = vec![Vec::new(); graph.len()];
        let (mut sums, mut leaves) = (vec![0.0_f64; graph.len()], Vec::new());
        for &node in order {
            if users[node as usize] == 0 {
                continue;
            } else if graph.kind(node) == Kind::Leaf {
                let change = |level: f64| seen_by(self.side, level - graph.level(node));
                let gain = graph
                    .best_error(node, self.side)
                    .map(change)
                    .filter(|&gain| gain > 0.0 && is_free(node));
                gains[node as usize].extend(gain.map(|gain| (node, gain)));
                continue;
            }
            let is_mean = graph.kind(node) == Kind::Avg;
            for (index, &child) in self.open_children(node).iter().enumerate() {
                let below = &gains[child as usize];
                work.spend(4 + below.len())?;
                let factor = if is_mean {
                    graph.weights(node)[index]
                } else {
                    self.share_left(node, child, below)
                };
                for &(leaf, gain) in below.iter().filter(|gain| gain.1 * factor > 0.0) {
                    let sum = &mut sums[leaf as usize];
                    leaves.extend((*sum == 0.0).then_some(leaf));
                    *sum = if is_mean { *sum + gain * factor } else { sum.max(gain * factor) };
                }
                users[child as usize] -= 1;
                if users[child as usize] == 0 {
                    gains[child as usize] = Vec::new();
                }
            }
            let take = |leaf: Id| (leaf, std::mem::take(&mut sums[leaf as usize]));
            gains[node as usize] = leaves.drain(..).map(take).collect();
        }
        Ok(gains.swap_remove(top as usize))
    }

    /// All children, but only the best one where the defender chooses.
    fn open_children(&self, node: Id) -> &[Id] {
        let children = self.values.graph.children(node);
        if self.values.graph.kind(node) != self.side.opponent().into() {
            return children;
        }
        let best =
            children.iter().position(|&child| self.values.value(child) == self.values.value(node));
        best.map_or(children, |best| &children[best..=best])
    }

    /// A move that lies behind by s, and can gain at most G, passes on no more than the share
    /// 1 − s/G of what it gains.
    fn share_left(&self, node: Id, child: Id, gains: &[(Id, f64)]) -> f64 {
        let behind = seen_by(self.side, self.values.value(node) - self.values.value(child));
        if behind <= 0.0 {
            return 1.0;
        }
        let mut amounts: Vec<_> = gains.iter().map(|gain| gain.1).collect();
        if self.most < amounts.len() {
            amounts.select_nth_unstable_by(self.most, |a, b| b.total_cmp(a));
        }
        let utmost: f64 = amounts.iter().take(self.most).sum();
        if utmost > behind { 1.0 - behind / utmost } else { 0.0 }
    }
}
