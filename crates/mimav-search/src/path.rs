//! The moves from a search's root to the position at hand.

use mimav_tree::{Evaluator, Game, GameError, Value};

use crate::SearchError;

/// A game with the moves played on it, which are taken back when the path is dropped.
pub(crate) struct Path<'a, G: Game> {
    game: &'a mut G,
    moves: Vec<G::Move>,
}

impl<'a, G: Game> Path<'a, G> {
    pub(crate) fn new(game: &'a mut G) -> Self {
        Self { game, moves: Vec::new() }
    }

    pub(crate) fn game(&self) -> &G {
        self.game
    }

    pub(crate) fn ply(&self) -> u32 {
        self.moves.len() as u32
    }

    #[inline]
    pub(crate) fn play(&mut self, mv: G::Move) {
        self.game.play(&mv);
        self.moves.push(mv);
    }

    /// Takes the last move back, and returns it.
    #[inline]
    pub(crate) fn undo(&mut self) -> Option<G::Move> {
        self.moves.pop().inspect(|mv| self.game.undo(mv))
    }

    pub(crate) fn return_to_root(&mut self) {
        while self.undo().is_some() {}
    }

    /// The error for a fault in the position at hand. The path returns to the root.
    #[cold]
    pub(crate) fn locate(&mut self, cause: GameError) -> SearchError {
        let mut line = Vec::new();
        while let Some(mv) = self.undo() {
            line.push(self.game.format_move(&mv));
        }
        line.reverse();
        SearchError::Game { line, cause }
    }
}

impl<G: Game> Drop for Path<'_, G> {
    fn drop(&mut self) {
        // A game that has panicked may panic again, which would abort the program.
        if !std::thread::panicking() {
            self.return_to_root();
        }
    }
}

/// The outcome of a position that lies `ply` moves below the root, or else its estimate.
#[inline]
pub(crate) fn static_value<G: Game, E: Evaluator<G>>(
    game: &G,
    evaluator: &E,
    ply: u32,
) -> Result<E::Value, GameError> {
    match game.turn().outcome() {
        Some(outcome) => Value::of_outcome(game, outcome, ply, &evaluator.bounds()),
        None => evaluator.estimate(game),
    }
}
