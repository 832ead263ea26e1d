//! Which shape of search decides best, for a given number of evaluations?

use std::cell::Cell;
use std::cmp::Reverse;

use anyhow::{Context, Result};
use mimav::games::connect_four::{ConnectFour, Threats};
use mimav::lab::plot::{LineChart, Series};
use mimav::prelude::*;
use mimav::search::conspiracy::{ConspiracySearch, Target};
use mimav::search::engine::Extensions;
use mimav::search::mcts::Mcts;
use mimav::tree::{Assessment, Assessor, Estimate, Sample};
use mimav_benches::{Target as Goal, report, timed};

use crate::solved::{self, Puzzle};

const PUZZLES: usize = 2_000;
/// A band of confidence holds few of the decisions, so that check takes more.
const CONFIDENCE_PUZZLES: usize = 40_000;
const BUDGETS: [u64; 6] = [30, 100, 300, 1_000, 3_000, 10_000];
/// The engine goes on to this, to show what it needs to catch up.
const LARGEST_BUDGET: u64 = 30_000;
/// The other searchers stop here.
const SLOW_BUDGET: u64 = 1_000;
const FIGURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/figures/equal-effort.svg");

#[derive(Clone, Copy)]
enum Shape {
    FixedDepth,
    /// The engine, with or without extensions and reductions.
    Engine(bool, bool),
    Conspiracy,
    /// PUCT, with this exploration constant.
    Mcts(f64),
    Guided,
}

/// How one searcher did at one budget. The costs are means over the puzzles.
#[derive(Clone, Copy)]
struct Point {
    budget: u64,
    right: Estimate,
    evaluations: f64,
    nodes: f64,
    micros: f64,
}

pub(crate) fn run() -> Result<()> {
    let all = solved::puzzles(CONFIDENCE_PUZZLES)?;
    let puzzles = &all[..PUZZLES];
    let slow = || BUDGETS.into_iter().filter(|budget| *budget <= SLOW_BUDGET);
    let engines = [(false, false), (true, false), (true, true)].map(|(a, b)| Shape::Engine(a, b));
    let searchers: [(&str, &[Shape], Vec<u64>); 5] = [
        ("value-guided", &[Shape::Guided], BUDGETS.into()),
        ("engine", &engines, BUDGETS.into_iter().chain([LARGEST_BUDGET]).collect()),
        ("MCTS", &[0.5, 1.5].map(Shape::Mcts), slow().collect()),
        ("fixed depth", &[Shape::FixedDepth], slow().collect()),
        ("conspiracy", &[Shape::Conspiracy], slow().collect()),
    ];
    let mut chart = LineChart::new("Right decisions in Connect Four, at equal effort")
        .axes("evaluations allowed", "share of right decisions")
        .log_x();
    let mut curves = Vec::new();
    for (name, settings, budgets) in searchers {
        let mut curve = Vec::new();
        for budget in budgets {
            let points = settings.iter().map(|&shape| measure(shape, puzzles, budget));
            let points = points.collect::<Result<Vec<_>>>()?.into_iter();
            let best = points.max_by(|a, b| a.right.value.total_cmp(&b.right.value));
            let best @ Point { right, evaluations, nodes, micros, .. } =
                best.context("no setting")?;
            println!(
                "{name}, {budget}: right {right:.3}, {evaluations:.0} evaluations, {nodes:.0} nodes, {micros:.0} µs"
            );
            curve.push(best);
        }
        chart =
            chart.series(Series::measured(name, curve.iter().map(|p| (p.budget as f64, p.right))));
        curves.push(curve);
    }
    curves[0][1..].iter().for_each(|guided| compare(guided, &curves[1]));
    [100, 300, 1_000].into_iter().try_for_each(|budget| check_confidence(&all, budget))?;
    std::fs::write(FIGURE, chart.to_svg()?).context("writing the figure")
}

fn measure(shape: Shape, puzzles: &[Puzzle], budget: u64) -> Result<Point> {
    let calls = Cell::new(0_u64);
    let counted = |game: &ConnectFour| {
        calls.set(calls.get() + 1);
        Threats.evaluate(game)
    };
    let limits = Limits::new().evaluations(budget);
    let engine = || Engine::new(counted).limits(limits.clone()).table_bytes(1 << 20);
    let (mut right, mut nodes) = (Sample::default(), 0);
    let mut decide = |Puzzle { mut game, best }: Puzzle| {
        let game = &mut game;
        let (mv, visited) = match shape {
            Shape::FixedDepth => as_player(engine().quiescence(0), game)?,
            Shape::Engine(extends, reduces) => {
                let plies = f64::from(u8::from(extends));
                let extensions = Extensions::new().only_move(plies).threat(plies);
                as_player(engine().extensions(extensions).reductions(reduces), game)?
            }
            Shape::Conspiracy => {
                // No answer survives this many errors, so the search uses its whole budget.
                let search = ConspiracySearch::new(counted, Target::Decision).errors(1_000);
                let found = search.limits(limits.clone()).search(game)?.search;
                (found.line[0], found.nodes)
            }
            Shape::Mcts(exploration) => {
                let network = Assessor(|game: &ConnectFour| with_priors(game, counted(game)));
                let mcts = Mcts::new().evaluator(network.within(Bounds::symmetric(1)));
                let found = mcts.exploration(exploration).limits(limits.clone()).search(game)?;
                (found.line[0], found.nodes)
            }
            Shape::Guided => {
                let found = Guided::new(counted).limits(limits.clone()).search(game)?;
                (found.line[0], found.nodes)
            }
        };
        right.push(best.contains(&mv).into());
        nodes += visited;
        anyhow::Ok(())
    };
    let (done, seconds) = timed(|| puzzles.iter().cloned().try_for_each(&mut decide));
    done?;
    let mean = |total: f64| total / puzzles.len() as f64;
    let (evaluations, nodes) = (mean(calls.get() as f64), mean(nodes as f64));
    let right = right.mean().context("too few puzzles")?;
    Ok(Point { budget, right, evaluations, nodes, micros: mean(seconds * 1e6) })
}

/// As a player the engine also uses the depth that it could not finish.
fn as_player<E>(mut engine: Engine<ConnectFour, E>, game: &mut ConnectFour) -> Result<(u8, u64)>
where
    E: Evaluator<ConnectFour, Value = Score>,
{
    let mv = engine.choose(game)?;
    Ok((mv, engine.statistics().expansions + engine.statistics().leaves))
}

/// What MCTS expects of a network: a value from −1 to 1, and priors, here from the game's hints.
fn with_priors(game: &ConnectFour, estimate: Score) -> Assessment {
    let mut sensible: Vec<_> = game.sensible_moves().collect();
    sensible.sort_by_key(|mv| Reverse(game.priority(mv)));
    let prior = |mv| {
        sensible.iter().position(|other| *other == mv).map_or(0.0, |rank| 1.0 / (rank + 1) as f64)
    };
    let (low, high) = game.known_value().into_inner();
    Assessment::new((estimate.max(low).min(high).as_f64() / 44.0).tanh())
        .priors(game.moves().map(prior))
}

/// Prints what the engine needs to be right as often, by interpolation on a logarithmic scale.
fn compare(guided: &Point, engine: &[Point]) {
    let what = format!("at {}, the engine's evaluations over value-guided search's", guided.budget);
    let goal = Goal::AtLeast(if guided.budget <= 1_000 { 3.0 } else { 2.0 });
    let is_passed = |[_, to]: &&[Point; 2]| to.right.value >= guided.right.value;
    let Some([from, to]) = engine.array_windows().find(is_passed) else {
        return println!("{what}: the engine does not catch up");
    };
    let part = (guided.right.value - from.right.value) / (to.right.value - from.right.value);
    let needed = |cost: fn(&Point) -> f64| cost(from) * (cost(to) / cost(from)).powf(part);
    let (evaluations, micros) = (needed(|p| p.evaluations), needed(|p| p.micros));
    let break_even = ((guided.micros - micros) / (evaluations - guided.evaluations)).max(0.0);
    let basis = format!(
        "{:.1} by the calls made; it wins on the clock once a call costs {break_even:.2} µs more",
        evaluations / guided.evaluations
    );
    report(&what, needed(|p| p.budget as f64) / guided.budget as f64, goal, &basis);
}

/// Prints the stated confidence beside the share that is right, in bands a tenth wide.
fn check_confidence(puzzles: &[Puzzle], budget: u64) -> Result<()> {
    let mut search = Guided::new(Threats).limits(Limits::new().evaluations(budget));
    let mut bands = [[0.0; 3]; 11];
    for Puzzle { mut game, best } in puzzles.iter().cloned() {
        let found = search.search(&mut game)?;
        let [cases, stated, right] = &mut bands[(10.0 * found.confidence) as usize];
        *cases += 1.0;
        *stated += found.confidence;
        *right += f64::from(best.contains(&found.line[0]));
    }
    for [cases, stated, right] in bands.into_iter().filter(|[cases, ..]| *cases >= 100.0) {
        println!(
            "at {budget}, confidence {:.3}: right {:.3} of {cases}",
            stated / cases,
            right / cases
        );
    }
    Ok(())
}
