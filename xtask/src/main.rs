//! The maintainers' commands. Run `cargo xtask --help` for the list.

mod bench;
mod cargo;
mod circles;
mod layers;
mod release;
mod stress;
mod verify;

use std::path::Path;
use std::process::ExitCode;

use clap::Parser;

/// The maintainers' commands.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Check the libraries against the five papers.
    Verify(verify::Options),
    /// Rerun the comparisons with the peers, and print the ratios.
    Bench(bench::Options),
    /// Rerun the experiments of docs/findings.md.
    Findings {
        /// Run only this experiment.
        experiment: Option<String>,
    },
    /// Check growth at ten times the usual size, and refusals past the limits.
    Stress(stress::Options),
    /// Check that each crate depends only on lower layers, and has no circle of imports.
    Layers,
    /// Check each crate alone, with no features and with all, and the core for WebAssembly.
    Features,
    /// Build and run a program outside the checkout, against the packages and against git.
    Install,
    /// Compare the public API with that of an earlier commit.
    Semver {
        /// The commit, tag or branch.
        revision: String,
    },
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Verify(options) => verify::run(&options),
        Task::Bench(options) => bench::run(&options),
        Task::Findings { experiment } => {
            cargo::run(bench::program(bench::FINDINGS).args(experiment))
        }
        Task::Stress(options) => stress::run(&options),
        Task::Layers => layers::run(),
        Task::Features => release::check_features(),
        Task::Install => release::check_installation(),
        Task::Semver { revision } => release::check_semver(&revision),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

/// The top of the workspace.
fn root() -> &'static Path {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().unwrap_or(xtask)
}
