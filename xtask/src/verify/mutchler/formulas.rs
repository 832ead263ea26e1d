//! Results 1 to 4: how to compute the gain.

use anyhow::{Result, ensure};
use mimav::explore::{Formula, ZeroOneModel};
use mimav::tree::{Rational, ratio};

use super::{curves, models, tables};
use crate::verify::{Claim, Context, Verdict};

pub(super) fn claims() -> Vec<Claim> {
    let result = |number: u32, statement, check: fn(&Context) -> Result<String>| {
        let (id, source) = (format!("mutchler/result-{number}"), format!("Result {number}"));
        Claim::new(id, source, statement, Verdict::Reproduced, check)
    };
    vec![
        result(1, "f_k(p, n) = f_k(n − p, n)", symmetry),
        result(2, "a sum, a closed form, a recurrence and a product give f_1", root_formulas),
        result(3, "f_k is the hypergeometric mean of f_1 over a subtree", deeper_levels),
        result(4, "f_k is 0 at p = 0, 1/n at p = 1, and p(n − p)/n(n − 1) at k = log n", special),
    ]
}

// `gain_at_levels` counts winning deals, and uses none of the results that it is the judge of.

fn symmetry(context: &Context) -> Result<String> {
    let most = if context.full { 512 } else { 128 };
    for model in models(most)?.iter().filter(|model| 2 * model.ones() < model.leaves()) {
        let mirror = ZeroOneModel::new(model.leaves(), model.leaves() - model.ones())?;
        for k in 1..=model.depth() {
            ensure!(model.gain_at_levels(&[k])? == mirror.gain_at_levels(&[k])?, "{model:?}, {k}");
        }
    }
    let ternary = |p| ZeroOneModel::with_branching(3, 9, p)?.gain_at_levels(&[1]);
    let (one, eight) = (ternary(1)?, ternary(8)?);
    ensure!((&one, &eight) == (&ratio(2, 9), &ratio(1, 9)), "ternary: {one} and {eight}");
    Ok(format!(
        "holds for n ≤ {most}, by counting deals. It needs a binary tree: in a ternary one, \
         f_1(1, 9) = {one} and f_1(8, 9) = {eight}"
    ))
}

fn root_formulas(context: &Context) -> Result<String> {
    let most = if context.full { 512 } else { 128 };
    for model in models(most)? {
        for &formula in Formula::ALL {
            check_formula(&model, 1, formula)?;
        }
    }
    Ok(format!("all four equal the count of winning deals for n ≤ {most}"))
}

fn deeper_levels(context: &Context) -> Result<String> {
    let most = if context.full { 256 } else { 64 };
    for model in models(most)? {
        for level in 2..=model.depth() {
            check_formula(&model, level, Formula::Recurrence)?;
        }
    }
    Ok(format!("it equals the count of winning deals for n ≤ {most}"))
}

fn check_formula(model: &ZeroOneModel, level: u32, formula: Formula) -> Result<()> {
    let gain = model.gain_by_formula(level, formula)?;
    let agrees =
        gain == model.gain_at_levels(&[level])? && gain == model.exploration_gain(level)?;
    ensure!(agrees, "{formula:?} gives {gain} at level {level} of {model:?}");
    Ok(())
}

fn special(_: &Context) -> Result<String> {
    for table in tables()? {
        let n = table.leaves() as usize;
        for (k, gains) in curves(table) {
            let ends: [&Rational; 4] = [0, n, 1, n - 1].map(|p| &gains[p]);
            let (zero, black_sheep) = (&ratio(0, 1), &ratio(1, n));
            ensure!(ends == [zero, zero, black_sheep, black_sheep], "n = {n}, k = {k}");
            let is_parabola = |p: usize| gains[p] == ratio(p * (n - p), n * (n - 1));
            ensure!(k < table.depth() || (0..=n).all(is_parabola), "n = {n}, the last level");
        }
    }
    Ok("all three hold for n ≤ 1024".into())
}
