//! The giant component of a graph whose arcs lead anywhere.
//!
//! A depth-first search of such a graph waits for memory at every step. But all its nodes are a
//! few arcs apart, so a few passes that stream through the arcs find all that a node reaches, and
//! all that reach it. The passes keep a bit for each node, and so stay in the cache.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use crate::rows::Rows;
use crate::threads;

/// A smaller graph stays in the cache.
const LARGE: usize = 1 << 17;
/// About the arcs that are followed to see how a graph branches.
const SAMPLE: usize = 1 << 13;

/// A strongly connected component.
pub(crate) struct Giant {
    pub(crate) members: FixedBitSet,
    /// The other nodes that it leads to.
    pub(crate) beyond: FixedBitSet,
}

/// One of the components, if the graph looks as if that is large.
pub(crate) fn giant_component<T>(rows: &Rows<T>, threads: usize) -> Option<Giant> {
    let nodes = Some(rows.len()).filter(|&nodes| nodes >= LARGE)?;
    let later = (nodes / 2..nodes).flat_map(|node| rows.target_ids(node));
    let arcs = rows.successors();
    let pivot =
        *later.take(4).find(|&&at| branches_like_a_tree(at, |at| arcs(at as usize)))? as usize;
    let (reached, reaching) = threads::join(
        threads,
        || descendants(nodes, arcs, pivot),
        move || ancestors(nodes, arcs, pivot),
    );
    let (mut beyond, mut members) = (reached?, reaching?);
    members.intersect_with(&beyond);
    beyond.difference_with(&members);
    Some(Giant { members, beyond })
}

fn descendants<'a>(
    nodes: usize,
    arcs: impl Fn(usize) -> &'a [u32],
    pivot: usize,
) -> Option<FixedBitSet> {
    let [mut found, mut done] = [(); 2].map(|()| FixedBitSet::with_capacity(nodes));
    found.insert(pivot);
    repeat(nodes, |node| {
        let is_due = found.contains(node) & !done.contains(node);
        if is_due {
            done.insert(node);
            arcs(node).iter().for_each(|&to| found.insert(to as usize));
        }
        is_due
    })?;
    Some(found)
}

fn ancestors<'a>(
    nodes: usize,
    arcs: impl Fn(usize) -> &'a [u32],
    pivot: usize,
) -> Option<FixedBitSet> {
    let mut found = FixedBitSet::with_capacity(nodes);
    found.insert(pivot);
    repeat(nodes, |step| {
        // Most graphs list successors later, so news of the pivot travels downward.
        let node = nodes - 1 - step;
        let joins =
            !found.contains(node) && arcs(node).iter().any(|&to| found.contains(to as usize));
        if joins {
            found.insert(node);
        }
        joins
    })?;
    Some(found)
}

/// Passes over the nodes until `visit` changes none, unless that takes too many passes.
fn repeat(nodes: usize, mut visit: impl FnMut(usize) -> bool) -> Option<()> {
    let mut pass = || (0..nodes).fold(false, |changed, node| visit(node) | changed);
    (0..2 * nodes.ilog2()).find(|_| !pass()).map(drop)
}

/// Whether many arcs lie near a node, and most lead where no other of them does.
///
/// That is the mark of a graph whose arcs lead anywhere: no numbering keeps its neighbours
/// together. The answer depends neither on the numbering nor on the order of the arcs.
pub fn branches_like_a_tree<'a>(node: u32, successors: impl Fn(u32) -> &'a [u32]) -> bool {
    let (mut layer, mut seen, mut followed) = (vec![node], FxHashSet::default(), 0);
    for _ in 0..32 {
        let arcs: usize = layer.iter().map(|&node| successors(node).len()).sum();
        if followed >= SAMPLE || arcs > 8 * SAMPLE {
            break;
        }
        followed += arcs;
        let targets = layer.iter().flat_map(|&node| successors(node));
        layer = targets.copied().filter(|&target| seen.insert(target)).collect();
    }
    followed >= SAMPLE / 8 && seen.len() > followed / 4 * 3
}
