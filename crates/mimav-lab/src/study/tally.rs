//! What a study keeps of its trials.

use mimav_search::MAX_DEPTH;

use super::mean::Mean;
use crate::error::require;
use crate::trials::{Data, Plan, Settings, Shard, TrialSet, same};
use crate::{BoxError, LabError};

/// Every two depths are compared, so their number is kept modest.
const MAX_DEPTHS: usize = 128;

/// One trial: it adds to the means what it observes under its own seed.
type Trial<'a> = dyn Fn(&mut [Mean], u64) -> Result<(), BoxError> + Sync + 'a;

/// The depths that a study searches to, and its means in an order of its own.
#[derive(Clone, Debug, PartialEq, Eq)]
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

pub(super) fn check_depths(depths: &[u32]) -> Result<(), LabError> {
    let count = if depths.is_empty() { "0" } else { "over 128" };
    let fits = (1..=MAX_DEPTHS).contains(&depths.len());
    require(fits, "the number of depths", count, "from 1 to 128")?;
    require(depths.is_sorted_by(|a, b| a < b), "the depths", format!("{depths:?}"), "ascending")?;
    let check =
        |depth| require((1..=MAX_DEPTH).contains(depth), "a depth", depth, "from 1 to 1000");
    depths.iter().try_for_each(check)
}

impl Tally {
    pub(super) fn new(depths: &[u32], means: usize) -> Self {
        Self { depths: depths.to_vec(), means: vec![Mean::default(); means] }
    }

    /// Fills this empty tally with the plan's trials.
    pub(super) fn collect(
        mut self,
        plan: &Plan,
        settings: Settings,
        trial: &Trial,
    ) -> Result<Shard<Self>, LabError> {
        let step = |tally: &mut Self, index, _| trial(&mut tally.means, plan.seed_of(index));
        let (tallies, done) = plan.in_pool(|| plan.fold(plan.trials.clone(), 1, &self, &step))?;
        tallies.iter().for_each(|tally| self.absorb(tally));
        Ok(Shard::new(settings.with("seed", plan.seed), TrialSet::new(done), self))
    }

    pub(super) fn place_of(&self, depth: u32) -> Option<usize> {
        self.depths.binary_search(&depth).ok()
    }
}

#[cfg(feature = "serde")]
impl Shard<Tally> {
    /// Refuses stored means of another number than `expected`, or that its trials cannot give.
    pub(super) fn check_means(&self, expected: usize) -> Result<(), LabError> {
        let (means, trials) = (&self.data.means, self.trials.count());
        require(means.len() == expected, "the number of means", means.len(), "that of the study")?;
        means.iter().try_for_each(|mean| {
            let found = format_args!("{mean:?}");
            require(mean.is_possible(trials), "a stored mean", found, "within its trials' reach")
        })
    }
}

impl Data for Tally {
    fn check_same(&self, other: &Self) -> Result<(), LabError> {
        same("depths", &self.depths, &other.depths)
    }

    fn absorb(&mut self, other: &Self) {
        self.means
            .iter_mut()
            .zip(&other.means)
            .for_each(|(ours, theirs)| *ours = ours.plus(*theirs));
    }
}
