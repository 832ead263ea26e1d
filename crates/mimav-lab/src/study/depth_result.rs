//! What a depth study found.

use std::fmt;

use super::layout::Layout;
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
    /// The deepest search decides better than the shallowest, and no comparison shows pathology,
    /// even when it is judged alone at 95% confidence.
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

    /// How many positions had something to decide. In a sample, those of all trials had.
    pub fn decisions(&self) -> u64 {
        self.0.data.means[self.layout().quality(0)].count
    }

    /// The probability of choosing a move of the best true value, with ties broken at random.
    pub fn quality(&self, depth: u32) -> Option<Estimate> {
        self.0.estimate(self.layout().quality(self.0.data.index_of(depth)?))
    }

    /// The mean distance between a move's backed-up value and its true one.
    ///
    /// If the evaluator states its bounds, this is a share of them, and for an evaluator with two
    /// values the rate of error. Otherwise it is in points, and takes two trials; it is then `None`
    /// if a win was ever misjudged, since nothing says how many points that is.
    pub fn value_error(&self, depth: u32) -> Option<Estimate> {
        let (tally, index, trials) = (&self.0.data, self.0.data.index_of(depth)?, self.decisions());
        if tally.means[self.layout().error(index)].count == trials {
            return self.0.estimate(self.layout().error(index));
        }
        let rows = self.layout().errors_in_points(index);
        let rows: Vec<_> =
            rows.filter_map(|(at, unit)| Some((*tally.means.get(at)?, unit))).collect();
        // Counted in the greatest unit that holds anything, the squares cannot overflow.
        let top = rows.iter().find(|(mean, _)| mean.has_sum()).map_or(1.0, |row| row.1);
        let is_whole = rows.iter().map(|(mean, _)| mean.count).sum::<u64>() == trials;
        let error =
            self.0.student(rows.into_iter().map(|(mean, unit)| (mean, (unit / top).min(1.0))));
        let error = error.filter(|_| is_whole)?.rescaled(top, 0.0);
        Some(error.interval(error.low.max(0.0), error.high))
    }

    /// How much [`quality`](Self::quality) rises from one depth to a greater one. It is measured
    /// position by position, so its interval is narrower than those of the two suggest.
    pub fn gain(&self, shallower: u32, deeper: u32) -> Option<Estimate> {
        self.gain_at(shallower, deeper, RISK)
    }

    fn gain_at(&self, shallower: u32, deeper: u32, risk: f64) -> Option<Estimate> {
        let tally = &self.0.data;
        let (from, to) = (tally.index_of(shallower)?, tally.index_of(deeper)?);
        let mean = (from < to).then(|| tally.means[self.layout().gain(from, to)])?;
        Some(self.0.estimate_at(mean, risk)?.rescaled(2.0, -1.0))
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
            let error = self.value_error(depth);
            // An error in points can be of any size, and must still show some digits.
            let size = error.map(|error| error.high).filter(|&high| high > 0.0).unwrap_or(1.0);
            let measures = [
                (self.quality(depth), 4),
                (gain, 4),
                (error, 4.max((2.0 - size.log10()) as usize)),
            ];
            let cells = measures
                .into_iter()
                .flat_map(|(measure, decimals)| Cell::estimate(measure, decimals));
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
    fn check(&self) -> Result<(), mimav_core::BadSetting> {
        super::tally::check_depths(self.depths())?;
        self.0.check_means(self.layout().fixed()..=self.layout().most())
    }
}

impl fmt::Display for DepthResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (table, verdict, decisions) = (self.table(), self.verdict(), self.decisions());
        match self.0.is_census() {
            true => write!(f, "{table}\nverdict: {verdict} (all {decisions} decisions)"),
            false => write!(f, "{table}\nverdict: {verdict} ({decisions} trials, 95% confidence)"),
        }
    }
}
