//! A table as the endgame knowledge of a search.

use std::ops::{Deref, RangeInclusive};

use mimav_core::{
    BadSetting, Banked, Bounds, Evaluator, Game, GameError, Rational, Score, TableKey, Turn, Value,
};

use super::error::TableError;
use super::player::estimate_of_win;
use super::probe::GameTable;

/// A game together with the table of its endgames, for the engine and the solvers.
///
/// It plays like the game, and dereferences to it. But where the table has a position, the table
/// gives its [`known_value`](Game::known_value), so a search that reaches it has the exact value
/// and distance. The values of a table with chance are not exact, and so reach a search only
/// through the [`evaluator`](Self::evaluator).
///
/// ```
/// use mimav_games::tic_tac_toe::TicTacToe;
/// use mimav_search::engine::Engine;
/// use mimav_search::whole_game::{WholeGame, WithTable};
/// use mimav_search::Limits;
/// use mimav_tree::{Constant, Game, Score, Side};
///
/// let mut game = TicTacToe::new();
/// let table = WholeGame::new().solve(&mut game)?;
/// for cell in ["1", "2"] {
///     game.play(&game.parse_move(cell)?);
/// }
/// let mut game = WithTable::new(game, &table)?;
/// let mut engine = Engine::new(game.evaluator(Constant(Score::ZERO))?).limits(Limits::new().depth(1));
/// assert_eq!(engine.search(&mut game)?.value, Score::win(Side::Max, 5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct WithTable<G> {
    game: G,
    table: GameTable,
}

impl<G: Game> WithTable<G> {
    /// Gives `game` the table. The table need not have its present position.
    ///
    /// # Errors
    /// If the table was made for a game of another type, or with other parameters.
    pub fn new(game: G, table: &GameTable) -> Result<Self, TableError> {
        match table.difference(&game) {
            Some(difference) => Err(TableError::OtherGame { difference }),
            None => Ok(Self { game, table: table.clone() }),
        }
    }

    /// The evaluator that takes the table's value where there is one, and otherwise asks
    /// `evaluator`. It has the bounds of `evaluator`, and counts wins as their ends.
    ///
    /// # Errors
    /// If the table's values cannot be [brought to those bounds](GameTable::rescaling).
    pub fn evaluator<E: Evaluator<G>>(&self, evaluator: E) -> Result<TableFirst<E>, BadSetting> {
        let rescaling = self.table.rescaling(&evaluator.bounds().convert())?;
        Ok(TableFirst { table: self.table.clone(), rescaling, evaluator })
    }

    /// The game alone, in its present position.
    pub fn into_inner(self) -> G {
        self.game
    }
}

impl<G> Deref for WithTable<G> {
    type Target = G;

    fn deref(&self) -> &G {
        &self.game
    }
}

impl<G: Game + Clone> Game for WithTable<G> {
    type Move = G::Move;

    /// The table's value. Where rules that look at the past might turn that into a draw, it is
    /// the range between the two.
    #[inline]
    fn known_value(&self) -> RangeInclusive<Score> {
        let own = self.game.known_value();
        let Some((row, key)) = self.table.exact_row(&self.game) else { return own };
        let value = self.table.contents.score(row);
        if self.table.holds(row, &key) {
            return value..=value;
        }
        value.min(Score::ZERO).max(*own.start())..=value.max(Score::ZERO).min(*own.end())
    }

    /// The table's best moves come first. So a search follows one line through the table, and of
    /// the moves that keep a payoff it takes one that brings it nearer.
    #[inline]
    fn priority(&self, mv: &G::Move) -> i32 {
        let is_best = self.table.exact_row(&self.game).is_some_and(|(row, _)| {
            let mut next = self.game.clone();
            next.play(mv);
            self.table.exact_row(&next).is_some_and(|(to, _)| self.table.contents.follows(row, to))
        });
        if is_best { i32::MAX } else { self.game.priority(mv) }
    }

    #[inline]
    fn turn(&self) -> Turn {
        self.game.turn()
    }

    #[inline]
    fn moves(&self) -> impl Iterator<Item = G::Move> + use<G> {
        self.game.moves()
    }

    #[inline]
    fn play(&mut self, mv: &G::Move) {
        self.game.play(mv);
    }

    #[inline]
    fn undo(&mut self, mv: &G::Move) {
        self.game.undo(mv);
    }

    #[inline]
    fn weight(&self, mv: &G::Move) -> u64 {
        self.game.weight(mv)
    }

    #[inline]
    fn key(&self) -> Option<u64> {
        self.game.key()
    }

    #[inline]
    fn history_key(&self) -> u64 {
        self.game.history_key()
    }

    fn parameters(&self) -> String {
        self.game.parameters()
    }

    fn exact_payoff(&self) -> Option<Rational> {
        self.game.exact_payoff()
    }

    #[inline]
    fn move_id(&self, mv: &G::Move) -> Option<u16> {
        self.game.move_id(mv)
    }

    #[inline]
    fn is_tactical(&self, mv: &G::Move) -> bool {
        self.game.is_tactical(mv)
    }

    #[inline]
    fn is_threatened(&self) -> bool {
        self.game.is_threatened()
    }

    #[inline]
    fn sensible_moves(&self) -> impl Iterator<Item = G::Move> + use<G> {
        self.game.sensible_moves()
    }

    #[inline]
    fn forcing_moves(&self) -> impl Iterator<Item = G::Move> + use<G> {
        self.game.forcing_moves()
    }

    #[inline]
    fn plies_left(&self) -> Option<u32> {
        self.game.plies_left()
    }

    #[inline]
    fn banked(&self) -> Option<Banked> {
        self.game.banked()
    }

    #[inline]
    fn canonical_key(&self) -> Option<u128> {
        self.game.canonical_key()
    }

    #[inline]
    fn table_key(&self) -> Option<TableKey> {
        self.game.table_key()
    }

    fn format_move(&self, mv: &G::Move) -> String {
        self.game.format_move(mv)
    }

    fn parse_move(&self, text: &str) -> Result<G::Move, GameError> {
        self.game.parse_move(text)
    }
}

/// An evaluator that asks a table first, made by [`WithTable::evaluator`].
#[derive(Clone, Debug)]
pub struct TableFirst<E> {
    table: GameTable,
    rescaling: (f64, f64),
    evaluator: E,
}

impl<G: Game, E: Evaluator<G>> Evaluator<WithTable<G>> for TableFirst<E> {
    type Value = E::Value;

    #[inline]
    fn evaluate(&self, WithTable { game, .. }: &WithTable<G>) -> E::Value {
        let Some((row, _)) = self.table.locate(game) else { return self.evaluator.evaluate(game) };
        let (value, (factor, shift)) = (self.table.contents.score(row), self.rescaling);
        let bounds = self.evaluator.bounds();
        let win = estimate_of_win(value, [bounds.low().as_f64(), bounds.high().as_f64()]);
        Value::nearest(win.unwrap_or(value.as_f64() * factor + shift))
    }

    #[inline]
    fn bounds(&self) -> Bounds<E::Value> {
        self.evaluator.bounds()
    }

    fn parameters(&self) -> String {
        format!("{}, or else {:?}", self.table.description(), self.evaluator.parameters())
    }
}
