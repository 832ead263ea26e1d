//! Solves every position of a small game, and keeps the result as a table.
//!
//! ```text
//! cargo run --release -p mimav --example whole_game -- pig --goal 100 --save pig.table
//! cargo run --release -p mimav --example whole_game -- chess --fen "8/8/8/8/8/2k5/1R6/K7 w - - 0 1"
//! ```
//!
//! A program of your own needs mimav's feature `chess` for the endings.

mod cli;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use mimav::games::chess::Endgame;
use mimav::games::l_game::LGame;
use mimav::games::pig::Pig;
use mimav::games::tic_tac_toe::TicTacToe;
use mimav::prelude::*;
use mimav::search::whole_game::WholeGameError;

/// Prints the value and the best move of a game's start.
#[derive(clap::Parser)]
#[command(arg_required_else_help = false)]
struct Args {
    #[command(subcommand)]
    game: Choice,
    /// Write the table to this file.
    #[arg(long, global = true, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Read the table from this file, instead of solving the game.
    #[arg(long, global = true, value_name = "FILE")]
    load: Option<PathBuf>,
    #[arg(long, global = true, default_value_t = 1)]
    threads: usize,
    /// The most memory that solving may take, in MiB.
    #[arg(long, global = true, default_value_t = 4096, value_name = "MIB")]
    memory: u32,
}

#[derive(clap::Subcommand)]
enum Choice {
    /// The dice game.
    Pig {
        /// The points that win.
        #[arg(long, default_value_t = 100)]
        goal: u16,
        /// Compute in fractions, which suits small goals.
        #[arg(long)]
        exact: bool,
    },
    /// A chess ending, without the fifty-move rule.
    Chess {
        #[arg(long, required = true, num_args = 1..)]
        fen: Vec<String>,
    },
    /// De Bono's L game.
    Lgame,
    /// Noughts and crosses.
    Tictactoe,
}

fn main() -> ExitCode {
    cli::run(|args: Args, out| match &args.game {
        &Choice::Pig { goal, exact } => pig(Pig::with_goal(goal), exact, &args, out),
        Choice::Chess { fen } => without_dice(fen.join(" ").parse::<Endgame>()?, &args, out),
        Choice::Lgame => without_dice(LGame::new(), &args, out),
        Choice::Tictactoe => without_dice(TicTacToe::new(), &args, out),
    })
}

fn pig(mut game: Pig, is_exact: bool, args: &Args, out: &mut dyn Write) -> Result<()> {
    let table = table_of(&mut game, WholeGame::new().exact(is_exact), args)?;
    let chance = table.win_probability(&game, Side::Max).context("the game may never end")?;
    match table.exact_value(&game).filter(|_| is_exact) {
        // A win counts as 1, and a loss as -1.
        Some(value) => writeln!(out, "win_probability: {}", (value + ratio(1, 1)) / ratio(2, 1))?,
        None if is_exact && table.error_bound() > 0.0 => bail!("the table holds no fractions"),
        None => writeln!(out, "win_probability: {chance}")?,
    }
    writeln!(out, "error_bound: {:e}", table.error_bound() / 2.0)?;
    summary(&table, &mut game, out)
}

fn without_dice<G>(mut game: G, args: &Args, out: &mut dyn Write) -> Result<()>
where
    G: Game<Move: Send> + Clone + Send,
{
    let table = table_of(&mut game, WholeGame::new(), args)?;
    let value = table.value(&game).context("the table lacks the position")?;
    // In these games a player who is to move in a finished one has not won it.
    let result = match value.winner() {
        None => "draw",
        winner if winner == game.turn().side() => "win",
        Some(_) => "loss",
    };
    writeln!(out, "result: {result}")?;
    if let Some(plies) = value.plies_to_win() {
        writeln!(out, "plies: {plies}")?;
    }
    summary(&table, &mut game, out)
}

fn table_of<G>(game: &mut G, solver: WholeGame<G>, args: &Args) -> Result<GameTable>
where
    G: Game<Move: Send> + Clone + Send,
{
    let spinner = cli::spinner();
    let table = if let Some(path) = &args.load {
        GameTable::load(path, game).with_context(|| format!("reading {}", path.display()))?
    } else {
        let line = spinner.clone();
        let solver = solver.threads(args.threads).memory_limit(u64::from(args.memory) << 20);
        let solver = solver.on_progress(move |progress| {
            line.set_message(format!(
                "{} positions, {} solved",
                progress.positions, progress.solved
            ));
        });
        match solver.solve(game) {
            Err(WholeGameError::TooLarge { positions, .. }) => bail!(
                "the game has over {positions} positions, which pass the limit of {} MiB: raise --memory",
                args.memory
            ),
            solved => solved?,
        }
    };
    if let Some(path) = &args.save {
        table.save(path).with_context(|| format!("writing {}", path.display()))?;
    }
    Ok(table)
}

fn summary<G: Game>(table: &GameTable, game: &mut G, out: &mut dyn Write) -> Result<()> {
    let best = table.best_moves(game).context("the table lacks the position")?;
    let name = best.first().map_or("none".to_owned(), |mv| game.format_move(mv));
    writeln!(out, "best_move: {name}")?;
    Ok(writeln!(out, "positions: {}", table.positions())?)
}
