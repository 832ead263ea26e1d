//! The values of all nodes of a complete graph, updated only where changed leaves reach.

use mimav_tree::Kind;

use super::arena::{Change, Graph, Id};
use super::goal::Goal;

pub(crate) struct Evaluation<'g> {
    pub(crate) graph: &'g Graph,
    /// The values when no leaf errs.
    right: Vec<f64>,
    values: Vec<f64>,
    /// All nodes, children first.
    order: Vec<Id>,
    /// The longest way down to a leaf.
    heights: Vec<u32>,
    /// The parents of node v are `parents[first_parent[v]..first_parent[v + 1]]`.
    first_parent: Vec<u32>,
    parents: Vec<Id>,
    /// By height, the nodes that must be computed again.
    waiting: Vec<Vec<Id>>,
    is_waiting: Vec<bool>,
    /// The nodes whose values differ from the right ones.
    moved: Vec<Id>,
}

impl<'g> Evaluation<'g> {
    pub(crate) fn new(graph: &'g Graph) -> Self {
        let nodes = || 0..graph.len() as Id;
        let mut first_parent = vec![0; graph.len() + 1];
        nodes()
            .flat_map(|node| graph.children(node))
            .for_each(|&child| first_parent[child as usize] += 1);
        (1..first_parent.len()).for_each(|node| first_parent[node] += first_parent[node - 1]);
        let mut parents = vec![0; graph.edge_count()];
        for (node, &child) in
            nodes().flat_map(|node| graph.children(node).iter().map(move |c| (node, c)))
        {
            first_parent[child as usize] -= 1;
            parents[first_parent[child as usize] as usize] = node;
        }
        let mut this = Self {
            graph,
            right: Vec::new(),
            values: vec![0.0; graph.len()],
            order: nodes().filter(|&node| graph.kind(node) == Kind::Leaf).collect(),
            heights: vec![0; graph.len()],
            first_parent,
            parents,
            waiting: Vec::new(),
            is_waiting: vec![false; graph.len()],
            moved: Vec::new(),
        };
        this.compute_all();
        this
    }

    /// Orders the nodes by Kahn's algorithm, and gives each its height and value.
    fn compute_all(&mut self) {
        let mut missing: Vec<_> =
            (0..self.graph.len() as Id).map(|node| self.graph.edges(node).len()).collect();
        let mut done = 0;
        while let Some(&node) = self.order.get(done) {
            self.values[node as usize] = self.backed_up(node);
            for at in self.parent_range(node) {
                let parent = self.parents[at] as usize;
                self.heights[parent] = self.heights[parent].max(self.heights[node as usize] + 1);
                missing[parent] -= 1;
                self.order.extend((missing[parent] == 0).then_some(parent as Id));
            }
            done += 1;
        }
        self.right = self.values.clone();
        self.waiting
            .resize(self.heights.iter().max().map_or(0, |&top| top as usize + 1), Vec::new());
    }

    /// All nodes, children first.
    pub(crate) fn order(&self) -> &[Id] {
        &self.order
    }

    #[inline]
    pub(crate) fn parents(&self, node: Id) -> &[Id] {
        &self.parents[self.parent_range(node)]
    }

    /// The value under the changes that were last read.
    #[inline]
    pub(crate) fn value(&self, node: Id) -> f64 {
        self.values[node as usize]
    }

    /// The value when no leaf errs.
    #[inline]
    pub(crate) fn right_value(&self, node: Id) -> f64 {
        self.right[node as usize]
    }

    /// How far the changes that were last read reach the goal.
    pub(crate) fn score(&self, goal: &Goal) -> f64 {
        goal.score(self.graph, |node| self.value(node))
    }

    /// Reads the leaves with these changes and no others, and returns the ticks that it took.
    pub(crate) fn read(&mut self, changes: &[Change]) -> usize {
        for node in self.moved.drain(..) {
            self.values[node as usize] = self.right[node as usize];
        }
        let mut ticks = self.waiting.len();
        for &(leaf, level) in changes {
            ticks += self.set(leaf, level);
        }
        for height in 1..self.waiting.len() {
            while let Some(node) = self.waiting[height].pop() {
                self.is_waiting[node as usize] = false;
                ticks += self.graph.edges(node).len() / 2 + self.set(node, self.backed_up(node));
            }
        }
        ticks
    }

    /// Gives a node a value, and queues the parents that may follow it.
    #[inline]
    fn set(&mut self, node: Id, value: f64) -> usize {
        let old = std::mem::replace(&mut self.values[node as usize], value);
        if old == value {
            return 1;
        }
        self.moved.push(node);
        for at in self.parent_range(node) {
            let parent = self.parents[at] as usize;
            let may_follow = match self.graph.kind(parent as Id) {
                Kind::Max => old.max(value) >= self.values[parent],
                Kind::Min => old.min(value) <= self.values[parent],
                _ => true,
            };
            if may_follow && !std::mem::replace(&mut self.is_waiting[parent], true) {
                self.waiting[self.heights[parent] as usize].push(parent as Id);
            }
        }
        1 + self.parent_range(node).len()
    }

    #[inline]
    fn backed_up(&self, node: Id) -> f64 {
        let values = self.graph.children(node).iter().map(|&child| self.value(child));
        match self.graph.kind(node) {
            Kind::Leaf => self.graph.level(node),
            Kind::Max => values.fold(f64::NEG_INFINITY, |a, b| if b > a { b } else { a }),
            Kind::Min => values.fold(f64::INFINITY, |a, b| if b < a { b } else { a }),
            Kind::Avg => {
                values.zip(self.graph.weights(node)).map(|(value, weight)| value * weight).sum()
            }
        }
    }

    #[inline]
    fn parent_range(&self, node: Id) -> std::ops::Range<usize> {
        self.first_parent[node as usize] as usize..self.first_parent[node as usize + 1] as usize
    }
}
