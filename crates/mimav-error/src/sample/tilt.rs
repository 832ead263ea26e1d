//! Importance sampling with chance nodes: trials at raised error rates, from a mixture of *tilts*.
//!
//! A mean needs enough errors of enough weight, so the best rates grow exponentially with a leaf's
//! gain. How steeply is not known ahead, so there are several such tilts. Others raise all rates
//! alike, or those of a smallest attack, or follow the hits. A trial is weighed against the whole
//! mixture, so it does nearly as well as the best of them.

use mimav_core::{SeededRng, Wide};

use super::noise::{Noise, TICKS_PER_ERROR, pick};
use super::tally::{Proposal, Sums, Tally, exponential};
use crate::conspiracy::Conspiracy;
use crate::graph::{Change, Condition, Evaluation, Goal, Work};

/// No leaf is made likelier to err than this.
const MOST_RATE: f64 = 0.95;
/// The tilts by gain expect these multiples of the deficit.
const AMBITIONS: [f64; 5] = [0.6, 1.0, 1.6, 2.6, 4.5];
/// The share of the trials that is spread evenly over the tilts.
const EVEN: f64 = 0.2;
/// The learnt rates move as if this many hits had agreed with the old ones.
const CAUTION: f64 = 20.0;

/// Noise at other rates, with the logarithm of its likelihood ratio to the true noise.
struct Tilt {
    noise: Noise,
    share: f64,
    /// The logarithm for a trial without errors, and what each error adds to it.
    without_errors: f64,
    by_error: Vec<f64>,
}

impl Tilt {
    fn new(natural: &Noise, mut chances: Vec<f64>) -> Self {
        let (mut without_errors, mut by_error) = (0.0, vec![0.0; chances.len()]);
        for errors in natural.groups() {
            let old = &natural.chances[errors.clone()];
            let (old_rate, rate) =
                (old.iter().sum::<f64>(), chances[errors.clone()].iter().sum::<f64>());
            if old_rate >= MOST_RATE {
                chances[errors].copy_from_slice(old);
                continue;
            }
            let right = libm::log1p(-rate.min(MOST_RATE)) - libm::log1p(-old_rate);
            without_errors += right;
            for (error, old) in errors.zip(old) {
                chances[error] *= (MOST_RATE / rate).min(1.0);
                by_error[error] = libm::log(chances[error]) - libm::log(*old) - right;
            }
        }
        Self { noise: natural.with_chances(chances), share: 1.0, without_errors, by_error }
    }
}

pub(super) struct Tilts<'a, 'g> {
    values: &'a mut Evaluation<'g>,
    goal: &'a Goal,
    natural: &'a Noise,
    /// The last one follows the hits.
    tilts: Vec<Tilt>,
    rng: SeededRng,
}

impl<'a, 'g> Tilts<'a, 'g> {
    pub(super) fn new(
        values: &'a mut Evaluation<'g>,
        goal: &'a Goal,
        natural: &'a Noise,
        smallest: &Conspiracy,
        rng: SeededRng,
        work: &Work,
    ) -> Self {
        let errors = smallest.changes.as_ref().map_or(smallest.floor as usize, Vec::len).max(1);
        let expected: f64 = natural.chances.iter().sum();
        let more = |errors: usize| {
            natural.chances.iter().map(move |chance| chance + chance / expected * errors as f64)
        };
        let mut all = vec![natural.chances.clone(), more(errors).collect()];
        values.read(&[]);
        for condition in goal.conditions().concat() {
            all.extend(
                work.with_part(8, || by_gain(values, &condition, natural, 2 * errors, work)),
            );
        }
        let is_in_attack =
            |error: &Change| smallest.changes.iter().flatten().any(|change| change == error);
        let near_attack = natural
            .errors
            .iter()
            .zip(more(1))
            .map(|(error, chance)| chance + 0.7 * f64::from(is_in_attack(error)));
        all.push(near_attack.collect());
        all.push(more(errors).collect());
        let share = 1.0 / all.len() as f64;
        let tilts =
            all.into_iter().map(|chances| Tilt { share, ..Tilt::new(natural, chances) }).collect();
        Self { values, goal, natural, tilts, rng }
    }

    /// The weight of a trial with these errors, and each tilt's part in having drawn it.
    fn weigh(&self, errors: &[usize]) -> (Wide, Vec<f64>) {
        let logarithm = |tilt: &Tilt| {
            tilt.without_errors + errors.iter().map(|&error| tilt.by_error[error]).sum::<f64>()
        };
        let mut parts: Vec<_> = self.tilts.iter().map(logarithm).collect();
        let greatest = parts.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        parts
            .iter_mut()
            .zip(&self.tilts)
            .for_each(|(part, tilt)| *part = tilt.share * libm::exp(*part - greatest));
        let total: f64 = parts.iter().sum();
        parts.iter_mut().for_each(|part| *part /= total);
        (exponential(-greatest) / Wide::from(total), parts)
    }

    /// Takes the weight of the hits that each tilt and each error had a part in.
    fn learn(&mut self, hits: Sums, by_tilt: &[Wide], by_error: &[Wide]) {
        let (count, share_of) =
            (hits.effective_count(), |weight: &Wide| (*weight / hits.weights).as_f64());
        let Some(last) = self.tilts.pop_if(|_| count > 0.0) else { return };
        let followed = by_error.iter().zip(&last.noise.chances);
        let followed = followed
            .map(|(weight, old)| (count * share_of(weight) + CAUTION * old) / (count + CAUTION));
        self.tilts.push(Tilt::new(self.natural, followed.collect()));
        for (tilt, weight) in self.tilts.iter_mut().zip(by_tilt) {
            tilt.share = (1.0 - EVEN) * share_of(weight) + EVEN / by_tilt.len() as f64;
        }
    }
}

impl Proposal for Tilts<'_, '_> {
    fn run(&mut self, trials: usize, _heat: f64, tally: &mut Tally) -> usize {
        let shares: Vec<_> = self.tilts.iter().map(|tilt| tilt.share).collect();
        let (mut by_tilt, mut by_error) =
            (vec![Wide::ZERO; shares.len()], vec![Wide::ZERO; self.natural.errors.len()]);
        let (mut errors, mut changes, mut hits, mut ticks) =
            (Vec::new(), Vec::new(), Sums::EMPTY, 8 * by_error.len());
        for _ in 0..trials {
            errors.clear();
            self.tilts[pick(&shares, &mut self.rng)]
                .noise
                .draw(&mut self.rng, |error| errors.push(error));
            changes.clear();
            changes.extend(errors.iter().map(|&error| self.natural.errors[error]));
            ticks += self.values.read(&changes) + 2 * TICKS_PER_ERROR * (4 + errors.len());
            let mut weight = Wide::from(self.values.score(self.goal));
            if !weight.is_zero() {
                let (ratio, parts) = self.weigh(&errors);
                weight = weight * ratio;
                hits.add(weight);
                by_tilt
                    .iter_mut()
                    .zip(parts)
                    .for_each(|(sum, part)| *sum = *sum + weight * Wide::from(part));
                errors.iter().for_each(|&error| by_error[error] = by_error[error] + weight);
            }
            tally.add(weight, &changes);
        }
        self.learn(hits, &by_tilt, &by_error);
        ticks
    }
}

/// The chances of the tilts by gain toward a condition; none if it holds, or the work runs out.
fn by_gain(
    values: &Evaluation<'_>,
    condition: &Condition,
    natural: &Noise,
    most: usize,
    work: &Work,
) -> Vec<Vec<f64>> {
    let (graph, deficit) = (values.graph, condition.deficit(values));
    let gains = condition.gains(values, &|_| true, most, work).unwrap_or_default();
    let Some(greatest) = gains.first().map(|gain| gain.amount).filter(|_| deficit > 0.0) else {
        return Vec::new();
    };
    let mut slopes = vec![0.0; graph.len()];
    for gain in gains {
        slopes[gain.leaf as usize] = gain.amount / greatest / (gain.level - graph.level(gain.leaf));
    }
    let gain =
        |&(leaf, level): &Change| (slopes[leaf as usize] * (level - graph.level(leaf))).max(-1e3);
    let gains: Vec<_> = natural.errors.iter().map(gain).collect();
    let tilted = |steepness: f64| {
        let raised = |(chance, gain): (&f64, &f64)| {
            chance * libm::exp((steepness * gain).clamp(-30.0, 600.0))
        };
        let mut chances: Vec<_> = natural.chances.iter().zip(&gains).map(raised).collect();
        for errors in natural.groups() {
            let [old, new] = [&natural.chances, &chances]
                .map(|chances| chances[errors.clone()].iter().sum::<f64>());
            chances[errors].iter_mut().for_each(|chance| *chance /= (1.0 - old).max(0.0) + new);
        }
        chances
    };
    let expected = |steepness| {
        tilted(steepness).iter().zip(&gains).map(|(chance, gain)| chance * gain).sum::<f64>()
    };
    let reaching = |ambition: f64| {
        // Bisection on the logarithm of the steepness.
        let (mut low, mut high) = (-4.0_f64, 12.0);
        for _ in 0..12 {
            let middle = low.midpoint(high);
            let falls_short =
                expected(libm::exp(middle)) < ambition * (deficit / greatest).max(0.5);
            (low, high) = if falls_short { (middle, high) } else { (low, middle) };
        }
        tilted(libm::exp(high))
    };
    AMBITIONS.map(reaching).into()
}
