//! The two jobs of a prover that threads can share: the search, and writing out the proof.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{TrySendError, sync_channel};

use mimav_core::{Game, Stop};

use super::export::outline;
use super::forced_lines::{ForcedLines, Gap, complete};
use super::forcing::Forcing;
use super::graph::Graph;
use super::search::{Descent, advance};
use super::worker::Worker;
use crate::common::{Halt, ManyThreads, OneThread, Step, Walk, with_helpers};
use crate::solver::error::SolveError;
use crate::solver::proof::{Goal, ProofMove};

/// A thread takes so many gaps of a proof at a time.
const BATCH: usize = 512;

type Steps<G> = Step<Vec<ProofMove<<G as Game>::Move>>>;

/// Only the implementation for threads needs to copy the game and to send its moves.
pub(in crate::solver) trait ProverThreads<G: Game> {
    /// Does a share of the search.
    fn advance(worker: &mut Worker<'_, G>, graph: &Graph<G::Move>) -> Step<()>;

    /// Gives the steps of the proof that a settled graph holds.
    fn write(worker: &mut Worker<'_, G>, graph: &Graph<G::Move>, goal: Goal) -> Steps<G>;
}

impl<G: Game> ProverThreads<G> for OneThread {
    fn advance(worker: &mut Worker<'_, G>, graph: &Graph<G::Move>) -> Step<()> {
        advance(worker, graph)
    }

    fn write(worker: &mut Worker<'_, G>, graph: &Graph<G::Move>, goal: Goal) -> Steps<G> {
        let mut lines = ForcedLines::new(goal.side());
        let outline = outline(worker, graph, goal, |worker, after| lines.fill_here(worker, after))?;
        Ok(complete(&outline, &[lines]))
    }
}

impl<G: Game<Move: Send + Sync> + Clone + Send> ProverThreads<G> for ManyThreads {
    /// Helpers only add to the graph, so one that fails does no harm. If its fault matters, the main
    /// thread meets it too.
    fn advance(main: &mut Worker<'_, G>, graph: &Graph<G::Move>) -> Step<()> {
        // The first round only expands the root, which cannot be shared.
        if graph.expansions.load(Relaxed) == 0 {
            return advance(main, graph);
        }
        main.walk.rewind(0);
        let (context, budget) = (main.context, main.walk.budget.clone());
        main.helpers.resize_with(context.threads - 1, Forcing::new);
        let input = |(thread, forcing)| (main.walk.game.clone(), forcing, thread);
        let inputs = (1..).zip(main.helpers.drain(..)).map(input).collect();
        let help = |(mut game, forcing, thread): (G, _, _), stop: &Stop| {
            let walk = Walk::new(&mut game, budget.until(stop));
            let mut helper = Worker { walk, forcing, context, thread, helpers: Vec::new() };
            while let Ok(true) = Descent::round(&mut helper, graph) {}
            helper.forcing
        };
        let (has_grown, helpers) = with_helpers(inputs, help, |_| Descent::round(main, graph));
        main.helpers = helpers;
        if has_grown? { Ok(()) } else { advance(main, graph) }
    }

    /// The main thread writes the outline, and queues its gaps for the helpers. It fills those for
    /// which the queue has no room. Every gap must be filled, so a helper's fault counts.
    fn write(main: &mut Worker<'_, G>, graph: &Graph<G::Move>, goal: Goal) -> Steps<G> {
        main.walk.rewind(0);
        let (context, budget) = (main.context, main.walk.budget.clone());
        let (sender, queue) = sync_channel(2 * (context.threads - 1));
        let queue = Mutex::new(queue);
        let empty_queue = |worker: &mut Worker<'_, G>, mut lines: ForcedLines<_>| {
            let mut batches = std::iter::from_fn(|| queue.lock().ok()?.recv().ok());
            batches.try_for_each(|gaps| lines.fill(worker, gaps)).map(|()| lines)
        };
        let help = |mut game: G, _: &Stop| -> Result<_, SolveError> {
            let mut helper = Worker::new(Walk::new(&mut game, budget.clone()), context);
            let lines = empty_queue(&mut helper, ForcedLines::new(goal.side()));
            helper.walk.finish(lines)
        };
        let copies = vec![main.walk.game.clone(); context.threads - 1];
        let (own, helpers) = with_helpers(copies, help, |_| {
            let (mut lines, mut gaps) = (ForcedLines::new(goal.side()), Vec::new());
            let outline = outline(main, graph, goal, |main, after| {
                gaps.push(Gap { after, line: main.walk.line().to_vec() });
                if gaps.len() == BATCH
                    && let Err(TrySendError::Full(gaps)) =
                        sender.try_send(std::mem::take(&mut gaps))
                {
                    lines.fill(main, gaps)?;
                }
                Ok(())
            });
            drop(sender);
            let outline = outline?;
            lines.fill(main, gaps)?;
            Ok((outline, vec![empty_queue(main, lines)?]))
        });
        let (outline, mut parts) = own?;
        for lines in helpers {
            parts.push(lines.map_err(|error| main.walk.fail_with(|_| error))?.ok_or(Halt)?);
        }
        Ok(complete(&outline, &parts))
    }
}
