//! Fuel control against Storm and a sparse matrix-vector product, and how far it reaches.

mod dag;
mod grid;
mod mdp;
mod reach;

use anyhow::Result;
use clap::Parser;
use serde::Deserialize;

#[derive(Parser)]
struct Args {
    /// Run only this part: dag, grid, listed, mdp or reach
    part: Option<String>,
    /// Leave out the comparisons that need Python and Storm
    #[arg(long)]
    without_storm: bool,
    /// A folder whose mdp/expected.csv lists further decision processes
    #[arg(long, value_name = "DIR")]
    data: Option<std::path::PathBuf>,
    /// Only print the seconds from this file of a chain to its answer
    #[arg(long, value_name = "FILE")]
    time: Option<std::path::PathBuf>,
}

#[derive(Deserialize)]
struct Storm {
    value: String,
    seconds: f64,
}

fn main() -> Result<()> {
    let args = Args::parse();
    if let Some(path) = &args.time {
        return reach::time(path);
    }
    let wanted = |part: &str| args.part.as_deref().is_none_or(|only| only == part);
    if wanted("dag") {
        dag::run()?;
    }
    if wanted("grid") {
        grid::run(args.without_storm)?;
    }
    if wanted("listed") {
        grid::run_listed(args.without_storm)?;
    }
    if wanted("mdp") && !args.without_storm {
        mdp::run(args.data.as_deref())?;
    }
    if wanted("reach") {
        reach::run()?;
    }
    Ok(())
}
