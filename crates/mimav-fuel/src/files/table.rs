//! Tables whose columns are known by their titles.

use mimav_core::Scalar;

use super::columns::{Columns, NO_PROBABILITY, has_ends};
use super::contents::{Contents, Request};
use super::entries::Entries;
use super::error::{LineFault, ReadError};
use super::numbers::is_number;
use super::sheet::{SEPARATORS, Sheet};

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
        let mut titles = Vec::new();
        for title in &self.titles {
            titles.extend(title.split('#').next().map(str::trim));
            if title.contains('#') {
                break;
            }
        }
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
                // Spaces that align the titles make empty cells. But a single one at the start
                // stands above pandas' index.
                let has_index = cells.get(1).is_some_and(|cell| !cell.is_empty());
                let is_title = |&(column, cell): &(usize, &str)| {
                    separator != b' ' || !cell.is_empty() || column == 0 && has_index
                };
                let titles = sheet.cells().enumerate().filter(is_title);
                let titles = titles.map(|(_, title)| title.to_owned()).collect();
                return Some(Self { separator, depth, titles });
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
    let mut sheet = Sheet::new(text, heading.separator).skip(heading.depth + 1)?;
    let titles = Vec::from_iter(heading.titles.iter().map(String::as_str));
    let (columns, rewards) = Columns::find(&titles, request).map_err(|fault| sheet.fault(fault))?;
    // Without a column of probabilities each row counts once, unless another column may hold them.
    let is_suspect = |&column: &usize| {
        columns.probability.is_none() && !columns.uses(column) && !is_index(titles[column])
    };
    let suspects = Vec::from_iter((0..titles.len()).filter(is_suspect));
    let (title_row, mut entries, mut shift) = (sheet.raw(), Entries::new(text), None);
    while sheet.advance()? {
        let (raw, width) = (sheet.raw(), sheet.width());
        if sheet.separator == b' '
            && (width > titles.len() || raw.ends_with(' ') && width < titles.len())
        {
            sheet.close_gaps();
        }
        let shift = *shift.get_or_insert_with(|| usize::from(has_row_number(&sheet, titles.len())));
        let cell = |column: usize| sheet.cell(column + shift);
        let mut present = suspects.iter().take_while(|&&column| column < width);
        let added = if (titles.len()..width).any(|column| !cell(column).is_empty()) {
            let expected = "no more cells than titles (quote a cell that holds the separator)";
            Err(LineFault::syntax(expected, raw))
        } else if let Some(&column) = present.find(|&&column| is_number(cell(column))) {
            Err(LineFault::Ambiguous(titles[column].to_owned(), NO_PROBABILITY))
        } else if raw == title_row {
            // Joining two files repeats the titles.
            continue;
        } else {
            entries.add(&columns, cell, raw)
        };
        added.map_err(|fault| sheet.fault(fault))?;
    }
    entries.finish(rewards)
}

/// Whether the first row of data begins with its number, in a column that has no title. R writes
/// tables so, and pandas prints them so.
fn has_row_number(sheet: &Sheet, titles: usize) -> bool {
    let is_longer = sheet.width() == titles + 1 && !sheet.cell(titles).is_empty();
    is_longer && sheet.separator != b',' && matches!(sheet.cell(0), "0" | "1")
}

/// Whether a title is that of a column of row numbers or ids.
fn is_index(title: &str) -> bool {
    let title = title.to_lowercase();
    matches!(&*title, "" | "#" | "index" | "id")
        || title.starts_with("unnamed")
        || title.ends_with("_id")
}
