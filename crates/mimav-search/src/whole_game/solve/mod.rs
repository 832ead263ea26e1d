//! From a game to its table: list the positions, then solve the graph that they form.

mod error;
mod explorer;
mod listing;
mod policy;
mod reachable;
mod records;
mod reply;
mod routes;
mod seen;
mod settings;
mod solver;
mod values;
mod worker;

pub use error::WholeGameError;
pub use policy::Policy;
pub use reachable::Reachable;
pub use reply::BestReply;
pub use settings::Progress;
pub use solver::WholeGame;
