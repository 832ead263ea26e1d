//! Value-guided search, for evaluators that are costly: it spends each evaluation on the position
//! that is most likely to change the decision.
//!
//! ```
//! use mimav_games::connect_four::{ConnectFour, Threats};
//! use mimav_search::{Limits, guided::Guided};
//!
//! let mut game: ConnectFour = "4453".parse()?;
//! let decision = Guided::new(Threats).limits(Limits::new().evaluations(300)).search(&mut game)?;
//! println!("{:?}, right with chance {:.2}", decision.best_move(), decision.confidence);
//! assert_eq!(decision.evaluations, 300);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The search keeps a graph of positions, and for each a distribution of its value. It opens one
//! move at a time, in the order of the game's [`priority`](mimav_core::Game::priority) or the
//! evaluator's priors. It learns the evaluator's scale as it goes, so it has nothing to tune. To
//! supply the estimates yourself, in batches, see [`Session`](crate::Session).
//!
//! # What holds
//! - Where a player is to move, the answer has a legal move, even with no budget at all.
//! - No position with a key is evaluated twice. A forced move or a proved result costs nothing.
//! - What it calls proved is true, if the game's hints are. Endless play is a draw. With budget
//!   enough it proves the best move, unless the game can return to a position through chance.
//! - Of the wins that it has proved it takes the quickest, and a payoff that is certain is taken.
//! - Without a limit on time, an answer depends on the position and the settings alone.

mod backup;
mod belief;
mod builder;
mod calibration;
mod confidence;
mod cycles;
mod decision;
mod graph;
mod moments;
mod opening;
mod pace;
mod scale;
mod selection;
mod session;

pub use builder::{Driven, Guided};
pub use calibration::Calibration;
pub use decision::{Candidate, Decision};
pub use session::GuidedSession;
