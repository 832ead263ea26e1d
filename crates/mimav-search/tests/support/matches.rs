//! A game that copies its state, and whose moves own memory.

use mimav_tree::{Outcome, Side, State, Turn};

/// Take one to three matches; whoever takes the last one loses.
#[derive(Clone, Copy)]
pub(crate) struct Matches(pub(crate) usize, pub(crate) Side);

impl State for Matches {
    /// As long as the number of matches taken, so that it cannot be `Copy`.
    type Move = Vec<()>;

    fn turn(&self) -> Turn {
        if self.0 == 0 { Turn::Over(Outcome::Win(self.1)) } else { self.1.into() }
    }

    fn moves(&self) -> impl Iterator<Item = Vec<()>> + use<> {
        (1..=self.0.min(3)).map(|taken| vec![(); taken])
    }

    fn after(&self, taken: &Vec<()>) -> Self {
        Self(self.0 - taken.len(), self.1.opponent())
    }
}
