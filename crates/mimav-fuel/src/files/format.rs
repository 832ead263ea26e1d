//! Telling the formats apart, and naming those that have no reader.

use std::path::Path;

use std::fmt;
use std::str::FromStr;

use mimav_core::BadSetting;
use mimav_core::text::{excerpt, lines};

use super::contents::Request;
use super::error::ReadError;
use super::matrix::Layout;
use super::numbers::{is_digits, is_number};
use super::table::Heading;
use super::words::{Row, WRITTEN, Words};
use super::{arc_list, drn, edge_list, market, tra};

const REWARDS: &str = "a file of rewards (.srew or .trew), not a model: give the .tra file";
const STATES: &str = "a file of labels or states (.lab or .sta), not a model: give the .tra file";
const COMBINED: &str = "PRISM's combined format (.pexp): export .tra and .lab files instead";

/// A file format for chains and processes. It prints and parses as `arc-list`, `table`, `edge-list`,
/// `matrix`, `matrix-market`, `tra` or `drn`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Lines `FROM TO PROBABILITY` and `SINK PAYOFF`.
    ArcList,
    /// The transitions of PRISM or of Storm.
    Tra,
    /// Storm's explicit format.
    Drn,
    /// CSV or the like, with titles above its columns.
    Table,
    /// networkx's edge list.
    EdgeList,
    /// A square matrix, with or without names.
    Matrix,
    /// Matrix Market.
    MatrixMarket,
}

const NAMES: [(Format, &str); 7] = [
    (Format::ArcList, "arc-list"),
    (Format::Tra, "tra"),
    (Format::Drn, "drn"),
    (Format::Table, "table"),
    (Format::EdgeList, "edge-list"),
    (Format::Matrix, "matrix"),
    (Format::MatrixMarket, "matrix-market"),
];

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(NAMES[*self as usize].1)
    }
}

impl FromStr for Format {
    type Err = BadSetting;

    fn from_str(name: &str) -> Result<Self, BadSetting> {
        let expected = "arc-list, table, edge-list, matrix, matrix-market, tra or drn";
        let found = NAMES.iter().find(|(_, known)| name.eq_ignore_ascii_case(known));
        found
            .map(|found| found.0)
            .ok_or_else(|| BadSetting::new("the format", excerpt(name), expected))
    }
}

impl Format {
    /// The format to presume for a file whose text shows no marks.
    pub(super) fn of_path(path: &Path) -> Result<Option<Self>, ReadError> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        Err(ReadError::OtherFormat(match extension.to_str().unwrap_or_default() {
            "srew" | "trew" | "rews" | "rewt" | "rew" => REWARDS,
            "lab" | "sta" => STATES,
            "pexp" => COMBINED,
            "umb" => "the binary format UMB (.umb): export a .tra or .drn file instead",
            "gz" | "xz" | "bz2" | "zst" | "zip" => {
                "a compressed file (.gz, .xz or the like): unpack it first"
            }
            "xlsx" | "xls" | "ods" => "a spreadsheet's own format: save it as CSV",
            "prism" | "pm" | "nm" | "sm" | "jani" => {
                "a model in the PRISM or JANI language: export it as a .tra or .drn file"
            }
            "tra" => return Ok(Some(Self::Tra)),
            "drn" => return Ok(Some(Self::Drn)),
            _ => return Ok(None),
        }))
    }

    /// The format that a text's first line or opening comments declare.
    pub(super) fn of_marks(text: &str) -> Result<Option<Self>, ReadError> {
        let begins = |line: &str, mark: &str| {
            line.get(..mark.len()).is_some_and(|start| start.eq_ignore_ascii_case(mark))
        };
        let first = drn::content(text).next().map_or("", |(_, line)| line);
        let has_line = |marks: &[&str]| lines(text).any(|(_, line)| marks.contains(&line.trim()));
        let is_tra = tra::commented_type(text).is_some();
        Err(ReadError::OtherFormat(match first {
            _ if begins(first, "@type") => return Ok(Some(Self::Drn)),
            _ if is_tra
                && text.matches('#').nth(1).is_some()
                && has_line(&["# States", "# Labels", "# State rewards"]) =>
            {
                COMBINED
            }
            _ if is_tra => return Ok(Some(Self::Tra)),
            _ if begins(first, market::BANNER) => return Ok(Some(Self::MatrixMarket)),
            _ if text.starts_with(WRITTEN) => return Ok(Some(Self::ArcList)),
            _ if begins(first, "# Reward structure") => REWARDS,
            "# State rewards" | "# Transition rewards" => REWARDS,
            "#DECLARATION" => STATES,
            _ if lines(text).take(2).any(|(_, line)| line.starts_with("0=\"")) => STATES,
            _ => return Ok(None),
        }))
    }

    /// The format of a text that declares none.
    pub(super) fn of_shape(text: &str, request: &Request) -> Result<Self, ReadError> {
        if edge_list::is_marked(text) {
            return Ok(Self::EdgeList);
        }
        let (layout, words) = (Layout::find(text, request, false), Words::new(text));
        // The names above a matrix may be those of columns too.
        if layout.as_ref().is_none_or(|layout| !layout.has_names_twice)
            && Heading::find(text).is_some()
        {
            return Ok(Self::Table);
        } else if layout.is_none()
            && words.preview().take(10).any(|row| arc_list::is_titles(row.cells()))
        {
            return Ok(Self::ArcList);
        }
        let is_pair = |row: Row| row.cells().len() == 2;
        let are_pairs = words.preview().all(is_pair);
        let other = if are_pairs { Self::EdgeList } else { Self::ArcList };
        match layout {
            Some(layout) if layout.resembles_arcs => {
                Err(ReadError::TwoFormats(Self::Matrix, other))
            }
            Some(_) => Ok(Self::Matrix),
            None if tra::has_header(&words) => Ok(Self::Tra),
            None if are_pairs => Self::of_pairs(&words),
            None => Ok(Self::ArcList),
        }
    }

    /// The format of a text with two cells in each row.
    fn of_pairs(words: &Words) -> Result<Self, ReadError> {
        let pairs =
            || words.preview().map(|row| (row.cells()[0], row.cells()[1], row.ends_blank()));
        let count = pairs().count();
        let is_counted = pairs().next().is_some_and(|pair| pair.1.parse() == Ok(count - 1));
        // A number that is out of range is still no name.
        let is_name = |cell: &str| !is_number(cell) && cell.parse::<f64>().is_err();
        if pairs().any(|pair| is_name(pair.1))
            && !pairs().any(|pair| pair.2 || pair.1.contains(','))
        {
            Ok(Self::EdgeList)
        } else if count > 1
            && pairs().all(|pair| is_digits(pair.0) && is_digits(pair.1))
            && !is_counted
        {
            Err(ReadError::TwoFormats(Self::EdgeList, Self::ArcList))
        } else if is_counted && pairs().all(|pair| is_digits(pair.0)) {
            // The counts of states and of rewards, then `STATE REWARD`.
            Err(ReadError::OtherFormat(REWARDS))
        } else {
            Ok(Self::ArcList)
        }
    }
}
