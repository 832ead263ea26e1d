//! What every algorithm does at a node, apart from choosing what to search.
//!
//! Inlining is forced only in optimised builds; in others it would just swell the stack frames.

use std::ops::{Deref, DerefMut};

use mimav_core::{Bounds, Evaluator, Game, GameError, Limits, Side, Turn, Value};

use super::observer::Observer;
use crate::common::{Budget, Halt, PrincipalVariation, Step, Walk, possible_outcomes};
use crate::error::MAX_DEPTH;

/// What a position is to the search.
pub(super) enum Node<V> {
    Leaf(V),
    Choice(Side),
    Chance,
}

/// The state of one depth-first search. It dereferences to its [`Walk`].
pub(super) struct Traversal<'a, G: Game, E: Evaluator<G>, O> {
    walk: Walk<'a, G>,
    pub(super) bounds: Bounds<E::Value>,
    /// The ply at which positions are estimated.
    pub(super) horizon: u32,
    /// The leaves at the horizon.
    pub(super) estimated: u64,
    /// The leaves at which the game is over, and the greatest ply of one.
    pub(super) finished: u64,
    pub(super) longest_game: u32,
    evaluator: &'a E,
    observer: &'a mut O,
    /// Whether each leaf must be played, for the observer to see or the budget to count.
    pub(super) is_observed: bool,
    /// Whether a mean has been taken, so that values may be rounded.
    pub(super) has_chance: bool,
    pub(super) pv: PrincipalVariation<G::Move>,
}

impl<'a, G: Game, E: Evaluator<G>, O> Deref for Traversal<'a, G, E, O> {
    type Target = Walk<'a, G>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.walk
    }
}

impl<G: Game, E: Evaluator<G>, O> DerefMut for Traversal<'_, G, E, O> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.walk
    }
}

impl<'a, G: Game, E: Evaluator<G>, O: Observer<G, E::Value>> Traversal<'a, G, E, O> {
    pub(super) fn new(
        game: &'a mut G,
        evaluator: &'a E,
        observer: &'a mut O,
        limits: &Limits,
    ) -> Self {
        let budget = Budget::start(limits).paced(game, evaluator);
        Self {
            walk: Walk::new(game, budget),
            bounds: evaluator.bounds(),
            horizon: limits.depth.unwrap_or(u32::MAX),
            estimated: 0,
            finished: 0,
            longest_game: 0,
            evaluator,
            observer,
            is_observed: limits.evaluations.is_some(),
            has_chance: false,
            pv: PrincipalVariation::new(),
        }
    }

    /// Counts the current position, and scores it if it is a leaf.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn enter(&mut self, ply: u32) -> Step<Node<E::Value>> {
        self.visit(ply)?;
        match self.game.turn() {
            turn @ Turn::Over(_) => self.score(turn, ply).map(Node::Leaf),
            turn if ply == self.horizon => self.score(turn, ply).map(Node::Leaf),
            turn => self.open_line(ply).map(|()| turn.side().map_or(Node::Chance, Node::Choice)),
        }
    }

    #[inline]
    fn visit(&mut self, ply: u32) -> Step<()> {
        self.walk.visit().map(|()| self.observer.visit(self.walk.game, ply))
    }

    #[inline]
    fn score(&mut self, turn: Turn, ply: u32) -> Step<E::Value> {
        let value = if let Turn::Over(_) = turn {
            self.finished += 1;
            self.longest_game = self.longest_game.max(ply);
            self.pv.clear(ply);
            self.static_value()?
        } else {
            self.walk.count_evaluation()?;
            self.estimated += 1;
            self.walk.check(self.evaluator.estimate(self.walk.game))?
        };
        self.observer.leaf(self.walk.game, ply, &value);
        Ok(value)
    }

    /// The outcome or the estimate of the current position, which is not counted as a leaf.
    pub(super) fn static_value(&mut self) -> Step<E::Value> {
        self.walk.static_value(self.evaluator)
    }

    /// The value after `mv`, which leads to the horizon at `ply`.
    #[inline(never)]
    pub(super) fn play_leaf(&mut self, mv: G::Move, ply: u32) -> Step<E::Value> {
        self.after(&mv, |walk| walk.visit(ply).and_then(|()| walk.score(walk.game.turn(), ply)))
    }

    /// The estimate after `mv`, if the evaluator knows it without the move being played. The leaf
    /// is left to [`count_estimates`](Self::count_estimates).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn estimate_in_place(&self, mv: &G::Move) -> Option<E::Value> {
        if self.is_observed {
            return None;
        }
        let value = self.evaluator.evaluate_after(self.game, mv).filter(Value::is_plain)?;
        Some(self.evaluator.bounds().clamp(value))
    }

    #[inline]
    pub(super) fn count_estimates(&mut self, leaves: u64) -> Step<()> {
        self.budget.take_nodes(leaves).then(|| self.estimated += leaves).ok_or(Halt)
    }

    /// The value after `mv`, at `ply`: that of a leaf at the horizon, and otherwise by `search`.
    #[inline]
    pub(super) fn child(
        &mut self,
        mv: &G::Move,
        ply: u32,
        search: impl FnOnce(&mut Self) -> Step<E::Value>,
    ) -> Step<E::Value> {
        if ply < self.horizon { self.after(mv, search) } else { self.leaf(mv, ply) }
    }

    #[inline]
    fn leaf(&mut self, mv: &G::Move, ply: u32) -> Step<E::Value> {
        match self.estimate_in_place(mv) {
            Some(value) => self.count_estimates(1).and(Ok(value)),
            None => self.play_leaf(mv.clone(), ply),
        }
    }

    /// Runs `search` on the position after `mv`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn after<T>(
        &mut self,
        mv: &G::Move,
        search: impl FnOnce(&mut Self) -> Step<T>,
    ) -> Step<T> {
        self.walk.play(mv.clone());
        let found = search(self);
        if found.is_ok() {
            self.walk.undo();
        }
        found
    }

    /// The mean over a chance node's possible outcomes, each valued by `search`.
    pub(super) fn expectation(
        &mut self,
        mut search: impl FnMut(&mut Self) -> Step<E::Value>,
    ) -> Step<E::Value> {
        let mut outcomes = Vec::new();
        for (mv, weight) in self.possible_outcomes()? {
            outcomes.push((weight, self.after(&mv, &mut search)?));
        }
        self.average(&outcomes)
    }

    /// The moves of a chance node that can happen, with their weights.
    pub(super) fn possible_outcomes(&mut self) -> Step<Vec<(G::Move, u64)>> {
        self.walk.check(possible_outcomes(self.walk.game))
    }

    pub(super) fn average(&mut self, outcomes: &[(u64, E::Value)]) -> Step<E::Value> {
        self.has_chance = true;
        self.walk.check(Value::average(outcomes, &self.bounds))
    }

    /// What was found among a position's moves; nothing means that it has none.
    #[inline]
    pub(super) fn require_move<T>(&mut self, found: Option<T>) -> Step<T> {
        found.ok_or_else(|| self.fail(GameError::NoMoves))
    }

    #[inline]
    pub(super) fn cutoff(&mut self, ply: u32, mv: &G::Move) {
        self.observer.cutoff(self.walk.game, ply, mv);
    }

    /// Whether a later move's `value` beats the `best` only by the rounding of a mean. The earlier
    /// move then stays the best, so that the unit of the payoffs cannot decide between them.
    #[inline]
    pub(super) fn is_tie(&self, value: &E::Value, best: &E::Value) -> bool {
        self.has_chance && value.is_within_rounding(best)
    }

    #[inline]
    fn open_line(&mut self, ply: u32) -> Step<()> {
        self.pv.clear(ply);
        if ply < MAX_DEPTH { Ok(()) } else { Err(self.fail_too_deep()) }
    }
}
