//! Lines `FROM TO PROBABILITY` and `SINK PAYOFF`.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::fmt::Write;

use mimav_core::text::excerpt;
use mimav_core::{NumberError, Scalar};
use rustc_hash::FxHashSet;

use super::contents::Contents;
use super::error::{AtLine, LineFault, ReadError};
use super::lines::is_space;
use super::names::Names;
use super::numbers::{digit_allowance, is_digits, is_grouped, is_number, number};
use super::words::{Row, WRITTEN, Words, unquoted};
use crate::chain::{Chain, Node};
use crate::error::ChainError;
use crate::process::{self, MoveList};

pub(super) const TITLES_FIRST: &str = "the column titles above all rows";
/// The words that end a row of column titles.
const TITLES: [&str; 6] = ["probability", "prob", "p", "weight", "payoff", "value"];
/// Titles of the column that arcs lead to.
const TARGET_TITLES: [&str; 5] = ["to", "target", "destination", "dest", "dst"];
const BLANK: &str = "may be an arc whose probability is blank: fill it in, or write a sink as \
                     `SINK,,PAYOFF`";
const THOUSANDS: &str = "may be a payoff with a separator between thousands: remove that, or write \
                         an arc's weight as a fraction, such as 200/1";

/// How many rows are split ahead of the one that is being read.
const AHEAD: usize = 8;

pub(super) fn read<S: Scalar>(text: &str) -> Result<Contents<S>, ReadError> {
    let (words, mut nodes, digits) =
        (Words::new(text), Names::for_text(text), digit_allowance(text));
    let (mut moves, mut sinks, mut maybe_payoffs) = (MoveList::new(), Vec::new(), Vec::new());
    let (heading, mut arc_width) = (heading_rows(&words)?, 3);
    let (mut rows, mut ahead) = (words.clone().skip(heading).fuse(), VecDeque::new());
    loop {
        // Rows are split a little ahead, so that the cache misses of their targets overlap.
        for row in rows.by_ref().take(AHEAD - ahead.len()) {
            row.iter().flat_map(|row| row.cells().get(1)).for_each(|to| nodes.prefetch(to));
            ahead.push_back(row);
        }
        let Some(row) = ahead.pop_front().transpose()? else { break };
        let mut node = |cell| nodes.number(&unquoted(cell));
        match *row.cells() {
            [from, to, probability] => {
                let from = node(from);
                let (target, weight) = (node(to), number::<S>(probability, &digits).at(row.line)?);
                moves.push(process::Row::Drift(from), target, weight);
                arc_width = arc_width.max(row.width);
                if is_grouped(to, probability) {
                    maybe_payoffs.push((from, row));
                }
            }
            [_, to] if row.ends_blank() && !is_number(to) => return Err(ambiguous(&row, BLANK)),
            [sink, payoff] => {
                sinks.push((node(sink), number::<S>(payoff, &digits).at(row.line)?, row));
            }
            [_, _, whole, part] if is_digits(whole) && is_digits(part) => {
                let comma = NumberError::Comma(excerpt(&format!("{whole},{part}")));
                return Err(LineFault::from(comma).at(row.line));
            }
            _ => {
                let expected = "`FROM TO PROBABILITY` or `SINK PAYOFF` (quote a name with spaces), \
                                or a table with the titles `from` and `to`, or a square matrix \
                                with any names above it and on its left";
                return Err(row.unexpected(expected).at(row.line));
            }
        }
    }
    let moves = moves.finish(nodes.list.len())?;

    // With all nodes known, refuse the rows that could mean something else.
    let is_node = |cell: &str| nodes.find(&unquoted(cell)).is_some();
    let has_one_arc = |node: u32| moves.arcs.span(node as usize).len() == 1;
    if let Some((_, row)) = maybe_payoffs.iter().find(|(from, _)| has_one_arc(*from)) {
        return Err(ambiguous(row, THOUSANDS));
    }
    let is_sink = |row: &Row| matches!(row.cells(), [n, x] if is_node(n) && is_number(x));
    if let Some(row) = words.preview().take(heading).find(is_sink) {
        return Err(row.unexpected(TITLES_FIRST).at(row.line));
    }
    for (.., row) in &sinks {
        let (name, last) = (row.cells()[0], row.cells()[1]);
        // A spreadsheet pads a sink's row to the width of the arcs, so only a name gives it away.
        let may_be_node = is_node(last) || is_digits(name) && is_digits(last);
        if row.ends_blank() && row.width == arc_width && may_be_node {
            return Err(ambiguous(row, BLANK));
        }
    }
    Contents::new(moves, nodes.list).with_payoffs(sinks, |fault, row| fault.at(row.line))
}

fn ambiguous(row: &Row, readings: &'static str) -> ReadError {
    let text = row.cells().join(",") + if row.ends_blank() { "," } else { "" };
    LineFault::Ambiguous(excerpt(&text), readings).at(row.line)
}

fn is_among(titles: &[&str], cell: &str) -> bool {
    titles.iter().any(|title| cell.eq_ignore_ascii_case(title))
}

/// Whether the cells are column titles. Nodes may have such names too, but their rows hold a
/// number.
pub(super) fn is_titles(cells: &[&str]) -> bool {
    cells.iter().any(|cell| is_among(&TITLES, cell)) && !cells.iter().any(|cell| is_number(cell))
}

/// Whether the cells could be an arc with its probability.
fn is_arc(cells: &[&str]) -> bool {
    matches!(cells, [_, _, last] if f64::parse(last).is_ok_and(|probability| probability <= 1.0))
}

/// How many rows stand before the data: the column titles, and a caption or a spreadsheet's note of
/// its separator above them.
fn heading_rows(words: &Words) -> Result<usize, ReadError> {
    let top: Vec<_> = words.preview().take(10).take_while(|row| !is_arc(row.cells())).collect();
    let Some(index) = top.iter().position(|row| is_titles(row.cells())) else {
        return Ok(top.iter().take_while(|row| row.cells() == ["sep="]).count());
    };
    if has_titles(top[index].cells()) {
        return Ok(index + 1);
    }
    let expected = "columns titled `from` and `to`, or just FROM, TO and PROBABILITY in that order";
    Err(top[index].unexpected(expected).at(top[index].line))
}

/// Whether titles are those of an arc list's columns, in their order.
pub(super) fn has_titles(titles: &[&str]) -> bool {
    matches!(titles, [first, last] | [first, _, last]
        if is_among(&TITLES, last) && !is_among(&TARGET_TITLES, first))
}

impl<N: Node, S: Scalar> Chain<N, S> {
    /// The chain as an arc list, from which [`ChainFile`](crate::ChainFile) reads the same names,
    /// probabilities and payoffs to the last bit. The first node is the start.
    ///
    /// # Errors
    /// If `name` gives two nodes the same name.
    pub fn to_arc_list(&self, mut name: impl FnMut(N) -> String) -> Result<String, ChainError> {
        let names: Vec<_> = (0..self.matrix.len()).map(|rank| name(self.nodes.id(rank))).collect();
        let mut seen = FxHashSet::default();
        if let Some(name) = names.iter().find(|name| !seen.insert(name.as_str())) {
            return Err(ChainError::DuplicateName { node: excerpt(name) });
        }
        let mut text = format!("{WRITTEN}\n");
        for (_, rank) in self.nodes.listed() {
            let from = quoted(&names[rank]);
            if let Some(payoff) = self.matrix.payoffs.get(rank) {
                let _ = writeln!(text, "{from} {}", payoff.display());
            }
            for (to, probability) in self.matrix.given().row(rank) {
                let _ = writeln!(text, "{from} {} {}", quoted(&names[to]), probability.display());
            }
        }
        Ok(text)
    }
}

/// A name as one field. Quotes also keep a line from beginning like a spreadsheet's formula.
fn quoted(name: &str) -> Cow<'_, str> {
    let is_special = |c: char| is_space(c) || c.is_control() || matches!(c, ',' | ';' | '"' | '#');
    if name.is_empty() || name.contains(is_special) || name.starts_with(['=', '+', '-', '@']) {
        format!("\"{}\"", name.replace('"', "\"\"")).into()
    } else {
        name.into()
    }
}
