//! Turning a node's weights into probabilities.

use dashu_int::IBig;
use dashu_int::ops::BitTest;
use mimav_core::text::excerpt;
use mimav_core::work::{Meter, SizeLimit, TooLarge};
use mimav_core::{Scalar, integer};

use crate::error::ChainError;

/// The bits of each weight that do not count towards the limits below.
const FREE_BITS: u64 = 256;
/// This bounds the time, since the work of a node grows with the square of its weights' length.
const ONE_NODE: SizeLimit = SizeLimit::new(1 << 27, "bits for one node").instead("use f64");
/// This bounds the memory.
pub(crate) const ALL_NODES: SizeLimit =
    SizeLimit::new(1 << 30, "bits for all nodes").instead("use f64");

/// How far from 1 the probabilities of a graph may add up.
pub(crate) fn default_tolerance<S: Scalar>() -> f64 {
    if S::EXACT { 0.0 } else { 1e-9 }
}

/// Refuses a weight that is negative or not finite. `ends` names the two nodes of its arc.
#[inline]
pub(crate) fn check<S: Scalar>(
    weight: &S,
    ends: impl Fn() -> [String; 2],
) -> Result<(), ChainError> {
    if weight.is_plain() && (weight.is_zero() || !weight.is_negative()) {
        return Ok(());
    }
    let ([node, target], weight) = (ends(), excerpt(&weight.display().to_string()));
    Err(ChainError::Weight { node, target, weight })
}

/// Scales positive weights to a sum of 1, or returns their sum if it is too far from that.
pub(crate) fn normalise<S: Scalar>(
    weights: &mut [S],
    tolerance: f64,
    all_nodes: &Meter,
) -> Result<Option<String>, TooLarge> {
    let sum = total(weights, all_nodes)?;
    if weights.is_empty() || !is_one(&sum, tolerance.max(rounding::<S>(weights.len()))) {
        return Ok(Some(show_sum(&sum)));
    }
    rescale(weights);
    Ok(None)
}

/// The sum of a node's weights. Exact ones are counted on the meter, each as long as it is over
/// their common denominator, since scaling can make it so.
pub(crate) fn total<S: Scalar>(weights: &[S], all_nodes: &Meter) -> Result<S, TooLarge> {
    let (mut common, mut whole_bits, mut bits) = (IBig::ONE, 0, 0);
    for weight in weights.iter().filter_map(S::as_exact) {
        common = integer::lcm(common, &integer::to_dashu(weight.denom()));
        whole_bits = weight.numer().bits().saturating_sub(weight.denom().bits()).max(whole_bits);
        let each = (common.bit_len() as u64 + whole_bits).saturating_sub(FREE_BITS);
        bits = each.saturating_mul(weights.len() as u64);
        ONE_NODE.check(bits)?;
    }
    all_nodes.spend(bits)?;
    Ok(S::total(weights))
}

/// Scales positive weights to a sum of 1. Floats that miss it only by rounding stay as they are,
/// so that scaling twice changes nothing.
pub(super) fn rescale<S: Scalar>(weights: &mut [S]) {
    let mut sum = S::total(&*weights);
    if !sum.is_plain() {
        let shrink = S::from_ratio(1, 1 << 40);
        weights.iter_mut().for_each(|weight| *weight *= &shrink);
        sum = S::total(&*weights);
    }
    if !is_one(&sum, rounding::<S>(weights.len())) {
        weights.iter_mut().for_each(|weight| *weight = weight.divided_by(&sum));
    }
}

/// How far rounding alone can move a sum of probabilities.
fn rounding<S: Scalar>(terms: usize) -> f64 {
    if S::EXACT { 0.0 } else { terms.saturating_sub(1) as f64 * f64::EPSILON }
}

pub(crate) fn is_one<S: Scalar>(sum: &S, tolerance: f64) -> bool {
    sum.is_one() || (tolerance > 0.0 && (sum.as_f64() - 1.0).abs() <= tolerance)
}

/// A wrong sum as its author would write it: 1.3, not 1.2999999999999998 or 13/10.
pub(crate) fn show_sum<S: Scalar>(sum: &S) -> String {
    match format!("{:.11e}", sum.as_f64()).parse::<f64>() {
        Ok(rounded) if rounded != 1.0 => rounded.display().to_string(),
        _ => excerpt(&sum.display().to_string()),
    }
}

#[cfg(test)]
mod tests {
    use mimav_core::num_bigint::BigInt;
    use mimav_core::{Rational, ratio};

    use super::*;

    #[test]
    fn weights_count_as_long_as_they_are_over_their_common_denominator() {
        // The common denominator 15 · 2^300 has 304 bits, and the last weight adds 100 to it.
        let power = |bits: u32| BigInt::from(1) << bits;
        let weights: [Rational; 4] =
            [ratio(1, 3 * power(300)), ratio(1, 6), ratio(1, 5 * power(200)), ratio(power(100), 1)];
        let meter = Meter::new(ALL_NODES);
        total(&weights, &meter).unwrap();
        assert_eq!(meter.spent(), 4 * (404 - FREE_BITS));
    }
}
