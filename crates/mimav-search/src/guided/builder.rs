//! The settings of a value-guided search, and the ways to call it.

use std::fmt;

use mimav_core::{Bounds, Clock, Evaluator, Game, Limits};

use super::backup::Model;
use super::calibration::Calibration;
use super::decision::Decision;
use super::graph::Graph;
use super::pace::spending;
use super::scale::Scale;
use super::session::GuidedSession;
use crate::common::{Budget, Walk};
use crate::error::{SearchError, checked_depth};
use crate::play::{Parameters, Player};

/// The evaluations of a search that nothing else would stop.
const DEFAULT_EVALUATIONS: u64 = 1_000;
/// Taking over a graph cannot be interrupted, so it needs this much of a limit on time. That is a few
/// times what it takes.
const NANOS_TO_KEEP_A_NODE: u128 = 1_500;

/// Stands in for the evaluator of a search that is [told](crate::Session::tell) its estimates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Driven;

#[derive(Clone, Debug)]
struct Settings {
    limits: Limits,
    bounds: Bounds<f64>,
    calibration: Calibration,
    keep_graph: bool,
    seek_value: bool,
}

/// Value-guided search. The [module](super) says what holds of its answers.
///
/// Each [`search`](Self::search) starts afresh, unless you [`keep_graph`](Self::keep_graph). As a
/// [`Player`] it keeps its graph and its calibration from one [`new_game`](Player::new_game) to the
/// next. A clone starts with nothing remembered.
#[must_use]
pub struct Guided<G: Game, E = Driven> {
    evaluator: E,
    settings: Settings,
    /// What the last search left to the next.
    model: Model<G::Move>,
}

impl<G: Game> Guided<G> {
    /// A search without an evaluator of its own, which you [`start`](Self::start) and then drive.
    /// It keeps its graph from move to move.
    pub fn driven() -> Self {
        Self::with(Driven, Bounds::default()).keep_graph(true)
    }

    /// What a loss and a win count as where chance mixes them with estimates, as in
    /// [`Evaluator::bounds`]. Estimates are clamped to this range.
    pub fn bounds(mut self, bounds: Bounds<f64>) -> Self {
        self.settings.bounds = bounds;
        self.clear();
        self
    }
}

impl<G: Game, E: Evaluator<G>> Guided<G, E> {
    /// A search that estimates positions with `evaluator`.
    pub fn new(evaluator: E) -> Self {
        let bounds = evaluator.bounds().convert();
        Self::with(evaluator, bounds)
    }

    /// The move to play, its rivals, and how sure the search is. The position is left as it was.
    ///
    /// # Errors
    /// If the game or the evaluator breaks its contract, or the depth limit is past
    /// [`MAX_DEPTH`](crate::MAX_DEPTH).
    pub fn search(&mut self, game: &mut G) -> Result<Decision<G::Move>, SearchError> {
        self.model.start(game, &self.settings)?.run(&self.evaluator, None)
    }

    /// A player's move, and the evaluations that it took.
    fn play(&mut self, game: &mut G, clock: Option<&Clock>) -> Result<(G::Move, u64), SearchError> {
        game.turn().side().ok_or(SearchError::NobodyToMove)?;
        let (most, share) = clock.map(|clock| spending(clock.allot(game))).unwrap_or_default();
        let limits = self.settings.limits.clone().and(most);
        let settings =
            Settings { limits, keep_graph: true, seek_value: false, ..self.settings.clone() };
        let Decision { line, evaluations, .. } =
            self.model.start(game, &settings)?.run(&self.evaluator, share.as_ref())?;
        Ok((line.into_iter().next().ok_or(SearchError::NobodyToMove)?, evaluations))
    }
}

impl<G: Game, E> Guided<G, E> {
    fn with(evaluator: E, bounds: Bounds<f64>) -> Self {
        let (limits, calibration) = Default::default();
        let settings =
            Settings { limits, bounds, calibration, keep_graph: false, seek_value: false };
        Self { evaluator, model: Model::new(&settings), settings }
    }

    /// What each search may spend. With no limit on evaluations, nodes or time, and no stop flag,
    /// it makes 1,000 evaluations.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.set_limits(limits);
        self
    }

    /// Changes the [`limits`](Self::limits) between searches.
    pub fn set_limits(&mut self, limits: Limits) {
        self.settings.limits = limits;
    }

    /// Starts each search from an earlier [`calibration`](Self::calibration) of the same evaluator.
    pub fn calibrated(mut self, calibration: Calibration) -> Self {
        self.settings.calibration = calibration;
        self.clear();
        self
    }

    /// Whether each search builds on the graph and the calibration of the one before, as is useful
    /// when you follow one game move by move. Positions are recognised by their [keys](Game::key).
    pub fn keep_graph(mut self, keep: bool) -> Self {
        self.settings.keep_graph = keep;
        self
    }

    /// Whether to go on until the value is proved. By default a search ends as soon as the move is
    /// certain, so a forced move costs nothing, and its value may then rest on no estimate at all.
    pub fn seek_value(mut self, seek: bool) -> Self {
        self.settings.seek_value = seek;
        self
    }

    /// Begins a search that you drive through [`Session`](crate::Session).
    ///
    /// # Errors
    /// If the position breaks the contract of a game, or the depth limit is past
    /// [`MAX_DEPTH`](crate::MAX_DEPTH).
    pub fn start<'a>(&'a mut self, game: &'a mut G) -> Result<GuidedSession<'a, G>, SearchError> {
        self.model.start(game, &self.settings)
    }

    /// What the last search had learned of the evaluator.
    pub fn calibration(&self) -> Calibration {
        self.model.scale.calibration
    }

    /// Forgets the graph, and what it has learned from it.
    pub fn clear(&mut self) {
        self.model = Model::new(&self.settings);
    }
}

impl<M: Clone + PartialEq> Model<M> {
    fn new(settings: &Settings) -> Self {
        let Settings { bounds, calibration, .. } = settings.clone();
        Self {
            graph: Graph::default(),
            scale: Scale { calibration, unit: 1.0, centre: 0.0, bounds },
        }
    }

    /// Begins a search, with the part of the graph that it can use.
    fn start<'a, G: Game<Move = M>>(
        &'a mut self,
        game: &'a mut G,
        settings: &Settings,
    ) -> Result<GuidedSession<'a, G>, SearchError> {
        let (mut limits, depth) = (settings.limits.clone(), checked_depth(&settings.limits)?);
        if !limits.can_interrupt() {
            limits = limits.evaluations(DEFAULT_EVALUATIONS);
        }
        let budget = Budget::start(&limits);
        if !settings.keep_graph {
            *self = Self::new(settings);
        }
        let size = self.graph.nodes.len() as u128;
        let has_time =
            limits.time.is_none_or(|time| size * NANOS_TO_KEEP_A_NODE <= time.as_nanos());
        let root = self.graph.find_root(game).filter(|_| has_time);
        self.graph = root.map_or_else(Graph::default, |root| self.graph.below(root));
        GuidedSession::new(self, Walk::new(game, budget), depth, settings.seek_value)
    }
}

impl<G: Game, E: Evaluator<G>> Player<G> for Guided<G, E> {
    fn choose(&mut self, game: &mut G) -> Result<G::Move, SearchError> {
        Ok(self.play(game, None)?.0)
    }

    /// It spends in proportion to its doubt about the move.
    fn choose_on_clock(
        &mut self,
        game: &mut G,
        clock: &Clock,
    ) -> Result<(G::Move, u64), SearchError> {
        self.play(game, Some(clock))
    }

    fn new_game(&mut self, _seed: u64) {
        self.clear();
    }

    fn parameters(&self) -> String {
        Parameters::new("value-guided search", self.evaluator.parameters(), &self.settings.limits)
            .unless("calibration", self.settings.calibration, Calibration::default())
            .text()
    }

    fn is_repeatable(&self) -> bool {
        self.settings.limits.time.is_none()
    }
}

impl<G: Game, E: Clone> Clone for Guided<G, E> {
    fn clone(&self) -> Self {
        let Self { evaluator, settings, .. } = self;
        Self {
            evaluator: evaluator.clone(),
            settings: settings.clone(),
            model: Model::new(settings),
        }
    }
}

impl<G: Game, E> fmt::Debug for Guided<G, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Guided").field("settings", &self.settings).finish_non_exhaustive()
    }
}
