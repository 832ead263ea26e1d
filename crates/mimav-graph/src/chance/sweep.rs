//! Gauss-Seidel sweeps, which threads can share.
//!
//! A huge component is cut into lanes, and each lane into stretches. The lanes advance together, a
//! stretch at a time. A stretch reads its own new values, and those that all lanes had when it
//! began. The cuts do not depend on the threads, so neither does any value.

use std::ops::{Index, Range};

use mimav_core::Side;

use super::component::{Component, is_huge};
use crate::graph::{Graph, Kind};
use crate::threads;

const LANES: usize = 16;
const STRETCHES: usize = 8;

/// The way in which one component is swept.
pub(super) struct Sweeper<'a> {
    component: &'a Component<'a, f64>,
    /// It is empty if the members are taken one by one.
    lanes: Vec<Stretch>,
}

/// The values of the nodes that a lane is working on.
#[derive(Default)]
struct Stretch {
    first: usize,
    values: Vec<f64>,
    has_changed: bool,
}

impl<'a> Sweeper<'a> {
    /// `feedback` marks the nodes that a sweep reads before it writes them. Where those are few,
    /// one sweep carries news a long way, and lanes would hold it up.
    pub(super) fn new(component: &'a Component<'a, f64>, feedback: &[bool]) -> Self {
        let members = component.members;
        let has_lanes = is_huge(members)
            && 2 * component.nodes().filter(|&node| feedback[node]).count() > members.len();
        let lanes = (0..if has_lanes { LANES } else { 0 }).map(|_| Stretch::default()).collect();
        Self { component, lanes }
    }

    /// Sweeps once, and returns whether that changed a value.
    pub(super) fn sweep(&mut self, values: &mut [f64]) -> bool {
        let (component, mut changed) = (self.component, false);
        if self.lanes.is_empty() {
            for (index, node) in component.nodes().enumerate() {
                component.prefetch_after(index, values);
                let value = backed_up(component.graph, node, values);
                changed |= value != std::mem::replace(&mut values[node], value);
            }
            return changed;
        }
        let cut = |index: usize| component.members.len() as u64 * index as u64;
        let cut = |index: usize| (cut(index) / (LANES * STRETCHES) as u64) as usize;
        for step in 0..STRETCHES {
            let tasks = self.lanes.iter_mut().enumerate();
            threads::for_each(component.terms.threads, tasks, |(lane, stretch)| {
                let index = lane * STRETCHES + step;
                stretch.sweep(component, cut(index)..cut(index + 1), values);
            });
            for Stretch { first, values: new, has_changed } in &self.lanes {
                values[*first..][..new.len()].copy_from_slice(new);
                changed |= has_changed;
            }
        }
        changed
    }
}

impl Stretch {
    /// Sweeps the members at these `indices`. Those of a huge component ascend or descend.
    fn sweep(&mut self, component: &Component<'_, f64>, indices: Range<usize>, shared: &[f64]) {
        let [a, b] =
            [indices.start, indices.end - 1].map(|index| component.members[index] as usize);
        let (first, mut changed) = (a.min(b), false);
        self.values.clear();
        self.values.extend_from_slice(&shared[first..=a.max(b)]);
        let own = &mut self.values[..];
        for index in indices {
            let node = component.members[index] as usize;
            component.prefetch_after(index, shared);
            let value = backed_up(component.graph, node, &Overlay { shared, first, own });
            changed |= value != std::mem::replace(&mut own[node - first], value);
        }
        (self.first, self.has_changed) = (first, changed);
    }
}

/// The shared values, with a stretch's own laid over them from the node `first` on.
struct Overlay<'a> {
    shared: &'a [f64],
    first: usize,
    own: &'a [f64],
}

impl Index<usize> for Overlay<'_> {
    type Output = f64;

    #[inline(always)]
    fn index(&self, node: usize) -> &f64 {
        let (shared, index) = (&self.shared[node], node.wrapping_sub(self.first));
        let own = &self.own[index.min(self.own.len() - 1)];
        std::hint::select_unpredictable(index < self.own.len(), own, shared)
    }
}

#[inline(always)]
fn backed_up(
    graph: &Graph<f64>,
    node: usize,
    values: &(impl Index<usize, Output = f64> + ?Sized),
) -> f64 {
    match graph.kinds[node] {
        Kind::Decision(Side::Max) => graph.best(node, Side::Max, values),
        Kind::Decision(Side::Min) => graph.best(node, Side::Min, values),
        _ => graph.mean(node, values).value,
    }
}
