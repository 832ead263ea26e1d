//! The base of mimav: what a game is, what a value is, and how work is limited and reported.
//!
//! ```
//! use mimav_core::{Rational, Scalar, Score, Side, ratio};
//!
//! assert_eq!(Rational::parse("0.1"), Ok(ratio(1, 10)));
//! assert!(Score::new(500) < Score::win(Side::Max, 40));
//! ```
//!
//! | To | Use |
//! |---|---|
//! | describe a game | [`Game`], or [`State`] if a move makes a new position; then [`check_game`] and [`perft`] |
//! | recognise a game, or anything else, after storage | [`Fingerprint`], [`Digest`] |
//! | estimate a position | [`Evaluator`], which any closure is; [`Assessment`], to add uncertainty or priors |
//! | compute | [`Score`], `f64` or [`Rational`] |
//! | compute with tiny floats, or long integers | [`Wide`], [`integer`] |
//! | solve an equation | [`roots`] |
//! | turn a file's bytes into text | [`text`] |
//! | limit a search, or stop long work | [`Limits`], [`Stop`]; [`Clock`] for a whole game |
//! | refuse exact work that is too large | [`work`] |
//! | report progress | [`OnProgress`] |
//! | refuse a setting | [`BadSetting`] |
//! | draw at random | [`SeededRng`] |
//! | report a measured number | [`Estimate`] |
//!
//! Every value is from Max's view, and nothing assumes that turns alternate.

mod assessment;
mod clock;
mod digest;
mod estimate;
mod evaluator;
mod game;
mod horizon;
mod limits;
mod number;
mod progress;
mod rng;
pub mod roots;
mod setting;
#[cfg(feature = "serde")]
pub mod stored;
pub mod text;
pub mod work;

pub use {num_bigint, num_rational, num_traits, rand};

pub use assessment::Assessment;
pub use clock::{Allotment, Clock};
pub use digest::Digest;
pub use estimate::{Estimate, Sample};
pub use evaluator::{Assessor, Constant, Evaluator, Within};
pub use game::*;
pub use limits::{Limits, Stop};
pub use number::*;
pub use progress::OnProgress;
pub use rng::SeededRng;
pub use setting::BadSetting;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
