//! The prover's settings, and the questions that it can be asked.

use std::marker::PhantomData;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use mimav_core::{Game, Limits, OnProgress};

use super::dfpn::{Attempt, Context, Decision, Worker, find_outcome, find_proof, quickest_win};
use super::error::{SolveError, check_table_bytes};
use super::progress::Progress;
use super::proof::Goal;
use super::threading::Threading;
use crate::common::{Budget, ManyThreads, OneThread, Step, Walk, check_threads, likeliest_move};
use crate::error::checked_depth;

/// Proves wins and draws by depth-first proof-number search (df-pn).
///
/// Positions with one [`canonical_key`](Game::canonical_key) are searched once. At the leaves,
/// [`forcing_moves`](Game::forcing_moves) and [`sensible_moves`](Game::sensible_moves) close wins
/// in which the opponent never has a choice. A node limit counts expansions, and a depth limit
/// does not count those closing moves.
#[derive(Clone, Debug)]
#[must_use]
pub struct Prover<T = OneThread> {
    limits: Limits,
    table_bytes: usize,
    progress: OnProgress<'static, Progress>,
    threads: usize,
    threading: PhantomData<T>,
}

impl Prover {
    /// A prover that may take 400 MiB.
    pub fn new() -> Self {
        Self {
            limits: Limits::new(),
            table_bytes: 400 << 20,
            progress: OnProgress::default(),
            threads: 1,
            threading: PhantomData,
        }
    }
}

impl<T> Prover<T> {
    /// Searches with 1 to 256 threads. Outcomes are the same with any number, while the proof, the
    /// expansions and the choice among good moves vary by run.
    pub fn threads(self, threads: usize) -> Prover<ManyThreads> {
        let Self { limits, table_bytes, progress, .. } = self;
        Prover { limits, table_bytes, progress, threads, threading: PhantomData }
    }

    /// When to give up. There are no limits by default.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// The memory for the positions met, up to 64 GiB. The prover gives up once it is full.
    pub fn table_bytes(self, bytes: usize) -> Self {
        Self { table_bytes: bytes, ..self }
    }

    /// Calls back every few hundred expansions.
    pub fn on_progress(self, callback: impl FnMut(&Progress) + Send + 'static) -> Self {
        Self { progress: OnProgress::new(callback), ..self }
    }

    /// Finds out whether `goal` can be forced, and if so writes the proof.
    ///
    /// # Errors
    /// If the answer depends on chance or on lines longer than [`MAX_DEPTH`](crate::MAX_DEPTH),
    /// the game breaks its contract, or the table is too large.
    pub fn prove<G: Game>(&self, game: &mut G, goal: Goal) -> Result<Attempt<G::Move>, SolveError>
    where
        T: Threading<G>,
    {
        let context = self.context(self.table_bytes, false)?;
        let mut worker = self.start(game, &context);
        let proof = find_proof::<G, T>(&mut worker, goal);
        let proof = self.finish(&mut worker, proof)?;
        let holds = proof.as_ref().map(Option::is_some);
        Ok(Attempt { holds, proof: proof.flatten(), expansions: context.expansions.load(Relaxed) })
    }

    /// Finds out who wins, and a move that keeps it so and makes progress: playing it, move after
    /// move, reaches the win. As it writes no proof, it also relies on
    /// the game's [`known_value`](Game::known_value).
    ///
    /// # Errors
    /// As for [`prove`](Self::prove).
    pub fn decide<G: Game>(&self, game: &mut G) -> Result<Decision<G::Move>, SolveError>
    where
        T: Threading<G>,
    {
        let (guess, context) = (likeliest_move(game), self.context(self.table_bytes / 2, true)?);
        let mut worker = self.start(game, &context);
        let found = find_outcome::<G, T>(&mut worker);
        let (outcome, best_move) = self.finish(&mut worker, found)?.unzip();
        let quickest = quickest_win(&mut worker, outcome);
        let best_move = worker.walk.finish(quickest)?.flatten().or(best_move.flatten()).or(guess);
        Ok(Decision { outcome, best_move, expansions: context.expansions.load(Relaxed) })
    }

    fn context(&self, most_bytes: usize, trusts_hints: bool) -> Result<Context<'_>, SolveError> {
        check_table_bytes(self.table_bytes)?;
        check_threads(self.threads)?;
        Ok(Context {
            expansions: AtomicU64::new(0),
            most_expansions: self.limits.nodes.unwrap_or(u64::MAX),
            depth_limit: checked_depth(&self.limits)?,
            most_bytes,
            trusts_hints,
            threads: self.threads,
            progress: &self.progress,
        })
    }

    fn start<'a, G: Game>(&self, game: &'a mut G, context: &'a Context<'a>) -> Worker<'a, G> {
        let mut clock = self.limits.clone();
        clock.nodes = None;
        Worker::new(Walk::new(game, Budget::start(&clock)), context)
    }

    /// The answer, or `None` if the limits ran out. The caller's depth limit is one of them.
    fn finish<G: Game, A>(
        &self,
        worker: &mut Worker<'_, G>,
        step: Step<A>,
    ) -> Result<Option<A>, SolveError> {
        if self.limits.depth.is_some() {
            worker.walk.forgive(&SolveError::TOO_DEEP);
        }
        worker.walk.finish(step)
    }
}

impl Default for Prover {
    fn default() -> Self {
        Self::new()
    }
}
