//! The derivative of an event's failure in each leaf's error rate, by one backward pass.
//!
//! This is reverse-mode differentiation. Each gate passes its *slopes* down to its inputs:
//! how the mass of failure changes as the gate moves from each
//! of its points to the next. Through MAX and MIN they are only multiplied, so a tiny influence
//! keeps its digits beside a large probability.

use std::borrow::Cow;

use dashu_int::IBig;
use mimav_core::{Scalar, Side};
use mimav_tree::NodeId;

use super::{Argmax, Conditions, Outcome, Pins, Pmf, PmfLimits, Question, Ratios, Ring};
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
        semiring: &A,
        limits: &PmfLimits,
        shared: &Conditions<'_>,
    ) -> Result<Ratios<NodeId, A::Mass>> {
        let mut single = shared.mix(semiring, &|pins| self.given(semiring, limits, pins))?;
        if shared.is_empty() {
            return Ok(single);
        }
        let failure = |pins: Pins<'_>| {
            self.0
                .given(semiring, limits, pins)
                .map(|mut sides| (sides.entries.remove(1).1, sides.total))
        };
        let others = shared.influences(semiring, &failure)?;
        single.entries.iter_mut().for_each(|(_, mass)| *mass = semiring.mul(mass, &others.total));
        let rescaled = |(leaf, mass)| (leaf, semiring.mul(&mass, &single.total));
        single.entries.extend(others.entries.into_iter().map(rescaled));
        single.entries.sort_by_key(|entry| entry.0);
        Ok(Ratios { total: semiring.mul(&single.total, &others.total), ..single })
    }

    /// The influences of the leaves that are not pinned.
    fn given<A: Ring>(
        &self,
        semiring: &A,
        limits: &PmfLimits,
        pins: Pins<'_>,
    ) -> Result<Ratios<NodeId, A::Mass>> {
        let Outcome { analysis, claim } = &self.0;
        let mut entries = Vec::new();
        let total = match claim {
            Claim::Value(interval) => {
                let circuit = analysis.circuit()?;
                let mut firsts: Vec<_> = interval
                    .thresholds
                    .iter()
                    .map(|threshold| circuit.first_above(threshold))
                    .collect();
                let pass = Pass {
                    classes: classes_for(circuit, &mut firsts),
                    circuit,
                    semiring,
                    limits,
                    pins,
                };
                let table = pass.forward(circuit.whole())?;
                let top = &table[circuit.whole().top()];
                let slopes = failure_slopes(top, interval, &firsts, semiring);
                pass.backward(circuit.whole(), &table, slopes, &mut entries);
                semiring.sum(top.iter().map(|(_, mass)| mass))
            }
            Claim::Move(decision) => {
                let circuit = &decision.circuit;
                let pass = Pass {
                    classes: Cow::Borrowed(&circuit.classes),
                    circuit,
                    semiring,
                    limits,
                    pins,
                };
                let tables = circuit.subtrees().map(|gates| pass.forward(gates));
                let tables = tables.collect::<Result<Vec<_>>>()?;
                let tops = tables.iter().filter_map(|table| table.last());
                let argmax = Argmax::new(decision, tops, semiring, limits)?;
                for ((gates, table), slopes) in circuit.subtrees().zip(&tables).zip(argmax.slopes())
                {
                    pass.backward(gates, table, slopes, &mut entries);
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

fn failure_slopes<S: Scalar, A: Ring>(
    top: &Pmf<A::Mass>,
    interval: &Interval<S>,
    firsts: &[IBig],
    semiring: &A,
) -> Vec<A::Mass> {
    let fails =
        |point| i8::from(firsts.partition_point(|first| first <= point) != interval.inside());
    let slope = |[from, to]: &'_ [_; 2]| semiring.integer(&IBig::from(*to - *from));
    top.iter()
        .map(|(point, _)| fails(point))
        .collect::<Vec<_>>()
        .array_windows()
        .map(slope)
        .collect()
}

struct Pass<'a, A> {
    circuit: &'a Circuit,
    classes: Cow<'a, [LeafPoints]>,
    semiring: &'a A,
    limits: &'a PmfLimits,
    pins: Pins<'a>,
}

impl<A: Ring> Pass<'_, A> {
    fn forward(&self, gates: Gates<'_>) -> Result<Vec<Pmf<A::Mass>>> {
        let keep = |mut pmf: Pmf<A::Mass>| {
            pmf.shrink_to_fit();
            self.limits.spend(pmf.len() * KEPT_POINT * self.circuit.step()).map(|()| pmf)
        };
        gates.table(
            |leaf| keep(self.classes[leaf.class as usize].pmf(self.semiring, leaf, self.pins)),
            |op, a, b| {
                // The way back visits each pair of a sum twice more, and searches for its point.
                self.limits.spend(if op == Op::Sum {
                    a.len().saturating_mul(3 * b.len())
                } else {
                    0
                })?;
                keep(self.circuit.join(op, a, b, self.semiring, self.limits)?)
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
            if self.pins.reading(leaf.index as usize).is_none() {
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
        let semiring = self.semiring;
        let mut result = vec![semiring.zero(); input.len() - 1];
        let (mut unseen, mut yielding) = (other.as_slice(), semiring.zero());
        for step in 0..slopes.len() {
            let step = if mover == Side::Max { step } else { slopes.len() - 1 - step };
            let point = &gate[step].0;
            let below = unseen.partition_point(|entry| entry.0 <= *point);
            let (below, above) = unseen.split_at(below);
            let seen;
            (seen, unseen) = if mover == Side::Max { (below, above) } else { (above, below) };
            seen.iter().for_each(|(_, mass)| semiring.add(&mut yielding, mass));
            let from = input.partition_point(|entry| entry.0 <= *point).checked_sub(1);
            if let Some(slope) = from.and_then(|from| result.get_mut(from)) {
                semiring.add(slope, &semiring.mul(&slopes[step], &yielding));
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
        let semiring = self.semiring;
        let heights = self.heights(slopes);
        let mut result = vec![semiring.zero(); input.len() - 1];
        for (offset, mass) in other {
            let height = |(point, _): &(IBig, _)| {
                let sum = point + offset;
                &heights[gate.partition_point(|entry| entry.0 < sum)]
            };
            let mut from = height(&input[0]);
            for (slope, to) in result.iter_mut().zip(input[1..].iter().map(height)) {
                semiring.add(slope, &semiring.mul(&self.rise(from, to), mass));
                from = to;
            }
        }
        result
    }

    /// The mass of failure if the leaf is wrong, less that if it is right.
    fn at_leaf(&self, leaf: &Leaf, pmf: &Pmf<A::Mass>, slopes: &[A::Mass]) -> A::Mass {
        let (semiring, class) = (self.semiring, &self.classes[leaf.class as usize]);
        let (index, whole) = (leaf.index as usize, class.whole());
        let index_of = |point: &IBig| pmf.partition_point(|entry| entry.0 < *point);
        // Heights are taken from the true point outward, so that nothing cancels.
        let home = index_of(&class.truth);
        let (above, below) =
            (self.heights(&slopes[home..]), self.heights(slopes[..home].iter().rev()));
        let mut influence = semiring.zero();
        for (point, weight) in &class.wrong {
            let rise = match index_of(point) {
                at if at < home => self.rise(&below[home - at], &semiring.zero()),
                at => above[at - home].clone(),
            };
            let mut share = semiring.right(index, weight, &whole);
            semiring.add(&mut share, &semiring.wrong(index, weight, &whole));
            semiring.add(&mut influence, &semiring.mul(&share, &rise));
        }
        influence
    }

    /// The sums of the first 0, 1, 2, … slopes.
    fn heights<'s>(&self, slopes: impl IntoIterator<Item = &'s A::Mass>) -> Vec<A::Mass>
    where
        A::Mass: 's,
    {
        let mut heights = vec![self.semiring.zero()];
        for (at, slope) in slopes.into_iter().enumerate() {
            heights.push(self.semiring.sum([&heights[at], slope]));
        }
        heights
    }

    fn rise(&self, from: &A::Mass, to: &A::Mass) -> A::Mass {
        let mut rise = to.clone();
        self.semiring.subtract(&mut rise, from);
        rise
    }
}
