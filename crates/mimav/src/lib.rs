//! What is more lookahead worth, and where should it be spent?
//!
//! mimav plays and solves your own game, analyses how errors travel up a MAX/MIN/AVG tree, spends
//! a limited budget of search or fuel optimally, and runs experiments on all of that.
//!
//! ```
//! # #[cfg(all(feature = "error", feature = "games", feature = "search"))] {
//! use mimav::games::connect_four::{ConnectFour, Threats};
//! use mimav::prelude::*;
//!
//! let mut game: ConnectFour = "4455".parse()?;
//! let found = Engine::new(Threats).limits(Limits::new().depth(6)).search(&mut game)?;
//! assert_eq!(found.value, Score::win(Side::Max, 3));
//!
//! let tree: Tree = "min(max(1, 1), max(1, 0, 1))".parse()?;
//! assert_eq!(Analysis::new(&tree)?.kappa(&Event::Correct)?.finite(), Some(2));
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | Module | Holds |
//! |---|---|
//! | [`tree`] | [`Game`](tree::Game), evaluators, numbers, and explicit trees with their files |
//! | [`search`] | The engine, value-guided search, the solvers, tables of whole games, the textbook searches, conspiracy search and MCTS |
//! | [`games`] | Tic-tac-toe, Qubic, Connect Four, Othello, Kalah, the L game, Pig, EinStein, chess and the synthetic games |
//! | [`error`] | How many wrong leaves a value or a decision survives, and how likely it is right |
//! | [`explore`] | At which level information is worth its cost |
//! | [`fuel`] | Where to spend a budget of interventions in a Markov chain or decision process |
//! | [`lab`] | Depth studies, tournaments, ratings and plots |
//!
//! Every value is from Max's view. Each module is a crate of its own, such as `mimav-search`.
//!
//! [`tree`] is always there. Each other module has a feature of the same name, and all six are on
//! by default. So is `whole-game`, which makes the tables of whole games; loading one needs only
//! `search`. A program that only plays its own game builds much faster with `default-features =
//! false, features = ["search"]`. Three more features are off by default, and add to the modules
//! that are on:
//!
//! | Feature | Adds |
//! |---|---|
//! | `chess` | Chess in `games`, through cozy-chess |
//! | `plot` | SVG charts in `lab`, through plotters |
//! | `serde` | Stored trees and results, with a format version |

#[cfg(all(feature = "error", feature = "search"))]
mod safety;

#[cfg(feature = "error")]
pub use mimav_error as error;
#[cfg(feature = "explore")]
pub use mimav_explore as explore;
#[cfg(feature = "fuel")]
pub use mimav_fuel as fuel;
#[cfg(feature = "games")]
pub use mimav_games as games;
#[cfg(feature = "lab")]
pub use mimav_lab as lab;
#[cfg(feature = "search")]
pub use mimav_search as search;
pub use mimav_tree as tree;
#[cfg(all(feature = "error", feature = "search"))]
pub use safety::MoveSafety;

/// The names that most programs need: `use mimav::prelude::*;`.
pub mod prelude {
    #[cfg(all(feature = "error", feature = "search"))]
    pub use crate::MoveSafety;
    #[cfg(feature = "error")]
    pub use crate::error::{Analysis, Event, Safety};
    #[cfg(feature = "explore")]
    pub use crate::explore::ZeroOneModel;
    #[cfg(feature = "fuel")]
    pub use crate::fuel::{Action, Chain};
    #[cfg(feature = "lab")]
    pub use crate::lab::{DepthStudy, Positions, Tournament};
    #[cfg(feature = "search")]
    pub use crate::search::engine::Engine;
    #[cfg(feature = "search")]
    pub use crate::search::guided::Guided;
    #[cfg(feature = "search")]
    pub use crate::search::solver::{Goal, Prover, Solver};
    #[cfg(feature = "search")]
    pub use crate::search::whole_game::GameTable;
    #[cfg(feature = "whole-game")]
    pub use crate::search::whole_game::WholeGame;
    #[cfg(feature = "search")]
    pub use crate::search::{Clock, Limits, OnClock, Player, Session, Stop, play_game};
    pub use crate::tree::{
        Bounds, Copying, Evaluator, Extent, Game, Outcome, Rational, Scalar, Score, SeededRng,
        Side, State, Tree, Turn, Unfolding, Value, check_game, ratio, unfold,
    };
}

#[cfg(all(doctest, feature = "games", feature = "search"))]
#[doc = include_str!("../README.md")]
struct Readme;
