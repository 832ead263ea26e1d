//! The bundled games, against published counts and plain versions of their rules.

#[cfg(feature = "chess")]
mod chess;
#[cfg(feature = "chess")]
mod chess_notation;
mod connect_four;
mod einstein;
#[cfg(feature = "chess")]
mod endgame;
mod kalah;
mod keys;
mod l_game;
mod othello;
mod pig;
mod qubic;
mod synthetic;
mod tic_tac_toe;

use std::collections::HashSet;
use std::hash::Hash;

use mimav_tree::{Game, SeededRng, random_move};

/// The position after these moves, which are separated by spaces.
fn after<G: Game>(mut game: G, moves: &str) -> G {
    moves.split_whitespace().for_each(|text| game.play(&game.parse_move(text).unwrap()));
    game
}

/// The positions of one game between random players, the start first.
fn random_game<G: Game + Clone>(start: G, seed: u64) -> impl Iterator<Item = G> {
    let mut rng = SeededRng::new(seed);
    std::iter::successors(Some(start), move |game| {
        let (mv, mut next) = (random_move(game, &mut rng).unwrap()?, game.clone());
        next.play(&mv);
        Some(next)
    })
}

/// The position after each move; none if the game is over.
fn children<G: Game + Clone>(game: &G) -> Vec<G> {
    let child = |mv| {
        let mut child = game.clone();
        child.play(&mv);
        child
    };
    if game.turn().outcome().is_some() { Vec::new() } else { game.moves().map(child).collect() }
}

/// The starts, and every position that play can reach from them.
fn reachable<G: Game + Copy + Eq + Hash>(starts: impl IntoIterator<Item = G>) -> HashSet<G> {
    let mut open = Vec::from_iter(starts);
    let mut found = HashSet::from_iter(open.iter().copied());
    while let Some(game) = open.pop() {
        open.extend(children(&game).into_iter().filter(|&child| found.insert(child)));
    }
    found
}
