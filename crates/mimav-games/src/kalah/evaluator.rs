//! The plainest estimate.

use mimav_core::{Bounds, Evaluator, Score};

use super::board::{MOST_PITS, MOST_SEEDS};
use super::position::Kalah;

/// The evaluator for Kalah: Max's store minus Min's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StoreLead;

impl Evaluator<Kalah> for StoreLead {
    type Value = Score;

    #[inline]
    fn evaluate(&self, game: &Kalah) -> Score {
        Score::new(game.lead())
    }

    #[inline]
    fn bounds(&self) -> Bounds<Score> {
        Bounds::symmetric((2 * MOST_PITS * MOST_SEEDS).into())
    }
}
