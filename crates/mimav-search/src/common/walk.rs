//! Stepping through a game from a search's root.

use mimav_core::{Assessment, Evaluator, Game, GameError, Limits, MAX_MOVES, Value};

use super::budget::Budget;
use crate::error::SearchError;

/// The search must unwind. The reason stays in the [`Walk`], so that results fit in registers: it
/// is the walk's error if it has one, and otherwise the budget is spent.
#[derive(Debug)]
pub(crate) struct Halt;

pub(crate) type Step<T> = Result<T, Halt>;

/// A game with the moves that a search has played on it. They are taken back when the walk is
/// finished or dropped, so a search that halts need not undo anything.
pub(crate) struct Walk<'a, G: Game, E = SearchError> {
    pub(crate) game: &'a mut G,
    pub(crate) budget: Budget,
    line: Vec<G::Move>,
    /// The key and the ply of each position on the line that is watched for repetition.
    watched: Vec<(u64, u32)>,
    error: Option<E>,
}

impl<'a, G: Game, E> Walk<'a, G, E> {
    pub(crate) fn new(game: &'a mut G, budget: Budget) -> Self {
        Self { game, budget, line: Vec::new(), watched: Vec::new(), error: None }
    }

    /// A walk that is no search, and so has no budget.
    pub(crate) fn unlimited(game: &'a mut G) -> Self {
        Self::new(game, Budget::start(&Limits::new()))
    }

    /// Whether a position may come back, in a way that keys show.
    pub(crate) fn may_cycle(&self) -> bool {
        self.game.key().is_some() && self.game.plies_left().is_none()
    }

    /// Counts a position against the budget.
    #[inline]
    pub(crate) fn visit(&mut self) -> Step<()> {
        if self.budget.take_node() { Ok(()) } else { Err(Halt) }
    }

    /// Counts a call of the evaluator against the budget.
    #[inline]
    pub(crate) fn count_evaluation(&mut self) -> Step<()> {
        if self.budget.take_evaluation() { Ok(()) } else { Err(Halt) }
    }

    pub(crate) fn line(&self) -> &[G::Move] {
        &self.line
    }

    #[inline]
    pub(crate) fn ply(&self) -> u32 {
        self.line.len() as u32
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn play(&mut self, mv: G::Move) {
        self.game.play(&mv);
        self.line.push(mv);
    }

    /// Takes the last move back.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn undo(&mut self) {
        if let Some(mv) = self.line.pop() {
            self.game.undo(&mv);
        }
    }

    /// Takes moves back until `ply` are left, and stops watching the positions from there on.
    pub(crate) fn rewind(&mut self, ply: u32) {
        while self.ply() > ply {
            self.undo();
        }
        while self.watched.pop_if(|(_, watched)| *watched >= ply).is_some() {}
    }

    /// Returns to the root, and gives the moves that were taken back.
    pub(crate) fn take_line(&mut self) -> Vec<G::Move> {
        let line = self.line.clone();
        self.rewind(0);
        line
    }

    /// Watches the current position for repetition, until [`unwatch`](Self::unwatch).
    #[inline]
    pub(crate) fn watch(&mut self, key: u64) {
        self.watched.push((key, self.ply()));
    }

    #[inline]
    pub(crate) fn unwatch(&mut self) {
        self.watched.pop();
    }

    /// The ply, `since` or later, at which a watched position had this key.
    #[inline]
    pub(crate) fn repeats(&self, key: u64, since: u32) -> Option<u32> {
        let found = self.watched.iter().rev().find(|(earlier, _)| *earlier == key);
        found.map(|(_, ply)| *ply).filter(|ply| *ply >= since)
    }

    /// The line in the game's notation.
    pub(crate) fn names(&mut self) -> Vec<String> {
        self.line.iter().rev().for_each(|mv| self.game.undo(mv));
        let name_and_play = |mv| {
            let name = self.game.format_move(mv);
            self.game.play(mv);
            name
        };
        self.line.iter().map(name_and_play).collect()
    }

    /// Halts with an error, which is made from the line to the current position.
    #[cold]
    pub(crate) fn fail_with(&mut self, error: impl FnOnce(Vec<String>) -> E) -> Halt {
        self.error = Some(error(self.names()));
        Halt
    }

    /// Whether it has halted for an error, rather than for its budget.
    pub(crate) fn has_failed(&self) -> bool {
        self.error.is_some()
    }

    /// Drops the reason for halting if it is this error, and says whether it was.
    pub(crate) fn forgive(&mut self, error: &E) -> bool
    where
        E: PartialEq,
    {
        self.error.take_if(|held| held == error).is_some()
    }

    /// Returns to the root with the result of `step`: `None` if the budget ran out.
    pub(crate) fn finish<T>(&mut self, step: Step<T>) -> Result<Option<T>, E> {
        self.rewind(0);
        self.error.take().map_or(Ok(step.ok()), Err)
    }
}

impl<G: Game, E: From<SearchError>> Walk<'_, G, E> {
    /// Halts because the current position breaks the contract of a game or an evaluator.
    #[cold]
    pub(crate) fn fail(&mut self, cause: GameError) -> Halt {
        self.fail_with(|line| SearchError::Game { line, cause }.into())
    }

    /// Passes on what was read from the current position, or else halts with its fault.
    #[inline]
    pub(crate) fn check<T>(&mut self, read: Result<T, GameError>) -> Step<T> {
        read.map_err(|cause| self.fail(cause))
    }

    /// Halts because the line is longer than the search may follow.
    #[cold]
    pub(crate) fn fail_too_deep(&mut self) -> Halt {
        self.fail_with(|_| SearchError::TOO_DEEP.into())
    }
}

impl<G: Game> Walk<'_, G> {
    /// The outcome of the current position, or else its estimate, which counts against the budget.
    #[inline]
    pub(crate) fn static_value<E: Evaluator<G>>(&mut self, evaluator: &E) -> Step<E::Value> {
        let value = match self.game.turn().outcome() {
            Some(outcome) => Value::of_outcome(self.game, outcome, self.ply(), &evaluator.bounds()),
            None => self.count_evaluation().map(|()| evaluator.estimate(self.game))?,
        };
        self.check(value)
    }

    /// The answer at depth 0: the root's static value, or 0 if the budget allows no evaluation.
    pub(crate) fn root_value<E: Evaluator<G>>(
        &mut self,
        evaluator: &E,
    ) -> Result<E::Value, SearchError> {
        let value = self.static_value(evaluator);
        Ok(self.finish(value)?.unwrap_or(Value::from_points(0)))
    }

    /// The evaluator's assessment of the current position. The caller counts the evaluation.
    #[inline]
    pub(crate) fn assess(&mut self, evaluator: &impl Evaluator<G>) -> Step<Assessment> {
        let assessment = self.check(evaluator.assess(self.game))?;
        self.check_assessment(&assessment).map(|()| assessment)
    }

    /// Halts if an assessment is invalid, or its priors do not match the current position.
    #[inline]
    pub(crate) fn check_assessment(&mut self, assessment: &Assessment) -> Step<()> {
        self.check(assessment.check())?;
        let (Some(priors), Some(_)) = (&assessment.priors, self.game.turn().side()) else {
            return Ok(());
        };
        match (priors.len(), self.game.moves().take(MAX_MOVES).count()) {
            (priors, moves) if priors == moves => Ok(()),
            (priors, moves) => Err(self.fail(GameError::WrongPriorCount { priors, moves })),
        }
    }
}

impl<G: Game, E> Drop for Walk<'_, G, E> {
    fn drop(&mut self) {
        // A game that has panicked may panic again, which would abort the program.
        if !std::thread::panicking() {
            self.rewind(0);
        }
    }
}
