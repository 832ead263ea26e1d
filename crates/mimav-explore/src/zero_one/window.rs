//! The part of a one-peaked distribution that a float can see.

/// Probabilities of consecutive counts.
pub(super) struct Window {
    pub(super) first: u64,
    pub(super) probabilities: Vec<f64>,
}

impl Window {
    /// Walks out from `centre` within `least..=most`, until the weights fall below `negligible`
    /// times the first step in that direction. `ratio(i)` is P(i + 1) / P(i).
    ///
    /// Normalising at the end avoids factorials, whose logarithms would lose most of the digits.
    /// The first step sets the scale because the centre alone may carry nearly all the mass and
    /// none of the gain.
    pub(super) fn around(
        centre: u64,
        (least, most): (u64, u64),
        negligible: f64,
        ratio: impl Fn(u64) -> f64,
    ) -> Self {
        let mut weights = walk((least..centre).rev().map(|i| ratio(i).recip()), negligible);
        let first = centre - weights.len() as u64;
        weights.reverse();
        weights.push(1.0);
        weights.extend(walk((centre..most).map(ratio), negligible));
        let total = sum(weights.iter().copied());
        weights.iter_mut().for_each(|weight| *weight /= total);
        Self { first, probabilities: weights }
    }
}

fn walk(ratios: impl Iterator<Item = f64>, negligible: f64) -> Vec<f64> {
    let (mut weights, mut weight) = (Vec::new(), 1.0);
    for ratio in ratios {
        weight *= ratio;
        weights.push(weight);
        if weight <= negligible * f64::min(weights[0], 1.0) {
            break;
        }
    }
    weights
}

/// Kahan's sum, whose error does not grow with the number of terms.
pub(super) fn sum(terms: impl Iterator<Item = f64>) -> f64 {
    let add = |(total, lost): (f64, f64), term: f64| {
        let next = total + (term - lost);
        (next, (next - total) - (term - lost))
    };
    terms.fold((0.0, 0.0), add).0
}
