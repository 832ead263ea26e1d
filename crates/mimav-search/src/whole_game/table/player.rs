//! A table as a player and as an evaluator.

use mimav_core::{Bounds, Evaluator, Game, GameError, Score, Side, Value};

use super::probe::GameTable;
use crate::error::SearchError;
use crate::play::{Player, first_of_line};

/// The share of its worth that an estimate of a win loses with each ply of its distance.
const PLY_COST: f64 = 1.0 / (1u64 << 40) as f64;

/// The estimate that stands for `value` if that is a win: the end of `wins` that the winner likes,
/// less a trifle for each ply. A search then still prefers the quickest.
pub(super) fn estimate_of_win(value: Score, [low, high]: [f64; 2]) -> Option<f64> {
    let (win, loss) = if value.winner()? == Side::Max { (high, low) } else { (low, high) };
    Some(win + (loss / 2.0 - win / 2.0) * (PLY_COST * f64::from(value.plies_to_win()?)))
}

impl GameTable {
    /// What a win for Min and a win for Max count as among numbers.
    fn wins(&self) -> [f64; 2] {
        let scale = self.contents.scale;
        let win = if scale == 0.0 { 1.0 } else { 2.0 * scale };
        self.contents.chance.map_or([-win, win], |chance| chance.wins)
    }

    pub(super) fn description(&self) -> String {
        format!("table of {} positions", self.positions())
    }
}

impl<G: Game> Player<G> for GameTable {
    /// The first of the [best moves](Self::best_moves).
    fn choose(&mut self, game: &mut G) -> Result<G::Move, SearchError> {
        first_of_line(game, |game| Ok(self.best_moves(game).ok_or(GameError::NotInTable)?))
    }

    fn parameters(&self) -> String {
        self.description()
    }
}

impl<G: Game> Evaluator<G> for GameTable {
    type Value = Score;

    /// The [`estimate`](Self::estimate), or 0 for a position that the table lacks.
    fn evaluate(&self, game: &G) -> Score {
        self.estimate(game).unwrap_or_default()
    }

    /// The position's value. An estimate cannot be a win, so a win is the end of the bounds, less
    /// a trifle for each ply: a search then still prefers the quickest.
    fn estimate(&self, game: &G) -> Result<Score, GameError> {
        let (row, _) = self.find(game).ok_or(GameError::NotInTable)?;
        let value = self.contents.score(row);
        Ok(estimate_of_win(value, self.wins()).map_or(value, Score::nearest))
    }

    /// Without chance they end at ±1 or, if there are payoffs, at twice the largest. With chance
    /// they are what a loss and a win count as.
    fn bounds(&self) -> Bounds<Score> {
        let [low, high] = self.wins().map(Score::nearest);
        Bounds::spanning(&low, [&high])
    }

    fn parameters(&self) -> String {
        self.description()
    }
}
