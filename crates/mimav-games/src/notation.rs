//! What the games share in naming squares, drawing boards and reading moves.

use std::fmt::{self, Display};

use mimav_core::{Game, GameError};

/// A name such as `c2`, for a square of a board whose squares count from a1, b1 and so on.
pub(crate) fn square_name(square: u8, width: u8) -> String {
    format!("{}{}", char::from(b'a' + square % width), square / width + 1)
}

/// `X` if a cell is in Max's set, and `O` if it is in Min's.
pub(crate) fn mark(sets: [u64; 2], cell: u8) -> Option<char> {
    sets.into_iter().zip(['X', 'O']).find_map(|(set, mark)| (set >> cell & 1 == 1).then_some(mark))
}

/// Draws these rows of a board whose squares count from a1, each after its number.
pub(crate) fn draw_rows<T: Display>(
    f: &mut fmt::Formatter<'_>,
    rows: impl Iterator<Item = u8>,
    width: u8,
    show: impl Fn(u8) -> T,
) -> fmt::Result {
    for row in rows {
        write!(f, "{}", row + 1)?;
        (0..width).try_for_each(|column| write!(f, " {}", show(row * width + column)))?;
        writeln!(f)?;
    }
    Ok(())
}

/// The text of a move without the space around it, unless the game is over.
pub(crate) fn move_text<'a>(game: &impl Game, text: &'a str) -> Result<&'a str, GameError> {
    match game.turn().outcome() {
        Some(_) => Err(GameError::AlreadyOver { text: text.trim().to_owned() }),
        None => Ok(text.trim()),
    }
}
