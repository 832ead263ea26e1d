//! The cubes on the board.

use std::fmt;

use mimav_core::{BadSetting, SeededRng, Side};

use crate::notation::draw_rows;

/// A square is 5 × its row + its column, as its owner sees the board: from 0, the own corner, to 24.
pub(super) const GOAL: u8 = 24;
/// The square of a captured cube.
pub(super) const GONE: u8 = 31;
/// The squares on which the cubes start, row by row.
const HOME: [u8; 6] = [0, 1, 2, 5, 6, 10];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Board {
    /// The square of each side's cubes, from cube 1 on.
    pub(super) cubes: [[u8; 6]; 2],
    pub(super) mover: Side,
    /// The face that the die shows, or 0 if it is still to be thrown.
    pub(super) die: u8,
}

/// A game of EinStein würfelt nicht! Max begins, from the corner a1, and Min starts from e5.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EinStein {
    pub(super) board: Board,
    pub(super) earlier: Vec<Board>,
}

impl EinStein {
    /// The start with both sides' cubes in the order 1 to 6; see [`with_setup`](Self::with_setup).
    pub fn new() -> Self {
        Self::from_cubes([HOME; 2])
    }

    /// The start with each side's cubes in a random order, as the game is usually played.
    pub fn shuffled(seed: u64) -> Self {
        let (mut rng, mut cubes) = (SeededRng::new(seed), [HOME; 2]);
        cubes.iter_mut().for_each(|squares| rng.shuffle(squares));
        Self::from_cubes(cubes)
    }

    /// The start with Max's cubes on a1, b1, c1, a2, b2 and a3, and Min's on e5, d5, c5, e4, d4 and
    /// e3, in these orders.
    ///
    /// # Errors
    /// Unless each side has the numbers 1 to 6.
    pub fn with_setup(max: [u8; 6], min: [u8; 6]) -> Result<Self, BadSetting> {
        let mut cubes = [HOME; 2];
        for (squares, order) in cubes.iter_mut().zip([max, min]) {
            for (square, cube) in squares.iter_mut().zip(1..) {
                let refusal =
                    || BadSetting::new("a setup", format!("{order:?}"), "an order of 1 to 6");
                *square =
                    HOME[order.iter().position(|&number| number == cube).ok_or_else(refusal)?];
            }
        }
        Ok(Self::from_cubes(cubes))
    }

    fn from_cubes(cubes: [[u8; 6]; 2]) -> Self {
        Self { board: Board { cubes, mover: Side::Max, die: 0 }, earlier: Vec::new() }
    }

    /// The column and the row of a cube, each from 0 at a1; `None` if there is no such cube.
    pub fn square(&self, side: Side, cube: u8) -> Option<(u8, u8)> {
        let square = *self.board.cubes[side as usize].get(usize::from(cube).checked_sub(1)?)?;
        (square != GONE).then(|| from_max(side, square)).map(|square| (square % 5, square / 5))
    }
}

impl Default for EinStein {
    fn default() -> Self {
        Self::new()
    }
}

/// Turns a square as `side` sees it into one as Max does, or back.
#[inline]
pub(super) fn from_max(side: Side, square: u8) -> u8 {
    if side == Side::Max { square } else { GOAL - square }
}

/// The number of moves that take a cube from this square to its goal.
#[inline]
pub(super) fn distance(square: u8) -> u8 {
    4 - (square % 5).min(square / 5)
}

/// The indices of the one or two cubes that may move when the die shows `face`.
#[inline]
pub(super) fn movable(cubes: [u8; 6], face: u8) -> impl Iterator<Item = usize> {
    let (named, is_left) = (usize::from(face - 1), move |&cube: &usize| cubes[cube] != GONE);
    let lower = (0..=named).rev().find(is_left);
    lower.into_iter().chain((named..6).find(is_left).filter(|&higher| higher != named))
}

impl fmt::Display for EinStein {
    /// Draws the board, with Max's cubes as `X1` to `X6` and Min's as `O1` to `O6`, and the die.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cube_on = |square, side: Side, mark: char| {
            let cubes = self.board.cubes[side as usize];
            let index = cubes.iter().position(|&own| own == from_max(side, square))?;
            Some(format!("{mark}{}", index + 1))
        };
        draw_rows(f, (0..5).rev(), 5, |square| {
            cube_on(square, Side::Max, 'X')
                .or(cube_on(square, Side::Min, 'O'))
                .unwrap_or("..".into())
        })?;
        writeln!(f, "  a  b  c  d  e")?;
        let Board { mover, die, .. } = self.board;
        if die == 0 { Ok(()) } else { writeln!(f, "{mover} has thrown a {die}") }
    }
}
