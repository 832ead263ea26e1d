//! Which trials a result holds.

use std::ops::Range;

use crate::LabError;

/// The indices of the trials that a result holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TrialSet(Vec<Range<u64>>);

impl TrialSet {
    pub(crate) fn new(range: Range<u64>) -> Self {
        Self((!range.is_empty()).then_some(range).into_iter().collect())
    }

    /// How many trials there are.
    pub fn count(&self) -> u64 {
        self.0.iter().map(|range| range.end - range.start).sum()
    }

    /// The trials, in ascending ranges that do not touch.
    pub fn ranges(&self) -> &[Range<u64>] {
        &self.0
    }

    /// The parts of `whole` that are still to be run.
    pub fn missing(&self, whole: Range<u64>) -> Vec<Range<u64>> {
        let starts = [0].into_iter().chain(self.0.iter().map(|range| range.end));
        let ends = self.0.iter().map(|range| range.start).chain([u64::MAX]);
        let gaps = starts.zip(ends).map(|(start, end)| start.max(whole.start)..end.min(whole.end));
        gaps.filter(|gap| !gap.is_empty()).collect()
    }

    pub(crate) fn union(&self, other: &Self) -> Result<Self, LabError> {
        Self::joined([&self.0[..], &other.0[..]].concat())
    }

    fn joined(mut ranges: Vec<Range<u64>>) -> Result<Self, LabError> {
        ranges.sort_by_key(|range| range.start);
        let mut joined: Vec<Range<u64>> = Vec::new();
        for range in ranges {
            match joined.last_mut() {
                Some(last) if last.end > range.start => {
                    return Err(LabError::Overlap { trials: range.start..last.end.min(range.end) });
                }
                Some(last) if last.end == range.start => last.end = range.end,
                _ => joined.push(range),
            }
        }
        Ok(Self(joined))
    }
}

/// The form within a stored result, which has the version.
#[cfg(feature = "serde")]
pub(super) mod stored {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Range, TrialSet};

    pub(crate) fn serialize<S: Serializer>(
        set: &TrialSet,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        set.0.serialize(serializer)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<TrialSet, D::Error> {
        let mut ranges = Vec::<Range<u64>>::deserialize(deserializer)?;
        let checked = ranges.iter().try_for_each(crate::trials::plan::check_range);
        ranges.retain(|range| !range.is_empty());
        checked.and_then(|()| TrialSet::joined(ranges)).map_err(serde::de::Error::custom)
    }
}
