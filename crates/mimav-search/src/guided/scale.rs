//! From the evaluator's points to scaled values, and what a single estimate says.
//!
//! The constants here and in the beliefs are in spreads, so they hold for any unit. They were tuned
//! together on Connect Four, Kalah and Qubic, each with its hints and without, and on chess.

use std::iter::{once, once_with};

use mimav_core::{Bounds, Score, Value};

use super::calibration::Calibration;
use super::graph::{Graph, Node};
use super::moments::Moments;
use crate::common::ROOT;

/// The deviation of an estimate whose evaluator states none.
pub(super) const DEVIATION: f32 = 1.13;
/// How many times wider the deviation of the unopened moves is: for a player in a game without
/// chance and with it, and for chance itself.
const UNOPENED_WIDENING: [f32; 2] = [2.8, 1.5];
const UNDRAWN_WIDENING: f32 = 2.5;
/// The thresholds stay around a draw, which matters most, while the root's value is this near.
const REACH: f64 = 5.0;

/// What to expect of a player's unopened moves. They lag the position's own estimate by
/// `lag + lag_growth · ln(opened)`, and opening just one of them earns a share of their relevance.
struct Outlook {
    lag: f32,
    lag_growth: f32,
    share: f32,
}

/// For moves that rank below the first, and for moves that nothing tells apart.
const RANKED: Outlook = Outlook { lag: 1.35, lag_growth: 3.75, share: 0.32 };
const UNRANKED: Outlook = Outlook { lag: -0.1, lag_growth: 1.2, share: 0.65 };

/// How far a node's moves stand or fall together. Of many moves, most change little.
#[inline]
pub(super) fn correlation(node: &Node) -> f32 {
    match (node.is_wide(), node.is_ranked) {
        (false, _) => 0.07,
        (true, false) => 0.25,
        (true, true) => 0.85,
    }
}

/// Scaled values stop here, so that their squares are finite.
pub(super) const FURTHEST: f32 = 1e15;

/// How points become scaled values.
#[derive(Clone)]
pub(super) struct Scale {
    pub(super) calibration: Calibration,
    /// The points that one scaled unit stands for, and those at which the thresholds are centred.
    pub(super) unit: f64,
    pub(super) centre: f64,
    pub(super) bounds: Bounds<f64>,
}

impl Scale {
    #[inline]
    pub(super) fn scaled(&self, points: f64) -> f32 {
        (((points - self.centre) / self.unit) as f32).clamp(-FURTHEST, FURTHEST)
    }

    pub(super) fn points(&self, scaled: f32) -> f64 {
        self.bounds.clamp(f64::from(scaled) * self.unit + self.centre)
    }

    /// A proved value, scaled for use in a mean, where a win counts as an end of the bounds.
    #[inline]
    pub(super) fn scaled_in_mean(&self, score: Score) -> f32 {
        match score.winner() {
            Some(side) if self.bounds.is_stated() => self.scaled(*self.bounds.best_for(side)),
            _ => self.scaled_score(score),
        }
    }

    /// A proved value, scaled for comparison with the thresholds. A win lies beyond them all.
    #[inline]
    pub(super) fn scaled_score(&self, score: Score) -> f32 {
        score
            .winner()
            .map_or_else(|| self.scaled(score.as_f64()), |side| side.sign() as f32 * FURTHEST)
    }

    /// What a node's own estimate says.
    #[inline]
    pub(super) fn own(&self, node: &Node) -> Moments {
        let deviation = match node.uncertainty {
            0.0 => DEVIATION,
            stated => ((stated / self.unit) as f32).clamp(1e-3, 1e6),
        };
        Moments::estimate(self.scaled(node.estimate + self.calibration.bonus(node)), deviation)
    }

    /// The best of a node's unopened moves, as one estimate. Each move that was opened before them
    /// makes them less likely to matter, the more so if the game ranks its moves.
    pub(super) fn estimate_unopened(&self, node: &Node, has_chance: bool) -> Moments {
        let Moments { mean: own, deviation, .. } = self.own(node);
        if node.opened == 0 {
            return Moments::estimate(own, deviation);
        }
        let Some(side) = node.mover else {
            return Moments::estimate(own, deviation * UNDRAWN_WIDENING);
        };
        let Outlook { mut lag, lag_growth, share } = if node.is_ranked { RANKED } else { UNRANKED };
        if node.opened > 1 {
            lag += lag_growth * libm::logf(node.opened as f32);
        }
        let deviation = deviation * UNOPENED_WIDENING[usize::from(has_chance)];
        Moments { mean: own - side.sign() as f32 * lag, deviation, relevance: deviation * share }
    }

    /// Fits the scale to a graph whose beliefs are held in it. They must then be refreshed.
    pub(super) fn refit<M: Clone>(&mut self, graph: &Graph<M>, inherited: &Calibration) {
        let root = &graph[ROOT];
        let value = match root.opened {
            0 => root.estimate,
            _ if root.proved.is_exact() || root.moments.mean.abs() >= FURTHEST => 0.0,
            _ => self.points(root.moments.mean),
        };
        self.calibration = inherited.refitted(graph);
        // Until an estimate is seen to change, their size is all that there is to go by.
        let largest = || graph.nodes.iter().fold(0.0, |most, node| node.estimate.abs().max(most));
        let mut units = once(self.calibration.spread).chain(once_with(largest));
        self.unit = units.find(|unit| *unit > 0.0).unwrap_or(1.0);
        self.centre = value - value.clamp(-REACH * self.unit, REACH * self.unit);
    }
}
