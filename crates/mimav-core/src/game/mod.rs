//! The rules of a game, as the rest of the library sees them.

mod banked;
mod check;
mod error;
mod fault;
mod fingerprint;
mod hints;
mod moves;
mod perft;
mod rules;
mod state;
mod table_key;
mod turn;

pub use banked::Banked;
pub use check::check_game;
pub use error::{GameError, MAX_MOVES};
pub use fault::{CheckError, Fault};
pub use fingerprint::Fingerprint;
pub use moves::{
    check_move_count, check_moves, draw_outcome, list_moves, random_move, total_weight,
    weight_of_all,
};
pub use perft::perft;
pub use rules::Game;
pub use state::{Copying, State};
pub use table_key::TableKey;
pub use turn::{Outcome, Side, Turn};
