//! Turning a settled graph into the outline of a proof.
//!
//! The graph keeps one image of each position and no wins by force, so the proof is played out
//! afresh from the root, with the graph as a guide.

use mimav_core::Game;
use rustc_hash::FxHashMap;

use super::expand::settled;
use super::graph::{Graph, ROOT};
use super::node::NodeId;
use super::worker::Worker;
use crate::common::Step;
use crate::solver::error::{SolveError, SolverWalk};
use crate::solver::proof::{Goal, ProofMove};

/// The steps of a proof, without its wins by force. Where one is missing, `on_gap` is called with
/// the walk at that position and the number of steps so far.
pub(super) fn outline<'a, G: Game>(
    worker: &mut Worker<'a, G>,
    graph: &Graph<G::Move>,
    goal: Goal,
    mut on_gap: impl FnMut(&mut Worker<'a, G>, usize) -> Step<()>,
) -> Step<Vec<ProofMove<G::Move>>> {
    let (steps, pending, written, path) = Default::default();
    let mut exporter = Exporter { graph, goal, steps, pending, written, path };
    worker.walk.rewind(0);
    let mut reached = Reached { node: Some(ROOT), key: worker.walk.game.canonical_key() };
    loop {
        if exporter.write_position(&mut worker.walk, reached)? == Written::Gap {
            on_gap(worker, exporter.steps.len())?;
        }
        let Some((depth, mv, next)) = exporter.pending.pop() else { return Ok(exporter.steps) };
        worker.walk.visit()?;
        worker.walk.rewind(depth);
        worker.walk.play(mv.clone());
        exporter.steps.push(ProofMove { depth, mv, shared: false });
        reached = next;
    }
}

#[derive(PartialEq)]
enum Written {
    Done,
    /// The position is won by force, and that line is still to be written.
    Gap,
}

/// A position that the proof reaches.
#[derive(Clone, Copy)]
struct Reached {
    /// The node that guides the proof from there.
    node: Option<NodeId>,
    /// Its canonical key, which is too costly to find twice. A finished position needs none.
    key: Option<u128>,
}

struct Exporter<'a, G: Game> {
    graph: &'a Graph<G::Move>,
    goal: Goal,
    steps: Vec<ProofMove<G::Move>>,
    /// The moves still to be written, with their depths and where they lead.
    pending: Vec<(u32, G::Move, Reached)>,
    /// How many steps there were when each position was reached.
    written: FxHashMap<u128, usize>,
    /// The same for the positions on the current line.
    path: Vec<usize>,
}

impl<G: Game> Exporter<'_, G> {
    /// Whether the graph shows the goal to hold at a node.
    fn holds_at(&self, node: NodeId) -> bool {
        self.graph[node].verdict() == Some(matches!(self.goal, Goal::Win(_)))
    }

    fn write_position(
        &mut self,
        walk: &mut SolverWalk<'_, G>,
        Reached { node, key }: Reached,
    ) -> Step<Written> {
        let Some(mover) = walk.game.turn().side() else { return Ok(Written::Done) };
        let depth = walk.ply();
        self.path.truncate(depth as usize);
        self.path.push(self.steps.len());
        if let Some(key) = key {
            let first = *self.written.entry(key).or_insert(self.steps.len());
            let circular = matches!(self.goal, Goal::Win(_)) && self.path.contains(&first);
            if first < self.steps.len() && !circular {
                // The root has no step, and needs no mark.
                self.steps[..first].last_mut().into_iter().for_each(|step| step.shared = true);
                return Ok(Written::Done);
            }
        }
        let guide = node.filter(|&id| self.holds_at(id) && !self.graph[id].edges().is_empty());
        let Some(node) = guide else {
            return Ok(Written::Gap);
        };

        let moves = walk.game.sensible_moves();
        let moves = moves.map(|mv| Ok((depth, mv.clone(), self.child(walk, node, &mv)?)));
        let moves = moves.collect::<Step<Vec<_>>>()?;
        if mover != self.goal.side() {
            self.pending.extend(moves.into_iter().rev());
            return Ok(Written::Done);
        }
        let height = |child: Option<NodeId>| {
            child.filter(|&id| self.holds_at(id)).map(|id| self.graph[id].height())
        };
        let good = moves.into_iter().filter(|next| height(next.2.node).is_some());
        match good.min_by_key(|next| height(next.2.node)) {
            Some(next) => self.pending.push(next),
            None => return Err(walk.fail_with(SolveError::contradiction)),
        }
        Ok(Written::Done)
    }

    /// Where `mv` leads from the current position, an image of `node`. A win that stands no
    /// lower is no guide, since it may owe its proof to this position.
    fn child(&self, walk: &mut SolverWalk<'_, G>, node: NodeId, mv: &G::Move) -> Step<Reached> {
        let graph = self.graph;
        let is_lower = |id: NodeId| graph[id].height() < graph[node].height();
        walk.play(mv.clone());
        let end = settled(walk, graph.attacker, false)?;
        let key = if end.is_none() { walk.game.canonical_key() } else { None };
        let child = end.or_else(|| match key {
            Some(key) => graph.find(key),
            // Without keys there are no images, so the edges' moves are this position's.
            None => graph[node].edges().iter().find(|edge| edge.mv == *mv)?.child(),
        });
        walk.undo();
        let node = child.filter(|&id| matches!(self.goal, Goal::AvoidLoss(_)) || is_lower(id));
        Ok(Reached { node, key })
    }
}
