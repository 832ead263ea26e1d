//! Fuel control against exploration and search.

use crate::verify::Claim;

pub(super) fn claims() -> Vec<Claim> {
    Vec::new()
}
