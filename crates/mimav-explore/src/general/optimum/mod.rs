//! The best unrestricted strategy, by dynamic programming over what the player may believe.
//!
//! Moves reveal nothing and close options, so nothing is lost by exploring first and then walking
//! to the most promising leaf. Both solvers minimise a *loss*: the shortfall from the greatest leaf
//! value, added up over the deals that are still possible. That is a whole number, and the loss of
//! an exploration is the plain sum of the losses of its outcomes.

mod deals;
mod extract;
mod plan;
mod regions;
mod shapes;

use dashu_int::UBig;
use dashu_int::ops::UnsignedAbs;

pub use plan::{Optimum, Step};

use mimav_core::integer::common_denominator;
use mimav_core::work::SizeLimit;

use super::ExplorationGame;
use crate::counting::{DENOMINATOR, arrangements, binomial_bits, fraction};
use crate::error::Result;
use crate::stack::with_room;

/// It bounds the depth of the solvers' recursion.
const BUDGET: SizeLimit = SizeLimit::new(1 << 10, "useful explorations in a budget to solve for");
const DEAL_BITS: SizeLimit = SizeLimit::new(1 << 13, "bits in the number of deals to solve for");

impl ExplorationGame {
    /// The best of all strategies, with its exact expected score.
    ///
    /// It is quick where blind play reaches every leaf equally often, as in a complete tree. Other
    /// trees are solved over their deals, of which there may be 2^16.
    ///
    /// # Errors
    /// If the [work](Self::work_limit) or the [memory](Self::memory_limit) is past its limit.
    /// Both are counted as the search runs.
    pub fn solve(&self) -> Result<Optimum> {
        self.check_levels(&[])?;
        let useful = self.budget().min(self.shape().leaf_count() as u32 - 1);
        BUDGET.check(useful.into())?;
        if useful > 0 {
            DEAL_BITS.check(self.deal_bits() as u64)?;
        }
        let (unit, values) = common_denominator(self.values.iter(), DENOMINATOR)?;
        let values: Vec<_> = values.collect();
        let top = &values[values.len() - 1];
        let shortfalls: Vec<UBig> =
            values.iter().map(|value| (top - value).unsigned_abs()).collect();
        let deals = arrangements(&self.counts, &self.limits.start())?;
        let (loss, steps) = with_room(useful, || match self.classes.len() {
            1 => extract::solve(self, &shortfalls, useful),
            _ => deals::solve(self, &deals, &shortfalls, useful),
        })?;
        Ok(Optimum { score: fraction(top * &deals - loss, unit * deals), steps })
    }

    /// About how many bits the number of deals has. Every loss is that long.
    fn deal_bits(&self) -> f64 {
        let mut dealt = 0;
        let bits = self.counts.iter().map(|&count| {
            dealt += u64::from(count);
            binomial_bits(dealt, count.into())
        });
        bits.skip(1).sum()
    }
}
