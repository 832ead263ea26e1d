//! `.lab` files: PRISM's number their labels, Storm's list them between two marks.

use std::collections::HashMap;

use mimav_core::text::lines;

use super::contents::Labels;
use super::error::{AtLine, LineFault, ReadError};
use super::lines::{filled_lines, is_space};
use super::states::known_state;

/// The label behind each word that may follow a state, and the states that it has followed.
type Declared<'a> = HashMap<&'a str, (&'a str, Vec<usize>)>;

pub(super) fn read(text: &str, states: usize, labels: &mut Labels) -> Result<(), ReadError> {
    let (mut declared, mut declaring) = (Declared::new(), false);
    for (line, content) in filled_lines(text) {
        if content.starts_with('#') {
            let is = |mark: &str| content.eq_ignore_ascii_case(mark);
            declaring = is("#DECLARATION") || (declaring && !is("#END"));
        } else {
            read_line(content, states, declaring, &mut declared).at(line)?;
        }
    }
    if declaring {
        return Err(LineFault::syntax("`#END`", "the end of the file").at(lines(text).count()));
    }
    for (label, states) in declared.into_values() {
        labels.entry(label.to_owned()).or_default().extend(states);
    }
    Ok(())
}

fn read_line<'a>(
    content: &'a str,
    states: usize,
    declaring: bool,
    declared: &mut Declared<'a>,
) -> Result<(), LineFault> {
    let words = words(content, |word| word.starts_with('#'))?;
    let Some((first, rest)) = words.split_first() else { return Ok(()) };
    if declaring {
        declared.extend(words.into_iter().map(unquoted).map(|label| (label, (label, Vec::new()))));
    } else if first.contains('=') {
        for word in words {
            let malformed = || LineFault::syntax("labels like `0=\"init\"`", word);
            let (number, label) = word.split_once('=').ok_or_else(malformed)?;
            if declared.insert(number, (unquoted(label), Vec::new())).is_some() {
                return Err(LineFault::syntax("a label number not yet used", word));
            }
        }
    } else {
        // PRISM puts a colon after the state.
        let (state, joined) = first.split_once(':').unwrap_or((first, ""));
        let state = known_state(state, states as u64)? as usize;
        for &word in [joined].iter().chain(rest).filter(|word| !matches!(**word, "" | ":")) {
            let undeclared = || LineFault::syntax("a label that is declared above", word);
            declared.get_mut(unquoted(word)).ok_or_else(undeclared)?.1.push(state);
        }
    }
    Ok(())
}

/// The words of a line, up to the first that begins a comment. Only white space outside quotes
/// ends a word, since a label may be an expression such as `cell(1,2)`.
pub(super) fn words(line: &str, is_comment: fn(&str) -> bool) -> Result<Vec<&str>, LineFault> {
    let mut quoted = false;
    let words = line.split(|c| {
        quoted ^= c == '"';
        !quoted && is_space(c)
    });
    let words: Vec<_> = words.filter(|w| !w.is_empty()).take_while(|w| !is_comment(w)).collect();
    match words.last() {
        Some(last) if last.matches('"').count() % 2 == 1 => {
            Err(LineFault::syntax("a closing quote", last))
        }
        _ => Ok(words),
    }
}

pub(super) fn unquoted(word: &str) -> &str {
    word.trim_matches('"')
}
