//! Proving a bound on a component's values, and with it a strategy.
//!
//! Take an upper bound U. It holds if Min has a strategy under which (1) U does not rise in
//! expectation at any move, whatever Max does, and (2) play cannot stay for ever where U is below
//! what endless play is worth. The first is checked by a sweep that rounds upward, and the second
//! by an attractor. A lower bound is the same with the sides exchanged. Neither check depends on
//! how the bound was found.

use mimav_core::Side;

use super::attractor::{attract, is_open};
use super::backup::{lead, prefers, shifted, widest};
use super::component::{Component, Failure};
use crate::graph::Kind;
use crate::linear::Real;

impl<T: Real> Component<'_, T> {
    /// Sweeps `bound` until it is proved that `side` can get no more. Returns how far the bound is
    /// from the `values`, and leaves the opponent's strategy in `choices`.
    pub(super) fn prove(
        &self,
        side: Side,
        bound: &mut [T],
        values: &[T],
        (feedback, sweeps): (&[bool], usize),
        choices: &mut [u32],
    ) -> Result<f64, Failure> {
        for _ in 0..sweeps {
            self.check_stop()?;
            if self.sweep_outward(side, bound, feedback)
                && self.stalling(side, bound, 0.0, choices).is_none()
            {
                return Ok(widest(
                    self.nodes().map(|node| lead(side, &bound[node], &values[node])),
                ));
            }
        }
        Err(Failure::Unproved)
    }

    /// A Gauss-Seidel sweep that rounds in favour of `side`. Condition (1) holds afterwards if no
    /// value that had been read already moved that way, and the result says so.
    fn sweep_outward(&self, side: Side, bound: &mut [T], feedback: &[bool]) -> bool {
        let mut holds = true;
        for (index, node) in self.nodes().enumerate() {
            self.prefetch_after(index, bound);
            let value = match self.graph.kinds[node] {
                Kind::Decision(mover) => self.graph.best(node, mover, bound),
                _ => self.graph.mean(node, bound).bound(side),
            };
            holds &= !(feedback[node] && prefers(side, &value, &bound[node]));
            bound[node] = value;
        }
        holds
    }

    /// Whether an arc is one of chance, or costs its mover no more than `slack`.
    #[inline]
    pub(super) fn keeps_value(&self, node: usize, target: usize, values: &[T], slack: f64) -> bool {
        match self.graph.kinds[node] {
            Kind::Decision(mover) => {
                !prefers(mover, &values[node], &shifted(&values[target], mover, slack))
            }
            _ => true,
        }
    }

    /// Whether endless play is worth more to `side` than this value, by over `slack`.
    #[inline]
    pub(super) fn must_leave(&self, side: Side, value: &T, slack: f64) -> bool {
        match self.terms.must_end {
            Some(player) => player != side,
            None => prefers(side, &shifted(&T::ZERO, side.opponent(), slack), value),
        }
    }

    /// Condition (2). Returns the nodes at which `side` can stall for ever and gains by it, if
    /// there are any. Only moves that keep the value, up to `slack`, are considered for either
    /// side. The opponent's `choices` are set to such moves, which make progress wherever that is
    /// needed.
    pub(super) fn stalling(
        &self,
        side: Side,
        values: &[T],
        slack: f64,
        choices: &mut [u32],
    ) -> Option<Vec<bool>> {
        let (graph, opponent) = (self.graph, side.opponent());
        let keeps_value = |node, target| self.keeps_value(node, target, values, slack);
        let needs_all = |node: usize| graph.kinds[node] == Kind::Decision(side);
        let mut choose = |node: usize, allowed: &dyn Fn(usize) -> bool| {
            if graph.kinds[node] == Kind::Decision(opponent) {
                choices[node] = graph.best_arc(node, opponent, values, allowed).unwrap_or(0);
            }
        };
        let mut open = vec![false; graph.node_count()];
        self.nodes().for_each(|node| open[node] = self.must_leave(side, &values[node], slack));
        // In the members' order one pass closes most nodes, and needs no reversed arcs.
        let mut any_open = false;
        for (index, node) in self.nodes().enumerate() {
            self.prefetch_after(index, values);
            let mut moves = graph.arcs.targets(node).filter(|&target| keeps_value(node, target));
            let is_closed = |target: usize| !is_open(&open, target);
            if !open[node] {
                choose(node, &|_| true);
            } else if if needs_all(node) { moves.all(is_closed) } else { moves.any(is_closed) } {
                choose(node, &is_closed);
                open[node] = false;
            } else {
                choose(node, &|_| true);
                any_open = true;
            }
        }
        if any_open {
            let mut on_close = |node: usize, open: &[bool]| choose(node, &|to| !is_open(open, to));
            attract(&graph.arcs, &mut open, &keeps_value, &needs_all, &mut on_close);
        }
        (any_open && open.contains(&true)).then_some(open)
    }
}
