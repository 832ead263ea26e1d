//! A block's arcs in the order in which a step of iteration follows them.
//!
//! The nodes are cut into a few *parts*. A part's arcs are sorted by the band of nodes that they lead
//! to. So a step reads one band at a time, and only its sums must stay in the cache.

use std::ops::Range;

use prefetch_index::prefetch_index;

use super::block::Block;
use super::real::Real;

const MOST_PARTS: usize = 4;
/// The nodes of a band.
const BAND: usize = 1 << 13;
/// How many arcs ahead memory is fetched, so that many cache misses overlap.
const AHEAD: usize = 64;

#[derive(Clone, Debug)]
struct Arc<T> {
    /// It counts from the first node of the part.
    source: u32,
    target: u32,
    weight: T,
}

#[derive(Debug)]
pub(super) struct Part<T> {
    pub(super) nodes: Range<usize>,
    arcs: Vec<Arc<T>>,
}

#[derive(Debug)]
pub(super) struct Schedule<T> {
    pub(super) parts: Vec<Part<T>>,
    /// The relative rounding error of one step.
    pub(super) rounding: f64,
}

impl<T: Real> Schedule<T> {
    pub(super) fn new(block: &Block<T>) -> Self {
        let (arcs, len) = (&block.arcs, block.len());
        let terms = 4 + (0..len).map(|node| arcs.span(node).len()).max().unwrap_or(0);
        // Long rows round more, and leave room for fewer parts.
        let count = (128 / terms).clamp(1, MOST_PARTS);
        let size = len.div_ceil(count).max(1);
        let parts = (0..len).step_by(size).map(|at| Part::new(block, at..len.min(at + size)));
        Self { parts: parts.collect(), rounding: (count * terms) as f64 * T::EPSILON }
    }
}

impl<T: Real> Part<T> {
    fn new(block: &Block<T>, nodes: Range<usize>) -> Self {
        let mut next = vec![0; block.len().div_ceil(BAND)];
        nodes.clone().flat_map(|node| block.arcs.targets(node)).for_each(|to| next[to / BAND] += 1);
        let count = next.iter_mut().fold(0, |sum, size| sum + std::mem::replace(size, sum));
        let mut arcs = vec![Arc { source: 0, target: 0, weight: T::ZERO }; count];
        for (source, node) in (0..).zip(nodes.clone()) {
            for (target, weight) in block.arcs.row(node) {
                let at = &mut next[target / BAND];
                arcs[*at] = Arc { source, target: target as u32, weight: weight.clone() };
                *at += 1;
            }
        }
        Self { nodes, arcs }
    }

    /// Adds to the sum of each of its nodes the mean of `values` after one move.
    pub(super) fn gather(&self, values: &[[T; 2]], sums: &mut [[T; 2]]) {
        let last = self.arcs.len().saturating_sub(1);
        for (at, Arc { source, target, weight }) in self.arcs.iter().enumerate() {
            let later = &self.arcs[last.min(at + AHEAD)];
            prefetch_index(values, later.target as usize);
            prefetch_index(&*sums, later.source as usize);
            let terms = sums[*source as usize].iter_mut().zip(&values[*target as usize]);
            terms.for_each(|(sum, value)| sum.accumulate(weight, value));
        }
    }
}
