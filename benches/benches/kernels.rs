//! One hot loop of each crate, for before-and-after comparisons: `cargo bench -p mimav-benches`.

use std::hint::black_box;

use criterion::Criterion;
use mimav::fuel::Lattice;
use mimav::games::connect_four::ConnectFour;
use mimav::games::qubic::{LineEvaluator, Qubic};
use mimav::prelude::*;
use mimav::search::textbook::{AlphaBeta, Searcher};
use mimav::tree::RandomTree;

fn main() -> anyhow::Result<()> {
    let mut criterion = Criterion::default().configure_from_args();
    let mut measure = |name: &str, job: &dyn Fn() -> bool| {
        criterion.bench_function(name, |bencher| bencher.iter(|| assert!(black_box(job()))));
    };

    let tree: Tree = RandomTree::new(16).generate(1)?;
    let text = tree.to_string();
    measure("tree/value", &|| tree.value() <= 1.0);
    measure("tree/parse", &|| text.parse::<Tree>().is_ok());

    let analysis = Analysis::new(&tree)?;
    measure("error/kappa", &|| analysis.kappa(&Event::Correct).is_ok());

    let textbook = Searcher::new(AlphaBeta, LineEvaluator).depth(4);
    let engine = Engine::new(LineEvaluator).limits(Limits::new().depth(5));
    let position: ConnectFour = "4214752647321435".parse()?;
    measure("search/alpha-beta", &|| textbook.search(&mut Qubic::new()).is_ok());
    measure("search/engine", &|| engine.clone().search(&mut Qubic::new()).is_ok());
    measure("search/solver", &|| Solver::new().value(&mut { position }).is_ok());

    let model = ZeroOneModel::new(1 << 16, 20_000)?;
    measure("explore/gains", &|| model.exploration_gains::<f64>().is_ok());

    let lattice = Lattice::new([31, 31]);
    let chain = lattice.chain(|[x, y]| lattice.is_border([x, y]).then_some((x * y % 7) as f64))?;
    measure("fuel/grid", &|| chain.solve(4).is_ok());

    criterion.final_summary();
    Ok(())
}
