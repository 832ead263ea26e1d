//! Wins by force: lines in which the opponent never has a choice.

use mimav_core::{Game, Side, Turn};

use crate::common::{Step, peek};
use crate::solver::error::SolverWalk;
use crate::solver::proof::Goal;

const CACHE_SLOTS: usize = 1 << 14;
/// How many of the latest wins are tried again before searching.
const REMEMBERED: usize = 4;

/// How hard to look for a win.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// The positions with a choice of threats.
    pub(super) nodes: u64,
    pub(super) plies: u32,
}

impl Effort {
    pub(super) const fn of(nodes: u64) -> Self {
        Self { nodes, plies: 64 }
    }
}

pub(super) struct Forcing<M> {
    /// For each side, hashes of positions in which it has no such win, or which are being searched.
    failures: [Vec<u64>; 2],
    /// For each side, the threats of its latest wins, the last one first.
    recent: [Vec<Vec<M>>; 2],
    /// The win just found, from its end backwards, with whether each move was a free choice.
    line: Vec<(M, bool)>,
    nodes_left: u64,
    /// Whether the search has passed over something, so that a failure is not certain.
    cut_short: bool,
}

/// What a position offers the side that attacks.
enum Options<M> {
    Ended { won: bool },
    Forced(M),
    Choice,
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn options<G: Game>(game: &G, side: Side) -> Options<G::Move> {
    let turn = match game.turn() {
        Turn::Over(outcome) => return Options::Ended { won: Goal::Win(side).is_met_by(outcome) },
        Turn::Chance => return Options::Ended { won: false },
        turn => turn,
    };
    let mut sensible = game.sensible_moves();
    match (sensible.next(), sensible.next()) {
        (Some(only), None) => Options::Forced(only),
        (Some(_), _) if turn.side() == Some(side) => Options::Choice,
        _ => Options::Ended { won: false },
    }
}

impl<M: Clone + PartialEq> Forcing<M> {
    pub(super) fn new() -> Self {
        let (failures, recent) = ([(); 2].map(|()| vec![0; CACHE_SLOTS]), Default::default());
        Self { failures, recent, line: Vec::new(), nodes_left: 0, cut_short: false }
    }

    /// The moves of the win just found.
    pub(super) fn line(&self) -> impl Iterator<Item = &M> {
        self.line.iter().rev().map(|(mv, _)| mv)
    }

    pub(super) fn forget_failures(&mut self) {
        self.failures.iter_mut().for_each(|failures| failures.fill(0));
    }

    /// Whether a win by force is found for `side`, whoever is to move.
    pub(super) fn wins<G: Game<Move = M>>(
        &mut self,
        walk: &mut SolverWalk<'_, G>,
        side: Side,
        effort: Effort,
    ) -> Step<bool> {
        walk.visit()?;
        if self.wins_again(walk.game, side, effort.plies) {
            return Ok(true);
        }
        (self.nodes_left, self.cut_short) = (effort.nodes, false);
        if !self.search(walk, side, effort.plies) {
            return walk.visit().map(|()| false);
        }
        let recent = &mut self.recent[side as usize];
        if recent.len() < REMEMBERED {
            recent.push(Vec::new());
        }
        recent.rotate_right(1);
        recent[0].clear();
        let chosen = self.line.iter().rev().filter(|(_, chosen)| *chosen);
        recent[0].extend(chosen.map(|(mv, _)| mv.clone()));
        Ok(true)
    }

    /// Whether the threats of one of the latest wins also win here.
    fn wins_again<G: Game<Move = M>>(&mut self, game: &mut G, side: Side, plies: u32) -> bool {
        self.line.clear();
        let recent = &mut self.recent[side as usize];
        let replays = |threats: &Vec<M>| replay(game, side, threats, plies, &mut self.line);
        let found = recent.iter().position(replays);
        found.inspect(|&index| recent[..=index].rotate_right(1)).is_some()
    }

    fn search<G: Game<Move = M>>(
        &mut self,
        walk: &mut SolverWalk<'_, G>,
        side: Side,
        plies: u32,
    ) -> bool {
        match options(walk.game, side) {
            Options::Ended { won } => won,
            _ if plies == 0 => {
                self.cut_short = true;
                false
            }
            Options::Forced(mv) => self.wins_by(walk, side, plies, (mv, false)),
            Options::Choice => self.choose(walk, side, plies),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn wins_by<G: Game<Move = M>>(
        &mut self,
        walk: &mut SolverWalk<'_, G>,
        side: Side,
        plies: u32,
        (mv, is_chosen): (M, bool),
    ) -> bool {
        walk.game.play(&mv);
        let won = self.search(walk, side, plies - 1);
        walk.game.undo(&mv);
        if won {
            self.line.push((mv, is_chosen));
        }
        won
    }

    fn choose<G: Game<Move = M>>(
        &mut self,
        walk: &mut SolverWalk<'_, G>,
        side: Side,
        plies: u32,
    ) -> bool {
        let hash = walk.game.key().map(|key| (!key).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        if hash.is_some_and(|hash| *self.slot(side, hash) == hash) {
            return false;
        }
        if self.nodes_left == 0 || walk.visit().is_err() {
            self.cut_short = true;
            return false;
        }
        self.nodes_left -= 1;
        // Noting the failure beforehand also ends every cycle.
        if let Some(hash) = hash {
            *self.slot(side, hash) = hash;
        }
        let won = walk.game.forcing_moves().any(|mv| self.wins_by(walk, side, plies, (mv, true)));
        if let Some(hash) = hash.filter(|_| won || self.cut_short) {
            *self.slot(side, hash) = 0;
        }
        won
    }

    #[inline]
    fn slot(&mut self, side: Side, hash: u64) -> &mut u64 {
        &mut self.failures[side as usize][(hash >> (64 - CACHE_SLOTS.ilog2())) as usize]
    }
}

/// Makes the given threats in turn, with whatever forced moves come between them.
fn replay<G: Game>(
    game: &mut G,
    side: Side,
    threats: &[G::Move],
    plies: u32,
    line: &mut Vec<(G::Move, bool)>,
) -> bool {
    let (mv, chosen, rest) = match (options(game, side), threats) {
        (Options::Ended { won }, _) => return won,
        _ if plies == 0 => return false,
        (Options::Forced(mv), [next, rest @ ..]) if mv == *next => (mv, false, rest),
        (Options::Forced(mv), _) => (mv, false, threats),
        (_, [next, rest @ ..]) if game.forcing_moves().any(|mv| mv == *next) => {
            (next.clone(), true, rest)
        }
        _ => return false,
    };
    let won = peek(game, &mv, |game| replay(game, side, rest, plies - 1, line));
    if won {
        line.push((mv, chosen));
    }
    won
}
