//! CSV with any one separator, as spreadsheets, pandas and R write it.

use csv::{Reader, ReaderBuilder, StringRecord};
use mimav_core::text::Place;

use super::error::{LineFault, ReadError};
use super::words::is_space;

/// The separators, from the one that is least likely to occur within a cell.
pub(super) const SEPARATORS: [u8; 5] = *b"\t;,| ";

/// The rows of a text, one at a time.
pub(super) struct Sheet<'a> {
    text: &'a str,
    reader: Reader<&'a [u8]>,
    record: StringRecord,
    /// Where the present row begins.
    start: usize,
}

impl<'a> Sheet<'a> {
    pub(super) fn new(text: &'a str, separator: u8) -> Self {
        let mut settings = ReaderBuilder::new();
        settings.delimiter(separator).has_headers(false).flexible(true);
        Self {
            text,
            reader: settings.from_reader(text.as_bytes()),
            record: StringRecord::new(),
            start: 0,
        }
    }

    /// Moves to the next row that is neither empty nor a comment, and says whether there is one.
    ///
    /// `#1` may be a name, so only a `#` that stands alone or in a row of one cell begins a comment.
    pub(super) fn advance(&mut self) -> Result<bool, ReadError> {
        loop {
            self.start = self.reader.position().byte() as usize;
            // Text in memory, with rows of any length, leaves the reader no way to fail.
            if !self.reader.read_record(&mut self.record).unwrap_or(false) {
                return Ok(false);
            }
            let is_last = self.reader.position().byte() as usize == self.text.len();
            if is_last
                && self.raw().contains(['\n', '\r'])
                && self.raw().matches('"').count() % 2 == 1
            {
                return Err(self.fault(LineFault::syntax("a closing quote", self.raw())));
            }
            let first = self.cell(0);
            let is_comment = first.starts_with('#')
                && self.raw().trim_start().starts_with('#')
                && (first.starts_with("# ")
                    || self.cells().skip(1).all(str::is_empty)
                    || self.raw().starts_with("# "));
            if !is_comment && self.cells().any(|cell| !cell.is_empty()) {
                return Ok(true);
            }
        }
    }

    pub(super) fn width(&self) -> usize {
        self.record.len()
    }

    /// A cell of the present row, without the space around it. It is empty if the row is shorter.
    #[inline]
    pub(super) fn cell(&self, column: usize) -> &str {
        let cell = self.record.get(column).unwrap_or_default();
        match cell.as_bytes() {
            [] | [b'!'..=b'~'] | [b'!'..=b'~', .., b'!'..=b'~'] => cell,
            // After a space, the CSV reader takes quotes for text.
            _ => {
                let trimmed = cell.trim_matches(is_space);
                let inner = trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
                inner.unwrap_or(trimmed)
            }
        }
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.width()).map(|column| self.cell(column))
    }

    /// Drops the empty cells that aligning columns with spaces or tabs has made.
    pub(super) fn close_gaps(&mut self) {
        self.record = self.record.iter().filter(|cell| !cell.is_empty()).collect();
    }

    /// The present row as it was written.
    pub(super) fn raw(&self) -> &'a str {
        self.text[self.start..self.reader.position().byte() as usize].trim_matches(['\n', '\r'])
    }

    /// The line of the present row. It takes a pass over the text before it.
    pub(super) fn line(&self) -> usize {
        let rest = self.text[self.start..].trim_start_matches(['\n', '\r']);
        Place::after(&self.text[..self.text.len() - rest.len()]).line
    }

    pub(super) fn fault(&self, fault: LineFault) -> ReadError {
        fault.at(self.line())
    }
}

/// The error for a fault in the first cell that is `cell`.
pub(super) fn fault_in(text: &str, separator: u8, (cell, fault): (String, LineFault)) -> ReadError {
    let mut sheet = Sheet::new(text, separator);
    while sheet.advance().unwrap_or(false) && !sheet.cells().any(|other| other == cell) {}
    sheet.fault(fault)
}
