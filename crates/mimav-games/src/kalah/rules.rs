//! The rules, and the hints that speed up search.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use mimav_core::{Banked, Game, Outcome, Score, SeededRng, Side, Turn};

use super::board::{Rules, sum};
use super::position::Kalah;
use crate::bits::members;

impl Kalah {
    /// The rules and the mover, as a part of a key.
    #[inline(always)]
    fn setting(&self) -> u64 {
        let Rules { pits, margin, empty_capture } = self.rules;
        let bytes = [2 * pits + self.board.mover as u8, margin.into(), empty_capture.into(), 0];
        u32::from_le_bytes(bytes).into()
    }
}

impl Game for Kalah {
    type Move = u8;

    #[inline]
    fn turn(&self) -> Turn {
        if self.board.own.pits() != 0 {
            return self.board.mover.into();
        }
        Turn::Over(match self.lead().cmp(&0) {
            _ if self.rules.margin => Outcome::Payoff(self.lead().into()),
            Ordering::Greater => Outcome::Win(Side::Max),
            Ordering::Equal => Outcome::Draw,
            Ordering::Less => Outcome::Win(Side::Min),
        })
    }

    #[inline]
    fn moves(&self) -> impl Iterator<Item = u8> + use<> {
        members(self.board.own.filled()).map(|bit| bit / 8 + 1)
    }

    #[inline(always)]
    fn play(&mut self, &pit: &u8) {
        self.earlier.push(self.board);
        self.board = self.board.after(pit, self.rules);
    }

    #[inline]
    fn undo(&mut self, _pit: &u8) {
        self.board = self.earlier.pop().unwrap_or(self.board);
    }

    #[inline]
    fn key(&self) -> Option<u64> {
        let [max, min] = [Side::Max, Side::Min].map(|side| self.board.row(side).bits());
        Some(SeededRng::derive(SeededRng::derive(max, min), self.setting()))
    }

    fn parameters(&self) -> String {
        let seeds = sum(self.board.own.bits() + self.board.other.bits());
        let Rules { pits, margin, empty_capture } = self.rules;
        let captures = if empty_capture { " with empty captures" } else { "" };
        let aim = if margin { ", for the margin" } else { "" };
        format!("Kalah({pits}, {}){captures}{aim}", seeds / (2 * pits))
    }

    /// The margin can change by no more than the seeds that are still in play.
    #[inline]
    fn known_value(&self) -> RangeInclusive<Score> {
        if !self.rules.margin {
            return Score::win(Side::Min, 1)..=Score::win(Side::Max, 1);
        }
        let in_play = i32::from(self.board.in_play());
        Score::new(self.lead() - in_play)..=Score::new(self.lead() + in_play)
    }

    /// No position comes back, since a move fills a store or takes seeds nearer to one.
    #[inline]
    fn plies_left(&self) -> Option<u32> {
        Some(self.board.in_play().into())
    }

    /// What is left to gain depends on the pits alone.
    #[inline(always)]
    fn banked(&self) -> Option<Banked> {
        let (own, other) = (self.board.own.pits(), self.board.other.pits());
        let setting =
            2 * self.rules.pits + self.board.mover as u8 + 32 * u8::from(self.rules.empty_capture);
        let key = SeededRng::derive(own | u64::from(setting) << 56, other);
        self.rules.margin.then(|| Banked { points: self.lead(), key })
    }

    /// Another turn first. Then the seeds gained, a pit near the store, and the moves and extra
    /// turns that each side is left with. The weights were tuned for the fewest nodes in solving.
    #[inline(always)]
    fn priority(&self, &pit: &u8) -> i32 {
        let (mover, after) = (self.board.mover, self.board.after(pit, self.rules));
        let (own, other) = (*after.row(mover), *after.row(mover.opponent()));
        let count = |top_bits: u64| i32::from(sum(top_bits >> 7));
        let seeds = self.board.own.0[usize::from(pit - 1) % 8];
        40_000 * i32::from(after.mover == mover)
            + 150 * i32::from(own.store() - self.board.own.store())
            + 40 * i32::from(pit)
            - 13 * i32::from(seeds)
            + 30 * count(own.filled())
            + 110 * count(own.extra_turns(self.rules.pits))
            - 105 * count(other.filled())
            - 45 * count(other.extra_turns(self.rules.pits))
    }

    #[inline]
    fn move_id(&self, &pit: &u8) -> Option<u16> {
        Some(pit.into())
    }

    /// A move that gains more than the one seed of a pass over the store.
    fn is_tactical(&self, &pit: &u8) -> bool {
        self.board.after(pit, self.rules).row(self.board.mover).store() > self.board.own.store() + 1
    }
}
