//! The number types, and what generic code may do with them.

mod bounds;
mod fractions;
pub mod integer;
mod parse;
mod range;
mod rational;
mod scalar;
mod score;
mod value;
mod wide;

pub use bounds::Bounds;
pub use fractions::Fractions;
pub use parse::NumberError;
pub use range::BoundsError;
pub use rational::{Rational, ratio};
pub use scalar::{PerScalar, Scalar};
pub use score::Score;
pub use value::Value;
pub use wide::Wide;
