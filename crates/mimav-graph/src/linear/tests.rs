//! What the crate's results cannot show, because one method quietly takes over from another.

use mimav_core::SeededRng;

use super::block::Block;
use super::elimination::Factors;
use super::float::FloatSolver;
use super::iteration::{Iterated, Walk};
use super::plan::Plan;
use super::schedule::Schedule;
use super::{iteration, magnitude};
use crate::rows::Rows;

const EPSILON: f64 = f64::EPSILON;

/// A component whose nodes leave it with probability `exit`, and otherwise move to one of theirs.
fn block(size: usize, exit: f64, mut targets: impl FnMut(usize) -> Vec<usize>) -> Block<f64> {
    let mut arcs = Rows::with_capacity(size, size);
    for node in 0..size {
        let targets = targets(node);
        targets.iter().for_each(|&target| arcs.push(target, (1.0 - exit) / targets.len() as f64));
        arcs.end_row();
    }
    Block { arcs, exits: vec![exit; size] }
}

fn ring(size: usize, exit: f64) -> Block<f64> {
    block(size, exit, |node| vec![(node + 1) % size, (node + size - 1) % size])
}

/// A ring with three more arcs a node. Each changes the parity, so that a walk is periodic.
fn random(size: usize, exit: f64) -> Block<f64> {
    let mut rng = SeededRng::new(1);
    block(size, exit, |node| {
        let quarter = |k| (node + 1 + 2 * (k * size / 8 + rng.index(size / 8))) % size;
        (1..4).map(quarter).chain([(node + 1) % size]).collect()
    })
}

/// Values, and the inflow that they solve. With probabilities in 64ths nothing is rounded.
fn solved(block: &Block<f64>) -> (Vec<f64>, Vec<f64>) {
    let values: Vec<_> = (0..block.len()).map(|node| (node * 5 % 11) as f64 - 3.0).collect();
    let inside = |node| block.arcs.row(node).map(|(to, p)| p * values[to]).sum::<f64>();
    let inflow = (0..block.len()).map(|node| values[node] - inside(node)).collect();
    (values, inflow)
}

fn distance(found: &[f64], truth: &[f64]) -> f64 {
    magnitude(&found.iter().zip(truth).map(|(a, b)| a - b).collect::<Vec<_>>())
}

fn iterate(block: &Block<f64>, inflow: &[f64], fixed: &[bool], x: &mut [f64]) -> Option<Iterated> {
    let schedule = Schedule::new(block);
    let room = &mut vec![f64::NAN; iteration::room(block, &schedule)];
    Walk::start((block, &schedule), room, inflow, fixed, x).solve(x)
}

fn plan(block: &Block<f64>) -> Plan {
    Plan::new(&block.arcs).unwrap()
}

#[test]
fn iteration_ends_within_its_bound_on_a_periodic_walk() {
    let block = random(64, 0.0625);
    let (truth, inflow) = solved(&block);
    for spacing in [100, 7, 1] {
        let fixed: Vec<_> = (1..=64).map(|node| node % spacing == 0).collect();
        let mut values: Vec<_> = truth.iter().zip(&fixed).map(|(x, &f)| x * f64::from(f)).collect();
        let bound = iterate(&block, &inflow, &fixed, &mut values).unwrap().error;
        assert!(distance(&values, &truth) <= bound && bound < 1e-11, "{bound}");
    }
}

#[test]
fn iteration_follows_arcs_between_all_bands_and_parts() {
    for size in [256, 264, 3_000] {
        let (block, mut values) = (random(size, 0.0625), vec![0.0; size]);
        let (truth, inflow) = solved(&block);
        let bound = iterate(&block, &inflow, &vec![false; size], &mut values).unwrap().error;
        assert!(distance(&values, &truth) <= bound && bound < 1e-10, "{size}: {bound}");
    }
}

#[test]
fn iteration_counts_what_is_collected_far_from_an_exit() {
    // Only even nodes can leave, with the chance 1/8. So a walk takes 15 steps from them.
    let mut block = random(64, 0.125);
    for node in (1..64).step_by(2) {
        let span = block.arcs.span(node);
        block.arcs.weights[span].fill(0.25);
        block.exits[node] = 0.0;
    }
    let mut steps = [0.0; 64];
    let bound = iterate(&block, &[1.0; 64], &[false; 64], &mut steps).unwrap().error;
    assert!(distance(&steps, &[15.0, 16.0].repeat(32)) <= bound && bound < 16.0 * 1e-11);
}

#[test]
fn iteration_counts_the_rounding_of_each_step() {
    // A row of one arc rounds by 5ε in each of six parts, and the bounds first come at step 4.
    let (block, mut values) = (block(2, 6.0 / 7.0, |node| vec![1 - node]), [0.0; 2]);
    let bound = iterate(&block, &[48.0, 0.0], &[false; 2], &mut values).unwrap().error;
    assert!(distance(&values, &[49.0, 7.0]) <= bound);
    assert!((4.0 * 30.0 * EPSILON * 49.0..1e-10).contains(&bound), "{bound}");
}

#[test]
fn iteration_agrees_with_elimination_however_rare_the_exits() {
    for (seed, exit) in (0..).zip([0.9, 0.1, 1e-3, 1e-12, 1e-100]) {
        let (mut block, mut rng) = (random(200, exit), SeededRng::new(seed));
        for node in (0..200).filter(|node| node % 9 != 0) {
            let span = block.arcs.span(node);
            block.arcs.weights[span].fill(0.25);
            block.exits[node] = 0.0;
        }
        let inflow = Vec::from_iter((0..200).map(|_| exit * (rng.index(9) as f64 - 2.0)));
        let (plan, mut factors, mut truth) = (plan(&block), Factors::new(), inflow.clone());
        factors.update(&plan, &block, &[false; 200]);
        factors.solve(&plan, &mut truth);
        let mut values = [0.0; 200];
        let bound = iterate(&block, &inflow, &[false; 200], &mut values).unwrap().error;
        assert!(distance(&values, &truth) <= bound && bound < 1e-11 * magnitude(&truth), "{exit}");
    }
}

#[test]
fn an_estimate_is_near_the_solution_however_rare_the_exits() {
    for exit in [0.1, 1e-12] {
        let (block, fixed) = (random(200, exit), [false; 200]);
        let inflow = Vec::from_iter((0..200).map(|node| exit * f64::from(node % 7)));
        let (mut truth, mut values) = ([0.0; 200], [0.0; 200]);
        iterate(&block, &inflow, &fixed, &mut truth).unwrap();
        let schedule = Schedule::new(&block);
        let room = &mut vec![0.0; iteration::room(&block, &schedule)];
        Walk::start((&block, &schedule), room, &inflow, &fixed, &values).estimate(8, &mut values);
        assert!(distance(&values, &truth) < 0.01 * magnitude(&truth), "{exit}");
    }
}

#[test]
fn iteration_gives_up_where_a_walk_mixes_slowly() {
    let (block, mut values) = (ring(200, 1e-9), vec![7.0; 200]);
    assert!(iterate(&block, &solved(&block).1, &[false; 200], &mut values).is_none());
    assert_eq!(values, [7.0; 200]);
}

#[test]
fn only_a_component_that_would_fill_in_is_iterated() {
    let is_direct = |block| FloatSolver::new(block).is_direct();
    assert!(is_direct(random(64, 0.5)) && is_direct(ring(3_000, 0.5)));
    assert!(!is_direct(random(3_000, 0.5)));
}

#[test]
fn a_plan_counts_the_work_of_dense_elimination() {
    for size in [5, 20] {
        let plan = plan(&block(size, 0.5, |node| (0..size).filter(|&to| to != node).collect()));
        let n = size as u64;
        assert_eq!((plan.entries, plan.multiplications), (n * n, (n * n * n - n) / 3));
    }
}

#[test]
fn the_measured_bound_finds_an_error_even_through_a_poor_solve() {
    let (solver, fixed) = (FloatSolver::new(random(64, 0.0625)), [false; 64]);
    let (plan, mut factors) = (plan(&solver.block), Factors::new());
    factors.update(&plan, &solver.block, &fixed);
    let (mut values, inflow) = solved(&solver.block);
    values.iter_mut().for_each(|value| *value += 0.25);
    for share in [1.0, 0.75] {
        let solve = |values: &mut [f64]| {
            factors.solve(&plan, values);
            values.iter_mut().for_each(|value| *value *= share);
        };
        // The first solve finds its share of the error, and the second its share of the rest.
        let expected = 0.25 * (share + share * (1.0 - share));
        assert!((solver.measure(solve, &inflow, &fixed, &values, 1) - expected).abs() < 1e-12);
    }
}

#[test]
fn the_measured_bound_counts_the_rounding_of_the_residual() {
    // At node 0 the terms are 3, −1 and −2, and their sums 3, 2 and 0. A term is rounded three
    // times and a sum once, by ε/2 each.
    let solver = FloatSolver::new(block(2, 0.25, |node| vec![1 - node]));
    let bound = solver.measure(|_| (), &[-1.0, 0.0], &[false, true], &[8.0, 12.0], 1);
    assert_eq!(bound, (3.0 * 6.0 + 5.0) * EPSILON / 2.0);

    // A solve that halves finds 4ε of a residual of 8ε, and half of the rest and of that rounding.
    let halve = |values: &mut [f64]| values[0] /= 2.0;
    let bound = solver.measure(halve, &[8.0 * EPSILON - 1.0, 0.0], &[false, true], &[8.0, 12.0], 1);
    assert!((bound / EPSILON - (4.0 + (4.0 + 11.5) / 2.0)).abs() < 1e-9, "{}", bound / EPSILON);
}

#[test]
fn a_large_solve_reports_the_smaller_of_its_two_bounds() {
    for exit in [0.0625, 2f64.powi(-40)] {
        let (mut solver, mut values) = (FloatSolver::new(random(64, exit)), [0.0; 64]);
        let (truth, inflow) = solved(&solver.block);
        solver.solve(&inflow, &[false; 64], &mut values).unwrap();
        let bound = solver.error_bound(&inflow, &[false; 64], &values);
        let counted =
            2.0 * EPSILON * (plan(&solver.block).entries + 64) as f64 * magnitude(&values);
        if exit > 0.01 {
            assert!(distance(&values, &truth) <= bound && bound < counted / 4.0, "{bound}");
        } else {
            // These inflows cancel, so their size counts and not that of the values.
            assert!(distance(&values, &truth) <= bound && bound > counted, "{bound}");
            let gains = Vec::from_iter(inflow.iter().map(|inflow| exit * inflow.abs()));
            solver.solve(&gains, &[false; 64], &mut values).unwrap();
            let counted = counted / magnitude(&truth) * magnitude(&values);
            assert!(solver.error_bound(&gains, &[false; 64], &values) <= 1.001 * counted);
        }
    }
}

#[test]
fn underflow_is_looked_for_again_when_a_node_is_set_free() {
    // Nodes 2 and 3 swap the walk. Each exit takes two moves of 1e-200, at odds of 1 : 3.
    let arcs = [(0, 2, 1.0), (1, 2, 1.0), (2, 0, 1e-200), (2, 1, 1e-200), (2, 3, 1.0), (3, 2, 1.0)];
    let exits = vec![1e-200, 3e-200, 0.0, 0.0];
    let mut solver = FloatSolver::new(Block { arcs: Rows::group(4, arcs.into_iter()), exits });
    let (inflow, mut values) = ([1e-200, 0.0, 0.0, 0.0], [0.0; 4]);
    solver.solve(&inflow, &[false, false, true, false], &mut values).unwrap();
    solver.solve(&inflow, &[false; 4], &mut values).unwrap();
    assert!(distance(&values, &[0.25; 4]) < 1e-15, "{values:?}");
}
