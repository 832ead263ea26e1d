//! Solves a position of tic-tac-toe, Qubic, Connect Four, Othello or Kalah.
//!
//! ```text
//! cargo run --release -p mimav --example solve -- connect4 4214752647321435
//! cargo run --release -p mimav --example solve -- qubic 111 222 114 --threads 2
//! cargo run --release -p mimav --example solve -- kalah --pits 6 --seeds 3
//! cargo run --release -p mimav --example solve -- connect4 - < positions.txt
//! cargo run --release -p mimav --example solve -- othello - < positions.obf
//! ```

#[path = "../cli/mod.rs"]
mod cli;
mod lines;
mod report;

use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use mimav::games::{connect_four::ConnectFour, qubic::Qubic, tic_tac_toe::TicTacToe};
use mimav::games::{kalah::Kalah, othello::Othello};
use mimav::search::Limits;

use self::cli::input::Position;
use self::report::Settings;

#[derive(clap::Parser)]
#[command(about = "Solves a position for the side to move")]
struct Args {
    #[arg(value_parser = ["tictactoe", "qubic", "connect4", "othello", "kalah"], ignore_case = true)]
    game: String,
    /// The moves so far: cells 1 to 9, cells 111 to 444, columns 1 to 7, squares a1 to h8, or pits.
    /// With `-`, positions of Connect Four or Othello are read from standard input, one a line.
    moves: Vec<String>,
    /// Give up on a position after this many seconds.
    #[arg(long)]
    seconds: Option<f64>,
    /// How many threads search.
    #[arg(long, default_value_t = 1)]
    threads: usize,
    /// Kalah: the pits a side, 6 by default.
    #[arg(long)]
    pits: Option<u32>,
    /// Kalah: the seeds a pit, 4 by default.
    #[arg(long)]
    seeds: Option<u32>,
    /// Kalah: a last seed in an empty pit is captured even if the opposite pit is empty.
    #[arg(long)]
    empty_capture: bool,
}

fn main() -> ExitCode {
    cli::run(|args: Args, out| {
        let time =
            args.seconds.map(Duration::try_from_secs_f64).transpose().context("--seconds")?;
        let limits = time.map_or_else(Limits::new, |time| Limits::new().time(time));
        let settings = Settings { limits, threads: args.threads };
        let (game, moves) = (args.game.to_lowercase(), args.moves.join(" "));
        let sets_kalah = args.pits.or(args.seeds).is_some() || args.empty_capture;
        ensure!(
            game == "kalah" || !sets_kalah,
            "--pits, --seeds and --empty-capture are for kalah"
        );
        match (game.as_str(), moves.as_str()) {
            ("connect4", "-") => lines::score_connect_four(&settings, out),
            ("othello", "-") => lines::score_othello(&settings, out),
            (_, "-") => bail!("only connect4 and othello read positions from standard input"),
            ("connect4", _) => settings.solve(Position::new(ConnectFour::new(), &moves, 1)?, out),
            ("tictactoe", _) => settings.solve(Position::new(TicTacToe::new(), &moves, 1)?, out),
            ("othello", _) => settings.solve(Position::new(Othello::new(), &moves, 2)?, out),
            ("kalah", _) => {
                let game = Kalah::with_size(args.pits.unwrap_or(6), args.seeds.unwrap_or(4))?;
                let game = game.margin(true).empty_capture(args.empty_capture);
                settings.solve(Position::new(game, &moves, 1)?, out)
            }
            _ => settings.solve_or_prove(Position::new(Qubic::new(), &moves, 3)?, out),
        }
    })
}
