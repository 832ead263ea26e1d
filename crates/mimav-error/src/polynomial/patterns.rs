//! The first terms of a series with many shared leaves, from every pattern of a few errors.
//!
//! If n leaves can err, and the patterns of k errors that reach a goal have the weight W_k, its
//! chance is the sum of W_k ε^k (1 − ε)^(n − k).

use mimav_core::integer::fraction;
use mimav_core::{Fractions, Rational, Scalar, ratio};
use num_traits::Zero;

use super::Series;
use crate::conspiracy::smallest_in;
use crate::error::Result;
use crate::graph::{Change, Evaluation, each_hit, ticks_for_patterns};
use crate::{Analysis, Event};

impl<S: Scalar> Analysis<'_, S> {
    pub(super) fn series_by_patterns(
        &self,
        event: &Event<S>,
        terms: usize,
        instead: &'static str,
    ) -> Result<Series> {
        let ((graph, goal), merged, work) = (self.breaking(event)?, self.merged()?, self.work());
        let mut values = Evaluation::new(&graph);
        let holds = values.score(&goal) == 0.0;
        let aim = if holds { goal } else { goal.opposite() };
        let leaves: Vec<_> = graph.fallible().collect();
        let is_complete = terms > leaves.len();
        let terms = terms.min(leaves.len() + 1);
        let fewest = smallest_in(graph.clone(), &aim, &work)?.floor as usize;
        let ticks = (fewest..terms).map(|errors| ticks_for_patterns(&values, &leaves, errors));
        if ticks.fold(0, u64::saturating_add) > work.left() {
            return Err(work.refusal(instead));
        }

        let share = |&(leaf, level): &Change| {
            let leaf = merged.leaf_index(leaf);
            let errors =
                self.model.errors_of(leaf).filter(|error| merged.level_of(&error.0) == level);
            fraction(&errors.map(|error| &error.1).sum(), &self.model.total_weight(leaf))
        };
        let mut coefficients = vec![Rational::zero(); terms];
        for errors in fewest..terms {
            let mut term = Rational::zero();
            let mut add = |changes: &[Change], score: f64| {
                let shares = changes.iter().map(share);
                term = term.plus(&shares.fold(Fractions::alone(&score), |a, b| a.times(&b)));
            };
            each_hit(&mut values, &aim, &leaves, errors, &work, &mut add)
                .map_err(|_| work.refusal(instead))?;
            // The binomial expansion of (1 − ε)^(n − k).
            for (power, coefficient) in coefficients[errors..].iter_mut().enumerate() {
                *coefficient = coefficient.plus(&term);
                term =
                    -term.times(&ratio((leaves.len() - errors - power) as u64, power as u64 + 1));
            }
        }
        let series = Series::new(coefficients, (!is_complete).then_some(terms));
        Ok(if holds { series.complement() } else { series })
    }
}
