//! The rules, and the hints that speed up search.

use mimav_core::{Digest, Game, Outcome, Side, Turn};

use super::position::{Board, EinStein, GOAL, GONE, distance, from_max, movable};
use crate::notation::square_name;

/// Keeps the keys apart from those of other games.
const SALT: u64 = Digest::new().text("EinStein").bits();

/// A throw, which is written `1` to `6`, or a cube's move, which is written like `5c3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// The die shows this face.
    Die(u8),
    /// A cube of the mover's takes a step.
    Step {
        /// Its number, from 1 to 6.
        cube: u8,
        /// The square on which it lands: 5 × the row + the column, each from 0 at a1.
        to: u8,
    },
}

impl Board {
    /// The whole position in 64 bits, with each square replaced by its `image`.
    #[inline]
    fn bits(&self, image: impl Fn(u8) -> u8) -> u64 {
        let turn = u64::from(self.die) << 1 | self.mover as u64;
        self.cubes
            .as_flattened()
            .iter()
            .fold(turn, |bits, &square| bits << 5 | u64::from(image(square)))
    }

    /// Whether one of the cubes of `side` stands on this square, as Max sees it.
    #[inline]
    fn holds(&self, side: Side, square: u8) -> bool {
        self.cubes[side as usize].contains(&from_max(side, square))
    }
}

impl Game for EinStein {
    type Move = Move;

    #[inline]
    fn turn(&self) -> Turn {
        let Board { cubes, mover, die } = self.board;
        let last = mover.opponent();
        if die > 0 {
            mover.into()
        } else if cubes[last as usize].contains(&GOAL) || cubes[mover as usize] == [GONE; 6] {
            Turn::Over(Outcome::Win(last))
        } else {
            Turn::Chance
        }
    }

    #[inline]
    fn moves(&self) -> impl Iterator<Item = Move> + use<> {
        let Board { cubes, mover, die } = self.board;
        let (mut moves, mut count) = ([1, 2, 3, 4, 5, 6].map(Move::Die), 6);
        if die > 0 {
            count = 0;
            for index in movable(cubes[mover as usize], die) {
                let from = cubes[mover as usize][index];
                let (sideways, forward) = (from % 5 < 4, from / 5 < 4);
                let steps = [(6, sideways && forward), (1, sideways), (5, forward)];
                for (step, _) in steps.iter().filter(|(_, is_on_board)| *is_on_board) {
                    moves[count] =
                        Move::Step { cube: index as u8 + 1, to: from_max(mover, from + step) };
                    count += 1;
                }
            }
        }
        moves.into_iter().take(count)
    }

    #[inline]
    fn play(&mut self, &mv: &Move) {
        self.earlier.push(self.board);
        let board = &mut self.board;
        match mv {
            Move::Die(face) => board.die = face,
            Move::Step { cube, to } => {
                for (squares, target) in board.cubes.iter_mut().zip([to, GOAL - to]) {
                    *squares = squares.map(|square| if square == target { GONE } else { square });
                }
                board.cubes[board.mover as usize][usize::from(cube - 1)] =
                    from_max(board.mover, to);
                (board.mover, board.die) = (board.mover.opponent(), 0);
            }
        }
    }

    #[inline]
    fn undo(&mut self, _mv: &Move) {
        self.board = self.earlier.pop().unwrap_or(self.board);
    }

    #[inline]
    fn key(&self) -> Option<u64> {
        Some(SALT ^ self.board.bits(|square| square))
    }

    /// The board may be reflected in the diagonal that joins the two corners.
    fn canonical_key(&self) -> Option<u128> {
        let reflected = |square| if square == GONE { GONE } else { square % 5 * 5 + square / 5 };
        Some((SALT ^ self.board.bits(|square| square).min(self.board.bits(reflected))).into())
    }

    /// The nearer to the goal the better, and then a capture of the opponent's cube.
    #[inline]
    fn priority(&self, &mv: &Move) -> i32 {
        let (Move::Step { to, .. }, mover) = (mv, self.board.mover) else { return 0 };
        i32::from(self.board.holds(mover.opponent(), to))
            - 2 * i32::from(distance(from_max(mover, to)))
    }

    #[inline]
    fn move_id(&self, &mv: &Move) -> Option<u16> {
        Some(match mv {
            Move::Die(face) => face.into(),
            Move::Step { cube, to } => 25 * u16::from(cube) + u16::from(to),
        })
    }

    fn format_move(&self, &mv: &Move) -> String {
        match mv {
            Move::Die(face) => face.to_string(),
            Move::Step { cube, to } => format!("{cube}{}", square_name(to, 5)),
        }
    }
}
