//! A circuit, and the values that its points stand for.

use dashu_int::IBig;
use dashu_int::ops::{BitTest, DivEuclid};
use mimav_core::integer::{fraction, terms};
use mimav_core::{Rational, Side};

use super::gates::{Gate, Gates};
use crate::model::Threshold;

/// One or more subtrees, with their points on one grid.
#[derive(Clone, Debug)]
pub(crate) struct Circuit {
    pub(super) gates: Vec<Gate>,
    /// Where each subtree's gates begin, and where the last one's end.
    pub(super) starts: Vec<usize>,
    /// Leaves with the same value, weight and wrong values form a class, and share an entry.
    pub(crate) classes: Vec<LeafPoints>,
    pub(super) grid: Grid,
    /// The point of the upper end of the range. That of the lower end is 0.
    pub(crate) span: IBig,
}

/// The points that a leaf can be read as.
#[derive(Clone, Debug)]
pub(crate) struct LeafPoints {
    pub(crate) truth: IBig,
    /// In rising order, with their weights.
    pub(crate) wrong: Vec<(IBig, IBig)>,
    /// The leaf's point if it were at the upper end of the range.
    pub(crate) span: IBig,
}

impl LeafPoints {
    /// The sum of the weights of the wrong points.
    pub(crate) fn total_weight(&self) -> IBig {
        self.wrong.iter().map(|(_, weight)| weight).sum()
    }
}

#[derive(Clone, Debug)]
pub(super) enum Grid {
    /// A point is an index into these values.
    Ranks(Vec<Rational>),
    /// A point stands for (`offset` + point) / `unit`.
    Even { offset: IBig, unit: IBig },
}

impl Circuit {
    pub(crate) fn subtrees(&self) -> impl ExactSizeIterator<Item = Gates<'_>> {
        self.starts.windows(2).map(|ends| Gates(&self.gates[ends[0]..ends[1]]))
    }

    /// The gates of a circuit of one subtree.
    pub(crate) fn whole(&self) -> Gates<'_> {
        Gates(&self.gates)
    }

    pub(crate) fn true_point(&self, gates: Gates<'_>) -> IBig {
        gates.point(|leaf| self.classes[leaf.class as usize].truth.clone())
    }

    pub(crate) fn has_sums(&self) -> bool {
        matches!(self.grid, Grid::Even { .. })
    }

    /// How many steps one operation on points counts as.
    pub(crate) fn step(&self) -> usize {
        1 + self.span.bit_len() / 128
    }

    /// The value that a point at the top of a subtree stands for.
    pub(crate) fn value_of(&self, point: &IBig) -> Rational {
        match &self.grid {
            Grid::Ranks(values) => values[usize::try_from(point).unwrap_or_default()].clone(),
            Grid::Even { offset, unit } => fraction(&(offset + point), unit),
        }
    }

    /// The least point above a threshold.
    pub(crate) fn first_above<S>(&self, threshold: &Threshold<S>) -> IBig {
        let (at, ties) = (&threshold.at, threshold.ties);
        match &self.grid {
            Grid::Ranks(values) => IBig::from(values.partition_point(|value| match ties {
                Side::Max => Side::Min.prefers(value, at),
                Side::Min => !Side::Max.prefers(value, at),
            })),
            Grid::Even { offset, unit } => {
                let (above, below) = terms(at);
                (above * unit - u8::from(ties == Side::Max)).div_euclid(below) + 1 - offset
            }
        }
    }
}

/// The moves at a player's node.
#[derive(Clone, Debug)]
pub(crate) struct Decision {
    pub(crate) mover: Side,
    /// A subtree for each move.
    pub(crate) circuit: Circuit,
    /// Which moves are to come out on top: the truly best, or one that was named.
    pub(crate) is_best: Vec<bool>,
    /// For a named move, by how many points it may lie behind.
    pub(crate) margin: Option<IBig>,
}

impl Decision {
    pub(crate) fn new(mover: Side, circuit: Circuit) -> Self {
        let points: Vec<_> = circuit.subtrees().map(|gates| circuit.true_point(gates)).collect();
        let best = if mover == Side::Max { points.iter().max() } else { points.iter().min() };
        let is_best = points.iter().map(|point| Some(point) == best).collect();
        Self { mover, circuit, is_best, margin: None }
    }

    /// The same moves, with the one at `index` named. A margin needs an even grid.
    pub(crate) fn named(mut self, index: usize, margin: Option<&Rational>) -> Self {
        self.is_best.iter_mut().enumerate().for_each(|(at, is_best)| *is_best = at == index);
        self.margin = Some(match (margin.map(terms), &self.circuit.grid) {
            (Some((above, below)), Grid::Even { unit, .. }) => above * unit / below,
            _ => IBig::ZERO,
        });
        self
    }
}
