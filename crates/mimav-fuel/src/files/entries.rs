//! What the rows of a table, or the edges of an edge list, add up to.

use std::sync::Arc;

use mimav_core::Scalar;
use rustc_hash::FxHashMap;

use super::columns::Columns;
use super::contents::{Contents, Rewards};
use super::error::{LineFault, ReadError};
use super::names::Names;
use super::numbers::{SheetNumbers, is_missing};
use super::spelling::{ONE_SPELLING, doubtful, merge_whole_floats, without_zero};
use crate::process::{MoveList, Row};

const PAYOFF_ON_ARC: &str = "a payoff only in a row without `to`";

pub(super) struct Entries<'a, S> {
    text: &'a str,
    numbers: SheetNumbers<'a>,
    nodes: Names,
    /// Whether each node stands under `from`.
    is_source: Vec<bool>,
    actions: Names,
    action_names: Vec<Arc<str>>,
    moves: MoveList<S>,
    /// The index of each node's action, and whether its price was stated.
    listed: FxHashMap<(u32, u32), (u32, bool)>,
    /// The nodes that were given a payoff, with that and the row.
    sinks: Vec<(u32, S, &'a str)>,
    /// The same for arcs such as `2` to `2.0`, which are loops if their ends turn out to be one node.
    paid_arcs: Vec<(u32, S, &'a str)>,
    has_weights: bool,
}

impl<'a, S: Scalar> Entries<'a, S> {
    pub(super) fn new(text: &'a str) -> Self {
        Self {
            text,
            numbers: SheetNumbers::new(text),
            nodes: Names::for_text(text),
            is_source: Vec::new(),
            actions: Names::default(),
            action_names: Vec::new(),
            moves: MoveList::new(),
            listed: FxHashMap::default(),
            sinks: Vec::new(),
            paid_arcs: Vec::new(),
            has_weights: false,
        }
    }

    /// Adds the row whose cells `cell` gives, where `raw` is its slice of the text.
    pub(super) fn add<'c>(
        &mut self,
        columns: &Columns,
        cell: impl Fn(usize) -> &'c str,
        raw: &'a str,
    ) -> Result<(), LineFault> {
        let text = |column: Option<usize>| column.map_or("", &cell);
        let filled = |column: Option<usize>| Some(text(column)).filter(|cell| !is_missing(cell));
        let lacks = |what| Err(LineFault::syntax(what, raw));
        let (from, to) = (text(columns.from), text(columns.to));
        if from.is_empty() {
            return lacks("a node under `from`");
        }
        let (node, has_weight) = (self.node(from, true), filled(columns.probability).is_some());
        let mut read =
            |column| filled(column).map(|cell| self.numbers.read::<S>(cell, raw)).transpose();
        let reward = read(columns.reward)?.filter(|reward| !reward.is_zero());
        let payoff = read(columns.payoff)?;

        // A row without a target is a sink. Beside a probability, `NA` is a node's name.
        if to.is_empty() || is_missing(to) && !has_weight {
            match payoff.or(read(columns.shared_payoff)?) {
                _ if reward.is_some() => {
                    return lacks("a node under `to`, or a sink's pay under `payoff`");
                }
                _ if filled(columns.action).is_some() => {
                    return lacks("a node under `to`, since the row has an action");
                }
                Some(payoff) => self.sinks.push((node, payoff, raw)),
                None if has_weight => return lacks("a node under `to`, or a payoff"),
                None => {}
            }
            return Ok(());
        }

        if !has_weight && columns.probability.is_some() {
            return lacks("a probability, since the row has a node under `to`");
        }
        self.has_weights |= has_weight;
        let weight = read(columns.probability)?.unwrap_or_else(S::one);
        let target = self.node(to, false);
        match payoff {
            Some(payoff) if target == node => self.sinks.push((node, payoff, raw)),
            Some(payoff) if without_zero(from) == without_zero(to) => {
                self.paid_arcs.push((node, payoff, raw));
            }
            // Filling a table's blanks with zeros does not give its nodes payoffs.
            Some(payoff) if !payoff.is_zero() => return lacks(PAYOFF_ON_ARC),
            _ => {}
        }
        let price = filled(columns.price).map(|cell| self.price(cell, raw)).transpose()?;
        let row = self.row(node, text(columns.action), price)?;
        self.moves.push(row, target, weight);
        reward.into_iter().for_each(|reward| self.moves.reward(reward));
        Ok(())
    }

    fn node(&mut self, name: &str, is_source: bool) -> u32 {
        let node = self.nodes.number(name);
        self.is_source.resize(self.nodes.list.len(), false);
        if is_source {
            self.is_source[node as usize] = true;
        }
        node
    }

    /// A price, which pandas may have written as `1.0`.
    fn price(&mut self, cell: &str, raw: &'a str) -> Result<u32, LineFault> {
        match self.numbers.read::<f64>(cell, raw) {
            Ok(units) if f64::from(units as u32) == units => Ok(units as u32),
            _ => Err(LineFault::syntax("a price in whole units", cell)),
        }
    }

    /// The move that an arc belongs to. One row of an action may state the price for all.
    fn row(&mut self, node: u32, action: &str, price: Option<u32>) -> Result<Row, LineFault> {
        let refuse = |expected, price: u32| Err(LineFault::syntax(expected, &price.to_string()));
        match price.unwrap_or(0) {
            0 if is_missing(action) => return Ok(Row::Drift(node)),
            price if action.is_empty() => {
                return refuse("a price only in a row with an action", price);
            }
            _ => {}
        }
        let name = self.actions.number(action);
        if name as usize == self.action_names.len() {
            self.action_names.push(action.into());
        }
        let (index, is_stated) = self.listed.entry((node, name)).or_insert_with(|| {
            (self.moves.list(node, self.action_names[name as usize].clone(), 1), false)
        });
        if let Some(price) = price {
            let known = &mut self.moves.interventions[*index as usize].price;
            if *is_stated && *known != price {
                return refuse("the price that the action's earlier rows have", price);
            }
            (*known, *is_stated) = (price, true);
        }
        Ok(Row::Intervention(*index))
    }

    pub(super) fn finish(mut self, rewards: Rewards) -> Result<Contents<S>, ReadError> {
        if let Some(numbers) = merge_whole_floats(&mut self.nodes.list, &self.is_source) {
            self.moves.renumber(&numbers);
            self.sinks.append(&mut self.paid_arcs);
            self.sinks.iter_mut().for_each(|(node, ..)| *node = numbers[*node as usize]);
        } else if let Some(name) = doubtful(&self.nodes, &self.is_source) {
            let row = self.text.find(name).map_or(self.text, |start| &self.text[start..]);
            return Err(LineFault::syntax(ONE_SPELLING, name).in_row(self.text, row));
        } else if let Some((.., row)) = self.paid_arcs.iter().find(|(_, pay, _)| !pay.is_zero()) {
            return Err(LineFault::syntax(PAYOFF_ON_ARC, row).in_row(self.text, row));
        }
        let contents = Contents::new(self.moves.finish(self.nodes.list.len())?, self.nodes.list)
            .with_payoffs(self.sinks, |fault, row| fault.in_row(self.text, row))?;
        self.numbers.finish()?;
        Ok(Contents { rewards, is_unweighted: !self.has_weights, ..contents })
    }
}
