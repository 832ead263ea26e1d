//! How safe is the best move of a Qubic position against wrong evaluations?
//!
//! ```text
//! cargo run --release -p mimav --example fragile_move -- 111 222 444 333 --depth 3
//! ```

mod cli;

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use mimav::error::{Analysis, Event};
use mimav::games::qubic::{LineEvaluator, Qubic};
use mimav::tree::{Bounds, Evaluator, Extent, Game, NodeId, Scalar, Unfolding, unfold};

/// Unfolds a Qubic position and reports the stability of its value and best move. The estimates
/// stand in for the true values, and a wrong one is read as an end of the range.
#[derive(clap::Parser)]
struct Args {
    /// The cells played so far, from 111 to 444.
    #[arg(default_values = ["124", "132", "234", "112", "443", "342", "231", "313"])]
    moves: Vec<String>,
    /// How many plies to unfold.
    #[arg(long, default_value_t = 2, value_parser = clap::value_parser!(u32).range(1..))]
    depth: u32,
    /// The probability that an estimate is wrong.
    #[arg(long, default_value = "0.001", value_parser = f64::parse)]
    error_rate: f64,
    /// Estimates are clamped to this many points either way, and a win counts as that many.
    #[arg(long, default_value_t = 300, value_parser = clap::value_parser!(u32).range(1..))]
    points: u32,
}

fn main() -> ExitCode {
    cli::run(|args: Args, out| {
        let mut game = Qubic::new();
        let cells = args.moves.iter().flat_map(|cells| cells.split([' ', ',']));
        for cell in cells.filter(|cell| !cell.is_empty()) {
            game.play(&game.parse_move(cell)?);
        }
        ensure!(game.turn().outcome().is_none(), "the game is over");
        let spinner = cli::spinner();
        let mut lines = Vec::new();
        let outcome = report(game, &args, &mut lines);
        spinner.suspend(|| out.write_all(&lines))?;
        outcome
    })
}

fn report(mut game: Qubic, args: &Args, out: &mut dyn Write) -> Result<()> {
    let evaluator = LineEvaluator.within(Bounds::symmetric(args.points));
    let top: Unfolding<u8> = unfold(&mut game, &evaluator, Extent::Depth(args.depth))?;
    let stability = Analysis::stability(&top);
    let numbers = stability.at_error_rate(args.error_rate)?;
    let lines = |leaves: Vec<NodeId>| {
        let line = |&leaf| {
            top.line_to(leaf).iter().map(|mv| game.format_move(mv)).collect::<Vec<_>>().join("-")
        };
        if leaves.is_empty() {
            "none".to_owned()
        } else {
            leaves.iter().map(line).collect::<Vec<_>>().join(" ")
        }
    };
    writeln!(out, "best_move: {}", lines(vec![top.tree().best_line()[1]]))?;
    writeln!(out, "value: {}", stability.value())?;
    writeln!(out, "leaves: {}", top.tree().leaf_count())?;
    let repeated = top.repeated_leaves().unwrap_or(0);
    writeln!(out, "repeated_leaves: {repeated} (each errs with its first copy)")?;

    for (name, event) in [("value", Event::Correct), ("move", Event::BestMove)] {
        writeln!(out, "{name}_kappa: {}", stability.kappa(&event)?)?;
        writeln!(out, "{name}_stability: {}", numbers.probability(&event)?.success())?;
    }
    let attack = stability.smallest_attack(&Event::BestMove)?;
    writeln!(out, "attack: {}", lines(attack.iter().flat_map(|attack| attack.leaves()).collect()))?;
    let again = numbers.influences(&Event::BestMove);
    let again = again.map(|all| lines(all.ranked().iter().take(5).map(|entry| entry.0).collect()));
    writeln!(out, "evaluate_again: {}", again.unwrap_or_else(|why| format!("skipped ({why})")))?;
    Ok(())
}
