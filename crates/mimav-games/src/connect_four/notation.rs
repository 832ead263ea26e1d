//! Reading a position from its moves, and drawing it.

use std::fmt;
use std::str::FromStr;

use mimav_core::{Game, GameError};

use super::bitboard::{COLUMNS, ROWS, STRIDE};
use super::position::ConnectFour;
use crate::notation::mark;

/// A move of a string that cannot be played.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("move {number}: {cause}")]
#[non_exhaustive]
pub struct ParseMovesError {
    /// Which move, counting from 1.
    pub number: u32,
    /// Why it cannot be played.
    pub cause: GameError,
}

impl FromStr for ConnectFour {
    type Err = ParseMovesError;

    /// Plays a string of columns, such as `4453`, from the empty board. White space and commas
    /// may stand between them.
    fn from_str(moves: &str) -> Result<Self, Self::Err> {
        let mut game = Self::new();
        let is_filler = |symbol: char| symbol.is_whitespace() || matches!(symbol, ',' | '\u{feff}');
        for symbol in moves.chars().filter(|&symbol| !is_filler(symbol)) {
            let column = game
                .parse_move(symbol.encode_utf8(&mut [0; 4]))
                .map_err(|cause| ParseMovesError { number: game.stones() + 1, cause })?;
            game.play(&column);
        }
        Ok(game)
    }
}

impl fmt::Display for ConnectFour {
    /// Draws the board, with the columns' numbers below it.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut stones = [self.own, self.other()];
        stones.rotate_left(self.mover() as usize);
        for row in (0..ROWS as u8).rev() {
            for column in 0..COLUMNS {
                let mark = mark(stones, column * STRIDE as u8 + row).unwrap_or('.');
                write!(f, "{mark}{}", if column + 1 == COLUMNS { '\n' } else { ' ' })?;
            }
        }
        writeln!(f, "1 2 3 4 5 6 7")
    }
}
