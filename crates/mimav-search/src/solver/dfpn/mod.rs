//! Who wins, by proof-number search.

mod account;
mod answers;
mod expand;
mod export;
mod forced_lines;
mod forcing;
mod graph;
mod node;
mod questions;
mod ranking;
mod search;
mod threads;
mod worker;

pub use self::answers::{Attempt, Decision};
pub(super) use self::questions::{find_outcome, find_proof, quickest_win};
pub(super) use self::threads::ProverThreads;
pub(super) use self::worker::{Terms, Worker};
