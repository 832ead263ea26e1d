//! Connect Four positions whose true values are known.

use anyhow::{Context, Result};
use mimav::games::connect_four::{ConnectFour, Threats};
use mimav::prelude::*;

const PLIES: u64 = 16;

/// A position of middle game. The players move at random, but never miss or allow a win in one:
/// after wholly random moves, most positions are won or lost in one move.
pub(crate) fn position(seed: u64) -> ConnectFour {
    let mut rng = SeededRng::new(seed);
    loop {
        let mut game = ConnectFour::new();
        // Either side may be the one to move.
        for _ in 0..PLIES + rng.below(2) {
            let moves: Vec<_> = game.sensible_moves().collect();
            if let Some(mv) = rng.choose(&moves).filter(|_| game.turn().side().is_some()) {
                game.play(mv);
            }
        }
        if game.turn().side().is_some() {
            return game;
        }
    }
}

/// Only the sign of the evaluator, since Kaindl's model has two values.
pub(crate) fn leaning() -> impl Evaluator<ConnectFour, Value = Score> + Copy + Send + Sync {
    let sign = |game: &ConnectFour| Score::new(Threats.evaluate(game).cmp(&Score::ZERO) as i32);
    sign.within(Bounds::symmetric(1))
}

/// A position in which it matters what is played.
#[derive(Clone)]
pub(crate) struct Puzzle {
    pub(crate) game: ConnectFour,
    /// The moves that keep the position's true result: win, draw or loss.
    pub(crate) best: Vec<u8>,
}

/// Positions with at least two moves that do not lose at once, and that differ in result.
pub(crate) fn puzzles(count: usize) -> Result<Vec<Puzzle>> {
    let (mut solver, mut puzzles) = (Solver::new().keep_table(true), Vec::new());
    for trial in 0.. {
        if puzzles.len() == count {
            break;
        }
        let mut game = position(SeededRng::derive(crate::SEED, trial));
        let mover = game.turn().side().context("the game is over")?;
        let sensible: Vec<_> = game.sensible_moves().collect();
        if sensible.len() < 2 {
            continue;
        }
        let values = solver.move_values(&mut game)?.context("the solver has no limits")?;
        let result = |value: &Score| value.for_side(mover).cmp(&Score::ZERO);
        let top = values.iter().map(|(_, value)| result(value)).max();
        let best = values.iter().filter(|(_, value)| Some(result(value)) == top);
        let best: Vec<_> = best.map(|(mv, _)| *mv).collect();
        if best.len() < sensible.len() {
            puzzles.push(Puzzle { game, best });
        }
    }
    Ok(puzzles)
}
