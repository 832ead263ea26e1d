//! Importance sampling with chance nodes: trials at raised error rates, from a mixture of *tilts*.
//!
//! - A mean needs enough errors of enough weight, so some tilts grow exponentially with a leaf's
//!   gain. They suit graphs with few choices.
//! - Some raise each rate by how likely the leaf is to be reached. They hit seldom, but they find
//!   every kind of attack.
//! - The smallest attacks are listed outright, and hits are cut down to minimal ones. Further tilts
//!   raise the errors that these attacks use, and the other trials begin with one of them.
//!
//! A trial is weighed against the whole mixture, which therefore does nearly as well as the best
//! of its parts would alone.

use mimav_core::{SeededRng, Wide};
use mimav_tree::Kind;

use super::archive::{Archive, MOST_ATTACKS};
use super::batch::{Batch, LANES};
use super::noise::{Noise, TICKS_PER_ERROR, pick};
use super::tally::{Proposal, ROUND, Tally, exponential};
use crate::conspiracy::{Conspiracy, attacks_within};
use crate::graph::{Change, Condition, Evaluation, Goal, Work};

/// No leaf is made likelier to err than this.
const MOST_RATE: f64 = 0.95;
/// The tilts by gain expect these multiples of the deficit.
const AMBITIONS: [f64; 5] = [0.6, 1.0, 1.6, 2.6, 4.5];
/// The tilts by reach expect so many further errors, in multiples of those of a smallest attack.
const EXCESSES: [f64; 5] = [0.0, 1.0, 3.0, 8.0, 20.0];
/// The tilts from the archive count attacks by these powers of their chances. A low one keeps
/// trying errors that have so far been seen only in long attacks.
const POWERS: [f64; 3] = [1.0, 0.3, 0.0];
/// The share of the trials that is spread evenly over the mixture.
const EVEN: f64 = 0.4;
/// The most errors of an attack in the archive.
const ERRORS_TO_CUT: usize = 128;

/// Noise at other rates, with the logarithm of its likelihood ratio to the true noise.
struct Tilt {
    noise: Noise,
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
        Self { noise: natural.with_chances(chances), without_errors, by_error }
    }
}

pub(super) struct Tilts<'a, 'g> {
    batch: Batch<'a, 'g>,
    natural: &'a Noise,
    /// The last ones follow the archive.
    tilts: Vec<Tilt>,
    archive: Archive,
    /// The share of the trials that each tilt gets, and last that of the archive.
    shares: Vec<f64>,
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
        let reach = reach(values, goal, natural);
        let by_reach = |excess: f64| {
            let raised = |(chance, reach): (&f64, &f64)| chance + reach * excess * errors as f64;
            natural.chances.iter().zip(&reach).map(raised).collect()
        };
        let mut all: Vec<Vec<f64>> = EXCESSES.map(by_reach).into();
        let mut attacks = Vec::from_iter(smallest.changes.clone());
        for size in [errors, errors + 1] {
            attacks.extend(
                work.with_part(8, || attacks_within(values, goal, size, MOST_ATTACKS, work)),
            );
        }
        values.read(&[]);
        for condition in goal.conditions().concat() {
            all.extend(
                work.with_part(8, || by_gain(values, &condition, natural, 2 * errors, work)),
            );
        }
        all.extend(POWERS.map(|_| by_reach(2.0)));
        let shares = [vec![1.0 / all.len() as f64; all.len()], vec![0.0]].concat();
        let tilts = all.into_iter().map(|chances| Tilt::new(natural, chances)).collect();
        let mut this = Self {
            batch: Batch::new(values, goal),
            natural,
            tilts,
            archive: Archive::default(),
            shares,
            rng,
        };
        let indices =
            |attack: &Vec<Change>| attack.iter().map(|change| natural.index_of(*change)).collect();
        attacks.retain(|attack| attack.len() <= ERRORS_TO_CUT);
        this.follow(attacks.iter().filter_map(indices).collect());
        this
    }

    /// The errors of a trial, in rising order.
    fn draw(&mut self) -> Vec<usize> {
        let mut errors = Vec::new();
        if let Some(tilt) = self.tilts.get(pick(&self.shares, &mut self.rng)) {
            tilt.noise.draw(&mut self.rng, |error| errors.push(error));
        } else {
            // The attack comes first, so its errors are the ones that stay.
            errors.extend(self.archive.draw(&mut self.rng));
            self.natural.draw(&mut self.rng, |error| errors.push(error));
            errors.sort_by_key(|&error| self.natural.errors[error].0);
            errors.dedup_by_key(|error| self.natural.errors[*error].0);
        }
        self.batch.ticks += TICKS_PER_ERROR * (3 + 2 * errors.len());
        errors
    }

    /// The weight of a trial with these errors, and the part of each share in having drawn it.
    fn weigh(&mut self, errors: &[usize]) -> (Wide, Vec<f64>) {
        let logarithm = |tilt: &Tilt| {
            tilt.without_errors + errors.iter().map(|&error| tilt.by_error[error]).sum::<f64>()
        };
        let mut parts: Vec<_> = self
            .tilts
            .iter()
            .map(logarithm)
            .chain([self.archive.likelihood_ratio(errors)])
            .collect();
        let greatest = parts.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        parts
            .iter_mut()
            .zip(&self.shares)
            .for_each(|(part, share)| *part = share * libm::exp(*part - greatest));
        let total: f64 = parts.iter().sum();
        parts.iter_mut().for_each(|part| *part /= total);
        self.batch.ticks += parts.len() * (3 + errors.len());
        (exponential(-greatest) / Wide::from(total), parts)
    }

    /// Adds attacks to the archive, and lets the last tilts follow it.
    fn follow(&mut self, attacks: Vec<Vec<usize>>) {
        self.archive.add(attacks, self.natural);
        if self.archive.is_empty() {
            return;
        }
        for (tilt, power) in self.tilts.iter_mut().rev().zip(POWERS) {
            let shares = self.archive.shares(self.natural.errors.len(), power);
            let chances = shares
                .iter()
                .zip(&self.natural.chances)
                .map(|(share, natural)| 0.8 * share + natural);
            *tilt = Tilt::new(self.natural, chances.collect());
            self.batch.ticks += 16 * shares.len();
        }
        let count = self.shares.len() as f64;
        self.shares.iter_mut().for_each(|share| *share = (1.0 - EVEN) * *share + EVEN / count);
    }
}

impl Proposal for Tilts<'_, '_> {
    fn round(&self) -> usize {
        4 * ROUND
    }

    fn run(&mut self, trials: usize, _heat: f64, tally: &mut Tally) -> usize {
        let (mut hits, mut squares) = (Vec::new(), vec![Wide::ZERO; self.shares.len()]);
        for first in (0..trials).step_by(LANES) {
            let drawn: Vec<_> = (first..trials.min(first + LANES)).map(|_| self.draw()).collect();
            let changes = |errors: &Vec<usize>| {
                errors.iter().map(|&error| self.natural.errors[error]).collect()
            };
            let changes: Vec<Vec<Change>> = drawn.iter().map(changes).collect();
            for ((errors, changes), score) in
                drawn.into_iter().zip(&changes).zip(self.batch.scores(&changes))
            {
                let mut weight = Wide::from(score);
                if score > 0.0 {
                    let (ratio, parts) = self.weigh(&errors);
                    weight = weight * ratio;
                    // A hit without an attack of the archive in it has a new one.
                    let is_new = parts[parts.len() - 1] == 0.0 && errors.len() <= ERRORS_TO_CUT;
                    hits.extend(is_new.then_some((weight, errors)));
                    squares
                        .iter_mut()
                        .zip(parts)
                        .for_each(|(sum, part)| *sum = *sum + weight * weight * Wide::from(part));
                }
                tally.add(weight, changes);
            }
        }
        // The variance is least if each share is its part of the squared weights. This goes halfway.
        let total = squares.iter().fold(Wide::ZERO, |total, part| total + *part);
        for (share, part) in self.shares.iter_mut().zip(squares).filter(|_| !total.is_zero()) {
            *share = share.midpoint((part / total).as_f64());
        }
        hits.sort_by_key(|hit| -hit.0);
        // Cutting takes a trial for each error, and may take as long as the round itself.
        let is_affordable = |errors: &mut usize, (_, hit): (Wide, Vec<usize>)| {
            *errors += hit.len();
            (*errors <= trials).then_some(hit)
        };
        let mut hits: Vec<_> = hits.into_iter().scan(0, is_affordable).collect();
        Archive::cut_down(&mut hits, self.natural, &mut self.batch, &mut self.rng);
        self.follow(hits);
        std::mem::take(&mut self.batch.ticks)
    }
}

/// Each error's share of the tilts by reach: its chance, times that of reaching its leaf if the
/// players head for it.
fn reach(values: &Evaluation<'_>, goal: &Goal, natural: &Noise) -> Vec<f64> {
    let graph = values.graph;
    let mut reach = vec![0.0_f64; graph.len()];
    goal.tops().into_iter().for_each(|top| reach[top as usize] = 1.0);
    for &node in values.order().iter().rev() {
        let here = reach[node as usize].min(1.0);
        for (index, &child) in graph.children(node).iter().enumerate() {
            reach[child as usize] +=
                here * if graph.kind(node) == Kind::Avg { graph.weights(node)[index] } else { 1.0 };
        }
    }
    let shares = natural
        .errors
        .iter()
        .zip(&natural.chances)
        .map(|(error, chance)| chance * reach[error.0 as usize].min(1.0));
    let total = shares.clone().sum::<f64>().max(f64::MIN_POSITIVE);
    shares.map(|share| share / total).collect()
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
