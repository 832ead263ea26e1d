//! The textbook searchers, conspiracy search, Monte Carlo search and playing a game.

mod agreement;
#[path = "../support/mod.rs"]
mod support;
