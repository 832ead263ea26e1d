//! How many leaf errors an event survives, with the attacks and the proofs that show it.

mod attack;
mod bound;
mod kappa;
mod lambda;
mod packing;
mod proofs;
mod shared;

pub use attack::Attack;
pub use proofs::Proofs;
