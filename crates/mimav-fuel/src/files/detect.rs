//! Telling the formats apart, and naming those that have no reader.
//!
//! A text's own marks count first, then its file's extension, and last the shape of its rows.

use std::path::Path;

use mimav_core::text::lines;

use super::contents::Request;
use super::error::ReadError;
use super::format::Format;
use super::layout::Layout;
use super::numbers::{is_digits, is_number};
use super::table::Heading;
use super::words::{Row, WRITTEN, Words};
use super::{arc_list, drn, edge_list, market, tra};

const REWARDS: &str = "a file of rewards (.srew or .trew), not a model: give the .tra file";
const STATES: &str = "a file of labels or states (.lab or .sta), not a model: give the .tra file";
const COMBINED: &str = "PRISM's combined format (.pexp): export .tra and .lab files instead";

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
        let are_pairs = words.preview().all(|row| row.cells().len() == 2);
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

    /// The format of a text with two cells in each row. Those may be edges without weights, sinks
    /// with their payoffs, or states with their rewards.
    fn of_pairs(words: &Words) -> Result<Self, ReadError> {
        let column = |index: usize| words.preview().map(move |row| row.cells()[index]);
        let count = words.preview().count();
        // A file of rewards begins with the number of states and the number of further rows.
        let is_counted = column(1).next().is_some_and(|cell| cell.parse() == Ok(count - 1));
        // A number that is out of range is still no name.
        let is_name = |cell: &str| !is_number(cell) && cell.parse::<f64>().is_err();
        let may_be_arc = |row: Row| row.ends_blank() || row.cells()[1].contains(',');
        if column(1).any(is_name) && !words.preview().any(may_be_arc) {
            Ok(Self::EdgeList)
        } else if is_counted && column(0).all(is_digits) {
            Err(ReadError::OtherFormat(REWARDS))
        } else if count > 1 && column(0).chain(column(1)).all(is_digits) {
            Err(ReadError::TwoFormats(Self::EdgeList, Self::ArcList))
        } else {
            Ok(Self::ArcList)
        }
    }
}
