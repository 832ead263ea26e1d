//! The table of a solved game: what it holds, what it answers, and its file.

mod audit;
mod column;
mod contents;
mod error;
mod file;
mod index;
mod moves;
mod player;
mod probe;
mod with_table;

pub use error::TableError;
pub use probe::GameTable;
pub use with_table::{TableFirst, WithTable};
#[cfg(feature = "whole-game")]
pub(super) use {
    column::Column,
    contents::{Chance, Contents, Ends, Origin},
    index::{Index, hash_of, narrowed},
    moves::each_move,
};
