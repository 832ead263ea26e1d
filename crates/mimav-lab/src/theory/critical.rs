//! How errors travel up a tree of critical nodes.

use mimav_games::synthetic::WinningMoves;

use super::roots::{bisect, fixed_points, grid};
use crate::LabError;
use crate::error::probability;

/// The two ways to misjudge a position, **from the view of the player to move** there. In Max's
/// view they are [`swapped`](Self::swapped) where Min moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ErrorRates {
    over: f64,
    under: f64,
}

impl ErrorRates {
    /// The rates of [`overestimate`](Self::overestimate)s and of underestimates.
    ///
    /// # Errors
    /// If either is not a probability.
    pub fn new(overestimate: f64, underestimate: f64) -> Result<Self, LabError> {
        let over = probability("the rate of overestimates", overestimate)?;
        Ok(Self { over, under: probability("the rate of underestimates", underestimate)? })
    }

    /// e₊: the probability that a lost position looks won.
    pub fn overestimate(self) -> f64 {
        self.over
    }

    /// e₋: the probability that a won position looks lost.
    pub fn underestimate(self) -> f64 {
        self.under
    }

    /// The same errors from the opponent's view.
    #[must_use]
    pub fn swapped(self) -> Self {
        Self { over: self.under, under: self.over }
    }
}

/// The error recurrences on the trees of [`Model::critical_nodes`], where errors at the horizon
/// are independent.
///
/// [`Model::critical_nodes`]: mimav_games::synthetic::Model::critical_nodes
#[derive(Clone, Debug, PartialEq)]
pub struct CriticalNodes {
    winning: WinningMoves,
}

impl CriticalNodes {
    /// The theory of the trees whose won nodes have these numbers of winning moves.
    pub fn new(winning: WinningMoves) -> Self {
        Self { winning }
    }

    /// Schrüfer's two-error recurrence: the errors of a search 0, 1, 2, … plies deep, without end.
    ///
    /// One ply up, e₊′ = 1 − (1 − e₋)^b and e₋′ = Σ p_m · e₊^m · (1 − e₋)^(b−m).
    pub fn errors(&self, horizon: ErrorRates) -> impl Iterator<Item = ErrorRates> {
        std::iter::successors(Some(horizon), |&below| Some(self.back_up(below)))
    }

    fn back_up(&self, below: ErrorRates) -> ErrorRates {
        let branching = self.winning.branching();
        let unseen = self.winning.probabilities().map(|(winning, probability)| {
            let others_seen = libm::pow(1.0 - below.under, (branching - winning).into());
            probability * libm::pow(below.over, winning.into()) * others_seen
        });
        ErrorRates { over: self.any_move(below.under), under: unseen.sum::<f64>().min(1.0) }
    }

    /// 1 − (1 − each)^b, in a form that keeps the digits of a small probability.
    fn any_move(&self, each: f64) -> f64 {
        -libm::expm1(f64::from(self.winning.branching()) * libm::log1p(-each))
    }

    /// b·p₁: the factor by which small errors grow in two plies. It is the boundary of pathology:
    /// above 1 no evaluator is good enough, short of a perfect one.
    pub fn growth(&self) -> f64 {
        let only_moves = self.winning.probabilities().find(|&(winning, _)| winning == 1);
        f64::from(self.winning.branching()) * only_moves.map_or(0.0, |(_, share)| share)
    }

    /// The errors that one more ply leaves as they are, ascending from none.
    pub fn fixed_points(&self) -> Vec<ErrorRates> {
        let paired = |under| ErrorRates { over: self.any_move(under), under };
        fixed_points(|under| self.back_up(paired(under)).under).into_iter().map(paired).collect()
    }

    /// How accurate an evaluator must be: if it errs both ways at any rate below this one, deep
    /// search removes its errors. It is 0 unless [`growth`](Self::growth) is below 1, and may
    /// be somewhat too high if that is above 0.9999.
    pub fn threshold(&self) -> f64 {
        let dies_out = |rate| self.dies_out(ErrorRates { over: rate, under: rate });
        if self.growth() >= 1.0 {
            return 0.0;
        }
        bisect(0.0, grid().find(|&rate| !dies_out(rate)).unwrap_or(1.0), dies_out)
    }

    fn dies_out(&self, horizon: ErrorRates) -> bool {
        let shrinkage = 1.0 - self.growth();
        // Here the terms past the linear one are too small to make up for a growth below 1.
        let safe = 0.1 * shrinkage / f64::from(self.winning.branching()).powi(3);
        // Both kinds may fall for a long time before one of them turns.
        let patience = (5.0 / shrinkage).clamp(2e3, 1e5) as usize;
        let (mut earlier, mut rates) = (horizon, horizon);
        for _ in 0..patience {
            if rates.over + rates.under < safe {
                return true;
            }
            (earlier, rates) = (rates, self.back_up(self.back_up(rates)));
            if rates == earlier {
                break;
            }
        }
        rates.over < earlier.over && rates.under < earlier.under
    }

    /// The one-error recurrence, in our reading: the errors of a search 0, 1, 2, … plies deep if
    /// on each level the two kinds are pooled, by the steady share of won nodes. Small pooled
    /// errors never shrink, which is why Schrüfer keeps them apart.
    ///
    /// # Errors
    /// If `horizon` is not a probability.
    pub fn pooled_errors(&self, horizon: f64) -> Result<impl Iterator<Item = f64>, LabError> {
        let horizon = probability("the error rate", horizon)?;
        Ok(std::iter::successors(Some(horizon), |&below| Some(self.back_up_pooled(below))))
    }

    /// The pooled errors that one more ply leaves as they are, ascending from 0.
    pub fn pooled_fixed_points(&self) -> Vec<f64> {
        fixed_points(|error| self.back_up_pooled(error))
    }

    fn back_up_pooled(&self, error: f64) -> f64 {
        let mean: f64 = self.winning.probabilities().map(|(m, p)| f64::from(m) * p).sum();
        let won = 1.0 / (1.0 + mean / f64::from(self.winning.branching()));
        let above = self.back_up(ErrorRates { over: error, under: error });
        won * above.under + (1.0 - won) * above.over
    }
}
