//! Gets the most from a given number of evaluations, and says how sure the move is.
//!
//! ```text
//! cargo run --release -p mimav --example think -- connect4 4453 --evaluations 300
//! cargo run --release -p mimav --example think -- pig roll 6 roll 5 roll 6
//! cargo run --release -p mimav --example think -- connect4 - --evaluations 300 < positions.txt
//! ```

mod cli;

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use mimav::games::connect_four::{ConnectFour, Threats};
use mimav::games::{kalah, othello, pig, qubic, tic_tac_toe};
use mimav::search::Limits;
use mimav::search::guided::Guided;
use mimav::tree::{Constant, Evaluator, Game, Score, Side};

/// The width of moves that must be typed apart.
const APART: usize = usize::MAX;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Name {
    Tictactoe,
    Qubic,
    Connect4,
    Kalah,
    Othello,
    Pig,
    #[cfg(feature = "chess")]
    Chess,
}

/// Prints the best move, the chance that it is right, and its rivals. Values are from Max's view.
#[derive(clap::Parser)]
struct Args {
    #[arg(ignore_case = true)]
    game: Name,
    /// The moves so far. With `-`, Connect Four positions are read from standard input, one a line,
    /// and each gives a line `MOVES BEST CONFIDENCE EVALUATIONS`.
    moves: Vec<String>,
    /// The most calls of the evaluator for a position.
    #[arg(long, default_value_t = 1_000)]
    evaluations: u64,
}

fn main() -> ExitCode {
    cli::run(|args: Args, out| match args.game {
        Name::Connect4 if args.moves == ["-"] => think_about_lines(&args, out),
        _ if args.moves == ["-"] => bail!("only connect4 reads positions from standard input"),
        Name::Tictactoe => {
            think(tic_tac_toe::TicTacToe::new(), Constant(Score::ZERO), 1, &args, out)
        }
        Name::Qubic => think(qubic::Qubic::new(), qubic::LineEvaluator, 3, &args, out),
        Name::Connect4 => think(ConnectFour::new(), Threats, 1, &args, out),
        Name::Kalah => think(kalah::Kalah::new(), kalah::StoreLead, 1, &args, out),
        Name::Othello => think(othello::Othello::new(), othello::Mobility, 2, &args, out),
        Name::Pig => think(pig::Pig::new(), pig::PointLead, APART, &args, out),
        #[cfg(feature = "chess")]
        Name::Chess => think(
            mimav::games::chess::Chess::new(),
            mimav::games::chess::Material,
            APART,
            &args,
            out,
        ),
    })
}

/// Moves of `width` characters may be typed without spaces.
fn think<G: Game>(
    start: G,
    evaluator: impl Evaluator<G>,
    width: usize,
    args: &Args,
    out: &mut dyn Write,
) -> Result<()> {
    let mut game = cli::input::Position::new(start, &args.moves.join(" "), width)?.game;
    let limits = Limits::new().evaluations(args.evaluations);
    let decision = Guided::new(evaluator).limits(limits).search(&mut game)?;
    let best = decision.best_move().with_context(|| why_no_move(&game))?;

    writeln!(out, "best_move: {}", game.format_move(best))?;
    writeln!(out, "confidence: {}", decision.confidence)?;
    writeln!(out, "value: {}\nexact: {}", describe(decision.value), decision.is_exact)?;
    let rivals: Vec<_> =
        decision.rivals().iter().map(|rival| game.format_move(&rival.mv)).collect();
    writeln!(out, "rivals: {}", if rivals.is_empty() { "none".into() } else { rivals.join(" ") })?;
    for (name, rival) in rivals.iter().zip(decision.rivals()) {
        writeln!(out, "rival_{name}: {}", describe(rival.value))?;
    }
    write!(out, "line:")?;
    for mv in &decision.line {
        write!(out, " {}", game.format_move(mv))?;
        game.play(mv);
    }
    Ok(writeln!(out, "\nevaluations: {}\nnodes: {}", decision.evaluations, decision.nodes)?)
}

fn think_about_lines(args: &Args, out: &mut dyn Write) -> Result<()> {
    let limits = Limits::new().evaluations(args.evaluations);
    cli::input::answer_lines(out, |words| {
        let mut game: ConnectFour = words[0].parse()?;
        let decision = Guided::new(Threats).limits(limits.clone()).search(&mut game)?;
        let best = decision.best_move().with_context(|| why_no_move(&game))?;
        Ok(format!("{} {best} {} {}", words[0], decision.confidence, decision.evaluations))
    })
}

fn why_no_move(game: &impl Game) -> String {
    match game.turn().outcome() {
        Some(outcome) => format!("the game is over: {outcome}"),
        None => "chance moves next, so add its move".to_owned(),
    }
}

/// A value whose first word is a number, or says who wins.
fn describe(value: Score) -> String {
    match (value.winner(), value.plies_to_win()) {
        (Some(Side::Max), Some(plies)) => format!("max_wins (within {plies} plies)"),
        (Some(Side::Min), Some(plies)) => format!("min_wins (within {plies} plies)"),
        _ => value.to_string(),
    }
}
