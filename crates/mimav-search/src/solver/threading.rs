//! Whether a solver or a prover may use several threads.
//!
//! Threads need a game that can be copied and sent to them. The choice is therefore part of the
//! type, so that a solver with one thread asks nothing of the game.

use mimav_core::Game;

use super::dfpn::Crew;
use super::exact::{Ask, ask_alone, ask_together};

/// Marks a solver or a prover that works alone, on any game.
#[derive(Clone, Copy, Debug)]
pub struct OneThread;

/// Marks a solver or a prover that was given `threads`. Its game must be `Clone` and `Send`.
#[derive(Clone, Copy, Debug)]
pub struct ManyThreads;

/// Holds for [`OneThread`] with any game, and for [`ManyThreads`] with one that threads can share.
pub trait Threading<G: Game>: Sealed<G> {}

impl<G: Game, T: Sealed<G>> Threading<G> for T {}

/// The steps that threads do otherwise. Pointers keep their bounds off every other function.
#[expect(missing_debug_implementations, reason = "users never hold one")]
pub struct Methods<G: Game> {
    pub(super) ask: Ask<G>,
    pub(super) crew: Crew<G>,
}

pub trait Sealed<G: Game> {
    const METHODS: Methods<G>;
}

impl<G: Game> Sealed<G> for OneThread {
    const METHODS: Methods<G> = Methods { ask: ask_alone, crew: Crew::ALONE };
}

impl<G: Game<Move: Send + Sync> + Clone + Send> Sealed<G> for ManyThreads {
    const METHODS: Methods<G> = Methods { ask: ask_together, crew: Crew::TOGETHER };
}
