//! What can go wrong.

/// Why a model could not be built, or a question not answered.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ExploreError {
    /// A complete tree needs at least two children a node.
    #[error("the branching factor is {0}, but must be at least 2")]
    BadBranching(u32),
    /// No complete tree with at least one move has this many leaves.
    #[error("the number of leaves, {leaves}, is not a positive power of {branching}")]
    NotAPower {
        /// The number of leaves asked for.
        leaves: u64,
        /// The branching factor.
        branching: u32,
    },
    /// Mutchler's p exceeds his n.
    #[error("there are more ones ({ones}) than leaves ({leaves})")]
    TooManyOnes {
        /// The number of ones asked for.
        ones: u64,
        /// The number of leaves.
        leaves: u64,
    },
    /// The tree has no such level.
    #[error("level {level} is not between 1 and {depth}")]
    BadLevel {
        /// The level asked for.
        level: u32,
        /// The deepest level.
        depth: u32,
    },
    /// Mutchler's formulas were asked about a tree that is not binary.
    #[error("the formula is for binary trees, but the branching factor is {0}")]
    NotBinary(u32),
    /// A number is NaN, infinite or outside its range.
    #[error("{what} is {value}, but must be {expected}")]
    BadNumber {
        /// Which number it is.
        what: String,
        /// The number, as text.
        value: String,
        /// What it should be.
        expected: &'static str,
    },
    /// The question is past one of the size limits.
    #[error("too large: more than {limit} {what}")]
    TooLarge {
        /// What is counted.
        what: &'static str,
        /// The most that is allowed.
        limit: u64,
    },
}

impl ExploreError {
    pub(crate) fn bad_number(
        what: impl Into<String>,
        value: impl ToString,
        expected: &'static str,
    ) -> Self {
        Self::BadNumber { what: what.into(), value: value.to_string(), expected }
    }
}

pub(crate) type Result<T, E = ExploreError> = std::result::Result<T, E>;
