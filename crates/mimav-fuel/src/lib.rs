//! Where to spend a few interventions in a random process.
//!
//! A random walk drifts along the arcs of a graph until a sink pays out. One unit of *fuel* lets
//! you choose the next arc instead. This crate finds the best expected payoff and the policy that
//! earns it, on any directed graph: exactly, in [`tree::Rational`], or in `f64` with a bound on the
//! error.
//!
//! ```
//! use mimav_fuel::petgraph::graphmap::DiGraphMap;
//! use mimav_fuel::{Action, Chain};
//!
//! let graph = DiGraphMap::<_, f64>::from_edges([
//!     ("start", "hall", 0.5),
//!     ("start", "door", 0.5),
//!     ("hall", "start", 0.5),
//!     ("hall", "pit", 0.5),
//!     ("door", "prize", 0.25),
//!     ("door", "pit", 0.75),
//! ]);
//! let payoff = |sink| Some(if sink == "prize" { 1.0 } else { 0.0 });
//! let chain = Chain::from_graph(&graph, |(_, _, weight)| *weight, payoff)?;
//!
//! let solution = chain.solve(2)?;
//! assert!((solution.value("start", 1)? - 2.0 / 3.0).abs() < 1e-9);
//! assert_eq!(solution.action("start", 1)?, Action::Drift);
//! assert_eq!(solution.action("door", 1)?, Action::Spend("prize"));
//! assert_eq!(chain.least_fuel("start", &1.0)?, Some(2));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | describe the process | [`Chain::from_graph`], [`ChainBuilder`], [`Lattice`] or [`ChainFile`] |
//! | spend fuel best | [`Chain::solve`] or [`Chain::solver`], then ask the [`Solution`] |
//! | size the budget | [`Chain::least_fuel`], [`Chain::saturated_set`], [`Solution::marginal_worth`] |
//! | judge a [`Policy`] | [`Chain::evaluate`], [`Chain::simulation`] |
//! | study the plain chain | [`Chain::harmonic_extension`], [`Chain::absorption_probabilities`], [`Chain::expected_steps`] |
//! | add rewards, a discount, or interventions with prices | [`ProcessBuilder`] or [`ChainFile::process`] |
//! | spend a budget on those | [`Process::solve`] or [`Process::solve_priced`], then ask the [`Plan`] |
//!
//! A [`Chain`] is the model of Upton's thesis, section 2.3. A [`Process`] extends it to Markov
//! decision processes.

mod backup;
mod chain;
mod component;
mod control;
mod error;
mod files;
mod lattice;
mod markov;
mod plan;
mod policy;
mod process;
mod simulation;
#[cfg(feature = "serde")]
mod stored;
mod values;

pub use mimav_tree as tree;
pub use petgraph;

pub use chain::{Chain, ChainBuilder, Node};
pub use control::{Solution, Solver};
pub use error::{ChainError, FuelError};
pub use files::{ChainFile, Format, LineFault, ReadError, Reader};
pub use lattice::Lattice;
pub use plan::{Choice, Plan, Planner, Worth};
pub use policy::{Action, AlwaysDrift, Policy};
pub use process::{EndlessWalks, Process, ProcessBuilder};
pub use simulation::{Simulation, Walks};
pub use values::Values;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
