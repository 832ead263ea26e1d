//! What is more lookahead worth, and where should it be spent?
//!
//! mimav plays and solves your own game, analyses how errors travel up a MAX/MIN/AVG tree, spends
//! a limited budget of search or fuel optimally, and runs experiments on all of that.
//!
//! ```
//! use mimav::games::connect_four::{ConnectFour, Threats};
//! use mimav::prelude::*;
//!
//! let mut game: ConnectFour = "4455".parse()?;
//! let found = Engine::new(Threats).limits(Limits::new().depth(6)).search(&mut game)?;
//! assert_eq!(found.value, Score::win(Side::Max, 3));
//!
//! let tree: Tree = "min(max(1, 1), max(1, 0, 1))".parse()?;
//! assert_eq!(Analysis::new(&tree)?.kappa(&Event::Correct)?.finite(), Some(2));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | Module | Holds |
//! |---|---|
//! | [`tree`] | [`Game`](tree::Game), evaluators, numbers, and explicit trees with their files |
//! | [`search`] | The engine, the solvers, the textbook searches, conspiracy search and MCTS |
//! | [`games`] | Tic-tac-toe, Qubic, Connect Four, Kalah, Pig, chess and the synthetic games |
//! | [`error`] | How many wrong leaves a value or a decision survives, and how likely it is right |
//! | [`explore`] | At which level information is worth its cost |
//! | [`fuel`] | Where to spend k interventions in a Markov chain |
//! | [`lab`] | Depth studies, tournaments, ratings and plots |
//!
//! Each module is a crate of its own, `mimav-tree` and so on, for programs that need only one.
//! Every value is from Max's view.
//!
//! | Feature | Adds |
//! |---|---|
//! | `chess` | Chess, through cozy-chess |
//! | `plot` | SVG charts, through plotters |
//! | `serde` | Stored trees and results, with a format version |

pub use mimav_error as error;
pub use mimav_explore as explore;
pub use mimav_fuel as fuel;
pub use mimav_games as games;
pub use mimav_lab as lab;
pub use mimav_search as search;
pub use mimav_tree as tree;

/// The names that most programs need: `use mimav::prelude::*;`.
pub mod prelude {
    pub use crate::error::{Analysis, Event};
    pub use crate::explore::ZeroOneModel;
    pub use crate::fuel::{Action, Chain};
    pub use crate::lab::{DepthStudy, Positions, Tournament};
    pub use crate::search::engine::Engine;
    pub use crate::search::solver::{Goal, Prover, Solver};
    pub use crate::search::{Limits, Player, Stop, play_game};
    pub use crate::tree::{
        Bounds, Copying, Evaluator, Extent, Game, Outcome, Rational, Scalar, Score, SeededRng,
        Side, State, Tree, Turn, Unfolding, Value, check_game, ratio, unfold,
    };
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
