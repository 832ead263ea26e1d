//! The search whose worth a study measures.

use std::sync::Arc;

use derive_where::derive_where;
use mimav_core::{Bounds, Digest, Evaluator, Game, Score, Side, Value};
use mimav_search::textbook::{Algorithm, AlphaBeta, Searcher};

use crate::error::{BoxError, LabError};
use crate::positions::Positions;
use crate::trials::Settings;

/// An evaluator that states no parameters is known by its estimates of this many positions.
const SAMPLED_ESTIMATES: usize = 4_096;

type Search<G, E> =
    Arc<dyn Fn(&mut G, &E, u32) -> Result<<E as Evaluator<G>>::Value, BoxError> + Send + Sync>;

/// An evaluator, and a way to back its estimates up.
#[derive_where(Clone, Debug)]
pub(super) struct Lookahead<G, E: Evaluator<G>> {
    #[derive_where(skip(Debug))]
    pub(super) evaluator: Arc<E>,
    /// `None` is minimax.
    #[derive_where(skip(Debug))]
    pub(super) search: Option<Search<G, E>>,
    pub(super) bounds: Bounds<f64>,
}

impl<G: Game, E: Evaluator<G>> Lookahead<G, E> {
    pub(super) fn new(evaluator: E) -> Self {
        Self { bounds: evaluator.bounds().convert(), evaluator: Arc::new(evaluator), search: None }
    }

    /// The value `depth` plies down. A finished game has its outcome, whatever the search.
    pub(super) fn value(&self, game: &mut G, depth: u32) -> Result<E::Value, BoxError> {
        let value = match &self.search {
            Some(search) if game.turn().outcome().is_none() => search(game, &self.evaluator, depth),
            _ => search_with(AlphaBeta, game, &*self.evaluator, depth),
        }?;
        if value.as_f64().is_nan() { Err("the search returned NaN".into()) } else { Ok(value) }
    }

    /// A value in points, with a win as the evaluator's bound.
    pub(super) fn points(&self, value: &impl Value) -> f64 {
        self.bounds.clamp(value.as_f64())
    }

    /// The settings of an experiment that searches these positions, at most `deepest` plies.
    pub(super) fn settings(
        &self,
        positions: &Positions<G>,
        deepest: u32,
    ) -> Result<Settings, LabError> {
        let (low, high) = (self.bounds.low(), self.bounds.high());
        let bounds =
            if self.bounds.is_stated() { format!("{low} to {high}") } else { "not stated".into() };
        let settings = positions.study_settings()?.with("bounds", bounds);
        let values = positions.digest(|game| {
            let values = (0..=deepest.min(2)).filter_map(|depth| self.value(game, depth).ok());
            values.map(|value| stored_bits(&value)).collect()
        });
        let (settings, parameters) =
            (settings.with("sampled values", values), self.evaluator.parameters());
        if !parameters.is_empty() {
            return Ok(settings.with("evaluator", parameters));
        }
        let mut estimates = Digest::new();
        positions.visit(SAMPLED_ESTIMATES, deepest, |game| {
            let estimate = self.evaluator.estimate(game);
            estimates = estimates.number(estimate.map_or(1, |value| stored_bits(&value)));
        });
        Ok(settings.with("sampled estimates", estimates))
    }
}

/// The bits by which a value enters a digest. Digests are stored, so a win keeps the number that
/// the first release gave it: a million points, or for a [`Score`] a little more.
fn stored_bits(value: &impl Value) -> u64 {
    let (points, score) = (value.as_f64(), Score::from_bits(value.as_f64().to_bits()));
    let size = match score.plies_to_win() {
        Some(plies) => (1.07e9 - f64::from(plies)) / 1024.0,
        None if points.abs() == f64::most_points(Side::Max) => 1e6,
        None => points,
    };
    size.copysign(points).to_bits()
}

pub(super) fn search_with<G: Game, E: Evaluator<G>>(
    algorithm: impl Algorithm<E::Value>,
    game: &mut G,
    evaluator: &E,
    depth: u32,
) -> Result<E::Value, BoxError> {
    Ok(Searcher::new(algorithm, Borrowed(evaluator)).depth(depth).search(game)?.value)
}

struct Borrowed<'a, E>(&'a E);

impl<G, E: Evaluator<G>> Evaluator<G> for Borrowed<'_, E> {
    type Value = E::Value;

    #[inline]
    fn evaluate(&self, game: &G) -> E::Value {
        self.0.evaluate(game)
    }

    #[inline]
    fn evaluate_after(&self, game: &G, mv: &G::Move) -> Option<E::Value>
    where
        G: Game,
    {
        self.0.evaluate_after(game, mv)
    }

    #[inline]
    fn bounds(&self) -> Bounds<E::Value> {
        self.0.bounds()
    }
}

/// The ways to choose the search, for a builder with a `lookahead` field.
macro_rules! lookahead_methods {
    () => {
        /// Backs values up by this rule instead of minimax, and so without pruning.
        pub fn rule(
            self,
            rule: impl mimav_search::textbook::BackUp<E::Value> + Clone + Send + Sync + 'static,
        ) -> Self {
            self.search(move |game, evaluator, depth| {
                let algorithm = mimav_search::textbook::FullWidth(rule.clone());
                super::lookahead::search_with(algorithm, game, evaluator, depth)
            })
        }

        /// Uses any search at all. It gets an unfinished position, the evaluator and a depth, which
        /// may be 0, and leaves the position as it was.
        pub fn search(
            mut self,
            search: impl Fn(&mut G, &E, u32) -> Result<E::Value, $crate::BoxError>
            + Send
            + Sync
            + 'static,
        ) -> Self {
            self.lookahead.search = Some(std::sync::Arc::new(search));
            self
        }
    };
}
pub(super) use lookahead_methods;
