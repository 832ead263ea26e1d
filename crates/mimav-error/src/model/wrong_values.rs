//! What a wrong leaf is read as.

use dashu_int::IBig;
use mimav_core::integer::gcd;
use mimav_core::{Bounds, Fractions, Scalar, Side};
use mimav_tree::NodeId;

use crate::denominators::over_one_denominator;
use crate::error::{Result, at, require_size};

/// The values that a wrong leaf can be read as, with their weights: the paper's p_ℓ. Leaves share
/// a list, so each must skip its own true value in it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct WrongValues<S> {
    /// Distinct values in rising order, with positive weights.
    outcomes: Vec<(S, IBig)>,
}

impl<S: Scalar> WrongValues<S> {
    pub(super) const NONE: Self = Self { outcomes: Vec::new() };

    /// Both ends of the range, equally likely.
    pub(super) fn ends(range: &Bounds<S>) -> Self {
        let mut outcomes =
            vec![(range.low().clone(), IBig::ONE), (range.high().clone(), IBig::ONE)];
        outcomes.dedup();
        Self { outcomes }
    }

    /// Checks a user's values and weights. `leaf` is named if one is refused.
    pub(super) fn new(
        weighted: impl IntoIterator<Item = (S, S)>,
        leaf: Option<NodeId>,
        check_value: impl Fn(&S) -> Result<()>,
    ) -> Result<Self> {
        let (mut values, mut weights) = (Vec::new(), Vec::new());
        for (value, weight) in weighted {
            check_value(&value)?;
            require_size(|| format!("the weight{}", at(leaf)), &weight)?;
            if !weight.is_zero() {
                values.push(value);
                weights.push(Fractions::alone(&weight));
            }
        }
        let (weights, _) = over_one_denominator(&weights)?;
        let common = weights.iter().fold(IBig::ZERO, |common, weight| gcd(&common, weight));
        let mut outcomes: Vec<_> =
            values.into_iter().zip(weights).map(|(value, w)| (value, w / &common)).collect();
        outcomes.sort_by(|a, b| a.0.compare(&b.0));
        outcomes.dedup_by(|next, kept| {
            let repeats = next.0.compare(&kept.0).is_eq();
            if repeats {
                kept.1 += &next.1;
            }
            repeats
        });
        Ok(Self { outcomes })
    }

    pub(crate) fn values(&self) -> impl ExactSizeIterator<Item = &S> {
        self.outcomes.iter().map(|outcome| &outcome.0)
    }

    pub(crate) fn outcomes(&self) -> &[(S, IBig)] {
        &self.outcomes
    }

    /// The outcomes for a leaf with this true value.
    pub(crate) fn besides(&self, truth: &S) -> impl Iterator<Item = &(S, IBig)> {
        self.outcomes.iter().filter(move |outcome| outcome.0.compare(truth).is_ne())
    }

    /// The outcome that suits `side` best.
    pub(crate) fn best_for(&self, side: Side) -> Option<&S> {
        let outcome = if side == Side::Max { self.outcomes.last() } else { self.outcomes.first() };
        outcome.map(|outcome| &outcome.0)
    }

    /// Where a true value falls among the outcomes: 0 below the first, 1 on it, 2 between the first
    /// and the second, and so on. True values of the same rank have the same wrong values.
    #[inline]
    pub(crate) fn rank(&self, truth: &S) -> usize {
        let rank_at =
            |value: &S| usize::from(truth.exceeds(value)) + usize::from(!value.exceeds(truth));
        match self.outcomes.as_slice() {
            [low, high] => rank_at(&low.0) + rank_at(&high.0),
            outcomes => {
                let below = outcomes.partition_point(|outcome| truth.exceeds(&outcome.0));
                2 * below + outcomes.get(below).map_or(0, |outcome| rank_at(&outcome.0))
            }
        }
    }
}
