//! The sequential probability ratio test, on pairs of games.

use std::convert::Infallible;
use std::fmt;
use std::ops::RangeInclusive;

use mimav_core::BadSetting;
use mimav_core::roots::find_root;

use super::logistic::{ELO_PER_LOGIT, PAIR_POINTS, expected_score};
use crate::LabError;

/// What a sequential test says so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SprtDecision {
    /// The lead is the higher one of the test, rather than the lower.
    Accepted,
    /// The lead is the lower one of the test, rather than the higher.
    Rejected,
    /// It takes more games to tell.
    Undecided,
}

impl fmt::Display for SprtDecision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Accepted => "accepted",
            Self::Rejected => "rejected",
            Self::Undecided => "undecided",
        })
    }
}

/// Wald's sequential test between two Elo leads, which plays only as many games as it needs.
///
/// Leads are in **logistic Elo**, as in [`Ratings`](crate::Ratings): a lead of d means an expected
/// score of 1 / (1 + 10^(−d/400)) a game, with a draw as half a point. They are not in normalised
/// Elo or BayesElo, which some chess tools use, and which depend on the rate of draws.
///
/// The test looks at `pairs`: how many pairs of games gave the candidate 0, ½, 1, 1½ and 2 points.
/// The likelihood of a lead is that of the likeliest distribution of those five results that has
/// the right mean, so no rate of draws has to be assumed.
///
/// ```
/// use mimav_lab::{Sprt, SprtDecision};
///
/// let sprt = Sprt::new(0.0, 20.0)?;
/// assert_eq!(sprt.decide([1, 2, 5, 3, 1]), SprtDecision::Undecided);
/// assert_eq!(sprt.decide([10, 40, 100, 80, 30]), SprtDecision::Accepted);
/// # Ok::<(), mimav_lab::LabError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    /// The expected score under each hypothesis.
    scores: [f64; 2],
    false_accept: f64,
    false_reject: f64,
}

impl Sprt {
    /// Tests a lead of `low` logistic Elo (H₀) against one of `high` (H₁). It errs 5% of the time
    /// each way.
    ///
    /// # Errors
    /// Unless −1,000 ≤ `low` < `high` ≤ 1,000.
    pub fn new(low: f64, high: f64) -> Result<Self, LabError> {
        let fits = -1_000.0 <= low && low < high && high <= 1_000.0;
        let range = format_args!("{low} to {high}");
        BadSetting::unless(fits, "the range of the test", range, "ascending, within ±1000 Elo")?;
        let scores = [low, high].map(|elo| expected_score(elo / ELO_PER_LOGIT));
        Ok(Self { scores, false_accept: 0.05, false_reject: 0.05 })
    }

    /// How often the test may accept when the lead is the lower one (α), and reject when it is the
    /// higher one (β).
    ///
    /// # Errors
    /// Unless both are above 0 and below ½.
    pub fn error_rates(self, false_accept: f64, false_reject: f64) -> Result<Self, LabError> {
        for rate in [false_accept, false_reject] {
            BadSetting::unless(
                0.0 < rate && rate < 0.5,
                "an error rate",
                rate,
                "above 0 and below 0.5",
            )?;
        }
        Ok(Self { false_accept, false_reject, ..self })
    }

    /// The evidence for the higher lead: the logarithm of the likelihood ratio.
    pub fn evidence(&self, pairs: [u64; 5]) -> f64 {
        // A result that has not been seen yet is still possible.
        let counts = pairs.map(|count| (count as f64).max(1e-3));
        log_likelihood(counts, self.scores[1]) - log_likelihood(counts, self.scores[0])
    }

    /// From the [`evidence`](Self::evidence) at which the test rejects to that at which it accepts.
    pub fn bounds(&self) -> RangeInclusive<f64> {
        let (alpha, beta) = (self.false_accept, self.false_reject);
        libm::log(beta / (1.0 - alpha))..=libm::log((1.0 - beta) / alpha)
    }

    /// The decision on these pairs. Stop at the first one that is not undecided.
    pub fn decide(&self, pairs: [u64; 5]) -> SprtDecision {
        match (self.evidence(pairs), self.bounds().into_inner()) {
            (evidence, (_, accept)) if evidence >= accept => SprtDecision::Accepted,
            (evidence, (reject, _)) if evidence <= reject => SprtDecision::Rejected,
            _ => SprtDecision::Undecided,
        }
    }
}

/// The greatest log-likelihood of any distribution with this mean, up to a constant. It divides
/// each observed frequency by 1 + λ(score − mean), for the Lagrange multiplier λ.
fn log_likelihood(counts: [f64; 5], mean: f64) -> f64 {
    let sum = |term: &dyn Fn(f64) -> f64| -> f64 {
        counts
            .iter()
            .zip(PAIR_POINTS)
            .map(|(count, points)| count * term(points / 2.0 - mean))
            .sum()
    };
    let excess = |multiplier: f64| sum(&|gap| gap / (1.0 + multiplier * gap));
    // Just inside the poles, where a frequency would be divided by 0.
    let ends = [-1.0 / (1.0 - mean), 1.0 / mean].map(|pole| pole * (1.0 - 1e-12));
    let multiplier = match ends.map(|end| (end, excess(end))) {
        [(low, ..=0.0), _] => low,
        [_, (high, 0.0..)] => high,
        ends => find_root(ends, 1e-14, |x| Ok::<_, Infallible>(excess(x))).unwrap_or_default(),
    };
    -sum(&|gap| libm::log1p(multiplier * gap))
}
