//! Several threads, each with a tree of its own. Their statistics are added up at the root.

use std::thread;

use mimav_core::{Evaluator, Game, SeededRng, Stop};

use super::session::MctsSession;
use super::settings::Settings;
use crate::common::check_threads;
use crate::error::SearchError;

/// Marks an [`Mcts`](super::Mcts) that works on the calling thread alone.
#[derive(Clone, Copy, Debug, Default)]
pub struct OneThread;

/// Marks an [`Mcts`](super::Mcts) with [threads](super::Mcts::threads), which needs a game that it
/// can copy and an evaluator that it can share.
#[derive(Clone, Copy, Debug)]
pub struct Threads(pub(super) usize);

/// One running search, as [`Workers`] see it.
#[derive(Debug)]
pub struct Job<'a, 'b, G: Game> {
    pub(super) session: &'a mut MctsSession<'b, G>,
    pub(super) settings: &'a Settings,
}

/// [`OneThread`], or [`Threads`] if the game and the evaluator allow them.
pub trait Workers<G: Game, E> {
    /// The number of threads.
    fn count(&self) -> usize;

    /// Makes a search's playouts.
    ///
    /// # Errors
    /// As for [`Mcts::search`](super::Mcts::search).
    fn work(&self, job: Job<'_, '_, G>, evaluator: &E) -> Result<(), SearchError>;
}

impl<G: Game, E: Evaluator<G>> Workers<G, E> for OneThread {
    fn count(&self) -> usize {
        1
    }

    fn work(&self, job: Job<'_, '_, G>, evaluator: &E) -> Result<(), SearchError> {
        job.session.run(evaluator, job.settings.leaves(), &Stop::new())
    }
}

impl<G: Game + Clone + Send, E: Evaluator<G> + Sync> Workers<G, E> for Threads {
    fn count(&self) -> usize {
        self.0
    }

    fn work(
        &self,
        Job { session, settings }: Job<'_, '_, G>,
        evaluator: &E,
    ) -> Result<(), SearchError> {
        check_threads(self.0)?;
        let (share, most) =
            (session.playouts.walk.budget.split(self.0), session.most / self.0 as u64);
        let solved = &Stop::new();
        let help = &|mut game: G, seed| {
            let mut tree = settings.new_tree();
            let mut helper = settings.session(&mut tree, &mut game, share.clone(), seed)?;
            helper.most = most;
            helper.run(evaluator, settings.leaves(), solved)?;
            let (budget, count) = (helper.playouts.walk.budget.clone(), helper.count);
            drop(helper);
            Ok::<_, SearchError>((tree, budget, count))
        };
        let helpers = thread::scope(|scope| {
            let start = |index| {
                let (game, seed) = (
                    session.playouts.walk.game.clone(),
                    SeededRng::derive(settings.seed, index as u64),
                );
                thread::Builder::new().spawn_scoped(scope, move || help(game, seed)).ok()
            };
            // The playouts of a thread that cannot start fall to this one.
            let helpers: Vec<_> = (1..self.0).filter_map(start).collect();
            session.most -= most * helpers.len() as u64;
            let own =
                session.run(evaluator, settings.leaves(), solved).inspect_err(|_| solved.raise());
            let joined = helpers.into_iter().map(thread::ScopedJoinHandle::join);
            let results: Vec<_> = joined
                .map(|r| r.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect();
            own.and(results.into_iter().collect::<Result<Vec<_>, _>>())
        })?;
        session.playouts.walk.budget.rejoin(helpers.iter().map(|(_, budget, _)| budget));
        for (tree, _, count) in &helpers {
            session.playouts.tree.absorb(tree)?;
            session.count += count;
        }
        session.playouts.played.resize(session.playouts.tree.nodes.len(), None);
        Ok(())
    }
}
