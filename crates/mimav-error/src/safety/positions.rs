//! The positions of a search as the nodes of a graph, added as they are reached.
//!
//! The graph follows the engine's rules: wins count by their distance, a repetition inside the
//! horizon is a draw, and with quiescence a player past the horizon may stand pat or play a
//! tactical move, within the range that the game knows.

use std::cmp::Reverse;

use mimav_core::{
    Bounds, Evaluator, Game, GameError, Score, Side, Turn, Value, list_moves, weight_of_all,
};
use rustc_hash::FxHashMap;

use super::answers::Line;
use crate::AnalysisError;
use crate::graph::{Graph, Halt, Id, Source, Step, UNSEEN};

/// The most nodes of one question, which take about 80 bytes each.
pub(super) const MOST_NODES: usize = 1 << 23;
/// The lists of wrong levels.
const CERTAIN: usize = 0;
const FALLIBLE: usize = 1;

/// How a node was first reached: by an edge of a parent, which lies one ply higher.
#[derive(Clone, Copy, Default)]
struct Origin {
    parent: Id,
    edge: u32,
    ply: u32,
}

/// A position on the line that the game is at.
struct Visit {
    /// The node that lists its moves, if it has one.
    node: Id,
    origin: Origin,
    /// `None` where chance moves, since no repetition reaches across that.
    key: Option<u64>,
}

pub(super) struct Positions<'a, G: Game, E> {
    game: &'a mut G,
    evaluator: &'a E,
    depth: u32,
    quiescence: u32,
    may_cycle: bool,
    /// From the root to the position that `game` holds.
    line: Vec<Visit>,
    /// By node.
    origins: Vec<Origin>,
    /// By edge; `None` where no move is played.
    moves: Vec<Option<G::Move>>,
    /// Estimates by key, certain values by their bits, and other nodes by key, history and ply.
    estimates: FxHashMap<u64, Id>,
    constants: FxHashMap<u64, Id>,
    inner: FxHashMap<(u64, u64, u32), Id>,
    /// For the history heuristic: by the parity of the ply and a move's id, its cutoffs.
    cutoffs: [Vec<u32>; 2],
    /// By edge, the id of its move.
    ids: Vec<Option<u16>>,
}

impl<'a, G: Game, E: Evaluator<G, Value = Score>> Positions<'a, G, E> {
    pub(super) fn new(game: &'a mut G, evaluator: &'a E, depth: u32, quiescence: u32) -> Self {
        let (line, origins, moves, estimates, constants, inner, cutoffs, ids) = Default::default();
        let may_cycle = game.plies_left().is_none();
        Self {
            game,
            evaluator,
            depth,
            quiescence,
            may_cycle,
            line,
            origins,
            moves,
            estimates,
            constants,
            inner,
            cutoffs,
            ids,
        }
    }

    /// A graph that holds only the root, and that node.
    pub(super) fn root(&mut self) -> Step<(Graph, Id)> {
        let bounds = self.evaluator.bounds();
        let mut ends = vec![(bounds.low().as_f64(), 1.0), (bounds.high().as_f64(), 1.0)];
        ends.dedup();
        let mut graph = Graph::new(vec![Vec::new(), ends]);
        let root = self.arrive(&mut graph, Origin::default())?;
        Ok((graph, root))
    }

    pub(super) fn bounds(&self) -> Bounds<Score> {
        self.evaluator.bounds()
    }

    /// The move of an edge.
    pub(super) fn move_of(&self, edge: usize) -> Option<&G::Move> {
        self.moves.get(edge)?.as_ref()
    }

    /// The line by which a leaf was first reached.
    pub(super) fn line_to(&mut self, graph: &Graph, leaf: Id) -> Line<G::Move> {
        let origin = self.origins[leaf as usize];
        let edges = std::iter::successors(Some(origin), |below| {
            self.origins.get(below.parent as usize).copied()
        });
        let edges = edges.take(origin.ply as usize).map(|origin| origin.edge as usize);
        let mut moves: Vec<_> = edges.filter_map(|edge| self.move_of(edge).cloned()).collect();
        moves.reverse();
        let (notation, key) = self.describe(&moves);
        Line { moves, notation, key, estimate: Score::nearest(graph.level(leaf)) }
    }

    /// The names of a line of moves from the root, and the key of the position that they lead to.
    fn describe(&mut self, moves: &[G::Move]) -> (Vec<String>, Option<u64>) {
        self.rewind(0);
        let mut names = Vec::new();
        for mv in moves {
            names.push(self.game.format_move(mv));
            self.game.play(mv);
        }
        let key = self.game.key();
        moves.iter().rev().for_each(|mv| self.game.undo(mv));
        (names, key)
    }

    /// Plays and undoes moves until the game is at the position of `node`.
    fn go_to(&mut self, node: Id) {
        let (mut path, mut at) = (Vec::new(), node);
        while self
            .line
            .get(self.origins[at as usize].ply as usize)
            .is_none_or(|visit| visit.node != at)
        {
            path.push(at);
            at = self.origins[at as usize].parent;
        }
        self.rewind(self.origins[at as usize].ply);
        for node in path.into_iter().rev() {
            let origin = self.origins[node as usize];
            self.moves[origin.edge as usize].iter().for_each(|mv| self.game.play(mv));
            self.line.push(Visit {
                node,
                origin,
                key: self.game.turn().side().and(self.game.key()),
            });
        }
    }

    /// The node of the position that the game has just come to.
    fn arrive(&mut self, graph: &mut Graph, origin: Origin) -> Step<Id> {
        let (turn, key) = (self.game.turn(), self.game.key());
        self.line.push(Visit { node: UNSEEN, origin, key: turn.side().and(key) });
        let node = self.node(graph, turn, key).map_err(|cause| self.fault(&cause))?;
        self.origins.resize(graph.len(), origin);
        Ok(node)
    }

    fn node(&mut self, graph: &mut Graph, turn: Turn, key: Option<u64>) -> Result<Id, GameError> {
        let ply = self.ply();
        let is_inside = ply < self.depth;
        if let Turn::Over(outcome) = turn {
            let value = Score::of_outcome(self.game, outcome, ply, &self.evaluator.bounds())?;
            return Ok(self.constant(graph, value));
        } else if !is_inside && (self.quiescence == 0 || turn == Turn::Chance) {
            return self.estimate(graph, key);
        } else if is_inside && self.repeats() {
            return Ok(self.constant(graph, Score::ZERO));
        }
        let identity = key.map(|key| (key, self.game.history_key(), ply));
        if let Some(&known) = identity.and_then(|identity| self.inner.get(&identity)) {
            return Ok(known);
        }
        let node = match turn.side() {
            Some(side) if self.quiescence > 0 && ply > 0 => {
                self.within_known_range(graph, side, key)?
            }
            Some(side) => self.choice(graph, side)?,
            None => self.chance(graph)?,
        };
        self.inner.extend(identity.map(|identity| (identity, node)));
        Ok(node)
    }

    /// How many moves the game is from the root.
    fn ply(&self) -> u32 {
        self.line.len() as u32 - 1
    }

    fn repeats(&self) -> bool {
        let mut keys = self.line.iter().rev().map_while(|visit| visit.key);
        self.may_cycle && keys.next().is_some_and(|here| keys.any(|earlier| earlier == here))
    }

    fn constant(&mut self, graph: &mut Graph, value: Score) -> Id {
        *self
            .constants
            .entry(value.to_bits())
            .or_insert_with(|| graph.add_leaf(value.as_f64(), CERTAIN))
    }

    #[inline]
    fn estimate(&mut self, graph: &mut Graph, key: Option<u64>) -> Result<Id, GameError> {
        let new = graph.len() as Id;
        let leaf = key.map_or(new, |key| *self.estimates.entry(key).or_insert(new));
        if leaf == new {
            graph.add_leaf(self.evaluator.estimate(self.game)?.as_f64(), FALLIBLE);
        }
        Ok(leaf)
    }

    /// A player's node. Where the game knows that a side can be sure of some value, that side gets
    /// a node above it, with the choice of taking that value.
    fn within_known_range(
        &mut self,
        graph: &mut Graph,
        side: Side,
        key: Option<u64>,
    ) -> Result<Id, GameError> {
        let ply = self.ply();
        let (least, most) = self.game.known_value().into_inner();
        if least >= most {
            return Ok(self.constant(graph, least.later(ply)));
        }
        let mut node = if ply < self.depth {
            self.choice(graph, side)?
        } else {
            self.past_horizon(graph, side, key)?
        };
        let bounds = self.evaluator.bounds();
        for (side, sure) in [(Side::Max, least), (Side::Min, most)] {
            if side.prefers(&sure, bounds.best_for(side.opponent())) {
                let sure = self.constant(graph, sure.later(ply));
                node = graph.add_choice(side, [sure, node]);
            }
        }
        Ok(node)
    }

    fn past_horizon(
        &mut self,
        graph: &mut Graph,
        side: Side,
        key: Option<u64>,
    ) -> Result<Id, GameError> {
        let ply = self.ply();
        if ply >= self.depth + self.quiescence {
            return self.estimate(graph, key);
        } else if self.game.is_threatened() {
            return self.choice(graph, side);
        }
        let stand_pat = self.estimate(graph, key)?;
        let mut moves = list_moves(self.game.sensible_moves())?;
        moves.retain(|mv| self.game.is_tactical(mv));
        Ok(if moves.is_empty() {
            stand_pat
        } else {
            self.add_choice(graph, side, Some(stand_pat), moves)
        })
    }

    fn choice(&mut self, graph: &mut Graph, side: Side) -> Result<Id, GameError> {
        let ply = self.ply();
        // Moves that lose at once are left out wherever the search would see that they do.
        let sees_losses = ply > 0 && (ply + 2 <= self.depth || self.quiescence > 0);
        let moves = if sees_losses {
            list_moves(self.game.sensible_moves())?
        } else {
            list_moves(self.game.moves())?
        };
        Ok(self.add_choice(graph, side, None, moves))
    }

    fn add_choice(
        &mut self,
        graph: &mut Graph,
        side: Side,
        stand_pat: Option<Id>,
        mut moves: Vec<G::Move>,
    ) -> Id {
        let (game, cutoffs) = (&*self.game, &self.cutoffs[self.ply() as usize % 2]);
        let history = |mv: &G::Move| game.move_id(mv).and_then(|id| cutoffs.get(usize::from(id)));
        moves.sort_by_cached_key(|mv| {
            Reverse((game.priority(mv), history(mv).copied().unwrap_or(0)))
        });
        let node =
            graph.add_choice(side, stand_pat.into_iter().chain(moves.iter().map(|_| UNSEEN)));
        self.note_moves(graph, node, moves)
    }

    fn chance(&mut self, graph: &mut Graph) -> Result<Id, GameError> {
        let total = weight_of_all(self.game)? as f64;
        let moves: Vec<_> = self.game.moves().filter(|mv| self.game.weight(mv) > 0).collect();
        let weights: Vec<_> = moves.iter().map(|mv| self.game.weight(mv) as f64 / total).collect();
        let node = graph.add_mean(&weights, moves.iter().map(|_| UNSEEN));
        Ok(self.note_moves(graph, node, moves))
    }

    /// Takes the moves of the last edges of a new node, which is that of the current position.
    fn note_moves(&mut self, graph: &Graph, node: Id, moves: Vec<G::Move>) -> Id {
        self.ids.resize(graph.edge_count() - moves.len(), None);
        self.ids.extend(moves.iter().map(|mv| self.game.move_id(mv)));
        self.moves.resize(graph.edge_count() - moves.len(), None);
        self.moves.extend(moves.into_iter().map(Some));
        self.line.last_mut().into_iter().for_each(|visit| visit.node = node);
        node
    }

    #[cold]
    fn fault(&mut self, cause: &GameError) -> Halt {
        let edges = self.line.iter().skip(1).map(|visit| visit.origin.edge as usize);
        let moves: Vec<_> = edges.filter_map(|edge| self.move_of(edge).cloned()).collect();
        let (line, _) = self.describe(&moves);
        AnalysisError::Game { line, cause: cause.to_string() }.into()
    }
}

impl<G: Game, E> Positions<'_, G, E> {
    /// Takes back moves until the game is so many plies from the root.
    #[inline]
    fn rewind(&mut self, ply: u32) {
        while let Some(visit) = self.line.pop_if(|visit| visit.origin.ply > ply) {
            self.moves[visit.origin.edge as usize].iter().for_each(|mv| self.game.undo(mv));
        }
    }
}

impl<G: Game, E> Drop for Positions<'_, G, E> {
    fn drop(&mut self) {
        self.rewind(0);
    }
}

impl<G: Game, E: Evaluator<G, Value = Score>> Source for Positions<'_, G, E> {
    fn reach(&mut self, graph: &mut Graph, parent: Id, edge: usize) -> Step<Id> {
        if graph.len() >= MOST_NODES {
            return Err(Halt::Spent);
        }
        // The caller may have added nodes of its own, which no move leads to.
        self.origins.resize(graph.len(), Origin::default());
        self.go_to(parent);
        self.moves[edge].iter().for_each(|mv| self.game.play(mv));
        self.arrive(graph, Origin { parent, edge: edge as u32, ply: self.line.len() as u32 })
    }

    fn reward(&mut self, parent: Id, edge: usize) {
        if let Some(&Some(id)) = self.ids.get(edge) {
            let (ply, id) = (self.origins[parent as usize].ply, usize::from(id));
            let cutoffs = &mut self.cutoffs[ply as usize % 2];
            cutoffs.resize(cutoffs.len().max(id + 1), 0);
            cutoffs[id] = cutoffs[id].saturating_add(1 + self.depth.saturating_sub(ply).pow(2));
        }
    }
}
