//! Writing out the wins by force, which end most lines of a proof and make up most of its moves.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use mimav_core::{Game, Side};

use super::forcing::Effort;
use super::worker::Worker;
use crate::common::Step;
use crate::solver::error::SolveError;
use crate::solver::proof::ProofMove;

/// Short lines make a small proof.
const SHORT: Effort = Effort { nodes: 30, plies: 9 };
/// A thread takes so many of an outline's positions at a time.
pub(super) const PIECE: usize = 2_048;

/// A proof without its wins by force.
#[derive(Clone)]
pub(super) struct Outline<M> {
    pub(super) winner: Side,
    pub(super) steps: Vec<ProofMove<M>>,
    /// For the root and for the position after each step, whether such a win is missing there.
    pub(super) gaps: Vec<bool>,
}

/// A stretch of a whole proof, and the first of the outline's positions that it covers.
pub(super) type Piece<M> = (usize, Vec<ProofMove<M>>);

/// Writes pieces, each from the position that `next` hands out, until none is left.
pub(super) fn write_pieces<G: Game>(
    worker: &mut Worker<'_, G>,
    outline: &Outline<G::Move>,
    next: &AtomicUsize,
) -> Step<Vec<Piece<G::Move>>> {
    let (mut pieces, mut played) = (Vec::new(), 0);
    worker.walk.rewind(0);
    loop {
        let (first, mut piece) = (next.fetch_add(PIECE, Relaxed), Vec::new());
        if first >= outline.gaps.len() {
            return Ok(pieces);
        }
        for (position, &is_gap) in outline.gaps.iter().enumerate().skip(first).take(PIECE) {
            // The steps of other threads' pieces must be played too, for the way to this one.
            for step in &outline.steps[played..position] {
                worker.walk.rewind(step.depth);
                worker.walk.play(step.mv.clone());
            }
            played = position;
            piece.extend(outline.steps[..position].last().cloned());
            if is_gap {
                write_forced_win(worker, outline.winner, &mut piece)?;
            }
        }
        pieces.push((first, piece));
    }
}

fn write_forced_win<G: Game>(
    Worker { walk, forcing, .. }: &mut Worker<'_, G>,
    winner: Side,
    steps: &mut Vec<ProofMove<G::Move>>,
) -> Step<()> {
    // The win is known to exist, so the later tries have no bound.
    let any = Effort::of(u64::MAX);
    if !forcing.wins(walk, winner, SHORT)? && !forcing.wins(walk, winner, any)? {
        forcing.forget_failures();
        if !forcing.wins(walk, winner, any)? {
            return Err(walk.fail_with(SolveError::contradiction));
        }
    }
    let line = (walk.ply()..).zip(forcing.line());
    steps.extend(line.map(|(depth, mv)| ProofMove { depth, mv: mv.clone(), shared: false }));
    Ok(())
}
