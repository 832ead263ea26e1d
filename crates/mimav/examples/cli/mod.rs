//! The command-line manners that the examples share.

pub(crate) mod input;

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish};

/// Parses the arguments and does the job. Any error becomes one line and exit status 1.
///
/// The job prints with `writeln!(out, ..)?`. If the reader closes the pipe, the program then ends
/// quietly, where `println!` would panic.
pub(crate) fn run<Args: clap::Parser>(
    job: impl FnOnce(Args, &mut dyn Write) -> anyhow::Result<()>,
) -> ExitCode {
    let message = match Args::try_parse() {
        Err(help) if !help.use_stderr() => help.exit(),
        Err(usage) => {
            let text = usage.to_string();
            text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default().to_owned()
        }
        Ok(args) => match job(args, &mut io::stdout()) {
            Err(error) if !reader_has_left(&error) => format!("{error:#}"),
            _ => return ExitCode::SUCCESS,
        },
    };
    let line = message.lines().map(str::trim).collect::<Vec<_>>().join(" ");
    // If standard error is closed, the status is all that can be said.
    let _ = writeln!(io::stderr(), "error: {line}");
    ExitCode::FAILURE
}

/// A sign of life on the terminal, which clears itself when it is dropped.
#[allow(dead_code, reason = "some examples show a progress bar instead")]
pub(crate) fn spinner() -> ProgressBar {
    let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
    spinner.enable_steady_tick(Duration::from_millis(200));
    spinner
}

/// Whether the output was piped into a program, such as `head`, that wants no more.
fn reader_has_left(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe)
}
