//! One search, whether it scores its own leaves or is told their estimates.

use std::fmt;

use mimav_core::{Assessment, Evaluator, Game, Stop};

use super::playout::{Leaves, Path, Playouts};
use super::report::MctsReport;
use super::tree::ROOT;
use crate::common::Step;
use crate::error::SearchError;
use crate::session::{Session, check_batch_size, collect_estimates};

/// A Monte Carlo search that you drive through [`Session`]. [`Mcts::start`](super::Mcts::start)
/// makes it. Every leaf gets an estimate, and none is played out.
pub struct MctsSession<'a, G: Game> {
    pub(super) playouts: Playouts<'a, G>,
    /// The playouts that it has begun, and the most that it may.
    pub(super) count: u64,
    pub(super) most: u64,
    /// The lines to the leaves whose estimates are awaited.
    awaited: Vec<Path>,
}

impl<'a, G: Game> MctsSession<'a, G> {
    pub(super) fn new(playouts: Playouts<'a, G>, most: u64) -> Self {
        Self { playouts, count: 0, most, awaited: Vec::new() }
    }

    fn goes_on(&self) -> bool {
        let Playouts { tree, walk, .. } = &self.playouts;
        let root = &tree.nodes[ROOT];
        self.count < self.most
            && root.proof.is_none()
            && root.visits < u32::MAX
            && walk.budget.has_evaluations()
    }

    /// Whether the root has yet to be asked for its priors.
    fn is_fresh(&self) -> bool {
        let Playouts { tree, walk, .. } = &self.playouts;
        !tree.is_root_assessed
            && tree.nodes[ROOT].children().is_empty()
            && walk.game.turn().outcome().is_none()
    }

    fn take_in_root(&mut self, assessment: &Assessment) -> Step<()> {
        // The root's own estimate is no result of a playout, so it does not stretch the scale.
        let scale = self.playouts.tree.scale.clone();
        self.playouts.tree.nodes[ROOT].reward = self.playouts.take_in(ROOT, assessment)?;
        (self.playouts.tree.scale, self.playouts.tree.is_root_assessed) = (scale, true);
        Ok(())
    }

    /// Makes all the playouts. `solved` is raised by the first thread to prove the root.
    pub(super) fn run(
        &mut self,
        evaluator: &impl Evaluator<G>,
        mut leaves: Leaves,
        solved: &Stop,
    ) -> Result<(), SearchError> {
        let mut run = || {
            self.playouts.known_result(ROOT)?;
            if self.is_fresh() {
                self.playouts.walk.count_evaluation()?;
                let assessment = self.playouts.walk.assess(evaluator)?;
                self.take_in_root(&assessment)?;
            }
            while self.goes_on() && !solved.is_raised() {
                self.playouts.run_one(evaluator, &mut leaves)?;
                self.count += 1;
            }
            Ok(())
        };
        let step = run();
        if self.playouts.tree.nodes[ROOT].proof.is_some() {
            solved.raise();
        }
        self.playouts.walk.finish(step).map(drop)
    }

    /// Counts a visit on a line before its result is known, so that other descents go elsewhere,
    /// or takes it back.
    fn mark(&mut self, path: &Path, change: i32) {
        for &(node, _) in path {
            let record = &mut *self.playouts.tree.nodes[node];
            record.visits = record.visits.wrapping_add_signed(change);
            record.awaited = record.awaited.wrapping_add_signed(change);
        }
    }

    /// Descends until `most` leaves are found, or as many descents have run into one that waits.
    fn gather(
        &mut self,
        most: usize,
        collisions: &mut Vec<Path>,
        mut found: impl FnMut(&G),
    ) -> Step<()> {
        self.playouts.known_result(ROOT)?;
        if self.is_fresh() {
            if self.awaited.is_empty() {
                self.playouts.walk.count_evaluation()?;
                found(self.playouts.walk.game);
                self.awaited.push(Path::new());
            }
            return Ok(());
        }
        let end = self.awaited.len().saturating_add(most);
        while self.goes_on() && self.awaited.len() < end && collisions.len() <= self.awaited.len() {
            self.playouts.walk.budget.poll_soon();
            let leaf = self.playouts.descend()?;
            if let Some(result) = self.playouts.known_result(leaf)? {
                self.playouts.back_up(result)?;
                self.count += 1;
                continue;
            }
            let (path, record) = (self.playouts.path.clone(), &self.playouts.tree.nodes[leaf]);
            if record.awaited > 0 || !record.children().is_empty() {
                self.mark(&path, 1);
                collisions.push(path);
            } else {
                self.playouts.walk.count_evaluation()?;
                found(self.playouts.walk.game);
                self.mark(&path, 1);
                self.awaited.push(path);
                self.count += 1;
            }
            self.playouts.walk.rewind(0);
        }
        Ok(())
    }

    fn replay(&mut self, path: &Path) -> Step<()> {
        self.playouts.walk.rewind(0);
        path.iter().skip(1).try_for_each(|&(node, _)| self.playouts.play(node))
    }
}

impl<G: Game> Session<G> for MctsSession<'_, G> {
    type Answer = MctsReport<G::Move>;

    fn ask_with<T>(
        &mut self,
        most: usize,
        mut describe: impl FnMut(&G) -> T,
    ) -> Result<Vec<T>, SearchError> {
        check_batch_size(most)?;
        let (mut batch, mut collisions) = (Vec::new(), Vec::new());
        let step = self.gather(most, &mut collisions, |game| batch.push(describe(game)));
        collisions.iter().for_each(|path| self.mark(path, -1));
        self.playouts.walk.finish(step).map(|_| batch)
    }

    fn tell(
        &mut self,
        estimates: impl IntoIterator<Item = impl Into<Assessment>>,
    ) -> Result<(), SearchError> {
        let estimates = collect_estimates(estimates, self.awaited.len())?;
        let awaited = self.awaited.clone();
        let checked = awaited.iter().zip(&estimates).try_for_each(|(path, assessment)| {
            self.replay(path)?;
            self.playouts.walk.check_assessment(assessment)
        });
        self.playouts.walk.finish(checked)?;
        self.awaited.clear();
        let step = awaited.into_iter().zip(&estimates).try_for_each(|(path, assessment)| {
            let Some(&(leaf, _)) = path.last() else { return self.take_in_root(assessment) };
            self.mark(&path, -1);
            self.replay(&path)?;
            let result = self.playouts.take_in(leaf, assessment)?;
            self.playouts.path = path;
            self.playouts.back_up(result)
        });
        self.playouts.walk.finish(step).map(drop)
    }

    fn answer(&mut self) -> Result<MctsReport<G::Move>, SearchError> {
        self.playouts.report(self.count)
    }
}

impl<G: Game> fmt::Debug for MctsSession<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MctsSession").field("playouts", &self.count).finish_non_exhaustive()
    }
}
