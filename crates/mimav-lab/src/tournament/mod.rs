//! Matches and round robins.

mod entrant;
mod played;
mod result;
mod run;
#[cfg(feature = "serde")]
mod stored;

pub use played::{Ending, PlayedGame};
pub use result::TournamentResult;
pub use run::{Schedule, Tournament};

const EXPERIMENT: &str = "tournament";
