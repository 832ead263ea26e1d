//! The limits on time and memory that are counted as a solver runs.

use mimav_core::work::{Meter, SizeLimit};

use crate::error::Result;

/// The user's settings.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WorkLimits {
    pub(crate) steps: u64,
    pub(crate) bytes: usize,
}

impl Default for WorkLimits {
    /// Few enough steps that a question which is too hard is refused in a second or two.
    fn default() -> Self {
        Self { steps: 1 << 26, bytes: 1 << 29 }
    }
}

impl WorkLimits {
    pub(crate) fn memory(self) -> SizeLimit {
        SizeLimit::new(self.bytes as u64, "bytes of states, which is the memory limit")
    }

    /// Meters for one question.
    pub(crate) fn start(self) -> Meters {
        let steps = SizeLimit::new(self.steps, "steps of exact work, which is the work limit");
        Meters { steps: Meter::new(steps), memory: Meter::new(self.memory()) }
    }
}

/// The steps and the memory that one question has taken so far.
pub(crate) struct Meters {
    steps: Meter,
    pub(crate) memory: Meter,
}

impl Meters {
    /// Counts steps, each about as long as a look-up in a small table.
    pub(crate) fn work(&self, steps: u64) -> Result<()> {
        Ok(self.steps.spend(steps)?)
    }

    /// Counts memory that is kept.
    pub(crate) fn store(&self, bytes: usize) -> Result<()> {
        Ok(self.memory.spend(bytes as u64)?)
    }

    /// Counts a new entry of a table, which misses the caches and so takes time as well.
    pub(crate) fn remember(&self, bytes: usize) -> Result<()> {
        self.work(bytes as u64 / 2)?;
        self.store(bytes)
    }
}
