//! Finding where the names and the numbers of a square matrix stand.
//!
//! Names may stand above the numbers, to their left, on both sides or nowhere, and may be numbers
//! themselves. So each of those layouts is tried against an outline of the rows.

use mimav_core::text::lines;
use rustc_hash::{FxHashMap, FxHashSet};

use super::contents::Request;
use super::numbers::{SheetNumbers, is_digits, is_missing, is_number};
use super::sheet::{SEPARATORS, Sheet};

/// The rows that may stand above the matrix.
const MOST_CAPTIONS: usize = 5;
/// How far from 1 a row may add up and still look like probabilities.
const ROUGH_TOLERANCE: f64 = 0.02;

/// Where the names and the numbers of a matrix stand.
pub(super) struct Layout {
    pub(super) separator: u8,
    /// The rows before the numbers.
    pub(super) above: usize,
    /// The columns' names, if there are any.
    pub(super) names: Vec<String>,
    pub(super) columns: usize,
    /// The cells before the numbers of a row, and whether those are the rows' names.
    pub(super) left: usize,
    pub(super) names_rows: bool,
    /// Whether each row has the name of a column.
    pub(super) has_names_twice: bool,
    /// Whether its rows could also be arcs and sinks.
    pub(super) resembles_arcs: bool,
}

impl Layout {
    /// The layout of a text that is a matrix. Unless it `is_known` to be one, rows that could be arcs
    /// must add up to 1, or be counts.
    pub(super) fn find(text: &str, request: &Request, is_known: bool) -> Option<Self> {
        // A caption may hold any separator, so the candidates come from the last row of numbers.
        let end = text.floor_char_boundary(text.len().saturating_sub(1 << 16));
        let content = lines(&text[end..]).map(|(_, line)| line.trim_matches(' '));
        let last = content
            .filter(|line| line.contains(|c: char| c.is_ascii_digit()) && !line.starts_with('#'))
            .last()?;
        SEPARATORS
            .into_iter()
            .filter(|&separator| last.contains(separator as char))
            .filter_map(|separator| Outline::of(text, separator, is_known || request.normalises))
            .find_map(|outline| outline.layout())
    }
}

/// The cells of a matrix's row, without the brackets of a Python list and the spaces that align them.
pub(super) fn cells<'a>(sheet: &'a Sheet) -> Vec<&'a str> {
    let is_list = sheet.raw().trim_start().starts_with('[')
        && sheet.raw().trim_end_matches([',', ' ']).ends_with(']');
    let keeps_empty = !is_list && sheet.separator != b' ';
    let bare =
        sheet.cells().map(|cell| if is_list { cell.trim_matches(['[', ']', ' ']) } else { cell });
    bare.filter(|cell| keeps_empty || !cell.is_empty()).collect()
}

/// Whether a row or a column with this sum is empty or holds probabilities.
pub(super) fn adds_up(sum: f64, tolerance: f64) -> bool {
    sum == 0.0 || (sum - 1.0).abs() < tolerance
}

/// What is known of a row without keeping its numbers.
struct RowOutline {
    first: String,
    /// The number of cells, with and without empty ones at the end.
    width: usize,
    length: usize,
    /// The sums with and without the first cell, if those cells are all numbers or blank.
    sums: [Option<f64>; 2],
    could_be_arc: bool,
    /// Whether it has two or three cells and ends in a number, as an arc has even if its nodes have
    /// such names as `1.5`.
    is_short: bool,
}

impl RowOutline {
    fn of(cells: &[&str]) -> Self {
        let mut numbers = SheetNumbers::new("");
        let mut read = |cell: &str| {
            if is_missing(cell) { Some(0.0) } else { numbers.read::<f64>(cell, "").ok() }
        };
        let (first, others) = cells.split_first().unwrap_or((&"", &[]));
        let sum: Option<f64> = others.iter().map(|cell| read(cell)).sum();
        let sums = [sum.zip(read(first)).map(|(sum, first)| sum + first), sum];
        let is_name = |cell: &str| is_digits(cell) || !is_number(cell);
        let filled = cells.iter().filter(|cell| !cell.is_empty());
        let filled = Vec::from_iter(filled.take(4));
        let is_short = matches!(filled[..], [_, last] | [_, _, last] if is_number(last));
        let could_be_arc = is_short && filled.iter().rev().skip(1).all(|cell| is_name(cell));
        let length = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        Self {
            first: (*first).to_owned(),
            width: cells.len(),
            length,
            sums,
            could_be_arc,
            is_short,
        }
    }
}

/// What is known of a text before a layout is tried.
struct Outline {
    separator: u8,
    captions: usize,
    /// The cells of the first row, which may be names or numbers.
    top: Vec<String>,
    rows: Vec<RowOutline>,
    resembles_arcs: bool,
    allows_any_sums: bool,
}

impl Outline {
    fn of(text: &str, separator: u8, allows_any_sums: bool) -> Option<Self> {
        let (mut sheet, mut captions) = (Sheet::new(text, separator), 0);
        let (mut top, mut rows) = loop {
            sheet.advance().ok().filter(|&found| found && captions <= MOST_CAPTIONS)?;
            let cells = cells(&sheet);
            let row = RowOutline::of(&cells);
            // A caption is one cell that is no number.
            if row.length > 1 || row.sums[0].is_some() {
                let top = cells.into_iter().take(row.length.max(1)).map(str::to_owned);
                break (Vec::from_iter(top), vec![row]);
            }
            captions += 1;
        };
        while sheet.advance().ok()? {
            // Nodes that are never entered have rows, but need no columns. Far more rows than
            // columns still mean another format.
            if rows.len() > 4 * top.len() + 4 {
                return None;
            }
            rows.push(RowOutline::of(&cells(&sheet)));
        }
        let has_blank_corner = top.first()?.is_empty();
        if has_blank_corner {
            match_case(&mut top[1..], &rows[1..]);
        }
        let resembles_arcs = !has_blank_corner && rows.iter().all(|row| row.could_be_arc);
        Some(Self { separator, captions, top, rows, resembles_arcs, allows_any_sums })
    }

    /// The first layout that fits. One without names is preferred if the text begins with a number.
    fn layout(&self) -> Option<Layout> {
        let sides = match is_number(&self.top[0]) {
            true => [(false, false), (true, true), (true, false), (false, true)],
            false => [(true, true), (false, false), (true, false), (false, true)],
        };
        sides.into_iter().find_map(|(above, left)| self.layout_with(above, left))
    }

    /// The layout with or without names above and to the left, if the rows fit it.
    fn layout_with(&self, names_above: bool, names_left: bool) -> Option<Layout> {
        let Self { separator, resembles_arcs, ref top, .. } = *self;
        let (body, left) = (&self.rows[usize::from(names_above)..], usize::from(names_left));
        let filled = body.iter().map(|row| row.length).max()?.checked_sub(left)?;
        // The last columns may be blank, and the corner may be missing.
        let columns = if names_above { filled.max(top.len() - 1) } else { filled };
        let (corner, mut names) =
            top.split_at(if names_above { top.len().checked_sub(columns)? } else { top.len() });
        let sums: Option<Vec<_>> = body.iter().map(|row| row.sums[left]).collect();
        let has_fit_sums = sums.as_ref().is_some_and(|sums| {
            self.allows_any_sums || sums.iter().all(|&sum| adds_up(sum, ROUGH_TOLERANCE))
        });
        let is_square = body.len() == columns && body.iter().all(|row| row.width >= columns + left);
        let (mut names_rows, mut has_names_twice) = (names_left, false);
        let fits = if names_above && names_left {
            let shared = shared_names(names, body)?;
            has_names_twice = shared == body.len() && shared > 1;
            let is_indexed = body.iter().enumerate().all(|(at, row)| row.first.parse() == Ok(at));
            if has_names_twice && (shared == columns || !resembles_arcs && !corner.is_empty()) {
                true
            } else if corner == [""] && is_square && (is_indexed || shared == 0) {
                // pandas numbers the side that was not given names.
                (names, names_rows) = if is_indexed { (names, false) } else { (&[][..], true) };
                has_fit_sums
            } else {
                // A table of observed moves lacks the rows of sinks.
                let are_short = self.rows.iter().all(|row| row.is_short);
                let is_heading =
                    are_words(names) || corner == [""] || !are_short && are_words(corner);
                !corner.is_empty() && shared > 0 && sums.is_some() && is_heading
            }
        } else {
            // Rows that do not add up still make a matrix if they are too wide for arcs, or bare.
            let is_sure = sums.is_some() && (columns + left > 3 || !names_above && !names_left);
            is_square
                && shared_names(names, if names_left { body } else { &[] }).is_some()
                && (!names_above || corner.is_empty() && (are_words(names) || is_counting(names)))
                && (has_fit_sums || is_sure)
        };
        (fits && columns >= 2 && (!resembles_arcs || has_fit_sums)).then(|| Layout {
            separator,
            above: self.captions + usize::from(names_above),
            left,
            names: names.to_vec(),
            columns,
            names_rows,
            has_names_twice,
            resembles_arcs,
        })
    }
}

/// Spells the columns' names as the rows' names are spelt, if none is so already.
fn match_case(names: &mut [String], body: &[RowOutline]) {
    let above: FxHashSet<_> = names.iter().collect();
    if body.iter().any(|row| above.contains(&row.first)) {
        return;
    }
    let spellings: FxHashMap<_, _> =
        body.iter().map(|row| (row.first.to_lowercase(), &row.first)).collect();
    for name in names {
        if let Some(spelling) = spellings.get(&name.to_lowercase()) {
            name.clone_from(spelling);
        }
    }
}

fn are_words(cells: &[String]) -> bool {
    !cells.iter().any(|cell| is_number(cell))
}

/// Whether the cells are consecutive numbers, and so not the counts that begin a `.tra` file.
fn is_counting(cells: &[String]) -> bool {
    let numbers: Option<Vec<u32>> = cells.iter().map(|cell| cell.parse().ok()).collect();
    numbers.is_some_and(|numbers| numbers.is_sorted_by(|a, b| b.checked_sub(*a) == Some(1)))
}

/// How many rows have the name of a column, if no name is blank or repeated on its side.
fn shared_names(names: &[String], body: &[RowOutline]) -> Option<usize> {
    let above: FxHashSet<_> = names.iter().map(String::as_str).collect();
    let left: FxHashSet<_> = body.iter().map(|row| row.first.as_str()).collect();
    let is_distinct = above.len() == names.len() && left.len() == body.len();
    (is_distinct && !above.contains("") && !left.contains(""))
        .then(|| above.intersection(&left).count())
}
