//! The lines of a text that have something on them.

use mimav_core::text::lines;

/// Joining two files leaves a byte-order mark in the middle, and old editors end one with Ctrl-Z.
#[inline]
pub(super) fn is_space(c: char) -> bool {
    !c.is_ascii_graphic() && (c.is_whitespace() || matches!(c, '\u{feff}' | '\u{1a}'))
}

/// The lines that are not blank, with their numbers and without the space around them.
pub(super) fn filled_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let trimmed = lines(text).map(|(number, line)| (number, line.trim_matches(is_space)));
    trimmed.filter(|(_, line)| !line.is_empty())
}

/// The comments with which PRISM begins a file, with their lines' numbers and without their `#`.
pub(super) fn opening_comments(text: &str) -> impl Iterator<Item = (usize, &str)> {
    filled_lines(text).map_while(|(number, line)| Some((number, line.strip_prefix('#')?)))
}
