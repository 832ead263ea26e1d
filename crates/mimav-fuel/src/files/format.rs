//! The names of the formats.

use std::fmt;
use std::str::FromStr;

use mimav_core::BadSetting;
use mimav_core::text::excerpt;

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
