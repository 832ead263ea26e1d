//! From a graph and its interventions to a valid process.

use std::collections::BTreeSet;
use std::sync::Arc;

use mimav_core::text::excerpt;
use mimav_core::work::Meter;
use mimav_core::{BadSetting, Scalar};
use mimav_graph::Rows;
use mimav_graph::linear::magnitude;
use petgraph::Directed;
use petgraph::visit::{EdgeRef, GraphProp, IntoEdgeReferences, IntoNodeIdentifiers, NodeIndexable};
use rustc_hash::FxHashSet;

use super::model::{Model, Process};
use super::moves::{Intervention, MoveList, Moves, Row};
use crate::chain::{self, Chain, ChainBuilder, Node, Nodes, Tolerance, Unchecked, weights};
use crate::error::ChainError;

/// What a walk is worth that never reaches a sink.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EndlessWalks {
    /// The sum of its rewards, which is 0 if there are none, and may be unbounded.
    Rewards,
    /// +∞, whether the process maximises or minimises, unless there is a discount. That is how
    /// model checkers count the reward until a target.
    Infinite,
}

/// Describes a [`Process`]: the drift, the interventions, and what is wanted.
///
/// ```
/// use mimav_fuel::petgraph::graphmap::DiGraphMap;
/// use mimav_fuel::{Choice, ProcessBuilder, Worth};
///
/// // Each day of a fault costs 1, and one fault in eight clears by itself.
/// let days = [("faulty", "faulty", (0.875, 1.0)), ("faulty", "running", (0.125, 1.0))];
/// let graph = DiGraphMap::<_, (f64, f64)>::from_edges(days);
/// let process = ProcessBuilder::from_graph(&graph, |(_, _, arc)| *arc, |_| Some(0.0))
///     .intervention("faulty", "repair", 1, [("running", 0.5, 2.0), ("faulty", 0.5, 2.0)])
///     .minimise()
///     .build()?;
/// let plan = process.solve(1)?;
/// assert_eq!(plan.value("faulty", 0)?, Worth::Finite(8.0));
/// assert_eq!(plan.value("faulty", 1)?, Worth::Finite(6.0));
/// assert_eq!(plan.choice("faulty", 1)?, Choice::Intervene("repair"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct ProcessBuilder<N, S = f64> {
    nodes: Arc<Nodes<N>>,
    names: Arc<Vec<String>>,
    /// The moves, or the first fault that was found in them.
    moves: Result<Moves<S>, ChainError>,
    payoffs: Vec<Option<S>>,
    added: FxHashSet<(u32, Arc<str>)>,
    row_tolerance: f64,
    discount: S,
    minimises: bool,
    /// Whether the rewards are costs even if the process maximises.
    has_costs: bool,
    forces: Option<bool>,
    forces_at_first: bool,
    endless: Option<EndlessWalks>,
}

impl<N: Node, S: Scalar> ProcessBuilder<N, S> {
    /// Takes a directed graph as the drift. `arc` gives an arc's probability and its reward.
    /// `payoff` is asked about the nodes with no arc to another node, and makes sinks of them.
    pub fn from_graph<G>(
        graph: G,
        mut arc: impl FnMut(G::EdgeRef) -> (S, S),
        mut payoff: impl FnMut(N) -> Option<S>,
    ) -> Self
    where
        G: IntoEdgeReferences<NodeId = N> + IntoNodeIdentifiers + NodeIndexable,
        G: GraphProp<EdgeType = Directed>,
    {
        let ((ids, position), mut list) = (chain::numbered(graph), MoveList::new());
        for edge in graph.edge_references() {
            let (weight, reward) = arc(edge);
            list.push(Row::Drift(position(edge.source())), position(edge.target()), weight);
            list.reward(reward);
        }
        let moves = list.finish(ids.len());
        let is_stuck = |node| moves.as_ref().is_ok_and(|moves| !moves.leaves(node));
        let payoffs = (0..ids.len()).map(|node| is_stuck(node).then(|| payoff(ids[node]))?);
        let payoffs = payoffs.collect();
        Self::new(&ids, moves, payoffs)
    }

    /// Takes a chain, such as that of a [`Lattice`](crate::Lattice), as the drift. `reward` gives
    /// the reward of the arc from one node to another.
    pub fn from_chain(chain: &Chain<N, S>, mut reward: impl FnMut(N, N) -> S) -> Self {
        let (ids, mut moves) = (Vec::from_iter(chain.nodes()), Moves::of_chain(chain));
        let pairs = moves.arcs.pairs();
        moves.rewards =
            pairs.map(|(from, to)| reward(ids[from as usize], ids[to as usize])).collect();
        Self::new(&ids, Ok(moves), chain.payoffs())
    }

    pub(crate) fn new(
        ids: &[N],
        moves: Result<Moves<S>, ChainError>,
        payoffs: Vec<Option<S>>,
    ) -> Self {
        Self {
            nodes: Arc::new(Nodes::new(ids, (0..ids.len() as u32).collect())),
            names: Arc::default(),
            moves,
            payoffs,
            added: FxHashSet::default(),
            row_tolerance: weights::default_tolerance::<S>(),
            discount: S::one(),
            minimises: false,
            has_costs: false,
            forces: None,
            forces_at_first: true,
            endless: None,
        }
    }

    /// Gives the names for error messages, and says whether the rewards are a file's costs, and
    /// whether a unit forces arcs as long as no further interventions are listed.
    pub(crate) fn described(self, names: &Arc<Vec<String>>, has_costs: bool, forces: bool) -> Self {
        Self { names: names.clone(), has_costs, forces_at_first: forces, ..self }
    }

    /// Lists an intervention at a node, for `price` units of fuel. It replaces one move of the
    /// drift, and its outcomes are `(target, probability, reward)`.
    ///
    /// A price of 0 makes it a free choice, as in a Markov decision process. A node with such a
    /// choice needs no drift.
    pub fn intervention(
        mut self,
        node: N,
        name: &str,
        price: u32,
        outcomes: impl IntoIterator<Item = (N, S, S)>,
    ) -> Self {
        if let Err(fault) = self.list(node, name.into(), price, &mut outcomes.into_iter()) {
            self.moves = Err(fault);
        }
        self
    }

    fn list(
        &mut self,
        node: N,
        name: Arc<str>,
        price: u32,
        outcomes: &mut dyn Iterator<Item = (N, S, S)>,
    ) -> Result<(), ChainError> {
        let Ok(moves) = &mut self.moves else { return Ok(()) };
        let unknown = |node| ChainError::UnknownNode { node: format!("{node:?}") };
        let position = |node| self.nodes.rank(node).map_err(|_| unknown(node));
        let node = position(node)?;
        if !self.added.insert((node as u32, name.clone())) {
            let (node, action) = (self.nodes.describe(node, &self.names), excerpt(&name));
            return Err(ChainError::Intervention { node, action, fault: "is listed twice" });
        }
        for (target, weight, reward) in outcomes {
            moves.push(position(target)?, weight, reward);
        }
        moves.arcs.end_row();
        moves.interventions.push(Intervention { node: node as u32, price, name });
        Ok(chain::ITEMS.check(moves.arcs.len().max(moves.arcs.arc_count()) as u64)?)
    }

    /// Asks for the least expected total. Rewards and payoffs are then costs.
    pub fn minimise(self) -> Self {
        Self { minimises: true, ..self }
    }

    /// Makes a move worth Σ p (reward + `discount` · value), for a discount from 0 to 1.
    pub fn discount(self, discount: S) -> Self {
        Self { discount, ..self }
    }

    /// Takes weights as proportions: those of each move are divided by their sum.
    pub fn normalise(self) -> Self {
        self.row_tolerance(f64::INFINITY)
    }

    /// How far from 1 the probabilities of a move may add up; they are then scaled to 1. The
    /// default is 1e-9 for `f64`, 0 for exact numbers, and 1e-5 for a file.
    pub fn row_tolerance(self, row_tolerance: f64) -> Self {
        Self { row_tolerance, ..self }
    }

    /// Sets whether one unit can force any arc of a free move, and collect its reward. By default
    /// it can, unless interventions are listed.
    pub fn forcing(self, forces: bool) -> Self {
        Self { forces: Some(forces), ..self }
    }

    /// Sets what a walk is worth that never ends. The default is [`EndlessWalks::Rewards`], but a
    /// process without rewards, discount or interventions is then checked as a [`Chain`] is: a node
    /// that cannot reach a sink is taken for a mistake.
    pub fn endless_walks(self, endless: EndlessWalks) -> Self {
        Self { endless: Some(endless), ..self }
    }

    /// Checks the process.
    ///
    /// # Errors
    /// If the discount is out of range. Naming the node, if a number is unusable, probabilities do
    /// not add up to 1, a node has neither a payoff nor a free move, or an intervention is listed
    /// twice, leaves a sink or leads to an unknown node. Past the limits of
    /// [`ChainBuilder::build`].
    pub fn build(self) -> Result<Process<N, S>, ChainError> {
        let Self { nodes, names, moves, mut payoffs, discount, minimises, .. } = self;
        let is_share = (S::zero()..=S::one()).contains(&discount);
        BadSetting::unless(is_share, "the discount", discount.display(), "from 0 to 1")?;
        let (mut moves, name) = (moves?, &|node| nodes.describe(node, &names));
        let forces = self.forces.unwrap_or(self.forces_at_first && self.added.is_empty());
        let endless_is_infinite = self.endless == Some(EndlessWalks::Infinite) && discount.is_one();

        for (node, payoff) in payoffs.iter_mut().enumerate() {
            let Some(payoff) = payoff else { continue };
            chain::check_payoff(payoff, || name(node))?;
            if minimises {
                *payoff = S::zero().minus(payoff);
            }
        }
        let is_plain = moves.interventions.is_empty() && moves.rewards.iter().all(S::is_zero);
        let mut pure = None;
        if is_plain && forces && discount.is_one() && !endless_is_infinite {
            let mut builder = ChainBuilder::new().row_tolerance(self.row_tolerance);
            if self.endless.is_some() {
                builder = builder.closed_class_payoff(S::zero());
            }
            let positions = Vec::from_iter(0..payoffs.len() as u32);
            let payoff = &mut |node: usize| payoffs[node].take();
            let graph = Unchecked { arcs: moves.arcs, payoff, name };
            let (chain, arcs) = builder.finish_with_arcs(&positions, graph)?;
            (moves, payoffs) = (Moves::of_drift(arcs), chain.payoffs());
            // The nodes of a closed class have become sinks.
            let ends = |node: usize| payoffs[node].is_some();
            if (0..payoffs.len()).any(|node| ends(node) && !moves.arcs.span(node).is_empty()) {
                moves = moves.without(ends);
            }
            pure = Some(chain);
        } else {
            moves = checked(&moves, &payoffs, self.row_tolerance, name)?;
            moves
                .rewards
                .iter_mut()
                .filter(|_| minimises || self.has_costs)
                .for_each(|r| *r = S::zero().minus(r));
        }
        let used = (0..moves.arcs.len()).filter(|&row| !moves.arcs.span(row).is_empty());
        let rows =
            Rows::group(payoffs.len(), used.map(|row| (moves.node(row) as u32, row as u32, ())));
        let listed = moves.interventions.iter().map(|intervention| intervention.price);
        let prices: BTreeSet<_> =
            listed.filter(|&price| price > 0).chain(forces.then_some(1)).collect();
        let sizes = payoffs.iter().flatten().map(|payoff| payoff.as_f64().abs());
        let model = Model {
            stakes: sizes.fold(magnitude(&moves.rewards), f64::max),
            widest: (0..moves.arcs.len()).map(|row| moves.arcs.span(row).len()).max().unwrap_or(0),
            prices: prices.into_iter().collect(),
            all_moves_are_free: moves.interventions.iter().all(|listed| listed.price == 0),
            moves,
            rows,
            payoffs,
            discount,
            minimises,
            forces,
            endless_is_infinite,
            pure,
            names: names.clone(),
        };
        let is_stuck =
            |&node: &usize| model.payoffs[node].is_none() && model.free_rows(node).next().is_none();
        match (0..model.len()).find(is_stuck) {
            Some(node) if model.rows.span(node).is_empty() => {
                Err(ChainError::MissingPayoff { node: name(node) })
            }
            Some(node) => Err(ChainError::NoFreeMove { node: name(node) }),
            None => Ok(Process { nodes, model: Arc::new(model), tolerance: Tolerance::DEFAULT }),
        }
    }
}

/// The moves of the nodes that are not sinks, with probabilities that add up to 1.
fn checked<S: Scalar>(
    given: &Moves<S>,
    payoffs: &[Option<S>],
    tolerance: f64,
    name: &dyn Fn(usize) -> String,
) -> Result<Moves<S>, ChainError> {
    let bad_sum = |moves: &Moves<S>, row, sum| match moves.intervention(row) {
        Some(listed) => ChainError::ActionSum {
            node: name(moves.node(row)),
            action: excerpt(&listed.name),
            sum,
        },
        None => ChainError::RowSum { node: name(row), sum },
    };
    for row in 0..given.arcs.len() {
        let (node, intervention) = (given.node(row), given.intervention(row));
        for (target, weight, reward) in given.outcomes(row) {
            weights::check(weight, || [name(node), name(target)])?;
            if !chain::is_usable(&reward) {
                let reward = reward.display().to_string();
                return Err(ChainError::Reward { node: name(node), target: name(target), reward });
            }
        }
        if payoffs[node].is_some() {
            if let Some(intervention) = intervention.filter(|_| given.leaves(row)) {
                let (action, fault) =
                    (excerpt(&intervention.name), "leaves a sink, where the walk has ended");
                return Err(ChainError::Intervention { node: name(node), action, fault });
            }
        } else if given.arcs.row(row).all(|(_, weight)| weight.is_zero())
            && (intervention.is_some() || !given.arcs.span(row).is_empty())
        {
            return Err(bad_sum(given, row, "0".into()));
        }
    }
    let (mut moves, bits) =
        (given.without(|node| payoffs[node].is_some()), Meter::new(weights::ALL_NODES));
    for row in 0..moves.arcs.len() {
        let (node, span) = (moves.node(row), moves.arcs.span(row));
        if !span.is_empty()
            && let Some(sum) = weights::normalise(&mut moves.arcs.weights[span], tolerance, &bits)
                .map_err(|cause| ChainError::WeightsTooLong(name(node), cause))?
        {
            return Err(bad_sum(&moves, row, sum));
        }
    }
    Ok(moves)
}
