//! The order in which methods and types of number are tried on a cyclic component.

use dashu_ratio::RBig;

use super::backup::size;
use super::component::{Component, Failure};
use super::{scattered, strategy_iteration, value_iteration};
use crate::linear::{Double, Real};
use crate::memory::Array;

/// About as many sweeps as strategy iteration costs.
const SWEEPS: usize = 300;

/// A type of number that a graph may have.
pub(super) trait Precision: Real {
    /// Solves a component that has been extracted, and returns the error.
    fn solve(
        component: &Component<'_, Self>,
        values: &mut Vec<Self>,
        choices: &mut [u32],
    ) -> Result<f64, Failure>;

    /// Tries to solve a huge component within the whole graph.
    fn solve_in_place(
        _: &Component<'_, Self>,
        _: &mut [Self],
        _: &mut [u32],
    ) -> Result<f64, Failure> {
        Err(Failure::Unproved)
    }

    /// The bytes of digits that a value keeps on the heap.
    fn digit_bytes(&self) -> u64 {
        0
    }
}

impl Precision for f64 {
    fn solve(
        component: &Component<'_, f64>,
        values: &mut Vec<f64>,
        choices: &mut [u32],
    ) -> Result<f64, Failure> {
        let mut result = value_iteration::solve(component, SWEEPS, values, choices);
        if let Err(Failure::Unproved) = result {
            result = strategy_iteration::solve(component, values, choices);
        }
        if let Err(Failure::Unproved) = result {
            result = solve_in::<Double>(component, values, choices);
        }
        if let Err(Failure::Unproved) = result {
            // The limits on fractions would only puzzle someone who asked for floats.
            result =
                solve_in::<RBig>(component, values, choices).map_err(|failure| match failure {
                    Failure::TooLarge(_) => Failure::Unproved,
                    failure => failure,
                });
        }
        result
    }

    fn solve_in_place(
        component: &Component<'_, f64>,
        values: &mut [f64],
        choices: &mut [u32],
    ) -> Result<f64, Failure> {
        if scattered::suits(component)
            && let Some(error) = scattered::solve(component, 2 * SWEEPS, values, choices)?
        {
            return Ok(error);
        }
        let mut copy = Array::copy_of(values);
        let result = value_iteration::solve(component, 2 * SWEEPS, &mut copy, choices);
        values.copy_from_slice(&copy);
        result
    }
}

/// Strategy iteration with more digits, rounded back to floats.
fn solve_in<T: Real>(
    component: &Component<'_, f64>,
    values: &mut [f64],
    choices: &mut [u32],
) -> Result<f64, Failure> {
    let graph = &component.graph.map(|&number| T::from_f64(number));
    let widened = Component { graph, members: component.members, terms: component.terms };
    let mut precise = values.iter().map(|&value| T::from_f64(value)).collect();
    let result = strategy_iteration::solve(&widened, &mut precise, choices);
    let mut rounding = 0.0;
    for node in component.nodes() {
        values[node] = precise[node].to_f64();
        rounding = size([&precise[node].minus(&T::from_f64(values[node]))]).max(rounding);
    }
    Ok(result? + rounding)
}

impl Precision for RBig {
    /// Floats make the first guess, which usually leaves one exact evaluation to do.
    fn solve(
        component: &Component<'_, RBig>,
        values: &mut Vec<RBig>,
        choices: &mut [u32],
    ) -> Result<f64, Failure> {
        let graph = &component.graph.map(Real::to_f64);
        let rounded = Component { graph, members: component.members, terms: component.terms };
        let guess: Vec<_> = values.iter().map(Real::to_f64).collect();
        if let Ok(found) = strategy_iteration::optimise(&rounded, &guess, choices) {
            component.nodes().for_each(|node| values[node] = Self::from_f64(found.values[node]));
        }
        strategy_iteration::solve(component, values, choices)
    }

    fn digit_bytes(&self) -> u64 {
        (self.numerator().as_sign_words().1.len() + self.denominator().as_words().len()) as u64 * 8
    }
}
