//! Linear solves in fractions.

use std::cmp::Ordering;

use dashu_ratio::RBig;
use mimav_core::work::{SizeLimit, TooLarge};
use mimav_core::{Rational, integer};

use super::block::Block;
use super::elimination::Factors;
use super::plan::Plan;
use crate::rows::Rows;

const NODES: SizeLimit =
    SizeLimit::new(20_000, "nodes in one cyclic component with exact numbers").instead("use f64");
const MULTIPLICATIONS: SizeLimit =
    SizeLimit::new(1 << 24, "exact multiplications for one cyclic component").instead("use f64");

/// Solves a [`Block`] exactly, by elimination.
#[derive(Debug)]
pub struct ExactSolver {
    block: Block<RBig>,
    plan: Plan,
    factors: Factors<RBig>,
}

impl ExactSolver {
    /// Plans the elimination.
    ///
    /// # Errors
    /// Past 20,000 nodes or 2²⁴ multiplications.
    pub fn new(block: &Block<Rational>) -> Result<Self, TooLarge> {
        let plan = exact_plan(&block.arcs)?;
        Ok(Self { block: block.map(to_dashu), plan, factors: Factors::new() })
    }

    /// Solves x = inflow + Px at the nodes that are not `fixed`; the others keep their `values`.
    /// The function that it returns compares the value of one random move from a node with a
    /// number, which is the question that policy iteration asks next.
    pub fn solve<'a>(
        &'a mut self,
        inflow: &[Rational],
        fixed: &[bool],
        values: &mut [Rational],
    ) -> impl Fn(usize, &Rational) -> Ordering + use<'a> {
        let (inflow, fixed) = (Vec::from_iter(inflow.iter().map(to_dashu)), fixed.to_vec());
        let source =
            |node: usize| if fixed[node] { to_dashu(&values[node]) } else { inflow[node].clone() };
        let mut solved: Vec<_> = (0..fixed.len()).map(source).collect();
        self.factors.update(&self.plan, &self.block, &fixed);
        self.factors.solve(&self.plan, &mut solved);
        values.iter_mut().zip(&solved).for_each(|(value, solved)| *value = from_dashu(solved));
        move |node, other| {
            let moved = fixed[node].then(|| self.block.mean(node, &inflow, &solved));
            moved.as_ref().unwrap_or(&solved[node]).cmp(&to_dashu(other))
        }
    }
}

pub(super) fn exact_plan<T>(arcs: &Rows<T>) -> Result<Plan, TooLarge> {
    NODES.check(arcs.len() as u64)?;
    let plan = Plan::new(arcs)?;
    MULTIPLICATIONS.check(plan.multiplications).map(|()| plan)
}

pub(crate) fn to_dashu(value: &Rational) -> RBig {
    let (numerator, denominator) = integer::terms(value);
    RBig::from_parts_signed(numerator, denominator)
}

pub(crate) fn from_dashu(value: &RBig) -> Rational {
    let denominator = integer::from_dashu(value.denominator().as_ibig());
    Rational::new_raw(integer::from_dashu(value.numerator()), denominator)
}
