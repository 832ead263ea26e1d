//! What the playouts have shown.

use mimav_core::{Game, MAX_MOVES, Score, Turn};

use super::playout::MctsSession;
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

impl<G: Game> MctsSession<'_, G> {
    /// The best line as far as it was visited, with the value of its first move.
    pub(super) fn report(&mut self) -> Result<MctsReport<G::Move>, SearchError> {
        let tree = &*self.tree;
        let is_tried = |node: usize| tree.nodes[node].results() > 0;
        let is_exact = |proof: Option<Score>| {
            proof.is_some_and(|proof| !tree.has_horizon || proof.winner().is_some())
        };
        // The first move may be untried, if every move that was tried loses.
        let next = |&node: &usize| tree.best_child(node).filter(|&child| is_tried(child));
        let best: Vec<_> = std::iter::successors(tree.best_child(ROOT), next).collect();
        let valued = best.first().copied().filter(|&first| is_tried(first)).unwrap_or(ROOT);
        let value = tree.scale.value(tree.nodes[valued].reward);

        let legal: Vec<_> = match self.walk.game.turn() {
            Turn::Over(_) => Vec::new(),
            _ => self.walk.game.moves().take(MAX_MOVES).collect(),
        };
        let statistics = |child: usize| {
            let record = &tree.nodes[child];
            Some(MoveStatistics {
                mv: legal.get(usize::from(record.mv?))?.clone(),
                visits: record.results().into(),
                value: is_tried(child).then(|| tree.scale.value(record.reward)),
                is_exact: is_exact(record.proof),
            })
        };
        let moves = tree.root_children().into_iter().filter_map(statistics).collect();
        let is_exact = is_exact(tree.nodes[ROOT].proof);

        let played = best.iter().try_for_each(|&node| self.play(node));
        let line = self.walk.line().to_vec();
        self.walk.finish(played)?;
        let (depth, nodes) = (line.len() as u32, self.walk.budget.nodes());
        let search = SearchResult { value, is_exact, line, depth, nodes, leaves: self.playouts };
        let evaluations = self.walk.budget.evaluations();
        Ok(MctsReport { search: search.or_first_move(self.walk.game)?, moves, evaluations })
    }
}
