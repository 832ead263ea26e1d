//! What the model checkers' formats share: numbered states, and the transitions between them.

use std::sync::Arc;

use mimav_core::Scalar;
use mimav_core::text::excerpt;
use mimav_core::work::{Meter, SizeLimit};
use rustc_hash::FxHashMap;

use super::contents::{Contents, Labels, Request};
use super::error::{LineFault, ReadError};
use super::numbers::{digit_allowance, number};
use crate::chain::weights;
use crate::error::ChainError;
use crate::process::{MoveList, Row};

/// States that no line mentions still cost memory, so a small file cannot claim many.
const MOST_UNMENTIONED: u64 = 1 << 20;

/// The most states that a text may claim. To mention one takes at least two bytes.
pub(super) fn state_limit(text: &str) -> SizeLimit {
    let most = (MOST_UNMENTIONED + text.len() as u64 / 2).min(i32::MAX as u64);
    SizeLimit::new(most, "states in a file of this size")
}

pub(super) struct Transitions<'a, S> {
    pub(super) moves: MoveList<S>,
    pub(super) labels: Labels,
    /// The number of states, if the header gives it.
    pub(super) declared: Option<u64>,
    pub(super) digits: Meter,
    /// One more than the greatest state so far.
    seen: u64,
    limit: SizeLimit,
    /// Each action's name, and the last state that had it.
    actions: FxHashMap<&'a str, (Arc<str>, Option<u32>)>,
    /// The names of the choices that have no action.
    numbers: Vec<Arc<str>>,
}

impl<'a, S: Scalar> Transitions<'a, S> {
    pub(super) fn new(text: &str) -> Self {
        Self {
            moves: MoveList::new(),
            labels: Labels::new(),
            declared: None,
            digits: digit_allowance(text),
            seen: 0,
            limit: state_limit(text),
            actions: FxHashMap::default(),
            numbers: Vec::new(),
        }
    }

    /// Begins a state's choice with this index. It goes by its action, or else by that index, and by
    /// both if the state has had the action before.
    pub(super) fn choice(&mut self, state: u32, index: usize, action: Option<&'a str>) -> Row {
        let name = if let Some(action) = action {
            let (name, last) = self.actions.entry(action).or_insert_with(|| (action.into(), None));
            if last.replace(state) == Some(state) {
                format!("{action} ({index})").into()
            } else {
                name.clone()
            }
        } else {
            self.numbers.extend((self.numbers.len()..=index).map(|index| index.to_string().into()));
            self.numbers[index].clone()
        };
        Row::Intervention(self.moves.list(state, name, 0))
    }

    pub(super) fn declare(&mut self, count: &str) -> Result<(), LineFault> {
        let states = whole(count, "the number of states")?;
        self.declared = Some(states);
        Ok(self.limit.check(states)?)
    }

    pub(super) fn state(&mut self, text: &str) -> Result<u32, LineFault> {
        let state = known_state(text, self.declared.unwrap_or(u64::MAX))?;
        self.seen = self.seen.max(state + 1);
        self.limit.check(self.seen)?;
        Ok(state as u32)
    }

    pub(super) fn add(&mut self, row: Row, to: &str, probability: &str) -> Result<(), LineFault> {
        if probability.trim_start().starts_with('[') {
            return Err(LineFault::Unsupported("a model with interval probabilities".into()));
        }
        let (to, weight) = (self.state(to)?, number::<S>(probability, &self.digits)?);
        if weight < S::zero() {
            return Err(LineFault::syntax("a probability that is not negative", probability));
        }
        self.moves.push(row, to, weight);
        Ok(())
    }

    /// Checks every row now, since a target would hide its own from later checks.
    pub(super) fn finish(
        self,
        request: &Request,
        bad_sum: fn(usize, String) -> ReadError,
    ) -> Result<Contents<S>, ReadError> {
        let moves = self.moves.finish(self.declared.unwrap_or(self.seen) as usize)?;
        let (arcs, bits) = (&moves.arcs, Meter::new(weights::ALL_NODES));
        for row in (0..arcs.len()).filter(|&row| !arcs.span(row).is_empty()) {
            let too_long = |cause| ChainError::WeightsTooLong(moves.node(row).to_string(), cause);
            let sum = weights::total(&arcs.weights[arcs.span(row)], &bits).map_err(too_long)?;
            if !weights::is_one(&sum, request.row_tolerance()) {
                return Err(bad_sum(moves.node(row), weights::show_sum(&sum)));
            }
        }
        Ok(Contents { labels: self.labels, ..Contents::new(moves, Vec::new()) })
    }
}

pub(super) fn whole(text: &str, expected: &'static str) -> Result<u64, LineFault> {
    text.parse().map_err(|_| LineFault::syntax(expected, text))
}

/// The number of one of `states` states.
pub(super) fn known_state(text: &str, states: u64) -> Result<u64, LineFault> {
    let state = whole(text, "a state's number")?;
    if state < states { Ok(state) } else { Err(LineFault::NoSuchState(state, states)) }
}

/// Compares a count with the header's, if that has one.
pub(super) fn check_count(
    what: &'static str,
    declared: Option<u64>,
    found: usize,
) -> Result<(), ReadError> {
    match (declared, found as u64) {
        (Some(declared), found) if declared != found => {
            Err(ReadError::Count { what, declared, found })
        }
        _ => Ok(()),
    }
}

/// Whether a type of model has choices. Any but a DTMC or an MDP is refused by name.
pub(super) fn has_choices(kind: &str) -> Result<bool, LineFault> {
    Err(LineFault::Unsupported(match kind.trim().to_ascii_uppercase().as_str() {
        "DTMC" => return Ok(false),
        "MDP" => return Ok(true),
        "CTMC" => "a continuous-time chain (CTMC)".to_owned(),
        "IDTMC" | "IMDP" => "a model with interval probabilities".to_owned(),
        _ => format!("a model of type `{}`", excerpt(kind.trim())),
    }))
}
