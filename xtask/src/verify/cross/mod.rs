//! Claims that tie two crates together.

mod conspiracy;
mod fuel;

use crate::verify::Claim;

pub(super) fn claims() -> Vec<Claim> {
    [fuel::claims(), conspiracy::claims()].into_iter().flatten().collect()
}
