//! The one-player search model.

use crate::verify::Claim;

pub(super) fn claims() -> Vec<Claim> {
    Vec::new()
}
