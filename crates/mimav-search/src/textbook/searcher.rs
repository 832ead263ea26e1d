//! Running an algorithm from the root, within limits.

use mimav_core::{BadSetting, Clock, Evaluator, Game, Limits, Side, Value};

use super::algorithm::Algorithm;
use super::null_window::{Threshold, test};
use super::observer::Observer;
use super::scout::Scout;
use super::traversal::{Node, Traversal};
use crate::common::Step;
use crate::error::{SearchError, checked_depth};
use crate::play::{Parameters, Player, first_of_line, unless_forced};
use crate::result::SearchResult;

/// A result, and the evaluations that it took.
type Counted<M, V> = (SearchResult<M, V>, u64);

/// An [`Algorithm`] with an evaluator and limits. It is also a [`Player`].
///
/// Of equally good moves it takes the first that it tries. With [`Score`](mimav_core::Score)
/// values it takes the fastest win and the slowest loss; `f64` and fractions hold no distance.
#[derive(Clone, Debug)]
#[must_use]
pub struct Searcher<A, E> {
    algorithm: A,
    evaluator: E,
    limits: Limits,
}

/// Each move with its value.
type MoveValues<G, V> = Vec<(<G as Game>::Move, V)>;

impl<A, E> Searcher<A, E> {
    /// A searcher without limits, which follows every line to the end of the game.
    pub fn new(algorithm: A, evaluator: E) -> Self {
        Self { algorithm, evaluator, limits: Limits::new() }
    }

    /// Estimates the positions that lie this many plies ahead.
    pub fn depth(self, plies: u32) -> Self {
        Self { limits: self.limits.depth(plies), ..self }
    }

    /// Replaces all limits. Under a limit on nodes or time, or with a stop flag, the search runs to
    /// depth 1, 2, 3 and so on, answers from the last pass that it finished, and counts them all.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// The value of the position and the best line, which ends at a leaf or a chance node. If not
    /// even one ply is searched, they are the position's estimate and its first move.
    ///
    /// # Errors
    /// If the game or the evaluator breaks its contract, or the depth is past
    /// [`MAX_DEPTH`](crate::MAX_DEPTH).
    pub fn search<G: Game>(
        &self,
        game: &mut G,
    ) -> Result<SearchResult<G::Move, E::Value>, SearchError>
    where
        A: Algorithm<E::Value>,
        E: Evaluator<G>,
    {
        Ok(self.solve(Traversal::new(game, &self.evaluator, &mut (), &self.limits))?.0)
    }

    /// [`search`](Self::search), with an observer that sees each step.
    ///
    /// # Errors
    /// As for [`search`](Self::search).
    pub fn observe<G: Game>(
        &self,
        game: &mut G,
        observer: &mut impl Observer<G, E::Value>,
    ) -> Result<SearchResult<G::Move, E::Value>, SearchError>
    where
        A: Algorithm<E::Value>,
        E: Evaluator<G>,
    {
        let mut walk = Traversal::new(game, &self.evaluator, observer, &self.limits);
        walk.is_observed = true;
        Ok(self.solve(walk)?.0)
    }

    fn solve<G: Game, O: Observer<G, E::Value>>(
        &self,
        mut walk: Traversal<G, E, O>,
    ) -> Result<Counted<G::Move, E::Value>, SearchError>
    where
        A: Algorithm<E::Value>,
        E: Evaluator<G>,
    {
        let found = self.deepen(&mut walk, |walk| {
            let estimated = walk.estimated;
            let value = self.algorithm.run(walk, 0)?;
            let is_proven = !value.is_plain();
            let is_exact = is_proven || walk.estimated == estimated;
            let depth = if walk.horizon == u32::MAX { walk.longest_game } else { walk.horizon };
            Ok(((value, is_exact, walk.pv.take(), depth), is_proven))
        })?;
        let (nodes, leaves) = (walk.budget.nodes(), walk.estimated + walk.finished);
        let is_over = walk.game.turn().outcome().is_some();
        let (value, is_exact, line, depth) = match found {
            Some(found) => found,
            None => (walk.root_value(&self.evaluator)?, is_over, Vec::new(), 0),
        };
        let result = SearchResult { value, is_exact, line, depth, nodes, leaves };
        Ok((result.or_first_move(walk.game)?, walk.budget.evaluations()))
    }

    /// The backed-up value of each move, in the game's order; none if the game is over. It looks
    /// at least one ply ahead, whatever the limits.
    ///
    /// # Errors
    /// As for [`search`](Self::search).
    pub fn move_values<G: Game>(&self, game: &mut G) -> Result<MoveValues<G, E::Value>, SearchError>
    where
        A: Algorithm<E::Value>,
        E: Evaluator<G>,
    {
        let pass = |walk: &mut Traversal<G, E, ()>| {
            walk.horizon = walk.horizon.max(1);
            let mut values = Vec::new();
            if !matches!(walk.enter(0)?, Node::Leaf(_)) {
                for mv in walk.game.moves() {
                    let value = walk.after(&mv, |walk| self.algorithm.run(walk, 1))?;
                    values.push((mv, value));
                }
                walk.require_move(values.first())?;
            }
            Ok((values, false))
        };
        let observer = &mut ();
        let mut walk = Traversal::new(game, &self.evaluator, observer, &self.limits);
        if let Some(values) = self.deepen(&mut walk, pass)? {
            return Ok(values);
        }
        drop(walk);
        let mut walk = Traversal::new(game, &self.evaluator, observer, &Limits::new().depth(1));
        let shallow = pass(&mut walk);
        Ok(walk.finish(shallow)?.map_or_else(Vec::new, |(values, _)| values))
    }

    /// The result of the deepest `pass` that ends within the limits. A pass also says whether its
    /// result is final.
    fn deepen<G: Game, O: Observer<G, E::Value>, T>(
        &self,
        walk: &mut Traversal<G, E, O>,
        pass: impl Fn(&mut Traversal<G, E, O>) -> Step<(T, bool)>,
    ) -> Result<Option<T>, SearchError>
    where
        E: Evaluator<G>,
    {
        let last = checked_depth(&self.limits)?;
        let horizons = if walk.budget.can_interrupt() {
            last.min(1)..=last
        } else {
            walk.horizon..=walk.horizon
        };
        let mut deepest = None;
        for horizon in horizons {
            walk.horizon = horizon;
            let estimated = walk.estimated;
            let step = pass(walk);
            let Some((found, is_final)) = walk.finish(step)? else { break };
            deepest = Some(found);
            if is_final || walk.estimated == estimated {
                break;
            }
        }
        Ok(deepest)
    }
}

impl<E> Searcher<Scout, E> {
    /// Pearl's TEST: whether the value exceeds `threshold`. It stops as soon as that is settled,
    /// which is sooner than the value is. If not even one ply is searched, it tests the value that
    /// [`search`](Self::search) would give.
    ///
    /// # Errors
    /// As for [`search`](Self::search), or if the threshold is NaN.
    pub fn test<G: Game>(&self, game: &mut G, threshold: &E::Value) -> Result<bool, SearchError>
    where
        E: Evaluator<G>,
    {
        BadSetting::unless(!threshold.as_f64().is_nan(), "the threshold", threshold, "a number")?;
        let to_beat = Threshold::to_beat(Side::Max, threshold);
        let observer = &mut ();
        let mut walk = Traversal::new(game, &self.evaluator, observer, &self.limits);
        let bound =
            self.deepen(&mut walk, |walk| Ok((test(walk, 0, &to_beat, &mut ())?, false)))?;
        let bound = bound.map_or_else(|| walk.root_value(&self.evaluator), Ok)?;
        Ok(bound.exceeds(threshold))
    }
}

impl<G: Game, A: Algorithm<E::Value>, E: Evaluator<G>> Player<G> for Searcher<A, E> {
    fn choose(&mut self, game: &mut G) -> Result<G::Move, SearchError> {
        first_of_line(game, |game| Ok(self.search(game)?.line))
    }

    fn choose_on_clock(
        &mut self,
        game: &mut G,
        clock: &Clock,
    ) -> Result<(G::Move, u64), SearchError> {
        unless_forced(game, |game| {
            let limits = self.limits.clone().and(clock.share(game));
            let (result, evaluations) =
                self.solve(Traversal::new(game, &self.evaluator, &mut (), &limits))?;
            Ok((result.line, evaluations))
        })
    }

    fn parameters(&self) -> String {
        Parameters::new("textbook search", self.evaluator.parameters(), &self.limits).text()
    }

    fn is_repeatable(&self) -> bool {
        self.limits.time.is_none()
    }
}
