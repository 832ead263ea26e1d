//! Turning a node's weights into probabilities.

use mimav_tree::Scalar;

pub(crate) fn total<'a, S: Scalar>(weights: impl IntoIterator<Item = &'a S>) -> S {
    let (mut total, one) = (S::zero(), S::one());
    weights.into_iter().for_each(|weight| total.add_product(weight, &one));
    total
}

/// Scales positive weights to a sum of 1. Floats that miss it only by rounding stay as they are,
/// so that scaling twice changes nothing.
pub(super) fn rescale<S: Scalar>(weights: &mut [S]) {
    let mut sum = total(&*weights);
    if !sum.is_plain() {
        let shrink = S::from_ratio(1, 1 << 40);
        weights.iter_mut().for_each(|weight| *weight *= &shrink);
        sum = total(&*weights);
    }
    if !is_one(&sum, rounding::<S>(weights.len())) {
        weights.iter_mut().for_each(|weight| *weight /= &sum);
    }
}

/// How far rounding alone can move a sum of probabilities.
pub(super) fn rounding<S: Scalar>(terms: usize) -> f64 {
    if S::EXACT { 0.0 } else { terms.saturating_sub(1) as f64 * f64::EPSILON }
}

pub(crate) fn is_one<S: Scalar>(sum: &S, tolerance: f64) -> bool {
    sum.is_one() || (tolerance > 0.0 && (sum.as_f64() - 1.0).abs() <= tolerance)
}

/// A wrong sum as its author would write it: 1.3, not 1.2999999999999998 or 13/10.
pub(crate) fn show_sum<S: Scalar>(sum: &S) -> String {
    match format!("{:.11e}", sum.as_f64()).parse::<f64>() {
        Ok(rounded) if rounded != 1.0 => rounded.display().to_string(),
        _ => mimav_tree::text::excerpt(&sum.display().to_string()),
    }
}
