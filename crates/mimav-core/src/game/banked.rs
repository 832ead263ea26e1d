//! A position apart from its score.

/// The points that are scored already, and a key for the rest of the position.
/// [`Game::banked`](crate::Game::banked) gives it.
///
/// Two positions with one `key` must play alike, and each line of play must end in payoffs that
/// differ just as their `points` do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Banked {
    /// Max's points minus Min's.
    pub points: i32,
    /// Identifies all but the score, whose turn it is included.
    pub key: u64,
}
