//! Counting the work on a graph, and the reasons to break it off.

use std::cell::Cell;

use mimav_core::work::SizeLimit;

use crate::AnalysisError;

/// The default work limit.
pub(crate) const DEFAULT_STEPS: u64 = 1 << 25;
/// A *tick* is a look at one edge. This many make a step of the work limit.
const TICKS_PER_STEP: u64 = 16;

/// Why work on a graph was broken off.
#[derive(Debug)]
pub(crate) enum Halt {
    /// The work limit is reached.
    Spent,
    /// A search that relies on cutoffs has met a chance node.
    MetChance,
    Failed(Box<AnalysisError>),
}

impl From<AnalysisError> for Halt {
    fn from(error: AnalysisError) -> Self {
        Self::Failed(Box::new(error))
    }
}

impl Halt {
    /// The refusal of a question that has no answer short of its end.
    pub(crate) fn into_error(self, work: &Work) -> AnalysisError {
        match self {
            Self::Failed(error) => *error,
            Self::Spent | Self::MetChance => work.refusal("a higher `work_limit` would serve"),
        }
    }
}

pub(crate) type Step<T> = Result<T, Halt>;

/// The result of a job that may run out of work without harm; `None` if it did.
pub(crate) fn unless_spent<T>(result: Step<T>) -> Step<Option<T>> {
    match result {
        Err(Halt::Spent) => Ok(None),
        result => result.map(Some),
    }
}

/// What is left of the work limit.
#[derive(Debug)]
pub(crate) struct Work {
    steps: u64,
    left: Cell<u64>,
}

impl Work {
    pub(crate) fn new(steps: u64) -> Self {
        Self { steps, left: Cell::new(steps.saturating_mul(TICKS_PER_STEP)) }
    }

    /// The refusal of a question that needs more than the work limit.
    pub(crate) fn refusal(&self, instead: &'static str) -> AnalysisError {
        let limit = SizeLimit::new(self.steps.min(u64::MAX - 1), "steps").instead(instead);
        limit.check(limit.most() + 1).expect_err("one more is past the limit").into()
    }

    /// The ticks that may still be spent.
    pub(crate) fn left(&self) -> u64 {
        self.left.get()
    }

    #[inline]
    pub(crate) fn spend(&self, ticks: usize) -> Step<()> {
        self.left.set(self.left.get().saturating_sub(ticks as u64));
        if self.left.get() == 0 { Err(Halt::Spent) } else { Ok(()) }
    }

    /// Does a job with at most the `parts`th part of what is left.
    pub(crate) fn with_part<T>(&self, parts: u64, job: impl FnOnce() -> T) -> T {
        let kept = self.left() - self.left() / parts;
        self.left.set(self.left() - kept);
        let result = job();
        self.left.set(self.left() + kept);
        result
    }
}
