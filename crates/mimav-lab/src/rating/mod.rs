//! From results to strengths: Elo ratings, and a sequential test.

mod elo;
mod fit;
mod logistic;
mod sprt;

pub use elo::Ratings;
pub(crate) use elo::check_names;
pub(crate) use fit::Meeting;
pub use sprt::{Sprt, SprtDecision};
