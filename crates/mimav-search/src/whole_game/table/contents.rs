//! What a table holds.

use mimav_core::{Fingerprint, Rational, Score, Side, Value};

use super::column::Column;
use super::index::Index;

/// A row for each position, and what the rows share.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Contents {
    pub(crate) origin: Origin,
    pub(crate) index: Index,
    /// Each position's value: an index into `points` or, if that is empty, the bits of an `f64`.
    pub(crate) values: Column,
    /// Without chance, the distance to the end. With chance, the best move: how many of the
    /// position's moves lead to a lower key. That is the same for all images of the position.
    pub(crate) steps: Column,
    /// Without chance, the values that occur are in ascending order, with 0 among them. A win
    /// is any number beyond [`Score::MAX_POINTS`].
    pub(crate) points: Vec<f64>,
    /// In an exact table, what `points` rounds.
    pub(crate) fractions: Vec<Rational>,
    pub(crate) chance: Option<Chance>,
    /// The largest size of a value that is no win.
    pub(crate) scale: f64,
}

/// The game that a table was made for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Origin {
    /// The key of the start that the fingerprint was taken from.
    pub(crate) start: u64,
    pub(crate) fingerprint: Fingerprint,
}

/// What the values of a game with chance mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Chance {
    /// What a win for Min and a win for Max count as.
    pub(crate) wins: [f64; 2],
    pub(crate) error_bound: f64,
    pub(crate) ends: Ends,
}

/// What the values of a game with chance are means of. Files hold these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ends {
    WinsAndDraws = 0,
    /// Best play always ends in a win for one side.
    Wins = 1,
    WinsAndPayoffs = 2,
    Payoffs = 3,
}

impl Ends {
    pub(crate) const ALL: [Self; 4] =
        [Self::WinsAndDraws, Self::Wins, Self::WinsAndPayoffs, Self::Payoffs];
}

impl Contents {
    pub(crate) fn points(&self, row: usize) -> f64 {
        let value = self.values.get(row);
        if self.points.is_empty() { f64::from_bits(value) } else { self.points[value as usize] }
    }

    /// The plies to the end, where there is no chance and the value favours a side.
    pub(crate) fn distance(&self, row: usize) -> Option<u32> {
        (self.chance.is_none() && self.points(row) != 0.0).then(|| self.steps.get(row) as u32)
    }

    pub(crate) fn score(&self, row: usize) -> Score {
        match self.points(row) {
            points if points.abs() <= Score::MAX_POINTS => Score::nearest(points),
            win => {
                let winner = if win > 0.0 { Side::Max } else { Side::Min };
                Score::win(winner, self.steps.get(row) as u32)
            }
        }
    }

    /// Without chance, a number that orders the values exactly, and is 0 for a draw.
    pub(crate) fn level(&self, row: usize) -> i64 {
        self.values.get(row) as i64 - self.points.partition_point(|&points| points < 0.0) as i64
    }

    /// Without chance, whether a move between two rows keeps the value and the distance.
    pub(crate) fn follows(&self, from: usize, to: usize) -> bool {
        self.values.get(from) == self.values.get(to)
            && self.distance(from) == self.distance(to).map(|plies| plies.saturating_add(1))
    }

    pub(crate) fn bytes(&self) -> usize {
        let columns = self.index.bytes() + self.values.bytes() + self.steps.bytes();
        columns + size_of_val(&self.points[..]) + size_of_val(&self.fractions[..])
    }
}
