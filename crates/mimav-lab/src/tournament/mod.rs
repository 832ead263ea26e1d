//! Matches and round robins.

mod entrant;
mod played;
mod result;
mod run;

pub use played::{Ending, PlayedGame};
pub use result::TournamentResult;
pub use run::{Schedule, Tournament};
