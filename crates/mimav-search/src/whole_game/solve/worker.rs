//! One thread's share of the listing: a depth-first walk that expands each new position once.
//!
//! Depth first, the next position is always a few moves away. So the game need not be `Clone`,
//! and only the moves of one line are kept.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use mimav_core::{
    Game, GameError, MAX_MOVES, Outcome, Score, Side, Turn, check_move_count, total_weight,
};

use super::error::WholeGameError;
use super::records::{Records, WIN};
use super::seen::{Hashed, SeenView};
use super::settings::Settings;

/// Threads take node numbers so many at a time, so that they rarely meet at the counter.
pub(super) const NUMBERS: u32 = 256;

/// A broken position at the end of a longer line is worth some more moves of listing, which may
/// show a shorter way to it.
const SHORT_LINE: usize = 100;
const PATIENCE: u64 = 1 << 25;

/// With so few moves, a position's lookups leave the processor idle for about the time that it takes
/// to try the outcomes of a die.
const FEW_MOVES: usize = 2;
const FACES: usize = 6;

/// Why the keys do not serve. It is smaller than an error, and so costs the inner loop nothing.
#[derive(Clone, Copy)]
pub(super) enum BadKey {
    Missing,
    History,
    Collision,
}

impl From<BadKey> for WholeGameError {
    fn from(fault: BadKey) -> Self {
        match fault {
            BadKey::Missing => Self::NoKey,
            BadKey::History => Self::History,
            BadKey::Collision => Self::Collision,
        }
    }
}

/// What the workers share during a round, between two of which the hash table may grow.
pub(super) struct Round<'a> {
    pub(super) settings: &'a Settings,
    pub(super) seen: SeenView<'a>,
    /// The node numbers that have been handed out.
    pub(super) numbers: &'a AtomicU32,
    /// The round ends once so many numbers are handed out, or a worker has played so many moves.
    pub(super) most_numbers: u32,
    pub(super) most_moves: u64,
    pub(super) is_over: AtomicBool,
}

/// A position that is yet to be expanded: `mv` leads to it from ply `ply` of the line.
struct Pending<M> {
    node: u32,
    ply: u32,
    mv: M,
}

pub(super) struct Worker<M> {
    line: Vec<M>,
    pending: Vec<Pending<M>>,
    numbers: Range<u32>,
    pub(super) records: Records,
    /// Whether it has met a position whose canonical key is that of another.
    pub(super) has_images: bool,
    /// The first position that it has found to break the contract of a game.
    pub(super) broken: Option<(u32, GameError)>,
    /// The number of moves at which it gives up, because of that position.
    patience: u64,
    /// The moves of the position at hand, and what they lead to.
    moves: Vec<(M, Hashed)>,
    targets: Vec<u32>,
    weights: Vec<u64>,
}

impl<M: Clone> Worker<M> {
    pub(super) fn new() -> Self {
        let (line, pending, numbers, records, has_images, broken) = Default::default();
        let ((moves, targets, weights), patience) = (Default::default(), u64::MAX);
        Self {
            line,
            pending,
            numbers,
            records,
            has_images,
            broken,
            patience,
            moves,
            targets,
            weights,
        }
    }

    pub(super) fn has_given_up(&self) -> bool {
        self.records.census.arcs >= self.patience
    }

    pub(super) fn pending(&self) -> usize {
        self.pending.len()
    }

    /// The node numbers that it has taken, and not used.
    pub(super) fn spare_numbers(&self) -> usize {
        self.numbers.len()
    }

    /// About the memory of its line, if a game keeps so many bytes to undo a move.
    pub(super) fn bytes(&self, undo_bytes: usize) -> usize {
        self.line.capacity() * (size_of::<M>() + undo_bytes)
            + self.pending.capacity() * size_of::<Pending<M>>()
    }

    /// Hands every other pending position to an idle worker, which needs a copy of the game.
    pub(super) fn share_with(&mut self, idle: &mut Self) {
        let mut is_given = false;
        idle.line.clone_from(&self.line);
        idle.pending.extend(self.pending.extract_if(.., |_| {
            is_given = !is_given;
            is_given
        }));
    }

    /// Takes moves back until `ply` are left.
    #[inline]
    pub(super) fn rewind<G: Game<Move = M>>(&mut self, game: &mut G, ply: u32) {
        while self.line.len() > ply as usize
            && let Some(mv) = self.line.pop()
        {
            game.undo(&mv);
        }
    }

    /// The node of a start, and whether it is new.
    #[inline]
    pub(super) fn begin<G: Game<Move = M>>(
        &mut self,
        game: &mut G,
        round: &Round<'_>,
    ) -> Result<(u32, bool), BadKey> {
        let key = self.key(game, round)?;
        self.node(key, round)
    }

    /// Expands pending positions until there are none, or the round is over.
    pub(super) fn run<G: Game<Move = M>>(
        &mut self,
        game: &mut G,
        round: &Round<'_>,
    ) -> Result<(), BadKey> {
        let last_arc = self.records.census.arcs + round.most_moves;
        while !round.is_over.load(Relaxed)
            && let Some(Pending { node, ply, mv }) = self.pending.pop()
        {
            self.rewind(game, ply);
            game.play(&mv);
            self.line.push(mv);
            let expanded = self.expand(game, node, round);
            if expanded.is_err()
                || self.records.census.arcs >= last_arc.min(self.patience)
                || round.settings.stop.is_raised()
            {
                round.is_over.store(true, Relaxed);
                return expanded;
            }
        }
        Ok(())
    }

    /// Writes the record of the position at hand, and notes its new successors.
    #[inline]
    pub(super) fn expand<G: Game<Move = M>>(
        &mut self,
        game: &mut G,
        node: u32,
        round: &Round<'_>,
    ) -> Result<(), BadKey> {
        let turn = game.turn();
        if let Turn::Over(outcome) = turn {
            self.end(game, node, outcome, round.settings)
                .unwrap_or_else(|e| self.note_broken(node, e));
            return Ok(());
        }

        // All keys come before the first lookup, so that the cache misses overlap.
        let mut count = 0;
        self.weights.clear();
        for mv in game.moves().take(MAX_MOVES + 1) {
            count += 1;
            if turn == Turn::Chance {
                match game.weight(&mv) {
                    0 => continue,
                    weight => self.weights.push(weight),
                }
            }
            game.play(&mv);
            let key = self.key(game, round);
            game.undo(&mv);
            self.moves.push((mv, key?));
        }
        // The 0 stands for the moves that cannot happen.
        let weights = || total_weight(self.weights.iter().copied().chain([0])).map(drop);
        let checked =
            check_move_count(count).and_then(|()| turn.side().map_or_else(weights, |_| Ok(())));
        if let Err(cause) = checked {
            self.note_broken(node, cause);
            return Ok(());
        }

        if turn != Turn::Chance && self.moves.len() <= FEW_MOVES {
            prefetch_throw(game, &self.moves[0].0, round);
        }
        let (mut moves, ply) = (std::mem::take(&mut self.moves), self.line.len() as u32);
        self.targets.clear();
        for (mv, key) in moves.drain(..) {
            let (node, is_new) = self.node(key, round)?;
            self.targets.push(node);
            if is_new {
                self.pending.push(Pending { node, ply, mv });
            }
        }
        self.moves = moves;
        if let Some(side) = turn.side() {
            self.records.push_decision(node, side, &self.targets);
        } else {
            self.records.push_chance(node, &self.targets, &self.weights);
        }
        Ok(())
    }

    #[cold]
    fn note_broken(&mut self, node: u32, cause: GameError) {
        let is_urgent = self.line.len() <= SHORT_LINE || cause == GameError::TooManyMoves;
        let patience = self.records.census.arcs + if is_urgent { 0 } else { PATIENCE };
        if is_urgent || self.broken.is_none() {
            (self.broken, self.patience) = (Some((node, cause)), patience);
        }
        self.moves.clear();
        self.records.push_end(node, 0.0);
    }

    fn end<G: Game>(
        &mut self,
        game: &G,
        node: u32,
        outcome: Outcome,
        settings: &Settings,
    ) -> Result<(), GameError> {
        let points = match outcome {
            Outcome::Win(Side::Max) => WIN,
            Outcome::Win(Side::Min) => -WIN,
            Outcome::Draw => 0.0,
            Outcome::Payoff(points) if points.is_nan() || points.abs() > Score::MAX_POINTS => {
                return Err(GameError::BadPayoff(points));
            }
            Outcome::Payoff(points) if !settings.bounds.contains(&points) => {
                return Err(GameError::PayoffOutOfBounds(points));
            }
            Outcome::Payoff(points) => {
                let exact = settings.is_exact.then(|| game.exact_payoff()).flatten();
                self.records.fractions.extend(exact.map(|exact| (node, exact)));
                // Adding 0 turns −0 into 0.
                points + 0.0
            }
        };
        self.records.push_end(node, points);
        Ok(())
    }

    #[inline]
    fn key<G: Game>(&mut self, game: &G, round: &Round<'_>) -> Result<Hashed, BadKey> {
        let key = game.canonical_key().ok_or(BadKey::Missing)?;
        if game.history_key() != 0 {
            return Err(BadKey::History);
        }
        if !self.has_images && game.key().map(u128::from) != Some(key) {
            self.has_images = true;
        }
        let key = Hashed::new(key);
        round.seen.prefetch(key);
        Ok(key)
    }

    /// The node of a position, and whether it is new.
    #[inline]
    fn node(&mut self, key: Hashed, round: &Round<'_>) -> Result<(u32, bool), BadKey> {
        if self.numbers.is_empty() {
            let first = round.numbers.fetch_add(NUMBERS, Relaxed);
            self.numbers = first..first + NUMBERS;
            if first >= round.most_numbers {
                round.is_over.store(true, Relaxed);
            }
        }
        let node = round.seen.node(key, self.numbers.start).ok_or(BadKey::Collision)?;
        let is_new = node == self.numbers.start;
        self.numbers.start += u32::from(is_new);
        Ok((node, is_new))
    }
}

/// If `mv` leads to a throw, asks for the slots of its outcomes, which are usually the next to be read.
#[inline]
fn prefetch_throw<G: Game>(game: &mut G, mv: &G::Move, round: &Round<'_>) {
    game.play(mv);
    if game.turn() == Turn::Chance {
        for outcome in game.moves().take(FACES) {
            if game.weight(&outcome) > 0 {
                game.play(&outcome);
                game.canonical_key().inspect(|&key| round.seen.prefetch(Hashed::new(key)));
                game.undo(&outcome);
            }
        }
    }
    game.undo(mv);
}
