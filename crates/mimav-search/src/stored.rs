//! The stored forms of results. Moves are stored as the game's move type stores itself.

use mimav_core::stored::{FormatVersion, Text};
use mimav_core::{Outcome, Rational, Score};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::common::ScoreRange;
use crate::conspiracy::ConspiracyResult;
use crate::guided::Calibration;
use crate::solver::Solution;
use crate::{GameRecord, MAX_DEPTH, SearchResult};

/// A value type with the form in which it is stored.
trait Storable: Clone {
    type Form: Serialize + DeserializeOwned;

    fn into_form(self) -> Self::Form;
    fn from_form(form: Self::Form) -> Self;
}

impl Storable for Score {
    type Form = Self;

    fn into_form(self) -> Self {
        self
    }

    fn from_form(form: Self) -> Self {
        form
    }
}

macro_rules! stored_as_text {
    ($($scalar:ty),*) => {$(
        impl Storable for $scalar {
            type Form = Text<Self>;

            fn into_form(self) -> Text<Self> {
                Text(self)
            }

            fn from_form(form: Text<Self>) -> Self {
                form.0
            }
        }
    )*};
}

stored_as_text!(f64, Rational);

#[derive(Serialize, Deserialize)]
#[serde(rename = "SearchResult", deny_unknown_fields)]
struct StoredSearch<L, F> {
    version: FormatVersion,
    value: F,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_exact: bool,
    line: L,
    depth: u32,
    nodes: u64,
    leaves: u64,
}

impl<M: Serialize, V: Storable> Serialize for SearchResult<M, V> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        let Self { is_exact, ref line, depth, nodes, leaves, .. } = *self;
        let value = self.value.clone().into_form();
        StoredSearch { version: FormatVersion, value, is_exact, line, depth, nodes, leaves }
            .serialize(serializer)
    }
}

impl<'de, M: Deserialize<'de>, V: Storable> Deserialize<'de> for SearchResult<M, V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredSearch { value, is_exact, line, depth, nodes, leaves, .. } =
            StoredSearch::deserialize(deserializer)?;
        if depth > MAX_DEPTH {
            return Err(D::Error::custom(format_args!("no search reaches depth {depth}")));
        }
        if leaves > nodes {
            return Err(D::Error::custom(format_args!(
                "{nodes} nodes cannot hold {leaves} leaves"
            )));
        }
        Ok(Self { value: V::from_form(value), is_exact, line, depth, nodes, leaves })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "ConspiracyResult", deny_unknown_fields)]
struct StoredConspiracy<R> {
    version: FormatVersion,
    search: R,
    conspiracy_number: Option<u32>,
    evaluations: u64,
}

impl<M: Serialize, V: Storable> Serialize for ConspiracyResult<M, V> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        let Self { ref search, conspiracy_number, evaluations } = *self;
        StoredConspiracy { version: FormatVersion, search, conspiracy_number, evaluations }
            .serialize(serializer)
    }
}

impl<'de, M: Deserialize<'de>, V: Storable> Deserialize<'de> for ConspiracyResult<M, V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredConspiracy { search, conspiracy_number, evaluations, .. } =
            StoredConspiracy::deserialize(deserializer)?;
        Ok(Self { search, conspiracy_number, evaluations })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Solution", deny_unknown_fields)]
struct StoredSolution<L> {
    version: FormatVersion,
    solved: bool,
    low: Score,
    high: Score,
    line: L,
    nodes: u64,
}

impl<M: Serialize> Serialize for Solution<M> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        let Self { range: ScoreRange { low, high }, solved, ref line, nodes } = *self;
        StoredSolution { version: FormatVersion, solved, low, high, line, nodes }
            .serialize(serializer)
    }
}

impl<'de, M: Deserialize<'de>> Deserialize<'de> for Solution<M> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredSolution { solved, low, high, line, nodes, .. } =
            StoredSolution::<Vec<M>>::deserialize(deserializer)?;
        if low > high || solved && low != high {
            Err(D::Error::custom("`low` must not exceed `high`, and must equal it once solved"))
        } else if solved && low.plies_to_win().is_some_and(|plies| plies as usize != line.len()) {
            Err(D::Error::custom("the line of a win must be as long as its distance"))
        } else {
            Ok(Self { range: ScoreRange { low, high }, solved, line, nodes })
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "GameRecord", deny_unknown_fields)]
struct StoredGame<L> {
    version: FormatVersion,
    moves: L,
    outcome: Option<Outcome>,
}

impl<M: Serialize> Serialize for GameRecord<M> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        StoredGame { version: FormatVersion, moves: &self.moves, outcome: self.outcome }
            .serialize(serializer)
    }
}

impl<'de, M: Deserialize<'de>> Deserialize<'de> for GameRecord<M> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match StoredGame::deserialize(deserializer)? {
            StoredGame { outcome: Some(Outcome::Payoff(points)), .. } if !points.is_finite() => {
                Err(D::Error::custom(format_args!("no game pays {points}")))
            }
            StoredGame { moves, outcome, .. } => Ok(Self { moves, outcome }),
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Calibration", deny_unknown_fields)]
struct StoredCalibration {
    version: FormatVersion,
    spread: Text<f64>,
    tempo: [Text<f64>; 2],
    samples: u32,
}

impl Serialize for Calibration {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        let (spread, tempo, samples) = (Text(self.spread), self.tempo.map(Text), self.samples);
        StoredCalibration { version: FormatVersion, spread, tempo, samples }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Calibration {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredCalibration { spread, tempo, samples, .. } =
            StoredCalibration::deserialize(deserializer)?;
        Self { spread: spread.0, tempo: tempo.map(|text| text.0), samples }
            .checked()
            .map_err(D::Error::custom)
    }
}
