//! The mass between and beyond the thresholds of an event, in one linear pass.

use std::array;

use dashu_int::IBig;
use mimav_core::{Scalar, Side};

use super::{Cumulative, Pass, Pmf, Read, Semiring};
use crate::Analysis;
use crate::circuit::Circuit;
use crate::error::Result;
use crate::model::{COMMON_LIST, Interval, Threshold, WrongValues};

impl<S: Scalar> Analysis<'_, S> {
    /// The mass of each zone of an interval. `pmf_of` is asked for each topmost AVG node.
    pub(crate) fn zones<A: Semiring>(
        &self,
        interval: &Interval<S>,
        pass: &Pass<'_, A>,
        pmf_of: &dyn Fn(&Circuit) -> Result<Pmf<A::Mass>>,
    ) -> Result<Vec<A::Mass>> {
        Ok(match interval.thresholds.as_slice() {
            [] => vec![pass.semiring.one()],
            [_] => self.scan_zones::<A, 2>(&interval.thresholds, pass, pmf_of)?.into(),
            _ => self.scan_zones::<A, 3>(&interval.thresholds, pass, pmf_of)?.into(),
        })
    }

    fn scan_zones<A: Semiring, const N: usize>(
        &self,
        thresholds: &[Threshold<S>],
        pass: &Pass<'_, A>,
        pmf_of: &dyn Fn(&Circuit) -> Result<Pmf<A::Mass>>,
    ) -> Result<[A::Mass; N]> {
        let (semiring, thresholds) = (pass.semiring, &thresholds[..N - 1]);
        // Leaves with the common list and one error rate have few different sets of masses.
        let (common, is_uniform) = (&self.model.lists[COMMON_LIST], semiring.is_uniform());
        let mut known: Vec<Option<[A::Mass; N]>> = vec![None; (2 * common.values().len() + 1) * N];
        let leaf = |_, index, value: &S| {
            if let Some(reading) = pass.pinned(index) {
                let error = reading.and_then(|error| self.model.errors_of(index).nth(error));
                let zone = Interval::zone(thresholds, error.map_or(value, |error| &error.0));
                return array::from_fn(
                    |at| if at == zone { semiring.one() } else { semiring.zero() },
                );
            }
            let list = self.model.list_of(index);
            let masses = || leaf_zones(semiring, index, value, &self.model.lists[list], thresholds);
            if list != COMMON_LIST || !is_uniform {
                return masses();
            }
            let kind = common.rank(value) * N + Interval::zone(thresholds, value);
            known[kind].get_or_insert_with(masses).clone()
        };
        let chance = |node| {
            let circuit = self.circuit_below(node)?;
            let firsts: Vec<_> =
                thresholds.iter().map(|threshold| circuit.first_above(threshold)).collect();
            let mut zones = array::from_fn(|_| semiring.zero());
            for (point, mass) in pmf_of(&circuit)? {
                semiring.add(&mut zones[firsts.partition_point(|first| *first <= point)], &mass);
            }
            Ok(zones)
        };
        let join = |mover, a: &mut [A::Mass; N], b: [A::Mass; N]| match mover {
            Side::Max => choose(semiring, a, &b, array::from_fn(|zone| zone)),
            Side::Min => choose(semiring, a, &b, array::from_fn(|zone| N - 1 - zone)),
        };
        self.model.scan(leaf, chance, join, |_, _| {})
    }
}

/// Makes `a` the better of `a` and `b`, where `order` lists the zones from the mover's worst.
#[inline(always)]
fn choose<A: Semiring, const N: usize>(
    semiring: &A,
    a: &mut [A::Mass; N],
    b: &[A::Mass; N],
    order: [usize; N],
) {
    let (mut cumulative, worst) =
        Cumulative::start(semiring, a[order[0]].clone(), b[order[0]].clone());
    a[order[0]] = worst;
    for &zone in &order[1..] {
        a[zone] = cumulative.step(semiring, [Some(&a[zone]), Some(&b[zone])]);
    }
}

#[inline(never)]
fn leaf_zones<S: Scalar, A: Semiring, const N: usize>(
    semiring: &A,
    leaf: usize,
    truth: &S,
    list: &WrongValues<S>,
    thresholds: &[Threshold<S>],
) -> [A::Mass; N] {
    let mut shares = [IBig::ZERO; N];
    list.besides(truth)
        .for_each(|(value, weight)| shares[Interval::zone(thresholds, value)] += weight);
    let (home, whole) = (Interval::zone(thresholds, truth), shares.iter().sum::<IBig>());
    let mut masses = array::from_fn(|_| semiring.zero());
    if shares[home] == whole {
        masses[home] = semiring.one();
        return masses;
    }
    masses[home] = semiring.leaf(leaf, Read::Rightly, &whole, &whole);
    for (mass, share) in masses.iter_mut().zip(&shares).filter(|(_, share)| !share.is_zero()) {
        semiring.add(mass, &semiring.leaf(leaf, Read::Wrongly, share, &whole));
    }
    masses
}
