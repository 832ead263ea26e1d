//! The models of pathology.

use crate::verify::Claim;

pub(super) fn claims() -> Vec<Claim> {
    Vec::new()
}
