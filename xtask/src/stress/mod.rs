//! `cargo xtask stress`: growth at ten times the usual size, and refusals past the limits.

mod case;
mod engine;
mod error;
mod explore;
mod fuel;
mod lab;
mod solver;
mod textbook;
mod tree;

use case::Case;
