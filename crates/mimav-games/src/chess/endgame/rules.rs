//! An ending as a game.

use std::fmt;

use cozy_chess::{Move, Piece, PieceMoves};
use mimav_core::{Digest, Game, GameError, Outcome, Turn};

use super::man::Man;
use super::position::Endgame;
use crate::chess::algebraic::{self, Facts};
use crate::chess::board::{self, capture_priority, move_id};
use crate::notation::move_text;

/// Keeps the keys apart from those of other games.
const SALT: u64 = Digest::new().text("chess ending").bits();

/// A move of an [`Endgame`], written as its two squares and any promotion: `a1a8`, `e7e8q`.
///
/// It holds the position in which it is played, so that it can be taken back. So moves of
/// different positions are never equal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct EndgameMove {
    squares: Move,
    before: Endgame,
}

impl EndgameMove {
    fn piece(self) -> Piece {
        self.before.man_on(self.squares.from).map_or(Piece::King, Man::piece)
    }

    fn victim(self) -> Option<Piece> {
        let Move { from, to, .. } = self.squares;
        let en_passant = self.piece() == Piece::Pawn && from.file() != to.file();
        self.before.man_on(to).map(Man::piece).or(en_passant.then_some(Piece::Pawn))
    }
}

impl fmt::Display for EndgameMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.squares.to_string())
    }
}

impl fmt::Debug for EndgameMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Game for Endgame {
    type Move = EndgameMove;

    #[inline]
    fn turn(&self) -> Turn {
        let mover = board::side(self.mover);
        let squares = |piece| self.squares(|man| man.piece() == piece);
        // The greatest man after the kings shows at once whether there is a rook or a queen.
        let is_dead = self.men[2].piece() < Piece::Rook && {
            let others = self.squares(|man| man.piece() != Piece::King);
            board::nobody_can_mate(others, squares(Piece::Knight), squares(Piece::Bishop))
        };
        if !is_dead && self.men_of(self.mover).any(|man| !self.targets(man).is_empty()) {
            mover.into()
        } else if !is_dead && self.is_in_check(self.mover) {
            Turn::Over(Outcome::Win(mover.opponent()))
        } else {
            Turn::Over(Outcome::Draw)
        }
    }

    #[inline]
    fn moves(&self) -> impl Iterator<Item = EndgameMove> + use<> {
        let before = *self;
        let of_man = move |man: Man| PieceMoves {
            piece: man.piece(),
            from: man.square(),
            to: before.targets(man),
        };
        before
            .men_of(before.mover)
            .flat_map(of_man)
            .map(move |squares| EndgameMove { squares, before })
    }

    #[inline]
    fn play(&mut self, mv: &EndgameMove) {
        *self = self.after(mv.squares);
    }

    #[inline]
    fn undo(&mut self, mv: &EndgameMove) {
        *self = mv.before;
    }

    #[inline]
    fn key(&self) -> Option<u64> {
        Some(SALT ^ self.bits())
    }

    #[inline]
    fn canonical_key(&self) -> Option<u128> {
        Some((SALT ^ self.canonical_bits()).into())
    }

    fn priority(&self, mv: &EndgameMove) -> i32 {
        capture_priority(mv.squares, mv.victim(), || Some(mv.piece()))
    }

    #[inline]
    fn move_id(&self, mv: &EndgameMove) -> Option<u16> {
        Some(move_id(mv.squares))
    }

    /// A capture, or a promotion to a queen.
    fn is_tactical(&self, mv: &EndgameMove) -> bool {
        mv.squares.promotion == Some(Piece::Queen) || mv.victim().is_some()
    }

    /// Whether the king is in check.
    #[inline]
    fn is_threatened(&self) -> bool {
        self.is_in_check(self.mover)
    }

    /// Reads a move as [`Chess`](crate::chess::Chess) does.
    fn parse_move(&self, text: &str) -> Result<EndgameMove, GameError> {
        let with_facts = |mv: EndgameMove| {
            let captures = mv.victim().is_some();
            (mv, Facts { piece: mv.piece(), squares: mv.squares, captures, castles_to: None })
        };
        algebraic::find(move_text(self, text)?, self.moves().map(with_facts))
    }
}
