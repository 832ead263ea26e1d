//! Guaranteed bounds, where AVG nodes take too many values or too many leaves are shared.
//!
//! Every gate is monotone, so rounding values down at any gate can only lower the root. With
//! independent leaves, one pass rounds down and one up. With shared leaves, the bounds come from
//! the patterns of few errors. All results are widened by what floats can have lost.

use dashu_int::IBig;
use mimav_core::{Scalar, Side, Wide};

use super::rates::Rates;
use super::sampled::wide;
use super::{Distribution, Number, Numbers, Probability};
use crate::analysis::Claim;
use crate::circuit::{Circuit, Decision, Gates};
use crate::error::Result;
use crate::mass::{Argmax, Coarsening, Pass, Pmf, Semiring, runs};
use crate::model::Interval;
use crate::{AnalysisError, Bracket, Event};

/// Covers the rounding of a mixture of floats over all readings of the shared leaves.
const MIXTURE_SLACK: f64 = 1e-11;

/// Computes pmfs exactly, or rounded in favour of a side.
struct Rounding<'a> {
    pass: Pass<'a, Rates<Wide>>,
    coarsening: Option<Coarsening<'a, Rates<Wide>>>,
    leaves: usize,
}

impl<S: Scalar> Numbers<'_, S> {
    /// Guaranteed bounds on [`probability`](Self::probability), in floats. `low` has the least
    /// success and the greatest error, and `high` the reverse. They differ only by rounding if the
    /// limits allow, and tighten as the [`work_limit`](crate::Analysis::work_limit) rises.
    ///
    /// With many shared leaves they are tight only if a trial seldom has more than one error. The
    /// interval of [`probability`](Self::probability) is the sharper answer there.
    ///
    /// # Errors
    /// If the event is malformed, a decision has thousands of moves, or the exact values would be
    /// too long.
    pub fn probability_bounds(&self, event: &Event<S>) -> Result<Bracket<Probability>> {
        let [success, error] = if self.analysis.has_shared_errors() {
            self.shared_bounds(event)?
        } else {
            let claim = self.analysis.claim(event)?;
            self.with_rounding(|rounding| match &claim {
                Claim::Value(interval) => self.interval_bounds(interval, rounding),
                Claim::Move(decision) => rounding.decision_bounds(decision),
            })?
        };
        let probability = |success: Wide, error: Wide| {
            let [success, error] =
                [success, error].map(|p| Number::from_wide(p.clamp(Wide::ZERO, Wide::ONE)));
            Probability { success, error }
        };
        let low = probability(success.low, error.high);
        Ok(Bracket { low, high: probability(success.high, error.low) })
    }

    /// Two distributions in floats that enclose [`distribution`](Self::distribution): the chance
    /// of reaching any value is no greater in `low`, and no less in `high`, up to float rounding.
    ///
    /// # Errors
    /// If the exact values would be too long.
    pub fn distribution_bounds(&self) -> Result<Bracket<Distribution<S>>> {
        if self.analysis.has_shared_errors() {
            return self.shared_distribution_bounds();
        }
        let (circuit, fractions) = (self.analysis.circuit()?, self.analysis.fractions()?);
        let [low, high] = self.with_rounding(|rounding| rounding.both(circuit))?.map(|pmf| {
            let outcome = |(point, mass)| (circuit.value_of(&point), Number::from_wide(mass));
            Distribution::new(pmf.into_iter().map(outcome), fractions)
        });
        Ok(Bracket { low, high })
    }

    /// Guaranteed bounds on [`expectation`](Self::expectation), in floats.
    ///
    /// # Errors
    /// If the exact values would be too long.
    pub fn expectation_bounds(&self) -> Result<Bracket<Number>> {
        self.analysis.require_a_mean()?;
        let [low, high] = if self.analysis.has_shared_errors() {
            let Bracket { low, high } = self.shared_distribution_bounds()?;
            let term = |(value, chance): &(S, Number)| wide(value) * chance.wide();
            [low, high].map(|end| sum_bounds(end.outcomes.iter().map(term), MIXTURE_SLACK.into()))
        } else {
            let circuit = self.analysis.circuit()?;
            let term = |(point, mass): &(IBig, Wide)| Wide::from(&circuit.value_of(point)) * *mass;
            self.with_rounding(|rounding| {
                Ok(rounding
                    .both(circuit)?
                    .map(|pmf| sum_bounds(pmf.iter().map(term), rounding.slack())))
            })?
        };
        Ok(Bracket { low: Number::from_wide(low.low), high: Number::from_wide(high.high) })
    }

    /// Bounds on success and on failure, with shared leaves.
    fn shared_bounds(&self, event: &Event<S>) -> Result<[Bracket<Wide>; 2]> {
        match self.clone().rounded().computed_probability(event) {
            Err(AnalysisError::TooLarge(_)) => {
                let [error, success] = self.sample(Some(event), |sampler| sampler.brackets())?;
                Ok([success, error])
            }
            computed => computed.map(|Probability { success, error }| {
                [success, error].map(|chance| sum_bounds([chance.wide()], MIXTURE_SLACK.into()))
            }),
        }
    }

    /// Past the limits, the lower distribution gives the low end of the range the greatest chance
    /// that the root falls below its true value, and the true value the rest. The upper one is its
    /// mirror image.
    fn shared_distribution_bounds(&self) -> Result<Bracket<Distribution<S>>> {
        match self.clone().rounded().computed_distribution() {
            Err(AnalysisError::TooLarge(_)) => {}
            computed => return computed.map(Bracket::at),
        }
        let truth = self.analysis.value();
        let rounded = |side: Side, bound: Event<S>| -> Result<_> {
            let crosses = self.probability_bounds(&bound)?.low.error;
            let stays = Number::from_wide(Wide::ONE - crosses.wide());
            let end = self.analysis.bounds().best_for(side);
            let mut outcomes = vec![(truth.clone(), stays), (end.clone(), crosses)];
            outcomes.sort_by(|a, b| a.0.compare(&b.0));
            outcomes.retain(|outcome| !outcome.1.is_zero());
            Ok(Distribution { outcomes })
        };
        let low = rounded(Side::Min, Event::AtLeast(truth.clone()))?;
        Ok(Bracket { low, high: rounded(Side::Max, Event::AtMost(truth.clone()))? })
    }

    /// Tries the job without rounding values first.
    fn with_rounding<T>(&self, job: impl Fn(&Rounding<'_>) -> Result<T>) -> Result<T> {
        let rounding = |coarsening| Rounding {
            pass: self.analysis.pass(&self.floats, "`kappa` would serve"),
            coarsening,
            leaves: self.analysis.model.tree.leaf_count(),
        };
        match job(&rounding(None)) {
            Err(AnalysisError::TooLarge(_)) => {
                job(&rounding(Some(self.analysis.coarsening(&self.floats))))
            }
            answer => answer,
        }
    }

    /// Bounds on success and on failure.
    fn interval_bounds(
        &self,
        interval: &Interval<S>,
        rounding: &Rounding<'_>,
    ) -> Result<[Bracket<Wide>; 2]> {
        let zones = |side| -> Result<_> {
            let pmf_of = |circuit: &Circuit| rounding.pmf(circuit, circuit.whole(), side);
            let zones = self.analysis.zones(interval, &rounding.pass, &pmf_of)?;
            let (below, others) = zones.split_at(interval.inside());
            let total = self.floats.sum(&zones);
            Ok([below, &others[..1], &others[1..]].map(|zones| self.floats.sum(zones) / total))
        };
        let down = zones(Side::Min)?;
        if rounding.coarsening.is_none() {
            return Ok([down[1], down[0] + down[2]].map(|mass| rounding.widen(mass, mass)));
        }
        let up = zones(Side::Max)?;
        let (below, above) = (rounding.widen(up[0], down[0]), rounding.widen(down[2], up[2]));
        let not_below = rounding.widen(down[1] + down[2], up[1] + up[2]);
        let not_above = rounding.widen(up[0] + up[1], down[0] + down[1]);
        // Of the two ways to subtract, one does not cancel if the event is a single bound.
        let low = (not_below.low - above.high).max(not_above.low - below.high);
        let high = (not_below.high - above.low).min(not_above.high - below.low);
        let error = Bracket { low: below.low + above.low, high: below.high + above.high };
        Ok([Bracket { low, high }, error])
    }
}

impl Rounding<'_> {
    fn pmf(&self, circuit: &Circuit, gates: Gates<'_>, side: Side) -> Result<Pmf<Wide>> {
        let Some(coarsening) = &self.coarsening else {
            return self.pass.pmf(circuit, gates);
        };
        coarsening.pmf(circuit, gates, |pmf, points, truth| {
            *pmf = self.merged(pmf, points, truth, side);
        })
    }

    /// Merges runs that are both narrow and light, so that the bulk and the tails stay sharp.
    fn merged(&self, pmf: &Pmf<Wide>, points: usize, truth: &IBig, side: Side) -> Pmf<Wide> {
        let parts = (points - 2) / 2;
        let (heaviest, mut weight) = (2.0 / parts as f64, 0.0);
        let runs = runs(pmf, parts, truth, |mass, begins| {
            let is_full = weight + mass.as_f64() > heaviest;
            weight = mass.as_f64() + if begins || is_full { 0.0 } else { weight };
            is_full
        });
        let merge = |run: &[(IBig, Wide)]| {
            let end = if side == Side::Max { run.len() - 1 } else { 0 };
            (run[end].0.clone(), self.pass.semiring.sum(run.iter().map(|(_, mass)| mass)))
        };
        runs.into_iter().map(merge).collect()
    }

    /// The whole circuit rounded down and rounded up, each with a total of 1.
    fn both(&self, circuit: &Circuit) -> Result<[Pmf<Wide>; 2]> {
        let normalized = |side| -> Result<_> {
            let pmf = self.pmf(circuit, circuit.whole(), side)?;
            let total = self.pass.semiring.sum(pmf.iter().map(|(_, mass)| mass));
            Ok(pmf.into_iter().map(|(point, mass)| (point, mass / total)).collect::<Vec<_>>())
        };
        let down = normalized(Side::Min)?;
        let up = if self.coarsening.is_some() { normalized(Side::Max)? } else { down.clone() };
        Ok([down, up])
    }

    /// A best move is likelier to be chosen the better it looks and the worse the others look.
    fn decision_bounds(&self, decision: &Decision) -> Result<[Bracket<Wide>; 2]> {
        let outcome = |side: Side| -> Result<_> {
            let moves = decision.circuit.subtrees().zip(&decision.is_best);
            let pmfs = moves.map(|(gates, &is_best)| {
                self.pmf(&decision.circuit, gates, if is_best { side } else { side.opponent() })
            });
            let pmfs = pmfs.collect::<Result<Vec<_>>>()?;
            let [best, worse] = Argmax::new(decision, &pmfs, &self.pass)?.outcome();
            Ok([best, worse].map(|mass| mass / (best + worse)))
        };
        let least = outcome(decision.mover.opponent())?;
        let most = if self.coarsening.is_some() { outcome(decision.mover)? } else { least };
        Ok([self.widen(least[0], most[0]), self.widen(most[1], least[1])])
    }

    /// The relative error that floats can have made so far. Masses are only added and multiplied,
    /// so it is at most one rounding for each operation.
    fn slack(&self) -> Wide {
        let coarsened =
            self.coarsening.as_ref().map_or(0, |coarsening| coarsening.pass.steps.spent());
        let steps = self.pass.steps.spent() + coarsened + self.leaves as u64;
        Wide::from(32.0 * f64::EPSILON * steps as f64)
    }

    fn widen(&self, low: Wide, high: Wide) -> Bracket<Wide> {
        let slack = self.slack();
        Bracket { low: low - (low * slack), high: high + high * slack }
    }
}

/// Bounds on a sum, each of whose terms may be off by the share `slack`.
fn sum_bounds(terms: impl IntoIterator<Item = Wide>, slack: Wide) -> Bracket<Wide> {
    let add = |(sum, size), term: Wide| (sum + term, size + term.abs());
    let (sum, size) = terms.into_iter().fold((Wide::ZERO, Wide::ZERO), add);
    Bracket { low: sum - size * slack, high: sum + size * slack }
}
