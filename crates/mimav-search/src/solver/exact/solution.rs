//! What the solver found.

use std::ops::RangeInclusive;

use mimav_core::Score;

/// The value of a position with the line that leads to it, or as much as the limits allowed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(into = "Stored<M>", try_from = "Stored<M>"))]
#[cfg_attr(feature = "serde", serde(bound(serialize = "M: Clone + serde::Serialize")))]
pub struct Solution<M> {
    pub(in crate::solver) range: RangeInclusive<Score>,
    pub(in crate::solver) solved: bool,
    pub(in crate::solver) line: Vec<M>,
    pub(in crate::solver) nodes: u64,
}

impl<M> Solution<M> {
    /// The exact value from Max's view; `None` if the limits ran out first.
    pub fn value(&self) -> Option<Score> {
        self.solved.then(|| *self.range.start())
    }

    /// What is certain of the value, even if the limits ran out.
    pub fn range(&self) -> RangeInclusive<Score> {
        self.range.clone()
    }

    /// The move to play; `None` only if the game is over. If the limits ran out, it is the move
    /// with the best guarantee so far.
    pub fn best_move(&self) -> Option<&M> {
        self.line.first()
    }

    /// Best play to the end of the game, or to the repetition that draws it: the winner hurries
    /// and the loser delays. If the limits ran out, it holds the best move alone.
    pub fn line(&self) -> &[M] {
        &self.line
    }

    /// The positions visited.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }
}

#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(rename = "Solution", deny_unknown_fields)]
struct Stored<M> {
    version: mimav_core::stored::FormatVersion,
    solved: bool,
    low: Score,
    high: Score,
    line: Vec<M>,
    nodes: u64,
}

#[cfg(feature = "serde")]
impl<M> From<Solution<M>> for Stored<M> {
    fn from(Solution { range, solved, line, nodes }: Solution<M>) -> Self {
        let (low, high) = range.into_inner();
        Self { version: mimav_core::stored::FormatVersion, solved, low, high, line, nodes }
    }
}

#[cfg(feature = "serde")]
impl<M> TryFrom<Stored<M>> for Solution<M> {
    type Error = &'static str;

    fn try_from(stored: Stored<M>) -> Result<Self, Self::Error> {
        let Stored { solved, low, high, line, nodes, .. } = stored;
        if low > high || solved && low != high {
            Err("`low` must not exceed `high`, and must equal it once solved")
        } else if solved && low.plies_to_win().is_some_and(|plies| plies as usize != line.len()) {
            Err("the line of a win must be as long as its distance")
        } else {
            Ok(Self { range: low..=high, solved, line, nodes })
        }
    }
}
