//! Games and oracles for the solvers' tests.

use std::fmt::Debug;

use mimav_search::solver::SolveError;
use mimav_tree::{Game, Outcome, Score, SeededRng, Side, Turn};

use crate::support::{Graph, Node};

pub(crate) const SIDES: [Side; 2] = [Side::Max, Side::Min];

/// A game without any hint but its key.
pub(crate) struct Bare<G>(pub(crate) G);

impl<G: Game> Game for Bare<G> {
    type Move = G::Move;

    fn turn(&self) -> Turn {
        self.0.turn()
    }

    fn moves(&self) -> impl Iterator<Item = G::Move> + use<G> {
        self.0.moves()
    }

    fn play(&mut self, mv: &G::Move) {
        self.0.play(mv);
    }

    fn undo(&mut self, mv: &G::Move) {
        self.0.undo(mv);
    }

    fn key(&self) -> Option<u64> {
        self.0.key()
    }
}

/// The position after moves in the game's notation, with spaces between them.
pub(crate) fn after<G: Game>(mut game: G, moves: &str) -> G {
    moves.split_whitespace().for_each(|name| game.play(&game.parse_move(name).unwrap()));
    game
}

/// An unfinished position after `plies` random moves, none of which leaves a choice of one.
pub(crate) fn late_position<G: Game + Clone>(start: &G, plies: u32, seed: u64) -> G {
    let mut rng = SeededRng::new(seed);
    let is_open = |game: &G| game.turn().side().is_some() && !game.is_threatened();
    let step = |game: G, rng: &mut SeededRng| {
        let next = game.moves().map(|mv| {
            let mut next = game.clone();
            next.play(&mv);
            next
        });
        let open: Vec<_> = next.filter(|next| is_open(next) || rng.below(20) == 0).collect();
        rng.choose(&open).filter(|next| next.turn().side().is_some()).cloned()
    };
    loop {
        if let Some(game) = (0..plies).try_fold(start.clone(), |game, _| step(game, &mut rng)) {
            return game;
        }
    }
}

/// A corridor of `length` forced moves, at whose end Max wins.
pub(crate) fn corridor(length: usize) -> Graph {
    let steps = (0..length).map(|index| Node::inner(SIDES[index % 2].into(), &[index + 1; 2]));
    Graph::new(steps.chain([Node::over(Outcome::Win(Side::Max))]).collect())
}

/// Who wins, by the sign of the value.
pub(crate) fn outcome_of(value: Score) -> Outcome {
    let winner = SIDES.into_iter().find(|side| side.prefers(&value, &Score::ZERO));
    winner.map_or(Outcome::Draw, Outcome::Win)
}

/// The message of a fault, which begins with its place.
pub(crate) fn message<T: Debug>(result: Result<T, SolveError>) -> String {
    result.unwrap_err().to_string()
}

pub(crate) const TOO_DEEP: &str = "depth 1001 is past the limit of 1000 plies";
