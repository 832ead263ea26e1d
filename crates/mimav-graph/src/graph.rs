//! A compact graph whose nodes maximise, minimise or average.

use mimav_core::work::SizeLimit;
use mimav_core::{Scalar, Side, Value};

use crate::error::GraphError;
use crate::rows::Rows;

const NODES: SizeLimit = SizeLimit::new(i32::MAX as u64, "nodes in one graph");
const ARCS: SizeLimit = SizeLimit::new(u32::MAX as u64, "arcs in one graph");

/// What happens at a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Play ends, with the payoff that the node's number gives.
    Terminal,
    /// A player picks the successor.
    Decision(Side),
    /// Play ends, and is worth more to this side than any number.
    Unbounded(Side),
    /// Chance picks the successor, and all are equally likely.
    Uniform,
    /// Chance picks by weights that fit in a byte each.
    SmallWeights,
    /// The node's numbers are its expected reward, and then the weight of each arc.
    Transitions,
}

/// A directed graph of positions, which may have cycles.
///
/// Nodes are numbered from 0 in the order in which they are added. An arc may lead to a node that
/// is added later. A node takes 9 bytes and an arc 4, and a terminal node also holds its payoff.
/// The weights of a chance node take nothing if they are equal, a byte each if they are below 256,
/// and otherwise a number each.
#[derive(Clone, Debug)]
pub struct Graph<V = f64> {
    pub(crate) arcs: Rows<()>,
    pub(crate) kinds: Vec<Kind>,
    /// Where each node's entries begin, in `numbers` or in `small_weights`.
    pub(crate) offsets: Vec<u32>,
    pub(crate) numbers: Vec<V>,
    pub(crate) small_weights: Vec<u8>,
    /// How many nodes the arcs call for.
    pub(crate) needed: u32,
}

impl<V> Default for Graph<V> {
    fn default() -> Self {
        Self::with_capacity(0, 0)
    }
}

impl<V> Graph<V> {
    /// A graph without nodes.
    pub fn new() -> Self {
        Self::default()
    }

    /// The same, with room for so many nodes and arcs.
    pub fn with_capacity(nodes: usize, arcs: usize) -> Self {
        let (kinds, offsets) = (Vec::with_capacity(nodes), Vec::with_capacity(nodes));
        let (arcs, (numbers, small_weights)) =
            (Rows::with_capacity(nodes, arcs), Default::default());
        Self { arcs, kinds, offsets, numbers, small_weights, needed: 0 }
    }

    /// The number of nodes, which is also the number that the next node gets.
    pub fn node_count(&self) -> usize {
        self.kinds.len()
    }

    /// The number of arcs.
    pub fn arc_count(&self) -> usize {
        self.arcs.arc_count()
    }

    /// Where a node's arcs lead, in the order in which they were given.
    ///
    /// # Panics
    /// If there is no such node.
    #[inline]
    pub fn successors(&self, node: u32) -> &[u32] {
        self.arcs.target_ids(node as usize)
    }

    /// What a node pays, if it is terminal.
    ///
    /// # Panics
    /// If there is no such node.
    pub fn payoff(&self, node: u32) -> Option<&V> {
        let node = node as usize;
        (self.kinds[node] == Kind::Terminal).then(|| &self.numbers[self.offsets[node] as usize])
    }

    /// Adds a node at which `side` picks one of the successors, and returns its number.
    ///
    /// # Errors
    /// If there is no successor, or the graph would pass 2³¹ − 1 nodes or 2³² − 1 arcs.
    pub fn push_decision(
        &mut self,
        side: Side,
        successors: impl IntoIterator<Item = u32>,
    ) -> Result<u32, GraphError> {
        self.push(Kind::Decision(side), 0, successors)
    }

    /// Adds a node at which chance picks one of the successors, all equally likely.
    ///
    /// # Errors
    /// As for [`push_decision`](Self::push_decision).
    pub fn push_uniform(
        &mut self,
        successors: impl IntoIterator<Item = u32>,
    ) -> Result<u32, GraphError> {
        self.push(Kind::Uniform, 0, successors)
    }

    /// Adds a node at which play ends, and which is worth more to `side` than any number. It
    /// stands for a position whose value is already known to be unbounded.
    ///
    /// # Errors
    /// If the graph would pass 2³¹ − 1 nodes.
    pub fn push_unbounded(&mut self, side: Side) -> Result<u32, GraphError> {
        self.push(Kind::Unbounded(side), 0, [])
    }

    /// Adds the nodes of a part that was built apart, such as on another thread. Its arcs name
    /// their successors by the numbers that those have in the whole graph.
    ///
    /// ```
    /// let [mut graph, mut part] = [(); 2].map(|()| mimav_graph::Graph::new());
    /// graph.push_terminal(1.0)?;
    /// part.push_terminal(2.0)?;
    /// part.push_decision(mimav_core::Side::Max, [0, 1])?;
    /// graph.append(part)?;
    /// assert_eq!((graph.payoff(1), graph.successors(2)), (Some(&2.0), &[0, 1][..]));
    /// # Ok::<(), mimav_graph::GraphError>(())
    /// ```
    ///
    /// # Errors
    /// If the graph would pass 2³¹ − 1 nodes or 2³² − 1 arcs.
    pub fn append(&mut self, part: Self) -> Result<(), GraphError> {
        let (numbers, small_weights) = (self.numbers.len(), self.small_weights.len());
        NODES.check(self.node_count() as u64 + part.node_count() as u64)?;
        ARCS.check(self.arc_count() as u64 + part.arc_count() as u64)?;
        ARCS.check(numbers as u64 + part.numbers.len() as u64)?;
        self.offsets.extend(part.kinds.iter().zip(part.offsets).map(|(&kind, offset)| {
            offset + if kind == Kind::SmallWeights { small_weights } else { numbers } as u32
        }));
        self.arcs.append(part.arcs);
        self.kinds.extend(part.kinds);
        self.numbers.extend(part.numbers);
        self.small_weights.extend(part.small_weights);
        self.needed = self.needed.max(part.needed);
        Ok(())
    }

    /// Adds a node, or leaves the graph as it was.
    #[inline]
    pub(crate) fn push(
        &mut self,
        kind: Kind,
        offset: usize,
        successors: impl IntoIterator<Item = u32>,
    ) -> Result<u32, GraphError> {
        let (node, last) = (self.node_count(), self.arcs.extend(successors).iter().copied().max());
        let fits =
            node < NODES.most() as usize && self.arc_count().max(offset) as u64 <= ARCS.most();
        if !fits || (last.is_none() && !matches!(kind, Kind::Terminal | Kind::Unbounded(_))) {
            return Err(self.refuse(offset));
        }
        self.arcs.end_row();
        self.kinds.push(kind);
        self.offsets.push(offset as u32);
        self.needed = self.needed.max(last.map_or(0, |last| last.saturating_add(1)));
        Ok(node as u32)
    }

    /// Drops the node that is being added, and says what is wrong with it.
    #[cold]
    fn refuse(&mut self, offset: usize) -> GraphError {
        let arcs = ARCS.check(self.arc_count().max(offset) as u64);
        self.arcs.cancel_row();
        let fits = NODES.check(self.node_count() as u64 + 1).and(arcs);
        fits.map_or_else(GraphError::from, |()| self.bad_node("has no successor"))
    }

    pub(crate) fn push_payoff(&mut self, payoff: V) -> Result<u32, GraphError> {
        let node = self.push(Kind::Terminal, self.numbers.len(), [])?;
        self.numbers.push(payoff);
        Ok(node)
    }

    fn bad_node(&self, fault: &'static str) -> GraphError {
        GraphError::BadNode { node: self.node_count() as u32, fault }
    }

    pub(crate) fn has_only_decisions(&self) -> bool {
        self.kinds.iter().all(|kind| matches!(kind, Kind::Terminal | Kind::Decision(_)))
    }

    pub(crate) fn check_complete(&self) -> Result<(), GraphError> {
        match self.needed as usize > self.node_count() {
            true => Err(GraphError::MissingNode { node: self.needed - 1 }),
            false => Ok(()),
        }
    }
}

impl<V: Value> Graph<V> {
    /// Adds a node at which play ends with `payoff` to Max, and returns its number.
    ///
    /// # Errors
    /// If the payoff is NaN, or the graph would pass 2³¹ − 1 nodes.
    pub fn push_terminal(&mut self, payoff: V) -> Result<u32, GraphError> {
        if !payoff.is_plain() && payoff.as_f64().is_nan() {
            return Err(self.bad_node("pays NaN"));
        }
        self.push_payoff(payoff)
    }
}

impl<S: Scalar> Graph<S> {
    /// Adds a node at which chance picks a successor in proportion to its whole weight, and returns
    /// its number. An outcome of weight 0 is left out.
    ///
    /// # Errors
    /// If no weight is positive, or as for [`push_decision`](Self::push_decision).
    pub fn push_chance(&mut self, outcomes: &[(u32, u64)]) -> Result<u32, GraphError> {
        let possible = outcomes.iter().filter(|&&(_, weight)| weight > 0);
        let (targets, weights) = (possible.clone().map(|o| o.0), possible.map(|o| o.1));
        let largest = weights.clone().max().unwrap_or(0);
        if weights.clone().all(|weight| weight == largest) {
            self.push_uniform(targets)
        } else if largest <= u8::MAX.into() {
            let node = self.push(Kind::SmallWeights, self.small_weights.len(), targets)?;
            self.small_weights.extend(weights.map(|weight| weight as u8));
            Ok(node)
        } else {
            let arc = |&(target, weight)| (target, S::from_ratio(weight, 1), S::zero());
            self.push_transitions(&Vec::from_iter(outcomes.iter().map(arc)))
        }
    }

    /// Adds a chance node whose arcs are `(successor, weight, reward)`, and returns its number.
    ///
    /// Chance picks an arc in proportion to its weight, and Max collects its reward. An arc of
    /// weight 0 is left out. For a reward on the node, give it to every arc. For a reward on a
    /// player's move, lead the move through such a node with one arc.
    ///
    /// # Errors
    /// If a number is not finite, a weight is negative, or as for
    /// [`push_chance`](Self::push_chance).
    pub fn push_transitions(&mut self, arcs: &[(u32, S, S)]) -> Result<u32, GraphError> {
        let possible = arcs.iter().filter(|(_, weight, _)| !weight.is_zero());
        let total = S::total(possible.clone().map(|arc| &arc.1));
        if !total.is_plain() || possible.clone().any(|(_, w, r)| w.is_negative() || !r.is_plain()) {
            return Err(self.bad_node("has a negative weight, or a number that is not finite"));
        }
        let offset = self.numbers.len();
        let node = self.push(Kind::Transitions, offset, possible.clone().map(|arc| arc.0))?;
        self.numbers.push(S::zero());
        // Weights of an ordinary size are kept as they are, since scaling would round them.
        let unit = if (0.5..1e20).contains(&total.as_f64()) { S::one() } else { total.clone() };
        self.numbers.extend(possible.clone().map(|(_, weight, _)| weight.divided_by(&unit)));
        let terms = possible.map(|(_, weight, reward)| (weight.divided_by(&total), reward));
        let reward = S::mean(terms.clone());
        // What rounding leaves of a fair bet would add up without end on a cycle.
        let is_fair = !S::EXACT && {
            let size: f64 = terms.map(|(p, reward)| p.as_f64() * reward.as_f64().abs()).sum();
            reward.as_f64().abs() <= (arcs.len() + 2) as f64 * f64::EPSILON * size
        };
        if !is_fair {
            self.numbers[offset] = reward;
        }
        Ok(node)
    }
}
