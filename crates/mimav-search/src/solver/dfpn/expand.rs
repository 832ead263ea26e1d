//! Examining a leaf: its moves, and how promising each is.

use mimav_core::{Game, GameError, MAX_MOVES, Outcome, Score, Side, Turn, check_moves};

use super::forcing::Effort;
use super::graph::{HELD, WON};
use super::node::{Edge, NodeId};
use super::ranking::rank_attacks;
use super::worker::Worker;
use crate::common::Step;
use crate::solver::error::{SolveError, SolverWalk};
use crate::solver::proof::Goal;

/// How hard a win by force is looked for: by the mover of a node, and after each reply of the
/// defender. A miss costs most where it adds a node to the proof.
const AT_NODE: Effort = Effort::of(30);
const AFTER_REPLY: Effort = Effort::of(1_000);

/// What a leaf turns out to hold.
pub(super) enum Expansion<M> {
    /// Its mover wins by force, with this move first.
    Win(Option<M>),
    Attacks(Vec<Edge<M>>),
    Defences(Vec<(M, Reply)>),
}

/// Where a move of the defender leads.
pub(super) enum Reply {
    /// To [`WON`] or [`HELD`].
    End(NodeId),
    Open {
        key: Option<u128>,
        attacking: bool,
    },
}

/// Looks at the moves of the current position. The `killers` have won in like positions.
pub(super) fn examine<G: Game>(
    worker: &mut Worker<'_, G>,
    attacker: Side,
    killers: &[G::Move],
) -> Step<Expansion<G::Move>> {
    let walk = &mut worker.walk;
    let mover = walk.game.turn().side().ok_or_else(|| walk.fail_with(SolveError::chance))?;
    walk.check(check_moves(walk.game.sensible_moves()))?;
    if worker.forcing.wins(walk, mover, AT_NODE)? {
        Ok(Expansion::Win(worker.forcing.line().next().cloned()))
    } else if mover == attacker {
        attacks(worker, attacker, killers).map(Expansion::Attacks)
    } else {
        defences(worker, attacker).map(Expansion::Defences)
    }
}

/// The defender's replies, up to the first that holds.
fn defences<G: Game>(
    Worker { walk, forcing, context, .. }: &mut Worker<'_, G>,
    attacker: Side,
) -> Step<Vec<(G::Move, Reply)>> {
    let mut replies = Vec::new();
    for mv in walk.game.sensible_moves() {
        walk.play(mv.clone());
        let reply = match settled(walk, attacker, context.trusts_hints)? {
            Some(end) => Reply::End(end),
            None if forcing.wins(walk, attacker, AFTER_REPLY)? => Reply::End(WON),
            None => {
                let attacking = walk.game.turn().side() == Some(attacker);
                Reply::Open { key: walk.game.canonical_key(), attacking }
            }
        };
        walk.undo();
        let holds = matches!(reply, Reply::End(HELD));
        replies.push((mv, reply));
        if holds {
            break;
        }
    }
    Ok(replies)
}

/// The attacker's moves. None is left out, so a disproof is as sound as a proof.
fn attacks<G: Game>(
    worker: &mut Worker<'_, G>,
    attacker: Side,
    killers: &[G::Move],
) -> Step<Vec<Edge<G::Move>>> {
    let (walk, mut edges) = (&mut worker.walk, Vec::new());
    for mv in walk.game.sensible_moves() {
        walk.play(mv.clone());
        let child = settled(walk, attacker, worker.context.trusts_hints)?;
        let replies =
            if child.is_some() { 1 } else { walk.game.sensible_moves().take(MAX_MOVES).count() };
        walk.undo();
        let estimate = replies.clamp(1, u16::MAX.into()) as u16;
        edges.push(Edge::new(mv, child, estimate));
    }
    rank_attacks(worker, attacker, killers, &mut edges)?;
    Ok(edges)
}

/// [`WON`] or [`HELD`], if the position needs no search.
pub(super) fn settled<G: Game>(
    walk: &mut SolverWalk<'_, G>,
    attacker: Side,
    trusts_hints: bool,
) -> Step<Option<NodeId>> {
    let won = match walk.game.turn() {
        Turn::Over(Outcome::Payoff(points)) if !points.is_finite() => {
            return Err(walk.fail(GameError::BadPayoff(points)));
        }
        Turn::Over(outcome) => Some(Goal::Win(attacker).is_met_by(outcome)),
        _ if trusts_hints => {
            let wins = |value: Score| attacker.prefers(&value, &Score::ZERO);
            let (low, high) = walk.game.known_value().into_inner();
            (wins(low) == wins(high)).then(|| wins(low))
        }
        _ => None,
    };
    Ok(won.map(|won| if won { WON } else { HELD }))
}
