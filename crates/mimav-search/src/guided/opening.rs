//! Reading the game: a new position's node, and its moves in the order in which to open them.

use mimav_core::{
    Bounds, Game, GameError, MAX_MOVES, Outcome, Score, Side, Turn, Value, check_move_count,
};

use super::graph::{Edge, FEW_MOVES, Graph, Node};
use crate::common::{NodeId, ROOT, ScoreRange, peek, possible_outcomes};

impl<M: Clone + PartialEq> Graph<M> {
    /// The node from which a new search of this position can start, if the graph can be reused.
    pub(super) fn find_root<G: Game<Move = M>>(&self, game: &G) -> Option<NodeId> {
        let is_valid = self.reusable_for == Some(game.history_key());
        let id = self.find(game.key()).filter(|_| is_valid && game.turn().outcome().is_none())?;
        // Keys can collide, and no collision may lead to an illegal move.
        let (node, legal) = (&self[id], Vec::from_iter(game.moves().take(MAX_MOVES)));
        let mut edges = self.opened(node).iter().chain(self.unopened(node));
        (node.mover == game.turn().side() && edges.all(|edge| legal.contains(&edge.mv)))
            .then_some(id)
    }

    /// The node of a position, and whether it is new. `actor` made the last choice.
    pub(super) fn node_of<G: Game>(
        &mut self,
        game: &G,
        actor: Side,
    ) -> Result<(NodeId, bool), GameError> {
        let turn = game.turn();
        if let Turn::Over(outcome) = turn {
            let value = Score::of_outcome(game, outcome, 0, &Bounds::default())?;
            return Ok((self.add(Node::new(None, actor, ScoreRange::exactly(value)), None), true));
        }
        let key = game.key();
        if let Some(known) = self.find(key) {
            return Ok((known, false));
        }
        let proved = if turn == Turn::Chance {
            ScoreRange::UNPROVED
        } else {
            ScoreRange::from(game.known_value()).results_only()
        };
        self.has_chance |= turn == Turn::Chance;
        Ok((self.add(Node::new(turn.side(), actor, proved), key), true))
    }

    /// Lists the moves of the current position, `id`. `wins` says that it is [`Kind::Won`].
    pub(super) fn list_moves<G: Game<Move = M>>(
        &mut self,
        game: &mut G,
        id: NodeId,
        wins: bool,
    ) -> Result<(), GameError> {
        let first = self.edges.len();
        let edge = |(mv, weight)| Edge { mv, child: ROOT, weight };
        if let Some(side) = self[id].mover {
            let ranked = |mv| {
                let rank = game.priority(&mv).abs_diff(i32::MIN);
                (mv, u64::from(rank))
            };
            self.edges.extend(game.sensible_moves().take(MAX_MOVES + 1).map(ranked).map(edge));
            check_move_count(self.edges.len() - first)?;
            let priors = self.priors.remove(&id);
            let edges = &mut self.edges[first..];
            if let Some(priors) = priors {
                rank_by_priors(game, edges, &priors);
            }
            if (wins || id == ROOT)
                && let Some(win) = edges.iter_mut().find(|edge| is_win(game, &edge.mv, side))
            {
                win.weight = u64::MAX;
            }
        } else {
            self.edges.extend(possible_outcomes(game)?.into_iter().map(edge));
        }
        self[id].edges = first as u32..self.edges.len() as u32;
        self.select_next_move(game, id);
        Ok(())
    }

    /// Brings the highest of a node's unopened moves to their front. Most are never opened, so
    /// this costs less than sorting.
    pub(super) fn select_next_move<G: Game<Move = M>>(&mut self, game: &G, id: NodeId) {
        let node = &mut self.nodes[id as usize];
        let edges = &mut self.edges[node.edges.start as usize..node.edges.end as usize];
        let (opened, unopened) = edges.split_at_mut(node.opened as usize);
        let Some(highest) = unopened.iter().map(|edge| edge.weight).max() else { return };
        unopened.swap(0, unopened.iter().position(|edge| edge.weight == highest).unwrap_or(0));
        let (next, is_below_first) =
            (&unopened[0], opened.first().is_some_and(|first| first.weight > highest));
        // Among many moves, a capture or one of a long run of equals may well be the best.
        let is_as_likely = || {
            unopened.len() > FEW_MOVES
                && (unopened.iter().all(|edge| edge.weight == highest)
                    || game.is_tactical(&next.mv))
        };
        node.is_ranked = is_below_first && node.mover.is_some() && !is_as_likely();
    }

    /// What a new position shows without an evaluation.
    pub(super) fn classify<G: Game>(&mut self, game: &mut G) -> Kind {
        let Some(side) = game.turn().side() else {
            return if game.moves().nth(1).is_none() { Kind::Forced } else { Kind::Open };
        };
        let mut moves = game.sensible_moves().take(MAX_MOVES);
        let ends = |game: &mut G| game.turn() == Turn::Over(Outcome::Win(side));
        match game.sensible_moves().take(FEW_MOVES + 1).count() {
            ..=1 => {
                self.has_hints = self.has_hints || game.moves().nth(1).is_some();
                Kind::Forced
            }
            2..=FEW_MOVES if moves.any(|mv| is_win(game, &mv, side)) => Kind::Won,
            2..=FEW_MOVES => Kind::Narrow,
            // A game that picks its sensible moves would have listed a win alone.
            _ if !self.has_hints && moves.any(|mv| peek(game, &mv, ends)) => Kind::Won,
            _ => Kind::Open,
        }
    }
}

/// Ranks moves by their priors, which are in the order of all the legal moves.
fn rank_by_priors<G: Game>(game: &G, edges: &mut [Edge<G::Move>], priors: &[f64]) {
    let mut expected = 0;
    for (mv, prior) in game.moves().zip(priors) {
        // The sensible moves are usually in the same order, so the search for one is short.
        let mut indices = (expected..edges.len()).chain(0..expected);
        if let Some(index) = indices.find(|&index| edges[index].mv == mv) {
            // The bits of floats that are not negative are ordered as the floats are.
            (edges[index].weight, expected) = (prior.abs().to_bits(), index + 1);
        }
    }
}

/// What a new position's moves show, which decides whether it is worth an evaluation.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// It has only one move.
    Forced,
    /// One of its moves is known to win.
    Won,
    /// A player has a few moves.
    Narrow,
    /// A player has many moves, or chance has several.
    Open,
}

/// Whether the move ends the game with a win for `side`, or the game knows that it leads to one.
fn is_win<G: Game>(game: &mut G, mv: &G::Move, side: Side) -> bool {
    peek(game, mv, |game| match game.turn() {
        Turn::Over(outcome) => outcome == Outcome::Win(side),
        Turn::Chance => false,
        _ => ScoreRange::from(game.known_value()).for_side(side).low.winner() == Some(Side::Max),
    })
}
