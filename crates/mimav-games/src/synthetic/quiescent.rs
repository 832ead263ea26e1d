//! Kaindl's model of quiescence.

use mimav_core::{BadSetting, Bounds, Evaluator, Game, SeededRng};

use super::error::ModelError;
use super::game::SyntheticGame;
use super::noisy::Noisy;
use super::unit;

/// Kaindl's n-ply-quiescence model, in our reading.
///
/// From ply n on, positions err independently. An earlier one is *quiescent* with probability Q:
/// its estimate then equals the value of an n-ply search, and is otherwise the opposite. Beal's
/// consistency is the case n = 1. Such an estimate costs as much as that search.
#[derive(Clone, Copy, Debug)]
pub struct Quiescent {
    horizon: Noisy<SyntheticGame>,
    plies: u32,
    share: f64,
}

impl Quiescent {
    /// The evaluator that is `horizon` from `plies` (n) on, and quiescent on a `share` (Q) of the
    /// positions before.
    ///
    /// # Errors
    /// Unless `plies` is from 1 to 32, and `share` a probability.
    pub fn new(horizon: Noisy<SyntheticGame>, plies: u32, share: f64) -> Result<Self, ModelError> {
        BadSetting::unless(
            (1..=32).contains(&plies),
            "the depth of quiescence",
            plies,
            "from 1 to 32",
        )?;
        Ok(Self { horizon, plies, share: BadSetting::probability("the quiescent share", share)? })
    }

    /// The minimax value, +1 or −1, of the estimates `depth` plies down.
    fn search(&self, game: &mut SyntheticGame, depth: u32) -> f64 {
        if game.node.moves == 0 {
            return game.model.leaf_winner(&game.node).sign();
        }
        if depth == 0 {
            return self.horizon.evaluate(game);
        }
        let wanted = game.node.mover().sign();
        let found = game.moves().any(|mv| {
            game.play(&mv);
            let value = self.search(game, depth - 1);
            game.undo(&mv);
            value == wanted
        });
        if found { wanted } else { -wanted }
    }
}

impl Evaluator<SyntheticGame> for Quiescent {
    type Value = f64;

    fn evaluate(&self, game: &SyntheticGame) -> f64 {
        if game.ply() >= self.plies {
            return self.horizon.evaluate(game);
        }
        let searched = self.search(&mut game.clone(), self.plies);
        let quiescent = unit(SeededRng::derive(self.horizon.seed, game.node.hash)) < self.share;
        if quiescent { searched } else { -searched }
    }

    #[inline]
    fn bounds(&self) -> Bounds<f64> {
        self.horizon.bounds()
    }

    fn parameters(&self) -> String {
        format!("quiescent({}, {}) over {}", self.plies, self.share, self.horizon.parameters())
    }
}
