//! Probabilities, distributions and influences.

use mimav_core::stored::{FormatVersion, Text};
use mimav_core::{Rational, Scalar, Wide};
use mimav_tree::NodeId;
use serde::{Deserialize, Serialize};

use super::{require, require_distinct, stored_as};
use crate::numbers::Form;
use crate::sample::WideEstimate;
use crate::{Distribution, Influences, Number, Probability};

/// No tree leads to a greater exponent, and sums of such exponents cannot overflow.
const GREATEST_EXPONENT: u64 = 1 << 44;
/// How far floating probabilities may add up from 1.
const TOLERANCE: f64 = 1e-9;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Number", rename_all = "snake_case", deny_unknown_fields)]
enum StoredNumber {
    Exact(Text<Rational>),
    /// `mantissa` · 2^`exponent`.
    Float {
        mantissa: Text<f64>,
        exponent: i64,
    },
    /// An estimate and the ends of its interval, each as a mantissa and an exponent.
    Sampled {
        value: (Text<f64>, i64),
        low: (Text<f64>, i64),
        high: (Text<f64>, i64),
    },
}

stored_as!(for Number, StoredNumber, store_number, load_number);

fn store_number(number: &Number) -> StoredNumber {
    match &number.0 {
        Form::Exact(number) => StoredNumber::Exact(Text(Rational::clone(number))),
        Form::Float(number) => {
            let (mantissa, exponent) = store_wide(*number);
            StoredNumber::Float { mantissa, exponent }
        }
        Form::Sampled(interval) => {
            let [value, low, high] = [interval.value, interval.low, interval.high].map(store_wide);
            StoredNumber::Sampled { value, low, high }
        }
    }
}

fn store_wide(number: Wide) -> (Text<f64>, i64) {
    let fits = number.as_f64().is_normal();
    let (mantissa, exponent) = if fits { (number.as_f64(), 0) } else { number.parts() };
    (Text(mantissa), exponent)
}

fn load_number(stored: StoredNumber) -> Result<Number, &'static str> {
    match stored {
        StoredNumber::Exact(Text(number)) => Ok(Number::from_exact(number)),
        StoredNumber::Float { mantissa, exponent } => {
            load_wide((mantissa, exponent)).map(Number::from_wide)
        }
        StoredNumber::Sampled { value, low, high } => {
            let (value, low, high) = (load_wide(value)?, load_wide(low)?, load_wide(high)?);
            require(low <= value && value <= high, "an estimate lies outside its interval")?;
            Ok(Number::sampled(WideEstimate { value, low, high }))
        }
    }
}

fn load_wide((mantissa, exponent): (Text<f64>, i64)) -> Result<Wide, &'static str> {
    require(exponent.unsigned_abs() <= GREATEST_EXPONENT, "the exponent is too large")?;
    Ok(Wide::new(mantissa.0, exponent))
}

fn require_chances<'a>(chances: impl IntoIterator<Item = &'a Number>) -> Result<(), &'static str> {
    let mut sum = 0.0;
    for chance in chances {
        require(chance.wide() >= Wide::ZERO, "a probability is negative")?;
        sum += chance.as_f64();
    }
    require((sum - 1.0).abs() <= TOLERANCE, "the probabilities do not add up to 1")
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Probability", deny_unknown_fields)]
struct StoredProbability {
    version: FormatVersion,
    success: Number,
    error: Number,
}

stored_as!(
    for Probability,
    StoredProbability,
    |Probability { success, error }| StoredProbability {
        version: FormatVersion,
        success: success.clone(),
        error: error.clone()
    },
    load_probability
);

fn load_probability(
    StoredProbability { success, error, .. }: StoredProbability,
) -> Result<Probability, &'static str> {
    // The two sides of a bound are rounded apart, by more on a larger tree.
    let (sum, least) = (success.as_f64() + error.as_f64(), success.wide().min(error.wide()));
    match success.exact().zip(error.exact()) {
        Some((a, b)) => {
            require(a.denom() == b.denom() && a.numer() + b.numer() == *a.denom(), NOT_ONE)?;
        }
        None => require((sum - 1.0).abs() <= 1e-3, NOT_ONE)?,
    }
    require(
        least >= Wide::ZERO && success.wide().max(error.wide()) <= Wide::ONE,
        "a probability is not between 0 and 1",
    )?;
    Ok(Probability { success, error })
}

const NOT_ONE: &str = "success and error do not add up to 1";

#[derive(Serialize, Deserialize)]
#[serde(rename = "Distribution", deny_unknown_fields, bound = "")]
struct StoredDistribution<S: Scalar> {
    version: FormatVersion,
    outcomes: Vec<(Text<S>, Number)>,
}

stored_as!(
    <S> for Distribution<S>,
    StoredDistribution<S>,
    |distribution| {
        let outcomes = distribution.outcomes.iter().cloned().map(|(value, p)| (Text(value), p));
        StoredDistribution { version: FormatVersion, outcomes: outcomes.collect() }
    },
    |stored| {
        let outcomes: Vec<_> = stored.outcomes.into_iter().map(|(value, p)| (value.0, p)).collect();
        require(outcomes.is_sorted_by(|a, b| b.0.exceeds(&a.0)), "the values do not rise")?;
        require(outcomes.iter().all(|(_, p)| !p.is_zero()), "a probability is 0")?;
        require_chances(outcomes.iter().map(|(_, p)| p))?;
        Ok(Distribution { outcomes })
    }
);

#[derive(Serialize, Deserialize)]
#[serde(rename = "Influences", deny_unknown_fields)]
struct StoredInfluences {
    version: FormatVersion,
    ranked: Vec<(NodeId, Number)>,
}

stored_as!(
    for Influences,
    StoredInfluences,
    |influences| StoredInfluences { version: FormatVersion, ranked: influences.ranked.clone() },
    |StoredInfluences { ranked, .. }| {
        let is_influence = |x: &Number| !x.is_zero() && x.as_f64().abs() <= 1.0 + TOLERANCE;
        require(ranked.iter().all(|(_, x)| is_influence(x)), "an influence is 0 or beyond ±1")?;
        require(ranked.is_sorted_by(|a, b| a.1 >= b.1), "the influences are not ranked")?;
        require_distinct(ranked.iter().map(|entry| entry.0))?;
        Ok(Influences { ranked })
    }
);
