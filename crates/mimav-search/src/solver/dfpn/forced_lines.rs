//! Writing out the wins by force, which end most lines of a proof and make up most of its moves.

use std::ops::Range;

use mimav_core::{Game, Side};

use super::forcing::Effort;
use super::worker::Worker;
use crate::common::Step;
use crate::solver::error::SolveError;
use crate::solver::proof::ProofMove;

/// Short lines make a small proof, so the short ones among the latest wins are replayed first.
const SHORT: Effort = Effort { nodes: 0, plies: 11 };

/// A position at which the outline of a proof lacks a win by force.
pub(super) struct Gap<M> {
    /// How many of the outline's steps come before it.
    pub(super) after: usize,
    /// The moves that lead to it.
    pub(super) line: Vec<M>,
}

/// The wins by force that one thread has written.
pub(super) struct ForcedLines<M> {
    winner: Side,
    steps: Vec<ProofMove<M>>,
    /// For each gap, how many of the outline's steps come before it, and which `steps` fill it.
    fillings: Vec<(usize, Range<usize>)>,
}

impl<M: Clone + PartialEq> ForcedLines<M> {
    pub(super) fn new(winner: Side) -> Self {
        Self { winner, steps: Vec::new(), fillings: Vec::new() }
    }

    /// Fills the gap at the current position.
    pub(super) fn fill_here<G: Game<Move = M>>(
        &mut self,
        Worker { walk, forcing, .. }: &mut Worker<'_, G>,
        after: usize,
    ) -> Step<()> {
        // The win is known to exist, so the later tries have no bound.
        let (winner, any) = (self.winner, Effort::of(u64::MAX));
        if !forcing.wins(walk, winner, SHORT)? && !forcing.wins(walk, winner, any)? {
            forcing.forget_failures();
            if !forcing.wins(walk, winner, any)? {
                return Err(walk.fail_with(SolveError::contradiction));
            }
        }
        let (first, line) = (self.steps.len(), (walk.ply()..).zip(forcing.line().cloned()));
        self.steps.extend(line.map(|(depth, mv)| ProofMove { depth, mv, shared: false }));
        self.fillings.push((after, first..self.steps.len()));
        Ok(())
    }

    /// Fills several gaps, and leaves the walk at the last.
    pub(super) fn fill<G: Game<Move = M>>(
        &mut self,
        worker: &mut Worker<'_, G>,
        gaps: Vec<Gap<M>>,
    ) -> Step<()> {
        gaps.into_iter().try_for_each(|Gap { after, line }| {
            let common = line.iter().zip(worker.walk.line()).take_while(|(a, b)| a == b).count();
            worker.walk.rewind(common as u32);
            line.into_iter().skip(common).for_each(|mv| worker.walk.play(mv));
            self.fill_here(worker, after)
        })
    }
}

/// The steps of a whole proof: an outline with its gaps filled.
pub(super) fn complete<M: Clone>(
    outline: &[ProofMove<M>],
    parts: &[ForcedLines<M>],
) -> Vec<ProofMove<M>> {
    let mut fillings = Vec::new();
    for ForcedLines { steps, fillings: own, .. } in parts {
        fillings.extend(own.iter().map(|(after, range)| (*after, &steps[range.clone()])));
    }
    fillings.sort_by_key(|(after, _)| *after);
    let length = outline.len() + parts.iter().map(|part| part.steps.len()).sum::<usize>();
    let (mut steps, mut taken) = (Vec::with_capacity(length), 0);
    for (after, line) in fillings {
        steps.extend_from_slice(&outline[taken..after]);
        steps.extend_from_slice(line);
        taken = after;
    }
    steps.extend_from_slice(&outline[taken..]);
    steps
}
