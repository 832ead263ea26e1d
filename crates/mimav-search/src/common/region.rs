//! Exact values where depth-first search cannot give them: in games with cycles or long lines.
//!
//! The positions around the root are listed once each, and solved by retrograde analysis. Those on
//! the frontier count first as wins for Min and then as wins for Max. Where the two answers agree
//! they are exact, so the region need not hold the whole game.

use std::cmp::Reverse;
use std::ops::Range;

use mimav_core::{Bounds, Game, Score, Side, Turn, Value, list_moves};
use mimav_graph::{Graph, Solver};
use rustc_hash::{FxHashMap, FxHashSet};

use super::cursor::{Cursor, NodeId, Origin, ROOT};
use super::walk::{Step, Walk};
use crate::error::SearchError;

/// A region of so many moves takes a fraction of a millisecond, and shows the cycles of most games.
pub(crate) const SMALL_REGION_MOVES: u64 = 1 << 12;
/// The memory of a region that serves another search.
pub(crate) const REGION_BYTES: usize = 64 << 20;

enum Node {
    Frontier,
    /// Chance moves here, so it stays on the frontier.
    Chance,
    /// The range of its children in [`Region::arcs`].
    Choice(Side, Range<usize>),
    End(Score),
}

/// A part of a game's graph that grows outward from a position in which a player is to move.
pub(crate) struct Region<M> {
    nodes: Vec<Node>,
    origins: Vec<Origin<NodeId, M>>,
    /// The nodes by canonical key. Without keys every position is new, and the region is a tree.
    by_key: FxHashMap<u128, NodeId>,
    cursor: Cursor<NodeId>,
    arcs: Vec<NodeId>,
    ends: FxHashMap<Score, NodeId>,
    /// The nodes to expand, in depth-first order, so that the way from one to the next is short.
    frontier: Vec<NodeId>,
    returns_to_root: bool,
}

impl<M: Clone + PartialEq> Region<M> {
    pub(crate) fn new<G: Game<Move = M>>(game: &G) -> Self {
        Self {
            nodes: vec![Node::Frontier],
            origins: vec![Origin::NONE],
            by_key: game.canonical_key().map(|key| (key, ROOT)).into_iter().collect(),
            cursor: Cursor::default(),
            arcs: Vec::new(),
            ends: FxHashMap::default(),
            frontier: vec![ROOT],
            returns_to_root: false,
        }
    }

    /// The region around the walk's root, for a small share of the work that the walk has done.
    pub(crate) fn near_root<G: Game<Move = M>, E: From<SearchError>>(
        walk: &mut Walk<'_, G, E>,
    ) -> Step<Self> {
        let mut region = Self::new(walk.game);
        region.grow(walk, SMALL_REGION_MOVES.max(walk.budget.nodes() / 256), REGION_BYTES)?;
        Ok(region)
    }

    /// The unfinished positions that it holds.
    pub(crate) fn positions(&self) -> usize {
        self.nodes.len() - self.ends.len()
    }

    /// The moves that it has played.
    pub(crate) fn moves(&self) -> u64 {
        self.arcs.len() as u64
    }

    /// About how much memory it needs, counting the room that vectors and maps keep spare.
    pub(crate) fn bytes(&self) -> usize {
        let node = size_of::<(Node, Origin<NodeId, M>)>() + size_of::<(u128, NodeId)>();
        2 * self.nodes.len() * node + 4 * size_of_val(&self.arcs[..])
    }

    /// Whether there is nothing left to expand.
    pub(crate) fn is_closed(&self) -> bool {
        self.frontier.is_empty()
    }

    /// Whether some line has led back to the root. If none does, every move that keeps the value
    /// makes progress.
    pub(crate) fn returns_to_root(&self) -> bool {
        self.returns_to_root
    }

    /// Expands the frontier until about `moves` have been played in all, or the region takes
    /// `bytes`. The walk starts and ends at the root.
    pub(crate) fn grow<G: Game<Move = M>, E: From<SearchError>>(
        &mut self,
        walk: &mut Walk<'_, G, E>,
        moves: u64,
        bytes: usize,
    ) -> Step<()> {
        let has_room = |region: &Self, moves| region.moves() < moves && region.bytes() < bytes;
        self.go_to_root(walk);
        while has_room(self, moves) && !self.is_closed() {
            // Each node gets an equal share, so a wide game grows evenly and a narrow one deep.
            let share = self.arcs.len() / self.frontier.len();
            let mut frontier = Vec::new();
            for start in std::mem::take(&mut self.frontier) {
                let (mut stack, end) = (vec![start], (self.arcs.len() + share + 1) as u64);
                while let Some(id) = stack.pop_if(|_| has_room(self, end.min(moves))) {
                    self.expand(walk, id, &mut stack)?;
                }
                frontier.extend(stack.into_iter().rev());
            }
            self.frontier = frontier;
        }
        self.go_to_root(walk);
        Ok(())
    }

    /// Lists a node's children, and puts the new ones on the stack.
    fn expand<G: Game<Move = M>, E: From<SearchError>>(
        &mut self,
        walk: &mut Walk<'_, G, E>,
        id: NodeId,
        stack: &mut Vec<NodeId>,
    ) -> Step<()> {
        self.go_to(walk, id);
        let Some(side) = walk.game.turn().side() else {
            self.nodes[id as usize] = Node::Chance;
            return Ok(());
        };
        let first = self.arcs.len();
        for mv in moves_of(walk, id)? {
            walk.visit()?;
            walk.play(mv.clone());
            let (new, end) = (self.nodes.len() as NodeId, end_of(walk)?);
            let child = if let Some(value) = end {
                *self.ends.entry(value).or_insert(new)
            } else {
                walk.game.canonical_key().map_or(new, |key| *self.by_key.entry(key).or_insert(new))
            };
            if child == new {
                self.nodes.push(end.map_or(Node::Frontier, Node::End));
                self.origins.push(self.origins[id as usize].then(id, mv));
                stack.extend(end.is_none().then_some(child));
            }
            walk.undo();
            self.returns_to_root |= child == ROOT;
            self.arcs.push(child);
        }
        self.nodes[id as usize] = Node::Choice(side, first..self.arcs.len());
        Ok(())
    }

    /// Call this whenever something else may have moved the walk.
    fn go_to_root<G: Game<Move = M>, E>(&mut self, walk: &mut Walk<'_, G, E>) {
        self.cursor = Cursor::default();
        walk.rewind(0);
    }

    fn go_to<G: Game<Move = M>, E>(&mut self, walk: &mut Walk<'_, G, E>, id: NodeId) {
        self.cursor.go_to(walk, id, |id| &self.origins[id as usize]);
    }

    /// Brings the walk to a position in which chance moves, if there is one.
    pub(crate) fn go_to_chance<G: Game<Move = M>, E>(&mut self, walk: &mut Walk<'_, G, E>) {
        let chance = self.nodes.iter().position(|node| matches!(node, Node::Chance));
        self.go_to_root(walk);
        self.go_to(walk, chance.unwrap_or_default() as NodeId);
    }

    /// What each side is sure to get, whatever lies beyond the frontier.
    pub(crate) fn solve(&self) -> RegionValues<'_, M> {
        let is_open = self.nodes.iter().any(|node| matches!(node, Node::Frontier | Node::Chance));
        let for_max = self.assured(Side::Max);
        let for_min = if is_open { self.assured(Side::Min) } else { for_max.clone() };
        RegionValues { region: self, assured: [for_max, for_min] }
    }

    /// Each node's value and the plies to the end, if the frontier is lost for `side`.
    fn assured(&self, side: Side) -> Vec<(Score, u32)> {
        const FITS: &str = "the limit on a region's memory keeps it within a graph's";
        let mut graph = Graph::new();
        for node in self.nodes.iter() {
            match node {
                Node::Choice(mover, arcs) => {
                    graph.push_decision(*mover, self.arcs[arcs.clone()].iter().copied())
                }
                Node::End(value) => graph.push_terminal(*value),
                _ => graph.push_terminal(Score::win(side.opponent(), 0)),
            }
            .expect(FITS);
        }
        let solved = Solver::new().retrograde(&graph).expect(FITS);
        let answer = |id| {
            let plies = solved.distance(id).unwrap_or(0);
            (solved.value(id).later(plies), plies)
        };
        (0..self.nodes.len() as NodeId).map(answer).collect()
    }
}

/// The root has all its moves, since callers ask for the value of each.
fn moves_of<G: Game, E: From<SearchError>>(
    walk: &mut Walk<'_, G, E>,
    id: NodeId,
) -> Step<Vec<G::Move>> {
    let game = &*walk.game;
    walk.check(if id == ROOT {
        list_moves(game.moves())
    } else {
        list_moves(game.sensible_moves())
    })
}

fn end_of<G: Game, E: From<SearchError>>(walk: &mut Walk<'_, G, E>) -> Step<Option<Score>> {
    let Turn::Over(outcome) = walk.game.turn() else { return Ok(None) };
    walk.check(Score::of_outcome(walk.game, outcome, 0, &Bounds::default())).map(Some)
}

/// The values of a [`Region`].
pub(crate) struct RegionValues<'a, M> {
    region: &'a Region<M>,
    /// For each side and node: the value that the side is sure of, and the plies to the end.
    assured: [Vec<(Score, u32)>; 2],
}

impl<M: Clone + PartialEq> RegionValues<'_, M> {
    /// The value of a node, if it is exact.
    pub(crate) fn value(&self, id: NodeId) -> Option<Score> {
        let [(low, _), (high, _)] = self.assured.each_ref().map(|values| values[id as usize]);
        (low == high).then_some(low)
    }

    /// The moves of the walk's position, an image of `id`, with the nodes that they lead to.
    pub(crate) fn children<G: Game<Move = M>, E: From<SearchError>>(
        &self,
        walk: &mut Walk<'_, G, E>,
        id: NodeId,
    ) -> Step<Vec<(M, NodeId)>> {
        let Region { nodes, by_key, arcs, ends, .. } = self.region;
        let Node::Choice(_, own) = &nodes[id as usize] else { return Ok(Vec::new()) };
        let mut children = Vec::new();
        for (mv, &listed) in moves_of(walk, id)?.into_iter().zip(&arcs[own.clone()]) {
            walk.play(mv.clone());
            let child = match (end_of(walk)?, walk.game.canonical_key()) {
                (Some(value), _) => ends.get(&value).copied(),
                (None, Some(key)) => by_key.get(&key).copied(),
                // Without keys there are no images, so the moves are listed as they were.
                (None, None) => Some(listed),
            };
            walk.undo();
            children.extend(child.map(|child| (mv, child)));
        }
        Ok(children)
    }

    /// The same, best first. Of equal moves, one who gains takes the quickest and one who loses
    /// the slowest.
    pub(crate) fn ranked_children<G: Game<Move = M>, E: From<SearchError>>(
        &self,
        walk: &mut Walk<'_, G, E>,
        id: NodeId,
    ) -> Step<Vec<(M, NodeId)>> {
        let side = walk.game.turn().side().unwrap_or(Side::Max);
        let mut children = self.children(walk, id)?;
        children.sort_by_key(|(_, child)| {
            let (value, plies) = self.assured[side as usize][*child as usize];
            let (value, plies) = (value.for_side(side), i64::from(plies));
            (Reverse(value), if value > Score::ZERO { plies } else { -plies })
        });
        Ok(children)
    }

    /// Plays best moves from the walk's position, an image of `id`, until the game ends or
    /// repeats. It returns the walk's whole line, and leaves the walk at the root.
    pub(crate) fn best_line<G: Game<Move = M>, E: From<SearchError>>(
        &self,
        walk: &mut Walk<'_, G, E>,
        mut id: NodeId,
    ) -> Step<Vec<M>> {
        let mut seen = FxHashSet::default();
        while seen.insert(id)
            && let Some((mv, child)) = self.ranked_children(walk, id)?.into_iter().next()
        {
            walk.play(mv);
            id = child;
        }
        Ok(walk.take_line())
    }
}
