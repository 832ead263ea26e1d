//! The giant component of a graph whose arcs lead anywhere.
//!
//! A depth-first search of such a graph waits for memory at every step. But all its nodes are a
//! few arcs apart, so a few passes that stream through the arcs find all that a node reaches, and
//! which of those reach it in turn.

use rustc_hash::FxHashSet;

use crate::rows::Rows;

/// A smaller graph stays in the cache.
const LARGE: usize = 1 << 17;
/// The arcs that are followed to see how a graph branches.
const SAMPLE: usize = 1 << 13;

/// Which nodes belong to a strongly connected component, if the graph looks as if that is large.
pub(crate) fn giant_component<T>(rows: &Rows<T>) -> Option<Vec<bool>> {
    let nodes = Some(rows.len()).filter(|&nodes| nodes >= LARGE)?;
    let later = (nodes / 2..nodes).flat_map(|node| rows.targets(node));
    let pivot = later.take(4).find(|&node| branches_like_a_tree(rows, node))?;
    let (mut reached, mut is_done) = (vec![false; nodes], vec![false; nodes]);
    reached[pivot] = true;
    repeat(nodes, |node| {
        let is_due = reached[node] && !is_done[node];
        if is_due {
            is_done[node] = true;
            rows.targets(node).for_each(|target| reached[target] = true);
        }
        is_due
    })?;
    let mut members = vec![false; nodes];
    members[pivot] = true;
    repeat(nodes, |node| {
        let joins = reached[node] && !members[node] && rows.targets(node).any(|to| members[to]);
        members[node] |= joins;
        joins
    })?;
    Some(members)
}

/// Passes over the nodes until `visit` changes none, unless that takes too many passes.
fn repeat(nodes: usize, mut visit: impl FnMut(usize) -> bool) -> Option<()> {
    let mut pass = || (0..nodes).fold(false, |changed, node| visit(node) | changed);
    (0..2 * nodes.ilog2()).find(|_| !pass()).map(drop)
}

/// Whether most arcs near a node lead to one that no other of them leads to.
fn branches_like_a_tree<T>(rows: &Rows<T>, node: usize) -> bool {
    let (mut found, mut seen, mut followed) = (vec![node], FxHashSet::default(), 0);
    for next in 0..SAMPLE / 2 {
        let Some(&node) = found.get(next).filter(|_| followed < SAMPLE) else { break };
        followed += rows.targets(node).len();
        found.extend(rows.targets(node).take(SAMPLE).filter(|&target| seen.insert(target)));
    }
    found.len() > SAMPLE / 4 * 3
}
