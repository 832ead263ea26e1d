//! Where to spend F units of fuel on a Markov chain or a decision process from a file.
//!
//! `cargo run --release -p mimav --example fuel_policy -- FILE --fuel 3`

mod cli;

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use indicatif::ProgressBar;
use mimav::fuel::{
    ChainError, ChainFile, Choice, Format, LineFault, Plan, Planner, Process, ReadError, Worth,
};
use mimav::tree::{Rational, Scalar};

/// Up to this budget every level is printed; past it, the first few and the last.
const MOST_LINES: u32 = 1_000_000;
const FEW_LINES: u32 = 100;

/// Prints the best expected total for each amount of fuel, and the first action.
#[derive(clap::Parser)]
struct Args {
    /// A table with columns from, to, probability, and perhaps action, price, reward and payoff; or
    /// an arc list, an edge list, a matrix, or a .mtx, .tra or .drn file
    file: PathBuf,
    /// The budget. A unit forces one arc, unless the file lists actions with prices
    #[arg(long, default_value_t = 1)]
    fuel: u32,
    /// Have no budget, and pay this much for each unit
    #[arg(long, value_name = "PRICE", conflicts_with = "fuel", allow_hyphen_values = true)]
    unit_price: Option<String>,
    /// The start node [default: the initial state, or the first node named]
    #[arg(long, allow_hyphen_values = true)]
    start: Option<String>,
    /// End at this label or node. The value is the chance of that, or with --reward the sum until then
    #[arg(long, allow_hyphen_values = true)]
    target: Option<String>,
    /// Count the rewards of this name: a model checker's reward structure, or a table's column
    #[arg(long, value_name = "NAME")]
    reward: Option<String>,
    /// Seek the least total, so that rewards and payoffs are costs
    #[arg(long, alias = "minimize")]
    minimise: bool,
    /// What a gain is worth if it comes one move later, from 0 to 1
    #[arg(long, value_name = "D", default_value = "1", allow_hyphen_values = true)]
    discount: String,
    /// Take weights as proportions, such as counts of observed moves
    #[arg(long, alias = "normalize")]
    normalise: bool,
    /// arc-list, table, edge-list, matrix, matrix-market, tra or drn [default: told from the file]
    #[arg(long)]
    format: Option<Format>,
    /// Compute in fractions
    #[arg(long)]
    exact: bool,
    /// The rounding error to accept, as a share of the largest payoff, reward or value
    #[arg(long, default_value_t = 1e-9, allow_hyphen_values = true)]
    tolerance: f64,
    /// Also print each unit's worth, and where the units are expected to be spent
    #[arg(long)]
    explain: bool,
    /// Also write the policy into this CSV file
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// Also draw the policy into this Graphviz file
    #[arg(long, value_name = "FILE")]
    dot: Option<PathBuf>,
}

fn main() -> ExitCode {
    cli::run(|args: Args, out| match args.exact {
        true => report::<Rational>(&args, &mut BufWriter::new(out)),
        false => report::<f64>(&args, &mut BufWriter::new(out)),
    })
}

fn report<S: Scalar>(args: &Args, out: &mut dyn Write) -> Result<()> {
    let discount = S::parse(&args.discount).context("--discount")?;
    let (file, process) = read(args, discount).map_err(with_advice)?;
    let process = process.tolerance(args.tolerance)?;
    let start = match &args.start {
        Some(name) => file.find(name).with_context(|| format!("there is no node `{name}`"))?,
        None => file.start(),
    };
    let mut lines = Lines { values: Vec::new(), error_bound: 0.0 };
    let plan = match &args.unit_price {
        Some(price) => process.solve_priced(&S::parse(price).context("--unit-price")?)?,
        None => solve(args, &process, start, &mut lines)?,
    };
    let Lines { values, error_bound } = lines;
    let (fuel, value) = (plan.fuel(), plan.value(start, plan.fuel())?);
    let is_bounded = matches!(value, Worth::Finite(_));
    let spending = (args.explain && is_bounded).then(|| plan.spending(start, fuel)).transpose()?;
    if let Some(path) = &args.policy {
        let written =
            File::create(path).and_then(|csv| plan.write_csv(csv, |node| file.name(node)));
        written.with_context(|| format!("writing {}", path.display()))?;
    }
    if let Some(path) = &args.dot {
        let dot = plan.to_dot(fuel, |node| file.name(node))?;
        std::fs::write(path, dot).with_context(|| format!("writing {}", path.display()))?;
    }

    for (fuel, value) in values.iter().enumerate() {
        writeln!(out, "V{fuel}: {value}")?;
    }
    match args.unit_price {
        Some(_) => writeln!(out, "value: {value}")?,
        None if values.len() <= fuel as usize => writeln!(out, "V{fuel}: {value}")?,
        None => {}
    }
    let one_line = |text: &str| text.replace(char::is_control, " ");
    let action = match is_bounded.then(|| plan.choice(start, fuel)).transpose()? {
        _ if process.payoff(start).is_some() => "none (the start is a sink)".to_owned(),
        None => "none (the value is unbounded)".to_owned(),
        Some(Choice::Drift) => "drift".to_owned(),
        Some(Choice::Force(target)) => format!("spend to {}", file.name(target)),
        Some(Choice::Intervene(name)) => name.to_owned(),
    };
    writeln!(out, "action: {}", one_line(&action))?;
    writeln!(out, "start: {}", one_line(&file.name(start)))?;
    writeln!(out, "error_bound: {}", plan.error_bound().max(error_bound).display())?;
    if let Some(target) = &args.target {
        let best = if args.minimise { "least" } else { "greatest" };
        let what = if args.reward.is_some() { "reward until" } else { "chance of reaching" };
        writeln!(out, "objective: {best} {what} {}", one_line(target))?;
    }
    for unit in (1..values.len() as u32).filter(|_| args.explain) {
        writeln!(out, "worth{unit}: {}", plan.marginal_worth(start, unit)?)?;
    }
    for (node, units) in spending.iter().flat_map(|all| all.iter()).filter(|(_, x)| !x.is_zero()) {
        writeln!(out, "spent[{}]: {}", one_line(&file.name(node)), units.display())?;
    }
    Ok(out.flush()?)
}

fn read<S: Scalar>(
    args: &Args,
    discount: S,
) -> Result<(ChainFile<S>, Process<usize, S>), ReadError> {
    let mut reader = ChainFile::reader();
    if let Some(format) = args.format {
        reader = reader.format(format);
    }
    if let Some(name) = &args.reward {
        reader = reader.reward(name);
    }
    let file = if args.normalise { reader.normalise() } else { reader }.open(&args.file)?;
    let builder =
        args.target.as_deref().map_or_else(|| file.process(), |t| file.process_to_target(t))?;
    let process =
        if args.minimise { builder.minimise() } else { builder }.discount(discount).build()?;
    Ok((file, process))
}

/// Adds the flag that may settle an error.
fn with_advice(error: ReadError) -> anyhow::Error {
    match &error {
        ReadError::NoPayoffs { .. } => anyhow!("{error}; name it with --target"),
        ReadError::TwoFormats(one, other) => {
            anyhow!("{error}, with --format {one} or --format {other}")
        }
        ReadError::Line(_, LineFault::CostColumn(_)) => anyhow!("{error}, with --reward NAME"),
        ReadError::Chain(ChainError::ClosedClass { .. }) => {
            anyhow!("{error}; with --target NODE they pay 0")
        }
        ReadError::Chain(ChainError::RowSum { .. } | ChainError::ActionSum { .. }) => {
            anyhow!("{error}; --normalise takes weights as counts")
        }
        _ => error.into(),
    }
}

/// The start's values for the amounts of fuel that get a line.
struct Lines<S> {
    values: Vec<Worth<S>>,
    error_bound: f64,
}

/// The plan for the budget. It fills the lines on the way.
fn solve<S: Scalar>(
    args: &Args,
    process: &Process<usize, S>,
    start: usize,
    lines: &mut Lines<S>,
) -> Result<Plan<usize, S>> {
    let listed = if args.fuel <= MOST_LINES { args.fuel } else { FEW_LINES };
    let (bar, mut values) = (ProgressBar::new(listed.into()), Vec::<Worth<S>>::new());
    // A level that is not reported has the value of the one before.
    let fill = |values: &mut Vec<_>, length| {
        values.last().cloned().map(|last| values.resize(length, last))
    };
    let watching = planner(args, process).on_progress(start, |fuel, value| {
        bar.set_position(fuel.into());
        fill(&mut values, fuel as usize);
        values.push(value.clone());
    });
    let first = watching.solve(listed)?;
    fill(&mut values, listed as usize + 1);
    *lines = Lines { values, error_bound: first.error_bound() };
    let plan = if listed < args.fuel { planner(args, process).solve(args.fuel)? } else { first };
    bar.finish_and_clear();
    Ok(plan)
}

/// Unless all levels are needed, memory does not grow with the fuel.
fn planner<'a, S: Scalar>(args: &Args, process: &'a Process<usize, S>) -> Planner<'a, usize, S> {
    let needs_all = args.explain || args.policy.is_some();
    if needs_all { process.planner() } else { process.planner().last_level_only() }
}
