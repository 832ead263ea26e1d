//! Probabilities, distributions and influences at given error rates.

mod answers;
mod bounds;
mod break_even;
mod computed;
mod number;
mod rates;
mod results;
mod sampled;

pub(crate) use computed::LONGEST_EXACT;
pub use computed::Numbers;
#[cfg(feature = "serde")]
pub(crate) use number::Form;
pub use number::Number;
pub use results::{Distribution, Influences, Probability};
