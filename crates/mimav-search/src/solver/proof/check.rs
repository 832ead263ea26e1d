//! The checker. It shares no search with the prover, and asks the game for no hint.

use mimav_core::{Game, GameError, MAX_MOVES, Outcome, Turn, check_moves};
use rustc_hash::FxHashSet;

use super::{Flaw, Goal, Proof, ProofError, ProofMove};
use crate::common::Walk;
use crate::common::peek;

impl<M: Clone + PartialEq> Proof<M> {
    /// Checks the proof from the position `game`, which is left as it was.
    ///
    /// It relies on the rules ([`turn`](Game::turn), [`moves`](Game::moves), [`play`](Game::play),
    /// [`try_play`](Game::try_play) and [`undo`](Game::undo)) and on their symmetries
    /// ([`canonical_key`](Game::canonical_key)), and on nothing else.
    ///
    /// # Errors
    /// The first flaw, with the moves that lead to it.
    pub fn check<G: Game<Move = M>>(&self, game: &mut G) -> Result<(), ProofError> {
        let mut checker = Checker {
            goal: self.goal,
            walk: Walk::unlimited(game),
            open: vec![Position { shared: true, first_listed: 0 }],
            listed: Vec::new(),
            settled: FxHashSet::default(),
            last_win: None,
        };
        let checked = self.steps.iter().try_for_each(|step| checker.take(step));
        checked
            .and_then(|()| checker.close_down_to(0))
            .map_err(|flaw| ProofError::Flawed { line: checker.walk.names(), flaw })
    }
}

/// Plays a move that may be illegal.
pub(super) fn play_checked<G: Game>(walk: &mut Walk<'_, G>, mv: &G::Move) -> Result<(), Flaw> {
    walk.game.try_play(mv)?;
    walk.game.undo(mv);
    walk.play(mv.clone());
    Ok(())
}

/// A position on the current line.
struct Position {
    shared: bool,
    /// Where its moves begin in [`Checker::listed`].
    first_listed: usize,
}

struct Checker<'a, G: Game> {
    goal: Goal,
    walk: Walk<'a, G>,
    open: Vec<Position>,
    /// The moves that the proof has given so far in each open position.
    listed: Vec<G::Move>,
    /// The positions in which a line may end.
    settled: FxHashSet<u128>,
    /// The move that last won at once. It usually does so again.
    last_win: Option<G::Move>,
}

impl<G: Game> Checker<'_, G> {
    fn take(&mut self, step: &ProofMove<G::Move>) -> Result<(), Flaw> {
        self.close_down_to(step.depth as usize + 1)?;
        // To avoid a loss it is enough to return to a position that is still being dealt with.
        // A win has to make progress, so there a position counts only once it is closed.
        if matches!(self.goal, Goal::AvoidLoss(_)) && self.open.last().is_some_and(|at| at.shared) {
            self.settled.extend(self.walk.game.canonical_key());
        }
        play_checked(&mut self.walk, &step.mv)?;
        self.listed.push(step.mv.clone());
        self.open.push(Position { shared: step.shared, first_listed: self.listed.len() });
        Ok(())
    }

    /// Makes sure that the goal holds in each position that the proof leaves.
    fn close_down_to(&mut self, still_open: usize) -> Result<(), Flaw> {
        while self.open.len() > still_open
            && let Some(position) = self.open.pop()
        {
            self.verify(position.first_listed)?;
            if position.shared {
                self.settled.extend(self.walk.game.canonical_key());
            }
            self.listed.truncate(position.first_listed);
            self.walk.rewind(self.open.len().saturating_sub(1) as u32);
        }
        Ok(())
    }

    /// Verifies the current position, given that the goal holds after each of its listed moves.
    fn verify(&mut self, first_listed: usize) -> Result<(), Flaw> {
        let (game, listed) = (&mut *self.walk.game, &self.listed[first_listed..]);
        let mover = match game.turn() {
            Turn::Over(outcome) if self.goal.is_met_by(outcome) => return Ok(()),
            Turn::Over(Outcome::Payoff(points)) if !points.is_finite() => {
                return Err(GameError::BadPayoff(points).into());
            }
            Turn::Over(outcome) => return Err(Flaw::WrongOutcome(outcome)),
            turn => turn.side().ok_or(Flaw::Chance)?,
        };
        if listed.is_empty() && game.canonical_key().is_some_and(|key| self.settled.contains(&key))
        {
            return Ok(());
        }
        if mover == self.goal.side() {
            let holds = !listed.is_empty() || ends_well(game, self.goal, &mut self.last_win);
            return if holds { Ok(()) } else { Err(Flaw::MissingMove) };
        }
        check_moves(game.moves())?;
        // Where one reply is needed, it often takes the very move that would win.
        self.last_win = listed.first().cloned().or(self.last_win.take());
        for reply in game.moves().filter(|reply| !listed.contains(reply)) {
            game.play(&reply);
            let holds = ends_well(game, self.goal, &mut self.last_win);
            game.undo(&reply);
            if !holds {
                return Err(Flaw::MissingReply(game.format_move(&reply)));
            }
        }
        Ok(())
    }
}

/// Whether the game has ended as the goal asks, or the proving side can end it so in one move.
#[inline(always)]
fn ends_well<G: Game>(game: &mut G, goal: Goal, last_win: &mut Option<G::Move>) -> bool {
    let is_met = |game: &mut G| game.turn().outcome().is_some_and(|end| goal.is_met_by(end));
    if game.turn().side() != Some(goal.side()) {
        return is_met(game);
    }
    if let Some(mv) = last_win
        && game.try_play(mv).is_ok()
    {
        let wins = is_met(game);
        game.undo(mv);
        if wins {
            return true;
        }
    }
    *last_win = game.moves().take(MAX_MOVES).find(|mv| peek(game, mv, is_met));
    last_win.is_some()
}
