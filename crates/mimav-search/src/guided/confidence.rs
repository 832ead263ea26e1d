//! The chance that the chosen move is right.
//!
//! The beliefs are shaped to guide the search, and are no probabilities of a right move as they
//! stand. A logistic curve, fitted on solved positions, makes one of the regret that they expect.

use mimav_core::Side;

use super::backup::Model;
use super::graph::Visit;
use crate::common::ROOT;

/// The log-odds of a right move are `INTERCEPT − SLOPE · ln(regret + LEAST_REGRET)`.
const INTERCEPT: f64 = 0.15;
const SLOPE: f64 = 0.376;
const LEAST_REGRET: f64 = 1e-4;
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
        let log_odds = INTERCEPT - SLOPE * libm::log(self.regret(side, leader) + LEAST_REGRET);
        1.0 / (1.0 + libm::exp(-log_odds))
    }

    /// The share of the thresholds that a rival can be expected to pass, and the leader to miss.
    fn regret(&self, side: Side, leader: usize) -> f64 {
        let (leader_short, rivals_short) = self.standings(side, leader);
        let chances = (leader_short * (1.0 - rivals_short)).to_array();
        f64::from(chances.iter().sum::<f32>()).max(0.0) / chances.len() as f64
    }

    /// The leader's part of all the moves' chances to beat the best of the others.
    fn chance_to_lead(&self, leader: usize) -> f64 {
        let mut shares = Vec::new();
        self.weigh_branches(Visit::ROOT, |_, share| shares.push(f64::from(share)));
        shares[leader] / shares.iter().sum::<f64>()
    }
}
