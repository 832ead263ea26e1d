//! Why a file gives no chain.

use std::path::PathBuf;

use mimav_core::NumberError;
use mimav_core::text::{EncodingError, Place, excerpt};
use mimav_core::work::TooLarge;

use super::format::Format;
use crate::error::ChainError;

/// Why a file gives no chain.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// A file cannot be read.
    #[error("cannot read {}: {}", .0.display(), .1)]
    Io(PathBuf, std::io::Error),
    /// The bytes are not text.
    #[error(transparent)]
    Encoding(#[from] EncodingError),
    /// There is no node at all.
    #[error("the file is empty: it names no node")]
    Empty,
    /// The file is in a format that has no reader. The text names it, and says what to do.
    #[error("this is {0}")]
    OtherFormat(&'static str),
    /// The file could be in either of these formats. [`Reader::format`](crate::Reader::format)
    /// settles it.
    #[error("the file could be in the format `{0}` or `{1}`: say which")]
    TwoFormats(Format, Format),
    /// A matrix holds the arcs of a node in a column.
    #[error("the columns of the matrix add up to 1, but its rows must: transpose it")]
    Transposed,
    /// A chain was asked of a file that describes more.
    #[error("the file has actions or rewards, so it describes a process and not a plain chain")]
    NotAChain,
    /// The file has no rewards of the name that was asked for.
    #[error("there are no rewards called `{reward}`: the model has {}", listing(known))]
    #[non_exhaustive]
    UnknownReward {
        /// The name.
        reward: String,
        /// The first of the names that there are.
        known: Vec<String>,
    },
    /// The line with this number, counted from 1, is faulty.
    #[error("line {0}: {1}")]
    Line(usize, LineFault),
    /// The numbers that leave this state of a `.tra` file have this sum.
    #[error(
        "the probabilities that leave state {0} add up to {1}, not 1; if they are the rates of a \
         continuous-time chain (CTMC), or rewards, they cannot be read"
    )]
    Rates(usize, String),
    /// The header disagrees with the rest.
    #[error("the header promises {declared} {what}, but the file has {found}")]
    #[non_exhaustive]
    Count {
        /// What is counted.
        what: &'static str,
        /// The header's count.
        declared: u64,
        /// The true count.
        found: u64,
    },
    /// This file of labels or rewards, which lies beside a `.tra` file, is faulty.
    #[error("{}: {}", .0.display(), .1)]
    SideFile(PathBuf, Box<ReadError>),
    /// A file without payoffs was asked for them.
    #[error("the file has no payoffs, so it needs a target: {}", choices(labels))]
    #[non_exhaustive]
    NoPayoffs {
        /// The first of its labels.
        labels: Vec<String>,
    },
    /// The target is neither a label nor a node.
    #[error("there is no target `{target}`: use {}", choices(labels))]
    #[non_exhaustive]
    UnknownTarget {
        /// The target.
        target: String,
        /// The first of the file's labels.
        labels: Vec<String>,
    },
    /// The file is well formed, but its graph is not a chain.
    #[error(transparent)]
    Chain(#[from] ChainError),
}

/// The first of some names, to show in an error.
pub(super) fn first_names<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    names.take(20).map(excerpt).collect()
}

fn listing(names: &[String]) -> String {
    if names.is_empty() { "none".to_owned() } else { names.join(", ") }
}

fn choices(labels: &[String]) -> String {
    match labels {
        [] => "a node's name, or state:K".to_owned(),
        _ => format!("state:K, or a label ({})", labels.join(", ")),
    }
}

/// What is wrong with one line of a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LineFault {
    /// It is not what the format has there: what could stand there, and the start of what does.
    #[error("expected {0}, found `{1}`")]
    Syntax(&'static str, String),
    /// A probability or a payoff is not a usable number.
    #[error(transparent)]
    Number(#[from] NumberError),
    /// This row could mean two things, which the text names.
    #[error("`{0}` {1}")]
    Ambiguous(String, &'static str),
    /// The rewards that were asked for are not among these titles.
    #[error("there is no column `{}` for the rewards, only {}", .0, listing(.1))]
    NoSuchColumn(String, Vec<String>),
    /// A column of costs may be the rewards, a part of them, or the prices.
    #[error(
        "the column `{0}` could be money or fuel: if it is fuel, title it `price`, and otherwise \
         name the column that holds the rewards"
    )]
    CostColumn(String),
    /// This node has a payoff, and also another payoff or an arc to another node.
    #[error("node {0} has a payoff, so it is a sink and cannot have {1}")]
    Conflict(String, &'static str),
    /// It shows that the file holds this other kind of model.
    #[error("this is {0}; only DTMCs and MDPs with plain numbers can be read")]
    Unsupported(String),
    /// A state's number is not below the number of states.
    #[error("there is no state {0}, since the {1} states count from 0")]
    NoSuchState(u64, u64),
    /// The file claims more states or digits than its size allows.
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
}

impl LineFault {
    pub(super) fn syntax(expected: &'static str, found: &str) -> Self {
        Self::Syntax(expected, excerpt(found.trim()))
    }

    pub(super) fn at(self, line: usize) -> ReadError {
        ReadError::Line(line.max(1), self)
    }

    /// The error in `row`, which is a slice of `text`. Lines are counted only now, so a reader
    /// that keeps its rows need not count them.
    pub(super) fn in_row(self, text: &str, row: &str) -> ReadError {
        self.at(Place::after(&text[..row.as_ptr().addr() - text.as_ptr().addr()]).line)
    }
}

/// Gives the fault in a result the number of its line.
pub(super) trait AtLine<T> {
    fn at(self, line: usize) -> Result<T, ReadError>;
}

impl<T> AtLine<T> for Result<T, LineFault> {
    #[inline]
    fn at(self, line: usize) -> Result<T, ReadError> {
        self.map_err(|fault| fault.at(line))
    }
}
