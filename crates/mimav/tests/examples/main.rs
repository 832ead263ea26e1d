//! The examples, run as programs.

mod closed_pipe;
mod explore;
mod fuel_policy;
mod lab;
mod own_game;
mod play;
mod run;
mod solve;
mod think;
mod tree_report;
#[cfg(feature = "chess")]
mod uci;
mod whole_game;
