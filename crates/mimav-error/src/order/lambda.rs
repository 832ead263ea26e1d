//! The fewest leaf changes that bring an event about.

use dashu_int::IBig;
use mimav_core::Scalar;

use super::bound::Bound;
use crate::analysis::Claim;
use crate::circuit::Circuit;
use crate::conspiracy::smallest_in;
use crate::count::{IMPOSSIBLE, INSTEAD, Order};
use crate::error::Result;
use crate::mass::{Pass, Pmf, Read, Semiring, runs};
use crate::{Analysis, AnalysisError, Bracket, Event};

/// Measures a set of error patterns by the fewest wrong leaves in any of them.
struct FewestErrors;

impl Semiring for FewestErrors {
    type Mass = u32;

    fn zero(&self) -> u32 {
        IMPOSSIBLE
    }

    fn one(&self) -> u32 {
        0
    }

    fn leaf(&self, _: usize, read: Read, _: &IBig, _: &IBig) -> u32 {
        u32::from(read == Read::Wrongly)
    }

    fn add(&self, sum: &mut u32, term: &u32) {
        *sum = *term.min(sum);
    }

    fn mul(&self, a: &u32, b: &u32) -> u32 {
        a.saturating_add(*b)
    }
}

impl<S: Scalar> Analysis<'_, S> {
    /// The order λ: the fewest wrong leaves that bring the event about, which is 0 if it holds
    /// without any. The event has probability Θ(ε^λ) as the error rate ε goes to 0.
    ///
    /// # Complexity
    /// That of [`kappa`](Self::kappa), except that hitting an interval through AVG nodes is a
    /// subset sum, which takes all their values.
    ///
    /// # Errors
    /// If the event is malformed, or a limit is reached. Then
    /// [`lambda_bounds`](Self::lambda_bounds) serves.
    pub fn lambda(&self, event: &Event<S>) -> Result<Order> {
        let instead = "`lambda_bounds` would serve";
        if self.has_shared_errors() {
            return self.exactly(self.lambda_bounds(event)?, instead);
        }
        let pass = self.pass(&FewestErrors, instead);
        Ok(self.lambda_with(event, &pass, &|circuit| pass.pmf(circuit, circuit.whole()))?.high)
    }

    /// Bounds on [`lambda`](Self::lambda), which meet whenever that has an answer. Past its limits
    /// they are the changes that reach the interval or overshoot it, and the fewest found to hit
    /// it.
    ///
    /// # Errors
    /// Those of [`kappa`](Self::kappa).
    pub fn lambda_bounds(&self, event: &Event<S>) -> Result<Bracket<Order>> {
        if self.has_shared_errors() {
            let (graph, goal) = self.breaking(event)?;
            return Ok(smallest_in(graph, &goal.opposite(), &self.work())?.bounds());
        }
        match self.lambda(event) {
            Err(AnalysisError::TooLarge(_)) => {}
            exact => return exact.map(Bracket::at),
        }
        let coarsening = self.coarsening(&FewestErrors);
        let pmf_of = |circuit: &Circuit| coarsening.pmf(circuit, circuit.whole(), keep_cheapest);
        self.lambda_with(event, &coarsening.pass, &pmf_of)
    }

    /// The upper bound is λ if `pmf_of` leaves nothing out.
    fn lambda_with(
        &self,
        event: &Event<S>,
        pass: &Pass<'_, FewestErrors>,
        pmf_of: &dyn Fn(&Circuit) -> Result<Pmf<u32>>,
    ) -> Result<Bracket<Order>> {
        let meter = self.meter(INSTEAD);
        let interval = match self.claim(event)? {
            Claim::Value(interval) => interval,
            Claim::Move(decision) => {
                let cost =
                    Bound::against_named(&decision).map_or(Ok(0), |bound| bound.cost(&meter))?;
                return Ok(Bracket::at(Order::from_cost(cost)));
            }
        };
        let low = interval.thresholds.iter().try_fold(0, |most, threshold| {
            self.cost_to_cross(threshold, threshold.ties, &meter, |_, _| {})
                .map(|cost| cost.max(most))
        })?;
        let can_overshoot = interval.thresholds.len() == 2 && ![0, IMPOSSIBLE].contains(&low);
        let high = if can_overshoot { self.zones(&interval, pass, pmf_of)?[1] } else { low };
        Ok(Bracket { low: Order::from_cost(low), high: Order::from_cost(high) })
    }
}

fn keep_cheapest(pmf: &mut Pmf<u32>, points: usize, truth: &IBig) {
    let runs = runs(pmf, points - 2, truth, |_, _| false);
    *pmf = runs.into_iter().filter_map(|run| run.iter().min_by_key(|p| p.1).cloned()).collect();
}
