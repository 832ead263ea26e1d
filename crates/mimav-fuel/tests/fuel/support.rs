//! Small chains to test on.

use mimav_fuel::petgraph::graph::{DiGraph, NodeIndex};
use mimav_fuel::{Chain, ChainBuilder, ChainFile, FuelError, Lattice, Node};
use mimav_tree::{Rational, Scalar, SeededRng};
use proptest::test_runner::{Config, RngSeed};

pub(crate) const ENDS: &str = "\nwin 1\nlose 0";

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() }
}

/// The chain of an arc list, in which `win` pays 1 and `lose` pays 0.
pub(crate) fn listed<S: Scalar>(arcs: &str) -> Chain<usize, S> {
    ChainFile::parse(&format!("{arcs}{ENDS}")).unwrap().chain().unwrap()
}

/// V₀ to V_fuel at a node, as text.
pub(crate) fn levels<N: Node, S: Scalar>(chain: &Chain<N, S>, node: N, fuel: u32) -> Vec<String> {
    let solution = chain.solve(fuel).unwrap();
    (0..=fuel).map(|fuel| solution.value(node, fuel).unwrap().to_string()).collect()
}

pub(crate) fn grid<S: Scalar>(side: usize) -> Chain<[usize; 2], S> {
    let lattice = Lattice::new([side; 2]);
    let payoff = |[x, y]: [usize; 2]| S::from_ratio((7 * x + 13 * y) as u64 % 101, 100);
    lattice.chain(|cell| lattice.is_border(cell).then(|| payoff(cell))).unwrap()
}

/// A walk on `0..=last` with these weights for left and right, and these payoffs at its ends.
pub(crate) fn walk<S: Scalar>(
    last: usize,
    weights: [u64; 2],
    ends: [S; 2],
) -> Chain<[usize; 1], S> {
    let [left, right] = weights.map(|weight| S::from_ratio(weight, 1));
    let line = Lattice::new([last + 1]).step([-1], left).step([1], right);
    line.chain(|[x]| line.is_border([x]).then(|| ends[x / last].clone())).unwrap()
}

#[track_caller]
pub(crate) fn assert_refused<T>(result: Result<T, FuelError>, message: &str) {
    assert_eq!(result.err().expect("it must be refused").to_string(), message);
}

#[track_caller]
pub(crate) fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() <= 1e-11 * expected.abs(), "{found} is not {expected}");
}

/// A graph with whole weights, whose first nodes are its sinks.
#[derive(Clone, Debug)]
pub(crate) struct Sample {
    pub(crate) payoffs: Vec<i32>,
    pub(crate) nodes: usize,
    pub(crate) arcs: Vec<(u32, u32, u64)>,
}

impl Sample {
    /// Has cycles, self-loops, parallel arcs, arcs of weight 0, and payoffs that tie.
    pub(crate) fn random(seed: u64, inner: usize, extra_arcs: u64) -> Self {
        let mut rng = SeededRng::new(seed);
        let payoffs: Vec<_> = (0..2 + rng.below(3)).map(|_| rng.below(9) as i32 - 3).collect();
        let (nodes, mut arcs) = (payoffs.len() + inner, Vec::new());
        for from in payoffs.len() as u32..nodes as u32 {
            arcs.push((from, rng.below(from.into()) as u32, 1 + rng.below(3)));
            for _ in 0..1 + rng.below(extra_arcs) {
                arcs.push((from, rng.index(nodes) as u32, rng.below(4)));
            }
        }
        Self { payoffs, nodes, arcs }
    }

    /// Makes about half of the arcs up to 10¹⁵ times as likely, and none of those an exit.
    pub(crate) fn with_rare_arcs(mut self, seed: u64) -> Self {
        let mut rng = SeededRng::new(seed);
        for arc in self.arcs.iter_mut().filter(|arc| arc.1 as usize >= self.payoffs.len()) {
            arc.2 *= 10u64.pow([0, 0, 8, 13, 15, 15][rng.index(6)]);
        }
        self
    }

    pub(crate) fn chain<S: Scalar>(&self) -> Chain<NodeIndex, S> {
        self.chain_in(&S::one())
    }

    /// The chain with its payoffs in this unit.
    pub(crate) fn chain_in<S: Scalar>(&self, unit: &S) -> Chain<NodeIndex, S> {
        let graph = DiGraph::<(), u64>::from_edges(&self.arcs);
        let payoff = |sink: NodeIndex| Some(S::from_points(self.payoffs[sink.index()]) * unit);
        let builder = ChainBuilder::new().normalise();
        builder.build(&graph, |arc| S::from_ratio(*arc.weight(), 1), payoff).unwrap()
    }

    pub(crate) fn both(&self) -> (Chain<NodeIndex>, Chain<NodeIndex, Rational>) {
        (self.chain(), self.chain())
    }
}
