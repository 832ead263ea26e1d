//! A block's arcs in the order in which a step of iteration follows them.
//!
//! The nodes are cut into a few *parts*. A part's arcs are sorted by the band of nodes that they lead
//! to. So a step reads the values as a stream, and only its sums must stay in the cache.

use std::ops::Range;

use prefetch_index::{prefetch_index, prefetch_index_nta};

use super::block::Block;
use super::real::Real;
use crate::rows::Rows;

const MOST_PARTS: usize = 6;
/// The nodes of a band.
const BAND: usize = 1 << 8;
/// An arc's source within its part and its target within its band share 32 bits.
const LARGEST_PART: usize = (u32::MAX as usize) / BAND;
/// How far ahead memory is fetched, so that many cache misses overlap.
const ARCS_AHEAD: usize = 32;
const STREAM_AHEAD: usize = 192;
const BANDS_AHEAD: usize = 4;
/// The pairs of `f64` in a cache line.
const LINE: usize = 4;

#[derive(Debug)]
pub(super) struct Part<T> {
    pub(super) nodes: Range<usize>,
    /// A row for each band. In place of a target, an arc has `source * BAND + target`.
    bands: Rows<T>,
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
        let count = (128 / terms).clamp(1, MOST_PARTS).max(len.div_ceil(LARGEST_PART));
        let size = len.div_ceil(count).max(1);
        let parts = (0..len).step_by(size).map(|at| Part::new(block, at..len.min(at + size)));
        Self { parts: parts.collect(), rounding: (count * terms) as f64 * T::EPSILON }
    }
}

impl<T: Real> Part<T> {
    fn new(block: &Block<T>, nodes: Range<usize>) -> Self {
        let arcs = nodes.clone().enumerate().flat_map(|(source, node)| {
            block.arcs.row(node).map(move |(target, weight)| {
                ((target / BAND) as u32, (source * BAND + target % BAND) as u32, weight.clone())
            })
        });
        Self { bands: Rows::group(block.len().div_ceil(BAND), arcs), nodes }
    }

    /// Adds to the sum of each of its nodes the mean of `values` after one move.
    pub(super) fn gather(&self, values: &[[T; 2]], sums: &mut [[T; 2]]) {
        let all_ends = self.bands.all_target_ids();
        for (band, targets) in values.chunks(BAND).enumerate() {
            let first = self.bands.span(band).start;
            for (at, (ends, weight)) in self.bands.row(band).enumerate() {
                prefetch_index(values, (band + BANDS_AHEAD) * BAND + at * LINE % BAND);
                // A step reads each arc once, so the arcs should not push the values out of the cache.
                prefetch_index_nta(all_ends, first + at + STREAM_AHEAD);
                prefetch_index_nta(&self.bands.weights, first + at + STREAM_AHEAD);
                if let Some(&ends) = all_ends.get(first + at + ARCS_AHEAD) {
                    prefetch_index(&*sums, ends as usize / BAND);
                }
                let terms = sums[ends / BAND].iter_mut().zip(&targets[ends % BAND]);
                terms.for_each(|(sum, value)| sum.accumulate(weight, value));
            }
        }
    }
}
