//! What known ways of playing achieve, and the best reply to one.

use mimav_core::{Game, GameError, Score, Side};

use super::error::WholeGameError;
use super::policy::{Narrowed, Policy};
use super::solver::{WholeGame, check_keys};
use crate::error::SearchError;
use crate::play::Player;
use crate::whole_game::table::GameTable;

impl<G: Game> WholeGame<G> {
    /// The mean result, from Max's view, of all games that two policies can play from `start`.
    /// A win counts as 1 and a loss as −1, unless other [`bounds`](Self::bounds) were given.
    ///
    /// ```
    /// use mimav_games::tic_tac_toe::TicTacToe;
    /// use mimav_search::whole_game::WholeGame;
    /// use mimav_tree::{Bounds, Game, Value};
    ///
    /// let random = |game: &mut TicTacToe| Ok(game.moves().collect());
    /// let solver = WholeGame::new().bounds(Bounds::unit());
    /// let wins = solver.expected_result(&mut TicTacToe::new(), random, random)?;
    /// assert!((wins.as_f64() - 737.0 / 1260.0).abs() < 1e-9);
    /// # Ok::<(), mimav_search::whole_game::WholeGameError>(())
    /// ```
    ///
    /// # Errors
    /// As for [`solve`](Self::solve), or if a policy fails or lists an illegal move.
    pub fn expected_result(
        &self,
        start: &mut G,
        mut max: impl Policy<G>,
        mut min: impl Policy<G>,
    ) -> Result<Score, WholeGameError> {
        self.solve_narrowed(start, [&mut max, &mut min], None).map(|(_, value)| value)
    }

    /// The player for `side` that does best against `opponent` from `start`, among those that keep
    /// the value in `table` against anyone. In a drawn position it picks the line that this
    /// opponent is most likely to get wrong.
    ///
    /// ```
    /// use mimav_games::tic_tac_toe::TicTacToe;
    /// use mimav_search::whole_game::WholeGame;
    /// use mimav_tree::{Game, Side, Value};
    ///
    /// let (mut game, solver) = (TicTacToe::new(), WholeGame::new());
    /// let table = solver.solve(&mut game)?;
    /// let random = |game: &mut TicTacToe| Ok(game.moves().collect());
    /// let player = solver.best_reply(&table, &mut game, Side::Max, random)?;
    /// assert!((player.expected_result().as_f64() - 191.0 / 192.0).abs() < 1e-9);
    /// # Ok::<(), mimav_search::whole_game::WholeGameError>(())
    /// ```
    ///
    /// # Errors
    /// As for [`expected_result`](Self::expected_result), or if the table lacks a position.
    pub fn best_reply(
        &self,
        table: &GameTable,
        start: &mut G,
        side: Side,
        mut opponent: impl Policy<G>,
    ) -> Result<BestReply, WholeGameError> {
        let mut safe = safe_policy(table);
        let mut policies: [&mut dyn Policy<G>; 2] = [&mut safe, &mut opponent];
        policies.rotate_left(side as usize);
        let (replies, expected) = self.solve_narrowed(start, policies, Some(side))?;
        Ok(BestReply { table: table.clone(), replies, side, expected })
    }

    /// The table of the game under these policies, and the value of its start.
    fn solve_narrowed<'a>(
        &self,
        start: &'a mut G,
        policies: [&'a mut dyn Policy<G>; 2],
        chooser: Option<Side>,
    ) -> Result<(GameTable, Score), WholeGameError> {
        check_keys(start)?;
        let mut game = Narrowed::new(start, policies, chooser);
        match self.solve_variant(&mut game) {
            Ok(table) => {
                let value = table.value(&game).ok_or(WholeGameError::History)?;
                Ok((table, value))
            }
            Err(error) => Err(game.explain(error)),
        }
    }
}

fn safe_policy<G: Game>(table: &GameTable) -> impl Policy<G> {
    |game: &mut G| Ok(table.safe_moves(game).ok_or(GameError::NotInTable)?)
}

/// A perfect player that sets traps for one opponent, made by [`WholeGame::best_reply`].
///
/// It chooses among the moves that keep the value. Where it is ahead in a game whose positions can
/// come back, those are only the table's [best moves](GameTable::best_moves): with any other, an
/// opponent might keep it going round in circles. In a position that its opponent was not expected
/// to allow, and for the other side, it plays as the table does.
#[derive(Clone, Debug)]
pub struct BestReply {
    table: GameTable,
    /// The table of the game in which chance moves for the opponent.
    replies: GameTable,
    side: Side,
    expected: Score,
}

impl BestReply {
    /// Its [mean result](WholeGame::expected_result) against that opponent, from Max's view.
    pub fn expected_result(&self) -> Score {
        self.expected
    }
}

impl<G: Game> Player<G> for BestReply {
    fn choose(&mut self, game: &mut G) -> Result<G::Move, SearchError> {
        let [mut max, mut min] = [&self.table; 2].map(safe_policy);
        let replies = self.replies.best_moves(&mut Narrowed::new(
            game,
            [&mut max, &mut min],
            Some(self.side),
        ));
        let reply = replies.into_iter().flatten().next();
        reply.map_or_else(|| self.table.clone().choose(game), Ok)
    }

    fn parameters(&self) -> String {
        let Self { table, replies, side, expected } = self;
        let [positions, prepared] = [table, replies].map(GameTable::positions);
        format!("best reply for {side} in {prepared} of {positions} positions, worth {expected}")
    }
}
