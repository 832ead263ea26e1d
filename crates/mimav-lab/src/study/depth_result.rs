//! What a depth study found.

use std::fmt;

use super::mean::RISK;
use super::tally::Tally;
use crate::table::Cell;
use crate::trials::{Shard, shard_methods};
use crate::{Estimate, Table};

pub(super) const EXPERIMENT: &str = "depth study";

/// Whether searching deeper is worth it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// The deepest search decides better than the shallowest, and no single comparison, at 95%
    /// confidence, so much as suggests pathology.
    Helps,
    /// Some depth decides worse than the shallowest, or than one an even number of plies less
    /// deep. A dip between an odd and an even depth is common, and does not count.
    Pathological,
    /// The trials show neither.
    Undecided,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Helps => "helps",
            Self::Pathological => "pathological",
            Self::Undecided => "undecided",
        })
    }
}

/// Where the means of a study of this many depths lie.
#[derive(Clone, Copy)]
pub(super) struct Layout(pub(super) usize);

impl Layout {
    pub(super) fn quality(self, place: usize) -> usize {
        place
    }

    pub(super) fn error(self, place: usize) -> usize {
        self.0 + place
    }

    /// The mean of (1 + deeper − shallower) / 2, which lies between 0 and 1.
    pub(super) fn gain(self, shallower: usize, deeper: usize) -> usize {
        2 * self.0 + deeper * (deeper - 1) / 2 + shallower
    }

    pub(super) fn len(self) -> usize {
        self.gain(0, self.0)
    }
}

/// The result of a [`DepthStudy`](crate::DepthStudy). A measure is `None` for a depth that was
/// not studied, or if there were no trials.
#[derive(Clone, Debug, PartialEq)]
pub struct DepthResult(pub(super) Shard<Tally>);

shard_methods!(DepthResult, EXPERIMENT);

impl DepthResult {
    /// The depths, ascending.
    pub fn depths(&self) -> &[u32] {
        &self.0.data.depths
    }

    /// The probability of choosing a move of the best true value, with ties broken at random.
    pub fn quality(&self, depth: u32) -> Option<Estimate> {
        self.0.data.means[self.layout().quality(self.0.data.place_of(depth)?)].estimate()
    }

    /// The mean distance between a move's backed-up value and its true one, as a share of the
    /// evaluator's bounds. For an evaluator with two values it is the rate of error.
    pub fn value_error(&self, depth: u32) -> Option<Estimate> {
        self.0.data.means[self.layout().error(self.0.data.place_of(depth)?)].estimate()
    }

    /// How much [`quality`](Self::quality) rises from one depth to a greater one. It is measured
    /// position by position, so its interval is narrower than those of the two suggest.
    pub fn gain(&self, shallower: u32, deeper: u32) -> Option<Estimate> {
        self.gain_at(shallower, deeper, RISK)
    }

    fn gain_at(&self, shallower: u32, deeper: u32, risk: f64) -> Option<Estimate> {
        let tally = &self.0.data;
        let (from, to) = (tally.place_of(shallower)?, tally.place_of(deeper)?);
        let mean = (from < to).then(|| tally.means[self.layout().gain(from, to)])?;
        Some(mean.estimate_at(risk)?.rescaled(2.0, -1.0))
    }

    /// The verdict, at 95% confidence over all its comparisons together.
    pub fn verdict(&self) -> Verdict {
        let depths = self.depths();
        let (first, last) = (depths[0], depths[depths.len() - 1]);
        let pairs = depths.iter().flat_map(|&from| depths.iter().map(move |&to| (from, to)));
        let compared =
            pairs.filter(|&(from, to)| from < to && (from == first || from % 2 == to % 2));
        let shared_risk = RISK / compared.clone().count().max(1) as f64;
        let declines = |risk| {
            let mut gains = compared.clone().filter_map(|(from, to)| self.gain_at(from, to, risk));
            gains.any(|gain| gain.high < 0.0)
        };
        let rises = self.gain_at(first, last, shared_risk).is_some_and(|gain| gain.low > 0.0);
        if declines(shared_risk) {
            Verdict::Pathological
        } else if rises && !declines(RISK) {
            Verdict::Helps
        } else {
            Verdict::Undecided
        }
    }

    /// A row for each depth: its quality, its gain over the shallowest, and its value error.
    pub fn table(&self) -> Table {
        let header = "depth quality quality_low quality_high gain gain_low gain_high \
                      error error_low error_high";
        let mut table = Table::new(header.split(' '));
        for &depth in self.depths() {
            let gain = self.gain(self.depths()[0], depth);
            let measures = [self.quality(depth), gain, self.value_error(depth)];
            let cells = measures.into_iter().flat_map(|measure| Cell::estimate(measure, 4));
            table.push([Cell::whole(depth.into())].into_iter().chain(cells));
        }
        table
    }

    /// The quality by depth, to be drawn beside other curves.
    #[cfg(feature = "plot")]
    pub fn series(&self, name: impl Into<String>) -> crate::plot::Series {
        let point = |&depth: &u32| Some((f64::from(depth), self.quality(depth)?));
        crate::plot::Series::measured(name, self.depths().iter().filter_map(point))
    }

    /// The quality by depth, with error bars.
    #[cfg(feature = "plot")]
    pub fn chart(&self) -> crate::plot::LineChart {
        crate::plot::LineChart::new(format!("Deeper search: {}", self.verdict()))
            .axes("search depth in plies", "probability of a correct decision")
            .series(self.series(""))
    }

    fn layout(&self) -> Layout {
        Layout(self.depths().len())
    }

    #[cfg(feature = "serde")]
    fn check(&self) -> Result<(), crate::LabError> {
        super::tally::check_depths(self.depths())?;
        self.0.check_means(self.layout().len())
    }
}

impl fmt::Display for DepthResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (verdict, trials) = (self.verdict(), self.trials().count());
        write!(f, "{}\nverdict: {verdict} ({trials} trials, 95% confidence)", self.table())
    }
}
