//! A clock for a whole game, and its share for one move.

use std::fmt;
use std::time::Duration;

use crate::horizon::Horizon;
use crate::{Game, Limits};

/// A busy machine can stall a player for about this long, so a clock keeps it back. One that is
/// nearly as low spends less and less.
const RESERVE: Duration = Duration::from_millis(30);

/// What one player has left for the rest of a game: time, or calls of the evaluator.
///
/// ```
/// use std::time::Duration;
/// use mimav_core::Clock;
///
/// let mut blitz = Clock::time(Duration::from_secs(180), Duration::from_secs(2));
/// assert!(blitz.charge(Duration::from_secs(5), 0));
/// assert_eq!(blitz.left().time, Some(Duration::from_secs(177)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Clock {
    /// Whether the amounts are nanoseconds, and not evaluations.
    counts_time: bool,
    start: u64,
    left: u64,
    increment: u64,
    /// The moves in each period, and those still to go in this one. Without periods both are 0.
    period: u32,
    moves_to_go: u32,
    moves_made: Option<u32>,
}

impl Clock {
    /// So much time, and an increment after each move.
    pub fn time(left: Duration, increment: Duration) -> Self {
        Self { counts_time: true, ..Self::evaluations(nanos(left), nanos(increment)) }
    }

    /// So many calls of the evaluator, and an increment after each move.
    pub fn evaluations(left: u64, increment: u64) -> Self {
        let (period, moves_to_go, moves_made) = (0, 0, None);
        Self { counts_time: false, start: left, left, increment, period, moves_to_go, moves_made }
    }

    /// Adds the starting amount again each time that the player has made so many moves. With 0,
    /// as by default, it has to last for the whole game.
    pub fn moves_to_go(self, moves: u32) -> Self {
        Self { period: moves, moves_to_go: moves, ..self }
    }

    /// Says how many moves the player has made in this game. A clock that knows this saves on the
    /// opening, where lookahead is worth least. Each move that is charged adds one.
    pub fn moves_made(self, moves: u32) -> Self {
        Self { moves_made: Some(moves), ..self }
    }

    /// Counts the moves from 0, unless it was told the [`moves_made`](Self::moves_made).
    pub fn counting_moves(self) -> Self {
        self.moves_made(self.moves_made.unwrap_or(0))
    }

    /// Charges a move with the one of the two that this clock counts, and adds the increment.
    /// If the move took more than was left, it returns `false` and changes nothing.
    #[must_use]
    pub fn charge(&mut self, time: Duration, evaluations: u64) -> bool {
        let spent = if self.counts_time { nanos(time) } else { evaluations };
        let Some(left) = self.left.checked_sub(spent) else { return false };
        self.left = left.saturating_add(self.increment);
        self.moves_made = self.moves_made.map(|moves| moves.saturating_add(1));
        if self.moves_to_go == 1 {
            (self.left, self.moves_to_go) = (self.left.saturating_add(self.start), self.period);
        } else {
            self.moves_to_go = self.moves_to_go.saturating_sub(1);
        }
        true
    }

    /// All that is left, as limits.
    pub fn left(&self) -> Limits {
        self.limits(self.left)
    }

    /// What the move at hand should take. The clock is shared among the choices that the mover can
    /// expect, which a few random games show, so the game need not say how long it lasts.
    pub fn share<G: Game>(&self, game: &mut G) -> Limits {
        self.allot(game).times(1.0)
    }

    /// The same for a search that may stop early or go on.
    pub fn allot<G: Game>(&self, game: &mut G) -> Allotment {
        let Horizon { parts: mut horizon, is_even } = Horizon::of(game, self.moves_made);
        if self.moves_to_go > 0 {
            horizon = horizon.min(self.moves_to_go.into());
        }
        let (mut left, increment) = (self.left as f64, self.increment as f64);
        if self.counts_time {
            left *= left / (left + RESERVE.as_nanos() as f64);
        }
        let share = (left + increment * (horizon - 1.0)) / horizon;
        let is_refilled = self.moves_to_go == 1 || self.increment >= self.left / 2;
        // Time runs on while a search unwinds, so some is always kept back.
        let safe = if is_refilled && !self.counts_time {
            1.0
        } else if is_refilled {
            0.7
        } else {
            0.5
        };
        Allotment { clock: *self, share, most: safe * left, is_even }
    }

    fn limits(&self, amount: u64) -> Limits {
        match self.counts_time {
            true => Limits::new().time(Duration::from_nanos(amount)),
            false => Limits::new().evaluations(amount),
        }
    }
}

/// One move's part of a [`Clock`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Allotment {
    clock: Clock,
    share: f64,
    most: f64,
    is_even: bool,
}

impl Allotment {
    /// A multiple of the move's share. It always leaves something for the moves to come.
    pub fn times(&self, multiple: f64) -> Limits {
        self.clock.limits(((multiple * self.share).min(self.most) as u64).min(self.clock.left))
    }

    /// Whether every choice counts to the end, as in a game for points, with dice, or with no end in
    /// sight. Any other game turns on a few of its choices.
    pub fn is_even(&self) -> bool {
        self.is_even
    }
}

impl fmt::Display for Clock {
    /// Writes what is left and the increment, such as `180s + 2s` or `5000 + 0 evaluations`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { left, increment, .. } = *self;
        if self.counts_time {
            write!(f, "{:?} + {:?}", Duration::from_nanos(left), Duration::from_nanos(increment))?;
        } else {
            write!(f, "{left} + {increment} evaluations")?;
        }
        if self.moves_to_go > 0 { write!(f, " for {} moves", self.moves_to_go) } else { Ok(()) }
    }
}

fn nanos(time: Duration) -> u64 {
    time.as_nanos().try_into().unwrap_or(u64::MAX)
}
