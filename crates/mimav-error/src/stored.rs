//! The stored forms of results, which are checked as they are read.

use dashu_int::IBig;
use mimav_tree::stored::{FormatVersion, Text};
use mimav_tree::{NodeId, Rational, Scalar, Side};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::integer::{fraction, over_one_denominator};
use crate::numbers::{Form, LONGEST_EXACT, Wide};
use crate::polynomial::Dense;
use crate::{
    Attack, Distribution, Influences, Number, Order, Polynomial, Probability, Proofs, Series,
};

/// No tree leads to a greater exponent, and sums of such exponents cannot overflow.
const GREATEST_EXPONENT: u64 = 1 << 44;
/// How far floating probabilities may add up from 1.
const TOLERANCE: f64 = 1e-9;

/// Stores a type through another, by a function each way. The way back may give a complaint.
macro_rules! stored_as {
    ($result:ident $(<$scalar:ident>)?, $stored:ty, $store:expr, $load:expr) => {
        impl$(<$scalar: Scalar>)? Serialize for $result$(<$scalar>)? {
            fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
                let store: fn(&Self) -> $stored = $store;
                store(self).serialize(serializer)
            }
        }

        impl<'de $(, $scalar: Scalar)?> Deserialize<'de> for $result$(<$scalar>)? {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let load: fn($stored) -> Result<Self, &'static str> = $load;
                load(Deserialize::deserialize(deserializer)?).map_err(D::Error::custom)
            }
        }
    };
}

fn require(holds: bool, complaint: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(complaint) }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Number", rename_all = "snake_case", deny_unknown_fields)]
enum StoredNumber {
    Exact(String),
    /// `mantissa` · 2^`exponent`.
    Float {
        mantissa: Text<f64>,
        exponent: i64,
    },
}

stored_as!(Number, StoredNumber, store_number, load_number);

fn store_number(number: &Number) -> StoredNumber {
    match &number.0 {
        Form::Exact(number) => StoredNumber::Exact(number.to_string()),
        Form::Float(number) => {
            let fits = number.as_f64().is_normal();
            let (mantissa, exponent) = if fits { (number.as_f64(), 0) } else { number.parts() };
            StoredNumber::Float { mantissa: Text(mantissa), exponent }
        }
    }
}

fn load_number(stored: StoredNumber) -> Result<Number, &'static str> {
    match stored {
        StoredNumber::Exact(text) => long_fraction(&text).map(Number::from_exact),
        StoredNumber::Float { mantissa, exponent } => {
            require(exponent.unsigned_abs() <= GREATEST_EXPONENT, "the exponent is too large")?;
            Ok(Number::from_wide(Wide::new(mantissa.0, exponent)))
        }
    }
}

/// Exact results can be longer than [`Scalar::parse`] allows.
fn long_fraction(text: &str) -> Result<Rational, &'static str> {
    require(text.len() as u64 <= LONGEST_EXACT, "a fraction is too long")?;
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    match (above.parse::<IBig>(), below.parse::<IBig>()) {
        (Ok(above), Ok(below)) if below > IBig::ZERO => Ok(fraction(&above, &below)),
        _ => Err("an exact number must be an integer or a fraction, such as 7/8"),
    }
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
    Probability,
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
    Distribution<S>,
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
    Influences,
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

fn require_distinct(leaves: impl Iterator<Item = NodeId>) -> Result<(), &'static str> {
    let mut leaves: Vec<_> = leaves.collect();
    leaves.sort_unstable();
    require(leaves.is_sorted_by(|a, b| a < b), "a leaf occurs twice")
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Attack", deny_unknown_fields, bound = "")]
struct StoredAttack<S: Scalar> {
    version: FormatVersion,
    changes: Vec<(NodeId, Text<S>)>,
}

stored_as!(
    Attack<S>,
    StoredAttack<S>,
    |attack| {
        let changes = attack.changes.iter().map(|(leaf, value)| (*leaf, Text(value.clone())));
        StoredAttack { version: FormatVersion, changes: changes.collect() }
    },
    |StoredAttack { changes, .. }| {
        require(changes.is_sorted_by(|a, b| a.0 < b.0), "the leaves do not rise")?;
        Ok(Attack { changes: changes.into_iter().map(|(leaf, value)| (leaf, value.0)).collect() })
    }
);

#[derive(Serialize, Deserialize)]
#[serde(rename = "Proofs", deny_unknown_fields)]
struct StoredProofs {
    version: FormatVersion,
    side: Option<Side>,
    leaf_sets: Vec<Vec<NodeId>>,
    most: Order,
}

stored_as!(
    Proofs,
    StoredProofs,
    |proofs| {
        let Proofs { side, leaf_sets, most } = proofs.clone();
        StoredProofs { version: FormatVersion, side, leaf_sets, most }
    },
    |StoredProofs { side, leaf_sets, most, .. }| {
        let is_set = |leaves: &Vec<NodeId>| !leaves.is_empty() && leaves.is_sorted();
        require(leaf_sets.iter().all(is_set), "a proof's leaves are missing or do not rise")?;
        require_distinct(leaf_sets.iter().flatten().copied())?;
        let room = most.finite().unwrap_or(0) as usize;
        require(leaf_sets.len() <= room, "there are more proofs than `most` allows")?;
        Ok(Proofs { side, leaf_sets, most })
    }
);

#[derive(Serialize, Deserialize)]
#[serde(rename = "Polynomial", deny_unknown_fields)]
struct StoredPolynomial {
    version: FormatVersion,
    coefficients: Vec<String>,
}

stored_as!(
    Polynomial,
    StoredPolynomial,
    |polynomial| {
        let coefficients = polynomial.coefficients().map(|c| c.to_string()).collect();
        StoredPolynomial { version: FormatVersion, coefficients }
    },
    |stored| {
        let over_one = over_one_denominator(&long_fractions(&stored.coefficients)?);
        let (numerators, denominator) = over_one.map_err(|_| "the denominators are too long")?;
        Ok(Polynomial::new(Dense::new(numerators), denominator))
    }
);

#[derive(Serialize, Deserialize)]
#[serde(rename = "Series", deny_unknown_fields)]
struct StoredSeries {
    version: FormatVersion,
    coefficients: Vec<String>,
    complete: bool,
}

stored_as!(
    Series,
    StoredSeries,
    |series| {
        let coefficients = series.coefficients().iter().map(Rational::to_string).collect();
        StoredSeries { version: FormatVersion, coefficients, complete: series.is_complete() }
    },
    |StoredSeries { coefficients, complete, .. }| {
        Ok(Series::new(long_fractions(&coefficients)?, (!complete).then_some(coefficients.len())))
    }
);

fn long_fractions(texts: &[String]) -> Result<Vec<Rational>, &'static str> {
    texts.iter().map(|text| long_fraction(text)).collect()
}
