//! A game's size, rules and position.

use std::fmt;

use mimav_core::Side;

use super::board::{Board, MOST_PITS, MOST_SEEDS, Row, Rules};

/// A board that Kalah does not have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "Kalah has 1 to {MOST_PITS} pits a side with 1 to {MOST_SEEDS} seeds each, not {pits} with {seeds}"
)]
#[non_exhaustive]
pub struct SizeError {
    /// The pits a side that were asked for.
    pub pits: u32,
    /// The seeds a pit that were asked for.
    pub seeds: u32,
}

/// A game of Kalah. Max begins. A move is one of the mover's pits, numbered from 1 in the order of
/// sowing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Kalah {
    pub(super) rules: Rules,
    pub(super) board: Board,
    pub(super) earlier: Vec<Board>,
}

impl Kalah {
    /// The usual board: six pits a side, with four seeds each.
    pub fn new() -> Self {
        Self::filled(6, 4)
    }

    /// A board of `pits` a side, with `seeds` in each.
    ///
    /// # Errors
    /// Unless there are 1 to 7 pits and 1 to 18 seeds.
    pub fn with_size(pits: u32, seeds: u32) -> Result<Self, SizeError> {
        match (u8::try_from(pits), u8::try_from(seeds)) {
            (Ok(pits @ 1..=MOST_PITS), Ok(seeds @ 1..=MOST_SEEDS)) => Ok(Self::filled(pits, seeds)),
            _ => Err(SizeError { pits, seeds }),
        }
    }

    fn filled(pits: u8, seeds: u8) -> Self {
        let row = Row(std::array::from_fn(|pit| if pit < pits.into() { seeds } else { 0 }));
        let rules = Rules { pits, margin: false, empty_capture: false };
        Self { rules, board: Board { own: row, other: row, mover: Side::Max }, earlier: Vec::new() }
    }

    /// Whether the game ends in a payoff, Max's store minus Min's, rather than a win or a draw.
    #[must_use]
    pub fn margin(self, margin: bool) -> Self {
        Self { rules: Rules { margin, ..self.rules }, ..self }
    }

    /// Whether a last seed in an empty pit of the mover's goes to the store even if the opposite
    /// pit is empty too. By default it stays.
    #[must_use]
    pub fn empty_capture(self, empty_capture: bool) -> Self {
        Self { rules: Rules { empty_capture, ..self.rules }, ..self }
    }

    /// The seeds in each pit of `side`, from pit 1 on.
    #[inline]
    pub fn pits(&self, side: Side) -> &[u8] {
        &self.board.row(side).0[..self.rules.pits.into()]
    }

    /// The seeds in the store of `side`.
    #[inline]
    pub fn store(&self, side: Side) -> u8 {
        self.board.row(side).store()
    }

    /// Max's store minus Min's.
    #[inline]
    pub(super) fn lead(&self) -> i32 {
        i32::from(self.store(Side::Max)) - i32::from(self.store(Side::Min))
    }
}

impl Default for Kalah {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Display for Kalah {
    /// Draws Min's row above Max's, each beside its store, with the pits' numbers outside.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cells = |row: &mut dyn Iterator<Item = u8>| -> String {
            row.map(|number| format!("{number:4}")).collect()
        };
        let [max, min] = [Side::Max, Side::Min].map(|side| self.pits(side).iter().copied());
        writeln!(f, "     pit{}", cells(&mut (1..=self.rules.pits).rev()))?;
        writeln!(f, "Min{:3} |{} |", self.store(Side::Min), cells(&mut min.rev()))?;
        writeln!(f, "       |{} |{:3} Max", cells(&mut { max }), self.store(Side::Max))?;
        writeln!(f, "     pit{}", cells(&mut (1..=self.rules.pits)))
    }
}
