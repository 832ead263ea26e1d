//! Exact answers with a few shared leaves.
//!
//! Once every shared leaf is *pinned* to one reading, the other leaves are independent, and the
//! passes over a tree are right. The answer is their mixture over all readings.

use dashu_int::IBig;
use mimav_core::Scalar;
use mimav_core::work::SizeLimit;
use mimav_tree::NodeId;

use super::semiring::{Ratios, Ring, Semiring};
use crate::Analysis;
use crate::error::Result;

/// What a pass costs for each leaf, and to begin with.
const STEPS_PER_LEAF: u64 = 8;
const STEPS_PER_PASS: u64 = 64;

/// The index of the wrong value that a leaf is read as; `None` if it is read rightly.
type Reading = Option<usize>;

/// One reading of the shared leaves.
#[derive(Clone, Copy)]
pub(crate) struct Pins<'a> {
    first_copies: &'a [u32],
    /// By the index of the first copy.
    readings: &'a [(u32, Reading)],
}

impl Pins<'_> {
    pub(crate) const NONE: Self = Self { first_copies: &[], readings: &[] };

    /// How the leaf with this index is read, if it is pinned.
    #[inline]
    pub(super) fn reading(self, leaf: usize) -> Option<Reading> {
        let first = self.first_copies.get(leaf)?;
        self.readings.iter().find(|pin| pin.0 == *first).map(|pin| pin.1)
    }

    /// The mass of a leaf's reading, which has the part `share / whole` of the weights.
    pub(super) fn mass<A: Semiring>(
        self,
        semiring: &A,
        (leaf, reading): (usize, Reading),
        share: &IBig,
        whole: &IBig,
    ) -> A::Mass {
        match (self.reading(leaf), reading) {
            (Some(pinned), _) if pinned == reading => semiring.one(),
            (Some(_), _) => semiring.zero(),
            (None, Some(_)) => semiring.wrong(leaf, share, whole),
            (None, None) => semiring.right(leaf, share, whole),
        }
    }
}

struct SharedLeaf {
    node: NodeId,
    index: usize,
    /// Of its wrong values.
    weights: Vec<IBig>,
    whole: IBig,
}

impl SharedLeaf {
    fn share(&self, reading: Reading) -> &IBig {
        reading.map_or(&self.whole, |error| &self.weights[error])
    }

    fn mass<A: Semiring>(&self, semiring: &A, reading: Reading) -> A::Mass {
        Pins::NONE.mass(semiring, (self.index, reading), self.share(reading), &self.whole)
    }
}

/// The shared leaves that can err.
pub(crate) struct Conditions<'a> {
    first_copies: &'a [u32],
    leaves: Vec<SharedLeaf>,
}

impl<S: Scalar> Analysis<'_, S> {
    /// The shared leaves, unless their readings take more than the `parts`th part of the work limit.
    pub(crate) fn conditions(&self, parts: u64, instead: &'static str) -> Result<Conditions<'_>> {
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
            leaves.push(SharedLeaf {
                node,
                index: model.first_copy(index),
                whole: weights.iter().sum(),
                weights,
            });
        }
        Ok(Conditions { first_copies: &model.first_copies, leaves })
    }
}

/// A pass over the tree, given the pins.
type Pass<'a, T> = &'a dyn Fn(Pins<'_>) -> Result<T>;

impl Conditions<'_> {
    pub(super) fn is_empty(&self) -> bool {
        self.leaves.is_empty()
    }

    /// The mixture of the answers for all readings.
    pub(super) fn mix<K, A: Ring>(
        &self,
        semiring: &A,
        given: Pass<'_, Ratios<K, A::Mass>>,
    ) -> Result<Ratios<K, A::Mass>> {
        if self.is_empty() {
            return given(Pins::NONE);
        }
        let mut mixture = Ratios { entries: Vec::new(), total: semiring.zero() };
        self.each_reading(&mut |pins| {
            let (mass, Ratios { entries, total }) = (self.mass(semiring, pins, None), given(pins)?);
            semiring.add(&mut mixture.total, &semiring.mul(&mass, &total));
            for (at, (key, part)) in entries.into_iter().enumerate() {
                match mixture.entries.get_mut(at) {
                    Some((_, sum)) => semiring.add(sum, &semiring.mul(&mass, &part)),
                    None => mixture.entries.push((key, semiring.mul(&mass, &part))),
                }
            }
            Ok(())
        })?;
        Ok(mixture)
    }

    /// The influence of each shared leaf. `failure` gives the mass of failure, and the total.
    pub(super) fn influences<A: Ring>(
        &self,
        semiring: &A,
        failure: Pass<'_, (A::Mass, A::Mass)>,
    ) -> Result<Ratios<NodeId, A::Mass>> {
        // For each leaf, the mass of failure if it is right and if it is wrong.
        let mut sums = vec![[semiring.zero(), semiring.zero()]; self.leaves.len()];
        let mut total = semiring.zero();
        self.each_reading(&mut |pins| {
            let (failed, all) = failure(pins)?;
            semiring.add(&mut total, &semiring.mul(&self.mass(semiring, pins, None), &all));
            for (at, (leaf, &(_, reading))) in self.leaves.iter().zip(pins.readings).enumerate() {
                let mut given = semiring.right(leaf.index, leaf.share(reading), &leaf.whole);
                semiring
                    .add(&mut given, &semiring.wrong(leaf.index, leaf.share(reading), &leaf.whole));
                let mass = semiring.mul(&self.mass(semiring, pins, Some(at)), &given);
                semiring.add(
                    &mut sums[at][usize::from(reading.is_some())],
                    &semiring.mul(&mass, &failed),
                );
            }
            Ok(())
        })?;
        let difference = |(leaf, [right, mut wrong]): (&SharedLeaf, [A::Mass; 2])| {
            semiring.subtract(&mut wrong, &right);
            (leaf.node, wrong)
        };
        Ok(Ratios { entries: self.leaves.iter().zip(sums).map(difference).collect(), total })
    }

    /// The mass of a reading of all shared leaves but the one at `except`.
    fn mass<A: Semiring>(&self, semiring: &A, pins: Pins<'_>, except: Option<usize>) -> A::Mass {
        let others =
            self.leaves.iter().zip(pins.readings).enumerate().filter(|(at, _)| Some(*at) != except);
        others.fold(semiring.one(), |mass, (_, (leaf, pin))| {
            semiring.mul(&mass, &leaf.mass(semiring, pin.1))
        })
    }

    fn each_reading(&self, visit: &mut dyn FnMut(Pins<'_>) -> Result<()>) -> Result<()> {
        let mut readings: Vec<_> =
            self.leaves.iter().map(|leaf| (leaf.index as u32, None)).collect();
        loop {
            visit(Pins { first_copies: self.first_copies, readings: &readings })?;
            // Like an odometer, a leaf that is through its readings carries to the next.
            let advance = |((_, reading), leaf): (&mut (u32, Reading), &SharedLeaf)| {
                *reading = Some(reading.map_or(0, |error| error + 1))
                    .filter(|&next| next < leaf.weights.len());
                reading.is_some()
            };
            if !readings.iter_mut().zip(&self.leaves).any(advance) {
                return Ok(());
            }
        }
    }
}
