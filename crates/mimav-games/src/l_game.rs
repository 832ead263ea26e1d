//! Edward de Bono's L game: a small game with cycles, which perfect players never end.
//!
//! On a board of 4 × 4 squares lie an L of four squares for each player, and two neutral coins. A
//! player must lay their L in a new way, turned or flipped as they like, and may then move one
//! coin to any free square. A player who cannot move the L loses.
//!
//! A move is written as the L's new squares, and then any coin's move: `c2d2c3c4/a4d4`.
//!
//! ```
//! use mimav_games::l_game::LGame;
//! use mimav_tree::Game;
//!
//! let mut game = LGame::new();
//! assert_eq!(game.moves().count(), 65);
//! game.play(&game.parse_move("c2d2c3c4/a4d4")?);
//! # Ok::<(), mimav_tree::GameError>(())
//! ```

use std::{fmt, iter};

use mimav_core::{Digest, Game, GameError, Outcome, Side, Turn};

use crate::bits::{delta_swap, members};
use crate::notation::{draw_rows, mark, move_text, square_name};

/// Keeps the keys apart from those of other games.
const SALT: u64 = Digest::new().text("L game").bits();

/// The 48 ways to lay an L. A set of squares has a bit for each: a1, b1, c1, d1, a2 and so on.
static SHAPES: [u16; 48] = {
    let (mut shapes, mut index) = ([0; 48], 0);
    while index < shapes.len() {
        // An L of three columns and two rows lies in one of six ways, and has eight images.
        let shape = 0x17 << (index / 8 % 2 + index / 16 * 4);
        shapes[index] = images(shape)[index % 8] as u16;
        index += 1;
    }
    shapes
};

/// The eight reflections and rotations of up to four sets of squares, which lie side by side.
#[inline]
const fn images(sets: u64) -> [u64; 8] {
    const fn swap(sets: u64, mask: u64, distance: u32) -> u64 {
        delta_swap(sets, mask * 0x0001_0001_0001_0001, distance)
    }
    let (mut images, mut index) = ([sets; 8], 1);
    while index < 8 {
        images[index] = match index {
            1 => swap(swap(sets, 0x5555, 1), 0x3333, 2),
            2..4 => swap(swap(images[index - 2], 0x0f0f, 4), 0x00ff, 8),
            _ => swap(swap(images[index - 4], 0x0a0a, 3), 0x00cc, 6),
        };
        index += 1;
    }
    images
}

/// The squares of a set, each as a set of its own.
#[inline]
fn squares(set: u16) -> impl Iterator<Item = u16> {
    members(set.into()).map(|square| 1 << square)
}

fn names(set: u16) -> String {
    members(set.into()).map(|square| square_name(square, 4)).collect()
}

/// A move of the L, and perhaps of a coin. Each is held as the squares that change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    shape: u16,
    coins: u16,
}

/// A position of the L game. Max plays X and begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LGame {
    shapes: [u16; 2],
    coins: u16,
    mover: Side,
}

impl LGame {
    /// The starting position.
    pub fn new() -> Self {
        Self { shapes: [0x6440, 0x0226], coins: 0x1008, mover: Side::Max }
    }

    /// The new ways in which the mover can lay the L.
    #[inline]
    fn open_shapes(self) -> impl Iterator<Item = u16> {
        let own = self.shapes[self.mover as usize];
        let taken = self.shapes[self.mover.opponent() as usize] | self.coins;
        SHAPES.iter().copied().filter(move |&shape| shape & taken == 0 && shape != own)
    }

    #[inline]
    fn sets(&self) -> u64 {
        [self.shapes[0], self.shapes[1], self.coins]
            .into_iter()
            .fold(0, |sets, set| sets << 16 | u64::from(set))
    }

    #[inline]
    fn salted(&self, sets: u64) -> u64 {
        SALT ^ (sets << 1 | self.mover as u64)
    }

    #[inline]
    fn toggle(&mut self, side: Side, mv: &Move) {
        self.shapes[side as usize] ^= mv.shape;
        self.coins ^= mv.coins;
        self.mover = self.mover.opponent();
    }
}

impl Default for LGame {
    fn default() -> Self {
        Self::new()
    }
}

impl Game for LGame {
    type Move = Move;

    #[inline]
    fn turn(&self) -> Turn {
        match self.open_shapes().next() {
            Some(_) => self.mover.into(),
            None => Turn::Over(Outcome::Win(self.mover.opponent())),
        }
    }

    #[inline]
    fn moves(&self) -> impl Iterator<Item = Move> + use<> {
        let (Self { shapes, coins, mover }, open) = (*self, self.open_shapes());
        open.flat_map(move |shape| {
            let free = !(shape | shapes[mover.opponent() as usize] | coins);
            let steps = squares(coins).flat_map(move |from| squares(free).map(move |to| from | to));
            iter::once(0)
                .chain(steps)
                .map(move |coins| Move { shape: shape ^ shapes[mover as usize], coins })
        })
    }

    #[inline]
    fn play(&mut self, mv: &Move) {
        self.toggle(self.mover, mv);
    }

    #[inline]
    fn undo(&mut self, mv: &Move) {
        self.toggle(self.mover.opponent(), mv);
    }

    #[inline]
    fn key(&self) -> Option<u64> {
        Some(self.salted(self.sets()))
    }

    #[inline]
    fn canonical_key(&self) -> Option<u128> {
        images(self.sets()).into_iter().min().map(|least| self.salted(least).into())
    }

    fn format_move(&self, mv: &Move) -> String {
        let shape = names(self.shapes[self.mover as usize] ^ mv.shape);
        let [from, to] = [self.coins, !self.coins].map(|squares| names(squares & mv.coins));
        if mv.coins == 0 { shape } else { format!("{shape}/{from}{to}") }
    }

    /// Reads the L's four squares in any order, and then a coin's two, if it moves.
    fn parse_move(&self, text: &str) -> Result<Move, GameError> {
        let text = move_text(self, text)?;
        let tidy = |text: &str| {
            let symbols: Vec<_> =
                text.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect();
            let mut squares: Vec<_> = symbols.chunks(2).map(<[char]>::to_vec).collect();
            squares.get_mut(..4).map(<[_]>::sort);
            squares
        };
        let wanted = tidy(text);
        let found = self.moves().find(|mv| tidy(&self.format_move(mv)) == wanted);
        found.ok_or_else(|| GameError::IllegalMove { text: text.to_owned() })
    }
}

impl fmt::Display for LGame {
    /// Draws the board, with the coins as `*`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let neutral = |square: u8| if self.coins >> square & 1 == 1 { '*' } else { '.' };
        let show = |square| mark(self.shapes.map(u64::from), square).unwrap_or(neutral(square));
        draw_rows(f, (0..4).rev(), 4, show)?;
        writeln!(f, "  a b c d")
    }
}
