//! A chess engine for any interface that speaks the Universal Chess Interface.
//!
//! ```text
//! cargo build --release -p mimav --features chess --example uci
//! ```
//!
//! Then give the interface the program `target/release/examples/uci`. It counts material and
//! nothing else; put your own evaluator in place of `Material`.

mod cli;

use std::io::{self, BufRead, Write};
use std::process::ExitCode;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use mimav::games::chess::{Chess, ChessMove, Material};
use mimav::prelude::*;
use mimav::search::SearchResult;

/// What a move is taken to lose on its way to the interface.
const OVERHEAD: Duration = Duration::from_millis(20);
const GREETING: &str = "id name mimav
id author the mimav project
option name Hash type spin default 16 min 1 max 65536
option name Threads type spin default 1 min 1 max 256
uciok";

/// Plays chess by the UCI protocol, on standard input and output.
#[derive(clap::Parser)]
struct Args {}

type ChessEngine = Engine<Chess, Material>;

fn main() -> ExitCode {
    cli::run(|Args {}, out| {
        let mut uci = Uci { game: Some(Chess::new()), megabytes: 16, threads: 1, ..Uci::default() };
        for line in io::stdin().lock().split(b'\n') {
            let line = String::from_utf8_lossy(&line?).replace('\u{feff}', "");
            let words: Vec<_> = line.split_whitespace().collect();
            if words.first() == Some(&"quit") {
                return uci.wait(true);
            }
            // The protocol asks an engine to carry on after a line that it cannot use.
            if let Err(error) = uci.obey(&words, out) {
                writeln!(out, "info string error: {error:#}")?;
            }
        }
        uci.wait(false)
    })
}

#[derive(Default)]
struct Uci {
    /// It is `None` after a position that could not be read.
    game: Option<Chess>,
    megabytes: usize,
    threads: usize,
    /// The engine with its table, unless it is thinking or its settings have changed.
    engine: Option<ChessEngine>,
    thinking: Option<JoinHandle<Result<ChessEngine>>>,
    /// Whether the search answers only when it is told to stop.
    is_endless: bool,
    stop: Stop,
}

impl Uci {
    fn obey(&mut self, words: &[&str], out: &mut dyn Write) -> Result<()> {
        match words {
            ["uci", ..] => writeln!(out, "{GREETING}")?,
            ["isready", ..] => writeln!(out, "readyok")?,
            ["stop" | "ponderhit", ..] => self.wait(true)?,
            ["ucinewgame", ..] => self.forget()?,
            ["setoption", "name", name, "value", value] => {
                let number =
                    |most| value.parse().map(|n: usize| n.clamp(1, most)).context("the value");
                match name.to_lowercase().as_str() {
                    "hash" => self.megabytes = number(65_536)?,
                    "threads" => self.threads = number(256)?,
                    _ => bail!("there is no option `{name}`"),
                }
                self.forget()?;
            }
            ["position", rest @ ..] => {
                self.game = None;
                self.game = Some(position(rest)?);
            }
            ["go", rest @ ..] => self.go(rest)?,
            [] | ["setoption" | "debug" | "register", ..] => {}
            // Unknown words before a command are skipped.
            [_, rest @ ..] => self.obey(rest, out)?,
        }
        Ok(())
    }

    /// Waits for the search to give its move, and tells it to stop if it must or never would.
    fn wait(&mut self, must_stop: bool) -> Result<()> {
        let Some(thinking) = self.thinking.take() else { return Ok(()) };
        if must_stop || self.is_endless {
            self.stop.raise();
            thinking.thread().unpark();
        }
        self.engine = Some(thinking.join().map_err(|_| anyhow!("the search failed"))??);
        Ok(())
    }

    fn forget(&mut self) -> Result<()> {
        self.wait(false).map(|()| self.engine = None)
    }

    fn go(&mut self, words: &[&str]) -> Result<()> {
        self.wait(false)?;
        self.stop.lower();
        let mover = self.game.as_ref().and_then(|game| game.turn().side());
        let (limits, clock) = limits(words, mover.unwrap_or(Side::Max));
        let is_limited = limits.can_interrupt() || limits.depth.is_some() || clock.is_some();
        self.is_endless =
            !is_limited || words.iter().any(|word| ["infinite", "ponder"].contains(word));

        let new = || Engine::new(Material).table_bytes(self.megabytes << 20).threads(self.threads);
        let engine = self.engine.take().unwrap_or_else(|| new().keep_table(true).reductions(true));
        let started = Instant::now();
        let report = move |result: &SearchResult<_>| drop(report(result, mover, started));
        let mut engine = engine.limits(limits.stop(&self.stop)).on_progress(report);
        let (game, stop, is_endless) = (self.game.clone(), self.stop.clone(), self.is_endless);
        self.thinking = Some(thread::Builder::new().stack_size(16 << 20).spawn(move || {
            let best = match (game.filter(|_| mover.is_some()), clock) {
                (Some(mut game), Some(clock)) => Some(engine.choose_on_clock(&mut game, &clock)?.0),
                (Some(mut game), None) => engine.search(&mut game)?.best_move().copied(),
                (None, _) => None,
            };
            while is_endless && !stop.is_raised() {
                thread::park();
            }
            writeln!(io::stdout(), "bestmove {}", best.map_or("0000".into(), |mv| mv.to_string()))?;
            Ok(engine)
        })?);
        Ok(())
    }
}

/// Reads what follows `position`.
fn position(words: &[&str]) -> Result<Chess> {
    let mut parts = words.split(|word| *word == "moves");
    let mut game = match parts.next().unwrap_or_default() {
        ["startpos"] => Chess::new(),
        ["fen", fields @ ..] => fields.join(" ").parse()?,
        _ => bail!("a position begins with `startpos` or `fen`"),
    };
    for text in parts.flatten() {
        play_on(&mut game)?;
        game.play(&game.parse_move(text)?);
    }
    play_on(&mut game).map(|()| game)
}

/// The rules here draw at once where a player could only claim a draw, but an interface may play on.
fn play_on(game: &mut Chess) -> Result<()> {
    if game.turn() == Turn::Over(Outcome::Draw) {
        let fen = game.fen();
        let mut fields: Vec<_> = fen.split(' ').collect();
        fields[4] = "0";
        *game = fields.join(" ").parse()?;
    }
    Ok(())
}

/// Reads what follows `go`.
fn limits(words: &[&str], mover: Side) -> (Limits, Option<Clock>) {
    let number = |name: &str| {
        let value: i128 = words.iter().skip_while(|word| **word != name).nth(1)?.parse().ok()?;
        Some(value.clamp(0, u64::MAX.into()) as u64)
    };
    let millis = |name| number(name).map(Duration::from_millis);
    let mut limits = Limits::new();
    let depth = number("depth").or(number("mate").map(|moves| moves.saturating_mul(2)));
    limits.depth = depth.map(|plies| plies.min(mimav::search::MAX_DEPTH.into()) as u32);
    (limits.nodes, limits.time) = (number("nodes"), millis("movetime"));

    let [left, increment] = if mover == Side::Max { ["wtime", "winc"] } else { ["btime", "binc"] };
    let clock = millis(left).map(|left| {
        Clock::time(left.saturating_sub(OVERHEAD), millis(increment).unwrap_or_default())
            .moves_to_go(number("movestogo").map_or(0, |moves| moves.min(1_000) as u32))
    });
    (limits, clock)
}

/// Prints a completed depth, with its score from the mover's view.
fn report(
    result: &SearchResult<ChessMove>,
    mover: Option<Side>,
    started: Instant,
) -> io::Result<()> {
    let value = result.value.for_side(mover.unwrap_or(Side::Max));
    let score = match value.plies_to_win() {
        Some(plies) if value > Score::ZERO => format!("mate {}", plies.div_ceil(2)),
        Some(plies) => format!("mate -{}", plies / 2),
        None => format!("cp {:.0}", 100.0 * value.as_f64()),
    };
    let (SearchResult { depth, nodes, .. }, time) = (result, started.elapsed().as_millis());
    let line = result.line.iter().map(ChessMove::to_string).collect::<Vec<_>>().join(" ");
    writeln!(io::stdout(), "info depth {depth} score {score} nodes {nodes} time {time} pv {line}")
}
