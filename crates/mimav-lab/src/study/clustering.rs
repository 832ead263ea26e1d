//! Do siblings have the same value?

use std::cmp::Ordering;
use std::fmt;

use derive_where::derive_where;
use mimav_core::{Game, Side};

use super::tally::{Observation, Tally};
use crate::trials::{Plan, Shard, plan_methods, shard_methods};
use crate::truth::each_move;
use crate::{BoxError, Estimate, LabError, Positions, Table};

const EXPERIMENT: &str = "clustering study";

const CLUSTERING: usize = 0;
const ONLY_MOVE: usize = 1;
const AGREEMENT: usize = 2;
/// The shares of losing, drawing and winning moves.
const SHARES: usize = 3;
const MEANS: usize = 6;

/// Measures how true values cluster among the moves of a position. Values count as a win, a draw
/// or a loss for the player who moves, and a payoff by its sign. Where chance decides, a move
/// counts as the likelier of a win and a loss.
///
/// A trial is one position in which a player has at least two moves. The default is 1,000.
///
/// ```
/// use mimav_lab::synthetic::Model;
/// use mimav_lab::{ClusteringStudy, Positions};
///
/// let positions = Positions::from_model(&Model::n_game(2, 8)?).random_plies(4);
/// let result = ClusteringStudy::new(&positions).run()?;
/// assert!(result.agreement().unwrap().low > result.independent_agreement().unwrap());
/// # Ok::<(), mimav_lab::LabError>(())
/// ```
#[must_use]
#[derive_where(Clone, Debug)]
pub struct ClusteringStudy<G> {
    positions: Positions<G>,
    plan: Plan,
}

impl<G: Game> ClusteringStudy<G> {
    /// A study of these positions.
    pub fn new(positions: &Positions<G>) -> Self {
        Self { positions: positions.clone(), plan: positions.plan() }
    }

    plan_methods!();

    /// Runs the trials.
    ///
    /// # Errors
    /// If a setting is out of range, the solver fails, or 10,000 positions in a row offer no choice.
    pub fn run(&self) -> Result<ClusteringResult, LabError> {
        let settings = self.positions.study_settings()?.with("experiment", EXPERIMENT);
        Tally::new(&[], MEANS)
            .collect(&self.plan, settings, &|ticket| self.trial(ticket))
            .map(ClusteringResult)
    }

    fn trial(&self, ticket: u64) -> Result<Vec<Observation>, BoxError> {
        let found = self.positions.examine(ticket, "offers a choice", |game| {
            let side = game.turn().side().filter(|_| game.moves().nth(1).is_some());
            Ok(side.map(|side| (game, side)))
        })?;
        let Some((mut game, side)) = found else { return Ok(Vec::new()) };
        let truths = each_move(&mut game, |game| self.positions.truth.sign(game))?;
        let counts = [Ordering::Less, Ordering::Equal, Ordering::Greater].map(|result| {
            let for_max = if side == Side::Max { result } else { result.reverse() };
            truths.iter().filter(|&&truth| truth == for_max).count()
        });
        let ([.., wins], moves) = (counts, truths.len());
        let pairs = |moves: usize| (moves * moves.saturating_sub(1)) as f64;
        let mut seen = vec![(AGREEMENT, counts.map(pairs).iter().sum::<f64>() / pairs(moves))];
        seen.extend((SHARES..).zip(counts.map(|count| count as f64 / moves as f64)));
        if wins > 0 {
            seen.extend([
                (CLUSTERING, f64::from(wins == moves)),
                (ONLY_MOVE, f64::from(wins == 1)),
            ]);
        }
        Ok(seen)
    }
}

/// The result of a [`ClusteringStudy`]. A measure is `None` if no position was of its kind.
#[derive(Clone, Debug, PartialEq)]
pub struct ClusteringResult(Shard<Tally>);

shard_methods!(ClusteringResult, EXPERIMENT);

impl ClusteringResult {
    /// f: the share of won positions in which every move wins.
    pub fn clustering(&self) -> Option<Estimate> {
        self.0.estimate(CLUSTERING)
    }

    /// p₁: the share of won positions in which only one move wins. Times the number of moves it is
    /// the [growth](crate::theory::CriticalNodes::growth) of small errors.
    pub fn only_move(&self) -> Option<Estimate> {
        self.0.estimate(ONLY_MOVE)
    }

    /// The probability that two moves of one position have the same value.
    pub fn agreement(&self) -> Option<Estimate> {
        self.0.estimate(AGREEMENT)
    }

    /// What [`agreement`](Self::agreement) would be if the values of siblings were independent.
    pub fn independent_agreement(&self) -> Option<f64> {
        (SHARES..MEANS).map(|mean| Some(self.0.estimate(mean)?.value.powi(2))).sum()
    }

    /// A row for each measure, and for the shares of losing, drawing and winning moves.
    pub fn table(&self) -> Table {
        let names = "clustering,only move,agreement,losing moves,drawing moves,winning moves";
        Table::of_measures(names.split(',').zip((0..MEANS).map(|mean| self.0.estimate(mean))))
    }

    #[cfg(feature = "serde")]
    fn check(&self) -> Result<(), mimav_core::BadSetting> {
        self.0.check_means(MEANS..=MEANS)
    }
}

impl fmt::Display for ClusteringResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.table().fmt(f)
    }
}
