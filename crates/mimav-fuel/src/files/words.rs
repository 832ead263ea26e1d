//! Lines of a few cells, as people type them.
//!
//! A CSV reader takes one separator and no comment after a cell, while a typed file may mix spaces,
//! tabs, commas, semicolons and comments in one line.

use std::borrow::Cow;

use mimav_core::text::lines;

use super::error::{LineFault, ReadError};
use super::lines::is_space;
use super::numbers::{is_digits, is_number};

/// The first line of an arc list that this crate has written.
pub(super) const WRITTEN: &str = "# FROM TO PROBABILITY, or SINK PAYOFF";
const SEPARATORS: [char; 3] = [',', ';', '\t'];
/// One more than any format has, so that a longer row fits none.
const MOST_CELLS: usize = 6;

/// The rows of a text, one after another. A clone begins where the original stands.
#[derive(Clone)]
pub(super) struct Words<'a> {
    /// The text that has not been read yet.
    unread: &'a str,
    line: usize,
    /// Whether an empty cell is a name, as in a written list, and not padding.
    keeps_empty: bool,
    /// Whether a space belongs to a name, and does not end it.
    spaced_names: bool,
}

/// A line that has something in a cell.
#[derive(Clone, Copy, Default)]
pub(super) struct Row<'a> {
    pub(super) line: usize,
    cells: [&'a str; MOST_CELLS],
    count: usize,
    /// The number of cells with the padding.
    pub(super) width: usize,
    /// Whether padding follows the last cell so far, and whether any stands between two cells.
    is_padded: bool,
    has_gap: bool,
}

impl<'a> Row<'a> {
    /// The cells, without padding. Those that hold a quote still need [`unquoted`].
    pub(super) fn cells(&self) -> &[&'a str] {
        &self.cells[..self.count]
    }

    /// Whether an empty cell follows, and none stands between the others.
    pub(super) fn ends_blank(&self) -> bool {
        self.is_padded && !self.has_gap
    }

    pub(super) fn unexpected(&self, expected: &'static str) -> LineFault {
        LineFault::syntax(expected, &self.cells().join(" "))
    }

    #[inline]
    fn push(&mut self, mut cell: &'a str, keeps_empty: bool) {
        if let Some(inner) = cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            cell = if inner.contains('"') { cell } else { inner };
        }
        self.width += 1;
        if cell.is_empty() && !keeps_empty {
            self.is_padded = self.count > 0;
        } else if self.count < MOST_CELLS {
            self.has_gap |= std::mem::take(&mut self.is_padded);
            self.cells[self.count] = cell;
            self.count += 1;
        }
    }
}

/// The name in a cell.
#[inline]
pub(super) fn unquoted(cell: &str) -> Cow<'_, str> {
    match quoted_length(cell) {
        Some(end @ 2..) => (cell[1..end - 1].replace("\"\"", "\"") + &cell[end..]).into(),
        _ => cell.into(),
    }
}

impl<'a> Words<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let keeps_empty = text.starts_with(WRITTEN);
        Self {
            unread: text,
            line: 0,
            keeps_empty,
            spaced_names: !keeps_empty && has_spaced_names(text),
        }
    }

    /// The rows before any fault.
    pub(super) fn preview(&self) -> impl Iterator<Item = Row<'a>> + Clone {
        self.clone().map_while(Result::ok)
    }

    fn read_line(&mut self) -> Result<Row<'a>, ReadError> {
        self.line += 1;
        let (text, mut row) = (self.unread, Row { line: self.line, ..Row::default() });
        let (mut at, mut cell, mut first_separator) = (0, 0..0, None);
        while let Some(&byte) =
            text.as_bytes().get(at).filter(|byte| !matches!(byte, b'\n' | b'\r'))
        {
            let token = match byte {
                _ if is_plain(byte) => Token::Text(
                    text.as_bytes()[at..].iter().take_while(|&&byte| is_plain(byte)).count(),
                ),
                _ => self.token(&text[at..], &text[cell.clone()], first_separator)?,
            };
            match token {
                Token::Text(length) => {
                    cell = if cell.is_empty() { at } else { cell.start }..at + length;
                    at += length;
                }
                Token::Blank(length) => at += length,
                Token::Separator(separator, length) => {
                    row.push(&text[std::mem::take(&mut cell)], self.keeps_empty);
                    (at, first_separator) = (at + length, first_separator.or(Some(separator)));
                }
            }
        }
        row.push(&text[cell], self.keeps_empty);
        self.unread = text[at..].strip_prefix("\r\n").or(text.get(at + 1..)).unwrap_or_default();
        Ok(row)
    }

    /// What stands at the start of `rest`, after `cell`.
    #[inline]
    fn token(
        &mut self,
        rest: &str,
        cell: &str,
        first_separator: Option<u8>,
    ) -> Result<Token, ReadError> {
        Ok(match *rest.as_bytes() {
            [b' ', next, ..] if is_plain(next) && !cell.is_empty() && !self.spaced_names => {
                Token::Separator(b' ', 1)
            }
            // In a row with other separators, a comma between digits belongs to a number.
            [b',', b'0'..=b'9', ..]
                if first_separator.is_some_and(|first| first != b',')
                    && is_digits(&cell.trim_start_matches(['-', '+']).replace([',', '.'], "")) =>
            {
                Token::Text(1)
            }
            [separator @ (b',' | b';'), ..] => Token::Separator(separator, 1),
            [b'\t', ..] if first_separator != Some(b' ') => Token::Separator(b'\t', 1),
            [b'#', ..] => Token::Blank(rest.find(['\n', '\r']).unwrap_or(rest.len())),
            [b'"', ..] if cell.is_empty() => {
                let unclosed = || LineFault::syntax("a closing quote", rest).at(self.line);
                let length = quoted_length(rest).ok_or_else(unclosed)?;
                self.line += lines(&rest[..length]).count() - 1;
                Token::Text(length)
            }
            _ => {
                let next = rest.trim_start_matches(|c| is_space(c) && !matches!(c, '\n' | '\r'));
                let length = rest.len() - next.len();
                let is_inner = !next.is_empty() && !next.starts_with([',', ';', '#', '\n', '\r']);
                if length == 0 {
                    Token::Text(rest.chars().next().map_or(1, char::len_utf8))
                } else if cell.is_empty() || !is_inner {
                    Token::Blank(length)
                } else if self.spaced_names && !rest[..length].contains('\t') {
                    Token::Text(length)
                } else {
                    Token::Separator(b' ', length)
                }
            }
        })
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = Result<Row<'a>, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.unread.is_empty() {
            match self.read_line() {
                Ok(row) if row.cells().iter().all(|cell| cell.is_empty()) => {}
                found => return Some(found.inspect_err(|_| self.unread = "")),
            }
        }
        None
    }
}

/// A piece of a line, with its length in bytes.
enum Token {
    Text(usize),
    Blank(usize),
    Separator(u8, usize),
}

/// Whether a byte is part of a cell wherever it stands.
#[inline]
fn is_plain(byte: u8) -> bool {
    (b'-'..=b'~').contains(&byte) && byte != b';'
}

/// The bytes up to and with the closing quote, where two quotes stand for one.
fn quoted_length(text: &str) -> Option<usize> {
    let mut end = 0;
    while text[end..].starts_with('"') {
        end += text[end + 1..].find('"')? + 2;
    }
    Some(end)
}

/// Whether some arc makes sense only if spaces belong to names, as in `New York,Boston,0.5`.
fn has_spaced_names(text: &str) -> bool {
    // Without a branch inside a chunk, this compiles to vector code.
    let has =
        |chunk: &[u8], c: char| chunk.iter().fold(false, |has, &byte| has | (byte == c as u8));
    if !text.as_bytes().chunks(4096).any(|chunk| SEPARATORS.iter().any(|&c| has(chunk, c))) {
        return false;
    }
    let is_plain = |line: &str| line.bytes().all(|byte| byte.is_ascii_graphic() || byte == b'\t');
    let content = lines(text)
        .filter(|(_, line)| !is_plain(line))
        .filter_map(|(_, line)| line.split('#').next());
    content.filter(|line| line.contains(SEPARATORS) && !line.contains('"')).any(|line| {
        let mut cells = line.split(SEPARATORS).map(str::trim).filter(|cell| !cell.is_empty());
        let (names, is_arc) = match [(); 4].map(|()| cells.next()) {
            [Some(from), Some(to), Some(_), None] => ([from, to], true),
            // The arc may lack its probability.
            [Some(from), Some(to), None, _] => {
                ([from, to], line.ends_with(SEPARATORS) && !is_number(to))
            }
            _ => return false,
        };
        is_arc && names.iter().any(|name| name.contains(char::is_whitespace))
    })
}
