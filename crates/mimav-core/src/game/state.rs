//! Games in which a move makes a new position, instead of changing the old one.

use std::fmt::Debug;
use std::ops::{Deref, RangeInclusive};
use std::{iter, mem};

use crate::game::rules::default_name;
use crate::{Banked, Game, Rational, Score, Side, Turn};

/// A position that is copied rather than undone. [`Copying`] makes a [`Game`] of it, and the
/// methods mean what they mean there.
///
/// ```
/// use mimav_core::{Copying, Outcome, Side, State, Turn, check_game};
///
/// struct Matches { left: u8, mover: Side }
///
/// impl State for Matches {
///     type Move = u8;
///
///     fn turn(&self) -> Turn {
///         if self.left == 0 { Turn::Over(Outcome::Win(self.mover)) } else { self.mover.into() }
///     }
///     fn moves(&self) -> impl Iterator<Item = u8> + use<> {
///         1..=self.left.min(3)
///     }
///     fn after(&self, taken: &u8) -> Self {
///         Self { left: self.left - taken, mover: self.mover.opponent() }
///     }
/// }
///
/// check_game(&mut Copying::new(Matches { left: 7, mover: Side::Max }), 1)?;
/// # Ok::<(), mimav_core::CheckError>(())
/// ```
pub trait State {
    /// See [`Game::Move`].
    type Move: Clone + PartialEq + Debug;

    /// See [`Game::turn`].
    fn turn(&self) -> Turn;

    /// See [`Game::moves`].
    fn moves(&self) -> impl Iterator<Item = Self::Move> + use<Self>;

    /// The position that a legal move leads to.
    #[must_use]
    fn after(&self, mv: &Self::Move) -> Self;

    /// See [`Game::weight`].
    fn weight(&self, _mv: &Self::Move) -> u64 {
        1
    }

    /// See [`Game::key`].
    fn key(&self) -> Option<u64> {
        None
    }

    /// See [`Game::history_key`].
    fn history_key(&self) -> u64 {
        0
    }

    /// See [`Game::parameters`].
    fn parameters(&self) -> String {
        String::new()
    }

    /// See [`Game::exact_payoff`].
    fn exact_payoff(&self) -> Option<Rational> {
        None
    }

    /// See [`Game::priority`].
    fn priority(&self, _mv: &Self::Move) -> i32 {
        0
    }

    /// See [`Game::move_id`].
    fn move_id(&self, _mv: &Self::Move) -> Option<u16> {
        None
    }

    /// See [`Game::is_tactical`].
    fn is_tactical(&self, _mv: &Self::Move) -> bool {
        false
    }

    /// See [`Game::is_threatened`].
    fn is_threatened(&self) -> bool {
        false
    }

    /// See [`Game::sensible_moves`].
    fn sensible_moves(&self) -> impl Iterator<Item = Self::Move> + use<Self> {
        self.moves()
    }

    /// See [`Game::forcing_moves`].
    fn forcing_moves(&self) -> impl Iterator<Item = Self::Move> + use<Self> {
        iter::empty()
    }

    /// See [`Game::known_value`].
    fn known_value(&self) -> RangeInclusive<Score> {
        Score::win(Side::Min, 1)..=Score::win(Side::Max, 1)
    }

    /// See [`Game::plies_left`].
    fn plies_left(&self) -> Option<u32> {
        None
    }

    /// See [`Game::banked`].
    fn banked(&self) -> Option<Banked> {
        None
    }

    /// See [`Game::canonical_key`].
    fn canonical_key(&self) -> Option<u128> {
        self.key().map(u128::from)
    }

    /// See [`Game::format_move`].
    fn format_move(&self, mv: &Self::Move) -> String {
        default_name(mv)
    }
}

/// A [`State`] with the positions that led to it, which makes it a [`Game`]. It dereferences to
/// the current position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Copying<S> {
    current: S,
    earlier: Vec<S>,
}

impl<S> Copying<S> {
    /// Starts a game at `state`.
    pub fn new(state: S) -> Self {
        Self { current: state, earlier: Vec::new() }
    }
}

impl<S> Deref for Copying<S> {
    type Target = S;

    fn deref(&self) -> &S {
        &self.current
    }
}

impl<S: State> Game for Copying<S> {
    type Move = S::Move;

    fn turn(&self) -> Turn {
        self.current.turn()
    }

    fn moves(&self) -> impl Iterator<Item = S::Move> + use<S> {
        self.current.moves()
    }

    fn play(&mut self, mv: &S::Move) {
        let next = self.current.after(mv);
        self.earlier.push(mem::replace(&mut self.current, next));
    }

    fn undo(&mut self, _mv: &S::Move) {
        if let Some(previous) = self.earlier.pop() {
            self.current = previous;
        }
    }

    fn weight(&self, mv: &S::Move) -> u64 {
        self.current.weight(mv)
    }

    fn key(&self) -> Option<u64> {
        self.current.key()
    }

    fn history_key(&self) -> u64 {
        self.current.history_key()
    }

    fn parameters(&self) -> String {
        self.current.parameters()
    }

    fn exact_payoff(&self) -> Option<Rational> {
        self.current.exact_payoff()
    }

    fn priority(&self, mv: &S::Move) -> i32 {
        self.current.priority(mv)
    }

    fn move_id(&self, mv: &S::Move) -> Option<u16> {
        self.current.move_id(mv)
    }

    fn is_tactical(&self, mv: &S::Move) -> bool {
        self.current.is_tactical(mv)
    }

    fn is_threatened(&self) -> bool {
        self.current.is_threatened()
    }

    fn sensible_moves(&self) -> impl Iterator<Item = S::Move> + use<S> {
        self.current.sensible_moves()
    }

    fn forcing_moves(&self) -> impl Iterator<Item = S::Move> + use<S> {
        self.current.forcing_moves()
    }

    fn known_value(&self) -> RangeInclusive<Score> {
        self.current.known_value()
    }

    fn plies_left(&self) -> Option<u32> {
        self.current.plies_left()
    }

    fn banked(&self) -> Option<Banked> {
        self.current.banked()
    }

    fn canonical_key(&self) -> Option<u128> {
        self.current.canonical_key()
    }

    fn format_move(&self, mv: &S::Move) -> String {
        self.current.format_move(mv)
    }
}
