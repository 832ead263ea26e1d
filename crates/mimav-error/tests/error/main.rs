//! Every question against brute force, against simulation, and at its edges.

mod edges;
mod large;
mod numbers;
mod oracle;
mod orders;
mod polynomials;
mod safety;
mod sampling;
#[cfg(feature = "serde")]
mod stored;
mod transposed;
mod units;
