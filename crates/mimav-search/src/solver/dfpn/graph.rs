//! The graph of a proof-number search, with the numbers of its nodes and edges.

use std::ops::Range;

use mimav_core::{Game, Side};

use crate::common::{NodeId, PositionGraph, ROOT};

/// Stands for every position that the attacker is seen to win without a node of its own.
pub(super) const WON: NodeId = 1;
/// The same for the positions that the attacker does not win.
pub(super) const HELD: NodeId = 2;

/// The effort of what is known to be impossible.
const NEVER: u64 = u64::MAX;
/// The effort of what leads only round a cycle or too deep, and the most that sums come to.
pub(super) const STUCK: u64 = 1 << 60;

/// Estimates of the work that is left to prove the attacker's win, and to disprove it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Numbers {
    pub(super) proof: u64,
    pub(super) disproof: u64,
}

impl Numbers {
    pub(super) const PROVED: Self = Self { proof: 0, disproof: NEVER };
    pub(super) const DISPROVED: Self = Self { proof: NEVER, disproof: 0 };
    pub(super) const UNKNOWN: Self = Self { proof: 1, disproof: 1 };
    pub(super) const BLOCKED: Self = Self { proof: STUCK, disproof: 1 };

    /// Whether the attacker wins, if that is settled.
    pub(super) fn verdict(self) -> Option<bool> {
        (self.proof == 0 || self.disproof == 0).then_some(self.proof == 0)
    }

    /// The number for the mover's own aim and that for the opponent's, or back again.
    pub(super) fn for_mover(self, attacking: bool) -> Self {
        if attacking { self } else { Self { proof: self.disproof, disproof: self.proof } }
    }
}

pub(super) struct Edge<M> {
    pub(super) mv: M,
    /// `None` until the move is first followed.
    pub(super) child: Option<NodeId>,
    /// The proof number that is expected of the child, until it is expanded.
    pub(super) estimate: u16,
    /// What the move adds to the child's proof number, for being unpromising.
    pub(super) penalty: u16,
}

pub(super) struct Node {
    pub(super) numbers: Numbers,
    /// Empty until it is expanded, and for a win by force.
    pub(super) edges: Range<u32>,
    /// How many nodes were settled before it.
    pub(super) settled_at: u32,
    pub(super) attacking: bool,
    /// How many threads are at it or below it.
    pub(super) visitors: u16,
}

impl Node {
    pub(super) fn new(numbers: Numbers, attacking: bool) -> Self {
        Self { numbers, edges: 0..0, settled_at: 0, attacking, visitors: 0 }
    }

    pub(super) fn is_being_expanded(&self) -> bool {
        self.visitors > 0 && self.edges.is_empty()
    }
}

pub(super) struct Graph<M> {
    pub(super) attacker: Side,
    pub(super) nodes: PositionGraph<M, Node>,
    pub(super) edges: Vec<Edge<M>>,
    pub(super) expansions: u64,
    /// The root's move, if its mover wins by force.
    pub(super) forced_win: Option<M>,
    settled: u32,
}

impl<M: Clone + PartialEq> Graph<M> {
    pub(super) fn new<G: Game<Move = M>>(game: &G, attacker: Side) -> Self {
        let root = Node::new(Numbers::UNKNOWN, game.turn().side() == Some(attacker));
        let mut nodes = PositionGraph::new(game, root);
        nodes.add_end(Node::new(Numbers::PROVED, false));
        nodes.add_end(Node::new(Numbers::DISPROVED, false));
        Self { attacker, nodes, edges: Vec::new(), expansions: 0, forced_win: None, settled: 0 }
    }

    /// Whether the attacker wins, if that is settled.
    pub(super) fn verdict(&self) -> Option<bool> {
        self.nodes[ROOT].numbers.verdict()
    }

    /// A move by which the root's mover gets what it wants, if the search has found one.
    pub(super) fn best_move(&self) -> Option<M> {
        let wanted = Some(self.nodes[ROOT].attacking);
        let good = self.edges_of(ROOT).iter().filter_map(|edge| {
            let child = &self.nodes[edge.child?];
            (child.numbers.verdict() == wanted).then_some((child.settled_at, &edge.mv))
        });
        let earliest = good.min_by_key(|(settled_at, _)| *settled_at).map(|(_, mv)| mv.clone());
        earliest.or_else(|| self.forced_win.clone())
    }

    /// The moves with which the attacker has won after the other replies at a defender's node.
    pub(super) fn winning_answers(&self, id: NodeId) -> Vec<M> {
        let proved = |edge: &Edge<M>| edge.child.filter(|&id| self.nodes[id].numbers.proof == 0);
        let answer = |id| self.edges_of(id).iter().find(|edge| proved(edge).is_some());
        let answers = self.edges_of(id).iter().filter_map(proved).filter_map(answer);
        answers.map(|edge| edge.mv.clone()).collect()
    }

    pub(super) fn bytes(&self) -> usize {
        self.nodes.bytes() + 2 * size_of_val(&self.edges[..])
    }

    pub(super) fn edges_of(&self, id: NodeId) -> &[Edge<M>] {
        let Range { start, end } = self.nodes[id].edges;
        &self.edges[start as usize..end as usize]
    }

    /// Whether a node is on one thread's `path`.
    pub(super) fn is_on(&self, path: &[NodeId], id: NodeId) -> bool {
        self.nodes[id].visitors > 0 && path.contains(&id)
    }

    /// Sets the numbers of a node, unless another thread has settled it.
    pub(super) fn update(&mut self, id: NodeId, numbers: Numbers) {
        if self.nodes[id].numbers.verdict().is_some() {
            return;
        }
        self.settled += u32::from(numbers.verdict().is_some());
        let node = &mut self.nodes[id];
        (node.numbers, node.settled_at) = (numbers, self.settled);
    }

    /// The numbers of a move. One that returns to the `path` leads nowhere for now.
    pub(super) fn numbers_of(&self, edge: &Edge<M>, path: &[NodeId]) -> Numbers {
        let numbers = match edge.child.map(|child| (child, self.nodes[child].numbers)) {
            Some((_, numbers)) if numbers.verdict().is_some() => return numbers,
            Some((child, _)) if self.is_on(path, child) => return Numbers::BLOCKED,
            Some((_, numbers)) => numbers,
            None => Numbers { proof: edge.estimate.into(), disproof: 1 },
        };
        Numbers { proof: (numbers.proof + u64::from(edge.penalty)).min(STUCK), ..numbers }
    }

    /// The numbers of an expanded node, from those of its moves.
    pub(super) fn backed_up(&self, id: NodeId, path: &[NodeId]) -> Numbers {
        let attacking = self.nodes[id].attacking;
        let moves =
            self.edges_of(id).iter().map(|edge| self.numbers_of(edge, path).for_mover(attacking));
        let (least, sum) = moves.fold((NEVER, 0), |(least, sum): (u64, u64), numbers| {
            (least.min(numbers.proof), sum.saturating_add(numbers.disproof))
        });
        let disproof = if least == 0 { NEVER } else { sum.min(STUCK) };
        Numbers { proof: least, disproof }.for_mover(attacking)
    }
}
