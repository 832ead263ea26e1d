//! The summary of the logs: branching factors and times.

use anyhow::{Context as _, Result, ensure};

use super::players::Program;
use super::records::{Played, pairings, printed_moves, printed_summary};
use crate::verify::{Claim, Context, Verdict};

/// What his method gives on his own logs, for the searching players in the order of the table.
const BRANCHING_FACTORS: [f64; 3] = [47.2511, 20.5566, 8.7041];

pub(super) fn claims() -> Vec<Claim> {
    vec![
        Claim::new(
            "orlovich/branching-factors",
            "Section 3.2",
            "The mean effective branching factors are 47.05, 20.38 and 8.47.",
            Verdict::Erratum,
            branching_factors,
        ),
        Claim::new(
            "orlovich/times",
            "Section 3.2",
            "A move takes 0.165, 1.61 and 2.93 seconds on average.",
            Verdict::NotReproducible,
            times,
        ),
    ]
}

fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}

/// Each program's mean factor in each of its games. The games against Spot cannot be replayed, so
/// theirs come from the logs.
fn factors_by_game(context: &Context) -> Result<[Vec<f64>; 4]> {
    let mut means: [Vec<f64>; 4] = Default::default();
    for pairing in pairings() {
        let factors: [Vec<f64>; 2] = if pairing.contains(&Program::Spot) {
            let lines = printed_moves(context, pairing)?;
            let own = |program| lines.iter().filter(move |line| line.player == program);
            pairing.map(|program| own(program).filter_map(|line| line.ebf_printed).collect())
        } else {
            let logs = Played::new(pairing, 0)?.logs;
            logs.map(|log| log.iter().map(|effort| effort.branching_factor()).collect())
        };
        for (program, mut factors) in pairing.into_iter().zip(factors) {
            // He leaves out the moves that had no choice.
            factors.retain(|&factor| factor > 1.0);
            means[program as usize].push(geometric_mean(&factors));
        }
    }
    Ok(means)
}

fn branching_factors(context: &Context) -> Result<String> {
    let (means, summary) = (factors_by_game(context)?, printed_summary(context)?);
    let mut computed = Vec::new();
    for (row, corrected) in summary.iter().skip(1).zip(BRANCHING_FACTORS) {
        let (program, mean) = (row.player, geometric_mean(&means[row.player as usize]));
        let excess = mean - row.branching_factor.context("a factor is missing")?;
        ensure!((mean - corrected).abs() < 1e-4, "{program} has {mean:.4}, not {corrected}");
        ensure!(
            (0.17..0.24).contains(&excess),
            "{program} is {excess:.2} above the printed factor"
        );
        computed.push(format!("{mean:.4}"));
    }
    Ok(format!("His method, a geometric mean of each game's, gives {}.", computed.join(", ")))
}

fn times(context: &Context) -> Result<String> {
    let lines = pairings().map(|pairing| printed_moves(context, pairing));
    let lines: Vec<_> = lines.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    let mut computed = Vec::new();
    for row in printed_summary(context)?.iter().skip(1) {
        let own = lines.iter().filter(|line| line.player == row.player);
        let seconds: Vec<_> = own.filter_map(|line| line.time_printed).collect();
        let mean = seconds.iter().sum::<f64>() / seconds.len() as f64;
        let ratio = mean / row.seconds.context("a time is missing")?;
        ensure!((0.8..1.25).contains(&ratio), "the logs of {} average {mean:.3} s", row.player);
        computed.push(format!("{mean:.3}"));
    }
    let computed = computed.join(", ");
    Ok(format!("His program and machine are not given. His own logs average {computed} seconds."))
}
