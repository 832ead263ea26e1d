//! Are the decisions that few leaf errors would overturn the ones that are wrong?

use anyhow::{Context, Result};
use mimav::games::connect_four::{ConnectFour, Threats};
use mimav::prelude::*;
use mimav::tree::{NodeId, Sample};

use crate::solved::{self, Puzzle};

const PUZZLES: usize = 2_000;
const DEPTH: u32 = 4;
const CLASSES: [&str; 5] = ["1", "2", "3", "4 or more", "infinite"];

pub(crate) fn run() -> Result<()> {
    let puzzles = solved::puzzles(PUZZLES)?;
    by_kappa("The full evaluator", &puzzles, &Threats)?;
    by_kappa("The evaluator's sign", &puzzles, &solved::leaning())
}

fn by_kappa(name: &str, puzzles: &[Puzzle], evaluator: &impl Evaluator<ConnectFour>) -> Result<()> {
    let mut classes = CLASSES.map(|_| (0, Sample::default()));
    for puzzle in puzzles {
        let top: Unfolding<_> = unfold(&mut { puzzle.game }, evaluator, Extent::Depth(DEPTH))?;
        let kappa = Analysis::stability(&top).kappa(&Event::BestMove)?;
        let class = kappa.finite().map_or(4, |kappa| kappa.clamp(1, 4) as usize - 1);
        classes[class].0 += 1;
        classes[class].1.push(chance_of_a_mistake(&top, puzzle)?);
    }
    println!("{name}");
    for (kappa, (count, mistakes)) in CLASSES.iter().zip(classes) {
        if let Some(rate) = mistakes.mean() {
            println!("  κ {kappa}: {count} decisions, wrong {rate:.3}");
        }
    }
    Ok(())
}

/// The share of the moves that look best which truly are not.
fn chance_of_a_mistake(top: &Unfolding<u8>, puzzle: &Puzzle) -> Result<f64> {
    let (values, mut chosen) = (top.tree().values(), Vec::new());
    for child in top.tree().children(NodeId::ROOT).filter(|&c| values[c] == values[NodeId::ROOT]) {
        chosen.push(top.move_to(child).context("a child has a move")?);
    }
    Ok(chosen.iter().filter(|mv| !puzzle.best.contains(mv)).count() as f64 / chosen.len() as f64)
}
