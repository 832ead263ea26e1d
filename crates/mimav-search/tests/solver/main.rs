//! The solver, the prover and the checker.

mod defaults;
mod exact;
mod games;
mod proofs;
mod prover;
mod scores;
#[path = "../support/mod.rs"]
mod support;
mod whole_game;
