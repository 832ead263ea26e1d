//! How many of the "Win at Chess" problems the engine solves on material alone.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use mimav::games::chess::{Chess, ChessMove, Material};
use mimav::search::engine::{Engine, Extensions};
use mimav::search::{Limits, Player};
use mimav::tree::Game;

const NODES: u64 = 100_000;

/// A line of an EPD file: a position, and among its operations `bm` with the best moves.
fn problem(line: &str) -> Result<(Chess, Vec<ChessMove>)> {
    let fields: Vec<_> = line.split_whitespace().collect();
    let (fen, operations) = fields.split_at_checked(4).context("no position")?;
    let (game, operations): (Chess, _) = (fen.join(" ").parse()?, operations.join(" "));
    let best = operations.split(';').find_map(|operation| operation.trim().strip_prefix("bm "));
    let best = best.context("no best move")?.split(' ').map(|text| game.parse_move(text));
    let best = best.collect::<Result<_, _>>()?;
    Ok((game, best))
}

pub(crate) fn count(data: &Path) -> Result<()> {
    let path = data.join("chess/wac.epd");
    let text = fs::read_to_string(&path).with_context(|| format!("reading {}", path.display()))?;
    let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    let read = |(line, number)| problem(line).with_context(|| format!("line {number}"));
    let mut problems = lines.map(read).collect::<Result<Vec<_>>>()?;

    let full = Engine::new(Material).limits(Limits::new().nodes(NODES));
    let plain = full.clone().quiescence(0);
    let forcing = Extensions::new().threat(1.0).only_move(1.0);
    for (name, mut engine) in [
        ("neither quiescence nor extensions", plain.clone()),
        ("extensions", plain.extensions(forcing)),
        ("quiescence", full.clone()),
        ("quiescence and extensions", full.extensions(forcing)),
    ] {
        let mut solved = 0;
        for (game, best) in &mut problems {
            engine.clear();
            solved += u32::from(best.contains(&engine.choose(game)?));
        }
        println!("Win at Chess at {NODES} nodes, {name}: {solved} of {}", problems.len());
    }
    Ok(())
}
