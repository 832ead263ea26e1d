//! Estimating a position without looking ahead.

use crate::{Assessment, Bounds, Game, GameError, Value};

/// A static evaluation function: an estimate of an unfinished position, from Max's view.
///
/// Any `Fn(&G) -> V` is an evaluator, where `V` is [`Score`](crate::Score), `f64` or
/// [`Rational`](crate::Rational).
///
/// ```
/// use mimav_core::{Bounds, Evaluator, Score};
///
/// let lead = |stones: &[i32; 2]| Score::new(stones[0] - stones[1]);
/// let lead = lead.within(Bounds::new(Score::new(-10), Score::new(10))?);
/// assert_eq!(lead.estimate(&[30, 5])?, Score::new(10));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Evaluator<G> {
    /// The type of an estimate.
    type Value: Value;

    /// The estimate of a position. It is not called on a finished one.
    fn evaluate(&self, game: &G) -> Self::Value;

    /// Fast path: what [`evaluate`](Self::evaluate) would return after the legal move `mv`, if
    /// that is known without playing it. A search can then score its last ply in place.
    ///
    /// It must be `None` for a move that ends the game, and may be for any other.
    #[inline]
    fn evaluate_after(&self, _game: &G, _mv: &G::Move) -> Option<Self::Value>
    where
        G: Game,
    {
        None
    }

    /// The range of the estimates. A win counts as its upper end and a loss as its lower end,
    /// wherever they must be plain numbers. By default no range is stated: a win is then simply
    /// better than any number, and a search that must average one asks for bounds.
    #[inline]
    fn bounds(&self) -> Bounds<Self::Value> {
        Bounds::default()
    }

    /// [`evaluate`](Self::evaluate), clamped to the [`bounds`](Self::bounds). Searches call this,
    /// so no estimate can pass for a win. Implement `evaluate`, and leave this as it is.
    ///
    /// # Errors
    /// If the estimate is NaN.
    #[inline]
    fn estimate(&self, game: &G) -> Result<Self::Value, GameError> {
        let value = self.evaluate(game);
        // Only NaN is unordered against itself.
        if value.partial_cmp(&value).is_none() {
            return Err(GameError::EstimateIsNan);
        }
        Ok(self.bounds().clamp(value))
    }

    /// The [`estimate`](Self::estimate) with whatever else the same call can tell: how uncertain it
    /// is, and which moves look good. Value-guided and Monte Carlo search call this.
    ///
    /// # Errors
    /// As for `estimate`.
    #[inline]
    fn assess(&self, game: &G) -> Result<Assessment, GameError> {
        Ok(Assessment::new(self.estimate(game)?.as_f64()))
    }

    /// The parameters that tell this evaluator from others of its type, in words. Experiments
    /// store them, as they do those of the [game](Game::parameters).
    fn parameters(&self) -> String {
        String::new()
    }

    /// This evaluator with other [`bounds`](Self::bounds).
    fn within(self, bounds: Bounds<Self::Value>) -> Within<Self, Self::Value>
    where
        Self: Sized,
    {
        Within { evaluator: self, bounds }
    }
}

impl<G, V: Value, F: Fn(&G) -> V> Evaluator<G> for F {
    type Value = V;

    #[inline]
    fn evaluate(&self, game: &G) -> V {
        self(game)
    }
}

/// The evaluator that knows nothing: every unfinished position gets the same value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Constant<V>(pub V);

impl<G, V: Value> Evaluator<G> for Constant<V> {
    type Value = V;

    #[inline]
    fn evaluate(&self, _game: &G) -> V {
        self.0.clone()
    }
}

/// Makes an evaluator of a function that returns an [`Assessment`].
///
/// ```
/// use mimav_core::{Assessment, Assessor, Evaluator};
///
/// let network = Assessor(|lead: &f64| Assessment::new(lead.tanh()).uncertainty(0.1));
/// assert_eq!(network.assess(&0.0)?.uncertainty, Some(0.1));
/// # Ok::<(), mimav_core::GameError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Assessor<F>(pub F);

impl<G, F: Fn(&G) -> Assessment> Evaluator<G> for Assessor<F> {
    type Value = f64;

    fn evaluate(&self, game: &G) -> f64 {
        self.0(game).value
    }

    fn assess(&self, game: &G) -> Result<Assessment, GameError> {
        Ok(self.0(game))
    }
}

/// An evaluator with stated bounds, made by [`Evaluator::within`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Within<E, V> {
    evaluator: E,
    bounds: Bounds<V>,
}

impl<E, V> Within<E, V> {
    /// The same as [`Evaluator::within`], for an evaluator that fits more than one game.
    pub fn new(evaluator: E, bounds: Bounds<V>) -> Self {
        Self { evaluator, bounds }
    }
}

impl<G, V: Value, E: Evaluator<G, Value = V>> Evaluator<G> for Within<E, V> {
    type Value = V;

    #[inline]
    fn evaluate(&self, game: &G) -> V {
        self.evaluator.evaluate(game)
    }

    #[inline]
    fn evaluate_after(&self, game: &G, mv: &G::Move) -> Option<V>
    where
        G: Game,
    {
        self.evaluator.evaluate_after(game, mv)
    }

    #[inline]
    fn bounds(&self) -> Bounds<V> {
        self.bounds.clone()
    }

    #[inline]
    fn assess(&self, game: &G) -> Result<Assessment, GameError> {
        let mut assessment = self.evaluator.assess(game)?;
        assessment.value = self.bounds.convert::<f64>().clamp(assessment.value);
        Ok(assessment)
    }

    fn parameters(&self) -> String {
        self.evaluator.parameters()
    }
}
