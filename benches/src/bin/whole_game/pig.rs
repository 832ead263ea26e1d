//! Pig to 100.

use anyhow::{Context, Result, ensure};
use mimav::games::pig::Pig;
use mimav::search::whole_game::WholeGame;
use mimav::tree::Side;
use mimav_benches::{Target, means_in_turns, report_ratio, report_speed_up};

const GOAL: usize = 100;
const VALUE: f64 = 0.530_592_725_273_7;

pub(crate) fn run() -> Result<()> {
    let check = |value: f64| {
        ensure!((value - VALUE).abs() < 1e-9, "Pig gave {value}");
        Ok(())
    };
    let solve = || WholeGame::new().solve(&mut Pig::new());
    let ours = || check(solve()?.win_probability(&Pig::new(), Side::Max).context("the start")?);
    let [plain_seconds, seconds] = means_in_turns(10, 8, || check(value_iteration()), ours)?;
    let what = "whole game: Pig to 100, over a value iteration written for it";
    report_ratio(what, seconds, plain_seconds, Target::AtMost(10.0));
    super::report_size("Pig to 100", &solve()?);
    Ok(())
}

pub(crate) fn threads() -> Result<()> {
    report_speed_up("whole game: Pig to 100", super::SPEED_UP, |threads| {
        Ok(WholeGame::new().threads(threads).solve(&mut Pig::new())?)
    })
}

/// Value iteration on each pair of scores in turn, until the values barely move.
fn value_iteration() -> f64 {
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
