//! networkx's edge lists: two nodes on each line, then a weight, a Python dictionary, or nothing.

use mimav_core::Scalar;
use mimav_core::text::excerpt;

use super::columns::{Columns, NO_PROBABILITY};
use super::contents::{Contents, Request, Rewards};
use super::entries::Entries;
use super::error::{AtLine, LineFault, ReadError};
use super::lines::{filled_lines, is_space};
use super::numbers::is_number;

const EDGE: &str = "`FROM TO`, then a weight or attributes in braces (names with spaces need \
                    another delimiter)";

fn content(text: &str) -> impl Iterator<Item = (usize, &str)> {
    filled_lines(text).filter(|(_, line)| !line.starts_with('#'))
}

/// Whether the first edge has a dictionary, or nodes that are tuples.
pub(super) fn is_marked(text: &str) -> bool {
    content(text).next().is_some_and(|(_, line)| {
        let is_tuple =
            |node: &str| node.starts_with('(') && node.ends_with(')') && node.contains(", ");
        let (ends, attributes) = split(line);
        ends.len() >= 2 && (attributes.is_some() || is_tuple(ends[0]))
    })
}

pub(super) fn read<S: Scalar>(text: &str, request: &Request) -> Result<Contents<S>, ReadError> {
    let (mut entries, mut rewards) = (Entries::new(text), Rewards::None);
    // Edges may differ in their attributes, but mostly have those of the edge before.
    let (mut known_titles, mut columns) = (Vec::new(), Columns::default());
    // These errors count only if no edge at all has the rewards, or has a weight.
    let (mut no_rewards, mut no_weights) = (None, None);
    for (line, content) in content(text) {
        let (titles, cells) = edge(content).at(line)?;
        if titles != known_titles {
            columns = match Columns::find(&titles, request) {
                Ok((found, Rewards::None)) => found,
                Ok((found, kind)) => {
                    rewards = kind;
                    found
                }
                Err(fault @ LineFault::NoSuchColumn(..)) => {
                    no_rewards.get_or_insert(fault.at(line));
                    // The edge is read as if it had the attribute, and that were blank.
                    let completed = [&titles[..], request.reward.as_deref().as_slice()].concat();
                    let (found, _) = Columns::find(&completed, request).at(line)?;
                    Columns { reward: None, ..found }
                }
                Err(fault) => return Err(fault.at(line)),
            };
            let is_suspect = |&column: &usize| !columns.uses(column) && is_number(cells[column]);
            if let Some(column) = (0..titles.len()).find(is_suspect) {
                let fault = LineFault::Ambiguous(excerpt(titles[column]), NO_PROBABILITY);
                no_weights.get_or_insert(fault.at(line));
            }
            known_titles = titles;
        }
        entries.add(&columns, |column| cells[column], content).at(line)?;
    }
    let contents = entries.finish(rewards)?;
    match (no_rewards, no_weights) {
        (Some(error), _) if rewards == Rewards::None => Err(error),
        (_, Some(error)) if contents.is_unweighted => Err(error),
        _ => Ok(contents),
    }
}

/// A line as titles and cells.
fn edge(line: &str) -> Result<(Vec<&str>, Vec<&str>), LineFault> {
    let (mut cells, attributes) = split(line);
    let mut titles = match (cells.len(), attributes) {
        (2, _) => vec!["from", "to"],
        (3, None) => vec!["from", "to", "weight"],
        _ => return Err(LineFault::syntax(EDGE, line)),
    };
    for pair in pieces(attributes.unwrap_or_default(), |c| c == ',', true) {
        let [key, value] = pieces(pair, |c| c == ':', true)[..] else {
            return Err(LineFault::syntax("`'NAME': VALUE`", pair));
        };
        titles.push(literal(key));
        cells.push(literal(value));
    }
    Ok((titles, cells))
}

/// The cells of a line, and the inside of its dictionary.
fn split(line: &str) -> (Vec<&str>, Option<&str>) {
    let braced = line.strip_suffix('}').and_then(|rest| rest.split_once('{'));
    let (ends, attributes) = braced.map_or((line, None), |(ends, inside)| (ends, Some(inside)));
    // The delimiter also stands before the dictionary.
    let last = attributes.and(ends.chars().last());
    let by = |separator: char| pieces(ends, |c| c == separator, false);
    let cells = ['\t', ';', ',', '|']
        .into_iter()
        .filter(|&c| last.map_or(ends.contains(c), |last| last == c))
        .map(by)
        .find(|cells| cells.len() > 1);
    (cells.unwrap_or_else(|| pieces(ends, is_space, false)), attributes)
}

/// Splits a text at the separators outside brackets, and with `has_strings` outside quotes. Empty
/// pieces are dropped.
fn pieces(text: &str, is_separator: impl Fn(char) -> bool, has_strings: bool) -> Vec<&str> {
    let (mut depth, mut quote, mut is_escaped) = (0u32, None, false);
    let ends_piece = |c: char| {
        match (quote, c) {
            _ if std::mem::take(&mut is_escaped) => {}
            (Some(_), '\\') => is_escaped = true,
            (Some(open), _) => quote = quote.filter(|_| c != open),
            (None, '\'' | '"') if has_strings => quote = Some(c),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth = depth.saturating_sub(1),
            (None, _) => return depth == 0 && is_separator(c),
        }
        false
    };
    text.split(ends_piece).map(str::trim).filter(|piece| !piece.is_empty()).collect()
}

/// The text of a Python value such as `'call'` or `np.float64(0.5)`.
fn literal(value: &str) -> &str {
    let wrapped = value.strip_suffix(')').and_then(|rest| rest.split_once('('));
    let is_wrapper = |name: &str| name.starts_with("np.") || name == "Decimal";
    let value = wrapped.filter(|(name, _)| is_wrapper(name)).map_or(value, |(_, inner)| inner);
    ['\'', '"']
        .iter()
        .find_map(|&quote| value.strip_prefix(quote)?.strip_suffix(quote))
        .unwrap_or(value)
}
