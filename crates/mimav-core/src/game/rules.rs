//! The trait that a user's game implements.

use std::fmt::Debug;
use std::iter;
use std::ops::RangeInclusive;

use crate::{Banked, GameError, Rational, Score, Side, TableKey, Turn};

/// A position of a two-player, zero-sum game of perfect information, with or without chance.
///
/// Four methods are required. A player may move several times in a row. Every move, a throw of
/// the dice included, counts as one *ply*. [`check_game`](crate::check_game) tests an
/// implementation; if undoing a move is awkward, implement [`State`](crate::State) instead.
///
/// ```
/// use mimav_core::{Game, Outcome, Side, Turn, check_game};
///
/// /// Take one to three matches. Whoever takes the last one loses.
/// struct Matches { left: u8, mover: Side }
///
/// impl Game for Matches {
///     type Move = u8;
///
///     fn turn(&self) -> Turn {
///         if self.left == 0 { Turn::Over(Outcome::Win(self.mover)) } else { self.mover.into() }
///     }
///     fn moves(&self) -> impl Iterator<Item = u8> + use<> {
///         1..=self.left.min(3)
///     }
///     fn play(&mut self, taken: &u8) {
///         *self = Self { left: self.left - taken, mover: self.mover.opponent() };
///     }
///     fn undo(&mut self, taken: &u8) {
///         *self = Self { left: self.left + taken, mover: self.mover.opponent() };
///     }
/// }
///
/// check_game(&mut Matches { left: 7, mover: Side::Max }, 1)?;
/// # Ok::<(), mimav_core::CheckError>(())
/// ```
pub trait Game {
    /// A player's choice, or an outcome of chance.
    type Move: Clone + PartialEq + Debug;

    /// Who acts now, or how the game ended.
    fn turn(&self) -> Turn;

    /// The legal moves: from one to [`MAX_MOVES`](crate::MAX_MOVES), each once, and in the same
    /// order every time.
    ///
    /// It is not called on a finished position. The iterator must not borrow the position,
    /// because moves are played while it runs; `+ use<>` on the return type says so.
    fn moves(&self) -> impl Iterator<Item = Self::Move> + use<Self>;

    /// Plays one of [`moves`](Self::moves). [`try_play`](Self::try_play) checks that it is one.
    fn play(&mut self, mv: &Self::Move);

    /// Takes back `mv`, the last move played.
    fn undo(&mut self, mv: &Self::Move);

    /// How likely chance is to draw `mv`, relative to the position's other moves.
    ///
    /// A move of weight 0 never happens. A position's weights add up to between 1 and `u64::MAX`.
    #[inline]
    fn weight(&self, _mv: &Self::Move) -> u64 {
        1
    }

    /// A number that identifies the position, whose turn it is included.
    ///
    /// It need not look random. Without a key, search uses no table and sees no repetition.
    #[inline]
    fn key(&self) -> Option<u64> {
        None
    }

    /// A digest of whatever in the past can change the outcome, yet is left out of the
    /// [`key`](Self::key) so that transpositions and repetitions are seen.
    ///
    /// In chess that is the set of positions that have occurred twice, since a return to one of
    /// them draws. A searcher that keeps its table trusts it only while this stays the same.
    #[inline]
    fn history_key(&self) -> u64 {
        0
    }

    /// The parameters that tell this game from others of its type, in words, such as `Pig to 100`.
    ///
    /// They are stored with results, which then refuse to be used with other parameters. So the
    /// text must be the same in every position, and should stay the same in later releases.
    fn parameters(&self) -> String {
        String::new()
    }

    /// The payoff of a finished position, where [`Outcome::Payoff`](crate::Outcome::Payoff) had
    /// to round it. Otherwise exact searches read that `f64` as its shortest decimal.
    fn exact_payoff(&self) -> Option<Rational> {
        None
    }

    /// Hint: how promising `mv` is for the player who makes it. Higher is tried earlier.
    #[inline]
    fn priority(&self, _mv: &Self::Move) -> i32 {
        0
    }

    /// Hint: a small number that is the same for "the same move" in different positions, such as
    /// its target square. Search uses it to remember which moves tend to be good.
    #[inline]
    fn move_id(&self, _mv: &Self::Move) -> Option<u16> {
        None
    }

    /// Hint: whether `mv` upsets the estimate at once, as a capture does. Quiescence search
    /// follows such moves past the horizon, so a run of them should end soon.
    #[inline]
    fn is_tactical(&self, _mv: &Self::Move) -> bool {
        false
    }

    /// Hint: whether the player to move must answer a threat, as in check, so that the position's
    /// estimate cannot be trusted.
    #[inline]
    fn is_threatened(&self) -> bool {
        false
    }

    /// Hint for solvers: the [`moves`](Self::moves), without those that a quick test rules out.
    ///
    /// If a move wins at once, it may be the only one listed. Otherwise a move may be left out
    /// only if the opponent can answer it by winning at once. A best move must remain.
    #[inline]
    fn sensible_moves(&self) -> impl Iterator<Item = Self::Move> + use<Self> {
        self.moves()
    }

    /// Hint for solvers: legal moves that leave the opponent a single
    /// [sensible](Self::sensible_moves) reply, the most promising first. Proof search strings
    /// them together into forced wins. The list need not be complete.
    #[inline]
    fn forcing_moves(&self) -> impl Iterator<Item = Self::Move> + use<Self> {
        iter::empty()
    }

    /// Hint for solvers: a range that is certain to hold the exact value of this unfinished
    /// position, with wins counted in plies from here.
    ///
    /// If Max cannot win, for example, the range ends at [`Score::ZERO`]. A solver believes it,
    /// so a wrong range gives wrong answers.
    #[inline]
    fn known_value(&self) -> RangeInclusive<Score> {
        Score::win(Side::Min, 1)..=Score::win(Side::Max, 1)
    }

    /// Hint for solvers: about how many more plies the game can last, such as the number of empty
    /// squares. Near the end a solver then saves the cost of its table and of sorting moves.
    ///
    /// The number affects only speed. But to give one is to promise that no position comes back.
    #[inline]
    fn plies_left(&self) -> Option<u32> {
        None
    }

    /// Hint for solvers, in a game that adds up whole points as it goes: the points that are scored
    /// already, and a key for what is left to play for. Positions that differ only in their score
    /// are then searched once. It counts only beside [`plies_left`](Self::plies_left).
    #[inline]
    fn banked(&self) -> Option<Banked> {
        None
    }

    /// The game's symmetries: a key that a position may share with its mirror images and
    /// rotations, and with no other. Proofs deal with such positions once, and rely on it.
    #[inline]
    fn canonical_key(&self) -> Option<u128> {
        self.key().map(u128::from)
    }

    /// Where a table of a whole game keeps this position, if one can.
    ///
    /// Only a game whose rules look at the past needs this method. It can then name a simpler
    /// game without those rules, as chess names its endings, and use that game's tables.
    #[inline]
    fn table_key(&self) -> Option<TableKey> {
        self.canonical_key().filter(|_| self.history_key() == 0).map(TableKey::of::<Self>)
    }

    /// A legal move in the game's notation, without white space.
    fn format_move(&self, mv: &Self::Move) -> String {
        default_name(mv)
    }

    /// The legal move that [`format_move`](Self::format_move) writes as `text`. Letter case
    /// matters only where it tells two moves apart.
    ///
    /// # Errors
    /// If `text` names no legal move.
    fn parse_move(&self, text: &str) -> Result<Self::Move, GameError> {
        let text = text.trim();
        if self.turn().outcome().is_some() {
            return Err(GameError::AlreadyOver { text: text.to_owned() });
        }
        let exact = self.moves().find(|mv| self.format_move(mv) == text);
        exact
            .or_else(|| self.moves().find(|mv| self.format_move(mv).eq_ignore_ascii_case(text)))
            .ok_or_else(|| GameError::IllegalMove { text: text.to_owned() })
    }

    /// Plays `mv` if it is legal. Checking a proof is much quicker in a game that can tell that
    /// without listing its moves.
    ///
    /// # Errors
    /// If it is not; the position is then unchanged.
    fn try_play(&mut self, mv: &Self::Move) -> Result<(), GameError> {
        let is_over = self.turn().outcome().is_some();
        if is_over || !self.moves().any(|legal| legal == *mv) {
            return Err(GameError::refusing(mv, is_over));
        }
        self.play(mv);
        Ok(())
    }
}

/// The name of a move in a game that has no notation of its own.
pub(super) fn default_name(mv: &impl Debug) -> String {
    format!("{mv:?}").split_whitespace().collect()
}
