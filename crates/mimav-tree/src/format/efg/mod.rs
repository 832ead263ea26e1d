//! Gambit's extensive-form files.

mod read;
mod syntax;
mod write;
