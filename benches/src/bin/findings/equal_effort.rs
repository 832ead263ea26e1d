//! Which shape of search decides best, for a given number of evaluations?

use std::cell::Cell;

use anyhow::{Context, Result};
use mimav::games::connect_four::{ConnectFour, Threats};
use mimav::prelude::*;
use mimav::search::conspiracy::{ConspiracySearch, Target};
use mimav::search::engine::Extensions;
use mimav::tree::Sample;

use crate::solved;

const PUZZLES: usize = 1_000;
const DEEPEST: u32 = 26;

/// A move, and the evaluations that it took.
type Choice = (u8, u64);

#[derive(Clone, Copy, Debug)]
enum Shape {
    FixedDepth,
    VariableDepth,
    Conspiracy,
}

pub(crate) fn run() -> Result<()> {
    let puzzles = solved::puzzles(PUZZLES)?;
    for budget in [100, 1_000, 10_000] {
        println!("At most {budget} evaluations");
        let mut baseline = Vec::new();
        for shape in [Shape::FixedDepth, Shape::VariableDepth, Shape::Conspiracy] {
            let [mut quality, mut gain, mut effort] = [Sample::default(); 3];
            for (index, puzzle) in puzzles.iter().enumerate() {
                let (mv, evaluations) = choose(shape, puzzle.game, budget)?;
                let right = f64::from(puzzle.best.contains(&mv));
                if matches!(shape, Shape::FixedDepth) {
                    baseline.push(right);
                }
                quality.push(right);
                gain.push(right - baseline[index]);
                effort.push(evaluations as f64);
            }
            let mean = |sample: Sample| sample.mean().context("too few puzzles");
            let (quality, gain, effort) = (mean(quality)?, mean(gain)?, mean(effort)?.value);
            println!(
                "  {shape:?}: right {quality:.3}, over fixed depth {gain:.3}, {effort:.0} used"
            );
        }
    }
    Ok(())
}

fn choose(shape: Shape, mut game: ConnectFour, budget: u64) -> Result<Choice> {
    let evaluations = Cell::new(0);
    let counted = |game: &ConnectFour| {
        evaluations.set(evaluations.get() + 1);
        Threats.evaluate(game)
    };
    let engine = match shape {
        Shape::FixedDepth => Engine::new(counted).quiescence(0),
        Shape::VariableDepth => Engine::new(counted).extensions(Extensions::new().threat(1.0)),
        Shape::Conspiracy => {
            // No answer survives this many errors, so the search uses its whole budget.
            let search = ConspiracySearch::new(counted, Target::Decision).errors(1_000);
            let mv = search.limits(Limits::new().nodes(budget)).choose(&mut game)?;
            return Ok((mv, evaluations.get()));
        }
    };
    // The deepest search that stays within the budget, its shallower iterations included.
    let mut within = None;
    for depth in 1..=DEEPEST {
        evaluations.set(0);
        let mv = engine.clone().limits(Limits::new().depth(depth)).choose(&mut game)?;
        if within.is_some() && evaluations.get() > budget {
            break;
        }
        within = Some((mv, evaluations.get()));
    }
    within.context("depth 1 is always searched")
}
