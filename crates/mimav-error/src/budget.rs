//! Counting the work of one question.

use std::cell::Cell;

use crate::error::{Result, ensure_within};

/// The steps that a question may take, where a step joins one pair of values.
#[derive(Debug)]
pub(crate) struct Budget {
    spent: Cell<u64>,
    limit: u64,
    support_limit: usize,
    instead: &'static str,
}

impl Budget {
    /// `instead` names what would serve if the budget does not.
    pub(crate) fn new(limit: u64, support_limit: usize, instead: &'static str) -> Self {
        Self { spent: Cell::new(0), limit, support_limit, instead }
    }

    /// Books steps before they are taken.
    pub(crate) fn spend(&self, steps: usize) -> Result<()> {
        self.spent.set(self.spent.get().saturating_add(steps as u64));
        ensure_within(self.spent.get(), self.limit, "steps", self.instead)
    }

    /// Checks the number of values that an AVG node can take.
    pub(crate) fn admit_support(&self, values: usize) -> Result<()> {
        let what = "values of an AVG node";
        ensure_within(values as u64, self.support_limit as u64, what, self.instead)
    }

    pub(crate) fn spent(&self) -> u64 {
        self.spent.get()
    }
}
