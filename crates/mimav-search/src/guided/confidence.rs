//! The chance that the chosen move is right.
//!
//! The beliefs are shaped to guide the search, and are no probabilities of a right move as they
//! stand. A logistic curve, fitted on solved positions, makes one of the regret that they expect,
//! the number of moves that are left in the race, and the size of the search.

use mimav_core::Side;

use super::backup::Model;
use super::belief::{Lanes, total};
use super::graph::Visit;
use crate::common::ROOT;

/// The weights of the terms in [`Model::log_odds`], first alone and then times the regret. They were
/// fitted on about 55,000 positions of Connect Four, at 100, 300 and 1,000 evaluations.
const WEIGHTS: [[f64; 2]; 4] =
    [[2.7975, -0.3177], [-0.7123, -0.0386], [-2.6891, -0.357], [-0.0555, 0.0225]];
/// Below these log-odds the curve falls faster, by this slope. It was fitted with the weights.
const DOUBTFUL: (f64, f64) = (0.8, 1.243);
/// The terms are held within the range that those positions cover.
const LEAST_REGRET: f64 = 1e-4;
const MOST_CANDIDATES: usize = 7;
const NODES: (usize, usize) = (50, 20_000);
/// In a game with chance the odds of the lead are raised to this power, and the confidence stops
/// here. Both were fitted on Pig.
const SHARPENING: f64 = 2.5;
const SUREST: f64 = 0.97;

impl<M: Clone> Model<M> {
    pub(super) fn confidence(&self) -> f64 {
        let root = &self.graph[ROOT];
        let Some(side) = root.mover.filter(|_| !self.is_decided()) else { return 1.0 };
        let Some(leader) = self.leader(Visit::ROOT) else {
            return 1.0 / self.graph.unopened(root).len() as f64;
        };
        if self.graph.has_chance {
            let chance = self.chance_to_lead(leader);
            let [right, wrong] = [chance, 1.0 - chance].map(|part| libm::pow(part, SHARPENING));
            return (right / (right + wrong)).max(chance).min(SUREST);
        }
        1.0 / (1.0 + libm::exp(-self.log_odds(side, leader)))
    }

    /// The log-odds that the leader is right, in a game without chance.
    fn log_odds(&self, side: Side, leader: usize) -> f64 {
        let root = &self.graph[ROOT];
        let (leader_short, rivals_short) = self.standings(side, leader);
        // The share of the thresholds that a rival can be expected to pass, and the leader to miss.
        let regret = libm::log(mean(leader_short * (1.0 - rivals_short)) + LEAST_REGRET);
        let candidates = self.contenders(root, side).count() + self.graph.unopened(root).len();
        let candidates = libm::log(candidates.clamp(1, MOST_CANDIDATES) as f64);
        let size = libm::log(self.graph.nodes.len().clamp(NODES.0, NODES.1) as f64);
        let terms = [1.0, candidates, mean(leader_short), size].into_iter().zip(WEIGHTS);
        let odds: f64 = terms.map(|(term, [alone, joint])| term * (alone + joint * regret)).sum();
        odds - DOUBTFUL.1 * (DOUBTFUL.0 - odds).max(0.0)
    }

    /// The leader's part of all the moves' chances to beat the best of the others.
    fn chance_to_lead(&self, leader: usize) -> f64 {
        let mut shares = Vec::new();
        self.weigh_branches(Visit::ROOT, |_, share| shares.push(f64::from(share)));
        shares[leader] / shares.iter().sum::<f64>()
    }
}

/// The mean of some chances, one at each threshold.
fn mean(chances: Lanes) -> f64 {
    f64::from(total(chances)).max(0.0) / chances.to_array().len() as f64
}
