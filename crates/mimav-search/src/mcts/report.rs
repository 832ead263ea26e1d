//! What the playouts have shown.

use mimav_core::{Game, Score};

use super::playout::Playouts;
use super::tree::ROOT;
use crate::error::SearchError;
use crate::result::SearchResult;

/// The answer of a Monte Carlo search, with the statistics of each move.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MctsReport<M> {
    /// The same as from [`Mcts::search`](super::Mcts::search).
    pub search: SearchResult<M, f64>,
    /// The root's moves, in the game's order.
    pub moves: Vec<MoveStatistics<M>>,
    /// The leaves that this search scored, by an estimate or by random play.
    pub evaluations: u64,
}

/// What the playouts have shown of one of the root's moves.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MoveStatistics<M> {
    /// The move.
    pub mv: M,
    /// The playouts that began with it, those of a kept tree included. A proven move gets no more.
    pub visits: u64,
    /// Their mean result from Max's view, or the proven value; `None` if it was never tried.
    pub value: Option<f64>,
    /// Whether the value is proved, and owes nothing to an estimate.
    pub is_exact: bool,
}

impl<G: Game> Playouts<'_, G> {
    /// The best line as far as it was visited, with the value of its first move.
    pub(super) fn report(&mut self, playouts: u64) -> Result<MctsReport<G::Move>, SearchError> {
        let tree = &*self.tree;
        let is_tried = |node: usize| tree.nodes[node].visits > tree.nodes[node].awaited;
        let is_exact = |proof: Option<Score>| {
            proof.is_some_and(|proof| !tree.has_horizon || proof.winner().is_some())
        };
        let best = std::iter::successors(tree.best_child(ROOT), |&node| tree.best_child(node));
        // The first move may be untried, if every move that was tried loses.
        let best: Vec<_> = best
            .zip(0..)
            .take_while(|&(node, ply)| is_tried(node) || ply == 0)
            .map(|(node, _)| node)
            .collect();
        let valued = best.first().copied().filter(|&first| is_tried(first)).unwrap_or(ROOT);
        let (value, is_root_exact) =
            (tree.scale.value(tree.nodes[valued].reward), is_exact(tree.nodes[ROOT].proof));

        let mut children: Vec<_> = tree.nodes[ROOT].children().collect();
        children.sort_by_key(|&child| tree.nodes[child].mv);
        let legal: Vec<_> = match children.last() {
            Some(&last) => self
                .walk
                .game
                .moves()
                .take(usize::from(tree.nodes[last].mv.unwrap_or(0)) + 1)
                .collect(),
            None => Vec::new(),
        };
        let statistics = |child: usize| {
            let record = &tree.nodes[child];
            Some(MoveStatistics {
                mv: legal.get(usize::from(record.mv?))?.clone(),
                visits: (record.visits - record.awaited).into(),
                value: is_tried(child).then(|| tree.scale.value(record.reward)),
                is_exact: is_exact(record.proof),
            })
        };
        let moves = children.into_iter().filter_map(statistics).collect();

        let played = best.iter().try_for_each(|&node| self.play(node));
        let line = self.walk.line().to_vec();
        self.walk.finish(played)?;
        let (depth, nodes) = (line.len() as u32, self.walk.budget.nodes());
        let search =
            SearchResult { value, is_exact: is_root_exact, line, depth, nodes, leaves: playouts };
        let evaluations = self.walk.budget.evaluations();
        Ok(MctsReport { search: search.or_first_move(self.walk.game)?, moves, evaluations })
    }
}
