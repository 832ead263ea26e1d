//! Lines of fields, as people and spreadsheets write them.
//!
//! Fields are separated by white space, commas or semicolons, and `#` begins a comment. A field in
//! double quotes may hold any of those, and line breaks; two quotes in it stand for one.

use std::borrow::Cow;

use mimav_tree::Scalar;

use super::ReadError;

pub(super) struct Records<'a> {
    rest: &'a str,
    line: usize,
    fields: Vec<Cow<'a, str>>,
}

/// A line that has fields.
pub(super) struct Record<'a, 'r> {
    pub(super) line: usize,
    pub(super) fields: &'r [Cow<'a, str>],
    /// The line as written, without its comment.
    pub(super) text: &'a str,
}

pub(super) fn is_separator(c: char) -> bool {
    // Joining two files leaves a byte-order mark in the middle.
    c.is_whitespace() || matches!(c, ',' | ';' | '\u{feff}' | '\u{1a}')
}

fn is_break(c: char) -> bool {
    matches!(c, '\n' | '\r')
}

impl<'a> Records<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1, fields: Vec::new() }
    }

    pub(super) fn next(&mut self) -> Result<Option<Record<'a, '_>>, ReadError> {
        self.fields.clear();
        while !self.rest.is_empty() {
            let (start, line) = (self.rest, self.line);
            while let Some(field) = self.field()? {
                self.fields.push(field);
            }
            let text = &start[..start.len() - self.rest.len()];
            self.end_line();
            if !self.fields.is_empty() {
                return Ok(Some(Record { line, fields: &self.fields, text }));
            }
        }
        Ok(None)
    }

    fn field(&mut self) -> Result<Option<Cow<'a, str>>, ReadError> {
        self.rest = self.rest.trim_start_matches(|c| is_separator(c) && !is_break(c));
        if self.rest.starts_with('"') {
            return self.quoted().map(Some);
        }
        let end = self.rest.find(|c| is_separator(c) || c == '#').unwrap_or(self.rest.len());
        let field;
        (field, self.rest) = self.rest.split_at(end);
        Ok((end > 0).then_some(field.into()))
    }

    fn quoted(&mut self) -> Result<Cow<'a, str>, ReadError> {
        let mut end = 0;
        while self.rest[end..].starts_with('"') {
            let unclosed = || ReadError::syntax(self.line, "a closing quote", self.rest);
            end += self.rest[end + 1..].find('"').ok_or_else(unclosed)? + 2;
        }
        let inside = &self.rest[1..end - 1];
        self.rest = &self.rest[end..];
        self.line += mimav_tree::text::lines(inside).count().saturating_sub(1);
        Ok(if inside.contains('"') { inside.replace("\"\"", "\"").into() } else { inside.into() })
    }

    fn end_line(&mut self) {
        let rest = self.rest.trim_start_matches(|c| !is_break(c));
        self.rest = rest.strip_prefix("\r\n").or(rest.strip_prefix(is_break)).unwrap_or(rest);
        self.line += 1;
    }
}

impl Record<'_, '_> {
    pub(super) fn unexpected(&self, expected: &'static str) -> ReadError {
        ReadError::syntax(self.line, expected, self.text)
    }

    /// Refuses `a b 0,5`: where commas do not separate the other fields, one between digits is a
    /// decimal mark or groups thousands, and to split there would misread the line.
    pub(super) fn refuse_decimal_comma(&self) -> Result<(), ReadError> {
        if self.text.contains(',') {
            let words = self.text.split(|c| c != ',' && is_separator(c));
            let mut words = words.filter(|word| !word.is_empty());
            let is_digits = |part: &str| {
                let digits = part.trim_start_matches(['-', '+']);
                !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
            };
            let is_suspect = |word: &&str| {
                let mantissa = word.split(['e', 'E']).next().unwrap_or(word);
                mantissa.split_once(',').is_some_and(|(a, b)| is_digits(a) && is_digits(b))
            };
            let bare_start = words.next().is_some_and(|word| !word.contains([',', '"']));
            if let Some(word) =
                words.find(is_suspect).filter(|_| bare_start && !self.text.contains('"'))
            {
                return number::<f64>(self.line, word).map(drop);
            }
        }
        Ok(())
    }
}

pub(super) fn number<S: Scalar>(line: usize, text: &str) -> Result<S, ReadError> {
    S::parse(text).map_err(|cause| ReadError::Number { line, cause })
}

/// A state's number, or a count.
pub(super) fn whole(line: usize, text: &str, expected: &'static str) -> Result<u64, ReadError> {
    text.trim().parse().map_err(|_| ReadError::syntax(line, expected, text))
}
