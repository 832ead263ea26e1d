//! The derivative of an event's failure in each leaf's error rate, by one backward pass.
//!
//! This is reverse-mode differentiation. Each gate passes its *slopes* down to its inputs: how the
//! mass of failure changes as the gate moves from each of its points to the next. Through MAX and
//! MIN they are only multiplied, so a tiny influence keeps its digits beside a large probability.

use std::borrow::Cow;

use dashu_int::IBig;
use mimav_core::{Scalar, Side};
use mimav_tree::NodeId;

use super::{Argmax, Outcome, Pass, Pmf, Question, Ratios, Ring, SharedLeaves};
use crate::analysis::Claim;
use crate::circuit::{Circuit, Gates, Leaf, LeafPoints, Op};
use crate::error::Result;
use crate::model::Interval;

/// A table of pmfs holds its memory, so each of its points counts as this many steps.
const KEPT_POINT: usize = 3;

/// Each leaf's influence on an event, from left to right. Leaves of weight 0 are left out.
pub(crate) struct InfluenceOn<'a, S: Scalar>(pub(crate) Outcome<'a, S>);

impl<S: Scalar> Question for InfluenceOn<'_, S> {
    type Key = NodeId;

    fn ask<A: Ring>(
        &self,
        mut pass: Pass<'_, A>,
        shared: &SharedLeaves,
    ) -> Result<Ratios<NodeId, A::Mass>> {
        let mut single = shared.mix(&mut pass, &|pass| self.given(pass))?;
        if shared.is_empty() {
            return Ok(single);
        }
        let others = shared.influences(&mut pass, &|pass| self.0.given(pass))?;
        // The two lists have different totals, so each is scaled by that of the other.
        let semiring = pass.semiring;
        single.entries.iter_mut().for_each(|(_, mass)| *mass = semiring.mul(mass, &others.total));
        let rescaled = |(leaf, mass)| (leaf, semiring.mul(&mass, &single.total));
        single.entries.extend(others.entries.into_iter().map(rescaled));
        single.entries.sort_by_key(|entry| entry.0);
        Ok(Ratios { total: semiring.mul(&single.total, &others.total), ..single })
    }

    /// The influences of the leaves that are not pinned.
    fn given<A: Ring>(&self, pass: &Pass<'_, A>) -> Result<Ratios<NodeId, A::Mass>> {
        let Outcome { analysis, claim } = &self.0;
        let (semiring, mut entries) = (pass.semiring, Vec::new());
        let total = match claim {
            Claim::Value(interval) => {
                let circuit = analysis.circuit()?;
                let mut firsts: Vec<_> = interval
                    .thresholds
                    .iter()
                    .map(|threshold| circuit.first_above(threshold))
                    .collect();
                let gradient =
                    Gradient { pass, circuit, classes: &classes_for(circuit, &mut firsts) };
                let table = gradient.forward(circuit.whole())?;
                let top = &table[circuit.whole().top()];
                let slopes = failure_slopes(top, interval, &firsts, semiring);
                gradient.backward(circuit.whole(), &table, slopes, &mut entries);
                semiring.sum(top.iter().map(|(_, mass)| mass))
            }
            Claim::Move(decision) => {
                let circuit = &decision.circuit;
                let gradient = Gradient { pass, circuit, classes: &circuit.classes };
                let tables = circuit.subtrees().map(|gates| gradient.forward(gates));
                let tables = tables.collect::<Result<Vec<_>>>()?;
                let tops = tables.iter().filter_map(|table| table.last());
                let argmax = Argmax::new(decision, tops, pass)?;
                for ((gates, table), slopes) in circuit.subtrees().zip(&tables).zip(argmax.slopes())
                {
                    gradient.backward(gates, table, slopes, &mut entries);
                }
                semiring.sum(&argmax.outcome())
            }
        };
        Ok(Ratios { entries, total })
    }
}

/// Without sums only the zone of a leaf matters, so zones replace the points, and the first points
/// above the thresholds follow suit.
fn classes_for<'c>(circuit: &'c Circuit, firsts: &mut [IBig]) -> Cow<'c, [LeafPoints]> {
    if circuit.has_sums() {
        return Cow::Borrowed(&circuit.classes);
    }
    let mut classes = circuit.classes.clone();
    for LeafPoints { truth, wrong, .. } in &mut classes {
        for point in wrong.iter_mut().map(|(point, _)| point).chain([truth]) {
            *point = firsts.partition_point(|first| first <= point).into();
        }
    }
    (1_u8..).zip(firsts).for_each(|(zone, first)| *first = zone.into());
    Cow::Owned(classes)
}

/// The slopes of the top gate: 1 where its next point leaves the interval, and −1 where it enters.
fn failure_slopes<S: Scalar, A: Ring>(
    top: &Pmf<A::Mass>,
    interval: &Interval<S>,
    firsts: &[IBig],
    semiring: &A,
) -> Vec<A::Mass> {
    let fails = |point: &IBig| {
        i8::from(firsts.partition_point(|first| first <= point) != interval.inside())
    };
    let slope = |[from, to]: &[(IBig, _); 2]| fails(&to.0) - fails(&from.0);
    top.array_windows().map(|pair| semiring.integer(&slope(pair).into())).collect()
}

/// A pass that keeps the pmf of every gate, and then goes back down the circuit.
struct Gradient<'a, A> {
    pass: &'a Pass<'a, A>,
    circuit: &'a Circuit,
    classes: &'a [LeafPoints],
}

impl<A: Ring> Gradient<'_, A> {
    fn forward(&self, gates: Gates<'_>) -> Result<Vec<Pmf<A::Mass>>> {
        let keep = |mut pmf: Pmf<A::Mass>| {
            pmf.shrink_to_fit();
            self.pass.spend(pmf.len() * KEPT_POINT * self.circuit.step()).map(|()| pmf)
        };
        gates.table(
            |leaf| keep(self.pass.leaf(self.classes, leaf)),
            |op, a, b| {
                if op == Op::Sum {
                    // The way back visits each pair twice more, and searches for its point.
                    self.pass.spend(a.len().saturating_mul(3 * b.len()))?;
                }
                keep(self.pass.join(self.circuit, op, a, b)?)
            },
        )
    }

    fn backward(
        &self,
        gates: Gates<'_>,
        table: &[Pmf<A::Mass>],
        slopes: Vec<A::Mass>,
        influences: &mut Vec<(NodeId, A::Mass)>,
    ) {
        let split = |op, slopes: Vec<A::Mass>, [a, b]: [usize; 2]| {
            // A gate follows its second input.
            let gate = (&table[b + 1], slopes.as_slice());
            [(&table[a], &table[b]), (&table[b], &table[a])].map(|(input, other)| {
                Some(match op {
                    Op::Choice(mover) => self.through_choice(mover, gate, input, other),
                    Op::Sum => self.through_sum(gate, input, other),
                })
            })
        };
        gates.descend(slopes, split, |leaf, at, slopes| {
            if self.pass.pinned(leaf.index as usize).is_none() {
                influences.push((leaf.node, self.at_leaf(leaf, &table[at], &slopes)));
            }
        });
    }

    /// The gate follows the input past a point exactly if the mover does not prefer the other.
    fn through_choice(
        &self,
        mover: Side,
        (gate, slopes): (&Pmf<A::Mass>, &[A::Mass]),
        input: &Pmf<A::Mass>,
        other: &Pmf<A::Mass>,
    ) -> Vec<A::Mass> {
        let semiring = self.pass.semiring;
        let mut result = vec![semiring.zero(); input.len() - 1];
        let (mut unseen, mut no_better) = (other.as_slice(), semiring.zero());
        for step in 0..slopes.len() {
            let step = if mover == Side::Max { step } else { slopes.len() - 1 - step };
            let point = &gate[step].0;
            let below = unseen.partition_point(|entry| entry.0 <= *point);
            let (below, above) = unseen.split_at(below);
            let seen;
            (seen, unseen) = if mover == Side::Max { (below, above) } else { (above, below) };
            seen.iter().for_each(|(_, mass)| semiring.add(&mut no_better, mass));
            let from = input.partition_point(|entry| entry.0 <= *point).checked_sub(1);
            if let Some(slope) = from.and_then(|from| result.get_mut(from)) {
                semiring.add_product(slope, &slopes[step], &no_better);
            }
        }
        result
    }

    fn through_sum(
        &self,
        (gate, slopes): (&Pmf<A::Mass>, &[A::Mass]),
        input: &Pmf<A::Mass>,
        other: &Pmf<A::Mass>,
    ) -> Vec<A::Mass> {
        let semiring = self.pass.semiring;
        let heights = self.heights(slopes);
        let mut result = vec![semiring.zero(); input.len() - 1];
        for (offset, mass) in other {
            let height = |(point, _): &(IBig, _)| {
                let sum = point + offset;
                &heights[gate.partition_point(|entry| entry.0 < sum)]
            };
            let mut from = height(&input[0]);
            for (slope, to) in result.iter_mut().zip(input[1..].iter().map(height)) {
                semiring.add_product(slope, &semiring.minus(to.clone(), from), mass);
                from = to;
            }
        }
        result
    }

    /// The mass of failure if the leaf is wrong, less that if it is right.
    fn at_leaf(&self, leaf: &Leaf, pmf: &Pmf<A::Mass>, slopes: &[A::Mass]) -> A::Mass {
        let (semiring, class) = (self.pass.semiring, &self.classes[leaf.class as usize]);
        let (index, whole) = (leaf.index as usize, class.total_weight());
        let index_of = |point: &IBig| pmf.partition_point(|entry| entry.0 < *point);
        // Heights are taken from the true point outward, so that nothing cancels.
        let home = index_of(&class.truth);
        let (above, below) =
            (self.heights(&slopes[home..]), self.heights(slopes[..home].iter().rev()));
        let mut influence = semiring.zero();
        for (point, weight) in &class.wrong {
            let rise = match index_of(point) {
                at if at < home => semiring.minus(semiring.zero(), &below[home - at]),
                at => above[at - home].clone(),
            };
            semiring.add_product(&mut influence, &semiring.fraction(index, weight, &whole), &rise);
        }
        influence
    }

    /// The sums of the first 0, 1, 2, … slopes.
    fn heights<'s>(&self, slopes: impl IntoIterator<Item = &'s A::Mass>) -> Vec<A::Mass>
    where
        A::Mass: 's,
    {
        let mut heights = vec![self.pass.semiring.zero()];
        for (at, slope) in slopes.into_iter().enumerate() {
            heights.push(self.pass.semiring.sum([&heights[at], slope]));
        }
        heights
    }
}
