//! The men of an ending, and where they may go.

use cozy_chess::{BitBoard, Color, Move, Piece, Rank, Square, get_between_rays, get_pawn_quiets};

use super::man::Man;
use crate::bits::delta_swap;
use crate::chess::board::worth;

/// The most men of an ending, kings included. With more, the key would not be exact.
pub(super) const MOST_MEN: usize = 6;

/// A chess position of up to six men, as endgame tables see it. White is Max.
///
/// There is no castling, no fifty-move rule and no rule of repetition, so play can go on for ever.
/// A game ends by mate or stalemate, or when too little material is left to mate. Captures, en
/// passant too, and promotions lead on to other endings.
///
/// The position takes 14 bytes, and its keys are exact. Its canonical key is shared by its eight
/// reflections and rotations, or by its mirror image alone if there is a pawn.
///
/// ```
/// use mimav_games::chess::Endgame;
/// use mimav_tree::Game;
///
/// let mut game: Endgame = "8/8/8/8/8/2k5/1R6/K7 w - - 0 1".parse()?;
/// game.play(&game.parse_move("Rb8")?);
/// assert_eq!(game.fen(), "1R6/8/8/8/8/2k5/8/K7 b - - 0 1");
/// assert_eq!(Endgame::positions("KRK")?.count(), 399_112);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Endgame {
    /// In descending order, so that each position has one form: Black's king, White's, the others.
    pub(super) men: [Man; MOST_MEN],
    pub(super) mover: Color,
}

impl Endgame {
    /// White's material minus Black's, counted as [`Material`](crate::chess::Material) does.
    #[inline]
    pub fn material(&self) -> i32 {
        let total = |color| self.men_of(color).map(|man| worth(man.piece())).sum::<i32>();
        total(Color::White) - total(Color::Black)
    }

    /// The position of these men, of which the kings are in order already.
    #[inline]
    pub(super) fn new(mut men: [Man; MOST_MEN], mover: Color) -> Self {
        // A sorting network, which has no branches.
        for (high, low) in [(2, 3), (4, 5), (2, 4), (3, 5), (3, 4)] {
            (men[high], men[low]) = (men[high].max(men[low]), men[high].min(men[low]));
        }
        Self { men, mover }
    }

    #[inline]
    pub(super) fn all_men(self) -> impl Iterator<Item = Man> {
        self.men.into_iter().take_while(|&man| man != Man::NONE)
    }

    #[inline]
    pub(super) fn men_of(self, color: Color) -> impl Iterator<Item = Man> {
        self.all_men().filter(move |man| man.color() == color)
    }

    #[inline]
    pub(super) fn man_on(self, square: Square) -> Option<Man> {
        self.all_men().find(|man| man.square() == square)
    }

    /// The squares of the men that `is_wanted` picks.
    #[inline]
    pub(super) fn squares(self, is_wanted: impl Fn(Man) -> bool) -> BitBoard {
        let wanted = self.all_men().filter(|&man| is_wanted(man));
        wanted.fold(BitBoard::EMPTY, |squares, man| squares | man.square().bitboard())
    }

    #[inline]
    fn king(self, color: Color) -> Square {
        self.men[usize::from(color == Color::White)].square()
    }

    /// The men who would give check to `color` if these squares were occupied.
    #[inline]
    fn checkers(self, color: Color, occupied: BitBoard) -> impl Iterator<Item = Man> {
        self.men_of(!color).filter(move |man| man.attacks(occupied).has(self.king(color)))
    }

    #[inline]
    pub(super) fn is_in_check(self, color: Color) -> bool {
        self.checkers(color, self.squares(|_| true)).next().is_some()
    }

    /// The squares to which one of the mover's men may go.
    #[inline]
    pub(super) fn targets(self, man: Man) -> BitBoard {
        let (occupied, own) =
            (self.squares(|_| true), self.squares(|man| man.color() == self.mover));
        let (attacked, vacated) = (man.attacks(occupied) - own, occupied ^ man.square().bitboard());
        // Whoever would give check once the man has left must be captured or blocked by it.
        let shielding = |targets: BitBoard| {
            let line =
                |from: Square| get_between_rays(from, self.king(self.mover)) | from.bitboard();
            self.checkers(self.mover, vacated)
                .fold(targets, |targets, enemy| targets & line(enemy.square()))
        };
        match man.piece() {
            Piece::King => {
                self.men_of(!self.mover).fold(attacked, |safe, enemy| safe - enemy.attacks(vacated))
            }
            Piece::Pawn => {
                let steps = get_pawn_quiets(man.square(), self.mover, occupied);
                shielding(attacked & occupied | steps) | self.en_passant(man)
            }
            _ => shielding(attacked),
        }
    }

    /// The square behind the pawn that is marked as passable, with that pawn.
    #[inline]
    pub(super) fn passed_square(self) -> Option<(Square, Man)> {
        let pawn = self.all_men().find(|man| man.is_passable())?;
        Some((Square::new(pawn.square().file(), Rank::Sixth.relative_to(self.mover)), pawn))
    }

    /// The square on which one of the mover's pawns may capture en passant, if there is one.
    #[inline]
    fn en_passant(self, pawn: Man) -> BitBoard {
        let Some((to, victim)) = self.passed_square() else { return BitBoard::EMPTY };
        let occupied = self.squares(|man| man != pawn && man != victim) | to.bitboard();
        let is_safe = self.checkers(self.mover, occupied).all(|enemy| enemy == victim);
        if is_safe { pawn.attacks(occupied) & to.bitboard() } else { BitBoard::EMPTY }
    }

    /// The position in which the pawn on `square` has just made a double step. That differs from
    /// this one only if the pawn can be captured.
    pub(super) fn with_double_step(self, square: Square) -> Self {
        let men =
            self.men.map(|man| if self.man_on(square) == Some(man) { man.passable() } else { man });
        let marked = Self::new(men, self.mover);
        let mut pawns = marked.men_of(self.mover).filter(|man| man.piece() == Piece::Pawn);
        if pawns.any(|pawn| !marked.en_passant(pawn).is_empty()) { marked } else { self }
    }

    /// The position after a legal move.
    #[inline]
    pub(super) fn after(mut self, Move { from, to, promotion }: Move) -> Self {
        let mut is_pawn = false;
        for man in self.men.iter_mut().take_while(|man| **man != Man::NONE) {
            if man.square() == from {
                is_pawn = man.piece() == Piece::Pawn;
                *man = Man::new(promotion.unwrap_or(man.piece()), self.mover, to);
            } else if man.square() == to {
                *man = Man::NONE;
            } else if man.is_passable() {
                // This pawn is the least man, so the moving one has been met already.
                let is_taken = is_pawn && man.square() == Square::new(to.file(), from.rank());
                *man = if is_taken {
                    Man::NONE
                } else {
                    Man::new(Piece::Pawn, man.color(), man.square())
                };
            }
        }
        let next = Self::new(self.men, !self.mover);
        if is_pawn && (from as u8).abs_diff(to as u8) == 16 {
            next.with_double_step(to)
        } else {
            next
        }
    }

    /// The whole position in 61 bits.
    #[inline]
    pub(super) fn bits(self) -> u64 {
        self.men.iter().fold(self.mover as u64, |bits, man| bits << Man::BITS | u64::from(man.0))
    }

    /// The [`bits`](Self::bits) of the one image that stands for all images of this position.
    /// All the squares are mapped at once, within the bits.
    #[inline]
    pub(super) fn canonical_bits(self) -> u64 {
        let each_man =
            self.men.iter().fold(0, |ones, &man| ones << Man::BITS | u64::from(man != Man::NONE));
        // The flips bring White's king to the left half, or to its lower quarter.
        let king = self.king(Color::White) as u64;
        let mirrored = self.bits() ^ (each_man * 0o07 * (king >> 2 & 1));
        if self.all_men().any(|man| man.piece() == Piece::Pawn) {
            return self.reordered(mirrored);
        }
        let flipped = mirrored ^ (each_man * 0o70 * (king >> 5));
        let transposed = delta_swap(flipped, each_man * 0o07, 3);
        self.reordered(flipped).min(self.reordered(transposed))
    }

    /// The bits of an image, with like men put back in the order of their squares.
    #[inline]
    fn reordered(mut self, bits: u64) -> u64 {
        if self.men[2..].array_windows().all(|[one, next]| !next.is_like(*one)) {
            return bits;
        }
        for (man, shift) in self.men.iter_mut().rev().zip((0..).step_by(Man::BITS as usize)) {
            *man = Man((bits >> shift) as u16 % (1 << Man::BITS));
        }
        Self::new(self.men, self.mover).bits()
    }
}
