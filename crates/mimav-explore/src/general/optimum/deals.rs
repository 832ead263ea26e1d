//! The solver for any tree, in which a belief is the set of deals that are still possible.
//!
//! Where blind play favours some leaves, a pmf is a weighted sum. It ties the parts of the tree
//! together in ways that no list of counts describes.

use dashu_int::UBig;
use mimav_core::work::SizeLimit;
use mimav_tree::NodeId;
use rustc_hash::FxHashMap;

use super::plan::{Step, write_out};
use crate::error::Result;
use crate::general::{ExplorationGame, Pmf};
use crate::work::Meters;

const DEALS: SizeLimit =
    SizeLimit::new(1 << 16, "deals of a tree whose leaves are not equally likely");

/// Indices of deals, rising.
type Belief = Vec<u32>;
/// What an exploration may reveal, each with the belief and the budget that follow.
type Outcomes = Vec<(Pmf, (Belief, u32))>;

/// A loss, and the node to explore or else the leaf to go to.
#[derive(Clone)]
struct Choice {
    loss: UBig,
    node: NodeId,
    explores: bool,
}

struct Solver<'a> {
    game: &'a ExplorationGame,
    shortfalls: &'a [UBig],
    deals: Vec<Vec<u32>>,
    /// For each node and deal, a number that stands for the node's pmf.
    revealed: Vec<Vec<u32>>,
    choices: FxHashMap<(Belief, u32), Choice>,
    meters: Meters,
}

/// The least loss, and a plan that has it.
pub(super) fn solve(
    game: &ExplorationGame,
    deals: &UBig,
    shortfalls: &[UBig],
    budget: u32,
) -> Result<(UBig, Vec<Step>)> {
    let count = u32::try_from(deals).unwrap_or(u32::MAX);
    DEALS.check(count.into())?;
    let mut solver = Solver::new(game, count, shortfalls)?;
    let all: Belief = (0..solver.deals.len() as u32).collect();
    let (start, mut loss) = (solver.outcomes(NodeId::ROOT, &all, budget)?, UBig::ZERO);
    for (_, (belief, _)) in &start {
        loss += solver.choose(belief, budget)?.loss;
    }
    let steps = write_out(start, |(belief, budget)| {
        let Choice { node, explores, .. } = solver.choose(&belief, budget)?;
        Ok((node, if explores { solver.outcomes(node, &belief, budget - 1)? } else { Vec::new() }))
    })?;
    Ok((loss, steps))
}

impl<'a> Solver<'a> {
    fn new(game: &'a ExplorationGame, count: u32, shortfalls: &'a [UBig]) -> Result<Self> {
        let (tree, meters) = (game.shape(), game.limits.start());
        let cells = tree.node_count() + tree.leaf_count();
        meters.store(cells.saturating_mul(4 * count as usize + 32))?;
        let below: u64 = tree.nodes().map(|node| game.span(node).len() as u64 + 20).sum();
        meters.work(below.saturating_mul(count.into()))?;
        let deals = std::iter::successors(Some(game.sorted_deal()), |deal| next_deal(deal));
        let deals: Vec<_> = deals.collect();
        let number_pmfs = |node| {
            let mut numbers = FxHashMap::default();
            let number = |deal: &Vec<u32>| {
                let unused = numbers.len() as u32;
                *numbers.entry(game.masses(node, deal)).or_insert(unused)
            };
            deals.iter().map(number).collect()
        };
        let revealed = tree.nodes().map(number_pmfs).collect();
        Ok(Self { game, shortfalls, deals, revealed, choices: FxHashMap::default(), meters })
    }

    /// The beliefs that exploring a node can lead to.
    fn parts(&self, node: NodeId, belief: &[u32]) -> Vec<Belief> {
        let revealed = |&deal: &u32| self.revealed[node.index()][deal as usize];
        let mut sorted = belief.to_vec();
        sorted.sort_by_key(revealed);
        sorted.chunk_by(|a, b| revealed(a) == revealed(b)).map(<[u32]>::to_vec).collect()
    }

    fn outcomes(&mut self, node: NodeId, belief: &[u32], budget: u32) -> Result<Outcomes> {
        let parts = self.parts(node, belief);
        self.meters.work(parts.len() as u64 * self.game.pmf_steps)?;
        let pmf = |part: &Belief| self.game.reveal(node, &self.deals[part[0] as usize]);
        Ok(parts.into_iter().map(|part| (pmf(&part), (part, budget))).collect())
    }

    fn choose(&mut self, belief: &[u32], budget: u32) -> Result<Choice> {
        let (game, key) = (self.game, (belief.to_vec(), budget));
        if let Some(known) = self.choices.get(&key) {
            return Ok(known.clone());
        }
        self.meters.work((belief.len() as u64 + 10) * game.shape().node_count() as u64)?;
        let stop = |(leaf, node): (usize, NodeId)| {
            let values = belief.iter().map(|&deal| self.deals[deal as usize][leaf] as usize);
            Choice { loss: values.map(|v| &self.shortfalls[v]).sum(), node, explores: false }
        };
        let best = game.shape().leaves().enumerate().map(stop).min_by(|a, b| a.loss.cmp(&b.loss));
        let mut best = best.expect("a tree has a leaf");
        for node in game.shape().nodes().filter(|&node| budget > 0 && game.is_explorable(node)) {
            let (parts, mut loss) = (self.parts(node, belief), UBig::ZERO);
            if parts.len() == 1 {
                continue;
            }
            for part in &parts {
                if loss < best.loss {
                    loss += self.choose(part, budget - 1)?.loss;
                }
            }
            if loss < best.loss {
                best = Choice { loss, node, explores: true };
            }
        }
        self.meters.remember(128)?;
        self.meters.store(size_of_val(belief))?;
        self.choices.insert(key, best.clone());
        Ok(best)
    }
}

/// The next arrangement in dictionary order.
fn next_deal(deal: &[u32]) -> Option<Vec<u32>> {
    let pivot = deal.windows(2).rposition(|pair| pair[0] < pair[1])?;
    let mut next = deal.to_vec();
    next.swap(pivot, deal.iter().rposition(|&value| value > deal[pivot])?);
    next[pivot + 1..].reverse();
    Some(next)
}
