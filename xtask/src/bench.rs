//! `cargo xtask bench`: the comparisons with the peers, one after another.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::cargo::{self, cargo};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Run only this program of `benches/src/bin`.
    name: Option<String>,
    /// A folder of outside test sets, for the comparisons that need them.
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Further arguments for the program.
    #[arg(last = true, requires = "name")]
    args: Vec<String>,
}

/// The programs that read outside test sets.
const NEED_DATA: [&str; 3] = ["engine", "fuel", "solver"];

/// The one program of `benches` that compares with no peer.
pub(crate) const FINDINGS: &str = "findings";

/// The command that runs a program of `benches`, optimised.
pub(crate) fn program(name: &str) -> Command {
    cargo(&["run", "--release", "--quiet", "-p", "mimav-benches", "--bin", name, "--"])
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let workspace = cargo::workspace()?;
    let benches = workspace.packages.iter().filter(|package| *package.name == "mimav-benches");
    let programs = benches.flat_map(|package| &package.targets).filter(|target| target.is_bin());
    let all: Vec<&str> =
        programs.map(|target| &*target.name).filter(|name| *name != FINDINGS).collect();
    let wanted = |name: &&&str| options.name.as_deref().is_none_or(|wanted| wanted == **name);
    let chosen: Vec<&str> = all.iter().filter(wanted).copied().collect();
    ensure!(!chosen.is_empty(), "the benchmarks are: {}", all.join(", "));

    // One missing peer should not cost the other figures.
    let mut failed = Vec::new();
    for name in chosen {
        println!("\n== {name}");
        let mut command = program(name);
        if let Some(data) = options.data.as_ref().filter(|_| NEED_DATA.contains(&name)) {
            command.arg("--data").arg(std::path::absolute(data)?);
        }
        if cargo::run(command.args(&options.args)).is_err() {
            failed.push(name);
        }
    }
    ensure!(failed.is_empty(), "these benchmarks did not finish: {}", failed.join(", "));
    Ok(())
}
