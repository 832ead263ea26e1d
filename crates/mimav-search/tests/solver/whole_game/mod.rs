//! Whole games and their tables.

mod endgames;
mod faults;
mod files;
mod games;
#[path = "../../../../mimav-graph/tests/graph/oracle.rs"]
#[expect(dead_code, reason = "games have no rewards")]
mod oracle;
mod random;
mod replies;
mod scale;

use mimav_tree::{Copying, Game, Outcome, Side, State, Turn};

/// A game that functions describe. A position is a number, and a move is the next position.
#[derive(Clone, Copy)]
struct Numbers {
    position: u64,
    turn: fn(u64) -> Turn,
    moves: fn(u64) -> Vec<u64>,
    key: fn(u64) -> u128,
}

impl Numbers {
    fn new(turn: fn(u64) -> Turn, moves: fn(u64) -> Vec<u64>) -> Self {
        Self { position: 0, turn, moves, key: u128::from }
    }

    fn at(self, position: u64) -> Copying<Self> {
        Copying::new(Self { position, ..self })
    }
}

impl State for Numbers {
    type Move = u64;

    fn turn(&self) -> Turn {
        (self.turn)(self.position)
    }

    fn moves(&self) -> impl Iterator<Item = u64> + use<> {
        (self.moves)(self.position).into_iter()
    }

    fn after(&self, &position: &u64) -> Self {
        Self { position, ..*self }
    }

    fn key(&self) -> Option<u64> {
        Some(self.position)
    }

    fn canonical_key(&self) -> Option<u128> {
        Some((self.key)(self.position))
    }
}

fn won(side: Side) -> Turn {
    Turn::Over(Outcome::Win(side))
}

/// The position after some moves, which spaces separate.
fn after<G: Game + Clone>(game: &G, moves: &str) -> G {
    moves.split_whitespace().fold(game.clone(), |mut game, name| {
        game.play(&game.parse_move(name).unwrap());
        game
    })
}
