//! The crate against brute force, through its public API.

mod zero_one;
