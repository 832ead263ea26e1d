//! Mutchler's general game: any tree, any leaf values, any strategy.
//!
//! The player knows the tree's shape and which values its leaves hold, but not which leaf holds
//! which. It walks from the root to a leaf and scores that leaf's value. At any time it may pay
//! one unit of its budget to *explore* a node: to learn the [`Pmf`] of the score that random moves
//! from there would give. The root's is free, and moves reveal nothing.
//!
//! ```
//! use mimav_explore::general::{Action, ExplorationGame, MetaPlayer, Prometheus, View};
//! use mimav_tree::{Tree, ratio};
//!
//! let tree: Tree = "max(max(0, 0), max(1, 1))".parse()?;
//! let game = ExplorationGame::new(&tree, 1)?;
//! let meta_player = MetaPlayer::new(&game);
//! assert_eq!(meta_player.score(&Prometheus)?, ratio(2, 3));
//!
//! // A strategy of one's own: look at one leaf just before the last move.
//! let last_moment = |view: &View| match view.moves().collect::<Vec<_>>()[..] {
//!     [left, right] if view.depth() == 1 => match view.pmf(left) {
//!         None => Action::Explore(left),
//!         Some(pmf) if *pmf.mean() == ratio(1, 1) => Action::Move(left),
//!         Some(_) => Action::Move(right),
//!     },
//!     _ => view.blind_move(),
//! };
//! assert_eq!(meta_player.score(&last_moment)?, ratio(5, 6));
//! assert_eq!(game.solve()?.score(), &ratio(5, 6));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod game;
mod knowledge;
mod meta_player;
mod optimum;
mod pmf;
mod published;
mod strategy;

pub use game::ExplorationGame;
pub use meta_player::MetaPlayer;
pub use optimum::{Optimum, Step};
pub use pmf::Pmf;
pub use published::{AtLevels, Prometheus};
pub use strategy::{Action, Strategy, View};
