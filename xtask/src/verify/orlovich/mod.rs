//! Orlovich's Qubic players.

mod engine;
mod proof;
mod tournament;

use crate::verify::Claim;

pub(super) fn claims() -> Vec<Claim> {
    [tournament::claims(), engine::claims(), proof::claims()].into_iter().flatten().collect()
}
