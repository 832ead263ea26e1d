//! The tuned engine against his players.

use crate::verify::Claim;

pub(super) fn claims() -> Vec<Claim> {
    Vec::new()
}
