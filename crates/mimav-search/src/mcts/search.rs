//! The settings of a Monte Carlo search, and the ways to call it.

use std::f64::consts::FRAC_1_SQRT_2;
use std::marker::PhantomData;

use mimav_core::{Clock, Constant, Evaluator, Game, Limits, SeededRng};

use super::playout::{MctsSession, Settings};
use super::report::MctsReport;
use super::threads::Workers;
use super::tree::Tree;
use crate::common::{Budget, ManyThreads, OneThread, Walk};
use crate::error::SearchError;
use crate::play::{Parameters, Player, unless_forced};
use crate::result::SearchResult;

/// Monte Carlo tree search, by the UCT rule or, where the evaluator gives
/// [priors](mimav_core::Assessment::priors), by PUCT. It is also a [`Player`], which keeps its
/// tree from move to move.
///
/// It takes its scale from the results that it sees, so payoffs may have any size. A win counts 1,
/// or twice the largest payoff, unless an [`evaluator`](Self::evaluator) states bounds.
/// A playout that reaches the depth limit, or [`MAX_DEPTH`](crate::MAX_DEPTH), counts as a draw
/// or as that evaluator's estimate; so games with cycles end. The search stops early once the
/// root is proven, and of the wins that it has proven it takes the fastest.
#[derive(Clone, Debug)]
#[must_use]
pub struct Mcts<E = Constant<f64>, W = OneThread> {
    evaluator: E,
    settings: Settings,
    /// The tree of the last search, and the history key of its root.
    kept: Option<(Tree, u64)>,
    /// The seed of the next move, once that is no longer the one in the settings.
    next_seed: Option<u64>,
    workers: PhantomData<W>,
}

impl Mcts {
    /// A search of 10,000 playouts, unless a limit on playouts, evaluations, nodes or time, or a
    /// stop flag, is set.
    pub fn new() -> Self {
        let settings = Settings {
            exploration: FRAC_1_SQRT_2,
            playouts: None,
            limits: Limits::new(),
            seed: 0,
            keep_tree: false,
            threads: 1,
        };
        Self {
            evaluator: Constant(0.0),
            settings,
            kept: None,
            next_seed: None,
            workers: PhantomData,
        }
    }
}

impl Default for Mcts {
    fn default() -> Self {
        Self::new()
    }
}

impl<E> Mcts<E> {
    /// Begins a search that you drive through [`Session`](crate::Session). Its wins count as the
    /// bounds of the [`evaluator`](Self::evaluator), which is not called.
    ///
    /// # Errors
    /// If a setting is out of its range.
    pub fn start<'a, G: Game>(
        &'a mut self,
        game: &'a mut G,
    ) -> Result<MctsSession<'a, G>, SearchError>
    where
        E: Evaluator<G>,
    {
        let mut settings = self.settings.clone();
        let tree = self.take_tree(game, &mut settings);
        let (tree, _) = self.kept.insert((tree, game.history_key()));
        MctsSession::new(tree, Walk::new(game, Budget::start(&settings.limits)), &settings)
    }

    /// Shares the playouts among 1 to 256 threads. Each grows a tree of its own, and their
    /// statistics are added up at the root.
    pub fn threads(self, threads: usize) -> Mcts<E, ManyThreads> {
        let Self { evaluator, kept, next_seed, .. } = self;
        let settings = Settings { threads, ..self.settings };
        Mcts { evaluator, settings, kept, next_seed, workers: PhantomData }
    }
}

impl<E, W> Mcts<E, W> {
    /// Scores each new leaf in place of a random playout. Under a depth limit, playouts run to that
    /// depth and are scored there. An evaluator that has told no two positions apart, such as a
    /// [`Constant`], leaves the playouts in place. Its bounds are what a loss and a win count as.
    pub fn evaluator<F>(self, evaluator: F) -> Mcts<F, W> {
        let Self { workers, settings, next_seed, .. } = self;
        Mcts { evaluator, workers, settings, kept: None, next_seed }
    }

    /// The constant c in the bonus c·√(ln N / n) of UCT and c·P·√N / (1 + n) of PUCT, for results
    /// scaled to run from 0 to 1. The default is 1/√2.
    pub fn exploration(mut self, exploration: f64) -> Self {
        self.settings.exploration = exploration;
        self
    }

    /// Makes at most this many playouts.
    pub fn playouts(mut self, playouts: u64) -> Self {
        self.settings.playouts = Some(playouts);
        self
    }

    /// When to stop. Nodes count every position of every playout.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.settings.limits = limits;
        self
    }

    /// The seed of the random play.
    pub fn seed(mut self, seed: u64) -> Self {
        (self.settings.seed, self.next_seed) = (seed, None);
        self
    }

    /// Whether [`report`](Self::report) and [`start`](Self::start) build on the tree of the search
    /// before, as a player does. That takes a game with [keys](Game::key), and no depth limit.
    pub fn keep_tree(mut self, keep: bool) -> Self {
        self.settings.keep_tree = keep;
        self
    }

    /// The most visited line and the mean result of its first move, or their exact counterparts
    /// once the root is proven. `leaves` counts the playouts, and `depth` is the length of the
    /// line. It always starts with an empty tree.
    ///
    /// # Errors
    /// If the game or the evaluator breaks its contract, the exploration constant or the number of
    /// threads is out of its range, or the depth limit is past [`MAX_DEPTH`](crate::MAX_DEPTH).
    pub fn search<G: Game>(&self, game: &mut G) -> Result<SearchResult<G::Move, f64>, SearchError>
    where
        E: Evaluator<G>,
        W: Workers<G, E>,
    {
        Ok(self.run(game, &mut Tree::new(&self.evaluator), &self.settings)?.search)
    }

    /// The same with the visits and the value of each move.
    ///
    /// # Errors
    /// As for [`search`](Self::search).
    pub fn report<G: Game>(&mut self, game: &mut G) -> Result<MctsReport<G::Move>, SearchError>
    where
        E: Evaluator<G>,
        W: Workers<G, E>,
    {
        self.resume(game, self.settings.clone())
    }

    /// The part of the kept tree that the next search can use, or else an empty one. A search
    /// that goes on from the last also gets the next seed in its `settings`.
    fn take_tree<G: Game>(&mut self, game: &G, settings: &mut Settings) -> Tree
    where
        E: Evaluator<G>,
    {
        settings.seed = self.next_seed.filter(|_| settings.keep_tree).unwrap_or(settings.seed);
        self.next_seed = Some(SeededRng::derive(settings.seed, 0));
        let may_reuse = settings.keep_tree && settings.limits.depth.is_none();
        let kept = self.kept.take().filter(|(_, key)| may_reuse && *key == game.history_key());
        let subtree = kept.and_then(|(tree, _)| tree.below(game.key()?, game.turn()));
        subtree.unwrap_or_else(|| Tree::new(&self.evaluator))
    }

    /// A search that builds on the kept tree and leaves its own, if the settings say so.
    fn resume<G: Game>(
        &mut self,
        game: &mut G,
        mut settings: Settings,
    ) -> Result<MctsReport<G::Move>, SearchError>
    where
        E: Evaluator<G>,
        W: Workers<G, E>,
    {
        let mut tree = self.take_tree(game, &mut settings);
        let report = self.run(game, &mut tree, &settings)?;
        self.kept = settings.keep_tree.then(|| (tree, game.history_key()));
        Ok(report)
    }

    fn run<G: Game>(
        &self,
        game: &mut G,
        tree: &mut Tree,
        settings: &Settings,
    ) -> Result<MctsReport<G::Move>, SearchError>
    where
        E: Evaluator<G>,
        W: Workers<G, E>,
    {
        let budget = Budget::start(&settings.limits).paced(game, &self.evaluator);
        let mut session = MctsSession::new(tree, Walk::new(game, budget), settings)?;
        W::run(&mut session, settings, &self.evaluator)?;
        session.report()
    }

    /// A player's move within these limits and its own, and the evaluations that it took.
    fn play<G: Game>(&mut self, game: &mut G, limits: Limits) -> Result<(G::Move, u64), SearchError>
    where
        E: Evaluator<G>,
        W: Workers<G, E>,
    {
        let limits = self.settings.limits.clone().and(limits);
        let settings = Settings { limits, keep_tree: true, ..self.settings };
        unless_forced(game, |game| {
            let MctsReport { search, evaluations, .. } = self.resume(game, settings)?;
            Ok((search.line, evaluations))
        })
    }
}

impl<G: Game, E: Evaluator<G>, W: Workers<G, E>> Player<G> for Mcts<E, W> {
    fn choose(&mut self, game: &mut G) -> Result<G::Move, SearchError> {
        Ok(self.play(game, Limits::new())?.0)
    }

    fn choose_on_clock(
        &mut self,
        game: &mut G,
        clock: &Clock,
    ) -> Result<(G::Move, u64), SearchError> {
        let share = clock.share(game);
        self.play(game, share)
    }

    fn new_game(&mut self, seed: u64) {
        (self.kept, self.next_seed) = (None, Some(seed));
    }

    fn parameters(&self) -> String {
        Parameters::new("MCTS", self.evaluator.parameters(), &self.settings.limits)
            .with("playouts", self.settings.playouts)
            .unless("exploration", self.settings.exploration, FRAC_1_SQRT_2)
            .unless("threads", self.settings.threads, 1)
            .text()
    }

    fn is_repeatable(&self) -> bool {
        self.settings.limits.time.is_none() && self.settings.threads == 1
    }
}
