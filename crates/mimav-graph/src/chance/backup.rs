//! One node's value from those of its successors, with a bound on the rounding.

use std::ops::Index;

use mimav_core::Side;

use crate::error::GraphError;
use crate::graph::{Graph, Kind};
use crate::linear::Real;

/// Whether `side` likes `this` strictly better than `that`.
#[inline]
pub(super) fn prefers<T: Real>(side: Side, this: &T, that: &T) -> bool {
    if side == Side::Max { this > that } else { this < that }
}

/// A value moved in favour of `side`.
#[inline]
pub(super) fn shifted<T: Real>(value: &T, side: Side, by: f64) -> T {
    value.plus(&T::from_f64(if side == Side::Max { by } else { -by }))
}

/// How much better `this` is for `side` than `that`.
#[inline]
pub(super) fn lead<T: Real>(side: Side, this: &T, that: &T) -> f64 {
    if side == Side::Max { this.minus(that) } else { that.minus(this) }.to_f64()
}

/// The largest absolute value, or infinity if one is NaN.
pub(super) fn size<'a, T: Real + 'a>(values: impl IntoIterator<Item = &'a T>) -> f64 {
    widest(values.into_iter().map(|value| value.to_f64().abs()))
}

/// The largest gap, and at least 0. A NaN must not pass for a small one, and counts as infinite.
pub(super) fn widest(gaps: impl Iterator<Item = f64>) -> f64 {
    let (widest, has_nan) = gaps.fold((0.0, false), |(widest, has_nan), gap| {
        (if gap > widest { gap } else { widest }, has_nan | gap.is_nan())
    });
    if has_nan { f64::INFINITY } else { widest }
}

/// The value of a chance node as it was computed.
pub(super) struct Mean<T> {
    pub(super) value: T,
    /// How far that can be from the true mean, with room for adding this number to it.
    pub(super) rounding: f64,
    /// The least and the greatest successor, unless a reward is added to their mean.
    pub(super) range: Option<(T, T)>,
}

impl<T: Real> Mean<T> {
    /// A number that is at least as good for `side` as the true mean. It never passes the best
    /// successor, so bounds do not creep on a cycle where all values are equal.
    #[inline]
    pub(super) fn bound(self, side: Side) -> T {
        let bound = shifted(&self.value, side, self.rounding);
        match self.range.map(|(least, most)| if side == Side::Max { most } else { least }) {
            Some(best) if prefers(side, &bound, &best) => best,
            _ => bound,
        }
    }
}

impl<T> Graph<T> {
    pub(super) fn is_chance(&self, node: usize) -> bool {
        matches!(self.kinds[node], Kind::Uniform | Kind::SmallWeights | Kind::Transitions)
    }

    /// The same graph in another type of number.
    pub(super) fn map<U>(&self, convert: impl FnMut(&T) -> U) -> Graph<U> {
        Graph {
            arcs: self.arcs.clone(),
            kinds: self.kinds.clone(),
            offsets: self.offsets.clone(),
            numbers: self.numbers.iter().map(convert).collect(),
            small_weights: self.small_weights.clone(),
            needed: self.needed,
        }
    }
}

#[expect(private_bounds, reason = "none of these methods is public")]
impl<T: Real> Graph<T> {
    /// Appends the payoff or the weights of another graph's node, and returns where they begin.
    #[inline]
    pub(super) fn append_numbers(&mut self, other: &Self, node: usize) -> usize {
        let (numbers, small_weights) = (self.numbers.len(), self.small_weights.len());
        let (from, arcs) = (|| other.offsets[node] as usize, || other.arcs.span(node).len());
        match other.kinds[node] {
            Kind::SmallWeights => {
                self.small_weights.extend(&other.small_weights[from()..][..arcs()]);
                return small_weights;
            }
            Kind::Terminal | Kind::Transitions => {
                self.numbers.extend_from_slice(&other.numbers[from()..][..=arcs()]);
            }
            _ => {}
        }
        numbers
    }

    /// Adds a node like one of another graph, but with other targets.
    pub(super) fn push_like(
        &mut self,
        other: &Self,
        node: usize,
        targets: impl Iterator<Item = u32>,
    ) -> Result<u32, GraphError> {
        let offset = self.append_numbers(other, node);
        self.push(other.kinds[node], offset, targets)
    }

    /// A node's reward, unless it is 0.
    #[inline]
    pub(super) fn reward(&self, node: usize) -> Option<&T> {
        let reward = (self.kinds[node] == Kind::Transitions)
            .then(|| &self.numbers[self.offsets[node] as usize]);
        reward.filter(|reward| !reward.vanishes())
    }

    /// Shows each successor of a chance node with its weight, and returns the sum of the weights.
    #[inline(always)]
    pub(super) fn visit_outcomes(&self, node: usize, mut visit: impl FnMut(usize, &T)) -> T {
        let (targets, mut total) = (self.arcs.targets(node), T::ZERO);
        match self.kinds[node] {
            Kind::SmallWeights => {
                for (target, &weight) in
                    targets.zip(&self.small_weights[self.offsets[node] as usize..])
                {
                    let weight = T::from_f64(weight.into());
                    visit(target, &weight);
                    total.increase(&weight);
                }
            }
            Kind::Transitions => {
                for (target, weight) in
                    targets.zip(&self.numbers[self.offsets[node] as usize + 1..])
                {
                    visit(target, weight);
                    total.increase(weight);
                }
            }
            _ => {
                total = T::from_f64((targets.len() as u32).into());
                targets.for_each(|target| visit(target, &T::ONE));
            }
        }
        total
    }

    /// The mean at a chance node. It is formed from differences to the first successor, so equal
    /// values have exactly that mean, and close ones lose less to rounding.
    #[inline(always)]
    pub(super) fn mean(
        &self,
        node: usize,
        values: &(impl Index<usize, Output = T> + ?Sized),
    ) -> Mean<T> {
        let targets = self.arcs.target_ids(node);
        let first = &values[targets[0] as usize];
        let (mut sum, mut least, mut most) = (T::ZERO, first.clone(), first.clone());
        let total = self.visit_outcomes(node, |target, weight| {
            let value = &values[target];
            sum.accumulate(weight, &value.minus(first));
            if T::EPSILON > 0.0 {
                least = if *value < least { value.clone() } else { least.clone() };
                most = if *value > most { value.clone() } else { most.clone() };
            }
        });
        let (mut value, reward) = (first.plus(&sum.times(&T::ONE.over(&total))), self.reward(node));
        reward.inspect(|reward| value.increase(reward));
        if T::EPSILON == 0.0 {
            return Mean { value, rounding: 0.0, range: None };
        }
        let spread = (targets.len() + 2) as f64 * most.minus(&least).to_f64();
        let mut sums = least.to_f64().abs().max(most.to_f64().abs());
        reward.inspect(|reward| sums = 2.0 * (sums + reward.to_f64().abs()));
        let rounding = T::EPSILON * (spread + sums) + f64::MIN_POSITIVE;
        Mean { value, rounding, range: reward.is_none().then_some((least, most)) }
    }

    /// The value of the successor that `side` likes best.
    #[inline(always)]
    pub(super) fn best(
        &self,
        node: usize,
        side: Side,
        values: &(impl Index<usize, Output = T> + ?Sized),
    ) -> T {
        let targets = self.arcs.target_ids(node);
        let better = |best: T, &target: &u32| match &values[target as usize] {
            value if prefers(side, value, &best) => value.clone(),
            _ => best,
        };
        targets[1..].iter().fold(values[targets[0] as usize].clone(), better)
    }

    /// The index of the first arc to the best successor among those that are `allowed`.
    #[inline]
    pub(super) fn best_arc(
        &self,
        node: usize,
        side: Side,
        values: &[T],
        allowed: impl Fn(usize) -> bool,
    ) -> Option<u32> {
        let arcs = (0..).zip(self.arcs.targets(node)).filter(|&(_, target)| allowed(target));
        let best =
            arcs.reduce(
                |best, arc| if prefers(side, &values[arc.1], &values[best.1]) { arc } else { best },
            );
        best.map(|(index, _)| index)
    }
}
