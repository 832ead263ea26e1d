//! Explicit MAX/MIN/AVG trees, and their file formats.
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
//! | read a tree | `str::parse`, [`Tree::read`] |
//! | build one | [`Tree::builder`], [`RandomTree`] |
//! | get one from a game | [`unfold()`] |
//! | decide by one | [`Tree::best_line`], [`Tree::risk_profile`], [`Tree::information`] |
//! | search one | [`Tree::game`] |
//!
//! This crate also re-exports all of `mimav-core`: [`Game`], [`Evaluator`], [`Score`] and the rest.

mod changes;
mod decision;
mod format;
mod tree;
mod unfold;

pub use changes::*;
pub use decision::*;
pub use format::*;
pub use mimav_core::*;
pub use tree::*;
pub use unfold::*;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
