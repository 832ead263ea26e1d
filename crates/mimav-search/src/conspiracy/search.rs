//! The settings, the answer, and the loop that grows the tree.

use mimav_core::{
    BadSetting, Clock, Evaluator, Game, Limits, Outcome, Score, Side, Value, list_moves,
};

use super::target::Target;
use super::tree::{Node, ROOT, Tree};
use crate::common::{Budget, Step, Walk, possible_outcomes};
use crate::error::{SearchError, checked_depth};
use crate::play::{Parameters, Player, first_of_line, unless_forced};
use crate::result::SearchResult;

/// The tree stays in memory, so the search ends at this size whatever the limits.
const MOST_NODES: u64 = 2_000_000;

/// The answer of a [`ConspiracySearch`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ConspiracyResult<M, V = Score> {
    /// The value and line of the tree that was grown. Its depth is that of the nearest estimate,
    /// or of the longest game if no estimate is left.
    pub search: SearchResult<M, V>,
    /// The fewest leaf errors that overturn the answer, or `None` if it survives as many as were
    /// asked for. It is 0 for a decision that the limits left no room to make.
    pub conspiracy_number: Option<u32>,
    /// The calls of the evaluator.
    pub evaluations: u64,
}

/// Conspiracy-number search. It is also a [`Player`].
///
/// It ends when the target survives the errors, a limit is met, no leaf within the depth limit is
/// left, or the tree has two million nodes. Of the wins that it has found it takes the fastest.
#[derive(Clone, Debug)]
#[must_use]
pub struct ConspiracySearch<E, V = Score> {
    evaluator: E,
    target: Target<V>,
    errors: u32,
    limits: Limits,
}

impl<E, V: Value> ConspiracySearch<E, V> {
    /// A search for an answer that survives one error, without limits.
    pub fn new(evaluator: E, target: Target<V>) -> Self {
        Self { evaluator, target, errors: 1, limits: Limits::new() }
    }

    /// How many leaf errors the answer has to survive: k.
    pub fn errors(self, errors: u32) -> Self {
        Self { errors, ..self }
    }

    /// When to give up, and return the answer so far.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Grows a tree from this position, and leaves the position as it was.
    ///
    /// # Errors
    /// If the game or the evaluator breaks its contract, the tolerance is negative or not a plain
    /// number, or the depth limit is past [`MAX_DEPTH`](crate::MAX_DEPTH).
    pub fn search<G: Game>(&self, game: &mut G) -> Result<ConspiracyResult<G::Move, V>, SearchError>
    where
        E: Evaluator<G, Value = V>,
    {
        if let Target::Value { tolerance } = &self.target {
            let holds = tolerance.is_plain() && !V::from_points(0).exceeds(tolerance);
            BadSetting::unless(holds, "the tolerance", tolerance, "a finite number, 0 or more")?;
        }
        let (evaluator, depth) = (&self.evaluator, checked_depth(&self.limits)?);
        let mut budget = Budget::start(&self.limits).paced(game, evaluator);
        budget.cap(MOST_NODES);
        let mut walk = Walk::new(game, budget);
        let root = Node::leaf(1, walk.game.turn(), walk.root_value(evaluator)?, 0, depth);
        let tree = Tree::new(root, self.errors, evaluator.bounds());
        let mut growth = Growth { tree, walk, evaluator, depth };
        let grown = growth.grow(&self.target);
        growth.walk.finish(grown)?;
        let conspiracy_number =
            growth.tree.cheapest_attack(&self.target).map(|attack| attack.errors);
        let search = growth.summary().or_first_move(growth.walk.game)?;
        Ok(ConspiracyResult {
            search,
            conspiracy_number,
            evaluations: growth.walk.budget.evaluations(),
        })
    }
}

impl<G: Game, V: Value, E: Evaluator<G, Value = V>> Player<G> for ConspiracySearch<E, V> {
    fn choose(&mut self, game: &mut G) -> Result<G::Move, SearchError> {
        first_of_line(game, |game| Ok(self.search(game)?.search.line))
    }

    fn choose_on_clock(
        &mut self,
        game: &mut G,
        clock: &Clock,
    ) -> Result<(G::Move, u64), SearchError> {
        unless_forced(game, |game| {
            let own = self.limits.clone();
            self.limits = own.clone().and(clock.share(game));
            let result = self.search(game);
            self.limits = own;
            let ConspiracyResult { search, evaluations, .. } = result?;
            Ok((search.line, evaluations))
        })
    }

    fn parameters(&self) -> String {
        let tolerance = match &self.target {
            Target::Value { tolerance } => Some(tolerance.as_f64()),
            Target::Decision => None,
        };
        Parameters::new("conspiracy search", self.evaluator.parameters(), &self.limits)
            .with("tolerance", tolerance)
            .unless("errors", self.errors, 1)
            .text()
    }

    fn is_repeatable(&self) -> bool {
        self.limits.time.is_none()
    }
}

/// One running search.
struct Growth<'a, G: Game, E: Evaluator<G>> {
    tree: Tree<G::Move, E::Value>,
    walk: Walk<'a, G>,
    evaluator: &'a E,
    depth: u32,
}

impl<G: Game, E: Evaluator<G>> Growth<'_, G, E> {
    /// Expands leaves until the target is safe, or none is left.
    fn grow(&mut self, target: &Target<E::Value>) -> Step<()> {
        self.note_extremes()?;
        self.walk.visit()?;
        // Even an answer that need survive no error has to have a move.
        let mut path = Some(vec![ROOT]);
        while let Some(nodes) = path.filter(|_| self.tree.nodes[ROOT].is_open) {
            self.expand(&nodes)?;
            path = self
                .tree
                .cheapest_attack(target)
                .map(|attack| self.tree.path_to_conspirator(attack));
        }
        Ok(())
    }

    /// Expands the last of `nodes`.
    fn expand(&mut self, nodes: &[usize]) -> Step<()> {
        for mv in nodes.iter().filter_map(|&node| self.tree.nodes[node].mv.clone()) {
            self.walk.play(mv);
        }
        let arcs = self.walk.check(match self.walk.game.turn().side() {
            Some(_) => list_moves(self.walk.game.moves().map(|mv| (mv, 1))),
            None => possible_outcomes(self.walk.game),
        })?;
        let leaves = arcs.into_iter().map(|(mv, weight)| Ok((mv.clone(), self.leaf(mv, weight)?)));
        let leaves = leaves.collect::<Step<_>>()?;
        self.tree.expand(nodes, leaves);
        for (ply, &node) in nodes.iter().enumerate().rev() {
            self.walk.rewind(ply as u32);
            self.walk.check(self.tree.check_mean(node))?;
        }
        Ok(())
    }

    /// Scores the position after a move.
    fn leaf(&mut self, mv: G::Move, weight: u64) -> Step<Node<E::Value>> {
        self.walk.visit()?;
        self.walk.play(mv);
        self.note_extremes()?;
        let (turn, ply) = (self.walk.game.turn(), self.walk.ply());
        let value = self.walk.static_value(self.evaluator)?;
        self.walk.undo();
        Ok(Node::leaf(weight, turn, self.tree.ties.settle(value, false), ply, self.depth))
    }

    /// At a new ply, notes the most that a wrong estimate there could hide: a win for either side.
    fn note_extremes(&mut self) -> Step<()> {
        let (game, ply) = (&*self.walk.game, self.walk.ply());
        if self.tree.extremes.len() == ply as usize {
            let bounds = self.evaluator.bounds();
            let [max, min] = [Side::Max, Side::Min]
                .map(|side| Value::of_outcome(game, Outcome::Win(side), ply + 1, &bounds));
            self.tree.extremes.push([self.walk.check(max)?, self.walk.check(min)?]);
        }
        Ok(())
    }

    fn summary(&self) -> SearchResult<G::Move, E::Value> {
        let nodes = &self.tree.nodes;
        let best = std::iter::successors(Some(ROOT), |&node| self.tree.best_child(node));
        let nearest_estimate = nodes.iter().filter(|node| node.is_estimated()).map(|n| n.ply).min();
        SearchResult {
            value: nodes[ROOT].value().clone(),
            is_exact: nearest_estimate.is_none() || !nodes[ROOT].value().is_plain(),
            line: best.filter_map(|node| nodes[node].mv.clone()).collect(),
            depth: nearest_estimate.unwrap_or(self.tree.extremes.len() as u32 - 1),
            nodes: self.walk.budget.nodes().max(1),
            leaves: nodes.iter().filter(|node| node.children().is_empty()).count() as u64,
        }
    }
}
