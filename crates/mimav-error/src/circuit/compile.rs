//! From a tree to its circuit.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use dashu_int::IBig;
use dashu_int::ops::BitTest;
use mimav_core::integer::fraction;
use mimav_core::work::SizeLimit;
use mimav_core::{Fractions, Rational, Scalar};
use mimav_tree::{Children, NodeId};
use num_traits::One;
use rustc_hash::FxHashMap;

use super::gates::{Gate, Leaf, Op, Wiring};
use super::grid::{Circuit, Grid, LeafPoints};
use crate::denominators::{admit_integers, over_one_denominator};
use crate::error::Result;
use crate::model::Model;

/// What the leaves of a class share: the index of their wrong values, that of the product of the
/// weights above them, and their true value.
type Class<'t, S> = (usize, usize, Key<'t, S>);

/// A node whose children are being written.
struct Open<'t> {
    op: Op,
    children: Children<'t>,
    written: usize,
    path_weight: usize,
    /// For an AVG node, the path weight of each child to come, the last first; `None` for 0.
    child_weights: Vec<Option<usize>>,
}

impl Open<'_> {
    /// The next child that can be reached, with its path weight.
    fn next_child(&mut self) -> Option<(NodeId, usize)> {
        let own = Some(self.path_weight);
        self.children.find_map(|child| Some((child, self.child_weights.pop().unwrap_or(own)?)))
    }
}

/// The products of the weights along paths from the top. The first is 1.
struct PathWeights {
    products: Vec<Rational>,
    known: FxHashMap<(usize, IBig, IBig), usize>,
    bits: usize,
}

impl PathWeights {
    fn new() -> Self {
        Self { products: vec![Rational::one()], known: FxHashMap::default(), bits: 0 }
    }

    /// The path weights of the children of an AVG node, the last first.
    fn below<S: Scalar>(&mut self, path: usize, weights: &[S]) -> Result<Vec<Option<usize>>> {
        if weights.windows(2).all(|pair| pair[0] == pair[1]) {
            let each = self.extended(path, IBig::ONE, weights.len().into())?;
            return Ok(vec![Some(each); weights.len()]);
        }
        let (shares, _) =
            over_one_denominator(&weights.iter().map(Fractions::alone).collect::<Vec<_>>())?;
        // Weights in `f64` add up to 1 only roughly.
        let total: IBig = shares.iter().sum();
        let extend =
            |share: IBig| (!share.is_zero()).then(|| self.extended(path, share, total.clone()));
        shares.into_iter().rev().map(extend).map(Option::transpose).collect()
    }

    fn extended(&mut self, path: usize, share: IBig, total: IBig) -> Result<usize> {
        let key = (path, share, total);
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }
        let product = self.products[path].times(&fraction(&key.1, &key.2));
        self.bits += (product.denom().bits() as usize).saturating_sub(128);
        admit_integers(8, self.bits)?;
        self.known.insert(key, self.products.len());
        self.products.push(product);
        Ok(self.products.len() - 1)
    }
}

impl Circuit {
    /// The circuit of the subtrees that hang from `tops`. If it `keeps_distances`, its points
    /// are in proportion to the values even if there are no sums, and not merely their ranks.
    pub(crate) fn compile<S: Scalar>(
        model: &Model<'_, S>,
        fractions: &Fractions,
        tops: &[NodeId],
        keeps_distances: bool,
        work_limit: u64,
    ) -> Result<Self> {
        let (mut wiring, mut starts) = (Wiring::default(), vec![0]);
        let (mut class_ids, mut weights) = (BTreeMap::new(), PathWeights::new());
        for &top in tops {
            model.wire(top, &mut wiring, &mut class_ids, &mut weights)?;
            starts.push(wiring.gates.len());
        }
        let mut alike: Vec<_> = class_ids.into_iter().collect();
        alike.sort_unstable_by_key(|entry| entry.1);
        let alike: Vec<_> = alike.into_iter().map(|entry| entry.0).collect();
        let has_sums =
            wiring.gates.iter().any(|gate| matches!(gate, Gate::Join { op: Op::Sum, .. }));
        let listed = alike.iter().map(|class| model.lists[class.0].values().len()).sum::<usize>();
        let most = work_limit.max(1 << 20).saturating_add(4 * alike.len() as u64);
        let limit =
            SizeLimit::new(most, "wrong values").instead("shorter lists of them would serve");
        limit.check(listed as u64)?;
        let path_weights = (has_sums || keeps_distances).then_some(&weights.products);
        let (classes, grid, span) = model.points(&alike, listed, fractions, path_weights)?;
        Ok(Self { gates: wiring.gates, starts, classes, grid, span })
    }
}

impl<'t, S: Scalar> Model<'t, S> {
    /// Writes the gates of the subtree of `top`, and numbers the classes of its leaves.
    fn wire(
        &self,
        top: NodeId,
        wiring: &mut Wiring,
        class_ids: &mut BTreeMap<Class<'t, S>, u32>,
        weights: &mut PathWeights,
    ) -> Result<()> {
        let tree = self.tree;
        let mut open: Vec<Open<'_>> = Vec::new();
        let mut next = Some((top, 0));
        loop {
            if let Some((node, path_weight)) = next {
                let Some(index) = tree.leaf_index(node) else {
                    let op = tree.kind(node).side().map_or(Op::Sum, Op::Choice);
                    let child_weights = match op {
                        Op::Sum => weights.below(path_weight, &tree.weights(node))?,
                        Op::Choice(_) => Vec::new(),
                    };
                    let children = tree.children(node);
                    let node = Open { op, children, written: 0, path_weight, child_weights };
                    next = open.push_mut(node).next_child();
                    continue;
                };
                let class =
                    (self.list_of(index), path_weight, Key::new(&tree.leaf_values()[index]));
                let fresh = class_ids.len() as u32;
                let class = *class_ids.entry(class).or_insert(fresh);
                wiring.push([Gate::Leaf(Leaf { node, index: index as u32, class })]);
            } else if let Some(done) = open.pop() {
                wiring.node_done(done.op, done.written);
            }
            let Some(parent) = open.last_mut() else { return Ok(()) };
            parent.written += 1;
            wiring.child_done(parent.op, parent.written);
            next = parent.next_child();
        }
    }

    /// The points of each class of leaves, their grid, and the point of the top of the range. The
    /// classes have `listed` wrong values in all. Without path weights the points are ranks.
    fn points(
        &self,
        alike: &[Class<'t, S>],
        listed: usize,
        fractions: &Fractions,
        path_weights: Option<&Vec<Rational>>,
    ) -> Result<(Vec<LeafPoints>, Grid, IBig)> {
        let mut lists: Vec<_> = alike.iter().map(|leaf| leaf.0).collect();
        lists.sort_unstable();
        lists.dedup();
        let mut values = vec![Key::new(self.range.low()), Key::new(self.range.high())];
        values.extend(alike.iter().map(|leaf| leaf.2.clone()));
        values.extend(lists.into_iter().flat_map(|list| self.lists[list].values().map(Key::new)));
        values.sort_unstable();
        values.dedup();

        let (grid, heights, scales) =
            lay_grid(values.iter().map(|v| fractions.of(v.value)).collect(), path_weights)?;
        let top = &heights[heights.len() - 1];
        let span = top * &scales[0];
        admit_integers(alike.len() + listed, span.bit_len())?;
        let classes = alike.iter().map(|(list, path_weight, Key { value: truth, .. })| {
            let scale = scales.get(*path_weight).unwrap_or(&scales[0]);
            let point = |value| {
                let key = Key::new(value);
                &heights[values.partition_point(|other| *other < key)] * scale
            };
            let wrong =
                self.lists[*list].besides(truth).map(|(value, w)| (point(value), w.clone()));
            LeafPoints { truth: point(truth), wrong: wrong.collect(), span: top * scale }
        });
        Ok((classes.collect(), grid, span))
    }
}

/// A grid for sorted values, with a factor for each value and one for each path weight: a leaf's
/// point is the product of the two.
fn lay_grid(
    values: Vec<Rational>,
    path_weights: Option<&Vec<Rational>>,
) -> Result<(Grid, Vec<IBig>, Vec<IBig>)> {
    let Some(path_weights) = path_weights else {
        let ranks = (0..values.len()).map(IBig::from).collect();
        return Ok((Grid::Ranks(values), ranks, vec![IBig::ONE]));
    };
    let (values, value_unit) = over_one_denominator(&values)?;
    let (scales, weight_unit) = over_one_denominator(path_weights)?;
    let grid = Grid::Even { offset: &values[0] * &weight_unit, unit: value_unit * weight_unit };
    Ok((grid, values.iter().map(|value| value - &values[0]).collect(), scales))
}

/// A finite value as the key of a map.
#[derive(Clone)]
struct Key<'a, S> {
    value: &'a S,
    /// Settles most comparisons far faster than fractions do.
    nearest: f64,
}

impl<'a, S: Scalar> Key<'a, S> {
    fn new(value: &'a S) -> Self {
        Self { value, nearest: value.as_f64() }
    }
}

impl<S: Scalar> Ord for Key<'_, S> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.nearest.compare(&other.nearest).then_with(|| self.value.compare(other.value))
    }
}

impl<S: Scalar> PartialOrd for Key<'_, S> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<S: Scalar> PartialEq for Key<'_, S> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<S: Scalar> Eq for Key<'_, S> {}
