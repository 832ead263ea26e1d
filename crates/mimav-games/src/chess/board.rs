//! What can be read off a board, whatever the moves that led to it.

use std::fmt;

use cozy_chess::{
    BitBoard, Board, CastleRights, Color, Move, Piece, Rank, Square, get_pawn_attacks,
};
use mimav_core::Side;

use crate::notation::draw_rows;

/// Fifty moves by each side without a capture or a pawn move.
pub(super) const FIFTY_MOVES: u8 = 100;

#[inline]
pub(super) fn side(color: Color) -> Side {
    if color == Color::White { Side::Max } else { Side::Min }
}

/// A piece's worth in pawns. The kings cancel.
#[inline]
pub(super) const fn worth(piece: Piece) -> i32 {
    match piece {
        Piece::King => 0,
        Piece::Pawn => 1,
        Piece::Knight | Piece::Bishop => 3,
        Piece::Rook => 5,
        Piece::Queen => 9,
    }
}

/// The most valuable victim first, taken by the least valuable attacker.
#[inline]
pub(super) fn capture_priority(
    mv: Move,
    victim: Option<Piece>,
    attacker: impl Fn() -> Option<Piece>,
) -> i32 {
    let promoted = mv.promotion.filter(|&piece| piece == Piece::Queen);
    match victim.map_or(0, worth) + promoted.map_or(0, worth) {
        0 => 0,
        gain => 16 * gain - attacker().map_or(0, worth),
    }
}

#[inline]
pub(super) fn move_id(mv: Move) -> u16 {
    64 * mv.from as u16 + mv.to as u16
}

/// The hash of the position as FIDE's rule of repetition defines it: a pawn's double step makes a
/// difference only if a capture en passant is legal.
#[inline]
pub(super) fn position_hash(board: &Board) -> u64 {
    let mover = board.side_to_move();
    let can_capture = |file| {
        let to = Square::new(file, Rank::Sixth.relative_to(mover));
        let pawns = get_pawn_attacks(to, !mover) & board.colored_pieces(mover, Piece::Pawn);
        pawns.into_iter().any(|from| board.is_legal(Move { from, to, promotion: None }))
    };
    if board.en_passant().is_some_and(can_capture) { board.hash() } else { board.hash_without_ep() }
}

#[inline]
pub(super) fn may_castle(board: &Board) -> bool {
    Color::ALL.into_iter().any(|color| *board.castle_rights(color) != CastleRights::EMPTY)
}

/// Whether the pieces beside the kings are at most one knight, or only bishops of one colour.
#[inline]
pub(super) fn nobody_can_mate(others: BitBoard, knights: BitBoard, bishops: BitBoard) -> bool {
    let shades = [BitBoard::DARK_SQUARES, BitBoard::LIGHT_SQUARES];
    others == knights && others.len() == 1
        || others == bishops && shades.iter().any(|&shade| others.is_subset(shade))
}

/// A piece's letter, which is a capital for White.
pub(super) fn letter((piece, color): (Piece, Color)) -> char {
    if color == Color::White { char::from(piece).to_ascii_uppercase() } else { piece.into() }
}

/// Draws a board from White's side.
pub(super) fn draw(
    f: &mut fmt::Formatter<'_>,
    piece_on: impl Fn(Square) -> Option<(Piece, Color)>,
) -> fmt::Result {
    draw_rows(f, (0..8).rev(), 8, |square| {
        piece_on(Square::index(square.into())).map_or('.', letter)
    })?;
    writeln!(f, "  a b c d e f g h")
}
