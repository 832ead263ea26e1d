//! The prover's questions, each put as searches for one side's win.

use std::sync::atomic::Ordering::Relaxed;

use mimav_core::{Game, Outcome, Score, Side};

use super::expand::settled;
use super::graph::{Graph, ROOT};
use super::threads::ProverThreads;
use super::worker::Worker;
use crate::common::{Deadline, Region, Step};
use crate::solver::proof::{Goal, Proof};

/// An expansion costs about as much as so many steps of a search for the quickest win.
const STEPS_PER_EXPANSION: u64 = 1_000;
/// While both sides may still win, the side to move gets this many times the other's work.
const MOVERS_SHARE: f64 = 4.0;
/// A side whose win looks nearer gets up to this many times its share.
const MOST_FAVOUR: f64 = 8.0;

/// The graph of a new search for the win of `attacker`.
fn graph_for<G: Game>(worker: &mut Worker<'_, G>, attacker: Side) -> Step<Graph<G::Move>> {
    let graph = Graph::new(worker.walk.game, attacker, worker.context.threads);
    if let Some(end) = settled(&mut worker.walk, attacker, false)? {
        graph.update(ROOT, graph[end].numbers());
    }
    Ok(graph)
}

pub(in crate::solver) fn find_proof<G: Game, T: ProverThreads<G>>(
    worker: &mut Worker<'_, G>,
    goal: Goal,
) -> Step<Option<Proof<G::Move>>> {
    let (attacker, wanted) = match goal {
        Goal::Win(side) => (side, true),
        Goal::AvoidLoss(side) => (side.opponent(), false),
    };
    let graph = graph_for(worker, attacker)?;
    while graph.verdict().is_none() {
        T::advance(worker, &graph)?;
    }
    if graph.verdict() != Some(wanted) {
        return Ok(None);
    }
    Ok(Some(Proof { goal, steps: T::write(worker, &graph, goal)? }))
}

/// Searches for both sides' wins by turns, since proving one can be far easier than disproving
/// the other.
pub(in crate::solver) fn find_outcome<G: Game, T: ProverThreads<G>>(
    worker: &mut Worker<'_, G>,
) -> Step<(Outcome, Option<G::Move>)> {
    let mover = worker.walk.game.turn().side().unwrap_or(Side::Max);
    let graphs = [graph_for(worker, mover)?, graph_for(worker, mover.opponent())?];
    loop {
        let [own, other] = &graphs;
        let is_own_turn = match (own.verdict(), other.verdict()) {
            (Some(true), _) => return Ok((Outcome::Win(mover), own.best_move())),
            (_, Some(true)) => return Ok((Outcome::Win(mover.opponent()), None)),
            (Some(_), Some(_)) => return Ok((Outcome::Draw, other.best_move())),
            (None, None) => is_movers_turn(own, other),
            (own, _) => own.is_none(),
        };
        T::advance(worker, &graphs[usize::from(!is_own_turn)])?;
    }
}

/// Whether the search for the mover's win has had no more than its share of the work.
fn is_movers_turn<M>(own: &Graph<M>, other: &Graph<M>) -> bool {
    let work = |graph: &Graph<M>| graph.expansions.load(Relaxed) as f64;
    let left = |graph: &Graph<M>| graph[ROOT].numbers().proof as f64;
    let favour = (left(other) / left(own)).clamp(MOST_FAVOUR.recip(), MOST_FAVOUR);
    work(own) <= MOVERS_SHARE * favour * work(other)
}

/// The first move of the mover's quickest win, if the root lies on a cycle. Two proofs may each
/// lead to the other's root, so there the move of a proof could go round in circles.
pub(in crate::solver) fn quickest_win<G: Game>(
    Worker { walk, context, .. }: &mut Worker<'_, G>,
    outcome: Option<Outcome>,
) -> Step<Option<G::Move>> {
    let may_cycle = walk.may_cycle();
    let winner =
        walk.game.turn().side().filter(|&mover| may_cycle && outcome == Some(Outcome::Win(mover)));
    let Some(winner) = winner else { return Ok(None) };
    walk.budget.cap(
        (context.most_expansions - context.expansions.load(Relaxed))
            .saturating_mul(STEPS_PER_EXPANSION),
    );
    if !Region::near_root(walk)?.returns_to_root() {
        return Ok(None);
    }
    Deadline::new(winner, Score::ZERO.next_up()).quickest_move(walk, context.depth_limit)
}
