//! What can go wrong between a game and the code that plays it.

/// The most moves that a position may have.
pub const MAX_MOVES: usize = 1 << 16;

/// A move that the rules refuse, or a position that breaks the contract of [`Game`](crate::Game).
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GameError {
    /// The move is not one of the position's moves.
    #[error("`{text}` is not a legal move here")]
    IllegalMove {
        /// The move, in the game's notation or as it was typed.
        text: String,
    },
    /// The text fits more than one of the position's moves.
    #[error("`{text}` could be any of the moves {}", .candidates.join(", "))]
    AmbiguousMove {
        /// The move, as it was typed.
        text: String,
        /// The moves that it fits, in the game's notation.
        candidates: Vec<String>,
    },
    /// A move was offered after the end of the game.
    #[error("`{text}` comes after the end of the game")]
    AlreadyOver {
        /// The move, in the game's notation or as it was typed.
        text: String,
    },
    /// The game is not over, yet nothing can be played.
    #[error("the game is not over, but the position has no moves")]
    NoMoves,
    /// The position has more than [`MAX_MOVES`] moves.
    #[error("the position has more than {MAX_MOVES} moves")]
    TooManyMoves,
    /// No outcome of a chance node can happen.
    #[error("every weight of the chance node is 0")]
    ZeroWeights,
    /// The weights of a chance node are too large.
    #[error("the weights of the chance node add up to more than 2^64 - 1")]
    WeightsTooLarge,
    /// A payoff is not finite, or is too large for a [`Score`](crate::Score).
    #[error("the payoff {0} is not a finite number in the range of the value type")]
    BadPayoff(f64),
    /// A payoff lies outside the evaluator's bounds, in a search that relies on them.
    #[error("the payoff {0} is outside the evaluator's bounds")]
    PayoffOutOfBounds(f64),
    /// A win has to be weighed against points, and the evaluator does not say what it is worth.
    #[error(
        "a win must be averaged with other values, but the evaluator states no bounds: say what a \
         loss and a win are worth with `evaluator.within(bounds)`"
    )]
    WinWithoutBounds,
    /// The evaluator returned NaN.
    #[error("the evaluator returned NaN")]
    EstimateIsNan,
    /// An uncertainty or a prior is negative or not finite.
    #[error("the evaluator gave {value} as {what}, which must be a finite number, 0 or more")]
    BadAssessment {
        /// Which of the two it is.
        what: &'static str,
        /// The number that was given.
        value: f64,
    },
    /// The evaluator's priors are not one for each move.
    #[error("the evaluator gave {priors} priors for {moves} moves")]
    WrongPriorCount {
        /// The number of priors.
        priors: usize,
        /// The number of legal moves.
        moves: usize,
    },
    /// A table of a whole game serves as a player or an evaluator, and lacks the position.
    #[error("the position is not in the table")]
    NotInTable,
}

impl GameError {
    /// The error of [`try_play`](crate::Game::try_play). The game's notation may rely on a move
    /// being legal, so this one is named by `Debug`.
    #[cold]
    pub fn refusing(mv: &dyn std::fmt::Debug, is_over: bool) -> Self {
        let text = format!("{mv:?}");
        if is_over { Self::AlreadyOver { text } } else { Self::IllegalMove { text } }
    }
}
