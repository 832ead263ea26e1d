//! The search core: the parts that every searcher is built from.
//!
//! | Part | Owns |
//! |---|---|
//! | [`Walk`] | The position, the line from the root, repetitions, and the reason for halting. |
//! | [`Budget`] | The limits on nodes and time, and the stop flag. |
//! | [`Table`] | The transposition table: its buckets, growth, replacement and sharing. |
//! | [`Sharing`] | How the threads of a depth-first search divide its moves. |
//! | [`PrincipalVariation`] | The best line below each ply. |
//! | [`ScoreRange`] | A lower and an upper bound on a value. |
//! | [`Arena`] | The tree of a searcher that keeps every line apart. |
//! | [`Cursor`] | The way to any node of a searcher that keeps each position once. |
//! | [`Region`] | The values of a game with cycles or long lines, by retrograde analysis. |
//! | [`Deadline`] | The quickest way to a payoff, so that play does not go round in circles. |
//!
//! To add a searcher, start a [`Walk`], call [`Walk::visit`] for each position, pass [`Halt`] up
//! with `?`, and end with [`Walk::finish`]. `conspiracy/search.rs` is a short example.

mod arena;
mod budget;
mod cursor;
mod deadline;
mod entry;
mod moves;
mod pv;
mod region;
mod sharing;
mod table;
mod threads;
mod values;
mod walk;

pub(crate) use arena::Arena;
pub(crate) use budget::Budget;
pub(crate) use cursor::{Cursor, NodeId, Origin, ROOT};
pub(crate) use deadline::Deadline;
pub(crate) use entry::Entry;
pub(crate) use moves::{likeliest_move, peek, possible_outcomes};
pub(crate) use pv::PrincipalVariation;
pub(crate) use region::{REGION_BYTES, Region, RegionValues, SMALL_REGION_MOVES};
pub(crate) use sharing::Sharing;
pub(crate) use table::{Table, TableView, hash, index};
pub use threads::{ManyThreads, OneThread};
pub(crate) use threads::{SOLO_NODES, StopOnDrop, check_threads, shared_table_bytes, with_helpers};
pub(crate) use values::ScoreRange;
pub(crate) use walk::{Halt, Step, Walk};
