//! The logistic model, which the ratings and the sequential test share.

/// The points that each result of a pair of games gives.
pub(super) const PAIR_POINTS: [f64; 5] = [0.0, 0.5, 1.0, 1.5, 2.0];

/// Elo points in one unit of log odds.
pub(super) const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;

/// The expected score of a player who is ahead by these log odds.
pub(super) fn expected_score(logit: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-logit))
}
