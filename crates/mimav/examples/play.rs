//! Play against the engine in the terminal: `play connect4`. With `--table`, the opponent is a
//! table that the example `whole_game` has saved, and plays perfectly.

mod cli;

use std::fmt::Display;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use mimav::games::{chess, connect_four, kalah, l_game, pig, qubic, tic_tac_toe};
use mimav::search::engine::{Engine, Extensions};
use mimav::search::whole_game::GameTable;
use mimav::search::{Limits, Player};
use mimav::tree::{
    Constant, Evaluator, Game, GameError, Score, SeededRng, Side, Turn, draw_outcome,
};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Choice {
    Tictactoe,
    Qubic,
    Connect4,
    Kalah,
    Pig,
    Lgame,
    Chess,
}

/// Play against the engine. Type a move, or `moves`, `hint`, `undo` or `quit`.
#[derive(clap::Parser)]
struct Args {
    #[arg(ignore_case = true)]
    game: Choice,
    /// Let the engine begin.
    #[arg(long)]
    second: bool,
    /// The engine's time for a move, in milliseconds.
    #[arg(long, default_value_t = 500)]
    millis: u64,
    /// Fixes the dice, and the engine's choice among equal moves.
    #[arg(long)]
    seed: Option<u64>,
    /// Play against this table instead of the engine.
    #[arg(long, value_name = "FILE")]
    table: Option<PathBuf>,
    /// The points that win in Pig, instead of 100.
    #[arg(long)]
    goal: Option<u16>,
    /// The position from which to play chess.
    #[arg(long)]
    fen: Option<chess::Chess>,
}

fn main() -> ExitCode {
    cli::run(|args: Args, out| {
        ensure!(args.goal.is_none() || args.game == Choice::Pig, "--goal is for Pig only");
        ensure!(args.fen.is_none() || args.game == Choice::Chess, "--fen is for chess only");
        let (args, blind) = (&args, Constant(Score::ZERO));
        match args.game {
            Choice::Tictactoe => play(tic_tac_toe::TicTacToe::new(), blind, args, out),
            Choice::Qubic => play(qubic::Qubic::new(), qubic::LineEvaluator, args, out),
            Choice::Connect4 => {
                play(connect_four::ConnectFour::new(), connect_four::Threats, args, out)
            }
            Choice::Kalah => play(kalah::Kalah::new(), kalah::StoreLead, args, out),
            Choice::Pig => {
                play(pig::Pig::with_goal(args.goal.unwrap_or(100)), pig::PointLead, args, out)
            }
            Choice::Lgame => play(l_game::LGame::new(), blind, args, out),
            Choice::Chess => play(args.fen.clone().unwrap_or_default(), chess::Material, args, out),
        }
    })
}

fn play<G: Game + Display>(
    mut game: G,
    evaluator: impl Evaluator<G, Value = Score>,
    args: &Args,
    out: &mut dyn Write,
) -> Result<()> {
    let first = game.turn().side().unwrap_or(Side::Max);
    let person = if args.second { first.opponent() } else { first };
    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(0));
    let mut dice = SeededRng::new(seed);
    let mut engine = Engine::new(evaluator)
        .limits(Limits::new().time(Duration::from_millis(args.millis)))
        .extensions(Extensions::new().only_move(1.0))
        .seed(seed);
    let mut load = |path: &PathBuf| {
        GameTable::load(path, &mut game).with_context(|| format!("reading {}", path.display()))
    };
    let mut table = args.table.as_ref().map(&mut load).transpose()?;
    let engine: &mut dyn Player<G> = if let Some(table) = &mut table { table } else { &mut engine };
    let mut history = Vec::new();
    writeln!(out, "You are {person}. Type a move, or `moves`, `hint`, `undo` or `quit`.")?;

    let result = loop {
        let turn = game.turn();
        let mv = match turn {
            Turn::Over(outcome) => {
                write!(out, "\n{game}")?;
                break outcome.to_string();
            }
            Turn::Chance => draw_outcome(&game, &mut dice)?,
            _ if turn != person.into() => engine.choose(&mut game)?,
            _ => match ask(&mut game, engine, out)? {
                Request::Play(mv) => mv,
                Request::Quit => break "unfinished".to_owned(),
                Request::Undo => {
                    match history.iter().rposition(|(mover, _)| *mover == turn) {
                        Some(last) => {
                            history.drain(last..).rev().for_each(|(_, mv)| game.undo(&mv));
                        }
                        None => writeln!(out, "There is nothing to undo.")?,
                    }
                    continue;
                }
            },
        };
        match turn.side() {
            Some(side) => writeln!(out, "{side} plays {}.", game.format_move(&mv))?,
            None => writeln!(out, "The die shows {}.", game.format_move(&mv))?,
        }
        game.play(&mv);
        history.push((turn, mv));
    };
    Ok(writeln!(out, "result: {result}")?)
}

enum Request<M> {
    Play(M),
    Undo,
    Quit,
}

/// Draws the board, and asks until the person types a legal move, takes one back, or leaves.
fn ask<G: Game + Display>(
    game: &mut G,
    engine: &mut dyn Player<G>,
    out: &mut dyn Write,
) -> Result<Request<G::Move>> {
    write!(out, "\n{game}")?;
    loop {
        writeln!(out, "Your move?")?;
        let Some(line) = io::stdin().lock().split(b'\n').next().transpose()? else {
            return Ok(Request::Quit);
        };
        let line = String::from_utf8_lossy(&line).replace('\u{feff}', "");
        match line.trim().to_lowercase().as_str() {
            "" => {}
            "quit" => return Ok(Request::Quit),
            "undo" => return Ok(Request::Undo),
            "hint" => {
                let best = engine.choose(game)?;
                writeln!(out, "Try {}.", game.format_move(&best))?;
            }
            "moves" => {
                let names: Vec<_> = game.moves().map(|mv| game.format_move(&mv)).collect();
                writeln!(out, "You can play {}.", names.join(" "))?;
            }
            _ => match read_move(game, line.trim()) {
                Ok(mv) => return Ok(Request::Play(mv)),
                Err(error) => writeln!(out, "{error}; type `moves` for a list.")?,
            },
        }
    }
}

/// Qubic also reads a cell's index, but typed here `11` is more likely a slip for `111`.
fn read_move<G: Game>(game: &G, text: &str) -> Result<G::Move, GameError> {
    let mv = game.parse_move(text)?;
    if text.parse::<u32>().is_ok() && game.format_move(&mv) != text {
        return Err(GameError::IllegalMove { text: text.to_owned() });
    }
    Ok(mv)
}
