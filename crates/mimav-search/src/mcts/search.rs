//! The settings, and the answer that the playouts give.

use std::f64::consts::FRAC_1_SQRT_2;

use mimav_core::{BadSetting, Constant, Evaluator, Game, Limits, SeededRng};

use super::playout::{Leaves, Playouts};
use super::scale::Scale;
use super::tree::{ROOT, Record, Tree};
use crate::common::{Arena, Budget, Walk};
use crate::error::{SearchError, checked_depth};
use crate::play::{Parameters, Player, first_of_line};
use crate::result::SearchResult;

/// The playouts of a search that nothing else would stop.
const DEFAULT_PLAYOUTS: u64 = 10_000;

/// Monte Carlo tree search with the UCT rule. It is also a [`Player`].
///
/// It takes its scale from the results that it sees, so payoffs may have any size. A win counts 1,
/// or twice the largest payoff, unless an [`evaluator`](Self::evaluator) states bounds.
/// A playout that reaches the depth limit, or [`MAX_DEPTH`](crate::MAX_DEPTH), counts as a draw
/// or as that evaluator's estimate; so games with cycles end. The search stops early once the
/// root is proven, and of the wins that it has proven it takes the fastest.
#[derive(Clone, Debug)]
#[must_use]
pub struct Mcts<E = Constant<f64>> {
    evaluator: E,
    exploration: f64,
    playouts: Option<u64>,
    limits: Limits,
    seed: u64,
    /// The seed of the next move as a player, once that is no longer `seed`.
    next_seed: Option<u64>,
}

impl Mcts {
    /// A search of 10,000 playouts, unless a limit on playouts, nodes or time, or a stop flag, is
    /// set.
    pub fn new() -> Self {
        Self {
            evaluator: Constant(0.0),
            exploration: FRAC_1_SQRT_2,
            playouts: None,
            limits: Limits::new(),
            seed: 0,
            next_seed: None,
        }
    }
}

impl Default for Mcts {
    fn default() -> Self {
        Self::new()
    }
}

impl<E> Mcts<E> {
    /// Scores each new leaf in place of a random playout. Under a depth limit, playouts run to that
    /// depth and are scored there. An evaluator that has told no two positions apart, such as a
    /// [`Constant`], leaves the playouts in place. Its bounds are what a loss and a win count as.
    pub fn evaluator<F>(self, evaluator: F) -> Mcts<F> {
        let Self { exploration, playouts, limits, seed, next_seed, .. } = self;
        Mcts { evaluator, exploration, playouts, limits, seed, next_seed }
    }

    /// The constant c in the bonus c·√(ln N / n), for results scaled to run from 0 to 1. The
    /// default is 1/√2.
    pub fn exploration(self, exploration: f64) -> Self {
        Self { exploration, ..self }
    }

    /// Makes at most this many playouts.
    pub fn playouts(self, playouts: u64) -> Self {
        Self { playouts: Some(playouts), ..self }
    }

    /// When to stop. Nodes count every position of every playout.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// The seed of the random play.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, next_seed: None, ..self }
    }

    /// The most visited line and the mean result of its first move, or their exact counterparts
    /// once the root is proven. `leaves` counts the playouts, which are this search's evaluations,
    /// and `depth` is the length of the line.
    ///
    /// # Errors
    /// If the game or the evaluator breaks its contract, the exploration constant is negative or
    /// not finite, or the depth limit is past [`MAX_DEPTH`](crate::MAX_DEPTH).
    pub fn search<G: Game>(&self, game: &mut G) -> Result<SearchResult<G::Move, f64>, SearchError>
    where
        E: Evaluator<G>,
    {
        self.search_from(game, self.seed)
    }

    fn search_from<G: Game>(
        &self,
        game: &mut G,
        seed: u64,
    ) -> Result<SearchResult<G::Move, f64>, SearchError>
    where
        E: Evaluator<G>,
    {
        let Self { evaluator, exploration, limits, .. } = self;
        let is_valid = (0.0..f64::INFINITY).contains(exploration);
        BadSetting::unless(
            is_valid,
            "the exploration constant",
            exploration,
            "a finite number, 0 or more",
        )?;
        let (budget, scale) = (
            Budget::start(limits).paced(game, evaluator),
            Scale::new(evaluator.bounds().convert()),
        );
        let mut playouts = Playouts {
            tree: Tree { nodes: Arena::new(Record::default()), scale, has_chance: false },
            walk: Walk::new(game, budget),
            evaluator,
            leaves: if limits.depth.is_some() {
                Leaves::Played
            } else {
                Leaves::PlayedWhileBlind(None)
            },
            exploration: *exploration,
            depth: checked_depth(limits)?,
            rng: SeededRng::new(seed),
            path: Vec::new(),
            moves: Vec::new(),
        };
        let default = if limits.can_interrupt() { u64::MAX } else { DEFAULT_PLAYOUTS };
        let most = self.playouts.unwrap_or(default);
        let mut step = Ok(());
        while step.is_ok()
            && playouts.tree.nodes[ROOT].proof.is_none()
            && playouts.tree.nodes[ROOT].visits < most
        {
            step = playouts.run_one();
        }
        playouts.walk.finish(step)?;
        answer(&mut playouts)
    }
}

/// The best line as far as it was visited, with the value of its first move.
fn answer<G: Game, E: Evaluator<G>>(
    playouts: &mut Playouts<'_, G, E>,
) -> Result<SearchResult<G::Move, f64>, SearchError> {
    if playouts.tree.nodes[ROOT].visits == 0 {
        let estimate = playouts.result();
        playouts.tree.nodes[ROOT].reward = playouts.walk.finish(estimate)?.unwrap_or_default();
    }
    let Playouts { tree, walk, .. } = &*playouts;
    let best = std::iter::successors(tree.best_child(ROOT), |&node| tree.best_child(node));
    // The first move may be untried, if every move that was tried loses.
    let best = best
        .map(|node| &tree.nodes[node])
        .zip(0..)
        .take_while(|(node, ply)| node.visits > 0 || *ply == 0);
    let best: Vec<_> = best.map(|(node, _)| node).collect();
    let valued =
        best.first().copied().filter(|first| first.visits > 0).unwrap_or(&tree.nodes[ROOT]);
    let result = SearchResult {
        value: tree.scale.value(valued.reward),
        is_exact: false,
        depth: best.len() as u32,
        line: best.iter().filter_map(|node| node.mv.clone()).collect(),
        nodes: walk.budget.nodes(),
        leaves: tree.nodes[ROOT].visits,
    };
    Ok(result.or_first_move(walk.game)?)
}

impl<G: Game, E: Evaluator<G>> Player<G> for Mcts<E> {
    fn choose(&mut self, game: &mut G) -> Result<G::Move, SearchError> {
        let seed = self.next_seed.unwrap_or(self.seed);
        self.next_seed = Some(SeededRng::derive(seed, 0));
        first_of_line(game, |game| Ok(self.search_from(game, seed)?.line))
    }

    fn new_game(&mut self, seed: u64) {
        self.next_seed = Some(seed);
    }

    fn parameters(&self) -> String {
        Parameters::new("MCTS", self.evaluator.parameters(), &self.limits)
            .with("playouts", self.playouts)
            .unless("exploration", self.exploration, FRAC_1_SQRT_2)
            .text()
    }

    fn is_repeatable(&self) -> bool {
        self.limits.time.is_none()
    }
}
