//! Reading a board in Forsyth-Edwards notation (FEN).

use cozy_chess::{Board, Color, FenParseError, File, Rank, get_king_moves};
use mimav_core::GameError;

use super::board::FIFTY_MOVES;

/// Text that is not a chess position in FEN or EPD.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum FenError {
    /// There are too few fields.
    #[error("a FEN has 6 fields, or 4 without its counters, but this has {0}")]
    FieldCount(usize),
    /// A field is malformed, or impossible in this position.
    #[error("`{text}` is not valid as the FEN's {field}")]
    #[non_exhaustive]
    Field {
        /// What the field stands for.
        field: &'static str,
        /// The field, as given.
        text: String,
    },
    /// The side to move could take the other's king.
    #[error("in this FEN the side that is not to move is in check")]
    KingCanBeTaken,
    /// An operation of an EPD line is malformed.
    #[error("the EPD operation `{opcode}` {problem}")]
    #[non_exhaustive]
    Operation {
        /// The operation's first word.
        opcode: String,
        /// What is wrong with it.
        problem: &'static str,
    },
    /// The operation `bm` or `am` of an EPD line names no legal move.
    #[error("in the EPD operation `{opcode}`, {cause}")]
    #[non_exhaustive]
    Move {
        /// The operation's first word.
        opcode: &'static str,
        /// Why the move cannot be played.
        cause: GameError,
    },
    /// The position is valid, but cannot be an [`Endgame`](crate::chess::Endgame).
    #[error("an ending has at most 6 men and no right to castle, but this position has {found}")]
    #[non_exhaustive]
    NoEndgame {
        /// What the position has that an ending cannot.
        found: String,
    },
    /// A line of a file is refused.
    #[error("line {number}: {cause}")]
    #[non_exhaustive]
    Line {
        /// Which line, counting from 1.
        number: usize,
        /// What is wrong with it.
        cause: Box<FenError>,
    },
}

const FIELDS: [&str; 6] = [
    "pieces",
    "side to move",
    "castling rights",
    "en passant square",
    "half-move clock",
    "move number",
];

/// The board that the six fields of a FEN describe.
pub(super) fn board(fields: [&str; 6]) -> Result<Board, FenError> {
    let refuse =
        |index: usize| FenError::Field { field: FIELDS[index], text: fields[index].to_owned() };
    // Real files run the clock past fifty moves and start at move 0; the generator does not.
    let count = |index: usize| fields[index].parse::<u16>().map_err(|_| refuse(index));
    let (clock, number) = (count(4)?.min(FIFTY_MOVES.into()), count(5)?.max(1));
    let [pieces, mover, castling, passed, ..] = fields;
    let [mover, passed] = [mover, passed].map(str::to_ascii_lowercase);
    if pieces.split('/').count() != Rank::NUM {
        return Err(refuse(0));
    }
    let tidy = format!("{pieces} {mover} {castling} {passed} {clock} {number}");
    let waiting = if mover == "w" { "b" } else { "w" };
    let board = Board::from_fen(&tidy, false).map_err(|error| match error {
        FenParseError::InvalidSideToMove => refuse(1),
        FenParseError::InvalidCastlingRights => refuse(2),
        FenParseError::InvalidEnPassant => refuse(3),
        _ if Board::from_fen(&format!("{pieces} {waiting} - - 0 1"), false)
            .is_ok_and(|board| !board.checkers().is_empty()) =>
        {
            FenError::KingCanBeTaken
        }
        _ => refuse(0),
    })?;
    if get_king_moves(board.king(Color::White)).has(board.king(Color::Black)) {
        return Err(FenError::KingCanBeTaken);
    }
    // The generator also knows Chess960, whose castling the standard notation cannot write.
    let castles_from_afar = |color| {
        let rights = board.castle_rights(color);
        rights.short.or(rights.long).is_some() && board.king(color).file() != File::E
    };
    if Color::ALL.into_iter().any(castles_from_afar) { Err(refuse(2)) } else { Ok(board) }
}
