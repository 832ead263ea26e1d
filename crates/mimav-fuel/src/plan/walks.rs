//! Seeded walks under a plan.

use std::collections::hash_map::Entry;
use std::ops::Range;

use mimav_core::{Sample, Scalar, SeededRng};
use mimav_graph::{Rows, UNREACHED};
use rustc_hash::FxHashMap;

use super::answers::Plan;
use crate::chain::Node;
use crate::error::FuelError;
use crate::process::Pick;
use crate::simulation::{MOST_MOVES, Walks, count_trials};

/// A discounted walk is followed until what it can still collect is this share of the whole.
const NEGLIGIBLE: f64 = 1e-17;

/// For each amount of fuel that has been met, what the policy does at each node.
type Policies = FxHashMap<u32, Vec<Pick>>;

impl<N: Node, S: Scalar> Plan<N, S> {
    /// Follows the policy on walks from `start` with `fuel` units. A walk depends only on its index
    /// among the `trials` and on the seed. Its payoff is its discounted total, net of any price on
    /// fuel. It ends at a sink, or where the policy will never collect or spend again.
    ///
    /// # Errors
    /// If the start is unknown or its value unbounded, the plan lacks a level up to `fuel`, there
    /// are under two trials, a walk passes 10⁸ moves, or an average does not fit an `f64`.
    pub fn simulate(
        &self,
        start: N,
        fuel: u32,
        trials: Range<u64>,
        seed: u64,
    ) -> Result<Walks, FuelError> {
        let (start, count) = (self.process.nodes.rank(start)?, count_trials(&trials)?);
        let (fuel, model) = (self.useful(start, fuel)?, &*self.process.model);
        // In this unit no square of a payoff overflows.
        let unit = model.stakes.max(f64::MIN_POSITIVE) * if model.minimises { -1.0 } else { 1.0 };
        let (mut samples, mut policies) = ([Sample::default(); 3], Policies::default());
        for trial in trials {
            let [total, steps, spent] = self.walk(start, fuel, (seed, trial), &mut policies)?;
            let results = [total / unit.abs(), steps, spent];
            samples.iter_mut().zip(results).for_each(|(sample, result)| sample.push(result));
        }
        Walks::of(count, samples, unit)
    }

    /// The total of one walk in the model's sign, its steps, and the units that it spent.
    fn walk(
        &self,
        mut node: usize,
        mut fuel: u32,
        (seed, trial): (u64, u64),
        policies: &mut Policies,
    ) -> Result<[f64; 3], FuelError> {
        let (model, mut rng) = (&*self.process.model, SeededRng::for_trial(seed, trial));
        let charge = self.price.as_ref().map_or(0.0, S::as_f64);
        let (mut total, mut spent, mut weight) = (0.0, 0.0, 1.0);
        for moves in 0..MOST_MOVES {
            let pick = match policies.entry(fuel) {
                Entry::Occupied(known) => known.get()[node],
                Entry::Vacant(unknown) => unknown.insert(self.live_picks(fuel)?)[node],
            };
            if pick == Pick::Nothing || weight < NEGLIGIBLE {
                let payoff = model.payoffs[node].as_ref().map_or(0.0, S::as_f64);
                return Ok([total + weight * payoff, moves as f64, spent]);
            }
            // The last arc takes whatever rounding has left over.
            let (mut draw, mut drawn) = (rng.unit(), (node, 0.0));
            model.visit_outcomes(node, pick, |target, probability, reward| {
                drawn = if draw >= 0.0 { (target, reward.as_f64()) } else { drawn };
                draw -= probability.as_f64();
            });
            let price = model.price_of(pick);
            total += weight * (drawn.1 - charge * f64::from(price));
            (node, fuel) = (drawn.0, fuel.saturating_sub(price));
            (spent, weight) = (spent + f64::from(price), weight * model.discount.as_f64());
        }
        Err(FuelError::EndlessWalk { trial, moves: MOST_MOVES })
    }

    /// The picks of one level, with nothing where no sink, reward or price lies ahead.
    fn live_picks(&self, fuel: u32) -> Result<Vec<Pick>, FuelError> {
        let model = &*self.process.model;
        let (mut picks, mut eventful) = (Vec::new(), Vec::new());
        let mut arcs = Rows::with_capacity(model.len(), 0);
        for node in 0..model.len() {
            let (pick, mut gain) = (self.pick(node, fuel)?, S::zero());
            model.visit_outcomes(node, pick, |target, probability, reward| {
                arcs.push(target, ());
                gain.add_product(probability, &reward);
            });
            arcs.end_row();
            picks.push(pick);
            eventful.extend(
                (pick == Pick::Nothing || model.price_of(pick) > 0 || !gain.is_zero())
                    .then_some(node),
            );
        }
        let distances = arcs.reversed(1).distances(eventful.into_iter(), |_, _| true);
        let live = |(pick, distance)| if distance == UNREACHED { Pick::Nothing } else { pick };
        Ok(picks.into_iter().zip(distances).map(live).collect())
    }
}
