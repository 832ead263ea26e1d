//! One pass up a circuit, which gives each gate its distribution (Lemma 1).

use dashu_int::IBig;
use mimav_core::work::{Meter, SizeLimit};
use mimav_core::{Scalar, Side};
use rustc_hash::FxHashMap;

use super::{Cumulative, Read, Semiring};
use crate::analysis::Analysis;
use crate::circuit::{Circuit, Gates, Leaf, LeafPoints, Op};
use crate::error::Result;

/// A probability mass function: every point that some error pattern leads to, in rising order, with
/// its mass, which may be 0.
pub(crate) type Pmf<M> = Vec<(IBig, M)>;

/// The index of the wrong value that a leaf is read as; `None` if it is read rightly.
pub(super) type Reading = Option<usize>;

/// What a pass over a tree computes with, and its limits.
pub(crate) struct Pass<'a, A> {
    pub(crate) semiring: &'a A,
    /// A step joins one pair of points.
    pub(crate) steps: Meter,
    /// The limit on the number of points of a sum.
    pub(super) support: SizeLimit,
    first_copies: &'a [u32],
    /// The shared leaves whose reading is fixed, each by the index of its first copy.
    pub(super) pins: Vec<(usize, Reading)>,
}

impl<S: Scalar> Analysis<'_, S> {
    /// The pass for one question. `instead` names what would serve past its limits.
    pub(crate) fn pass<'a, A>(&'a self, semiring: &'a A, instead: &'static str) -> Pass<'a, A> {
        let support =
            SizeLimit::new(self.support_limit as u64, "values of an AVG node").instead(instead);
        let (steps, first_copies) = (self.meter(instead), &*self.model.first_copies);
        Pass { semiring, steps, support, first_copies, pins: Vec::new() }
    }
}

impl<A: Semiring> Pass<'_, A> {
    pub(super) fn spend(&self, steps: usize) -> Result<()> {
        Ok(self.steps.spend(steps as u64)?)
    }

    /// How the leaf with this index is read, if it is pinned.
    #[inline]
    pub(super) fn pinned(&self, leaf: usize) -> Option<Reading> {
        let first = *self.first_copies.get(leaf)? as usize;
        self.pins.iter().find(|pin| pin.0 == first).map(|pin| pin.1)
    }

    /// The exact pmf of a subtree.
    pub(crate) fn pmf(&self, circuit: &Circuit, gates: Gates<'_>) -> Result<Pmf<A::Mass>> {
        gates.fold(
            |leaf| Ok(self.leaf(&circuit.classes, leaf)),
            |op, a, b| self.join(circuit, op, &a, &b),
        )
    }

    /// The pmf of a leaf.
    pub(super) fn leaf(&self, classes: &[LeafPoints], leaf: &Leaf) -> Pmf<A::Mass> {
        let (semiring, class) = (self.semiring, &classes[leaf.class as usize]);
        if class.wrong.iter().all(|(point, _)| *point == class.truth) {
            return vec![(class.truth.clone(), semiring.one())];
        }
        let (leaf, whole) = (leaf.index as usize, class.total_weight());
        let mass = |reading: Reading, share| match (self.pinned(leaf), reading) {
            (Some(pinned), _) if pinned == reading => semiring.one(),
            (Some(_), _) => semiring.zero(),
            (None, Some(_)) => semiring.leaf(leaf, Read::Wrongly, share, &whole),
            (None, None) => semiring.leaf(leaf, Read::Rightly, share, &whole),
        };
        let mut pmf = Vec::with_capacity(class.wrong.len() + 1);
        for (error, (point, weight)) in class.wrong.iter().enumerate() {
            pmf.push((point.clone(), mass(Some(error), weight)));
        }
        let at = pmf.partition_point(|(point, _)| *point < class.truth);
        pmf.insert(at, (class.truth.clone(), mass(None, &whole)));
        pmf.dedup_by(|next, kept| {
            let repeats = next.0 == kept.0;
            if repeats {
                semiring.add(&mut kept.1, &next.1);
            }
            repeats
        });
        pmf
    }

    /// The pmf of a gate from those of its inputs.
    pub(super) fn join(
        &self,
        circuit: &Circuit,
        op: Op,
        a: &Pmf<A::Mass>,
        b: &Pmf<A::Mass>,
    ) -> Result<Pmf<A::Mass>> {
        match op {
            Op::Choice(mover) => {
                self.spend((a.len() + b.len()) * circuit.step())?;
                Ok(choose(mover, a, b, self.semiring))
            }
            Op::Sum => {
                self.spend(a.len().saturating_mul(b.len() * circuit.step()))?;
                convolve(a, b, self.semiring, self.support)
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
