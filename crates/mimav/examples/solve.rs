//! Solves a position of tic-tac-toe, Qubic or Connect Four.
//!
//! ```text
//! cargo run --release -p mimav --example solve -- connect4 4214752647321435
//! cargo run --release -p mimav --example solve -- qubic 111 222 114
//! cargo run --release -p mimav --example solve -- connect4 - < positions.txt
//! ```

mod cli;

use std::io::{self, BufRead, Read, Write};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use indicatif::{ProgressBar, ProgressFinish};
use mimav::games::{connect_four::ConnectFour, qubic::Qubic, tic_tac_toe::TicTacToe};
use mimav::search::Limits;
use mimav::search::solver::{Progress, Prover, Solver};
use mimav::tree::{Game, Outcome, Side, text};

/// In Qubic, the exact solver may visit this many positions before proof search takes over.
const QUBIC_NODES: u64 = 100_000;
const UNDECIDED: &str = "undecided: the search ran out of its budget of time or memory";

#[derive(clap::Parser)]
#[command(about = "Solves a position for the side to move")]
struct Args {
    #[arg(value_parser = ["tictactoe", "qubic", "connect4"], ignore_case = true)]
    game: String,
    /// The moves so far: cells 1 to 9, cells 111 to 444, or columns 1 to 7. With `-`, Connect Four
    /// positions are read from standard input, one a line.
    moves: Vec<String>,
    /// Give up on a position after this many seconds.
    #[arg(long)]
    seconds: Option<f64>,
}

fn main() -> ExitCode {
    cli::run(|args: Args, out| {
        let time =
            args.seconds.map(Duration::try_from_secs_f64).transpose().context("--seconds")?;
        let limits = time.map_or_else(Limits::new, |time| Limits::new().time(time));
        let solver = Solver::new().table_bytes(256 << 20).limits(limits.clone());
        let moves = args.moves.join(" ");
        match (args.game.to_lowercase().as_str(), moves.as_str()) {
            ("connect4", "-") => score_lines(solver, out),
            (_, "-") => bail!("only connect4 reads positions from standard input"),
            ("connect4", _) => solve(Position::new(ConnectFour::new(), &moves, 1)?, solver, out),
            ("tictactoe", _) => solve(Position::new(TicTacToe::new(), &moves, 1)?, solver, out),
            _ => solve_qubic(Position::new(Qubic::new(), &moves, 3)?, limits, out),
        }
    })
}

/// A game, and the side whose turn it is, or would be if the game went on.
struct Position<G> {
    game: G,
    mover: Side,
}

impl<G: Game> Position<G> {
    /// Plays moves that stand apart, or run together at `width` characters each.
    fn new(mut game: G, moves: &str, width: usize) -> Result<Self> {
        let words = moves.split(|c: char| c.is_whitespace() || c == ',');
        let words: Vec<Vec<char>> = words.map(|word| word.chars().collect()).collect();
        let names = words.iter().flat_map(|word| {
            let width = if word.len().is_multiple_of(width) { width } else { word.len() };
            word.chunks(width).map(String::from_iter)
        });
        let (mut mover, mut by_name) = (Side::Max, None);
        for (name, number) in names.zip(1..) {
            let mv = game.parse_move(&text::excerpt(&name)).context(format!("move {number}"))?;
            // Qubic also reads indices, but one among names is more likely a dropped digit.
            let is_name = game.format_move(&mv) == name;
            let is_alike = *by_name.get_or_insert(is_name) == is_name;
            ensure!(
                is_alike,
                "move {number}: `{name}` mixes the names of cells with their indices"
            );
            game.play(&mv);
            mover = mover.opponent();
        }
        Ok(Self { game, mover })
    }

    fn report(&self, winner: Option<Side>, line: &[G::Move], out: &mut dyn Write) -> Result<()> {
        let result = winner.map_or("draw", |side| if side == self.mover { "win" } else { "loss" });
        let best = line.first().map(|mv| self.game.format_move(mv));
        Ok(writeln!(out, "result: {result}\nbest_move: {}", best.as_deref().unwrap_or("none"))?)
    }
}

/// A callback that shows the node count on a terminal, until it is dropped.
fn spinner() -> impl Fn(&Progress) + Send + Sync {
    let bar = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
    move |progress| bar.set_message(format!("{} nodes", progress.nodes))
}

fn solve<G: Game>(mut position: Position<G>, solver: Solver, out: &mut dyn Write) -> Result<()> {
    let start = Instant::now();
    let solution = solver.on_progress(spinner()).solve(&mut position.game)?;
    let value = solution.value().context(UNDECIDED)?;
    position.report(value.winner(), solution.line(), out)?;
    write!(out, "plies: {}\nline:", solution.line().len())?;
    for mv in solution.line() {
        write!(out, " {}", position.game.format_move(mv))?;
        position.game.play(mv);
    }
    let end = if solution.line().is_empty() { " none" } else { "" };
    writeln!(out, "{end}\nnodes: {}", solution.nodes())?;
    Ok(writeln!(out, "seconds: {}", start.elapsed().as_secs_f64())?)
}

/// Gives the quickest line where that is in easy reach, and else who wins and by which move.
fn solve_qubic(mut position: Position<Qubic>, limits: Limits, out: &mut dyn Write) -> Result<()> {
    let start = Instant::now();
    let mut solver = Solver::new().limits(limits.clone().nodes(QUBIC_NODES));
    if solver.solve(&mut position.game)?.value().is_some() {
        return solve(position, solver, out);
    }
    let decision =
        Prover::new().limits(limits).on_progress(spinner()).decide(&mut position.game)?;
    let winner = match decision.outcome().context(UNDECIDED)? {
        Outcome::Win(side) => Some(side),
        _ => None,
    };
    position.report(winner, decision.best_move().copied().as_slice(), out)?;
    writeln!(out, "nodes: {} (expansions of proof search)", decision.expansions())?;
    Ok(writeln!(out, "seconds: {}", start.elapsed().as_secs_f64())?)
}

/// Prints each line's moves and score, as soon as the line has come in.
fn score_lines(mut solver: Solver, out: &mut dyn Write) -> Result<()> {
    let (mut input, mut number) = (io::stdin().lock(), 0);
    while !input.fill_buf()?.is_empty() {
        let mut bytes = Vec::new();
        // UTF-16 cannot be cut at the byte of a line break.
        let chunk = if input.fill_buf()?.contains(&0) {
            input.read_to_end(&mut bytes)?;
            text::decode(&bytes)?
        } else {
            input.read_until(b'\n', &mut bytes)?;
            String::from_utf8_lossy(&bytes)
        };
        for line in chunk.lines().flat_map(|line| line.split('\r')) {
            number += 1;
            let mut words = line.split(|c: char| c.is_whitespace() || ",;\"\u{feff}".contains(c));
            if let Some(moves) = words.find(|word| !word.is_empty()) {
                solver = solver.on_progress(spinner());
                let score = score(&mut solver, moves);
                solver = solver.on_progress(|_| ());
                writeln!(out, "{moves} {}", score.with_context(|| format!("line {number}"))?)?;
            }
        }
    }
    Ok(())
}

/// 0 for a draw; else 22 less the stones that the winner ends with, positive if that is the mover.
fn score(solver: &mut Solver, moves: &str) -> Result<i32> {
    let mut game: ConnectFour = moves.parse()?;
    let mover = if game.stones().is_multiple_of(2) { Side::Max } else { Side::Min };
    let value = solver.value(&mut game)?.context(UNDECIDED)?;
    let Some(plies) = value.plies_to_win() else { return Ok(0) };
    let spare = 22 - (game.stones() + plies).div_ceil(2) as i32;
    Ok(if value.winner() == Some(mover) { spare } else { -spare })
}
