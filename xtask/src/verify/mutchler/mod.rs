//! Mutchler's report on search with limited resources.

mod appendix;
mod examples;
mod formulas;
mod large_trees;
mod open_problems;
mod shape;

use std::sync::OnceLock;

use anyhow::Result;
use mimav::explore::{ExploreError, GainTable, ZeroOneModel};
use mimav::tree::Rational;

use crate::verify::Claim;

pub(super) fn claims() -> Vec<Claim> {
    let parts = [
        appendix::claims,
        formulas::claims,
        shape::claims,
        large_trees::claims,
        examples::claims,
        open_problems::claims,
    ];
    parts.into_iter().flat_map(|claims| claims()).collect()
}

/// The exact tables for n = 2, 4, … 1024, made once for all claims.
fn tables() -> Result<&'static [GainTable<Rational>]> {
    static TABLES: OnceLock<Result<Vec<GainTable<Rational>>, ExploreError>> = OnceLock::new();
    let tables = TABLES.get_or_init(|| (1..=10).map(|depth| GainTable::new(1 << depth)).collect());
    Ok(tables.as_ref().map_err(Clone::clone)?)
}

/// The levels of a table, each with its gains for p = 0 to n.
fn curves(table: &GainTable<Rational>) -> impl Iterator<Item = (u32, &[Rational])> {
    (1..).map_while(|level| Some((level, table.curve(level)?)))
}

/// Every binary model with 2 to `most_leaves` leaves.
fn models(most_leaves: u64) -> Result<Vec<ZeroOneModel>> {
    let sizes = (1..=most_leaves.ilog2()).map(|depth| 1 << depth);
    let models = sizes.flat_map(|n| (0..=n).map(move |p| ZeroOneModel::new(n, p)));
    Ok(models.collect::<Result<_, _>>()?)
}
