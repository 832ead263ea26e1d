//! Chains and results under serde. A node is stored once, and then referred to by its position.

use std::sync::{Arc, OnceLock};

use mimav_core::stored::{FormatVersion, Text};
use mimav_core::{Estimate, Scalar};
use mimav_graph::linear::magnitude;
use rustc_hash::FxHashSet;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::backup::{Level, best_target};
use crate::chain::{Nodes, Unchecked};
use crate::{Chain, ChainBuilder, Node, Solution, Values, Walks};

type Checked<T> = Result<T, Box<dyn std::error::Error>>;

fn ensure(holds: bool, complaint: &str) -> Checked<()> {
    if holds { Ok(()) } else { Err(complaint.into()) }
}

fn ensure_distinct<N: Node>(nodes: &[N]) -> Checked<()> {
    ensure(nodes.iter().collect::<FxHashSet<_>>().len() == nodes.len(), "a node is listed twice")
}

fn is_size(size: f64) -> bool {
    size >= 0.0 && size.is_finite()
}

fn ensure_size(size: f64) -> Checked<()> {
    ensure(is_size(size), "the error bound is out of range")
}

/// Lets `$public` be stored as `$stored`, which has `new` and `check`.
macro_rules! stored_as {
    ($public:ident, $stored:ident) => {
        impl<N: Node + Serialize, S: Scalar> Serialize for $public<N, S> {
            fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
                $stored::new(self).serialize(serializer)
            }
        }

        impl<'de, N: Node + Deserialize<'de>, S: Scalar> Deserialize<'de> for $public<N, S> {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $stored::deserialize(deserializer)?.check().map_err(D::Error::custom)
            }
        }
    };
}

stored_as!(Chain, StoredChain);
stored_as!(Values, StoredValues);
stored_as!(Solution, StoredSolution);

#[derive(Serialize, Deserialize)]
#[serde(rename = "Chain", deny_unknown_fields)]
#[serde(bound(serialize = "N: Serialize", deserialize = "N: Deserialize<'de>"))]
struct StoredChain<N, S: Scalar> {
    version: FormatVersion,
    nodes: Vec<N>,
    arcs: Vec<(u32, u32, Text<S>)>,
    payoffs: Vec<(u32, Text<S>)>,
    tolerance: f64,
}

impl<N: Node, S: Scalar> StoredChain<N, S> {
    fn new(chain: &Chain<N, S>) -> Self {
        let positions = chain.nodes.positions();
        let (mut arcs, mut payoffs) = (Vec::new(), Vec::new());
        for ((_, rank), from) in chain.nodes.listed().zip(0..) {
            let row = chain.matrix.given().row(rank);
            arcs.extend(row.map(|(to, p)| (from, positions[to], Text(p.clone()))));
            payoffs.extend(chain.matrix.payoffs.get(rank).map(|f| (from, Text(f.clone()))));
        }
        let tolerance = chain.tolerance.0;
        Self { version: FormatVersion, nodes: chain.nodes().collect(), arcs, payoffs, tolerance }
    }

    fn check(self) -> Checked<Chain<N, S>> {
        let Self { nodes, tolerance, .. } = self;
        ensure_distinct(&nodes)?;
        let ends = self.arcs.iter().flat_map(|arc| [arc.0, arc.1]);
        let mut positions = ends.chain(self.payoffs.iter().map(|sink| sink.0));
        ensure(positions.all(|at| (at as usize) < nodes.len()), "a position has no node")?;
        let triples: Vec<_> =
            self.arcs.into_iter().map(|(from, to, Text(p))| (from, to, p)).collect();
        let (arcs, mut payoffs) =
            (Unchecked::arcs(nodes.len(), &triples)?, vec![None; nodes.len()]);
        for (sink, Text(payoff)) in self.payoffs {
            let is_new = payoffs[sink as usize].replace(payoff).is_none();
            ensure(
                is_new && arcs.span(sink as usize).is_empty(),
                "a sink has arcs or two payoffs",
            )?;
        }
        let name = &|node: usize| format!("{:?}", nodes[node]);
        let graph = Unchecked { arcs, payoff: &mut |node| payoffs[node].take(), name };
        Ok(ChainBuilder::new().finish(&nodes, graph)?.tolerance(tolerance)?)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Values", deny_unknown_fields)]
#[serde(bound(serialize = "N: Serialize", deserialize = "N: Deserialize<'de>"))]
struct StoredValues<N, S: Scalar> {
    version: FormatVersion,
    nodes: Vec<N>,
    values: Vec<Text<S>>,
    error_bound: f64,
}

impl<N: Node, S: Scalar> StoredValues<N, S> {
    fn new(all: &Values<N, S>) -> Self {
        let (nodes, values) = all.iter().map(|(node, value)| (node, Text(value.clone()))).unzip();
        Self { version: FormatVersion, nodes, values, error_bound: all.error_bound }
    }

    fn check(self) -> Checked<Values<N, S>> {
        ensure_distinct(&self.nodes)?;
        ensure_size(self.error_bound)?;
        ensure(self.nodes.len() == self.values.len(), "there must be one value for each node")?;
        Ok(Values {
            nodes: Arc::new(Nodes::new(&self.nodes, (0..self.nodes.len() as u32).collect())),
            by_rank: self.values.into_iter().map(|Text(value)| value).collect(),
            error_bound: self.error_bound,
        })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Solution", deny_unknown_fields)]
#[serde(bound(serialize = "N: Serialize", deserialize = "N: Deserialize<'de>"))]
struct StoredSolution<N, S: Scalar> {
    version: FormatVersion,
    chain: StoredChain<N, S>,
    fuel: u32,
    first_level: u32,
    levels: Vec<StoredLevel<S>>,
    /// Whether the last level stands for all higher ones.
    settled: bool,
    error_bound: f64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Level", deny_unknown_fields, bound = "")]
struct StoredLevel<S: Scalar> {
    values: Vec<Text<S>>,
    spend: Vec<u32>,
}

impl<N: Node, S: Scalar> StoredSolution<N, S> {
    fn new(solution: &Solution<N, S>) -> Self {
        let ranks = || solution.chain.nodes.listed().map(|(_, rank)| rank);
        let store = |level: &Level<S>| StoredLevel {
            values: ranks().map(|rank| Text(level.values[rank].clone())).collect(),
            spend: ranks().zip(0..).filter(|&(rank, _)| level.spends[rank]).map(|p| p.1).collect(),
        };
        Self {
            version: FormatVersion,
            chain: StoredChain::new(&solution.chain),
            fuel: solution.fuel,
            first_level: solution.first,
            levels: solution.levels.iter().map(store).collect(),
            settled: solution.settled,
            error_bound: solution.error_bound,
        }
    }

    fn check(self) -> Checked<Solution<N, S>> {
        let Self { fuel, first_level: first, settled, error_bound, .. } = self;
        let (chain, count) = (self.chain.check()?, self.levels.len() as u64);
        ensure_size(error_bound)?;
        let (held, needed) = (u64::from(first) + count, u64::from(fuel) + 1);
        let covers = if settled { count >= 2 && held <= needed } else { held == needed };
        ensure(covers && count > u64::from(first > 0), "the levels do not match the fuel")?;

        let ranks: Vec<_> = chain.nodes.listed().map(|(_, rank)| rank).collect();
        let mut levels = Vec::new();
        for StoredLevel { values, spend } in self.levels {
            ensure(values.len() == ranks.len(), "there must be one value for each node")?;
            let mut level = Level::blank(&chain.matrix);
            ranks.iter().zip(values).for_each(|(&rank, Text(value))| level.values[rank] = value);
            for position in spend {
                let rank =
                    ranks.get(position as usize).filter(|r| chain.matrix.inner().contains(r));
                level.spends[*rank.ok_or("a spending node is a sink, or missing")?] = true;
            }
            levels.push(level);
        }
        let unlimited = OnceLock::new();
        let solution = Solution { chain, fuel, first, levels, settled, unlimited, error_bound };
        ensure(is_optimal(&solution), "the levels do not satisfy the optimality equation")?;
        Ok(solution)
    }
}

/// Whether the values and the actions fit the chain, within the error bound.
fn is_optimal<N: Node, S: Scalar>(solution: &Solution<N, S>) -> bool {
    let (matrix, levels) = (&*solution.chain.matrix, &solution.levels);
    let slack = 4.0 * (solution.error_bound + f64::EPSILON * magnitude(&matrix.payoffs));
    let at_least = |a: &S, b: &S| !b.exceeds(a) || (!S::EXACT && b.as_f64() - a.as_f64() <= slack);
    let equal = |a: &S, b: &S| at_least(a, b) && at_least(b, a);
    let fits = |index: usize, rank: usize| {
        let Level { values, spends } = &levels[index];
        let drift = S::mean(matrix.jumps.row(rank).map(|(to, p)| (p, &values[to])));
        let below = index.checked_sub(1).map(|below| &levels[below].values);
        let forced = below.map(|below| &below[best_target(matrix, rank, below)]);
        let chosen = match spends[rank] {
            true => forced.map_or(solution.first > 0, |forced| equal(&values[rank], forced)),
            false => equal(&values[rank], &drift),
        };
        chosen && forced.into_iter().chain([&drift]).all(|other| at_least(&values[rank], other))
    };
    let begins_with = |all: &[S], first: &[S]| all.iter().zip(first).all(|(a, b)| a.equals(b));
    let is_ample = || {
        let spare = solution.unlimited().level(matrix).values;
        levels.iter().rev().take(2).all(|level| begins_with(&level.values, &spare))
    };
    levels.iter().all(|level| begins_with(&level.values, &matrix.payoffs))
        && (0..levels.len()).all(|index| matrix.inner().all(|rank| fits(index, rank)))
        && (!solution.settled || is_ample())
}

/// Each estimate is stored as its value and its standard error.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Walks", deny_unknown_fields)]
struct StoredWalks {
    version: FormatVersion,
    trials: u64,
    payoff: (f64, f64),
    steps: (f64, f64),
    fuel: (f64, f64),
}

impl Serialize for Walks {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        let pair = |estimate: Estimate| (estimate.value, estimate.standard_error);
        let [payoff, steps, fuel] = [self.payoff, self.steps, self.fuel].map(pair);
        let trials = self.trials;
        StoredWalks { version: FormatVersion, trials, payoff, steps, fuel }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Walks {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        StoredWalks::deserialize(deserializer)?.check().map_err(D::Error::custom)
    }
}

impl StoredWalks {
    fn check(self) -> Checked<Walks> {
        let Self { trials, payoff, steps, fuel, .. } = self;
        ensure(trials >= 2, "a simulation has at least two trials")?;
        let sizes = [payoff.0.abs(), payoff.1, steps.0, steps.1, fuel.0, fuel.1];
        ensure(sizes.into_iter().all(is_size), "an estimate is out of range")?;
        let [payoff, steps, fuel] = [payoff, steps, fuel].map(|(x, by)| Estimate::normal(x, by));
        Ok(Walks { trials, payoff, steps, fuel })
    }
}
