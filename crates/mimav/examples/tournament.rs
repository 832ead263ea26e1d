//! What is a ply worth? A round robin of the engine at several depths, with Elo ratings.
//!
//! ```text
//! cargo run --release -p mimav --example tournament -- connect4 --depths 2,4,6 --nodes 5000
//! ```

mod cli;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::ProgressBar;
#[cfg(feature = "chess")]
use mimav::games::chess::{Chess, Material};
use mimav::games::connect_four::{ConnectFour, Threats};
use mimav::games::kalah::{Kalah, StoreLead};
use mimav::games::pig::{Pig, PointLead};
use mimav::games::qubic::{LineEvaluator, Qubic};
use mimav::games::tic_tac_toe::TicTacToe;
use mimav::lab::{Estimate, Positions, Tournament};
use mimav::search::engine::Engine;
use mimav::search::guided::Guided;
use mimav::search::{Clock, Limits, OnClock, RandomPlayer};
use mimav::tree::{Constant, Evaluator, Game, Score};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Name {
    Tictactoe,
    Qubic,
    Connect4,
    Kalah,
    Pig,
    #[cfg(feature = "chess")]
    Chess,
}

/// Prints a cross table with ratings. A random player takes part too.
#[derive(clap::Parser)]
struct Args {
    #[arg(ignore_case = true)]
    game: Name,
    /// Enter the engine at each of these depths, without quiescence search.
    #[arg(long, value_delimiter = ',', default_value = "1,2,3", value_parser = clap::value_parser!(u32).range(1..=1_000))]
    depths: Vec<u32>,
    /// Also enter it with each of these budgets of nodes a move.
    #[arg(long, value_delimiter = ',')]
    nodes: Vec<u64>,
    /// Also enter it with each of these budgets of milliseconds a move.
    #[arg(long, value_delimiter = ',')]
    millis: Vec<u64>,
    /// Also enter it with each of these clocks of milliseconds a game.
    #[arg(long, value_delimiter = ',')]
    clocks: Vec<u64>,
    /// Also enter value-guided search with each of these budgets of evaluations a move.
    #[arg(long, value_delimiter = ',')]
    guided: Vec<u64>,
    /// How many openings each two players play, from both sides.
    #[arg(long, default_value_t = 20)]
    pairs: u64,
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Save the cross table in this file.
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
}

fn main() -> ExitCode {
    cli::run(|args: Args, out| match args.game {
        Name::Tictactoe => play(TicTacToe::new(), Constant(Score::ZERO), &args, out),
        Name::Qubic => play(Qubic::new(), LineEvaluator, &args, out),
        Name::Connect4 => play(ConnectFour::new(), Threats, &args, out),
        Name::Kalah => play(Kalah::new(), StoreLead, &args, out),
        Name::Pig => play(Pig::new(), PointLead, &args, out),
        #[cfg(feature = "chess")]
        Name::Chess => play(Chess::new(), Material, &args, out),
    })
}

fn play<G, E>(start: G, evaluator: E, args: &Args, out: &mut dyn Write) -> Result<()>
where
    G: Game + Clone + Send + Sync + 'static,
    E: Evaluator<G, Value = Score> + Copy + Send + Sync + 'static,
{
    let limits = Limits::new;
    let depths = args.depths.iter().map(|&n| (format!("depth_{n}"), limits().depth(n)));
    let nodes = args.nodes.iter().map(|&n| (format!("nodes_{n}"), limits().nodes(n)));
    let clocks = args
        .millis
        .iter()
        .map(|&n| (format!("millis_{n}"), limits().time(Duration::from_millis(n))));

    let openings = Positions::from_start(start).random_plies(2);
    let mut field = Tournament::new(&openings).player("random", || RandomPlayer::new(0));
    for (name, limits) in depths.chain(nodes).chain(clocks) {
        // With a seed, the engine breaks ties at random.
        let engine = move || Engine::new(evaluator).limits(limits.clone()).quiescence(0).seed(0);
        field = field.player(name, engine);
    }
    for &millis in &args.clocks {
        let clock = Clock::time(Duration::from_millis(millis), Duration::ZERO);
        let engine = move || OnClock::new(Engine::new(evaluator).quiescence(0).seed(0), clock);
        field = field.player(format!("clock_{millis}"), engine);
    }
    for &n in &args.guided {
        let guided = move || Guided::new(evaluator).limits(Limits::new().evaluations(n));
        field = field.player(format!("guided_{n}"), guided);
    }
    let bar = ProgressBar::no_length();
    let field = field.trials(0..args.pairs).seed(args.seed).on_progress(move |progress| {
        bar.set_length(progress.total);
        bar.inc(1);
    });
    let result = field.run()?;
    drop(field); // and with it the progress bar

    let ratings = result.ratings();
    for name in result.players() {
        let rating = ratings.rating(name).context("--pairs must be at least 1")?;
        let Estimate { value, low, high, .. } = rating;
        writeln!(out, "elo_{name}: {value} (95% interval {low:.1} to {high:.1})")?;
    }
    writeln!(out, "games: {}", result.games().len())?;
    writeln!(out, "forfeits: {}\n\n{result}", result.forfeits().count())?;
    if let Some(path) = &args.csv {
        let saved = std::fs::write(path, result.table().to_csv());
        saved.with_context(|| format!("writing {}", path.display()))?;
    }
    Ok(())
}
