//! Stress cases: the solver, the prover and proofs.

use anyhow::{Context, Result, ensure};
use mimav::games::pig::Pig;
use mimav::search::solver::{Goal, Proof, Prover, Solver};
use mimav::search::whole_game::WholeGame;
use mimav::search::{Limits, MAX_DEPTH};
use mimav::tree::{Game, Outcome, Score, SeededRng, Side, Turn};

use super::Case;
use super::engine::Naming;

const LINEAR: (f64, f64) = (1.0, 1.0);

pub(super) fn cases() -> Vec<Case> {
    vec![
        Case::growth("solver/solve", 1_000, LINEAR, |width| {
            let solution = Solver::new().solve(&mut Layers::new(width, 30))?;
            ensure!(solution.value() == Some(Score::win(Side::Max, 30)));
            Ok(())
        }),
        Case::growth("solver/prove-write-read-check", 1_000, LINEAR, round_trip),
        Case::growth("solver/whole-game", 10_000, LINEAR, |width| {
            let mut game = Layers::new(width, 30);
            let table = WholeGame::new().solve(&mut game)?;
            ensure!(table.value(&game) == Some(Score::win(Side::Max, 30)));
            Ok(())
        }),
        Case::refusal("solver/whole-game-memory", "memory_limit", || {
            let solver = WholeGame::new().memory_limit(256 << 20);
            Ok(solver.solve(&mut Pig::with_goal(1_000)).map(drop)?)
        }),
        Case::refusal("solver/long-game", "raise `table_bytes`", || {
            Ok(Solver::new().value(&mut Layers::new(1, u32::MAX)).map(drop)?)
        }),
        Case::refusal("solver/depth", "past the limit", || {
            let mut solver = Solver::new().limits(Limits::new().depth(MAX_DEPTH + 1));
            Ok(solver.value(&mut Layers::new(1, 1)).map(drop)?)
        }),
        Case::refusal("solver/chance", "chance moves here", || {
            Ok(Solver::new().value(&mut Pig::new()).map(drop)?)
        }),
        Case::refusal("solver/too-many-moves", "than 65536 moves", || {
            Ok(Solver::new().move_values(&mut { Naming::ENDLESS }).map(drop)?)
        }),
        Case::refusal("solver/prover-too-many-moves", "than 65536 moves", || {
            Ok(Prover::new().decide(&mut { Naming::ENDLESS }).map(drop)?)
        }),
        Case::refusal("solver/table", "table_bytes", || {
            Ok(Solver::new().table_bytes(usize::MAX).value(&mut Layers::new(1, 1)).map(drop)?)
        }),
        Case::refusal("solver/prover-long-game", "past the limit", || {
            Ok(Prover::new().decide(&mut Layers::new(1, u32::MAX)).map(drop)?)
        }),
        Case::refusal("solver/prover-table", "table_bytes", || {
            Ok(Prover::new().table_bytes(usize::MAX).decide(&mut Layers::new(1, 1)).map(drop)?)
        }),
    ]
}

fn round_trip(width: usize) -> Result<()> {
    let game = &mut Layers::new(width, 30);
    let attempt = Prover::new().prove(game, Goal::Win(Side::Max))?;
    let text = attempt.proof().context("no proof")?.write(game)?;
    Ok(Proof::read(game, &text)?.check(game)?)
}

/// Min wanders through layers of `width` positions and loses at the end, so every position counts.
struct Layers {
    width: u64,
    length: u32,
    path: Vec<u64>,
}

impl Layers {
    fn new(width: usize, length: u32) -> Self {
        Self { width: width as u64, length, path: Vec::new() }
    }

    fn place(&self) -> u64 {
        self.path.len() as u64 * self.width + self.path.last().unwrap_or(&0)
    }
}

impl Game for Layers {
    type Move = u64;

    fn turn(&self) -> Turn {
        let ended = self.path.len() == self.length as usize;
        if ended { Turn::Over(Outcome::Win(Side::Max)) } else { Turn::Min }
    }

    fn moves(&self) -> impl Iterator<Item = u64> + use<> {
        0..4
    }

    fn play(&mut self, mv: &u64) {
        self.path.push(SeededRng::derive(self.place(), *mv) % self.width);
    }

    fn undo(&mut self, _mv: &u64) {
        self.path.pop();
    }

    fn key(&self) -> Option<u64> {
        Some(self.place())
    }
}
