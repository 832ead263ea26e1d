//! Size limits, checked ahead where the size is known and metered where it is not.

use crate::error::{ExploreError, Result};

/// The most that is allowed of something.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limit(pub(crate) u64, pub(crate) &'static str);

impl Limit {
    /// Refuses a size past the limit. It is a float, so that estimates cannot overflow.
    pub(crate) fn check(self, size: f64) -> Result<()> {
        let Self(limit, what) = self;
        if size <= limit as f64 { Ok(()) } else { Err(ExploreError::TooLarge { what, limit }) }
    }
}

const WORK: Limit = Limit(1 << 30, "steps of exact work");
const MEMORY: Limit = Limit(1 << 29, "bytes of states");

/// Counts what a search has used, where that cannot be known ahead. It reads no clock, so a
/// question is answered or refused alike on every machine.
#[derive(Clone, Debug, Default)]
pub(crate) struct Meter {
    steps: u64,
    bytes: u64,
}

impl Meter {
    /// Counts steps about as long as a product of two short integers.
    pub(crate) fn work(&mut self, steps: u64) -> Result<()> {
        self.steps = self.steps.saturating_add(steps);
        WORK.check(self.steps as f64)
    }

    /// Counts memory that is kept.
    pub(crate) fn store(&mut self, bytes: usize) -> Result<()> {
        self.bytes = self.bytes.saturating_add(bytes as u64);
        MEMORY.check(self.bytes as f64)
    }

    /// Starts counting steps afresh. If memory is half spent it starts that afresh too, and
    /// returns `true`: the caller must then drop what it has stored.
    pub(crate) fn restart(&mut self) -> bool {
        let crowded = self.bytes > MEMORY.0 / 2;
        *self = Self { steps: 0, bytes: if crowded { 0 } else { self.bytes } };
        crowded
    }
}
