//! Probabilities as polynomials in p, and as series in the error rate.

mod exact;
mod expand;
mod integer;
mod multiply;
mod patterns;
mod region;
mod roots;
mod series;
mod transform;

pub use exact::Polynomial;
pub(crate) use integer::IntegerPolynomial;
pub use region::UsefulRegion;
#[cfg(feature = "serde")]
pub(crate) use roots::ROOT_PRECISION;
pub use series::Series;
