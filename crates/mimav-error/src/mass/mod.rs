//! How probability mass flows up a tree.
//!
//! The passes are written once, over a [`Semiring`]. They then serve floats, exact numbers,
//! polynomials and least numbers of errors alike. Masses need not add up to 1, so exact work stays
//! in integers until one division by the total at the end.

mod argmax;
mod coarsening;
mod conditioning;
mod dry_run;
mod influence;
mod pmf;
mod question;
mod semiring;
mod zones;

pub(crate) use argmax::Argmax;
pub(crate) use coarsening::{Coarsening, runs};
pub(crate) use conditioning::SharedLeaves;
pub(crate) use dry_run::{DryRun, log2};
pub(crate) use influence::InfluenceOn;
pub(crate) use pmf::{Pass, Pmf};
pub(crate) use question::{Expectation, Outcome, Question, Values};
pub(crate) use semiring::{Cumulative, Ratios, Read, Ring, Semiring};
