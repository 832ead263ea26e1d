//! Choosing how to sample, and for how long.

use mimav_core::{BadSetting, SeededRng, Wide};

use super::bracket::bracket;
use super::noise::{Noise, TICKS_PER_ERROR};
use super::tally::{Proposal, ROUND, Tally, WideEstimate};
use super::tilt::Tilts;
use super::witness::Witnesses;
use crate::Bracket;
use crate::conspiracy::{Conspiracy, smallest_in};
use crate::error::Result;
use crate::graph::{Change, Evaluation, Goal, Graph, Id, Work};

/// The fewest trials of a round, however little work is left.
pub(super) const FEWEST: usize = 64;
/// From this share of hits on, plain trials are as good as any.
const COMMON: f64 = 0.05;
/// Learning begins at this error rate, where attacks of all sizes count, and cools to the true one.
const WARM: f64 = 0.02;
const COOLING_ROUNDS: i32 = 5;
/// With fewer effective hits than this, their spread says nothing of the error.
const FEWEST_HITS: f64 = 30.0;

/// What the user can set about sampling.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sampling {
    /// The distance from an estimate to the ends of its interval, as a share of the estimate.
    pub(crate) precision: f64,
    pub(crate) seed: u64,
}

impl Default for Sampling {
    fn default() -> Self {
        Self { precision: 0.05, seed: 0 }
    }
}

/// Estimates how likely a goal is to be reached, and to be missed.
pub(crate) struct Sampler<'a> {
    pub(super) values: Evaluation<'a>,
    /// The goal or its opposite: the one that takes errors.
    aim: Goal,
    is_opposite: bool,
    /// By node.
    rates: &'a [f64],
    pub(super) noise: Noise,
    pub(super) work: &'a Work,
    pub(super) precision: f64,
    rng: SeededRng,
    /// The errors of the last plain trial.
    changes: Vec<Change>,
}

impl<'a> Sampler<'a> {
    /// The graph must be complete.
    pub(crate) fn new(
        graph: &'a Graph,
        goal: &Goal,
        rates: &'a [f64],
        sampling: Sampling,
        work: &'a Work,
    ) -> Result<Self> {
        let Sampling { precision, seed } = sampling;
        BadSetting::unless(
            precision > 0.0 && precision < 1.0,
            "the precision",
            precision,
            "between 0 and 1",
        )?;
        let values = Evaluation::new(graph);
        let is_opposite = values.score(goal) > 0.0;
        let aim = if is_opposite { goal.opposite() } else { goal.clone() };
        let (noise, rng) = (Noise::new(graph, rates), SeededRng::new(seed));
        Ok(Self {
            values,
            aim,
            is_opposite,
            rates,
            noise,
            work,
            precision,
            rng,
            changes: Vec::new(),
        })
    }

    /// The chance that the goal is reached, and the chance that it is missed.
    pub(crate) fn chances(&mut self) -> Result<[WideEstimate; 2]> {
        let (aim, _) = self.measure(false)?;
        Ok(self.in_order([aim, aim.complement()]))
    }

    /// Bounds on the chance that the goal is reached, and on the chance that it is missed.
    pub(crate) fn brackets(&mut self) -> Result<[Bracket<Wide>; 2]> {
        let smallest = self.smallest()?;
        let aim =
            bracket(&mut self.values, &self.aim, &self.noise, self.rates, &smallest, self.work);
        let [down, up] = [1.0 - 4.0 * f64::EPSILON, 1.0 + 4.0 * f64::EPSILON].map(Wide::from);
        let high = ((Wide::ONE - aim.low) * up).min(Wide::ONE);
        Ok(self.in_order([aim, Bracket { low: (Wide::ONE - aim.high) * down, high }]))
    }

    /// The influence of each leaf on reaching the goal, where the trials tell it from 0.
    pub(crate) fn influences(&mut self) -> Result<Vec<(Id, WideEstimate)>> {
        // The hits are divided among the leaves, so it takes more of them.
        self.precision /= 3.0;
        let (_, tally) = self.measure(true)?;
        let signed = |(leaf, influence): (Id, WideEstimate)| {
            (leaf, self.in_order([influence, influence.negated()])[0])
        };
        let mut influences: Vec<_> = tally.influences(self.rates).into_iter().map(signed).collect();
        influences.sort_by_key(|influence| influence.0);
        Ok(influences)
    }

    /// The fewest errors that reach the aim, as far as a part of the work shows.
    fn smallest(&self) -> Result<Conspiracy> {
        self.work.with_part(4, || smallest_in(self.values.graph.clone(), &self.aim, self.work))
    }

    /// Turns a pair for the aim and its opposite into one for the goal and its opposite.
    fn in_order<T>(&self, [aim, opposite]: [T; 2]) -> [T; 2] {
        if self.is_opposite { [opposite, aim] } else { [aim, opposite] }
    }

    /// Reads the errors of a trial in which some leaf errs, and says whether work is left.
    pub(super) fn plain_trial(&mut self) -> bool {
        self.changes.clear();
        self.noise.draw_some(&mut self.rng, |error| self.changes.push(self.noise.errors[error]));
        let ticks = self.values.read(&self.changes) + TICKS_PER_ERROR * (2 + self.changes.len());
        self.work.spend(ticks).is_ok()
    }

    /// The chance of the aim, with the trials behind it. Plain trials come first. If they hit too
    /// seldom, importance sampling follows, and if that finds too little, guaranteed bounds.
    fn measure(&mut self, by_leaf: bool) -> Result<(WideEstimate, Tally)> {
        let mut plain = Tally::new(by_leaf);
        if self.noise.errors.is_empty() {
            return Ok((WideEstimate::default(), plain));
        }
        let before = self.work.left();
        let mut counted = self.work.with_part(16, || self.count(ROUND, &mut plain));
        let ticks_per_trial = (before - self.work.left()) as f64 / plain.trials as f64;
        // Even a rarer goal is counted plainly, if that is over soon.
        let ticks_needed = |trials: usize| {
            let more = (counted.relative_width() / self.precision).powi(2);
            more * trials as f64 * ticks_per_trial
        };
        let is_common = counted.value.as_f64() >= COMMON * self.noise.chance_of_any();
        if is_common || ticks_needed(plain.trials) < (before / 64) as f64 {
            while self.work.left() > 0 && !self.is_precise(counted, before) {
                counted = self.count(plain.trials / 8, &mut plain);
            }
            return Ok((counted, plain));
        }

        let smallest = self.smallest()?;
        if smallest.floor as usize > self.noise.errors.len() {
            return Ok((WideEstimate::default(), plain));
        }
        let weighted = self.by_importance(&smallest, ticks_per_trial, by_leaf);
        let interval = weighted.interval().clamped(Wide::ZERO, Wide::ONE);
        let is_sound = weighted.hits.effective_count() >= FEWEST_HITS
            && interval.low <= counted.high * Wide::from(2.0);
        if is_sound && interval.relative_width() < counted.relative_width() {
            return Ok((interval, weighted));
        }
        let Bracket { low, high } =
            bracket(&mut self.values, &self.aim, &self.noise, self.rates, &smallest, self.work);
        let value = if plain.hits.weights.is_zero() { weighted.mean() } else { counted.value };
        let value = value.max(counted.low).min(counted.high);
        Ok((WideEstimate { value, ..counted }.clamped(low, high), plain))
    }

    /// Whether the chance of the aim is known well enough. A little work also goes into that of
    /// its opposite, in case that is the small one.
    fn is_precise(&self, aim: WideEstimate, work_before: u64) -> bool {
        let has_had_its_share = work_before - self.work.left() > work_before / 16;
        aim.relative_width() <= self.precision
            && (has_had_its_share || aim.complement().relative_width() <= self.precision)
    }

    /// Adds plain trials, and returns the interval of all so far. Without errors the aim is missed,
    /// so only trials with errors are drawn.
    fn count(&mut self, trials: usize, tally: &mut Tally) -> WideEstimate {
        let any = Wide::from(self.noise.chance_of_any());
        for trial in 1..=trials.max(FEWEST) {
            let has_work = self.plain_trial();
            tally.add(any * Wide::from(self.values.score(&self.aim)), &self.changes);
            if !has_work && trial >= FEWEST {
                break;
            }
        }
        WideEstimate::of_share((tally.hits.weights / any).as_f64(), tally.trials as f64, any)
    }

    /// Lets a proposal learn in rounds of falling heat, and then samples in growing rounds.
    fn by_importance(
        &mut self,
        smallest: &Conspiracy,
        mut ticks_per_trial: f64,
        by_leaf: bool,
    ) -> Tally {
        let (rng, seed) = (SeededRng::new(self.rng.bits()), smallest.changes.as_deref());
        let Self { values, aim, rates, noise, work, .. } = self;
        let greatest_rate =
            noise.leaves().iter().map(|&leaf| rates[leaf as usize]).fold(0.0, f64::max);
        let mut proposal: Box<dyn Proposal> = if values.graph.has_chance() {
            Box::new(Tilts::new(values, aim, noise, smallest, rng, work))
        } else {
            Box::new(Witnesses::new(values, aim, noise, (rates, greatest_rate), seed, rng))
        };
        let first_round = proposal.round();
        // Runs up to so many trials, with no more than the `parts`th part of the work that is left.
        let mut run = |trials: usize, parts: f64, heat: f64| {
            let trials =
                trials.min((work.left() as f64 / parts / ticks_per_trial) as usize).max(FEWEST);
            // Only the rounds that count get over half of the work, and need influences.
            let mut tally = Tally::new(by_leaf && parts < 2.0);
            let ticks = proposal.run(trials, heat, &mut tally);
            ticks_per_trial = ticks as f64 / trials as f64;
            (tally, work.spend(ticks).is_ok())
        };
        let hottest = (WARM / greatest_rate).clamp(1.0, 1e300);
        let rounds = (libm::log10(hottest) * 2.0).ceil().clamp(2.0, COOLING_ROUNDS.into()) as i32;
        for round in (-1..=rounds).rev() {
            let heat = libm::pow(hottest, f64::from(round.max(0)) / f64::from(rounds));
            run(first_round / 2, 24.0, heat);
        }
        // Each round has learnt from those before it, and only the last two count.
        let mut earlier = run(first_round, 1.9, 1.0).0;
        loop {
            let (latest, has_work) = run(earlier.trials * 3 / 2, 1.2, 1.0);
            let is_growing = latest.trials > earlier.trials;
            let both = earlier.merged(&latest);
            if !has_work || !is_growing || both.interval().relative_width() <= self.precision {
                return both;
            }
            earlier = latest;
        }
    }
}
