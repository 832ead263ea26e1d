//! Telling the caller that work goes on.

use std::fmt;
use std::sync::Arc;

/// How far a solver or a prover has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The positions that a solver has visited, or that a prover has expanded.
    pub nodes: u64,
}

type Callback = dyn Fn(&Progress) + Send + Sync;

/// The caller's callback, if there is one.
#[derive(Clone, Default)]
pub(super) struct Reporter(Option<Arc<Callback>>);

impl Reporter {
    pub(super) fn new(callback: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(callback)))
    }

    pub(super) fn report(&self, nodes: u64) {
        if let Some(callback) = &self.0 {
            callback(&Progress { nodes });
        }
    }
}

impl fmt::Debug for Reporter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.0.is_some() { "Some(..)" } else { "None" })
    }
}
