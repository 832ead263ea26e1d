//! How many moves keep a win.

use std::fmt;
use std::sync::Arc;

use mimav_core::BadSetting;

use super::branching::branching_factor;
use super::error::ModelError;

/// The distribution of the number of winning moves at a won node of a uniform tree.
#[derive(Clone, Debug, PartialEq)]
pub struct WinningMoves {
    branching: u32,
    /// The numbers that occur, ascending, with their probabilities.
    chances: Arc<[(u32, f64)]>,
}

impl WinningMoves {
    /// Nau's critical nodes: exactly `winning` of the moves win.
    ///
    /// # Errors
    /// Unless `branching` is from 2 to 65,536, and `winning` from 1 to that.
    pub fn fixed(branching: u32, winning: u32) -> Result<Self, ModelError> {
        let branching = branching_factor(branching)?;
        let fits = (1..=branching).contains(&winning);
        BadSetting::unless(
            fits,
            "the number of winning moves",
            winning,
            "from 1 to the branching factor",
        )?;
        Ok(Self { branching, chances: [(winning, 1.0)].into() })
    }

    /// The clustered values of Beal and of Bratko and Gams, in our reading: with probability
    /// `clustering` (f) every move wins, and otherwise only one.
    ///
    /// # Errors
    /// Unless `branching` is from 2 to 65,536, and `clustering` a probability.
    pub fn clustered(branching: u32, clustering: f64) -> Result<Self, ModelError> {
        let branching = branching_factor(branching)?;
        let all = BadSetting::probability("the clustering", clustering)?;
        Ok(Self { branching, chances: [(1, 1.0 - all), (branching, all)].into() })
    }

    /// Schrüfer's trees, in our reading: `probabilities` are those of 1, 2, … winning moves, and
    /// their number is the branching factor.
    ///
    /// # Errors
    /// Unless there are 2 to 65,536 probabilities, which add up to 1 within 10⁻⁶.
    pub fn drawn(probabilities: &[f64]) -> Result<Self, ModelError> {
        let branching = branching_factor(probabilities.len().try_into().unwrap_or(u32::MAX))?;
        let checked =
            probabilities.iter().map(|&p| BadSetting::probability("a probability of the list", p));
        let total = checked.sum::<Result<f64, _>>()?;
        BadSetting::unless(
            (total - 1.0).abs() <= 1e-6,
            "the sum of the probabilities",
            total,
            "1",
        )?;
        let chances = (1..).zip(probabilities).filter(|&(_, &p)| p > 0.0);
        Ok(Self { branching, chances: chances.map(|(m, p)| (m, p / total)).collect() })
    }

    /// The number of moves at every node (b).
    pub fn branching(&self) -> u32 {
        self.branching
    }

    /// The numbers of winning moves (m), each with its probability (p_m). Those left out have none.
    pub fn probabilities(&self) -> impl Iterator<Item = (u32, f64)> {
        self.chances.iter().copied()
    }

    /// The number of winning moves for a `uniform` number in [0, 1).
    #[inline]
    pub(super) fn draw(&self, mut uniform: f64) -> u32 {
        let mut drawn = 1;
        for (winning, probability) in self.probabilities() {
            drawn = winning;
            uniform -= probability;
            if uniform < 0.0 {
                break;
            }
        }
        drawn
    }
}

impl fmt::Display for WinningMoves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} moves", self.branching)?;
        self.probabilities().try_for_each(|(m, probability)| write!(f, ", p{m} = {probability}"))
    }
}
