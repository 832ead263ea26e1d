//! Testing the hints that solvers rely on, as far as a short look ahead can.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{Banked, Bounds, Fault, Game, Outcome, Score, Side, Turn, Value};

/// The hints are checked until this many moves have been listed.
const MOVE_BUDGET: usize = 100_000;
/// Wider positions are passed over, since some of the checks are quadratic.
const WIDEST: usize = 1_000;
/// About how many positions are looked at to test one known value.
const LOOKAHEAD: usize = 120;

#[derive(Default)]
pub(super) struct HintChecker {
    moves_listed: usize,
    has_symmetries: bool,
    /// For each canonical key, a digest of what all its positions must have in common.
    digests: FxHashMap<u128, u64>,
    /// The same for the keys of what is left to play for.
    banked_digests: FxHashMap<u64, u64>,
}

fn fault<T>(method: &'static str, problem: impl Into<String>) -> Result<T, Fault> {
    Err(Fault::Hint { method, problem: problem.into() })
}

fn after<G: Game, T>(game: &mut G, mv: &G::Move, look: impl FnOnce(&mut G) -> T) -> T {
    game.play(mv);
    let seen = look(game);
    game.undo(mv);
    seen
}

impl HintChecker {
    /// Checks the hints of an unfinished position.
    pub(super) fn check<G: Game>(&mut self, game: &mut G) -> Result<(), Fault> {
        let Some(mover) = game.turn().side() else { return Ok(()) };
        let legal: Vec<_> = game.moves().take(WIDEST + 1).collect();
        if legal.len() > WIDEST || self.moves_listed > MOVE_BUDGET {
            return Ok(());
        }
        self.moves_listed += legal.len();
        check_sensible_moves(game, mover, &legal)?;
        check_forcing_moves(game, &legal)?;
        check_known_value(game)?;
        self.check_banked(game, &legal)?;
        self.check_canonical_key(game, &legal)
    }

    /// In positions that differ only in their score, each move gains the same and leaves the same.
    fn check_banked<G: Game>(&mut self, game: &mut G, legal: &[G::Move]) -> Result<(), Fault> {
        let Some(Banked { points, key }) = game.banked() else { return Ok(()) };
        let effect = |game: &mut G| {
            let (key, total) = match (game.turn(), game.banked()) {
                (Turn::Over(Outcome::Payoff(total)), _) if total.fract() == 0.0 => (None, total),
                (Turn::Over(Outcome::Draw), _) => (None, 0.0),
                (Turn::Over(_), _) | (_, None) => return None,
                (_, Some(next)) => (Some(next.key), next.points.into()),
            };
            Some((key, total as i64 - i64::from(points)))
        };
        let effects: Option<Vec<_>> = legal.iter().map(|mv| after(game, mv, effect)).collect();
        let Some(effects) = effects else {
            return fault(
                "banked",
                "must hold in every position, and the game end in whole points",
            );
        };
        let digest = digest((effects, game.turn().side()));
        if *self.banked_digests.entry(key).or_insert(digest) == digest {
            return Ok(());
        }
        fault("banked", format!("gives the key {key:#x} to positions that play differently"))
    }

    /// Images of one position have the same mover, and their moves lead to images again.
    fn check_canonical_key<G: Game>(
        &mut self,
        game: &mut G,
        legal: &[G::Move],
    ) -> Result<(), Fault> {
        self.has_symmetries |= game.canonical_key() != game.key().map(u128::from);
        let Some(key) = game.canonical_key().filter(|_| self.has_symmetries) else { return Ok(()) };
        let summary = |game: &mut G| digest((game.canonical_key(), game.turn().side()));
        let children = legal.iter().map(|mv| after(game, mv, summary)).fold(0, u64::wrapping_add);
        let digest = digest((children, game.turn().side()));
        if *self.digests.entry(key).or_insert(digest) == digest {
            return Ok(());
        }
        fault("canonical_key", format!("gives {key:#x} to positions that play differently"))
    }
}

fn digest(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

/// The listed moves, if they are legal and distinct.
fn subset<M: PartialEq + std::fmt::Debug>(
    method: &'static str,
    listed: impl Iterator<Item = M>,
    legal: &[M],
) -> Result<Vec<M>, Fault> {
    let mut moves = Vec::new();
    for mv in listed {
        if !legal.contains(&mv) || moves.contains(&mv) {
            return fault(method, format!("lists `{mv:?}`, which is illegal or listed twice"));
        }
        moves.push(mv);
    }
    Ok(moves)
}

fn has_won<G: Game>(game: &G, side: Side) -> bool {
    game.turn() == Turn::Over(Outcome::Win(side))
}

fn check_sensible_moves<G: Game>(
    game: &mut G,
    mover: Side,
    legal: &[G::Move],
) -> Result<(), Fault> {
    let sensible = subset("sensible_moves", game.sensible_moves(), legal)?;
    let mut ends =
        |side| sensible.iter().filter(|mv| after(game, mv, |g| has_won(g, side))).count();
    if sensible.len() == legal.len() || ends(mover) > 0 {
        return Ok(());
    }
    let opponent = mover.opponent();
    let all_lose = ends(opponent) == sensible.len();
    let is_lost = |game: &mut G| {
        has_won(game, opponent)
            || !all_lose
                && game.turn().side() == Some(opponent)
                && game.moves().any(|reply| after(game, &reply, |game| has_won(game, opponent)))
    };
    match legal.iter().find(|mv| !sensible.contains(mv) && !after(game, mv, is_lost)) {
        _ if sensible.is_empty() => fault("sensible_moves", "lists no move"),
        Some(mv) => {
            let name = game.format_move(mv);
            fault("sensible_moves", format!("leaves out `{name}`, which may be the best move"))
        }
        None => Ok(()),
    }
}

fn check_forcing_moves<G: Game>(game: &mut G, legal: &[G::Move]) -> Result<(), Fault> {
    let leaves_choice =
        |game: &mut G| game.turn().outcome().is_none() && game.sensible_moves().nth(1).is_some();
    let forcing = subset("forcing_moves", game.forcing_moves(), legal)?;
    let Some(mv) = forcing.iter().find(|mv| after(game, mv, leaves_choice)) else { return Ok(()) };
    let name = game.format_move(mv);
    fault("forcing_moves", format!("lists `{name}`, which leaves several sensible replies"))
}

fn check_known_value<G: Game>(game: &mut G) -> Result<(), Fault> {
    let (low, high) = game.known_value().into_inner();
    if (low, high) == (Score::win(Side::Min, 1), Score::win(Side::Max, 1)) {
        return Ok(());
    }
    let [least, most] = backed_up(game, 0, LOOKAHEAD.max(game.moves().count()))?;
    if low <= high && low <= most && least <= high {
        return Ok(());
    }
    fault(
        "known_value",
        format!("says ({low}) to ({high}), but the moves show ({least}) to ({most})"),
    )
}

/// The least and the greatest value that the moves allow, by minimax over about `budget` positions.
fn backed_up<G: Game>(game: &mut G, ply: u32, budget: usize) -> Result<[Score; 2], Fault> {
    let turn = game.turn();
    if let Turn::Over(outcome) = turn {
        return Ok([Score::of_outcome(game, outcome, ply, &Bounds::default())?; 2]);
    }
    let width = game.moves().take(budget + 1).count();
    let Some(mover) = turn.side().filter(|_| (1..=budget).contains(&width)) else {
        return Ok(
            <[Score; 2]>::from(game.known_value().into_inner()).map(|score| score.later(ply))
        );
    };
    let better = if mover == Side::Max { Score::max } else { Score::min };
    game.moves().try_fold([Score::win(mover.opponent(), 0); 2], |[least, most], mv| {
        let [low, high] = after(game, &mv, |game| backed_up(game, ply + 1, budget / width - 1))?;
        Ok([better(least, low), better(most, high)])
    })
}
