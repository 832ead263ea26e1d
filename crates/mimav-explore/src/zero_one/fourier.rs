//! The gain in `f64` for any branching factor.
//!
//! A deal of p ones is a deal of independent leaves, each 1 with chance p/n, that happens to have
//! p ones. With independent leaves the children are independent too, so the distribution function
//! of their maximum is a power. A discrete Fourier inversion then imposes the total. Every
//! transform is centred on its mean, which keeps the phases small and so accurate.

use std::f64::consts::{PI, TAU};

use mimav_core::BadSetting;
use mimav_core::work::SizeLimit;
use num_complex::Complex64;
use num_traits::Zero;

use super::ZeroOneModel;
use super::window::{Window, sum};
use crate::error::{ExploreError, Result};

const WINDOW: SizeLimit = SizeLimit::new(1 << 23, "likely counts of ones under one child");
const WORK: SizeLimit =
    SizeLimit::new(1 << 32, "complex products for a gain with more than two children");
/// A sine is worked out afresh once in this many counts; rotations fill in the others.
const BLOCK: usize = 128;

/// The limit of the [gain](ZeroOneModel::exploration_gain) in ever deeper trees with this `share`
/// of ones (α), when the exploration comes `height` moves before the end.
///
/// In a binary tree it is α(1 − α) at height 1 (Mutchler's Result 14). It falls to 0 as the height
/// grows, and so does the gain at any fixed level (Result 12, Conjecture 13).
///
/// ```
/// assert!((mimav_explore::limiting_gain(2, 1, 0.3)? - 0.21).abs() < 1e-15);
/// # Ok::<(), mimav_explore::ExploreError>(())
/// ```
///
/// # Errors
/// If the branching factor is below 2, the height is 0, the share is not a probability, or a child
/// is too large. Up to 2^39 leaves a child, none is.
pub fn limiting_gain(branching: u32, height: u32, share: f64) -> Result<f64> {
    if branching < 2 {
        return Err(ExploreError::BadBranching(branching));
    }
    BadSetting::probability("the share of ones", share)?;
    let size = height.checked_sub(1).and_then(|below| u64::from(branching).checked_pow(below));
    let size = size.filter(|&size| size <= 1 << 53).ok_or_else(|| {
        BadSetting::new("the height", height, "positive, with at most 2^53 leaves a child")
    })?;
    let centre = (size as f64 * share).round();
    let offset = libm::fma(size as f64, share, -centre);
    let leaf = Leaf { ones: share, zeros: 1.0 - share };
    let children = Children::new(branching, size, leaf, (centre as u64, offset))?;
    Ok((children.lead(0.0, 0).re - offset) / size as f64)
}

/// The gain of a model that has both ones and zeros.
pub(super) fn gain(model: &ZeroOneModel, child: u64) -> Result<f64> {
    let leaf = Leaf { ones: model.ones as f64, zeros: model.zeros() as f64 };
    let (scaled_mean, n) = (u128::from(child) * u128::from(model.ones), u128::from(model.leaves));
    let centre = (scaled_mean + n / 2) / n;
    let offset = scaled_mean.wrapping_sub(centre * n).cast_signed() as f64 / n as f64;
    let children = Children::new(model.branching, child, leaf, (centre as u64, offset))?;
    let outside = model.leaves - child * u64::from(model.branching);
    let least_best = model.ones.saturating_sub(outside).div_ceil(model.branching.into());

    // Totals that differ from p by a multiple of the period pass for p, but are too rare to matter.
    // An odd period pairs each angle but 0 with its conjugate.
    let angles = (4.2 * leaf.deviation(model.leaves)) as u64 + 24;
    let period = (2 * angles + 1) as f64;
    // The leaves outside damp high frequencies by at least exp(−2 (σ θ / π)²).
    let undamped = PI * 4.8 / leaf.deviation(outside) * period / TAU;
    let angles = angles.min(undamped as u64);
    let products = f64::from(2 * model.branching.ilog2());
    WORK.check(
        (angles as f64 * products * (children.window.probabilities.len() + 256) as f64) as u64,
    )?;

    let invert = |transform: &dyn Fn(f64) -> Complex64| {
        let others = (1..=angles).map(|index| transform(TAU * index as f64 / period).re);
        transform(0.0).re + 2.0 * sum(others)
    };
    let lead = invert(&|angle| children.lead(angle, least_best) * leaf.transform(outside, angle));
    let chance = invert(&|angle| leaf.transform(model.leaves, angle));
    Ok((lead / chance - offset) / child as f64)
}

/// The odds of an independent leaf.
#[derive(Clone, Copy)]
struct Leaf {
    ones: f64,
    zeros: f64,
}

impl Leaf {
    fn chances(self) -> (f64, f64) {
        (self.ones / (self.ones + self.zeros), self.zeros / (self.ones + self.zeros))
    }

    /// The standard deviation of the number of ones among `count` leaves.
    fn deviation(self, count: u64) -> f64 {
        let (one, zero) = self.chances();
        (count as f64 * one * zero).sqrt()
    }

    /// E exp(iθ (X − E X)), where X counts the ones among `count` leaves.
    fn transform(self, count: u64, angle: f64) -> Complex64 {
        let ((one, zero), count) = (self.chances(), count as f64);
        let real = one * libm::cos(zero * angle) + zero * libm::cos(one * angle);
        let imaginary = one * sine_defect(zero * angle) - zero * sine_defect(one * angle);
        let log_norm = libm::log1p(-4.0 * one * zero * libm::sin(angle / 2.0).powi(2)) / 2.0;
        rotation(count * libm::atan2(imaginary, real)) * libm::exp(count * log_norm)
    }
}

/// The children of the explored node, with independent leaves.
struct Children {
    branching: u32,
    size: u64,
    leaf: Leaf,
    /// The whole number nearest to a child's mean number of ones.
    centre: u64,
    /// That mean less the centre.
    offset: f64,
    window: Window,
}

impl Children {
    fn new(branching: u32, size: u64, leaf: Leaf, (centre, offset): (u64, f64)) -> Result<Self> {
        WINDOW.check((20.0 * leaf.deviation(size)) as u64)?;
        let window = Window::around(centre, (0, size), 1e-16 / f64::from(branching), |ones| {
            ((size - ones) as f64 * leaf.ones) / ((ones + 1) as f64 * leaf.zeros)
        });
        Ok(Self { branching, size, leaf, centre, offset, window })
    }

    /// E (M − centre) exp(iθ (X − E X)), where the best child has M ones and all together have X.
    /// Events with M below `least_best` may be miscounted, since the inversion removes them.
    ///
    /// It adds up P(M > t) from the centre up, less P(M ≤ t) below it. Each comes from its own
    /// tail, so no small chance is the difference of two large ones.
    fn lead(&self, angle: f64, least_best: u64) -> Complex64 {
        let (lower, upper) =
            self.window.probabilities.split_at((self.centre - self.window.first) as usize);
        let mut lead = Complex64::zero();
        if least_best < self.centre {
            self.running_sums(lower.iter(), -(lower.len() as f64), 1.0, angle, |heads| {
                lead -= heads.iter().map(|head| head.powu(self.branching)).sum::<Complex64>();
            });
        }
        // With w the transform of a child and d that of its tail, w^k − (w − d)^k is built up by
        // squaring, from powers of w that are each accurate by themselves.
        let whole = self.leaf.transform(self.size, angle);
        let power = |children: u32| self.leaf.transform(self.size * u64::from(children), angle);
        let ladder: Vec<_> = (0..self.branching.ilog2())
            .rev()
            .map(|bit| self.branching >> bit)
            .map(|next| (power(next / 2) * 2.0, (next % 2 == 1).then(|| power(next - 1))))
            .collect();
        let (beyond, mut excess) = (&upper[1..], Vec::with_capacity(BLOCK));
        self.running_sums(beyond.iter().rev(), beyond.len() as f64, -1.0, angle, |tails| {
            tails.clone_into(&mut excess);
            for &(twice, even) in &ladder {
                excess.iter_mut().for_each(|excess| *excess *= twice - *excess);
                if let Some(even) = even {
                    let pairs = excess.iter_mut().zip(tails);
                    pairs.for_each(|(excess, tail)| {
                        *excess = even * tail + *excess * (whole - tail);
                    });
                }
            }
            lead += excess.iter().sum::<Complex64>();
        });
        lead
    }

    /// The running sums of the transform of some probabilities, a block at a time so that the
    /// loops over them vectorise. The first is for a count that lies `start` above the centre, and
    /// each next one lies `step` further.
    fn running_sums<'a>(
        &self,
        mut probabilities: impl ExactSizeIterator<Item = &'a f64>,
        start: f64,
        step: f64,
        angle: f64,
        mut visit: impl FnMut(&[Complex64]),
    ) {
        let turns = (0..BLOCK.min(probabilities.len())).map(|i| rotation(angle * step * i as f64));
        let (turns, mut sums): (Vec<_>, _) = (turns.collect(), [Complex64::zero(); BLOCK]);
        let mut total = Complex64::zero();
        for first in (0..probabilities.len()).step_by(BLOCK) {
            let base = rotation(angle * (start + step * first as f64 - self.offset));
            let sums = &mut sums[..BLOCK.min(probabilities.len())];
            for ((sum, turn), probability) in sums.iter_mut().zip(&turns).zip(&mut probabilities) {
                total += base * turn * probability;
                *sum = total;
            }
            visit(sums);
        }
    }
}

fn rotation(angle: f64) -> Complex64 {
    let (sine, cosine) = libm::sincos(angle);
    Complex64::new(cosine, sine)
}

/// sin x − x, with all its digits near 0.
fn sine_defect(x: f64) -> f64 {
    if x.abs() > 0.5 {
        return libm::sin(x) - x;
    }
    x * (1..=8).rev().fold(0.0, |inner, k| -x * x / f64::from(2 * k * (2 * k + 1)) * (1.0 + inner))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Binary trees are the only large ones with a second method to compare with.
    #[test]
    fn agrees_with_the_binary_formulas_in_large_trees() {
        for (depth, level) in [(18, 1), (24, 2), (24, 9), (30, 4), (40, 20), (60, 45)] {
            let model = ZeroOneModel::new(1 << depth, (1 << depth) / 3).unwrap();
            let found = gain(&model, 1 << (depth - level)).unwrap();
            let error = found / model.exploration_gain::<f64>(level).unwrap() - 1.0;
            assert!(error.abs() < 1e-13, "depth {depth}, level {level}: {error:e}");
        }
    }
}
