//! Kaindl's own model.

use anyhow::{Context as _, Result, ensure};
use mimav::lab::synthetic::{Model, Quiescent, SyntheticGame, WinningMoves};
use mimav::lab::theory::{CriticalNodes, ErrorRates, QuiescenceModel};
use mimav::lab::{Positions, QuiescenceResult, QuiescenceStudy};
use mimav::tree::{Bounds, Evaluator, Side};

use super::{SEED, agreeing, sample, trials};
use crate::verify::Verdict::{Erratum, Supported};
use crate::verify::{Claim, Context};

const SOURCE: &str = "A Model Based on Quiescence";

pub(super) fn claims() -> Vec<Claim> {
    vec![
        Claim::new(
            "kaindl/quiescence-model",
            SOURCE,
            "If few nodes are n-ply-quiescent and the others err more, an n-ply search pays.",
            Supported,
            search_pays,
        ),
        Claim::new(
            "kaindl/quiescence-assumptions",
            SOURCE,
            "Assumptions 6 and 7 are very likely what makes search so beneficial.",
            Erratum,
            assumptions_do_not_suffice,
        ),
    ]
}

/// Assumptions 6 and 7, at the ends of the 95% intervals that are least in their favour.
fn check_assumptions(result: &QuiescenceResult) -> Result<()> {
    let (calm, restless) = (result.quiescent(), result.restless());
    for calm in [calm.overestimate, calm.underestimate] {
        for restless in [restless.overestimate, restless.underestimate] {
            let holds = calm.zip(restless).is_some_and(|(calm, restless)| calm.high < restless.low);
            ensure!(holds, "assumption 6 fails:\n{result}");
        }
    }
    ensure!(result.share().is_some_and(|share| share.high < 0.25), "assumption 7 fails:\n{result}");
    Ok(())
}

fn search_pays(context: &Context) -> Result<String> {
    let (winning, plies, share) = (WinningMoves::fixed(3, 2)?, 2, 0.2);
    let model = Model::critical_nodes(winning.clone(), 10)?;
    let evaluator = Quiescent::new(model.noisy(0.1, 0.1)?, plies, share)?;
    let study = QuiescenceStudy::new(&Positions::from_model(&model), evaluator).plies(plies);
    let result = study.seed(SEED).trials(0..trials(context)).run()?;
    check_assumptions(&result)?;

    let root = CriticalNodes::new(winning).errors(ErrorRates::new(0.1, 0.1)?).nth(plies as usize);
    let root = root.context("the recurrence ended")?;
    let theory =
        QuiescenceModel::new(share, f64::midpoint(root.overestimate(), root.underestimate()))?;
    let (without, with) = (theory.static_error(), theory.searched_error());
    agreeing(result.share(), share)?;
    agreeing(result.restless().overall, theory.restless_error())?;
    agreeing(result.unsearched().overall, without)?;
    agreeing(result.searched().overall, with)?;
    ensure!(with < without, "search raises the error from {without} to {with}");
    Ok(format!(
        "In our reading, with Q = {share}, n = {plies}, two of three moves winning and errors of \
         0.1 at the horizon, search cuts the error from {without:.4} to {with:.4}. Simulation \
         agrees ({}).",
        sample(context)
    ))
}

fn assumptions_do_not_suffice(context: &Context) -> Result<String> {
    // One ply of search errs 58% of the time both ways, and is mostly confirmed where it is right.
    let model = Model::critical_nodes(WinningMoves::fixed(2, 2)?, 10)?;
    let horizon = model.noisy(0.352, 0.762)?;
    let confirmed = |share| Quiescent::new(horizon, 1, share);
    let (search, if_right, if_wrong) = (confirmed(1.0)?, confirmed(0.43)?, confirmed(0.035)?);
    let evaluator = move |game: &SyntheticGame| {
        let is_right = (search.evaluate(game) > 0.0) == (game.winner() == Ok(Side::Max));
        if is_right { if_right.evaluate(game) } else { if_wrong.evaluate(game) }
    };
    let study = QuiescenceStudy::new(
        &Positions::from_model(&model),
        evaluator.within(Bounds::symmetric(1)),
    );
    let result = study.seed(SEED).trials(0..trials(context)).run()?;
    check_assumptions(&result)?;

    let errors = [result.quiescent(), result.restless(), result.unsearched(), result.searched()];
    let (Some(share), [Some(calm), Some(restless), Some(without), Some(with)]) =
        (result.share(), errors.map(|errors| errors.overall))
    else {
        anyhow::bail!("nothing was measured");
    };
    ensure!(restless.high < 0.5 && with.low > without.high, "search does no harm:\n{result}");
    let repair = (1.0 - share.value) * (2.0 * restless.value - 1.0);
    ensure!((without.value - with.value - repair).abs() < 1e-9, "the identity fails:\n{result}");
    Ok(format!(
        "They do not suffice. With Q = {:.2} and errors of {:.2} on quiescent nodes and e_m = \
         {:.2} on the others both hold, yet search raises the error from {:.2} to {:.2} (seed \
         {SEED}, {} trials, 95% confidence). Search gains (1 − Q)(2e_m − 1), so it helps exactly \
         when e_m > ½.",
        share.value,
        calm.value,
        restless.value,
        without.value,
        with.value,
        trials(context)
    ))
}
