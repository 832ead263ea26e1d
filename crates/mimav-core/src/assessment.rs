//! All that one call of an evaluator can say of a position.

use crate::{GameError, Score, Value};

/// An estimate, with how uncertain it is and which moves look good, if the evaluator knows.
/// A plain number converts into one.
///
/// ```
/// use mimav_core::Assessment;
///
/// let assessment = Assessment::new(0.3).uncertainty(0.1).priors([0.7, 0.2, 0.1]);
/// assert!(assessment.check().is_ok());
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
#[non_exhaustive]
pub struct Assessment {
    /// The estimate, from Max's view.
    pub value: f64,
    /// The typical size of the estimate's error, in the same unit.
    pub uncertainty: Option<f64>,
    /// How likely each move is to be the best, in the order of [`moves`](crate::Game::moves).
    /// They need not add up to 1. Where chance moves they are ignored.
    pub priors: Option<Vec<f64>>,
}

impl Assessment {
    /// An estimate alone.
    #[inline]
    pub fn new(value: f64) -> Self {
        Self { value, uncertainty: None, priors: None }
    }

    /// The same with the typical size of its error.
    pub fn uncertainty(self, uncertainty: f64) -> Self {
        Self { uncertainty: Some(uncertainty), ..self }
    }

    /// The same with a prior for each legal move.
    pub fn priors(self, priors: impl IntoIterator<Item = impl Into<f64>>) -> Self {
        Self { priors: Some(priors.into_iter().map(Into::into).collect()), ..self }
    }

    /// Checks its numbers, as every search does that is given it.
    ///
    /// # Errors
    /// If the value is NaN, or the uncertainty or a prior is negative or not finite.
    #[inline]
    pub fn check(&self) -> Result<(), GameError> {
        if self.value.is_nan() {
            return Err(GameError::EstimateIsNan);
        }
        let check = |what, &value: &f64| match (0.0..f64::INFINITY).contains(&value) {
            true => Ok(()),
            false => Err(GameError::BadAssessment { what, value }),
        };
        self.uncertainty.iter().try_for_each(|value| check("an uncertainty", value))?;
        self.priors.iter().flatten().try_for_each(|value| check("a prior", value))
    }
}

impl From<f64> for Assessment {
    fn from(value: f64) -> Self {
        Self::new(value)
    }
}

impl From<f32> for Assessment {
    fn from(value: f32) -> Self {
        Self::new(value.into())
    }
}

impl From<Score> for Assessment {
    fn from(score: Score) -> Self {
        Self::new(score.as_f64())
    }
}
