//! Keeping a running search within its limits.

use std::hint::black_box;
use std::time::Duration;

use mimav_core::{Evaluator, Game, Limits, Stop};
use web_time::Instant;

/// The clock is read about this often: rarely enough to cost nothing, and often enough that a slow
/// evaluator cannot overrun it by much.
const POLL_INTERVAL: Duration = Duration::from_micros(100);
const LONGEST_STRIDE: u64 = 128;
/// A flag is cheaper to read than the clock.
const STRIDE_FOR_FLAG: u64 = 16;

/// Counts a search's nodes, and says when its nodes or time are spent or its flag is raised.
#[derive(Clone, Debug)]
pub(crate) struct Budget {
    limits: Limits,
    /// The start and the last reading. Without a time limit the clock is never read.
    clock: Option<(Instant, Instant)>,
    nodes: u64,
    next_poll: u64,
    stride: u64,
    longest_stride: u64,
    spent: bool,
    /// The nodes and the evaluations that are set aside for other threads.
    lent: (u64, u64),
    evaluations: u64,
    most_evaluations: u64,
}

impl Budget {
    /// Starts the clock. The depth limit is left to the search.
    pub(crate) fn start(limits: &Limits) -> Self {
        let clock = limits.time.map(|_| Instant::now()).map(|now| (now, now));
        let stride = match (clock, &limits.stop) {
            (Some(_), _) => 1,
            (None, Some(_)) => STRIDE_FOR_FLAG,
            (None, None) => u32::MAX.into(),
        };
        let most_evaluations = limits.evaluations.unwrap_or(u64::MAX);
        let (limits, longest_stride) = (limits.clone(), LONGEST_STRIDE);
        Self {
            limits,
            clock,
            nodes: 0,
            next_poll: 0,
            stride,
            longest_stride,
            spent: false,
            lent: (0, 0),
            evaluations: 0,
            most_evaluations,
        }
    }

    /// Times one estimate, if there is a clock. Otherwise a run of cheap nodes could lengthen the
    /// stride just before a run of slow estimates.
    pub(crate) fn paced<G: Game>(mut self, game: &G, evaluator: &impl Evaluator<G>) -> Self {
        if let (Some((start, _)), None) = (self.clock, game.turn().outcome())
            && self.take_evaluation()
        {
            black_box(evaluator.evaluate(game));
            let fitting = (4 * POLL_INTERVAL).div_duration_f64(start.elapsed());
            self.longest_stride = (fitting as u64).clamp(1, LONGEST_STRIDE);
        }
        self
    }

    /// Takes one node from the budget, unless it is spent. Once spent, it stays so.
    #[inline]
    #[must_use]
    pub(crate) fn take_node(&mut self) -> bool {
        if self.nodes >= self.next_poll && !self.poll() {
            return false;
        }
        self.nodes += 1;
        true
    }

    /// Takes one call of the evaluator from the budget, unless none is left.
    #[inline]
    #[must_use]
    pub(crate) fn take_evaluation(&mut self) -> bool {
        let is_left = self.evaluations < self.most_evaluations;
        self.evaluations += u64::from(is_left);
        is_left
    }

    /// The calls of the evaluator taken so far.
    pub(crate) fn evaluations(&self) -> u64 {
        self.evaluations
    }

    pub(crate) fn can_interrupt(&self) -> bool {
        self.limits.can_interrupt()
    }

    pub(crate) fn has_evaluations(&self) -> bool {
        self.evaluations < self.most_evaluations
    }

    /// Reads the clock and the flag at the next node, since slow work may have come between.
    pub(crate) fn poll_soon(&mut self) {
        if self.clock.is_some() || self.limits.stop.is_some() {
            self.next_poll = 0;
        }
    }

    /// Takes several nodes, or as many of them as are left.
    #[inline]
    #[must_use]
    pub(crate) fn take_nodes(&mut self, nodes: u64) -> bool {
        if self.nodes + nodes > self.next_poll {
            return self.take_nodes_and_poll(nodes);
        }
        self.nodes += nodes;
        true
    }

    #[cold]
    fn take_nodes_and_poll(&mut self, nodes: u64) -> bool {
        let wanted = self.nodes + nodes;
        self.nodes = wanted.min(self.limits.nodes.unwrap_or(u64::MAX));
        // Work that is done still counts, even if the poll finds nothing left for more.
        self.poll();
        self.nodes == wanted
    }

    /// Allows at most this many more nodes, and gives the limit that [`uncap`](Self::uncap) restores.
    pub(crate) fn cap(&mut self, more: u64) -> Option<u64> {
        let most = self.nodes.saturating_add(more).min(self.limits.nodes.unwrap_or(u64::MAX));
        self.next_poll = 0;
        self.limits.nodes.replace(most)
    }

    /// If the other limits are spent too, the next node finds that out.
    pub(crate) fn uncap(&mut self, limit: Option<u64>) {
        (self.limits.nodes, self.next_poll, self.spent) = (limit, 0, false);
    }

    /// Shares what is left equally among `threads`, and returns one helper's part.
    pub(crate) fn split(&mut self, threads: usize) -> Self {
        let helpers = threads as u64 - 1;
        let most_evaluations = (self.most_evaluations - self.evaluations) / threads as u64;
        let mut share =
            Self { nodes: 0, next_poll: 0, evaluations: 0, most_evaluations, ..self.clone() };
        self.lent.1 = most_evaluations * helpers;
        self.most_evaluations -= self.lent.1;
        if let Some(most) = &mut self.limits.nodes {
            let each = most.saturating_sub(self.nodes) / threads as u64;
            (share.limits.nodes, self.lent.0) = (Some(each), each * helpers);
            (*most, self.next_poll) = (*most - self.lent.0, 0);
        }
        share
    }

    /// Takes back what was [`split`](Self::split) off, less what the helpers used.
    pub(crate) fn rejoin<'a>(&mut self, helpers: impl Iterator<Item = &'a Self>) {
        let (nodes, evaluations) = std::mem::take(&mut self.lent);
        self.limits.nodes = self.limits.nodes.map(|most| most + nodes);
        (self.most_evaluations, self.next_poll) = (self.most_evaluations + evaluations, 0);
        for helper in helpers {
            self.nodes += helper.nodes;
            self.evaluations += helper.evaluations;
        }
    }

    /// How much of a share of time or evaluations has been spent, where 1 is all of it.
    pub(crate) fn part_of(&self, share: &Limits) -> f64 {
        match (share.time, self.clock) {
            (Some(time), Some((start, _))) => {
                start.elapsed().as_secs_f64() / time.as_secs_f64().max(1e-9)
            }
            _ => self.evaluations as f64 / share.evaluations.unwrap_or(u64::MAX).max(1) as f64,
        }
    }

    /// A copy that watches this flag in place of its own.
    pub(crate) fn until(&self, stop: &Stop) -> Self {
        let stride = self.stride.min(STRIDE_FOR_FLAG);
        Self { limits: self.limits.clone().stop(stop), stride, next_poll: 0, ..self.clone() }
    }

    /// The nodes taken so far.
    pub(crate) fn nodes(&self) -> u64 {
        self.nodes
    }

    #[cold]
    fn poll(&mut self) -> bool {
        if let (Some((start, last)), Some(time)) = (&mut self.clock, self.limits.time) {
            let now = Instant::now();
            let quick = now - *last < POLL_INTERVAL;
            self.stride = if quick { (self.stride * 2).min(self.longest_stride) } else { 1 };
            self.spent |= now - *start >= time;
            *last = now;
        }
        let most_nodes = self.limits.nodes.unwrap_or(u64::MAX);
        self.spent |= self.nodes >= most_nodes;
        self.spent |= self.limits.stop.as_ref().is_some_and(|stop| stop.is_raised());
        self.next_poll = if self.spent { 0 } else { (self.nodes + self.stride).min(most_nodes) };
        !self.spent
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_of_a_budget_without_limits_still_sees_its_flag() {
        let (mut budget, stop) = (Budget::start(&Limits::new()), Stop::new());
        assert!(budget.take_node());
        let mut helper = budget.until(&stop);
        assert!(helper.take_node());
        stop.raise();
        assert!((0..STRIDE_FOR_FLAG).any(|_| !helper.take_node()));
    }
}
