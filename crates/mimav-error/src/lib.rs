//! Error analysis of MAX/MIN/AVG game trees and of real searches, after Doerr and Lorenz.
//!
//! When each leaf may be misread, how likely are the root's value and the chosen move to be right,
//! how many errors do they survive, and which leaves deserve a second look?
//!
//! ```
//! use mimav_error::tree::{Tree, ratio};
//! use mimav_error::{Analysis, Event, Order};
//!
//! let tree: Tree = "max(min(max(1, 1), max(1, a = 1, 0)), min(0, 0))".parse()?;
//! let analysis = Analysis::new(&tree)?;
//!
//! // 1. Orders: no single error changes the value.
//! assert_eq!(analysis.kappa(&Event::Correct)?, Order::Finite(2));
//! // 2. Numbers, when one leaf in ten is wrong.
//! let numbers = analysis.at_error_rate(ratio(1, 10))?;
//! assert_eq!(numbers.probability(&Event::Correct)?.error().to_string(), "187209/10000000");
//! // 3. Polynomials in p, the probability that a leaf is right.
//! let q = analysis.polynomial(&Event::Correct)?;
//! assert_eq!(q.in_error_rate().complement().first_term(), Some((2, &ratio(2, 1))));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! An [`Analysis`] is a tree with an error model, and an [`Event`] is what may go wrong. For a move
//! in a game, at the depth of a real search, ask for its [`Safety`]. A position has one estimate
//! however many lines reach it, there and in the [`stability`](Analysis::stability) of an unfolding.
//!
//! Orders are the cheapest to compute, then probabilities, then polynomials. A float that is too
//! costly is sampled, and carries its interval. Any other question that is too large is refused
//! with the name of a cheaper one.
//!
//! | To learn | Use |
//! |---|---|
//! | how many errors it survives, and which break it | [`Analysis::kappa`], [`Analysis::smallest_attack`] |
//! | the same for the move that a search chose | [`Safety::survives`], [`Safety::assess`] |
//! | why it holds | [`Analysis::disjoint_proofs`], [`Analysis::essential_leaves`] |
//! | how likely it is | [`Analysis::at_error_rate`], then [`Numbers::probability`] |
//! | which leaves to evaluate again | [`Numbers::influences`] |
//! | how that depends on the evaluator | [`Analysis::polynomial`], [`Analysis::series`] |
//! | when search helps | [`Polynomial::useful_region`], [`Analysis::break_even_error_rate`] |

mod analysis;
mod bracket;
mod circuit;
mod conspiracy;
mod count;
mod denominators;
mod error;
mod event;
mod graph;
mod mass;
mod model;
mod numbers;
mod order;
mod polynomial;
mod safety;
mod sample;
#[cfg(feature = "serde")]
mod stored;

pub use mimav_tree as tree;

pub use analysis::Analysis;
pub use bracket::Bracket;
pub use count::Order;
pub use error::AnalysisError;
pub use event::Event;
pub use numbers::{Distribution, Influences, Number, Numbers, Probability};
pub use order::{Attack, Proofs};
pub use polynomial::{Polynomial, Series, UsefulRegion};
pub use safety::{Assessment, Line, Safety, WrongEstimate};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
