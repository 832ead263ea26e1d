//! Which of the attacker's moves to try first. Only the effort depends on it, never an answer.

use std::cmp::Reverse;

use mimav_core::{Game, MAX_MOVES, Side};

use super::forcing::Effort;
use super::node::Edge;
use super::worker::Worker;
use crate::common::Step;
use crate::solver::error::SolverWalk;

/// How hard a win by force is looked for after an idle reply, and after a strong one.
const AFTER_IDLING: Effort = Effort::of(1_000);
const AFTER_DEFENCE: Effort = Effort::of(200);
/// How many of the attacker's moves are tested for being threats.
const TESTED: usize = 8;
/// How many of the defender's replies a threat is measured against.
const DEFENCES: usize = 5;
/// What each rank further down the order adds to the proof number of a quiet move.
const PENALTY_PER_RANK: usize = 20;
/// A move with one reply looks cheap, but those that win are found without the graph.
const FORCING_PENALTY: u16 = 40;

/// Puts threats first, and then the quiet moves: the `killers`, and the others by priority. An edge
/// comes in with the number of its replies as its estimate.
pub(super) fn rank_attacks<G: Game>(
    worker: &mut Worker<'_, G>,
    attacker: Side,
    killers: &[G::Move],
    edges: &mut [Edge<G::Move>],
) -> Step<()> {
    let game = &*worker.walk.game;
    let forcing_penalty = if edges.len() > 1 { FORCING_PENALTY } else { 0 };
    edges.sort_by_cached_key(|Edge { mv, estimate, .. }| {
        let kills = killers.iter().filter(|&killer| killer == mv).count();
        (*estimate == 1, Reverse((kills, game.priority(mv))))
    });
    for (rank, edge) in edges.iter_mut().enumerate().filter(|(_, edge)| edge.child().is_none()) {
        if edge.estimate == 1 {
            edge.penalty = forcing_penalty;
        } else if rank < TESTED
            && let Some(parries) = parries(worker, attacker, &edge.mv)?
        {
            edge.estimate = 1 + parries;
        } else {
            edge.penalty = u16::try_from(rank * PENALTY_PER_RANK).unwrap_or(u16::MAX);
        }
    }
    Ok(())
}

/// If `mv` is a threat, how many of the likeliest replies meet it. A threat would win by force if
/// the defender passed. The rules have no pass, so the reply of the lowest priority stands in.
fn parries<G: Game>(
    Worker { walk, forcing, .. }: &mut Worker<'_, G>,
    attacker: Side,
    mv: &G::Move,
) -> Step<Option<u16>> {
    walk.play(mv.clone());
    let mut replies = Vec::from_iter(walk.game.sensible_moves().take(MAX_MOVES));
    let idle = replies.iter().min_by_key(|reply| walk.game.priority(reply)).cloned();
    let mut wins_after = |walk: &mut SolverWalk<'_, G>, reply, effort| {
        walk.play(reply);
        forcing.wins(walk, attacker, effort).inspect(|_| walk.undo())
    };
    let mut parries = None;
    if let Some(idle) = idle
        && wins_after(walk, idle, AFTER_IDLING)?
    {
        replies.sort_by_cached_key(|reply| Reverse(walk.game.priority(reply)));
        let count = parries.insert(0);
        for reply in replies.into_iter().take(DEFENCES) {
            *count += u16::from(!wins_after(walk, reply, AFTER_DEFENCE)?);
        }
    }
    walk.undo();
    Ok(parries)
}
