//! The ground floor of mimav: what a game is, what a value is, and explicit MAX/MIN/AVG trees.
//!
//! ```
//! use mimav_tree::{Tree, Rational, ratio};
//!
//! let tree: Tree<Rational> = "max(1/4, min(0.5, 3/4), avg(1/3: 1, 2/3: 1/2))".parse()?;
//! assert_eq!(tree.value(), ratio(2, 3));
//! # Ok::<(), mimav_tree::ParseError>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | describe a game | [`Game`], or [`State`] if a move makes a new position; then [`check_game`] |
//! | estimate a position | [`Evaluator`], which any closure is |
//! | compute | [`Score`], `f64` or [`Rational`] |
//! | hold a tree | [`Tree`], from [`Tree::builder`], text, [`RandomTree`] or [`unfold`] |
//! | draw at random | [`SeededRng`] |
//!
//! Every value is from Max's view, and nothing assumes that turns alternate.

mod changes;
mod estimate;
mod evaluator;
mod format;
mod game;
mod number;
mod rng;
#[cfg(feature = "serde")]
#[doc(hidden)]
pub mod stored;
pub mod text;
mod tree;

pub use {num_bigint, num_rational, num_traits, rand};

pub use changes::*;
pub use estimate::{Estimate, Sample};
pub use evaluator::{Constant, Evaluator, Within};
pub use format::*;
pub use game::*;
pub use number::*;
pub use rng::SeededRng;
pub use tree::*;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
