//! Optimal stopping in `f64`: policy iteration that neither cycles nor hides an error.
//!
//! The two mistakes are not alike. Drifting where stopping is better by δ loses at most δ, since a
//! walk stops once. Stopping where one more move is better by δ can lose δ at each of 10¹⁵ moves.
//! So a node stops only if that is clearly better, and ties drift. If all stops are clear, then
//! the policy's value plus the largest reward that it passes up is a superharmonic majorant of
//! the reward, which bounds the optimum from above.

use mimav_core::work::TooLarge;
use mimav_graph::Array;
use mimav_graph::linear::{FloatSolver, magnitude};

/// The relative margin that rounding cannot explain.
const CLEAR: f64 = 128.0 * f64::EPSILON;
/// The relative reward that may be passed up. It is well above `CLEAR`, so that an ordinary near
/// tie satisfies one of the two tests.
const SLACK: f64 = 16.0 * CLEAR;
/// So many estimates cost less than one solve.
const MOST_GUESSES: usize = 6;
/// How many nodes ahead a sweep asks for memory.
const AHEAD: isize = 12;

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
) -> Result<f64, TooLarge> {
    let all = || inflow.iter().chain(reward);
    let cancels = all().any(|&x| x < 0.0) && all().any(|&x| x > 0.0);
    let floor = if cancels || !solver.is_direct() { magnitude(reward) } else { 0.0 };
    let mut problem = Stopping { solver, inflow, reward, stops, values, floor };
    problem.guess();
    let given_up = if problem.iterate()? { 0.0 } else { problem.settle_ties()? };
    Ok(given_up + problem.largest_regret())
}

impl Stopping<'_> {
    fn evaluate(&mut self) -> Result<(), TooLarge> {
        self.values.copy_from_slice(self.reward);
        self.solver.solve(self.inflow, self.stops, self.values)
    }

    fn beats(&self, this: f64, that: f64, margin: f64) -> bool {
        this - that > margin * (this.abs() + self.floor) + f64::MIN_POSITIVE
    }

    fn clearly_stops(&self, node: usize, values: &[f64]) -> bool {
        self.beats(self.reward[node], self.solver.mean(node, self.inflow, values), CLEAR)
    }

    /// The reward that drifting passes up at a node.
    fn regret(&self, node: usize) -> f64 {
        self.reward[node] - self.values[node]
    }

    fn largest_regret(&self) -> f64 {
        (0..self.values.len()).map(|node| self.regret(node)).fold(0.0, f64::max)
    }

    /// Policy iteration on estimates, where those are cheap. It usually leaves one solve to do.
    fn guess(&mut self) {
        for round in 0..MOST_GUESSES {
            self.values.copy_from_slice(self.reward);
            if !self.solver.estimate(self.inflow, self.stops, self.values) || self.is_settled() {
                return;
            }
            // Without sweeps, the first round would stop nearly everywhere.
            let stops = if round == 0 { self.look_ahead() } else { self.clear_stops(self.values) };
            self.stops.copy_from_slice(&stops);
        }
    }

    /// Whether the values leave every node's choice beyond doubt.
    fn is_settled(&self) -> bool {
        (0..self.values.len()).all(|node| match self.stops[node] {
            true => self.clearly_stops(node, self.values),
            false => !self.beats(self.reward[node], self.values[node], SLACK),
        })
    }

    /// Policy iteration, which both adds and removes stops. Returns whether it ended with every
    /// node beyond doubt; it also ends when a round gains nothing.
    fn iterate(&mut self) -> Result<bool, TooLarge> {
        let mut best = vec![f64::MIN / 4.0; self.values.len()];
        loop {
            self.evaluate()?;
            if self.is_settled() {
                return Ok(true);
            }
            if !self.values.iter().zip(&best).any(|(&new, &old)| self.beats(new, old, CLEAR)) {
                return Ok(false);
            }
            best.iter_mut().zip(&*self.values).for_each(|(best, value)| *best = best.max(*value));
            let stops = self.look_ahead();
            self.stops.copy_from_slice(&stops);
        }
    }

    /// The clear stops after some Gauss-Seidel sweeps. Their values stay below the optimum, and
    /// show at once switches that would take a solve each.
    fn look_ahead(&self) -> Vec<bool> {
        let size = self.values.len();
        let values = &mut Array::copy_of(self.values)[..];
        values.iter_mut().zip(self.reward).for_each(|(v, r)| *v = v.max(*r));
        for _ in 0..(self.solver.sweeps_between_solves() / 2).max(1) {
            self.sweep(0..size, AHEAD, values);
            self.sweep((0..size).rev(), -AHEAD, values);
        }
        self.clear_stops(values)
    }

    /// Where stopping is clearly better, by values that one more move would not lower.
    fn clear_stops(&self, values: &[f64]) -> Vec<bool> {
        let stops = |node| values[node] <= self.reward[node] && self.clearly_stops(node, values);
        (0..values.len()).map(stops).collect()
    }

    fn sweep(&self, nodes: impl Iterator<Item = usize>, ahead: isize, values: &mut [f64]) {
        let (solver, inflow, reward) = (&*self.solver, self.inflow, self.reward);
        // A component that is iterated has arcs that lead anywhere, and so miss the cache.
        let is_scattered = !solver.is_direct();
        for node in nodes {
            if is_scattered {
                solver.prefetch(node.wrapping_add_signed(ahead), values);
            }
            let drift = solver.mean(node, inflow, values);
            values[node] = if drift > reward[node] { drift } else { reward[node] };
        }
    }

    /// Decides the nodes at which one move looks like a tie, though many moves need not be: those
    /// on a cycle with rare exits. Returns the most that its choices give up.
    ///
    /// Only clear stops are kept, so that set shrinks to an end. The others are found anew each
    /// time by comparing values, never single moves.
    fn settle_ties(&mut self) -> Result<f64, TooLarge> {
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
    fn add_stops(&mut self) -> Result<f64, TooLarge> {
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

#[cfg(test)]
mod tests {
    use mimav_graph::Rows;
    use mimav_graph::linear::Block;

    use super::*;

    const EPSILON: f64 = f64::EPSILON;

    /// Two nodes that lead to each other, unless the walk leaves.
    fn pair(exit: f64) -> FloatSolver {
        let arcs = Rows::group(2, [(0, 1, 1.0 - exit), (1, 0, 1.0 - exit)].into_iter());
        FloatSolver::new(Block { arcs, exits: vec![exit; 2] })
    }

    /// Whether the first of two nodes that never meet stops, and the loss that is reported.
    fn stopping(inflow: [f64; 2], reward: [f64; 2]) -> (bool, f64) {
        let mut solver = pair(1.0);
        let mut stops = [true, false];
        let loss = optimise(&mut solver, &inflow, &reward, &mut stops, &mut [0.0; 2]);
        (stops[0], loss.unwrap())
    }

    #[test]
    fn a_gain_that_rounding_could_explain_is_passed_up_and_reported() {
        let gaining = |units: f64| stopping([4.0, 0.0], [4.0 + 4.0 * units * EPSILON, 0.0]);
        assert_eq!([100.0, 200.0].map(gaining), [(false, 400.0 * EPSILON), (true, 0.0)]);
        assert_eq!(stopping([0.0; 2], [1e-310, 0.0]), (false, 1e-310));

        // Tiny values keep their digits, unless large ones of both signs can cancel.
        assert_eq!(stopping([0.0, 0.0], [1e-20, 1.0]), (true, 0.0));
        assert_eq!(stopping([-1e-20, -2.0], [0.0, -1.0]), (true, 0.0));
        assert_eq!(stopping([1e-20, -1.0], [2e-20, 1.0]), (false, 1e-20));
    }

    #[test]
    fn a_stop_that_only_the_values_show_is_found_and_charged() {
        // One more turn of the cycle loses only 8ε of the reward, but never stopping loses it all.
        let mut solver = pair(4.0 * EPSILON);
        for reward in [8.0, 2f64.powi(-1_000)] {
            let (mut stops, mut values) = ([false; 2], [0.0; 2]);
            let loss = optimise(&mut solver, &[0.0; 2], &[reward, 0.0], &mut stops, &mut values);
            assert_eq!((stops, values[0]), ([true, false], reward));
            // A round of adding stops may give up twice the margin of 128ε.
            assert_eq!(loss, Ok(2.0 * 128.0 * EPSILON * reward));
        }
    }

    #[test]
    fn a_stop_is_dropped_when_a_hidden_one_beyond_it_is_found() {
        // Node 0 leads slowly through 1 and 2 to a cycle with rare exits, where 8 can be had. Node
        // 5 stops clearly, and so needs no round of its own.
        let rare = 4.0 * EPSILON;
        let arcs = [(0, 1, 1.0), (1, 2, 1.0), (2, 1, 0.999), (2, 3, 0.001)];
        let arcs = Rows::group(6, arcs.into_iter().chain([(3, 4, 1.0), (4, 3, 1.0 - rare)]));
        let mut solver =
            FloatSolver::new(Block { arcs, exits: vec![0.0, 0.0, 0.0, 0.0, rare, 1.0] });
        let reward = [1.0, 0.0, 0.0, 8.0, 0.0, 2.0];
        let (mut stops, mut values) = (reward.map(|reward| reward == 1.0), [0.0; 6]);
        let loss = optimise(&mut solver, &[0.0; 6], &reward, &mut stops, &mut values);
        assert_eq!(stops, [false, false, false, true, false, true]);
        assert!(values[..5].iter().all(|value| (value - 8.0).abs() < 1e-13) && values[5] == 2.0);
        assert_eq!(loss, Ok(2.0 * 128.0 * EPSILON * 8.0));
    }
}
