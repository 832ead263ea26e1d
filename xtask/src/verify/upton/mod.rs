//! Upton's chapter on limited search and fuel.

mod fuel;
mod one_player;

use crate::verify::Claim;

pub(super) fn claims() -> Vec<Claim> {
    [one_player::claims(), fuel::claims()].into_iter().flatten().collect()
}
