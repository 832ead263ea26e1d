//! Markov chains and fuel control.

use std::ops::Range;

use anyhow::{Result, ensure};
use mimav::fuel::petgraph::graph::{DiGraph, NodeIndex};
use mimav::fuel::{Action, AlwaysDrift, Chain, ChainBuilder, ChainFile, Lattice, Solution};
use mimav::tree::{Rational, Scalar, SeededRng};

use super::Case;

const LINEAR: (f64, f64) = (1.0, 1.0);
/// Eliminating a planar graph takes n^1.5 steps and n log n numbers.
const PLANAR: (f64, f64) = (1.5, 1.2);

pub(super) fn cases() -> Vec<Case> {
    [solving(), files(), refused_files(), refused_work()].into_iter().flatten().collect()
}

fn solving() -> Vec<Case> {
    vec![
        Case::growth("fuel/dag", 100_000, LINEAR, |nodes| {
            last_level(&random(nodes, |node, rng| rng.index(node))?, 8)
        }),
        Case::growth("fuel/random-cycles", 5_000, LINEAR, |nodes| {
            last_level(&random(nodes, |_, rng| rng.index(nodes))?, 2)
        }),
        Case::growth("fuel/small-cycles", 20_000, LINEAR, |nodes| {
            let next =
                |node: usize, rng: &mut SeededRng| [node ^ 1, node / 2, node / 3][rng.index(3)];
            last_level(&random(nodes, next)?, 3)
        }),
        Case::growth("fuel/lattice", 5_000, PLANAR, |cells| {
            last_level(&lattice::<2, f64>([cells.isqrt(); 2])?, 4)
        }),
        Case::growth("fuel/levels", 30, (1.0, 0.0), |fuel| {
            last_level(&lattice::<1, f64>([2_000])?, fuel as u32)
        }),
        Case::growth("fuel/ample-fuel", 100_000, LINEAR, |cells| {
            last_level(&lattice::<1, f64>([cells])?, u32::MAX)
        }),
        Case::growth("fuel/simulation", 100_000, (1.0, 0.0), |trials| {
            let walks = lattice::<1, f64>([9])?;
            let estimate = walks.simulation([4]).trials(0..trials as u64).run(&AlwaysDrift)?;
            ensure!(estimate.steps.agrees_with(16.0, 5.0));
            Ok(())
        }),
    ]
}

fn files() -> Vec<Case> {
    vec![
        Case::growth("fuel/arc-list", 50_000, LINEAR, |cells| {
            let text = lattice::<1, f64>([cells])?.to_arc_list(|[x]| format!("cell{x}"))?;
            ensure!(ChainFile::<f64>::parse(&text)?.chain()?.nodes().len() == cells);
            Ok(())
        }),
        Case::growth("fuel/table", 20_000, LINEAR, |nodes| {
            let rows = |n| format!("n{n},n{},1,,1\nn{n},n{},1,skip,1", n + 1, nodes.min(n + 2));
            let text = format!("from,to,probability,action,reward\n{}", lines(0..nodes, rows));
            let plan = ChainFile::<f64>::parse(&text)?.process()?.minimise().build()?.solve(2)?;
            ensure!(plan.value(0, 2)?.as_f64() == nodes as f64 - 2.0);
            Ok(plan.write_csv(std::io::sink(), |node| node.to_string())?)
        }),
        Case::growth("fuel/tra", 50_000, LINEAR, |states| {
            reaches(&ChainFile::parse(&ring(states))?, "state:0")
        }),
        Case::growth("fuel/lab", 20_000, LINEAR, |states| {
            let names = lines(0..states, |state| format!("own{state}"));
            let rows = lines(0..states, |state| format!("{state} own{state} all"));
            let labels = format!("#DECLARATION\nall\n{names}#END\n{rows}");
            reaches(&ChainFile::parse(&ring(states))?.with_labels(&labels)?, "own1")
        }),
        Case::growth("fuel/drn", 30_000, LINEAR, |states| {
            let state = |n| format!("state {n} [1] own{n} all\naction 0\n{} : 1", (n + 1) % states);
            let model = lines(0..states, state);
            let text = format!("@type: DTMC\n@nr_states\n{states}\n@model\n{model}");
            reaches(&ChainFile::parse(&text)?, "own0")
        }),
        Case::growth("fuel/serde", 20_000, LINEAR, |cells| {
            let text = serde_json::to_string(&lattice::<1, f64>([cells])?.solve(2)?)?;
            let solution: Solution<[usize; 1]> = serde_json::from_str(&text)?;
            ensure!(solution.chain().nodes().len() == cells);
            Ok(())
        }),
        Case::growth("fuel/dot", 20_000, LINEAR, |cells| {
            let dot = lattice::<1, f64>([cells])?.solve(1)?.to_dot(1, |[x]| format!("cell{x}"))?;
            ensure!(dot.matches("->").count() == 2 * (cells - 2));
            Ok(())
        }),
    ]
}

fn refused_files() -> Vec<Case> {
    vec![
        Case::refusal("fuel/billion-states", "past the limit", || read("1000000000 1\n0 1 1")),
        Case::refusal("fuel/billion-states-drn", "past the limit", || {
            read("@type: DTMC\n@nr_states\n1000000000\n@model\nstate 0\naction 0\n0 : 1")
        }),
        Case::refusal("fuel/huge-exponent", "past the limit", || read("win 1e999999999")),
        Case::refusal("fuel/many-exponents", "bytes of exact numbers", || {
            read(&"a b 1e4000\n".repeat(2_000_000))
        }),
        Case::refusal("fuel/huge-payoff", "within ±1e300", || {
            Ok(ChainFile::<f64>::parse("s pit 1\npit -2e300")?.chain().map(drop)?)
        }),
        Case::refusal("fuel/long-row", "bits for one node", || read(&awkward_row())),
        Case::refusal("fuel/long-row-tra", "bits for one node", || {
            read(&format!("dtmc\n{}", awkward_row()))
        }),
        Case::refusal("fuel/long-rows", "bits for all nodes", || {
            // Scaling would make each thousandth as long as the rare arc beside it.
            let row =
                |n| lines(0..1_000, |to| format!("{n} {to} .001")) + &format!("{n} 0 1e-4000");
            read(&format!("dtmc\n{}", lines(0..200, row)))
        }),
    ]
}

fn refused_work() -> Vec<Case> {
    vec![
        Case::refusal("fuel/endless-walk", "no sink in 100000000 moves", || {
            let chain = ChainFile::<f64>::parse("a b 1\nb a 1\nb win 1e-18\nwin 1")?.chain()?;
            Ok(chain.simulation(0).path(&AlwaysDrift, 0).map(drop)?)
        }),
        Case::refusal("fuel/max-moves", "no sink in 1000 moves", || {
            let chain = lattice::<1, f64>([10_000])?;
            Ok(chain.simulation([5_000]).max_moves(1_000).run(&AlwaysDrift).map(drop)?)
        }),
        Case::refusal("fuel/lattice-too-large", "lattice arcs", || {
            lattice::<2, f64>([100_000; 2]).map(drop)
        }),
        Case::refusal("fuel/too-dense", "too densely linked", || {
            // Two random halves that a walk seldom crosses: slow to mix, and dense to eliminate.
            let next = |node: usize, rng: &mut SeededRng| {
                rng.index(20_000) * 2 + (node + usize::from(rng.below(5_000) == 0)) % 2
            };
            last_level(&random(40_000, next)?, 0)
        }),
        Case::refusal("fuel/too-many-levels", "last level only", || {
            // A ladder that drops its climber at every rung, so that each unit of fuel counts.
            let arcs = (2..50_000).flat_map(|rung| [(rung, rung - 1), (rung, 0)]);
            let ladder = DiGraph::<(), ()>::from_edges(arcs);
            let chain = Chain::from_graph(&ladder, |_| 0.5, |sink| Some(sink.index() as f64))?;
            Ok(chain.solve(u32::MAX).map(drop)?)
        }),
        Case::refusal("fuel/endless-evaluation", "less fuel", || {
            let policy = |_: [usize; 1], _: u32| Action::Drift;
            Ok(lattice::<1, f64>([5])?.evaluate(&policy, u32::MAX).map(drop)?)
        }),
        Case::refusal("fuel/exact-too-large", "use f64", || {
            last_level(&lattice::<1, Rational>([30_000])?, 1)
        }),
        Case::refusal("fuel/exact-too-dense", "use f64", || {
            last_level(&lattice::<2, Rational>([130; 2])?, 1)
        }),
        Case::refusal("fuel/exact-too-long", "use f64", || {
            let rows = lines(1..20_000, |n| format!("{n} {} 1e-12\n{n} lose .999999999999", n - 1));
            read(&format!("0 1\nlose 0\n{rows}"))
        }),
    ]
}

fn last_level<N: mimav::fuel::Node, S: Scalar>(chain: &Chain<N, S>, fuel: u32) -> Result<()> {
    let solution = chain.solver().last_level_only().solve(fuel)?;
    ensure!(fuel == 0 || !solution.spend_set(fuel)?.is_empty());
    Ok(())
}

fn lattice<const D: usize, S: Scalar>(sides: [usize; D]) -> Result<Chain<[usize; D], S>> {
    let (lattice, mut rng) = (Lattice::new(sides), SeededRng::new(1));
    Ok(lattice.chain(|cell| lattice.is_border(cell).then(|| S::from_ratio(rng.below(101), 100)))?)
}

/// Ten sinks, and nodes with four arcs to where `next` says.
fn random(nodes: usize, next: impl Fn(usize, &mut SeededRng) -> usize) -> Result<Chain<NodeIndex>> {
    let mut rng = SeededRng::new(1);
    let sources = (10..nodes).flat_map(|node| [node; 4]);
    let graph =
        DiGraph::<(), ()>::from_edges(sources.map(|n| (n as u32, next(n, &mut rng) as u32)));
    let builder = ChainBuilder::new().normalise().closed_class_payoff(0.0);
    Ok(builder.build(&graph, |_| 1.0, |sink| Some(sink.index() as f64))?)
}

fn lines(numbers: Range<usize>, line: impl Fn(usize) -> String) -> String {
    numbers.map(|number| line(number) + "\n").collect()
}

/// A `.tra` text in which each state leads to the next, and the last to the first.
fn ring(states: usize) -> String {
    format!("{states} {states}\n{}", lines(0..states, |n| format!("{n} {} 1", (n + 1) % states)))
}

fn reaches(file: &ChainFile, target: &str) -> Result<()> {
    ensure!(file.chain_to_target(target)?.harmonic_extension()?[2] == 1.0);
    Ok(())
}

/// Arcs from state 0 that add up to nearly 1, and of whose denominators hardly two share a factor.
fn awkward_row() -> String {
    lines(1..20_000, |n| format!("0 {n} 1/1{n:012}")) + "0 20000 1"
}

fn read(text: &str) -> Result<()> {
    last_level(&ChainFile::<Rational>::parse(text)?.chain()?, 1)
}
