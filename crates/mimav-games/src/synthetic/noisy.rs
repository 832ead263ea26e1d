//! An evaluator with known error rates.

use std::fmt;

use mimav_core::{BadSetting, Bounds, Evaluator, Game, Outcome, SeededRng};

use super::error::ModelError;
use super::game::SyntheticGame;
use super::model::{Model, Node};
use super::unit;

/// The true value of a position, +1, 0 or −1, with errors that are independent between positions
/// and fixed for each.
///
/// From Max's view, a loss or draw is taken for a win with probability `overestimate` (e₊), and a
/// win or draw for a loss with probability `underestimate` (e₋). A payoff counts by its sign.
/// If the two rates add up to more than 1, a draw is underestimated whenever it is not overestimated.
///
/// ```
/// use mimav_games::synthetic::{Model, WinningMoves};
/// use mimav_tree::Evaluator;
///
/// let model = Model::critical_nodes(WinningMoves::fixed(3, 2)?, 100)?;
/// let evaluator = model.noisy(0.1, 0.05)?;
/// assert_eq!(evaluator.evaluate(&model.game(1)).abs(), 1.0);
/// # Ok::<(), mimav_games::synthetic::ModelError>(())
/// ```
pub struct Noisy<G, T = fn(&G) -> Outcome> {
    truth: T,
    overestimate: f64,
    underestimate: f64,
    gain: f64,
    ply: fn(&G) -> u32,
    /// The number that fixes a position's error.
    position: fn(&G) -> u64,
    pub(super) seed: u64,
}

impl<G: Game, T: Fn(&G) -> Outcome> Noisy<G, T> {
    /// Adds errors to `truth`, which gives the outcome of perfect play in games like `sample`.
    ///
    /// # Errors
    /// If a rate is not a probability, or the game has no [`key`](Game::key).
    pub fn new(
        sample: &G,
        truth: T,
        overestimate: f64,
        underestimate: f64,
    ) -> Result<Self, ModelError> {
        sample.key().ok_or(ModelError::NoKey)?;
        let overestimate = BadSetting::probability("the rate of overestimates", overestimate)?;
        let underestimate = BadSetting::probability("the rate of underestimates", underestimate)?;
        let position = |game: &G| game.key().unwrap_or_default();
        Ok(Self { truth, overestimate, underestimate, gain: 1.0, ply: |_| 0, position, seed: 0 })
    }

    /// Chooses another set of wrong positions. The default is 0.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Pearl's improving visibility, in our reading: both rates are divided by `gain` for each
    /// move played. `ply` counts the moves, as [`SyntheticGame::ply`] does.
    ///
    /// # Errors
    /// Unless the gain is finite and at least 1.
    pub fn visibility(self, gain: f64, ply: fn(&G) -> u32) -> Result<Self, ModelError> {
        let fits = (1.0..f64::INFINITY).contains(&gain);
        BadSetting::unless(fits, "the gain in visibility", gain, "finite and at least 1")?;
        Ok(Self { gain, ply, ..self })
    }
}

impl<G: Game, T: Fn(&G) -> Outcome> Evaluator<G> for Noisy<G, T> {
    type Value = f64;

    fn evaluate(&self, game: &G) -> f64 {
        let truth = match (self.truth)(game) {
            Outcome::Win(side) => side.sign(),
            Outcome::Payoff(points) if points != 0.0 => points.signum(),
            _ => 0.0,
        };
        let uniform = unit(SeededRng::derive(self.seed, (self.position)(game)));
        let gain =
            if self.gain == 1.0 { 1.0 } else { libm::pow(self.gain, (self.ply)(game).into()) };
        if truth < 1.0 && uniform < self.overestimate / gain {
            1.0
        } else if truth > -1.0 && 1.0 - uniform <= self.underestimate / gain {
            -1.0
        } else {
            truth
        }
    }

    #[inline]
    fn bounds(&self) -> Bounds<f64> {
        Bounds::symmetric(1)
    }

    fn parameters(&self) -> String {
        format!("{self:?}")
    }
}

// Deriving these would demand them of the game too.
impl<G, T: Clone> Clone for Noisy<G, T> {
    fn clone(&self) -> Self {
        Self { truth: self.truth.clone(), ..*self }
    }
}

impl<G, T: Copy> Copy for Noisy<G, T> {}

/// Stored studies hold this text, as the evaluator's parameters.
impl<G, T> fmt::Debug for Noisy<G, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { overestimate, underestimate, gain, seed, .. } = self;
        write!(f, "noisy({overestimate}, {underestimate}), visibility {gain}, seed {seed}")
    }
}

impl Model {
    /// The true values of this model's games, with the errors of a [`Noisy`] evaluator.
    ///
    /// # Errors
    /// If a rate is not a probability, or the games are too large to have a known
    /// [`winner`](SyntheticGame::winner).
    pub fn noisy(
        &self,
        overestimate: f64,
        underestimate: f64,
    ) -> Result<Noisy<SyntheticGame>, ModelError> {
        let sample = self.game(0);
        // The sample's root may happen to be a trap.
        self.check_solvable(&Node { moves: 1, ..sample.node })?;
        let truth: fn(&SyntheticGame) -> Outcome = |game| Outcome::Win(game.solve(&game.node));
        Ok(Noisy {
            position: SyntheticGame::seed,
            ..Noisy::new(&sample, truth, overestimate, underestimate)?
        })
    }
}
