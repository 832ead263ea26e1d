//! The maintainers' commands. Run `cargo xtask --help` for the list.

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
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Verify(options) => verify::run(&options),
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
