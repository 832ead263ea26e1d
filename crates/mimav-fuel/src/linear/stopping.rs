//! Optimal stopping in `f64`: policy iteration that neither cycles nor hides an error.
//!
//! The two mistakes are not alike. Drifting where stopping is better by δ loses at most δ, since a
//! walk stops once. Stopping where one more move is better by δ can lose δ at each of 10¹⁵ moves.
//! So a node stops only if that is clearly better, and ties drift. If all stops are clear, then
//! the policy's value plus the largest reward that it passes up is a superharmonic majorant of
//! the reward, which bounds the optimum from above.

use super::float::FloatSolver;
use super::magnitude;
use crate::FuelError;

/// The relative margin that rounding cannot explain.
const CLEAR: f64 = 128.0 * f64::EPSILON;
/// The relative reward that may be passed up. It is well above `CLEAR`, so that an ordinary near
/// tie satisfies one of the two tests.
const SLACK: f64 = 16.0 * CLEAR;

struct Stopping<'a> {
    solver: &'a mut FloatSolver,
    inflow: &'a [f64],
    reward: &'a [f64],
    stops: &'a mut [bool],
    values: &'a mut [f64],
    /// The size of number whose rounding reaches even the values near 0.
    floor: f64,
}

/// Leaves the best stops and their values, and returns how much better the optimum can be.
pub(super) fn optimise(
    solver: &mut FloatSolver,
    inflow: &[f64],
    reward: &[f64],
    stops: &mut [bool],
    values: &mut [f64],
) -> Result<f64, FuelError> {
    let all = || inflow.iter().chain(reward);
    let cancels = all().any(|&x| x < 0.0) && all().any(|&x| x > 0.0);
    let floor = if cancels || !solver.is_direct() { magnitude(reward) } else { 0.0 };
    let mut problem = Stopping { solver, inflow, reward, stops, values, floor };
    let given_up = if problem.iterate()? { 0.0 } else { problem.settle_ties()? };
    Ok(given_up + problem.largest_regret())
}

impl Stopping<'_> {
    fn evaluate(&mut self) -> Result<(), FuelError> {
        self.values.copy_from_slice(self.reward);
        self.solver.solve(self.inflow, self.stops, self.values)
    }

    fn beats(&self, this: f64, that: f64, margin: f64) -> bool {
        this - that > margin * (this.abs() + self.floor) + f64::MIN_POSITIVE
    }

    fn clearly_stops(&self, node: usize, values: &[f64]) -> bool {
        self.beats(self.reward[node], self.solver.block.drift(node, self.inflow, values), CLEAR)
    }

    /// The reward that drifting passes up at a node.
    fn regret(&self, node: usize) -> f64 {
        self.reward[node] - self.values[node]
    }

    fn largest_regret(&self) -> f64 {
        (0..self.values.len()).map(|node| self.regret(node)).fold(0.0, f64::max)
    }

    /// Policy iteration, which both adds and removes stops. Returns whether it ended with every
    /// node beyond doubt; it also ends when a round gains nothing.
    fn iterate(&mut self) -> Result<bool, FuelError> {
        let mut best = vec![f64::MIN / 4.0; self.values.len()];
        loop {
            self.evaluate()?;
            let is_right = |node: usize| match self.stops[node] {
                true => self.clearly_stops(node, self.values),
                false => !self.beats(self.reward[node], self.values[node], SLACK),
            };
            if (0..best.len()).all(is_right) {
                return Ok(true);
            }
            if !self.values.iter().zip(&best).any(|(&new, &old)| self.beats(new, old, CLEAR)) {
                return Ok(false);
            }
            best.iter_mut().zip(&*self.values).for_each(|(best, value)| *best = best.max(*value));
            let ahead = self.look_ahead();
            (0..best.len()).for_each(|node| self.stops[node] = self.clearly_stops(node, &ahead));
        }
    }

    /// The values after some Gauss-Seidel sweeps. They stay below the optimum, and show at once
    /// switches that would take a solve each.
    fn look_ahead(&self) -> Vec<f64> {
        let mut values: Vec<_> =
            self.values.iter().zip(self.reward).map(|(v, r)| v.max(*r)).collect();
        let size = values.len();
        let mut raise = |node: usize| {
            let drift = self.solver.block.drift(node, self.inflow, &values);
            values[node] = if drift > self.reward[node] { drift } else { self.reward[node] };
        };
        for _ in 0..(self.solver.sweeps_in_a_solve() / 4).max(1) {
            (0..size).for_each(&mut raise);
            (0..size).rev().for_each(&mut raise);
        }
        values
    }

    /// Decides the nodes at which one move looks like a tie, though many moves need not be: those
    /// on a cycle with rare exits. Returns the most that its choices give up.
    ///
    /// Only clear stops are kept, so that set shrinks to an end. The others are found anew each
    /// time by comparing values, never single moves.
    fn settle_ties(&mut self) -> Result<f64, FuelError> {
        let mut kept = self.stops.to_vec();
        self.drop_unclear(&mut kept);
        loop {
            self.stops.copy_from_slice(&kept);
            let given_up = self.add_stops()?;
            if !self.drop_unclear(&mut kept) {
                return Ok(given_up);
            }
        }
    }

    fn drop_unclear(&self, stops: &mut [bool]) -> bool {
        let mut dropped = false;
        for (node, stop) in stops.iter_mut().enumerate() {
            if *stop && !self.clearly_stops(node, self.values) {
                (*stop, dropped) = (false, true);
            }
        }
        dropped
    }

    /// Stops where the regret is largest, until none is left. No policy with the present stops
    /// gains more than that regret anywhere, so stopping there is right.
    fn add_stops(&mut self) -> Result<f64, FuelError> {
        let (scale, mut given_up) = (magnitude(self.reward), 0.0);
        let (close, slack) = (CLEAR * scale, SLACK * scale + f64::MIN_POSITIVE);
        loop {
            self.evaluate()?;
            let largest = self.largest_regret();
            if largest <= slack {
                return Ok(given_up);
            }
            (0..self.stops.len())
                .for_each(|node| self.stops[node] |= self.regret(node) >= largest - close);
            given_up += 2.0 * close;
        }
    }
}
