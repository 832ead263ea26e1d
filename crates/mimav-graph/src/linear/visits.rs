//! How often a walk visits each node of a block: the transposed system y = arrivals + yP.

use mimav_core::work::TooLarge;
use mimav_core::{PerScalar, Rational, Scalar};

use super::block::Block;
use super::elimination::Factors;
use super::exact::{exact_plan, from_dashu, to_dashu};
use super::plan::Plan;

const MOST_STEPS: usize = 1_000;
/// The imbalance, as a share of all visits, that rounding can explain.
const BALANCED: f64 = 8.0 * f64::EPSILON;

struct Visits;

impl PerScalar for Visits {
    type For<S: Scalar> = fn(&Block<S>, &mut [S]) -> Result<f64, TooLarge>;
}

/// Turns `mass`, the chance that a walk arrives at each node from outside, into the expected number
/// of its visits. Returns a bound on the total error of the chances of leaving from each node.
///
/// # Errors
/// As for [`FloatSolver::solve`](super::FloatSolver::solve) and
/// [`ExactSolver::new`](super::ExactSolver::new).
pub fn expected_visits<S: Scalar>(block: &Block<S>, mass: &mut [S]) -> Result<f64, TooLarge> {
    S::select::<Visits>(float, exact)(block, mass)
}

fn exact(block: &Block<Rational>, mass: &mut [Rational]) -> Result<f64, TooLarge> {
    let (plan, mut factors) = (exact_plan(&block.arcs)?, Factors::new());
    factors.update(&plan, &block.map(to_dashu), &vec![false; block.len()]);
    let mut visits: Vec<_> = mass.iter().map(to_dashu).collect();
    factors.solve_transposed(&plan, &mut visits);
    mass.iter_mut().zip(&visits).for_each(|(mass, visits)| *mass = from_dashu(visits));
    Ok(0.0)
}

fn float(block: &Block<f64>, mass: &mut [f64]) -> Result<f64, TooLarge> {
    let arrivals = mass.to_vec();
    let plan = match Plan::unless_iterating(&block.arcs) {
        Some(plan) => plan,
        None if iterate(block, &arrivals, mass) => return Ok(misplaced(block, &arrivals, mass)),
        None => Plan::new(&block.arcs)?,
    };
    let mut factors = Factors::new();
    factors.update(&plan, block, &vec![false; block.len()]);
    mass.copy_from_slice(&arrivals);
    factors.solve_transposed(&plan, mass);
    let total: f64 = arrivals.iter().sum();
    let in_advance = 2.0 * f64::EPSILON * (plan.entries + mass.len() as u64) as f64 * total;
    let measured = misplaced(block, &arrivals, mass);
    Ok(if measured.is_finite() { measured.min(in_advance) } else { f64::INFINITY })
}

/// Finds the visits as the steady state of a walk that arrives anew whenever it leaves. That takes
/// the time of mixing, however rare the exits are. Returns whether it was reached.
fn iterate(block: &Block<f64>, arrivals: &[f64], visits: &mut [f64]) -> bool {
    let (total, mut next) = (arrivals.iter().sum::<f64>(), vec![0.0; visits.len()]);
    for _ in 0..MOST_STEPS {
        let leaving: f64 = visits.iter().zip(&block.exits).map(|(y, exit)| y * exit).sum();
        next.iter_mut().zip(arrivals).for_each(|(next, a)| *next = a * leaving / total);
        spread(block, visits, &mut next);
        let change: f64 = next.iter().zip(&*visits).map(|(new, old)| (new - old).abs()).sum();
        if change <= BALANCED * total && leaving > 0.0 {
            visits.iter_mut().for_each(|y| *y *= total / leaving);
            return true;
        }
        // Keeping a part in place stops a periodic walk from swinging.
        visits.iter_mut().zip(&next).for_each(|(y, next)| *y += 0.875 * (next - *y));
    }
    false
}

/// Adds what one move brings to each node.
fn spread(block: &Block<f64>, visits: &[f64], sums: &mut [f64]) {
    for (node, visits) in visits.iter().enumerate() {
        block.arcs.row(node).for_each(|(target, weight)| sums[target] += weight * visits);
    }
}

/// The mass that the visits fail to account for. All of it leaves the block somewhere, so it bounds
/// the error of the exits.
fn misplaced(block: &Block<f64>, arrivals: &[f64], visits: &[f64]) -> f64 {
    let (mut sums, mut terms) = (arrivals.to_vec(), vec![4.0; visits.len()]);
    spread(block, visits, &mut sums);
    block.arcs.pairs().for_each(|(_, target)| terms[target as usize] += 1.0);
    let each = sums.iter().zip(visits).zip(terms);
    each.map(|((sum, y), terms)| (sum - y).abs() + terms * f64::EPSILON / 2.0 * sum).sum()
}
