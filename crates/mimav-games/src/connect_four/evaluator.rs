//! A quick estimate from threats and central stones.

use mimav_core::{Bounds, Evaluator, Score};

use super::bitboard::{BOARD, above, column_cells, playable, several};
use super::position::ConnectFour;
use crate::bits::count;

/// Nested regions around the centre. A stone earns its points once for each that holds it.
const REGIONS: [u64; 3] = [
    BOARD ^ column_cells(1) ^ column_cells(7),
    column_cells(3) | column_cells(4) | column_cells(5),
    column_cells(4),
];
const PER_REGION: i32 = 2;
const PER_THREAT: i32 = 6;
const PER_TIMELY_THREAT: i32 = 18;
/// What a position is worth to a player who cannot be kept from winning in a move or two.
const DECISIVE: i32 = 900;
const BOUND: u32 = 1_000;

/// Estimates a position by its threats and its central stones, within ±1,000 points.
///
/// A threat is an empty cell that would complete a line. As the board fills up, the first player
/// gets the odd rows and the second the even ones, so a threat on a player's own rows counts
/// more, unless a threat of the opponent lies below it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Threats;

impl Evaluator<ConnectFour> for Threats {
    type Value = Score;

    #[inline(always)]
    fn evaluate(&self, game: &ConnectFour) -> Score {
        let (own, other) = (game.own, game.other());
        let [ours, theirs] = game.threats();
        let open = playable(game.occupied);
        let urgent = theirs & open;
        let own_rows = game.own_rows();
        let points = if ours & open != 0 {
            DECISIVE
        } else if several(urgent) || urgent << 1 & theirs != 0 {
            -DECISIVE
        } else {
            // A threat that can be blocked at once is as good as gone.
            let theirs = theirs ^ urgent;
            let (our_rows, their_rows) = (own_rows & !above(theirs), !own_rows & !above(ours));
            worth(own, ours, our_rows) - worth(other, theirs, their_rows)
        };
        Score::new(points).for_side(game.mover())
    }

    #[inline]
    fn bounds(&self) -> Bounds<Score> {
        Bounds::symmetric(BOUND)
    }
}

#[inline]
fn worth(stones: u64, threats: u64, timely: u64) -> i32 {
    PER_REGION * REGIONS.into_iter().map(|region| count(stones & region)).sum::<i32>()
        + PER_THREAT * count(threats)
        + PER_TIMELY_THREAT * count(threats & timely)
}
