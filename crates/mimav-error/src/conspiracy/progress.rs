//! What is known of the smallest conspiracy so far, and how much is wanted.

use crate::Bracket;
use crate::count::{IMPOSSIBLE, Order};
use crate::graph::{Change, Step, Work, unless_spent};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Wanted {
    Smallest,
    /// Any conspiracy of at most this size, or the certainty that there is none.
    AtMost(u32),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Conspiracy {
    /// No fewer changes reach the goal. It is `u32::MAX` if none do.
    pub(crate) floor: u32,
    /// The fewest changes that were found to reach it.
    pub(crate) changes: Option<Vec<Change>>,
}

impl Conspiracy {
    /// The number of changes that were found, or `u32::MAX`.
    pub(crate) fn size(&self) -> u32 {
        self.changes.as_ref().map_or(IMPOSSIBLE, |changes| changes.len() as u32)
    }

    pub(crate) fn bounds(&self) -> Bracket<Order> {
        Bracket {
            low: Order::from_cost(self.floor.min(self.size())),
            high: Order::from_cost(self.size()),
        }
    }

    pub(super) fn offer(&mut self, changes: Vec<Change>) {
        if (changes.len() as u32) < self.size() {
            self.changes = Some(changes);
        }
    }

    /// Offers what a heuristic finds within a quarter of the work that is left.
    pub(super) fn offer_quickly(
        &mut self,
        work: &Work,
        heuristic: impl FnOnce() -> Step<Option<Vec<Change>>>,
    ) -> Step<()> {
        if let Some(changes) = unless_spent(work.with_part(4, heuristic))?.flatten() {
            self.offer(changes);
        }
        Ok(())
    }

    /// The greatest size that is still worth looking for; `None` if the question is answered.
    pub(crate) fn open_up_to(&self, wanted: Wanted) -> Option<u32> {
        let most = match wanted {
            Wanted::Smallest => self.size().checked_sub(1)?,
            Wanted::AtMost(most) => (self.size() > most).then_some(most.min(IMPOSSIBLE - 1))?,
        };
        (self.floor <= most).then_some(most)
    }
}
