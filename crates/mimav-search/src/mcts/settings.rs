//! What every thread of a search is set up from.

use mimav_core::{BadSetting, Bounds, Game, Limits, SeededRng};

use super::playout::{Leaves, Playouts};
use super::session::MctsSession;
use super::tree::Tree;
use crate::common::{Budget, Walk};
use crate::error::{SearchError, checked_depth};

/// The playouts of a search that nothing else would stop.
const DEFAULT_PLAYOUTS: u64 = 10_000;
/// A playout that ends at a known result costs no evaluation. So many of them are allowed for each
/// evaluation, so that a limit on evaluations always ends a search.
const PLAYOUTS_PER_EVALUATION: u64 = 64;

#[derive(Clone, Debug)]
pub(super) struct Settings {
    pub(super) exploration: f64,
    pub(super) playouts: Option<u64>,
    pub(super) limits: Limits,
    pub(super) seed: u64,
    /// Those of the evaluator, which are known only once the game is.
    pub(super) bounds: Bounds<f64>,
}

impl Settings {
    pub(super) fn new_tree(&self) -> Tree {
        Tree::new(self.bounds)
    }

    pub(super) fn leaves(&self) -> Leaves {
        if self.limits.depth.is_some() { Leaves::Played } else { Leaves::PlayedWhileBlind(None) }
    }

    /// A search that grows `tree`, whose root is the position.
    pub(super) fn session<'a, G: Game>(
        &self,
        tree: &'a mut Tree,
        game: &'a mut G,
        budget: Budget,
        seed: u64,
    ) -> Result<MctsSession<'a, G>, SearchError> {
        let Self { exploration, ref limits, .. } = *self;
        let is_valid = (0.0..f64::INFINITY).contains(&exploration);
        BadSetting::unless(
            is_valid,
            "the exploration constant",
            exploration,
            "a finite number, 0 or more",
        )?;
        let default = match limits.evaluations {
            Some(evaluations) => evaluations.saturating_mul(PLAYOUTS_PER_EVALUATION),
            None if limits.can_interrupt() => u64::MAX,
            None => DEFAULT_PLAYOUTS,
        };
        let playouts = Playouts {
            played: vec![None; tree.nodes.len()],
            tree,
            walk: Walk::new(game, budget),
            exploration,
            depth: checked_depth(limits)?,
            rng: SeededRng::new(seed),
            path: Vec::new(),
            moves: Vec::new(),
        };
        Ok(MctsSession::new(playouts, self.playouts.unwrap_or(default)))
    }
}
