//! A quick estimate from moves, corners and the frontier.

use mimav_core::{Bounds, Evaluator, Score};

use super::bitboard::{CORNERS, legal_squares, neighbours};
use super::position::Othello;
use crate::bits::count;

/// The weights, in quarters of a disc.
const PER_MOVE: i32 = 4;
const PER_CORNER: i32 = 32;
const BESIDE_EMPTY_CORNER: i32 = -8;
const ON_FRONTIER: i32 = -1;

/// Estimates the final margin, within ±64 discs, by each side's moves and corners. Discs beside an
/// empty square count against their owner, and far more so beside an empty corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mobility;

impl Evaluator<Othello> for Mobility {
    type Value = Score;

    #[inline]
    fn evaluate(&self, game: &Othello) -> Score {
        let board = &game.board;
        let (frontier, risky) = (neighbours(board.empty()), neighbours(board.empty() & CORNERS));
        let worth = |discs: u64, moves: u64| {
            PER_MOVE * count(moves)
                + PER_CORNER * count(discs & CORNERS)
                + BESIDE_EMPTY_CORNER * count(discs & risky)
                + ON_FRONTIER * count(discs & frontier)
        };
        let lead = worth(board.own, board.legal)
            - worth(board.other, legal_squares(board.other, board.own));
        Score::from_f64(f64::from(lead) / 4.0).unwrap_or_default().for_side(board.mover)
    }

    #[inline]
    fn bounds(&self) -> Bounds<Score> {
        Bounds::symmetric(64)
    }
}
