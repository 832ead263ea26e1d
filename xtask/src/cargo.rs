//! Running cargo and other programs, and asking cargo about the workspace.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use cargo_metadata::{Metadata, MetadataCommand, Package};

/// A cargo command that runs at the top of the workspace.
pub(crate) fn cargo(args: &[&str]) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.args(args).current_dir(crate::root());
    command
}

/// Runs a program with its output on the terminal, and fails if it does.
pub(crate) fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("starting {command:?}"))?;
    ensure!(status.success(), "{command:?} ended with {status}");
    Ok(())
}

/// The workspace's own packages.
pub(crate) fn workspace() -> Result<Metadata> {
    Ok(MetadataCommand::new().current_dir(crate::root()).no_deps().exec()?)
}

/// The packages that are published.
pub(crate) fn libraries(workspace: &Metadata) -> impl Iterator<Item = &Package> {
    workspace.packages.iter().filter(|package| package.publish.is_none())
}
