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

/// The limits that are counted as a search runs. Users can set them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    pub(crate) steps: u64,
    pub(crate) bytes: usize,
}

impl Default for Allowance {
    /// Few enough steps that a question which is too hard is refused in a second or two.
    fn default() -> Self {
        Self { steps: 1 << 26, bytes: 1 << 29 }
    }
}

impl Allowance {
    /// Refuses to hold this much at once, if it is too much.
    pub(crate) fn hold(self, bytes: usize) -> Result<()> {
        if bytes <= self.bytes {
            return Ok(());
        }
        let what = "bytes of states, which is the memory limit";
        Err(ExploreError::TooLarge { what, limit: self.bytes as u64 })
    }
}

/// Counts what a search has used, where that cannot be known ahead. It reads no clock, so a
/// question is answered or refused alike on every machine.
#[derive(Clone, Debug)]
pub(crate) struct Meter {
    allowance: Allowance,
    steps: u64,
    bytes: usize,
}

impl Meter {
    pub(crate) fn new(allowance: Allowance) -> Self {
        Self { allowance, steps: 0, bytes: 0 }
    }

    /// Counts steps, each about as long as a look-up in a small table.
    pub(crate) fn work(&mut self, steps: u64) -> Result<()> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps <= self.allowance.steps {
            return Ok(());
        }
        let what = "steps of exact work, which is the work limit";
        Err(ExploreError::TooLarge { what, limit: self.allowance.steps })
    }

    /// Counts memory that is kept.
    pub(crate) fn store(&mut self, bytes: usize) -> Result<()> {
        self.bytes = self.bytes.saturating_add(bytes);
        self.allowance.hold(self.bytes)
    }

    /// Counts a new entry of a table, which misses the caches and so takes time as well.
    pub(crate) fn remember(&mut self, bytes: usize) -> Result<()> {
        self.work(bytes as u64 / 2)?;
        self.store(bytes)
    }

    /// Starts counting steps afresh. If memory is half spent it starts that afresh too, and
    /// returns `true`: the caller must then drop what it has stored.
    pub(crate) fn restart(&mut self, allowance: Allowance) -> bool {
        let crowded = self.bytes > allowance.bytes / 2;
        *self = Self { allowance, steps: 0, bytes: if crowded { 0 } else { self.bytes } };
        crowded
    }
}
