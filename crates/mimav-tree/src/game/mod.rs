//! The rules of a game, as the rest of the library sees them.

mod chance;
mod check;
mod error;
mod hints;
mod rules;
mod state;
mod turn;

pub(crate) use chance::total_weight;
pub use chance::{add_weight, draw_outcome};
pub use check::{CheckError, Fault, check_game};
pub use error::GameError;
pub use rules::Game;
pub use state::{Copying, State};
pub use turn::{Outcome, Side, Turn};
