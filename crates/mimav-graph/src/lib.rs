#![doc = include_str!("../README.md")]

#[cfg(feature = "chance")]
mod chance;
mod components;
mod error;
mod giant;
mod graph;
#[cfg(feature = "chance")]
pub mod linear;
mod memory;
mod retrograde;
mod rows;
mod solver;
pub mod threads;
mod transpose;

#[cfg(feature = "chance")]
pub use chance::{Endless, Objective, Solution};
pub use components::{Components, SearchOrder};
pub use error::GraphError;
pub use giant::branches_like_a_tree;
pub use graph::Graph;
pub use memory::{Array, Memory};
pub use retrograde::Retrograde;
pub use rows::{Rows, UNREACHED};
pub use solver::{Progress, Solver};
