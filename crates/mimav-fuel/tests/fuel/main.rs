//! The crate as its users see it.

mod accuracy;
mod ambiguous_files;
mod bounds;
mod cases;
mod control;
mod enumeration;
mod files;
mod fuzz;
mod graphs;
mod long_numbers;
mod oracle;
mod outside_data;
mod plans;
#[cfg(feature = "serde")]
mod stored;
mod support;
mod tables;
