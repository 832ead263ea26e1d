//! Kaindl's survey of minimaxing.

mod horizon;
mod models;
mod pawn_ending;
mod pruning;

use crate::verify::Claim;

pub(super) fn claims() -> Vec<Claim> {
    [pruning::claims(), horizon::claims(), models::claims(), pawn_ending::claims()]
        .into_iter()
        .flatten()
        .collect()
}
