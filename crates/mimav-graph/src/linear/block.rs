//! The part of a transition matrix that belongs to one component.

use std::ops::Range;

use mimav_core::Scalar;

use super::entry::Entry;
use crate::rows::Rows;

/// A component with its nodes numbered from 0. A walk must be able to leave it from every node.
#[derive(Clone, Debug)]
pub struct Block<T> {
    /// The arcs within it, with their probabilities. None is a self-loop, and no two are parallel.
    pub arcs: Rows<T>,
    /// The probability of leaving it in one move, from each node.
    pub exits: Vec<T>,
}

impl<S: Scalar> Block<S> {
    /// The block of some consecutive nodes, whose other arcs all lead to earlier nodes.
    pub fn cut(chain: &Rows<S>, nodes: Range<usize>) -> Self {
        let mut arcs = Rows::with_capacity(nodes.len(), 2 * nodes.len());
        let mut exits = vec![S::zero(); nodes.len()];
        for (node, exit) in nodes.clone().zip(&mut exits) {
            for (target, weight) in chain.row(node) {
                match target.checked_sub(nodes.start) {
                    Some(target) => arcs.push(target, weight.clone()),
                    None => *exit = exit.plus(weight),
                }
            }
            arcs.end_row();
        }
        Self { arcs, exits }
    }
}

impl<T> Block<T> {
    pub(super) fn len(&self) -> usize {
        self.exits.len()
    }

    /// The same block in another type of number.
    pub fn map<U>(&self, convert: impl Fn(&T) -> U) -> Block<U> {
        Block { arcs: self.arcs.map(&convert), exits: self.exits.iter().map(convert).collect() }
    }

    /// The value of one random move from `node`.
    #[inline(always)]
    pub(super) fn mean(&self, node: usize, inflow: &[T], values: &[T]) -> T
    where
        T: Entry,
    {
        let mut sum = inflow[node].clone();
        self.arcs.row(node).for_each(|(target, weight)| sum.accumulate(weight, &values[target]));
        sum
    }
}

/// The largest absolute value, or infinity if one is NaN.
pub fn magnitude<S: Scalar>(values: &[S]) -> f64 {
    let size = |value: &S| if value.is_plain() { value.as_f64().abs() } else { f64::INFINITY };
    values.iter().map(size).fold(0.0, f64::max)
}
