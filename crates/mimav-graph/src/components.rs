//! Strongly connected components, with successors first.

use std::ops::Range;

use crate::giant::{Giant, giant_component};
use crate::rows::Rows;

const UNSEEN: u32 = 0;
/// Marks a node whose component is complete. The other bits then hold that component's height.
const DONE: u32 = 1 << 31;

/// The strongly connected components of a graph with fewer than 2³¹ nodes.
///
/// The *height* of a component is the most components that a walk can pass after it. Within a
/// component the nodes are in depth-first postorder, so only an arc that closes a cycle leads to a
/// node that is not earlier. The giant component of a large random graph has no useful order, and
/// its nodes descend.
#[derive(Clone, Debug)]
pub struct Components {
    nodes: Vec<u32>,
    /// Where each component lies among the nodes, with its height. They are sorted by height.
    spans: Vec<(Range<u32>, u32)>,
}

/// A node on the path of the search.
struct Visit<'a> {
    node: u32,
    /// The arcs that are yet to be followed.
    targets: std::slice::Iter<'a, u32>,
    /// The earliest open node that it is known to reach.
    low: u32,
    height: u32,
}

impl Components {
    /// Tarjan's algorithm in Pearce's form, in linear time. It keeps its own stack, where
    /// petgraph's recurses and so does not survive a long path.
    pub fn of<T>(rows: &Rows<T>) -> Self {
        Self::on_threads(rows, 1)
    }

    /// The same, with help from a second thread where there is a giant component.
    pub(crate) fn on_threads<T>(rows: &Rows<T>, threads: usize) -> Self {
        let mut search = Search::new(rows, &[]);
        giant_component(rows, threads).inspect(|giant| search.add_component(giant));
        let mut found = search.finish();
        found.spans.sort_by_key(|&(_, height)| height);
        found
    }

    /// The components of each height, from 0. No arc joins two components of one layer.
    pub fn layers(&self) -> impl Iterator<Item = impl ExactSizeIterator<Item = &[u32]> + Clone> {
        let members =
            |(span, _): &(Range<u32>, u32)| &self.nodes[span.start as usize..span.end as usize];
        self.spans.chunk_by(|a, b| a.1 == b.1).map(move |layer| layer.iter().map(members))
    }
}

/// The same components in the order in which the search completes them. Successors still come
/// first, and neighbours lie closer together than in layers.
#[derive(Clone, Debug)]
pub struct SearchOrder(Components);

impl SearchOrder {
    /// Each component's height, and its nodes.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &[u32])> {
        let Components { nodes, spans } = &self.0;
        spans.iter().map(|(span, height)| {
            (*height as usize, &nodes[span.start as usize..span.end as usize])
        })
    }

    /// Finds the components as [`Components::of`] does, but leaves out the nodes that are marked
    /// as `solved`.
    pub fn without<T>(rows: &Rows<T>, solved: &[bool]) -> Self {
        Self(Search::new(rows, solved).finish())
    }
}

struct Search<'a, T> {
    rows: &'a Rows<T>,
    /// For an open node, the time at which it was met.
    marks: Vec<u32>,
    clock: u32,
    path: Vec<Visit<'a>>,
    /// The nodes that have left the path, and are in no component yet.
    finished: Vec<u32>,
    found: Components,
}

impl<'a, T> Search<'a, T> {
    fn new(rows: &'a Rows<T>, solved: &[bool]) -> Self {
        let mut marks = vec![UNSEEN; rows.len()];
        marks.iter_mut().zip(solved).for_each(|(mark, &is)| *mark = if is { DONE } else { UNSEEN });
        let found = Components { nodes: Vec::with_capacity(rows.len()), spans: Vec::new() };
        Self { rows, marks, clock: UNSEEN, path: Vec::new(), finished: Vec::new(), found }
    }

    /// Completes a component that is known already, after all that it leads to.
    fn add_component(&mut self, giant: &Giant) {
        let mut height = 0;
        for node in giant.beyond.ones() {
            self.explore(node as u32);
            height = height.max(self.marks[node] - DONE + 1);
        }
        self.finished.extend(giant.members.ones().rev().map(|node| node as u32));
        self.finished.pop().inspect(|&last| self.complete(0, last, height));
    }

    fn finish(mut self) -> Components {
        // Most graphs list successors later, so from this end a search jumps about less in memory.
        (0..self.rows.len() as u32).rev().for_each(|root| self.explore(root));
        self.found
    }

    /// Completes all components that `root` leads to.
    #[inline]
    fn explore(&mut self, root: u32) {
        if self.marks[root as usize] != UNSEEN {
            return;
        }
        let mut visit = self.enter(root);
        loop {
            while let Some(&target) = visit.targets.next() {
                match self.marks[target as usize] {
                    UNSEEN => {
                        let parent = std::mem::replace(&mut visit, self.enter(target));
                        self.path.push(parent);
                    }
                    mark @ DONE.. => visit.height = visit.height.max(mark - DONE + 1),
                    mark => visit.low = visit.low.min(mark),
                }
            }
            let Visit { node, low, mut height, .. } = visit;
            if low == self.marks[node as usize] {
                let last = self.finished.iter().rposition(|&node| self.marks[node as usize] < low);
                self.complete(last.map_or(0, |last| last + 1), node, height);
                height += 1;
            } else {
                self.finished.push(node);
            }
            let Some(parent) = self.path.pop() else { return };
            visit = Visit { low: parent.low.min(low), height: parent.height.max(height), ..parent };
        }
    }

    #[inline]
    fn enter(&mut self, node: u32) -> Visit<'a> {
        self.clock += 1;
        self.marks[node as usize] = self.clock;
        let targets = self.rows.target_ids(node as usize).iter();
        Visit { node, targets, low: self.clock, height: 0 }
    }

    /// Makes a component of the finished nodes from `first` on, and the `last` one.
    #[inline]
    fn complete(&mut self, first: usize, last: u32, height: u32) {
        let Components { nodes, spans } = &mut self.found;
        let start = nodes.len();
        if first < self.finished.len() {
            nodes.extend(self.finished.drain(first..));
            nodes[start..].iter().for_each(|&node| self.marks[node as usize] = DONE + height);
        }
        nodes.push(last);
        self.marks[last as usize] = DONE + height;
        spans.push((start as u32..nodes.len() as u32, height));
    }
}
