//! The worked examples, and the game itself.

use anyhow::{Result, ensure};
use mimav::explore::ZeroOneModel;
use mimav::explore::general::{AtLevels, MetaPlayer, Prometheus, Strategy};
use mimav::tree::{Rational, ratio};

use super::models;
use crate::verify::{Claim, Context, Verdict};

/// The six trees of Figure 1. The text gives the first and the last; the others are alike.
const FIGURE_1: [[f64; 4]; 6] = [
    [0.0, 0.0, 1.0, 1.0],
    [0.0, 1.0, 0.0, 1.0],
    [0.0, 1.0, 1.0, 0.0],
    [1.0, 0.0, 0.0, 1.0],
    [1.0, 0.0, 1.0, 0.0],
    [1.0, 1.0, 0.0, 0.0],
];

pub(super) fn claims() -> Vec<Claim> {
    vec![
        Claim::new(
            "mutchler/example-prometheus",
            "Section 2.4",
            "Prometheus scores 1, ½, ½, ½, ½, 1 on the trees of Figure 1, and 2/3 in all",
            Verdict::Reproduced,
            prometheus,
        ),
        Claim::new(
            "mutchler/example-postponing",
            "Section 3.3.3",
            "exploring late scores 1 on trees 2 to 5, but ½ on trees 1 and 6, where early scores 1",
            Verdict::Reproduced,
            postponing,
        ),
        Claim::new(
            "mutchler/one-time-strategy",
            "Section 3.2",
            "the one-time k strategy scores p/n + f_k(p, n)",
            Verdict::Reproduced,
            one_time,
        ),
    ]
}

fn figure_1_scores(strategy: &dyn Strategy, budget: u32) -> Result<String> {
    let game = ZeroOneModel::new(4, 2)?.game(budget)?;
    let score = |deal: &[f64; 4]| Ok(MetaPlayer::new(&game).score_on(strategy, deal)?.to_string());
    Ok(FIGURE_1.iter().map(score).collect::<Result<Vec<_>>>()?.join(", "))
}

fn prometheus(_: &Context) -> Result<String> {
    let (game, scores) = (ZeroOneModel::new(4, 2)?.game(1)?, figure_1_scores(&Prometheus, 1)?);
    let (mean, optimum) = (MetaPlayer::new(&game).score(&Prometheus)?, game.solve()?);
    let text = format!("{scores}, and {mean}; the optimum for $1 is {}", optimum.score());
    let agrees = scores == "1, 1/2, 1/2, 1/2, 1/2, 1" && mean == ratio(2, 3);
    ensure!(agrees && *optimum.score() == ratio(5, 6), text);
    Ok(text)
}

fn postponing(_: &Context) -> Result<String> {
    let early = figure_1_scores(&AtLevels::one_time(1), 2)?;
    let late = figure_1_scores(&AtLevels::one_time(2), 2)?;
    let text = format!("early: {early}; late: {late}");
    ensure!(early == "1, 1/2, 1/2, 1/2, 1/2, 1" && late == "1/2, 1, 1, 1, 1, 1/2", text);
    Ok(text)
}

fn one_time(context: &Context) -> Result<String> {
    let (most, trials) = if context.full { (32, 1_000_000) } else { (16, 40_000) };
    for model in models(most)? {
        let game = model.game(2)?;
        for (level, gain) in (1..).zip(model.exploration_gains::<Rational>()?) {
            let score = MetaPlayer::new(&game).score(&AtLevels::one_time(level))?;
            ensure!(score == gain + model.blind_score::<Rational>(), "{model:?}, level {level}");
        }
    }
    let model = ZeroOneModel::new(128, 37)?;
    for (level, gain) in (1..).zip(model.exploration_gains()?) {
        let estimate = model.simulate_gain(level, 0..trials, level.into())?;
        ensure!(estimate.agrees_with(gain, 4.0), "level {level}: {estimate:?} for {gain}");
    }
    Ok(format!(
        "the meta-player agrees exactly for n ≤ {most}; so do {trials} simulated games a level for \
         (p, n) = (37, 128), within 4 standard errors"
    ))
}
