//! The position, and the hints that speed up search.

use std::{fmt, mem};

use cozy_chess::{Board, Piece};
use mimav_core::{Game, GameError, Outcome, SeededRng, TableKey, Turn};

use super::board::{self, FIFTY_MOVES};
use super::endgame::Endgame;
use super::moves::{self, ChessMove};
use crate::notation::move_text;

/// From this clock on, the draw is at most 40 plies away.
const NEAR_FIFTY_MOVES: u8 = FIFTY_MOVES - 40;

/// A chess position with the moves that led to it. White is Max.
///
/// A game is drawn by stalemate, by the third occurrence of a position, by the fifty-move rule,
/// or when too little material is left to mate. A draw that could be claimed is taken at once.
/// A FEN string parses to a position, [`fen`](Self::fen) writes one, and `Display` draws the board.
#[derive(Clone, Debug, PartialEq)]
pub struct Chess {
    pub(super) board: Board,
    status: Status,
    earlier: Vec<(Board, Status)>,
}

/// What follows from a board and the boards before it.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Status {
    turn: Turn,
    hash: u64,
    /// A digest of the positions that have occurred twice since the last capture or pawn move.
    repeated: u64,
}

impl Status {
    #[inline]
    fn new(board: &Board, earlier: &[(Board, Self)]) -> Self {
        let (hash, mover) = (board::position_hash(board), board::side(board.side_to_move()));
        let mut recent = reversible(board, earlier);
        let before = recent.next().map_or(0, |last| last.repeated);
        let repeats = recent.step_by(2).filter(|other| other.hash == hash).count();
        let repeated = if repeats == 1 { before ^ SeededRng::derive(hash, 0) } else { before };

        let others = board.occupied() - board.pieces(Piece::King);
        let is_drawn = repeats > 1
            || board.halfmove_clock() >= FIFTY_MOVES
            || board::nobody_can_mate(
                others,
                board.pieces(Piece::Knight),
                board.pieces(Piece::Bishop),
            );
        let turn = match board.generate_moves(|_| true) {
            false if !board.checkers().is_empty() => Turn::Over(Outcome::Win(mover.opponent())),
            true if !is_drawn => mover.into(),
            _ => Turn::Over(Outcome::Draw),
        };
        Self { turn, hash, repeated }
    }
}

/// The earlier positions since the last capture or pawn move, the latest first.
#[inline]
fn reversible<'a>(
    board: &Board,
    earlier: &'a [(Board, Status)],
) -> impl Iterator<Item = &'a Status> {
    earlier.iter().rev().take(board.halfmove_clock().into()).map(|(_, status)| status)
}

impl Chess {
    /// The starting position.
    pub fn new() -> Self {
        Self::from_board(Board::default())
    }

    pub(super) fn from_board(board: Board) -> Self {
        Self { status: Status::new(&board, &[]), board, earlier: Vec::new() }
    }

    /// The position in Forsyth-Edwards notation.
    pub fn fen(&self) -> String {
        self.board.to_string()
    }
}

impl Default for Chess {
    fn default() -> Self {
        Self::new()
    }
}

impl Game for Chess {
    type Move = ChessMove;

    #[inline]
    fn turn(&self) -> Turn {
        self.status.turn
    }

    #[inline]
    fn moves(&self) -> impl Iterator<Item = ChessMove> + use<> {
        moves::legal(&self.board)
    }

    #[inline]
    fn play(&mut self, mv: &ChessMove) {
        self.earlier.push((self.board.clone(), self.status));
        self.board.play_unchecked(mv.inner);
        self.status = Status::new(&self.board, &self.earlier);
    }

    #[inline]
    fn undo(&mut self, _mv: &ChessMove) {
        if let Some(before) = self.earlier.pop() {
            (self.board, self.status) = before;
        }
    }

    /// Positions that FIDE's rule of repetition calls the same have one key. Once the fifty-move
    /// rule is near enough for a search to meet it, the key holds the clock and the history too.
    #[inline]
    fn key(&self) -> Option<u64> {
        let Status { turn, hash, repeated } = self.status;
        Some(match u64::from(self.board.halfmove_clock()) {
            clock if clock < NEAR_FIFTY_MOVES.into() => hash,
            clock => {
                SeededRng::derive(hash ^ repeated, 2 * clock + u64::from(turn.side().is_some()))
            }
        })
    }

    #[inline]
    fn history_key(&self) -> u64 {
        self.status.repeated
    }

    /// A proof must not confuse positions, so this key holds all the history that can still matter.
    fn canonical_key(&self) -> Option<u128> {
        let past = reversible(&self.board, &self.earlier).map(|old| SeededRng::derive(old.hash, 0));
        let history = past.fold(self.board.halfmove_clock().into(), u64::wrapping_add);
        Some(u128::from(self.status.hash) << 64 | u128::from(history))
    }

    /// With up to six men and no right to castle, the position is an [`Endgame`].
    #[inline]
    fn table_key(&self) -> Option<TableKey> {
        let key_of = |board| Endgame::of_board(board)?.canonical_key();
        let clock = self.board.halfmove_clock();
        let key = TableKey::of::<Endgame>(key_of(&self.board)?);
        let key = key.drawn_after(FIFTY_MOVES.saturating_sub(clock).into());
        let recent = &self.earlier[self.earlier.len().saturating_sub(clock.into())..];
        let line = recent.iter().map(|(board, status)| (board, status.repeated));
        // The digest changes whenever a position occurs for the second time.
        let mut digest = 0;
        let repeated = line
            .chain([(&self.board, self.status.repeated)])
            .filter(|&(_, now)| mem::replace(&mut digest, now) != now)
            .filter_map(|(board, _)| key_of(board));
        Some(if clock == 0 { key } else { key.with_past(repeated) })
    }

    #[inline]
    fn priority(&self, mv: &ChessMove) -> i32 {
        board::capture_priority(mv.inner, mv.victim(&self.board), || {
            self.board.piece_on(mv.inner.from)
        })
    }

    #[inline]
    fn move_id(&self, mv: &ChessMove) -> Option<u16> {
        Some(board::move_id(mv.inner))
    }

    /// A capture, or a promotion to a queen.
    #[inline]
    fn is_tactical(&self, mv: &ChessMove) -> bool {
        mv.inner.promotion == Some(Piece::Queen) || mv.victim(&self.board).is_some()
    }

    /// Whether the king is in check.
    #[inline]
    fn is_threatened(&self) -> bool {
        !self.board.checkers().is_empty()
    }

    /// Reads a move as its squares (`g1f3`, `e1g1`, `e1h1`) or in algebraic notation (`Nf3`, `O-O`).
    /// The text must fit exactly one legal move. A mark of check or mate is ignored.
    fn parse_move(&self, text: &str) -> Result<ChessMove, GameError> {
        moves::find(&self.board, move_text(self, text)?)
    }
}

impl fmt::Display for Chess {
    /// Draws the board from White's side, with White's pieces in capitals.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        board::draw(f, |square| self.board.piece_on(square).zip(self.board.color_on(square)))
    }
}
