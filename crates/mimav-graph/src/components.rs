//! Strongly connected components, with successors first.

use std::ops::Range;

use crate::rows::Rows;

const UNSEEN: u32 = 0;
/// Marks a node whose component is complete. The other bits then hold that component's height.
const DONE: u32 = 1 << 31;

/// The strongly connected components of a graph with fewer than 2³¹ nodes.
///
/// The *height* of a component is the most components that a walk can pass after it. Within a
/// component the nodes are in depth-first postorder, so only an arc that closes a cycle leads to a
/// node that is not earlier.
#[derive(Clone, Debug)]
pub struct Components {
    nodes: Vec<u32>,
    /// Where each component lies among the nodes, with its height. They are sorted by height.
    spans: Vec<(Range<u32>, u32)>,
}

/// A node on the path of the search.
struct Visit {
    node: u32,
    /// How many of its arcs have been followed.
    followed: u32,
    /// The earliest open node that it is known to reach.
    low: u32,
    height: u32,
}

impl Components {
    /// Tarjan's algorithm in Pearce's form, in linear time. It keeps its own stack, where
    /// petgraph's recurses and so does not survive a long path.
    pub fn of<T>(rows: &Rows<T>) -> Self {
        let mut found = SearchOrder::without(rows, &[]).0;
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
        let (mut nodes, mut spans) = (Vec::with_capacity(rows.len()), Vec::new());
        // For an open node, the time at which it was met.
        let (mut marks, mut clock) = (vec![UNSEEN; rows.len()], UNSEEN);
        marks.iter_mut().zip(solved).for_each(|(mark, &is)| *mark = if is { DONE } else { UNSEEN });
        let (mut path, mut finished) = (Vec::<Visit>::new(), Vec::new());
        // Most graphs list successors later, so from this end a search jumps about less in memory.
        for root in (0..rows.len() as u32).rev() {
            let mut entered = (marks[root as usize] == UNSEEN).then_some(root);
            loop {
                if let Some(node) = entered.take() {
                    clock += 1;
                    marks[node as usize] = clock;
                    path.push(Visit { node, followed: 0, low: clock, height: 0 });
                }
                let Some(visit) = path.last_mut() else { break };
                for &target in &rows.target_ids(visit.node as usize)[visit.followed as usize..] {
                    match marks[target as usize] {
                        UNSEEN => entered = Some(target),
                        mark @ DONE.. => visit.height = visit.height.max(mark - DONE + 1),
                        mark => visit.low = visit.low.min(mark),
                    }
                    if entered.is_some() {
                        break;
                    }
                    visit.followed += 1;
                }
                let Some(Visit { node, low, height, .. }) = path.pop_if(|_| entered.is_none())
                else {
                    continue;
                };
                finished.push(node);
                if low == marks[node as usize] {
                    let others = finished.iter().rposition(|&other| marks[other as usize] < low);
                    let start = nodes.len();
                    nodes.extend(finished.drain(others.map_or(0, |last| last + 1)..));
                    nodes[start..].iter().for_each(|&node| marks[node as usize] = DONE + height);
                    spans.push((start as u32..nodes.len() as u32, height));
                } else if let Some(parent) = path.last_mut() {
                    (parent.low, parent.height) = (parent.low.min(low), parent.height.max(height));
                }
            }
        }
        Self(Components { nodes, spans })
    }
}
