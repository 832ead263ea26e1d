//! Small random processes, and their values by trying every policy.
//!
//! Nothing here is shared with the solvers. A policy is scored by plain Gaussian elimination under a
//! discount of 1 − 10⁻³⁰ where there is none, so an unbounded total shows as a huge number.

use mimav_fuel::petgraph::graph::{DiGraph, NodeIndex};
use mimav_fuel::{Process, ProcessBuilder};
use mimav_tree::num_bigint::BigInt;
use mimav_tree::{Rational, Scalar, SeededRng, Value, ratio};

/// A target, a weight and a reward.
type Outcome = (usize, u64, i32);

#[derive(Clone, Debug)]
pub(crate) struct Move {
    /// The drift has none.
    pub(crate) name: Option<String>,
    pub(crate) price: u32,
    pub(crate) outcomes: Vec<Outcome>,
}

/// The first nodes are the sinks.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub(crate) payoffs: Vec<i32>,
    pub(crate) moves: Vec<Vec<Move>>,
    /// In quarters.
    pub(crate) discount: u64,
    pub(crate) minimises: bool,
    pub(crate) forces: bool,
}

impl Problem {
    /// Has self-loops, parallel arcs, end components and ties. Without a discount, its rewards have
    /// one sign unless all walks end, so that every total exists.
    pub(crate) fn random(seed: u64, inner: usize) -> Self {
        let mut rng = SeededRng::new(seed);
        let payoffs: Vec<_> = (0..2).map(|_| rng.below(9) as i32 - 3).collect();
        let (discount, always_ends) = ([4, 4, 4, 4, 3, 0][rng.index(6)], rng.below(3) == 0);
        let rewards: &[i32] = match rng.below(4) {
            0 => &[0],
            _ if always_ends || discount < 4 => &[-2, -1, 0, 1, 3],
            1 => &[0, 0, 0, 0, 1, 2],
            _ => &[0, 0, -1, -2],
        };
        let (least_price, most_listed) = (rng.below(2), rng.below(3));
        let mut moves = vec![Vec::new(); 2];
        for _ in 0..inner {
            let random = |index: u64, rng: &mut SeededRng| {
                let mut targets: Vec<_> =
                    (0..=rng.below(2)).map(|_| rng.index(inner + 2)).collect();
                targets.extend(always_ends.then(|| rng.index(2)));
                let outcome = |to| (to, 1 + rng.below(3), rewards[rng.index(rewards.len())]);
                let outcomes = targets.into_iter().map(outcome).collect();
                let price = if index == 0 { 0 } else { (least_price + rng.below(2)) as u32 };
                Move { name: (index > 0).then(|| format!("act{index}")), price, outcomes }
            };
            moves.push(
                (0..=rng.below(most_listed + 1)).map(|index| random(index, &mut rng)).collect(),
            );
        }
        let forces = moves.iter().all(|moves| moves.len() < 2) || rng.below(4) == 0;
        Self { payoffs, moves, discount, minimises: rng.below(2) == 0, forces }
    }

    pub(crate) fn process<S: Scalar>(&self) -> Process<NodeIndex, S> {
        self.builder().build().unwrap()
    }

    pub(crate) fn builder<S: Scalar>(&self) -> ProcessBuilder<NodeIndex, S> {
        let mut graph = DiGraph::new();
        let nodes: Vec<_> = self.moves.iter().map(|_| graph.add_node(())).collect();
        let numbers = |&(to, weight, reward): &Outcome| {
            (nodes[to], S::from_ratio(weight, 1), S::from_points(reward))
        };
        let all = || {
            nodes
                .iter()
                .zip(&self.moves)
                .flat_map(|(&node, all)| all.iter().map(move |m| (node, m)))
        };
        for (node, drift) in all().filter(|(_, m)| m.name.is_none()) {
            drift
                .outcomes
                .iter()
                .map(numbers)
                .for_each(|(to, p, r)| _ = graph.add_edge(node, to, (p, r)));
        }
        let payoff = |node: NodeIndex| self.payoffs.get(node.index()).map(|&f| S::from_points(f));
        let mut builder = ProcessBuilder::from_graph(&graph, |arc| arc.weight().clone(), payoff);
        for (node, Move { name, price, outcomes }) in all() {
            if let Some(name) = name {
                builder = builder.intervention(node, name, *price, outcomes.iter().map(numbers));
            }
        }
        builder =
            builder.normalise().forcing(self.forces).discount(S::from_ratio(self.discount, 4));
        let builder = builder.endless_walks(mimav_fuel::EndlessWalks::Rewards);
        if self.minimises { builder.minimise() } else { builder }
    }

    /// A node's moves, and the arcs that a unit can force.
    pub(crate) fn options(&self, node: usize) -> Vec<Move> {
        let free = self.moves[node].iter().filter(|m| self.forces && m.price == 0);
        let forced = |&(to, _, reward): &Outcome| Move {
            name: None,
            price: 1,
            outcomes: vec![(to, 1, reward)],
        };
        self.moves[node].iter().cloned().chain(free.flat_map(|m| &m.outcomes).map(forced)).collect()
    }

    /// The values of one move for each node that is not a sink. A priced move leads to the levels
    /// `below`, or with a `charge` for each unit stays at this one.
    pub(crate) fn score(
        &self,
        policy: &[&Move],
        below: &[Vec<Rational>],
        charge: Option<&Rational>,
    ) -> Vec<Rational> {
        let almost_one = ratio(1, 1) - ratio(1, BigInt::from(10).pow(30));
        let discount = if self.discount == 4 { almost_one } else { ratio(self.discount, 4) };
        let size = self.moves.len();
        let mut rows = vec![vec![ratio(0, 1); size + 1]; size];
        for (node, row) in rows.iter_mut().enumerate() {
            row[node] = ratio(1, 1);
            let Some(&Move { price, outcomes, .. }) = node.checked_sub(2).map(|at| &policy[at])
            else {
                row[size] = ratio(self.payoffs[node], 1);
                continue;
            };
            let total: u64 = outcomes.iter().map(|outcome| outcome.1).sum();
            for &(to, weight, reward) in outcomes {
                let p = ratio(weight, total);
                row[size].add_product(&p, &ratio(reward, 1));
                match *price > 0 && charge.is_none() {
                    true => row[size].add_product(
                        &p.times(&discount),
                        &below[below.len() - *price as usize][to],
                    ),
                    false => row[to].add_product(&-p, &discount),
                }
            }
            let units = ratio(i64::from(*price) * if self.minimises { 1 } else { -1 }, 1);
            charge.inspect(|charge| row[size].add_product(charge, &units));
        }
        for pivot in 0..size {
            let unit: Vec<_> =
                rows[pivot].iter().map(|x| x.divided_by(&rows[pivot][pivot])).collect();
            for row in &mut rows {
                let share = -row[pivot].clone();
                row.iter_mut().zip(&unit).for_each(|(x, u)| x.add_product(&share, u));
            }
            rows[pivot] = unit;
        }
        rows.into_iter().map(|row| row[size].clone()).collect()
    }

    /// The best value of each node over all policies for the level above those `below`.
    pub(crate) fn best(&self, below: &[Vec<Rational>], charge: Option<&Rational>) -> Vec<Rational> {
        let is_open = |option: &Move| charge.is_some() || option.price as usize <= below.len();
        let options = (2..self.moves.len())
            .map(|node| self.options(node).into_iter().filter(is_open).collect());
        let options: Vec<Vec<_>> = options.collect();
        let score = |mut code: usize| {
            let pick = |all: &'_ Vec<Move>| {
                let rest = code / all.len();
                std::mem::replace(&mut code, rest) % all.len()
            };
            let policy: Vec<_> =
                options.iter().map(pick).zip(&options).map(|(at, all)| &all[at]).collect();
            self.score(&policy, below, charge)
        };
        let better =
            |(a, b): (Rational, Rational)| if a.exceeds(&b) != self.minimises { a } else { b };
        let scores = (0..options.iter().map(Vec::len).product()).map(score);
        scores.reduce(|a, b| a.into_iter().zip(b).map(better).collect()).unwrap()
    }
}

/// A score as a total, which may be infinite.
pub(crate) fn total(score: &Rational) -> f64 {
    if score.as_f64().abs() > 1e15 { score.as_f64() * f64::INFINITY } else { score.as_f64() }
}
