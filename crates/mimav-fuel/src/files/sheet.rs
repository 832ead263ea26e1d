//! CSV with any one separator, as spreadsheets, pandas and R write it.

use csv::{Reader, ReaderBuilder, StringRecord};

use super::error::{LineFault, ReadError};
use super::lines::is_space;

/// The separators, from the one that is least likely to occur within a cell.
pub(super) const SEPARATORS: [u8; 5] = *b"\t;,| ";
const BREAKS: [char; 2] = ['\n', '\r'];

/// The rows of a text, one at a time.
pub(super) struct Sheet<'a> {
    text: &'a str,
    pub(super) separator: u8,
    reader: Reader<&'a [u8]>,
    record: StringRecord,
    raw: &'a str,
}

impl<'a> Sheet<'a> {
    pub(super) fn new(text: &'a str, separator: u8) -> Self {
        let mut settings = ReaderBuilder::new();
        settings.delimiter(separator).has_headers(false).flexible(true);
        let reader = settings.from_reader(text.as_bytes());
        Self { text, separator, reader, record: StringRecord::new(), raw: &text[..0] }
    }

    /// Advances by this many rows.
    pub(super) fn skip(mut self, rows: usize) -> Result<Self, ReadError> {
        (0..rows).try_for_each(|_| self.advance().map(drop)).map(|()| self)
    }

    /// Moves to the next row that is neither empty nor a comment, and says whether there is one.
    ///
    /// `#1` may be a name, so only a `#` that stands alone or in a row of one cell begins a comment.
    pub(super) fn advance(&mut self) -> Result<bool, ReadError> {
        loop {
            let start = self.reader.position().byte() as usize;
            // Text in memory, with rows of any length, leaves the reader no way to fail.
            if !self.reader.read_record(&mut self.record).unwrap_or(false) {
                return Ok(false);
            }
            let end = self.reader.position().byte() as usize;
            self.raw = self.text[start..end].trim_start_matches(BREAKS).trim_end_matches(BREAKS);
            // A quote that is never closed makes the rest of the text one cell.
            let (raw, first) = (self.raw, self.cell(0));
            if end == self.text.len() && raw.contains(BREAKS) && raw.matches('"').count() % 2 == 1 {
                return Err(self.fault(LineFault::syntax("a closing quote", raw)));
            }
            let is_comment = first.starts_with('#')
                && raw.trim_start().starts_with('#')
                && (first.starts_with("# ")
                    || raw.starts_with("# ")
                    || self.cells().skip(1).all(str::is_empty));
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
        self.raw
    }

    pub(super) fn fault(&self, fault: LineFault) -> ReadError {
        fault.in_row(self.text, self.raw())
    }
}
