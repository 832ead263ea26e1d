//! Answers in the terms of the game.

use std::fmt;

use mimav_core::Score;

use crate::{Bracket, Order};

/// A position that the search has estimated. It prints as its moves, such as `4-4-5`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line<M> {
    /// One of the lines that lead to it from the root.
    pub moves: Vec<M>,
    /// The same moves in the game's notation.
    pub notation: Vec<String>,
    /// Its [key](mimav_core::Game::key).
    pub key: Option<u64>,
    /// What the evaluator says of it.
    pub estimate: Score,
}

impl<M> fmt::Display for Line<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.notation.join("-"))
    }
}

/// One change of an attack: a position, and the other estimate that it gets.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WrongEstimate<M> {
    /// The position.
    pub line: Line<M>,
    /// An end of the evaluator's bounds.
    pub value: Score,
}

/// How many wrong estimates overturn a move or a value, and which.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Assessment<M> {
    /// The fewest that do. The bounds meet unless the work limit was reached.
    pub kappa: Bracket<Order>,
    /// As many changes as the upper bound, which together overturn it: the lines to evaluate
    /// again. It is empty if none are needed, or none were found.
    pub attack: Vec<WrongEstimate<M>>,
    /// The positions that were visited.
    pub positions: usize,
}
