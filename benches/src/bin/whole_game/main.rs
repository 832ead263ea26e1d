//! Solving whole games, each beside a loop written for it, and how time and memory grow.

mod chess;
mod pig;
mod random;

use anyhow::{Result, ensure};
use clap::Parser;
use mimav::search::whole_game::GameTable;
use mimav_benches::{Target, peak_memory, report};

#[derive(Parser)]
struct Args {
    /// Run only this part: krk, pig, kqkr, decisions, chance, threads or more-threads
    part: Option<String>,
}

/// How much sooner two threads are to end than one.
const SPEED_UP: f64 = 1.6;

fn main() -> Result<()> {
    // The peak of memory is that of the whole process, so the parts come smallest first.
    let parts: [(_, fn() -> _); _] = [
        ("krk", chess::rook),
        ("pig", pig::run),
        ("kqkr", chess::queen_against_rook),
        ("decisions", || random::growth(false)),
        ("chance", || random::growth(true)),
        ("threads", || random::threads(false)),
        ("more-threads", || {
            random::threads(true).and_then(|()| pig::threads()).and_then(|()| chess::threads())
        }),
    ];
    let only = Args::parse().part;
    let mut wanted = parts.iter().filter(|(name, _)| only.as_ref().is_none_or(|only| only == name));
    ensure!(wanted.clone().next().is_some(), "there is no such part: see --help");
    wanted.try_for_each(|(_, run)| run())
}

fn report_size(name: &str, table: &GameTable) {
    let positions = table.positions();
    for (place, bytes) in [("memory", table.bytes()), ("its file", table.to_bytes().len())] {
        let what = format!("whole game: {name}, bytes for a position in {place}");
        let basis = format!("{positions} positions");
        report(&what, bytes as f64 / positions as f64, Target::AtMost(16.0), &basis);
    }
}

fn report_peak(name: &str) {
    if let Some(bytes) = peak_memory() {
        let what = format!("whole game: {name}, peak GB");
        report(&what, bytes / 1e9, Target::AtMost(1.5), "the whole process so far");
    }
}
