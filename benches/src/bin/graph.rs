//! The graph layer: Pig against a loop written for it, and how time and memory grow.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use mimav::tree::{SeededRng, Side};
use mimav_benches::{Target, best_of, report, report_ratio, report_speed_up};
use mimav_graph::{Graph, Solver};

const GOAL: usize = 100;
const PIG_VALUE: f64 = 0.530_592_725_273_7;

#[derive(Parser)]
struct Args {
    /// Run only this part: pig, decisions or chance
    part: Option<String>,
    /// Accepted like in the other benchmarks; this one needs no outside data
    #[arg(long, value_name = "DIR")]
    data: Option<std::path::PathBuf>,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let wanted = |part: &str| args.part.as_deref().is_none_or(|only| only == part);
    if wanted("pig") {
        let graph = pig()?;
        let (plain, plain_seconds) = best_of(3, plain_pig);
        let (solution, seconds) = best_of(5, || Solver::new().solve(&graph));
        for value in [plain, *solution?.value(0).context("Pig is bounded")?] {
            ensure!((value - PIG_VALUE).abs() < 1e-9, "Pig gave {value}");
        }
        let what = "graph: solving Pig to 100, over a value iteration written for it";
        report_ratio(what, seconds, plain_seconds, Target::AtMost(2.0));
        report_speed_up("graph: Pig to 100", 1.3, |n| {
            Ok(Solver::new().threads(n).solve(&graph)?)
        })?;
    }
    if wanted("decisions") {
        growth("without chance", false)?;
    }
    if wanted("chance") {
        growth("with chance", true)?;
    }
    Ok(())
}

/// A position of Pig: the side to move, its score, the other's, and the points of this turn.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Pig {
    Deciding(usize, [usize; 3]),
    Throwing(usize, [usize; 3]),
    Won(usize),
}

/// The positions in breadth-first order, as enumerating a game finds them.
fn pig() -> Result<Graph> {
    let mut queue = vec![Pig::Deciding(0, [0; 3])];
    let (mut numbers, mut graph) = (HashMap::from([(queue[0], 0)]), Graph::new());
    while let Some(&position) = queue.get(graph.node_count()) {
        let mut number = |position: Pig| {
            *numbers.entry(position).or_insert_with(|| {
                queue.push(position);
                queue.len() as u32 - 1
            })
        };
        match position {
            Pig::Won(side) => graph.push_terminal([1.0, 0.0][side]),
            Pig::Deciding(side, scores @ [own, other, turn]) => {
                let moves =
                    [Pig::Throwing(side, scores), Pig::Deciding(1 - side, [other, own + turn, 0])];
                let moves = moves.into_iter().take(if turn > 0 { 2 } else { 1 });
                graph.push_decision([Side::Max, Side::Min][side], moves.map(number))
            }
            Pig::Throwing(side, [own, other, turn]) => {
                let after = |face: usize| match face {
                    1 => Pig::Deciding(1 - side, [other, own, 0]),
                    _ if own + turn + face >= GOAL => Pig::Won(side),
                    _ => Pig::Deciding(side, [own, other, turn + face]),
                };
                graph.push_chance(&[1, 2, 3, 4, 5, 6].map(|face| (number(after(face)), 1)))
            }
        }?;
    }
    Ok(graph)
}

/// Value iteration on each pair of scores in turn, until the values barely move.
fn plain_pig() -> f64 {
    let mut wins = vec![[[1.0f64; GOAL + 6]; GOAL]; GOAL];
    for total in (0..2 * GOAL - 1).rev() {
        for low in total.saturating_sub(GOAL - 1)..=total / 2 {
            let mut change = 1.0;
            while change > 1e-12 {
                change = 0.0;
                for (own, other) in [(low, total - low), (total - low, low)] {
                    for turn in (0..GOAL - own).rev() {
                        let onward: f64 = wins[own][other][turn + 2..=turn + 6].iter().sum();
                        let throw = (onward + 1.0 - wins[other][own][0]) / 6.0;
                        let hold = if turn > 0 { 1.0 - wins[other][own + turn][0] } else { 0.0 };
                        let old = std::mem::replace(&mut wins[own][other][turn], throw.max(hold));
                        change = (throw.max(hold) - old).abs().max(change);
                    }
                }
            }
        }
    }
    wins[0][0][0]
}

/// Some nodes pay −1, 0 or 1. The others have ten arcs to random nodes, and take turns. Without
/// chance more nodes pay, or nearly all would be draws.
fn random(nodes: u32, has_chance: bool) -> Result<Graph> {
    let (mut rng, mut graph) = (SeededRng::new(1), Graph::new());
    let kinds = if has_chance { 3 } else { 2 };
    for node in 0..nodes {
        let mut next = || rng.below((nodes / kinds).into()) as u32 * kinds + (node + 1) % kinds;
        let targets = [(); 10].map(|()| next());
        match (rng.below(if has_chance { 20 } else { 8 }), node % kinds) {
            (0, _) => graph.push_terminal(rng.below(3) as f64 - 1.0),
            (_, 0) => graph.push_decision(Side::Max, targets),
            (_, 1) => graph.push_decision(Side::Min, targets),
            _ => graph.push_chance(&targets.map(|target| (target, 1 + rng.below(6)))),
        }?;
    }
    Ok(graph)
}

fn growth(name: &str, has_chance: bool) -> Result<()> {
    let mut seconds = Vec::new();
    for (nodes, runs) in [(1_000_000, 3), (10_000_000, 1)] {
        let graph = random(nodes, has_chance)?;
        let (solution, time) = best_of(runs, || Solver::new().solve(&graph));
        ensure!(solution?.error_bound() <= 1e-9);
        seconds.push(time);
    }
    let what = format!("graph: random, {name}, ten million nodes over one million");
    report_ratio(&what, seconds[1], seconds[0], Target::AtMost(13.0));
    if let Some(bytes) = peak_memory() {
        let what = format!("graph: random, {name}, ten million nodes, peak GB");
        report(&what, bytes / 1e9, Target::AtMost(1.2), "the whole process so far");
    }
    // The comparison takes fifteen runs.
    let graph = random(if has_chance { 200_000 } else { 1_000_000 }, has_chance)?;
    report_speed_up(&format!("graph: random, {name}"), 1.3, |n| {
        Ok(Solver::new().threads(n).solve(&graph)?)
    })
}

/// The most bytes that the process has held, where the system tells.
fn peak_memory() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.trim_end_matches("kB").trim().parse::<f64>().ok()? * 1024.0)
}
