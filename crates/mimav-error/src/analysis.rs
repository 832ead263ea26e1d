//! An error model with its limits, and what is worked out once for all questions about it.

use std::borrow::Cow;
use std::hash::Hash;
use std::sync::OnceLock;

use mimav_core::work::{Meter, SizeLimit};
use mimav_core::{BadSetting, Bounds, Fractions, Rational, Scalar, Side, Value};
use mimav_tree::{NodeId, Tree, Unfolding};

use crate::circuit::{Circuit, Decision};
use crate::error::{AnalysisError, Result, quoted, require_size};
use crate::event::Event;
use crate::graph::{DEFAULT_STEPS, Goal, Graph, Work};
use crate::model::{Interval, Merged, Model, Threshold};
use crate::sample::Sampling;

/// Steps that do not count against the limit, so that size alone refuses nothing.
const FREE_STEPS_PER_LEAF: u64 = 16;

/// A tree with an error model, of which all questions are asked.
///
/// Each leaf is read rightly with probability p, independently of the others. Otherwise it is read
/// as one of its wrong values: by default the ends of the range that differ from its true value,
/// equally likely.
///
/// Leaves can be *shared*: the copies of a position in an unfolding are, and so are those that
/// [`shared_by_label`](Self::shared_by_label) names. They are then one leaf in every answer, which
/// has one reading and is named by its first copy.
///
/// Sums at AVG nodes are exact on an `f64` tree too, so that equal values tie in any unit. Its
/// numbers are read as [`Fractions`], and a threshold that equals [`value`](Self::value) stands for
/// the exact true value.
///
/// ```
/// use mimav_error::{Analysis, Event, Order};
///
/// let tree: mimav_tree::Tree = "max(min(0.8, 0.9), 0.4)".parse()?;
/// // A wrong leaf is off by 0.1 either way.
/// let near = |_, value: &f64| [(value - 0.1, 1.0), (value + 0.1, 1.0)];
/// let analysis = Analysis::new(&tree)?.wrong_values_by(near)?;
/// assert_eq!(analysis.kappa(&Event::Correct)?, Order::Finite(1));
/// assert_eq!(analysis.kappa(&Event::BestMove)?, Order::Infinite);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Analysis<'t, S: Scalar = f64> {
    pub(crate) model: Model<'t, S>,
    pub(crate) work_limit: u64,
    pub(crate) support_limit: usize,
    pub(crate) sampling: Sampling,
    derived: Derived<S>,
}

/// An event in the form that the passes over a tree work on.
pub(crate) enum Claim<'a, S> {
    Value(Interval<S>),
    Move(Cow<'a, Decision>),
}

/// What is worked out from the model when a question first needs it.
#[derive(Clone, Debug)]
struct Derived<S> {
    value: OnceLock<S>,
    fractions: OnceLock<Result<Fractions>>,
    circuit: OnceLock<Result<Circuit>>,
    decision: OnceLock<Result<Decision>>,
    repeated: OnceLock<Vec<NodeId>>,
    merged: OnceLock<Result<Merged<S>>>,
}

impl<S> Default for Derived<S> {
    fn default() -> Self {
        let (value, fractions, circuit, decision, repeated, merged) = Default::default();
        Self { value, fractions, circuit, decision, repeated, merged }
    }
}

impl<'t, S: Scalar> Analysis<'t, S> {
    /// The default model on the range from 0 to 1.
    ///
    /// # Errors
    /// If a leaf lies outside that range.
    pub fn new(tree: &'t Tree<S>) -> Result<Self> {
        Self::within(tree, Bounds::unit())
    }

    /// The default model on a stated range, such as [`Tree::leaf_bounds`].
    ///
    /// # Errors
    /// If a leaf lies outside the range.
    pub fn within(tree: &'t Tree<S>, range: Bounds<S>) -> Result<Self> {
        Model::new(tree, range).map(Self::with_default_limits)
    }

    /// The stability of a position's value and best move. The evaluator's estimates stand in for
    /// the true values, so the answers say how easily the search changes its mind, and not whether
    /// it is right.
    ///
    /// A position has one estimate, however many lines reach it, so leaves with the same key err
    /// together. Finished positions never err. The range is the evaluator's, widened if a payoff lies
    /// outside it. If the evaluator states none, a wrong estimate is better or worse than all the
    /// others, and a question that would average it gets [`AnalysisError::NeedsBounds`].
    pub fn stability<M>(unfolding: &'t Unfolding<M, S>) -> Self {
        Self::with_default_limits(Model::of_unfolding(unfolding))
    }

    /// Lets every leaf err on its own, even the copies of one position. This is the model of Doerr
    /// and Lorenz, and is for comparison: in a game with transpositions it overstates safety.
    #[must_use]
    pub fn independent_leaves(mut self) -> Self {
        self.model.first_copies = Cow::Borrowed(&[]);
        Self { derived: Derived::default(), ..self }
    }

    /// Makes the leaves with the same label one leaf.
    ///
    /// ```
    /// use mimav_error::{Analysis, Event, Order};
    ///
    /// let tree: mimav_tree::Tree = "max(min(1, price = 1), min(price = 1, 1))".parse()?;
    /// let analysis = Analysis::new(&tree)?;
    /// assert_eq!(analysis.kappa(&Event::Correct)?, Order::Finite(2));
    /// assert_eq!(analysis.shared_by_label()?.kappa(&Event::Correct)?, Order::Finite(1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If two such leaves differ in value.
    pub fn shared_by_label(self) -> Result<Self> {
        let tree = self.model.tree;
        self.shared_by(|leaf| tree.label(leaf))
    }

    /// Makes the leaves that get the same name one leaf. A leaf without a name stands alone. This
    /// replaces all earlier sharing.
    ///
    /// # Errors
    /// If two leaves of one name differ in value.
    pub fn shared_by<K: Hash + Eq>(
        mut self,
        name: impl FnMut(NodeId) -> Option<K>,
    ) -> Result<Self> {
        self.model.share_by(name)?;
        Ok(Self { derived: Derived::default(), ..self })
    }

    /// The leaves that are one with this leaf, itself included, from left to right. It is empty
    /// for a node that is no leaf.
    pub fn copies(&self, leaf: NodeId) -> Vec<NodeId> {
        let tree = self.model.tree;
        let first =
            |node: NodeId| Some(self.model.first_copy(tree.leaf_index(tree.node(node.index())?)?));
        tree.leaves().filter(|&other| first(other) == first(leaf)).collect()
    }

    /// Sets what a wrong leaf is read as, by pairs of a value and its weight. A leaf's true value
    /// is struck from the list, and the other weights are scaled to add up to 1; if none is left,
    /// the leaf never errs. This replaces all earlier lists, and leaves finished positions certain.
    ///
    /// # Errors
    /// If a value is outside the range, or a weight is negative or not finite.
    pub fn wrong_values(mut self, weighted: impl IntoIterator<Item = (S, S)>) -> Result<Self> {
        self.model.set_common_list(weighted)?;
        Ok(Self { derived: Derived::default(), ..self })
    }

    /// [`wrong_values`](Self::wrong_values) for each leaf, finished positions included, given its
    /// node and true value. An empty list makes a leaf certain. A shared leaf gets the list of its
    /// first copy.
    ///
    /// # Errors
    /// If a value is outside the range, or a weight is negative or not finite.
    pub fn wrong_values_by<L: IntoIterator<Item = (S, S)>>(
        mut self,
        weighted: impl FnMut(NodeId, &S) -> L,
    ) -> Result<Self> {
        self.model.set_own_lists(weighted)?;
        Ok(Self { derived: Derived::default(), ..self })
    }

    /// Asks all questions of this node instead of the root: the v of the paper's q(v, γ).
    ///
    /// # Errors
    /// If the tree has no such node.
    pub fn node(mut self, node: NodeId) -> Result<Self> {
        let top = self.model.tree.node(node.index()).ok_or(AnalysisError::UnknownNode(node))?;
        self.model.set_top(top);
        Ok(Self { derived: Derived::default(), ..self })
    }

    /// The most steps that a question may take beyond 16 a leaf; by default 2^25. A step joins one
    /// pair of values, or does 512 words' worth of exact arithmetic.
    #[must_use]
    pub fn work_limit(self, steps: u64) -> Self {
        // A refusal under the old limit must not be remembered.
        Self { work_limit: steps, derived: Derived::default(), ..self }
    }

    /// The most values that an AVG node may take in an exact answer; by default 2^16.
    #[must_use]
    pub fn support_limit(self, values: usize) -> Self {
        Self { support_limit: values, ..self }
    }

    /// How near a sampled probability must lie to the ends of its 95% interval, as a share of it;
    /// by default 0.05. Sampling ends earlier if the [`work_limit`](Self::work_limit) is reached.
    #[must_use]
    pub fn precision(mut self, share: f64) -> Self {
        self.sampling.precision = share;
        self
    }

    /// The seed of sampled answers; by default 0.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.sampling.seed = seed;
        self
    }

    /// The range of the leaves and of their wrong values.
    pub fn bounds(&self) -> &Bounds<S> {
        &self.model.range
    }

    /// The true value τ.
    pub fn value(&self) -> &S {
        self.derived.value.get_or_init(|| self.model.true_value())
    }

    fn with_default_limits(model: Model<'t, S>) -> Self {
        let (sampling, derived) = Default::default();
        Self { model, work_limit: DEFAULT_STEPS, support_limit: 1 << 16, sampling, derived }
    }

    /// The most steps of one question.
    pub(crate) fn step_limit(&self) -> u64 {
        self.work_limit.saturating_add(FREE_STEPS_PER_LEAF * self.model.tree.leaf_count() as u64)
    }

    /// A meter for one question. `instead` names what would serve if it runs out.
    pub(crate) fn meter(&self, instead: &'static str) -> Meter {
        Meter::new(SizeLimit::new(self.step_limit(), "steps").instead(instead))
    }

    /// The work that one question about the graph may take.
    pub(crate) fn work(&self) -> Work {
        Work::new(self.step_limit())
    }

    /// The leaves that have several copies below the top.
    pub(crate) fn repeated_leaves(&self) -> &[NodeId] {
        self.derived.repeated.get_or_init(|| self.model.repeated_leaves())
    }

    /// Those of them that can err, each with its index.
    pub(crate) fn shared_errors(&self) -> impl Iterator<Item = (NodeId, usize)> {
        let indexed = |&node| Some((node, self.model.tree.leaf_index(node)?));

        self.repeated_leaves()
            .iter()
            .filter_map(indexed)
            .filter(|(_, leaf)| self.model.can_err(*leaf))
    }

    /// Whether the passes over the tree would be wrong to take its leaves as independent.
    pub(crate) fn has_shared_errors(&self) -> bool {
        self.shared_errors().next().is_some()
    }

    /// The tree with its copies merged.
    pub(crate) fn merged(&self) -> Result<&Merged<S>> {
        self.fractions()?;
        let merged = self.derived.merged.get_or_init(|| Merged::new(&self.model));
        merged.as_ref().map_err(Clone::clone)
    }

    /// The graph of the tree, and the goal in it that breaks the event.
    pub(crate) fn breaking(&self, event: &Event<S>) -> Result<(Graph, Goal)> {
        Ok(match self.interval(event)? {
            Some(interval) => self.merged()?.leaving(&interval, self.fractions()?),
            None => {
                let (mover, named) = (self.mover()?, self.named_move(event)?);
                self.merged()?.overtaking(mover, named)
            }
        })
    }

    pub(crate) fn claim(&self, event: &Event<S>) -> Result<Claim<'_, S>> {
        if let Some(interval) = self.interval(event)? {
            return Ok(Claim::Value(interval));
        }
        let Some((index, margin)) = self.named_move(event)? else {
            return Ok(Claim::Move(Cow::Borrowed(self.decision()?)));
        };
        if margin.is_zero() {
            return Ok(Claim::Move(Cow::Owned(self.decision()?.clone().named(index, None))));
        }
        // A margin needs the distances between values, and not only their order.
        self.fractions()?;
        let ends = [self.bounds().low(), self.bounds().high(), &margin];
        let fractions = Fractions::new(self.model.all_values().chain(ends));
        let circuit =
            Circuit::compile(&self.model, &fractions, &self.moves(), true, self.work_limit)?;
        let decision = Decision::new(self.mover()?, circuit);
        Ok(Claim::Move(Cow::Owned(decision.named(index, Some(&fractions.of(&margin))))))
    }

    fn moves(&self) -> Vec<NodeId> {
        self.model.tree.children(self.model.top).collect()
    }

    fn mover(&self) -> Result<Side> {
        self.model.tree.kind(self.model.top).side().ok_or(AnalysisError::NoDecision(self.model.top))
    }

    /// The index of the move that an event names, with its margin.
    fn named_move(&self, event: &Event<S>) -> Result<Option<(usize, S)>> {
        let (child, margin) = match event {
            Event::Move(child) => (*child, S::zero()),
            Event::MoveWithin(child, margin) => (*child, margin.clone()),
            _ => return Ok(None),
        };
        self.mover()?;
        require_size(|| "the margin".into(), &margin)?;
        // An end that nobody stated lies only half its size beyond the estimates.
        if !self.bounds().high().exceeds(&margin.plus(&margin)) {
            self.model
                .require_stated_ends(self.model.top, "the margin is wider than all estimates")?;
        }
        let index = self.moves().iter().position(|&other| other == child);
        Ok(Some((index.ok_or(AnalysisError::NotAMove(child))?, margin)))
    }

    /// The values at which an event holds; `None` if it is about a move.
    fn interval(&self, event: &Event<S>) -> Result<Option<Interval<S>>> {
        let (from, to) = match event {
            Event::BestMove | Event::Move(_) | Event::MoveWithin(..) => return Ok(None),
            Event::Correct => (Some(self.value()), Some(self.value())),
            Event::AtLeast(from) => (Some(from), None),
            Event::AtMost(to) => (None, Some(to)),
            Event::Equal(value) => (Some(value), Some(value)),
            Event::Between(from, to) => (Some(from), Some(to)),
        };
        let reversed = from.zip(to).is_some_and(|(from, to)| from.exceeds(to));
        if reversed || !from.into_iter().chain(to).all(Value::is_plain) {
            let [from, to] = [from, to].map(|end| end.map(quoted).unwrap_or_default());
            let expected = "between finite ends, the lower one first";
            return Err(BadSetting::new("the event", format!("{from}..{to}"), expected).into());
        }
        if !from.into_iter().chain(to).all(|end| self.bounds().contains(end)) {
            self.model
                .require_stated_ends(self.model.top, "the event lies far from all estimates")?;
        }
        let exact = |end: Option<&S>| end.map(|end| self.exact_end(end)).transpose();
        let mut ends = [exact(from)?, exact(to)?];
        // Reading one end as τ can carry it past the other, if that is within rounding of it.
        if matches!(&ends, [Some(from), Some(to)] if from.exceeds(to)) {
            ends.reverse();
        }
        let fractions = self.fractions()?;
        let thresholds = ends.into_iter().zip([Side::Max, Side::Min]).filter_map(|(end, side)| {
            let threshold = Threshold::new(end?, side, fractions);
            let worst = self.bounds().best_for(side.opponent());
            (!threshold.favours(side, worst)).then_some(threshold)
        });
        Ok(Some(Interval { thresholds: thresholds.collect() }))
    }

    /// The `f64` value of a tree with AVG nodes is rounded, and stands for the exact one.
    fn exact_end(&self, end: &S) -> Result<Rational> {
        if !S::EXACT && !self.model.chance_nodes.is_empty() && end == self.value() {
            let circuit = self.circuit()?;
            return Ok(circuit.value_of(&circuit.true_point(circuit.whole())));
        }
        Ok(self.fractions()?.of(end))
    }

    /// Refuses an expected value that would rest on bounds which nobody stated.
    pub(crate) fn require_a_mean(&self) -> Result<()> {
        self.model.require_stated_ends(self.model.top, "an expected value averages wrong estimates")
    }

    /// The fractions that the model's values stand for.
    pub(crate) fn fractions(&self) -> Result<&Fractions> {
        self.derived.fractions.get_or_init(|| self.model.fractions()).as_ref().map_err(Clone::clone)
    }

    fn compile(&self, tops: &[NodeId]) -> Result<Circuit> {
        Circuit::compile(&self.model, self.fractions()?, tops, false, self.work_limit)
    }

    /// The whole tree as a circuit.
    pub(crate) fn circuit(&self) -> Result<&Circuit> {
        let circuit = self.derived.circuit.get_or_init(|| self.compile(&[self.model.top]));
        circuit.as_ref().map_err(Clone::clone)
    }

    /// The circuit of one subtree.
    pub(crate) fn circuit_below(&self, node: NodeId) -> Result<Cow<'_, Circuit>> {
        if node == self.model.top {
            self.circuit().map(Cow::Borrowed)
        } else {
            self.compile(&[node]).map(Cow::Owned)
        }
    }

    /// The moves at the root as a circuit.
    fn decision(&self) -> Result<&Decision> {
        let compile = || Ok(Decision::new(self.mover()?, self.compile(&self.moves())?));
        self.derived.decision.get_or_init(compile).as_ref().map_err(Clone::clone)
    }
}
