//! `cargo xtask stress`: growth at ten times the usual size, and refusals past the limits.

mod case;
mod engine;
mod error;
mod explore;
mod fuel;
mod lab;
mod measure;
mod solver;
mod textbook;
mod tree;

use anyhow::{Context, Result, ensure};

use case::{Case, Kind};
use measure::{Cost, measure_here, measure_in_child};

/// How much more than the stated power of ten a job may cost: larger inputs miss the caches, and
/// logarithmic factors are not stated.
const SLACK: f64 = 2.5;
/// Smaller costs are mostly noise, so they count as these.
const LEAST: Cost = Cost { seconds: 0.02, megabytes: 8.0 };
const QUICK_REFUSAL_SECONDS: f64 = 3.0;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Run only the cases whose name begins like this.
    filter: Option<String>,
    /// Run the one case of that name at this size, in this process.
    #[arg(long, hide = true)]
    child: Option<usize>,
}

fn all_cases() -> impl Iterator<Item = Case> {
    let areas = [
        tree::cases,
        textbook::cases,
        engine::cases,
        solver::cases,
        error::cases,
        explore::cases,
        fuel::cases,
        lab::cases,
    ];
    areas.into_iter().flat_map(|cases| cases())
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let filter = options.filter.as_deref().unwrap_or_default();
    if let Some(size) = options.child {
        let case = all_cases().find(|case| case.name == filter).context("no such case")?;
        return measure_here(|| case.run(size));
    }
    let (mut passed, mut failed) = (0, 0);
    for case in all_cases().filter(|case| case.name.starts_with(filter)) {
        match judge(&case) {
            Ok(costs) => {
                println!("ok      {:44} {costs}", case.name);
                passed += 1;
            }
            Err(error) => {
                println!("FAILED  {:44} {error:#}", case.name);
                failed += 1;
            }
        }
    }
    ensure!(passed + failed > 0, "no case's name begins with `{filter}`");
    ensure!(failed == 0, "{failed} of {} cases failed", passed + failed);
    Ok(())
}

fn judge(case: &Case) -> Result<String> {
    let Kind::Growth { usual, time_power, memory_power, .. } = case.kind else {
        let cost = measure_in_child(case.name, 0)?;
        ensure!(cost.seconds <= QUICK_REFUSAL_SECONDS, "refused only after {cost}");
        return Ok(format!("refused in {cost}"));
    };
    let small = measure_in_child(case.name, usual)?;
    let large = measure_in_child(case.name, 10 * usual)?;
    let costs = format!("{usual}: {small}; ten times: {large}");
    let allowed = |small: f64, least: f64, power| small.max(least) * 10f64.powf(power) * SLACK;
    let seconds = allowed(small.seconds, LEAST.seconds, time_power);
    let megabytes = allowed(small.megabytes, LEAST.megabytes, memory_power);
    ensure!(large.seconds <= seconds, "time grows faster than size^{time_power}: {costs}");
    ensure!(large.megabytes <= megabytes, "memory grows faster than size^{memory_power}: {costs}");
    Ok(costs)
}
