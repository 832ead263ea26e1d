//! The three value types, and what generic code may do with them.

mod bounds;
mod parse;
mod rational;
mod scalar;
mod score;
mod value;

pub use bounds::{Bounds, BoundsError};
pub use parse::NumberError;
pub(crate) use parse::convert;
#[cfg(feature = "serde")]
pub(crate) use parse::parse_any_length;
pub(crate) use rational::equal;
pub use rational::{Rational, as_exact, ratio};
pub use scalar::Scalar;
pub use score::Score;
pub use value::Value;
