//! One fuel level of a DAG, against a plain sparse matrix-vector product.

use std::hint::black_box;

use anyhow::{Result, ensure};
use mimav::fuel::Chain;
use mimav::fuel::petgraph::graph::{DiGraph, NodeIndex};
use mimav::tree::SeededRng;
use mimav_benches::{Target, best_of, report_ratio};

const DAG_NODES: usize = 1_000_000;
const DAG_SINKS: usize = 1_000;
const DAG_DEGREE: usize = 4;
const DAG_LEVELS: u32 = 6;

pub(crate) fn run() -> Result<()> {
    dag("far", DAG_NODES)?;
    dag("near", 2_000)
}

/// A matrix in compressed rows, with the same index width as the library's.
struct Sparse {
    starts: Vec<u32>,
    columns: Vec<u32>,
    entries: Vec<f64>,
}

impl Sparse {
    /// A DAG whose arcs lead to random nodes among the `reach` before their own.
    fn random_dag(reach: usize) -> Self {
        let mut rng = SeededRng::new(1);
        let mut matrix = Self { starts: vec![0; DAG_SINKS + 1], columns: vec![], entries: vec![] };
        for node in DAG_SINKS..DAG_NODES {
            let weights = [(); DAG_DEGREE].map(|()| 0.1 + rng.unit());
            matrix.entries.extend(weights.map(|weight| weight / weights.iter().sum::<f64>()));
            matrix.columns.extend(weights.map(|_| (node - 1 - rng.index(reach.min(node))) as u32));
            matrix.starts.push(matrix.columns.len() as u32);
        }
        matrix
    }

    fn row(&self, row: usize) -> impl Iterator<Item = (usize, f64)> {
        let span = self.starts[row] as usize..self.starts[row + 1] as usize;
        self.columns[span.clone()].iter().zip(&self.entries[span]).map(|(&j, &p)| (j as usize, p))
    }

    fn multiply(&self, vector: &[f64], product: &mut [f64]) {
        for (row, sum) in product.iter_mut().enumerate() {
            *sum = self.row(row).map(|(column, entry)| entry * vector[column]).sum();
        }
    }

    /// The values with `fuel` units, straight from the definition.
    fn plain_values(&self, payoffs: &[f64], fuel: u32) -> Vec<f64> {
        let mut below = vec![f64::NEG_INFINITY; DAG_NODES];
        for _ in 0..=fuel {
            let mut values = payoffs.to_vec();
            for node in DAG_SINKS..DAG_NODES {
                let drift = self.row(node).map(|(to, p)| p * values[to]).sum();
                values.push(self.row(node).map(|(to, _)| below[to]).fold(drift, f64::max));
            }
            below = values;
        }
        below
    }
}

/// The cost of one fuel level, over that of one matrix-vector product.
fn dag(shape: &str, reach: usize) -> Result<()> {
    let matrix = Sparse::random_dag(reach);
    let mut rng = SeededRng::new(2);
    let payoffs: Vec<_> = (0..DAG_SINKS).map(|_| rng.unit()).collect();
    let arcs = |from| matrix.row(from).map(move |(to, p)| (from as u32, to as u32, p));
    let graph = DiGraph::<(), f64>::from_edges((0..DAG_NODES).flat_map(arcs));
    let payoff = |sink: NodeIndex| payoffs.get(sink.index()).copied();
    let chain = Chain::from_graph(&graph, |arc| *arc.weight(), payoff)?;
    drop(graph);

    let (expected, mut product) = (matrix.plain_values(&payoffs, DAG_LEVELS), vec![0.0; DAG_NODES]);
    let ((), product_seconds) = best_of(15, || matrix.multiply(&expected, black_box(&mut product)));
    let levels = f64::from(DAG_LEVELS + 1);
    for (kept, last_only) in [("the last level", true), ("all levels", false)] {
        // The time per level includes level 0 and all allocation.
        let solver = || if last_only { chain.solver().last_level_only() } else { chain.solver() };
        let (solution, seconds) = best_of(4, || solver().solve(DAG_LEVELS));
        let solution = solution?;
        for (node, value) in expected.iter().enumerate().step_by(7) {
            let gap = (solution.value(NodeIndex::new(node), DAG_LEVELS)? - value).abs();
            ensure!(gap < 1e-9, "node {node} of the DAG is off by {gap}");
        }
        let what = format!("fuel: a DAG's level in products, {shape} arcs, keeping {kept}");
        report_ratio(&what, seconds / levels, product_seconds, Target::AtMost(2.0));
    }
    Ok(())
}
