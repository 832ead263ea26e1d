//! Importance sampling without chance nodes, after Karp and Luby.
//!
//! A trial draws a case, then a reason why its demands are met, and makes that reason's leaves err.
//! All other leaves err as they would. The weight of a hit is the chance of the reason's errors,
//! with each shared leaf counted once, over the chance of having drawn it. A pattern of errors has
//! many reasons, which divide its weight among them.

use mimav_core::{SeededRng, Wide};

use super::chooser::{Chooser, Factors, Reason};
use super::noise::{Noise, TICKS_PER_ERROR, pick};
use super::spans::{Span, spans};
use super::tally::{Proposal, Tally};
use crate::graph::{Change, Evaluation, Goal};

/// Reasons are drawn as if errors were at least this likely. Otherwise one whose shared leaves make
/// it look longer than it is would never be tried.
const LEAST_RATE: f64 = 1e-4;
/// The rate at which the cases are divided and guessed.
const GUESSING_RATE: f64 = 5e-3;
/// The shares of the trials that go to the cases by their hits, by their guesses, and evenly.
const MIX: [f64; 3] = [0.8, 0.12, 0.08];

struct Case {
    span: Span,
    factors: [Factors; 2],
    /// Its chance, as far as the last round has shown.
    chance: Wide,
}

pub(super) struct Witnesses<'a, 'g> {
    values: &'a mut Evaluation<'g>,
    goal: &'a Goal,
    noise: &'a Noise,
    rates: &'a [f64],
    greatest_rate: f64,
    /// A smallest attack, which is learnt from in every round.
    seed: Option<&'a [Change]>,
    rng: SeededRng,
    cases: Vec<Case>,
    ticks: usize,
}

impl<'a, 'g> Witnesses<'a, 'g> {
    pub(super) fn new(
        values: &'a mut Evaluation<'g>,
        goal: &'a Goal,
        noise: &'a Noise,
        (rates, greatest_rate): (&'a [f64], f64),
        seed: Option<&'a [Change]>,
        rng: SeededRng,
    ) -> Self {
        let spans = spans(goal, values, (rates, (GUESSING_RATE / greatest_rate).clamp(1.0, 1e300)));
        let case =
            |span: Span| Case { chance: Wide::from(span.guess), span, factors: Default::default() };
        let cases = spans.into_iter().map(case).collect();
        let seed = seed.filter(|seed| seed.iter().all(|change| rates[change.0 as usize] > 0.0));
        Self { values, goal, noise, rates, greatest_rate, seed, rng, cases, ticks: 0 }
    }

    /// The chance of drawing each case.
    fn shares(&self) -> Vec<f64> {
        let chances = self.cases.iter().fold(Wide::ZERO, |sum, case| sum + case.chance);
        let guesses: f64 = self.cases.iter().map(|case| case.span.guess.sqrt()).sum();
        let share = |case: &Case| {
            let guess = case.span.guess.sqrt() / guesses;
            let by_hits = if chances.is_zero() { guess } else { (case.chance / chances).as_f64() };
            MIX[0] * by_hits + MIX[1] * guess + MIX[2] / self.cases.len() as f64
        };
        self.cases.iter().map(share).collect()
    }

    fn reason(&mut self, choosers: &mut [Chooser], is_guided: bool) -> Reason {
        let mut reason = Reason { changes: Vec::new(), chance: Wide::ONE, drawn: Wide::ONE };
        for chooser in choosers {
            self.ticks +=
                chooser.draw(self.values, self.rates, is_guided, &mut self.rng, &mut reason);
        }
        reason.changes.sort_unstable_by_key(|change| change.0);
        reason
    }

    /// Completes a reason to a trial, and returns its weight within the case.
    fn weigh(&mut self, case: usize, choosers: &[Chooser], reason: &mut Reason) -> Wide {
        let (forced, changes) = (reason.changes.len(), &mut reason.changes);
        // The two demands pull opposite ways, so one leaf cannot err for both.
        if changes.windows(2).any(|pair| pair[0].0 == pair[1].0) {
            return Wide::ZERO;
        }
        self.noise.draw(&mut self.rng, |error| {
            let error = self.noise.errors[error];
            if changes[..forced].binary_search_by_key(&error.0, |change| change.0).is_err() {
                changes.push(error);
            }
        });
        self.ticks += self.values.read(changes) + TICKS_PER_ERROR * (8 + changes.len());
        let score = self.score(case);
        if score == 0.0 || reason.drawn.is_zero() {
            return Wide::ZERO;
        }
        let share =
            |weight, chooser: &Chooser| weight * Wide::from(chooser.share_of_trial(self.values));
        choosers.iter().fold(Wide::from(score) * reason.chance / reason.drawn, share)
    }

    fn score(&self, case: usize) -> f64 {
        self.values.score(self.goal)
            * f64::from(self.cases[case].span.holds(self.goal, self.values))
    }

    /// Runs the trials of one case, which is drawn with the chance `share`.
    fn run_case(
        &mut self,
        case: usize,
        (trials, share): (usize, f64),
        heat: f64,
        tally: &mut Tally,
    ) {
        let rates = (self.rates, heat.max(LEAST_RATE / self.greatest_rate).min(1e300));
        let Case { span, factors, .. } = &self.cases[case];
        let chooser = |(&demand, factors)| Chooser::new(self.values, demand, rates, factors);
        let mut choosers: Vec<_> = span.demands.iter().zip(factors).map(chooser).collect();
        self.ticks += 2 * (self.values.graph.len() + self.values.graph.edge_count());

        let heated = |weight: Wide, errors: usize| {
            (0..errors).fold(weight, |weight, _| weight * Wide::from(heat))
        };
        let (mut total, mut unit) = (Wide::ZERO, None);
        let mut credit = |choosers: &mut [Chooser], values: &Evaluation<'_>, weight: Wide| {
            let relative = (weight / *unit.get_or_insert(weight)).as_f64().min(1e120);
            choosers.iter_mut().for_each(|chooser| chooser.credit(values, relative));
            total = total + weight;
        };
        if let Some(seed) = self.seed {
            self.values.read(seed);
            if self.score(case) > 0.0 {
                let reason = self.reason(&mut choosers, true);
                let weight =
                    heated(reason.chance * Wide::from(trials as f64 / 2.0), reason.changes.len());
                credit(&mut choosers, self.values, weight);
            }
        }
        for _ in 0..trials {
            let mut reason = self.reason(&mut choosers, false);
            let errors = reason.changes.len();
            let weight = self.weigh(case, &choosers, &mut reason);
            tally.add(weight / Wide::from(share), &reason.changes);
            if !weight.is_zero() {
                credit(&mut choosers, self.values, heated(weight, errors));
            }
        }
        let case = &mut self.cases[case];
        case.chance = total / Wide::from(trials as f64);
        for (factors, chooser) in case.factors.iter_mut().zip(choosers) {
            *factors = chooser.learnt(self.values);
        }
    }
}

impl Proposal for Witnesses<'_, '_> {
    fn run(&mut self, trials: usize, heat: f64, tally: &mut Tally) -> usize {
        if self.cases.is_empty() {
            tally.trials += trials;
            return usize::MAX;
        }
        // The cases are drawn first, so that each is prepared once.
        let (shares, mut counts) = (self.shares(), vec![0; self.cases.len()]);
        (0..trials).for_each(|_| counts[pick(&shares, &mut self.rng)] += 1);
        for (case, plan) in counts.into_iter().zip(shares).enumerate() {
            match plan {
                (0, _) => self.cases[case].chance = Wide::ZERO,
                _ => self.run_case(case, plan, heat, tally),
            }
        }
        std::mem::take(&mut self.ticks)
    }
}
