//! Who wins, by proof-number search.
//!
//! Each search asks whether one side, the *attacker*, can force a win against the *defender*. Start
//! at `questions.rs`, which puts such searches together, and `search.rs`, which is the algorithm.

mod answers;
mod expand;
mod export;
mod forced_lines;
mod forcing;
mod graph;
mod node;
mod questions;
mod quota;
mod ranking;
mod search;
mod threads;
mod worker;

pub use self::answers::{Attempt, Decision};
pub(super) use self::questions::{find_outcome, find_proof, quickest_win};
pub(super) use self::threads::ProverThreads;
pub(super) use self::worker::{Context, Worker};
