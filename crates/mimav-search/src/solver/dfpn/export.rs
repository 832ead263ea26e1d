//! Turning a settled graph into the outline of a proof.
//!
//! The graph keeps one image of each position and no wins by force, so the proof is played out
//! afresh from the root, with the graph as a guide.

use mimav_core::Game;
use rustc_hash::FxHashMap;

use super::expand::settled;
use super::forced_lines::Outline;
use super::graph::Graph;
use crate::common::{NodeId, ROOT, Step};
use crate::solver::error::{SolveError, SolverWalk};
use crate::solver::proof::{Goal, ProofMove};

pub(super) fn outline<G: Game>(
    walk: &mut SolverWalk<'_, G>,
    graph: &Graph<G::Move>,
    goal: Goal,
) -> Step<Outline<G::Move>> {
    let (steps, gaps, pending, written, path) = Default::default();
    let mut exporter = Exporter { walk, graph, goal, steps, gaps, pending, written, path };
    exporter.run()?;
    Ok(Outline { winner: goal.side(), steps: exporter.steps, gaps: exporter.gaps })
}

/// A position that the proof reaches.
#[derive(Clone, Copy)]
struct Reached {
    /// The node that guides the proof from there.
    node: Option<NodeId>,
    /// Its canonical key, which is too costly to find twice. A finished position needs none.
    key: Option<u128>,
}

struct Exporter<'a, 'b, G: Game> {
    walk: &'a mut SolverWalk<'b, G>,
    graph: &'a Graph<G::Move>,
    goal: Goal,
    steps: Vec<ProofMove<G::Move>>,
    gaps: Vec<bool>,
    /// The moves still to be written, with their depths and where they lead.
    pending: Vec<(u32, G::Move, Reached)>,
    /// How many steps there were when each position was reached.
    written: FxHashMap<u128, usize>,
    /// The same for the positions on the current line.
    path: Vec<usize>,
}

impl<G: Game> Exporter<'_, '_, G> {
    fn run(&mut self) -> Step<()> {
        self.walk.rewind(0);
        self.write_position(Reached { node: Some(ROOT), key: self.walk.game.canonical_key() })?;
        while let Some((depth, mv, reached)) = self.pending.pop() {
            self.walk.visit()?;
            self.walk.rewind(depth);
            self.walk.play(mv.clone());
            self.steps.push(ProofMove { depth, mv, shared: false });
            self.write_position(reached)?;
        }
        Ok(())
    }

    /// Whether the graph shows the goal to hold at a node.
    fn holds_at(&self, node: NodeId) -> bool {
        self.graph.nodes[node].numbers.verdict() == Some(matches!(self.goal, Goal::Win(_)))
    }

    fn write_position(&mut self, Reached { node, key }: Reached) -> Step<()> {
        self.gaps.push(false);
        let Some(mover) = self.walk.game.turn().side() else { return Ok(()) };
        let depth = self.walk.ply();
        self.path.truncate(depth as usize);
        self.path.push(self.steps.len());
        if let Some(key) = key {
            let first = *self.written.entry(key).or_insert(self.steps.len());
            let circular = matches!(self.goal, Goal::Win(_)) && self.path.contains(&first);
            if first < self.steps.len() && !circular {
                // The root has no step, and needs no mark.
                self.steps[..first].last_mut().into_iter().for_each(|step| step.shared = true);
                return Ok(());
            }
        }
        let guide = node.filter(|&id| self.holds_at(id) && !self.graph.edges_of(id).is_empty());
        let Some(node) = guide else {
            self.gaps[self.steps.len()] = true;
            return Ok(());
        };

        let moves = self.walk.game.sensible_moves();
        let moves = moves.map(|mv| Ok((depth, mv.clone(), self.child(node, &mv)?)));
        let moves = moves.collect::<Step<Vec<_>>>()?;
        if mover != self.goal.side() {
            self.pending.extend(moves.into_iter().rev());
            return Ok(());
        }
        let settled_at = |child: Option<NodeId>| {
            child.filter(|&id| self.holds_at(id)).map(|id| self.graph.nodes[id].settled_at)
        };
        let good = moves.into_iter().filter(|next| settled_at(next.2.node).is_some());
        match good.min_by_key(|next| settled_at(next.2.node)) {
            Some(next) => self.pending.push(next),
            None => return Err(self.walk.fail_with(SolveError::contradiction)),
        }
        Ok(())
    }

    /// Where `mv` leads from the current position, an image of `node`. A win that was
    /// settled later is no guide, since it may owe its proof to this position.
    fn child(&mut self, node: NodeId, mv: &G::Move) -> Step<Reached> {
        let graph = self.graph;
        let is_earlier = |id: NodeId| graph.nodes[id].settled_at < graph.nodes[node].settled_at;
        let walk = &mut *self.walk;
        walk.play(mv.clone());
        let end = settled(walk, graph.attacker, false)?;
        let key = if end.is_none() { walk.game.canonical_key() } else { None };
        let child = end.or_else(|| match key {
            Some(key) => graph.nodes.find(key),
            // Without keys there are no images, so the edges' moves are this position's.
            None => graph.edges_of(node).iter().find(|edge| edge.mv == *mv)?.child,
        });
        walk.undo();
        let node = child.filter(|&id| matches!(self.goal, Goal::AvoidLoss(_)) || is_earlier(id));
        Ok(Reached { node, key })
    }
}
