//! Reading positions and moves, and drawing the board.

use std::fmt;
use std::str::FromStr;

use cozy_chess::util::parse_san_move;
use cozy_chess::{Board, Color, FenParseError, File, Rank, Square, get_king_moves};

use super::ending::FIFTY_MOVES;
use super::{Chess, ChessMove, moves};

/// Text that is not a chess position in Forsyth-Edwards notation.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FenError {
    /// There are too few or too many fields.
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
}

const FIELDS: [&str; 6] = [
    "pieces",
    "side to move",
    "castling rights",
    "en passant square",
    "half-move clock",
    "move number",
];

impl FromStr for Chess {
    type Err = FenError;

    /// Reads a FEN. The two counters may be left out, as they are in EPD files.
    fn from_str(fen: &str) -> Result<Self, FenError> {
        let mut fields: Vec<_> = fen.trim_start_matches('\u{feff}').split_whitespace().collect();
        match fields.len() {
            4 => fields.extend(["0", "1"]),
            6 => {}
            count => return Err(FenError::FieldCount(count)),
        }
        let refuse =
            |index: usize| FenError::Field { field: FIELDS[index], text: fields[index].to_owned() };
        // Real files run the clock past fifty moves and start at move 0; the generator does not.
        let count = |index: usize| fields[index].parse::<u16>().map_err(|_| refuse(index));
        let (clock, number) = (count(4)?.min(FIFTY_MOVES.into()), count(5)?.max(1));
        let tidy = format!("{} {clock} {number}", fields[..4].join(" "));
        if fields[0].split('/').count() != Rank::NUM {
            return Err(refuse(0));
        }
        let board = Board::from_fen(&tidy, false).map_err(|error| match error {
            FenParseError::InvalidSideToMove => refuse(1),
            FenParseError::InvalidCastlingRights => refuse(2),
            FenParseError::InvalidEnPassant => refuse(3),
            _ => refuse(0),
        })?;
        if get_king_moves(board.king(Color::White)).has(board.king(Color::Black)) {
            return Err(refuse(0));
        }
        // The generator also knows Chess960, whose castling the standard notation cannot write.
        let castles_from_afar = |color| {
            let rights = board.castle_rights(color);
            rights.short.or(rights.long).is_some() && board.king(color).file() != File::E
        };
        if Color::ALL.into_iter().any(castles_from_afar) {
            return Err(refuse(2));
        }
        Ok(Self::from_board(board))
    }
}

/// The legal move that `text` names by its squares or in algebraic notation.
pub(super) fn find_move(board: &Board, text: &str) -> Option<ChessMove> {
    let by_squares = moves::legal(board).find(|mv| mv.to_string().eq_ignore_ascii_case(text));
    by_squares.or_else(|| {
        let bare = text.trim_end_matches(['+', '#', '!', '?']).replace(['0', 'o'], "O");
        let named = parse_san_move(board, &bare).ok()?;
        moves::legal(board).find(|mv| mv.inner == named)
    })
}

impl fmt::Display for Chess {
    /// Draws the board from White's side, with White's pieces in capitals.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for rank in Rank::ALL.into_iter().rev() {
            write!(f, "{rank}")?;
            for square in File::ALL.map(|file| Square::new(file, rank)) {
                let letter = self.board.piece_on(square).map_or('.', char::from);
                let is_white = self.board.colors(Color::White).has(square);
                write!(f, " {}", if is_white { letter.to_ascii_uppercase() } else { letter })?;
            }
            writeln!(f)?;
        }
        writeln!(f, "  a b c d e f g h")
    }
}
