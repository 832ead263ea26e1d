//! Chains and processes from files, and chains and policies as text.
//!
//! Each format has a module whose `read` gives the same `Contents`. `detect` tells which one a text
//! needs, and `reader` calls it. Three modules cut text up: `lines` into lines, `sheet` into the cells
//! of CSV, where a cell's column gives its meaning, and `words` into cells as people type them.

mod arc_list;
mod columns;
mod contents;
mod detect;
mod dot;
mod drn;
mod edge_list;
mod entries;
mod error;
mod file;
mod format;
mod labels;
mod layout;
mod lines;
mod market;
mod matrix;
mod names;
mod numbers;
mod policy_table;
mod reader;
mod rewards;
mod sheet;
mod spelling;
mod states;
mod table;
mod tra;
mod words;

pub use error::{LineFault, ReadError};
pub use file::ChainFile;
pub use format::Format;
pub use reader::Reader;
