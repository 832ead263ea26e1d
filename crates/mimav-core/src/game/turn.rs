//! Who acts in a position, and how a game can end.

use std::fmt;

/// One of the two players. Max wants high values, Min wants low ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Side {
    /// The player from whose view all values are given.
    Max,
    /// Max's opponent.
    Min,
}

impl Side {
    /// The other player.
    #[inline]
    #[must_use]
    pub const fn opponent(self) -> Self {
        match self {
            Self::Max => Self::Min,
            Self::Min => Self::Max,
        }
    }

    /// The factor that turns Max's points into this player's: 1 or −1.
    #[inline]
    pub const fn sign(self) -> f64 {
        match self {
            Self::Max => 1.0,
            Self::Min => -1.0,
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Max => "Max",
            Self::Min => "Min",
        })
    }
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Outcome {
    /// This player won.
    Win(Side),
    /// Nobody won, which is worth 0.
    Draw,
    /// Min pays Max this many points, in the evaluator's unit. It must be finite.
    Payoff(f64),
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Win(side) => write!(f, "{side} wins"),
            Self::Draw => f.write_str("draw"),
            Self::Payoff(points) => write!(f, "Max gets {points}"),
        }
    }
}

/// Who acts in a position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Turn {
    /// Max chooses a move.
    Max,
    /// Min chooses a move.
    Min,
    /// A move is drawn, in proportion to its [weight](crate::Game::weight).
    Chance,
    /// The game has ended.
    Over(Outcome),
}

impl Turn {
    /// The player who chooses, if one does.
    #[inline]
    pub const fn side(self) -> Option<Side> {
        match self {
            Self::Max => Some(Side::Max),
            Self::Min => Some(Side::Min),
            Self::Chance | Self::Over(_) => None,
        }
    }

    /// The outcome, if the game has ended.
    #[inline]
    pub const fn outcome(self) -> Option<Outcome> {
        match self {
            Self::Over(outcome) => Some(outcome),
            _ => None,
        }
    }
}

impl From<Side> for Turn {
    #[inline]
    fn from(side: Side) -> Self {
        match side {
            Side::Max => Self::Max,
            Side::Min => Self::Min,
        }
    }
}
