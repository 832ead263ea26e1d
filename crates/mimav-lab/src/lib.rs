//! Experiments on game-tree search: does looking deeper help in this game, and by how much?
//!
//! ```
//! use mimav_lab::synthetic::{Model, WinCount};
//! use mimav_lab::{DepthStudy, Positions, Verdict};
//!
//! let positions = Positions::from_model(&Model::n_game(2, 8)?);
//! let result = DepthStudy::new(&positions, WinCount).depths(1..=6).trials(0..2_000).run()?;
//! println!("{result}");
//! assert_eq!(result.verdict(), Verdict::Helps);
//! # Ok::<(), mimav_lab::LabError>(())
//! ```
//!
//! | Question | Use |
//! |---|---|
//! | Does deeper search decide better? How good is my back-up rule? | [`DepthStudy`] |
//! | How many positions are quiescent, and are their estimates better? | [`QuiescenceStudy`] |
//! | Do siblings have the same value? | [`ClusteringStudy`] |
//! | What does a ply cost? | [`BranchingStudy`] |
//! | How much Elo is a ply worth? Is the new player stronger? | [`Tournament`], [`Ratings`], [`Sprt`] |
//! | What do the classic models predict? | [`theory`] |
//!
//! Every experiment draws its [`Positions`] from a seed and a range of trial indices. It runs on
//! all cores and gives the same numbers on any number of them. Results of different ranges `merge`
//! into exactly that of the whole, and under the `serde` feature they can be stored in between.
//! In a small game, a study can run on [all positions](Positions::all_of) instead, and take a
//! [solved table](Positions::table) as the truth. Each result has a [`Table`], and under the
//! `plot` feature most have a chart.

mod census;
mod error;
#[cfg(feature = "plot")]
pub mod plot;
mod positions;
mod rating;
mod study;
mod table;
pub mod theory;
mod tournament;
mod trials;
mod truth;

#[doc(no_inline)]
pub use mimav_core::Estimate;
#[doc(no_inline)]
pub use mimav_games::synthetic;
pub use mimav_tree as tree;

pub use error::{BoxError, LabError};
pub use positions::Positions;
pub use rating::{Ratings, Sprt, SprtDecision};
pub use study::*;
pub use table::Table;
pub use tournament::{Ending, PlayedGame, Schedule, Tournament, TournamentResult};
pub use trials::{Progress, TrialSet};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
