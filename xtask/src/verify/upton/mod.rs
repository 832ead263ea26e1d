//! Upton's chapter on limited search and fuel.

mod fuel;
mod one_player;
mod opponent;
mod transpositions;

use crate::verify::Claim;

pub(super) fn claims() -> Vec<Claim> {
    [transpositions::claims(), one_player::claims(), opponent::claims(), fuel::claims()]
        .into_iter()
        .flatten()
        .collect()
}
