//! Games in which a move makes a new position, instead of changing the old one.

use std::fmt::Debug;
use std::mem;
use std::ops::Deref;

use crate::{Game, Turn};

/// A position that is copied rather than undone. [`Copying`] makes a [`Game`] of it, and the
/// methods mean what they mean there.
///
/// ```
/// use mimav_tree::{Copying, Outcome, Side, State, Turn, check_game};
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
/// # Ok::<(), mimav_tree::CheckError>(())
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
}
