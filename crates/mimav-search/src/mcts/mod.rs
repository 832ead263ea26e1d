//! Monte Carlo tree search, for games without an evaluator and as a baseline.
//!
//! Each *playout* walks down the tree by the UCT rule, adds to the tree, and plays on at random to
//! the end. Results that the tree proves are kept exactly, so small games get solved. With an
//! evaluator, leaves are estimated instead, and its priors steer the walk by the PUCT rule.
//!
//! ```
//! use mimav_games::connect_four::ConnectFour;
//! use mimav_search::mcts::Mcts;
//!
//! let mut game: ConnectFour = "4455".parse()?;
//! let result = Mcts::new().playouts(5_000).seed(1).search(&mut game)?;
//! assert!(matches!(result.best_move(), Some(3 | 6)));
//! assert_eq!(result.value, 1.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod playout;
mod report;
mod reuse;
mod scale;
mod search;
mod session;
mod threads;
mod tree;

pub use playout::MctsSession;
pub use report::{MctsReport, MoveStatistics};
pub use search::Mcts;
pub use threads::Workers;

pub use crate::common::{ManyThreads, OneThread};
