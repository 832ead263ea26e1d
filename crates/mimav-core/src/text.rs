//! Text as users save it, and users' text inside ours. Every reader and writer goes through here.

use std::borrow::Cow;
use std::fmt::{self, Display, Write};

/// A position in a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Place {
    /// The line, from 1.
    pub line: usize,
    /// The character within the line, from 1.
    pub column: usize,
}

impl Place {
    /// The place just after `before`, a text's beginning.
    pub fn after(before: &str) -> Self {
        let (line, last) = lines(before).last().unwrap_or((1, ""));
        Self { line, column: last.chars().count() + 1 }
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}", self.line, self.column)
    }
}

/// Bytes that are not text in an encoding that [`decode`] knows.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: the text is neither UTF-8 nor UTF-16; save it as UTF-8")]
#[non_exhaustive]
pub struct EncodingError {
    /// Where the readable part ends.
    pub place: Place,
}

/// The text of a file in UTF-8 or UTF-16, without its byte-order mark.
///
/// ```
/// assert_eq!(mimav_core::text::decode(b"\xff\xfeo\0k\0").unwrap(), "ok");
/// ```
///
/// # Errors
/// If the bytes are in neither encoding.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, EncodingError> {
    // A byte-order mark overrules this. Every format begins in ASCII, so a zero byte means UTF-16.
    let unmarked = match bytes {
        [0, ..] => encoding_rs::UTF_16BE,
        [_, 0, ..] => encoding_rs::UTF_16LE,
        _ => encoding_rs::UTF_8,
    };
    let (text, _, malformed) = unmarked.decode(bytes);
    match malformed.then(|| text.find(char::REPLACEMENT_CHARACTER)).flatten() {
        Some(end) => Err(EncodingError { place: Place::after(&text[..end]) }),
        None => Ok(text),
    }
}

/// The lines of a text with their numbers, from 1. A line ends at LF, CRLF or a lone CR, and a
/// byte-order mark is dropped.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let pieces = text.trim_start_matches('\u{feff}').split_inclusive('\n');
    let ends_in_break = text.ends_with('\n');
    let lines = pieces
        .map(|line| line.strip_suffix("\r\n").or(line.strip_suffix('\n')).unwrap_or(line))
        .flat_map(|line| line.split('\r'));
    (1..).zip(lines.chain(ends_in_break.then_some("")))
}

/// The start of a user's text, short enough and on one line, to quote in an error message.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 40;
    let mut shown = String::new();
    for c in text.chars().take(LONGEST) {
        if c.is_control() {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    if text.chars().nth(LONGEST).is_some() {
        shown.push('…');
    }
    shown
}

/// The start of a message about the position at the end of a line of play; nothing for the root.
pub fn after_moves(line: &[String]) -> String {
    if line.is_empty() { String::new() } else { format!("after the moves [{}]: ", line.join(" ")) }
}

/// A user's text for a cell of a CSV table. If a spreadsheet might run it as a formula, it gets a
/// leading `'`. A whole number such as `-1` stays as it is.
pub fn csv_text(text: &str) -> Cow<'_, str> {
    let is_formula =
        text.starts_with(['\t', '\r', '\n']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    let is_number = text.starts_with('-') && text.parse::<i64>().is_ok();
    if is_formula && !is_number { format!("'{text}").into() } else { text.into() }
}

/// A quoted Graphviz string that shows `text` as it is, whatever it holds.
///
/// ```
/// use mimav_core::text::dot_string;
///
/// assert_eq!(dot_string("a \"b\"\n\\N &lt;").to_string(), r#""a \"b\"\n\\N &amp;lt;""#);
/// ```
pub fn dot_string(text: &str) -> impl Display {
    /// Graphviz refuses a quoted string above 16 KiB, but joins several.
    const PIECE: usize = 2_000;
    fmt::from_fn(move |f| {
        f.write_char('"')?;
        for (index, c) in text.replace("\r\n", "\n").chars().enumerate() {
            if index > 0 && index % PIECE == 0 {
                f.write_str("\" + \"")?;
            }
            match c {
                '"' | '\\' => write!(f, "\\{c}"),
                '\n' | '\r' => f.write_str("\\n"),
                // Graphviz expands HTML entities even in plain labels.
                '&' => f.write_str("&amp;"),
                _ if c.is_control() => f.write_char(' '),
                _ => f.write_char(c),
            }?;
        }
        f.write_char('"')
    })
}
