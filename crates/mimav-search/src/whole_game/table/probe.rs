//! What a table says of one position.

use std::fmt;
use std::sync::Arc;

use mimav_core::{BadSetting, Bounds, Game, Outcome, Rational, Score, Side, TableKey, Turn};

use super::contents::{Chance, Contents, Ends};

/// The value and the best moves of every position of a game.
///
/// It is also a [`Player`](crate::Player) and an [`Evaluator`](mimav_core::Evaluator). Clones
/// share their contents, and so cost nothing.
///
/// A position that the table lacks gets `None`. So does one of another game: a game of another
/// type, or with other [`parameters`](Game::parameters).
#[derive(Clone, PartialEq)]
pub struct GameTable {
    pub(super) contents: Arc<Contents>,
    /// The [type](TableKey::game) of the game that the contents were made for or checked against.
    game: &'static str,
}

impl GameTable {
    pub(crate) fn new(contents: Contents, game: &'static str) -> Self {
        Self { contents: Arc::new(contents), game }
    }

    /// How many positions it holds, finished ones included. Images of one position count once.
    pub fn positions(&self) -> usize {
        self.contents.index.len()
    }

    /// The memory that it takes, apart from the digits of fractions.
    pub fn bytes(&self) -> usize {
        self.contents.bytes()
    }

    /// How far any value can be from the truth, and how far short of its value the table's play
    /// can fall. It is 0 without chance, and for exact tables.
    pub fn error_bound(&self) -> f64 {
        self.contents.chance.map_or(0.0, |chance| chance.error_bound)
    }

    /// The value with best play, from Max's view.
    ///
    /// Without chance it is a win with its distance, a payoff, or 0 for a draw. With chance it is
    /// the expected payoff, where a win counts as 1 and a loss as −1 unless other bounds were given.
    ///
    /// In a game whose rules [look at the past](Game::table_key), as those of chess do, there is
    /// no answer if they might turn it into a draw.
    pub fn value(&self, game: &impl Game) -> Option<Score> {
        let (row, key) = self.find(game)?;
        if key.past.is_some() && is_drawn(game) {
            return Some(Score::ZERO);
        }
        self.holds(row, &key).then(|| self.contents.score(row))
    }

    /// The plies within which the side that is ahead can force its win or payoff, against the
    /// longest resistance. There is none for a draw, or in a game with chance.
    pub fn distance(&self, game: &impl Game) -> Option<u32> {
        self.value(game).filter(|&value| value != Score::ZERO)?;
        self.contents.distance(self.find(game)?.0)
    }

    /// The chance that `side` wins with best play, in a game with chance that always ends in a
    /// win. Where there are draws or payoffs, ask for the [`value`](Self::value).
    pub fn win_probability(&self, game: &impl Game, side: Side) -> Option<f64> {
        let value = self.value(game)?;
        if let Some(winner) = value.winner() {
            return Some(f64::from(winner == side));
        }
        let [low, high] = self.contents.chance.filter(|chance| chance.ends == Ends::Wins)?.wins;
        let loss = if side == Side::Max { low } else { high };
        Some(((value.points()? - loss).abs() / (high - low)).min(1.0))
    }

    /// The [`value`](Self::value) as a fraction, if the table is exact. A win without chance is
    /// no number, and has none.
    pub fn exact_value(&self, game: &impl Game) -> Option<Rational> {
        let (row, _) = self.find(game)?;
        self.value(game)?.points().filter(|&points| points == self.contents.points(row))?;
        self.contents.fractions.get(self.contents.values.get(row) as usize).cloned()
    }

    /// The factor, and then the shift, that turn its points into those of an evaluator which counts
    /// a loss and a win as these bounds. They are 1 and 0 unless chance has averaged wins.
    ///
    /// # Errors
    /// If no factor and shift will do: the bounds are not stated, or they weigh wins against draws
    /// or payoffs otherwise than the bounds of the table did.
    pub fn rescaling(&self, bounds: &Bounds<f64>) -> Result<(f64, f64), BadSetting> {
        let Some(Chance { wins: [low, high], ends, .. }) = self.contents.chance else {
            return Ok((1.0, 0.0));
        };
        let wanted = [*bounds.low(), *bounds.high()];
        // Halved, so that the widest bounds do not overflow.
        let factor = (wanted[1] / 2.0 - wanted[0] / 2.0) / (high / 2.0 - low / 2.0);
        let shift = wanted[0] - low * factor;
        let fits = bounds.is_stated() && shift.is_finite();
        let keeps_draws = shift.abs() <= 4.0 * f64::EPSILON * wanted[0].abs();
        match ends {
            _ if ends == Ends::Payoffs || wanted == [low, high] => Ok((1.0, 0.0)),
            Ends::Wins if fits => Ok((factor, shift)),
            Ends::WinsAndDraws if fits && keeps_draws => Ok((factor, 0.0)),
            _ => {
                let name =
                    format_args!("for a table solved from {low} to {high}, the evaluator's range");
                let range = format!("{} to {}", wanted[0], wanted[1]);
                let range = if bounds.is_stated() { &range } else { "not stated" };
                Err(BadSetting::new(name, range, "the same: give both the same `bounds`"))
            }
        }
    }

    /// How `game` differs from the table's, in words that follow "the two differ in".
    pub(super) fn difference(&self, game: &impl Game) -> Option<String> {
        let (own, given) = (&self.contents.origin.fingerprint.parameters, game.parameters());
        if let Some(key) = game.table_key().filter(|key| key.game != self.game) {
            return Some(format!("their types: {} against {}", self.game, key.game));
        }
        (*own != given).then(|| format!("their parameters: {own:?} against {given:?}"))
    }

    /// The row of a position of this table's game, with its key.
    pub(super) fn find(&self, game: &impl Game) -> Option<(usize, TableKey)> {
        let parameters = &self.contents.origin.fingerprint.parameters;
        self.locate(game).filter(|_| game.parameters() == *parameters)
    }

    /// The same in a game whose parameters are known to be right, which saves writing them out.
    #[inline]
    pub(super) fn locate(&self, game: &impl Game) -> Option<(usize, TableKey)> {
        let key = game.table_key().filter(|key| key.game == self.game)?;
        Some((self.contents.index.row(key.key)?, key))
    }

    /// The same again, if the table has no chance.
    #[inline]
    pub(super) fn exact_row(&self, game: &impl Game) -> Option<(usize, TableKey)> {
        self.contents.chance.is_none().then(|| self.locate(game))?
    }

    /// Whether a row's value holds under the rules that look at the past. They only add draws, so
    /// a draw stays. Best play brings a win nearer with every ply, so it meets only quicker wins.
    pub(super) fn holds(&self, row: usize, key: &TableKey) -> bool {
        let contents = &*self.contents;
        let mut repeated = key.past.iter().flatten().filter_map(|&key| contents.index.row(key));
        let value = contents.score(row);
        match value.winner().zip(value.plies_to_win()) {
            Some((winner, plies)) => {
                let is_quicker = |other| winner.prefers(&contents.score(other), &value);
                plies <= key.plies_to_draw && !repeated.any(is_quicker)
            }
            None if value == Score::ZERO && contents.chance.is_none() => true,
            None => key.plies_to_draw == u32::MAX && repeated.next().is_none(),
        }
    }
}

pub(super) fn is_drawn(game: &impl Game) -> bool {
    game.turn() == Turn::Over(Outcome::Draw)
}

impl fmt::Debug for GameTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GameTable")
            .field("game", &self.game)
            .field("parameters", &self.contents.origin.fingerprint.parameters)
            .field("positions", &self.positions())
            .finish_non_exhaustive()
    }
}
