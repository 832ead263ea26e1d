//! The crate as its users see it.

mod accuracy;
mod cases;
mod control;
mod files;
mod fuzz;
mod graphs;
mod oracle;
mod outside_data;
#[cfg(feature = "serde")]
mod stored;
mod support;
