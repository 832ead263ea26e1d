//! Mutchler, *Search with Limited Resources*.

use crate::verify::Claim;

pub(super) fn claims() -> Vec<Claim> {
    Vec::new()
}
