//! Where to spend F units of fuel on a Markov chain from a file.
//!
//! `cargo run --release -p mimav --example fuel_policy -- FILE --fuel 3`

mod cli;

use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use indicatif::ProgressBar;
use mimav::fuel::{Action, ChainError, ChainFile, ReadError};
use mimav::tree::{Rational, Scalar};

/// Up to this budget every level is printed; past it, the first few and the last.
const MOST_LINES: u32 = 1_000_000;
const FEW_LINES: u32 = 100;

/// Prints the best expected payoff for each amount of fuel, and the first action.
#[derive(clap::Parser)]
struct Args {
    /// An arc list (lines `FROM TO PROBABILITY` and `SINK PAYOFF`), or a .tra or .drn file
    file: PathBuf,
    /// How many moves may be chosen instead of drawn
    #[arg(long, default_value_t = 1)]
    fuel: u32,
    /// The start node [default: the initial state, or the first node named]
    #[arg(long, allow_hyphen_values = true)]
    start: Option<String>,
    /// Pay 1 for reaching this label, or `state:K`, and 0 otherwise
    #[arg(long, allow_hyphen_values = true)]
    target: Option<String>,
    /// Compute in fractions
    #[arg(long)]
    exact: bool,
    /// The rounding error to accept, as a share of the largest payoff
    #[arg(long, default_value_t = 1e-9, allow_hyphen_values = true)]
    tolerance: f64,
    /// Also draw the policy into this Graphviz file
    #[arg(long)]
    dot: Option<PathBuf>,
}

fn main() -> ExitCode {
    cli::run(|args: Args, out| match args.exact {
        true => report::<Rational>(&args, out),
        false => report::<f64>(&args, out),
    })
}

fn report<S: Scalar>(args: &Args, out: &mut dyn Write) -> Result<()> {
    let file = ChainFile::<S>::open(&args.file)?;
    let chain =
        match args.target.as_deref().map_or_else(|| file.chain(), |t| file.chain_to_target(t)) {
            Err(error @ ReadError::NoPayoffs { .. }) => bail!("{error}; name it with --target"),
            Err(error @ ReadError::Chain(ChainError::ClosedClass { .. })) => {
                bail!("{error}; with --target NODE they pay 0")
            }
            chain => chain?.tolerance(args.tolerance)?,
        };
    let start = match &args.start {
        Some(name) => file.find(name).with_context(|| format!("there is no node `{name}`"))?,
        None => file.start(),
    };

    // Only the start's values are kept, so memory does not grow with the fuel.
    let listed = if args.fuel <= MOST_LINES { args.fuel } else { FEW_LINES };
    let (bar, mut values) = (ProgressBar::new(listed.into()), Vec::new());
    let solver = chain.solver().last_level_only().on_progress(|so_far| {
        bar.set_position(so_far.fuel().into());
        values.extend(so_far.value(start, so_far.fuel()).cloned());
    });
    let first = solver.solve(listed)?;
    let beyond = (listed < args.fuel).then(|| chain.solver().last_level_only().solve(args.fuel));
    let beyond = beyond.transpose()?;
    let solution = beyond.as_ref().unwrap_or(&first);
    let error_bound = first.error_bound().max(solution.error_bound());
    bar.finish_and_clear();
    if let Some(path) = &args.dot {
        let dot = solution.to_dot(args.fuel, |node| file.name(node))?;
        std::fs::write(path, dot).with_context(|| format!("writing {}", path.display()))?;
    }

    let mut out = BufWriter::new(out);
    for fuel in 0..=listed {
        // The levels stop being reported once they stop changing.
        let value = values.get(fuel as usize).map_or_else(|| first.value(start, listed), Ok)?;
        writeln!(out, "V{fuel}: {}", value.display())?;
    }
    if let Some(beyond) = &beyond {
        writeln!(out, "V{}: {}", args.fuel, beyond.value(start, args.fuel)?.display())?;
    }
    let name = |node| file.name(node).replace(char::is_control, " ");
    match solution.action(start, args.fuel)? {
        _ if chain.payoff(start).is_some() => writeln!(out, "action: none (the start is a sink)")?,
        Action::Drift => writeln!(out, "action: drift")?,
        Action::Spend(target) => writeln!(out, "action: spend to {}", name(target))?,
    }
    writeln!(out, "start: {}", name(start))?;
    writeln!(out, "error_bound: {}", error_bound.display())?;
    Ok(out.flush()?)
}
