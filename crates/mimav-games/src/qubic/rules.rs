//! The rules, and the hints that speed up search.

use std::iter;
use std::ops::RangeInclusive;

use mimav_core::{Game, GameError, Outcome, Score, SeededRng, Side, Turn};

use super::notation;
use super::position::Qubic;
use crate::bits::members;
use crate::notation::move_text;

impl Game for Qubic {
    type Move = u8;

    #[inline]
    fn turn(&self) -> Turn {
        let last = self.mover.opponent();
        if self.tally().fours(last) > 0 {
            Turn::Over(Outcome::Win(last))
        } else if self.free() == 0 {
            Turn::Over(Outcome::Draw)
        } else {
            self.mover.into()
        }
    }

    #[inline]
    fn moves(&self) -> impl Iterator<Item = u8> + use<> {
        members(self.free())
    }

    #[inline(always)]
    fn play(&mut self, &cell: &u8) {
        self.stones[self.mover as usize] ^= 1 << cell;
        self.lines.add(self.mover, cell);
        self.mover = self.mover.opponent();
    }

    #[inline(always)]
    fn undo(&mut self, &cell: &u8) {
        self.mover = self.mover.opponent();
        self.lines.remove(self.mover, cell);
        self.stones[self.mover as usize] ^= 1 << cell;
    }

    #[inline]
    fn key(&self) -> Option<u64> {
        Some(SeededRng::derive(self.stones[0], self.stones[1]))
    }

    /// A win, then a block, then the points that the move gains.
    #[inline]
    fn priority(&self, &cell: &u8) -> i32 {
        let (now, after) = (self.tally(), self.tally_after(cell));
        let (mover, opponent) = (self.mover, self.mover.opponent());
        let gain = after.score() - now.score();
        let blocks = now.threes(opponent).wrapping_sub(after.threes(opponent));
        let urgency = 10_000 * i32::from(after.fours(mover)) + 1_000 * i32::from(blocks);
        urgency + if mover == Side::Max { gain } else { -gain }
    }

    #[inline]
    fn move_id(&self, &cell: &u8) -> Option<u16> {
        Some(cell.into())
    }

    /// A win or a double threat. Runs of single threats go on too long to follow at every leaf.
    #[inline]
    fn is_tactical(&self, &cell: &u8) -> bool {
        let after = self.tally_after(cell);
        after.fours(self.mover) > 0 || after.threes(self.mover) > 1
    }

    #[inline]
    fn is_threatened(&self) -> bool {
        self.tally().threes(self.mover.opponent()) > 0
    }

    #[inline(always)]
    fn sensible_moves(&self) -> impl Iterator<Item = u8> + use<> {
        members(self.sensible_cells())
    }

    #[inline(always)]
    fn forcing_moves(&self) -> impl Iterator<Item = u8> + use<> {
        let [mut first, mut later] = self.forcing_cells();
        iter::from_fn(move || {
            let set = if first == 0 { &mut later } else { &mut first };
            let cell = members(*set).next()?;
            *set &= *set - 1;
            Some(cell)
        })
    }

    #[inline]
    fn plies_left(&self) -> Option<u32> {
        Some(self.free().count_ones())
    }

    fn known_value(&self) -> RangeInclusive<Score> {
        self.best_possible_value(Side::Min)..=self.best_possible_value(Side::Max)
    }

    /// Exact: the stones of the [canonical](Self::canonical) position. The bits are inverted, so
    /// that the empty board does not share the key 0 with other games.
    fn canonical_key(&self) -> Option<u128> {
        let [max, min] = self.canonical_stones();
        Some(!(u128::from(max) << 64 | u128::from(min)))
    }

    #[inline(always)]
    fn try_play(&mut self, cell: &u8) -> Result<(), GameError> {
        let is_over = self.turn().outcome().is_some();
        if is_over || *cell >= 64 || self.free() >> cell & 1 == 0 {
            return Err(GameError::refusing(cell, is_over));
        }
        self.play(cell);
        Ok(())
    }

    fn format_move(&self, &cell: &u8) -> String {
        notation::name(cell)
    }

    /// Reads a cell's layer, row and column, such as `142`, or its index from 0 to 63.
    fn parse_move(&self, text: &str) -> Result<u8, GameError> {
        let text = move_text(self, text)?;
        notation::cell(text)
            .filter(|cell| self.free() >> cell & 1 == 1)
            .ok_or_else(|| GameError::IllegalMove { text: text.to_owned() })
    }
}
