//! What the paper says outside its numbered statements.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use mimav::error::Order;
use mimav::tree::ratio;

use super::claim;
use super::small_trees::{self, ANY, Specimen, check_all, slope_at_one};
use crate::verify::{Claim, Context, Verdict};

pub(super) fn claims() -> Vec<Claim> {
    vec![
        claim(
            "expectation remark",
            "The expectation has q_e′(1) = 0 exactly if q′(τ)(1) = 0.",
            Verdict::Erratum,
            expectation,
        ),
        claim(
            "usefulness criterion",
            "A tree is useful where q(p) > p. Near p = 1, one with q′(1) = 0 beats one with q′(1) > 0.",
            Verdict::Reproduced,
            usefulness,
        ),
        claim(
            "Figures 1 and 2",
            "An example tree of value 1/2, with its polynomials and its expectation.",
            Verdict::NotReproducible,
            |_| {
                Ok("The text names some of the tree's nodes, but gives neither its shape nor its leaves.".into())
            },
        ),
    ]
}

fn expectation(context: &Context) -> Result<String> {
    let leaf = Specimen::new("1/2")?;
    let mean = leaf.analysis()?.expectation_polynomial()?;
    ensure!(slope_at_one(&mean)? == ratio(0, 1) && slope_at_one(&leaf.correct)? != ratio(0, 1));
    let family = check_all(context, ANY, |specimen| {
        if slope_at_one(&specimen.correct)? == ratio(0, 1) {
            ensure!(slope_at_one(&specimen.analysis()?.expectation_polynomial()?)? == ratio(0, 1));
        }
        Ok(())
    })?;
    Ok(format!(
        "A leaf 1/2 has q_e = {mean} and q = {}: errors up and down cancel. Only q′(1) = 0 ⇒ q_e′(1) = 0 \
         holds, as it does in {family}.",
        leaf.correct
    ))
}

fn usefulness(context: &Context) -> Result<String> {
    let distinct: HashSet<_> =
        small_trees::all(context)?.iter().map(|specimen| &specimen.correct).collect();
    let (flat, sloped): (Vec<_>, Vec<_>) =
        distinct.into_iter().partition(|q| q.kappa() > Order::Finite(1));
    for q in &flat {
        ensure!(q.useful_region()?.threshold().is_some(), "{q} is not useful near 1");
        ensure!(sloped.iter().all(|other| q.cmp_near_one(other).is_gt()), "{q} is beaten");
    }
    let region = Specimen::new("max(min(1, 1), min(1, 1))")?.correct.useful_region()?;
    // The threshold is the positive root of p² + p − 1.
    let is_golden = region.threshold().is_some_and(|root| {
        let [below, above] = [&root.low, &root.high].map(|p| p * p + p);
        below < ratio(1, 1) && ratio(1, 1) < above
    });
    ensure!(is_golden, "the region is {region}");
    Ok(format!(
        "The small trees have {} polynomials with q′(1) = 0. Each is useful near 1 and beats the {} \
         others there. max(min(1, 1), min(1, 1)) is useful on {region:.6}.",
        flat.len(),
        sloped.len()
    ))
}
