//! Whether a solver or a prover may use several threads.
//!
//! Threads need a game that can be copied and sent to them. The choice is therefore part of the
//! type, so that a solver with one thread asks nothing of the game.

use mimav_core::Game;

use super::dfpn::ProverThreads;
use super::exact::SolverThreads;
use crate::common::{ManyThreads, OneThread};

/// Holds for [`OneThread`] with any game, and for [`ManyThreads`] with one that threads can share.
#[expect(private_bounds, reason = "the private supertraits seal it")]
pub trait Threading<G: Game>: SolverThreads<G> + ProverThreads<G> {}

impl<G: Game> Threading<G> for OneThread {}

impl<G: Game<Move: Send + Sync> + Clone + Send> Threading<G> for ManyThreads {}
