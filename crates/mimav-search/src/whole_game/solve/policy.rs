//! A game in which a side's way of playing is known, so that its moves are like throws of a die.

use std::cell::RefCell;

use mimav_core::{Game, GameError, Rational, Side, Turn, list_moves};
use rustc_hash::FxHashMap;

use super::error::WholeGameError;
use crate::common::Walk;
use crate::error::SearchError;

/// A way of playing, as a function that lists the moves which it might make in a position.
///
/// Each listed move is equally likely, so a move that is listed twice is twice as likely. The list
/// must depend on the position alone, and the position must be left as it was.
///
/// | Player | Policy |
/// |---|---|
/// | at random | `\|game\| Ok(game.moves().collect())` |
/// | a searcher | `\|game\| Ok(vec![searcher.choose(game)?])` |
/// | perfect | `\|game\| Ok(table.best_moves(game).ok_or(GameError::NotInTable)?)` |
pub trait Policy<G: Game>: FnMut(&mut G) -> Result<Vec<G::Move>, SearchError> {}

impl<G: Game, F: FnMut(&mut G) -> Result<Vec<G::Move>, SearchError>> Policy<G> for F {}

/// `game`, with each player's moves narrowed down to those of a policy.
///
/// Images of a position are kept apart, since a policy need not treat them alike.
pub(super) struct Narrowed<'a, G: Game> {
    /// A policy looks ahead, which [`Game::moves`] otherwise cannot.
    game: RefCell<&'a mut G>,
    /// For Max and for Min.
    policies: RefCell<[&'a mut dyn Policy<G>; 2]>,
    /// The side that chooses among its policy's moves. For any other, chance does.
    chooser: Option<Side>,
    /// By key, the positions in which a policy has failed. They seem to have no moves.
    failures: RefCell<FxHashMap<Option<u64>, SearchError>>,
}

impl<'a, G: Game> Narrowed<'a, G> {
    pub(super) fn new(
        game: &'a mut G,
        policies: [&'a mut dyn Policy<G>; 2],
        chooser: Option<Side>,
    ) -> Self {
        let (game, policies) = (RefCell::new(game), RefCell::new(policies));
        Self { game, policies, chooser, failures: RefCell::default() }
    }

    /// The policy's own error, if `error` is about a position in which it has failed.
    pub(super) fn explain(self, error: WholeGameError) -> WholeGameError {
        let WholeGameError::Game { line, .. } = &error else { return error };
        let mut walk = Walk::<G>::unlimited(self.game.into_inner());
        for name in line {
            let mv = walk.game.moves().find(|mv| walk.game.format_move(mv) == *name);
            mv.into_iter().for_each(|mv| walk.play(mv));
        }
        match self.failures.into_inner().remove(&walk.game.key()) {
            Some(cause) => WholeGameError::Policy { line: line.clone(), cause },
            None => error,
        }
    }

    fn moves_of(&self, side: Side) -> Result<Vec<G::Move>, SearchError> {
        let game = &mut **self.game.borrow_mut();
        let (legal, listed) =
            (list_moves(game.moves())?, self.policies.borrow_mut()[side as usize](game)?);
        // Most policies keep the game's order, so each search begins where the last one ended.
        listed.iter().try_fold(0, |from, mv| {
            let found = (from..legal.len()).chain(0..from).find(|&index| legal[index] == *mv);
            found.ok_or_else(|| GameError::IllegalMove { text: format!("{mv:?}") })
        })?;
        Ok(list_moves(listed.into_iter())?)
    }
}

impl<'a, G: Game> Game for Narrowed<'a, G> {
    type Move = G::Move;

    fn turn(&self) -> Turn {
        let turn = self.game.borrow().turn();
        if turn.side().is_some_and(|side| Some(side) != self.chooser) { Turn::Chance } else { turn }
    }

    fn moves(&self) -> impl Iterator<Item = G::Move> + use<'a, G> {
        let mover = self.game.borrow().turn().side();
        let narrowed = mover.map(|side| {
            self.moves_of(side).unwrap_or_else(|cause| {
                self.failures.borrow_mut().insert(self.key(), cause);
                Vec::new()
            })
        });
        let outcomes = mover.is_none().then(|| self.game.borrow().moves());
        narrowed.into_iter().flatten().chain(outcomes.into_iter().flatten())
    }

    fn play(&mut self, mv: &G::Move) {
        self.game.get_mut().play(mv);
    }

    fn undo(&mut self, mv: &G::Move) {
        self.game.get_mut().undo(mv);
    }

    fn weight(&self, mv: &G::Move) -> u64 {
        let game = self.game.borrow();
        if game.turn() == Turn::Chance { game.weight(mv) } else { 1 }
    }

    fn key(&self) -> Option<u64> {
        self.game.borrow().key()
    }

    fn history_key(&self) -> u64 {
        self.game.borrow().history_key()
    }

    fn parameters(&self) -> String {
        self.game.borrow().parameters()
    }

    fn exact_payoff(&self) -> Option<Rational> {
        self.game.borrow().exact_payoff()
    }

    fn format_move(&self, mv: &G::Move) -> String {
        self.game.borrow().format_move(mv)
    }
}
