//! Why a text is not a tree.

use mimav_core::NumberError;
use mimav_core::text::Place;
use mimav_core::work::TooLarge;

use crate::TreeError;

/// Why a text is not a tree, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {kind}")]
#[non_exhaustive]
pub struct ParseError {
    /// The line and column.
    pub place: Place,
    /// What is wrong there.
    pub kind: ParseErrorKind,
}

/// What is wrong at the place of a [`ParseError`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseErrorKind {
    /// The text does not follow the grammar.
    #[error("expected {expected}, found {found}")]
    #[non_exhaustive]
    Unexpected {
        /// What could have come.
        expected: &'static str,
        /// What came.
        found: String,
    },
    /// A quoted string runs to the end of the text.
    #[error("the quote that opens here is never closed")]
    UnclosedQuote,
    /// A number cannot be read.
    #[error(transparent)]
    Number(#[from] NumberError),
    /// A comma in the notation may be part of a number, as in `1,200`, or separate two children.
    #[error(
        "the comma in `{0}` may be part of a number: write a decimal point and no mark between \
         thousands, or put a space after the comma if it separates two children"
    )]
    AmbiguousComma(String),
    /// The text is well formed, but breaks a rule of trees.
    #[error(transparent)]
    Tree(#[from] TreeError),
    /// The bytes are not text.
    #[error("the text is neither UTF-8 nor UTF-16; save it as UTF-8")]
    Encoding,
    /// A list has too few or too many entries.
    #[error("found {found} {what} for {expected} players{}", comma_hint(found > expected))]
    #[non_exhaustive]
    WrongCount {
        /// What the list holds.
        what: &'static str,
        /// The number of players.
        expected: usize,
        /// The number of entries.
        found: usize,
    },
    /// Exponents, or parts that are repeated by their number, make a short text stand for too much.
    #[error("written out, the numbers and labels up to here take more than {limit} bytes")]
    #[non_exhaustive]
    TooLarge {
        /// The limit for a text of this length.
        limit: u64,
    },
    /// Payoffs are added exactly, whatever the tree's type, and their sum is too long.
    #[error("the payoffs add up to a fraction of more than {limit} bits; write them as decimals")]
    #[non_exhaustive]
    PayoffsTooLong {
        /// The limit on the bits of a denominator.
        limit: u64,
    },
    /// A number refers to something that the file has not described.
    #[error("{0} has not been described")]
    Undefined(String),
    /// Something is described twice, in two ways.
    #[error("{0} was described differently before")]
    Redefined(String),
    /// The file holds a game that is not a MAX/MIN/AVG tree, for each of these reasons.
    #[error("{}", .0.iter().map(ToString::to_string).collect::<Vec<_>>().join("; "))]
    Unsupported(Vec<Unsupported>),
}

impl From<TooLarge> for ParseErrorKind {
    fn from(refusal: TooLarge) -> Self {
        Self::TooLarge { limit: refusal.limit }
    }
}

fn comma_hint(too_many: bool) -> &'static str {
    if too_many { "; is a comma a decimal mark, or between thousands?" } else { "" }
}

/// A way in which a game in a file is more than a MAX/MIN/AVG tree can hold.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unsupported {
    /// The file is a payoff table (`.nfg`).
    #[error("the game is in strategic form, not a tree")]
    StrategicForm,
    /// The game has this many players.
    #[error("not two players: the game has {0}")]
    Players(usize),
    /// A player cannot tell the node on this line from an earlier one.
    #[error("imperfect information: the node on line {0} shares its information set")]
    ImperfectInformation(usize),
    /// The payoffs at the leaf on this line add up to something else than at the first leaf.
    #[error("not constant-sum: the payoffs on line {0} add up to a different total")]
    NotConstantSum(usize),
}
