//! Solving one position, and saying what came of it.

use std::io::Write;
use std::time::Instant;

use anyhow::{Context, Result};
use mimav::games::qubic::Qubic;
use mimav::search::Limits;
use mimav::search::solver::{ManyThreads, Progress, Prover, Solver};
use mimav::tree::{Game, Outcome, Score, Side, Turn};

use crate::cli;
use crate::cli::input::Position;

/// In Qubic, the exact solver may visit this many positions before proof search takes over.
const QUBIC_NODES: u64 = 100_000;
pub(crate) const UNDECIDED: &str = "undecided: the search ran out of its budget of time or memory";

pub(crate) struct Settings {
    pub(crate) limits: Limits,
    pub(crate) threads: usize,
}

impl Settings {
    /// A solver that shows its progress on a terminal, until it is dropped.
    pub(crate) fn solver(&self) -> Solver<ManyThreads> {
        Solver::new().limits(self.limits.clone()).threads(self.threads).on_progress(show_progress())
    }

    pub(crate) fn solve<G>(&self, mut position: Position<G>, out: &mut dyn Write) -> Result<()>
    where
        G: Game<Move = u8> + Clone + Send,
    {
        let (start, game) = (Instant::now(), &mut position.game);
        let solution = self.solver().solve(game)?;
        let (low, high) = solution.range().into_inner();
        let value =
            solution.value().with_context(|| format!("{UNDECIDED}; {}", bounds(low, high)))?;
        let winner =
            [Side::Max, Side::Min].into_iter().find(|side| side.prefers(&value, &Score::ZERO));
        write_result(&position, winner, solution.best_move(), out)?;

        let (game, line) = (&mut position.game, solution.line());
        write!(out, "plies: {}\nline:{}", line.len(), if line.is_empty() { " none" } else { "" })?;
        for mv in line {
            write!(out, " {}", game.format_move(mv))?;
            game.play(mv);
        }
        if let Turn::Over(Outcome::Payoff(_)) = game.turn() {
            write!(out, "\nmargin: {value} for the first player")?;
        }
        writeln!(out, "\nnodes: {}", solution.nodes())?;
        Ok(writeln!(out, "seconds: {}", start.elapsed().as_secs_f64())?)
    }

    /// Gives the quickest line where that is in easy reach, and else who wins and by which move.
    pub(crate) fn solve_or_prove(
        &self,
        mut position: Position<Qubic>,
        out: &mut dyn Write,
    ) -> Result<()> {
        let (start, limits) = (Instant::now(), self.limits.clone());
        let mut solver =
            self.solver().limits(limits.clone().nodes(QUBIC_NODES)).on_progress(|_| ());
        if solver.solve(&mut position.game)?.value().is_some() {
            return self.solve(position, out);
        }
        let prover = Prover::new().limits(limits).threads(self.threads);
        let decision = prover.on_progress(show_progress()).decide(&mut position.game)?;
        let winner = match decision.outcome().context(UNDECIDED)? {
            Outcome::Win(side) => Some(side),
            _ => None,
        };
        write_result(&position, winner, decision.best_move(), out)?;
        writeln!(out, "nodes: {} (expansions of proof search)", decision.expansions())?;
        Ok(writeln!(out, "seconds: {}", start.elapsed().as_secs_f64())?)
    }
}

fn write_result<G: Game>(
    Position { game, mover }: &Position<G>,
    winner: Option<Side>,
    best: Option<&G::Move>,
    out: &mut dyn Write,
) -> Result<()> {
    let result = winner.map_or("draw", |side| if side == *mover { "win" } else { "loss" });
    let best = best.map(|mv| game.format_move(mv));
    Ok(writeln!(out, "result: {result}\nbest_move: {}", best.as_deref().unwrap_or("none"))?)
}

fn bounds(low: Score, high: Score) -> String {
    format!("the value for Max, who began, is from ({low}) to ({high})")
}

/// A callback that shows the nodes and the bounds so far, until it is dropped.
fn show_progress() -> impl Fn(&Progress) + Send {
    let spinner = cli::spinner();
    move |&Progress { nodes, low, high, .. }| {
        spinner.set_message(format!("{nodes} nodes; {}", bounds(low, high)));
    }
}
