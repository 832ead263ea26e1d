//! Tables whose columns are known by their titles.

use mimav_core::Scalar;

use super::columns::{Columns, NO_PROBABILITY, has_ends};
use super::contents::{Contents, Request};
use super::entries::Entries;
use super::error::{LineFault, ReadError};
use super::numbers::is_number;
use super::sheet::{SEPARATORS, Sheet, fault_in};

/// How far down the titles may stand, not counting empty rows.
const MOST_ROWS_ABOVE: usize = 20;

/// The row of a table's titles.
pub(super) struct Heading {
    separator: u8,
    /// How many rows stand above it.
    pub(super) depth: usize,
    pub(super) titles: Vec<String>,
}

impl Heading {
    /// The first row that names both ends of an arc, unless arcs come before it.
    pub(super) fn find(text: &str) -> Option<Self> {
        let top = &text.as_bytes()[..text.len().min(1 << 16)];
        SEPARATORS
            .into_iter()
            .filter(|separator| top.contains(separator))
            .filter_map(|separator| Self::with(text, separator))
            .min_by_key(|heading| {
                // A caption such as "Moves from one state to the next" is not a row of titles.
                (heading.separator == b' ', heading.depth)
            })
    }

    /// The titles, if a `#` were to begin a comment.
    pub(super) fn before_comment(&self) -> Vec<&str> {
        let end = self
            .titles
            .iter()
            .position(|title| title.contains('#'))
            .map_or(usize::MAX, |at| at + 1);
        let titles = self.titles.iter().take(end).filter_map(|title| title.split('#').next());
        let mut titles: Vec<_> = titles.map(str::trim).collect();
        while titles.pop_if(|title| title.is_empty()).is_some() {}
        titles
    }

    fn with(text: &str, separator: u8) -> Option<Self> {
        let mut sheet = Sheet::new(text, separator);
        for depth in 0..=MOST_ROWS_ABOVE {
            sheet.advance().ok().filter(|&found| found)?;
            let cells: Vec<_> = sheet.cells().collect();
            let filled: Vec<_> = cells.iter().filter(|cell| !cell.is_empty()).collect();
            // Nodes may be called `source` and `target` too. pandas gives a count the title 0.
            if matches!(filled[..], [_, _, last] if is_number(last) && *last != "0") {
                return None;
            } else if has_ends(&cells) {
                let is_gap = |cell: &&&str| separator == b' ' && cell.is_empty();
                let index = cells.get(1).is_some_and(|cell| !cell.is_empty()).into();
                let titles =
                    cells[..index].iter().chain(cells[index..].iter().filter(|cell| !is_gap(cell)));
                return Some(Self {
                    separator,
                    depth,
                    titles: titles.map(|&cell| cell.to_owned()).collect(),
                });
            }
        }
        None
    }
}

pub(super) fn read<S: Scalar>(
    text: &str,
    heading: &Heading,
    request: &Request,
) -> Result<Contents<S>, ReadError> {
    let (mut sheet, mut entries) = (Sheet::new(text, heading.separator), Entries::new(text));
    (0..=heading.depth).try_for_each(|_| sheet.advance().map(drop))?;
    let (titles, title_row) =
        (Vec::from_iter(heading.titles.iter().map(String::as_str)), sheet.raw());
    let (columns, rewards) = Columns::find(&titles, request).map_err(|fault| sheet.fault(fault))?;
    let mut shift = None;
    while sheet.advance()? {
        if heading.separator == b' '
            && (sheet.width() > titles.len()
                || sheet.raw().ends_with(' ') && sheet.width() < titles.len())
        {
            sheet.close_gaps();
        }
        // R, and pandas when it prints, number the rows in a first column that has no title.
        let shift = *shift.get_or_insert_with(|| {
            let is_longer =
                sheet.width() == titles.len() + 1 && !sheet.cell(titles.len()).is_empty();
            usize::from(
                is_longer && heading.separator != b',' && matches!(sheet.cell(0), "0" | "1"),
            )
        });
        let cell = |column: usize| sheet.cell(column + shift);
        let unused = |&column: &usize| {
            !columns.uses(column) && !is_index(titles[column]) && is_number(cell(column))
        };
        if sheet.cells().skip(titles.len() + shift).any(|cell| !cell.is_empty()) {
            let expected = "no more cells than titles (quote a cell that holds the separator)";
            return Err(sheet.fault(LineFault::syntax(expected, sheet.raw())));
        } else if let Some(column) =
            (0..titles.len()).take_while(|_| columns.probability.is_none()).find(unused)
        {
            return Err(
                sheet.fault(LineFault::Ambiguous(titles[column].to_owned(), NO_PROBABILITY))
            );
        } else if sheet.raw() != title_row {
            // Joining two files repeats the titles.
            entries.add(&columns, cell, || sheet.raw()).map_err(|fault| sheet.fault(fault))?;
        }
    }
    let (contents, numbers) = entries.finish(rewards)?;
    numbers.doubt().map_or(Ok(contents), |doubt| Err(fault_in(text, heading.separator, doubt)))
}

/// Whether a title is that of a column of row numbers or ids.
fn is_index(title: &str) -> bool {
    let title = title.to_lowercase();
    matches!(&*title, "" | "#" | "index" | "id")
        || title.starts_with("unnamed")
        || title.ends_with("_id")
}
