//! What a study keeps of its trials.

use mimav_core::{BadSetting, Digest, Estimate};
use mimav_search::MAX_DEPTH;

use super::mean::{Mean, RISK, exact, student};
use crate::census;
use crate::error::{BoxError, LabError};
use crate::trials::{Data, Plan, Settings, Shard, same};

/// Every two depths are compared, so their number is kept modest.
const MAX_DEPTHS: usize = 128;
/// Every shard also runs these few fixed trials, whose results show whether its closures changed.
const SAMPLED_TRIALS: u64 = 4;

/// The index of a mean, and a number from 0 to 1 to add to it.
pub(super) type Observation = (usize, f64);

/// The depths that a study searches to, and its means in an order of its own.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub(crate) struct Tally {
    pub(super) depths: Vec<u32>,
    pub(super) means: Vec<Mean>,
}

/// The depths in ascending order, each once. An endless list is cut off, to be refused later.
pub(super) fn sorted_depths(depths: impl IntoIterator<Item = u32>) -> Vec<u32> {
    let mut depths: Vec<u32> = depths.into_iter().take(MAX_DEPTHS + 1).collect();
    if depths.len() <= MAX_DEPTHS {
        depths.sort_unstable();
        depths.dedup();
    }
    depths
}

/// The greatest of the depths, if they are valid.
pub(super) fn check_depths(depths: &[u32]) -> Result<u32, BadSetting> {
    let count = if depths.is_empty() { "0" } else { "over 128" };
    let fits = (1..=MAX_DEPTHS).contains(&depths.len());
    BadSetting::unless(fits, "the number of depths", count, "from 1 to 128")?;
    let ascend = depths.is_sorted_by(|a, b| a < b);
    BadSetting::unless(ascend, "the depths", format!("{depths:?}"), "ascending")?;
    match depths.iter().find(|depth| !(1..=MAX_DEPTH).contains(depth)) {
        Some(depth) => Err(BadSetting::new("a depth", depth, "from 1 to 1000")),
        None => Ok(depths[depths.len() - 1]),
    }
}

impl Tally {
    pub(super) fn new(depths: &[u32], means: usize) -> Self {
        Self { depths: depths.to_vec(), means: vec![Mean::default(); means] }
    }

    /// Fills this empty tally with what `trial` observes under each of the plan's seeds or, in a
    /// census, for each of its indices.
    pub(super) fn collect(
        mut self,
        plan: &Plan,
        settings: Settings,
        trial: &(dyn Fn(u64) -> Result<Vec<Observation>, BoxError> + Sync),
    ) -> Result<Shard<Self>, LabError> {
        plan.check()?;
        let size = census_size(&settings);
        let name = format_args!("with {} positions, the range of trials", size.unwrap_or_default());
        let fits = size.is_none_or(|size| plan.trials.end <= size);
        BadSetting::unless(fits, name, format_args!("{:?}", plan.trials), "among them")?;
        let step = |index, seed, _| trial(if size.is_some() { index } else { seed });
        plan.in_pool(|| {
            let seeds = (0..SAMPLED_TRIALS).take_while(|_| !plan.stop.is_raised());
            let seen = seeds.map_while(|seed| trial(seed).ok()).flatten();
            let sample: Digest = seen.flat_map(|(index, x)| [index as u64, x.to_bits()]).collect();
            let (tallies, done) = plan.fold(plan.trials.clone(), 1, &step)?;
            tallies.iter().for_each(|tally| self.absorb(tally));
            Ok(Shard::new(settings.with("sampled trials", sample), plan, done, self))
        })
    }

    pub(super) fn index_of(&self, depth: u32) -> Option<usize> {
        self.depths.binary_search(&depth).ok()
    }

    fn add(&mut self, index: usize, mean: Mean) {
        if index >= self.means.len() {
            self.means.resize(index + 1, Mean::default());
        }
        self.means[index] = self.means[index] + mean;
    }
}

impl Extend<Observation> for Tally {
    fn extend<I: IntoIterator<Item = Observation>>(&mut self, observations: I) {
        observations.into_iter().for_each(|(index, value)| self.add(index, Mean::of(value)));
    }
}

fn census_size(settings: &Settings) -> Option<u64> {
    settings.get(census::SIZE).parse().ok()
}

impl Shard<Tally> {
    /// Whether it has run on all positions, so that nothing is left to chance.
    pub(super) fn is_census(&self) -> bool {
        census_size(&self.settings) == Some(self.trials.count())
    }

    pub(super) fn estimate(&self, mean: usize) -> Option<Estimate> {
        self.estimate_at(self.data.means[mean], RISK)
    }

    pub(super) fn estimate_at(&self, mean: Mean, risk: f64) -> Option<Estimate> {
        if self.is_census() { exact([(mean, 1.0)]) } else { mean.estimate(risk) }
    }

    pub(super) fn student(&self, means: impl IntoIterator<Item = (Mean, f64)>) -> Option<Estimate> {
        if self.is_census() { exact(means) } else { student(means) }
    }

    /// Refuses stored means whose number is not in `expected`, or that its trials cannot give.
    #[cfg(feature = "serde")]
    pub(super) fn check_means(
        &self,
        expected: std::ops::RangeInclusive<usize>,
    ) -> Result<(), BadSetting> {
        let (means, trials) = (&self.data.means, self.trials.count());
        let fits = expected.contains(&means.len());
        BadSetting::unless(fits, "the number of means", means.len(), "that of the study")?;
        means.iter().find(|mean| !mean.is_possible(trials)).map_or(Ok(()), |mean| {
            Err(BadSetting::new("a stored mean", format!("{mean:?}"), "possible in its trials"))
        })
    }
}

impl Data for Tally {
    fn check_same(&self, other: &Self) -> Result<(), LabError> {
        same("depths", &self.depths, &other.depths)
    }

    fn absorb(&mut self, other: &Self) {
        other.means.iter().enumerate().for_each(|(index, mean)| self.add(index, *mean));
    }
}
