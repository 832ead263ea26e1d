//! Which AVG nodes stand for the same uncertain event, and what its outcome tells about the others.

use std::collections::BTreeMap;

use mimav_core::Scalar;

use super::error::{Result, Steps};
use crate::{Kind, NodeId, Tree};

/// By how much the chances of an event may differ between options, as rounded posteriors make them.
const ROUNDING: f64 = 0.005;

/// AVG nodes that all show the outcome of one event. None lies below another.
#[derive(Clone)]
pub(super) struct Event {
    /// Each node, with the outcome that each of its children stands for.
    pub(super) nodes: Vec<(NodeId, Vec<usize>)>,
    pub(super) outcomes: usize,
}

/// The chances of an event's outcomes, as seen from each node at or above its nodes.
pub(super) type Beliefs<S> = BTreeMap<NodeId, Vec<S>>;

/// A tree with what the questions about its events need.
pub(super) struct Problem<'t, S: Scalar> {
    pub(super) tree: &'t Tree<S>,
    /// By node; the root is its own parent.
    parents: Vec<NodeId>,
    /// By node, its probability if its parent is an AVG node.
    pub(super) weights: Vec<S>,
    pub(super) steps: Steps,
}

impl<'t, S: Scalar> Problem<'t, S> {
    pub(super) fn new(tree: &'t Tree<S>) -> Self {
        let (mut parents, mut weights) =
            (vec![NodeId::ROOT; tree.node_count()], vec![S::zero(); tree.node_count()]);
        for node in tree.nodes() {
            tree.children(node).for_each(|child| parents[child.index()] = node);
            for (child, weight) in tree.children(node).zip(tree.weights(node).iter()) {
                weights[child.index()] = weight.clone();
            }
        }
        Self { tree, parents, weights, steps: Steps::for_nodes(tree.node_count()) }
    }

    /// The events, in the order of their first nodes.
    pub(super) fn events(&self) -> Result<Vec<Event>> {
        let tree = self.tree;
        let (mut events, mut named) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        // For each label, its nodes above the current one. A second along a path is a second draw.
        let mut above = BTreeMap::<_, Vec<NodeId>>::new();
        for node in tree
            .nodes()
            .filter(|&node| tree.kind(node) == Kind::Avg && tree.children(node).len() > 1)
        {
            let Some(label) = tree.label(node) else {
                events.push(self.alone(node));
                continue;
            };
            let above = above.entry(label).or_default();
            while above
                .pop_if(|top| top.index() + tree.descendants(*top).len() <= node.index())
                .is_some()
            {}
            named.entry((label, above.len())).or_default().push(node);
            above.push(node);
        }
        for nodes in named.into_values() {
            match self.matched(&nodes) {
                Some(event)
                    if nodes.len() == 1 || self.beliefs(&event, &self.weights)?.is_some() =>
                {
                    events.push(event);
                }
                _ => events.extend(nodes.into_iter().map(|node| self.alone(node))),
            }
        }
        events.sort_by_key(|event| event.nodes[0].0);
        Ok(events)
    }

    fn alone(&self, node: NodeId) -> Event {
        let outcomes = self.tree.children(node).len();
        Event { nodes: vec![(node, (0..outcomes).collect())], outcomes }
    }

    /// Matches the children of the nodes by their labels, or else by their order.
    fn matched(&self, nodes: &[NodeId]) -> Option<Event> {
        let tree = self.tree;
        let widest = *nodes.iter().max_by_key(|&&node| tree.children(node).len())?;
        let outcomes = tree.children(widest).len();
        let names: BTreeMap<_, _> =
            tree.children(widest).map(|child| tree.label(child)).zip(0..).collect();
        let by_label = |&node: &NodeId| {
            let named =
                tree.children(node).map(|child| names.get(&Some(tree.label(child)?)).copied());
            Some((node, named.collect::<Option<_>>().filter(|_| names.len() == outcomes)?))
        };
        let by_order = |&node: &NodeId| {
            (tree.children(node).len() == outcomes).then(|| (node, (0..outcomes).collect()))
        };
        let by_labels: Option<_> = nodes.iter().map(by_label).collect();
        Some(Event { nodes: by_labels.or_else(|| nodes.iter().map(by_order).collect())?, outcomes })
    }

    /// The nodes above those of an event, children first.
    pub(super) fn above(&self, event: &Event) -> Result<Vec<NodeId>> {
        let mut above = std::collections::BTreeSet::new();
        for &(mut node, _) in &event.nodes {
            while node != NodeId::ROOT && above.insert(self.parents[node.index()]) {
                node = self.parents[node.index()];
                self.steps.spend(self.tree.children(node).len() * event.outcomes)?;
            }
        }
        Ok(above.into_iter().rev().collect())
    }

    /// The beliefs under these weights; `None` if a player's choice changes the chances, so that
    /// the nodes cannot show one event. Nodes that the event cannot be reached from have none.
    pub(super) fn beliefs(&self, event: &Event, weights: &[S]) -> Result<Option<Beliefs<S>>> {
        let (tree, mut beliefs) = (self.tree, Beliefs::new());
        for (node, outcomes) in &event.nodes {
            let mut chances = vec![S::zero(); event.outcomes];
            for (child, &outcome) in tree.children(*node).zip(outcomes) {
                chances[outcome] = chances[outcome].plus(&weights[child.index()]);
            }
            beliefs.insert(*node, chances);
        }
        for node in self.above(event)? {
            let known: Vec<_> = tree
                .children(node)
                .filter_map(|child| Some((&weights[child.index()], beliefs.get(&child)?)))
                .collect();
            let total = S::total(known.iter().map(|child| child.0));
            let chances = if tree.kind(node) == Kind::Avg && !total.is_zero() {
                let mean = |outcome: usize| {
                    let mut sum = S::zero();
                    known
                        .iter()
                        .for_each(|(weight, chances)| sum.add_product(weight, &chances[outcome]));
                    self.steps.paid(sum.divided_by(&total))
                };
                (0..event.outcomes).map(mean).collect::<Result<_>>()?
            } else if let Some((_, first)) = known.first().filter(|_| tree.kind(node) != Kind::Avg)
            {
                let differs = |(a, b): (&S, &S)| (a.as_f64() - b.as_f64()).abs() > ROUNDING;
                if known.iter().any(|(_, other)| first.iter().zip(*other).any(differs)) {
                    return Ok(None);
                }
                Vec::clone(first)
            } else {
                continue;
            };
            beliefs.insert(node, chances);
        }
        Ok(Some(beliefs))
    }

    /// The weights that change once an outcome is known: those of the event's own nodes, and by
    /// Bayes' rule those of the AVG nodes above them, such as a test that foretells it.
    pub(super) fn given(
        &self,
        event: &Event,
        outcome: usize,
        beliefs: &Beliefs<S>,
        weights: &[S],
    ) -> Result<BTreeMap<NodeId, S>> {
        let mut changed = BTreeMap::new();
        let is_open = |(node, chances): &(&NodeId, &Vec<S>)| {
            self.tree.kind(**node) == Kind::Avg && !chances[outcome].is_zero()
        };
        for (&node, chances) in beliefs.iter().filter(is_open) {
            let own = event.nodes.binary_search_by_key(&node, |entry| entry.0).ok();
            for (index, child) in self.tree.children(node).enumerate() {
                let likelihood = match (own, beliefs.get(&child)) {
                    (Some(own), _) if event.nodes[own].1[index] == outcome => S::one(),
                    (Some(_), _) => S::zero(),
                    (None, Some(below)) => below[outcome].clone(),
                    (None, None) => continue,
                };
                let weight =
                    weights[child.index()].times(&likelihood).divided_by(&chances[outcome]);
                changed.insert(child, self.steps.paid(weight)?);
            }
        }
        Ok(changed)
    }

    /// Whether the event shows up under several options of one choice.
    pub(super) fn links_options(&self, event: &Event) -> bool {
        event.nodes.windows(2).any(|pair| {
            let mut common = pair[1].0;
            while common > pair[0].0 {
                common = self.parents[common.index()];
            }
            self.tree.kind(common) != Kind::Avg
        })
    }
}
