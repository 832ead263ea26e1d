//! A searcher's settings as text.

use std::fmt::{Debug, Write};

use mimav_core::Limits;

/// The text of [`Player::parameters`](crate::Player::parameters). It is stored with results, so a
/// setting at its default is left out: a new setting then changes no old text.
pub(crate) struct Parameters(String);

impl Parameters {
    pub(crate) fn new(searcher: &str, evaluator: String, limits: &Limits) -> Self {
        let evaluator = Some(evaluator).filter(|text| !text.is_empty());
        Self(searcher.to_owned())
            .with("evaluator", evaluator)
            .with("depth", limits.depth)
            .with("nodes", limits.nodes)
            .with("evaluations", limits.evaluations)
            .with("seconds", limits.time.map(|time| time.as_secs_f64()))
    }

    pub(crate) fn with(mut self, name: &str, value: Option<impl Debug>) -> Self {
        if let Some(value) = value {
            let _ = write!(self.0, ", {name} {value:?}");
        }
        self
    }

    pub(crate) fn unless<T: Debug + PartialEq>(self, name: &str, value: T, default: T) -> Self {
        self.with(name, (value != default).then_some(value))
    }

    pub(crate) fn text(self) -> String {
        self.0
    }
}
