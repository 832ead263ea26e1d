//! Square matrices, with or without names. A row holds the arcs that leave a node.

use mimav_core::Scalar;
use mimav_core::text::{excerpt, lines};
use rustc_hash::{FxHashMap, FxHashSet};

use super::contents::{Contents, Request};
use super::error::{LineFault, ReadError};
use super::names::Names;
use super::numbers::{SheetNumbers, is_digits, is_missing};
use super::sheet::{SEPARATORS, Sheet, fault_in};
use crate::process::{MoveList, Row};

/// The rows that may stand above the matrix.
const MOST_CAPTIONS: usize = 5;
/// The titles of rows and columns that are no nodes, unless they stand among those.
const EXTRAS: [&str; 9] =
    ["all", "total", "totals", "sum", "grand total", "payoff", "note", "notes", "remarks"];

/// Where the names and the numbers of a matrix stand.
pub(super) struct Layout {
    separator: u8,
    /// The rows before the numbers.
    above: usize,
    /// The columns' names, if there are any.
    names: Vec<String>,
    columns: usize,
    /// The cells before the numbers of a row, and whether those are the rows' names.
    left: usize,
    names_rows: bool,
    /// Whether each row has the name of a column.
    pub(super) has_names_twice: bool,
    /// Whether its rows could also be arcs and sinks.
    pub(super) resembles_arcs: bool,
}

/// What is known of a row without keeping its numbers.
struct Outline {
    first: String,
    /// The number of cells, with and without empty ones at the end.
    width: usize,
    length: usize,
    /// The sums with and without the first cell, if those cells are all numbers or blank.
    sums: [Option<f64>; 2],
    could_be_arc: bool,
}

/// The rows of a matrix, whose cells have lost the brackets of a Python list.
struct Grid<'a>(Sheet<'a>, u8);

impl Grid<'_> {
    fn advance(&mut self) -> Result<bool, ReadError> {
        let found = self.0.advance()?;
        if self.1 == b' ' {
            self.0.close_gaps();
        }
        Ok(found)
    }

    fn cells(&self) -> Vec<&str> {
        let is_list = self.0.raw().trim_start().starts_with('[')
            && self.0.raw().trim_end_matches([',', ' ']).ends_with(']');
        let bare = self
            .0
            .cells()
            .map(|cell| if is_list { cell.trim_matches(['[', ']', ' ']) } else { cell });
        bare.filter(|cell| !(is_list && cell.is_empty())).collect()
    }
}

impl Outline {
    fn of(cells: &[&str]) -> Self {
        let mut numbers = SheetNumbers::new("");
        let mut read =
            |cell: &str| if is_missing(cell) { Some(0.0) } else { numbers.read::<f64>(cell).ok() };
        let (first, rest) = cells.split_first().unwrap_or((&"", &[]));
        let rest: Option<f64> = rest.iter().map(|cell| read(cell)).sum();
        let filled: Vec<_> = cells.iter().filter(|cell| !cell.is_empty()).collect();
        let is_name = |cell: &&&str| is_digits(cell) || f64::parse(cell).is_err();
        let could_be_arc = (2..=3).contains(&filled.len())
            && filled[..filled.len() - 1].iter().all(is_name)
            && f64::parse(filled[filled.len() - 1]).is_ok();
        let length = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        let sums = [rest.zip(read(first)).map(|(rest, first)| rest + first), rest];
        Self { first: (*first).to_owned(), width: cells.len(), length, sums, could_be_arc }
    }
}

impl Layout {
    /// The layout of a text that is a matrix. Unless it `is_known` to be one, rows that could be arcs
    /// must add up to 1, or be counts.
    pub(super) fn find(text: &str, request: &Request, is_known: bool) -> Option<Self> {
        let end = text.floor_char_boundary(text.len().saturating_sub(1 << 16));
        let content = lines(&text[end..]).map(|(_, line)| line.trim_matches(' '));
        let last = content
            .filter(|line| line.contains(|c: char| c.is_ascii_digit()) && !line.starts_with('#'))
            .last()?;
        let separators =
            SEPARATORS.into_iter().filter(|&separator| last.contains(separator as char));
        separators
            .into_iter()
            .find_map(|separator| Self::with(text, separator, is_known || request.normalises))
    }

    fn with(text: &str, separator: u8, has_any_sums: bool) -> Option<Self> {
        let (mut grid, mut captions) = (Grid(Sheet::new(text, separator), separator), 0);
        let top = loop {
            grid.advance().ok().filter(|&found| found && captions <= MOST_CAPTIONS)?;
            let (cells, outline) = (grid.cells(), Outline::of(&grid.cells()));
            if cells.iter().skip(1).any(|cell| !cell.is_empty()) || outline.sums[0].is_some() {
                break (
                    Vec::from_iter(
                        cells.into_iter().take(outline.length.max(1)).map(str::to_owned),
                    ),
                    outline,
                );
            }
            captions += 1;
        };
        let (mut titles, mut rows) = (top.0, vec![top.1]);
        // Nodes that are never entered have rows, but need no columns.
        while grid.advance().ok()? {
            rows.push(
                Some(Outline::of(&grid.cells())).filter(|_| rows.len() <= 4 * titles.len() + 4)?,
            );
        }
        match_case(&mut titles, &rows[1..]);
        let is_regular = rows[1..].iter().all(|row| row.could_be_arc);
        let resembles_arcs = is_regular && rows[0].could_be_arc && !titles[0].is_empty();
        let top = Top { separator, captions, titles, resembles_arcs, has_any_sums };
        let is_labelled = f64::parse(&top.titles[0]).is_err();
        let sides = [(true, true), (false, false), (true, true), (true, false), (false, true)];
        sides[usize::from(!is_labelled)..]
            .iter()
            .find_map(|&(above, left)| top.layout(&rows, above, left))
    }
}

/// A text's first row, and what else is known before a layout is tried.
struct Top {
    separator: u8,
    captions: usize,
    titles: Vec<String>,
    resembles_arcs: bool,
    has_any_sums: bool,
}

impl Top {
    /// The layout with or without names above and to the left, if the rows fit it.
    fn layout(&self, rows: &[Outline], is_headed: bool, is_named: bool) -> Option<Layout> {
        let Self { separator, resembles_arcs, ref titles, .. } = *self;
        let (body, left) = (&rows[usize::from(is_headed)..], usize::from(is_named));
        let filled = body.iter().map(|row| row.length).max()?.checked_sub(left)?;
        // The last columns may be blank, and the corner may be missing.
        let columns = if is_headed { filled.max(titles.len() - 1) } else { filled };
        let mut names = if is_headed { &titles[titles.len().checked_sub(columns)?..] } else { &[] };
        let sums: Option<Vec<_>> = body.iter().map(|row| row.sums[left]).collect();
        let adds_up = |sum: &f64| *sum == 0.0 || (sum - 1.0).abs() < 0.02;
        let has_fit_sums =
            sums.as_ref().is_some_and(|sums| self.has_any_sums || sums.iter().all(adds_up));
        let is_square = body.len() == columns && body.iter().all(|row| row.width >= columns + left);
        let (mut names_rows, mut has_names_twice) = (is_named, false);
        let fits = if is_headed && is_named {
            let (shared, corner) = (shared_names(names, body)?, &titles[..titles.len() - columns]);
            has_names_twice = shared == body.len() && shared > 1;
            let is_indexed = body.iter().enumerate().all(|(at, row)| row.first.parse() == Ok(at));
            let are_words = names.iter().all(|name| f64::parse(name).is_err());
            if has_names_twice && (shared == columns || !resembles_arcs && !corner.is_empty()) {
                true
            } else if corner == [""] && is_square && (is_indexed || shared == 0) {
                // pandas numbers the side that was not given names.
                (names, names_rows) = if is_indexed { (names, false) } else { (&[][..], true) };
                has_fit_sums
            } else {
                // A table of observed moves lacks the rows of sinks.
                let is_plain = are_words
                    || corner == [""]
                    || !resembles_arcs && corner.iter().all(|c| f64::parse(c).is_err());
                !corner.is_empty() && shared > 0 && sums.is_some() && is_plain
            }
        } else {
            let is_sure = sums.is_some() && (columns + left > 3 || !is_headed && !is_named);
            let names_left = || shared_names(&[], body).is_some();
            is_square
                && (!is_named || names_left())
                && shared_names(names, &[]).is_some()
                && (!is_headed || titles.len() == columns && is_heading(names))
                && (has_fit_sums || is_sure)
        };
        (fits && columns >= 2 && (!resembles_arcs || has_fit_sums)).then(|| Layout {
            separator,
            above: self.captions + usize::from(is_headed),
            left,
            names: names.to_vec(),
            columns,
            names_rows,
            has_names_twice,
            resembles_arcs,
        })
    }
}

/// Spells the titles beside a blank corner as the rows' names are spelt, if none is so already.
fn match_case(titles: &mut [String], body: &[Outline]) {
    if !titles[0].is_empty() || body.iter().any(|row| titles[1..].contains(&row.first)) {
        return;
    }
    let names: FxHashMap<_, _> =
        body.iter().map(|row| (row.first.to_lowercase(), &row.first)).collect();
    for title in titles {
        if let Some(name) = names.get(&title.to_lowercase()) {
            title.clone_from(name);
        }
    }
}

/// Whether the cells are names or consecutive numbers, and not the counts that begin a `.tra` file.
fn is_heading(cells: &[String]) -> bool {
    let numbers: Option<Vec<u32>> = cells.iter().map(|cell| cell.parse().ok()).collect();
    let is_counting = |numbers: Vec<u32>| numbers.is_sorted_by(|a, b| b.checked_sub(*a) == Some(1));
    numbers.map_or_else(|| cells.iter().all(|cell| f64::parse(cell).is_err()), is_counting)
}

/// How many rows have the name of a column, if no name is blank or repeated on its side.
fn shared_names(names: &[String], body: &[Outline]) -> Option<usize> {
    let above: FxHashSet<_> = names.iter().map(String::as_str).collect();
    let left: FxHashSet<_> = body.iter().map(|row| row.first.as_str()).collect();
    let is_distinct = above.len() == names.len() && left.len() == body.len();
    (is_distinct && !above.contains("") && !left.contains(""))
        .then(|| above.intersection(&left).count())
}

pub(super) fn read<S: Scalar>(
    text: &str,
    layout: &Layout,
    request: &Request,
) -> Result<Contents<S>, ReadError> {
    let Layout { separator, above, left, columns, names_rows, .. } = *layout;
    let (mut grid, mut numbers) =
        (Grid(Sheet::new(text, separator), separator), SheetNumbers::new(text));
    (0..above).try_for_each(|_| grid.advance().map(drop))?;
    let is_extra = |name: &mut String| {
        names_rows && EXTRAS.iter().any(|extra| name.eq_ignore_ascii_case(extra))
    };
    let mut targets = layout.names.clone();
    while targets.pop_if(is_extra).is_some() {}
    let paying = (targets.len()..layout.names.len())
        .find(|&at| layout.names[at].eq_ignore_ascii_case("payoff"));
    let width = if layout.names.is_empty() { columns } else { targets.len() };
    let (mut sources, mut entries, mut payoffs) = (Vec::new(), Vec::new(), Vec::new());
    while grid.advance()? {
        let (cells, row, first) = (grid.cells(), sources.len(), entries.len());
        sources.push(match layout.names.get(row) {
            _ if names_rows => cells[0].to_owned(),
            name => name.cloned().unwrap_or_else(|| row.to_string()),
        });
        let mut read = |column: usize| {
            let cell = cells.get(left + column).filter(|cell| !is_missing(cell));
            cell.map(|cell| numbers.read::<S>(cell))
                .transpose()
                .map_err(|fault| grid.0.fault(fault))
        };
        for column in 0..width.min(cells.len()) {
            entries.extend(
                read(column)?
                    .filter(|weight| !weight.is_zero())
                    .map(|weight| (row, column, weight)),
            );
        }
        if let Some(column) = paying {
            let leaves = entries[first..].iter().any(|entry| targets[entry.1] != sources[row]);
            let payoff = read(column)?.filter(|payoff| !(leaves && payoff.is_zero()));
            if leaves && payoff.is_some() {
                return Err(grid
                    .0
                    .fault(LineFault::Conflict(excerpt(&sources[row]), "arcs to other nodes")));
            }
            payoffs.push(payoff);
        }
    }
    if let Some(doubt) = numbers.doubt() {
        return Err(fault_in(text, separator, doubt));
    }
    if layout.names.is_empty() {
        targets.clone_from(&sources);
    } else if sources.pop_if(is_extra).is_some() {
        entries.retain(|entry| entry.0 < sources.len());
        payoffs.pop();
    }
    if !request.normalises && is_transposed(&entries, sources.len().max(columns)) {
        return Err(ReadError::Transposed);
    }
    let (mut nodes, mut moves) = (Names::default(), MoveList::new());
    let [sources, targets] =
        [sources, targets].map(|names| Vec::from_iter(names.iter().map(|name| nodes.number(name))));
    for (row, column, weight) in entries {
        moves.push(Row::Drift(sources[row]), targets[column], weight);
    }
    payoffs.resize(paying.map_or(0, |_| nodes.list.len()), None);
    Ok(Contents { payoffs, ..Contents::new(moves.finish(nodes.list.len())?, nodes.list) })
}

/// Whether the columns add up to 1, and the rows do not.
fn is_transposed<S: Scalar>(entries: &[(usize, usize, S)], size: usize) -> bool {
    let (mut rows, mut columns) = (vec![0.0; size], vec![0.0; size]);
    for (row, column, weight) in entries {
        rows[*row] += weight.as_f64();
        columns[*column] += weight.as_f64();
    }
    let add_up = |sums: &[f64]| sums.iter().all(|sum| *sum == 0.0 || (sum - 1.0).abs() < 1e-5);
    add_up(&columns) && !add_up(&rows)
}
