//! One running search: descend, open a move, ask for an estimate, and back it up.

use std::fmt;

use mimav_core::{Assessment, Evaluator, Game, Limits, Side, Turn};

use super::backup::Model;
use super::belief::Belief;
use super::calibration::Calibration;
use super::decision::Decision;
use super::graph::{Source, Visit, ply_mark};
use super::moments::Moments;
use super::opening::Kind;
use super::scale::DEVIATION;
use super::selection::Backlog;
use crate::common::{NodeId, ROOT, ScoreRange, Step, Walk};
use crate::error::SearchError;
use crate::session::{Session, check_batch_size, collect_estimates};

/// A line of forced moves is followed this far for free. It may have no end.
const LONGEST_FORCED: u32 = 32;
/// Calibration needs estimates that are one move apart. So the search passes through no position
/// until its graph has this size, nor on the way to one evaluation in so many.
const FIRST_PASS: u64 = 24;
const CALIBRATING_STRIDE: u64 = 16;
/// A position that was passed through takes this share of its estimate from the one after it.
const SHARE_OF_REPLY: f64 = 0.25;
/// Below this size the calibration still changes quickly.
const SMALL_GRAPH: u64 = 64;

/// A value-guided search that you drive through [`Session`].
/// [`Guided::start`](super::Guided::start) makes it.
pub struct GuidedSession<'a, G: Game> {
    model: &'a mut Model<G::Move>,
    walk: Walk<'a, G>,
    /// The calibration that the search started from.
    inherited: Calibration,
    depth: u32,
    seeks_value: bool,
    /// The line that is being followed, from the root.
    path: Vec<Visit>,
    /// The lines to the positions whose estimates are awaited.
    awaited: Vec<Vec<Visit>>,
    backlog: Backlog,
    /// The moves that it has opened, in all and when the backlog was made.
    openings: u64,
    backlog_made_at: Option<u64>,
    /// The size of the graph, in nodes and openings, at which to calibrate again.
    next_refit: u64,
    failure: Option<SearchError>,
}

/// How a descent ended.
#[derive(PartialEq)]
enum Reached {
    /// At a new position, which needs an estimate.
    Leaf,
    /// At something that is known already.
    Known,
}

impl<'a, G: Game> GuidedSession<'a, G> {
    /// The model's graph is empty, or has the walk's position as its root.
    pub(super) fn new(
        model: &'a mut Model<G::Move>,
        walk: Walk<'a, G>,
        depth: u32,
        seeks_value: bool,
    ) -> Result<Self, SearchError> {
        let (graph, game) = (&mut model.graph, &mut *walk.game);
        if graph.nodes.is_empty() {
            graph.node_of(game, Side::Max)?;
        }
        if game.turn().outcome().is_none() {
            if graph[ROOT].edges.is_empty() {
                graph.list_moves(game, ROOT, false)?;
            }
            // The game's word that the mover can gain something is no use without the move.
            let root = &mut graph[ROOT];
            if let (Some(side), None) = (root.mover, root.secured_by) {
                let high = root.proved.for_side(side).high;
                root.proved = ScoreRange { high, ..ScoreRange::UNPROVED }.for_side(side);
            }
        }
        let mut session = Self {
            inherited: model.scale.calibration,
            model,
            walk,
            depth,
            seeks_value,
            path: Vec::new(),
            awaited: Vec::new(),
            backlog: Backlog::default(),
            openings: 0,
            backlog_made_at: None,
            next_refit: 0,
            failure: None,
        };
        let fitted = session.refit();
        session.conclude(fitted)?;
        Ok(session)
    }

    /// The plain search: a loop over asking and telling. On a clock it has a `share`.
    pub(super) fn run(
        mut self,
        evaluator: &impl Evaluator<G>,
        share: Option<&Limits>,
    ) -> Result<Decision<G::Move>, SearchError> {
        let mut run = || {
            while self.next()? {
                let assessment = self.walk.assess(evaluator)?;
                self.receive(assessment)?;
                if share.is_some_and(|share| self.model.is_sure_enough(&self.walk.budget, share)) {
                    break;
                }
            }
            Ok(())
        };
        let step = run();
        self.conclude(step)?;
        self.answer()
    }

    /// Ends a call: returns to the root, and passes on a fault, after which the search is over.
    fn conclude(&mut self, step: Step<()>) -> Result<(), SearchError> {
        self.path.drain(..).for_each(|visit| self.model.graph[visit.node].ply = None);
        if let Err(error) = self.walk.finish(step) {
            self.failure = Some(error);
        }
        let is_reusable = self.failure.is_none() && self.awaited.is_empty();
        self.model.graph.reusable_for = is_reusable.then(|| self.walk.game.history_key());
        self.failure.clone().map_or(Ok(()), Err)
    }

    /// Goes to the next position to evaluate, and says whether there is one.
    fn next(&mut self) -> Step<bool> {
        self.model.graph.reusable_for = None;
        self.walk.budget.poll_soon();
        loop {
            let Model { graph, .. } = &self.model;
            if self.size() >= self.next_refit {
                self.refit()?;
                continue;
            }
            let is_done = if self.seeks_value {
                graph[ROOT].proved.is_exact()
            } else {
                self.model.is_decided()
            };
            if is_done
                || graph.is_full()
                || !self.walk.budget.has_evaluations()
                || self.failure.is_some()
            {
                return Ok(false);
            }
            self.walk.visit()?;
            self.enter(Visit::ROOT);
            let root = &self.model.graph[ROOT];
            let reached = if root.source == Source::None && root.edges.len() > 1 {
                if !self.awaited.is_empty() {
                    return Ok(false);
                }
                Reached::Leaf
            } else if root.is_open {
                self.descend()?
            } else if let Some(indices) = self.backlog.pop() {
                self.follow(indices)?
            } else if self.awaited.is_empty() && self.backlog_made_at != Some(self.openings) {
                self.back_up_path()?;
                // The first finds any cycles, and the second proves what rests on them.
                self.walk.check(self.model.refresh())?;
                self.refit()?;
                self.backlog = Backlog::new(&self.model.graph, self.depth);
                self.backlog_made_at = Some(self.openings);
                continue;
            } else {
                return Ok(false);
            };
            if reached == Reached::Leaf {
                return self.walk.count_evaluation().map(|()| true);
            }
            self.back_up_path()?;
        }
    }

    fn size(&self) -> u64 {
        self.model.graph.nodes.len() as u64 + self.openings
    }

    #[inline]
    fn enter(&mut self, visit: Visit) {
        self.model.graph[visit.node].ply = Some(ply_mark(self.path.len()));
        self.path.push(visit);
    }

    #[inline]
    fn last(&self) -> Visit {
        self.path[self.path.len() - 1]
    }

    /// Plays an opened move, and says whether the game agrees with the graph on who is to move.
    /// A rule that looks at the past can end the game on one line to a position and not on another.
    #[inline]
    fn play(&mut self, index: usize) -> Step<bool> {
        self.walk.visit()?;
        let visit = self.model.graph.step(self.last(), self.path.len() - 1, index);
        self.walk.play(self.model.graph.edges[visit.edge as usize].mv.clone());
        self.enter(visit);
        Ok(self.walk.game.turn()
            == self.model.graph[visit.node].mover.map_or(Turn::Chance, Turn::from))
    }

    fn descend(&mut self) -> Step<Reached> {
        let (mut chosen, threshold) = self.model.select_at_root();
        while let Some(index) = chosen.filter(|_| self.walk.ply() < self.depth) {
            if index == self.model.graph[self.last().node].opened as usize {
                return self.open();
            }
            if !self.play(index)? {
                break;
            }
            chosen = self.model.select(self.last(), threshold);
        }
        // A dead end. It is closed, so that the next descent goes elsewhere.
        let end = self.last();
        self.walk.check(self.model.back_up(end))?;
        let node = &mut self.model.graph[end.node];
        (node.is_open, node.ply) = (false, None);
        self.path.pop();
        Ok(Reached::Known)
    }

    /// Opens a move at the end of a line from the backlog.
    fn follow(&mut self, mut indices: Vec<usize>) -> Step<Reached> {
        while let Some(index) = indices.pop() {
            if !self.play(index)? {
                return Ok(Reached::Known);
            }
        }
        let node = &self.model.graph[self.last().node];
        let can_open = node.has_unopened() && !node.proved.is_exact();
        if can_open { self.open() } else { Ok(Reached::Known) }
    }

    /// Opens the next move of the current position, and goes on to a position that is worth an
    /// evaluation. One that is finished, forced or plainly won is not. Nor is the first, if it has
    /// few moves: its likeliest reply would be evaluated next, and tells nearly as much of both.
    fn open(&mut self) -> Step<Reached> {
        let last_ply = self.depth.min(self.walk.ply() + LONGEST_FORCED);
        let mut may_pass = self.size() > FIRST_PASS
            && !self.walk.budget.evaluations().is_multiple_of(CALIBRATING_STRIDE);
        let mut kind = Kind::Open;
        while let Some(id) = self.open_one(kind == Kind::Won)? {
            kind = self.model.graph.classify(self.walk.game);
            let needs_estimate = kind == Kind::Open || kind == Kind::Narrow && !may_pass;
            if needs_estimate || self.walk.ply() >= last_ply {
                return Ok(Reached::Leaf);
            }
            // If the win is a false promise of the game's, the other moves need an estimate too.
            if kind != Kind::Forced {
                may_pass = false;
                let above = self.estimate_above();
                let before = above.map_or(self.model.scale.centre, |(_, points)| points);
                self.model.graph[id].uncertainty =
                    above.map_or(0.0, |(id, _)| self.model.graph[id].uncertainty);
                let node = &mut self.model.graph[id];
                node.estimate = before - self.model.scale.calibration.bonus(node);
                node.source = Source::Neighbours;
            }
        }
        Ok(Reached::Known)
    }

    /// Opens one move, and gives its node if that is new and not proved.
    fn open_one(&mut self, wins: bool) -> Step<Option<NodeId>> {
        let (from, graph) = (self.last(), &mut self.model.graph);
        if graph[from.node].edges.is_empty() {
            let listed = graph.list_moves(self.walk.game, from.node, wins);
            self.walk.check(listed)?;
        }
        let (index, had_chance) = (graph[from.node].opened, graph.has_chance);
        let edge = (graph[from.node].edges.start + index) as usize;
        // A move that is half opened would spoil the graph, so a spent budget waits for it.
        let _ = self.walk.visit();
        graph[from.node].opened += 1;
        graph.select_next_move(self.walk.game, from.node);
        self.walk.play(graph.edges[edge].mv.clone());
        let (child, is_new) =
            self.walk.check(graph.node_of(self.walk.game, graph[from.node].actor))?;
        graph.edges[edge].child = child;
        self.openings += 1;
        if graph.has_chance != had_chance {
            self.next_refit = 0;
        }
        let (visit, is_exact) =
            (graph.step(from, self.path.len() - 1, index as usize), graph[child].proved.is_exact());
        self.model.update_unopened(from.node);
        if is_new {
            self.enter(visit);
        }
        Ok((is_new && !is_exact).then_some(child))
    }

    /// The nearest node with an estimate above the current position, and that estimate with its
    /// tempo.
    fn estimate_above(&self) -> Option<(NodeId, f64)> {
        let Model { graph, scale } = &*self.model;
        let mut ancestors = self.path.iter().rev().skip(1).map(|visit| visit.node);
        let id = ancestors.find(|&id| graph[id].is_estimated())?;
        Some((id, graph[id].estimate + scale.calibration.bonus(&graph[id])))
    }

    /// Backs up along the line, and returns to the root.
    fn back_up_path(&mut self) -> Step<()> {
        while let Some(visit) = self.path.pop() {
            let backed_up = self.model.back_up(visit);
            self.model.graph[visit.node].ply = None;
            if let Err(cause) = backed_up {
                self.walk.rewind(self.path.len() as u32);
                return Err(self.walk.fail(cause));
            }
        }
        self.walk.rewind(0);
        Ok(())
    }

    /// Takes in the estimate of the position at the end of the line.
    fn receive(&mut self, assessment: Assessment) -> Step<()> {
        let (id, above) = (self.last().node, self.estimate_above());
        let Model { graph, scale } = &mut *self.model;
        let node = &mut graph[id];
        (node.estimate, node.source) = (scale.bounds.clamp(assessment.value), Source::Evaluator);
        node.uncertainty =
            assessment.uncertainty.map_or(0.0, |stated| stated.max(f64::MIN_POSITIVE));
        let (points, is_choice) =
            (node.estimate + scale.calibration.bonus(node), node.mover.is_some());
        if let Some(priors) = assessment.priors.filter(|_| is_choice && graph[id].opened == 0) {
            graph.priors.insert(id, priors);
            if id == ROOT {
                let listed = graph.list_moves(self.walk.game, ROOT, false);
                self.walk.check(listed)?;
            }
        }
        if let Some((passed, before)) = above
            && (graph[passed].source, graph[passed].opened) == (Source::Neighbours, 1)
        {
            graph[passed].estimate += SHARE_OF_REPLY * (points - before);
            graph[passed].uncertainty = graph[id].uncertainty;
            self.model.update_unopened(passed);
        }
        self.model.update_unopened(id);
        self.back_up_path()
    }

    /// Leaves the current position to wait for its estimate. Until then it counts as the one before
    /// it, with nothing to be learned from it, so the rest of a batch goes elsewhere.
    fn await_estimate(&mut self) -> Step<()> {
        self.awaited.push(self.path.clone());
        if let Some((_, points)) = self.estimate_above() {
            let (id, guess) =
                (self.last().node, Moments::estimate(self.model.scale.scaled(points), DEVIATION));
            let node = &mut self.model.graph[id];
            (node.belief, node.moments) = (Belief::of(&guess), guess);
        }
        self.back_up_path()
    }

    fn replay(&mut self, path: &[Visit]) {
        let edges = path[1..].iter().map(|visit| &self.model.graph.edges[visit.edge as usize]);
        edges.for_each(|edge| self.walk.play(edge.mv.clone()));
    }

    /// Calibrates anew, centres the thresholds, and brings every node up to date. That happens
    /// each time that the graph has grown by a share, so it costs a constant for each node.
    fn refit(&mut self) -> Step<()> {
        let Model { graph, scale } = &mut *self.model;
        scale.refit(graph, &self.inherited);
        if graph.has_cycle {
            graph.prove_cycles();
        }
        let size = self.size();
        let changes_quickly = size < SMALL_GRAPH || self.model.graph.has_chance;
        self.next_refit = size + 1 + if changes_quickly { size / 2 } else { 3 * size };
        self.walk.check(self.model.refresh())
    }
}

impl<G: Game> Session<G> for GuidedSession<'_, G> {
    type Answer = Decision<G::Move>;

    fn ask_with<T>(
        &mut self,
        most: usize,
        mut describe: impl FnMut(&G) -> T,
    ) -> Result<Vec<T>, SearchError> {
        check_batch_size(most)?;
        let mut batch = Vec::new();
        let mut ask = || {
            while batch.len() < most && self.next()? {
                batch.push(describe(self.walk.game));
                self.await_estimate()?;
            }
            Ok(())
        };
        let step = ask();
        self.conclude(step).map(|()| batch)
    }

    fn tell(
        &mut self,
        estimates: impl IntoIterator<Item = impl Into<Assessment>>,
    ) -> Result<(), SearchError> {
        let estimates = collect_estimates(estimates, self.awaited.len())?;
        for (index, assessment) in estimates.iter().enumerate() {
            if assessment.priors.is_some() || assessment.check().is_err() {
                self.replay(&self.awaited[index].clone());
                let checked = self.walk.check_assessment(assessment);
                self.walk.finish(checked)?;
            }
        }
        let awaited = std::mem::take(&mut self.awaited);
        let step = awaited.into_iter().zip(estimates).try_for_each(|(path, assessment)| {
            path.into_iter().for_each(|visit| self.enter(visit));
            self.receive(assessment)
        });
        self.conclude(step)
    }

    fn answer(&mut self) -> Result<Decision<G::Move>, SearchError> {
        self.conclude(Ok(()))?;
        // With dice, positions have so many parents that most are out of date.
        if self.model.graph.has_chance {
            let refreshed = self.walk.check(self.model.refresh());
            self.conclude(refreshed)?;
        }
        Ok(self.model.decision(&self.walk.budget))
    }
}

impl<G: Game> fmt::Debug for GuidedSession<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GuidedSession")
            .field("awaited", &self.awaited.len())
            .finish_non_exhaustive()
    }
}
