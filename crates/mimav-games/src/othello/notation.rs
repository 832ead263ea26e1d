//! Naming squares, reading a position, and drawing it.

use std::fmt;
use std::str::FromStr;

use mimav_core::Side;

use super::position::{Othello, PASS};
use crate::notation::{draw_rows, mark, square_name};

pub(super) fn name(mv: u8) -> String {
    if mv == PASS { "pass".into() } else { square_name(mv, 8) }
}

/// Why a text is not a position of Othello.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseBoardError {
    /// A square has a mark that means nothing.
    #[error("square {}: `{}` is not X, O or -", name(*.square), .mark.escape_debug())]
    #[non_exhaustive]
    Square {
        /// The square, from 0.
        square: u8,
        /// What stands there.
        mark: char,
    },
    /// The board does not have 64 squares.
    #[error("the board has {0} squares, not 64")]
    Size(usize),
    /// Nothing says whose turn it is.
    #[error("the side to move, X or O, must follow the 64 squares")]
    Mover,
}

/// The owner of a square with this mark, if it is a mark.
fn owner(mark: char) -> Option<Option<Side>> {
    match mark.to_ascii_uppercase() {
        'X' | 'B' | '*' => Some(Some(Side::Max)),
        'O' | 'W' => Some(Some(Side::Min)),
        '-' | '.' | '_' => Some(None),
        _ => None,
    }
}

impl FromStr for Othello {
    type Err = ParseBoardError;

    /// Reads a line of the `.obf` format: the squares from a1, b1 to h8 as `X`, `O` or `-`, and then
    /// the side to move. What follows that is ignored. The rows may stand apart.
    fn from_str(line: &str) -> Result<Self, Self::Err> {
        let is_filler = |c: char| c.is_whitespace() || ",;\"\u{feff}".contains(c);
        let mut words = line.split(is_filler).filter(|word| !word.is_empty());
        // Only whole rows may be followed by more squares, or the mover could pass for one.
        let mut marks = Vec::new();
        while marks.len() < 64
            && marks.len() % 8 == 0
            && let Some(word) = words.next()
        {
            marks.extend(word.chars());
        }
        let mut discs = [0; 2];
        for (square, &mark) in (0..64).zip(&marks) {
            if let Some(side) = owner(mark).ok_or(ParseBoardError::Square { square, mark })? {
                discs[side as usize] |= 1 << square;
            }
        }
        let mover = match (marks.len(), words.next().map(str::parse)) {
            (64, Some(Ok(mark))) => mark,
            (64, _) => return Err(ParseBoardError::Mover),
            (65, None | Some(Err(_))) => marks[64],
            (size, _) => return Err(ParseBoardError::Size(size)),
        };
        Ok(Self::with_discs(discs, owner(mover).flatten().ok_or(ParseBoardError::Mover)?))
    }
}

impl Othello {
    /// The position as a line of the `.obf` format.
    pub fn obf(&self) -> String {
        let squares: String = (0..64).map(|square| self.mark(square).unwrap_or('-')).collect();
        format!("{squares} {}", ['X', 'O'][self.mover() as usize])
    }

    fn mark(&self, square: u8) -> Option<char> {
        mark([Side::Max, Side::Min].map(|side| self.discs(side)), square)
    }
}

impl fmt::Display for Othello {
    /// Draws the board with row 1 at the top, as is usual in Othello.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "  a b c d e f g h")?;
        draw_rows(f, 0..8, 8, |square| self.mark(square).unwrap_or('.'))
    }
}
