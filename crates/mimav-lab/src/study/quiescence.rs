//! How many positions are quiescent, and how wrong are the others?

use std::fmt;

use derive_where::derive_where;
use mimav_core::{BadSetting, Evaluator, Game, Value};

use super::lookahead::{Lookahead, lookahead_methods};
use super::mean::{Mean, RISK};
use super::tally::{Observation, Tally, check_depths};
use crate::trials::{Plan, Shard, plan_methods, shard_methods};
use crate::{BoxError, Estimate, LabError, Positions, Table};

const EXPERIMENT: &str = "quiescence study";

// The indices of the means. Each kind of error has two: on lost positions, and on won ones.
const SHARE: usize = 0;
const QUIESCENT: usize = 1;
const RESTLESS: usize = 3;
const SEARCHED: usize = 5;
const MEANS: usize = 7;

/// Measures the share of *n-ply-quiescent* positions, whose estimate an n-ply search confirms, and
/// how often the estimate misjudges them and the others. These are the quantities of Kaindl's
/// assumptions 6 and 7.
///
/// By default it runs 1,000 trials of minimax, with n = 1 and no tolerance.
///
/// ```
/// use mimav_lab::synthetic::{Model, WinCount};
/// use mimav_lab::{Positions, QuiescenceStudy};
///
/// let positions = Positions::from_model(&Model::n_game(2, 8)?);
/// let result = QuiescenceStudy::new(&positions, WinCount).plies(2).tolerance(0.05).run()?;
/// let (quiescent, restless) = (result.quiescent().overall, result.restless().overall);
/// assert!(quiescent.unwrap().value < restless.unwrap().value);
/// # Ok::<(), mimav_lab::LabError>(())
/// ```
#[must_use]
#[derive_where(Clone, Debug)]
pub struct QuiescenceStudy<G, E: Evaluator<G>> {
    positions: Positions<G>,
    lookahead: Lookahead<G, E>,
    plies: u32,
    tolerance: f64,
    plan: Plan,
}

impl<G: Game, E: Evaluator<G> + Send + Sync> QuiescenceStudy<G, E> {
    /// A study of this evaluator on these positions.
    pub fn new(positions: &Positions<G>, evaluator: E) -> Self {
        let (plan, positions) = (positions.plan(), positions.clone());

        Self { positions, lookahead: Lookahead::new(evaluator), plies: 1, tolerance: 0.0, plan }
    }

    /// Searches this many plies (n), from 1 to 1,000.
    pub fn plies(self, plies: u32) -> Self {
        Self { plies, ..self }
    }

    /// Calls a position quiescent if the search moves its estimate by at most this many points.
    pub fn tolerance(self, points: f64) -> Self {
        Self { tolerance: points, ..self }
    }

    lookahead_methods!();
    plan_methods!();

    /// Runs the trials.
    ///
    /// # Errors
    /// If a setting is out of range, or a search or the solver fails.
    pub fn run(&self) -> Result<QuiescenceResult, LabError> {
        check_depths(&[self.plies])?;
        BadSetting::unless(self.tolerance >= 0.0, "the tolerance", self.tolerance, "at least 0")?;
        let settings = self.lookahead.settings(&self.positions, self.plies)?;
        let settings = settings.with("experiment", EXPERIMENT).with("tolerance", self.tolerance);
        let are_rounded = self.lookahead.search.is_some() || self.positions.have_chance();
        let trial = |ticket| self.trial(ticket, are_rounded);
        Tally::new(&[self.plies], MEANS).collect(&self.plan, settings, &trial).map(QuiescenceResult)
    }

    fn trial(&self, ticket: u64, are_rounded: bool) -> Result<Vec<Observation>, BoxError> {
        let (mut game, lookahead) = (self.positions.any(ticket)?, &self.lookahead);
        let estimate = lookahead.points(&lookahead.evaluator.estimate(&game)?);
        let searched = lookahead.points(&lookahead.value(&mut game, self.plies)?);
        // A change of exactly the tolerance must count in any unit, however it is rounded there.
        let (change, size) = ((estimate - searched).abs(), estimate.abs());
        let is_borderline = (size + change).is_within_rounding(&(size + self.tolerance));
        let is_quiescent =
            change <= self.tolerance || is_borderline && (are_rounded || self.tolerance > 0.0);

        let mut seen = vec![(SHARE, f64::from(is_quiescent))];
        let truth = lookahead.points(&self.positions.truth.value(&mut game, lookahead.bounds)?);
        if let Some(is_won) = self.favours_max(truth, self.positions.truth.error(lookahead.bounds)?)
        {
            let kind = if is_quiescent { QUIESCENT } else { RESTLESS };
            for (kind, points) in [(kind, estimate), (SEARCHED, searched)] {
                let error = self.favours_max(points, 0.0).map(|seems_won| seems_won != is_won);
                seen.push((kind + usize::from(is_won), error.map_or(0.5, f64::from)));
            }
        }
        Ok(seen)
    }

    /// Whether the points lie above the middle of the bounds, unless they lie within `error` of it.
    fn favours_max(&self, points: f64, error: f64) -> Option<bool> {
        let middle = self.lookahead.bounds.low().midpoint(*self.lookahead.bounds.high());
        let is_level = points.is_within_rounding(&middle) || (points - middle).abs() <= error;
        (!is_level).then_some(points > middle)
    }
}

/// How often values are on the wrong side of the middle of the evaluator's bounds, from Max's view.
/// If it states none, the middle is 0.
///
/// A value in the very middle counts as half an error, and a position whose true value lies there,
/// as a draw does, is left out. A rate is `None` if no position was of its kind.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Misjudged {
    /// e₊: the share of lost positions that look won.
    pub overestimate: Option<Estimate>,
    /// e₋: the share of won positions that look lost.
    pub underestimate: Option<Estimate>,
    /// The share of both together.
    pub overall: Option<Estimate>,
}

/// The result of a [`QuiescenceStudy`].
#[derive(Clone, Debug, PartialEq)]
pub struct QuiescenceResult(Shard<Tally>);

shard_methods!(QuiescenceResult, EXPERIMENT);

impl QuiescenceResult {
    /// Q: the share of the positions that are quiescent; `None` without trials.
    pub fn share(&self) -> Option<Estimate> {
        self.0.estimate(SHARE)
    }

    /// The errors of the estimate on quiescent positions.
    pub fn quiescent(&self) -> Misjudged {
        self.misjudged(&[QUIESCENT])
    }

    /// The errors of the estimate on the positions that are not quiescent.
    pub fn restless(&self) -> Misjudged {
        self.misjudged(&[RESTLESS])
    }

    /// The errors of the estimate on all positions.
    pub fn unsearched(&self) -> Misjudged {
        self.misjudged(&[QUIESCENT, RESTLESS])
    }

    /// The errors of the n-ply search on all positions.
    pub fn searched(&self) -> Misjudged {
        self.misjudged(&[SEARCHED])
    }

    fn misjudged(&self, kinds: &[usize]) -> Misjudged {
        let pooled = |truth| {
            kinds.iter().fold(Mean::default(), |sum, kind| sum + self.0.data.means[kind + truth])
        };
        let (lost, won) = (pooled(0), pooled(1));
        let [overestimate, underestimate, overall] =
            [lost, won, lost + won].map(|mean| self.0.estimate_at(mean, RISK));
        Misjudged { overestimate, underestimate, overall }
    }

    /// A row for each measure.
    pub fn table(&self) -> Table {
        let kinds = [
            ("quiescent", self.quiescent()),
            ("restless", self.restless()),
            ("unsearched", self.unsearched()),
            ("searched", self.searched()),
        ];
        let rates = kinds.into_iter().flat_map(|(kind, errors)| {
            let Misjudged { overestimate, underestimate, overall } = errors;
            [("overestimate", overestimate), ("underestimate", underestimate), ("error", overall)]
                .map(|(rate, estimate)| (format!("{kind} {rate}"), estimate))
        });
        Table::of_measures([("quiescent share".to_owned(), self.share())].into_iter().chain(rates))
    }

    #[cfg(feature = "serde")]
    fn check(&self) -> Result<(), BadSetting> {
        self.0.check_means(MEANS..=MEANS)
    }
}

impl fmt::Display for QuiescenceResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.table().fmt(f)
    }
}
