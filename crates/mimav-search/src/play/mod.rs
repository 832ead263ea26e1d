//! Players, and a game between two of them.

mod player;

pub use player::Player;
