//! What should be done in a decision tree, what does that risk, and how robust is its value?
//!
//! ```text
//! echo 'max(min(1, 1), avg(1/2, 1))' | cargo run --release -p mimav --example tree_report -- -
//! ```

mod cli;

use std::fmt::Display;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, ensure};
use mimav::error::{Analysis, AnalysisError, Event, Numbers, Polynomial};
use mimav::tree::{
    Bounds, Format, NodeId, ParseErrorKind, Rational, Scalar, Side, Tree, TreeError, ratio, text,
};

/// Reports a tree's best option, its risks, what information is worth, how many wrong leaves the
/// value survives, and which leaves matter. A wrong leaf is read as an end of the range.
#[derive(clap::Parser)]
struct Args {
    /// A tree in the notation or a Gambit `.efg` file; `-` is standard input.
    file: PathBuf,
    /// The probability that a leaf is right.
    #[arg(long, default_value = "9/10", value_parser = Rational::parse, allow_hyphen_values = true)]
    p: Rational,
    /// The range of values [default: that of the leaves, and for the notation at least 0 to 1].
    #[arg(long, num_args = 2, value_names = ["LOW", "HIGH"], action = clap::ArgAction::Set)]
    #[arg(value_parser = Rational::parse, allow_hyphen_values = true)]
    range: Option<Vec<Rational>>,
    /// Take leaves with the same label as one estimate, so that they err together.
    #[arg(long)]
    shared: bool,
    /// Also draw the tree for Graphviz, with Max's best strategy and the smallest attack.
    #[arg(long, value_name = "FILE")]
    dot: Option<PathBuf>,
}

/// Work limits that keep the report quick: one for the main answers, and one for the polynomial.
const STEPS: u64 = 1 << 24;
const STEPS_FOR_EXTRAS: u64 = 1 << 20;
/// The most leaves in a list, and the greatest degree of a polynomial that is printed.
const LISTED: usize = 8;
const SHORT: usize = 24;

fn main() -> ExitCode {
    cli::run(|args: Args, out| {
        ensure!(Bounds::unit().contains(&args.p), "--p must lie between 0 and 1");
        let (tree, format) = read(&args.file).with_context(|| args.file.display().to_string())?;
        let bounds = match (args.range.as_deref(), tree.leaf_bounds()) {
            (Some([low, high]), _) => Bounds::new(low.clone(), high.clone())?,
            (_, leaves) if format == Format::Efg => leaves,
            (_, leaves) => Bounds::new(
                ratio(0, 1).min(leaves.low().clone()),
                ratio(1, 1).max(leaves.high().clone()),
            )?,
        };
        let analysis = Analysis::within(&tree, bounds)?.work_limit(STEPS);
        let analysis = if args.shared { analysis.shared_by_label()? } else { analysis };
        if let Some(file) = &args.dot {
            let attack = analysis.smallest_attack(&Event::Correct).ok().flatten();
            let attacked = attack.iter().flat_map(|attack| attack.leaves());
            let attacked = attacked
                .flat_map(|leaf| if args.shared { analysis.copies(leaf) } else { vec![leaf] });
            let dot = tree.to_dot().strategy(&tree.optimal_strategy(Side::Max)).attack(attacked);
            std::fs::write(file, dot.to_string()).with_context(|| file.display().to_string())?;
        }
        decision(&tree, out)?;
        report(&tree, &analysis, &args.p, out)
    })
}

fn read(file: &Path) -> Result<(Tree<Rational>, Format)> {
    let mut bytes = Vec::new();
    match file.to_str() {
        Some("-") => io::stdin().read_to_end(&mut bytes)?,
        _ => std::fs::File::open(file)?.read_to_end(&mut bytes)?,
    };
    let tree = Tree::read(&bytes).map_err(|error| match error.kind {
        // The library's advice is to use floats, which this report does not.
        ParseErrorKind::Tree(TreeError::ValueTooLong { limit, .. }) => anyhow!(
            "{}: the exact value here needs more than {limit} bits; \
             use fewer nested AVG nodes, or rounder numbers",
            error.place
        ),
        _ => error.into(),
    })?;
    Ok((tree, Format::detect(&text::decode(&bytes)?)))
}

/// What to do, what may come of it, and what it would be worth to know more.
fn decision(tree: &Tree<Rational>, out: &mut dyn Write) -> Result<()> {
    let label = |node| tree.label(node).filter(|label| !label.trim().is_empty());
    let one_line = |label: &str| label.replace(char::is_control, " ");
    let named = |node| label(node).map_or_else(|| format!("(node {node})"), one_line);
    let root = NodeId::ROOT;
    if tree.kind(root).side().is_some() {
        let (best, values) = (tree.best_line()[1], tree.values());
        let index = tree.children(root).position(|option| option == best).unwrap_or(0);
        writeln!(out, "best: {}", label(best).map_or_else(|| format!("option_{index}"), one_line))?;
        for (index, option) in tree.children(root).enumerate() {
            writeln!(out, "option_{index}: {} {}", values[option], named(option))?;
        }
    } else {
        writeln!(out, "best: none (no player chooses at the root)")?;
    }
    let skipped = |why| format!("skipped ({why})");
    let risks = tree.risk_profile().map(|outcomes| {
        let outcomes = outcomes.iter().map(|(payoff, chance)| format!("{payoff} with {chance}"));
        outcomes.collect::<Vec<_>>().join(", ")
    });
    writeln!(out, "risk_profile: {}", risks.unwrap_or_else(skipped))?;
    match tree.information() {
        Ok(events) => {
            for (index, event) in events.iter().enumerate() {
                writeln!(out, "information_{index}: {} {}", event.worth, named(event.nodes[0]))?;
            }
        }
        Err(why) => writeln!(out, "information_0: {}", skipped(why))?,
    }
    let worth = tree.perfect_information().map(|worth| worth.to_string());
    Ok(writeln!(out, "perfect_information: {}", worth.unwrap_or_else(skipped))?)
}

fn report(
    tree: &Tree<Rational>,
    analysis: &Analysis<Rational>,
    p: &Rational,
    out: &mut dyn Write,
) -> Result<()> {
    let spinner = cli::spinner();
    let mut line = |key: &str, answer: Result<String, AnalysisError>| {
        let answer = answer.unwrap_or_else(|why| format!("skipped ({why})"));
        spinner.suspend(|| writeln!(out, "{key}: {answer}"))
    };
    let (value, bounds) = (analysis.value(), analysis.bounds());
    line("value", Ok(value.to_string()))?;
    line("leaves", Ok(tree.leaf_count().to_string()))?;
    line("range", Ok(format!("{}..{}", bounds.low(), bounds.high())))?;

    let kappa = |event| analysis.kappa_bounds(&event).map(|order| order.to_string());
    line("kappa_at_least", kappa(Event::AtLeast(value.clone())))?;
    line("kappa_at_most", kappa(Event::AtMost(value.clone())))?;
    line("kappa", kappa(Event::Correct))?;
    let attack = analysis.smallest_attack(&Event::Correct);
    line("attack", attack.map(|attack| list(tree, attack.iter().flat_map(|a| a.changes()), "to")))?;

    let exact = analysis.at_error_rate(ratio(1, 1) - p)?;
    line("p", Ok(p.to_string()))?;
    let floats = exact.clone().rounded();
    let q = exact.probability(&Event::Correct);
    line("p_correct", q.map(|q| q.success().to_string()))?;
    line("p_wrong", chance_of_error(&floats))?;
    let influences = floats.influences(&Event::Correct);
    line("influential", influences.map(|all| list(tree, all.ranked().iter().take(LISTED), "by")))?;

    let quick = analysis.clone().work_limit(STEPS_FOR_EXTRAS);
    let q = quick.polynomial(&Event::Correct);
    line(
        "polynomial",
        q.clone().map(|q| match q.degree() {
            0..=SHORT => q.to_string(),
            degree => format!("skipped (its degree {degree} is too high to print)"),
        }),
    )?;
    Ok(line("useful_p", useful_range(&quick, q))?)
}

/// The number itself, or else guaranteed bounds if they are as narrow as a sampled interval.
fn chance_of_error(numbers: &Numbers<Rational>) -> Result<String, AnalysisError> {
    let error = numbers.probability(&Event::Correct)?.error().clone();
    let Some(interval) = error.interval() else { return Ok(error.to_string()) };
    let bounds = numbers.probability_bounds(&Event::Correct)?;
    let (low, high) = (bounds.high.error(), bounds.low.error());
    Ok(if high.log10() - low.log10() <= interval.high.log10() - interval.low.log10() {
        format!("{low}..{high} (guaranteed bounds)")
    } else {
        format!("{error} (sampled, with its 95% interval)")
    })
}

fn useful_range(
    analysis: &Analysis<Rational>,
    q: Result<Polynomial, AnalysisError>,
) -> Result<String, AnalysisError> {
    q.and_then(|q| q.useful_region()).map(|region| region.to_string()).or_else(|_| {
        let rate = analysis.break_even_error_rate(&Event::Correct)?;
        let range = match rate {
            None => "none".to_owned(),
            // 1 − ε would lose the digits of a small rate.
            Some(rate) if rate < 1e-3 => format!("(1 - {rate:.6e}, 1)"),
            Some(rate) => format!("({:.9}, 1)", 1.0 - rate),
        };
        Ok(format!("{range} (only next to p = 1, found numerically)"))
    })
}

/// Leaves by their number from the left and their label, each with a number.
fn list<'a, T: Display + 'a>(
    tree: &Tree<Rational>,
    entries: impl Iterator<Item = &'a (NodeId, T)>,
    word: &str,
) -> String {
    let mut entries = entries.map(|(leaf, number)| {
        let label = tree.label(*leaf).map(|label| format!(" {:?}", text::excerpt(label)));
        format!(
            "#{}{} {word} {number}",
            tree.leaf_index(*leaf).unwrap_or(0),
            label.unwrap_or_default()
        )
    });
    let listed = entries.by_ref().take(LISTED).collect::<Vec<_>>().join(", ");
    match entries.count() {
        _ if listed.is_empty() => "none".to_owned(),
        0 => listed,
        more => format!("{listed} and {more} more"),
    }
}
