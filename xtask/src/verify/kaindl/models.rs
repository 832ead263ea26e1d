//! The models of pathology, and the experiments on real games.

mod board_games;
mod error_rates;
mod quiescence;
mod real_games;

use anyhow::{Context as _, Result, ensure};
use mimav::lab::Estimate;

use crate::verify::{Claim, Context};

const SEED: u64 = 1988;

// The sections of the article.
const PATHOLOGY: &str = "Is Minimaxing Pathological?";
const BENEFIT: &str = "Why Is Minimaxing Beneficial in Practice?";

pub(super) fn claims() -> Vec<Claim> {
    let parts = [board_games::claims, error_rates::claims, quiescence::claims, real_games::claims];
    parts.into_iter().flat_map(|claims| claims()).collect()
}

fn trials(context: &Context) -> u64 {
    if context.full { 50_000 } else { 12_000 }
}

/// How a simulation was compared with theory, in words.
fn sample(context: &Context) -> String {
    format!("seed {SEED}, {} trials, 99.99% confidence", trials(context))
}

/// The measured value, if its 99.99% interval holds the computed one.
fn agreeing(measured: Option<Estimate>, computed: f64) -> Result<f64> {
    let measured = measured.context("nothing was measured")?;
    let agrees = measured.agrees_with(computed, 3.9);
    ensure!(agrees, "simulation gives {measured}, and theory {computed:.4}");
    Ok(measured.value)
}

fn listed(values: impl IntoIterator<Item = f64>, decimals: usize) -> String {
    values.into_iter().map(|value| format!("{value:.decimals$}")).collect::<Vec<_>>().join(", ")
}
