//! Square matrices, with or without names. A row holds the arcs that leave a node.

use mimav_core::Scalar;

use super::contents::{Contents, ROW_TOLERANCE, Request};
use super::error::ReadError;
use super::layout::{Layout, adds_up, cells};
use super::names::Names;
use super::numbers::{SheetNumbers, is_missing};
use super::sheet::Sheet;
use crate::process::{MoveList, Row};

/// The titles of rows and columns that are no nodes, unless they stand among those.
const EXTRAS: [&str; 9] =
    ["all", "total", "totals", "sum", "grand total", "payoff", "note", "notes", "remarks"];

pub(super) fn read<S: Scalar>(
    text: &str,
    layout: &Layout,
    request: &Request,
) -> Result<Contents<S>, ReadError> {
    let Layout { separator, above, ref names, left, columns, names_rows, .. } = *layout;
    let is_extra = |name: &mut String| {
        names_rows && EXTRAS.iter().any(|extra| name.eq_ignore_ascii_case(extra))
    };
    let mut targets = names.clone();
    while targets.pop_if(is_extra).is_some() {}
    let payoff_column =
        (targets.len()..names.len()).find(|&column| names[column].eq_ignore_ascii_case("payoff"));
    let width = if names.is_empty() { columns } else { targets.len() };

    let (mut sheet, mut numbers) =
        (Sheet::new(text, separator).skip(above)?, SheetNumbers::new(text));
    let (mut sources, mut entries, mut sinks) = (Vec::new(), Vec::new(), Vec::new());
    while sheet.advance()? {
        let (cells, row, raw) = (cells(&sheet), sources.len(), sheet.raw());
        let source = if names_rows { Some(cells[0].to_owned()) } else { names.get(row).cloned() };
        sources.push(source.unwrap_or_else(|| row.to_string()));
        let mut read = |column: usize| {
            let cell = cells.get(left + column).filter(|cell| !is_missing(cell));
            let number = cell.map(|cell| numbers.read::<S>(cell, raw)).transpose();
            number.map_err(|fault| sheet.fault(fault))
        };
        let first_entry = entries.len();
        for column in 0..width.min(cells.len()) {
            let weight = read(column)?.filter(|weight| !weight.is_zero());
            entries.extend(weight.map(|weight| (row, column, weight)));
        }
        if let Some(payoff) = payoff_column.map(read).transpose()?.flatten() {
            let leaves =
                entries[first_entry..].iter().any(|entry| targets[entry.1] != sources[row]);
            // Filling the blanks with zeros does not give the other nodes payoffs.
            if !(leaves && payoff.is_zero()) {
                sinks.push((row as u32, payoff, raw));
            }
        }
    }
    numbers.finish()?;
    if names.is_empty() {
        targets.clone_from(&sources);
    } else if sources.pop_if(is_extra).is_some() {
        entries.retain(|(row, ..)| *row < sources.len());
        sinks.retain(|(row, ..)| (*row as usize) < sources.len());
    }
    if !request.normalises && is_transposed(&entries, sources.len().max(columns)) {
        return Err(ReadError::Transposed);
    }

    // The rows' names are distinct and are numbered first, so each row's index is its node.
    let (mut nodes, mut moves) = (Names::default(), MoveList::new());
    let [sources, targets] =
        [sources, targets].map(|names| Vec::from_iter(names.iter().map(|name| nodes.number(name))));
    for (row, column, weight) in entries {
        moves.push(Row::Drift(sources[row]), targets[column], weight);
    }
    let contents = Contents::new(moves.finish(nodes.list.len())?, nodes.list);
    match payoff_column {
        Some(_) => contents.with_payoffs(sinks, |fault, row| fault.in_row(text, row)),
        None => Ok(contents),
    }
}

/// Whether the columns add up to 1, and the rows do not.
fn is_transposed<S: Scalar>(entries: &[(usize, usize, S)], size: usize) -> bool {
    let (mut rows, mut columns) = (vec![0.0; size], vec![0.0; size]);
    for (row, column, weight) in entries {
        rows[*row] += weight.as_f64();
        columns[*column] += weight.as_f64();
    }
    let add_up = |sums: &[f64]| sums.iter().all(|&sum| adds_up(sum, ROW_TOLERANCE));
    add_up(&columns) && !add_up(&rows)
}
