//! Exact answers with a few shared leaves.
//!
//! Once every shared leaf is *pinned* to one reading, the other leaves are independent, and the
//! passes over a tree are right. The answer is their mixture over all readings.

use dashu_int::IBig;
use mimav_core::Scalar;
use mimav_core::work::SizeLimit;
use mimav_tree::NodeId;

use super::pmf::{Pass, Reading};
use super::semiring::{Ratios, Read, Ring, Semiring};
use crate::Analysis;
use crate::error::Result;

/// What a pass costs for each leaf, and to begin with.
const STEPS_PER_LEAF: u64 = 8;
const STEPS_PER_PASS: u64 = 64;

struct SharedLeaf {
    node: NodeId,
    /// The index of its first copy.
    index: usize,
    /// The weights of its wrong values, and their sum.
    weights: Vec<IBig>,
    whole: IBig,
}

impl SharedLeaf {
    fn share(&self, reading: Reading) -> &IBig {
        reading.map_or(&self.whole, |error| &self.weights[error])
    }

    fn mass<A: Semiring>(&self, semiring: &A, reading: Reading) -> A::Mass {
        let read = if reading.is_some() { Read::Wrongly } else { Read::Rightly };
        semiring.leaf(self.index, read, self.share(reading), &self.whole)
    }
}

/// The shared leaves that can err.
pub(crate) struct SharedLeaves(Vec<SharedLeaf>);

impl<S: Scalar> Analysis<'_, S> {
    /// The shared leaves, unless their readings take more than the `parts`th part of the work limit.
    pub(crate) fn shared_leaves(&self, parts: u64, instead: &'static str) -> Result<SharedLeaves> {
        let model = &self.model;
        let per_pass =
            STEPS_PER_PASS + STEPS_PER_LEAF * model.tree.descendants(model.top).len() as u64;
        let limit =
            SizeLimit::new(self.step_limit() / parts / per_pass, "readings of the shared leaves");
        let (mut leaves, mut readings) = (Vec::new(), 1_u64);
        for (node, index) in self.shared_errors() {
            let weights: Vec<_> = model.errors_of(index).map(|error| error.1.clone()).collect();
            readings = readings.saturating_mul(1 + weights.len() as u64);
            limit.instead(instead).check(readings)?;
            let whole = model.total_weight(index);
            leaves.push(SharedLeaf { node, index: model.first_copy(index), weights, whole });
        }
        Ok(SharedLeaves(leaves))
    }
}

/// What a pass finds while the shared leaves are pinned.
type Given<'a, A, T> = &'a dyn Fn(&Pass<'_, A>) -> Result<T>;

impl SharedLeaves {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The mixture of the answers for all readings.
    pub(super) fn mix<K, A: Ring>(
        &self,
        pass: &mut Pass<'_, A>,
        given: Given<'_, A, Ratios<K, A::Mass>>,
    ) -> Result<Ratios<K, A::Mass>> {
        if self.is_empty() {
            return given(pass);
        }
        let semiring = pass.semiring;
        let mut mixture = Ratios { entries: Vec::new(), total: semiring.zero() };
        while self.pin_next(&mut pass.pins) {
            let (mass, Ratios { entries, total }) = (self.mass(pass, None), given(pass)?);
            semiring.add_product(&mut mixture.total, &mass, &total);
            for (at, (key, part)) in entries.into_iter().enumerate() {
                match mixture.entries.get_mut(at) {
                    Some((_, sum)) => semiring.add_product(sum, &mass, &part),
                    None => mixture.entries.push((key, semiring.mul(&mass, &part))),
                }
            }
        }
        Ok(mixture)
    }

    /// The influence of each shared leaf. `outcome` gives the masses of success and of failure.
    pub(super) fn influences<A: Ring>(
        &self,
        pass: &mut Pass<'_, A>,
        outcome: Given<'_, A, Ratios<(), A::Mass>>,
    ) -> Result<Ratios<NodeId, A::Mass>> {
        let semiring = pass.semiring;
        // For each leaf, the mass of failure if it is right and if it is wrong.
        let mut sums = vec![[semiring.zero(), semiring.zero()]; self.0.len()];
        let mut total = semiring.zero();
        while self.pin_next(&mut pass.pins) {
            let outcome = outcome(pass)?;
            semiring.add_product(&mut total, &self.mass(pass, None), &outcome.total);
            for (at, (leaf, &(_, reading))) in self.0.iter().zip(&pass.pins).enumerate() {
                let share = semiring.fraction(leaf.index, leaf.share(reading), &leaf.whole);
                let mass = semiring.mul(&self.mass(pass, Some(at)), &share);
                let sum = &mut sums[at][usize::from(reading.is_some())];
                semiring.add_product(sum, &mass, &outcome.entries[1].1);
            }
        }
        let differences = sums.into_iter().map(|[right, wrong]| semiring.minus(wrong, &right));
        Ok(Ratios {
            entries: self.0.iter().map(|leaf| leaf.node).zip(differences).collect(),
            total,
        })
    }

    /// The mass of the pinned reading of all shared leaves but the one at `except`.
    fn mass<A: Semiring>(&self, pass: &Pass<'_, A>, except: Option<usize>) -> A::Mass {
        let others =
            self.0.iter().zip(&pass.pins).enumerate().filter(|(at, _)| Some(*at) != except);
        others.fold(pass.semiring.one(), |mass, (_, (leaf, pin))| {
            pass.semiring.mul(&mass, &leaf.mass(pass.semiring, pin.1))
        })
    }

    /// Pins the leaves to their first or next joint reading. After the last one it removes the
    /// pins, and returns `false`.
    fn pin_next(&self, pins: &mut Vec<(usize, Reading)>) -> bool {
        if pins.is_empty() {
            pins.extend(self.0.iter().map(|leaf| (leaf.index, None)));
            return !self.is_empty();
        }
        // Like an odometer, a leaf that is through its readings carries to the next.
        for ((_, reading), leaf) in pins.iter_mut().zip(&self.0) {
            let next = reading.map_or(0, |error| error + 1);
            *reading = (next < leaf.weights.len()).then_some(next);
            if reading.is_some() {
                return true;
            }
        }
        pins.clear();
        false
    }
}
