//! Gambit's extensive-form files.

mod paid;
mod read;
mod syntax;
mod write;
