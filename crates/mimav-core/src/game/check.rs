//! The conformance kit for users' own games.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use super::fault::{CheckError, Fault};
use super::hints::HintChecker;
use crate::{Game, GameError, Outcome, SeededRng, Turn, draw_outcome, list_moves, total_weight};

const PLAYOUTS: u64 = 200;
/// A game may cycle, so a playout that gets this long is cut off rather than faulted.
const LONGEST_PLAYOUT: usize = 1_000;
/// No new playout starts once this many moves have been listed.
const MOVE_BUDGET: usize = 400_000;
/// How many of a position's moves are played and undone at one visit.
const PROBES: usize = 8;

/// Tests a game's rules on seeded random playouts from the given position: undo, keys, outcomes,
/// weights, notation and the hints for solvers. If all is well the position is left as it was.
///
/// Positions are compared by their turn, key, moves and weights, so a game with a key is checked
/// more closely than one without.
///
/// # Errors
/// The first fault found, with the moves that lead to it.
pub fn check_game<G: Game>(game: &mut G, seed: u64) -> Result<(), CheckError> {
    let mut checker = Checker { keyed: game.key().is_some(), ..Checker::default() };
    for playout in 0..PLAYOUTS {
        checker.lines.push(Vec::new());
        if let Err(fault) = checker.playout(game, &mut SeededRng::for_trial(seed, playout)) {
            let mut line = checker.lines.pop().unwrap_or_default();
            line.truncate(checker.ply);
            return Err(CheckError { line, fault });
        }
        if checker.moves_listed > MOVE_BUDGET {
            break;
        }
    }
    Ok(())
}

/// All that the trait shows of a position.
#[derive(PartialEq)]
struct View<M> {
    turn: Turn,
    key: Option<u64>,
    moves: Vec<(M, u64)>,
}

impl<M> View<M> {
    fn of<G: Game<Move = M>>(game: &G) -> Result<Self, Fault> {
        let (turn, key) = (game.turn(), game.key());
        let moves = match turn {
            Turn::Over(Outcome::Payoff(points)) if !points.is_finite() => {
                return Err(GameError::BadPayoff(points).into());
            }
            Turn::Over(_) => Vec::new(),
            _ => list_moves(game.moves().map(|mv| {
                let weight = if turn == Turn::Chance { game.weight(&mv) } else { 1 };
                (mv, weight)
            }))?,
        };
        Ok(Self { turn, key, moves })
    }
}

/// Where a key was first met, and a digest of the position that had it.
struct Sighting {
    digest: u64,
    playout: usize,
    ply: usize,
}

#[derive(Default)]
struct Checker {
    keyed: bool,
    /// The moves of every playout so far; the last is under way.
    lines: Vec<Vec<String>>,
    /// How far along the last line the game stands.
    ply: usize,
    sightings: FxHashMap<u64, Sighting>,
    moves_listed: usize,
    hints: HintChecker,
}

impl Checker {
    /// Walks a random line forward, back, and then forward and back again with side steps. State
    /// that `undo` forgets to restore may only show many moves later, on the second walk.
    fn playout<G: Game>(&mut self, game: &mut G, rng: &mut SeededRng) -> Result<(), Fault> {
        let (moves, views) = self.walk_at_random(game, rng)?;
        self.walk_back(game, &moves, &views)?;
        for (mv, next) in moves.iter().zip(&views[1..]) {
            probe(game, &views[self.ply], rng)?;
            self.hints.check(game)?;
            game.play(mv);
            self.ply += 1;
            if View::of(game)? != *next {
                return Err(Fault::Replay);
            }
        }
        self.walk_back(game, &moves, &views)
    }

    #[expect(clippy::type_complexity, reason = "a line and the positions along it")]
    fn walk_at_random<G: Game>(
        &mut self,
        game: &mut G,
        rng: &mut SeededRng,
    ) -> Result<(Vec<G::Move>, Vec<View<G::Move>>), Fault> {
        let (mut moves, mut views) = (Vec::new(), Vec::new());
        let budget = self.moves_listed + MOVE_BUDGET;
        loop {
            let view = View::of(game)?;
            self.inspect(game, &view)?;
            let long_enough = moves.len() == LONGEST_PLAYOUT || self.moves_listed > budget;
            let next = match view.turn {
                Turn::Over(_) => None,
                _ if long_enough => None,
                Turn::Chance => Some(draw_outcome(game, rng)?),
                _ => rng.choose(&view.moves).map(|(mv, _)| mv.clone()),
            };
            views.push(view);
            let Some(mv) = next else { return Ok((moves, views)) };

            let name = game.format_move(&mv);
            if game.parse_move(&name).as_ref() != Ok(&mv) {
                return Err(Fault::Notation(name));
            }
            let playout = self.lines.len() - 1;
            self.lines[playout].push(name);
            game.play(&mv);
            self.ply += 1;
            moves.push(mv);
        }
    }

    fn walk_back<G: Game>(
        &mut self,
        game: &mut G,
        moves: &[G::Move],
        views: &[View<G::Move>],
    ) -> Result<(), Fault> {
        for (mv, before) in moves.iter().zip(views).rev() {
            game.undo(mv);
            self.ply -= 1;
            if View::of(game).as_ref() != Ok(before) {
                return Err(Fault::Undo(self.lines[self.lines.len() - 1][self.ply].clone()));
            }
        }
        Ok(())
    }

    fn inspect<G: Game>(&mut self, game: &G, view: &View<G::Move>) -> Result<(), Fault> {
        self.moves_listed += view.moves.len();
        if view.turn == Turn::Chance {
            total_weight(view.moves.iter().map(|(_, weight)| *weight))?;
        }
        if view.key.is_some() != self.keyed {
            return Err(Fault::MissingKey);
        }

        let mut hasher = FxHasher::default();
        format!("{:?}", view.turn).hash(&mut hasher);
        let mut names = FxHashSet::default();
        for (mv, weight) in &view.moves {
            let name = game.format_move(mv);
            // Proofs and game records separate moves by spaces.
            if name.is_empty() || name.contains(char::is_whitespace) {
                return Err(Fault::Notation(name));
            }
            (&name, weight).hash(&mut hasher);
            if let Some(name) = names.replace(name) {
                return Err(Fault::RepeatedMove(name));
            }
        }

        // A position that its history has ended keeps the key of its earlier occurrences.
        let is_ended_by_history = view.turn.outcome().is_some() && game.history_key() != 0;
        let Some(key) = view.key.filter(|_| !is_ended_by_history) else { return Ok(()) };
        let digest = hasher.finish();
        let here = Sighting { digest, playout: self.lines.len() - 1, ply: self.ply };
        let first = self.sightings.entry(key).or_insert(here);
        if first.digest == digest {
            return Ok(());
        }
        Err(Fault::SharedKey { key, other_line: self.lines[first.playout][..first.ply].to_vec() })
    }
}

/// Plays and undoes some of a position's moves.
fn probe<G: Game>(game: &mut G, view: &View<G::Move>, rng: &mut SeededRng) -> Result<(), Fault> {
    let first = rng.index(view.moves.len());
    for (mv, _) in view.moves.iter().cycle().skip(first).take(PROBES.min(view.moves.len())) {
        let name = game.format_move(mv);
        game.play(mv);
        game.undo(mv);
        if View::of(game).as_ref() != Ok(view) {
            return Err(Fault::Undo(name));
        }
    }
    Ok(())
}
