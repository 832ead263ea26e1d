//! Finding the values of a component by sweeps, and proving them.
//!
//! A Gauss-Seidel sweep is a monotone function of the *feedback* nodes, which it reads before it
//! writes them. If some sweeps that round upward leave none of those above where it began, no policy
//! that leaves the component gets more. Likewise downward, for the one policy that is returned.

use super::anderson::Anderson;
use super::block::{Block, FEW, LARGEST};
use super::structure::close;
use super::tape::Tape;

/// The rounds of sweeps within which the error must shrink tenfold.
const PATIENCE: usize = 24;
/// The rounds in which most choices settle, before any extrapolation.
const WARM_UP: usize = 3;
/// An extrapolation can cost as much as a sweep, so a round that ends in one has two.
const SWEEPS_A_ROUND: usize = 2;
const MOST_PROOF_SWEEPS: usize = 64;

impl Block<'_> {
    /// Solves the `open` nodes, and returns the error. The values of the others are known.
    pub(super) fn solve_open(
        &self,
        open: &[bool],
        has_trap: bool,
        values: &mut [f64],
        picks: &mut [u32],
        (share, scale): (f64, f64),
    ) -> Option<f64> {
        let order: Vec<_> = (0..open.len()).filter(|&node| open[node]).collect();
        let mut is_feedback = vec![false; open.len()];
        for &node in &order {
            for &(target, _) in self.options[self.span(node)].iter().flat_map(|o| self.arcs(o)) {
                is_feedback[target as usize] |= target as usize > node;
            }
        }
        let feedback: Vec<_> = order.iter().copied().filter(|&node| is_feedback[node]).collect();
        if !self.is_wide && feedback.len() > FEW.max(order.len() / 4) {
            return None;
        } else if self.is_wide && has_trap && self.options.iter().any(|option| option.reward < 0.0)
        {
            // From above, going round in circles would look best until its costs have added up.
            order.iter().for_each(|&node| values[node] -= scale * order.len() as f64);
        }
        self.converge(&order, &feedback, values, share / 64.0, scale)?;
        let size = order.iter().fold(scale, |size, &node| size.max(values[node].abs()));
        let (margin, rounding) = (share * size, self.rounding(2.0 * size));
        if has_trap {
            self.pick_with_progress(open, values, picks, margin / 256.0)?;
        }
        let (mut upper, mut lower) = (values.to_vec(), values.to_vec());
        // A margin that grows with the value leaves each reward on the way a share of it to spare.
        let room = |value: f64| (margin + 7.0 * share * value.abs()) / 8.0;
        for &node in &feedback {
            (upper[node], lower[node]) =
                (values[node] + room(values[node]), values[node] - room(values[node]));
        }
        for sweep in 0..MOST_PROOF_SWEEPS {
            let mut error = 0.0;
            for &node in &order {
                if sweep == 0 && !has_trap {
                    picks[node] = self.first_best(node, values);
                }
                upper[node] = self.best(node, &upper) + rounding;
                lower[node] = self.worth(&self.options[picks[node] as usize], &lower) - rounding;
                error = if upper[node] - lower[node] <= error {
                    error
                } else {
                    upper[node] - lower[node]
                };
                values[node] = if is_feedback[node] {
                    values[node]
                } else {
                    values[node].max(lower[node]).min(upper[node])
                };
            }
            if feedback.iter().all(|&node| {
                upper[node] <= values[node] + room(values[node])
                    && lower[node] >= values[node] - room(values[node])
            }) {
                feedback.iter().for_each(|&node| {
                    values[node] = values[node].max(lower[node]).min(upper[node]);
                });
                return (size < LARGEST).then_some(error);
            }
        }
        None
    }

    /// Sweeps until the feedback nodes move by no more than a share of the scale or of their values.
    fn converge(
        &self,
        order: &[usize],
        feedback: &[usize],
        values: &mut [f64],
        share: f64,
        scale: f64,
    ) -> Option<()> {
        let (mut point, mut image) =
            (Vec::from_iter(feedback.iter().map(|&node| values[node])), Vec::new());
        let (mut earlier, mut least) = (f64::INFINITY, f64::INFINITY);
        let patience = PATIENCE + if self.is_wide { order.len().isqrt() / 2 } else { 0 };
        let (tape, mut anderson) = (Tape::new(self, order), Anderson::default());
        let sweeps = if self.is_wide { 1 } else { SWEEPS_A_ROUND };
        for round in 1.. {
            (0..sweeps).for_each(|_| tape.sweep(values));
            image.clear();
            image.extend(feedback.iter().map(|&node| values[node]));
            let size = image.iter().fold(scale, |size, x| size.max(x.abs()));
            let change = image
                .iter()
                .zip(&point)
                .fold(0.0, |change, (new, old)| (new - old).abs().max(change));
            least = least.min(change);
            if change <= share.max(4.0 * f64::EPSILON) * size {
                break;
            } else if size >= LARGEST
                || round % patience == 0 && std::mem::replace(&mut earlier, least) <= 10.0 * least
            {
                return None;
            }
            if self.is_wide || round <= WARM_UP {
                std::mem::swap(&mut point, &mut image);
                continue;
            }
            anderson.extrapolate(&mut point, &image);
            feedback.iter().zip(&point).for_each(|(&node, &value)| values[node] = value);
        }
        order.iter().all(|&node| values[node].abs() < LARGEST).then_some(())
    }

    #[inline]
    fn first_best(&self, node: usize, values: &[f64]) -> u32 {
        let span = self.span(node);
        if span.len() == 1 {
            return span.start as u32;
        }
        let worths = span.map(|at| (at as u32, self.worth(&self.options[at], values)));
        worths
            .reduce(|best, next| if next.1 > best.1 { next } else { best })
            .map_or(0, |best| best.0)
    }

    /// Picks options within `slack` of the best, such that every walk leaves.
    fn pick_with_progress(
        &self,
        open: &[bool],
        values: &[f64],
        picks: &mut [u32],
        slack: f64,
    ) -> Option<()> {
        let is_stuck = close(&mut open.to_vec(), |node, open| {
            let leads_on = |&at: &usize| {
                let option = &self.options[at];
                self.escapes(option, open) && self.worth(option, values) >= values[node] - slack
            };
            self.span(node).find(leads_on).inspect(|&at| picks[node] = at as u32).is_some()
        })?;
        (!is_stuck).then_some(())
    }
}
