//! How probability flows up a tree, whatever it is measured in.
//!
//! One set of passes serves floats, exact numbers, polynomials, least costs and a dry run that only
//! measures sizes. Masses need not add up to 1, so exact work stays in integers until one division
//! by the total at the end.

mod algebra;
mod contest;
mod dry_run;
mod influence;
mod question;
mod spread;
mod thinning;
mod zones;

pub(crate) use algebra::{Algebra, Race, Ring};
pub(crate) use contest::Contest;
pub(crate) use dry_run::DryRun;
pub(crate) use influence::InfluenceOn;
pub(crate) use question::{Expectation, Outcome, Question, Tally, Values};
pub(crate) use spread::Spread;
pub(crate) use thinning::Thinning;
