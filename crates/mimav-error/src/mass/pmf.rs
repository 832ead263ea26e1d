//! The distribution of a gate over all its points (Lemma 1).

use dashu_int::IBig;
use mimav_core::work::{Meter, SizeLimit};
use mimav_core::{Scalar, Side};
use rustc_hash::FxHashMap;

use super::{Cumulative, Pins, Semiring};
use crate::analysis::Analysis;
use crate::circuit::{Circuit, Gates, Leaf, LeafPoints, Op};
use crate::error::Result;

/// A probability mass function: every point that some error pattern leads to, in rising order, with
/// its mass, which may be 0.
pub(crate) type Pmf<M> = Vec<(IBig, M)>;

/// The limits on the pmfs of one question.
pub(crate) struct PmfLimits {
    /// A step joins one pair of points.
    pub(crate) steps: Meter,
    /// On the number of points of a sum.
    pub(super) support: SizeLimit,
}

impl PmfLimits {
    pub(super) fn spend(&self, steps: usize) -> Result<()> {
        Ok(self.steps.spend(steps as u64)?)
    }
}

impl<S: Scalar> Analysis<'_, S> {
    /// The limits for one question. `instead` names what would serve past them.
    pub(crate) fn pmf_limits(&self, instead: &'static str) -> PmfLimits {
        let support = SizeLimit::new(self.support_limit as u64, "values of an AVG node");
        PmfLimits { steps: self.meter(instead), support: support.instead(instead) }
    }
}

impl LeafPoints {
    /// The sum of the weights of the wrong points.
    pub(crate) fn whole(&self) -> IBig {
        self.wrong.iter().map(|(_, weight)| weight).sum()
    }

    pub(crate) fn pmf<A: Semiring>(
        &self,
        semiring: &A,
        leaf: &Leaf,
        pins: Pins<'_>,
    ) -> Pmf<A::Mass> {
        if self.wrong.iter().all(|(point, _)| *point == self.truth) {
            return vec![(self.truth.clone(), semiring.one())];
        }
        let (leaf, whole) = (leaf.index as usize, self.whole());
        let mut pmf = Vec::with_capacity(self.wrong.len() + 1);
        let mass = |error, weight| pins.mass(semiring, (leaf, error), weight, &whole);
        pmf.extend(
            self.wrong
                .iter()
                .enumerate()
                .map(|(error, (at, w))| (at.clone(), mass(Some(error), w))),
        );
        let at = pmf.partition_point(|(point, _)| *point < self.truth);
        pmf.insert(at, (self.truth.clone(), mass(None, &whole)));
        pmf.dedup_by(|next, kept| {
            let repeats = next.0 == kept.0;
            if repeats {
                semiring.add(&mut kept.1, &next.1);
            }
            repeats
        });
        pmf
    }
}

impl Circuit {
    /// The exact pmf of a subtree.
    pub(crate) fn pmf<A: Semiring>(
        &self,
        gates: Gates<'_>,
        semiring: &A,
        limits: &PmfLimits,
        pins: Pins<'_>,
    ) -> Result<Pmf<A::Mass>> {
        gates.fold(
            |leaf| Ok(self.classes[leaf.class as usize].pmf(semiring, leaf, pins)),
            |op, a, b| self.join(op, &a, &b, semiring, limits),
        )
    }

    /// The pmf of a gate from those of its inputs.
    pub(crate) fn join<A: Semiring>(
        &self,
        op: Op,
        a: &Pmf<A::Mass>,
        b: &Pmf<A::Mass>,
        semiring: &A,
        limits: &PmfLimits,
    ) -> Result<Pmf<A::Mass>> {
        match op {
            Op::Choice(mover) => {
                limits.spend((a.len() + b.len()) * self.step())?;
                Ok(choose(mover, a, b, semiring))
            }
            Op::Sum => {
                limits.spend(a.len().saturating_mul(b.len() * self.step()))?;
                convolve(a, b, semiring, limits.support)
            }
        }
    }
}

/// The pmf of the better of two independent inputs.
fn choose<A: Semiring>(
    mover: Side,
    a: &[(IBig, A::Mass)],
    b: &[(IBig, A::Mass)],
    semiring: &A,
) -> Pmf<A::Mass> {
    let mut pmf = Vec::with_capacity(a.len() + b.len());
    let (mut cumulative, _) = Cumulative::start(semiring, semiring.zero(), semiring.zero());
    let (mut unseen, mut begun) = ([a, b], [false; 2]);
    let is_max = mover == Side::Max;
    loop {
        let heads = unseen.map(|unseen| if is_max { unseen.first() } else { unseen.last() });
        let points = heads.iter().flatten().map(|(point, _)| point);
        let Some(point) = (if is_max { points.min() } else { points.max() }) else { break };
        let masses = heads.map(|head| head.filter(|head| head.0 == *point).map(|head| &head.1));
        for input in (0..2).filter(|&input| masses[input].is_some()) {
            _ = if is_max {
                unseen[input].split_off_first()
            } else {
                unseen[input].split_off_last()
            };
            begun[input] = true;
        }
        let mass = cumulative.step(semiring, masses);
        if begun == [true; 2] {
            pmf.push((point.clone(), mass));
        }
    }
    if !is_max {
        pmf.reverse();
    }
    pmf
}

/// The pmf of the sum of two independent inputs.
fn convolve<A: Semiring>(
    a: &[(IBig, A::Mass)],
    b: &[(IBig, A::Mass)],
    semiring: &A,
    support: SizeLimit,
) -> Result<Pmf<A::Mass>> {
    let mut sums: FxHashMap<IBig, A::Mass> = FxHashMap::default();
    for (here, first) in a {
        for (there, second) in b {
            let mass = semiring.mul(first, second);
            sums.entry(here + there).and_modify(|sum| semiring.add(sum, &mass)).or_insert(mass);
        }
        support.check(sums.len() as u64)?;
    }
    let mut pmf: Vec<_> = sums.into_iter().collect();
    pmf.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    Ok(pmf)
}
