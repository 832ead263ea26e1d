//! The true values that studies compare with.

use std::cmp::Ordering;
use std::sync::Arc;

use derive_where::derive_where;
use mimav_core::text::after_moves;
use mimav_core::{
    BadSetting, Bounds, Constant, Game, GameError, Limits, Score, Value, Within, check_moves,
};
use mimav_search::MAX_DEPTH;
use mimav_search::solver::{SolveError, Solver};
use mimav_search::textbook::{AlphaBeta, Searcher};
use mimav_search::whole_game::GameTable;

use crate::error::BoxError;

const DEFAULT_SOLVER_NODES: u64 = 20_000_000;
/// What a win counts as where only the sign of a mean matters: more than any payoff.
const WIN: f64 = 1e300;

type Solve<G> = Arc<dyn Fn(&mut G) -> Result<Score, BoxError> + Send + Sync>;

/// The source of true values.
#[derive_where(Clone, Default)]
pub(crate) enum Truth<G> {
    /// A search to the end of the game.
    #[derive_where(default)]
    Search,
    Solver(Solve<G>),
    Table(GameTable),
}

impl<G: Game> Truth<G> {
    /// The true value, in which all wins of a side are equal. Where chance mixes wins with other
    /// results, they count as the `bounds`.
    pub(crate) fn value(&self, game: &mut G, bounds: Bounds<f64>) -> Result<Score, BoxError> {
        let value = match self {
            Self::Solver(solve) if game.turn().outcome().is_none() => solve(game)?,
            Self::Table(table) => {
                let (factor, shift) = table.rescaling(&bounds)?;
                let value = look_up(table, game)?;
                value.points().map_or(value, |points| Score::nearest(points * factor + shift))
            }
            _ => solve_by_search(game, bounds)?,
        };
        Ok(value.winner().map_or(value, |side| Score::win(side, 0)))
    }

    /// How far a [`value`](Self::value) may be from the truth, apart from rounding.
    pub(crate) fn error(&self, bounds: Bounds<f64>) -> Result<f64, BadSetting> {
        let Self::Table(table) = self else { return Ok(0.0) };
        Ok(table.error_bound() * table.rescaling(&bounds)?.0)
    }

    /// Whether the true value favours Min, neither side or Max.
    pub(crate) fn sign(&self, game: &mut G) -> Result<Ordering, BoxError> {
        let Self::Table(table) = self else {
            return Ok(self.value(game, Bounds::new(-WIN, WIN)?)?.cmp(&Score::ZERO));
        };
        // A table that weighs wins against payoffs has done so once and for all.
        let (factor, shift) = table.rescaling(&Bounds::symmetric(1)).unwrap_or((1.0, 0.0));
        let points = look_up(table, game)?.as_f64() * factor + shift;
        let is_level = points.abs() <= table.error_bound() * factor;
        Ok(if is_level { Ordering::Equal } else { points.total_cmp(&0.0) })
    }
}

fn look_up(table: &GameTable, game: &impl Game) -> Result<Score, GameError> {
    table.value(game).ok_or(GameError::NotInTable)
}

/// What `examine` makes of the position after each move.
pub(crate) fn each_move<G: Game, T>(
    game: &mut G,
    examine: impl Fn(&mut G) -> Result<T, BoxError>,
) -> Result<Vec<T>, BoxError> {
    check_moves(game.moves())?;
    let examined = game.moves().map(|mv| {
        game.play(&mv);
        let found = examine(game);
        game.undo(&mv);
        found.map_err(|fault| format!("{}{fault}", after_moves(&[game.format_move(&mv)])).into())
    });
    examined.collect()
}

/// The exact solver where it can be used, and expectiminimax where there is chance.
fn solve_by_search<G: Game>(game: &mut G, bounds: Bounds<f64>) -> Result<Score, BoxError> {
    let limits = Limits::new().nodes(DEFAULT_SOLVER_NODES);
    let value = match Solver::new().limits(limits.clone()).value(game) {
        Err(SolveError::Chance { .. }) => {
            let ends = Score::from_f64(*bounds.low()).zip(Score::from_f64(*bounds.high()));
            let stated =
                ends.filter(|_| bounds.is_stated()).map(|(low, high)| Bounds::new(low, high));
            let blind = Within::new(Constant(Score::ZERO), stated.transpose()?.unwrap_or_default());
            let found = Searcher::new(AlphaBeta, blind).limits(limits).search(game)?;
            let gave_up = found.nodes >= DEFAULT_SOLVER_NODES || found.depth >= MAX_DEPTH;
            (!gave_up || found.value.winner().is_some()).then_some(found.value)
        }
        value => value?,
    };
    let advice = "take later positions, or give them a `table` or a `solver`";
    value.ok_or_else(|| format!("not solved in {DEFAULT_SOLVER_NODES} nodes; {advice}").into())
}
