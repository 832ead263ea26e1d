//! The state of a running search, and one playout: down the tree, on to a result, and back up.

use mimav_core::{
    Assessment, BadSetting, Bounds, Evaluator, Game, GameError, Limits, MAX_MOVES, Outcome, Score,
    SeededRng, Turn, Value, check_move_count, draw_outcome, weight_of_all,
};

use super::scale::Reward;
use super::tree::{ROOT, Record, Tree};
use crate::common::{Step, Walk};
use crate::error::{SearchError, checked_depth};

/// The playouts of a search that nothing else would stop.
const DEFAULT_PLAYOUTS: u64 = 10_000;
/// A playout that ends at a known result costs no evaluation. So many of them are allowed for each
/// evaluation, so that a limit on evaluations always ends a search.
const PLAYOUTS_PER_EVALUATION: u64 = 64;
/// At this size the tree stops growing, and playouts go on from its leaves.
const MOST_NODES: usize = 4_000_000;
/// Further down, a playout that picks a proven child ends there, or it might follow one open line
/// without end.
const DEEPEST_DETOUR: u32 = 64;

#[derive(Clone, Debug)]
pub(super) struct Settings {
    pub(super) exploration: f64,
    pub(super) playouts: Option<u64>,
    pub(super) limits: Limits,
    pub(super) seed: u64,
    pub(super) keep_tree: bool,
    pub(super) threads: usize,
}

/// How a new leaf is scored.
enum Leaves {
    /// By random play, since there is a depth limit at which to estimate.
    Played,
    /// By random play, for as long as the evaluator has given nothing but this one estimate.
    PlayedWhileBlind(Option<f64>),
    Estimated,
}

/// The tree's nodes on a line. Where a proven child was the one to pick, its result counts for the
/// node, and the playout makes a detour to an open child, which has more to teach.
pub(super) type Path = Vec<(usize, Option<usize>)>;

/// A Monte Carlo search that you drive through [`Session`](crate::Session).
/// [`Mcts::start`](super::Mcts::start) makes it. Every leaf gets an estimate, and none is played out.
pub struct MctsSession<'a, G: Game> {
    pub(super) tree: &'a mut Tree,
    pub(super) walk: Walk<'a, G>,
    /// The playouts that it has begun, and the most that it may.
    pub(super) playouts: u64,
    pub(super) most_playouts: u64,
    /// The line of the current playout.
    pub(super) path: Path,
    /// The lines to the leaves whose estimates are awaited.
    pub(super) awaited: Vec<Path>,
    exploration: f64,
    depth: u32,
    leaves: Leaves,
    rng: SeededRng,
    /// The move that leads to each node, once it has been played. The tree holds only indices, so
    /// that a searcher can keep it without being tied to one game.
    pub(super) played: Vec<Option<G::Move>>,
    /// Room for a position's moves.
    moves: Vec<G::Move>,
}

impl<'a, G: Game> MctsSession<'a, G> {
    /// A search that grows `tree`, whose root is the walk's position.
    pub(super) fn new(
        tree: &'a mut Tree,
        walk: Walk<'a, G>,
        settings: &Settings,
    ) -> Result<Self, SearchError> {
        let Settings { exploration, ref limits, .. } = *settings;
        let (holds, expected) =
            ((0.0..f64::INFINITY).contains(&exploration), "a finite number, 0 or more");
        BadSetting::unless(holds, "the exploration constant", exploration, expected)?;
        let default_playouts = match limits.evaluations {
            Some(evaluations) => evaluations.saturating_mul(PLAYOUTS_PER_EVALUATION),
            None if limits.can_interrupt() => u64::MAX,
            None => DEFAULT_PLAYOUTS,
        };
        Ok(Self {
            played: vec![None; tree.nodes.len()],
            tree,
            walk,
            playouts: 0,
            most_playouts: settings.playouts.unwrap_or(default_playouts),
            path: Vec::new(),
            awaited: Vec::new(),
            exploration,
            depth: checked_depth(limits)?,
            leaves: limits.depth.map_or(Leaves::PlayedWhileBlind(None), |_| Leaves::Played),
            rng: SeededRng::new(settings.seed),
            moves: Vec::new(),
        })
    }

    pub(super) fn run_one(&mut self, evaluator: &impl Evaluator<G>) -> Step<()> {
        let leaf = self.descend()?;
        let result = match self.known_result(leaf)? {
            Some(result) => result,
            None => self.score(leaf, evaluator)?,
        };
        self.back_up(result)
    }

    /// Walks to a leaf of the tree, or to a node whose children all wait for their estimates. A
    /// leaf gets its children on its second visit, which saves most of the memory.
    pub(super) fn descend(&mut self) -> Step<usize> {
        self.path.clear();
        let mut node = ROOT;
        loop {
            self.walk.visit()?;
            let record = &self.tree.nodes[node];
            let is_new = record.results() == 0 && node != ROOT;
            if record.proof.is_some()
                || record.children().is_empty() && (is_new || !self.expand(node, None)?)
            {
                break;
            }
            let (open, proven) = match self.tree.nodes[node].mover {
                Some(side) => self.tree.select_child(node, side, self.exploration),
                None => self.tree.sample_outcome(node, &mut self.rng),
            };
            if open == node {
                break;
            }
            self.path.push((node, proven));
            node = proven.filter(|_| self.walk.ply() >= DEEPEST_DETOUR).unwrap_or(open);
            self.play(node)?;
        }
        self.path.push((node, None));
        Ok(node)
    }

    /// Plays the move that leads to a node.
    #[inline]
    pub(super) fn play(&mut self, node: usize) -> Step<()> {
        if self.played[node].is_none() {
            let index = self.tree.nodes[node].mv.unwrap_or_default();
            self.played[node] = self.walk.game.moves().nth(index.into());
        }
        let Some(mv) = self.played[node].clone() else {
            return Err(self.walk.fail(GameError::NoMoves));
        };
        self.walk.play(mv);
        Ok(())
    }

    /// Gives the current position its children, and says whether it could.
    fn expand(&mut self, node: usize, priors: Option<&[f64]>) -> Step<bool> {
        let (game, first) = (&*self.walk.game, self.tree.nodes.len());
        let (turn, key) = (game.turn(), game.key());
        if self.walk.ply() == self.depth || turn.outcome().is_some() || first >= MOST_NODES {
            return Ok(false);
        }
        if turn == Turn::Chance {
            self.walk.check(weight_of_all(game))?;
            let game = &*self.walk.game;
            let outcome = |mv| Record { weight: game.weight(&mv), ..Record::default() };
            let outcomes = (0..=u16::MAX).zip(game.moves().map(outcome));
            self.tree.nodes.expand(node, outcomes.filter(|(_, record)| record.weight > 0));
            self.tree.has_chance = true;
        } else {
            let count = game.moves().take(MAX_MOVES + 1).count();
            self.walk.check(check_move_count(count))?;
            self.tree.nodes.expand(node, (0..count).map(|index| (index as u16, Record::default())));
            priors.into_iter().for_each(|priors| self.tree.set_priors(node, priors));
            // Otherwise a short search would favour the moves that the game lists first.
            self.rng.shuffle(&mut self.tree.nodes[first..]);
        }
        (self.tree.nodes[node].mover, self.tree.nodes[node].key) = (turn.side(), key);
        self.played.resize(self.tree.nodes.len(), None);
        Ok(true)
    }

    /// The leaf's exact value, if it is proven or the game is over.
    #[inline]
    pub(super) fn known_result(&mut self, leaf: usize) -> Step<Option<Reward>> {
        if self.tree.nodes[leaf].proof.is_none()
            && let Some(outcome) = self.walk.game.turn().outcome()
        {
            let proof = match outcome {
                Outcome::Win(side) => Score::win(side, self.walk.ply()),
                _ => Score::ZERO,
            };
            (self.tree.nodes[leaf].reward, self.tree.nodes[leaf].proof) =
                (self.reward_of(outcome)?, Some(proof));
        }
        Ok(self.tree.nodes[leaf].proof.map(|_| self.tree.nodes[leaf].reward))
    }

    /// The leaf's estimate, or the result of random play from it.
    fn score(&mut self, leaf: usize, evaluator: &impl Evaluator<G>) -> Step<Reward> {
        self.walk.count_evaluation()?;
        let is_last = self.walk.ply() == self.depth;
        if is_last || !matches!(self.leaves, Leaves::Played) {
            let assessment = self.walk.assess(evaluator)?;
            if let Leaves::PlayedWhileBlind(first) = &mut self.leaves
                && (assessment.priors.is_some()
                    || *first.get_or_insert(assessment.value) != assessment.value)
            {
                self.leaves = Leaves::Estimated;
            }
            if is_last || matches!(self.leaves, Leaves::Estimated) {
                return self.record_assessment(leaf, &assessment);
            }
        }
        match self.play_at_random()? {
            Some(outcome) => self.reward_of(outcome),
            None => Ok(self.tree.scale.estimate(self.walk.assess(evaluator)?.value)),
        }
    }

    /// Notes what the evaluator says of the current position, and gives it as a result.
    pub(super) fn record_assessment(
        &mut self,
        leaf: usize,
        assessment: &Assessment,
    ) -> Step<Reward> {
        let reward = self.tree.scale.estimate(assessment.value);
        if self.walk.ply() == self.depth {
            (self.tree.nodes[leaf].reward, self.tree.nodes[leaf].proof) =
                (reward, Some(Score::ZERO));
            self.tree.has_horizon = true;
        } else if assessment.priors.is_some() && self.tree.nodes[leaf].children().is_empty() {
            self.expand(leaf, assessment.priors.as_deref())?;
        }
        Ok(reward)
    }

    /// Plays at random until the game ends, or else to the depth limit.
    fn play_at_random(&mut self) -> Step<Option<Outcome>> {
        loop {
            let turn = self.walk.game.turn();
            if turn.outcome().is_some() || self.walk.ply() == self.depth {
                return Ok(turn.outcome());
            }
            self.walk.visit()?;
            let mv = if turn == Turn::Chance {
                self.tree.has_chance = true;
                self.walk.check(draw_outcome(self.walk.game, &mut self.rng))?
            } else {
                self.moves.clear();
                for mv in self.walk.game.moves().take(MAX_MOVES + 1) {
                    self.moves.push(mv);
                }
                self.walk.check(check_move_count(self.moves.len()))?;
                self.moves[self.rng.index(self.moves.len())].clone()
            };
            self.walk.play(mv);
        }
    }

    fn reward_of(&mut self, outcome: Outcome) -> Step<Reward> {
        if let Outcome::Win(side) = outcome {
            return Ok(self.tree.scale.win(side));
        }
        let points = f64::of_outcome(self.walk.game, outcome, 0, &Bounds::default());
        Ok(self.tree.scale.points(self.walk.check(points)?))
    }

    /// Adds a result to each node on the path, and returns to the root.
    pub(super) fn back_up(&mut self, mut result: Reward) -> Step<()> {
        if self.tree.has_chance {
            self.walk.check(self.tree.scale.check_for_chance())?;
        }
        self.walk.rewind(0);
        let mut is_child_proven = false;
        for &(node, proven) in self.path.iter().rev() {
            if is_child_proven {
                self.walk.check(self.tree.prove(node))?;
            }
            result = proven.map_or(result, |proven| self.tree.nodes[proven].reward);
            let record = &mut *self.tree.nodes[node];
            record.visits += 1;
            is_child_proven = record.proof.is_some();
            if !is_child_proven {
                record.reward.include(result, 1.0 / f64::from(record.results()));
            }
        }
        Ok(())
    }
}
