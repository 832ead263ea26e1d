//! What does a ply cost?

use std::fmt;
use std::sync::Arc;

use derive_where::derive_where;
use mimav_core::Game;

use super::tally::{Observation, Tally, check_depths, sorted_depths};
use crate::table::Cell;
use crate::trials::{Plan, Shard, plan_methods, shard_methods};
use crate::{BoxError, Estimate, LabError, Positions, Table};

const EXPERIMENT: &str = "branching study";

/// Binary logarithms of costs and of their ratios lie within half of this either way.
const LOG_RANGE: f64 = 128.0;

type Cost<G> = Arc<dyn Fn(&mut G, u32) -> Result<u64, BoxError> + Send + Sync>;

/// Measures the effective branching factor of any search: by how much each ply multiplies its cost.
///
/// By default it runs 1,000 trials at depths 1 to 4.
///
/// ```
/// use mimav_lab::synthetic::{Model, WinCount};
/// use mimav_lab::{BranchingStudy, Positions};
/// use mimav_search::textbook::{AlphaBeta, Searcher};
///
/// let study = BranchingStudy::new(&Positions::from_model(&Model::p_game(3, 6)?), |game, depth| {
///     Ok(Searcher::new(AlphaBeta, WinCount).depth(depth).search(game)?.leaves)
/// });
/// assert!(study.trials(0..100).run()?.factor(2, 4).unwrap().high < 3.0);
/// # Ok::<(), mimav_lab::LabError>(())
/// ```
#[must_use]
#[derive_where(Clone, Debug)]
pub struct BranchingStudy<G> {
    positions: Positions<G>,
    #[derive_where(skip(Debug))]
    cost: Cost<G>,
    depths: Vec<u32>,
    plan: Plan,
}

impl<G: Game> BranchingStudy<G> {
    /// A study of `cost`, which searches a position to a depth and counts its nodes or leaves. A
    /// count of 0 is taken for 1.
    pub fn new(
        positions: &Positions<G>,
        cost: impl Fn(&mut G, u32) -> Result<u64, BoxError> + Send + Sync + 'static,
    ) -> Self {
        let (plan, positions) = (positions.plan(), positions.clone());

        Self { positions, cost: Arc::new(cost), depths: vec![1, 2, 3, 4], plan }
    }

    /// Compares these depths: at most 128 of them, from 1 to 1,000 plies.
    pub fn depths(self, depths: impl IntoIterator<Item = u32>) -> Self {
        Self { depths: sorted_depths(depths), ..self }
    }

    plan_methods!();

    /// Runs the trials.
    ///
    /// # Errors
    /// If a setting is out of range, or a search fails.
    pub fn run(&self) -> Result<BranchingResult, LabError> {
        let probed = check_depths(&self.depths)?.min(3);
        let settings = self.positions.study_settings()?.with("experiment", EXPERIMENT);
        let sample = self.positions.digest(|game| Vec::from_iter((self.cost)(game, probed)));
        let settings = settings.with("sampled costs", sample);
        let tally = Tally::new(&self.depths, slot(0, self.depths.len()));
        tally.collect(&self.plan, settings, &|ticket| self.trial(ticket)).map(BranchingResult)
    }

    fn trial(&self, ticket: u64) -> Result<Vec<Observation>, BoxError> {
        let (mut game, mut seen, mut logs) = (self.positions.any(ticket)?, Vec::new(), Vec::new());
        for (index, &depth) in self.depths.iter().enumerate() {
            let log = libm::log2((self.cost)(&mut game, depth)?.max(1) as f64);
            for (shallower, earlier) in logs.iter().chain(&[0.0]).enumerate() {
                seen.push((slot(shallower, index), 0.5 + (log - earlier) / LOG_RANGE));
            }
            logs.push(log);
        }
        Ok(seen)
    }
}

/// The index of the mean logarithm of the ratio of two costs. With both depths the same, it is the
/// index of the mean logarithm of that cost.
fn slot(shallower: usize, deeper: usize) -> usize {
    deeper * (deeper + 1) / 2 + shallower
}

/// The result of a [`BranchingStudy`]. Its measures are geometric means over the positions, and
/// `None` for a depth that was not studied, or below two trials.
#[derive(Clone, Debug, PartialEq)]
pub struct BranchingResult(Shard<Tally>);

shard_methods!(BranchingResult, EXPERIMENT);

impl BranchingResult {
    /// The depths, ascending.
    pub fn depths(&self) -> &[u32] {
        &self.0.data.depths
    }

    /// The cost of a search to this depth.
    pub fn cost(&self, depth: u32) -> Option<Estimate> {
        self.root_of_ratio(depth, depth, 1)
    }

    /// The effective branching factor between a depth and a greater one. Under alpha-beta, odd and
    /// even plies cost differently, so compare depths of the same parity.
    pub fn factor(&self, shallower: u32, deeper: u32) -> Option<Estimate> {
        self.root_of_ratio(shallower, deeper, deeper.checked_sub(shallower).filter(|&gap| gap > 0)?)
    }

    fn root_of_ratio(&self, shallower: u32, deeper: u32, root: u32) -> Option<Estimate> {
        let tally = &self.0.data;
        let mean = tally.means[slot(tally.index_of(shallower)?, tally.index_of(deeper)?)];
        let scale = LOG_RANGE / f64::from(root);
        let log = self.0.student([(mean, 1.0)])?.rescaled(scale, -scale / 2.0);
        let [value, low, high] = [log.value, log.low, log.high].map(libm::exp2);
        let standard_error = value * std::f64::consts::LN_2 * log.standard_error;
        Some(Estimate::normal(value, standard_error).interval(low, high))
    }

    /// A row for each depth: its cost, and the factor since the depth before.
    pub fn table(&self) -> Table {
        let header = "depth cost cost_low cost_high factor factor_low factor_high";
        let mut table = Table::new(header.split(' '));
        for (&before, &depth) in [0].iter().chain(self.depths()).zip(self.depths()) {
            let cells = [
                Cell::estimate(self.cost(depth), 1),
                Cell::estimate(self.factor(before, depth), 3),
            ];
            table.push([Cell::whole(depth.into())].into_iter().chain(cells.into_iter().flatten()));
        }
        table
    }

    #[cfg(feature = "serde")]
    fn check(&self) -> Result<(), mimav_core::BadSetting> {
        check_depths(self.depths())?;
        let means = slot(0, self.depths().len());
        self.0.check_means(means..=means)
    }
}

impl fmt::Display for BranchingResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.table().fmt(f)
    }
}
