//! Finding the line that leads to a known value.

use std::cmp::Reverse;

use mimav_core::{Game, Score, Side, list_moves};
use rustc_hash::FxHashSet;

use super::narrowing::Inquiry;
use crate::common::{Deadline, Region, Step};
use crate::solver::error::SolveError;

/// The best play from the root, whose value is `value`, to the end or to a drawn repetition.
pub(in crate::solver) fn principal_line<G: Game>(
    inquiry: &mut Inquiry<'_, G>,
    value: Score,
) -> Step<Vec<G::Move>> {
    let (line, repeats) = follow(inquiry, value, None)?;
    let Some(points) = value.points().filter(|&points| points != 0.0 && inquiry.search.may_cycle)
    else {
        return Ok(line);
    };
    if !repeats && !Region::first_look(&mut inquiry.search.walk)?.returns_to_root() {
        return Ok(line);
    }
    let taker = if points > 0.0 { Side::Max } else { Side::Min };
    Ok(follow(inquiry, value, Some((taker, Deadline::new(taker, value.for_side(taker)))))?.0)
}

/// Plays moves that keep the value, and says whether that ended in a repetition. A side with a
/// deadline takes the quickest way to its payoff.
fn follow<G: Game>(
    inquiry: &mut Inquiry<'_, G>,
    mut value: Score,
    mut hurry: Option<(Side, Deadline)>,
) -> Step<(Vec<G::Move>, bool)> {
    let (mut seen, mut repeats) = (FxHashSet::default(), false);
    while !repeats && inquiry.search.walk.game.turn().outcome().is_none() {
        let walk = &mut inquiry.search.walk;
        let mover = walk.game.turn().side().ok_or_else(|| walk.fail_with(SolveError::chance))?;
        let plies_left = inquiry.search.depth_limit - walk.ply();
        seen.extend(walk.game.key());
        value = value.sooner(1);
        let mv = match &mut hurry {
            Some((taker, deadline)) if *taker == mover => {
                deadline.quickest_move(walk, plies_left)?
            }
            _ if plies_left == 0 => None,
            _ => Some(keeping_move(inquiry, mover, value)?),
        };
        let walk = &mut inquiry.search.walk;
        let mv = mv.ok_or_else(|| walk.fail_too_deep())?;
        walk.play(mv);
        repeats = hurry.is_none() && walk.game.key().is_some_and(|key| seen.contains(&key));
    }
    Ok((inquiry.search.walk.take_line(), repeats))
}

/// A move after which the position is worth `value`, the best that `mover` can get.
fn keeping_move<G: Game>(inquiry: &mut Inquiry<'_, G>, mover: Side, value: Score) -> Step<G::Move> {
    let threshold = if mover == Side::Max { value } else { value.next_up() };
    let keeps = |bound: Score| (bound >= threshold) == (mover == Side::Max);
    let mut moves =
        inquiry.search.walk.check(list_moves(inquiry.search.walk.game.sensible_moves()))?;
    // The search has most likely met the move already, so what it knows is tried first.
    moves.sort_by_cached_key(|mv| {
        let is_known = inquiry.search.known_after(mv, threshold).is_some_and(keeps);
        Reverse((is_known, inquiry.search.walk.game.priority(mv)))
    });
    // No value lies above an immediate win, so every move keeps that for Min.
    let is_hopeless = mover == Side::Min && threshold == value;
    for mv in moves {
        inquiry.search.walk.play(mv.clone());
        let is_kept = is_hopeless || keeps(inquiry.ask(threshold)?);
        inquiry.search.walk.undo();
        if is_kept {
            return Ok(mv);
        }
    }
    Err(inquiry.search.walk.fail_with(SolveError::contradiction))
}
