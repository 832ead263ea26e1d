//! Who wins, by proof-number search.

mod account;
mod answers;
mod crew;
mod expand;
mod export;
mod forced_lines;
mod forcing;
mod graph;
mod node;
mod questions;
mod ranking;
mod search;
mod worker;

pub use self::answers::{Attempt, Decision};
pub(super) use self::crew::Crew;
pub(super) use self::questions::{find_outcome, find_proof, quickest_win};
pub(super) use self::worker::{Terms, Worker};
