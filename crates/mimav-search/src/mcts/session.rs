//! One search, whether it scores its own leaves or is told their estimates.

use std::fmt;

use mimav_core::{Assessment, Evaluator, Game, Stop};

use super::playout::{MctsSession, Path};
use super::report::MctsReport;
use super::tree::ROOT;
use crate::common::Step;
use crate::error::SearchError;
use crate::session::{Session, check_batch_size, collect_estimates};

impl<G: Game> MctsSession<'_, G> {
    fn goes_on(&self) -> bool {
        let root = &self.tree.nodes[ROOT];
        self.playouts < self.most_playouts
            && root.proof.is_none()
            && root.visits < u32::MAX
            && self.walk.budget.has_evaluations()
    }

    /// Whether the root has yet to be asked for its priors.
    fn is_fresh(&self) -> bool {
        !self.tree.is_root_assessed
            && self.tree.nodes[ROOT].children().is_empty()
            && self.walk.game.turn().outcome().is_none()
    }

    fn record_root_assessment(&mut self, assessment: &Assessment) -> Step<()> {
        // The root's own estimate is no result of a playout, so it does not stretch the scale.
        let scale = self.tree.scale.clone();
        self.tree.nodes[ROOT].reward = self.record_assessment(ROOT, assessment)?;
        (self.tree.scale, self.tree.is_root_assessed) = (scale, true);
        Ok(())
    }

    /// Makes all the playouts. `solved` is raised by the first thread to prove the root.
    pub(super) fn run(
        &mut self,
        evaluator: &impl Evaluator<G>,
        solved: &Stop,
    ) -> Result<(), SearchError> {
        let mut run = || {
            self.known_result(ROOT)?;
            if self.is_fresh() {
                self.walk.count_evaluation()?;
                let assessment = self.walk.assess(evaluator)?;
                self.record_root_assessment(&assessment)?;
            }
            while self.goes_on() && !solved.is_raised() {
                self.run_one(evaluator)?;
                self.playouts += 1;
            }
            Ok(())
        };
        let step = run();
        if self.tree.nodes[ROOT].proof.is_some() {
            solved.raise();
        }
        self.walk.finish(step).map(drop)
    }

    /// Counts a visit on a line before its result is known, so that other descents go elsewhere,
    /// or takes it back.
    fn add_virtual_visits(&mut self, path: &Path, change: i32) {
        for &(node, _) in path {
            let record = &mut *self.tree.nodes[node];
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
        self.known_result(ROOT)?;
        if self.is_fresh() {
            if self.awaited.is_empty() {
                self.walk.count_evaluation()?;
                found(self.walk.game);
                self.awaited.push(Path::new());
            }
            return Ok(());
        }
        let end = self.awaited.len().saturating_add(most);
        while self.goes_on() && self.awaited.len() < end && collisions.len() <= self.awaited.len() {
            self.walk.budget.poll_soon();
            let leaf = self.descend()?;
            if let Some(result) = self.known_result(leaf)? {
                self.back_up(result)?;
                self.playouts += 1;
                continue;
            }
            let (path, record) = (self.path.clone(), &self.tree.nodes[leaf]);
            if record.awaited > 0 || !record.children().is_empty() {
                self.add_virtual_visits(&path, 1);
                collisions.push(path);
            } else {
                self.walk.count_evaluation()?;
                found(self.walk.game);
                self.add_virtual_visits(&path, 1);
                self.awaited.push(path);
                self.playouts += 1;
            }
            self.walk.rewind(0);
        }
        Ok(())
    }

    fn replay(&mut self, path: &Path) -> Step<()> {
        self.walk.rewind(0);
        path.iter().skip(1).try_for_each(|&(node, _)| self.play(node))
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
        collisions.iter().for_each(|path| self.add_virtual_visits(path, -1));
        self.walk.finish(step).map(|_| batch)
    }

    fn tell(
        &mut self,
        estimates: impl IntoIterator<Item = impl Into<Assessment>>,
    ) -> Result<(), SearchError> {
        let estimates = collect_estimates(estimates, self.awaited.len())?;
        let awaited = self.awaited.clone();
        let checked = awaited.iter().zip(&estimates).try_for_each(|(path, assessment)| {
            self.replay(path)?;
            self.walk.check_assessment(assessment)
        });
        self.walk.finish(checked)?;
        self.awaited.clear();
        let step = awaited.into_iter().zip(&estimates).try_for_each(|(path, assessment)| {
            let Some(&(leaf, _)) = path.last() else {
                return self.record_root_assessment(assessment);
            };
            self.add_virtual_visits(&path, -1);
            self.replay(&path)?;
            let result = self.record_assessment(leaf, assessment)?;
            self.path = path;
            self.back_up(result)
        });
        self.walk.finish(step).map(drop)
    }

    fn answer(&mut self) -> Result<MctsReport<G::Move>, SearchError> {
        self.report()
    }
}

impl<G: Game> fmt::Debug for MctsSession<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MctsSession").field("playouts", &self.playouts).finish_non_exhaustive()
    }
}
