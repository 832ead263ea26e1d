//! What the rows of a table, or the edges of an edge list, add up to.

use std::sync::Arc;

use mimav_core::Scalar;
use mimav_core::text::excerpt;
use rustc_hash::FxHashMap;

use super::columns::Columns;
use super::contents::{Contents, Rewards};
use super::error::{LineFault, ReadError};
use super::names::Names;
use super::numbers::{SheetNumbers, is_digits, is_missing};
use crate::process::{MoveList, Row};

pub(super) struct Entries<S> {
    pub(super) numbers: SheetNumbers,
    nodes: Names,
    actions: Names,
    action_names: Vec<Arc<str>>,
    moves: MoveList<S>,
    /// The index of each node's action, and whether its price was stated.
    listed: FxHashMap<(u32, u32), (u32, bool)>,
    payoffs: Vec<Option<S>>,
    /// For each node, whether some arc leads from it to another.
    leaves: Vec<bool>,
    has_weights: bool,
}

impl<S: Scalar> Entries<S> {
    pub(super) fn new(text: &str) -> Self {
        Self {
            numbers: SheetNumbers::new(text),
            nodes: Names::for_text(text),
            actions: Names::default(),
            action_names: Vec::new(),
            moves: MoveList::new(),
            listed: FxHashMap::default(),
            payoffs: Vec::new(),
            leaves: Vec::new(),
            has_weights: false,
        }
    }

    /// Adds the row whose cells `cell` gives, where `raw` is its text.
    pub(super) fn add<'a>(
        &mut self,
        columns: &Columns,
        cell: impl Fn(usize) -> &'a str,
        raw: impl Fn() -> &'a str,
    ) -> Result<(), LineFault> {
        let text = |column: Option<usize>| column.map_or("", &cell);
        let filled = |column: Option<usize>| Some(text(column)).filter(|cell| !is_missing(cell));
        let lacks = |what| Err(LineFault::syntax(what, raw()));
        let (from, to, weight) =
            (text(columns.from), text(columns.to), filled(columns.probability));
        if from.is_empty() {
            return lacks("a node under `from`");
        }
        let node = self.node(from, true);
        let mut read = |column| filled(column).map(|cell| self.numbers.read::<S>(cell)).transpose();
        let (reward, payoff) =
            (read(columns.reward)?.filter(|r| !r.is_zero()), read(columns.payoff)?);
        if to.is_empty() || is_missing(to) && weight.is_none() {
            return match payoff
                .map_or_else(|| read(columns.shared_payoff), |payoff| Ok(Some(payoff)))?
            {
                _ if reward.is_some() => lacks("a node under `to`, or a sink's pay under `payoff`"),
                _ if filled(columns.action).is_some() => {
                    lacks("a node under `to`, since the row has an action")
                }
                Some(payoff) => self.pay(node, payoff),
                None if weight.is_some() => lacks("a node under `to`, or a payoff"),
                None => Ok(()),
            };
        } else if weight.is_none() && columns.probability.is_some() {
            return lacks("a probability, since the row has a node under `to`");
        }
        self.has_weights |= weight.is_some();
        let (weight, target) =
            (read(columns.probability)?.unwrap_or_else(S::one), self.node(to, false));
        match payoff {
            Some(payoff) if target == node => self.pay(node, payoff)?,
            // Filling a table's blanks with zeros does not give its nodes payoffs.
            Some(payoff) if !payoff.is_zero() => {
                return lacks("a payoff only in a row without `to`");
            }
            _ => {}
        }
        if target != node && !weight.is_zero() {
            self.leaves[node as usize] = true;
            self.check_sink(node)?;
        }
        let row = self.row(node, text(columns.action), filled(columns.price))?;
        self.moves.push(row, target, weight);
        reward.into_iter().for_each(|reward| self.moves.reward(reward));
        Ok(())
    }

    /// pandas writes the whole numbers of a column that has blanks as `2.0`. That is node `2`, and
    /// goes by the spelling under `from`.
    fn node(&mut self, name: &str, is_source: bool) -> u32 {
        let whole = name.strip_suffix(".0").or(name.strip_suffix(",0"));
        let whole = whole.filter(|whole| is_digits(whole.strip_prefix('-').unwrap_or(whole)));
        let node = self.nodes.number(whole.unwrap_or(name));
        if node as usize == self.payoffs.len() {
            self.payoffs.push(None);
            self.leaves.push(false);
        }
        if whole.is_some() && is_source {
            name.clone_into(&mut self.nodes.list[node as usize]);
        }
        node
    }

    fn pay(&mut self, node: u32, payoff: S) -> Result<(), LineFault> {
        match self.payoffs[node as usize].replace(payoff.clone()) {
            Some(known) if !known.equals(&payoff) => Err(self.conflict(node, "another payoff")),
            _ => self.check_sink(node),
        }
    }

    fn check_sink(&self, node: u32) -> Result<(), LineFault> {
        match self.leaves[node as usize] && self.payoffs[node as usize].is_some() {
            true => Err(self.conflict(node, "arcs to other nodes")),
            false => Ok(()),
        }
    }

    fn conflict(&self, node: u32, what: &'static str) -> LineFault {
        LineFault::Conflict(excerpt(&self.nodes.list[node as usize]), what)
    }

    /// The move that an arc belongs to. One row of an action may state the price for all.
    fn row(&mut self, node: u32, action: &str, price: Option<&str>) -> Result<Row, LineFault> {
        let units = |cell| {
            let units = self.numbers.read::<f64>(cell).ok();
            let units = units.filter(|&units| f64::from(units as u32) == units);
            units
                .map(|units| units as u32)
                .ok_or_else(|| LineFault::syntax("a price in whole units", cell))
        };
        let price = price.map(units).transpose()?;
        if action.is_empty() || is_missing(action) && price.unwrap_or(0) == 0 {
            return match price {
                Some(price @ 1..) => Err(LineFault::syntax(
                    "a price only in a row with an action",
                    &price.to_string(),
                )),
                _ => Ok(Row::Drift(node)),
            };
        }
        let name = self.actions.number(action);
        if name as usize == self.action_names.len() {
            self.action_names.push(action.into());
        }
        let (index, is_stated) = self.listed.entry((node, name)).or_insert_with(|| {
            (self.moves.list(node, self.action_names[name as usize].clone(), 1), false)
        });
        if let Some(price) = price {
            let known =
                std::mem::replace(&mut self.moves.interventions[*index as usize].price, price);
            if std::mem::replace(is_stated, true) && known != price {
                return Err(LineFault::syntax(
                    "the price that the action's earlier rows have",
                    &price.to_string(),
                ));
            }
        }
        Ok(Row::Intervention(*index))
    }

    /// The contents, and the numbers that went into them.
    pub(super) fn finish(self, rewards: Rewards) -> Result<(Contents<S>, SheetNumbers), ReadError> {
        let contents = Contents::new(self.moves.finish(self.payoffs.len())?, self.nodes.list);
        let (payoffs, is_unweighted) = (self.payoffs, !self.has_weights);
        Ok((Contents { payoffs, rewards, is_unweighted, ..contents }, self.numbers))
    }
}
