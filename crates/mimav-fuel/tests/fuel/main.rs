//! The crate as its users see it.

mod accuracy;
mod bounds;
mod cases;
mod control;
mod files;
mod fuzz;
mod graphs;
mod long_numbers;
mod oracle;
mod outside_data;
#[cfg(feature = "serde")]
mod stored;
mod support;
