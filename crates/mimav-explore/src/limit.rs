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
