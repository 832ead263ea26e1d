//! The order of elimination and its dense fronts.
//!
//! No pivoting is ever needed, so one plan serves every policy.

use mimav_core::work::{SizeLimit, TooLarge};

use super::supernodes::{Supernode, supernodes};
use crate::giant::branches_like_a_tree;
use crate::rows::Rows;

/// Up to this many nodes, one dense front costs less than the analysis.
const DENSE: usize = 8;
/// Ordering a larger component that looks random takes longer than iterating on it.
const QUICK_TO_ORDER: usize = 20_000;
/// Iteration takes about this many multiplications for each arc.
const ITERATION_COST: u64 = 2_000;
/// 1 GiB of `f64`.
const ENTRIES: SizeLimit = SizeLimit::new(1 << 27, "factor entries")
    .instead("a cyclic component is too large and too densely linked");

/// A dense matrix in which a few nodes are eliminated together.
#[derive(Debug, Default)]
pub(super) struct Front {
    /// Its rows and columns: the pivots, then the later nodes that they touch.
    pub(super) members: Vec<u32>,
    pub(super) pivots: usize,
    /// The earlier fronts whose remainders are added to this one.
    pub(super) children: Vec<usize>,
    /// The arcs that enter here, as source, target and index among all arcs.
    pub(super) arcs: Vec<[u32; 3]>,
}

#[derive(Debug, Default)]
pub(super) struct Plan {
    pub(super) fronts: Vec<Front>,
    /// The size of the factors.
    pub(super) entries: u64,
    /// The cost of computing them.
    pub(super) multiplications: u64,
}

impl Plan {
    pub(super) fn new<T>(arcs: &Rows<T>) -> Result<Self, TooLarge> {
        Self::of_pattern(&arcs.map(|_| ()))
    }

    fn of_pattern(arcs: &Rows<()>) -> Result<Self, TooLarge> {
        let supernodes = match arcs.len() {
            pivots @ ..=DENSE => vec![Supernode { members: (0..pivots as u32).collect(), pivots }],
            _ => supernodes(arcs, ENTRIES)?,
        };
        let front = |Supernode { members, pivots }| Front { members, pivots, ..Front::default() };
        let mut fronts: Vec<_> = supernodes.into_iter().map(front).collect();
        let (mut entries, mut multiplications) = (0, 0u64);
        let mut home = vec![0; arcs.len()];
        for (index, front) in fronts.iter().enumerate() {
            for (done, &pivot) in front.members[..front.pivots].iter().enumerate() {
                let left = (front.members.len() - done) as u64;
                entries += 2 * left - 1;
                multiplications = multiplications.saturating_add(left * (left - 1));
                home[pivot as usize] = index;
            }
        }
        ENTRIES.check(entries)?;
        for index in 0..fronts.len() {
            if let Some(&next) = fronts[index].members.get(fronts[index].pivots) {
                fronts[home[next as usize]].children.push(index);
            }
        }
        for ((from, to), position) in arcs.pairs().zip(0..) {
            fronts[home[from as usize].min(home[to as usize])].arcs.push([from, to, position]);
        }
        Ok(Self { fronts, entries, multiplications })
    }

    /// The plan, unless iteration promises to be quicker.
    pub(super) fn unless_iterating<T>(arcs: &Rows<T>) -> Option<Self> {
        // In a graph as shallow as a random one, a walk may mix quickly.
        let is_deep = || {
            let distances = arcs.distances([0].into_iter(), |_, _| true);
            distances.into_iter().any(|distance| distance > 4 * arcs.len().ilog2())
        };
        let looks_random = || branches_like_a_tree(0, |node| arcs.target_ids(node as usize));
        let plan = (arcs.len() <= QUICK_TO_ORDER || !looks_random() && is_deep())
            .then(|| Self::new(arcs).ok())??;
        (plan.multiplications / ITERATION_COST <= arcs.arc_count() as u64 || is_deep())
            .then_some(plan)
    }
}
