//! Players, and a game between two of them.

mod on_clock;
mod one_game;
mod parameters;
mod player;
mod random;

pub use on_clock::OnClock;
pub use one_game::{GameRecord, PlayError, play_game};
pub(crate) use parameters::Parameters;
pub use player::Player;
pub(crate) use player::{first_of_line, only_move, unless_forced};
pub use random::RandomPlayer;
