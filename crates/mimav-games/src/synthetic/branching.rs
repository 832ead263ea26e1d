//! How a tree with independent leaves branches.

use std::fmt;

use mimav_core::BadSetting;
use mimav_core::roots::bisect;

use super::error::ModelError;

/// How many moves a node has, independently of all other nodes.
///
/// ```
/// use mimav_games::synthetic::Branching;
///
/// let w = 1.0 - Branching::constant(2)?.steady_win_probability();
/// assert!((w - (3.0 - 5f64.sqrt()) / 2.0).abs() < 1e-15);
/// # Ok::<(), mimav_games::synthetic::ModelError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Branching {
    law: Law,
    traps: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Law {
    Constant(u32),
    Geometric { mean: f64 },
}

/// Passes on a branching factor that is in range.
pub(super) fn branching_factor(moves: u32) -> Result<u32, BadSetting> {
    let fits = (2..=65_536).contains(&moves);
    BadSetting::unless(fits, "the branching factor", moves, "from 2 to 65536").map(|()| moves)
}

impl Branching {
    /// Every node has this many moves.
    ///
    /// # Errors
    /// Unless that is from 2 to 65,536.
    pub fn constant(moves: u32) -> Result<Self, ModelError> {
        Ok(Self { law: Law::Constant(branching_factor(moves)?), traps: 0.0 })
    }

    /// Michon's inert games, in our reading: the number of moves is geometric on 1, 2, ….
    ///
    /// # Errors
    /// Unless the mean is from 1 to 1,000, which keeps every node within the limit on moves.
    pub fn geometric(mean: f64) -> Result<Self, ModelError> {
        BadSetting::unless(
            (1.0..=1_000.0).contains(&mean),
            "the mean branching",
            mean,
            "from 1 to 1000",
        )?;
        Ok(Self { law: Law::Geometric { mean }, traps: 0.0 })
    }

    /// Pearl's traps, in our reading: with this probability (q) a node ends the game, lost for
    /// the player who would move there.
    ///
    /// # Errors
    /// If it is not a probability.
    pub fn traps(self, density: f64) -> Result<Self, ModelError> {
        Ok(Self { traps: BadSetting::probability("the trap density", density)?, ..self })
    }

    /// The probability that a node is a trap.
    pub fn trap_density(&self) -> f64 {
        self.traps
    }

    /// The generating function G of the number of moves: the probability that all the children of
    /// a node have a property, if each has it with probability `each`.
    pub fn all_children(&self, each: f64) -> f64 {
        match self.law {
            Law::Constant(moves) => libm::pow(each, moves.into()),
            Law::Geometric { mean } => each / (mean - (mean - 1.0) * each),
        }
    }

    /// The derivative G′ of [`all_children`](Self::all_children).
    pub fn all_children_slope(&self, each: f64) -> f64 {
        match self.law {
            Law::Constant(moves) => f64::from(moves) * libm::pow(each, (moves - 1).into()),
            Law::Geometric { mean } => mean / (mean - (mean - 1.0) * each).powi(2),
        }
    }

    /// The probability t that a node is won for its mover which is the same on every level:
    /// t = (1 − q)(1 − G(t)).
    pub fn steady_win_probability(&self) -> f64 {
        bisect(0.0, 1.0, |won| (1.0 - self.traps) * (1.0 - self.all_children(won)) > won)
    }

    pub(super) fn is_uniform(&self) -> bool {
        matches!(self.law, Law::Constant(_)) && self.traps == 0.0
    }

    pub(super) fn mean(&self) -> f64 {
        match self.law {
            Law::Constant(moves) => moves.into(),
            Law::Geometric { mean } => mean,
        }
    }

    /// The number of moves for a `uniform` number in [0, 1); 0 is a trap.
    #[inline]
    pub(super) fn draw(&self, uniform: f64) -> u32 {
        match self.law {
            _ if uniform < self.traps => 0,
            Law::Constant(moves) => moves,
            Law::Geometric { mean } => {
                let tail = (1.0 - uniform) / (1.0 - self.traps);
                1 + (libm::log(tail) / libm::log1p(-1.0 / mean)) as u32
            }
        }
    }
}

impl fmt::Display for Branching {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.law {
            Law::Constant(moves) => write!(f, "{moves} moves")?,
            Law::Geometric { mean } => write!(f, "{mean} moves on average")?,
        }
        if self.traps > 0.0 { write!(f, ", traps {}", self.traps) } else { Ok(()) }
    }
}
