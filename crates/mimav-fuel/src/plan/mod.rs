//! The best use of fuel in a process.
//!
//! `ladder` climbs from one fuel level to the next. At each level, `offers` finds the best that
//! spending at once can earn from the levels below. Whether to take that offer is then a problem of
//! optimal stopping, which `drifting` solves where the walk has no free choice, and `choosing`
//! everywhere else, after a quick attempt by `sweeping`.
//! Upton's pure model skips all that, and goes to the solver for chains.

mod answers;
mod choosing;
mod drifting;
mod ladder;
mod offers;
mod planner;
mod spending;
mod stage;
mod sweeping;
mod walks;
mod worth;

pub use answers::{Choice, Plan};
pub use planner::Planner;
pub use worth::Worth;
