//! The names of the cells, and the drawn board.

use std::fmt;

use super::position::Qubic;
use crate::notation::mark;

/// A cell's layer, row and column, each counted from 1.
pub(super) fn name(cell: u8) -> String {
    format!("{}{}{}", cell / 16 + 1, cell / 4 % 4 + 1, cell % 4 + 1)
}

/// The cell with this name or index. A name has three digits and an index fewer.
pub(super) fn cell(text: &str) -> Option<u8> {
    match text.as_bytes() {
        digits @ [b'1'..=b'4', b'1'..=b'4', b'1'..=b'4'] => {
            Some(digits.iter().fold(0, |cell, digit| 4 * cell + (digit - b'1')))
        }
        [b'0'..=b'9'] | [b'0'..=b'9', _] => text.parse().ok().filter(|&index| index < 64),
        _ => None,
    }
}

impl fmt::Display for Qubic {
    /// Draws the four layers side by side, with each free cell's name.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let draw = |cell| mark(self.stones, cell).map_or(name(cell), |mark| format!(" {mark} "));
        (0..4).try_for_each(|row| {
            let layer =
                |first: u8| [0, 1, 2, 3].map(|column| draw(first + 4 * row + column)).join(" ");
            writeln!(f, "{}", [0, 16, 32, 48].map(layer).join(" | ").trim_end())
        })
    }
}
